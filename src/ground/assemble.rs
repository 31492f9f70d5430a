//! Puts the model together: the declarations and the mechanics, with this puzzle's own start and goal.

use std::collections::HashMap;

use super::declare::{FamilyKeys, World, variables};
use super::expr::Context;
use super::formula::{condition, number, plain, text_of};
use super::mechanics::Mechanics;
use super::{Res, anywhere, objective, position, scramble};
use crate::diagnostic::{Code, Mistake, Span};
use crate::model::{
    Block, Board, Cascade, Cell, CellId, Family, Goal, MAX_CASCADE, Metric, Model, Objective, Position, Refusal, Term,
    Value,
};

/// The model, and its start as drawn. Every independent mistake is reported, so it may give one after errors too.
pub(super) fn assemble(world: &World, mechanics: &Mechanics) -> Option<(Model, Position)> {
    let puzzle = &world.spec.puzzle;
    let when = puzzle.goal.entry("when");
    let goal_condition = when.map_or(Some(Term::TRUE), |field| condition(world, field.get()?, Context::Goal));
    let prefer = puzzle.search.get().and_then(|search| number(world, search.prefer.get()?, Context::Elsewhere));
    let (objective, estimate) = (world.settle(objective::objective(world)), objective::estimate(world));
    let ordered = world.settle(is_ordered(world, mechanics.metric));
    if !world.is_laid_out() {
        return None;
    }
    let cells = variables::cells(world);
    if cells.is_empty() {
        let help = "add a `[board]`, `[jugs]` or `[vars]`; `solve new` lists puzzles to start from";
        let top = Span { end: world.spec.file.start, ..world.spec.file };
        return world.settle(Err(world.missing(top, "this spec has no cells, so it is no puzzle yet", help)));
    }
    let (drawn, placed) =
        (drawn_start(world, mechanics, &cells), position::placed(world, &puzzle.goal, true, cells.len()));
    let anywhere = world.settle(anywhere::condition(world));
    if let Some(start) = drawn.as_ref().filter(|_| opening(world).is_none()) {
        refuse_forbidden(world, mechanics, start);
    }
    let placed: Vec<(CellId, Value)> =
        placed?.into_iter().enumerate().filter_map(|(cell, given)| Some((CellId::new(cell), given?.0))).collect();
    let (drawn, objective, mut goal_condition) = (drawn?, objective?, goal_condition?);
    let when = when.and_then(|field| field.given()).filter(|given| given.value.text().is_some());
    let mut when_text = when.map(|given| text_of(world, given));
    if let Some((lies_anywhere, text)) = anywhere? {
        goal_condition = Term::and([lies_anywhere, goal_condition]);
        when_text = Some(when_text.map_or_else(|| text.clone(), |when| format!("{text}, and {when}")));
    }
    if let Some(Objective { term, .. }) = &objective
        && world.range(term).may_be_no_number()
    {
        goal_condition = Term::and([goal_condition, Term::sum([term.clone()]).has_value()]);
    }
    let whole = Span::default();
    let family = |keys: &FamilyKeys| {
        Some(Family { name: keys.name.into(), numbers: world.contents(whole).ok()?.1.clone()?, color: keys.color })
    };
    let board = world.geometry().and_then(|geometry| Some((geometry, world.lines(whole).ok()?)));
    let mut model = Model {
        name: puzzle.name.get().map(|text| plain(text)),
        about: puzzle.about.get().map(|text| plain(text)),
        source: puzzle.source.get().map(|text| plain(text)),
        metric: mechanics.metric,
        blocks: with_kinds(board.and_then(|(geometry, _)| geometry.blocks.as_deref()).unwrap_or_default(), &placed),
        board: board.map(|(geometry, lines)| {
            let walls = world.walls(whole).ok().flatten().cloned().unwrap_or_default();
            Board { links: lines.links(), walls, ..geometry.board.clone() }
        }),
        pieces: world.pieces.clone(),
        family: world.family.as_ref().map_or(Some(None), |keys| family(keys).map(Some))?,
        symbols: world.symbols.clone(),
        cells: cells.into(),
        groups: variables::groups(world),
        scenery: mechanics.scenery.clone(),
        start: drawn.clone(),
        goal: puzzle.goal.key().map(|_| Goal { placed, when: goal_condition, when_text, objective }),
        moves: mechanics.moves.clone(),
        rules: mechanics.rules.clone(),
        instances: mechanics.instances.clone(),
        calls: mechanics.calls.clone(),
        forbids: mechanics.forbids.clone(),
        ordered: ordered?,
        estimate,
        prefer,
    };
    // With a rule missing, the calls would leave another start.
    if !mechanics.opening.is_empty() && world.is_sound() {
        model.start = world.settle(settled_start(world, &model, mechanics))?;
        refuse_forbidden(world, mechanics, &model.start);
    }
    if world.is_sound() {
        model = world.settle(scramble::play(world, model))?;
    }
    Some((model, drawn))
}

fn is_ordered(world: &World, metric: Metric) -> Res<bool> {
    let puzzle = &world.spec.puzzle;
    let Some(unordered) = puzzle.ordered.given().filter(|given| !given.value) else { return Ok(true) };
    let Some(metric) = puzzle.metric.given().filter(|_| metric == Metric::Piece) else { return Ok(false) };
    let message = "`ordered = false` cannot go with the metric `piece`";
    let mistake =
        Mistake::new(Code::PieceMetric, unordered.key.to(unordered.span), message).also(metric.span, "the metric");
    Err(mistake.help("the order of the steps decides which of them make one move; use `metric = \"step\"`").into())
}

fn drawn_start(world: &World, mechanics: &Mechanics, cells: &[Cell]) -> Option<Position> {
    let start = position::drawn(world, cells)?;
    if mechanics.premise.as_ref().is_some_and(|premise| !premise.holds(&start)) {
        world.settle(position::blame_start(world, &start))?;
    }
    Some(start)
}

/// Where the start's calls are written.
fn opening(world: &World) -> Option<Span> {
    world.spec.puzzle.start.entry("then")?.given().filter(|given| given.value.text().is_some()).map(|given| given.span)
}

/// What the start's calls leave.
fn settled_start(world: &World, model: &Model, mechanics: &Mechanics) -> Res<Position> {
    let span = opening(world).unwrap_or_default();
    let mut cascade = Cascade::new(model, model.start.clone(), &mechanics.opening);
    loop {
        world.effort.poll()?;
        let mistake = match cascade.advance() {
            Ok(true) => continue,
            Ok(false) => return Ok(cascade.position().clone()),
            Err(Refusal::Endless) => Mistake::past(span, "these calls carry out more instances", MAX_CASCADE),
            Err(_) => {
                Mistake::new(Code::BadCall, span, "the start never settles: these calls meet the same position again")
                    .help("a rule that calls itself ends only when it no longer applies")
            }
        };
        return Err(mistake.into());
    }
}

fn refuse_forbidden(world: &World, mechanics: &Mechanics, start: &Position) {
    for forbid in mechanics.forbids.iter().filter(|forbid| forbid.condition.holds(start)) {
        let Some(given) = world.spec.puzzle.forbid.entry(&forbid.name).and_then(|field| field.given()) else {
            continue;
        };
        let mistake =
            Mistake::new(Code::ForbiddenStart, given.span, format!("the start is forbidden by `{}`", forbid.name));
        let help = "a forbid names positions to avoid: narrow it, or change the start";
        world.report(mistake.label(position::evidence(world, &forbid.condition, start)).help(help));
    }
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
