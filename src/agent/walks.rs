//! The moves of the agent alone, grouped by their offsets, and the flood that closes over them.

use itertools::Itertools;

use super::cells::{Cell, Cells};
use crate::runtime::cpu::Level;

/// The walks that add an offset to the agent's cell or take it away, each by the cells that they enter.
#[derive(Clone, PartialEq)]
struct Group<const N: usize> {
    by: u32,
    up: Cells<N>,
    down: Cells<N>,
}

#[derive(Clone)]
pub struct Walks<const N: usize> {
    /// Those that stay within a word's length, and the rest, which are slower.
    near: Vec<Group<N>>,
    far: Vec<Group<N>>,
    /// Whether every walk can be undone.
    pub are_reversible: bool,
    level: Level,
    floods: std::cell::Cell<u64>,
}

impl<const N: usize> Group<N> {
    fn reversed(&self) -> Self {
        let by = self.by as isize;
        Self { by: self.by, up: self.down.shifted(by), down: self.up.shifted(-by) }
    }
}

impl<const N: usize> Walks<N> {
    pub fn new(walks: &[(Cell, Cell)], level: Level) -> Self {
        let offsets = offsets(walks);
        let none = |&by: &usize| Group { by: by as u32, up: Cells::NONE, down: Cells::NONE };
        let mut groups = offsets.iter().map(none).collect_vec();
        for &(from, to) in walks {
            let Ok(group) = offsets.binary_search(&from.abs_diff(to)) else { continue };
            if to > from { groups[group].up.insert(to) } else { groups[group].down.insert(to) }
        }
        let are_reversible = groups.iter().all(|group| *group == group.reversed());
        let (near, far) = groups.into_iter().partition(|group| group.by < 64);
        Self { near, far, are_reversible, level, floods: 0.into() }
    }

    pub fn reversed(&self) -> Self {
        let [near, far] = [&self.near, &self.far].map(|groups| groups.iter().map(Group::reversed).collect());
        Self { near, far, floods: 0.into(), ..*self }
    }

    /// How many floods it has made, which is the measure of effort.
    pub fn floods(&self) -> u64 {
        self.floods.get()
    }

    /// The shifts in one step of a flood.
    pub fn groups(&self) -> usize {
        self.near.len() + self.far.len()
    }

    /// These cells, and those that are one walk on.
    #[inline(always)]
    pub fn spread(&self, cells: Cells<N>) -> Cells<N> {
        let mut spread = cells | stepped(&self.near, cells, Cells::raised, Cells::lowered);
        for group in &self.far {
            spread |= cells.shifted(group.by as isize) & group.up | cells.shifted(-(group.by as isize)) & group.down;
        }
        spread
    }

    /// Every cell that the agent can walk to from one of `seeds`.
    #[inline]
    pub fn flood(&self, seeds: Cells<N>, blocked: Cells<N>) -> Cells<N> {
        self.flood_towards(seeds, blocked, !Cells::NONE)
    }

    /// The same, but it may stop once it has all of `enough`.
    pub fn flood_towards(&self, seeds: Cells<N>, blocked: Cells<N>, enough: Cells<N>) -> Cells<N> {
        self.floods.set(self.floods.get() + 1);
        let mut reach = seeds - blocked;
        if self.far.is_empty() {
            return self.level.run(
                #[inline(always)]
                move || match &self.near[..] {
                    // A grid's masks then stay in registers.
                    [a, b] => flood_near(&[a.clone(), b.clone()], reach, blocked, enough),
                    near => flood_near(near, reach, blocked, enough),
                },
            );
        }
        loop {
            let before = reach;
            reach = self.spread(before) - blocked;
            if reach == before || enough.is_within(reach) {
                return reach;
            }
        }
    }

    /// The agent's reach once it has moved a token to a cell. `before` is its reach until then, or no cell
    /// if walks may not join all of that. `room` remembers its reach without the token.
    ///
    /// Where walks can be undone, the flood is short if the token has left the reach alone or can be walked round.
    #[inline(always)]
    pub fn reach_beside(
        &self,
        (token, agent): (Cell, Cell),
        others: Cells<N>,
        before: Cells<N>,
        room: &mut Cells<N>,
    ) -> Cells<N> {
        let (token, seed) = (Cells::one(token), Cells::one(agent));
        if !self.are_reversible {
            return self.flood(seed, others | token);
        }
        let joined = if self.spread(seed).meets(before) { seed | before } else { seed };
        if !joined.meets(token) && joined != seed {
            return self.flood(joined, others | token);
        }
        let around = self.spread(token) - token - others;
        let reach = self.flood_towards(seed, others | token, around);
        if !around.is_within(reach) {
            return reach;
        }
        if !room.has(agent) {
            *room = self.flood(joined, others);
        }
        *room - token
    }

    /// Notes the fewest walks from a cell to each of `sought` that the agent can reach, and gives those.
    pub fn measure(&self, from: Cell, blocked: Cells<N>, sought: Cells<N>, walks_to: &mut [u16]) -> Cells<N> {
        self.floods.set(self.floods.get() + 2);
        self.level.run(
            #[inline(always)]
            move || {
                let (mut before, mut within, mut walks) = (Cells::NONE, Cells::one(from), 0);
                loop {
                    if (within - before).meets(sought) {
                        ((within - before) & sought).iter().for_each(|cell| walks_to[cell] = walks);
                    }
                    if sought.is_within(within) || within.is_within(before) {
                        return sought & within;
                    }
                    (before, within, walks) = (within, self.spread(within) - blocked, walks + 1);
                }
            },
        )
    }

    /// Splits cells into the parts that walks join.
    pub fn regions(&self, mut cells: Cells<N>) -> impl Iterator<Item = Cells<N>> {
        std::iter::from_fn(move || {
            let region = self.flood_towards(Cells::one(cells.first()?), !cells, cells);
            cells -= region;
            Some(region)
        })
    }
}

/// How far apart the ends of some steps are, in rising order. A step that stays in its cell does not count.
pub fn offsets(steps: &[(Cell, Cell)]) -> Vec<usize> {
    steps.iter().map(|(from, to)| from.abs_diff(*to)).filter(|&by| by > 0).sorted_unstable().dedup().collect()
}

/// The cells that one walk leads to, by the given shifts.
#[inline(always)]
fn stepped<const N: usize>(
    groups: &[Group<N>],
    cells: Cells<N>,
    raised: impl Fn(Cells<N>, u32) -> Cells<N>,
    lowered: impl Fn(Cells<N>, u32) -> Cells<N>,
) -> Cells<N> {
    let mut stepped = Cells::NONE;
    for group in groups {
        stepped |= raised(cells, group.by) & group.up | lowered(cells, group.by) & group.down;
    }
    stepped
}

/// Carrying bits from word to word is the slow part of a step, so it is done once in three steps, and alongside them.
#[inline(always)]
fn flood_near<const N: usize>(
    groups: &[Group<N>],
    mut reach: Cells<N>,
    blocked: Cells<N>,
    enough: Cells<N>,
) -> Cells<N> {
    loop {
        let (before, carried) = (reach, stepped(groups, reach, Cells::carried_up, Cells::carried_down));
        for _ in 0..3 {
            reach |= stepped(groups, reach, Cells::raised_in_words, Cells::lowered_in_words) - blocked;
        }
        reach |= carried - blocked;
        if reach.is_within(before) || enough.is_within(reach) {
            return reach;
        }
    }
}
