use std::fs::read_to_string;
use std::path::Path;

/// The bytes that this process can still take, as far as the system tells.
///
/// Only Linux is asked: there an allocation succeeds, and the process is killed when it uses it.
pub fn available_memory() -> Option<u64> {
    let free = read_to_string("/proc/meminfo").ok().and_then(|text| {
        let kilobytes = text.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
        Some(1024 * kilobytes.trim().trim_end_matches(" kB").parse::<u64>().ok()?)
    });
    let address_space = read_to_string("/proc/self/limits").ok().and_then(|text| {
        let limits = text.lines().find_map(|line| line.strip_prefix("Max address space"))?;
        limits.split_whitespace().next()?.parse().ok()
    });
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = group_limit(&groups, |path| read_to_string(path).ok());
    [free, address_space, group].into_iter().flatten().min()
}

/// The lowest limit of this process's control group and of those above it. A batch scheduler or
/// systemd sets it on a group far below the root.
fn group_limit(groups: &str, read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    groups.lines().filter_map(|line| hierarchy_limit(line, &read)).min()
}

/// The same for one line of `/proc/self/cgroup`, if its hierarchy controls memory.
fn hierarchy_limit(line: &str, read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    let (mount, file) = match controllers {
        "" => ("/sys/fs/cgroup", "memory.max"),
        _ if controllers.split(',').any(|controller| controller == "memory") => {
            ("/sys/fs/cgroup/memory", "memory.limit_in_bytes")
        }
        _ => return None,
    };
    let above = Path::new(group.trim_start_matches('/')).ancestors();
    above
        .filter_map(|group| read(&Path::new(mount).join(group).join(file))?.trim().parse().ok())
        .min()
}

#[test]
fn the_lowest_limit_above_a_process_counts() {
    let files = [
        ("/sys/fs/cgroup/memory.max", "9000\n"),
        ("/sys/fs/cgroup/jobs/memory.max", "500\n"),
        ("/sys/fs/cgroup/jobs/7/memory.max", "max\n"),
        ("/sys/fs/cgroup/others/memory.max", "1\n"),
        ("/sys/fs/cgroup/memory/jobs/7/memory.limit_in_bytes", "300\n"),
    ];
    let read = |path: &Path| Some(files.iter().find(|(name, _)| Path::new(name) == path)?.1.into());
    assert_eq!(group_limit("0::/jobs/7\n", read), Some(500));
    assert_eq!(group_limit("0::/\n", read), Some(9000));
    assert_eq!(group_limit("5:cpu:/others\n4:memory:/jobs/7\n", read), Some(300));
    assert_eq!(group_limit("5:cpu:/others\n", read), None);
}
