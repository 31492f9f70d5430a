//! Lets the variants of one file share their mechanics, so that a level costs only its start and its goal.
//!
//! Expanding reads nothing but the declarations, the board that the start's map may have drawn, and the moves, rules
//! and forbids. So two specs that agree in these, and in the params that they read, have the same mechanics.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::declare::World;
use super::mechanics::Mechanics;
use crate::model::{Block, Board};
use crate::spec::Written;

/// The keys that the mechanics never read, or that are compared in their own way.
const OTHER_KEYS: &[&str] =
    &["name", "about", "source", "ask", "ordered", "params", "start", "goal", "search", "expect"];

const MOST_KEPT: usize = 256;
/// Before new mechanics are expanded, the oldest are dropped until the rest took no more steps than this. That leaves
/// them about ten megabytes.
const MOST_STEPS: u64 = 400_000;

/// The mechanics that were expanded last, for one document.
#[derive(Default)]
pub(crate) struct Cache(Mutex<VecDeque<Arc<Kept>>>);

struct Kept {
    /// Of the keys and the board, to pass over most others quickly.
    hash: u64,
    keys: Written,
    /// The start's `then` and `when`.
    opening: [Written; 2],
    /// Whether each definition was used.
    definitions: Vec<bool>,
    /// Each param's name, and its value if it was read.
    params: Vec<(String, Option<Written>)>,
    board: Option<(Board, Option<Vec<Block>>)>,
    steps: u64,
    mechanics: Arc<Mechanics>,
}

impl Cache {
    /// Call this before the start and the goal are read, so that the params which only they use are not yet marked.
    pub(super) fn mechanics(&self, world: &World) -> Arc<Mechanics> {
        if !world.is_sound() {
            return Arc::new(Mechanics::expand(world));
        }
        let (keys, opening) =
            (world.spec.all_but(OTHER_KEYS), ["then", "when"].map(|key| world.spec.at(&["start", key])));
        let board = world.geometry();
        let drawn = board.map(|geometry| (&geometry.board.spots, &geometry.board.regions, &geometry.blocks));
        let hash = foldhash::fast::FixedState::default().hash_one((&keys, drawn));
        let find = |kept: &VecDeque<Arc<Kept>>| {
            kept.iter()
                .rfind(|kept| kept.hash == hash && kept.keys == keys && kept.opening == opening && kept.suits(world))
                .cloned()
        };
        let found = find(&self.lock());
        if let Some(kept) = found {
            for (param, (_, read)) in world.params.iter().zip(&kept.params) {
                param.used.set(param.used.get() || read.is_some());
            }
            for (definition, &is_used) in world.definitions.iter().zip(&kept.definitions) {
                definition.used.set(definition.used.get() || is_used);
            }
            return kept.mechanics.clone();
        }
        self.make_room();
        let mechanics = Arc::new(Mechanics::expand(world));
        if !world.is_sound() {
            return mechanics;
        }
        let mut all = self.lock();
        // Another thread may have expanded the same meanwhile.
        if let Some(kept) = find(&all) {
            return kept.mechanics.clone();
        }
        let read = |name| world.spec.at(&["params", name]);
        let params = world.params.iter().map(|param| (param.name.into(), param.used.get().then(|| read(param.name))));
        let board = board.map(|geometry| (geometry.board.clone(), geometry.blocks.clone()));
        let steps = world.effort.spent();
        all.push_back(Arc::new(Kept {
            hash,
            keys,
            opening,
            definitions: world.definitions.iter().map(|definition| definition.used.get()).collect(),
            params: params.collect(),
            board,
            steps,
            mechanics: mechanics.clone(),
        }));
        mechanics
    }

    fn make_room(&self) {
        let mut all = self.lock();
        let mut steps: u64 = all.iter().map(|kept| kept.steps).sum();
        while (steps > MOST_STEPS || all.len() >= MOST_KEPT)
            && let Some(oldest) = all.pop_front()
        {
            steps -= oldest.steps;
        }
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Arc<Kept>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kept {
    fn suits(&self, world: &World) -> bool {
        let is_alike = |(name, read): &(String, Option<Written>)| {
            read.as_ref().is_none_or(|value| *value == world.spec.at(&["params", name]))
        };
        let board = world.geometry();
        self.params.iter().map(|(name, _)| name).eq(world.params.iter().map(|param| param.name))
            && self.params.iter().all(is_alike)
            && board.map(|geometry| (&geometry.board, &geometry.blocks))
                == self.board.as_ref().map(|(board, blocks)| (board, blocks))
    }
}
