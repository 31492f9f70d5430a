//! Dead ends of paths that use up their cells: tours, and puzzles that join pairs of cells.
//!
//! A *head* steps onto a blank cell and leaves a trail that is never blank again. A position is dead if
//!
//! - a blank cell that the goal wants filled is cut off from every head;
//! - a head is cut off from every cell where it may end, and from every *partner*: a head that it ends by meeting; or
//! - more of those blank cells are blind alleys than there are heads to end in them, or one is where none may end.
//!
//! Sound: nothing but a step fills a cell, and a trail stays one. So a head comes to a cell from a neighbour that is now
//! blank or a head; and unless it ends there, it goes on to another such, or meets its partner in one.
//! Every solution is kept, in its order, but not every position.

use itertools::Itertools;

use super::cells::{Cells, only};
use crate::analysis::flow::moved_values;
use crate::analysis::{alternatives, sum_over};
use crate::model::{CellId, Term, Value};
use crate::runtime::Fuel;
use crate::runtime::cpu::ones;
use crate::successors::{DeadEnds, Slices};
use crate::table::{Change, Code, Field, Guard, Layout, Table, Transition};

const MOST_CELLS: usize = Cells::BITS as usize;

pub struct CutOffs {
    tallies: Slices<Tally>,
    fields: Vec<Field>,
    /// For each cell, those that a head can step to or from, or meet a partner in.
    neighbours: [Cells; MOST_CELLS],
    to_fill: Cells,
    heads: Vec<Head>,
    /// Where some head may end.
    ends: Cells,
    /// Whether a head may yet be put on a board that has none.
    may_begin: bool,
}

/// The heads with one value.
struct Head {
    value: Value,
    ends: Cells,
    partners: Vec<Value>,
}

/// What some cells hold. A cell is *open* if it is blank or a head.
#[derive(Clone, Copy, Default)]
struct Tally {
    blank: Cells,
    heads: Cells,
    /// The cells with an open neighbour among them, and those with two.
    once: Cells,
    twice: Cells,
}

impl Tally {
    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self {
            blank: self.blank | other.blank,
            heads: self.heads | other.heads,
            once: self.once | other.once,
            twice: self.twice | other.twice | self.once & other.once,
        }
    }
}

impl DeadEnds for CutOffs {
    fn is_dead(&self, words: &[u64]) -> bool {
        let Tally { blank, heads, twice, .. } = self.tallies.fold(words, Tally::default(), Tally::join);
        if heads == 0 && self.may_begin {
            return false;
        }
        let alleys = blank & self.to_fill & !twice;
        if alleys & !self.ends != 0 || alleys.count_ones() > heads.count_ones() {
            return true;
        }
        let value = |cell: usize| self.fields[cell].value_of(self.fields[cell].get(words));
        let mut cut_off = blank & self.to_fill;
        for cell in ones(heads) {
            let head = self.heads.iter().find(|head| head.value == value(cell)).expect("the tally counts only heads");
            let near = self.within_reach(cell, blank);
            let meets = |other: usize| other != cell && head.partners.contains(&value(other));
            if (near & blank | 1 << cell) & head.ends == 0 && !ones(near & !blank).any(meets) {
                return true;
            }
            cut_off &= !near;
        }
        cut_off != 0
    }
}

impl CutOffs {
    /// `None` unless the table is of such paths.
    pub fn of(table: &Table, start: &[Code], fuel: &Fuel) -> Option<Self> {
        let (layout, goal) = (&table.layout, table.goal.as_ref()?);
        // Leaving moves out must not change what `stuck` sees.
        if table.has_rules() || goal.residue.iter().any(Term::mentions_stuck) {
            return None;
        }
        let mut paths = Paths::of(table, fuel)?;
        for (transition, step) in table.transitions.iter().zip(std::mem::take(&mut paths.steps)) {
            fuel.spend(16 * (transition.guard.tests.len() + transition.changes.len()))?;
            paths.add(transition, step)?;
        }

        let Paths { board, blank, mut heads, neighbours, may_begin, may_end, .. } = paths;
        if may_begin && may_end {
            return None;
        }
        let cells = || ones(board).map(CellId::new);
        // Symmetries may exchange the heads' values, so each is taken to be as many as the most.
        let count =
            |head: &Head| cells().filter(|&cell| layout[cell].value_of(start[cell.index()]) == head.value).count();
        let most_alike = heads.iter().map(count).max()?.max(1);
        for goal in alternatives(goal, layout) {
            for head in &mut heads {
                head.ends |= resting_places(head.value, most_alike, &goal, board, layout);
            }
        }
        let mut weights = Vec::new();
        for (cell, code) in cells().flat_map(|cell| layout[cell].codes().map(move |code| (cell, code))) {
            let value = layout[cell].value_of(code);
            let (own, once) = (only(cell), neighbours[cell.index()]);
            if value == blank {
                weights.push(((cell, code), Tally { blank: own, once, ..Tally::default() }));
            } else if heads.iter().any(|head| head.value == value) {
                weights.push(((cell, code), Tally { heads: own, once, ..Tally::default() }));
            }
        }
        Some(Self {
            tallies: sum_over(weights, layout, Tally::default(), Tally::join),
            fields: layout.fields().iter().take(MOST_CELLS).cloned().collect(),
            neighbours,
            to_fill: cells().filter(|&cell| !allows(goal, cell, blank, layout)).map(only).sum(),
            ends: heads.iter().fold(0, |ends, head| ends | head.ends),
            heads,
            may_begin,
        })
    }

    /// The blank cells that a head can come to, and the cells next to those or to it.
    #[inline]
    fn within_reach(&self, head: usize, blank: Cells) -> Cells {
        let (mut near, mut done) = (self.neighbours[head], 0);
        while near & blank != done {
            let new = near & blank & !done;
            done |= new;
            near = ones(new).fold(near, |near, cell| near | self.neighbours[cell]);
        }
        near
    }
}

fn allows(guard: &Guard, cell: CellId, value: Value, layout: &Layout) -> bool {
    layout[cell].code_of(value).is_some_and(|code| guard.allows(cell, code))
}

/// Where one of at most `count` heads may stand in a goal.
fn resting_places(head: Value, count: usize, goal: &Guard, board: Cells, layout: &Layout) -> Cells {
    let allowed = ones(board).map(CellId::new).filter(|&cell| allows(goal, cell, head, layout));
    let claimed: Cells = allowed.clone().filter(|&cell| goal.known(cell, layout).is_some()).map(only).sum();
    if claimed.count_ones() as usize >= count { claimed } else { allowed.map(only).sum() }
}

/// The transitions, read as the moves of heads.
struct Paths<'a> {
    layout: &'a Layout,
    /// For each transition that is a step, where its head stands before and after.
    steps: Vec<Option<(CellId, CellId)>>,
    /// The cells that can hold a head.
    board: Cells,
    blank: Value,
    heads: Vec<Head>,
    neighbours: [Cells; MOST_CELLS],
    /// Whether some move makes a head, and whether one takes a head away.
    may_begin: bool,
    may_end: bool,
}

impl<'a> Paths<'a> {
    /// Finds the steps: the transitions that carry one value to a cell, and nothing back.
    fn of(table: &'a Table, fuel: &Fuel) -> Option<Self> {
        let layout = &table.layout;
        let (mut steps, mut blanks, mut heads, mut board) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for transition in table.transitions.iter() {
            fuel.spend(16 * transition.changes.len())?;
            let step = moved_values(transition, layout).into_iter().at_most_one().ok()?;
            if let Some((from, to)) = step {
                let fits = |cell: CellId| cell.index() < MOST_CELLS && layout[cell].is_narrow();
                if !fits(from) || !fits(to) || transition.change(from).is_none() {
                    return None;
                }
                blanks.push(layout[to].value_of(transition.guard.known(to, layout)?));
                heads.extend(values(&transition.guard, from, layout));
                board |= only(from) | only(to);
            }
            steps.push(step);
        }
        let blank = blanks.into_iter().all_equal_value().ok().filter(|blank| !heads.contains(blank))?;
        let heads = heads.into_iter().unique().map(|value| Head { value, ends: 0, partners: Vec::new() }).collect();
        Some(Self { layout, steps, board, blank, heads, neighbours: [0; MOST_CELLS], may_begin: false, may_end: false })
    }

    fn is_on_board(&self, cell: CellId) -> bool {
        cell.index() < MOST_CELLS && self.board & only(cell) != 0
    }

    fn head(&self, value: Value) -> Option<usize> {
        self.heads.iter().position(|head| head.value == value)
    }

    fn join(&mut self, one: CellId, other: CellId) {
        self.neighbours[one.index()] |= only(other);
        self.neighbours[other.index()] |= only(one);
    }

    /// `None` if the transition does on the board what no path can.
    fn add(&mut self, transition: &Transition, step: Option<(CellId, CellId)>) -> Option<()> {
        let (layout, guard) = (self.layout, &transition.guard);
        if transition.residue.iter().any(|write| self.is_on_board(write.cell)) {
            return None;
        }
        if let Some((from, to)) = step {
            self.join(from, to);
        }
        for (cell, change) in &transition.changes {
            if !self.is_on_board(*cell) || step.is_some_and(|(_, to)| to == *cell) {
                continue;
            }
            let before = values(guard, *cell, layout);
            let after = match change {
                Change::Set(code) => vec![layout[*cell].value_of(*code)],
                Change::Map(map) => {
                    let codes = guard.allowed(*cell, layout);
                    codes.iter().map(|&code| layout[*cell].value_of(map[code as usize])).collect()
                }
                Change::Copy(_) => return None,
            };
            if before.contains(&self.blank) {
                if !self.is_beginning(transition, &after) {
                    return None;
                }
                self.may_begin = true;
                continue;
            }
            // What is left must be a trail.
            if after.iter().any(|&value| value == self.blank || self.head(value).is_some()) {
                return None;
            }
            if step.is_none_or(|(from, _)| from != *cell) {
                for head in before.into_iter().filter_map(|value| self.head(value)).collect_vec() {
                    self.add_ending(head, *cell, guard);
                }
            }
        }
        Some(())
    }

    /// A head ends at a cell: by meeting another, if the guard needs just one, and otherwise by itself.
    fn add_ending(&mut self, head: usize, cell: CellId, guard: &Guard) {
        self.may_end = true;
        let others =
            guard.tests.iter().map(|(other, _)| *other).filter(|&other| other != cell && self.is_on_board(other));
        let is_head =
            |other: &CellId| values(guard, *other, self.layout).iter().all(|&value| self.head(value).is_some());
        match others.filter(is_head).exactly_one().ok() {
            Some(other) => {
                self.join(cell, other);
                let partners = &mut self.heads[head].partners;
                *partners = partners.iter().copied().chain(values(guard, other, self.layout)).unique().collect();
            }
            None => self.heads[head].ends |= only(cell),
        }
    }

    /// Whether a move that writes a blank cell only puts a head there, and only while there is none.
    fn is_beginning(&self, transition: &Transition, after: &[Value]) -> bool {
        let has_no_head =
            |cell| self.heads.iter().all(|head| !allows(&transition.guard, cell, head.value, self.layout));
        let is_first = ones(self.board).map(CellId::new).all(has_no_head);
        is_first && transition.changes.len() == 1 && after.iter().all(|&value| self.head(value).is_some())
    }
}

/// The values that a guard allows in a narrow cell.
fn values(guard: &Guard, cell: CellId, layout: &Layout) -> Vec<Value> {
    guard.allowed(cell, layout).into_iter().map(|code| layout[cell].value_of(code)).collect()
}
