//! Every engine and method against brute force on small problems, and against dancing links on larger ones.

mod common;

use common::*;
use excover::{
    Advance, BigUint, Control, Engine, Method, OptionId, Problem, Question, Settings, Solver, Uniqueness, verify,
};
use rand::Rng;

#[test]
fn every_way_counts_and_lists_what_brute_force_finds() {
    let (ways, mut solvable) = (every_way(), 0);
    for seed in 0..700 {
        let rng = &mut rng(seed);
        let problem = random_problem(rng);
        let job = random_job(&problem, rng);
        let expected = brute_force(&problem, &job);
        solvable += usize::from(expected.len() > 1);
        for way in &ways {
            let solver = &mut solver(&problem, &job, way);
            assert_eq!(solver.count(), Ok(expected.len().into()), "seed {seed}, {way:?}");
            if can_list(way) {
                assert_eq!(sorted(listed(solver)), expected, "seed {seed}, {way:?}");
            }
        }
    }
    assert!(solvable > 140, "only {solvable} problems had several solutions");
}

#[test]
fn verify_accepts_exactly_the_solutions() {
    for seed in 0..200 {
        let problem = random_problem_of(3, 7, 1..=3, usize::MAX, &mut rng(seed));
        let solutions = brute_force(&problem, &[]);
        for bits in 0..1 << 7 {
            let set: Vec<OptionId> = problem.options().filter(|option| bits >> option.index() & 1 == 1).collect();
            assert_eq!(verify(&problem, &set).is_ok(), solutions.contains(&set), "seed {seed}, {set:?}");
        }
    }
}

/// Problems with wide frames, many lanes or local options, whose trees take dancing links a moment.
fn larger_problems(count: usize) -> impl Iterator<Item = (u64, Problem, BigUint)> {
    let counted = (0..).filter_map(|seed| {
        let rng = &mut rng(seed);
        let problem = match seed % 4 {
            0 => random_problem_of(rng.random_range(10..20), rng.random_range(30..90), 1..=4, usize::MAX, rng),
            1 => random_problem_of(rng.random_range(20..30), rng.random_range(300..1200), 7..=11, usize::MAX, rng),
            2 => random_problem_of(rng.random_range(14..24), rng.random_range(50..90), 1..=3, 5, rng),
            _ => random_problem_of(rng.random_range(66..90), rng.random_range(500..800), 4..=8, 16, rng),
        };
        let mut links = Settings::default();
        links.engine = Engine::Links;
        let mut solver = Solver::with_settings(&problem, links).with_control(Control::new().with_node_limit(15_000));
        let count = solver.count().ok().filter(|_| solver.stats().nodes > 300)?;
        Some((seed, problem, count))
    });
    counted.take(count)
}

#[test]
fn every_way_agrees_with_links_on_larger_problems() {
    for (seed, problem, count) in larger_problems(24) {
        for way in every_way().iter().filter(|way| way.branching != excover::Branching::First) {
            // A way that is forced on a problem it doesn't suit may take very long, so most must finish, not all.
            let mut solver = solver(&problem, &[], way).with_control(Control::new().with_node_limit(150_000));
            match solver.count() {
                Err(_) if way.method == Method::Sweep || way.branching != excover::Branching::Auto => {}
                result => assert_eq!(result, Ok(count.clone()), "seed {seed}, {way:?}"),
            }
        }
    }
}

#[test]
fn the_sweep_and_the_memo_agree_on_narrow_problems_too_large_to_list() {
    let mut huge = 0;
    for seed in 0..16 {
        let problem = random_problem_of(14, 180, 1..=2, 3, &mut rng(seed));
        let counts = [Method::Sweep, Method::Memo, Method::Auto].map(|method| {
            let mut settings = Settings::default();
            settings.method = method;
            let mut solver =
                Solver::with_settings(&problem, settings).with_control(Control::new().with_node_limit(20_000_000));
            solver.count().unwrap_or_else(|_| panic!("seed {seed}: {:?}", solver.stats()))
        });
        assert!(counts[0] == counts[1] && counts[0] == counts[2], "seed {seed}: {counts:?}");
        huge += usize::from(counts[0].bits() > 64);
    }
    assert!(huge > 0, "no count needed more than 64 bits");
}

#[test]
fn each_solution_is_listed_once_though_the_lead_changes() {
    let mut changes = 0;
    for (seed, problem, count) in larger_problems(60).chain([(0, dominoes(6, 7, &[], 1), 31_529u32.into())]) {
        for threads in [1, 3] {
            let mut settings = Settings::default();
            settings.threads = threads;
            let solver = &mut solver(&problem, &[], &settings);
            let solutions = sorted(listed(solver));
            assert_eq!(BigUint::from(solutions.len()), count, "seed {seed}");
            assert!(solutions.windows(2).all(|pair| pair[0] != pair[1]), "seed {seed}");
            assert!(solutions.iter().step_by(7).all(|solution| verify(&problem, solution).is_ok()), "seed {seed}");
            changes += usize::from(solver.stats().method != "bits, fewest options first");
        }
    }
    assert!(changes > 0, "the lead never changed");
}

/// The solutions in order, the count and the nodes, asking for this many ticks at a time.
fn in_rations(solver: &mut Solver, question: Question, ticks: u64) -> (Vec<Vec<OptionId>>, BigUint, u64) {
    let mut solutions = Vec::new();
    solver.begin(question).unwrap();
    loop {
        match solver.advance(ticks).unwrap() {
            Advance::Paused => {}
            Advance::Solution(solution) => solutions.push(solution.to_vec()),
            Advance::Finished(count) => return (solutions, count.clone(), solver.stats().nodes),
        }
    }
}

#[test]
fn pausing_at_every_node_changes_nothing() {
    let small = (0..100).map(|seed| (seed, random_problem(&mut rng(seed)), every_way()));
    let larger = larger_problems(12).map(|(seed, problem, _)| (seed, problem, every_way()[..2].to_vec()));
    for (seed, problem, ways) in small.chain(larger) {
        for way in ways {
            for question in [Question::Count, Question::List].into_iter().take(1 + usize::from(can_list(&way))) {
                let [paused, whole] =
                    [1, u64::MAX].map(|ticks| in_rations(&mut solver(&problem, &[], &way), question, ticks));
                assert_eq!(paused, whole, "seed {seed}, {question:?}, {way:?}");
            }
        }
    }
}

#[test]
fn a_reused_solver_equals_a_fresh_one() {
    let small = (0..60).map(|seed| (seed, random_problem(&mut rng(seed)), every_way()));
    let larger = larger_problems(12).map(|(seed, problem, _)| (seed, problem, every_way()[..2].to_vec()));
    for (seed, problem, ways) in small.chain(larger) {
        for way in ways.iter().filter(|way| can_list(way)) {
            let (rng, reused) = (&mut rng(seed), &mut solver(&problem, &[], way));
            for _ in 0..5 {
                let job = random_job(&problem, rng);
                reused.assume(job.iter().copied()).unwrap();
                let fresh = &mut solver(&problem, &job, way);
                match rng.random_range(0..4) {
                    0 => assert_eq!(reused.count(), fresh.count()),
                    1 => assert_eq!(reused.first(), fresh.first()),
                    2 => assert_eq!(reused.unique(), fresh.unique()),
                    _ => assert_eq!(listed(reused), listed(fresh)),
                }
                assert_eq!(reused.stats(), fresh.stats(), "seed {seed}, {way:?}");
            }
        }
    }
}

#[test]
fn uniqueness_tells_none_one_and_several() {
    for seed in 0..300 {
        let problem = random_problem(&mut rng(seed));
        let solutions = brute_force(&problem, &[]);
        match Solver::new(&problem).unique().unwrap() {
            Uniqueness::None => assert!(solutions.is_empty()),
            Uniqueness::One(only) => assert_eq!(solutions, [only]),
            Uniqueness::Several(one, other) => {
                assert!(one != other && solutions.contains(&one) && solutions.contains(&other))
            }
        }
    }
}

#[test]
fn threads_count_what_one_thread_counts() {
    let problem = queens(11);
    for (engine, method) in
        [(Engine::Links, Method::Auto), (Engine::Bits, Method::Search), (Engine::Auto, Method::Memo)]
    {
        let mut settings = Settings::default();
        (settings.engine, settings.method, settings.threads, settings.batches) = (engine, method, 4, Some(false));
        let mut solver = Solver::with_settings(&problem, settings);
        assert_eq!(solver.count(), Ok(2680u32.into()));
        assert_eq!(solver.stats().threads > 1, cfg!(feature = "threads"), "{engine:?}, {method:?}");
    }
}

/// A level that the processor lacks falls back to a lower one, so this says which levels the tests have really run.
#[test]
fn the_vector_levels_that_are_tested_are_reported() {
    use std::io::Write;

    use excover::Vectors;

    let mut levels = [Vectors::Portable, Vectors::Avx2, Vectors::Avx512].map(Vectors::in_use).to_vec();
    levels.dedup();
    // The test harness would hide what `eprintln!` prints.
    writeln!(std::io::stderr(), "vector levels tested on this processor: {}", levels.join(", ")).unwrap();
    if cfg!(target_arch = "aarch64") {
        assert_eq!(levels, ["NEON"]);
    }
    #[cfg(target_arch = "x86_64")]
    assert_eq!(levels.len() > 1, is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2"));
}
