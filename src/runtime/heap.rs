//! Gets huge pages for the many small allocations of a large spec, whose page faults would take a fifth of its time.
//!
//! Once glibc has freed a large block, it takes the next one from its heap, and keeps those addresses when that is freed
//! too. So advice on the second block holds for whatever is allocated next. No page is touched here, so with another
//! allocator nothing is lost.

use std::sync::Once;

use super::{Budget, cpu};

/// Just under the largest block that glibc treats in this way.
const BLOCK: usize = 31 << 20;

/// Call this before ten megabytes or more are allocated in small parts. It acts once in a process, and only if there is room.
pub fn prepare_large_heap(budget: &Budget) {
    static ONCE: Once = Once::new();
    if ONCE.is_completed() || budget.charge(BLOCK as u64).is_err() {
        return;
    }
    ONCE.call_once(|| {
        for _ in 0..2 {
            let mut block = Vec::<u8>::new();
            if block.try_reserve_exact(BLOCK).is_ok() {
                cpu::prefer_huge_pages(&mut block);
            }
        }
    });
}
