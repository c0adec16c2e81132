//! How much memory this process may use, and how much it does.

use std::fs;

/// Reads `200M`, `1.5G` or a number of bytes.
pub fn size(text: &str) -> Result<u64, String> {
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let unit = unit.to_uppercase();
    let power = ["", "K", "M", "G", "T"].iter().position(|prefix| {
        ["", "B", "IB"].iter().any(|suffix| unit == format!("{prefix}{suffix}"))
    });
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| number * 1024_f64.powi(power as i32));
    bytes
        .filter(|bytes| *bytes >= f64::from(1 << 20))
        .map(|bytes| bytes as u64)
        .ok_or_else(|| "this must be a size of at least 1M, such as 200M or 2G".to_owned())
}

/// The number after `key` in one of Linux's lists of kilobytes, as bytes.
fn kilobytes(path: &str, key: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    let number = text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?;
    number.parse::<u64>().ok().map(|kilobytes| kilobytes << 10)
}

pub fn peak() -> Option<u64> {
    kilobytes("/proc/self/status", "VmHWM:")
        .or_else(|| memory_stats::memory_stats().map(|usage| usage.physical_mem as u64))
}

/// The least limit of this process's control group and those above it.
fn control_group_limit() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let own = groups.lines().find_map(|line| line.strip_prefix("0::")).unwrap_or("/");
    let files = std::path::Path::new(own)
        .ancestors()
        .map(|group| format!("/sys/fs/cgroup{}/memory.max", group.display()));
    let files = files.chain(["/sys/fs/cgroup/memory/memory.limit_in_bytes".to_owned()]);
    files.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

pub struct Allowance {
    resident: u64,
    /// Under `ulimit -v`, what may be mapped. A table that doubles needs thrice its size for a moment.
    mapped: Option<u64>,
}

impl Allowance {
    pub fn new(given: Option<u64>) -> Self {
        const WHERE_UNKNOWN: u64 = 8 << 30;
        let available = || {
            kilobytes("/proc/meminfo", "MemTotal:")
                .into_iter()
                .chain(control_group_limit())
                .min()
                .unwrap_or(WHERE_UNKNOWN)
        };
        Self {
            resident: given.unwrap_or_else(|| available() / 2),
            mapped: address_space().map(|bytes| bytes / 3),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.resident.min(self.mapped.unwrap_or(u64::MAX))
    }

    pub fn is_exceeded(&self) -> bool {
        memory_stats::memory_stats().is_some_and(|usage| {
            // Stacks and arenas are mapped from the start, and do not grow.
            let is_growing = usage.physical_mem as u64 > self.bytes() / 4;
            usage.physical_mem as u64 > self.resident
                || is_growing && self.mapped.is_some_and(|mapped| usage.virtual_mem as u64 > mapped)
        })
    }
}
