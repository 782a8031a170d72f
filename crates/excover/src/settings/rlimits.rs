//! What the limits of `ulimit -v` and `ulimit -d` leave to a search. Past them an allocation fails, which ends the process.

use std::sync::LazyLock;

/// One limit of the process.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    /// The bytes that were not in use when the first search began.
    free: usize,
    /// The bytes that each further thread takes.
    per_thread: usize,
}

pub(super) static LIMITS: LazyLock<Vec<Limit>> = LazyLock::new(read);

impl Limit {
    /// The most threads. Those beside the first may take half of what is free.
    pub fn threads(self) -> usize {
        1 + self.free / 2 / self.per_thread
    }

    /// The largest budget beside this many threads. It is a third of the rest, because these limits also count what
    /// a growing vector has reserved and not touched, and both copies of one that is moving.
    pub fn memory(self, threads: usize) -> usize {
        self.free.saturating_sub((threads - 1) * self.per_thread) / 3
    }
}

#[cfg(target_os = "linux")]
fn read() -> Vec<Limit> {
    use rlimit::Resource;

    /// The stack that the standard library gives a thread.
    const STACK_BYTES: usize = 2 << 20;
    /// The addresses that the GNU C library sets aside for a thread's allocations, however few those are.
    const ARENA_BYTES: usize = 64 << 20;

    let kinds = [(Resource::AS, "VmSize:", STACK_BYTES + ARENA_BYTES), (Resource::DATA, "VmData:", STACK_BYTES)];
    let limit = |(resource, field, per_thread): (Resource, &str, usize)| {
        let most = resource.get_soft().ok().filter(|&most| most != rlimit::INFINITY)?;
        let free = most.saturating_sub(bytes_in_use(field).unwrap_or(0));
        Some(Limit { free: free.try_into().unwrap_or(usize::MAX), per_thread })
    };
    kinds.into_iter().filter_map(limit).collect()
}

#[cfg(not(target_os = "linux"))]
fn read() -> Vec<Limit> {
    Vec::new()
}

/// A size from the status of the process, which has lines such as `VmSize:  8192 kB`.
#[cfg(target_os = "linux")]
fn bytes_in_use(field: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let size = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(size.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}
