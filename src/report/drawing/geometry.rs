//! Where the board's cells stand in a picture, in units of the distance between neighbours.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, Mul, Sub};

use itertools::Itertools;

use crate::model::{Board, CellId, Shape, Spot};

/// A line of more cells than this is folded into rows of `FOLD`.
const LONGEST_LINE: usize = 32;
const FOLD: i32 = 20;
/// A wider gap between two cells is left open.
const LONGEST_GAP: i32 = 32;

/// A place or a size; y grows downward.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const ORIGIN: Point = point(0.0, 0.0);

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    /// The point one unit from the origin at this angle.
    pub fn toward(angle: f64) -> Self {
        point(angle.cos(), angle.sin())
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// The top left and bottom right corners of the box round some points.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> (Point, Point) {
    let widen = |(least, most): (Point, Point), p: Point| {
        (point(least.x.min(p.x), least.y.min(p.y)), point(most.x.max(p.x), most.y.max(p.y)))
    };
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    points.fold((first, first), widen)
}

fn left_to_right(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points
}

/// The corners of the convex hull of some points, in order round it, by Andrew's monotone chain.
pub fn hull(points: Vec<Point>) -> Vec<Point> {
    let mut points = left_to_right(points);
    let mut corners = Vec::new();
    for _ in 0..2 {
        let mut side: Vec<Point> = Vec::new();
        for &next in &points {
            while let [.., a, b] = side[..]
                && (b.x - a.x) * (next.y - a.y) <= (b.y - a.y) * (next.x - a.x)
            {
                side.pop();
            }
            side.push(next);
        }
        corners.extend(side);
        points.reverse();
    }
    corners.dedup();
    corners
}

pub fn is_staggered(board: &Board) -> bool {
    matches!(board.shape, Shape::Triangle | Shape::Hexagon)
}

/// A cell's row and column as drawn: its own, except that a long line is folded.
pub fn drawn_spot(board: &Board, cell: CellId) -> Spot {
    let (row, col) = board.spots[cell.index()];
    let folded = matches!(board.shape, Shape::Line | Shape::Graph) && board.spots.len() > LONGEST_LINE;
    if folded { (col / FOLD, col % FOLD) } else { (row, col) }
}

/// The spots of a grid that are no cells but lie between two, in their row or their column. Unlike the cut corners of
/// a cross, these would be taken for empty cells if nothing were drawn there.
pub fn gaps(board: &Board) -> Vec<Spot> {
    if board.shape != Shape::Grid || board.at.is_some() {
        return Vec::new();
    }
    let within = |lines: &[Spot]| -> Vec<Spot> {
        let pairs = lines.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[1].1 - pair[0].1 <= LONGEST_GAP);
        pairs.flat_map(|pair| (pair[0].1 + 1..pair[1].1).map(|along| (pair[0].0, along))).collect()
    };
    let flip = |&(a, b): &Spot| (b, a);
    let down = within(&board.spots.iter().map(flip).sorted().collect_vec());
    within(&board.spots).into_iter().chain(down.iter().map(flip)).sorted().dedup().collect()
}

/// Each cell's centre. No two are much closer than 1, unless the spec's `at` all but joins them.
pub fn centres(board: &Board) -> Vec<Point> {
    let count = board.spots.len();
    if let Some(at) = &board.at {
        return spread(at.iter().map(|&(x, y)| point(x, y)).collect());
    }
    if board.shape == Shape::Graph || board.shape == Shape::Line && board.wrap {
        let radius = 0.5 / (PI / count.max(2) as f64).sin();
        return (0..count).map(|place| Point::toward(TAU * (place as f64 / count as f64 - 0.25)) * radius).collect();
    }
    let centre = |(row, col): Spot| {
        let (row, col) = (f64::from(row), f64::from(col));
        if is_staggered(board) { point(col - row / 2.0, row * 0.75f64.sqrt()) } else { point(col, row) }
    };
    board.cells().map(|cell| centre(drawn_spot(board, cell))).collect()
}

/// Scales the user's own coordinates so that the closest two are 1 apart, as far as a bounded picture allows.
fn spread(points: Vec<Point>) -> Vec<Point> {
    let (least, most) = bounds(points.iter().copied());
    let span = (most.x - least.x).max(most.y - least.y);
    if !span.is_normal() {
        return (0..points.len()).map(|place| point(place as f64, 0.0)).collect();
    }
    let sorted = left_to_right(points.clone());
    let mut closest = span;
    for (place, &a) in sorted.iter().enumerate() {
        // A bounded look ahead keeps this linear, and is exact on any board small enough to read.
        for &b in sorted[place + 1..].iter().take(256).filter(|&&b| b != a) {
            closest = closest.min((b - a).length());
        }
    }
    let unit = closest.max(span / (2 * points.len()) as f64);
    points.into_iter().map(|p| (p - least) * unit.recip()).collect()
}
