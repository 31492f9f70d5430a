//! The jump lines: a lattice's own, those that the spec lists, or every path along its edges.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{World, optional, settings, steps};
use crate::diagnostic::{Code, Mistake, Span};
use crate::ground::expr::{Item, Place, Point};
use crate::ground::{Res, Stop};
use crate::model::CellId;
use crate::spec::Constant;
use crate::syntax::Form;

const NOT_AN_EDGE: &str = "longer runs belong in `lines`. Weights go in a param, for a move such as \
    `for [a, b, km] in roads do swap(a, b) cost km`";

/// Where a pattern's runs lie. Each is one-way.
pub(crate) enum Paths {
    Directions(Vec<Point>),
    Lines(Vec<Vec<Place>>),
    /// From neighbour to neighbour.
    Edges,
}

pub(crate) type Neighbors = SmallVec<[CellId; 6]>;

pub(crate) struct Lines {
    pub(crate) paths: Paths,
    /// For each cell, the others next to it, in board order.
    pub(crate) neighbors: Vec<Neighbors>,
}

impl Lines {
    pub(crate) fn links(&self) -> Vec<[CellId; 2]> {
        let mut links = Vec::new();
        for (from, neighbors) in (0..).map(CellId::new).zip(&self.neighbors) {
            links.extend(neighbors.iter().filter(|&&to| from < to).map(|&to| [from, to]));
        }
        links
    }
}

pub(super) fn build(world: &World) -> Res<Lines> {
    let (key, keys) = world.spec.puzzle.board.key().zip(world.board_keys()).ok_or(Stop::Reported)?;
    let board = world.board(key)?;
    let mut neighbors = vec![Neighbors::new(); board.board.spots.len()];
    let edges = optional(&keys.edges)?;
    let paths = if let Some(given) = edges.or(optional(&keys.lines)?) {
        let lines = match edges {
            Some(_) => pairs(world, &given.value, "an edge", NOT_AN_EDGE)?,
            None => settings::read_cells(world, &given.value, |evaluator, expr| on_board(evaluator.lines(expr)?))?,
        };
        for pair in lines.iter().flat_map(|(line, _)| line.windows(2)) {
            neighbors[pair[0].index()].push(pair[1]);
            neighbors[pair[1].index()].push(pair[0]);
        }
        let places = |(line, _): &Listed| line.iter().copied().map(Place::Board).collect::<Vec<_>>();
        let both_ways = lines.iter().map(places).flat_map(|line| [line.iter().rev().copied().collect(), line]);
        if edges.is_some() { Paths::Edges } else { Paths::Lines(both_ways.collect()) }
    } else {
        let directions: Vec<Point> = board.lattice_directions().iter().map(|&(_, by)| by).collect();
        for (cell, &by) in board.board.cells().cartesian_product(&directions) {
            match steps::step(world, Place::Board(cell), by, key)? {
                Place::Board(next) if next != cell => neighbors[cell.index()].push(next),
                _ => {}
            }
        }
        Paths::Directions(directions)
    };
    for cells in &mut neighbors {
        cells.sort_unstable();
        cells.dedup();
    }
    Ok(Lines { paths, neighbors })
}

/// A list of pairs of cells. Lengths are judged first, since a third member is more likely a weight than a cell.
pub(super) fn pairs(world: &World, constant: &Constant, each: &str, help: &str) -> Res<Vec<Listed>> {
    settings::read_cells(world, constant, |evaluator, expr| {
        let pairs = evaluator.list(expr)?;
        for (index, pair) in evaluator.unrolled(&pairs, expr.span)?.into_iter().enumerate() {
            if let Item::List(pair) = pair
                && pair.len() != 2
            {
                let span = if let Form::List(pairs) = &expr.form { pairs[index].span } else { expr.span };
                let message = format!("{each} is a pair of cells, and here is a list of {}", pair.len());
                return Err(Mistake::new(Code::BadValue, span, message).help(help).into());
            }
        }
        // Pairs that are written out are read again, so that an error can point at one cell.
        on_board(if let Form::List(_) = expr.form { evaluator.lines(expr) } else { evaluator.as_lines(&pairs, expr) }?)
    })
}

/// Successive cells, and where they are written.
type Listed = (Vec<CellId>, Span);

fn on_board(lines: Vec<(Vec<Place>, Span)>) -> Res<Vec<Listed>> {
    let line = |(places, span): (Vec<Place>, Span)| {
        let cells = board_cells(&places, span)?;
        if cells.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Mistake::new(Code::BadValue, span, "a cell cannot be next to itself").into());
        }
        Ok((cells, span))
    };
    lines.into_iter().map(line).collect()
}

/// Places among which no jug, variable or place off the board may be.
pub(crate) fn board_cells(places: &[Place], span: Span) -> Res<Vec<CellId>> {
    let cell = |place: &Place| match *place {
        Place::Board(cell) => Ok(cell),
        _ => Err(Mistake::new(Code::BadValue, span, "only the board's own cells can stand here").into()),
    };
    places.iter().map(cell).collect()
}
