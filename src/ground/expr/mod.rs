//! Expressions, in two passes. The first resolves names and checks kinds, once, even where no instance reaches.
//! The second runs for each instance, and leaves a term wherever a cell is read.

pub(super) mod advice;
mod arithmetic;
pub(super) mod blame;
mod builtins;
mod check;
mod check_calls;
mod check_operators;
mod compare;
mod constants;
mod definitions;
mod eval;
mod functions;
mod index;
mod interner;
mod item;
mod kind;
mod list;
mod loops;
mod places;
mod reuse;

pub(super) use arithmetic::added;
pub(crate) use builtins::built_in_names;
pub(super) use check::{Checker, Context};
pub(super) use definitions::check_definitions;
pub(super) use eval::Evaluator;
pub(super) use interner::Interner;
pub(super) use item::{Item, Key, Place, Point};
pub(super) use kind::{Kind, Sorts};
pub(super) use list::{List, Makeup, Match};
pub(super) use loops::{Choosing, rules_out};
