//! Rewrites transitions so that each acts on every cell by itself: a cell's new value depends only on its old one.
//!
//! Such a transition acts on each part of a position's number by itself too, which is what lets it move a whole block.

use crate::model::CellId;
use crate::sweep::Declined;
use crate::table::{Change, Code, Layout, Transition};

/// Past this many transitions, one position at a time is quicker.
const MOST_TRANSITIONS: usize = 1 << 13;

/// Equal transitions with no copies, that change each cell they write, and that know `decided` if they mention it.
pub fn separate(
    transitions: &[Transition],
    decided: Option<CellId>,
    layout: &Layout,
) -> Result<Vec<Transition>, Declined> {
    if transitions.len() > MOST_TRANSITIONS {
        return Err(Declined::TooManyCases);
    }
    let (mut open, mut separated) = (transitions.to_vec(), Vec::new());
    while let Some(transition) = open.pop() {
        if !transition.is_plain() {
            return Err(Declined::Residue);
        }
        if open.len() + separated.len() > MOST_TRANSITIONS {
            return Err(Declined::TooManyCases);
        }
        let entangled = transition.changes.iter().find_map(|(cell, change)| match change {
            Change::Copy(source) => Some(*source),
            _ => images(&transition, *cell, layout).any(|(from, to)| from == to).then_some(*cell),
        });
        let is_vague = |&cell: &CellId| mentions(&transition, cell) && transition.guard.known(cell, layout).is_none();
        match entangled.or(decided.filter(is_vague)) {
            Some(cell) => open.extend(transition.split_on(cell, layout)),
            None => separated.push(transition),
        }
    }
    Ok(separated)
}

pub fn mentions(transition: &Transition, cell: CellId) -> bool {
    transition.guard.test(cell).is_some() || transition.change(cell).is_some()
}

/// Each code that a transition allows in a cell that it does not copy to, with the code that it leaves there.
pub fn images(transition: &Transition, cell: CellId, layout: &Layout) -> impl Iterator<Item = (Code, Code)> {
    transition.guard.allowed(cell, layout).into_iter().map(move |code| match transition.change(cell) {
        Some(Change::Set(new)) => (code, *new),
        Some(Change::Map(map)) => (code, map[code as usize]),
        Some(Change::Copy(_)) | None => (code, code),
    })
}
