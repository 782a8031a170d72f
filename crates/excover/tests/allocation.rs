//! The engines and the visitor allocate nothing for a node or a solution.
#![allow(unsafe_code, reason = "an allocator can't be written without it")]

mod common;

use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use excover::{Engine, Settings, Solver};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn visiting_14_200_solutions_takes_only_a_few_allocations() {
    let problem = common::queens(12);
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
