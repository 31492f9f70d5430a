//! [`Spec`] to [`Model`]: resolves names, checks kinds, and expands every move into its instances.
#![allow(unused_variables)]

use num_bigint::BigUint;

use crate::diagnostic::{Diagnostic, Diagnostics, Location};
use crate::model::Model;
use crate::spec::{Set, Spec};

/// A valid spec.
pub struct Grounded {
    /// The puzzle.
    pub model: Model,
    /// What `solve check` must find.
    pub expect: Expect,
    /// What cannot be as its author meant.
    pub warnings: Warnings,
}

/// The `[expect]` table.
#[derive(Clone, Debug)]
pub struct Expect {
    /// Whether there is a solution. Where the spec has a goal and does not say, true, located at the case or goal.
    pub solvable: Option<Expected<bool>>,
    /// The moves of a best solution.
    pub moves: Option<Expected<u64>>,
    /// The cost of a best solution.
    pub cost: Option<Expected<u64>>,
    /// How many best solutions there are.
    pub solutions: Option<Expected<BigUint>>,
    /// How many positions can be reached.
    pub positions: Option<Expected<BigUint>>,
    /// The most moves that any of them needs.
    pub depth: Option<Expected<u64>>,
}

/// One key of `[expect]`.
#[derive(Clone, Debug)]
pub struct Expected<T> {
    /// The figure.
    pub value: T,
    /// The key and its value.
    pub location: Location,
}

/// The warnings of one spec, or of several cases of one file.
#[derive(Clone, Debug, Default)]
pub struct Warnings {}

impl Warnings {
    /// Takes in another case of the same file: what is used or alive in either gets no warning.
    pub fn merge(&mut self, other: Warnings) {
        todo!()
    }

    /// The warnings, each once.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        todo!()
    }
}

/// Checks a spec and expands it, or gives all of its independent errors.
pub fn ground(spec: &Spec) -> Result<Grounded, Diagnostics> {
    todo!()
}

/// The `KEY=VALUE`s that `--each KEY=LIST` stands for in this spec.
pub fn each(spec: &Spec, list: &Set) -> Result<Vec<Set>, Diagnostics> {
    todo!()
}
