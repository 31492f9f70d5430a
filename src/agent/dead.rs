//! Finds positions that have no solution, by showing that a few of their tokens alone have none.
//!
//! Sound: a move wants other cells vacant and never occupied. So a solution is still one when some tokens are left out,
//! if the agent may stride where it pushed them. It is also still one when each token may move and rest as any kind may.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::cells::Cells;
use super::side::Side;
use super::tokens::Position;
use crate::runtime::{Budget, Charge, Limit};

/// The search of one fence gives up after so many patterns. Ten times as many solve no more levels.
const PATIENCE: usize = 100;
/// What is remembered is forgotten when it takes this much.
const MOST_BYTES: usize = 32 << 20;
/// On a board this wide, a pattern can take long enough to look at the clock.
const FEWEST_WORDS_TO_POLL: usize = 16;

/// Takes away every token that can move, until none can. The rest never will: the first of them to move would have been
/// movable with all the others gone.
pub fn frozen<const N: usize>(side: &Side<N>, mut tokens: Cells<N>, mut reach: Cells<N>) -> Cells<N> {
    side.game.level.run(
        #[inline(always)]
        move || {
            // The reach is widened only when the tokens have stopped going without that.
            let mut is_flooded = false;
            while !tokens.is_empty() {
                let movable = side.movable(tokens, reach);
                if !movable.is_empty() {
                    (tokens, reach, is_flooded) = (tokens - movable, reach | movable, false);
                } else if is_flooded {
                    break;
                } else {
                    (reach, is_flooded) = (side.game.strides.flood(reach, tokens), true);
                }
            }
            tokens
        },
    )
}

pub fn has_frozen_token<const N: usize>(side: &Side<N>, position: &Position<N>) -> bool {
    frozen(side, position.tokens.cells, position.reach).meets(side.game.misplaced(&position.tokens))
}

/// Some tokens, whatever their kinds, and the agent's reach among them.
type Pattern<const N: usize> = (Cells<N>, Cells<N>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Dead,
    /// Not shown to be dead.
    Open,
    Queued,
}

/// The patterns that have been searched on one side.
pub struct Patterns<'a, const N: usize> {
    fates: IndexMap<Pattern<N>, Fate, FixedState>,
    /// How many patterns the charge covers.
    charged: usize,
    charge: Charge<'a>,
}

impl<'a, const N: usize> Patterns<'a, N> {
    const BYTES_EACH: usize = size_of::<Pattern<N>>() + 32;

    pub fn new(budget: &'a Budget) -> Self {
        Self { fates: IndexMap::default(), charged: 0, charge: budget.no_charge() }
    }

    pub fn is_dead(&mut self, side: &Side<N>, position: &Position<N>) -> Result<bool, Limit> {
        Ok(has_frozen_token(side, position) || self.has_dead_fence(side, position)?)
    }

    /// Whether the tokens round some region that the agent is shut out of can neither open it nor come to rest.
    pub fn has_dead_fence(&mut self, side: &Side<N>, position: &Position<N>) -> Result<bool, Limit> {
        let (strides, tokens) = (&side.game.strides, position.tokens.cells);
        for region in strides.regions(side.game.floor - tokens - position.reach) {
            let fence = fence(side, tokens, region);
            if !fence.is_within(side.all_rests)
                && self.fate(side, (fence, strides.flood(position.reach, fence)))? == Fate::Dead
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fate(&mut self, side: &Side<N>, pattern: Pattern<N>) -> Result<Fate, Limit> {
        if let Some(&fate) = self.fates.get(&pattern) {
            return Ok(fate);
        }
        if self.fates.len() * Self::BYTES_EACH > MOST_BYTES {
            self.fates.clear();
        }
        let first = self.fates.len();
        if first + PATIENCE >= self.charged {
            let more = self.charged.max(PATIENCE + 1);
            self.charge.add((more * Self::BYTES_EACH) as u64)?;
            self.charged += more;
        }
        self.fates.insert(pattern, Fate::Queued);
        if self.runs_dry(side, first)? {
            self.fates[first..].values_mut().for_each(|fate| *fate = Fate::Dead);
        } else {
            self.fates.truncate(first + 1);
            self.fates[first] = Fate::Open;
        }
        Ok(self.fates[first])
    }

    /// Searches breadth first from a queued pattern, and drops each token that leaves the fence. If no pattern that it
    /// meets has all of its tokens at rest, and each leads only to others or to dead ones, then all are dead.
    fn runs_dry(&mut self, side: &Side<N>, first: usize) -> Result<bool, Limit> {
        let (strides, mut next) = (&side.game.strides, first);
        while let Some((&(before, reach), _)) = self.fates.get_index(next) {
            self.charge.poll_if(N >= FEWEST_WORDS_TO_POLL)?;
            for push in &side.all_pushes {
                for from in push.movable(before, reach).iter() {
                    let (_, to, lands) = push.cells(from);
                    let tokens = before.moved(from, to);
                    let reach = strides.flood(Cells::one(lands), tokens);
                    let frozen = frozen(side, tokens, reach);
                    if !frozen.is_within(side.all_rests) {
                        continue;
                    }
                    let kept = fence(side, tokens, side.game.floor - tokens - reach) | frozen;
                    if kept.is_within(side.all_rests) || self.fates.len() > first + PATIENCE {
                        return Ok(false);
                    }
                    let reach = if kept == tokens { reach } else { strides.flood(reach, kept) };
                    if *self.fates.entry((kept, reach)).or_insert(Fate::Queued) == Fate::Open {
                        return Ok(false);
                    }
                }
            }
            next += 1;
        }
        Ok(true)
    }
}

/// The tokens beside a region, and the tokens beside those.
fn fence<const N: usize>(side: &Side<N>, tokens: Cells<N>, region: Cells<N>) -> Cells<N> {
    let strides = &side.game.strides;
    tokens & strides.spread(tokens & strides.spread(region))
}
