//! One puzzle's share of `--time-limit`, which compiling it and each of its searches draw on in turn.

use std::time::Instant;

use crate::Limits;

#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    limits: &'a Limits,
    began: Instant,
}

impl<'a> Allowance<'a> {
    pub fn start(limits: &'a Limits) -> Self {
        Self { limits, began: Instant::now() }
    }

    /// The limits for a search that begins now.
    pub fn left(self) -> Limits {
        Limits { time: self.limits.time.map(|time| time.saturating_sub(self.began.elapsed())), ..self.limits.clone() }
    }
}
