//! How much memory this process may use, and how much it does.

use std::fs;

use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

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

/// Only Linux keeps the peak. Elsewhere it is the present use.
pub fn peak() -> Option<u64> {
    let of_linux = || {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        Some(kilobytes.split_whitespace().next()?.parse::<u64>().ok()? << 10)
    };
    of_linux().or_else(|| memory_stats::memory_stats().map(|usage| usage.physical_mem as u64))
}

/// The memory of the machine or of this process's control group, and how much is unused.
fn machine() -> Option<(u64, u64)> {
    let mut system = System::new().ok()?;
    let own = sysinfo::get_current_pid().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let only_own = ProcessesToUpdate::Some(&[own]);
    system.refresh_processes_specifics(
        only_own,
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let group = system.process(own).and_then(Process::cgroup_limits);
    let total = group.map_or(system.total_memory(), |group| group.total_memory);
    (total > 0).then_some((total, system.available_memory()))
}

#[cfg(unix)]
pub fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).min()
}

#[cfg(not(unix))]
pub fn address_space() -> Option<u64> {
    None
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Within,
    Over,
    /// So far over that there is no waiting for the engines to stop.
    FarOver,
}

pub struct Allowance {
    bytes: u64,
    /// Where the system would soon end the process itself.
    brink: u64,
}

impl Allowance {
    pub fn new(given: Option<u64>) -> Self {
        const WHERE_UNKNOWN: u64 = 8 << 30;
        let machine = machine();
        let brink = machine.map_or(u64::MAX, |(total, _)| total / 10 * 9);
        let usual =
            || machine.map_or(WHERE_UNKNOWN / 2, |(total, unused)| (unused / 3 * 2).min(total / 2));
        // A table that doubles maps thrice its size for a moment, and the stacks are mapped too.
        let share = |bytes: u64| if given.is_some() { bytes / 10 * 9 } else { bytes / 4 };
        let bytes = given.unwrap_or_else(usual).min(brink);
        Self { bytes: bytes.min(address_space().map_or(u64::MAX, share)), brink }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// By what is resident. Most of what is only mapped, such as stacks, is never touched.
    pub fn usage(&self) -> Usage {
        match memory_stats::memory_stats().map_or(0, |used| used.physical_mem as u64) {
            used if used <= self.bytes => Usage::Within,
            used if used <= self.brink.min(self.bytes.saturating_add(self.bytes / 2)) => {
                Usage::Over
            }
            _ => Usage::FarOver,
        }
    }
}
