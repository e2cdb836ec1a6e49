use std::fs::read_to_string;
use std::path::Path;

/// Returns the bytes of memory that this process can still use, if the system reports a limit.
///
/// Only Linux is queried, because there an allocation succeeds and its use kills the process.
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

/// Returns the lowest memory limit of this process's control group and its ancestors. A batch
/// scheduler or systemd sets the limit on a group far below the root.
fn group_limit(groups: &str, read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    groups.lines().filter_map(|line| hierarchy_limit(line, &read)).min()
}

/// Returns the lowest memory limit for one line of `/proc/self/cgroup`, if that line has any.
fn hierarchy_limit(line: &str, read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    let (mount, file) = match controllers {
        "" => ("/sys/fs/cgroup", "memory.max"),
        _ if controllers.split(',').any(|controller| controller == "memory") => {
            ("/sys/fs/cgroup/memory", "memory.limit_in_bytes")
        }
        _ => return None,
    };
    let limit_of = |group| read(&Path::new(mount).join(group).join(file))?.trim().parse().ok();
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit_of).min()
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
