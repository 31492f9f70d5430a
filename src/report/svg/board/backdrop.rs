//! What never moves: the board itself, its regions, and where the goal wants its few pieces.

use itertools::Itertools;
use maud::{Markup, html};

use super::{BoardPart, DISC, PITCH, offset};
use crate::model::{CellId, Spot, Value};
use crate::report::drawing::geometry::{Point, bounds, gaps, is_staggered, point};
use crate::report::svg::key::in_region_color;
use crate::report::svg::shapes::{Paint, circle, edge, merged, path, push_box, px, rounded};

/// A goal that places more pieces than this is a pattern, and outlining it would only clutter each step.
const MOST_TARGETS: usize = 3;

impl BoardPart<'_> {
    pub(super) fn ground(&self) -> Markup {
        if self.squares { self.square_ground() } else { self.linked_ground() }
    }

    fn square_ground(&self) -> Markup {
        let (least, most) = bounds(self.centres.iter().copied());
        let mut squares = String::new();
        self.centres.iter().for_each(|&at| push_box(&mut squares, at - point(17.5, 17.5), point(35.0, 35.0)));
        let centre = |spot| self.centres[0] + offset(spot) - offset(self.board.spots[0]);
        let gaps = gaps(self.board).into_iter().map(|spot| (spot, centre(spot))).collect_vec();
        html! {
            @if self.board.wrap { (rounded((least + most) * 0.5, most - least + point(69.0, 69.0), 12.0, Paint::Class("seam"))) }
            (path("plate", &(self.area(self.board.cells(), 22.0) + &merged(&gaps, PITCH, 22.0))))
            (path("wall", &merged(&gaps, PITCH, 17.5)))
            (path("square", &squares))
        }
    }

    /// The thin walls. Each is drawn from one side, unless its sides are at opposite edges of a board that wraps.
    pub(super) fn walls(&self) -> Markup {
        let drawn =
            self.board.walls.iter().filter(|&&(cell, by)| self.board.offset(cell, by).is_none_or(|next| cell < next));
        let sides: String = drawn.map(|&(cell, by)| side(self.centre(cell), by)).collect();
        html! { @if !sides.is_empty() { path.wall d=(sides) style="stroke-width:6;stroke-linecap:round" {} } }
    }

    fn linked_ground(&self) -> Markup {
        let line = |&[a, b]: &[CellId; 2]| format!("M{}L{}", self.centre(a), self.centre(b));
        html! {
            @if is_staggered(self.board) { path.mat d=(self.mat()) stroke-width="70" {} }
            (path("link", &self.board.links.iter().map(line).collect::<String>()))
            @for &at in &self.centres { (circle(at, 9.0, "hole")) }
        }
    }

    /// Path data that, stroked widely, covers a triangular lattice.
    fn mat(&self) -> String {
        let strokes = self.board.cells().flat_map(|cell| {
            let ends = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter_map(move |by| self.board.offset(cell, by));
            ends.map(move |end| format!("M{}L{}", self.centre(cell), self.centre(end)))
        });
        strokes.collect()
    }

    /// The tint of each cell that is in a region and is `wanted`.
    pub(super) fn regions(&self, wanted: impl Fn(CellId) -> bool) -> Markup {
        html! {
            @for (place, (_, cells)) in self.board.regions.iter().enumerate() {
                (in_region_color(place, html! { @for &cell in cells.iter().filter(|&&cell| wanted(cell)) { (self.surround(self.centre(cell))) } }))
            }
        }
    }

    /// An unpainted shape just larger than a piece.
    fn surround(&self, at: Point) -> Markup {
        let (half, radius) = if self.squares { (22.0, 6.0) } else { (DISC + 4.0, DISC + 4.0) };
        html! { rect x=(px(at.x - half)) y=(px(at.y - half)) width=(2.0 * half) height=(2.0 * half) rx=(radius) {} }
    }

    /// Dashed outlines where the goal wants its pieces and blocks.
    pub(super) fn targets(&self) -> Markup {
        let placed = self.model.goal.iter().flat_map(|goal| &goal.placed);
        let placed = placed.filter(|(cell, value)| cell.index() < self.centres.len() && *value != self.model.empty());
        let targets = placed
            .sorted()
            .unique_by(|&&(cell, value)| (value, (!matches!(value, Value::Block(_))).then_some(cell)))
            .collect_vec();
        let in_region = |cell| self.board.regions.iter().any(|(_, cells)| cells.contains(cell));
        html! {
            @for (cell, value) in targets.iter().filter(|(cell, _)| targets.len() <= MOST_TARGETS && !in_region(cell)) {
                g.target stroke=(edge(self.palette.of(*value))) {
                    @match value {
                        Value::Block(block) => path d=(self.outline(*cell, &self.model.blocks[block.index()].shape)) {},
                        _ => (self.surround(self.centre(*cell))),
                    }
                }
            }
        }
    }

    /// Path data for the sides of a block's squares that face outward.
    fn outline(&self, anchor: CellId, shape: &[Spot]) -> String {
        let sides = shape.iter().cartesian_product([(0, 1), (1, 0), (0, -1), (-1, 0)]);
        let outward = sides.filter(|(spot, by)| shape.binary_search(&(spot.0 + by.0, spot.1 + by.1)).is_err());
        outward.map(|(&spot, by)| side(self.centre(anchor) + offset(spot), by)).collect()
    }
}

/// Path data for the side of a square that a step of `by` crosses.
fn side(centre: Point, by: Spot) -> String {
    let (middle, along) = (centre + offset(by) * 0.5, offset((by.1, by.0)) * 0.5);
    format!("M{}L{}", middle - along, middle + along)
}
