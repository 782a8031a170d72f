//! The one place where a search starts threads.
//!
//! Threads live for one call, so between calls a search is plain data that can be saved, split or dropped.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex even if a worker has panicked with it. That panic reaches the caller when the workers are joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `work` with each worker and its number, all at once. Worker 0 runs on this thread.
///
/// A worker whose thread can't be started is left out of this call, so the work must not wait for any but worker 0.
pub fn run_workers<W: Send>(workers: &mut [W], work: impl Fn(&mut W, usize) + Sync) {
    let Some((first, others)) = workers.split_first_mut() else { return };
    if others.is_empty() || !cfg!(feature = "threads") {
        return work(first, 0);
    }
    let work = &work;
    std::thread::scope(|scope| {
        for (worker, number) in others.iter_mut().zip(1..) {
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || work(worker, number));
        }
        work(first, 0);
    });
}
