//! Where a terminal has room for each of the board's cells.

use itertools::Itertools;

use super::ink;
use crate::model::{Board, CellId, Model, Shape};
use crate::report::drawing::geometry::{centres, drawn_spot, gaps, is_staggered};

/// A graph that would need more columns than this is listed instead.
const WIDEST_GRAPH: usize = 100;

type Line = Vec<(usize, Option<CellId>)>;

/// The line and column at which each cell is written.
#[derive(Default)]
pub struct Arrangement {
    /// The cells of each line, from the left, each with its first column. `None` is a gap.
    pub lines: Vec<Line>,
    /// The columns of an entry, without the bracket or space on either side.
    pub entry: usize,
    /// Whether the cells are merely listed, so that only their names can tell which is which.
    pub listed: bool,
}

impl Arrangement {
    pub fn new(model: &Model, entry: usize) -> Self {
        let Some(board) = &model.board else { return Self::default() };
        if let Some(scattered) = board.at.as_ref().and_then(|_| Self::scattered(board, entry)) {
            return scattered;
        }
        let listed = board.shape == Shape::Graph;
        let names = board.cells().filter(|_| listed).map(|cell| ink::width(&model.cells[cell.index()].name));
        let entry = names.fold(entry, usize::max);
        let pitch = entry as i64 + 2;
        let place = |(row, col): (i32, i32)| {
            let (row, col) = (i64::from(row), i64::from(col));
            (row, if is_staggered(board) { (2 * col - row) * ((pitch + 1) / 2) } else { col * pitch })
        };
        let spots = board.cells().map(|cell| drawn_spot(board, cell)).chain(gaps(board));
        Self { listed, ..Self::of(board, spots.map(place).collect(), entry) }
    }

    /// The smallest scale at which a graph's cells keep clear of one another, if there is one.
    fn scattered(board: &Board, entry: usize) -> Option<Self> {
        let centres = centres(board);
        let pitch = entry + 2;
        [1.0, 1.5, 2.0, 3.0].into_iter().find_map(|scale| {
            let across = scale * (pitch + pitch % 2) as f64;
            let places = centres.iter().map(|at| ((at.y * scale).round() as i64, (at.x * across).round() as i64));
            let arranged = Self::of(board, places.collect(), entry);
            let fits = |line: &Line| {
                line.iter().tuple_windows().all(|(a, b)| a.0 + pitch <= b.0)
                    && line.last().is_none_or(|last| last.0 < WIDEST_GRAPH)
            };
            arranged.lines.iter().all(fits).then_some(arranged)
        })
    }

    /// The arrangement with these lines and columns: the cells' first, and then any gaps'.
    fn of(board: &Board, places: Vec<(i64, i64)>, entry: usize) -> Self {
        let top = places.iter().map(|place| place.0).min().unwrap_or(0);
        let left = places.iter().map(|place| place.1).min().unwrap_or(0);
        let mut lines: Vec<Line> = Vec::new();
        for (cell, (line, column)) in places.into_iter().enumerate().sorted_by_key(|&(_, place)| place) {
            lines.resize_with((line - top) as usize + 1, Vec::new);
            lines[(line - top) as usize]
                .push(((column - left) as usize, (cell < board.spots.len()).then(|| CellId::new(cell))));
        }
        Self { lines, entry, listed: false }
    }

    /// Writes one of the lines. `slot` writes a cell, in `entry + 2` columns.
    pub fn draw_line(&self, out: &mut String, line: &Line, mut slot: impl FnMut(&mut String, CellId)) {
        let mut written = 0;
        for &(column, cell) in line {
            ink::pad(out, column - written);
            match cell {
                Some(cell) => slot(out, cell),
                None => out.extend([" ", &"#".repeat(self.entry), " "]),
            }
            written = column + self.entry + 2;
        }
        ink::end_line(out);
    }
}
