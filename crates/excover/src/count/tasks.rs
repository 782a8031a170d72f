//! Sharing independent tasks among threads.

use std::sync::Mutex;

use crate::threads::{lock, run_workers};

/// Does `work` on every task, on up to `threads` threads that each take the next task when they are free.
pub(super) fn run_tasks<T: Send>(tasks: &mut [T], threads: usize, work: impl Fn(&mut T) + Sync) {
    let (mut workers, queue) = (vec![(); threads.min(tasks.len())], Mutex::new(tasks.iter_mut()));
    let next = || lock(&queue).next();
    run_all(&mut workers, &|| std::iter::from_fn(next).for_each(&work));
}

/// This is not generic, so that the code which starts threads is compiled once for all kinds of task.
fn run_all(workers: &mut [()], work: &(dyn Fn() + Sync)) {
    run_workers(workers, |_, _| work());
}
