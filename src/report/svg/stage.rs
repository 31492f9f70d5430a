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
use super::shapes::{Paint, inked, moved, rounded, text_width};
use super::yard::YardPart;
use crate::model::{CellId, Model, Rgb, Value};
use crate::report::drawing::geometry::{Point, point};
use crate::report::drawing::palette::{self, WHITE, mix};
use crate::report::drawing::shelves::Shelves;
use crate::report::drawing::view;

const BETWEEN_PARTS: f64 = 12.0;

/// Markup about the origin, shared by all the sprites that look alike.
pub type Look = Rc<str>;

/// Something that shows a cell's value, and may move or stretch when that changes.
#[derive(Clone, PartialEq)]
pub struct Sprite {
    pub cell: CellId,
    /// Whether it is the cell's level (water, a meter), which a cell may have besides its face.
    pub level: bool,
    pub look: Look,
    pub at: Point,
    pub stretch: Point,
}

impl Sprite {
    pub fn face(cell: CellId, look: Look, at: Point) -> Self {
        Self { cell, level: false, look, at, stretch: point(1.0, 1.0) }
    }

    pub fn level(cell: CellId, look: Look, at: Point, stretch: Point) -> Self {
        Self { cell, level: true, look, at, stretch }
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

/// The board, its key, the jugs, a yard or the readouts, in coordinates of its own.
pub trait Part {
    fn size(&self) -> Point;

    fn backdrop(&self) -> Planes;

    /// Adds the sprites for these values. `None` is a cell that a goal leaves free.
    fn sprites(&self, _values: &[Option<Value>], _out: &mut Vec<Sprite>) {}

    fn marks(&self, _motion: &Motion) -> Planes {
        Planes::default()
    }

    /// Draws a proof's labels, each in its tint.
    fn labelled(&self, start: &[Option<Value>], label: &dyn Fn(CellId) -> Option<(String, Rgb)>) -> Markup {
        let mut sprites = Vec::new();
        self.sprites(start, &mut sprites);
        html! {
            @for sprite in sprites.iter().filter(|sprite| !sprite.level) {
                @let beside = self.name_beside_label(sprite.cell);
                @if let Some((words, tint)) = label(sprite.cell) {
                    @let words = beside.map_or(words.clone(), |name| format!("{name}: {words}"));
                    (rounded(sprite.at, point(text_width(&words, 12.0) + 14.0, 20.0), 6.0, Paint::Color(tint)))
                    (inked(sprite.at, 12.0, tint, &words))
                }
            }
        }
    }

    /// The cell's name, if only its sprite would have shown it.
    fn name_beside_label(&self, _cell: CellId) -> Option<&str> {
        None
    }
}

pub struct Stage<'a> {
    model: &'a Model,
    /// From the top, each with its corner.
    parts: Vec<(Point, Box<dyn Part + 'a>)>,
    pub size: Point,
    pub backdrop: Planes,
}

impl<'a> Stage<'a> {
    pub fn new(model: &'a Model) -> Self {
        let Shelves { jugs, yards, readouts } = Shelves::new(model);
        let mut parts: Vec<Box<dyn Part>> = Vec::new();
        parts.extend(model.board.iter().map(|board| Box::new(BoardPart::new(model, board)) as _));
        parts.extend(Key::of(model).map(|key| Box::new(key) as _));
        parts.extend((!jugs.is_empty()).then(|| Box::new(Jugs::new(model, jugs)) as _));
        parts.extend(yards.into_iter().map(|yard| Box::new(YardPart::new(model, yard)) as _));
        parts.extend((!readouts.is_empty()).then(|| Box::new(Readouts::new(model, readouts)) as _));

        let width = parts.iter().map(|part| part.size().x).fold(1.0, f64::max);
        let mut top = 0.0;
        let place = |part: Box<dyn Part + 'a>| {
            let corner = point((width - part.size().x) / 2.0, top);
            top += part.size().y + BETWEEN_PARTS;
            (corner, part)
        };
        let parts: Vec<_> = parts.into_iter().map(place).collect();
        let backdrop = combined(&parts, |part| part.backdrop());
        Self { model, parts, size: point(width, (top - BETWEEN_PARTS).max(1.0)), backdrop }
    }

    pub fn sprites(&self, values: &[Option<Value>]) -> Vec<Sprite> {
        let mut sprites = Vec::new();
        for (corner, part) in &self.parts {
            let first = sprites.len();
            part.sprites(values, &mut sprites);
            sprites[first..].iter_mut().for_each(|sprite| sprite.at = sprite.at + *corner);
        }
        sprites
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

    /// The backdrop with a proof's label for each cell. An empty label is none.
    pub fn labelled(&self, labels: &[String]) -> Markup {
        let tints = palette::for_labels(labels.iter());
        let label = |cell: CellId| {
            let words = labels.get(cell.index()).filter(|words| !words.is_empty())?;
            Some((words.clone(), tints.get(words.as_str()).map_or(WHITE, |&tint| mix(tint, WHITE, 0.55))))
        };
        let start = view(&self.model.start);
        let body = html! { @for (corner, part) in &self.parts { (moved(*corner, part.labelled(&start, &label))) } };
        self.around(body, &Planes::default())
    }

    /// Sets the backdrop and the marks round the sprites.
    pub fn around(&self, sprites: Markup, marks: &Planes) -> Markup {
        html! { (self.backdrop.under) (marks.under) (sprites) (self.backdrop.over) (marks.over) }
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
