//! Sharing independent tasks between threads, with the results in order.

use std::sync::atomic::{AtomicUsize, Ordering};

use excover::internal::run_workers;

/// Runs `work(worker, task)` for each task below `tasks`, with a thread for each worker, and returns the results in the
/// order of the tasks. Without the `threads` feature the first worker does them all.
///
/// # Panics
///
/// If there is no worker.
pub fn in_parallel<W: Send, R: Send>(
    workers: &mut [W],
    tasks: usize,
    work: impl Fn(&mut W, usize) -> R + Sync,
) -> Vec<R> {
    assert!(!workers.is_empty(), "there is a worker");
    let next = AtomicUsize::new(0);
    let mut busy: Vec<_> = workers.iter_mut().take(tasks).map(|worker| (worker, Vec::new())).collect();
    run_workers(&mut busy, |(worker, results), _| {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        results.extend(claimed.take_while(|&task| task < tasks).map(|task| (task, work(worker, task))));
    });
    let mut results: Vec<(usize, R)> = busy.into_iter().flat_map(|(_, results)| results).collect();
    results.sort_unstable_by_key(|&(task, _)| task);
    results.into_iter().map(|(_, result)| result).collect()
}
