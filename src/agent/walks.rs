//! The moves of the agent alone, grouped by their offsets, and the flood that closes over them.

use std::collections::BTreeMap;

use super::cells::{Cell, Cells, offset};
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
    pub fn new(walks: impl Iterator<Item = (Cell, Cell)>, level: Level) -> Self {
        let mut groups = BTreeMap::new();
        for (from, to) in walks.filter(|(from, to)| from != to) {
            let by = offset(from, to).unsigned_abs() as u32;
            let group = groups.entry(by).or_insert(Group { by, up: Cells::NONE, down: Cells::NONE });
            if to > from { group.up.insert(to) } else { group.down.insert(to) }
        }
        let are_reversible = groups.values().all(|group| *group == group.reversed());
        let (near, far) = groups.into_values().partition(|group| group.by < 64);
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

    #[inline(always)]
    fn spread_near(&self, cells: Cells<N>) -> Cells<N> {
        let mut spread = cells;
        for group in &self.near {
            spread |= cells.raised(group.by) & group.up | cells.lowered(group.by) & group.down;
        }
        spread
    }

    /// These cells, and those that are one walk on.
    #[inline]
    pub fn spread(&self, cells: Cells<N>) -> Cells<N> {
        let mut spread = self.spread_near(cells);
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
                move || loop {
                    let halfway = self.spread_near(reach) - blocked;
                    reach = self.spread_near(halfway) - blocked;
                    if reach.is_within(halfway) || enough.is_within(reach) {
                        return reach;
                    }
                },
            );
        }
        loop {
            let before = reach;
            reach = self.spread(before) - blocked;
            if reach == before {
                return reach;
            }
        }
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
