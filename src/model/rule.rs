//! Moves as written, and the instances that they stand for.

use super::value::id;
use super::{BlockId, CellId, Spot, Term};

id! {
    /// A move as the spec wrote it.
    RuleId
}
id! {
    /// One instance of a move. Their order is the language's instance order.
    InstanceId
}

/// One entry of `[moves]`.
#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    /// The DSL text.
    pub text: String,
}

/// A move with all of its `for` names and matched cells chosen. Every term reads the position before it.
#[derive(Clone, Debug)]
pub struct Instance {
    pub rule: RuleId,
    /// The `for` values, then the matched cells, as the user would write them.
    pub args: Vec<String>,
    /// The pattern's left side, the conditions, and that each `let` has a value.
    pub guard: Term,
    /// At most one for each cell.
    pub writes: Vec<Write>,
    pub slide: Option<Slide>,
    /// Never negative.
    pub cost: Term,
    /// Empty if the move has no `say`.
    pub say: Vec<Phrase>,
    /// Under the `piece` metric, and without a slide: the first of these that holds names the piece that steps.
    pub steppers: Vec<Stepper>,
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
