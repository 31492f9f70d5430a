//! [`Spec`] to [`Model`]: resolves names, checks kinds, and expands every move into its instances.
//!
//! A part that fails is reported, and whatever needs it then fails in silence. So one run gives every independent
//! error, and no echo of one.

mod declare;
mod each;
mod effort;
mod expect;
mod expr;
mod limits;
mod position;
mod rules;
mod warnings;

use std::collections::HashMap;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Problem, Span};
use crate::model::{Block, Board, CellId, Entry, EntryId, Family, Forbid, Goal, Metric, Model, Position, Term, Value};
use crate::runtime::{Budget, Limit, Limits};
use crate::spec::types::METRICS;
use crate::spec::{Alphabet, Constant, Field, Given, Named, Spec, stray};
use declare::{Part, World};
pub use each::each;
pub use expect::{Expect, Expected};
use expr::{Checker, Context};
use rules::Checked;
use warnings::Reviewer;
pub use warnings::Warnings;

/// A valid spec.
pub struct Grounded {
    /// The puzzle.
    pub model: Model,
    /// What `solve check` must find.
    pub expect: Expect,
    /// What cannot be as its author meant.
    pub warnings: Warnings,
}

/// Why a spec gave no model.
#[derive(Clone, Debug)]
pub enum Halt {
    /// All of its independent errors.
    Invalid(Diagnostics),
    /// The budget ran out first, so it may well be valid.
    Stopped(Limit),
}

impl From<Diagnostics> for Halt {
    fn from(errors: Diagnostics) -> Self {
        Self::Invalid(errors)
    }
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Invalid(error.into())
    }
}

impl Halt {
    /// For a caller that set no limit, so that only the machine's memory can have run out.
    pub(crate) fn into_errors(self) -> Diagnostics {
        match self {
            Self::Invalid(errors) => errors,
            Self::Stopped(_) => {
                Diagnostic::error(Code::Stopped, "there is too little memory to compile this spec").into()
            }
        }
    }
}

/// Why some work gave no result.
#[derive(Debug)]
enum Stop {
    Error(Box<Problem>),
    /// It depends on an error that has been reported.
    Reported,
    /// A constant has no value, so the instance does not apply.
    NoValue,
    /// A declaration must wait for another, which it uses here.
    Needs(Part, Span),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Error(Box::new(problem))
    }
}

type Res<T> = Result<T, Stop>;

/// Checks a spec and expands it, or gives all of its independent errors.
pub fn ground(spec: &Spec) -> Result<Grounded, Diagnostics> {
    ground_within(spec, &Budget::new(&Limits::default())).map_err(Halt::into_errors)
}

/// What the maps of a spec are made of. Its start must have no map.
pub(crate) fn alphabet(spec: &Spec) -> Result<Alphabet, Diagnostics> {
    let budget = Budget::new(&Limits::default());
    let world = World::new(spec, &budget);
    // The board may lack a size only because it lacks a level.
    let problems = world.take_problems().into_iter().filter(|problem| problem.code != Code::MissingKey);
    world.alphabet().ok_or_else(|| report(&world, problems.collect()))
}

/// As [`ground`], unless the budget runs out first.
pub(crate) fn ground_within(spec: &Spec, budget: &Budget) -> Result<Grounded, Halt> {
    let world = World::new(spec, budget);
    let metric = match world.settle(world.word(&spec.puzzle.metric, "metrics", METRICS)).flatten() {
        Some("piece") => Metric::Piece,
        _ => Metric::Step,
    };
    let written = spec
        .puzzle
        .moves
        .entries()
        .enumerate()
        .filter_map(|(rule, (_, field))| Some((EntryId::new(rule), field.given()?)));
    let mut moves: Vec<Checked> =
        written.filter_map(|(rule, given)| world.settle(Checked::new(&world, rule, given, metric))).collect();
    let (model, expect) = (assemble(&world, metric, &mut moves), Expect::read(&world));
    match (model, world.take_problems()) {
        (Some(model), problems) if problems.is_empty() && world.effort.stopped().is_none() => {
            let warnings = Reviewer::review(&world, &model, &mut moves);
            world.effort.stopped().map_or(Ok(Grounded { model, expect, warnings }), |limit| Err(Halt::Stopped(limit)))
        }
        (_, problems) => Err(halt(&world, problems)),
    }
}

fn assemble<'w>(world: &'w World<'w>, metric: Metric, moves: &mut [Checked<'w>]) -> Option<Model> {
    let puzzle = &world.spec.puzzle;
    let when = puzzle.goal.entries().find(|(key, _)| *key == "when").map(|(_, field)| field);
    let goal_condition = when.map_or(Some(Term::TRUE), |field| formula(world, field, Context::Goal, true));
    let forbids: Vec<_> = puzzle
        .forbid
        .entries()
        .map(|(name, field)| (name, field, formula(world, field, Context::Elsewhere, true)))
        .collect();
    let prefer = puzzle.search.get().and_then(|search| formula(world, &search.prefer, Context::Elsewhere, false));
    if !world.is_laid_out() {
        return None;
    }
    let cells = world.cells();
    if cells.is_empty() {
        let help = "add a `[board]`, `[jugs]` or `[vars]`; `solve new` lists puzzles to start from";
        let top = Span { end: world.spec.file.start, ..world.spec.file };
        return world.settle(Err(world.missing(top, "this spec has no cells, so it is no puzzle yet", help)));
    }
    let start = position::placed(world, &puzzle.start, false, cells.len()).map(|given| {
        Position(
            given
                .into_iter()
                .zip(&cells)
                .map(|(given, cell)| given.map_or(cell.domain.at(0), |(value, _)| value))
                .collect(),
        )
    });
    let start = start.filter(|start| world.settle(position::check_start(world, start)).is_some());
    let placed = position::placed(world, &puzzle.goal, true, cells.len());
    let forbid = |(name, field, condition): (&str, &Field<Constant>, Option<Term>)| {
        let forbid = Forbid { name: name.into(), text: text_of(world, field.given()?), condition: condition? };
        allows_start(world, &forbid, start.as_ref()?, field.given()?.span).then_some(forbid)
    };
    let forbids: Vec<Option<Forbid>> = forbids.into_iter().map(forbid).collect();
    let instances = rules::expand(world, moves);
    let placed: Vec<(CellId, Value)> =
        placed?.into_iter().enumerate().filter_map(|(cell, given)| Some((CellId::new(cell), given?.0))).collect();
    let when =
        Some(goal_condition?).zip(Some(when.and_then(Field::given).filter(|given| given.value.text().is_some())))?;
    let whole = Span::default();
    let family = |keys: &declare::FamilyKeys| {
        Some(Family { name: keys.name.into(), numbers: world.contents(whole).ok()?.1.clone()?, color: keys.color })
    };
    let board = world.board(whole).ok().zip(world.lines(whole).ok()).map(|(geometry, lines)| {
        let walls = world.walls(whole).ok().flatten().cloned().unwrap_or_default();
        Board { links: lines.links(), walls, ..geometry.board.clone() }
    });
    Some(Model {
        name: puzzle.name.get().map(|text| plain(text)),
        about: puzzle.about.get().map(|text| plain(text)),
        source: puzzle.source.get().map(|text| plain(text)),
        metric,
        board,
        pieces: world.pieces.clone(),
        family: world.family.as_ref().map_or(Some(None), |keys| family(keys).map(Some))?,
        blocks: with_kinds(world.blocks(whole).unwrap_or_default(), &placed),
        symbols: world.symbols.clone(),
        cells,
        groups: world.groups(),
        start: start?,
        goal: puzzle.goal.key().map(|_| Goal {
            placed,
            objective: None,
            when: when.0,
            when_text: when.1.map(|given| text_of(world, given)),
        }),
        rules: Arc::default(),
        calls: Arc::default(),
        ordered: true,
        estimate: None,
        moves: puzzle
            .moves
            .entries()
            .filter_map(|(name, field)| Some(Entry { name: name.into(), text: plain(field.get()?) }))
            .collect(),
        instances: Arc::new(instances),
        forbids: forbids.into_iter().collect::<Option<_>>()?,
        prefer,
    })
}

/// A condition on the position, or else a number. Its names and kinds are checked even if the cells are in doubt.
fn formula<'w>(world: &'w World<'w>, field: &Field<Constant>, context: Context, is_condition: bool) -> Option<Term> {
    let check = if is_condition { Checker::condition } else { Checker::number };
    let (mut evaluator, expr, _) =
        world.settle(world.prepare(field.get()?, context, check)).filter(|_| world.is_laid_out())?;
    world.settle(if is_condition { evaluator.condition(&expr) } else { evaluator.number(&expr) })
}

fn text_of(world: &World, given: &Given<Constant>) -> String {
    plain(given.value.text().unwrap_or_else(|| world.spec.sources.text(given.span)))
}

/// Text as it is shown, however the file's lines end.
fn plain(text: &str) -> String {
    text.trim().replace("\r\n", "\n")
}

fn allows_start(world: &World, forbid: &Forbid, start: &Position, span: Span) -> bool {
    if !forbid.condition.holds(start) {
        return true;
    }
    let label = position::evidence(world, &forbid.condition, start);
    let problem = Problem::new(Code::ForbiddenStart, span, format!("the start is forbidden by `{}`", forbid.name));
    world.report(problem.label(label).help("a forbid names positions to avoid: narrow it, or change the start"));
    false
}

/// The blocks, where those of one shape that the goal does not name are of one kind.
fn with_kinds(blocks: &[Block], placed: &[(CellId, Value)]) -> Vec<Block> {
    let mut named = vec![false; blocks.len()];
    for (_, value) in placed {
        if let Value::Block(block) = value {
            named[block.index()] = true;
        }
    }
    let mut kinds = HashMap::new();
    let of_kind = |(block, is_named): (&Block, bool)| Block {
        kind: if is_named { block.kind } else { *kinds.entry(block.shape.clone()).or_insert(block.kind) },
        ..block.clone()
    };
    blocks.iter().zip(named).map(of_kind).collect()
}

fn halt(world: &World, problems: Vec<Problem>) -> Halt {
    world.effort.stopped().map_or_else(|| Halt::Invalid(report(world, problems)), Halt::Stopped)
}

/// The errors in the order of their places, each as the user can best act on it.
fn report(world: &World, mut problems: Vec<Problem>) -> Diagnostics {
    fn strays<T>(spec: &Spec, table: &Field<Named<T>>, name: &str) -> Vec<(Span, Problem)> {
        let misplaced = |(key, field): (&str, &Field<T>)| {
            let (span, value) = (field.key()?, field.given().map(|given| given.span));
            Some((span.to(value.unwrap_or(span)), stray(key, span, value.map(|value| spec.sources.text(value)), name)?))
        };
        table.entries().filter_map(misplaced).collect()
    }
    let (spec, puzzle) = (world.spec, &world.spec.puzzle);
    let tables = [
        (&puzzle.params, "params"),
        (&puzzle.legend, "legend"),
        (&puzzle.jugs, "jugs"),
        (&puzzle.start, "start"),
        (&puzzle.goal, "goal"),
        (&puzzle.forbid, "forbid"),
    ];
    let others = [
        strays(spec, &puzzle.moves, "moves"),
        strays(spec, &puzzle.pieces, "pieces"),
        strays(spec, &puzzle.vars, "vars"),
    ];
    // A key of the file that landed under a header fails as whatever that table holds, which would be baffling.
    for (entry, misplaced) in tables.into_iter().map(|(table, name)| strays(spec, table, name)).chain(others).flatten()
    {
        let before = problems.len();
        problems.retain(|problem| !entry.contains(problem.span()));
        problems.extend((problems.len() < before).then_some(misplaced));
    }
    assert!(!problems.is_empty(), "whatever fails in silence follows an error");
    problems.sort_by_key(|problem| problem.span().start);
    problems.dedup_by_key(|problem| (problem.span(), problem.code));
    let in_case = |problem: Problem| match spec.case {
        Some((name, whole)) if problem.labels.iter().any(|(span, _)| whole.contains(*span)) => {
            problem.also(name, "in this case")
        }
        _ => problem,
    };
    Diagnostics(problems.into_iter().map(|problem| spec.sources.error(in_case(problem))).collect())
}
