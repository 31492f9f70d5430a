//! Reads the specs that a command line names, and compiles them.

pub mod ask;
pub mod catalogue;
pub mod find;
mod ignore;
pub mod open;
pub mod variants;
pub mod walk;

use crate::ground::{Halt, Warnings};
use crate::{Code, Diagnostic, Limits, Puzzle, Spec};

/// `needs_goal` names the command or option that cannot do without a goal, if there is one.
pub fn compile(spec: &Spec, needs_goal: Option<&str>, limits: &Limits) -> Result<(Puzzle, Warnings), Halt> {
    let (model, warnings) = spec.model(limits)?;
    if let (Some(what), None) = (needs_goal, &model.goal) {
        let error = Diagnostic::error(Code::NoGoal, format!("{what} needs a goal, and this puzzle has none"));
        return Err(error.with_help("add a `[goal]` table, or see what can be reached with `solve explore`").into());
    }
    Ok((spec.puzzle(model), warnings))
}
