//! Value flow: reads each transition as carrying values from cell to cell.
//!
//! A transition that writes "gap here, tile there" says nothing of where the tile came from. So each changed cell is
//! given one source, and each source one target. Any such pairing describes the transition truly; a good one keeps
//! equal values together. Residual conditions and forbids are left out, which only adds moves.

use itertools::Itertools;

use crate::model::{CellId, Term, Write};
use crate::runtime::{Budget, Limit};
use crate::table::{Change, Code, Layout, Table, Transition, UnionFind};

/// The most codes and pairs of cells in all transitions together. A larger table is not analysed.
const MOST_WORK: u64 = 1 << 21;

/// What one transition does with the value of one cell.
#[derive(Clone, Debug)]
pub struct Carry {
    pub from: CellId,
    pub to: CellId,
    /// The new code for each old one, or `None` where the transition does not apply.
    pub image: Vec<Option<Code>>,
}

impl Carry {
    /// Each code that the transition allows, with the code that it becomes.
    pub fn pairs(&self) -> impl Iterator<Item = (Code, Code)> + Clone + '_ {
        (0..).zip(&self.image).filter_map(|(old, new)| Some((old, (*new)?)))
    }

    /// Whether it takes this code to another cell or code.
    pub fn moves(&self, (old, new): (Code, Code)) -> bool {
        self.from != self.to || old != new
    }
}

#[derive(Clone)]
pub struct Flow {
    /// For each of [`Table::bodies`], a carry from every followed cell that it tests or changes, in cell order.
    pub transitions: Vec<Vec<Carry>>,
    /// For each transition, whether its carries say all about it.
    pub is_exact: Vec<bool>,
    /// For each cell, whether it can change and every transition says where its value comes from.
    pub is_followed: Vec<bool>,
}

/// The carry that leaves a cell.
pub fn leaving(carries: &[Carry], cell: CellId) -> Option<&Carry> {
    carries.binary_search_by_key(&cell, |carry| carry.from).ok().map(|found| &carries[found])
}

/// Each value that a transition moves unchanged: from where, and to where. It reads wide cells too.
pub fn moved_values(transition: &Transition, layout: &Layout) -> Vec<(CellId, CellId)> {
    let copies = named_sources(transition).filter(|(_, to)| matches!(transition.change(*to), Some(Change::Copy(_))));
    copies.chain(Pairing::of(transition, layout, |_| true).by_value).sorted().collect()
}

impl Flow {
    /// `None` if the table is too large.
    pub fn of(table: &Table, budget: &Budget) -> Result<Option<Self>, Limit> {
        let (layout, mut work) = (&table.layout, 0);
        for transition in table.bodies() {
            let cells = touched(transition).collect_vec();
            work += cells.iter().map(|&cell| layout[cell].values.len().min(256) + cells.len() as u64).sum::<u64>();
            if work > MOST_WORK {
                return Ok(None);
            }
        }
        let _charge = budget.charge(work * size_of::<Option<Code>>() as u64)?;
        let (is_followed, is_conserving) = (followed_cells(table), conserving_cells(table));
        let (mut transitions, mut is_exact) = (Vec::new(), Vec::new());
        for transition in table.bodies() {
            budget.poll()?;
            transitions.push(carries(transition, layout, &is_followed, &is_conserving));
            is_exact.push(
                transition.guard.residue.is_empty()
                    && transition.calls.is_empty()
                    && touched(transition).all(|cell| is_followed[cell.index()])
                    && transition.residue.iter().all(|write| !layout[write.cell].may_be_covered()),
            );
        }
        Ok(Some(Self { transitions, is_exact, is_followed }))
    }
}

/// The cells that a transition may write.
pub fn written(transition: &Transition) -> impl Iterator<Item = CellId> {
    transition.changes.iter().map(|(cell, _)| *cell).chain(transition.residue.iter().map(|write| write.cell))
}

fn touched(transition: &Transition) -> impl Iterator<Item = CellId> {
    transition.guard.tests.iter().map(|(cell, _)| *cell).chain(written(transition)).sorted().dedup()
}

/// The one cell that a residual write reads, if the write is always made.
pub fn source_of(write: &Write) -> Option<CellId> {
    write.value.cells().into_iter().exactly_one().ok().filter(|_| write.when == Term::TRUE)
}

/// The sources that the transition itself names, each with its target.
fn named_sources(transition: &Transition) -> impl Iterator<Item = (CellId, CellId)> {
    let changes = transition.changes.iter().filter_map(|(cell, change)| match change {
        Change::Set(_) => None,
        Change::Map(_) => Some((*cell, *cell)),
        Change::Copy(source) => Some((*source, *cell)),
    });
    changes.chain(transition.residue.iter().filter_map(|write| Some((source_of(write)?, write.cell))))
}

/// For each cell, whether nothing joined to it by `links` is among `faulty`.
fn clear_of(cells: usize, links: Vec<(CellId, CellId)>, faulty: Vec<CellId>) -> Vec<bool> {
    let mut classes = UnionFind::new(cells);
    for (one, other) in links {
        classes.join(one.index(), other.index());
    }
    let mut is_sound = vec![true; cells];
    for cell in faulty {
        is_sound[classes.first(cell.index())] = false;
    }
    (0..cells).map(|cell| is_sound[classes.first(cell)]).collect()
}

/// A cell is lost if it is wide, is computed from several, or is copied and kept; and so is all that it trades with.
fn followed_cells(table: &Table) -> Vec<bool> {
    let layout = &table.layout;
    let mut lost = layout.cells().filter(|&cell| !layout[cell].is_narrow() || layout[cell].bits == 0).collect_vec();
    let mut links = Vec::new();
    for transition in table.bodies() {
        let (named, written) = (named_sources(transition).collect_vec(), written(transition).sorted().collect_vec());
        lost.extend(transition.residue.iter().filter(|write| source_of(write).is_none()).map(|write| write.cell));
        lost.extend(named.iter().map(|link| link.0).duplicates());
        lost.extend(named.iter().map(|link| link.0).filter(|source| written.binary_search(source).is_err()));
        links.extend(named);
    }
    clear_of(layout.fields().len(), links, lost)
}

/// Sources for the cells that a transition sets to constants.
struct Pairing {
    by_value: Vec<(CellId, CellId)>,
    spare_sources: Vec<CellId>,
    spare_targets: Vec<CellId>,
}

impl Pairing {
    /// Pairs each cell that `may_pair` with one known to have held its new value.
    fn of(transition: &Transition, layout: &Layout, may_pair: impl Fn(CellId) -> bool) -> Self {
        let named = named_sources(transition).map(|link| link.0).sorted().collect_vec();
        let mut spare_sources = written(transition).filter(|cell| named.binary_search(cell).is_err()).collect_vec();
        let (mut by_value, mut spare_targets) = (Vec::new(), Vec::new());
        for &(target, ref change) in &transition.changes {
            let Change::Set(code) = *change else { continue };
            let held = |cell: CellId| transition.guard.known(cell, layout).map(|code| layout[cell].value_of(code));
            let fits = |&source: &CellId| may_pair(source) && held(source) == Some(layout[target].value_of(code));
            match spare_sources.iter().position(fits).filter(|_| may_pair(target)) {
                Some(place) => by_value.push((spare_sources.remove(place), target)),
                None => spare_targets.push(target),
            }
        }
        Self { by_value, spare_sources, spare_targets }
    }
}

/// For each cell, whether every constant written there has come from another cell. Elsewhere equal values are
/// mere chance, as with a jug, and a cell is better read as its own source.
fn conserving_cells(table: &Table) -> Vec<bool> {
    let (mut links, mut creating) = (Vec::new(), Vec::new());
    for transition in table.bodies() {
        let pairing = Pairing::of(transition, &table.layout, |_| true);
        links.extend(pairing.by_value);
        creating.extend(pairing.spare_targets);
    }
    clear_of(table.layout.fields().len(), links, creating)
}

fn carries(transition: &Transition, layout: &Layout, is_followed: &[bool], is_conserving: &[bool]) -> Vec<Carry> {
    let followed = |cell: &CellId| is_followed[cell.index()];
    let Pairing { by_value, spare_sources, spare_targets } =
        Pairing::of(transition, layout, |cell| followed(&cell) && is_conserving[cell.index()]);
    let (own, targets): (Vec<_>, Vec<_>) =
        spare_targets.into_iter().filter(followed).partition(|cell| spare_sources.contains(cell));
    let sources = spare_sources.iter().copied().filter(|cell| followed(cell) && !own.contains(cell));
    let mut links = [named_sources(transition).collect(), by_value, sources.zip_eq(targets).collect()].concat();
    let only_tested =
        transition.guard.tests.iter().map(|(cell, _)| *cell).filter(|&cell| !written(transition).contains(&cell));
    links.extend(only_tested.chain(own).map(|cell| (cell, cell)));
    let carry = |(from, to): (CellId, CellId)| {
        let write = transition.residue.iter().find(|write| write.cell == to);
        let image = |code: Code| match (transition.change(to), write) {
            _ if !transition.guard.allows(from, code) => None,
            (Some(Change::Set(new)), _) => Some(*new),
            (Some(Change::Map(map)), _) => Some(map[code as usize]),
            (_, Some(write)) => {
                layout[to].code_of(write.value_from(&|_| layout[from].value_of(code), &layout[to].values).ok()??)
            }
            _ => Some(code),
        };
        Carry { from, to, image: layout[from].codes().map(image).collect() }
    };
    links.into_iter().filter(|link| followed(&link.0)).sorted().map(carry).collect()
}
