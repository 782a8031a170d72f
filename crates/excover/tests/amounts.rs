//! Amounts and repeats in every question, method and format, against brute force.

mod common;

use std::collections::BTreeSet;

use common::{
    brute_force, listed, random_job, random_problem_of, random_problem_with_amounts, rng, solver, sorted, with_amounts,
};
use excover::format::{self, Format};
use excover::work::{self, Bookmark, Job, Ledger};
use excover::{
    Advance, BigUint, Bounds, Branching, Decision, Engine, Error, Event, Explanation, Goal, Group, ItemId, Method,
    Objective, OptionId, Problem, ProblemBuilder, Question, Scope, Settings, Solver, Trace, verify,
};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

fn with(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

/// Every engine and method that takes amounts.
fn ways() -> Vec<Settings> {
    let mut ways = vec![
        Settings::default(),
        with(|way| way.engine = Engine::Links),
        with(|way| way.branching = Branching::First),
        with(|way| (way.preprocess, way.parts) = (Some(true), Some(true))),
        with(|way| way.symmetry = Some(true)),
        with(|way| way.threads = 3),
    ];
    for preprocess in [Some(false), Some(true)] {
        ways.push(with(|way| (way.method, way.preprocess) = (Method::Sweep, preprocess)));
        ways.push(with(|way| (way.method, way.preprocess) = (Method::Learning, preprocess)));
        #[cfg(feature = "sat")]
        ways.push(with(|way| (way.engine, way.preprocess) = (Engine::Sat, preprocess)));
    }
    ways
}

/// Calls `check` with random problems, assumptions and all solutions, where those are not too many.
fn for_each_problem(seeds: u64, mut check: impl FnMut(&Problem, &[Decision], &[Vec<OptionId>], &mut ChaCha8Rng)) {
    let (mut solvable, mut repeating) = (0, 0);
    for seed in 0..seeds {
        let rng = &mut rng(seed);
        let problem = random_problem_with_amounts(rng);
        let job = random_job(&problem, rng);
        if problem.options().map(|option| u64::from(problem.repeats(option)) + 1).product::<u64>() > 3000 {
            continue;
        }
        println!("seed {seed}");
        let solutions = brute_force(&problem, &job);
        solvable += u64::from(!solutions.is_empty());
        repeating += u64::from(solutions.iter().any(|own| own.windows(2).any(|pair| pair[0] == pair[1])));
        check(&problem, &job, &solutions, rng);
    }
    assert!(
        solvable > seeds / 5 && repeating > seeds / 30,
        "{solvable} had solutions, and {repeating} had repeats in them"
    );
}

#[test]
fn every_method_counts_and_lists_what_brute_force_finds() {
    let ways = ways();
    for_each_problem(2000, |problem, job, solutions, _| {
        for way in ways.iter().filter(|way| way.engine != Engine::Sat || solutions.len() < 30) {
            let mut solver = solver(problem, job, way);
            assert_eq!(solver.count().unwrap(), solutions.len().into(), "{way:?}");
            assert_eq!(sorted(listed(&mut solver)), solutions, "{way:?}");
        }
    });
}

#[test]
fn the_methods_agree_with_links_on_larger_problems() {
    let (ways, mut hard) = (ways(), 0);
    for seed in 0..400 {
        let rng = &mut rng(seed);
        let problem = with_amounts(&random_problem_of(8, 30, 2..=4, usize::MAX, rng), rng);
        let mut links = solver(&problem, &[], &ways[1]).with_control(excover::Control::new().with_node_limit(100_000));
        let Ok(count) = links.count() else { continue };
        hard += usize::from(links.stats().nodes > 300 && count > BigUint::ZERO);
        for way in &ways {
            let mut solver = solver(&problem, &[], way);
            let first = solver.first().unwrap();
            assert_eq!(
                first.map(|own| verify(&problem, &own)),
                (count > BigUint::ZERO).then_some(Ok(())),
                "seed {seed}"
            );
            if count < 300u32.into() || way.method != Method::Learning && way.engine != Engine::Sat {
                assert_eq!(solver.count().unwrap(), count, "seed {seed} {way:?}");
            }
        }
    }
    assert!(hard > 30, "{hard}");
}

#[test]
fn a_large_problem_with_a_planted_solution_is_never_refuted() {
    let mut solved = 0;
    for seed in 0..40 {
        // Each task goes to one machine, and each machine gets just the hours of a random choice.
        let (rng, mut builder) = (&mut rng(seed), ProblemBuilder::new());
        // The largest problems get a look by arithmetic before any other method enters.
        let (tasks, machines) =
            if seed % 8 == 0 { (800, 25) } else { (rng.random_range(10..80), rng.random_range(2..8)) };
        let hours: Vec<Vec<u32>> =
            (0..tasks).map(|_| (0..machines).map(|_| rng.random_range(1..20)).collect()).collect();
        let mut loads = vec![0; machines];
        for own in &hours {
            let machine = rng.random_range(0..machines);
            loads[machine] += own[machine];
        }
        let machines: Vec<_> = loads.iter().map(|&load| builder.bounded("", Bounds::exactly(load)).unwrap()).collect();
        for own in &hours {
            let task = builder.primary("");
            for (&machine, &hours) in machines.iter().zip(own) {
                builder.option_with_amounts([(task, 1), (machine, hours)]).unwrap();
            }
        }
        let problem = builder.build();
        let mut solver = Solver::new(&problem).with_control(excover::Control::new().with_node_limit(5_000));
        assert_eq!(solver.refute(), Ok(None), "seed {seed}");
        match solver.first() {
            Ok(first) => solved += usize::from(verify(&problem, &first.expect("a solution was planted")).is_ok()),
            Err(error) => assert!(matches!(error, Error::Stopped(_)), "seed {seed}"),
        }
    }
    assert!(solved > 3, "{solved}");
}

#[test]
fn verify_accepts_just_the_solutions() {
    for_each_problem(600, |problem, _, _, rng| {
        let all = brute_force(problem, &[]);
        for _ in 0..20 {
            let mut options = all.choose(rng).cloned().unwrap_or_default();
            assert!(all.is_empty() || verify(problem, &options).is_ok());
            options.push(OptionId::new(rng.random_range(0..problem.option_count())));
            options.shuffle(rng);
            options.truncate(options.len() - rng.random_range(0..2));
            assert_eq!(verify(problem, &options).is_ok(), all.contains(&sorted(options.clone())));
        }
    });
}

#[test]
fn samples_frequencies_and_diagrams_are_of_multisets() {
    for_each_problem(1500, |problem, job, solutions, _| {
        let mut solver = solver(problem, job, &Settings::default());
        let frequency = |option| solutions.iter().filter(|own| own.contains(&option)).count().into();
        let frequencies: Vec<BigUint> = problem.options().map(frequency).collect();
        let (analysis, zdd) = (solver.analyze().unwrap(), solver.zdd().unwrap());
        assert_eq!((analysis.count, &analysis.frequencies), (solutions.len().into(), &frequencies));
        assert_eq!(zdd.frequencies(), frequencies);
        assert_eq!(sorted((0usize..).map_while(|rank| zdd.solution(&rank.into())).collect()), solutions);
        if solutions.len() < 20 {
            let samples: BTreeSet<_> = solver.sample(400).unwrap().into_iter().collect();
            assert_eq!(Vec::from_iter(samples), solutions);
        }
        assert_eq!(solver.estimate(Some(2)).map(drop), Ok(()));
    });
}

#[test]
fn the_fewest_options_count_each_copy_and_any_solution_is_a_start() {
    for_each_problem(1000, |problem, job, solutions, rng| {
        let mut solver = solver(problem, job, &Settings::default());
        let mut goal = Goal::default();
        (goal.objective, goal.best) = (Objective::FewestOptions, 3);
        let found = solver.optimize(goal).unwrap().solutions;
        let lengths = sorted(solutions.iter().map(Vec::len).collect());
        assert_eq!(Vec::from_iter(found.iter().map(|own| own.options.len())), lengths[..lengths.len().min(3)]);
        assert!(
            found.iter().all(|own| solutions.contains(&own.options) && own.cost == (own.options.len() as i64).into())
        );
        if let Some(start) = brute_force(problem, &[]).choose(rng) {
            assert_eq!(solver.check_start(start).is_ok(), solutions.contains(start));
        }
    });
}

#[test]
fn a_conflict_is_given_just_when_there_is_no_solution() {
    for_each_problem(800, |problem, job, solutions, _| {
        match solver(problem, job, &Settings::default()).explain().unwrap() {
            Explanation::Solution(solution) => assert!(solutions.contains(&solution)),
            Explanation::Conflict(conflict) => assert!(solutions.is_empty() && conflict.minimal),
        }
    });
    let reason = |text: &str| {
        let problem: Problem = text.parse().unwrap();
        let Explanation::Conflict(conflict) = Solver::new(&problem).explain().unwrap() else { panic!("it has none") };
        conflict.describe(&problem)
    };
    assert_eq!(
        reason("100:|seats\nseats:30 |*2\nseats:25"),
        "seats (100 times) can't be covered: its options add up to only 85"
    );
    assert_eq!(
        reason("7|sum\nsum:4 |*\nsum:2 |*"),
        "sum (7 times) can't be covered: no choice of its options adds up to that"
    );
    assert_eq!(
        reason("a b 0:50|seats\na seats:30\nb seats:30"),
        "a and b can't both be covered: each needs seats (at most 50 times)"
    );
}

#[test]
fn stored_work_keeps_amounts_and_repeats() {
    let ways = ways();
    for_each_problem(600, |problem, job, solutions, rng| {
        let (mut bookmark, mut calls) = (Bookmark::default(), 1);
        while bookmark.answer().is_none() {
            let mut solver = solver(problem, job, ways.choose(rng).unwrap());
            solver.resume(Question::Count, &bookmark).unwrap();
            (0..calls).for_each(|_| assert!(!matches!(solver.advance(1000).unwrap(), Advance::Solution(_))));
            bookmark = serde_json::from_str(&serde_json::to_string(&solver.bookmark().unwrap()).unwrap()).unwrap();
            calls *= 2;
        }
        assert_eq!(bookmark.answer(), Some(&solutions.len().into()));

        let count = |job: Job| {
            let job = Job::from_bytes(&job.to_bytes()).unwrap();
            let mut ledger: Ledger = job.ledger();
            ledger.run(&mut job.solver(Settings::default()).unwrap(), None).0.unwrap();
            ledger.count().clone()
        };
        let split = work::split(&mut solver(problem, job, &ways[1]), 3).unwrap();
        assert_eq!(split.jobs().map(count).sum::<BigUint>(), solutions.len().into());
    });
    let identity = |text: &str| Solver::new(&text.parse().unwrap()).identity("count");
    let different = ["6|a\na:2", "6|a\na:3", "6|a\na:2 |*2", "6|a\na:2 |*3"].map(identity);
    assert!(different.iter().all(|one| different.iter().filter(|&other| other == one).count() == 1));
}

#[test]
fn a_trace_passes_each_solution_and_relinks_what_it_unlinks() {
    for_each_problem(500, |problem, job, solutions, _| {
        let events: Vec<Event> = Trace::new(problem, job).collect();
        assert_eq!(events.iter().filter(|&&event| event == Event::Solution).count(), solutions.len());
        let balance = |event: Event| {
            i64::from(matches!(event, Event::Unlink(..))) - i64::from(matches!(event, Event::Relink(..)))
        };
        assert_eq!(
            Trace::new(problem, &[])
                .skip_while(|event| !matches!(event, Event::Choose { .. }))
                .map(balance)
                .sum::<i64>(),
            0
        );
    });
}

#[test]
fn text_and_json_read_back_with_the_same_solutions() {
    for_each_problem(500, |problem, job, solutions, _| {
        let (mut text, mut json) = (Vec::new(), Vec::new());
        format::write_dlx(problem, &mut text).unwrap();
        format::write_json(problem, &mut json).unwrap();
        for (bytes, format) in [(text, Format::Dlx), (json, Format::Json)] {
            assert_eq!(brute_force(&format::read(&bytes, format).unwrap().problem, job), solutions);
        }
    });
}

#[test]
fn mistakes_in_amounts_and_repeats_are_named() {
    for (text, column, words) in [
        ("a x\na x:3", 3, "is primary, so it can't have a colour"),
        ("0:9|a\na:0", 1, "from 1 to 2000000000"),
        ("0:9|a\na:99999999999", 1, "from 1 to 2000000000"),
        ("0:9|a\na:1.5", 1, "is primary"),
        ("0:4000000000|a\na:2", 1, "must be at most 2000000000"),
        ("1:|a\na |*", 3, "say how often it may be taken"),
        ("0:9|a\na |*0", 3, "from 1 to 1000000 times"),
        ("0:9|a\na |*two", 3, "not a number of times"),
        ("0:9|a\na |*2 |*3", 7, "says twice"),
    ] {
        let error = format::read(text.as_bytes(), Format::Dlx).unwrap_err();
        assert!(error.message.contains(words), "{text:?}: {error}");
        assert_eq!((error.line, error.column), (2, column), "{text:?}");
    }
    let problem: Problem = "0:9|a\na:2".parse().unwrap();
    let forced = solver(&problem, &[], &with(|way| way.method = Method::Memo)).count();
    assert!(matches!(forced, Err(Error::Declined(why)) if why.contains("no amounts")));
}

#[test]
fn change_for_a_large_sum_is_counted_exactly() {
    let coins = [1, 2, 5, 10, 20, 50, 100, 200];
    let mut ways = vec![BigUint::ZERO; 5001];
    ways[0] = 1u32.into();
    for (coin, sum) in coins.into_iter().flat_map(|coin| (coin..=5000).map(move |sum| (coin, sum))) {
        ways[sum] = &ways[sum] + &ways[sum - coin];
    }
    let problem: Problem =
        format!("5000|sum{}", coins.map(|coin| format!("\nsum:{coin} |*")).concat()).parse().unwrap();
    assert_eq!(Solver::new(&problem).count().unwrap(), ways[5000]);
}

/// An option as its amount of each item, and its repeats.
type Row = (Vec<u32>, u32);

fn moved(row: &Row, images: &[usize]) -> Row {
    let mut amounts = row.0.clone();
    images.iter().zip(&row.0).for_each(|(&image, &amount)| amounts[image] = amount);
    (amounts, row.1)
}

/// Different options that a random permutation of the items takes to each other, and that permutation.
fn symmetric_rows(items: usize, rng: &mut ChaCha8Rng) -> (Vec<Row>, Vec<usize>) {
    let (mut images, mut rows): (Vec<usize>, Vec<Row>) = ((0..items).collect(), Vec::new());
    images.shuffle(rng);
    for _ in 0..rng.random_range(1..5) {
        let amounts = (0..items).map(|_| *[0, 0, 0, 1, 1, 2, 3].choose(rng).unwrap()).collect();
        let mut row: Row = (amounts, *[1, 1, 2, 3].choose(rng).unwrap());
        while row.0.iter().any(|&amount| amount > 0) && !rows.iter().any(|own| own.0 == row.0) {
            rows.push(row.clone());
            row = moved(&row, &images);
        }
    }
    (rows, images)
}

#[test]
fn symmetries_keep_amounts_and_repeats() {
    let mut with_classes = 0;
    for seed in 0..1500 {
        let rng = &mut rng(seed);
        let items = rng.random_range(2..5usize);
        let ((rows, turn), mut builder) = (symmetric_rows(items, rng), ProblemBuilder::new());
        let min = rng.random_range(0..5);
        let bounds = Bounds::new(min, min + rng.random_range(0..3));
        let ids: Vec<ItemId> = (0..items).map(|_| builder.bounded("", bounds).unwrap()).collect();
        for (amounts, repeats) in &rows {
            let option =
                builder.option_with_amounts(ids.iter().copied().zip(amounts.clone()).filter(|used| used.1 > 0));
            builder.set_repeats(option.unwrap(), *repeats).unwrap();
        }
        let problem = builder.build();
        let on_options = |images: &[usize]| {
            rows.iter().map(|row| rows.iter().position(|own| *own == moved(row, images))).collect::<Option<Vec<_>>>()
        };
        let maps =
            (0..items.pow(items as u32)).map(|code| (0..items).map(|at| code / items.pow(at as u32) % items).collect());
        let permutations = maps.filter(|images: &Vec<usize>| BTreeSet::from_iter(images).len() == items);
        let all: BTreeSet<Vec<usize>> = permutations.filter_map(|images| on_options(&images)).collect();
        let step = on_options(&turn).unwrap();
        let powers =
            std::iter::successors(Some(step.clone()), |power| Some(power.iter().map(|&own| step[own]).collect()));
        let given = Group::from_images(&problem, &[turn.iter().copied().map(ItemId::new).collect()]).unwrap();

        let solutions = brute_force(&problem, &[]);
        for (group, members) in [(None, all), (Some(given), powers.take(12).collect())] {
            let images = |solution: &Vec<OptionId>| -> BTreeSet<Vec<OptionId>> {
                let image = |member: &Vec<usize>| {
                    sorted(solution.iter().map(|own| OptionId::new(member[own.index()])).collect())
                };
                members.iter().map(image).collect()
            };
            let classes: BTreeSet<_> = solutions.iter().map(images).collect();
            with_classes += usize::from(classes.len() < solutions.len());
            let mut solver = solver(&problem, &[], &with(|way| way.symmetry = Some(true)));
            solver.set_group(group).unwrap();
            assert_eq!(solver.symmetries().unwrap().order(), members.len().into(), "seed {seed}");
            assert_eq!(solver.count().unwrap(), solutions.len().into(), "seed {seed}");
            solver.set_scope(Scope::Distinct);
            assert_eq!(solver.count().unwrap(), classes.len().into(), "seed {seed}");
            assert_eq!(
                sorted(listed(&mut solver).iter().map(images).collect()),
                Vec::from_iter(classes),
                "seed {seed}"
            );
            solver.set_scope(Scope::Invariant);
            let kept: Vec<_> = solutions.iter().filter(|own| images(own).len() == 1).cloned().collect();
            assert_eq!(sorted(listed(&mut solver)), kept, "seed {seed}: {rows:?} within {bounds:?}");
        }
    }
    assert!(with_classes > 300, "{with_classes}");
}

#[test]
fn a_large_group_splits_a_problem_with_amounts() {
    // Tasks of three sizes go to five equal machines.
    for capacity in [7, 9, 12] {
        let mut builder = ProblemBuilder::new();
        let machines: Vec<_> = (0..5).map(|_| builder.bounded("", Bounds::new(2, capacity)).unwrap()).collect();
        for size in [2, 2, 2, 3, 3, 3, 5, 5] {
            let task = builder.primary("");
            machines.iter().for_each(|&machine| _ = builder.option_with_amounts([(task, 1), (machine, size)]).unwrap());
        }
        let problem = builder.build();
        let mut by_symmetry = solver(&problem, &[], &with(|way| way.symmetry = Some(true)));
        assert_eq!(by_symmetry.count(), solver(&problem, &[], &ways()[1]).count());
        assert!(by_symmetry.stats().method.starts_with("symmetry"));
        assert_eq!(by_symmetry.symmetries().unwrap().order(), (120 * 6 * 6 * 2u32).into());
    }
}

#[test]
fn open_repeats_follow_the_bounds_of_a_set_cover() {
    let least = |text: &str| {
        let mut written = Vec::new();
        format::write_dlx(&text.parse().unwrap(), &mut written).unwrap();
        let problem = format::read(&written, Format::Dlx).unwrap().problem.at_least_once();
        Solver::new(&problem).optimize(Goal::default()).unwrap().solutions.first().map(|best| best.cost)
    };
    assert_eq!(least("10|seats\nseats:3 |* |1\nseats:1 |* |2"), Some(4.into()));
    assert_eq!(least("10|seats 100|bags\nseats:5 bags:10 |* |1"), Some(10.into()));
    assert_eq!(least("10|seats 0:7|drivers\nseats:3 drivers |* |-1"), Some((-7).into()));
    assert_eq!(least("10|seats\nseats:3 |*3 |1"), None);
}

#[test]
fn an_option_with_open_repeats_that_fits_once_is_not_taken_twice() {
    let problem: Problem = "0:7|s\ns:4 |*\ns:3".parse().unwrap();
    let twice = [Decision::Take(OptionId::new(0)); 2];
    assert_eq!(solver(&problem, &twice, &Settings::default()).count().unwrap(), 0u32.into());
}

#[test]
fn a_count_of_coins_takes_work_in_proportion_to_the_sum() {
    let mut solver = Solver::new(&"10000|s\ns |*\ns:2 |*\ns:5 |*".parse::<Problem>().unwrap());
    let ways: u32 = (0..=2000).map(|fives| (10_000 - 5 * fives) / 2 + 1).sum();
    assert_eq!(solver.count().unwrap(), ways.into());
    assert!(solver.stats().ticks < 300_000_000, "{}", solver.stats().ticks);
}
