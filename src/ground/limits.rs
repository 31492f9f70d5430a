//! The language's limits.

use crate::diagnostic::{Mistake, Span};

pub(super) const MAX_CELLS: usize = 16_384;
pub(super) const MAX_BITS: u64 = 65_536;
pub(super) const MAX_VALUES: u64 = 1 << 32;
pub(super) const MAX_MEMBERS: u64 = 2_000_000;
pub(super) const MAX_INSTANCES: u64 = 2_000_000;
pub(super) const MAX_STEPS: u64 = 200_000_000;
/// Sharing makes a term quick to build, but to evaluate it is to write it out.
pub(super) const MAX_PARTS: u64 = 50_000_000;

/// Terms are evaluated and dropped recursively, so `let` and long products may not deepen them without end.
pub(super) const MAX_TERM_DEPTH: usize = 256;
/// Each use of a `let` copies its term, so a few lines could double it past any memory.
pub(super) const MAX_NAMED_TERM: usize = 500_000;

pub(super) fn too_many_members(span: Span) -> Mistake {
    Mistake::past(span, "this list would have more members", MAX_MEMBERS)
}

pub(super) fn too_many_instances(span: Span) -> Mistake {
    Mistake::past(span, "the moves would have more instances", MAX_INSTANCES)
        .help("a move has one instance for each choice of its `for` names and matched cells")
}

pub(super) fn too_many_cells(span: Span) -> Mistake {
    Mistake::past(span, "this puzzle would have more cells", MAX_CELLS)
}
