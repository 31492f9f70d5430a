//! What never moves: the board itself, its regions, and where the goal wants its few pieces.

use itertools::Itertools;
use maud::{Markup, html};

use super::{BoardPart, PITCH, SIDES, offset};
use crate::model::{CellId, Spot, Value};
use crate::report::drawing::geometry::{Point, bounds, is_staggered, point};
use crate::report::svg::key::in_region_color;
use crate::report::svg::shapes::{Paint, circle, edge, merged, path, push_box, rounded};

/// A goal that places more pieces than this is a pattern, and outlining it would only clutter each step.
const MOST_TARGETS: usize = 3;

impl BoardPart<'_> {
    pub(super) fn ground(&self) -> Markup {
        if self.squares { self.square_ground() } else { self.linked_ground() }
    }

    fn square_ground(&self) -> Markup {
        let (least, most) = bounds(self.centres.iter().copied());
        let mut is_open = vec![true; self.centres.len()];
        for cell in self.model.scenery.tubes.iter().flat_map(|tube| &tube.cells) {
            is_open[cell.index()] = false;
        }
        let open = || self.board.cells().filter(|cell| is_open[cell.index()]);
        let (mut squares, mut clues) = (String::new(), String::new());
        for cell in open() {
            let data = if self.is_clue(cell) { &mut clues } else { &mut squares };
            push_box(data, self.centre(cell) - point(17.5, 17.5), point(35.0, 35.0));
        }
        html! {
            @if self.board.wrap { (rounded((least + most) * 0.5, most - least + point(69.0, 69.0), 12.0, Paint::Class("seam"))) }
            (path("plate", &(self.area(open(), 22.0) + &merged(&self.walls, PITCH, 22.0))))
            (path("wall", &merged(&self.walls, PITCH, 17.5)))
            (path("square", &squares))
            (path("square clue", &clues))
            (path("tray", &self.tubes()))
        }
    }

    /// Each thin wall is drawn from one side, unless its sides are at opposite edges of a board that wraps.
    pub(super) fn thin_walls(&self) -> Markup {
        let drawn =
            self.board.walls.iter().filter(|&&(cell, by)| self.board.offset(cell, by).is_none_or(|next| cell < next));
        let sides: String = drawn.map(|&(cell, by)| side(self.centre(cell), by)).collect();
        html! { @if !sides.is_empty() { path.wall d=(sides) style="stroke-width:6;stroke-linecap:round" {} } }
    }

    fn linked_ground(&self) -> Markup {
        let line = |&[a, b]: &[CellId; 2]| format!("M{}L{}", self.centre(a), self.centre(b));
        html! {
            @if is_staggered(self.board) { path.mat d=(self.mat()) stroke-width="70" {} }
            (self.patches())
            (path("link", &self.board.links.iter().map(line).collect::<String>()))
            @for cell in self.board.cells() {
                @if self.is_clue(cell) { (circle(self.centre(cell), 21.0, "clue")) } @else { (circle(self.centre(cell), 9.0, "hole")) }
            }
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
                (in_region_color(place, html! { @for &cell in cells.iter().filter(|&&cell| wanted(cell)) { (self.unpainted(cell)) } }))
            }
        }
    }

    fn unpainted(&self, cell: CellId) -> Markup {
        let zone = self.surround(cell);
        rounded(zone.centre, zone.size, zone.radius, Paint::Class(""))
    }

    /// Dashed outlines where the goal wants its pieces and blocks. They lie under the pieces, so as to hide no letter.
    pub(super) fn targets(&self) -> Markup {
        let mut targets: Vec<(CellId, Value)> = Vec::new();
        for &(cell, value) in self.model.goal.iter().flat_map(|goal| &goal.placed).sorted() {
            // A block is outlined whole from its first cell.
            let is_outlined = matches!(value, Value::Block(_)) && targets.iter().any(|&(_, other)| other == value);
            if cell.index() < self.centres.len() && value != self.model.empty() && !is_outlined {
                targets.push((cell, value));
            }
            if targets.len() > MOST_TARGETS {
                return html! {};
            }
        }
        let in_region = |cell| self.board.regions.iter().any(|(_, cells)| cells.contains(cell));
        html! {
            @for (cell, value) in targets.iter().filter(|(cell, _)| !in_region(cell)) {
                g.target stroke=(edge(self.palette.of(*value))) {
                    @match value {
                        Value::Block(block) => path d=(self.outline(*cell, &self.model.blocks[block.index()].shape)) {},
                        _ => (self.unpainted(*cell)),
                    }
                }
            }
        }
    }

    /// Path data for the sides of a block's squares that face outward.
    fn outline(&self, anchor: CellId, shape: &[Spot]) -> String {
        let sides = shape.iter().cartesian_product(SIDES);
        let outward = sides.filter(|(spot, by)| shape.binary_search(&(spot.0 + by.0, spot.1 + by.1)).is_err());
        outward.map(|(&spot, by)| side(self.centre(anchor) + offset(spot), by)).collect()
    }
}

/// Path data for the side of a square that a step of `by` crosses.
pub(super) fn side(centre: Point, by: Spot) -> String {
    let (middle, along) = (centre + offset(by) * 0.5, offset((by.1, by.0)) * 0.5);
    format!("M{}L{}", middle - along, middle + along)
}
