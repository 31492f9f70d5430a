//! A start as a level: what its map draws, and what the spec asks of any other that might be drawn in its place.

use super::declare::map::MapWriter;
use super::declare::{World, variables};
use super::position;
use crate::model::{CallId, Cascade, Model, Position, Term, fingerprint};
use crate::runtime::{Budget, Limits};
use crate::spec::Merged;

/// How the start comes about.
pub struct Opening {
    /// The start before its calls and its scramble.
    pub drawn: Position,
    /// Its `when`.
    pub(super) premise: Option<Term>,
    /// Its `then`.
    pub(super) calls: Box<[CallId]>,
}

impl Opening {
    /// Where the start's calls leave another position, unless they never settle.
    pub fn settled(&self, model: &Model, position: Position) -> Option<Position> {
        if self.calls.is_empty() { Some(position) } else { Cascade::new(model, position, &self.calls).finish().ok() }
    }

    /// Whether a map of this position would be a valid start, which its calls leave as it is.
    pub fn keeps(&self, model: &Model, position: &Position) -> bool {
        self.premise.iter().all(|premise| premise.holds(position))
            && !model.forbids.iter().any(|forbid| forbid.condition.holds(position))
            && (self.calls.is_empty() || self.settled(model, position.clone()).as_ref() == Some(position))
    }

    /// A number that the start shares with its mirror images. `None` if there is no board.
    pub fn fingerprint(&self, model: &Model) -> Option<u64> {
        Some(fingerprint(model.board.as_ref()?, self.drawn.values(), model.layers().count()))
    }
}

/// The same as [`Opening::fingerprint`], without expanding the moves. `None` too if the start has a mistake.
pub fn fingerprint_of(spec: &Merged) -> Option<u64> {
    let budget = Budget::new(&Limits::default());
    let world = World::new(spec, &budget);
    let board = &world.geometry().filter(|_| world.is_laid_out())?.board;
    let drawn = position::drawn(&world, &variables::cells(&world))?;
    Some(fingerprint(board, drawn.values(), spec.puzzle.layers.entries().count()))
}

/// What draws other starts for a spec's model. `None` if it has no board.
pub fn map_writer(spec: &Merged, model: &Model) -> Option<MapWriter> {
    MapWriter::of(&World::new(spec, &Budget::new(&Limits::default())), model)
}
