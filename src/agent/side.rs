//! One direction of a game, with what a lone token can do in it.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::cells::{Cell, Cells};
use super::game::{Game, Push};
use super::reading::Move;
use super::tokens::{Kind, Position};
use super::tour::Tour;
use crate::runtime::{Budget, Limit};

/// The distance of a token that can reach no cell that wants it.
pub const FAR: u16 = 1000;
/// Most moves leave the regions as they were, so a small cache saves most floods.
const REMEMBERED_REGIONS: usize = 512;

pub struct Side<'a, const N: usize> {
    pub game: Game<N>,
    back: Game<N>,
    /// For each kind, the pushes that do not end on a dead cell; and those of all kinds together.
    ///
    /// A cell is dead if a token there cannot come to rest even on an empty board. Sound: other tokens only hinder it.
    pub pushes: Vec<Vec<Push<N>>>,
    pub all_pushes: Vec<Push<N>>,
    /// The cells in which a token of some kind may rest.
    pub all_rests: Cells<N>,
    /// For each kind, the cells that want it, or else those where it may rest; and each cell's pushes to the nearest.
    targets: Vec<Cells<N>>,
    pub distances: Vec<Vec<u16>>,
    /// For each cell, the cells that a token there cuts off from their targets. Each is found when first needed.
    shadows: Vec<Option<Cells<N>>>,
    /// The regions of some sets of cells that were asked about, each in the slot that its hash gives.
    regions: Vec<(Cells<N>, usize)>,
    tour: Tour<'a, N>,
}

impl<'a, const N: usize> Side<'a, N> {
    pub fn new(game: Game<N>, budget: &'a Budget) -> Result<Self, Limit> {
        let mut side = Self {
            back: game.reversed(),
            pushes: Vec::new(),
            all_pushes: Vec::new(),
            all_rests: game.rests.iter().fold(Cells::NONE, |all, &rests| all | rests),
            targets: Vec::new(),
            distances: Vec::new(),
            shadows: vec![None; 64 * N],
            regions: vec![(Cells::NONE, 0); REMEMBERED_REGIONS],
            tour: Tour::new(budget)?,
            game,
        };
        for (kind, rests) in side.game.rests.clone().into_iter().enumerate() {
            let live = side.tour_back(kind, rests, Cells::NONE)?;
            let spared = |push: &Push<N>| Push { from: push.from & live.shifted(-push.to), ..*push };
            side.pushes.push(side.game.pushes[kind].iter().map(spared).collect());
            side.pushes[kind].iter().for_each(|push| push.merge_into(&mut side.all_pushes));

            let wanted = side.game.wanted.of_kind(kind);
            side.targets.push(if wanted.is_empty() { rests } else { wanted });
            let distances = side.distances_to(kind, side.targets[kind])?;
            side.distances.push(distances);
        }
        Ok(side)
    }

    /// The cells from which a token can be brought to one of `targets`.
    fn tour_back(&mut self, kind: Kind, targets: Cells<N>, blocked: Cells<N>) -> Result<Cells<N>, Limit> {
        let back = &self.back;
        self.tour.make(&back.strides, &back.pushes[kind], targets - blocked, (back.floor - blocked, false), blocked)?;
        Ok(self.tour.cells)
    }

    /// For each cell, the fewest pushes that bring a lone token from there to one of `targets`.
    pub fn distances_to(&mut self, kind: Kind, targets: Cells<N>) -> Result<Vec<u16>, Limit> {
        self.tour_back(kind, targets, Cells::NONE)?;
        let mut distances = vec![FAR; 64 * N];
        self.tour.stops.iter().rev().for_each(|stop| distances[stop.cell] = stop.pushes.min((FAR - 1).into()) as u16);
        Ok(distances)
    }

    /// Whether a token in a cell cuts one of some others off from every target.
    #[inline]
    pub fn cuts_off(&mut self, cell: Cell, others: Cells<N>) -> Result<bool, Limit> {
        match self.shadows[cell] {
            Some(shadow) => Ok(shadow.meets(others)),
            None => Ok(self.find_shadow(cell)?.meets(others)),
        }
    }

    #[cold]
    fn find_shadow(&mut self, cell: Cell) -> Result<Cells<N>, Limit> {
        let mut shadow = self.game.floor - Cells::one(cell);
        for kind in 0..self.targets.len() {
            shadow -= self.tour_back(kind, self.targets[kind], Cells::one(cell))?;
        }
        Ok(*self.shadows[cell].insert(shadow))
    }

    /// The pushes that a token has room for, wherever the agent is.
    #[inline]
    pub fn pushes_of(&self, kind: Kind, from: Cell, tokens: Cells<N>) -> impl Iterator<Item = Move> {
        self.pushes[kind].iter().filter(move |push| push.from.has(from)).filter_map(move |push| {
            let (_, to, lands) = push.cells(from);
            let has_room = !tokens.has(to) && (lands == from || !tokens.has(lands));
            has_room.then_some(push.of(kind, from))
        })
    }

    /// How many regions the agent is shut out of.
    #[inline]
    pub fn regions(&mut self, position: &Position<N>) -> usize {
        let cells = self.game.floor - position.tokens.cells - position.reach;
        let slot = &mut self.regions[FixedState::default().hash_one(cells) as usize % REMEMBERED_REGIONS];
        if slot.0 != cells {
            *slot = (cells, self.game.strides.regions(cells).count());
        }
        slot.1
    }

    /// The tokens that can move now, were they of any kind.
    #[inline(always)]
    pub fn movable(&self, tokens: Cells<N>, reach: Cells<N>) -> Cells<N> {
        let mut movable = Cells::NONE;
        for push in &self.all_pushes {
            movable |= push.movable(tokens, reach);
        }
        movable
    }

    /// How many floods have been made for it.
    pub fn floods(&self) -> u64 {
        self.game.walks.floods() + self.game.strides.floods() + self.back.strides.floods()
    }

    /// About the nanoseconds that go with each flood.
    pub fn work_a_flood(&self) -> u64 {
        (10 * N * self.game.strides.groups().max(1)) as u64
    }
}
