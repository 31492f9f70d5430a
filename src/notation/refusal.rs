//! Why a step does not apply, in the puzzle's own terms.

use itertools::Itertools;

use crate::diagnostic::grouped;
use crate::model::{CellId, CellKind, InstanceId, MAX_CASCADE, Model, Position, Reader, Refusal, Term, Unary, Value};

/// A condition that reads more cells than this is not explained by listing them.
const MOST_CELLS: usize = 8;

/// The reason that some instances, all worded alike, are refused for, if they have one between them.
///
/// Conditions are how a rule picks among its instances, so one that meets its own is the one that was meant.
pub fn shared(model: &Model, position: &Position, refused: &[(InstanceId, Refusal)]) -> Option<String> {
    let any_picked = refused.iter().any(|(_, refusal)| *refusal != Refusal::Condition);
    let meant = refused.iter().filter(|(_, refusal)| (*refusal != Refusal::Condition) == any_picked);
    meant.map(|&(instance, refusal)| explain(model, position, instance, refusal)).all_equal_value().ok()
}

fn explain(model: &Model, position: &Position, instance: InstanceId, refusal: Refusal) -> String {
    let words = Words { model, position };
    match refusal {
        Refusal::Condition => {
            let guard = &model.instances[instance.index()].guard;
            let mut conditions = guard.conjuncts().iter().flat_map(Term::conjuncts);
            words.unmet(conditions.find(|term| !term.holds(position)).unwrap_or(guard))
        }
        Refusal::NoValue => "something that it works out has no value here".into(),
        Refusal::OutOfRange(cell, value) => format!("{} cannot hold {}", words.name(cell), model.value_name(value)),
        Refusal::Covered(cell) => format!("a block covers {}", words.name(cell)),
        Refusal::Blocked(Some(cell)) => format!("{} is not empty", words.name(cell)),
        Refusal::Blocked(None) => "the block would leave the board".into(),
        Refusal::Forbidden(forbid) => format!("it leads to a forbidden position: {}", model.forbids[forbid].name),
        Refusal::NoChange => "it would change nothing".into(),
        Refusal::NeverSettles => "it never settles: its rules bring back the same position for ever".into(),
        Refusal::Endless => format!("its rules are still going after {} instances", grouped(MAX_CASCADE)),
    }
}

struct Words<'a> {
    model: &'a Model,
    position: &'a Position,
}

impl Words<'_> {
    fn unmet(&self, condition: &Term) -> String {
        if let Some((cell, wanted)) = condition.as_test() {
            return self.lacks(cell, wanted);
        }
        if let Term::Unary(Unary::IsFamily | Unary::IsPiece, operand) = condition
            && let Term::Cell(cell) = **operand
        {
            return self.state(cell);
        }
        match condition.cells() {
            cells if cells.is_empty() || cells.len() > MOST_CELLS => "its condition does not hold".into(),
            cells => format!(
                "its condition does not hold while {}",
                cells.iter().map(|&cell| self.state(cell)).join(" and ")
            ),
        }
    }

    fn lacks(&self, cell: CellId, wanted: Value) -> String {
        if self.model.is_empty(cell, wanted) {
            format!("{} is not empty", self.name(cell))
        } else {
            format!("{}, and the move needs {} there", self.state(cell), self.model.value_name(wanted))
        }
    }

    /// `cell 4 holds peg`, `boat is left`.
    fn state(&self, cell: CellId) -> String {
        let value = self.position.cell(cell);
        if self.model.is_empty(cell, value) {
            return format!("{} is empty", self.name(cell));
        }
        let verb = if self.model.cells[cell.index()].kind == CellKind::Variable { "is" } else { "holds" };
        format!("{} {verb} {}", self.name(cell), self.model.value_name(value))
    }

    fn name(&self, cell: CellId) -> String {
        let cell = &self.model.cells[cell.index()];
        if cell.kind == CellKind::Board { format!("cell {}", cell.name) } else { cell.name.clone() }
    }
}
