//! The engines and the visitor allocate nothing for a node or a solution, and every method keeps within its memory.
#![allow(unsafe_code, reason = "an allocator can't be written without it")]

mod common;

use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use excover::{Control, Engine, Error, Goal, Method, Problem, ProblemBuilder, Settings, Solver, Status, Stop};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
/// The bytes that are allocated, and the most that have been.
static BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

fn add_bytes(bytes: usize) {
    ALLOCATIONS.fetch_add(1, Relaxed);
    PEAK.fetch_max(BYTES.fetch_add(bytes, Relaxed) + bytes, Relaxed);
}

/// The counters are the whole process's, so one test runs at a time.
fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        add_bytes(layout.size());
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        BYTES.fetch_sub(layout.size(), Relaxed);
        add_bytes(size);
        // SAFETY: as above.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn visiting_14_200_solutions_takes_only_a_few_allocations() {
    let (_turn, problem) = (alone(), common::queens(12));
    for engine in [Engine::Links, Engine::Bits] {
        let mut settings = Settings::default();
        (settings.engine, settings.branching, settings.look_ahead) = (engine, excover::Branching::Fewest, Some(false));
        let (mut solver, mut solutions, before) =
            (Solver::with_settings(&problem, settings), 0, ALLOCATIONS.load(Relaxed));
        let visit = |_: &[_]| {
            solutions += 1;
            ControlFlow::<()>::Continue(())
        };
        assert_eq!(solver.visit(visit), Ok(ControlFlow::Continue(())));
        let allocations = ALLOCATIONS.load(Relaxed) - before;
        assert!(solutions == 14_200 && allocations < 1000, "{engine:?}: {allocations} allocations");
    }
}

const BUDGET: usize = 32 << 20;

/// What a solver with that budget and these further settings answers. Its peak must keep within the budget.
#[track_caller]
fn within_budget<T>(problem: &Problem, change: impl Fn(&mut Settings), ask: impl Fn(&mut Solver) -> T) -> T {
    let mut settings = Settings::default();
    settings.memory = BUDGET;
    change(&mut settings);
    let before = BYTES.load(Relaxed);
    PEAK.store(before, Relaxed);
    let control = Control::new().with_node_limit(2_000_000);
    let answer = ask(&mut Solver::with_settings(problem, settings.clone()).with_control(control));
    let peak = PEAK.load(Relaxed) - before;
    assert!(peak <= BUDGET, "{} MB with {settings:?}", peak >> 20);
    answer
}

/// One item with these bounds, in each of this many options.
fn choose(bounds: &str, options: usize) -> Problem {
    format!("{bounds}|a\n{}", "a\n".repeat(options)).parse().unwrap()
}

#[test]
fn deep_searches_of_many_options_keep_within_the_budget() {
    let _turn = alone();
    for problem in [choose("25000", 50_000), choose("3000", 6000), choose("0:20000", 40_000)] {
        for method in [Method::Auto, Method::Search, Method::Memo, Method::Sweep] {
            let change = |settings: &mut Settings| (settings.method, settings.threads) = (method, 3);
            let count = within_budget(&problem, change, |solver| {
                // That is several times the greatest depth.
                solver.set_control(Control::new().with_node_limit(150_000));
                solver.count()
            });
            assert!(matches!(count, Err(Error::Stopped(Stop::Nodes | Stop::Memory))), "{method:?}");
        }
        assert!(within_budget(&problem, |_| {}, Solver::first).unwrap().is_some());
    }
}

#[test]
fn many_hard_parts_are_not_all_under_way_at_once() {
    let _turn = alone();
    let mut builder = ProblemBuilder::new();
    for _ in 0..400 {
        let items: Vec<_> = (0..26).map(|_| builder.primary("")).collect();
        for (place, &one) in items.iter().enumerate() {
            items[..place].iter().for_each(|&other| _ = builder.option([other, one]));
        }
    }
    assert_eq!(within_budget(&builder.build(), |_| {}, Solver::count), Err(Stop::Nodes.into()));
}

#[test]
fn a_forced_method_that_does_not_fit_stops() {
    let _turn = alone();
    let stopped = Err(Stop::Memory.into());
    assert_eq!(within_budget(&choose("25000", 50_000), |own| own.engine = Engine::Bits, Solver::first), stopped);
    #[cfg(feature = "sat")]
    assert_eq!(within_budget(&choose("25000", 50_000), |own| own.engine = Engine::Sat, Solver::first), stopped);
    let sweep = |settings: &mut Settings| settings.method = Method::Sweep;
    assert_eq!(within_budget(&common::dominoes(20, 20, &[], 1), sweep, Solver::first), stopped);
}

#[test]
fn answers_that_do_not_fit_stop() {
    let (_turn, stopped) = (alone(), Some(Stop::Memory.into()));
    // Each solution has 5,000 options: forced ones in the first problem, and chosen ones in the second.
    for problem in [choose("5000", 5000), choose("5000", 5001)] {
        assert_eq!(within_budget(&problem, |_| {}, |solver| solver.sample(10_000).err()), stopped);
    }
    // Each of the 40,000 frequencies has 20,000 bits.
    let names: Vec<String> = (0..20_000).map(|item| format!("i{item}")).collect();
    let pairs: Problem = format!("{}\n{1}\n{1}", names.join(" "), names.join("\n")).parse().unwrap();
    assert_eq!(within_budget(&pairs, |_| {}, |solver| solver.analyze().err()), stopped);
    let many_best = |solver: &mut Solver| solver.optimize(Goal::default().with_best(1 << 30)).unwrap().status;
    assert_eq!(within_budget(&choose("500", 1000), |_| {}, many_best), Status::Stopped(Some(Stop::Memory)));
}
