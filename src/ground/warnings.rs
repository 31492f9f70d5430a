//! Warnings: what is valid, but cannot be what its author meant.
//!
//! "Never" is judged from a rule and the values that its cells can hold, and nothing else. Each finding says whether
//! its subject is at fault or cleared, since one case that uses a param or a move clears it for the whole file.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::declare::World;
use super::rules::Checked;
use crate::diagnostic::{Code, Diagnostic, Problem, Span};
use crate::model::{Binary, CellId, Instance, Model, Term, Unary, Value, Write};
use crate::spec::{Constant, Field, Literal, Named, PLAIN_KEYS, below_a_header};

/// The most positions on which a rule is tried before it is taken to be alive.
const MOST_TRIALS: u64 = 512;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Subject {
    /// A param or a piece, which stays itself when a case gives it another value.
    Name(String),
    /// A rule as written.
    Text(Code, Span),
}

/// The warnings of one spec, or of several cases of one file.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    /// `None` for a subject that is cleared.
    of_rules: IndexMap<Subject, Option<Diagnostic>>,
    /// What is wrong with one start, whatever the file's other cases are like.
    of_starts: IndexMap<Subject, Diagnostic>,
}

impl Warnings {
    /// Takes in another case of the same file: what is used or alive in either gets no warning.
    pub fn merge(&mut self, other: Warnings) {
        self.clear_by(&other);
        for (subject, finding) in other.of_rules {
            self.of_rules.entry(subject).or_insert(finding);
        }
        for (subject, finding) in other.of_starts {
            self.of_starts.entry(subject).or_insert(finding);
        }
    }

    /// Drops the warnings on what another case uses or finds alive.
    pub(crate) fn clear_by(&mut self, other: &Warnings) {
        for (subject, _) in other.of_rules.iter().filter(|(_, finding)| finding.is_none()) {
            self.of_rules.insert(subject.clone(), None);
        }
    }

    /// Whether another case could do away with any of them.
    pub(crate) fn may_be_cleared(&self) -> bool {
        self.of_rules.values().any(Option::is_some)
    }

    /// The warnings, each once.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.of_rules.values().flatten().chain(self.of_starts.values()).cloned().collect()
    }
}

impl FromIterator<Warnings> for Warnings {
    fn from_iter<I: IntoIterator<Item = Warnings>>(cases: I) -> Self {
        let mut merged = Self::default();
        cases.into_iter().for_each(|case| merged.merge(case));
        merged
    }
}

pub(super) struct Reviewer<'w> {
    world: &'w World<'w>,
    model: &'w Model,
    warnings: Warnings,
}

impl<'w> Reviewer<'w> {
    pub(super) fn review(world: &'w World<'w>, model: &'w Model, moves: &mut [Checked]) -> Warnings {
        let mut reviewer = Self { world, model, warnings: Warnings::default() };
        reviewer.params();
        reviewer.pieces();
        reviewer.goal();
        reviewer.moves(moves);
        reviewer.forbids();
        reviewer.start();
        reviewer.warnings
    }

    fn note(&mut self, subject: Subject, finding: Option<Problem>) {
        self.warnings.of_rules.insert(subject, finding.map(|problem| self.world.spec.sources.warning(problem)));
    }

    /// Whether a key comes from a file that this one extends, where it cannot be taken out.
    fn is_inherited(&self, key: Span) -> bool {
        let spec = self.world.spec;
        !spec.file.contains(key) && !spec.sources.locate(key).file().starts_with("--")
    }

    fn params(&mut self) {
        for param in &self.world.params {
            let Some(key) = param.field.key().filter(|&key| param.used.get() || !self.is_inherited(key)) else {
                continue;
            };
            let unused = || match param.name {
                name if PLAIN_KEYS.contains(&name) => {
                    Problem { code: Code::UnusedParam, ..below_a_header(name, key, "params") }
                }
                name => Problem::new(
                    Code::UnusedParam,
                    key,
                    format!("nothing uses `{name}`, so setting it changes nothing"),
                )
                .help(format!("write `\"{name}\"` where its value is wanted, or take it out")),
            };
            let hiding = || {
                let message = format!("`{}` is also a cell of the board, which this param hides", param.name);
                Problem::new(Code::Ambiguous, key, message).help("give it a name that is no coordinate")
            };
            let hides = self.world.hides_cell(param.name, key).unwrap_or(false);
            self.note(
                Subject::Name(param.name.into()),
                (!param.used.get()).then(unused).or_else(|| hides.then(hiding)),
            );
        }
    }

    fn pieces(&mut self) {
        let model = self.model;
        let mut used = vec![false; model.pieces.len()];
        let (mut numbered, mut toggled) = (false, false);
        let mut meet = |value: Value| {
            if let Value::Piece(piece) = value {
                used[piece.index()] = true;
            }
        };
        let on_board = self.world.board_len();
        model.start.values().iter().copied().for_each(&mut meet);
        numbered |= model.start.values()[..on_board].iter().any(|value| matches!(value, Value::Number(1..)));
        let variables = model.cells[on_board..].iter().map(|cell| &cell.domain).dedup();
        variables.filter(|domain| domain.as_range().is_none()).flat_map(|domain| domain.values()).for_each(&mut meet);
        for write in
            model.instances.iter().flat_map(|instance| &instance.writes).filter(|write| write.cell.index() < on_board)
        {
            toggled |= matches!(write.value, Term::Unary(Unary::Next(_), _));
            numbered |= !matches!(write.value, Term::Const(Value::Piece(_) | Value::Number(0)))
                && !matches!(write.value, Term::Cell(cell) if cell.index() < on_board);
            write.value.walk(&mut |term| term.constant().into_iter().for_each(&mut meet));
        }
        let named = (0..used.len()).map(|piece| (model.pieces[piece].name.as_str(), used[piece]));
        for (name, is_used) in named.chain(model.family.iter().map(|family| (family.name.as_str(), numbered))) {
            let key = self.world.names[name].1;
            let message = format!("`{name}` is not on the board at the start, and no move puts it there");
            let unused = || Problem::new(Code::UnusedPiece, key, message).help("place it in `[start]`, or take it out");
            if is_used || toggled || !self.is_inherited(key) {
                self.note(Subject::Name(name.into()), (!is_used && !toggled).then(unused));
            }
        }
    }

    /// Whether a test passes for some values of these cells. True as well if there are too many to try.
    fn some_values(&self, cells: &[CellId], size: usize, test: impl Fn(&dyn Fn(CellId) -> Value) -> bool) -> bool {
        let covered = u64::from(!self.model.blocks.is_empty());
        let choices = |cell: &CellId| {
            self.world.holder(*cell).domain.len() + if cell.index() < self.world.board_len() { covered } else { 0 }
        };
        let trials = cells
            .iter()
            .try_fold(1u64, |trials, cell| Some(trials * choices(cell)).filter(|&trials| trials <= MOST_TRIALS));
        let Some(trials) = trials.filter(|_| self.world.effort.spare(size as u64 * MOST_TRIALS / 16)) else {
            return true;
        };
        (0..trials).any(|trial| {
            test(&|cell| {
                let before: u64 = cells.iter().take_while(|other| **other != cell).map(choices).product();
                let (domain, place) = (&self.world.holder(cell).domain, trial / before % choices(&cell));
                if place < domain.len() { domain.at(place) } else { Value::Covered }
            })
        })
    }

    fn may_hold(&self, term: &Term) -> bool {
        self.world.range(term).may_be_true
            && (term.mentions_stuck() || self.some_values(&term.cells(), term.size(), |read| term.holds(&read)))
    }

    fn may_apply(&self, instance: &Instance) -> bool {
        let fits = |write: &Write| {
            let (value, cell) = (self.world.range(&write.value), self.world.holder(write.cell).range);
            write.when != Term::TRUE || value.binary(Binary::Equal, cell).may_be_true
        };
        if !self.world.range(&instance.guard).may_be_true || !instance.writes.iter().all(fits) {
            return false;
        }
        let terms = || instance.writes.iter().flat_map(|write| [&write.value, &write.when]).chain([&instance.guard]);
        let cells: Vec<CellId> = terms()
            .flat_map(Term::cells)
            .chain(instance.writes.iter().map(|write| write.cell))
            .sorted()
            .dedup()
            .collect();
        self.some_values(&cells, terms().map(Term::size).sum(), |read| {
            let carried_out = || {
                instance
                    .writes
                    .iter()
                    .filter(|write| write.when.holds(&read))
                    .map(|write| (write.cell, write.value.eval(&read)))
            };
            instance.guard.holds(&read)
                && carried_out()
                    .all(|(cell, value)| value.is_some_and(|value| self.world.holder(cell).domain.contains(value)))
                && (instance.slide.is_some() || carried_out().any(|(cell, value)| value != Some(read(cell))))
        })
    }

    fn moves(&mut self, moves: &mut [Checked]) {
        let mut instances = &self.model.instances[..];
        for (index, ((name, field), checked)) in self.world.spec.puzzle.moves.entries().zip(moves).enumerate() {
            let own;
            (own, instances) =
                instances.split_at(instances.partition_point(|instance| instance.entry.index() == index));
            let Some(given) = field.given() else { continue };
            let dead = || {
                let why = match own {
                    [] => checked
                        .lacks_line()
                        .map_or("its `for` lists and constant conditions leave it no instance".into(), |length| {
                            format!("it needs {length} cells in a line, and no line has as many")
                        }),
                    _ if own.iter().all(|instance| !self.may_hold(&instance.guard)) => {
                        "no values that its cells can hold meet its conditions".into()
                    }
                    _ => "where its conditions hold, it would change nothing, or put a cell out of its range".into(),
                };
                Problem::new(Code::DeadMove, given.key, format!("`{name}` can never apply: {why}"))
            };
            let finding = (!own.iter().any(|instance| self.may_apply(instance))).then(dead);
            self.note(Subject::Text(Code::DeadMove, given.span), finding);
        }
        let file = Span { end: self.world.spec.file.start, ..self.world.spec.file };
        let idle = || {
            Problem::new(Code::DeadMove, self.world.spec.puzzle.moves.key().unwrap_or(file), "this puzzle has no moves")
                .help("add one under `[moves]`")
        };
        self.note(Subject::Text(Code::DeadMove, file), self.model.moves.is_empty().then(idle));
    }

    /// What the cells of a condition can hold, if they are few.
    fn reach(&self, condition: &Term) -> Option<String> {
        let cells = condition.cells();
        let holds = |cell: &CellId| {
            format!(
                "`{}` holds {}",
                self.model.cells[cell.index()].name,
                self.world.domain_name(&self.world.holder(*cell).domain)
            )
        };
        (1..=4).contains(&cells.len()).then(|| cells.iter().map(holds).join("; "))
    }

    fn goal(&mut self) {
        let puzzle = &self.world.spec.puzzle;
        let (Some(goal), Some(key)) = (&self.model.goal, puzzle.goal.key()) else { return };
        if let Some(when) = puzzle.goal.entries().find(|(key, _)| *key == "when").and_then(|(_, field)| field.given()) {
            let placed =
                |cell| goal.placed.binary_search_by_key(&cell, |&(cell, _)| cell).ok().map(|at| goal.placed[at].1);
            let dead = || {
                let problem = Problem::new(Code::DeadGoal, when.span, "the goal can never hold");
                if self.may_hold(&goal.when) {
                    problem
                        .label("this contradicts the goal's other keys")
                        .help("change one or the other; `when = true` clears an inherited condition")
                } else {
                    problem.maybe_help(self.reach(&goal.when))
                }
            };
            self.note(Subject::Text(Code::DeadGoal, when.span), (!self.may_hold(&goal.when.given(&placed))).then(dead));
        }
        let only_explores = puzzle.expect.get().is_some_and(|keys| {
            let of_solutions = [&keys.solvable, &keys.moves, &keys.cost, &keys.solutions];
            of_solutions.iter().all(|field| field.key().is_none())
                && keys.positions.key().or(keys.depth.key()).is_some()
        });
        if !only_explores && self.model.is_goal(&self.model.start) {
            let problem =
                Problem::new(Code::StartIsGoal, key, "the start is already a goal, so the best solution has no moves");
            let problem = problem.help("what the start does not give is `empty` or a variable's first value, and what the goal does not give is free");
            self.note_of_this_case(problem);
        }
    }

    /// Notes what is wrong with this start, whatever the file's other cases are like.
    fn note_of_this_case(&mut self, mut problem: Problem) {
        if let Some((name, _)) = self.world.spec.case.filter(|(name, _)| *name != problem.span()) {
            problem = problem.also(name, "in this case");
        }
        self.warnings
            .of_starts
            .insert(Subject::Text(problem.code, problem.span()), self.world.spec.sources.warning(problem));
    }

    /// A start that is lost on sight is a slip, unless `[expect]` shows that it is meant or another warning says why.
    fn start(&mut self) {
        let (model, puzzle) = (self.model, &self.world.spec.puzzle);
        let is_explained = self.warnings.diagnostics().iter().any(|warning| warning.code() != Code::UnusedParam);
        let is_meant = puzzle.expect.get().is_some_and(|keys| {
            keys.solvable.key().is_some()
                || matches!(keys.positions.get().map(|count| &count.literal), Some(Literal::Number(1)))
        });
        if is_meant || is_explained {
            return;
        }
        let map = |table: &'w Field<Named<Constant>>| table.entries().find(|(key, _)| *key == "map")?.1.key();
        let Some(start) = map(&puzzle.start).or(puzzle.start.key()).or(puzzle.moves.key()) else { return };
        if let Some((value, goal)) = self.missing_piece().zip(map(&puzzle.goal).or(puzzle.goal.key())) {
            let name = self.world.value_name(value);
            let message = format!("the goal has `{name}`, but the start has none and no move makes one");
            let problem = Problem::new(Code::MissingPiece, start, message).also(goal, format!("this has `{name}`"));
            self.note_of_this_case(problem.help(format!("put `{name}` in the start, or take it out of the goal")));
        } else if model.steps(&model.start).next().is_none() && !model.is_goal(&model.start) {
            let board = &model.start.values()[..self.world.board_len()];
            let help = if !board.is_empty() && !board.contains(&model.empty()) {
                "the board is full: leave a cell `empty`, with a `.` in the map or `empty = 0` under `[start]`"
            } else {
                "change the start, or the moves' conditions; `solve verify` says why a move that you type is refused"
            };
            self.note_of_this_case(Problem::new(Code::StuckStart, start, "no move is legal at the start").help(help));
        }
    }

    /// A piece that the goal places, that the start lacks, and that moves can only carry about.
    fn missing_piece(&self) -> Option<Value> {
        let (model, on_board) = (self.model, self.world.board_len());
        let present: HashSet<&Value> = model.start.values().iter().collect();
        let placed = model.goal.iter().flat_map(|goal| &goal.placed).filter(|(cell, _)| cell.index() < on_board);
        let missing = placed.map(|&(_, value)| value).find(|value| !present.contains(value))?;
        let requires = |guard: &Term| {
            let tests = if let Term::And(tests) = guard { &tests[..] } else { std::slice::from_ref(guard) };
            tests.iter().any(|test| {
                matches!(test, Term::Binary(Binary::Equal, sides)
                    if matches!(**sides, [Term::Cell(_), Term::Const(value)] if value == missing))
            })
        };
        let may_make = |instance: &Instance| {
            let may_give = |write: &Write| match write.value {
                Term::Cell(_) => false,
                Term::Const(value) => value == missing,
                _ => true,
            };
            instance.slide.is_some() || instance.writes.iter().any(may_give) && !requires(&instance.guard)
        };
        (!model.instances.iter().any(may_make)).then_some(missing)
    }

    fn forbids(&mut self) {
        for ((name, field), forbid) in self.world.spec.puzzle.forbid.entries().zip(self.model.forbids.iter()) {
            let Some(given) = field.given() else { continue };
            let dead = || {
                Problem::new(Code::DeadForbid, given.span, format!("`{name}` can never hold, so it forbids nothing"))
                    .maybe_help(self.reach(&forbid.condition))
            };
            self.note(Subject::Text(Code::DeadForbid, given.span), (!self.may_hold(&forbid.condition)).then(dead));
        }
    }
}
