//! A bound for the `piece` metric: the pieces that must move, those in their way, and those in the way of these.
//!
//! A cell is a *landmark* of a piece's errand if every route that does the errand needs that cell blank at some time
//! (Hoffmann, Porteous and Sebastia, 2004). Whatever covers it now has an errand of its own: to get off it.
//!
//! Sound: a step changes only the cells of its own piece, so nothing else can clear them; and a move is the steps of
//! one piece, so each piece with an errand takes a move of its own.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;
use smallvec::SmallVec;

use super::cells::{Cells, only};
use crate::analysis::Tokens;
use crate::analysis::tokens::Place;
use crate::model::{CellId, Metric, Value};
use crate::runtime::cpu::ones;
use crate::runtime::{Budget, Limit};
use crate::table::{Change, Code, Field, Layout, Table, Transition};

/// The landmarks of an errand that cannot be done. No cell has the last bit.
const IMPOSSIBLE: Cells = Cells::MAX;
const MOST_CELLS: usize = 127;
const MOST_STEPS: usize = 1 << 14;

/// A piece of one kind in one place.
#[derive(Clone, Default)]
struct Stand {
    /// Cells that it is sure to cover.
    footprint: Cells,
    /// The landmarks of reaching a goal, unless it may stay here.
    to_goal: Option<Cells>,
    /// The landmarks of getting off each cell of the footprint.
    to_leave: Vec<Cells>,
}

/// One transition, for one kind of piece.
struct Step {
    from: usize,
    to: usize,
    needs_blank: Cells,
    entered: Cells,
    left: Cells,
}

pub struct Blockers {
    /// Each cell where pieces may have their anchors, and the stand that each of its codes means.
    anchors: Vec<(Field, Vec<Option<u16>>)>,
    stands: Vec<Stand>,
}

impl Blockers {
    /// `None` unless every transition only takes one piece onto blank cells, and the goal asks something of a piece.
    pub fn of(table: &Table, tokens: &Tokens, budget: &Budget) -> Result<Option<Self>, Limit> {
        let (Some(goal), Some((places, steps))) = (&table.goal, read(table)) else { return Ok(None) };
        let (layout, mut stands) = (&table.layout, vec![Stand::default(); places.len()]);
        for (stand, (anchor, _)) in stands.iter_mut().zip(&places) {
            stand.footprint = only(*anchor);
        }
        // What a piece covers after a step is what it covered before, less what it left and with what it entered.
        settle(&steps, budget, |step| {
            let before = (stands[step.from].footprint, stands[step.to].footprint);
            stands[step.from].footprint |= before.1 & !step.entered | step.left;
            stands[step.to].footprint |= before.0 & !step.left | step.entered;
            before != (stands[step.from].footprint, stands[step.to].footprint)
        })?;

        let goal_places: Vec<_> = (0..tokens.kinds.len()).map(|kind| tokens.goal_places(kind, goal)).collect();
        let may_stay = |(&place, stand): (&Place, &Stand)| {
            let may_be_covered = |cell| layout[cell].code_of(Value::Covered).is_none_or(|code| goal.allows(cell, code));
            tokens.home(place).is_none_or(|(kind, number)| goal_places[kind][number])
                && ones(stand.footprint & !only(place.0)).all(|cell| may_be_covered(CellId::new(cell)))
        };
        let may_stay: Vec<bool> = places.iter().zip(&stands).map(may_stay).collect();
        if !may_stay.contains(&false) {
            return Ok(None);
        }
        let to_goal = landmarks(&may_stay, &steps, budget)?;
        for place in may_stay.iter().positions(|may_stay| !may_stay) {
            stands[place].to_goal = Some(to_goal[place]);
        }
        for cell in ones(stands.iter().fold(0, |cells, stand| cells | stand.footprint)) {
            let is_off: Vec<bool> = stands.iter().map(|stand| stand.footprint >> cell & 1 == 0).collect();
            let to_leave = landmarks(&is_off, &steps, budget)?;
            for place in is_off.iter().positions(|is_off| !is_off) {
                stands[place].to_leave.push(to_leave[place]);
            }
        }

        let by_code = |cell: CellId| {
            let stands = layout[cell].codes().map(|code| Some(places.get_index_of(&(cell, code))? as u16));
            (layout[cell].clone(), stands.collect())
        };
        let anchors = ones(places.iter().fold(0, |cells, (anchor, _)| cells | only(*anchor)));
        Ok(Some(Self { anchors: anchors.map(|cell| by_code(CellId::new(cell))).collect(), stands }))
    }

    /// `None` if some piece has an errand that it cannot do.
    pub fn moves(&self, words: &[u64]) -> Option<u32> {
        let stands = self.anchors.iter().filter_map(|(field, stands)| stands[field.get(words) as usize]);
        let pieces: SmallVec<[&Stand; 32]> = stands.map(|stand| &self.stands[usize::from(stand)]).collect();
        let mut due = pieces.iter().filter_map(|piece| piece.to_goal).fold(0, |all, one| all | one);
        let mut landmarks = 0;
        while due != 0 {
            // Only `IMPOSSIBLE` has the last bit.
            if due >> MOST_CELLS != 0 {
                return None;
            }
            landmarks |= due;
            let mut next = 0;
            for piece in &pieces {
                for cell in ones(piece.footprint & due) {
                    next |= piece.to_leave[(piece.footprint & ((1 << cell) - 1)).count_ones() as usize];
                }
            }
            due = next & !landmarks;
        }
        Some(pieces.iter().filter(|piece| piece.to_goal.is_some() || piece.footprint & landmarks != 0).count() as u32)
    }
}

/// Goes through the steps until none changes anything.
fn settle(steps: &[Step], budget: &Budget, mut changes: impl FnMut(&Step) -> bool) -> Result<(), Limit> {
    loop {
        let mut has_changed = false;
        for step in steps {
            has_changed |= changes(step);
        }
        if !has_changed {
            return Ok(());
        }
        budget.poll()?;
    }
}

/// For each place, the cells that every route from it to an end needs blank.
fn landmarks(is_end: &[bool], steps: &[Step], budget: &Budget) -> Result<Vec<Cells>, Limit> {
    let mut landmarks: Vec<Cells> = is_end.iter().map(|&is_end| if is_end { 0 } else { IMPOSSIBLE }).collect();
    settle(steps, budget, |step| {
        let fewer = landmarks[step.from] & (step.needs_blank | landmarks[step.to]);
        std::mem::replace(&mut landmarks[step.from], fewer) != fewer
    })?;
    Ok(landmarks)
}

/// Every place where a piece's anchor may stand, and the steps between them.
fn read(table: &Table) -> Option<(IndexSet<Place, FixedState>, Vec<Step>)> {
    let layout = &table.layout;
    if table.metric != Metric::Piece || table.has_rules() {
        return None;
    }
    let blank = left_behind(table.transitions.first()?, layout)?;
    let (mut places, mut steps) = (IndexSet::default(), Vec::new());
    for transition in table.transitions.iter() {
        let ((from, to), guard) = (transition.stepped?, &transition.guard);
        let value = |cell: CellId, code: Option<Code>| code.map(|code| layout[cell].value_of(code));
        let before = |cell| value(cell, guard.known(cell, layout));
        let after = |cell| value(cell, transition.known_after(cell, layout));
        let is_no_anchor = |value: Option<Value>| value == Some(blank) || value == Some(Value::Covered);
        let changed = transition.changes.iter().map(|(cell, _)| *cell);
        let is_own = |cell: CellId| {
            cell.index() < MOST_CELLS
                && (cell == from || is_no_anchor(before(cell)))
                && (cell == to || is_no_anchor(after(cell)))
        };
        if !transition.residue.is_empty() || !changed.clone().all(is_own) || transition.change(from).is_none() {
            return None;
        }
        let tested = guard.tests.iter().map(|(cell, _)| *cell).filter(|cell| cell.index() < MOST_CELLS);
        let needs_blank = tested.filter(|&cell| before(cell) == Some(blank)).map(only).sum();
        let entered = changed.clone().filter(|&cell| before(cell) == Some(blank)).map(only).sum();
        let left = changed.filter(|&cell| after(cell) == Some(blank)).map(only).sum();
        for &code in guard.test(from)? {
            let landed = match *transition.change(to)? {
                Change::Set(landed) => landed,
                Change::Copy(source) if source == from => code,
                _ => return None,
            };
            if is_no_anchor(value(from, Some(code)))
                || is_no_anchor(value(to, Some(landed)))
                || steps.len() == MOST_STEPS
            {
                return None;
            }
            let [from, to] = [(from, code), (to, landed)].map(|place| places.insert_full(place).0);
            steps.push(Step { from, to, needs_blank, entered, left });
        }
    }
    Some((places, steps))
}

/// The value that a step puts in the cells that its piece leaves.
fn left_behind(transition: &Transition, layout: &Layout) -> Option<Value> {
    let (_, to) = transition.stepped?;
    let others = transition.changes.iter().map(|(cell, _)| *cell).filter(|&cell| cell != to);
    let mut values = others.filter_map(|cell| Some(layout[cell].value_of(transition.known_after(cell, layout)?)));
    values.find(|&value| value != Value::Covered)
}
