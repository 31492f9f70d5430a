//! Where the cells' names are written, so that no piece hides them.

use std::f64::consts::TAU;

use itertools::Itertools;
use maud::Markup;

use super::DISC;
use crate::model::{Board, CellId, Model, Shape};
use crate::report::drawing::geometry::{Point, bounds, is_staggered, point};
use crate::report::svg::shapes::{text, text_width};

pub struct Name {
    pub at: Point,
    words: String,
    size: f64,
    class: &'static str,
}

impl Name {
    /// Its centre, and how far it reaches from there.
    pub fn extent(&self) -> (Point, Point) {
        (self.at, point(text_width(&self.words, self.size), self.size + 2.0) * 0.5)
    }

    pub fn markup(&self) -> Markup {
        text(self.at, self.size, self.class, &self.words)
    }
}

/// `corner` is the centre of a square at the top left of all that is drawn.
pub fn place(model: &Model, board: &Board, centres: &[Point], corner: Point, squares: bool) -> Vec<Name> {
    let name = |cell: CellId| model.cells[cell.index()].name.as_str();
    let each = |size: f64, class, offset: &dyn Fn(CellId, f64) -> Point| {
        let place = |cell: CellId| {
            let at = centres[cell.index()] + offset(cell, text_width(name(cell), size));
            Name { at, words: name(cell).to_owned(), size, class }
        };
        board.cells().map(place).collect()
    };
    match board.shape {
        Shape::Grid if board.cells().all(|cell| name(cell).starts_with(char::is_alphabetic)) => {
            axes(board, centres, corner, name, if board.wrap { 44.0 } else { 39.0 })
        }
        Shape::Line if squares => each(11.0, "middle muted haloed", &|_, _| point(0.0, 39.0)),
        _ if squares => each(8.5, "middle muted haloed", &|_, width| point(width / 2.0 - 20.0, -16.0)),
        // Straight up is the middle of a gap between a lattice's lines.
        _ if is_staggered(board) => each(10.0, "middle muted haloed", &|_, _| point(0.0, -DISC - 10.5)),
        // With no lines to avoid, one side for all shows best which name is whose.
        _ if board.links.is_empty() && board.at.is_some() => {
            each(10.0, "middle muted haloed", &|_, width| point(-DISC - width / 2.0, -DISC))
        }
        _ => {
            let gaps = widest_gaps(board, centres);
            each(11.0, "middle muted haloed", &|cell, width| {
                let way = Point::toward(gaps[cell.index()]);
                point(way.x * (DISC + 7.0 + width / 2.0), way.y * (DISC + 12.0))
            })
        }
    }
}

/// Column letters along the top and row numbers down the side.
fn axes<'a>(
    board: &Board,
    centres: &[Point],
    corner: Point,
    name: impl Fn(CellId) -> &'a str,
    margin: f64,
) -> Vec<Name> {
    let label = |at, words: &str| Name { at, words: words.to_owned(), size: 11.0, class: "middle muted" };
    let letters = board.cells().unique_by(|cell| board.spots[cell.index()].1).map(|cell| {
        label(point(centres[cell.index()].x, corner.y - margin), name(cell).trim_end_matches(char::is_numeric))
    });
    let numbers = board.cells().unique_by(|cell| board.spots[cell.index()].0).map(|cell| {
        let number = name(cell).trim_start_matches(char::is_alphabetic);
        label(point(corner.x - margin + 2.0 - text_width(number, 11.0) / 2.0, centres[cell.index()].y), number)
    });
    letters.chain(numbers).collect()
}

/// For each cell, the angle at the middle of the widest gap between its lines; if it has none, the way outward.
fn widest_gaps(board: &Board, centres: &[Point]) -> Vec<f64> {
    let mut angles = vec![Vec::new(); centres.len()];
    for (a, b) in board.links.iter().flat_map(|[a, b]| [(a.index(), b.index()), (b.index(), a.index())]) {
        angles[a].push((centres[b] - centres[a]).angle());
    }
    let (least, most) = bounds(centres.iter().copied());
    let widest = |(mut angles, &centre): (Vec<f64>, &Point)| {
        angles.sort_by(f64::total_cmp);
        angles.extend(angles.first().map(|first| first + TAU));
        let gap = angles.into_iter().tuple_windows().max_by(|(a, b), (c, d)| (b - a).total_cmp(&(d - c)));
        gap.map_or((centre - (least + most) * 0.5).angle(), |(from, to)| (from + to) / 2.0)
    };
    angles.into_iter().zip(centres).map(widest).collect()
}
