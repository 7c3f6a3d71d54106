//! The time that a node goes by.

use std::time::Duration;

use hustings_core::Micros;

/// It runs on while the machine sleeps, or frames recorded meanwhile would look fresh on waking.
#[cfg(target_os = "linux")]
fn uptime() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::Boottime).try_into().unwrap_or_default()
}

#[cfg(not(target_os = "linux"))]
fn uptime() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}

pub(crate) fn now() -> Micros {
    Micros(uptime().as_micros() as u64)
}
