//! Runs a command's jobs: side by side, each in its own time, and until Ctrl-C.

pub mod allowance;
pub mod batch;
pub mod interrupt;

use std::thread;

/// As much as the main thread has, so that nothing works there and fails on another thread.
const STACK_BYTES: usize = 8 << 20;

/// A thread that may compile or search a puzzle.
pub fn thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}
