//! Rewrites rows so that each acts on every cell by itself: a cell's new value depends only on its old one.
//!
//! Such a row acts on each part of a position's number by itself too, which is what lets it move a whole block.

use crate::model::CellId;
use crate::sweep::Declined;
use crate::table::{Change, Code, Layout, Row};

/// Past this many rows, one position at a time is quicker.
const MOST_ROWS: usize = 1 << 13;

/// Equal rows with no copies, that change each cell they write, and that know `decided` if they mention it.
pub fn separate(rows: &[Row], decided: Option<CellId>, layout: &Layout) -> Result<Vec<Row>, Declined> {
    let (mut open, mut separated) = (rows.to_vec(), Vec::new());
    while let Some(row) = open.pop() {
        if !row.is_plain() {
            return Err("a row needs a residual program".into());
        }
        if open.len() + separated.len() > MOST_ROWS {
            return Err("the rows would have to be split into too many cases".into());
        }
        let entangled = row.changes.iter().find_map(|(cell, change)| match change {
            Change::Copy(source) => Some(*source),
            _ => images(&row, *cell, layout).any(|(from, to)| from == to).then_some(*cell),
        });
        let is_vague = |&cell: &CellId| mentions(&row, cell) && row.guard.known(cell, layout).is_none();
        match entangled.or(decided.filter(is_vague)) {
            Some(cell) => open.extend(row.split_on(cell, layout)),
            None => separated.push(row),
        }
    }
    Ok(separated)
}

pub fn mentions(row: &Row, cell: CellId) -> bool {
    row.guard.test(cell).is_some() || row.change(cell).is_some()
}

/// Each code that a row allows in a cell that it does not copy to, with the code that it leaves there.
pub fn images(row: &Row, cell: CellId, layout: &Layout) -> impl Iterator<Item = (Code, Code)> {
    row.guard.allowed(cell, layout).into_iter().map(move |code| match row.change(cell) {
        Some(Change::Set(new)) => (code, *new),
        Some(Change::Map(map)) => (code, map[code as usize]),
        Some(Change::Copy(_)) | None => (code, code),
    })
}
