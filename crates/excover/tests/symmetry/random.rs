//! Problems from random groups, against brute force.

use std::collections::{BTreeMap, BTreeSet};

use excover::work::{self, Bookmark, Job};
use excover::{
    Advance, BigUint, Goal, Group, Objective, OptionId, Problem, ProblemBuilder, Question, Scope, Settings, Solver,
    Use, format,
};
use rand::Rng;

use crate::common::{brute_force, every_way, listed, random_job, random_problem, rng, solver, sorted};
use crate::models::{Planted, classes, image, planted};
use crate::{forced, listed_classes, without};

/// Calls `check` with many problems, their solutions, and two solvers with their groups: one that is given, and one that
/// is to be found.
fn for_each_problem(
    seeds: u64,
    mut check: impl FnMut(&Planted, &[Vec<OptionId>], &dyn Fn(&Settings) -> Solver, &BTreeSet<Vec<usize>>),
) {
    let mut large = 0;
    for seed in 0..seeds {
        let case = planted(6, 26, &mut rng(seed));
        if case.twins() > 6 || solver(&case.problem, &[], &Settings::default()).count().unwrap() > 2000u32.into() {
            continue;
        }
        println!("seed {seed}");
        let (solutions, all) = (brute_force(&case.problem, &case.assumptions), case.all_symmetries());
        large += usize::from(all.len() > 64 && solutions.len() > 1);
        let finding = |settings: &Settings| solver(&case.problem, &case.assumptions, settings);
        check(&case, &solutions, &finding, &all);
        let group = Group::new(&case.problem, &case.generators).unwrap();
        let given = |settings: &Settings| {
            let mut solver = finding(settings);
            solver.set_group(Some(group.clone())).unwrap();
            solver
        };
        check(&case, &solutions, &given, &case.members);
    }
    assert!(large as u64 > seeds / 30, "only {large} groups were large");
}

fn in_scope(mut solver: Solver, scope: Scope) -> Solver {
    solver.set_scope(scope);
    solver
}

#[test]
fn the_group_has_the_right_order_and_orbits_and_reads_back_from_its_file() {
    for_each_problem(600, |case, _, solver, members| {
        let group = solver(&Settings::default()).symmetries().unwrap();
        let orbit =
            |option: OptionId| members.iter().map(|own| OptionId::new(own[option.index()])).collect::<BTreeSet<_>>();
        let orbits: BTreeSet<Vec<_>> =
            case.problem.options().map(|option| orbit(option).into_iter().collect()).collect();
        let lines =
            group.generators().iter().map(|own| format::write_cycles(&case.problem, own) + "\n").collect::<String>();
        let read = format::read_group(format!("()\n{lines}").as_bytes(), &case.problem).unwrap();
        for group in [group, read] {
            assert_eq!(group.order(), members.len().into());
            assert_eq!(group.option_orbits(), orbits.iter().cloned().collect::<Vec<_>>());
        }
    });
}

#[test]
fn totals_and_first_solutions_are_right_in_every_way() {
    let (ways, mut turn, mut by_cases) = (every_way(), 0, 0);
    for_each_problem(1500, |_, solutions, solver, _| {
        turn += 1;
        let way = &ways[turn / 2 % ways.len()];
        for mut settings in [Settings::default(), way.clone()] {
            settings.symmetry = Some(true);
            let mut solver = solver(&settings);
            assert_eq!(solver.count().unwrap(), solutions.len().into());
            by_cases += usize::from(solver.stats().method.starts_with("symmetry"));
        }
        assert_eq!(sorted(listed(&mut solver(&forced(1)))), solutions);
    });
    assert!(by_cases > 3000, "{by_cases}");
}

/// The problem with each option repeated, as often as the product of a random factor for each of its items.
fn with_repeats(problem: &Problem, rng: &mut impl Rng) -> Problem {
    let (mut builder, mut factors, mut colors) = (ProblemBuilder::new(), Vec::new(), BTreeMap::new());
    for item in problem.items() {
        factors.push([1, 1, 1, 1, 1, 2, 3][rng.random_range(0..7)]);
        match problem.is_primary(item) {
            true => builder.bounded("", problem.bounds(item)).unwrap(),
            false => builder.secondary(""),
        };
    }
    for option in problem.options() {
        let copy = |used: Use| Use {
            color: used.color.map(|own| *colors.entry(own).or_insert_with(|| builder.color(""))),
            ..used
        };
        let uses: Vec<Use> = problem.uses(option).map(copy).collect();
        let times: usize = uses.iter().map(|used| factors[used.item.index()]).product();
        for _ in 0..times + usize::from(rng.random_bool(0.03)) {
            builder.option(uses.iter().copied()).unwrap();
        }
    }
    builder.build()
}

#[test]
fn options_that_repeat_others_are_dropped_for_a_weight() {
    let mut dropped = 0;
    for seed in 0..3000 {
        let rng = &mut rng(seed);
        let problem = with_repeats(&random_problem(rng), rng);
        if problem.option_count() > 30 || solver(&problem, &[], &without()).count().unwrap() > 2000u32.into() {
            continue;
        }
        let job = random_job(&problem, rng);
        let (solutions, mut solver) = (brute_force(&problem, &job), solver(&problem, &job, &forced(1)));
        assert_eq!(solver.count().unwrap(), solutions.len().into(), "seed {seed}");
        let has_dropped = solver.stats().decisions.iter().any(|line| line.contains("repeat others"));
        dropped += usize::from(has_dropped && !solutions.is_empty());
        assert_eq!(sorted(listed(&mut solver)), solutions, "seed {seed}");
    }
    assert!(dropped > 50, "{dropped}");
}

#[test]
fn each_class_is_counted_and_listed_once_with_its_stabilizer() {
    let mut symmetric = 0;
    for_each_problem(1500, |_, solutions, solver, members| {
        let classes = classes(solutions, members);
        let number = classes.values().map(|class| class.0 + 1).max().unwrap_or(0);
        for settings in [Settings::default(), forced(2)] {
            let mut solver = in_scope(solver(&settings), Scope::Distinct);
            assert_eq!(solver.count().unwrap(), number.into());
            let listed = listed_classes(&mut solver);
            assert_eq!(sorted(listed.iter().map(|own| classes[&own.0].0).collect()), Vec::from_iter(0..number));
            assert!(listed.iter().all(|(own, stabilizer)| stabilizer * classes[own].1 == members.len().into()));
            symmetric += listed.iter().filter(|own| own.1 > 1u32.into() && own.1 < members.len().into()).count();
        }
    });
    assert!(symmetric > 3000, "{symmetric}");
}

#[test]
fn invariant_solutions_are_those_that_every_member_keeps() {
    let mut found = 0;
    for_each_problem(1000, |case, solutions, solver, members| {
        let is_kept = |solution: &&Vec<OptionId>| members.iter().all(|member| image(solution, member) == **solution);
        let kept: Vec<_> = solutions.iter().filter(is_kept).cloned().collect();
        let mut solver = in_scope(solver(&Settings::default()), Scope::Invariant);
        assert_eq!(solver.count().unwrap(), kept.len().into());
        assert_eq!(sorted(listed(&mut solver)), kept);
        assert!(solver.sample(3).unwrap().iter().all(|sample| kept.contains(sample)));
        let frequency = |option| kept.iter().filter(|own| own.contains(&option)).count().into();
        assert_eq!(
            solver.analyze().unwrap().frequencies,
            case.problem.options().map(frequency).collect::<Vec<BigUint>>()
        );
        let best = solver.optimize(Goal::new(Objective::FewestOptions)).unwrap().solutions.pop().map(|own| own.options);
        assert!(best.iter().all(|best| kept.contains(best)));
        assert_eq!(best.map(|best| best.len()), kept.iter().map(Vec::len).min());
        let mut optimizer = solver.optimizer(Goal::default()).unwrap();
        assert!(solutions.iter().take(20).all(|solution| optimizer.offer(solution) == kept.contains(solution)));
        found += kept.len();
    });
    assert!(found > 500, "{found}");
}

#[test]
fn optima_are_right() {
    let mut by_cases = 0;
    for_each_problem(1500, |case, solutions, solver, _| {
        let cost = |solution: &[OptionId]| case.problem.total_cost(solution).units(0).unwrap();
        let costs = sorted(solutions.iter().map(|solution| cost(solution)).collect());
        for best in [1, 3] {
            let mut optimizer = solver(&forced(1)).optimizer(Goal::default().with_best(best)).unwrap();
            let found = optimizer.run().unwrap().solutions;
            assert!(found.iter().all(|own| solutions.contains(&own.options)));
            assert_eq!(found.iter().map(|own| cost(&own.options)).collect::<Vec<_>>(), costs[..best.min(costs.len())]);
            by_cases += usize::from(optimizer.stats().method.starts_with("symmetry"));
        }
    });
    assert!(by_cases > 200, "{by_cases}");
}

#[test]
fn counts_and_listings_can_be_resumed_at_any_pause() {
    let (rng, mut resumed) = (&mut rng(0), 0);
    for_each_problem(500, |_, solutions, solver, members| {
        let number = classes(solutions, members).values().map(|class| class.0 + 1).max().unwrap_or(0);
        for (scope, question, expected) in [
            (Scope::All, Question::Count, solutions.len()),
            (Scope::Distinct, Question::Count, number),
            (Scope::Distinct, Question::List, number),
        ] {
            let (mut bookmark, mut listed, mut calls) = (Bookmark::default(), 0, rng.random_range(1..10));
            while bookmark.answer().is_none() {
                // The settings of a later run may leave symmetry out.
                let mut settings = forced(1);
                settings.symmetry = Some(rng.random_bool(0.8));
                let mut solver = in_scope(solver(&settings), scope);
                solver.resume(question, &bookmark).unwrap();
                calls += rng.random_range(1..4);
                for call in 0.. {
                    if call >= calls && !solver.has_solutions_waiting() {
                        break;
                    }
                    listed += usize::from(matches!(solver.advance(500).unwrap(), Advance::Solution(_)));
                }
                bookmark = serde_json::from_str(&serde_json::to_string(&solver.bookmark().unwrap()).unwrap()).unwrap();
                resumed += 1;
            }
            assert_eq!(bookmark.answer(), Some(&expected.into()));
            assert!(question == Question::Count || listed == expected);
        }
    });
    assert!(resumed > 5000, "{resumed}");
}

#[test]
fn the_jobs_of_a_split_add_up_in_every_scope() {
    for_each_problem(300, |_, _, solver, _| {
        for scope in [Scope::All, Scope::Distinct, Scope::Invariant] {
            let mut whole = in_scope(solver(&forced(1)), scope);
            let run = |job: Job| {
                let job = Job::from_bytes(&job.to_bytes()).unwrap();
                let mut ledger = job.ledger();
                ledger.run(&mut job.solver(Settings::default()).unwrap(), None).0.unwrap();
                job.tally(ledger.count().clone())
            };
            let results: Vec<_> = work::split(&mut whole, 3).unwrap().jobs().map(run).collect();
            assert_eq!(work::merge(&results).unwrap(), whole.count().unwrap());
        }
    });
}

#[test]
fn samples_by_a_given_group_are_uniform() {
    let mut tested = 0;
    for_each_problem(400, |_, solutions, solver, _| {
        let mut solver = solver(&Settings::default());
        if solver.group().is_none() || !(2..40).contains(&solutions.len()) {
            return;
        }
        let mut tallies: BTreeMap<_, f64> = solutions.iter().map(|solution| (solution.clone(), 0.0)).collect();
        solver.sample(100 * solutions.len()).unwrap().iter().for_each(|own| *tallies.get_mut(own).unwrap() += 1.0);
        // Five standard deviations.
        assert!(tallies.values().all(|tally| (tally - 100.0).abs() < 50.0), "{tallies:?}");
        tested += 1;
    });
    assert!(tested > 50, "{tested}");
}
