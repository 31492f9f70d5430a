//! Checks each kind of claim against every rule and every goal, in whole numbers, trusting nothing about its origin.
//!
//! A claim that passes becomes a [`Proof`], with the figures that the check itself worked out.

mod multiples;
mod parity;
mod pieces;
mod play;
mod sums;

pub use multiples::{Class, instances, multiples, written};
pub use parity::{Parity, Shuffle, arrangement, arrangements, held, inversions, parity};
pub use pieces::{Slot, exchanges, exchanges_between, placing, total_twist, twists};
pub use play::is_refuted_in_play;
#[cfg(test)]
pub use sums::changes;
pub use sums::{bound, conserved, floor, remainders};

use crate::analysis::linear::LinearForm;
use crate::model::{CellId, Position, Value};

/// A checked argument that no goal can be reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    argument: Argument,
    conserved: Option<(LinearForm, i128)>,
    is_narrowed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// No move changes a sum, and the start's is outside the goals' least and greatest.
    Constant { sum: LinearForm, start: i128, goals: (i128, i128) },
    /// No move raises a sum, and the start's is below the least of any goal.
    Falling { sum: LinearForm, start: i128, goals: (i128, i128) },
    /// No move changes the remainders of some sums, and no goal has all of the start's. `goals` lists the sums
    /// themselves if every goal has the same, and otherwise each way in which the remainders may come out.
    Remainders { sums: Vec<LinearForm>, modulus: u32, start: Vec<i128>, goals: Vec<Vec<i128>>, is_exact: bool },
    /// Each of these cells stays in its class, and no goal has them all there.
    Multiples(Vec<(CellId, Class)>),
    /// No move changes the parity of a count, given here as pairs out of order and whether the gap is on a mark.
    Parity { parity: Parity, start: (u64, bool), goals: Vec<(u64, bool)> },
    /// No move changes the remainder of the pieces' total twist by the size of a slot.
    Twists { slots: Vec<Slot>, start: u64, goal: u64 },
    /// Every move makes an even number of exchanges among these kinds of piece. `goal` has each in its slot.
    Exchanges { kinds: Vec<Vec<Slot>>, needed: u64, goal: Position },
    /// Of the ways in which moves can bring the start's values to these cells, none gives each one of its values.
    Placing { wanted: Vec<(CellId, Vec<Value>)>, ways: u64 },
}

impl Proof {
    fn new(argument: Argument) -> Self {
        Self { argument, conserved: None, is_narrowed: false }
    }

    pub(crate) fn argument(&self) -> &Argument {
        &self.argument
    }

    /// A total that no move changes, if the argument is only about the goals that have it.
    pub(crate) fn conserved(&self) -> Option<&(LinearForm, i128)> {
        self.conserved.as_ref()
    }

    /// What kind of argument it is, such as `permutation parity`.
    pub fn name(&self) -> &'static str {
        match self.argument {
            Argument::Constant { .. } => "a sum that never changes",
            Argument::Falling { .. } => "a pagoda function",
            Argument::Remainders { .. } => "a remainder that never changes",
            Argument::Multiples(_) => "a common divisor",
            Argument::Parity { .. } | Argument::Exchanges { .. } => "permutation parity",
            Argument::Twists { .. } => "a sum of twists",
            Argument::Placing { .. } => "pieces that cannot be placed",
        }
    }

    /// Whether it speaks only of the values that play can bring to each cell, and of the moves that those allow.
    pub(crate) fn is_narrowed(&self) -> bool {
        self.is_narrowed
    }

    pub(super) fn assuming_narrowed(self) -> Self {
        Self { is_narrowed: true, ..self }
    }
}
