//! Stopping, estimating, and problems that are hard by their size or shape.

mod common;

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use common::*;
use excover::{
    Advance, BigUint, Bounds, Cancel, Control, Decision, Engine, Error, OptionId, Problem, ProblemBuilder, Question,
    Settings, Solver, Stop, verify,
};

fn on_links() -> Settings {
    let mut settings = Settings::default();
    settings.engine = Engine::Links;
    settings
}

#[test]
fn a_stopped_search_gives_an_error_and_never_an_answer() {
    let problem = queens(20);
    let limits = [
        (Control::new().with_node_limit(500), Stop::Nodes),
        (Control::new().with_time_limit(Duration::ZERO), Stop::Time),
    ];
    for (control, stop) in limits {
        for way in every_way() {
            let solver = &mut solver(&problem, &[], &way).with_control(control.clone());
            assert_eq!(solver.count(), Err(stop.into()), "{way:?}");
            assert_eq!(solver.sample(1), Err(stop.into()), "{way:?}");
            if can_list(&way) {
                assert_eq!(solver.solutions().last(), Some(Err(stop.into())), "{way:?}");
                assert_eq!(solver.visit(|_| ControlFlow::<()>::Continue(())), Err(stop.into()), "{way:?}");
            }
        }
    }
}

#[test]
fn the_node_limit_is_kept_closely_and_the_search_can_go_on() {
    let mut solver = Solver::with_settings(&queens(8), on_links()).with_control(Control::new().with_node_limit(500));
    assert_eq!(solver.count(), Err(Stop::Nodes.into()));
    assert!((500..510).contains(&solver.stats().nodes), "{} nodes", solver.stats().nodes);
    solver.set_control(Control::new());
    while solver.advance(u64::MAX) == Ok(Advance::Paused) {}
    assert_eq!(solver.advance(1), Ok(Advance::Finished(&92u32.into())));
}

#[test]
fn progress_is_reported_and_its_reporter_can_cancel() {
    for threads in [1, 3] {
        let (cancel, seen) = (Cancel::new(), Arc::new(Mutex::new(Vec::new())));
        let (switch, reports) = (cancel.clone(), seen.clone());
        let control = Control::new().with_cancel(&cancel).with_progress(move |progress| {
            reports.lock().unwrap().push(*progress);
            switch.cancel();
        });
        let mut settings = Settings::default();
        settings.threads = threads;
        assert_eq!(
            Solver::with_settings(&queens(24), settings).with_control(control).count(),
            Err(Stop::Cancelled.into())
        );
        let seen = seen.lock().unwrap();
        assert!(seen.len() == 1 && seen[0].nodes > 0 && (0.0..0.01).contains(&seen[0].fraction), "{seen:?}");
    }
}

#[test]
fn estimates_lie_within_their_errors_of_the_true_tree() {
    let random = (0..20).map(|seed| random_problem_of(6, 14, 1..=2, usize::MAX, &mut rng(seed)));
    for (place, problem) in random.chain([queens(8)]).enumerate() {
        for engine in [Engine::Links, Engine::Bits] {
            let mut settings = Settings::default();
            (settings.engine, settings.branching, settings.look_ahead) =
                (engine, excover::Branching::Fewest, Some(false));
            settings.preprocess = Some(false);
            settings.method = excover::Method::Search;
            settings.parts = Some(false);
            let mut solver = Solver::with_settings(&problem, settings);
            let solutions = f64::from(u32::try_from(solver.count().unwrap()).unwrap());
            let nodes = solver.stats().nodes as f64;
            let estimate = solver.estimate(Some(3000)).unwrap();
            for (figure, truth) in [(estimate.nodes, nodes), (estimate.solutions, solutions)] {
                assert!(
                    (figure.value - truth).abs() <= 5.0 * figure.error + 1e-9,
                    "problem {place}: {figure:?} for {truth}"
                );
            }
        }
    }
}

#[test]
fn the_estimated_work_is_that_of_a_search_with_batches() {
    let mut settings = Settings::default();
    settings.symmetry = Some(false);
    let mut solver = Solver::with_settings(&queens(13), settings);
    solver.count().unwrap();
    let ratio = solver.stats().ticks as f64 / solver.estimate(Some(1000)).unwrap().ticks.value;
    assert!((0.5..2.0).contains(&ratio), "{ratio}");
}

/// Each of `items` has two options of its own.
fn pairs(items: usize) -> Problem {
    let mut builder = ProblemBuilder::new();
    for index in 0..items {
        let item = builder.primary(index.to_string());
        (0..2).for_each(|_| drop(builder.option([item])));
    }
    builder.build()
}

#[test]
fn a_search_100_000_levels_deep_takes_linear_work() {
    let problem = pairs(100_000);
    for settings in [Settings::default(), on_links()] {
        let mut solver = Solver::with_settings(&problem, settings);
        assert_eq!(verify(&problem, &solver.first().unwrap().unwrap()), Ok(()));
        assert!(solver.stats().ticks < 1_000_000_000, "{} ticks", solver.stats().ticks);
    }
    assert_eq!(Solver::new(&pairs(5000)).count(), Ok(BigUint::from(1u32) << 5000));
}

#[test]
fn a_forced_engine_declines_with_a_reason() {
    let mut settings = Settings::default();
    settings.engine = Engine::Bits;
    assert!(
        matches!(Solver::with_settings(&pairs(100_000), settings).first(), Err(Error::Declined(why)) if why.contains("too large"))
    );
}

#[test]
fn the_planner_counts_and_refutes_what_no_search_could_finish() {
    let limited = |problem: &Problem| Solver::new(problem).with_control(Control::new().with_node_limit(20_000_000));
    assert_eq!(limited(&dominoes(14, 14, &[], 7)).count().unwrap().to_string(), "112202208776036178000000");
    assert_eq!(limited(&dominoes(12, 12, &[(0, 0), (11, 11)], 7)).first(), Ok(None));
    // The tilings of a strip two wide are the Fibonacci numbers.
    let fibonacci = (0..2000).fold((BigUint::from(1u32), BigUint::from(1u32)), |(a, b), _| (b.clone(), a + b)).0;
    assert_eq!(limited(&dominoes(2, 2000, &[], 7)).count(), Ok(fibonacci));
}

#[test]
fn choosing_half_of_200_options_is_a_binomial() {
    let mut builder = ProblemBuilder::new();
    let item = builder.bounded("a", Bounds::exactly(100)).unwrap();
    (0..200).for_each(|_| drop(builder.option([item])));
    let binomial = (1..=100u32).fold(BigUint::from(1u32), |ways, taken| ways * (100 + taken) / taken);
    assert_eq!(Solver::new(&builder.build()).count(), Ok(binomial));
}

#[test]
fn a_problem_with_no_items_has_the_empty_solution() {
    for way in every_way() {
        assert_eq!(solver(&ProblemBuilder::new().build(), &[], &way).count(), Ok(1u32.into()), "{way:?}");
    }
}

#[test]
fn an_assumption_about_an_unknown_option_is_refused() {
    let (mut solver, unknown) = (Solver::new(&queens(2)), OptionId::new(4));
    assert_eq!(solver.assume([Decision::Ban(unknown)]), Err(Error::UnknownOption(unknown)));
    assert_eq!(solver.begin(Question::Count), Ok(()));
}
