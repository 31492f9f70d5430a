//! Works out the declarations in whatever order they need one another.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::{Slot, World, board, lines, pieces, settings, variables, walls};
use crate::diagnostic::{Code, Mistake, Span, clipped};
use crate::ground::expr::{Item, Kind, List, advice};
use crate::ground::{Res, Stop};
use crate::model::Term;

/// Something that is worked out once, and that others may wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Part {
    Param(usize),
    Board,
    Walls,
    Lines,
    /// What a board cell can hold.
    Contents,
    Variable(usize),
}

pub(super) fn resolve(world: &mut World) {
    let params = (0..world.params.len()).map(Part::Param);
    let variables = (0..world.variables.len()).map(Part::Variable);
    let mut ready: VecDeque<Part> = params.chain([Part::Walls, Part::Lines, Part::Contents]).chain(variables).collect();
    let mut waiting: HashMap<Part, Vec<Part>> = HashMap::new();
    let mut needs = BTreeMap::new();
    // The board comes once all else has been tried, since how its map is read depends on the family's numbers.
    let mut board = Some(Part::Board);
    while let Some(part) = ready.pop_front().or_else(|| board.take()) {
        if let Some((needed, span)) = attempt(world, part, false) {
            waiting.entry(needed).or_default().push(part);
            needs.insert(part, (needed, span));
        } else {
            needs.remove(&part);
            ready.extend(waiting.remove(&part).unwrap_or_default());
        }
    }
    while let Some((&first, _)) = needs.first_key_value() {
        let mut path = vec![];
        let mut part = first;
        while let Some((needed, span)) = needs.remove(&part) {
            attempt(world, part, true);
            path.push((part, span));
            part = needed;
        }
        if let Some(start) = path.iter().position(|(earlier, _)| *earlier == part) {
            world.report(cycle(world, &path[start..]));
        }
    }
}

/// Works a part out, or gives it up. Gives what it must wait for, if anything.
fn attempt(world: &mut World, part: Part, give_up: bool) -> Option<(Part, Span)> {
    let mut waits = None;
    macro_rules! fill {
        ($slot:expr, $work:expr) => {
            match if give_up { Err(Stop::Reported) } else { $work } {
                Err(Stop::Needs(needed, span)) => waits = Some((needed, span)),
                result => $slot = world.settle(result).map_or(Slot::Failed, Slot::Ready),
            }
        };
    }
    match part {
        Part::Param(param) => fill!(world.params[param].value, build_param(world, param)),
        Part::Board => {
            if let Slot::Ready((contents, _)) = &world.contents {
                world.single_digits = contents.range.numbers.map(|(_, most)| most < 10);
            }
            fill!(world.board, board::build(world));
        }
        Part::Walls => fill!(world.walls, walls::build(world)),
        Part::Lines => fill!(world.lines, lines::build(world)),
        Part::Contents => fill!(world.contents, pieces::contents(world)),
        Part::Variable(variable) => fill!(world.variables[variable].value, variables::build(world, variable)),
    }
    waits
}

fn build_param(world: &World, param: usize) -> Res<(Item, Kind)> {
    let constant = world.params[param].field.get().ok_or(Stop::Reported)?;
    if let Some(mistake) = advice::plain_words(world, constant) {
        return Err(mistake.into());
    }
    settings::read(world, constant, |evaluator, expr, kind| {
        let item = evaluator.item(expr)?;
        must_have_value(world, &item, expr.span).map(|()| (item, kind))
    })
}

fn must_have_value(world: &World, item: &Item, span: Span) -> Res<()> {
    world.effort.spend(1, span)?;
    match item {
        Item::Value(Term::Undefined) => Err(Stop::NoValue),
        Item::List(List::Items(members)) => members.iter().try_for_each(|member| must_have_value(world, member, span)),
        _ => Ok(()),
    }
}

/// The error for parts that each need the next, at the span beside them.
fn cycle(world: &World, parts: &[(Part, Span)]) -> Mistake {
    let name = |part: Part| match part {
        Part::Param(param) => world.params[param].name,
        Part::Board => "the board",
        Part::Walls => "the board's walls",
        Part::Lines => "the board's lines",
        Part::Contents => world.family.as_ref().map_or("the pieces", |family| family.name),
        Part::Variable(variable) => world.variables[variable].name,
    };
    let closing = parts.iter().rfind(|(part, _)| matches!(part, Part::Param(_))).unwrap_or(&parts[0]).1;
    let route: Vec<&str> = parts.iter().chain(&parts[..1]).map(|(part, _)| name(*part)).collect();
    let message = format!("`{}` depends on itself: {}", route[0], clipped(&route.join(" -> "), 200));
    let others = parts.iter().filter(|(_, span)| *span != closing).take(3);
    let mistake = Mistake::new(Code::Cycle, closing, message).help("give one of these a value of its own");
    others.fold(mistake, |mistake, (part, span)| mistake.also(*span, format!("needed here, by {}", name(*part))))
}
