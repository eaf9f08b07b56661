//! The memory and the cores that this process has and may have.

use std::fs;
use std::path::Path;

use sysinfo::System;

/// The process before it holds anything.
pub const IDLE_BYTES: f64 = 11.5e6;

/// What the machine, and the process's cgroups if it has any, can still give.
pub fn available_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    // On macOS, sysinfo counts the pages that other programs are working with as available.
    let machine = match cfg!(target_os = "macos") {
        true => system.total_memory().saturating_sub(system.used_memory()),
        false => system.available_memory(),
    };
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let cgroups = room_in_cgroups(&membership, Path::new("/sys/fs/cgroup"));
    // A system that is not supported reports 0.
    Some(machine).filter(|&bytes| bytes > 0).into_iter().chain(cgroups).min().unwrap_or(u64::MAX)
}

/// The least room in the process's cgroup and those above it. A scheduler limits a whole job, so
/// what the job's other tasks hold counts too; sysinfo takes off only this task's. Cached files do
/// not count, since the system drops them when it needs to; the files of a tmpfs do.
fn room_in_cgroups(membership: &str, root: &Path) -> Option<u64> {
    let room_in_hierarchy = |line: &str| {
        let (controllers, own) = line.split_once(':')?.1.split_once(":/")?;
        let (root, limits, held): (_, &[_], _) = match controllers {
            "" => (root.into(), &["memory.max", "memory.high"], ["anon", "shmem"]),
            _ if controllers.split(',').any(|x| x == "memory") => {
                (root.join("memory"), &["memory.limit_in_bytes"], ["total_rss", "total_shmem"])
            }
            _ => return None,
        };
        let room = |cgroup: &Path| {
            let read = |file: &str| fs::read_to_string(root.join(cgroup).join(file)).ok();
            let limit = limits.iter().filter_map(|x| read(x)?.trim().parse::<u64>().ok()).min()?;
            let statistics = read("memory.stat").unwrap_or_default();
            let pairs = statistics.lines().filter_map(|line| line.split_once(' '));
            let held =
                pairs.filter(|x| held.contains(&x.0)).filter_map(|x| x.1.parse::<u64>().ok());
            Some(limit.saturating_sub(held.sum()))
        };
        Path::new(own).ancestors().filter_map(room).min()
    };
    membership.lines().filter_map(room_in_hierarchy).min()
}

/// The limit that `ulimit -v` sets.
pub fn address_space() -> u64 {
    #[cfg(unix)]
    if let Some(bytes) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return bytes;
    }
    u64::MAX
}

/// What the process holds, with no more of the program's own file than the estimates allow for.
#[cfg(feature = "cli")]
pub fn resident_memory() -> Option<u64> {
    let mut system = System::new();
    let pid = sysinfo::get_current_pid().ok()?;
    let memory = sysinfo::ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(sysinfo::ProcessesToUpdate::Some(&[pid]), false, memory);
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    Some(system.process(pid)?.memory().saturating_sub(spare_program_bytes(&status)))
}

/// Linux maps pages of the program that are never run, by some megabytes more if the file has just
/// been written, and drops them when it needs to. No estimate can foresee how many.
#[cfg(feature = "cli")]
fn spare_program_bytes(status: &str) -> u64 {
    const PROGRAM_BYTES: u64 = 8_000_000;
    let kibibytes = status.lines().find_map(|line| {
        line.strip_prefix("RssFile:")?.strip_suffix("kB")?.trim().parse::<u64>().ok()
    });
    (1024 * kibibytes.unwrap_or(0)).saturating_sub(PROGRAM_BYTES)
}

/// The cores that this process is bound to, or none where the system does not say.
#[cfg(feature = "mpi")]
pub fn own_cores() -> Vec<usize> {
    #[cfg(target_os = "linux")]
    if let Ok(cores) = rustix::thread::sched_getaffinity(None) {
        return (0..rustix::thread::CpuSet::MAX_CPU).filter(|&core| cores.is_set(core)).collect();
    }
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(feature = "cli")]
    fn only_the_first_megabytes_of_the_program_count_as_held() {
        let spare = |file: u64| {
            spare_program_bytes(&format!(
                "RssAnon:\t   90000 kB\nRssFile:\t{file:8} kB\nRssShmem:\t   70000 kB\n"
            ))
        };
        assert_eq!([spare(5000), spare(20_000), spare_program_bytes("")], [0, 12_480_000, 0]);
    }

    #[test]
    fn what_other_tasks_hold_comes_off_the_limit_of_their_job() {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.stat", "anon 700\nfile 250\n"),
            ("job/task/memory.max", "max\n"),
            ("job/task/memory.stat", "anon 10\n"),
            ("slow/memory.max", "1000\n"),
            ("slow/memory.high", "600\n"),
            ("slow/memory.stat", "anon 100\nanon_thp 50\nfile 450\nshmem 300\nshmem_thp 7\n"),
            ("memory/old/memory.limit_in_bytes", "500\n"),
            ("memory/old/memory.stat", "rss 1\ntotal_rss 70\ntotal_shmem 30\n"),
        ] {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let room = |membership| room_in_cgroups(membership, root.path());
        assert_eq!(room("0::/slow\n"), Some(200));
        assert_eq!(
            [room("0::/job/task\n"), room("5:cpu:/job\n4:memory:/old/task\n"), room("0::/\n")],
            [Some(300), Some(400), None]
        );
    }
}
