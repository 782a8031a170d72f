//! How much memory a search may use when nobody says.

use excover::Settings;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// A quarter of the machine's memory, or of the container's.
pub fn default_memory() -> usize {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    match system.total_memory() {
        0 => Settings::default().memory,
        total => {
            (system.cgroup_limits().map_or(total, |limits| limits.total_memory) / 4).try_into().unwrap_or(usize::MAX)
        }
    }
}
