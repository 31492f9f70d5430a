//! Conditions on a packed position, each in the quickest form that fits it.

use std::sync::Arc;

use foldhash::HashMap;

use super::finder::Finder;
use super::memo::Memo;
use super::slices::{Slices, word};
use crate::model::{Binary, CellId, Reader, Term, Unary, Value};
use crate::table::{ByCode, Guard, Layout, Linear};

/// Entries that the memos of one generator may have together.
const MEMO_ALLOWANCE: usize = 1 << 21;

/// From this many parts on, an `and` is quicker taken as a whole.
const MANY_PARTS: usize = 8;

pub enum Condition {
    /// One word, masked, is these bits.
    Bits {
        word: usize,
        mask: u64,
        bits: u64,
    },
    Sum(Sum),
    All(Box<[Arc<Condition>]>),
    Any(Box<[Arc<Condition>]>),
    /// The tests of at least one of many guards pass.
    AnyGuard(Finder),
    Not(Arc<Condition>),
    Remembered(Memo, Term),
    Evaluated(Term),
}

/// A sum with one term for each field lies in a range. Equal sums share their weights.
pub struct Sum {
    pub weights: Arc<Slices<i64>>,
    pub range: std::ops::RangeInclusive<i64>,
}

/// What a condition is asked of.
pub struct Subject<'a> {
    pub words: &'a [u64],
    pub layout: &'a Layout,
    pub stuck: &'a dyn Fn() -> bool,
}

impl<'a> Subject<'a> {
    /// For conditions other than the goal.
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

impl Condition {
    pub fn holds(&self, subject: &Subject) -> bool {
        let words = subject.words;
        match self {
            Self::Bits { word: index, mask, bits } => word(words, *index) & mask == *bits,
            Self::Sum(Sum { weights, range }) => range.contains(&weights.read(words).sum()),
            Self::All(parts) => parts.iter().all(|part| part.holds(subject)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(subject)),
            Self::AnyGuard(finder) => !finder.all(words, |_| false),
            Self::Not(inner) => !inner.holds(subject),
            Self::Remembered(memo, term) => memo.get(words, || term.holds(subject).into()) != 0,
            Self::Evaluated(term) => term.holds(subject),
        }
    }

    /// About how many reads of a table it takes as long as. A term takes three, but most are never reached.
    pub fn reads(&self) -> usize {
        match self {
            Self::Bits { .. } => 1,
            Self::Sum(sum) => sum.weights.reads(),
            Self::All(parts) | Self::Any(parts) => parts.iter().map(|part| part.reads()).sum(),
            Self::AnyGuard(finder) => finder.reads().sum(),
            Self::Not(inner) => inner.reads(),
            Self::Remembered(_, term) | Self::Evaluated(term) => term.size(),
        }
    }
}

/// Compiles conditions, each once however many transitions share it.
pub struct Compiler<'a> {
    pub layout: &'a Layout,
    pub memo_allowance: usize,
    compiled: HashMap<Term, Arc<Condition>>,
    sums: HashMap<ByCode, Arc<Slices<i64>>>,
}

impl<'a> Compiler<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, memo_allowance: MEMO_ALLOWANCE, compiled: HashMap::default(), sums: HashMap::default() }
    }

    /// A guard's tests of more than one code, and its residue. Tests of one code belong in a stencil.
    pub fn beyond_stencil(&mut self, guard: &Guard) -> Vec<Arc<Condition>> {
        let sets = guard.tests.iter().filter(|(_, codes)| codes.len() > 1);
        let failures = sets.map(|(cell, _)| {
            (*cell, self.layout[*cell].codes().map(|code| i64::from(!guard.allows(*cell, code))).collect())
        });
        let tests = Linear { weights: failures.collect(), least: 0, most: 0 };
        let tests = (!tests.weights.is_empty()).then(|| Arc::new(self.sum(tests)));
        tests.into_iter().chain(self.all(&guard.residue)).collect()
    }

    /// Conditions that all hold just where these terms do.
    pub fn all(&mut self, terms: &[Term]) -> Box<[Arc<Condition>]> {
        if terms.len() < MANY_PARTS { self.each(terms) } else { self.each(&[Term::And(terms.to_vec().into())]) }
    }

    pub fn each(&mut self, terms: &[Term]) -> Box<[Arc<Condition>]> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn term(&mut self, term: &Term) -> Arc<Condition> {
        if let Some(known) = self.compiled.get(term) {
            return known.clone();
        }
        let condition = Arc::new(self.compile(term));
        self.compiled.insert(term.clone(), condition.clone());
        condition
    }

    fn compile(&mut self, term: &Term) -> Condition {
        let layout = self.layout;
        if let Term::Binary(Binary::Equal, pair) = term
            && let [Term::Cell(cell), Term::Const(value)] = **pair
            && let Some(code) = layout[cell].code_of(value).filter(|_| value != Value::Covered)
        {
            return Condition::Bits {
                word: layout[cell].word,
                mask: layout[cell].mask(),
                bits: layout[cell].placed(code),
            };
        }
        let cells = term.cells();
        let bits: u32 = cells.iter().map(|&cell| layout[cell].bits).sum();
        // A sum on more bits than this takes fewer reads from slices than it would miss the cache in a memo.
        const WIDEST_REMEMBERED_SUM: u32 = 10;
        if bits > WIDEST_REMEMBERED_SUM
            && let Some(linear) = Linear::of(term, layout)
        {
            return self.sum(linear);
        }
        if !term.mentions_stuck()
            && let Some(memo) = Memo::new(&cells, layout, &mut self.memo_allowance)
        {
            return Condition::Remembered(memo, term.clone());
        }
        // A part with no value fails the whole, so only `and` can be taken apart without knowing that each has one.
        let has_value = || !Guard::default().range(term, layout).may_lack_value;
        match term {
            Term::And(parts) if parts.len() >= MANY_PARTS && has_value() => {
                Condition::Not(Arc::new(self.any(parts.iter().cloned().map(Term::negated))))
            }
            Term::And(parts) => Condition::All(self.each(parts)),
            Term::Or(parts) if has_value() => self.any(parts.iter().cloned()),
            Term::Unary(Unary::Not, inner) if has_value() => Condition::Not(self.term(inner)),
            Term::Binary(Binary::NotEqual, _) if has_value() => Condition::Not(self.term(&term.clone().negated())),
            _ => Condition::Evaluated(term.clone()),
        }
    }

    /// Parts that only test single cells are looked up together, as transitions are. Each must have a value.
    fn any(&mut self, parts: impl Iterator<Item = Term>) -> Condition {
        let (mut guards, mut others) = (Vec::new(), Vec::new());
        for part in parts {
            match (Guard { tests: Vec::new(), residue: vec![part.clone()] }).settled(self.layout) {
                Some(guard)
                    if guard.residue.is_empty()
                        && guard.tests.iter().all(|(cell, _)| self.layout[*cell].is_narrow()) =>
                {
                    guards.push(guard)
                }
                Some(_) => others.push(self.term(&part)),
                None => {}
            }
        }
        others.insert(0, Arc::new(Condition::AnyGuard(Finder::new(&guards.iter().collect::<Vec<_>>(), self.layout))));
        Condition::Any(others.into())
    }

    fn sum(&mut self, linear: Linear) -> Condition {
        let layout = self.layout;
        let (live, fixed): (Vec<_>, Vec<_>) = linear.weights.into_iter().partition(|(cell, _)| layout[*cell].bits > 0);
        let fixed: i64 = fixed.iter().map(|(_, weights)| weights[0]).sum();
        let weights = self.sums.entry(live).or_insert_with_key(|live| {
            let fields: Vec<_> = live.iter().map(|(cell, weights)| (&layout[*cell], weights.clone())).collect();
            Arc::new(Slices::new(&fields, 8, 0, |a, b| a + b))
        });
        Condition::Sum(Sum { weights: weights.clone(), range: linear.least - fixed..=linear.most - fixed })
    }
}
