//! The limits that Linux puts on a process's memory. Elsewhere its files are absent, so none is found.

use std::fs::read_to_string;
use std::path::Path;

/// What Rust reserves for each thread.
const STACK_BYTES: u64 = 2 << 20;

/// The bytes that the process's container or job still allows.
pub(crate) fn container_room() -> Option<u64> {
    control_group_room(Path::new("/sys/fs/cgroup"), &read_to_string("/proc/self/cgroup").ok()?)
}

/// The least room in the process's Linux control group and those above it.
///
/// sysinfo's free memory counts the page cache as used, which would refuse a resume just after a large
/// save. Its resident size leaves out `tmpfs` and the job's other tasks, which would allow too much.
fn control_group_room(mount: &Path, groups: &str) -> Option<u64> {
    let rooms = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit_file, usage_file, prefix) = if controllers.is_empty() {
            (mount.to_owned(), "memory.max", "memory.current", "")
        } else if controllers.split(',').any(|name| name == "memory") {
            (mount.join("memory"), "memory.limit_in_bytes", "memory.usage_in_bytes", "total_")
        } else {
            return None;
        };
        let room = |group: &Path| {
            let read = |name| read_to_string(root.join(group).join(name)).ok();
            // Version 1 writes "no limit" as a number near 2^63.
            let limit = number_after(&read(limit_file)?, "").filter(|&bytes| bytes < 1 << 62)?;
            let usage = number_after(&read(usage_file)?, "")?;
            let statistics = read("memory.stat").unwrap_or_default();
            let cache = |key| number_after(&statistics, &format!("{prefix}{key} ")).unwrap_or(0);
            let held = usage.saturating_sub(cache("active_file") + cache("inactive_file"));
            Some(limit.saturating_sub(held))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    });
    rooms.min()
}

/// The bytes that `ulimit -v` and `ulimit -d` leave.
pub(crate) fn ulimit_room() -> Option<u64> {
    let limits = read_to_string("/proc/self/limits").ok()?;
    let room = |(limit_key, usage_key)| {
        let limit = number_after(&limits, limit_key)?;
        let usage_kib = number_after(&read_to_string("/proc/self/status").ok()?, usage_key)?;
        let stacks =
            std::thread::available_parallelism().map_or(1, usize::from) as u64 * STACK_BYTES;
        Some(limit.saturating_sub(usage_kib * 1024 + stacks.min(limit / 4)))
    };
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .into_iter()
        .filter_map(room)
        .min()
}

/// The first word after `key` on the line that starts with it, if that is a number.
fn number_after(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_control_group_counts_and_its_page_cache_does_not() {
        let mount = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = mount.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        };
        write("job/step/memory.max", "max\n");
        write("job/memory.max", "1000\n");
        write("job/memory.current", "900\n");
        write("job/memory.stat", "anon 300\ninactive_file 400\nactive_file 200\n");
        assert_eq!(control_group_room(mount.path(), "0::/job/step\n"), Some(700));
        assert_eq!(control_group_room(mount.path(), "0::/\n"), None);

        // A container sees its own group at the root, whatever the host calls it.
        write("memory/memory.limit_in_bytes", "500\n");
        write("memory/memory.usage_in_bytes", "100\n");
        assert_eq!(control_group_room(mount.path(), "5:cpu:/\n4:memory:/docker/a\n"), Some(400));
    }
}
