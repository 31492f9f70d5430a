//! The jump lines: a lattice's own, those that the spec lists, or every path along its edges.

use super::{World, optional};
use crate::diagnostic::{Code, Problem, Span};
use crate::ground::expr::{Place, Point};
use crate::ground::{Res, Stop};
use crate::model::CellId;
use crate::spec::Constant;

/// Where a pattern's runs lie. Each is one-way.
pub(crate) enum Paths {
    Directions(Vec<Point>),
    Lines(Vec<Vec<Place>>),
    /// From neighbour to neighbour.
    Edges,
}

pub(crate) struct Lines {
    pub(crate) paths: Paths,
    /// For each cell, the others next to it, in board order.
    pub(crate) neighbors: Vec<Vec<CellId>>,
}

impl Lines {
    pub(crate) fn links(&self) -> Vec<[CellId; 2]> {
        let pairs = self
            .neighbors
            .iter()
            .enumerate()
            .flat_map(|(from, next)| next.iter().map(move |&to| [CellId::new(from), to]));
        pairs.filter(|[from, to]| from < to).collect()
    }
}

impl World<'_> {
    pub(super) fn build_lines(&self) -> Res<Lines> {
        let (key, keys) = self.spec.puzzle.board.key().zip(self.board_keys()).ok_or(Stop::Reported)?;
        let board = self.board(key)?;
        let mut neighbors = vec![Vec::new(); board.board.spots.len()];
        let edges = optional(&keys.edges)?;
        let paths = if let Some(given) = edges.or(optional(&keys.lines)?) {
            let lines = self.listed_lines(&given.value, edges.is_some())?;
            for pair in lines.iter().flat_map(|line| line.windows(2)) {
                neighbors[pair[0].index()].push(pair[1]);
                neighbors[pair[1].index()].push(pair[0]);
            }
            let places = |line: &Vec<CellId>| line.iter().copied().map(Place::Board).collect::<Vec<_>>();
            let both_ways = lines.iter().map(places).flat_map(|line| [line.iter().rev().copied().collect(), line]);
            if edges.is_some() { Paths::Edges } else { Paths::Lines(both_ways.collect()) }
        } else {
            let directions: Vec<Point> = board.lattice_directions().iter().map(|&(_, by)| by).collect();
            for cell in board.board.cells() {
                neighbors[cell.index()] =
                    directions.iter().filter_map(|&by| board.step(cell, by)).filter(|&next| next != cell).collect();
            }
            Paths::Directions(directions)
        };
        for cells in &mut neighbors {
            cells.sort_unstable();
            cells.dedup();
        }
        Ok(Lines { paths, neighbors })
    }

    fn listed_lines(&self, constant: &Constant, are_edges: bool) -> Res<Vec<Vec<CellId>>> {
        let line = |(places, span): (Vec<Place>, Span)| {
            let on_board = |place: &Place| if let Place::Board(cell) = place { Some(*cell) } else { None };
            let message = match places.iter().map(on_board).collect::<Option<Vec<_>>>() {
                None => "the board's lines hold only its own cells",
                Some(cells) if are_edges && cells.len() != 2 => {
                    "an edge is a pair of cells; longer runs belong in `lines`"
                }
                Some(cells) if cells.windows(2).any(|pair| pair[0] == pair[1]) => "a cell cannot be next to itself",
                Some(cells) => return Ok(cells),
            };
            Err(Problem::new(Code::BadValue, span, message).into())
        };
        self.setting(constant, |evaluator, expr, _| evaluator.lines(expr)?.into_iter().map(line).collect())
    }
}
