//! The boxes and tubes of `[picture]`, and the room that is made between them.

use itertools::Itertools;
use maud::{Markup, html};

use super::backdrop::side;
use super::{BoardPart, PITCH, SIDES, offset};
use crate::model::{Board, Enclosure, Model, Shape, Spot};
use crate::report::drawing::geometry::{Point, bounds, hull, point};
use crate::report::drawing::palette;
use crate::report::svg::shapes::{hex, path, text, vessel};

/// The font size of an enclosure's label, and how far it stands above the centre of the top row. Holes have their names
/// above them, and are set wider apart than squares.
pub(super) fn label_style(squares: bool) -> (f64, f64) {
    if squares { (14.0, 41.0) } else { (24.0, 46.0) }
}

/// The lines of a grid along which its labelled boxes and its tubes are drawn apart.
#[derive(Default)]
pub(super) struct Partings {
    /// The rows and the columns that have a parting before them, in order.
    before: [Vec<i32>; 2],
    width: f64,
}

impl Partings {
    /// Blocks and thin walls lie across the lines of a grid, so a board with either is left whole.
    pub fn of(model: &Model, board: &Board) -> Self {
        if board.shape != Shape::Grid || !model.blocks.is_empty() || !board.walls.is_empty() {
            return Self::default();
        }
        let labelled = model.scenery.boxes.iter().filter(|it| !it.label.is_empty());
        let parted = labelled.chain(&model.scenery.tubes).collect_vec();
        let along = |line: fn(Spot) -> i32| {
            let lines = |it: &&Enclosure| it.cells.iter().map(|cell| line(board.spots[cell.index()])).minmax();
            let spans = parted.iter().filter_map(|it| lines(it).into_option()).collect_vec();
            let edges = spans.iter().flat_map(|&(first, last)| [first, last + 1]).sorted().dedup();
            edges.filter(|&edge| !spans.iter().any(|&(first, last)| first < edge && edge <= last)).collect()
        };
        let width = if parted.iter().all(|it| it.label.is_empty()) { 18.0 } else { 36.0 };
        Self { before: [along(|spot| spot.0), along(|spot| spot.1)], width }
    }

    fn passed(&self, (row, col): Spot) -> Spot {
        let count = |partings: &[i32], line| partings.partition_point(|&edge| edge <= line) as i32;
        (count(&self.before[0], row), count(&self.before[1], col))
    }

    /// How far the partings move a square.
    pub fn shift(&self, spot: Spot) -> Point {
        offset(self.passed(spot)) * (self.width / PITCH)
    }

    /// A spot on a grid in which each parting is a row or a column, so that the squares beside one are no neighbours.
    pub fn spread(&self, spot: Spot) -> Spot {
        let passed = self.passed(spot);
        (spot.0 + passed.0, spot.1 + passed.1)
    }
}

impl BoardPart<'_> {
    fn corners(&self, enclosure: &Enclosure) -> (Point, Point) {
        bounds(enclosure.cells.iter().map(|&cell| self.centre(cell)))
    }

    /// Path data for the glass of every tube.
    pub(super) fn tubes(&self) -> String {
        let glass = |tube| {
            let (top, bottom) = self.corners(tube);
            vessel(top - point(25.0, 27.0), bottom - top + point(50.0, 52.0), 20.0)
        };
        self.model.scenery.tubes.iter().map(glass).collect()
    }

    /// A heavy line round each box of squares.
    pub(super) fn fences(&self) -> Markup {
        let mut sides = String::new();
        for enclosure in &self.model.scenery.boxes {
            for (&cell, by) in enclosure.cells.iter().cartesian_product(SIDES) {
                if self.board.offset(cell, by).is_none_or(|next| enclosure.cells.binary_search(&next).is_err()) {
                    sides += &side(self.centre(cell), by);
                }
            }
        }
        path("fence", &sides)
    }

    /// A tint behind each box of holes, along the lines that join them; or a plate, on a board with no lines.
    pub(super) fn patches(&self) -> Markup {
        if self.board.links.is_empty() {
            let corners = |it: &Enclosure| hull(it.cells.iter().map(|&cell| self.centre(cell)).collect());
            let plates = self.model.scenery.boxes.iter().map(|it| format!("M{}z", corners(it).iter().join("L")));
            return path("plate wide", &plates.collect::<String>());
        }
        let patch = |enclosure: &Enclosure| {
            let is_within = |ends: &&[_; 2]| ends.iter().all(|end| enclosure.cells.binary_search(end).is_ok());
            let ends = self.board.links.iter().filter(is_within).copied();
            let ends = ends.chain(enclosure.cells.iter().map(|&cell| [cell, cell]));
            ends.map(|[from, to]| format!("M{}L{}", self.centre(from), self.centre(to))).join("")
        };
        html! {
            @for (place, enclosure) in self.model.scenery.boxes.iter().enumerate() {
                path.patch d=(patch(enclosure)) stroke=(hex(palette::nth(place))) {}
            }
        }
    }

    pub(super) fn enclosure_labels(&self) -> Markup {
        let scenery = &self.model.scenery;
        html! {
            @for enclosure in scenery.boxes.iter().chain(&scenery.tubes).filter(|it| !it.label.is_empty()) {
                (text(self.label_spot(enclosure), label_style(self.squares).0, "middle bold haloed", &enclosure.label))
            }
        }
    }

    /// Above its top row, or on its edge where other squares leave no room.
    fn label_spot(&self, enclosure: &Enclosure) -> Point {
        let top = self.corners(enclosure).0.y;
        let row = enclosure.cells.iter().filter(|&&cell| self.centre(cell).y == top).collect_vec();
        let is_crowded = |&&cell: &&_| {
            self.squares && self.board.offset(cell, (-1, 0)).is_some_and(|above| top - self.centre(above).y <= PITCH)
        };
        let (left, right) = bounds(row.iter().map(|&&cell| self.centre(cell)));
        (left + right) * 0.5
            - point(0.0, if row.iter().any(is_crowded) { PITCH / 2.0 } else { label_style(self.squares).1 })
    }
}
