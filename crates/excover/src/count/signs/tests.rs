//! Inclusion and exclusion against brute force, dancing links and known counts.

use num_bigint::BigUint;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::testing::{brute_force, random_job, random_problem, rng, solver};
use crate::{Advance, Decision, Engine, Error, Method, Problem, ProblemBuilder, Question, Settings, Solver, Vectors};

const LEVELS: [Vectors; 3] = [Vectors::Portable, Vectors::Avx2, Vectors::Avx512];

fn forced(vectors: Vectors, threads: usize) -> Settings {
    Settings { method: Method::InclusionExclusion, vectors, threads, parts: Some(false), ..Settings::default() }
}

/// The count at every vector level, or `None` if the method declines.
fn count(problem: &Problem, job: &[Decision], preprocess: bool) -> Option<BigUint> {
    let counts = LEVELS.map(|vectors| {
        match solver(problem, job, &Settings { preprocess: Some(preprocess), ..forced(vectors, 1) }).count() {
            Err(Error::Declined(_)) => None,
            count => Some(count.unwrap()),
        }
    });
    assert!(counts.iter().all(|count| *count == counts[0]), "{counts:?}");
    counts.into_iter().next().flatten()
}

/// A problem with these options in a random order. The items from `exact` on are secondary.
fn problem_of(items: usize, exact: usize, mut options: Vec<Vec<usize>>, rng: &mut ChaCha8Rng) -> Problem {
    let (mut builder, mut order) = (ProblemBuilder::new(), (0..items).collect::<Vec<_>>());
    order.shuffle(rng);
    options.shuffle(rng);
    let mut ids = vec![None; items];
    for item in order {
        ids[item] = Some(if item < exact { builder.primary("") } else { builder.secondary("") });
    }
    for option in options {
        builder.option(option.iter().filter_map(|&item| ids[item])).unwrap();
    }
    builder.build()
}

/// Groups of about `size` options. Some problems have secondary items, too many or too few items, or options of odd
/// lengths, so that signs would count them wrongly.
fn grouped(groups: usize, size: usize, rng: &mut ChaCha8Rng) -> Problem {
    let lengths: Vec<usize> = (0..groups).map(|_| *[1, 1, 2, 2, 3].choose(rng).unwrap()).collect();
    let others = (lengths.iter().sum::<usize>() + [0, 2, 2, 2, 2, 2, 3, 4].choose(rng).unwrap()).saturating_sub(2);
    let secondary = if rng.random_bool(0.3) { rng.random_range(0..=others) } else { 0 };
    let (items, uneven) = ((groups..groups + others).collect::<Vec<_>>(), *[0.0, 0.0, 0.0, 0.1].choose(rng).unwrap());
    let mut options = Vec::new();
    for (group, length) in lengths.into_iter().enumerate() {
        for _ in 0..rng.random_range(size..size + 3) {
            let length = if rng.random_bool(uneven) { rng.random_range(0..=length + 2) } else { length };
            options.push(items.choose_multiple(rng, length).copied().chain([group]).collect());
        }
    }
    problem_of(groups + others, groups + others - secondary, options, rng)
}

fn langford(pairs: usize) -> Problem {
    let places = |pair: usize| (pairs..3 * pairs - pair - 2).map(move |at| vec![pair, at, at + pair + 2]);
    problem_of(3 * pairs, 3 * pairs, (0..pairs).flat_map(places).collect(), &mut rng(0))
}

#[test]
fn small_problems_have_the_counts_of_brute_force_or_are_declined() {
    let (mut declined, mut solvable) = (0, 0);
    for seed in 0..2000 {
        let rng = &mut rng(seed);
        let problem = if seed % 4 == 0 { random_problem(rng) } else { grouped(1 + seed as usize % 5, 3, rng) };
        let job = random_job(&problem, rng);
        let Some(count) = count(&problem, &job, seed % 3 == 0) else {
            declined += 1;
            continue;
        };
        assert_eq!(count, brute_force(&problem, &job).len().into(), "seed {seed}");
        solvable += usize::from(count > 1u32.into());
    }
    assert!(declined > 200 && solvable > 300, "{declined} declined, {solvable} with several solutions");
}

#[test]
fn problems_of_many_blocks_have_the_counts_of_links() {
    let mut solvable = 0;
    for seed in 0..150 {
        let problem = grouped(7 + seed as usize % 3, 9, &mut rng(seed));
        let Some(count) = count(&problem, &[], true) else { continue };
        let links = Settings { engine: Engine::Links, ..Settings::default() };
        assert_eq!(count, solver(&problem, &[], &links).count().unwrap(), "seed {seed}");
        solvable += usize::from(count > 1u32.into());
    }
    assert!(solvable > 50, "{solvable}");
}

#[test]
fn langford_pairs_have_their_published_counts() {
    // Both directions of a sequence count. The null space alone shows that there are none of 21 pairs.
    for (pairs, expected) in [(7, 52u32), (8, 300), (10, 0), (11, 35_584), (21, 0)] {
        assert_eq!(count(&langford(pairs), &[], true), Some(expected.into()), "{pairs} pairs");
    }
}

#[test]
fn products_on_both_sides_of_the_floating_point_limit_add_up_exactly() {
    for (rows, columns, copies) in
        [(14, 14, 1), (14, 14, 21), (14, 14, 60), (13, 13, 1001), (13, 16, 101), (3, 3, 10_001)]
    {
        let cells = (0..rows * columns * copies).map(|at| vec![at % rows, rows + at / rows % columns]);
        let exact = if rows == columns { 2 * rows } else { rows };
        let problem = problem_of(rows + columns, exact, cells.collect(), &mut rng(1));
        let expected: BigUint = (0..rows).map(|row| BigUint::from((columns - row) * copies)).product();
        assert_eq!(count(&problem, &[], false), Some(expected), "{rows}x{columns}, {copies} copies");
    }
}

#[test]
fn the_planner_picks_it_for_a_dense_matching() {
    let cells = (0..20 * 20).map(|at| vec![at / 20, 20 + at % 20]).filter(|cell| cell[0] + 20 != cell[1]);
    let settings = Settings { symmetry: Some(false), ..Settings::default() };
    let mut solver = solver(&problem_of(40, 40, cells.collect(), &mut rng(2)), &[], &settings);
    assert_eq!(solver.count().unwrap(), 895_014_631_192_902_121u64.into());
    assert_eq!(solver.stats().method, "inclusion and exclusion");
}

#[test]
fn a_count_goes_on_from_its_bookmarks_with_any_threads_and_settings() {
    let (problem, rng) = (langford(12), &mut rng(3));
    let (mut stored, mut runs) = (serde_json::to_string(&crate::work::Bookmark::default()).unwrap(), 0);
    let count = 'runs: loop {
        let mut settings = forced(*LEVELS.choose(rng).unwrap(), rng.random_range(1..4));
        if runs % 3 == 2 {
            settings.method = Method::Auto;
        }
        let mut solver = Solver::with_settings(&problem, settings);
        solver.resume(Question::Count, &serde_json::from_str(&stored).unwrap()).unwrap();
        for _ in 0..6 {
            if let Advance::Finished(count) = solver.advance(rng.random_range(1..20_000)).unwrap() {
                break 'runs count.clone();
            }
        }
        stored = serde_json::to_string(&solver.bookmark().unwrap()).unwrap();
        runs += 1;
        assert!(runs < 1000, "it gets nowhere");
    };
    assert_eq!(count, 216_288u32.into());
    assert!(runs > 5, "{runs}");
}
