//! Finds a *PI-corral*: a region that the agent is shut out of and that the goal needs opened, whose fence of tokens can
//! only be pushed inward, and can be now. To do that before anything else loses nothing in the classic game. It is not
//! shown for every kind of push, so a search that keeps to corrals proves nothing.

use super::cells::Cells;
use super::game::Push;
use super::side::Side;
use super::tokens::Position;

/// The smallest such fence.
pub fn forced_fence<const N: usize>(side: &Side<N>, Position { tokens, reach }: &Position<N>) -> Option<Cells<N>> {
    let (game, shut) = (&side.game, side.game.floor - tokens.cells - *reach);
    let misplaced = game.misplaced(tokens);
    let fence = |region: Cells<N>| {
        let fence = tokens.cells & game.strides.spread(region);
        if !fence.meets(misplaced) && !region.meets(game.wanted.cells) {
            return None;
        }
        let outside = game.strides.flood(*reach, fence);
        let is_forced = |push: &Push<N>| {
            push.movable(fence, outside).is_within(push.movable(tokens.cells, *reach) - outside.shifted(-push.to))
        };
        side.all_pushes.iter().all(is_forced).then_some(fence)
    };
    game.strides.regions(shut).chain([shut]).filter_map(fence).min_by_key(|fence| fence.len())
}
