//! Moves as much of a guard or a transition as it can out of the residue, into tests and changes of single cells.

use super::{Change, Code, Codes, Guard, Layout, Linear, Transition};
use crate::model::{Binary, CellId, Range, Term, Value, Write};

/// More cells than cases could take apart.
const LONG_SUM: usize = 16;

impl Guard {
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
        // Each round fills in the cells that the last one decided. Further rounds are rarely of use.
        const ROUNDS: usize = 4;
        for _ in 0..ROUNDS {
            let decided = |guard: &Self| guard.tests.iter().filter(|(_, codes)| codes.len() == 1).count();
            let before = decided(&self);
            for written in std::mem::take(&mut self.residue).iter().flat_map(Term::conjuncts) {
                match self.simplify(written, layout).conjuncts() {
                    [simplified] => self.absorb(simplified, written, layout)?,
                    parts => parts.iter().try_for_each(|part| self.absorb(part, part, layout))?,
                }
            }
            if self.residue.is_empty() || decided(&self) == before {
                break;
            }
        }
        Some(self)
    }

    /// `written` is the same condition before it was simplified.
    fn absorb(&mut self, condition: &Term, written: &Term, layout: &Layout) -> Option<()> {
        if let Term::Binary(Binary::Equal, pair) = condition
            && let [Term::Cell(cell), Term::Const(value)] | [Term::Const(value), Term::Cell(cell)] = **pair
            && value != Value::Covered
        {
            return self.require(cell, layout[cell].code_of(value)?, layout);
        }
        if let [cell] = condition.cells()[..]
            && layout[cell].is_narrow()
            && !condition.mentions_stuck()
        {
            let passes = |&code: &Code| condition.holds(&|_| layout[cell].value_of(code));
            return self.restrict(cell, layout[cell].codes().filter(passes).collect(), layout);
        }
        let linear = Linear::of(condition, layout);
        let implied = match &linear {
            Some(linear) => linear.tighten(self, layout)?,
            None => Some(self.range(condition, layout)).filter(|range| range.may_be_true)?.only_value().is_some(),
        };
        // A long sum stays as it was written, so that all the transitions that have it can share one reading of it.
        if !implied {
            let is_shared = linear.is_some_and(|linear| linear.weights.len() > LONG_SUM)
                && (written == condition || Linear::of(written, layout).is_some());
            self.residue.push(if is_shared { written } else { condition }.clone());
        }
        Some(())
    }
}

impl Transition {
    /// An equal transition with the least residue, or `None` if it is found never to apply.
    pub fn settled(mut self, layout: &Layout) -> Option<Self> {
        self.guard = self.guard.settled(layout)?;
        self.cost = self.guard.simplify(&self.cost, layout);
        let conditions = self.guard.residue.len();
        for write in std::mem::take(&mut self.residue) {
            let [value, when] = [&write.value, &write.when].map(|term| self.guard.simplify(term, layout));
            self.absorb(Write { cell: write.cell, value, when }, layout)?;
        }
        if self.guard.residue.len() > conditions {
            self.guard = self.guard.settled(layout)?;
        }
        self.normalised(layout)
    }

    fn absorb(&mut self, write: Write, layout: &Layout) -> Option<()> {
        let (cell, field) = (write.cell, &layout[write.cell]);
        let direct = match write.value {
            _ if write.when == Term::FALSE => return Some(()),
            _ if write.when != Term::TRUE => None,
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
        } else if field.is_narrow() && write.cells() == [cell] {
            let image = |code: Code| {
                let written = write.value_from(&|_: CellId| field.value_of(code), &field.values).ok()?;
                written.map_or(Some(code), |value| field.code_of(value))
            };
            let allowed: Codes = field.codes().filter(|&code| image(code).is_some()).collect();
            self.guard.restrict(cell, allowed, layout)?;
            self.changes.push((cell, Change::Map(field.codes().map(|code| image(code).unwrap_or(code)).collect())));
        } else {
            self.residue.push(write);
        }
        Some(())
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
}
