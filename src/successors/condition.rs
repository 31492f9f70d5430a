//! Conditions on a packed position, each in the quickest form that fits it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::bands::Bands;
use super::formula::Formula;
use super::memo::Memo;
use super::packed::{Mark, Packed};
use super::slices::{Slices, word};
use crate::model::{Binary, CellId, Reader, Term, Unary, Value};
use crate::table::{ByCode, Codes, Field, Guard, Layout, Linear, is_long};

/// Entries that the memos of one generator may have together.
const MEMO_ALLOWANCE: usize = 1 << 21;
/// The parts of long terms that one generator looks into. Past that, it only makes formulas of them.
const LONG_ALLOWANCE: usize = 1 << 21;
/// The parts of terms that one generator evaluates to fill tables, and what it counts for the memory of each cell's entries.
const TABULATING_ALLOWANCE: usize = 1 << 25;
const TABULATING_A_CELL: usize = 1 << 10;
const WIDEST_TABULATED: u32 = 16;
/// The slices of one generator's bands that are a whole byte wide. More would not fit the cache.
const WIDE_SLICE_ALLOWANCE: usize = 1 << 9;

/// From this many parts on, an `and` is quicker taken as a whole.
const MANY_PARTS: usize = 8;

pub enum Condition {
    /// One word, masked, is these bits.
    Bits {
        word: usize,
        mask: u64,
        bits: u64,
    },
    /// A field has one of these codes.
    Among(Field, Box<[bool]>),
    /// A sum with one term for each field lies in a range. Equal sums share their weights.
    Sum(Arc<Slices<i64>>, RangeInclusive<i64>),
    All(Box<[Arc<Condition>]>),
    Any(Box<[Arc<Condition>]>),
    /// The tests of at least one of many guards pass.
    AnyGuard(Bands),
    Not(Arc<Condition>),
    Remembered(Memo, Formula),
    Computed(Formula),
}

/// A whole guard, for where it is asked of one position and no index helps.
pub struct Test<S: Packed> {
    /// Its tests of one code.
    pub stencil: S::Stencil,
    others: Box<[Arc<Condition>]>,
}

/// What a condition is asked of.
pub struct Subject<'a> {
    pub words: &'a [u64],
    pub layout: &'a Layout,
    pub stuck: &'a dyn Fn() -> bool,
}

impl<'a> Subject<'a> {
    /// For conditions other than the goal.
    #[inline(always)]
    pub fn plain(words: &'a [u64], layout: &'a Layout) -> Self {
        Self { words, layout, stuck: &|| unreachable!("`stuck` stands only in goals") }
    }
}

impl Reader for Subject<'_> {
    #[inline(always)]
    fn cell(&self, cell: CellId) -> Value {
        self.layout.reader(self.words).cell(cell)
    }

    fn stuck(&self) -> bool {
        (self.stuck)()
    }
}

impl<S: Packed> Test<S> {
    pub fn new(guard: &Guard, compiler: &mut Compiler) -> Self {
        let (single, sets): (Vec<_>, Vec<_>) = guard.tests.iter().partition(|(_, codes)| codes.len() == 1);
        let stencil = S::stencil(single.iter().map(|(cell, codes)| Mark::code(&compiler.layout[*cell], codes[0])));
        Self { stencil, others: compiler.sets(&sets).into_iter().chain(compiler.all(&guard.residue)).collect() }
    }

    #[inline(always)]
    pub fn passes(&self, state: &S, subject: &Subject) -> bool {
        state.matches(&self.stencil) && self.others.iter().all(|condition| condition.holds(subject))
    }

    /// The places of the positions that pass. The guard must not mention `stuck`.
    pub fn passing(&self, states: &[S], layout: &Layout) -> Vec<usize> {
        let mut passes: Vec<u64> = states.iter().map(|state| state.matches(&self.stencil).into()).collect();
        if !passes.contains(&1) {
            return Vec::new();
        }
        self.others.iter().for_each(|condition| condition.narrow(states, layout, 1, &mut passes));
        passes.into_iter().positions(|passes| passes != 0).collect()
    }

    pub fn reads(&self) -> usize {
        self.others.iter().map(|condition| condition.reads()).sum()
    }
}

impl Condition {
    pub fn holds(&self, subject: &Subject) -> bool {
        let words = subject.words;
        match self {
            Self::Bits { word: index, mask, bits } => word(words, *index) & mask == *bits,
            Self::Among(field, allowed) => allowed[field.get(words) as usize],
            Self::Sum(weights, range) => range.contains(&weights.sum(words)),
            Self::All(parts) => parts.iter().all(|part| part.holds(subject)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(subject)),
            Self::AnyGuard(bands) => (0..bands.len()).any(|band| bands.passing(band, words) != 0),
            Self::Not(inner) => !inner.holds(subject),
            Self::Remembered(memo, formula) => memo.reader().get(words, || formula.holds(subject).into()) != 0,
            Self::Computed(formula) => formula.holds(subject),
        }
    }

    /// Asks it of several positions, each with a set, and takes `members` out of the sets of those where it fails. Tables
    /// are read for all the positions in turn, which is several times as quick. It must not mention `stuck`.
    pub fn narrow<S: Packed>(&self, states: &[S], layout: &Layout, members: u64, sets: &mut [u64]) {
        let kept = |holds: bool| if holds { u64::MAX } else { !members };
        match self {
            Self::Sum(weights, range) => {
                let (least, most) = (*range.start(), *range.end());
                for (set, sum) in sets.iter_mut().zip(weights.sums(states)) {
                    *set &= kept((least <= sum) & (sum <= most));
                }
            }
            Self::AnyGuard(bands) if bands.len() == 1 => {
                let mut passing = vec![u64::MAX; states.len()];
                bands.narrow(0, states, &mut passing);
                sets.iter_mut().zip(passing).for_each(|(set, passing)| *set &= kept(passing != 0));
            }
            _ => {
                for (set, state) in sets.iter_mut().zip(states).filter(|(set, _)| **set & members != 0) {
                    *set &= kept(self.holds(&Subject::plain(state.words(), layout)));
                }
            }
        }
    }

    /// About how many reads of a table it takes as long as.
    pub fn reads(&self) -> usize {
        match self {
            Self::Bits { .. } | Self::Among(..) => 1,
            Self::Sum(weights, _) => weights.reads(),
            Self::All(parts) | Self::Any(parts) => parts.iter().map(|part| part.reads()).sum(),
            Self::AnyGuard(bands) => bands.reads(),
            Self::Not(inner) => inner.reads(),
            Self::Remembered(_, formula) | Self::Computed(formula) => formula.reads(),
        }
    }
}

/// Compiles terms for one layout, each once however many transitions share it.
pub struct Compiler<'a> {
    pub layout: &'a Layout,
    position_bits: u32,
    memo_allowance: usize,
    long_allowance: usize,
    tabulating_allowance: usize,
    wide_slice_allowance: usize,
    conditions: HashMap<Term, Arc<Condition>>,
    formulas: HashMap<Term, Arc<Formula>>,
    sets: HashMap<(CellId, Codes), Arc<Condition>>,
    sums: HashMap<ByCode, Arc<Slices<i64>>>,
    decodings: HashSet<Arc<[i64]>>,
    few_cells: HashMap<Term, Option<Vec<CellId>>>,
}

impl<'a> Compiler<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            position_bits: layout.bits(),
            memo_allowance: MEMO_ALLOWANCE,
            long_allowance: LONG_ALLOWANCE,
            tabulating_allowance: TABULATING_ALLOWANCE,
            wide_slice_allowance: WIDE_SLICE_ALLOWANCE,
            conditions: HashMap::default(),
            formulas: HashMap::default(),
            sets: HashMap::default(),
            sums: HashMap::default(),
            decodings: HashSet::default(),
            few_cells: HashMap::default(),
        }
    }

    /// Whether there is still time to walk over a term.
    pub fn can_afford(&mut self, term: &Term) -> bool {
        !is_long(term) || self.long_allowance.checked_sub(term.size()).map(|left| self.long_allowance = left).is_some()
    }

    /// `None` unless there is still time to evaluate a term for each code of a field.
    pub fn pay_to_tabulate(&mut self, term: &Term, field: &Field) -> Option<()> {
        let work =
            (field.bits <= WIDEST_TABULATED).then(|| TABULATING_A_CELL + term.size() * field.values.len() as usize)?;
        self.tabulating_allowance.checked_sub(work).map(|left| self.tabulating_allowance = left)
    }

    /// Whether a term has a value in every position.
    pub fn has_value(&self, term: &Term) -> bool {
        term.is_total() || !Guard::default().range(term, self.layout).may_lack_value
    }

    /// A memo keyed by these cells, which are in order, if one fits.
    pub fn memo(&mut self, cells: &[CellId]) -> Option<Memo> {
        Memo::new(cells, self.layout, &mut self.memo_allowance)
    }

    /// Whether these cells tell every position apart. A search expands a position once, so a memo is of no use then.
    pub fn is_whole_position(&self, cells: &[CellId]) -> bool {
        cells.iter().map(|&cell| self.layout[cell].bits).sum::<u32>() == self.position_bits
    }

    pub fn bands(&mut self, guards: &[&Guard]) -> Bands {
        let left = self.wide_slice_allowance.checked_sub(Bands::bytes_read(guards, self.layout));
        self.wide_slice_allowance = left.unwrap_or(self.wide_slice_allowance);
        Bands::new(guards, self.layout, if left.is_some() { 8 } else { 4 })
    }

    pub fn formula(&mut self, term: &Term) -> Arc<Formula> {
        if let Some(known) = self.formulas.get(term) {
            return known.clone();
        }
        let formula = Arc::new(Formula::new(term, self));
        self.formulas.insert(term.clone(), formula.clone());
        formula
    }

    /// The one copy of a list of values.
    pub fn decoding(&mut self, values: Arc<[i64]>) -> Arc<[i64]> {
        self.decodings.insert(values.clone());
        self.decodings.get(&values).cloned().unwrap_or(values)
    }

    /// The weights of the cells that can change, and the sum of the rest.
    pub fn weights(&mut self, weights: ByCode) -> (Arc<Slices<i64>>, i64) {
        let layout = self.layout;
        let (live, fixed): (Vec<_>, Vec<_>) = weights.into_iter().partition(|(cell, _)| layout[*cell].bits > 0);
        let slices = self.sums.entry(live).or_insert_with_key(|live| {
            let fields: Vec<_> = live.iter().map(|(cell, weights)| (&layout[*cell], weights.clone())).collect();
            Arc::new(Slices::new(&fields, 8, 0, |a, b| a + b))
        });
        (slices.clone(), fixed.iter().map(|(_, weights)| weights[0]).sum())
    }

    /// Conditions that all hold just where these terms do.
    pub fn all(&mut self, terms: &[Term]) -> Box<[Arc<Condition>]> {
        if terms.len() < MANY_PARTS { self.each(terms) } else { self.each(&[Term::And(terms.to_vec().into())]) }
    }

    pub fn each(&mut self, terms: &[Term]) -> Box<[Arc<Condition>]> {
        terms.iter().map(|term| self.condition(term)).collect()
    }

    /// Conditions that all hold just where these narrow cells have one of their codes.
    fn sets(&mut self, tests: &[&(CellId, Codes)]) -> Vec<Arc<Condition>> {
        let layout = self.layout;
        let allowed = |(cell, codes): &(CellId, Codes)| -> Box<[bool]> {
            layout[*cell].codes().map(|code| codes.binary_search(&code).is_ok()).collect()
        };
        if tests.len() < MANY_PARTS {
            let among = |test: &(CellId, Codes)| Arc::new(Condition::Among(layout[test.0].clone(), allowed(test)));
            return tests.iter().map(|&test| self.sets.entry(test.clone()).or_insert_with_key(among).clone()).collect();
        }
        let failures = tests.iter().map(|test| (test.0, allowed(test).iter().map(|&ok| i64::from(!ok)).collect()));
        vec![Arc::new(self.sum(Linear { weights: failures.collect(), least: 0, most: 0 }))]
    }

    pub fn condition(&mut self, term: &Term) -> Arc<Condition> {
        if let Some(known) = self.conditions.get(term) {
            return known.clone();
        }
        let condition = Arc::new(self.compile(term).unwrap_or_else(|| Condition::Computed(Formula::new(term, self))));
        self.conditions.insert(term.clone(), condition.clone());
        condition
    }

    /// `None` if nothing is quicker than a formula.
    fn compile(&mut self, term: &Term) -> Option<Condition> {
        let layout = self.layout;
        if let Some((cell, value)) = term.as_test() {
            let field = &layout[cell];
            return Some(Condition::Bits {
                word: field.word,
                mask: field.mask(),
                bits: field.placed(field.code_of(value)?),
            });
        }
        // A sum on more bits than this takes fewer reads from slices than it would miss the cache in a memo.
        const WIDEST_REMEMBERED_SUM: u32 = 10;
        // A formula this short is quicker than a memo.
        const SHORTEST_REMEMBERED: usize = 4;
        if term.size() < SHORTEST_REMEMBERED {
            return None;
        }
        let (cells, is_affordable) = (self.few_cells(term), self.can_afford(term));
        let bits = cells.as_ref().and_then(|cells| Memo::bits(cells, layout));
        if is_affordable
            && bits.is_none_or(|bits| bits > WIDEST_REMEMBERED_SUM)
            && let Some(linear) = Linear::of(term, layout)
        {
            return Some(self.sum(linear));
        }
        if let Some(cells) = cells
            && !term.mentions_stuck()
            && (is_long(term) || !self.is_whole_position(&cells))
            && let Some(memo) = self.memo(&cells)
        {
            return Some(Condition::Remembered(memo, Formula::new(term, self)));
        }
        if !is_affordable {
            return None;
        }
        // A part with no value fails the whole, so only `and` can be taken apart without knowing that each has one.
        Some(match term {
            Term::And(parts) if parts.len() >= MANY_PARTS && self.has_value(term) => {
                Condition::Not(Arc::new(self.any(parts.iter().cloned().map(Term::negated))))
            }
            Term::And(parts) => Condition::All(self.each(parts)),
            Term::Or(parts) if self.has_value(term) => self.any(parts.iter().cloned()),
            Term::Unary(Unary::Not, inner) if self.has_value(term) => Condition::Not(self.condition(inner)),
            Term::Binary(Binary::NotEqual, _) if self.has_value(term) => {
                Condition::Not(self.condition(&term.clone().negated()))
            }
            _ => return None,
        })
    }

    /// The cells that a term reads and that can change, unless it is long and they are too many for a memo. It looks into
    /// each long part once.
    pub fn few_cells(&mut self, term: &Term) -> Option<Vec<CellId>> {
        let layout = self.layout;
        if !is_long(term) {
            return Some(term.cells().into_iter().filter(|&cell| layout[cell].bits > 0).collect());
        }
        if let Some(known) = self.few_cells.get(term) {
            return known.clone();
        }
        let cells = term.operands().iter().try_fold(Vec::new(), |cells, operand| {
            let cells = cells.into_iter().merge(self.few_cells(operand)?).dedup().collect_vec();
            Memo::bits(&cells, layout).map(|_| cells)
        });
        self.few_cells.insert(term.clone(), cells.clone());
        cells
    }

    /// Parts that only test single cells are looked up together, as transitions are. Each must have a value.
    fn any(&mut self, parts: impl Iterator<Item = Term>) -> Condition {
        let (layout, mut guards, mut others) = (self.layout, Vec::new(), Vec::new());
        for part in parts {
            match Guard::of(&part, layout) {
                Some(guard)
                    if guard.residue.is_empty() && guard.tests.iter().all(|(cell, _)| layout[*cell].is_narrow()) =>
                {
                    guards.push(guard)
                }
                Some(_) => others.push(self.condition(&part)),
                None => {}
            }
        }
        let any_guard = Condition::AnyGuard(self.bands(&guards.iter().collect::<Vec<_>>()));
        if others.is_empty() {
            return any_guard;
        }
        others.insert(0, Arc::new(any_guard));
        Condition::Any(others.into())
    }

    fn sum(&mut self, linear: Linear) -> Condition {
        let (weights, fixed) = self.weights(linear.weights);
        Condition::Sum(weights, linear.least - fixed..=linear.most - fixed)
    }
}
