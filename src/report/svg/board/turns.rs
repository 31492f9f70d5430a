//! A curved arrow where a move turns some cells about a point, as on the face of a cube.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use indexmap::IndexMap;
use itertools::Itertools;
use maud::{Markup, html};

use super::BoardPart;
use crate::model::CellId;
use crate::report::drawing::geometry::Point;
use crate::report::svg::motion::Motion;
use crate::report::svg::shapes::arc;

/// Places that are this close are the same.
const SLACK: f64 = 0.5;

/// Cells that all go the same angle round one point.
struct Turn {
    centre: Point,
    /// Clockwise, from 0 to a whole turn.
    angle: f64,
    cells: Vec<Point>,
}

impl BoardPart<'_> {
    pub(super) fn turns(&self, motion: &Motion) -> Markup {
        let mut turns: IndexMap<[i64; 3], Turn> = IndexMap::new();
        for cycle in cycles(&motion.journeys) {
            let Some(turn) = Turn::of(cycle.into_iter().map(|cell| self.centre(cell)).collect()) else { continue };
            // Cycles with one centre and one angle are one turn. Centres often lie on a half, where rounding could part them.
            let key = [turn.centre.x, turn.centre.y, turn.angle.to_degrees()].map(|it| (it + 0.25).round() as i64);
            turns.entry(key).or_insert(Turn { cells: Vec::new(), ..turn }).cells.extend(&turn.cells);
        }
        html! { @for turn in turns.values().filter(|turn| turn.is_plain(&self.centres)) { (turn.arrows()) } }
    }
}

/// The journeys that end where the next begins, and so come round to the first.
fn cycles(journeys: &[Vec<CellId>]) -> Vec<Vec<CellId>> {
    let mut next: BTreeMap<CellId, CellId> = journeys.iter().map(|it| (it[0], it[it.len() - 1])).collect();
    let mut cycles = Vec::new();
    while let Some((first, mut at)) = next.pop_first() {
        let mut cycle = vec![first];
        while let Some(onward) = next.remove(&at) {
            cycle.push(std::mem::replace(&mut at, onward));
        }
        if at == first {
            cycles.push(cycle);
        }
    }
    cycles
}

impl Turn {
    /// `None` unless each of these cells is the one before it, turned about their centre.
    fn of(cells: Vec<Point>) -> Option<Self> {
        let centre = cells.iter().fold(Point::default(), |sum, &at| sum + at) * (cells.len() as f64).recip();
        let angle = ((*cells.get(1)? - centre).angle() - (cells[0] - centre).angle()).rem_euclid(TAU);
        let turned = |at: Point| centre + Point::toward((at - centre).angle() + angle) * (at - centre).length();
        let is_rigid = cells.iter().circular_tuple_windows().all(|(&from, &to)| (turned(from) - to).length() < SLACK);
        is_rigid.then_some(Self { centre, angle, cells })
    }

    fn radius(&self) -> f64 {
        self.cells.iter().map(|&at| (at - self.centre).length()).fold(f64::INFINITY, f64::min)
    }

    /// Whether people would see it as a turn: its cells are not all in a line, and go round no others but a hub.
    fn is_plain(&self, board: &[Point]) -> bool {
        let first = self.cells[0] - self.centre;
        let is_off_the_line = |&at: &Point| ((at - self.centre).angle() - first.angle()).sin().abs() > 0.01;
        let inside = SLACK..self.radius() - SLACK;
        self.cells.iter().any(is_off_the_line) && !board.iter().any(|&at| inside.contains(&(at - self.centre).length()))
    }

    /// One arrow most of the way round, or two for a half turn.
    fn arrows(&self) -> Markup {
        let radius = self.radius() * 0.5;
        if (self.angle - PI).abs() < 0.01 {
            return html! { @for from in [0.2, PI + 0.2] { (arc(self.centre, radius, from, 2.5)) } };
        }
        let sweep = 5.0f64.copysign(PI - self.angle);
        arc(self.centre, radius, -PI / 2.0 - sweep / 2.0, sweep)
    }
}
