//! Finds where each value that a transition writes comes from, however the transition spells it.

use crate::model::{CellId, Term, Value, Write};
use crate::table::{Change, Code, Layout, Transition};

/// The cell that a written value comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub cell: CellId,
    /// If the value changes on its way: what it becomes, for each code of that cell.
    pub turn: Option<Vec<Value>>,
}

impl Origin {
    /// A turn that changes nothing is none.
    pub fn turning(cell: CellId, turn: Vec<Value>, layout: &Layout) -> Self {
        Self { cell, turn: (!layout[cell].values.values().eq(turn.iter().copied())).then_some(turn) }
    }
}

/// Each cell that a transition writes, in order, and the origin of its new value if it has one.
///
/// Every origin is a cell that the transition writes, and none is given twice. So wherever the origins of some written
/// cells are all among those cells, the transition permutes them.
pub fn origins(transition: &Transition, layout: &Layout) -> Vec<(CellId, Option<Origin>)> {
    let changed = transition.changes.iter().map(|(cell, change)| {
        let origin = match change {
            Change::Set(_) => None,
            Change::Copy(source) => Some(Origin { cell: *source, turn: None }),
            Change::Map(map) => {
                let turn = map.iter().map(|&code| layout[*cell].value_of(code)).collect();
                Some(Origin { cell: *cell, turn: Some(turn) })
            }
        };
        (*cell, origin)
    });
    let computed = transition.residue.iter().map(|write| (write.cell, computed(write, transition, layout)));
    let mut written: Vec<_> = changed.chain(computed).collect();
    written.sort_by_key(|(cell, _)| *cell);

    let cells: Vec<CellId> = written.iter().map(|(cell, _)| *cell).collect();
    let mut is_spare = vec![true; cells.len()];
    for (_, origin) in &mut written {
        origin.take_if(|origin| {
            !cells.binary_search(&origin.cell).is_ok_and(|source| std::mem::take(&mut is_spare[source]))
        });
    }
    // A constant has moved here if the transition takes the same constant from elsewhere.
    let mut spare: Vec<(Value, CellId)> = (cells.iter().zip(is_spare))
        .filter_map(|(&cell, is_spare)| {
            Some((layout[cell].value_of(transition.guard.known(cell, layout).filter(|_| is_spare)?), cell))
        })
        .collect();
    for (cell, origin) in &mut written {
        if let Some(&Change::Set(code)) = transition.change(*cell)
            && let Some(found) = spare.iter().position(|&(value, _)| value == layout[*cell].value_of(code))
        {
            *origin = Some(Origin { cell: spare.remove(found).1, turn: None });
        }
    }
    written
}

/// The origin of a residual write that reads one cell, and succeeds whatever the guard lets that cell hold.
fn computed(write: &Write, transition: &Transition, layout: &Layout) -> Option<Origin> {
    let [cell] = write.value.cells()[..] else { return None };
    let (source, target) = (&layout[cell], &layout[write.cell]);
    (write.when == Term::TRUE && source.is_narrow() && !target.may_be_covered()).then_some(())?;
    let image = |code: Code| match source.value_of(code) {
        value if !transition.guard.allows(cell, code) => Some(value),
        value => write.value.eval(&|_: CellId| value).filter(|&image| target.values.contains(image)),
    };
    let turn: Vec<Value> = source.codes().map(image).collect::<Option<_>>()?;
    Some(Origin::turning(cell, turn, layout))
}
