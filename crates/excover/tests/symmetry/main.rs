//! Symmetry: classic designs against their published numbers, and problems from random groups against brute force.

#[path = "../common/mod.rs"]
mod common;
mod files;
mod models;
mod random;

use std::collections::BTreeMap;

use common::{dominoes, queens, solver};
use excover::work::{Bookmark, Ledger};
use excover::{
    Advance, BigUint, Cancel, Control, Decision, Error, Explanation, Goal, Objective, OptionId, Problem, Question,
    Scope, Settings, Solver, Stop, verify,
};
use models::{latin_squares, leagues, pigeons, quadruple_systems, set_partitions, triple_systems};

fn forced(threads: usize) -> Settings {
    let mut settings = Settings::default();
    settings.symmetry = Some(true);
    settings.threads = threads;
    settings
}

fn without() -> Settings {
    let mut settings = Settings::default();
    settings.symmetry = Some(false);
    settings
}

/// Each solution of a listing of classes, with the order of its stabiliser.
fn listed_classes(solver: &mut Solver) -> Vec<(Vec<OptionId>, BigUint)> {
    let mut classes = Vec::new();
    solver.begin(Question::List).unwrap();
    loop {
        match solver.advance(u64::MAX).unwrap() {
            Advance::Paused => {}
            Advance::Finished(_) => return classes,
            Advance::Solution(options) => classes.push((options.to_vec(), solver.stabilizer_order().unwrap().clone())),
        }
    }
}

/// Problems with their published numbers of solutions and of classes.
fn designs() -> Vec<(Problem, u64, usize)> {
    vec![
        (triple_systems(9, 1), 840, 1),
        (triple_systems(13, 1), 1_197_504_000, 2),
        (leagues(8), 31_449_600, 6),
        (latin_squares(6), 812_851_200, 12),
        (set_partitions(10), 115_975, 42),
        (queens(11), 2_680, 341),
        (triple_systems(7, 2), 120, 1),
    ]
}

#[test]
fn designs_have_their_totals_and_classes_with_no_setting() {
    for (problem, total, classes) in designs() {
        let mut solver = Solver::new(&problem).with_control(Control::new().with_node_limit(3_000_000));
        assert_eq!(solver.count().unwrap(), total.into());
        assert_eq!(Solver::with_settings(&problem, forced(3)).count().unwrap(), total.into());
        solver.set_scope(Scope::Distinct);
        assert_eq!(solver.count().unwrap(), classes.into());
        let (order, listed) = (solver.symmetries().unwrap().order(), listed_classes(&mut solver));
        assert!(listed.len() == classes && listed.iter().all(|own| verify(&problem, &own.0).is_ok()));
        assert_eq!(listed.iter().map(|own| &order / &own.1).sum::<BigUint>(), total.into());
    }
}

#[test]
fn the_triple_systems_on_fifteen_points_have_their_known_stabilizers() {
    let mut solver = Solver::new(&triple_systems(15, 1));
    assert_eq!(solver.count().unwrap(), 60_281_712_691_200u64.into());
    solver.set_scope(Scope::Distinct);
    let orders = common::sorted(listed_classes(&mut solver).into_iter().map(|own| own.1).collect());
    assert_eq!((orders.len(), &orders[79]), (80, &20_160u32.into()));
    assert_eq!(orders.iter().filter(|&order| *order == 1u32.into()).count(), 36);
}

#[test]
fn designs_with_bounds_are_counted_through_their_classes_and_resumed() {
    let (nine, ten) = (triple_systems(9, 2), triple_systems(10, 2));
    assert_eq!(Solver::new(&nine).count(), Solver::with_settings(&nine, without()).count());
    let (mut bookmark, mut runs) = (Bookmark::default(), 0);
    while bookmark.answer().is_none() {
        let mut solver = Solver::new(&ten);
        solver.resume(Question::Count, &bookmark).unwrap();
        while solver.advance(100_000).unwrap() == Advance::Paused && solver.stats().ticks < 50_000_000 {}
        (bookmark, runs) = (solver.bookmark().unwrap(), runs + 1);
        assert!(runs < 100);
    }
    let mut solver = Solver::new(&ten);
    solver.set_scope(Scope::Distinct);
    let (order, classes) = (solver.symmetries().unwrap().order(), listed_classes(&mut solver));
    assert!(runs > 2 && classes.len() == 394);
    assert_eq!(bookmark.answer(), Some(&classes.iter().map(|own| &order / &own.1).sum()));
}

#[test]
fn a_time_limit_ends_the_test_of_a_solution_with_many_symmetries() {
    // The edge covers of a complete graph whose edges are all doubled.
    let edges = (0..12).flat_map(|a| (0..a).map(move |b| format!("\n{a} {b}\n{a} {b}")));
    let problem: Problem =
        (0..12).map(|point| format!("1:|{point} ")).chain(edges).collect::<String>().parse().unwrap();
    let control = Control::new().with_time_limit(std::time::Duration::from_millis(300));
    let mut solver = Solver::new(&problem).with_control(control);
    solver.set_scope(Scope::Distinct);
    assert_eq!(solver.count(), Err(Error::Stopped(Stop::Time)));
    assert!(solver.bookmark().is_some());
}

#[test]
fn a_design_that_no_search_finds_is_found_with_a_prescribed_symmetry() {
    let problem = quadruple_systems(20);
    let mut solver = Solver::new(&problem);
    let found = solver.first().unwrap().unwrap();
    assert_eq!(verify(&problem, &found), Ok(()));
    assert!(solver.stats().method.starts_with("a prescribed symmetry"), "{:?}", solver.stats());
}

#[test]
fn pausing_changes_nothing() {
    for problem in [triple_systems(13, 1), queens(12)] {
        let ticks = |ration: u64| {
            let mut solver = Solver::new(&problem);
            solver.begin(Question::Count).unwrap();
            while solver.advance(ration).unwrap() == Advance::Paused {}
            assert!(solver.stats().method.starts_with("symmetry"));
            solver.stats().ticks
        };
        assert_eq!(ticks(7_000), ticks(u64::MAX));
    }
}

#[test]
fn designs_are_resumed_and_shared_among_workers() {
    for (problem, total, classes) in designs() {
        for (scope, expected) in [(Scope::All, total), (Scope::Distinct, classes as u64)] {
            let new_solver = |threads| {
                let mut solver = Solver::with_settings(&problem, forced(threads));
                solver.set_scope(scope);
                solver
            };
            let (mut bookmark, mut ticks) = (Bookmark::default(), 1_000_000);
            while bookmark.answer().is_none() {
                let mut solver = new_solver(2);
                solver.resume(Question::Count, &bookmark).unwrap();
                ticks += ticks / 3;
                while solver.advance(100_000).unwrap() == Advance::Paused && solver.stats().ticks < ticks {}
                bookmark = solver.bookmark().unwrap();
            }
            assert_eq!(bookmark.answer(), Some(&expected.into()));

            let (mut ledger, mut worker) = (Ledger::new(&new_solver(1), Question::Count), new_solver(1));
            while let Some(task) = ledger.lend(3) {
                ledger.settle(worker.work(&task, || true).unwrap());
            }
            assert_eq!(*ledger.count(), expected.into());
        }
    }
}

#[test]
fn a_count_keeps_to_a_small_memory() {
    let mut settings = forced(2);
    settings.memory = 1;
    assert_eq!(Solver::with_settings(&leagues(10), settings).count().unwrap(), 444_733_651_353_600u64.into());
}

#[test]
fn one_case_of_each_orbit_is_refuted() {
    let limited = |problem: &Problem| Solver::new(problem).with_control(Control::new().with_node_limit(3_000_000));
    assert_eq!(limited(&triple_systems(11, 1)).first(), Ok(None));
    assert!(matches!(limited(&triple_systems(11, 1)).explain(), Ok(Explanation::Conflict(_))));
    let mut solver = Solver::with_settings(&pigeons(20), forced(1));
    assert_eq!(solver.first(), Ok(None));
    assert!(solver.stats().nodes < 100_000, "{:?}", solver.stats());
}

#[test]
fn an_optimum_is_proved_on_orbits() {
    // The fewest triples that hold every pair of 8 points. The relaxation says 10.
    let problem = triple_systems(8, 1).at_least_once();
    let mut optimizer =
        Solver::with_settings(&problem, forced(1)).optimizer(Goal::new(Objective::FewestOptions)).unwrap();
    assert_eq!(optimizer.run().unwrap().solutions[0].options.len(), 11);
    assert!(optimizer.stats().method.starts_with("symmetry"));
}

#[test]
fn frequencies_are_counted_once_for_each_orbit() {
    let analysis = Solver::new(&latin_squares(6)).analyze().unwrap();
    assert!(analysis.frequencies.iter().all(|frequency| frequency * 6u32 == analysis.count));
    let frequencies = |settings| Solver::with_settings(&queens(13), settings).analyze().unwrap();
    assert_eq!(frequencies(Settings::default()), frequencies(without()));
}

#[test]
fn samples_of_a_large_group_are_uniform_and_the_same_in_every_setting() {
    // The two systems on 13 points have 6 and 39 symmetries, and 8 and 13 Pasch configurations.
    let problem = triple_systems(13, 1);
    let samples = Solver::new(&problem).sample(1500).unwrap();
    let mut tallies = vec![0.0; problem.option_count()];
    let mut kinds = BTreeMap::<BigUint, f64>::new();
    for (number, sample) in samples.iter().enumerate() {
        assert_eq!(verify(&problem, sample), Ok(()));
        sample.iter().for_each(|option| tallies[option.index()] += 1.0);
        if number < 300 {
            let takes: Vec<_> = sample.iter().copied().map(Decision::Take).collect();
            *kinds.entry(solver(&problem, &takes, &without()).symmetries().unwrap().order()).or_default() += 1.0;
        }
    }
    // Each within five standard deviations.
    assert!(tallies.iter().all(|tally: &f64| (tally - 1500.0 / 11.0).abs() < 56.0), "{tallies:?}");
    assert!(kinds.len() == 2 && (kinds[&39u32.into()] - 300.0 * 6.0 / 45.0).abs() < 30.0, "{kinds:?}");
    let few = |settings| Solver::with_settings(&set_partitions(12), settings).sample(3).unwrap();
    assert_eq!(few(without()), few(forced(2)));
}

#[test]
fn a_problem_with_no_symmetry_pays_little() {
    let tilings = (6..=14).step_by(2).map(|side| (dominoes(side, side, &[(0, 0), (3, 4)], 0), Vec::new()));
    let blocked = (8..=13).map(|size| (queens(size), vec![Decision::Ban(OptionId::new(1))]));
    let mut ratios = Vec::new();
    for (problem, bans) in tilings.chain(blocked) {
        let ticks = |settings| {
            let mut solver = solver(&problem, &bans, &settings);
            solver.count().map(|_| solver.stats().ticks).unwrap()
        };
        let (with, without) = (ticks(Settings::default()), ticks(without()));
        // A run of a few milliseconds may end well before its forecast, and then it has paid a tenth of one more.
        ratios.push((with as f64 - 3e5) / without as f64);
    }
    // One more probe may tip the lead between two methods that are nearly equal, so only the median is held to 3%.
    ratios.sort_by(f64::total_cmp);
    assert!(ratios[ratios.len() / 2] <= 1.03 && ratios[ratios.len() - 1] <= 1.3, "{ratios:?}");
}

#[test]
fn the_search_for_symmetries_pauses_and_can_be_cancelled() {
    let (problem, cancel) = (latin_squares(12), Cancel::new());
    let mut solver = Solver::new(&problem).with_control(Control::new().with_cancel(&cancel));
    assert!(solver.advance_symmetries(1000).unwrap().is_none());
    cancel.cancel();
    assert_eq!(solver.symmetries().err(), Some(Error::Stopped(Stop::Cancelled)));
    solver.set_control(Control::new());
    assert_eq!(solver.symmetries().unwrap().order(), (1..=12u32).product::<BigUint>().pow(3) * 6u32);
}
