//! A puzzle with every name resolved and every move expanded, and the plain interpreter that defines its meaning.
//!
//! Everything here is slow and obviously right. Each solution is replayed on it before it is shown, and
//! the property tests hold every table, fact and search to it.

mod board;
mod cascade;
mod eval;
mod fold;
mod instance;
mod interpreter;
mod likeness;
mod naming;
mod range;
mod scenery;
mod shared;
mod solution;
mod term;
mod value;

use std::sync::Arc;

pub use board::{Block, Board, Family, Piece, Rgb, Shape, Spot};
pub use cascade::{Cascade, MAX_CASCADE};
pub use eval::Reader;
pub use instance::{Call, CallId, Entry, EntryId, Forbid, Instance, InstanceId, Phrase, Slide, Stepper, Write};
pub use interpreter::{AtGoal, Move, Refusal, Step};
pub use likeness::fingerprint;
pub use range::Range;
pub use scenery::{Enclosure, River, Scenery};
pub use shared::Shared;
pub use solution::{Cost, Solution};
pub use term::{Binary, Term, Unary};
pub use value::{BlockId, CellId, Domain, PieceId, SymbolId, Value};

/// A checked puzzle.
#[derive(Clone, Debug)]
pub struct Model {
    pub name: Option<String>,
    pub about: Option<String>,
    pub source: Option<String>,
    pub metric: Metric,
    pub board: Option<Board>,
    pub pieces: Vec<Piece>,
    pub family: Option<Family>,
    pub blocks: Vec<Block>,
    pub symbols: Vec<String>,
    /// The board's cells, then the jugs, then the variables, then the layers'.
    pub cells: Arc<[Cell]>,
    pub groups: Vec<Group>,
    pub scenery: Arc<Scenery>,
    pub start: Position,
    pub goal: Option<Goal>,
    pub moves: Arc<[Entry]>,
    pub rules: Arc<[Entry]>,
    /// The moves' instances. Two models that share these differ only in their prose, start, goal, `ordered` and
    /// `[search]`, and in which of their blocks look alike.
    pub instances: Arc<Vec<Instance>>,
    /// Every call that a move or the start can lead to.
    pub calls: Arc<Vec<Call>>,
    pub forbids: Arc<[Forbid]>,
    /// False if solutions that make the same moves and end in the same position are one.
    pub ordered: bool,
    /// `[search] estimate`.
    pub estimate: Option<Term>,
    /// `[search] prefer`.
    pub prefer: Option<Term>,
}

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    /// Each step.
    Step,
    /// A run of steps by one piece.
    Piece,
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// How output names it: `d4`, `12`, `small`, `disc[0]`, `wolf`.
    pub name: String,
    pub kind: CellKind,
    /// What a move may write there. A board cell may also be covered by a block.
    pub domain: Domain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    Board,
    Jug,
    Variable,
    /// A layer's cell for a board cell.
    Layer,
}

/// A group of variables, or a layer.
#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    /// They follow one another.
    pub members: Vec<CellId>,
}

#[derive(Clone, Debug)]
pub struct Goal {
    /// The cells whose values the goal gives. A block that it places is listed on all of its cells.
    pub placed: Vec<(CellId, Value)>,
    pub when: Term,
    /// The DSL text of `when`, if it has one.
    pub when_text: Option<String>,
    /// It has a value wherever `when` holds.
    pub objective: Option<Objective>,
}

/// `maximize` or `minimize`: a number that ranks the goals.
#[derive(Clone, Debug)]
pub struct Objective {
    /// It may read `stuck`.
    pub term: Term,
    pub maximize: bool,
    /// The DSL text.
    pub text: String,
}

impl Objective {
    /// A score as a number that is least for the best.
    pub fn loss(&self, score: i64) -> i128 {
        if self.maximize { -i128::from(score) } else { score.into() }
    }
}

/// A value for every cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position(pub(crate) Box<[Value]>);

impl Position {
    /// The values: the board's in reading order, then the jugs', then the variables', then the layers'.
    pub fn values(&self) -> &[Value] {
        &self.0
    }
}

impl Reader for Position {
    #[inline]
    fn cell(&self, cell: CellId) -> Value {
        self.0[cell.index()]
    }
}

impl Model {
    pub fn cell_ids(&self) -> impl Iterator<Item = CellId> + Clone + use<> {
        (0..self.cells.len()).map(CellId::new)
    }

    pub fn instance_ids(&self) -> impl Iterator<Item = InstanceId> + Clone + use<> {
        (0..self.instances.len()).map(InstanceId::new)
    }

    /// Each layer's members are in the order of the board's cells.
    pub fn layers(&self) -> impl Iterator<Item = &Group> + Clone {
        self.groups
            .iter()
            .filter(|group| group.members.first().is_some_and(|it| self.cells[it.index()].kind == CellKind::Layer))
    }

    pub fn objective(&self) -> Option<&Objective> {
        self.goal.as_ref()?.objective.as_ref()
    }

    /// Whether a solution may go on through a goal.
    pub fn at_goal(&self) -> AtGoal {
        if self.objective().is_some() { AtGoal::PlayOn } else { AtGoal::Stop }
    }

    /// The puzzle with no objective whose goals are those of this one that have a score.
    pub fn scoring(&self, score: i64) -> Self {
        let mut model = self.clone();
        if let Some(goal) = &mut model.goal
            && let Some(objective) = goal.objective.take()
        {
            goal.when = Term::and([goal.when.clone(), Term::equal(objective.term, Term::number(score))]);
        }
        model
    }

    /// Whether some move calls a rule.
    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty() && self.instances.iter().any(|instance| !instance.calls.is_empty())
    }

    /// What an empty board cell holds.
    pub fn empty(&self) -> Value {
        if self.family.is_some() { Value::Number(0) } else { Value::Empty }
    }
}
