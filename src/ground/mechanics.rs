//! What a puzzle's start and goal have no bearing on: its moves, rules and forbids, expanded, and its scenery.

use std::sync::Arc;

use super::declare::{World, settings};
use super::expr::Context;
use super::formula::{condition, plain, text_of};
use super::liveness::Liveness;
use super::rules::{Expansion, Program};
use super::scenery;
use crate::model::{Call, CallId, Entry, Forbid, Instance, Metric, Scenery, Term};
use crate::spec::types::METRICS;
use crate::spec::{Field, Named};

pub(super) struct Mechanics {
    pub(super) metric: Metric,
    pub(super) moves: Arc<[Entry]>,
    pub(super) rules: Arc<[Entry]>,
    pub(super) instances: Arc<Vec<Instance>>,
    pub(super) calls: Arc<Vec<Call>>,
    /// The calls of the start's `then`.
    pub(super) opening: Box<[CallId]>,
    /// The start's `when`.
    pub(super) premise: Option<Term>,
    pub(super) forbids: Arc<[Forbid]>,
    pub(super) liveness: Liveness,
    pub(super) scenery: Arc<Scenery>,
}

impl Mechanics {
    /// It leaves out whatever has a mistake. Names and kinds are checked even if the cells are in doubt.
    pub(super) fn expand(world: &World) -> Self {
        let puzzle = &world.spec.puzzle;
        let metric = match world.settle(settings::word(world, &puzzle.metric, "metrics", METRICS)).flatten() {
            Some("piece") => Metric::Piece,
            _ => Metric::Step,
        };
        let mut program = Program::check(world, metric);
        let forbids = puzzle.forbid.entries().filter_map(|(name, field)| {
            let given = field.given()?;
            let condition = condition(world, &given.value, Context::Elsewhere)?;
            Some(Forbid { name: name.into(), text: text_of(world, given), condition })
        });
        let forbids: Arc<[Forbid]> = forbids.collect();
        let premise = puzzle.start.entry("when").and_then(|when| condition(world, when.get()?, Context::Elsewhere));
        let expansion = if world.is_laid_out() { program.expand() } else { Expansion::default() };
        let liveness = if world.is_sound() {
            Liveness::of(world, &mut program, &expansion, &forbids)
        } else {
            Liveness::default()
        };
        Self {
            metric,
            moves: entries(&puzzle.moves),
            rules: entries(&puzzle.rules),
            instances: Arc::new(expansion.instances),
            calls: Arc::new(expansion.calls),
            opening: expansion.opening,
            premise,
            forbids,
            liveness,
            scenery: Arc::new(scenery::read(world)),
        }
    }
}

fn entries(table: &Field<Named<String>>) -> Arc<[Entry]> {
    table.entries().filter_map(|(name, field)| Some(Entry { name: name.into(), text: plain(field.get()?) })).collect()
}
