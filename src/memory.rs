//! Rejects work that would not fit in memory, before it starts.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::format_decimal;

/// A smaller request is not worth the system calls.
const MIN_CHECKED_BYTES: f64 = 16e6;

/// `subject` starts the message: "the data". Of `required_bytes`, `held_bytes` are allocated
/// already.
pub fn check_available(
    subject: &str,
    required_bytes: f64,
    held_bytes: f64,
    help: &str,
) -> Result<(), Fault> {
    let additional_bytes = required_bytes - held_bytes;
    if additional_bytes < MIN_CHECKED_BYTES {
        return Ok(());
    }
    let Some(available_bytes) = measure_available_bytes().filter(|&bytes| bytes < additional_bytes)
    else {
        return Ok(());
    };
    let [required, available] = [required_bytes, available_bytes + held_bytes].map(format_bytes);
    let message =
        format!("{subject} needs about {required} of memory, and only {available} is available");
    Err(Fault::new(ErrorCode::OutOfMemory, message).with_help(help))
}

/// The minimum of the system's free memory, and of what the process's cgroup and resource limits
/// leave.
fn measure_available_bytes() -> Option<f64> {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::everything());
    let mut system = System::new_with_specifics(memory).ok()?;
    let pid = sysinfo::get_current_pid().ok()?;
    let details = ProcessRefreshKind::nothing().with_memory();
    _ = system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
    let mut available_bytes = system.available_memory() + system.free_swap();
    if let Some(process) = system.process(pid) {
        // The kernel reclaims the page cache before it enforces the limit, so only the resident set
        // counts.
        let cgroup_bytes = process
            .cgroup_limits()
            .map(|limits| limits.total_memory.saturating_sub(limits.rss));
        let rlimit_bytes =
            get_address_space_limit().map(|limit| limit.saturating_sub(process.virtual_memory()));
        available_bytes = cgroup_bytes
            .into_iter()
            .chain(rlimit_bytes)
            .fold(available_bytes, u64::min);
    }
    Some(available_bytes as f64)
}

/// The lower of `ulimit -v` and `ulimit -d`, in bytes.
#[cfg(target_os = "linux")]
fn get_address_space_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data]
        .into_iter()
        .filter_map(|resource| getrlimit(resource).current)
        .min()
}

#[cfg(not(target_os = "linux"))]
fn get_address_space_limit() -> Option<u64> {
    None
}

fn format_bytes(bytes: f64) -> String {
    if bytes < 1e9 {
        format!("{} MB", format_decimal(bytes / 1e6, 0))
    } else {
        format!("{} GB", format_decimal(bytes / 1e9, 1))
    }
}
