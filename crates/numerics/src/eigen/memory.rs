use std::fs::read_to_string;

/// The bytes that this process can still take, as far as the system tells.
///
/// Only Linux is asked: there an allocation succeeds, and the process is killed when it uses it.
pub fn available_memory() -> Option<u64> {
    let number = |path: &str| read_to_string(path).ok()?.trim().parse::<u64>().ok();
    let free = read_to_string("/proc/meminfo").ok().and_then(|text| {
        let kilobytes = text.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
        Some(1024 * kilobytes.trim().trim_end_matches(" kB").parse::<u64>().ok()?)
    });
    let limits = [
        number("/sys/fs/cgroup/memory.max"),
        number("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
    ];
    limits.into_iter().chain([free]).flatten().min()
}
