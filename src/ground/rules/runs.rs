//! The runs of cells that a pattern is tried on.

use std::ops::Range;

use foldhash::{HashSet, HashSetExt};
use smallvec::{SmallVec, smallvec};

use crate::diagnostic::Span;
use crate::ground::Res;
use crate::ground::declare::{Neighbors, Paths, World, steps};
use crate::ground::expr::{Evaluator, Item, Place, Point};
use crate::ground::limits::{MAX_INSTANCES, too_many_instances};
use crate::model::CellId;
use crate::syntax::{Expr, Form, Pattern};

pub(super) type Run = SmallVec<[CellId; 4]>;

struct Finder<'w> {
    world: &'w World<'w>,
    length: usize,
    span: Span,
    /// The board cells on which a run need begin.
    starts: Range<usize>,
    runs: Vec<Run>,
}

/// Every run, once, in the order of its cells' numbers. It may leave out runs that `condition` rules out.
pub(super) fn runs(evaluator: &mut Evaluator, pattern: &Pattern, condition: Option<&Expr>) -> Res<Vec<Run>> {
    let (world, span) = (evaluator.world, pattern.span);
    let starts = match condition.and_then(|condition| only_start(evaluator, condition)) {
        Some(cell) => cell.index()..cell.index() + 1,
        None => 0..world.board_len(),
    };
    let mut finder = Finder { world, length: pattern.left.len(), span, starts, runs: Vec::new() };
    match &pattern.along {
        Some(along) => finder.search(&paths(evaluator, along)?)?,
        None if finder.length == 1 => finder.search(&Paths::Directions(vec![(0, 0)]))?,
        None => finder.search(&world.lines(span)?.paths)?,
    }
    finder.runs.sort();
    finder.runs.dedup();
    Ok(finder.runs)
}

/// The cell `c`, if a condition begins `$1 is c`. A rule that is called for each cell then need not try every run.
fn only_start(evaluator: &mut Evaluator, condition: &Expr) -> Option<CellId> {
    let Form::Is(sides) = &condition.conjuncts()[0].form else { return None };
    let name = sides.iter().find(|side| matches!(side.form, Form::Name(_)))?;
    sides.iter().find(|side| matches!(side.form, Form::Matched(1)))?;
    if let Some(Item::Place(Place::Board(cell))) = evaluator.named(name) { Some(*cell) } else { None }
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
    fn keep(&mut self, run: Run) -> Res<()> {
        self.world.effort.spend(run.len() as u64 + 1, self.span)?;
        if self.runs.len() as u64 == MAX_INSTANCES {
            return Err(too_many_instances(self.span).into());
        }
        if run.len() == self.length { self.world.effort.push(&mut self.runs, run) } else { Ok(()) }
    }

    fn search(&mut self, paths: &Paths) -> Res<()> {
        match paths {
            Paths::Directions(directions) => {
                self.each_start(|finder, start| directions.iter().try_for_each(|&by| finder.on_ray(start, by)))
            }
            Paths::Lines(lines) => lines.iter().try_for_each(|line| self.on_line(line)),
            Paths::Edges => {
                let neighbors = &self.world.lines(self.span)?.neighbors;
                self.each_start(|finder, start| finder.on_edges(start, neighbors))
            }
        }
    }

    /// Sorting each start's few runs leaves them all sorted, which the last sort sees at once.
    fn each_start(&mut self, mut find: impl FnMut(&mut Self, CellId) -> Res<()>) -> Res<()> {
        let (world, span, starts) = (self.world, self.span, self.starts.clone());
        let from_start = |done| {
            let before = self.runs.len();
            find(self, CellId::new(starts.start + done as usize))?;
            self.runs[before..].sort_unstable();
            Ok(true)
        };
        world.effort.repeat(starts.len() as u64, span, from_start).map(drop)
    }

    fn on_ray(&mut self, start: CellId, by: Point) -> Res<()> {
        let mut run: Run = smallvec![start];
        while run.len() < self.length
            && let Place::Board(next) = steps::step(self.world, Place::Board(run[run.len() - 1]), by, self.span)?
            && next != start
        {
            run.push(next);
        }
        self.keep(run)
    }

    fn on_line(&mut self, line: &[Place]) -> Res<()> {
        let is_loop = line.len() > 1 && line.first() == line.last();
        let line = &line[usize::from(is_loop)..];
        let mut seen = HashSet::new();
        for start in 0..line.len() {
            seen.clear();
            let onward = line[start..].iter().chain(&line[..if is_loop { start } else { 0 }]).take(self.length);
            let run = onward.map_while(|&place| self.world.cell_id(place).filter(|&cell| seen.insert(cell)));
            self.keep(run.collect())?;
        }
        Ok(())
    }

    fn on_edges(&mut self, start: CellId, neighbors: &[Neighbors]) -> Res<()> {
        // Each cell of the path so far, with how many of its neighbours have been tried.
        let mut path = vec![(start, 0)];
        let mut on_path = HashSet::from_iter([start]);
        while let Some(&(cell, tried)) = path.last() {
            self.world.effort.spend(1, self.span)?;
            let depth = path.len();
            if depth == self.length {
                self.keep(path.iter().map(|&(cell, _)| cell).collect())?;
            } else if let Some(&next) = neighbors[cell.index()].get(tried) {
                path[depth - 1].1 += 1;
                if on_path.insert(next) {
                    path.push((next, 0));
                }
                continue;
            }
            on_path.remove(&cell);
            path.pop();
        }
        Ok(())
    }
}
