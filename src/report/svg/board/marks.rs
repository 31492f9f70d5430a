//! A move on the board: the cells that it changed, an arrow for a piece that travelled, a cross for one that was taken.

use itertools::Itertools;
use maud::{Markup, html};

use super::pieces::heart;
use super::{BoardPart, DISC};
use crate::model::{CellId, Reader, Value};
use crate::report::drawing::geometry::{Point, point};
use crate::report::svg::motion::Motion;
use crate::report::svg::shapes::{Leg, arrow, circle, path};

/// With more pieces on the move than this (a rotation, a reversal), arrows would hide the board.
const MOST_ARROWS: usize = 2;

impl BoardPart<'_> {
    pub(super) fn highlight(&self, motion: &Motion) -> Markup {
        let arrived = motion.journeys.iter().filter_map(|journey| journey.last());
        let blocks =
            arrived.map(|&cell| motion.after.cell(cell)).filter(|it| matches!(it, Value::Block(_))).collect_vec();
        let changed =
            |cell: CellId| motion.changed(cell) || self.layers.iter().any(|it| motion.changed(it.cells[cell.index()]));
        let cells = self.board.cells().filter(|&cell| changed(cell) || blocks.contains(&motion.after.cell(cell)));
        if self.squares {
            let area = self.area(cells, 17.0);
            return html! { (path("rim", &area)) (path("glow", &area)) };
        }
        html! { @for cell in cells { (circle(self.centre(cell), DISC + 3.5, "ring")) } }
    }

    pub(super) fn journeys(&self, motion: &Motion) -> Markup {
        if motion.journeys.is_empty() || motion.journeys.len() > MOST_ARROWS {
            return self.turns(motion);
        }
        let is_taken = |&cell: &CellId| {
            motion.changed(cell)
                && motion.after.cell(cell) == self.model.empty()
                && !matches!(motion.before.cell(cell), Value::Block(_))
                && motion.journeys.iter().all(|journey| journey[0] != cell)
        };
        let cross = |cell| format!("M{}l9 9m0-9l-9 9", self.centre(cell) - point(4.5, 4.5));
        html! {
            (path("arrow", &self.board.cells().filter(is_taken).map(cross).collect::<String>()))
            @for journey in &motion.journeys { (self.journey(motion, journey)) }
        }
    }

    fn journey(&self, motion: &Motion, cells: &[CellId]) -> Markup {
        if let Value::Block(block) = motion.before.cell(cells[0]) {
            let at = |cell| self.centre(cell) + heart(&self.model.blocks[block.index()]);
            let legs = cells[1..].iter().map(|&cell| Leg { to: at(cell), bow: 0.0 }).collect_vec();
            return arrow(at(cells[0]), &legs, (0.0, 14.0));
        }
        let exchanged = motion.journeys.iter().any(|other| other != cells && other.iter().rev().eq(cells));
        let leg = |(&from, &to): (&CellId, &CellId)| {
            let (from, to) = (self.centre(from), self.centre(to));
            let bow = if exchanged {
                11.0
            } else if self.passes_a_piece(motion, from, to) {
                // Over the top, whichever way it goes.
                19.0f64.copysign(to.x - from.x)
            } else {
                0.0
            };
            Leg { to, bow }
        };
        let refilled = motion.after.cell(cells[0]) != self.model.empty();
        let legs = cells.iter().tuple_windows().map(leg).collect_vec();
        arrow(self.centre(cells[0]), &legs, (if refilled { 13.0 } else { 0.0 }, DISC))
    }

    /// Whether a straight arrow would run through a piece, or the cross of one.
    fn passes_a_piece(&self, motion: &Motion, from: Point, to: Point) -> bool {
        let occupied = self.board.cells().filter(|&cell| motion.before.cell(cell) != self.model.empty());
        let mut between = occupied.map(|cell| self.centre(cell)).filter(|&at| at != from && at != to);
        between.any(|at| (at - from).length() + (to - at).length() < (to - from).length() + 2.0)
    }
}
