//! Reads a table as moves that only shuffle values among cells, and that tell few of those values from the rest.
//!
//! Values that every guard treats alike make a *class*. The largest class is the *background*: the tiles. The others
//! are *scarce*: the gaps. Which moves apply then depends only on where the scarce values stand.

use std::cell::OnceCell;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;
use smallvec::SmallVec;

use crate::analysis::{self, flow::moved_values};
use crate::model::CellId;
use crate::runtime::{Budget, Charge, Limit};
use crate::table::{Code, Codes, Layout, Table, Transition};

/// The distance between cells that no moves join.
pub const FAR: u16 = analysis::UNREACHABLE;
/// Each is a part of every node, so more would make the searches slow.
const MOST_SCARCE: usize = 64;
/// A condition is tried on every value of its cell, and every pair of cells has a distance.
const MOST_VALUES: u64 = 1 << 12;
const MOST_CELLS: usize = 1 << 12;

/// The different sets of values that guards allow, in a class's bits.
type Tests = u64;

pub struct Shuffle {
    /// Each cell that it tests, and the test as a bit.
    pub needs: SmallVec<[(CellId, Tests); 2]>,
    /// Where each value that moves comes from, and where it goes.
    pub carries: Vec<(CellId, CellId)>,
}

impl Shuffle {
    /// Where it leaves the value of a cell.
    #[inline]
    pub fn moved(&self, cell: CellId) -> CellId {
        self.carries.iter().find(|(from, _)| *from == cell).map_or(cell, |(_, to)| *to)
    }
}

pub struct Shuffles<'a> {
    /// For each transition.
    pub all: Vec<Shuffle>,
    /// For each code, the tests that it passes.
    pub classes: Vec<Tests>,
    pub background: Tests,
    cells: Vec<CellId>,
    /// For each cell, the transitions that need a scarce value there; and those that move its value and need none.
    triggered: Vec<Vec<u32>>,
    sources: Vec<Vec<CellId>>,
    /// For each cell, how many moves each cell's value needs to come there, were nothing in its way.
    distances: Vec<OnceCell<Vec<u16>>>,
    _charge: Charge<'a>,
}

impl<'a> Shuffles<'a> {
    /// `None` if a move does anything else, or needs more than single cells to hold certain values.
    pub fn of(table: &Table, start: &[Code], budget: &'a Budget) -> Result<Option<Self>, Limit> {
        let (layout, cells) = (&table.layout, table.layout.live_cells().collect_vec());
        // With one domain, a code means the same in every cell.
        let Ok(values) = cells.iter().map(|&cell| &layout[cell].values).all_equal_value() else { return Ok(None) };
        if !table.forbids.is_empty() || values.len() > MOST_VALUES || start.len() > MOST_CELLS {
            return Ok(None);
        }
        let (mut tests, mut all) = (IndexSet::default(), Vec::new());
        for transition in table.transitions.iter() {
            budget.poll()?;
            let Some(shuffle) = read(transition, layout, &mut tests) else { return Ok(None) };
            all.push(shuffle);
        }
        let mut classes = vec![0; values.len() as usize];
        for (bit, allowed) in tests.iter().enumerate() {
            allowed.iter().for_each(|&code| classes[code as usize] |= 1 << bit);
        }
        let held = cells.iter().map(|cell| classes[start[cell.index()] as usize]);
        let commonest = held.sorted().dedup_with_count().max();
        let Some((_, background)) = commonest.filter(|(count, _)| cells.len() - count <= MOST_SCARCE) else {
            return Ok(None);
        };

        let (mut triggered, mut sources) = (vec![Vec::new(); start.len()], vec![Vec::new(); start.len()]);
        for (index, Shuffle { needs, carries }) in (0..).zip(&all) {
            let scarce = needs.iter().filter(|(_, test)| test & background == 0).map(|(cell, _)| *cell).collect_vec();
            let triggers = if scarce.is_empty() { carries.iter().map(|(from, _)| *from).collect() } else { scarce };
            triggers.iter().for_each(|cell| triggered[cell.index()].push(index));
            for (from, to) in carries {
                if !sources[to.index()].contains(from) {
                    sources[to.index()].push(*from);
                }
            }
        }
        let _charge = budget.charge((cells.len() * start.len() * size_of::<u16>()) as u64)?;
        let distances = vec![OnceCell::new(); start.len()];
        Ok(Some(Self { all, classes, background, cells, triggered, sources, distances, _charge }))
    }

    /// Those that can hold more than one value.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = CellId> {
        self.cells.iter().copied()
    }

    pub fn is_scarce(&self, code: Code) -> bool {
        self.classes[code as usize] != self.background
    }

    pub fn triggered(&self, cell: CellId) -> &[u32] {
        &self.triggered[cell.index()]
    }

    /// The cells whose values one move can bring here.
    pub fn sources(&self, cell: CellId) -> &[CellId] {
        &self.sources[cell.index()]
    }

    #[inline]
    pub fn distance(&self, from: CellId, to: CellId) -> u16 {
        self.distances[to.index()].get_or_init(|| self.distances_to(to))[from.index()]
    }

    fn distances_to(&self, end: CellId) -> Vec<u16> {
        let before = |cell: usize| self.sources[cell].iter().map(|source| source.index());
        analysis::distances_to(vec![end.index()], self.sources.len(), before)
    }

    /// Where a path leaves the value of a cell.
    pub fn follow(&self, cell: CellId, path: &[u32]) -> CellId {
        path.iter().fold(cell, |cell, &transition| self.all[transition as usize].moved(cell))
    }

    pub fn applies(&self, transition: u32, position: &[Code]) -> bool {
        let passes = |&(cell, test): &(CellId, Tests)| self.classes[position[cell.index()] as usize] & test != 0;
        self.all[transition as usize].needs.iter().all(passes)
    }

    pub fn apply(&self, transition: u32, position: &mut [Code]) {
        let carries = &self.all[transition as usize].carries;
        let moved: Codes = carries.iter().map(|(from, _)| position[from.index()]).collect();
        carries.iter().zip(moved).for_each(|((_, to), code)| position[to.index()] = code);
    }
}

/// Adds the transition's tests to those met so far.
fn read(transition: &Transition, layout: &Layout, tests: &mut IndexSet<Codes, FixedState>) -> Option<Shuffle> {
    let (guard, carries) = (&transition.guard, moved_values(transition, layout));
    let changed = transition.changes.iter().map(|(cell, _)| *cell);
    let is_shuffle = carries.iter().map(|(from, _)| *from).eq(changed.clone())
        && carries.iter().map(|(_, to)| *to).sorted().eq(changed);
    if !is_shuffle || !transition.residue.is_empty() || !transition.calls.is_empty() {
        return None;
    }
    transition.constant_cost()?;
    let mut allowed = guard.tests.clone();
    // The conditions on a cell with many values are left in the residue.
    for condition in &guard.residue {
        let [cell] = condition.cells()[..] else { return None };
        let passes = |&code: &Code| condition.holds(&|_| layout[cell].value_of(code));
        allowed.push((cell, layout[cell].codes().filter(passes).collect()));
    }
    allowed.iter().all(|(cell, _)| layout[*cell].bits > 0).then_some(())?;
    let need = |(cell, codes)| Some((cell, Tests::checked_shl(1, tests.insert_full(codes).0 as u32)?));
    Some(Shuffle { needs: allowed.into_iter().map(need).collect::<Option<_>>()?, carries })
}
