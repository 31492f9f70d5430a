//! What makes one position look better than another. It only guides the search, so none of it needs to be exact.

use smallvec::{SmallVec, smallvec};

use super::cells::Cells;
use super::side::Side;
use super::tokens::Position;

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
    pub fn of<const N: usize>(side: &mut Side<N>, order: &[Position<N>], position: &Position<N>) -> Self {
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
        let mut features = Self { stages, ..Self::of_room(side, position, loose) };
        for cell in loose.iter() {
            features.distance += usize::from(side.distances[tokens.kind(cell)][cell]);
            features.blockers += usize::from(N <= MOST_WORDS_FOR_SHADOWS && side.shadow(cell).meets(loose));
        }
        features
    }

    /// For the backward search that finds a packing order, in which tokens vanish.
    pub fn of_unpacking<const N: usize>(side: &Side<N>, position: &Position<N>, counts_unmoved: bool) -> Self {
        let tokens = position.tokens.cells;
        let unmoved = if counts_unmoved { (tokens & side.game.start.cells).len() } else { 0 };
        Self { stages: tokens.len(), unmoved, ..Self::of_room(side, position, tokens) }
    }

    fn of_room<const N: usize>(side: &Side<N>, position: &Position<N>, loose: Cells<N>) -> Self {
        let shut = side.game.floor - position.tokens.cells - position.reach;
        let regions = side.game.strides.regions(shut).count();
        Self { regions, stuck: stuck(side, loose, position.reach).len(), ..Self::default() }
    }

    pub fn counts(&self) -> [u8; Self::COUNTS] {
        [self.stages, self.regions, self.stuck, self.unmoved, self.blockers].map(|count| count.min(255) as u8)
    }

    /// The weights are those that solved most of the classic levels.
    pub fn score(&self) -> i32 {
        let Self { stages, regions, stuck, unmoved, blockers, distance } = self;
        (1000 * (stages + unmoved) + 1200 * regions + 600 * stuck + 30 * blockers + distance) as i32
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
