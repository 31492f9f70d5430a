//! Warnings: what is valid, but cannot be what its author meant.
//!
//! "Never" is judged from a rule and the values that its cells can hold, and nothing else. Each finding says whether
//! its subject is at fault or cleared, since one case that uses a param or a move clears it for the whole file.

use indexmap::IndexMap;
use itertools::Itertools;

use super::declare::World;
use super::rules::Checked;
use crate::diagnostic::{Code, Diagnostic, Problem, Span};
use crate::model::{Binary, CellId, Instance, Model, Term, Unary, Value, Write};
use crate::spec::{PLAIN_KEYS, below_a_header};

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
pub struct Warnings(IndexMap<Subject, Option<Diagnostic>>);

impl Warnings {
    /// Takes in another case of the same file: what is used or alive in either gets no warning.
    pub fn merge(&mut self, other: Warnings) {
        for (subject, finding) in other.0 {
            let is_cleared = finding.is_none();
            let known = self.0.entry(subject).or_insert(finding);
            known.take_if(|_| is_cleared);
        }
    }

    /// The warnings, each once.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.0.values().flatten().cloned().collect()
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
        reviewer.warnings
    }

    fn note(&mut self, subject: Subject, finding: Option<Problem>) {
        self.warnings.0.insert(subject, finding.map(|problem| self.world.spec.sources.warning(problem)));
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
            self.note(Subject::Name(param.name.into()), (!param.used.get()).then(unused));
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
            let case = self.world.spec.case.map(|(name, _)| name);
            self.note(
                Subject::Text(Code::StartIsGoal, key),
                Some(case.into_iter().fold(problem, |problem, name| problem.also(name, "in this case"))),
            );
        }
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
