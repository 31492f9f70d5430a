//! Rearranges a long row of bits, one bit at a time.

use crate::runtime::cpu::ones;

/// Adds to a row of so many bits those of another, each moved to its `target`; `source` must be the inverse of that.
/// It sends the bits that are set, or fetches those that are missing, whichever are fewer.
#[inline(always)]
pub fn add(
    into: &mut [u64],
    from: &[u64],
    bits: usize,
    target: impl Fn(usize) -> usize,
    source: impl Fn(usize) -> usize,
) {
    if count(from) + count(into) < bits {
        for (&word, first) in from.iter().zip((0..).step_by(64)) {
            for bit in ones(word) {
                let target = target(first + bit);
                into[target / 64] |= 1 << (target % 64);
            }
        }
        return;
    }
    for (word, first) in into.iter_mut().zip((0..bits).step_by(64)) {
        let fetched = |bit: usize| {
            let source = source(first + bit);
            (from[source / 64] >> (source % 64) & 1) << bit
        };
        *word |= ones(!*word & u64::MAX >> (first + 64).saturating_sub(bits)).fold(0, |all, bit| all | fetched(bit));
    }
}

/// How many bits are set.
#[inline(always)]
pub fn count(row: &[u64]) -> usize {
    row.iter().map(|word| word.count_ones() as usize).sum()
}
