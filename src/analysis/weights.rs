//! A weight for each value of each cell, and what a transition does to their sum.

use itertools::Itertools;

use super::linear::LinearForm;
use crate::model::CellId;
use crate::table::{Change, Code, Guard, Layout, Transition};

/// For each cell, a weight for each code; or none at all, for a cell that weighs nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(pub Vec<Vec<i64>>);

/// The least and the greatest of something.
pub type Span = (i64, i64);

impl Weights {
    /// The same sum by codes. It must count only narrow cells, and weigh little.
    pub fn of_tally(tally: &LinearForm, layout: &Layout) -> Self {
        let mut weights = vec![Vec::new(); layout.fields().len()];
        for cell in tally.0.keys().map(|entry| entry.cell()).dedup() {
            weights[cell.index()] = layout[cell].values.values().map(|value| tally.of(cell, value) as i64).collect();
        }
        Self(weights)
    }

    pub fn of(&self, cell: CellId, code: Code) -> i64 {
        self.0[cell.index()].get(code as usize).copied().unwrap_or(0)
    }

    pub fn total(&self, codes: &[Code]) -> i64 {
        codes.iter().enumerate().map(|(cell, &code)| self.of(CellId::new(cell), code)).sum()
    }

    fn counts(&self, cell: CellId) -> bool {
        !self.0[cell.index()].is_empty()
    }

    /// The span of the total, over the positions that pass a guard's tests.
    pub fn span(&self, guard: &Guard, layout: &Layout) -> Span {
        let counted = layout.cells().filter(|&cell| self.counts(cell));
        sum_of_spans(counted, guard, layout, |cell, code| self.of(cell, code))
    }

    /// The span of what a transition adds to the total. `None` if a residual write hides that.
    pub fn change(&self, transition: &Transition, layout: &Layout) -> Option<Span> {
        transition.residue.iter().all(|write| !self.counts(write.cell)).then_some(())?;
        let counted = || transition.changes.iter().filter(|(cell, _)| self.counts(*cell));
        let copies = counted()
            .filter_map(|(cell, change)| if let Change::Copy(source) = change { Some((*source, *cell)) } else { None });
        let copies = copies.into_group_map();
        // What each cell's old value adds, wherever it goes.
        let gain = |cell: CellId, code: Code| {
            let own = match transition.change(cell).filter(|_| self.counts(cell)) {
                None => self.of(cell, code),
                Some(Change::Set(new)) => self.of(cell, *new),
                Some(Change::Map(map)) => self.of(cell, map[code as usize]),
                Some(Change::Copy(_)) => 0,
            };
            own - self.of(cell, code)
                + copies.get(&cell).into_iter().flatten().map(|&to| self.of(to, code)).sum::<i64>()
        };
        let cells = counted().map(|(cell, _)| *cell).chain(copies.keys().copied()).unique();
        Some(sum_of_spans(cells, &transition.guard, layout, gain))
    }
}

fn sum_of_spans(
    cells: impl Iterator<Item = CellId>,
    guard: &Guard,
    layout: &Layout,
    term: impl Fn(CellId, Code) -> i64,
) -> Span {
    let spans = cells
        .filter_map(|cell| guard.allowed(cell, layout).into_iter().map(|code| term(cell, code)).minmax().into_option());
    spans.fold((0, 0), |sum, span| (sum.0 + span.0, sum.1 + span.1))
}
