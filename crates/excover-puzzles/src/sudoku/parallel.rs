//! Sharing independent tasks between threads, with the results in order.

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
    let (first, others) = workers.split_first_mut().expect("there is a worker");
    if !cfg!(feature = "threads") || others.is_empty() || tasks < 2 {
        return (0..tasks).map(|task| work(first, task)).collect();
    }
    let next = std::sync::atomic::AtomicUsize::new(0);
    let shift = |worker: &mut W| -> Vec<(usize, R)> {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, std::sync::atomic::Ordering::Relaxed));
        claimed.take_while(|&task| task < tasks).map(|task| (task, work(worker, task))).collect()
    };
    let mut results = std::thread::scope(|scope| {
        let threads: Vec<_> = others.iter_mut().take(tasks - 1).map(|worker| scope.spawn(|| shift(worker))).collect();
        let mut results = shift(first);
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(task, _)| task);
    results.into_iter().map(|(_, result)| result).collect()
}
