//! The board: squares where its lines are just its rows and columns, and otherwise holes joined by their lines.

mod backdrop;
mod clues;
mod enclosures;
mod layers;
mod marks;
mod names;
mod pieces;
mod turns;

use itertools::Itertools;
use maud::{Markup, html};

use self::enclosures::{Partings, label_style};
use super::motion::Motion;
use super::shapes::{merged, path};
use super::stage::{Looks, Part, Planes, Sprite, Zone};
use crate::model::{Board, CellId, Model, Reader, Shape, Spot, Value};
use crate::notation::Layer;
use crate::report::drawing::geometry::{Point, bounds, centres, drawn_spot, gaps, is_staggered, point};
use crate::report::drawing::palette::Palette;

/// From one square's centre to the next.
pub const PITCH: f64 = 48.0;
/// The radius of a round piece.
const DISC: f64 = 16.0;
/// The steps that cross a square's sides.
const SIDES: [Spot; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

pub struct BoardPart<'a> {
    model: &'a Model,
    board: &'a Board,
    palette: Palette<'a>,
    squares: bool,
    /// Whether pieces are only ever added, so that those of the start are clues.
    is_filled_in: bool,
    /// Whether they are added one at a time, so that numbers are writing and not parts of a piece.
    is_written_in: bool,
    partings: Partings,
    centres: Vec<Point>,
    /// The solid squares.
    walls: Vec<(Spot, Point)>,
    names: Vec<names::Name>,
    size: Point,
    layers: Vec<Layer<'a>>,
    /// By a value, and whether it is a clue.
    looks: Looks<(Option<Value>, bool)>,
    /// By a layer's place and its value.
    layer_looks: Looks<(usize, Option<Value>)>,
}

impl<'a> BoardPart<'a> {
    pub fn new(model: &'a Model, board: &'a Board) -> Self {
        let enclosures = || model.scenery.boxes.iter().chain(&model.scenery.tubes);
        let is_divided = !board.walls.is_empty() || board.shape == Shape::Grid && enclosures().next().is_some();
        let squares = has_squares(board) || !model.blocks.is_empty() || is_divided;
        // From one cell to the next, across and down; and from the outermost centres to the edge of the picture.
        let (across, down, reach) = match board.shape {
            // A folded line's names stand between its rows.
            Shape::Line if squares => (PITCH, PITCH + 30.0, 31.0),
            _ if squares => (PITCH, PITCH, if board.wrap { 36.0 } else { 31.0 }),
            _ if is_staggered(board) => (58.0, 58.0, 36.0),
            _ => (60.0, 60.0, 24.0),
        };
        let partings = Partings::of(model, board);
        let centre = |(at, &spot): (Point, &Spot)| point(at.x * across, at.y * down) + partings.shift(spot);
        let mut centres = centres(board).into_iter().zip(&board.spots).map(centre).collect_vec();
        // Among tubes, what is no cell is only the air above a short one.
        let solid = gaps(board).into_iter().chain(board.solid.iter().copied()).sorted().dedup();
        let solid = solid.filter(|_| squares && model.scenery.tubes.is_empty());
        let mut walls = solid.map(|spot| (partings.spread(spot), offset(spot) + partings.shift(spot))).collect_vec();

        let (mut corner, far) = bounds(centres.iter().chain(walls.iter().map(|(_, at)| at)).copied());
        if enclosures().any(|it| !it.label.is_empty()) {
            let (size, rise) = label_style(squares);
            corner.y -= rise + size * 0.7 - reach;
        }
        let mut names = names::place(model, board, &centres, corner, squares);
        let boxes = [corner, far].map(|at| (at, point(reach, reach)));
        let boxes = boxes.into_iter().chain(names.iter().map(names::Name::extent));
        let (least, most) = bounds(boxes.flat_map(|(at, half)| [at - half, at + half]));
        let others = names.iter_mut().map(|name| &mut name.at).chain(walls.iter_mut().map(|(_, at)| at));
        for at in centres.iter_mut().chain(others) {
            *at = *at - least;
        }
        let is_filled_in = clues::is_filled_in(model, board);
        Self {
            model,
            board,
            palette: Palette::new(model),
            squares,
            is_filled_in,
            is_written_in: is_filled_in && model.instances.iter().all(|instance| instance.writes.len() == 1),
            partings,
            centres,
            walls,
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

    fn is_clue(&self, cell: CellId) -> bool {
        self.is_filled_in && self.model.start.cell(cell) != self.model.empty()
    }

    /// A shape just larger than a piece.
    fn surround(&self, cell: CellId) -> Zone {
        let (side, radius) = if self.squares { (44.0, 6.0) } else { (2.0 * DISC + 8.0, DISC + 4.0) };
        Zone { centre: self.centre(cell), size: point(side, side), radius }
    }

    /// Path data for these squares as one shape.
    fn area(&self, cells: impl IntoIterator<Item = CellId>, half: f64) -> String {
        // The rows of a folded line are no neighbours.
        let apart = if self.board.shape == Shape::Line { 2 } else { 1 };
        let square = |cell| {
            let (row, col) = self.partings.spread(drawn_spot(self.board, cell));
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
        let under = html! { (self.ground()) (self.regions(|_| true)) (self.targets()) };
        let over = html! { @if self.squares { (self.fences()) } (path("vessel", &self.tubes())) (self.thin_walls()) };
        Planes { under, over }
    }

    fn labels(&self) -> Markup {
        html! { @for name in &self.names { (name.markup()) } (self.enclosure_labels()) }
    }

    /// The layers' cells, which lie under the pieces, and then the board's own.
    fn cells(&self) -> Vec<CellId> {
        self.layers.iter().flat_map(|layer| layer.cells).copied().chain(self.board.cells()).collect()
    }

    fn sprites(&self, place: usize, value: Option<Value>, out: &mut Vec<Sprite>) {
        let (layer, cell) = (place / self.centres.len(), CellId::new(place % self.centres.len()));
        // A layer has a sprite even where it shows nothing yet: a page would put a later one over the pieces.
        let look = if layer < self.layers.len() {
            self.layer_looks.get((layer, value), || self.tint(layer, value))
        } else if value != Some(self.model.empty()) && value != Some(Value::Covered) {
            self.looks.get((value, self.is_clue(cell)), || self.piece(value, self.is_clue(cell)))
        } else {
            return;
        };
        out.push(Sprite::face(look, self.centre(cell)));
    }

    fn zone(&self, place: usize, _: Value) -> Zone {
        self.surround(CellId::new(place % self.centres.len()))
    }

    fn marks(&self, motion: &Motion) -> Planes {
        // The highlight covers the backdrop, so what matters there is drawn again.
        let under = html! { (self.highlight(motion)) (self.regions(|cell| motion.changed(cell))) (self.targets()) };
        Planes { under, over: self.journeys(motion) }
    }
}
