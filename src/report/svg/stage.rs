//! One puzzle's drawing: a fixed backdrop, sprites that stand for the cells' values, and the marks of a move.
//!
//! A still picture lays these on one another. The page ships the very same sprites and marks, and only moves them.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use foldhash::HashMap;
use maud::{Markup, PreEscaped, html};

use super::board::BoardPart;
use super::jugs::Jugs;
use super::key::Key;
use super::motion::Motion;
use super::readouts::Readouts;
use super::shapes::moved;
use super::tokens::Tokens;
use crate::model::{CellId, Model, Value};
use crate::report::drawing::geometry::{Point, point};
use crate::report::drawing::variables::Variables;

const BETWEEN_PARTS: f64 = 12.0;

/// Markup about the origin, shared by all the sprites that look alike.
pub type Look = Rc<str>;

/// Something that shows a cell's value, and may move or stretch when that changes.
#[derive(Clone, PartialEq)]
pub struct Sprite {
    /// Its place among the stage's holders.
    pub holder: usize,
    /// Whether it is a level (water, a meter), which a holder may have besides its face.
    pub level: bool,
    pub look: Look,
    pub at: Point,
    pub stretch: Point,
}

impl Sprite {
    pub fn face(look: Look, at: Point) -> Self {
        Self { holder: 0, level: false, look, at, stretch: point(1.0, 1.0) }
    }

    pub fn level(look: Look, at: Point, stretch: Point) -> Self {
        Self { holder: 0, level: true, look, at, stretch }
    }

    fn markup(&self) -> Markup {
        let scale =
            if self.level { format!(" scale({:.3} {:.3})", self.stretch.x, self.stretch.y) } else { String::new() };
        html! { g transform={ "translate(" (self.at) ")" (scale) } { (PreEscaped(&*self.look)) } }
    }
}

/// Draws each look once.
pub struct Looks<K>(RefCell<HashMap<K, Look>>);

impl<K: Eq + Hash> Looks<K> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    pub fn get(&self, key: K, draw: impl FnOnce() -> Markup) -> Look {
        self.0.borrow_mut().entry(key).or_insert_with(|| draw().0.into()).clone()
    }
}

/// What is drawn under the sprites, and what over them.
#[derive(Default)]
pub struct Planes {
    pub under: Markup,
    pub over: Markup,
}

/// The rounded box in which a cell is shown, and where a player points at it.
#[derive(Clone, Copy)]
pub struct Zone {
    pub centre: Point,
    pub size: Point,
    pub radius: f64,
}

/// The board, its key, the jugs, some tokens or the readouts, in coordinates of its own.
pub trait Part {
    fn size(&self) -> Point;

    fn backdrop(&self) -> Planes;

    /// Writing that nothing may be drawn over.
    fn labels(&self) -> Markup {
        html! {}
    }

    /// The cells that it shows, from the bottom up. The methods below take a place in this list.
    fn cells(&self) -> Vec<CellId> {
        Vec::new()
    }

    /// Adds the sprites for a value. `None` is a cell that a goal leaves free.
    fn sprites(&self, _place: usize, _value: Option<Value>, _out: &mut Vec<Sprite>) {}

    fn zone(&self, _place: usize, _value: Value) -> Zone {
        Zone { centre: self.size() * 0.5, size: self.size(), radius: 0.0 }
    }

    /// If its sprites pile up: how far one drops for each later cell that holds another value.
    fn pile_drop(&self) -> Option<f64> {
        None
    }

    fn marks(&self, _motion: &Motion) -> Planes {
        Planes::default()
    }
}

/// One showing of a cell. Most cells have one, and a count of travellers has one for each of them.
pub struct Holder {
    pub cell: CellId,
    part: usize,
    place: usize,
}

pub struct Stage<'a> {
    model: &'a Model,
    /// From the top, each with its corner.
    parts: Vec<(Point, Box<dyn Part + 'a>)>,
    /// In the order in which they are drawn.
    pub holders: Vec<Holder>,
    /// For each cell.
    first_holders: Vec<Option<usize>>,
    pub size: Point,
    backdrop: Planes,
    labels: Markup,
}

impl<'a> Stage<'a> {
    pub fn new(model: &'a Model) -> Self {
        let Variables { jugs, token_sets, readouts } = Variables::new(model, model.scenery.river.as_ref());
        let mut parts: Vec<Box<dyn Part>> = Vec::new();
        if let Some(board) = &model.board {
            parts.push(Box::new(BoardPart::new(model, board)));
        }
        if let Some(key) = Key::of(model) {
            parts.push(Box::new(key));
        }
        if !jugs.is_empty() {
            parts.push(Box::new(Jugs::new(model, jugs)));
        }
        for set in token_sets {
            parts.push(Box::new(Tokens::new(model, set)));
        }
        if !readouts.is_empty() {
            parts.push(Box::new(Readouts::new(model, readouts)));
        }

        let (mut holders, mut first_holders) = (Vec::new(), vec![None; model.cells.len()]);
        for (part, cells) in parts.iter().map(|part| part.cells()).enumerate() {
            for (place, cell) in cells.into_iter().enumerate() {
                first_holders[cell.index()].get_or_insert(holders.len());
                holders.push(Holder { cell, part, place });
            }
        }
        let width = parts.iter().map(|part| part.size().x).fold(1.0, f64::max);
        let mut top = 0.0;
        let place = |part: Box<dyn Part + 'a>| {
            let corner = point((width - part.size().x) / 2.0, top);
            top += part.size().y + BETWEEN_PARTS;
            (corner, part)
        };
        let parts: Vec<_> = parts.into_iter().map(place).collect();
        let backdrop = combined(&parts, |part| part.backdrop());
        let labels = html! { @for (corner, part) in &parts { (moved(*corner, part.labels())) } };
        let size = point(width, (top - BETWEEN_PARTS).max(1.0));
        Self { model, parts, holders, first_holders, size, backdrop, labels }
    }

    pub fn holder_of(&self, cell: CellId) -> Option<usize> {
        self.first_holders[cell.index()]
    }

    /// The sprites of a whole position.
    pub fn sprites(&self, values: &[Option<Value>]) -> Vec<Sprite> {
        let (mut sprites, mut anchored) = (Vec::new(), vec![false; self.model.blocks.len()]);
        for (index, holder) in self.holders.iter().enumerate() {
            let value = values[holder.cell.index()];
            // A block is drawn whole from its first cell.
            if let Some(Value::Block(block)) = value
                && std::mem::replace(&mut anchored[block.index()], true)
            {
                continue;
            }
            let first = sprites.len();
            self.add_sprites(index, value, &mut sprites);
            if let Some((drop, below)) = self.pile(index) {
                let gone = below.iter().filter(|cell| values[cell.index()] != value).count();
                for sprite in &mut sprites[first..] {
                    sprite.at.y += drop * gone as f64;
                }
            }
        }
        sprites
    }

    /// Adds one holder's sprites, as they stand before any drop.
    pub fn add_sprites(&self, holder: usize, value: Option<Value>, out: &mut Vec<Sprite>) {
        let Holder { part, place, .. } = self.holders[holder];
        let ((corner, part), first) = (&self.parts[part], out.len());
        part.sprites(place, value, out);
        for sprite in &mut out[first..] {
            (sprite.holder, sprite.at) = (holder, sprite.at + *corner);
        }
    }

    /// If a holder is in a pile: how far it drops for each cell below it that holds another value, and those cells.
    pub fn pile(&self, holder: usize) -> Option<(f64, Vec<CellId>)> {
        let Holder { part, place, .. } = self.holders[holder];
        let part = &self.parts[part].1;
        Some((part.pile_drop()?, part.cells().split_off(place + 1)))
    }

    pub fn zone(&self, holder: usize, value: Value) -> Zone {
        let Holder { part, place, .. } = self.holders[holder];
        let (corner, part) = &self.parts[part];
        let zone = part.zone(place, value);
        Zone { centre: zone.centre + *corner, ..zone }
    }

    pub fn marks(&self, motion: &Motion) -> Planes {
        combined(&self.parts, |part| part.marks(motion))
    }

    /// A still picture of these values.
    pub fn still(&self, values: &[Option<Value>], marks: &Planes) -> Markup {
        self.around(self.cast(values), marks)
    }

    /// Just the sprites, each in its place.
    pub fn cast(&self, values: &[Option<Value>]) -> Markup {
        html! { @for sprite in self.sprites(values).iter().filter(|sprite| !sprite.look.is_empty()) { (sprite.markup()) } }
    }

    /// Sets the backdrop and the marks round the sprites.
    pub fn around(&self, sprites: Markup, marks: &Planes) -> Markup {
        html! { (self.backdrop.under) (marks.under) (sprites) (self.backdrop.over) (marks.over) (self.labels) }
    }
}

fn combined(parts: &[(Point, Box<dyn Part + '_>)], draw: impl Fn(&dyn Part) -> Planes) -> Planes {
    let mut all = Planes::default();
    for (corner, part) in parts {
        let Planes { under, over } = draw(part.as_ref());
        all.under.0 += &moved(*corner, under).0;
        all.over.0 += &moved(*corner, over).0;
    }
    all
}
