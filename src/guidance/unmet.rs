//! How much of a goal is unmet: its conjuncts add up, the nearest of its alternatives counts, and a number that play
//! changes by degrees counts by how far it is off.

use itertools::Itertools;

use crate::model::{Binary, CellId, Term, Unary, Value};
use crate::successors::Slices;
use crate::table::{Change, Code, Field, Layout, Linear, Table};

pub struct Unmet {
    layout: Layout,
    /// The tests of narrow cells, and of the others.
    weights: Slices<u64>,
    wide: Vec<Need>,
    residue: Vec<Need>,
    is_flat: bool,
}

enum Need {
    All(Vec<Need>),
    Any(Vec<Need>),
    /// A narrow cell's distance for each code.
    Cell(Field, Vec<u64>),
    /// A sum over cells, and the bounds that it must keep.
    Sum(Slices<i64>, i64, i64),
    /// Two numbers, and the least and most that the first may exceed the second by.
    Difference([Term; 2], i64, i64),
    Condition(Term),
}

impl Unmet {
    pub fn of(table: &Table) -> Self {
        let (layout, goal) = (&table.layout, table.goal.clone().unwrap_or_default());
        let reader = GoalReader { layout, strides: strides(table) };
        let (narrow, wide): (Vec<_>, Vec<_>) = goal.tests.iter().partition(|(cell, _)| layout[*cell].is_narrow());
        let weights = narrow.iter().map(|(cell, codes)| (&layout[*cell], reader.distances(*cell, codes))).collect_vec();
        let holds = |cell: CellId, code| reader.need(&Term::cell_holds(cell, layout[cell].value_of(code)));
        let wide = wide.iter().map(|(cell, codes)| Need::Any(codes.iter().map(|&code| holds(*cell, code)).collect()));
        let (wide, residue) = (wide.collect_vec(), goal.residue.iter().map(|term| reader.need(term)).collect_vec());
        let most = weights.iter().filter_map(|(_, distances)| distances.iter().max().copied());
        let is_flat = most.chain(wide.iter().chain(&residue).map(Need::grades)).sum::<u64>() <= 1;
        Self { layout: layout.clone(), weights: Slices::new(&weights, 8, 0, |a, b| a + b), wide, residue, is_flat }
    }

    #[inline]
    pub fn of_tests(&self, words: &[u64]) -> u64 {
        self.weights.sum(words).saturating_add(total(&self.wide, words, &self.layout))
    }

    #[inline]
    pub fn of_residue(&self, words: &[u64]) -> u64 {
        total(&self.residue, words, &self.layout)
    }

    pub fn is_flat(&self) -> bool {
        self.is_flat
    }
}

fn total(needs: &[Need], words: &[u64], layout: &Layout) -> u64 {
    needs.iter().map(|need| need.distance(words, layout)).fold(0, u64::saturating_add)
}

impl Need {
    fn distance(&self, words: &[u64], layout: &Layout) -> u64 {
        let outside = |number: i64, least: i64, most: i64| number.abs_diff(number.max(least).min(most));
        match self {
            Self::All(parts) => total(parts, words, layout),
            Self::Any(parts) => parts.iter().map(|part| part.distance(words, layout)).min().unwrap_or(1),
            Self::Cell(field, distances) => distances[field.get(words) as usize],
            Self::Sum(weights, least, most) => outside(weights.sum(words), *least, *most),
            Self::Difference(terms, least, most) => {
                let [left, right] = terms.each_ref().map(|term| term.eval_number(&layout.reader(words)));
                left.zip(right).map_or(1, |(left, right)| outside(left.saturating_sub(right), *least, *most))
            }
            Self::Condition(term) => (!term.holds(&layout.reader(words))).into(),
        }
    }

    /// 1 if it is only ever met or not, and more if it has degrees.
    fn grades(&self) -> u64 {
        match self {
            Self::All(parts) => parts.iter().map(Self::grades).sum(),
            Self::Any(parts) => parts.iter().map(Self::grades).max().unwrap_or(0),
            Self::Cell(_, distances) => distances.iter().copied().max().unwrap_or(0),
            Self::Sum(..) | Self::Difference(..) => 2,
            Self::Condition(_) => 1,
        }
    }
}

/// The stride of a cell whose values may follow each other in any order.
const ANY: u64 = u64::MAX;

/// For each cell, the most by which one step changes its number. What a cell hands on to another is a piece, whose
/// number is only a name. A value that is computed, or that is copied in and never out, is taken to come by degrees.
fn strides(table: &Table) -> Vec<u64> {
    let (layout, mut strides) = (&table.layout, vec![1; table.layout.fields().len()]);
    for body in table.bodies() {
        for (cell, change) in &body.changes {
            let field = &layout[*cell];
            let jump = |old, new| gap(field.value_of(old), field.value_of(new));
            let (cell, stride) = match change {
                Change::Copy(source) => (source, ANY),
                _ if strides[cell.index()] == ANY => continue,
                Change::Set(new) => (cell, body.guard.known(*cell, layout).map_or(ANY, |old| jump(old, *new))),
                Change::Map(map) => (cell, field.codes().map(|old| jump(old, map[old as usize])).max().unwrap_or(1)),
            };
            strides[cell.index()] = strides[cell.index()].max(stride);
        }
    }
    strides
}

fn gap(one: Value, other: Value) -> u64 {
    one.number().zip(other.number()).map_or(ANY, |(one, other)| one.abs_diff(other))
}

struct GoalReader<'a> {
    layout: &'a Layout,
    strides: Vec<u64>,
}

impl GoalReader<'_> {
    /// For each code of a narrow cell, about how many steps it is from one of those allowed.
    fn distances(&self, cell: CellId, allowed: &[Code]) -> Vec<u64> {
        let field = &self.layout[cell];
        let steps = |from, to| gap(field.value_of(from), field.value_of(to)).div_ceil(self.strides[cell.index()]);
        let distance = |code| allowed.iter().map(|&to| if to == code { 0 } else { steps(code, to) }).min();
        field.codes().map(|code| distance(code).unwrap_or(1).min(field.values.len())).collect()
    }

    /// Whether a term is a number that changes by degrees.
    fn is_amount(&self, term: &Term) -> bool {
        match term {
            Term::Const(value) => value.number().is_some(),
            Term::Cell(cell) => self.strides[cell.index()] != ANY,
            _ => !matches!(term, Term::If(_) | Term::Unary(Unary::Next(_), _)),
        }
    }

    fn need(&self, term: &Term) -> Need {
        let needs = |parts: &[Term]| parts.iter().map(|part| self.need(part)).collect();
        match term {
            Term::And(parts) => return Need::All(needs(parts)),
            Term::Or(parts) => return Need::Any(needs(parts)),
            _ if term.mentions_stuck() => return Need::All(Vec::new()),
            _ => {}
        }
        if let [cell] = term.cells()[..]
            && let field = &self.layout[cell]
            && field.is_narrow()
        {
            let allowed = field.codes().filter(|&code| term.holds(&|_| field.value_of(code))).collect_vec();
            return Need::Cell(field.clone(), self.distances(cell, &allowed));
        }
        let (pair, least, most) = match term {
            Term::Binary(Binary::Equal, pair) => (pair, 0, 0),
            Term::Binary(Binary::LessOrEqual, pair) => (pair, i64::MIN, 0),
            Term::Binary(Binary::Less, pair) => (pair, i64::MIN, -1),
            Term::Unary(Unary::Not, inner) if let Term::And(parts) = &**inner => {
                return Need::Any(parts.iter().map(|part| self.need(&part.clone().negated())).collect());
            }
            _ => return Need::Condition(term.clone()),
        };
        if !pair.iter().all(|side| self.is_amount(side)) {
            return Need::Condition(term.clone());
        }
        match Linear::of(term, self.layout) {
            Some(sum) if sum.weights.iter().all(|(cell, _)| self.layout[*cell].bits > 0) => {
                let fields = sum.weights.into_iter().map(|(cell, weights)| (&self.layout[cell], weights)).collect_vec();
                Need::Sum(Slices::new(&fields, 4, 0, |a, b| a + b), sum.least, sum.most)
            }
            _ => Need::Difference((**pair).clone(), least, most),
        }
    }
}
