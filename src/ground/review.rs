//! Finds the warnings: what is valid, but cannot be what its author meant.
//!
//! "Never" is judged from a rule and the values that its cells can hold, and nothing else.

use std::collections::HashSet;

use itertools::Itertools;

use super::anywhere;
use super::declare::{World, names};
use super::liveness::{Liveness, may_hold};
use super::warnings::{Subject, Warnings};
use crate::diagnostic::{Code, Mistake, Span};
use crate::model::{CellId, Instance, Model, Position, Term, Value, Write};
use crate::spec::{Constant, Field, Literal, Named, PLAIN_KEYS, below_a_header};

pub(super) struct Reviewer<'w> {
    world: &'w World<'w>,
    model: &'w Model,
    liveness: &'w Liveness,
    warnings: Warnings,
}

impl<'w> Reviewer<'w> {
    /// `drawn` is the start before its `then`.
    pub(super) fn review(world: &'w World<'w>, model: &'w Model, liveness: &'w Liveness, drawn: &Position) -> Warnings {
        let mut reviewer = Self { world, model, liveness, warnings: Warnings::default() };
        reviewer.params();
        reviewer.definitions();
        reviewer.pieces(drawn);
        reviewer.goal();
        reviewer.moves();
        reviewer.rules();
        reviewer.forbids();
        reviewer.start();
        reviewer.warnings
    }

    fn note(&mut self, subject: Subject, finding: Option<Mistake>) {
        self.warnings.of_rules.insert(subject, finding.map(|mistake| self.world.spec.sources.warning(mistake)));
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
            let name = param.name;
            let finding = if param.used.get() {
                let message = format!("`{name}` is also a cell of the board, which this param hides");
                let hiding =
                    || Mistake::new(Code::Ambiguous, key, message).help("give it a name that is no coordinate");
                names::hides_cell(self.world, name, key).unwrap_or(false).then(hiding)
            } else if PLAIN_KEYS.contains(&name) {
                Some(Mistake { code: Code::UnusedParam, ..below_a_header(name, key, "params") })
            } else {
                let message = format!("nothing uses `{name}`, so setting it changes nothing");
                let help = format!("write `\"{name}\"` where its value is wanted, or take it out");
                Some(Mistake::new(Code::UnusedParam, key, message).help(help))
            };
            self.note(Subject::Name(name.into()), finding);
        }
    }

    fn definitions(&mut self) {
        for definition in &self.world.definitions {
            let (name, key, is_used) = (definition.name, definition.key, definition.used.get());
            let unused = || match name {
                _ if PLAIN_KEYS.contains(&name) => {
                    Mistake { code: Code::UnusedDefinition, ..below_a_header(name, key, "define") }
                }
                _ => Mistake::new(Code::UnusedDefinition, key, format!("nothing uses `{name}`"))
                    .help("use it, or take it out"),
            };
            if is_used || !self.is_inherited(key) {
                self.note(Subject::Name(format!("{name}()")), (!is_used).then(unused));
            }
        }
    }

    fn pieces(&mut self, drawn: &Position) {
        let (model, on_board, mut puts) = (self.model, self.world.board_len(), self.liveness.puts.clone());
        drawn.values().iter().for_each(|&value| puts.add_value(value));
        puts.numbers |= drawn.values()[..on_board].iter().any(|value| matches!(value, Value::Number(1..)));
        let variables = model.cells[on_board..].iter().map(|cell| &cell.domain).dedup();
        let listed = variables.filter(|domain| domain.as_range().is_none());
        listed.flat_map(|domain| domain.values()).for_each(|value| puts.add_value(value));
        let named = model.pieces.iter().map(|piece| piece.name.as_str()).zip(puts.pieces);
        for (name, is_put) in named.chain(model.family.iter().map(|family| (family.name.as_str(), puts.numbers))) {
            let (key, is_used) = (self.world.names[name].1, is_put || puts.anything);
            let unused = || {
                let message = format!("`{name}` is not on the board at the start, and no move puts it there");
                Mistake::new(Code::UnusedPiece, key, message).help("place it in `[start]`, or take it out")
            };
            if is_used || !self.is_inherited(key) {
                self.note(Subject::Name(name.into()), (!is_used).then(unused));
            }
        }
    }

    fn moves(&mut self) {
        for ((name, field), why) in self.world.spec.puzzle.moves.entries().zip(&self.liveness.moves) {
            let Some(given) = field.given() else { continue };
            let dead = |why| Mistake::new(Code::DeadMove, given.key, format!("`{name}` can never apply: {why}"));
            self.note(Subject::Text(Code::DeadMove, given.span), why.as_ref().map(dead));
        }
        let file = Span { end: self.world.spec.file.start, ..self.world.spec.file };
        let idle = || {
            let help = match self.model.rules.len() {
                0 => "add one under `[moves]`",
                _ => "what the player does goes under `[moves]`; `[rules]` holds only what those call",
            };
            let key = self.world.spec.puzzle.moves.key().or(self.world.spec.puzzle.rules.key());
            Mistake::new(Code::DeadMove, key.unwrap_or(file), "this puzzle has no moves").help(help)
        };
        self.note(Subject::Text(Code::DeadMove, file), self.model.moves.is_empty().then(idle));
    }

    fn rules(&mut self) {
        let findings = self.liveness.called.iter().zip(&self.liveness.rules);
        for ((name, field), (&is_called, why)) in self.world.spec.puzzle.rules.entries().zip(findings) {
            let Some(given) = field.given() else { continue };
            let mistake = |message| Mistake::new(Code::DeadRule, given.key, message);
            let finding = if is_called {
                why.as_ref().map(|why| mistake(format!("`{name}` can never apply: {why}")))
            } else if self.is_inherited(given.key) || self.model.moves.is_empty() {
                continue;
            } else {
                let help = format!("a rule acts only when it is called: end a move with `then {name}`");
                Some(mistake(format!("no move leads to `{name}`, so it never acts")).help(help))
            };
            self.note(Subject::Text(Code::DeadRule, given.span), finding);
        }
    }

    /// Whether it is quick to try every move on one position. With calls, there is no telling.
    fn can_try_moves(&self) -> bool {
        !self.model.has_calls() && self.world.effort.spare(self.liveness.steps_to_try)
    }

    /// What the cells of a condition can hold, if they are few.
    fn reach(&self, condition: &Term) -> Option<String> {
        let cells = condition.cells();
        let holds = |cell: &CellId| {
            let cell = &self.model.cells[cell.index()];
            format!("`{}` holds {}", cell.name, self.world.domain_name(&cell.domain))
        };
        (1..=4).contains(&cells.len()).then(|| cells.iter().map(holds).join("; "))
    }

    fn goal(&mut self) {
        let puzzle = &self.world.spec.puzzle;
        let (Some(goal), Some(key)) = (&self.model.goal, puzzle.goal.key()) else { return };
        if let Some(when) = puzzle.goal.entry("when").and_then(Field::given) {
            let placed =
                |cell| goal.placed.binary_search_by_key(&cell, |&(cell, _)| cell).ok().map(|at| goal.placed[at].1);
            let dead = || {
                let mistake = Mistake::new(Code::DeadGoal, when.span, "the goal can never hold");
                if may_hold(self.world, &goal.when) {
                    mistake
                        .label("this contradicts the goal's other keys")
                        .help("change one or the other; `when = true` clears an inherited condition")
                } else {
                    mistake.maybe_help(self.reach(&goal.when))
                }
            };
            self.note(
                Subject::Text(Code::DeadGoal, when.span),
                (!may_hold(self.world, &goal.when.given(&placed))).then(dead),
            );
        }
        if let Some(picture) = anywhere::given(self.world).filter(|_| puzzle.goal.entry("when").is_none()) {
            let mistake = Mistake::new(Code::DeadGoal, picture.span, "this picture fits nowhere on the board")
                .help("it is moved but never turned; `?` may hang over the edge, and `#` is where no cell is");
            self.note(Subject::Text(Code::DeadGoal, picture.span), (goal.when.is_false()).then_some(mistake));
        }
        let only_explores = puzzle.expect.get().is_some_and(|keys| {
            let of_solutions = [&keys.solvable, &keys.moves, &keys.cost, &keys.solutions];
            of_solutions.iter().all(|field| field.key().is_none())
                && keys.positions.key().or(keys.depth.key()).is_some()
        });
        let can_tell = !goal.when.mentions_stuck() || self.can_try_moves();
        if !only_explores && goal.objective.is_none() && can_tell && self.model.is_goal(&self.model.start) {
            let mistake =
                Mistake::new(Code::StartIsGoal, key, "the start is already a goal, so the best solution has no moves");
            let help = "what the start does not give is `empty` or a variable's first value, \
                and what the goal does not give is free";
            self.note_of_this_case(mistake.help(help));
        }
    }

    /// Notes what is wrong with this start, whatever the file's other cases are like.
    fn note_of_this_case(&mut self, mut mistake: Mistake) {
        if let Some((name, _)) = self.world.spec.case.filter(|(name, _)| *name != mistake.span()) {
            mistake = mistake.also(name, "in this case");
        }
        self.warnings
            .of_starts
            .insert(Subject::Text(mistake.code, mistake.span()), self.world.spec.sources.warning(mistake));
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
        let map = |table: &'w Field<Named<Constant>>| table.entry("map")?.key();
        let Some(start) = map(&puzzle.start).or(puzzle.start.key()).or(puzzle.moves.key()) else { return };
        if let Some((value, goal)) = self.missing_piece().zip(map(&puzzle.goal).or(puzzle.goal.key())) {
            let name = self.world.value_name(value);
            let message = format!("the goal has `{name}`, but the start has none and no move makes one");
            let mistake = Mistake::new(Code::MissingPiece, start, message).also(goal, format!("this has `{name}`"));
            self.note_of_this_case(mistake.help(format!("put `{name}` in the start, or take it out of the goal")));
        } else if self.can_try_moves() && model.steps(&model.start).next().is_none() && !model.is_goal(&model.start) {
            let board = &model.start.values()[..self.world.board_len()];
            let help = if !board.is_empty() && !board.contains(&model.empty()) {
                "the board is full: leave a cell `empty`, with a `.` in the map or `empty = 0` under `[start]`"
            } else {
                "change the start, or the moves' conditions; `solve verify` says why a move that you type is refused"
            };
            self.note_of_this_case(Mistake::new(Code::StuckStart, start, "no move is legal at the start").help(help));
        }
    }

    /// A piece that the goal places, that the start lacks, and that moves can only carry about.
    fn missing_piece(&self) -> Option<Value> {
        let (model, on_board) = (self.model, self.world.board_len());
        let present: HashSet<&Value> = model.start.values().iter().collect();
        let placed = model.goal.iter().flat_map(|goal| &goal.placed).filter(|(cell, _)| cell.index() < on_board);
        let missing = placed.map(|&(_, value)| value).find(|value| !present.contains(value))?;
        let requires =
            |guard: &Term| guard.conjuncts().iter().filter_map(Term::as_test).any(|(_, value)| value == missing);
        let may_make = |instance: &Instance| {
            let may_give = |write: &Write| match write.value {
                Term::Cell(_) => false,
                Term::Const(value) => value == missing,
                _ => true,
            };
            instance.slide.is_some() || instance.writes.iter().any(may_give) && !requires(&instance.guard)
        };
        let of_calls = model.calls.iter().flat_map(|call| &call.instances);
        (!model.instances.iter().chain(of_calls).any(may_make)).then_some(missing)
    }

    fn forbids(&mut self) {
        let findings = self.model.forbids.iter().zip(&self.liveness.forbids_may_hold);
        for ((name, field), (forbid, may_hold)) in self.world.spec.puzzle.forbid.entries().zip(findings) {
            let Some(given) = field.given() else { continue };
            let dead = || {
                Mistake::new(Code::DeadForbid, given.span, format!("`{name}` can never hold, so it forbids nothing"))
                    .maybe_help(self.reach(&forbid.condition))
            };
            self.note(Subject::Text(Code::DeadForbid, given.span), (!may_hold).then(dead));
        }
    }
}
