//! Reads the goal, the forbids, and the guards that test several cells at once, as conditions on where play ends.
//!
//! Each takes the strongest form that fits it: codes for one cell, clashes between two, a sum, or else a test. The goal
//! is read exactly. So is a forbid or a guard that can only go from holding to failing as cells are filled. Any other
//! gives conditions that are only necessary, and the order of play is then not free.

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::options::{Fact, Options};
use super::sums::{Origin, Sum};
use crate::model::{CellId, Goal, Model, Term};
use crate::runtime::Fuel;
use crate::table::{ByCode, Code, Guard, Linear};

/// The most cells of a test that only adds strength.
const MOST_CELLS_IMPLIED: usize = 8;
/// The most ways to fill a forbid's cells that are tried, to learn that the order of play makes no difference to it.
const MOST_WAYS_TRIED: usize = 1 << 17;

pub struct Conditions {
    pub is_required: Vec<bool>,
    pub clashes: Vec<Vec<Vec<Fact>>>,
    pub sums: Vec<Sum>,
    pub tests: Vec<Test>,
    pub is_order_free: bool,
}

/// A condition on the end of play that has no better form.
pub enum Test {
    Holds(Term),
    /// It is false or has no value.
    Fails(Term),
    /// It holds, but a sum sees to that. It is worth having only as a list of the ways to meet it.
    Repeats(Term),
    /// Whichever option is the last to fill one of these cells finds the rest as they end, and so its guard holds of that.
    LastMove(Vec<CellId>),
}

struct Reader<'a> {
    options: &'a Options,
    /// What each cell may hold in the end.
    ends: Guard,
    found: Conditions,
    fuel: &'a Fuel<'a>,
}

impl Conditions {
    /// It drops the options that write what no goal has.
    pub fn of(model: &Model, goal: &Goal, options: &mut Options, fuel: &Fuel) -> Option<Self> {
        if goal.when.mentions_stuck() {
            return None;
        }
        let layout = options.layout.clone();
        let (mut ends, mut wider, mut tests, mut is_order_free) = (Guard::default(), IndexSet::new(), Vec::new(), true);
        let placed = goal.placed.iter().map(|&(cell, value)| Term::cell_holds(cell, value));
        let mut conditions = placed.chain([goal.when.clone()]).map(|term| (term, Origin::Goal)).collect_vec();
        for forbid in model.forbids.iter().map(|forbid| &forbid.condition) {
            // A part without a value would hide those after it.
            let parts = if let Term::Or(parts) = forbid { &parts[..] } else { std::slice::from_ref(forbid) };
            let valued = parts.iter().take_while(|part| !Guard::default().range(part, &layout).may_lack_value).count();
            conditions.extend(parts[..valued].iter().map(|part| (part.clone().negated(), Origin::Forbid)));
            if valued < parts.len() {
                is_order_free = false;
                tests.push(Test::Fails(Term::or(parts[valued..].iter().cloned())));
            }
        }
        tests.retain(|test| !matches!(test, Test::Fails(term) if options.reads_counter(term)));
        for (condition, origin) in conditions {
            fuel.spend(16 * condition.size())?;
            let guard = options.as_guard(&condition)?;
            for (cell, codes) in guard.tests {
                is_order_free &=
                    origin == Origin::Goal || options.blanks[cell.index()].iter().all(|it| codes.contains(it));
                ends.restrict(cell, codes, &layout)?;
            }
            wider.extend(guard.residue.into_iter().map(|term| (term, origin)));
        }
        options.keep(|option| option.writes.iter().all(|&(cell, code)| ends.allows(cell, code)))?;

        let is_required = |cell: CellId| options.blanks[cell.index()].iter().any(|&blank| !ends.allows(cell, blank));
        let found = Self {
            is_required: layout.cells().map(is_required).collect(),
            clashes: layout.fields().iter().map(|field| field.codes().map(|_| Vec::new()).collect()).collect(),
            sums: Vec::new(),
            tests,
            is_order_free,
        };
        let mut reader = Reader { options, ends, found, fuel };
        reader.single_cells()?;
        for (condition, origin) in &wider {
            reader.several_cells(condition, *origin)?;
        }
        reader.guards()?;
        Some(reader.found)
    }
}

impl Reader<'_> {
    /// A cell that must end in one of some codes is a sum that must be 1. A counter is one that must stay in range.
    fn single_cells(&mut self) -> Option<()> {
        let layout = &self.options.layout;
        for (cell, codes) in &self.ends.tests {
            let weights = vec![(*cell, layout[*cell].codes().map(|code| codes.contains(&code).into()).collect())];
            self.found.sums.push(Sum::of(Linear { weights, least: 1, most: 1 }, Origin::Goal, self.options)?);
        }
        for cell in layout.cells().filter(|cell| self.options.is_counter[cell.index()]) {
            let (least, most) = layout[cell].values.as_range()?;
            let weights = vec![(cell, (0..=most - least).collect())];
            self.found.sums.push(Sum::of(
                Linear { weights, least: 0, most: most - least },
                Origin::Guard,
                self.options,
            )?);
        }
        Some(())
    }

    /// Takes a condition on several cells as clashes, or else as a sum, or else as a test.
    fn several_cells(&mut self, condition: &Term, origin: Origin) -> Option<()> {
        self.fuel.spend(64 * condition.size())?;
        let reads_counter = self.options.reads_counter(condition);
        if !reads_counter && self.add_clashes(condition, origin).is_some() {
            return Some(());
        }
        let sum = Linear::of(condition, &self.options.layout).and_then(|sum| Sum::of(sum, origin, self.options));
        self.found.is_order_free &= origin == Origin::Goal
            || sum.as_ref().is_some_and(Sum::is_only_a_ceiling)
            || !reads_counter && self.stays_broken(condition);
        match sum {
            Some(sum) => {
                if !reads_counter && sum.even_weight().is_none() && sum.cells.len() <= MOST_CELLS_IMPLIED {
                    self.found.tests.push(Test::Repeats(condition.clone()));
                }
                self.found.sums.push(sum);
            }
            None if reads_counter && origin == Origin::Goal => return None,
            // The order of play is not free, so the interpreter sees to the forbid.
            None if reads_counter => {}
            None => self.found.tests.push(Test::Holds(condition.clone())),
        }
        Some(())
    }

    /// Whether filling a blank is shown never to mend a condition. Its cells may have too many values to try.
    fn stays_broken(&self, condition: &Term) -> bool {
        let (options, cells) = (self.options, condition.cells());
        // A way to fill the cells is a number, with a digit for each.
        let (mut strides, mut ways) = (Vec::new(), 1usize);
        for &cell in &cells {
            strides.push(ways);
            ways = ways.saturating_mul(options.layout[cell].values.len() as usize);
        }
        if ways > MOST_WAYS_TRIED || self.fuel.spend(ways * condition.size()).is_none() {
            return false;
        }
        let code = |way: usize, place: usize| way / strides[place] % options.layout[cells[place]].values.len() as usize;
        let value =
            |way, cell| options.layout[cell].value_of(code(way, cells.partition_point(|&it| it < cell)) as Code);
        let holds = (0..ways).map(|way| condition.holds(&|cell| value(way, cell))).collect_vec();
        for (way, place) in (0..ways).filter(|&way| !holds[way]).cartesian_product(0..cells.len()) {
            let (cell, blank) = (cells[place], code(way, place));
            if options.is_blank((cell, blank as Code)) {
                let filled = |&code: &Code| way - blank * strides[place] + code as usize * strides[place];
                if options.written[cell.index()].iter().any(|code| holds[filled(code)]) {
                    return false;
                }
            }
        }
        true
    }

    /// Takes a condition as clashes, if knowing one of its cells leaves only tests of single others.
    fn add_clashes(&mut self, condition: &Term, origin: Origin) -> Option<()> {
        let mut read = Vec::new();
        condition.walk(&mut |term| {
            if let Term::Cell(cell) = term {
                read.push(*cell);
            }
        });
        let pairs = [*read.first()?, *read.last()?].into_iter().find_map(|pivot| {
            let other = *read.iter().find(|&&cell| cell != pivot)?;
            self.failing_pairs(condition, pivot, other)
        })?;
        let (options, may_end) = (self.options, |(cell, code): Fact| self.ends.allows(cell, code));
        let has_blank = |pair: &[Fact; 2]| pair.iter().any(|&fact| options.is_blank(fact));
        let at_ends = pairs.iter().filter(|pair| pair.iter().all(|&fact| may_end(fact))).collect_vec();
        if at_ends.iter().any(|pair| has_blank(pair)) {
            return None;
        }
        self.found.is_order_free &= origin == Origin::Goal || !pairs.iter().any(has_blank);
        self.fuel.hold(32 * at_ends.len())?;
        for ((cell, code), other) in at_ends.into_iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            self.found.clashes[cell.index()][code as usize].push(other);
        }
        Some(())
    }

    /// Pairs of facts, one of them the pivot's, such that a condition fails just where both of some pair are true.
    fn failing_pairs(&self, condition: &Term, pivot: CellId, other: CellId) -> Option<Vec<[Fact; 2]>> {
        let (layout, mut pairs) = (&self.options.layout, Vec::new());
        for code in layout[pivot].codes() {
            self.fuel.spend(32 * condition.size())?;
            let rest = condition.given(&|cell| (cell == pivot).then(|| layout[cell].value_of(code)));
            let never = || Guard { tests: vec![(other, Default::default())], residue: Vec::new() };
            let rest = self.options.as_guard(&rest).unwrap_or_else(never);
            if !rest.residue.is_empty() {
                return None;
            }
            for (cell, codes) in rest.tests {
                let failing = layout[cell].codes().filter(|code: &Code| !codes.contains(code));
                pairs.extend(failing.map(|failing| [(pivot, code), (cell, failing)]));
            }
        }
        Some(pairs)
    }

    /// Reads the guards that are no tests of single cells.
    fn guards(&mut self) -> Option<()> {
        let options = self.options;
        let mut sums = Vec::new();
        for condition in &options.residue {
            self.fuel.spend(64 * condition.size())?;
            sums.push(Linear::of(condition, &options.layout).filter(|sum| sum.least < sum.most));
        }
        let (mut ceilings, mut others) = (IndexMap::<&ByCode, Vec<_>, FixedState>::default(), Vec::new());
        for (number, option) in options.all.iter().enumerate() {
            for &condition in &option.residue {
                self.fuel.spend(16 * options.residue[condition as usize].size())?;
                match &sums[condition as usize] {
                    Some(sum) => ceilings.entry(&sum.weights).or_default().push((number, condition, sum)),
                    None => others.push((number, condition)),
                }
            }
        }
        for guarded in ceilings.values() {
            match self.ceiling(guarded) {
                Some(sum) => self.found.sums.push(sum),
                None => others.extend(guarded.iter().map(|&(option, condition, _)| (option, condition))),
            }
        }
        self.found.is_order_free &= others.is_empty();
        let scopes = others.into_iter().map(|(option, condition)| {
            let own = options.all[option].writes.iter().map(|write| write.0);
            options.residue[condition as usize].cells().into_iter().chain(own).sorted().dedup().collect_vec()
        });
        let is_small = |cells: &Vec<CellId>| {
            cells.len() <= MOST_CELLS_IMPLIED && !cells.iter().any(|cell| options.is_counter[cell.index()])
        };
        self.found.tests.extend(scopes.filter(is_small).unique().map(Test::LastMove));
        Some(())
    }

    /// The bound on a sum that these guards come to, if they are those of all the options that raise it, and each keeps
    /// it to the same bound. A set of options is then within the bound in every order or in none.
    fn ceiling(&self, guarded: &[(usize, u32, &Linear)]) -> Option<Sum> {
        let before = guarded[0].2;
        let mut sum = Sum::of(before.clone(), Origin::Guard, self.options).filter(Sum::is_only_a_ceiling)?;
        if sum.weights.iter().map(|(option, _)| option).ne(guarded.iter().map(|(option, ..)| option)) {
            return None;
        }
        let mut after = guarded.iter().zip(&sum.weights).map(|((.., before), (_, weight))| before.most + weight);
        sum.most = after.all_equal_value().ok()?;
        Some(sum)
    }
}
