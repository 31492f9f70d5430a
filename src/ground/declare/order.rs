//! Works out the declarations in whatever order they need one another.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::{Slot, World};
use crate::diagnostic::{Code, Mistake, Span, clipped};
use crate::ground::expr::{Item, Kind, List};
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

impl World<'_> {
    pub(super) fn resolve(&mut self) {
        let params = (0..self.params.len()).map(Part::Param);
        let variables = (0..self.variables.len()).map(Part::Variable);
        let mut ready: VecDeque<Part> =
            params.chain([Part::Walls, Part::Lines, Part::Contents]).chain(variables).collect();
        let mut waiting: HashMap<Part, Vec<Part>> = HashMap::new();
        let mut needs = BTreeMap::new();
        // The board comes once all else has been tried, since how its map is read depends on the family's numbers.
        let mut board = Some(Part::Board);
        while let Some(part) = ready.pop_front().or_else(|| board.take()) {
            if let Some((needed, span)) = self.attempt(part, false) {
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
                self.attempt(part, true);
                path.push((part, span));
                part = needed;
            }
            if let Some(start) = path.iter().position(|(earlier, _)| *earlier == part) {
                self.report(self.cycle(&path[start..]));
            }
        }
    }

    /// Works a part out, or gives it up. Gives what it must wait for, if anything.
    fn attempt(&mut self, part: Part, give_up: bool) -> Option<(Part, Span)> {
        let mut waits = None;
        macro_rules! fill {
            ($slot:expr, $work:expr) => {
                match if give_up { Err(Stop::Reported) } else { $work } {
                    Err(Stop::Needs(needed, span)) => waits = Some((needed, span)),
                    result => $slot = self.settle(result).map_or(Slot::Failed, Slot::Ready),
                }
            };
        }
        match part {
            Part::Param(param) => fill!(self.params[param].value, self.build_param(param)),
            Part::Board => {
                if let Slot::Ready((contents, _)) = &self.contents {
                    self.single_digits = contents.range.numbers.map(|(_, most)| most < 10);
                }
                fill!(self.board, self.build_board());
            }
            Part::Walls => fill!(self.walls, self.build_walls()),
            Part::Lines => fill!(self.lines, self.build_lines()),
            Part::Contents => fill!(self.contents, self.build_contents()),
            Part::Variable(variable) => fill!(self.variables[variable].value, self.build_variable(variable)),
        }
        waits
    }

    fn build_param(&self, param: usize) -> Res<(Item, Kind)> {
        let constant = self.params[param].field.get().ok_or(Stop::Reported)?;
        if let Some(mistake) = self.plain_words(constant) {
            return Err(mistake.into());
        }
        self.setting(constant, |evaluator, expr, kind| {
            let item = evaluator.item(expr)?;
            self.must_have_value(&item, expr.span).map(|()| (item, kind))
        })
    }

    fn must_have_value(&self, item: &Item, span: Span) -> Res<()> {
        self.effort.spend(1, span)?;
        match item {
            Item::Value(Term::Undefined) => Err(Stop::NoValue),
            Item::List(List::Items(members)) => {
                members.iter().try_for_each(|member| self.must_have_value(member, span))
            }
            _ => Ok(()),
        }
    }

    /// The error for parts that each need the next, at the span beside them.
    fn cycle(&self, parts: &[(Part, Span)]) -> Mistake {
        let name = |part: Part| match part {
            Part::Param(param) => self.params[param].name,
            Part::Board => "the board",
            Part::Walls => "the board's walls",
            Part::Lines => "the board's lines",
            Part::Contents => self.family.as_ref().map_or("the pieces", |family| family.name),
            Part::Variable(variable) => self.variables[variable].name,
        };
        let closing = parts.iter().rfind(|(part, _)| matches!(part, Part::Param(_))).unwrap_or(&parts[0]).1;
        let route: Vec<&str> = parts.iter().chain(&parts[..1]).map(|(part, _)| name(*part)).collect();
        let message = format!("`{}` depends on itself: {}", route[0], clipped(&route.join(" -> "), 200));
        let others = parts.iter().filter(|(_, span)| *span != closing).take(3);
        let mistake = Mistake::new(Code::Cycle, closing, message).help("give one of these a value of its own");
        others.fold(mistake, |mistake, (part, span)| mistake.also(*span, format!("needed here, by {}", name(*part))))
    }
}
