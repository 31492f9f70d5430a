//! A node of the search, and the ways in which its options are taken and dropped.

use super::bits::Bits;
use super::derive::{Cliques, Part, Sum};
use crate::runtime::cpu::ones;

/// A set of options, and what may still be added to it.
#[derive(Clone)]
pub struct Node {
    pub taken: Bits,
    pub live: Bits,
    /// The items that no option taken is in.
    pub open: Bits,
    /// The options that were live when the tests were last applied.
    pub checked: Option<Bits>,
}

impl Node {
    /// One that has taken none of so many options, and has no item yet.
    pub fn new(live: Bits, options: usize, cliques: &Cliques) -> Self {
        Self { taken: Bits::none(options), live, open: Bits::none(cliques.len()), checked: None }
    }

    #[inline(always)]
    pub fn take(&mut self, option: usize, cliques: &Cliques) {
        self.taken.insert(option);
        self.live.remove(option);
        for &clique in cliques.of_option(option) {
            self.live.remove_all(cliques.mask(clique as usize));
            self.open.remove(clique as usize);
        }
    }

    pub fn with(&self, option: usize, cliques: &Cliques) -> Self {
        let mut child = self.clone();
        child.take(option, cliques);
        child
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(self.live.words()) * 3 + size_of_val(self.open.words())
    }

    /// Takes the only option of an item until none has just one. Gives the scarcest item, if any is open.
    #[inline(always)]
    pub fn take_forced(&mut self, cliques: &Cliques, work: &mut u64) -> Option<Option<usize>> {
        loop {
            let (mut scarcest, mut has_taken) = (u64::MAX, false);
            for place in 0..self.open.words().len() {
                for item in ones(self.open.words()[place]).map(|bit| 64 * place + bit) {
                    let mask = cliques.mask(item);
                    *work += 2 + mask.size() as u64 / 2;
                    let count = self.live.count_in(mask);
                    if count <= 1 {
                        // An option taken since this word was read may have covered it.
                        if !self.open.has(item) {
                            continue;
                        }
                        let only = self.live.among(mask).next()?;
                        self.take(only, cliques);
                        has_taken = true;
                    } else {
                        scarcest = scarcest.min((count as u64) << 32 | item as u64);
                    }
                }
            }
            if !has_taken {
                return Some((scarcest != u64::MAX).then_some(scarcest as u32 as usize));
            }
        }
    }

    pub fn added_to(&self, sum: &Sum) -> i64 {
        sum.weights.iter().filter(|weight| self.taken.has(weight.0)).map(|weight| weight.1).sum()
    }

    /// Drops the options with which some parts cannot add from `need` to `room`, and makes an item of each part that
    /// they cannot do without. Gives how much more than the need they could add.
    pub fn keep_within(&mut self, parts: &[Part], need: i64, room: i64) -> Option<i64> {
        let span = |node: &Self, part: &Part| {
            let live = part.weights.iter().filter(|weight| node.live.has(weight.0));
            let (least, most) = live.fold((i64::MAX, 0), |(least, most), it| (least.min(it.1), most.max(it.1)));
            (if node.open.has(part.clique) { least.min(most) } else { 0 }, most)
        };
        let spans = parts.iter().map(|part| span(self, part));
        let (least, most) = spans.fold((0, 0), |total, span| (total.0 + span.0, total.1 + span.1));
        if least > room || most < need {
            return None;
        }
        for part in parts.iter().filter(|part| part.heaviest > (room - least).min(most - need)) {
            let own = span(self, part);
            let fitting = need - (most - own.1)..=room - (least - own.0);
            for &(option, _) in part.weights.iter().filter(|weight| !fitting.contains(&weight.1)) {
                self.live.remove(option);
            }
            if *fitting.start() > 0 {
                self.open.insert(part.clique);
            }
        }
        Some(most - need)
    }
}
