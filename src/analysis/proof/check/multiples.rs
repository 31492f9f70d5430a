//! Checks that cells keep to classes of numbers, such as the even ones, by doing the moves' arithmetic on classes
//! (Granger, "Static analysis of arithmetical congruences", 1989).

use num_integer::Integer;

use super::{Argument, Proof};
use crate::model::{Binary, CellId, Instance, Model, Position, Term, Unary, Value};
use crate::runtime::Fuel;

/// The numbers `rest + k * step`: only `rest` if the step is 0. Truth counts as 1 and falsehood as 0.
/// Wherever there is an `Option<Class>`, `None` is any value at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub rest: i128,
    pub step: i128,
}

const FALSE: Option<Class> = Some(Class::only(0));
const TRUE: Option<Class> = Some(Class::only(1));

impl Class {
    const fn only(number: i128) -> Self {
        Self { rest: number, step: 0 }
    }

    /// Gives up on huge numbers, so that no sum of two products can overflow.
    pub fn new(rest: i128, step: i128) -> Option<Self> {
        let rest = if step == 0 { rest } else { rest.rem_euclid(step) };
        (step != 1 && rest.abs().max(step) < 1 << 62).then_some(Self { rest, step })
    }

    /// The least class that holds both.
    pub fn join(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let (a, b) = a.zip(b)?;
        Self::new(a.rest, a.step.gcd(&b.step).gcd(&(a.rest - b.rest)))
    }

    pub fn holds(self, value: Value) -> bool {
        value.number().is_some_and(|number| self.meets(Self::only(number.into())))
    }

    fn meets(self, other: Self) -> bool {
        let (apart, step) = (self.rest - other.rest, self.step.gcd(&other.step));
        apart == 0 || step != 0 && apart % step == 0
    }

    fn plus(self, other: Self) -> Option<Self> {
        Self::new(self.rest + other.rest, self.step.gcd(&other.step))
    }

    fn times(self, other: Self) -> Option<Self> {
        let step = (self.rest * other.step).gcd(&(self.step * other.rest)).gcd(&(self.step * other.step));
        Self::new(self.rest * other.rest, step)
    }

    fn negated(self) -> Option<Self> {
        Self::new(-self.rest, self.step)
    }
}

/// A class that holds the term's value, wherever it has one.
fn class_of(term: &Term, cells: &[Option<Class>]) -> Option<Class> {
    let operands = || term.operands().iter().map(|operand| class_of(operand, cells));
    let truth = |holds: bool| if holds { TRUE } else { FALSE };
    let not = |class| match class {
        TRUE => FALSE,
        FALSE => TRUE,
        _ => None,
    };
    // One false operand decides an `and`, and one true operand an `or`.
    let decide = |decisive: Option<Class>| {
        let mut is_known = true;
        for class in operands() {
            if class == decisive {
                return decisive;
            }
            is_known &= class == not(decisive);
        }
        if is_known { not(decisive) } else { None }
    };
    match term {
        Term::Const(Value::Bool(holds)) => truth(*holds),
        Term::Const(value) => Class::new(value.number()?.into(), 0),
        Term::Cell(cell) => cells[cell.index()],
        Term::Undefined | Term::Stuck => None,
        Term::Unary(operator, operand) => {
            let class = class_of(operand, cells);
            match operator {
                Unary::Not => not(class),
                Unary::Count => class,
                Unary::Negate => class?.negated(),
                Unary::Abs => Class::join(class, class?.negated()),
                Unary::IsFamily | Unary::IsPiece | Unary::Next(_) => None,
            }
        }
        Term::Binary(operator, pair) => {
            // A multiple of anything at all is still a multiple.
            let [a, b] = [&pair[0], &pair[1]].map(|side| class_of(side, cells).unwrap_or(Class { rest: 0, step: 1 }));
            let are_known = a.step == 0 && b.step == 0;
            match operator {
                Binary::Equal | Binary::NotEqual if are_known || !a.meets(b) => {
                    truth(a.meets(b) == (*operator == Binary::Equal))
                }
                Binary::Less if are_known => truth(a.rest < b.rest),
                Binary::LessOrEqual if are_known => truth(a.rest <= b.rest),
                Binary::Subtract => a.plus(b.negated()?),
                Binary::Multiply => a.times(b),
                Binary::Remainder if b.step == 0 && b.rest > 0 && a.step % b.rest == 0 => {
                    Class::new(a.rest.rem_euclid(b.rest), 0)
                }
                Binary::Remainder => Class::new(a.rest, a.step.gcd(&b.step).gcd(&b.rest)),
                Binary::Divide if b.step == 0 && b.rest > 0 && a.step % b.rest == 0 => {
                    Class::new(a.rest.div_euclid(b.rest), a.step / b.rest)
                }
                _ => None,
            }
        }
        Term::If(parts) => match class_of(&parts[0], cells) {
            TRUE => class_of(&parts[1], cells),
            FALSE => class_of(&parts[2], cells),
            _ => Class::join(class_of(&parts[1], cells), class_of(&parts[2], cells)),
        },
        Term::And(_) => decide(FALSE),
        Term::Or(_) => decide(TRUE),
        Term::Sum(_) => operands().try_fold(Class::only(0), |sum, class| sum.plus(class?)),
        Term::Min(_) | Term::Max(_) => operands().reduce(Class::join)?,
    }
}

/// The instances of the moves and of the rules.
pub fn instances(model: &Model) -> impl Iterator<Item = &Instance> {
    model.instances.iter().chain(model.calls.iter().flat_map(|call| &call.instances))
}

/// What an instance may write while the cells are in their classes.
pub fn written(instance: &Instance, cells: &[Option<Class>], fuel: &Fuel) -> Option<Vec<(CellId, Option<Class>)>> {
    let writes = || instance.writes.iter().filter(|write| cells[write.cell.index()].is_some());
    let size: usize = writes().map(|write| write.value.size() + write.when.size()).sum();
    fuel.spend(4 + if size == 0 { 0 } else { 8 * (size + instance.guard.size()) })?;
    let may_apply = size > 0 && class_of(&instance.guard, cells) != FALSE;
    let made = writes().filter(|write| may_apply && class_of(&write.when, cells) != FALSE);
    Some(made.map(|write| (write.cell, class_of(&write.value, cells))).collect())
}

/// The claim that each cell keeps to its class, and that no goal does.
pub fn multiples(cells: &[Option<Class>], model: &Model, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let allows = |cell: CellId, value: Value| cells[cell.index()].is_none_or(|class| class.holds(value));
    // A slide writes cells too.
    if !model.blocks.is_empty() || !model.cell_ids().all(|cell| allows(cell, start.values()[cell.index()])) {
        return None;
    }
    let goal = model.goal.as_ref()?;
    if goal.placed.iter().all(|&(cell, value)| allows(cell, value)) && class_of(&goal.when, cells) != FALSE {
        return None;
    }
    for instance in instances(model) {
        let keeps = |(cell, class): (CellId, _)| Class::join(cells[cell.index()], class) == cells[cell.index()];
        if !written(instance, cells, fuel)?.into_iter().all(keeps) {
            return None;
        }
    }
    let claims: Vec<_> = model.cell_ids().filter_map(|cell| Some((cell, cells[cell.index()]?))).collect();
    (!claims.is_empty()).then(|| Proof::new(Argument::Multiples(claims)))
}
