//! What the operating system says of this process's memory.
//!
//! Searches charge the budget for their stores, but syntax trees, terms and tables are many small allocations that
//! nobody can count. A program that does nothing but answer puzzles can instead have its whole size watched.

use std::sync::{LazyLock, OnceLock};

use super::Limit;

/// Finding the default limit takes longer than solving a small puzzle, so this much is granted unasked.
const SURELY_AVAILABLE: u64 = 16 << 20;
/// A guarded process may pass its limit by this much, for its code, stacks and buffers.
const OVERHEAD: u64 = 20 << 20;
/// The address space that is always kept free, for what is allocated between two polls.
const LEAST_HEADROOM: u64 = 12 << 20;

/// Set if the process is guarded: its limit, or `None` for the default.
static GUARD: OnceLock<Option<u64>> = OnceLock::new();

/// Three quarters of what the process can still take, within its container and its `ulimit` if it has them.
static DEFAULT_LIMIT: LazyLock<u64> = LazyLock::new(|| available().min(*ADDRESS_SPACE) / 4 * 3);
static ADDRESS_SPACE: LazyLock<u64> = LazyLock::new(super::cpu::address_space_limit);

/// From now on, every budget also stops its work when the whole process outgrows this limit, or the default one.
pub fn guard_process(memory: Option<u64>) {
    GUARD.get_or_init(|| memory);
}

pub fn fits_default_limit(bytes: u64) -> bool {
    bytes <= SURELY_AVAILABLE || bytes <= *DEFAULT_LIMIT
}

/// Fails if the process is guarded, and has no room for so many more bytes. It takes about ten microseconds.
pub fn check_room(more: u64) -> Result<(), Limit> {
    let Some(limit) = GUARD.get() else { return Ok(()) };
    let Some(usage) = memory_stats::memory_stats() else { return Ok(()) };
    let (resident, mapped) = (usage.physical_mem as u64, usage.virtual_mem as u64);
    let wanted = resident.saturating_add(more).saturating_sub(OVERHEAD);
    let fits = limit.map_or_else(|| fits_default_limit(wanted), |limit| wanted <= limit);
    // An allocation that fails ends the process, so leave room for a large vector to double.
    let headroom = LEAST_HEADROOM.max(resident / 2);
    if fits && mapped.saturating_add(more).saturating_add(headroom) <= *ADDRESS_SPACE {
        Ok(())
    } else {
        Err(Limit::Memory)
    }
}

/// A platform that reports nothing gets no limit, rather than one of zero.
fn available() -> u64 {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let contained = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    let available = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(u64::MAX);
    contained.map_or(available, |limits| available.min(limits.total_memory.saturating_sub(limits.rss)))
}
