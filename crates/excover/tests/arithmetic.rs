//! Arguments by arithmetic: each is checked on its own terms, and set against brute force or dancing links.

mod common;

use std::collections::BTreeSet;

use common::{brute_force, dominoes, random_job, random_problem, random_problem_of, rng, solver};
use excover::{
    Argument, Bounds, Control, Decision, Engine, Explanation, Goal, ItemId, LabeledBuilder, OptionId, Problem,
    ProblemBuilder, Settings, Solver, Status,
};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

/// Checks an argument as its documentation reads, with no code of the solver.
fn holds(argument: &Argument, problem: &Problem, job: &[Decision]) -> bool {
    let taken: BTreeSet<OptionId> = problem.options().filter(|&own| job.contains(&Decision::Take(own))).collect();
    let uses = |item| taken.iter().flat_map(|&own| problem.uses(own)).filter(move |used| used.item == item);
    let conflicts = |option| {
        problem.uses(option).any(|own| {
            let is_shared = own.color.is_some() && uses(own.item).all(|used| used.color == own.color);
            uses(own.item).count() >= problem.bounds(own.item).max as usize && !is_shared
        })
    };
    let is_out = |option: OptionId| {
        taken.contains(&option) || job.contains(&Decision::Ban(option)) || problem.idle_options().contains(&option)
    };
    let mut options: Vec<OptionId> = problem.options().filter(|&own| !is_out(own) && !conflicts(own)).collect();
    let range = |item| {
        let (Bounds { min, max }, used) = (problem.bounds(item), uses(item).count() as i128);
        ((i128::from(min) - used).max(0), i128::from(max) - used)
    };
    let mut ranges: Vec<(i128, i128)> = problem.items().map(range).collect();
    let weigh = |weights: &[(ItemId, i64)], option| -> i128 {
        let own = weights.iter().filter(|(item, _)| problem.uses(option).any(|used| used.item == *item));
        own.map(|&(_, weight)| i128::from(weight)).sum()
    };
    let end = |(min, max): (i128, i128), weight: i64| if weight > 0 { min } else { max };
    let least = |weights: &[(ItemId, i64)]| -> i128 {
        weights.iter().map(|&(item, weight)| i128::from(weight) * end(ranges[item.index()], weight)).sum()
    };
    let mut colored = problem.options().flat_map(|own| problem.uses(own)).filter(|used| used.color.is_some());
    if colored.any(|used| argument.weights.iter().chain(&argument.tight).any(|&(item, _)| item == used.item)) {
        return false;
    }
    let Some(modulus) = argument.modulus.map(i128::from) else {
        return least(&argument.weights)
            > options.iter().map(|&own| weigh(&argument.weights, own).max(0)).sum::<i128>();
    };
    if least(&argument.tight) < 0 || options.iter().any(|&own| weigh(&argument.tight, own) > 0) {
        return false;
    }
    options.retain(|&own| weigh(&argument.tight, own) == 0);
    for &(item, weight) in &argument.tight {
        let times = end(ranges[item.index()], weight);
        ranges[item.index()] = (times, times);
    }
    let mut totals = BTreeSet::from([0]);
    for &(item, weight) in &argument.weights {
        let (min, max) = ranges[item.index()];
        let sums =
            |total: i128| (min..=max.min(min + modulus)).map(move |n| (total + n * i128::from(weight)) % modulus);
        totals = totals.into_iter().flat_map(sums).collect();
    }
    !totals.contains(&0) && options.iter().all(|&own| weigh(&argument.weights, own) % modulus == 0)
}

fn refute(problem: &Problem, job: &[Decision]) -> Option<Argument> {
    let argument = solver(problem, job, &Settings::default()).refute().unwrap();
    assert!(argument.as_ref().is_none_or(|own| holds(own, problem, job)), "{argument:?}\n{job:?}\n{problem:?}");
    assert!(argument.as_ref().is_none_or(|own| !own.describe(problem).is_empty()));
    argument
}

/// A problem in which arithmetic has something to find. Its options have one length or join two sides, or they respect
/// hidden weights, but for those of one special item. Some items are loose.
fn regular_problem(items: usize, options: usize, rng: &mut ChaCha8Rng) -> Problem {
    let (mut builder, kind) = (ProblemBuilder::new(), rng.random_range(0..4));
    let loose = [Bounds::AT_MOST_ONCE, Bounds::exactly(2), Bounds::new(1, 2), Bounds::new(0, 2), Bounds::at_least(1)];
    let (share, side) = (*[0.0, 0.0, 0.1, 0.3].choose(rng).unwrap(), items / 2 - rng.random_range(0..2));
    let second_side = *[Bounds::ONCE, Bounds::ONCE, Bounds::AT_MOST_ONCE].choose(rng).unwrap();
    let mut bounds = |item: usize| match rng.random_bool(share) {
        true => *loose.choose(rng).unwrap(),
        false if item >= side => second_side,
        false => Bounds::ONCE,
    };
    let ids: Vec<ItemId> = (0..items).map(|item| builder.bounded("", bounds(item)).unwrap()).collect();
    let (modulus, length) = (*[2, 3, 4, 5, 8, 9].choose(rng).unwrap(), rng.random_range(2..4));
    let weights: Vec<usize> = (0..items).map(|_| rng.random_range(0..modulus)).collect();
    let special = (kind == 3).then(|| builder.primary(""));
    let mut added = 0;
    for _ in 0..100 * options {
        let length = if kind == 0 { length } else { rng.random_range(1..4) };
        let mut own: Vec<ItemId> = ids.choose_multiple(rng, length).copied().collect();
        if kind == 1 {
            let others = ids[side..].choose_multiple(rng, 1 + usize::from(items.is_multiple_of(3) && length == 3));
            own = others.chain(ids[..side].choose(rng)).copied().collect();
        } else if special.is_some() && added % 2 == 0 {
            own.truncate(1);
            own.extend(special);
        } else if kind > 1 && own.iter().map(|item| weights[item.index()]).sum::<usize>() % modulus != 0 {
            continue;
        }
        builder.option(own).unwrap();
        added += 1;
        if added == options {
            break;
        }
    }
    builder.build()
}

#[test]
fn every_argument_holds_and_brute_force_agrees() {
    let (mut counts, mut residues, mut loose, mut assumed) = (0, 0, 0, 0);
    for seed in 0..8000 {
        let rng = &mut rng(seed);
        let items = rng.random_range(4..8);
        let problem = if seed % 2 == 0 { random_problem(rng) } else { regular_problem(items, 12, rng) };
        let job = random_job(&problem, rng);
        let Some(argument) = refute(&problem, &job) else { continue };
        assert!(brute_force(&problem, &job).is_empty(), "seed {seed}");
        let is_loose = |&(item, _): &(ItemId, i64)| problem.bounds(item).min < problem.bounds(item).max;
        counts += usize::from(argument.modulus.is_none() && argument.weights.len() > 1);
        residues += usize::from(argument.modulus.is_some());
        loose += usize::from(argument.modulus.is_some() && argument.weights.iter().any(is_loose));
        assumed += usize::from(argument.modulus.is_some() && !job.is_empty());
    }
    assert!(counts > 300 && residues > 100 && loose > 5 && assumed > 30, "{counts} {residues} {loose} {assumed}");
}

#[test]
fn a_coloring_gives_only_arguments_that_hold() {
    let mut found = 0;
    for seed in 0..3000 {
        let rng = &mut rng(seed);
        let problem = if seed % 2 == 0 { random_problem(rng) } else { regular_problem(7, 12, rng) };
        let mut items: Vec<ItemId> = problem.items().collect();
        items.shuffle(rng);
        let third = items.len() / 3;
        let Some(argument) = Argument::from_coloring(&problem, &items[..third], &items[third..2 * third]) else {
            continue;
        };
        assert!(holds(&argument, &problem, &[]) && brute_force(&problem, &[]).is_empty(), "seed {seed}");
        found += 1;
    }
    assert!(found > 200, "{found}");
}

#[test]
fn medium_problems_have_the_counts_of_dancing_links() {
    let (mut refuted, mut narrowed, mut solvable) = (0, 0, 0);
    for seed in 0..1500 {
        let rng = &mut rng(seed);
        let (items, options) = (rng.random_range(10..20), rng.random_range(25..45));
        let problem =
            if seed % 8 == 0 { random_problem_of(12, 30, 2..=2, 6, rng) } else { regular_problem(items, options, rng) };
        let job = random_job(&problem, rng);
        let (mut links, mut prepared) = (Settings::default(), Settings::default());
        (links.engine, prepared.preprocess) = (Engine::Links, Some(true));
        let mut links = solver(&problem, &job, &links).with_control(Control::new().with_node_limit(100_000));
        let Ok(expected) = links.count() else { continue };
        let mut prepared = solver(&problem, &job, &prepared);
        assert_eq!(prepared.count().unwrap(), expected, "seed {seed}");
        let (is_refuted, has_solutions) = (refute(&problem, &job).is_some(), expected != 0u32.into());
        assert!(!is_refuted || !has_solutions, "seed {seed}");
        refuted += usize::from(is_refuted);
        solvable += usize::from(has_solutions);
        narrowed += usize::from(has_solutions && prepared.stats().decisions.concat().contains("by arithmetic"));
    }
    assert!(refuted > 200 && narrowed > 30 && solvable > 200, "{refuted} {narrowed} {solvable}");
}

/// The problem with these options. The items for which `is_secondary` holds may stay uncovered.
fn problem_of(options: Vec<Vec<String>>, is_secondary: fn(&str) -> bool) -> Problem {
    let items: BTreeSet<&String> = options.iter().flatten().collect();
    let mut builder = LabeledBuilder::new();
    builder.primaries(items.iter().filter(|item| !is_secondary(item)).map(|item| item.to_string())).unwrap();
    items.iter().filter(|item| is_secondary(item)).for_each(|item| _ = builder.secondary(item.to_string()).unwrap());
    options.iter().for_each(|option| _ = builder.option(option.clone()).unwrap());
    builder.build()
}

fn langford(pairs: usize, is_secondary: fn(&str) -> bool) -> Problem {
    let places = |k: usize| {
        (0..2 * pairs - k - 1).map(move |at| vec![format!("k{k}"), format!("p{at}"), format!("p{}", at + k + 1)])
    };
    problem_of((1..=pairs).flat_map(places).collect(), is_secondary)
}

fn transversals(order: usize) -> Problem {
    let cell = |at: usize| {
        vec![format!("r{}", at / order), format!("c{}", at % order), format!("s{}", (at / order + at) % order)]
    };
    problem_of((0..order * order).map(cell).collect(), |_| false)
}

/// All placements of some shapes on a square board.
fn placements(side: usize, shapes: &[Vec<(usize, usize)>]) -> Vec<Vec<String>> {
    let mut options = Vec::new();
    for (shape, at) in shapes.iter().flat_map(|shape| (0..side * side).map(move |at| (shape, at))) {
        let cells = shape.iter().map(|(row, column)| (at / side + row, at % side + column));
        if cells.clone().all(|(row, column)| row < side && column < side) {
            options.push(cells.map(|(row, column)| format!("r{row}c{column}")).collect());
        }
    }
    options
}

fn bars(length: usize) -> [Vec<(usize, usize)>; 2] {
    [(0..length).map(|at| (0, at)).collect(), (0..length).map(|at| (at, 0)).collect()]
}

#[test]
fn classic_impossibilities_are_refuted_with_little_work_by_every_question() {
    let tee = |stem: (usize, usize), bar: [(usize, usize); 3]| [&bar[..], &[stem]].concat();
    let tees = [
        tee((1, 1), [(0, 0), (0, 1), (0, 2)]),
        tee((0, 1), [(1, 0), (1, 1), (1, 2)]),
        tee((1, 1), [(0, 0), (1, 0), (2, 0)]),
        tee((1, 0), [(0, 1), (1, 1), (2, 1)]),
    ];
    let problems = [
        (langford(18, |_| false), Some(2)),
        (langford(21, |item| item.starts_with('p')), Some(2)),
        (transversals(20), Some(4)),
        (transversals(32), Some(32)),
        (problem_of(placements(18, &tees), |_| false), Some(8)),
        (dominoes(20, 20, &[(0, 0), (19, 19)], 1), None),
    ];
    for (problem, modulus) in problems {
        assert_eq!(refute(&problem, &[]).unwrap().modulus, modulus);
        let mut solver = Solver::new(&problem).with_control(Control::new().with_node_limit(2_000_000));
        assert_eq!(solver.first(), Ok(None));
        assert_eq!(solver.count(), Ok(0u32.into()));
        assert_eq!(solver.optimize(Goal::default()).unwrap().status, Status::Infeasible);
    }
    assert!(refute(&problem_of(placements(30, &bars(4)), |_| false), &[]).is_some());
    assert!(refute(&problem_of(placements(10, &bars(7)), |_| false), &[]).is_some());
    for problem in [langford(19, |_| false), transversals(21), dominoes(20, 20, &[(0, 0), (0, 19)], 1)] {
        assert_eq!(refute(&problem, &[]), None);
    }
}

#[test]
fn the_one_small_piece_is_left_only_the_places_that_the_residues_allow() {
    let mut options = placements(8, &bars(3));
    options.extend(placements(8, &[vec![(0, 0)]]).into_iter().map(|cell| [cell, vec!["small".into()]].concat()));
    let mut settings = Settings::default();
    (settings.preprocess, settings.symmetry) = (Some(true), Some(false));
    let mut solver = solver(&problem_of(options, |_| false), &[], &settings);
    assert_eq!(solver.count(), Ok(1424u32.into()));
    assert!(solver.stats().decisions.concat().contains("(60 by arithmetic)"), "{:?}", solver.stats());
}

#[test]
fn an_explanation_ends_with_the_argument_where_parts_of_the_problem_are_hard() {
    let problem = transversals(20);
    let Ok(Explanation::Conflict(conflict)) = Solver::new(&problem).explain() else { panic!("there is no solution") };
    let argument = conflict.argument.as_ref().unwrap();
    assert!(holds(argument, &problem, &[]) && conflict.stopped.is_none());
    assert!(conflict.minimal || conflict.describe(&problem) == argument.describe(&problem));
}

#[test]
fn the_argument_of_a_conflict_holds_for_the_whole_problem() {
    let mut found = 0;
    for seed in 0..1500 {
        let rng = &mut rng(seed);
        let problem = if seed % 2 == 0 { random_problem(rng) } else { regular_problem(7, 12, rng) };
        let job = random_job(&problem, rng);
        if let Explanation::Conflict(conflict) = solver(&problem, &job, &Settings::default()).explain().unwrap() {
            assert!(conflict.minimal && conflict.argument.iter().all(|own| holds(own, &problem, &job)), "seed {seed}");
            found += conflict.argument.iter().count();
        }
    }
    assert!(found > 300, "{found}");
}

#[test]
fn arguments_read_as_sentences() {
    let sentence = |text: &str, job: &[Decision]| {
        let problem: Problem = text.parse().unwrap();
        refute(&problem, job).unwrap().describe(&problem)
    };
    assert_eq!(
        sentence("2|a 3|b 0:2|x 0:2|y\na x\na x\na y\nb x\nb y\nb y", &[]),
        "a and b must be covered 5 times in all, but every option covers at least as many of x and y, which can be \
         covered only 4 times"
    );
    assert_eq!(sentence("3|a\na\na", &[]), "a must be covered 3 times, but all options together do that only twice");
    assert_eq!(
        sentence("a b c d\na b\nb c\na c\nd\nc d", &[Decision::Take(OptionId::new(3))]),
        "every option that is left covers an even number of a, b and c, but they must still be covered 3 times in all"
    );
    let quadruples =
        (0..5).map(|left_out| ["a ", "b ", "c ", "d ", "e "].concat().replace(['a', 'b', 'c', 'd', 'e'][left_out], ""));
    assert_eq!(
        sentence(&format!("a b c d 1:2|e\n{}", quadruples.collect::<Vec<_>>().join("\n")), &[]),
        "every option covers a multiple of 4 of a, b, c, d and e, but they must be covered 5 to 6 times in all"
    );
}
