//! Keys whose strings may read the position: conditions and numbers.
//!
//! Each gives `None` after a mistake, which it reports. Names and kinds are checked even if the cells are in doubt.

use super::declare::{World, settings};
use super::expr::{Checker, Context};
use crate::model::Term;
use crate::spec::{Constant, Given};

pub(super) fn condition(world: &World, written: &Constant, context: Context) -> Option<Term> {
    let (mut evaluator, expr, _) = world.settle(settings::prepare(world, written, context, Checker::condition))?;
    world.is_laid_out().then(|| world.settle(evaluator.condition(&expr)))?
}

pub(super) fn number(world: &World, written: &Constant, context: Context) -> Option<Term> {
    let (mut evaluator, expr, _) = world.settle(settings::prepare(world, written, context, Checker::number))?;
    world.is_laid_out().then(|| world.settle(evaluator.number(&expr)))?
}

pub(super) fn text_of(world: &World, given: &Given<Constant>) -> String {
    plain(given.value.text().unwrap_or_else(|| world.spec.sources.text(given.span)))
}

/// Text as it is shown, however the file's lines end.
pub(super) fn plain(text: &str) -> String {
    text.trim().replace("\r\n", "\n")
}
