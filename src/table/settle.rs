//! Moves as much of a guard or a transition as it can out of the residue, into tests and changes of single cells.

use super::{Change, Code, Codes, Guard, Layout, Linear, Transition};
use crate::model::{Binary, CellId, Range, Term, Value, Write};

/// Whether a term is too long to be worked on anew for each transition that has it. It stays as it was written, so
/// that they can all share one reading of it.
pub fn is_long(term: &Term) -> bool {
    const LONGEST_SHORT: usize = 128;
    term.size() > LONGEST_SHORT
}

/// Whether it is a long `min`, `max`, `and` or `or`. Where each operand reads one cell, those are read from tables.
pub fn is_long_extreme(term: &Term) -> bool {
    is_long(term) && !term.mentions_stuck() && matches!(term, Term::Min(_) | Term::Max(_) | Term::And(_) | Term::Or(_))
}

impl Guard {
    /// The guard for one condition, or `None` if that is found never to hold.
    pub fn of(condition: &Term, layout: &Layout) -> Option<Self> {
        Self { tests: Vec::new(), residue: vec![condition.clone()] }.settled(layout)
    }

    /// The term with the cells that this guard decides filled in.
    pub fn simplify(&self, term: &Term, layout: &Layout) -> Term {
        term.given(&|cell| self.known(cell, layout).map(|code| layout[cell].value_of(code)))
    }

    /// What a term may give where this guard's tests pass.
    pub fn range(&self, term: &Term, layout: &Layout) -> Range {
        term.range(&|cell| match self.test(cell) {
            Some(codes) => {
                codes.iter().map(|&code| Range::of(layout[cell].value_of(code))).fold(Range::default(), Range::join)
            }
            None => Range::of_domain(&layout[cell].values),
        })
    }

    /// An equal guard with the least residue, or `None` if it is found never to hold.
    pub fn settled(mut self, layout: &Layout) -> Option<Self> {
        self.settle(layout, |_| false).map(|()| self)
    }

    fn settle(&mut self, layout: &Layout, is_left_alone: fn(&Term) -> bool) -> Option<()> {
        // Each round fills in the cells that the last one decided. Further rounds are rarely of use.
        const ROUNDS: usize = 4;
        let decided = |guard: &Self| guard.tests.iter().filter(|(_, codes)| codes.len() == 1).count();
        for _ in 0..ROUNDS {
            if self.residue.is_empty() {
                break;
            }
            let before = decided(self);
            for condition in std::mem::take(&mut self.residue) {
                if is_left_alone(&condition) {
                    self.residue.push(condition);
                } else {
                    self.assume(&condition, layout)?;
                }
            }
            if decided(self) == before {
                break;
            }
        }
        Some(())
    }

    /// Adds a condition, as tests as far as it can. `None` if the guard is then found never to hold.
    pub fn assume(&mut self, condition: &Term, layout: &Layout) -> Option<()> {
        if let Term::And(parts) = condition {
            return parts.iter().try_for_each(|part| self.assume(part, layout));
        }
        if let Some((cell, value)) = condition.as_test() {
            return self.require(cell, layout[cell].code_of(value)?, layout);
        }
        let possible = matches!(condition, Term::Or(_) | Term::If(_)).then(|| layout.possible(condition));
        let simplified = self.simplify(possible.as_ref().unwrap_or(condition), layout);
        simplified.conjuncts().iter().try_for_each(|part| self.absorb(part, layout))
    }

    /// Adds a condition that is no conjunction, and has been simplified.
    fn absorb(&mut self, condition: &Term, layout: &Layout) -> Option<()> {
        if let Some((cell, value)) = condition.as_test() {
            return self.require(cell, layout[cell].code_of(value)?, layout);
        }
        if let Some((a, b, are_equal)) = layout.comparison(condition) {
            for (cell, other) in [(a, b), (b, a)] {
                if are_equal && let Some(codes) = self.test(other) {
                    self.restrict(cell, codes.clone(), layout)?;
                }
            }
            self.residue.push(condition.clone());
            return Some(());
        }
        if let [cell] = condition.cells()[..]
            && layout[cell].is_narrow()
            && !condition.mentions_stuck()
        {
            let passes = |&code: &Code| condition.holds(&|_| layout[cell].value_of(code));
            return self.restrict(cell, layout[cell].codes().filter(passes).collect(), layout);
        }
        let is_implied = match Linear::of(condition, layout) {
            Some(linear) => linear.tighten(self, layout)?,
            None => match self.range(condition, layout) {
                range if range.may_be_true => range.only_value().is_some(),
                _ => return None,
            },
        };
        if !is_implied {
            self.residue.push(condition.clone());
        }
        Some(())
    }
}

impl Transition {
    /// An equal transition with the least residue, or `None` if it is found never to apply.
    pub fn settled(mut self, layout: &Layout) -> Option<Self> {
        let writes = std::mem::take(&mut self.residue);
        self.add_writes(&writes, layout).map(|()| self)
    }

    /// Makes it carry out these writes too, with the least residue. `None` if it is then found never to apply.
    pub(super) fn add_writes(&mut self, writes: &[Write], layout: &Layout) -> Option<()> {
        self.guard.settle(layout, is_long)?;
        let is_open = |term: &Term| term.constant().is_none() && !is_long(term);
        let simplified =
            |guard: &Guard, term: &Term| if is_open(term) { guard.simplify(term, layout) } else { term.clone() };
        if is_open(&self.cost) {
            self.cost = self.guard.simplify(&self.cost, layout);
        }
        self.changes.reserve_exact(writes.len());
        let conditions = self.guard.residue.len();
        for write in writes {
            if is_open(&write.value) || is_open(&write.when) {
                let (value, when) = (simplified(&self.guard, &write.value), simplified(&self.guard, &write.when));
                self.absorb(&Write { cell: write.cell, value, when }, layout)?;
            } else {
                self.absorb(write, layout)?;
            }
        }
        if self.guard.residue.len() > conditions {
            self.guard.settle(layout, is_long)?;
        }
        self.normalise(layout)
    }

    /// Adds a write, as a change if it can.
    fn absorb(&mut self, write: &Write, layout: &Layout) -> Option<()> {
        let (cell, field) = (write.cell, &layout[write.cell]);
        let direct = match write.value {
            _ if write.when.is_false() => return Some(()),
            _ if !write.when.is_true() => None,
            Term::Const(Value::Covered) => return None,
            Term::Const(value) => Some((Change::Set(field.code_of(value)?), cell)),
            Term::Cell(source) if layout[source].values == field.values => Some((Change::Copy(source), source)),
            _ => None,
        };
        if let Some((change, source)) = direct {
            if field.may_be_covered() {
                self.guard.residue.extend([cell, source].map(|cell| Term::cell_holds(cell, Value::Covered).negated()));
            }
            self.changes.push((cell, change));
        } else if field.is_narrow() && !write.is_long() && write.cells() == [cell] {
            let image = |code: Code| {
                let written = write.value_from(&|_: CellId| field.value_of(code), &field.values).ok()?;
                written.map_or(Some(code), |value| field.code_of(value))
            };
            let allowed: Codes = field.codes().filter(|&code| image(code).is_some()).collect();
            self.guard.restrict(cell, allowed, layout)?;
            self.changes.push((cell, Change::Map(field.codes().map(|code| image(code).unwrap_or(code)).collect())));
        } else {
            self.residue.push(write.clone());
        }
        Some(())
    }
}

impl Layout {
    /// A condition without the alternatives that ask a cell for a value that it never has, such as `outside`.
    fn possible(&self, condition: &Term) -> Term {
        match condition.as_test() {
            Some((cell, value)) if self[cell].code_of(value).is_none() => Term::FALSE,
            _ if matches!(condition, Term::Or(_) | Term::And(_) | Term::If(_)) => {
                condition.rebuilt(|part| self.possible(part))
            }
            _ => condition.clone(),
        }
    }

    /// If a condition only asks whether two cells have the same code: the cells, and whether they must.
    pub fn comparison(&self, condition: &Term) -> Option<(CellId, CellId, bool)> {
        let Term::Binary(operator @ (Binary::Equal | Binary::NotEqual), pair) = condition else { return None };
        let [Term::Cell(a), Term::Cell(b)] = **pair else { return None };
        let codes_tell = a != b && self[a].values == self[b].values && self[a].bits > 0 && !self[a].may_be_covered();
        codes_tell.then_some((a, b, *operator == Binary::Equal))
    }
}

impl Write {
    /// The cells that decide what it does: those that it reads, and its own.
    pub fn cells(&self) -> Vec<CellId> {
        let mut cells = [self.value.cells(), self.when.cells(), vec![self.cell]].concat();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    pub fn is_long(&self) -> bool {
        is_long(&self.value) || is_long(&self.when)
    }
}
