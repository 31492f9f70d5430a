//! Moves and rules as written, and the instances that they stand for.

use super::value::id;
use super::{BlockId, CellId, Spot, Term};

id! {
    /// A place among the model's moves, or among its rules.
    EntryId
}
id! {
    /// One instance of a move. Their order is the language's instance order.
    InstanceId
}
id! {
    /// One of the model's calls.
    CallId
}

/// One entry of `[moves]` or of `[rules]`.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    /// The DSL text.
    pub text: String,
}

/// A move or a rule with all of its `for` names and matched cells chosen. Every term reads the position before it.
#[derive(Clone, Debug)]
pub struct Instance {
    pub entry: EntryId,
    /// Its [`args`](Self::args), each after a space. Only a move's instances have them.
    pub words: Box<str>,
    /// A bit for each of those that is a block, the first lowest.
    pub block_args: u64,
    /// The pattern's left side, the conditions, and that each `let` has a value. One of its conjuncts may be a long
    /// conjunction of its own, which other instances share.
    pub guard: Term,
    /// In a rule that chooses among blocks: it applies only where each of these has its first cell there.
    pub anchors: Box<[(BlockId, CellId)]>,
    /// At most one for each cell.
    pub writes: Vec<Write>,
    pub slide: Option<Slide>,
    /// What follows the body, in order.
    pub calls: Box<[CallId]>,
    /// Never negative.
    pub cost: Term,
    /// Empty if the move has no `say`.
    pub say: Box<[Phrase]>,
    /// Under the `piece` metric, and without a slide: the first of these that holds names the piece that steps.
    pub steppers: Vec<Stepper>,
}

impl Instance {
    /// The `for` values, then the matched cells, as the user would write them.
    pub fn args(&self) -> impl Iterator<Item = &str> + Clone {
        self.words.split(' ').skip(1)
    }
}

/// A rule with its arguments fixed. Making the call carries out the first instance that applies, and then its calls.
///
/// A call on a cycle of calls is always its instance's last, so few calls are ever waiting.
#[derive(Clone, Debug)]
pub struct Call {
    pub rule: EntryId,
    /// In instance order.
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Write {
    pub cell: CellId,
    pub value: Term,
    /// The cell is written, and `value` evaluated, only where this is true.
    pub when: Term,
}

#[derive(Clone, Copy, Debug)]
pub struct Slide {
    pub block: BlockId,
    pub by: Spot,
}

#[derive(Clone, Debug)]
pub struct Stepper {
    /// Has a value wherever the instance applies.
    pub when: Term,
    pub from: CellId,
    pub to: CellId,
}

/// A part of a `say`.
#[derive(Clone, Debug)]
pub enum Phrase {
    Text(String),
    Value(Term),
}

/// One entry of `[forbid]`.
#[derive(Clone, Debug)]
pub struct Forbid {
    pub name: String,
    /// The DSL text.
    pub text: String,
    pub condition: Term,
}
