//! The runs of cells that a pattern is tried on.

use std::collections::HashSet;

use crate::diagnostic::Span;
use crate::ground::Res;
use crate::ground::declare::{Paths, World};
use crate::ground::expr::{Evaluator, Item, Place};
use crate::ground::limits::{MAX_INSTANCES, too_many_instances};
use crate::model::CellId;
use crate::syntax::{Expr, Pattern};

struct Finder<'w> {
    world: &'w World<'w>,
    length: usize,
    span: Span,
    runs: Vec<Vec<Place>>,
}

/// Every run, once, in the order of its cells' numbers.
pub(super) fn runs(evaluator: &mut Evaluator, pattern: &Pattern) -> Res<Vec<Vec<Place>>> {
    let (world, span) = (evaluator.world, pattern.span);
    let mut finder = Finder { world, length: pattern.left.len(), span, runs: Vec::new() };
    match &pattern.along {
        Some(along) => finder.search(&paths(evaluator, along)?)?,
        None if finder.length == 1 => finder.search(&Paths::Directions(vec![(0, 0)]))?,
        None => finder.search(&world.lines(span)?.paths)?,
    }
    finder.runs.sort_unstable();
    finder.runs.dedup();
    Ok(finder.runs)
}

fn paths(evaluator: &mut Evaluator, along: &Expr) -> Res<Paths> {
    let item = evaluator.item(along)?;
    if let Item::List(lines) = &item
        && lines.iter().next().is_none_or(|first| !matches!(first, Item::Direction(_)))
    {
        return Ok(Paths::Lines(evaluator.as_lines(lines, along)?.into_iter().map(|(line, _)| line).collect()));
    }
    let direction =
        |item| if let Item::Direction(by) = item { Ok(by) } else { Err(evaluator.wrong(along, &item, "a direction")) };
    evaluator.one_or_more(item, along.span)?.into_iter().map(direction).collect::<Res<_>>().map(Paths::Directions)
}

impl Finder<'_> {
    fn keep(&mut self, run: Vec<Place>) -> Res<()> {
        self.world.effort.spend(run.len() as u64 + 1, self.span)?;
        if self.runs.len() as u64 == MAX_INSTANCES {
            return Err(too_many_instances(self.span).into());
        }
        self.runs.extend(Some(run).filter(|run| run.len() == self.length));
        Ok(())
    }

    fn search(&mut self, paths: &Paths) -> Res<()> {
        let (world, span) = (self.world, self.span);
        match paths {
            Paths::Directions(directions) => {
                let from_cell = |index| {
                    let start = Place::Board(CellId::new(index as usize));
                    for &by in directions {
                        let onward = world.ray(start, by, self.length - 1, span)?.into_iter().map(Place::Board);
                        self.keep(std::iter::once(start).chain(onward).collect())?;
                    }
                    Ok(true)
                };
                world.effort.repeat(world.board_len() as u64, span, from_cell).map(drop)
            }
            Paths::Lines(lines) => lines.iter().try_for_each(|line| self.on_line(line)),
            Paths::Edges => {
                let neighbors = &world.lines(span)?.neighbors;
                let from_cell = |index| self.on_edges(CellId::new(index as usize), neighbors).map(|()| true);
                world.effort.repeat(neighbors.len() as u64, span, from_cell).map(drop)
            }
        }
    }

    fn on_line(&mut self, line: &[Place]) -> Res<()> {
        let is_loop = line.len() > 1 && line.first() == line.last();
        let line = &line[usize::from(is_loop)..];
        let mut seen = HashSet::new();
        for start in 0..line.len() {
            seen.clear();
            let onward =
                line[start..].iter().chain(&line[..if is_loop { start } else { 0 }]).copied().take(self.length);
            self.keep(onward.take_while(|&place| !matches!(place, Place::Off(_)) && seen.insert(place)).collect())?;
        }
        Ok(())
    }

    fn on_edges(&mut self, start: CellId, neighbors: &[Vec<CellId>]) -> Res<()> {
        // Each cell of the path so far, with how many of its neighbours have been tried.
        let mut path = vec![(start, 0)];
        let mut on_path = HashSet::from([start]);
        while let Some(&(cell, tried)) = path.last() {
            self.world.effort.spend(1, self.span)?;
            let depth = path.len();
            if depth == self.length {
                self.keep(path.iter().map(|&(cell, _)| Place::Board(cell)).collect())?;
            } else if let Some(&next) = neighbors[cell.index()].get(tried) {
                path[depth - 1].1 += 1;
                path.extend(on_path.insert(next).then_some((next, 0)));
                continue;
            }
            on_path.remove(&cell);
            path.pop();
        }
        Ok(())
    }
}
