//! Stores scarce pieces by where they stand.
//!
//! One walker on a large board takes a bit for every cell, and its transitions are spread over all of them. Here a value
//! that few cells hold, and that play never makes more of, is taken out of the cells. Each such piece gets a *slot*
//! instead: one more cell, which holds the number of its place. The result is a table like any other, whose
//! transitions test slots, so a decision tree finds them by one look-up.
//!
//! ```text
//! man box empty -> empty man box     man == 7, box[0] == 8, box[1] != 9:  man = 8, box[0] = 9
//!                                    man == 7, box[1] == 8, box[0] != 9:  man = 8, box[1] = 9
//! ```
//! The slots of look-alike pieces must be kept in rising order, which is left to whoever runs the table.

mod rewrite;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;

use self::rewrite::{Misfit, Rewriter};
use super::{Code, Field, Layout, Table, Transition, is_long};
use crate::model::{CellId, Domain, Metric, Term, Value};
use crate::runtime::{Budget, Limit, Threshold};

/// A narrower position is quick enough as it is.
const FEWEST_WORDS: Threshold<usize> = Threshold { usual: 4, shrunk: 0 };
/// Slots must take this many times fewer bits than what they replace.
const LEAST_SAVING: Threshold<usize> = Threshold { usual: 2, shrunk: 0 };
/// A transition has a case for each look-alike piece that it might move.
const MOST_ALIKE: usize = 8;
const MOST_SLOTS: usize = 16;
/// How often it begins again without a value that turned out not to fit.
const MOST_TRIES: usize = 6;

/// A table with slots, and how it stands to the one that it was made from.
#[derive(Clone)]
pub struct Places(Arc<Rewritten>);

struct Rewritten {
    slots: Arc<Slots>,
    source: Table,
    table: Table,
    /// For each transition, the one of the source that it is a case of.
    origins: Vec<u32>,
}

/// The new layout. The old cells keep their numbers, and one on which a piece stands holds its code 0.
struct Slots {
    old: Layout,
    new: Layout,
    kinds: Vec<Kind>,
    /// For each old cell, the kinds that it can hold, as bits.
    holds: Vec<u16>,
    /// For each old cell that can hold some kind, what each of its codes has become.
    meanings: Vec<Arc<[Meaning]>>,
    /// The old words of a position whose cells all have their new code 0, and the cells that have other new codes.
    bare: Vec<u64>,
    changing: Vec<CellId>,
}

/// Look-alike pieces.
struct Kind {
    value: Value,
    /// The numbers of the cells that are their slots.
    slots: Range<usize>,
    fields: Arc<[Field]>,
}

impl Places {
    /// `None` if no piece is scarce enough to be worth it. The table should be narrowed.
    pub fn of(table: &Table, budget: &Budget) -> Result<Option<Self>, Limit> {
        // Where a piece stands is then known at once, which repays slots on a board of any size.
        let seeks_piece = has_long_min_or_max(table);
        if table.layout.words() < budget.threshold(FEWEST_WORDS) && !seeks_piece {
            return Ok(None);
        }
        let least_saving = budget.threshold(LEAST_SAVING).min(if seeks_piece { 1 } else { usize::MAX });
        let mut scarce = scarce_values(table, least_saving);
        for _ in 0..MOST_TRIES {
            let slots = Arc::new(Slots::new(&table.layout, &scarce));
            if scarce.is_empty() || slots.new.words() * least_saving > table.layout.words() {
                break;
            }
            match Self::rewritten(table, slots, budget) {
                Ok(places) => return Ok(Some(places)),
                Err(Misfit::Kind(kind)) => _ = scarce.remove(kind),
                Err(Misfit::TooLarge) => break,
                Err(Misfit::Stopped(limit)) => return Err(limit),
            }
        }
        Ok(None)
    }

    /// The same slots for another table of the same layout and pieces, such as the reversed one, if they fit it.
    pub fn for_table(&self, table: &Table, budget: &Budget) -> Result<Option<Self>, Limit> {
        let source = &self.0.source;
        if Arc::ptr_eq(&table.transitions, &source.transitions) && table.goal == source.goal {
            return Ok(Some(self.clone()));
        }
        match Self::rewritten(table, self.0.slots.clone(), budget) {
            Err(Misfit::Stopped(limit)) => Err(limit),
            result => Ok(result.ok()),
        }
    }

    fn rewritten(source: &Table, slots: Arc<Slots>, budget: &Budget) -> Result<Self, Misfit> {
        let (table, origins) = Rewriter::new(&slots, budget).table(source)?;
        Ok(Self(Arc::new(Rewritten { slots, source: source.clone(), table, origins })))
    }

    /// The table with slots.
    pub fn table(&self) -> &Table {
        &self.0.table
    }

    /// The width of its positions.
    pub fn words(&self) -> usize {
        self.table().layout.words()
    }

    /// The source's transition that one of the new table's is a case of.
    #[inline]
    pub fn origin(&self, transition: usize) -> usize {
        self.0.origins[transition] as usize
    }

    /// The slots of each kind that a transition may leave out of order.
    pub fn disordered_by(&self, transition: &Transition) -> Vec<Arc<[Field]>> {
        let is_moved = |kind: &&Kind| transition.changes.iter().any(|(cell, _)| kind.slots.contains(&cell.index()));
        let alike = self.0.slots.kinds.iter().filter(|kind| kind.slots.len() > 1);
        alike.filter(is_moved).map(|kind| kind.fields.clone()).collect()
    }

    /// The new codes of a position, unless it has more of some piece than the start.
    pub fn encode(&self, old: &[Code]) -> Option<Vec<Code>> {
        self.0.slots.encode(old)
    }

    /// The words that a position has in the old layout.
    pub fn lay_out(&self, words: &[u64]) -> SmallVec<[u64; 32]> {
        let slots @ Slots { old, new, .. } = &*self.0.slots;
        let mut laid_out = SmallVec::from_slice(&slots.bare);
        let mut put = |cell: CellId, value| {
            old[cell].set(&mut laid_out, old[cell].code_of(value).expect("it came from this cell"))
        };
        for &cell in &slots.changing {
            put(cell, new[cell].value_of(new[cell].get(words)));
        }
        for kind in &slots.kinds {
            for place in kind.fields.iter().map(|slot| slot.get(words)).filter(|&place| place != slots.nowhere()) {
                put(CellId::new(place as usize), kind.value);
            }
        }
        laid_out
    }
}

/// Whether one of the table's first long conditions has a long `min` or `max`, as `where(...)` does.
fn has_long_min_or_max(table: &Table) -> bool {
    const SAMPLE: usize = 16;
    fn has_one(term: &Term) -> bool {
        is_long(term) && (matches!(term, Term::Min(_) | Term::Max(_)) || term.operands().iter().any(has_one))
    }
    table.bodies().flat_map(|body| &body.guard.residue).filter(|term| is_long(term)).take(SAMPLE).any(has_one)
}

/// The values whose slots would be small beside the cells that can hold them, each with its number at the start.
fn scarce_values(table: &Table, least_saving: usize) -> Vec<(Value, usize)> {
    let (mut held, mut domains) = (HashMap::<Value, usize>::default(), HashMap::<&Domain, usize>::default());
    for (field, &code) in table.layout.fields().iter().zip(&table.start).filter(|(field, _)| may_hold_pieces(field)) {
        *held.entry(field.value_of(code)).or_default() += 1;
        *domains.entry(&field.values).or_default() += 1;
    }
    // Under the `piece` metric a chain follows one slot, which sorting would lose.
    let most_alike = if table.metric == Metric::Piece { 1 } else { MOST_ALIKE };
    let slot_bits = (table.start.len() + 1).next_power_of_two().ilog2() as usize;
    let holders = |value: Value| -> usize {
        domains.iter().filter(|(domain, _)| domain.contains(value)).map(|(_, cells)| cells).sum()
    };
    let few =
        held.into_iter().filter(|&(_, count)| count <= most_alike).sorted_by_key(|&(value, count)| (count, value));
    let (mut scarce, mut slots) = (Vec::new(), 0);
    for (value, count) in few.take(4 * MOST_SLOTS) {
        if slots + count <= MOST_SLOTS && count * slot_bits * least_saving < holders(value) {
            scarce.push((value, count));
            slots += count;
        }
    }
    scarce
}

fn may_hold_pieces(field: &Field) -> bool {
    field.bits > 0 && field.is_narrow() && !field.may_be_covered()
}

/// The kinds among some values as bits, what each value becomes, and the values that are left.
fn without_pieces(values: &Domain, scarce: &[(Value, usize)]) -> (u16, Arc<[Meaning]>, Domain) {
    let (mut kinds, mut meanings, mut own) = (0, Vec::new(), Vec::new());
    for value in values.values() {
        if let Some(kind) = scarce.iter().position(|&(piece, _)| piece == value) {
            kinds |= 1 << kind;
            meanings.push(Meaning::Piece(kind));
        } else {
            meanings.push(Meaning::Own(own.len() as Code));
            own.push(value);
        }
    }
    // A cell that always holds some piece still needs a value, which is never read.
    (kinds, meanings.into(), Domain::of(if own.is_empty() { vec![values.at(0)] } else { own }))
}

impl Slots {
    fn new(old: &Layout, scarce: &[(Value, usize)]) -> Self {
        let mut reduced: HashMap<&Domain, (u16, Arc<[Meaning]>, Domain)> = HashMap::default();
        let (mut holds, mut meanings, mut domains) = (Vec::new(), Vec::new(), Vec::new());
        for field in old.fields() {
            let (kinds, meaning, domain) = if may_hold_pieces(field) {
                reduced.entry(&field.values).or_insert_with(|| without_pieces(&field.values, scarce)).clone()
            } else {
                (0, Arc::default(), field.values.clone())
            };
            holds.push(kinds);
            meanings.push(meaning);
            domains.push(domain);
        }
        let mut slots = Vec::new();
        for &(_, count) in scarce {
            slots.push(domains.len()..domains.len() + count);
            domains.extend(std::iter::repeat_n(Domain::range(0, holds.len() as i64), count));
        }
        let new = Layout::new(domains);
        let kind =
            |(&(value, _), slots): (_, Range<usize>)| Kind { value, fields: new.fields()[slots.clone()].into(), slots };
        let bare = old.cells().map(|cell| old[cell].code_of(new[cell].value_of(0)).expect("it came from this cell"));
        let (bare, changing) =
            (old.packed(&bare.collect_vec()), old.cells().filter(|&cell| new[cell].bits > 0).collect());
        Self {
            old: old.clone(),
            kinds: scarce.iter().zip(slots).map(kind).collect(),
            new,
            holds,
            meanings,
            bare,
            changing,
        }
    }

    /// The place of a piece that has left the board. It sorts last.
    fn nowhere(&self) -> Code {
        self.holds.len() as Code
    }

    /// What an old code of a cell has become: a new code of the same cell, or a kind of piece.
    fn meaning(&self, cell: CellId, code: Code) -> Meaning {
        if self.holds[cell.index()] == 0 { Meaning::Own(code) } else { self.meanings[cell.index()][code as usize] }
    }

    fn encode(&self, old: &[Code]) -> Option<Vec<Code>> {
        let mut new = vec![0; old.len()];
        new.resize(self.new.fields().len(), self.nowhere());
        let mut free: Vec<Range<usize>> = self.kinds.iter().map(|kind| kind.slots.clone()).collect();
        for (cell, &code) in self.old.cells().zip(old) {
            match self.meaning(cell, code) {
                Meaning::Own(code) => new[cell.index()] = code,
                Meaning::Piece(kind) => new[free[kind].next()?] = cell.index() as Code,
            }
        }
        Some(new)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Own(Code),
    Piece(usize),
}
