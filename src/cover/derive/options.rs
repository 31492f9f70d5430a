//! Reads each instance as an option: cells that it fills once and for all, and counters that it steps.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use crate::cover::bits::Mask;
use crate::model::{Binary, CellId, Instance, InstanceId, Metric, Model, Term, Unary, Write};
use crate::runtime::Fuel;
use crate::table::{Affine, Code, Codes, Field, Guard, Layout};

/// Finding the cliques takes a bit for each pair of options.
const MOST_OPTIONS: usize = 1 << 15;

/// That a cell holds a code.
pub type Fact = (CellId, Code);

/// One option, since `Option` is taken.
pub struct Placement {
    pub instance: InstanceId,
    /// In cell order, and never empty.
    pub writes: Vec<Fact>,
    /// What it adds to each counter.
    pub steps: Vec<(CellId, i64)>,
    /// Its guard, as sorted places in [`Options::tests`] and [`Options::residue`].
    pub tests: Vec<u32>,
    pub residue: Vec<u32>,
}

pub struct Options {
    pub layout: Layout,
    /// In instance order. Of the instances that do the same, only the first is here.
    pub all: Vec<Placement>,
    pub tests: IndexSet<(CellId, Codes), FixedState>,
    pub residue: IndexSet<Term, FixedState>,
    /// For each cell: the codes that some option writes over, and those that some option writes. None is both.
    pub blanks: Vec<Codes>,
    pub written: Vec<Codes>,
    /// The cells that moves only add constants to.
    pub is_counter: Vec<bool>,
    /// For each cell, the options that fill or step it.
    pub writers: Vec<Mask>,
    /// What each move costs.
    pub cost: u64,
}

/// A condition as places among the tests and the residue. `None` if it never holds.
type Parts = Option<(Vec<u32>, Vec<u32>)>;

impl Options {
    pub fn of(model: &Model, fuel: &Fuel) -> Option<Self> {
        if model.metric != Metric::Step || !model.blocks.is_empty() || model.has_calls() {
            return None;
        }
        let layout = Layout::new(model.cells.iter().map(|cell| cell.domain.clone()));
        if !layout.fields().iter().all(Field::is_narrow) {
            return None;
        }
        let mut is_counter = vec![false; model.cells.len()];
        for write in model.instances.iter().flat_map(|instance| &instance.writes) {
            is_counter[write.cell.index()] |= step_of(write).is_some();
        }
        let mut options = Self {
            layout,
            all: Vec::new(),
            tests: IndexSet::default(),
            residue: IndexSet::default(),
            blanks: vec![Codes::new(); model.cells.len()],
            written: vec![Codes::new(); model.cells.len()],
            is_counter,
            writers: Vec::new(),
            cost: model.instances.first()?.cost.constant()?.number()?.unsigned_abs(),
        };
        let (mut parts, mut by_effect) = (HashMap::default(), HashMap::default());
        for (id, instance) in model.instance_ids().zip(model.instances.iter()) {
            fuel.spend(64 + instance.guard.size())?;
            if instance.cost != model.instances[0].cost {
                return None;
            }
            let Some(guard) = options.parts(instance.guard.conjuncts(), &mut parts) else { continue };
            let option = options.placement(id, instance, guard)?;
            let first = *by_effect.entry((option.writes.clone(), option.steps.clone())).or_insert(options.len());
            match options.all.get(first) {
                Some(first) if first.tests == option.tests && first.residue == option.residue => {}
                // Which of the two is the move would depend on the order of play.
                Some(_) => return None,
                None if options.len() == MOST_OPTIONS => return None,
                None => options.all.push(option),
            }
        }
        fuel.hold(options.bytes()).map(|()| options)
    }

    /// Instances share most of the parts of their guards, so each is read once.
    fn parts<'m>(&mut self, conditions: &'m [Term], known: &mut HashMap<&'m Term, Parts>) -> Parts {
        let (mut tests, mut residue) = (Vec::with_capacity(conditions.len()), Vec::new());
        for condition in conditions {
            let parts = match known.get(condition) {
                Some(parts) => parts,
                None => {
                    let parts = match condition {
                        Term::And(inner) => self.parts(inner, known),
                        _ => self.numbered(condition),
                    };
                    known.entry(condition).or_insert(parts)
                }
            };
            let parts = parts.as_ref()?;
            tests.extend(&parts.0);
            residue.extend(&parts.1);
        }
        let set = |mut places: Vec<u32>| {
            places.sort();
            places.dedup();
            places
        };
        Some((set(tests), set(residue)))
    }

    /// Gives a place to each test of a condition, and to what is left of it.
    fn numbered(&mut self, condition: &Term) -> Parts {
        let guard = self.as_guard(condition)?;
        let tests = guard.tests.into_iter().map(|test| self.tests.insert_full(test).0 as u32);
        let residue = guard.residue.into_iter().map(|term| self.residue.insert_full(term).0 as u32);
        Some((tests.collect(), residue.collect()))
    }

    /// `None` unless the instance only fills what is blank, and steps counters.
    fn placement(&mut self, id: InstanceId, instance: &Instance, guard: (Vec<u32>, Vec<u32>)) -> Option<Placement> {
        let (layout, (mut tests, residue)) = (&self.layout, guard);
        let allowed = |cell: CellId| -> Codes {
            let mut codes: Codes = layout[cell].codes().collect();
            for (_, passing) in tests.iter().map(|&test| &self.tests[test as usize]).filter(|test| test.0 == cell) {
                codes.retain(|code| passing.contains(code));
            }
            codes
        };
        let known = |cell| allowed(cell).into_iter().exactly_one().ok().map(|code| layout[cell].value_of(code));
        let (mut writes, mut steps) = (Vec::new(), Vec::new());
        for write in &instance.writes {
            if self.is_counter[write.cell.index()] {
                steps.push((write.cell, step_of(write)?));
            } else if write.when.given(&known).constant()?.boolean()? {
                let value = write.value.given(&known).constant()?;
                if known(write.cell) != Some(value) {
                    writes.push((write.cell, layout[write.cell].code_of(value)?));
                }
            }
        }
        // A move must change something, so one that writes a single cell tests that its own code is not there.
        let unchanged = match writes[..] {
            [(cell, code)] if steps.is_empty() && allowed(cell).contains(&code) => Some((cell, code)),
            _ => None,
        };
        for &(cell, code) in &writes {
            let (blanks, written) = (&mut self.blanks[cell.index()], &mut self.written[cell.index()]);
            for before in allowed(cell).into_iter().filter(|&before| unchanged != Some((cell, before))) {
                if !blanks.contains(&before) {
                    blanks.push(before);
                }
            }
            if !written.contains(&code) {
                written.push(code);
            }
            if blanks.iter().any(|blank| written.contains(blank)) {
                return None;
            }
        }
        if let Some((cell, code)) = unchanged {
            let test = self.tests.insert_full((cell, layout[cell].codes().filter(|&it| it != code).collect())).0 as u32;
            tests.insert(tests.partition_point(|&other| other < test), test);
        }
        writes.sort_unstable();
        steps.sort_unstable();
        (!writes.is_empty()).then_some(Placement { instance: id, writes, steps, tests, residue })
    }

    /// Numbers for good the options that pass a test. `None` if none does.
    pub fn keep(&mut self, passes: impl FnMut(&Placement) -> bool) -> Option<()> {
        self.all.retain(passes);
        let mut writers = vec![Vec::new(); self.blanks.len()];
        for (number, option) in self.all.iter().enumerate() {
            let cells = option.writes.iter().map(|write| write.0).chain(option.steps.iter().map(|step| step.0));
            cells.for_each(|cell| writers[cell.index()].push(number));
        }
        self.writers = writers.into_iter().map(Mask::from_iter).collect();
        (!self.all.is_empty()).then_some(())
    }

    /// A condition as tests of single cells, as far as it can be. Whatever reads a counter stays in the residue.
    pub fn as_guard(&self, condition: &Term) -> Option<Guard> {
        let mut guard = Guard::default();
        match condition {
            Term::And(parts) => {
                for part in parts {
                    let Guard { tests, residue } = self.as_guard(part)?;
                    for (cell, codes) in tests {
                        guard.restrict(cell, codes, &self.layout)?;
                    }
                    guard.residue.extend(residue);
                }
            }
            _ if self.reads_counter(condition) => guard.residue.push(without_not(condition)),
            _ => guard.assume(&without_not(condition), &self.layout)?,
        }
        Some(guard)
    }

    pub fn reads_counter(&self, term: &Term) -> bool {
        let mut reads = false;
        term.walk(&mut |part| reads |= matches!(part, Term::Cell(cell) if self.is_counter[cell.index()]));
        reads
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn bytes(&self) -> usize {
        self.all.iter().map(|option| size_of::<Placement>() + 16 * option.writes.len() + 4 * option.tests.len()).sum()
    }

    /// The cells that options may fill.
    pub fn filled(&self) -> impl Iterator<Item = CellId> + Clone {
        self.layout.cells().filter(|cell| !self.blanks[cell.index()].is_empty())
    }

    pub fn is_blank(&self, (cell, code): Fact) -> bool {
        self.blanks[cell.index()].contains(&code)
    }

    /// The options that make a fact true.
    pub fn writing(&self, fact: Fact) -> impl Iterator<Item = usize> {
        self.writers[fact.0.index()].iter().filter(move |&option| self.all[option].writes.contains(&fact))
    }

    /// Whether a test may fail until its cell is filled, and pass afterwards.
    pub fn enables(&self, (cell, codes): &(CellId, Codes)) -> bool {
        self.blanks[cell.index()].iter().any(|blank| !codes.contains(blank))
            && self.written[cell.index()].iter().any(|code| codes.contains(code))
    }
}

/// The constant that a write always adds to its cell, if that is what it does.
fn step_of(write: &Write) -> Option<i64> {
    if write.when != Term::TRUE || !matches!(write.value, Term::Sum(_) | Term::Binary(Binary::Subtract, _)) {
        return None;
    }
    let Affine { constant, parts } = Affine::of(&write.value)?;
    (parts == [(Term::Cell(write.cell), 1)]).then_some(constant)
}

/// `not a < b` as `b <= a`, in which a sum can be recognised.
fn without_not(condition: &Term) -> Term {
    let Term::Unary(Unary::Not, inner) = condition else { return condition.clone() };
    let (converse, pair) = match &**inner {
        Term::Binary(Binary::Less, pair) => (Binary::LessOrEqual, pair),
        Term::Binary(Binary::LessOrEqual, pair) => (Binary::Less, pair),
        _ => return condition.clone(),
    };
    Term::binary(converse, pair[1].clone(), pair[0].clone())
}
