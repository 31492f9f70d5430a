//! The board: squares where its lines are just its rows and columns, and otherwise holes joined by their lines.

mod backdrop;
mod layers;
mod marks;
mod names;
mod pieces;

use maud::{Markup, html};

use super::motion::Motion;
use super::shapes::{Paint, fitted, inked, merged, rounded};
use super::stage::{Looks, Part, Planes, Sprite};
use crate::model::{Board, CellId, Model, Rgb, Shape, Spot, Value};
use crate::notation::Layer;
use crate::report::drawing::geometry::{Point, bounds, centres, drawn_spot, is_staggered, point};
use crate::report::drawing::palette::Palette;

/// From one square's centre to the next.
const PITCH: f64 = 48.0;
/// The radius of a round piece.
const DISC: f64 = 16.0;

pub struct BoardPart<'a> {
    model: &'a Model,
    board: &'a Board,
    palette: Palette<'a>,
    squares: bool,
    centres: Vec<Point>,
    names: Vec<names::Name>,
    size: Point,
    layers: Vec<Layer<'a>>,
    looks: Looks<Option<Value>>,
    /// By a layer's place and its value.
    layer_looks: Looks<(usize, Option<Value>)>,
}

impl<'a> BoardPart<'a> {
    pub fn new(model: &'a Model, board: &'a Board) -> Self {
        let squares = has_squares(board) || !model.blocks.is_empty() || !board.walls.is_empty();
        let (across, down, reach) = match board.shape {
            // A folded line's names stand between its rows.
            Shape::Line if squares => (PITCH, PITCH + 30.0, 31.0),
            _ if squares => (PITCH, PITCH, if board.wrap { 36.0 } else { 31.0 }),
            _ if is_staggered(board) => (58.0, 58.0, 36.0),
            _ => (60.0, 60.0, 24.0),
        };
        let mut centres: Vec<_> = centres(board).into_iter().map(|at| point(at.x * across, at.y * down)).collect();
        let mut names = names::place(model, board, &centres, squares);

        let boxes = centres.iter().map(|&at| (at, point(reach, reach))).chain(names.iter().map(names::Name::extent));
        let (least, most) = bounds(boxes.flat_map(|(at, half)| [at - half, at + half]));
        centres.iter_mut().chain(names.iter_mut().map(|name| &mut name.at)).for_each(|at| *at = *at - least);
        Self {
            model,
            board,
            palette: Palette::new(model),
            squares,
            centres,
            names,
            size: most - least,
            layers: Layer::all(model),
            looks: Looks::new(),
            layer_looks: Looks::new(),
        }
    }

    fn centre(&self, cell: CellId) -> Point {
        self.centres[cell.index()]
    }

    /// Path data for these squares as one shape.
    fn area(&self, cells: impl IntoIterator<Item = CellId>, half: f64) -> String {
        // The rows of a folded line are no neighbours.
        let apart = if self.board.shape == Shape::Line { 2 } else { 1 };
        let square = |cell| {
            let (row, col) = drawn_spot(self.board, cell);
            ((row * apart, col), self.centre(cell))
        };
        merged(&cells.into_iter().map(square).collect::<Vec<_>>(), PITCH, half)
    }
}

/// How far apart two squares are, given their rows and columns apart.
fn offset((row, col): Spot) -> Point {
    point(col.into(), row.into()) * PITCH
}

/// Whether squares tell the whole truth: the links join all neighbours in rows and columns, and nothing far apart.
fn has_squares(board: &Board) -> bool {
    if board.shape != Shape::Grid && (board.shape != Shape::Line || board.wrap) {
        return false;
    }
    let gap = |&[a, b]: &[CellId; 2]| -> Spot {
        let (a, b) = (board.spots[a.index()], board.spots[b.index()]);
        ((a.0 - b.0).abs(), (a.1 - b.1).abs())
    };
    let neighbours =
        |steps: [Spot; 2]| board.cells().flat_map(|cell| steps.map(|by| board.offset(cell, by))).flatten().count();
    let straight = board.links.iter().map(gap).filter(|gap| gap.0 + gap.1 == 1).count();
    let diagonal = board.links.iter().map(gap).filter(|&gap| gap == (1, 1)).count();
    straight == neighbours([(0, 1), (1, 0)])
        && (diagonal == 0 || diagonal == neighbours([(1, 1), (1, -1)]))
        && (board.wrap || straight + diagonal == board.links.len())
}

impl Part for BoardPart<'_> {
    fn size(&self) -> Point {
        self.size
    }

    fn backdrop(&self) -> Planes {
        let under = html! { (self.ground()) (self.regions(|_| true)) };
        Planes { under, over: html! { (self.targets()) (self.walls()) @for name in &self.names { (name.markup()) } } }
    }

    fn sprites(&self, values: &[Option<Value>], out: &mut Vec<Sprite>) {
        self.layer_sprites(values, out);
        let mut anchored = vec![false; self.model.blocks.len()];
        for (cell, &value) in self.board.cells().zip(values) {
            let shown = match value {
                Some(Value::Block(block)) => !std::mem::replace(&mut anchored[block.index()], true),
                _ => value != Some(self.model.empty()),
            };
            if shown {
                out.push(Sprite::face(cell, self.looks.get(value, || self.piece(value)), self.centre(cell)));
            }
        }
    }

    fn marks(&self, motion: &Motion) -> Planes {
        let under = html! { (self.highlight(motion)) (self.regions(|cell| motion.changed(cell))) };
        Planes { under, over: self.journeys(motion) }
    }

    fn labelled(&self, _start: &[Option<Value>], label: &dyn Fn(CellId) -> Option<(String, Rgb)>) -> Markup {
        let (side, radius) = if self.squares { (42.0, 6.0) } else { (2.0 * DISC + 2.0, DISC + 1.0) };
        html! {
            @for (cell, (words, tint)) in self.board.cells().filter_map(|cell| Some((cell, label(cell)?))) {
                (rounded(self.centre(cell), point(side, side), radius, Paint::Color(tint)))
                (inked(self.centre(cell), fitted(&words, side - 6.0, 17.0), tint, &words))
            }
        }
    }
}
