//! What every phase runs under: limits on time and memory, threads, tuning, and the processor's vector instructions.

mod budget;
pub mod cpu;
mod fuel;
mod heap;
mod limits;
mod memo;
mod memory;
mod process;
mod recent;
mod tuning;

pub use budget::{Budget, Charge, Meter};
pub use fuel::Fuel;
pub use heap::prepare_large_heap;
pub use limits::{Limit, Limits, Progress};
pub use memo::memoised;
pub use memory::{HUGE_PAGE, List, Storage, Zeros};
pub use process::guard_process;
pub use recent::Recent;
pub use tuning::{Threshold, Tuning};
