//! Clause learning against brute force and dancing links, and the hand-over from a stalled search.

mod common;

use common::{brute_force, listed, queens, random_job, random_problem, random_problem_of, rng, solver, sorted};
use excover::{
    Advance, Bounds, Engine, Error, ItemId, Method, Problem, ProblemBuilder, Question, Settings, Solver, Stop, Use,
};
use rand::Rng;
use rand::seq::{IndexedRandom, index};

fn learning(seed: u64) -> Settings {
    let (mut settings, helped) = (Settings::default(), Some(seed.is_multiple_of(3)));
    (settings.method, settings.preprocess, settings.parts, settings.seed) = (Method::Learning, helped, helped, seed);
    settings
}

fn on_links(problem: &Problem) -> Solver {
    let mut settings = Settings::default();
    settings.engine = Engine::Links;
    Solver::with_settings(problem, settings)
}

/// Compares the listings of problems that have few solutions. Returns how many had some, how many had none, and the
/// conflicts.
fn compare_with_links(problems: impl Iterator<Item = Problem>) -> (u32, u32, u64) {
    let (mut solved, mut refuted, mut conflicts) = (0, 0, 0);
    for (problem, seed) in problems.zip(0..) {
        let expected: Vec<_> = on_links(&problem).solutions().take(400).map(Result::unwrap).collect();
        if expected.len() < 400 {
            let mut solver = solver(&problem, &[], &learning(seed));
            assert_eq!(sorted(listed(&mut solver)), sorted(expected.clone()), "seed {seed}");
            *(if expected.is_empty() { &mut refuted } else { &mut solved }) += 1;
            conflicts += solver.stats().nodes - expected.len() as u64;
        }
    }
    (solved, refuted, conflicts)
}

/// Tables over variables that are coloured items. The rows of a table may leave variables out, repeat and overlap.
fn tables(variables: usize, values: usize, count: usize, seed: u64) -> Problem {
    let (mut builder, rng) = (ProblemBuilder::new(), &mut rng(seed));
    let colors: Vec<_> = (0..values).map(|value| builder.color(value.to_string())).collect();
    let variables: Vec<ItemId> = (0..variables).map(|_| builder.secondary("")).collect();
    for _ in 0..count {
        let (table, scope) = (builder.primary(""), variables.choose_multiple(rng, 3).copied().collect::<Vec<_>>());
        for row in 0..values.pow(3) {
            let color = |place: usize| Some(colors[row / values.pow(place as u32) % values]);
            let length = if rng.random_bool(0.01) { 2 } else { 3 };
            let uses = (0..length).map(|place| Use { item: scope[place], color: color(place) });
            if rng.random_bool(0.75) {
                builder.option(uses.chain([table.into()])).unwrap();
            }
        }
    }
    builder.build()
}

/// Jobs to be put in an order in which each follows some other. That none can be first takes a tree search factorial
/// time to see, and learning does not need that. Returns the primary items too.
fn endless_order(jobs: usize) -> (ProblemBuilder, Vec<ItemId>) {
    let (mut builder, mut items) = (ProblemBuilder::new(), Vec::new());
    let colors = [builder.color("after"), builder.color("before")];
    let pairs: Vec<Vec<ItemId>> = (0..jobs).map(|job| (0..job).map(|_| builder.secondary("")).collect()).collect();
    let before = |a: usize, b: usize| Use { item: pairs[a.max(b)][a.min(b)], color: Some(colors[usize::from(a < b)]) };
    for a in 0..jobs {
        let job = builder.primary("");
        (0..jobs).filter(|&b| b != a).for_each(|b| _ = builder.option([job.into(), before(b, a)]).unwrap());
        items.push(job);
        for (b, c) in (0..a).flat_map(|b| (0..b).map(move |c| (b, c))) {
            let triple = builder.primary("");
            for [x, y, z] in [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]] {
                builder.option([triple.into(), before(x, y), before(y, z), before(x, z)]).unwrap();
            }
            items.push(triple);
        }
    }
    (builder, items)
}

#[test]
fn learning_lists_and_counts_what_brute_force_finds() {
    for seed in 0..3000 {
        let rng = &mut rng(seed);
        let problem = random_problem(rng);
        let job = random_job(&problem, rng);
        let (expected, mut solver) = (brute_force(&problem, &job), solver(&problem, &job, &learning(seed)));
        if expected.len() < 300 {
            assert_eq!(sorted(listed(&mut solver)), expected, "seed {seed}");
            assert_eq!(solver.count().unwrap(), expected.len().into(), "seed {seed}");
        }
    }
}

#[test]
fn learning_agrees_with_links_on_bounds_and_colours() {
    let problems = (0..100).map(|seed| random_problem_of(26, 130, 3..=5, usize::MAX, &mut rng(seed)));
    let (solved, refuted, conflicts) = compare_with_links(
        problems.filter(|problem| problem.items().filter(|&item| problem.bounds(item).max > 1).count() < 8),
    );
    assert!(solved > 10 && refuted > 2 && conflicts > 10_000, "{solved} {refuted} {conflicts}");
}

#[test]
fn learning_agrees_with_links_where_every_item_counts() {
    let problem = |seed: u64| {
        let (mut builder, rng) = (ProblemBuilder::new(), &mut rng(seed));
        let mut item = |_| builder.bounded("", Bounds::new(3, 3 + u32::from(rng.random_bool(0.15)))).unwrap();
        let items: Vec<ItemId> = (0..18).map(&mut item).collect();
        for _ in 0..44 {
            let length = rng.random_range(3..6);
            builder.option(index::sample(rng, items.len(), length).iter().map(|item| items[item])).unwrap();
        }
        builder.build()
    };
    let (solved, refuted, conflicts) = compare_with_links((0..40).map(problem));
    assert!(solved > 5 && refuted > 2 && conflicts > 10_000, "{solved} {refuted} {conflicts}");
}

#[test]
fn learning_agrees_with_links_on_tasks_that_hold_machines_for_some_hours() {
    let problem = |seed: u64| {
        let (mut builder, rng) = (ProblemBuilder::new(), &mut rng(seed));
        let machines: Vec<Vec<ItemId>> = (0..4).map(|_| (0..13).map(|_| builder.secondary("")).collect()).collect();
        for _ in 0..9 {
            let (task, length) = (builder.primary(""), rng.random_range(2..4));
            let held: Vec<_> = machines.choose_multiple(rng, 2).collect();
            for start in (0..=13 - length).filter(|_| rng.random_bool(0.6)) {
                let hours = held.iter().flat_map(|machine| &machine[start..start + length]);
                builder.option(hours.copied().chain([task])).unwrap();
            }
        }
        builder.build()
    };
    let (solved, refuted, conflicts) = compare_with_links((0..150).map(problem));
    assert!(solved > 5 && refuted > 5 && conflicts > 3000, "{solved} {refuted} {conflicts}");
}

#[test]
fn learning_agrees_with_links_on_tables() {
    for (variables, values, count) in [(22, 2, 45), (12, 3, 40)] {
        let (solved, refuted, _) = compare_with_links((0..60).map(|seed| tables(variables, values, count, seed)));
        assert!(solved > 5 && refuted > 2, "{values} values: {solved} {refuted}");
    }
}

#[test]
fn dropping_clauses_and_pausing_change_no_solution() {
    let problem = queens(9);
    let (mut whole, mut paused) = (solver(&problem, &[], &learning(1)), solver(&problem, &[], &learning(1)));
    let mut found = Vec::new();
    paused.begin(Question::List).unwrap();
    loop {
        match paused.advance(1).unwrap() {
            Advance::Paused => {}
            Advance::Solution(solution) => found.push(solution.to_vec()),
            Advance::Finished(_) => break,
        }
    }
    assert_eq!((found.clone(), paused.stats()), (listed(&mut whole), whole.stats()));
    assert_eq!(sorted(found), sorted(listed(&mut on_links(&problem))));
    assert!(whole.stats().nodes > 2000, "too few conflicts for clauses to be dropped");
}

#[test]
fn forbidding_too_many_solutions_ends_with_a_full_memory() {
    // Each solution takes 3,000 options, of which no two are forced together.
    let mut builder = ProblemBuilder::new();
    for _ in 0..3000 {
        let item = builder.primary("");
        (0..2).for_each(|_| _ = builder.option([item]).unwrap());
    }
    let mut settings = learning(1);
    settings.memory = 1;
    assert_eq!(solver(&builder.build(), &[], &settings).count(), Err(Error::Stopped(Stop::Memory)));
}

#[test]
fn a_count_that_a_search_would_never_finish_is_left_to_learning() {
    let mut settings = Settings::default();
    settings.symmetry = Some(false);
    let mut solver = Solver::with_settings(&endless_order(14).0.build(), settings);
    assert_eq!(solver.count().unwrap(), 0u32.into());
    assert!(solver.stats().method.contains("clause learning"), "{:?}", solver.stats());
}

#[test]
fn a_stalled_search_shares_the_listing_with_learning_and_nothing_comes_twice() {
    // Four options are solutions by themselves. A fifth, in their midst, leads into a search that stalls.
    let (mut builder, mut items) = endless_order(12);
    let switch = builder.primary("");
    items.push(switch);
    let mut expected: Vec<_> =
        [&items[..], &items, &[switch], &items, &items].map(|own| vec![builder.option(own.to_vec()).unwrap()]).into();
    expected.remove(2);
    let problem = builder.build();
    for threads in [1, 2] {
        let mut settings = Settings::default();
        settings.threads = threads;
        let mut solver = solver(&problem, &[], &settings);
        assert_eq!(sorted(listed(&mut solver)), expected);
        assert_eq!(solver.stats().method, "clause learning");
    }
}
