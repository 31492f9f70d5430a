//! Lists the goal positions, where they are few.

use itertools::Itertools;

use super::Tokens;
use crate::model::{CellId, Range};
use crate::runtime::{Budget, Fuel, Limit, Threshold};
use crate::table::{Code, Table};

/// The fuel for a listing: some milliseconds, and more for each goal that is allowed.
const FUEL: u64 = 1 << 20;
const FUEL_EACH_GOAL: u64 = 1 << 9;
/// The listing does not keep blocks whole, so where they may lie on more free cells than this it only wastes its fuel.
const MOST_FREE_FOR_BLOCKS: Threshold<usize> = Threshold { usual: 12, shrunk: usize::MAX };

/// At most `most` positions that include every goal, or `None` if there seem to be more. Those that are forbidden, or
/// fail a part of the goal such as `stuck`, are for the caller to drop.
///
/// Given tokens, it lists only positions that have them. A goal that places the boxes leaves every other cell free,
/// but only one of those can hold the man.
pub fn goal_candidates(
    table: &Table,
    tokens: Option<&Tokens>,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<Vec<Code>>>, Limit> {
    let is_free = |cell: &CellId| table.goal.as_ref().is_some_and(|goal| goal.test(*cell).is_none());
    let for_blocks = table.layout.live_cells().filter(|&cell| table.layout[cell].may_be_covered());
    if for_blocks.filter(is_free).count() > budget.threshold(MOST_FREE_FOR_BLOCKS) {
        return Ok(None);
    }
    let fuel = Fuel::new(FUEL + FUEL_EACH_GOAL * most as u64, budget);
    let candidates = backtrack(table, tokens, most, &fuel);
    fuel.limit().map(|()| candidates)
}

fn backtrack(table: &Table, tokens: Option<&Tokens>, most: usize, fuel: &Fuel) -> Option<Vec<Vec<Code>>> {
    let (layout, Some(goal)) = (&table.layout, &table.goal) else { return Some(Vec::new()) };
    if layout.cells().any(|cell| !layout[cell].is_narrow() && goal.test(cell).is_none()) {
        return None;
    }
    let allowed = layout.cells().map(|cell| goal.allowed(cell, layout)).collect_vec();
    let order = layout.cells().sorted_by_key(|cell| allowed[cell.index()].len()).collect_vec();
    let readers = goal.residue.iter().flat_map(|term| term.cells().into_iter().map(move |cell| (cell, term)));
    let readers = readers.into_group_map();
    let mut left = tokens.map(Tokens::census).unwrap_or_default();
    let kind = |cell: CellId, code: Code| Some(tokens?.home((cell, code))?.0);

    // The codes of the first cells in that order, and for each of those and the next, how many codes have been tried.
    let (mut codes, mut tried, mut candidates) = (vec![None; order.len()], vec![0], Vec::new());
    while let Some(depth) = tried.len().checked_sub(1) {
        fuel.spend(8)?;
        let Some(&cell) = order.get(depth) else {
            if candidates.len() == most {
                return None;
            }
            fuel.hold(size_of::<Code>() * codes.len())?;
            candidates.push(codes.iter().copied().flatten().collect());
            tried.pop();
            continue;
        };
        if let Some(kind) = codes[cell.index()].take().and_then(|code| kind(cell, code)) {
            left[kind] += 1;
        }
        let Some(&code) = allowed[cell.index()].get(tried[depth]) else {
            tried.pop();
            continue;
        };
        tried[depth] += 1;
        if let Some(kind) = kind(cell, code) {
            let Some(fewer) = left[kind].checked_sub(1) else { continue };
            left[kind] = fewer;
        }
        codes[cell.index()] = Some(code);
        let range = |cell: CellId| match codes[cell.index()] {
            Some(code) => Range::of(layout[cell].value_of(code)),
            None => Range::of_domain(&layout[cell].values),
        };
        let mut conditions = readers.get(&cell).into_iter().flatten();
        fuel.spend(conditions.clone().map(|condition| 4 * condition.size()).sum())?;
        if conditions.all(|condition| condition.range(&range).may_be_true) {
            tried.push(0);
        }
    }
    Some(candidates)
}
