//! What makes one position look better than another. It only guides the search, so none of it needs to be exact.

use smallvec::{SmallVec, smallvec};

use super::cells::Cells;
use super::side::Side;
use super::style::Style;
use super::tokens::Position;
use crate::runtime::Limit;

/// On a wider board, finding what each cell cuts off takes longer than it saves.
const MOST_WORDS_FOR_SHADOWS: usize = 8;

/// Counts of which less is better.
#[derive(Clone, Copy, Default)]
pub struct Features {
    /// The stages of the packing order that are still to come.
    stages: usize,
    /// The regions that the agent is shut out of.
    regions: usize,
    /// The tokens with no clear way to a target.
    stuck: usize,
    /// When unpacking: the tokens that have not left their cells.
    unmoved: usize,
    /// The tokens that cut another off from every target.
    blockers: usize,
    /// The pushes that the tokens would need if each were alone.
    distance: usize,
}

impl Features {
    pub const COUNTS: usize = 5;

    /// `order` is the packing order, from the goal back.
    pub fn of<const N: usize>(
        side: &mut Side<N>,
        order: &[Position<N>],
        position: &Position<N>,
        style: &Style,
    ) -> Result<Self, Limit> {
        let Position { tokens, reach } = position;
        let is_reached = |stage: &Position<N>| tokens.includes(&stage.tokens) && stage.reach.meets(*reach);
        let stage = order.iter().position(is_reached).unwrap_or(order.len() - 1);
        let packed = tokens.shared_with(&order[stage].tokens);
        let mut loose = tokens.cells - packed;
        let mut stages = stage + (order[stage].tokens.cells - packed).len();
        if side.game.wanted.cells.is_empty() {
            loose = side.game.misplaced(tokens);
            stages = loose.len();
        }
        let stuck = if style.counts_stuck { stuck(side, loose, *reach).len() } else { 0 };
        let mut features = Self { stages, regions: side.regions(position), stuck, ..Self::default() };
        for cell in loose.iter() {
            features.distance += usize::from(side.distances[tokens.kind(cell)][cell]);
            features.blockers += usize::from(N <= MOST_WORDS_FOR_SHADOWS && side.cuts_off(cell, loose)?);
        }
        Ok(features)
    }

    /// For the backward search that finds a packing order, in which tokens vanish.
    pub fn of_unpacking<const N: usize>(side: &mut Side<N>, position: &Position<N>, style: &Style) -> Self {
        let tokens = position.tokens.cells;
        let unmoved = if style.counts_unmoved { (tokens & side.game.start.cells).len() } else { 0 };
        let (regions, stuck) = (side.regions(position), stuck(side, tokens, position.reach).len());
        Self { stages: tokens.len(), regions, stuck, unmoved, ..Self::default() }
    }

    pub fn counts(&self) -> [u8; Self::COUNTS] {
        [self.stages, self.regions, self.stuck, self.unmoved, self.blockers].map(|count| count.min(255) as u8)
    }

    /// The weights are those that solved most of the classic levels.
    pub fn score(&self, style: &Style) -> i32 {
        let Self { stages, regions, stuck, unmoved, blockers, distance } = self;
        (1000 * (stages + unmoved) + style.per_region * regions + 600 * stuck + style.per_blocker * blockers + distance)
            as i32
    }
}

/// Takes away every token that has a clear way to a target, until none has. A token never stands in its own way here.
fn stuck<const N: usize>(side: &Side<N>, mut tokens: Cells<N>, mut reach: Cells<N>) -> Cells<N> {
    let wanted = side.game.wanted.cells;
    let mut clear = if wanted.is_empty() { side.all_rests } else { wanted };
    // For each push that can follow itself: the cells that are clear once the agent stands ready for it.
    let mut once_ready: SmallVec<[Cells<N>; 4]> = smallvec![Cells::NONE; side.all_pushes.len()];
    let once_ready = &mut once_ready[..];
    side.game.level.run(
        #[inline(always)]
        move || loop {
            let gone = tokens & clear;
            tokens -= gone;
            if tokens.is_empty() {
                return tokens;
            }
            if !gone.is_empty() {
                reach = side.game.strides.flood(reach | gone, tokens);
            }
            let mut news = Cells::NONE;
            for (push, once_ready) in side.all_pushes.iter().zip(&mut *once_ready) {
                let mut from = push.from & ((clear | *once_ready) - tokens).shifted(-push.to);
                if push.lands != 0 {
                    from -= tokens.shifted(-push.lands);
                }
                if push.lands - push.to == push.stands {
                    news |= from - *once_ready;
                    *once_ready = from;
                }
                let ready = from & reach.shifted(-push.stands);
                news |= ready - clear;
                clear |= ready;
            }
            if news.is_empty() {
                return tokens;
            }
        },
    )
}
