//! How much memory a search may use when nobody says.

use std::fs;
use std::path::Path;

use excover::Settings;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// A quarter of the machine's memory, or of what the control group of the process may have, as in a container or a
/// Slurm job. A solver lowers that further to fit `ulimit -v` and `ulimit -d`: see [`Settings::usable_memory`].
pub fn default_memory() -> usize {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let machine = Some(system.total_memory()).filter(|&total| total > 0);
    match machine.into_iter().chain(cgroup_limit(Path::new("/"))).min() {
        Some(total) => (total / 4).try_into().unwrap_or(usize::MAX),
        None => Settings::default().memory,
    }
}

/// The least limit on the memory of the process's control group and of its ancestors, in the file system at `root`.
///
/// A container may see its own group as the top one, and the folders of the path as missing. Those are passed over.
fn cgroup_limit(root: &Path) -> Option<u64> {
    let mut limits = Vec::new();
    // Each line is `ID:CONTROLLERS:PATH`. Version 2 has one hierarchy, which names no controllers.
    for line in fs::read_to_string(root.join("proc/self/cgroup")).ok()?.lines() {
        let (mount, files, path): (_, &[&str], _) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", path] => ("sys/fs/cgroup", &["memory.max", "memory.high"], path),
            [_, controllers, path] if controllers.split(',').any(|name| name == "memory") => {
                ("sys/fs/cgroup/memory", &["memory.limit_in_bytes"], path)
            }
            _ => continue,
        };
        for group in Path::new(path.trim_start_matches('/')).ancestors() {
            let texts =
                files.iter().filter_map(|file| fs::read_to_string(root.join(mount).join(group).join(file)).ok());
            // A group with no limit has `max`, or in version 1 a huge number.
            limits.extend(texts.filter_map(|text| text.trim().parse::<u64>().ok()));
        }
    }
    limits.into_iter().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limit of a process with these lines of membership, where these files lie in the folder of the groups.
    fn limit(membership: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let files = files.iter().map(|&(path, text)| (format!("sys/fs/cgroup/{path}"), text));
        for (path, text) in files.chain([("proc/self/cgroup".into(), membership)]) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        cgroup_limit(root.path())
    }

    #[test]
    fn a_slurm_task_has_the_limit_of_its_job() {
        let version_2 = [
            ("slurm/memory.max", "9000"),
            ("slurm/job_7/memory.max", "4000"),
            ("slurm/job_7/step_0/memory.max", "max"),
            ("slurm/job_8/memory.max", "1000"),
        ];
        assert_eq!(limit("0::/slurm/job_7/step_0", &version_2), Some(4000));
        let version_1 = [
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/slurm/job_7/memory.limit_in_bytes", "4000"),
            ("memory/slurm/job_7/step_0/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/other/memory.limit_in_bytes", "1000"),
        ];
        assert_eq!(limit("5:cpu,cpuacct:/other\n4:memory:/slurm/job_7/step_0\n0::/", &version_1), Some(4000));
    }

    #[test]
    fn a_container_sees_its_limit_at_the_top() {
        assert_eq!(limit("0::/", &[("memory.max", "4000")]), Some(4000));
        assert_eq!(limit("4:memory:/docker/0a1b", &[("memory/memory.limit_in_bytes", "4000")]), Some(4000));
    }

    #[test]
    fn the_point_of_throttling_is_a_limit_too() {
        assert_eq!(limit("0::/unit", &[("unit/memory.max", "4000"), ("unit/memory.high", "3000")]), Some(3000));
    }

    #[test]
    fn there_may_be_no_limit() {
        assert_eq!(limit("0::/user", &[("user/memory.max", "max")]), None);
        assert_eq!(limit("nonsense", &[]), None);
        assert_eq!(cgroup_limit(tempfile::tempdir().unwrap().path()), None);
    }
}
