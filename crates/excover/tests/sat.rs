//! The SAT engine and the files for other solvers, against brute force.
#![cfg(feature = "sat")]

mod common;

use std::time::Duration;

use common::{
    brute_force, dominoes, listed, queens, random_job, random_problem, random_problem_of, rng, solver, sorted,
};
use excover::{
    Advance, Bounds, Cancel, Control, Decision, Engine, Error, Explanation, Goal, OptionId, Problem, ProblemBuilder,
    Question, Settings, Solver, Stop, format,
};
use rand::seq::index;

fn on_sat(preprocess: bool) -> Settings {
    let mut settings = Settings::default();
    (settings.engine, settings.preprocess, settings.parts) = (Engine::Sat, Some(preprocess), Some(preprocess));
    settings
}

/// The models of the problem's DIMACS text in which the `fixed` literals hold, each as the options that it chooses.
/// Whole models are told apart, so one solution with two models would be there twice.
fn models(problem: &Problem, fixed: &[Vec<i32>]) -> Vec<Vec<Vec<OptionId>>> {
    let mut text = Vec::new();
    format::write_cnf(problem, &mut text).unwrap();
    let mut lines = str::from_utf8(&text).unwrap().lines().filter(|line| !line.starts_with("c "));
    let numbers = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<i32>>();
    let header = numbers(lines.next().unwrap().strip_prefix("p cnf ").unwrap());
    assert_eq!(lines.clone().count(), header[1] as usize);
    let mut sat: cadical::Solver = cadical::Solver::new();
    sat.reserve(header[0]);
    lines.for_each(|line| sat.add_clause(numbers(line.strip_suffix(" 0").unwrap())));
    assert_eq!(sat.max_variable(), header[0]);
    let under = |fixed: &Vec<i32>| {
        let mut found = Vec::new();
        while sat.solve_with(fixed.iter().copied()).unwrap() {
            found.push(problem.options().filter(|option| sat.value(option.number() as i32) == Some(true)).collect());
            let other: Vec<_> = (1..=header[0]).map(|at| if sat.value(at) == Some(true) { -at } else { at }).collect();
            sat.add_clause(other);
        }
        sorted(found)
    };
    fixed.iter().map(under).collect()
}

#[test]
fn sat_lists_and_counts_what_brute_force_finds() {
    for seed in 0..700 {
        let rng = &mut rng(seed);
        let problem = random_problem(rng);
        let job = random_job(&problem, rng);
        let expected = brute_force(&problem, &job);
        if expected.len() < 100 {
            let mut solver = solver(&problem, &job, &on_sat(seed % 3 == 0));
            assert_eq!(sorted(listed(&mut solver)), expected, "seed {seed}");
            assert_eq!(solver.count().unwrap(), expected.len().into(), "seed {seed}");
        }
    }
}

#[test]
fn sat_loses_no_solution_while_independent_parts_look_for_the_first() {
    let problem: Problem = format!("0:99|a{}", "\na".repeat(9)).parse().unwrap();
    assert_eq!(sorted(listed(&mut solver(&problem, &[], &on_sat(true)))), brute_force(&problem, &[]));
}

#[test]
fn long_columns_are_encoded_as_the_search_reads_them() {
    let mut solved = 0;
    for seed in 0..150 {
        let problem = random_problem_of(7, 36, 2..=4, usize::MAX, &mut rng(seed));
        if Solver::new(&problem).count().unwrap() < 100u32.into() {
            let expected = sorted(listed(&mut Solver::new(&problem)));
            assert_eq!(sorted(listed(&mut solver(&problem, &[], &on_sat(false)))), expected, "seed {seed}");
            solved += u32::from(!expected.is_empty());
        }
    }
    assert!(solved > 20, "only {solved} problems had solutions");
}

#[test]
fn the_cnf_has_one_model_for_each_solution() {
    for seed in 0..500 {
        let problem = random_problem(&mut rng(seed));
        let expected = brute_force(&problem, &[]);
        if expected.len() < 200 {
            assert_eq!(models(&problem, &[Vec::new()]), [expected], "seed {seed}");
        }
    }
}

#[test]
fn bounds_of_every_size_allow_just_their_counts() {
    let small = (0..10).flat_map(|min| (min..10).map(move |max| (8, min, max)));
    let large = [(2, 5), (0, 63), (64, 64), (65, 70), (70, 128), (100, 149), (147, 148), (80, Bounds::UNLIMITED)];
    for (seed, (options, min, max)) in small.chain(large.map(|(min, max)| (150, min, max))).enumerate() {
        let mut builder = ProblemBuilder::new();
        let item = builder.bounded("", Bounds::new(min, max)).unwrap();
        (0..options).for_each(|_| _ = builder.option([item]).unwrap());
        let rng = &mut rng(seed as u64);
        let choose = |count| {
            let chosen = index::sample(rng, options, count).into_vec();
            (0..options).map(|at| if chosen.contains(&at) { at as i32 + 1 } else { -(at as i32) - 1 }).collect()
        };
        let fixed: Vec<Vec<i32>> = (0..=options).map(choose).collect();
        for (found, count) in models(&builder.build(), &fixed).iter().zip(0..) {
            assert_eq!(found.len(), usize::from((min..=max).contains(&count)), "{count} of {options} in {min}:{max}");
        }
    }
}

#[test]
fn every_question_has_the_same_answer_on_sat() {
    let problem = format::read(include_bytes!("../../../examples/week.csv"), format::Format::Csv).unwrap().problem;
    let (mut plain, mut sat) = (Solver::new(&problem), solver(&problem, &[], &on_sat(true)));
    assert_eq!(sat.analyze(), plain.analyze());
    assert_eq!(sat.sample(5), plain.sample(5));
    assert_eq!(sat.zdd().unwrap().count(), plain.zdd().unwrap().count());
    assert_eq!(sat.optimize(Goal::default()), plain.optimize(Goal::default()));
    for solver in [&mut plain, &mut sat] {
        solver.assume([8, 10].map(|option| Decision::Ban(OptionId::new(option)))).unwrap();
    }
    assert!(matches!(sat.explain(), Ok(Explanation::Conflict(_))));
    assert_eq!(sat.explain(), plain.explain());
}

#[test]
fn pausing_sat_changes_nothing() {
    let problem = queens(7);
    let (mut whole, mut paused) = (solver(&problem, &[], &on_sat(false)), solver(&problem, &[], &on_sat(false)));
    let mut found = Vec::new();
    paused.begin(Question::List).unwrap();
    loop {
        match paused.advance(1).unwrap() {
            Advance::Paused => {}
            Advance::Solution(solution) => found.push(solution.to_vec()),
            Advance::Finished(_) => break,
        }
    }
    assert_eq!((found, paused.stats()), (listed(&mut whole), whole.stats()));
}

#[test]
fn limits_stop_sat_and_it_can_go_on() {
    let hard = dominoes(20, 20, &[(0, 0), (19, 19)], 0);
    let (mut hunter, cancel) = (solver(&hard, &[], &on_sat(false)), Cancel::new());
    hunter.set_control(Control::new().with_node_limit(300));
    assert_eq!(hunter.first(), Err(Error::Stopped(Stop::Nodes)));
    assert!(hunter.stats().nodes < 600);
    hunter.set_control(Control::new().with_cancel(&cancel));
    // However long a turn the caller offers, it gets its thread back in some tens of milliseconds.
    let before = hunter.stats().ticks;
    assert_eq!(hunter.advance(u64::MAX), Ok(Advance::Paused));
    assert!(hunter.stats().ticks - before < 200_000_000);
    cancel.cancel();
    assert_eq!(hunter.advance(u64::MAX), Err(Error::Stopped(Stop::Cancelled)));

    // Stopped at any moment, it loses no solution and repeats none.
    let (mut solver, mut found) = (solver(&queens(8), &[], &on_sat(false)), Vec::new());
    solver.begin(Question::List).unwrap();
    loop {
        match solver.advance(u64::MAX) {
            Ok(Advance::Paused) => {}
            Ok(Advance::Solution(solution)) => found.push(solution.to_vec()),
            Ok(Advance::Finished(_)) => break,
            Err(error) => assert_eq!(error, Error::Stopped(Stop::Time)),
        }
        solver.set_control(Control::new().with_time_limit(Duration::from_micros(200)));
    }
    assert_eq!(sorted(found), sorted(listed(&mut Solver::new(&queens(8)))));
}
