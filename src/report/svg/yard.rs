//! Variables that say where something is, as tokens standing in a column for each place.
//!
//! Each token keeps to a lane of its own. The members of one numbered group, alone among three places or more, have an
//! order instead: they grow with their number and pile up, the last at the bottom.

use itertools::Itertools;
use maud::html;

use super::motion::Motion;
use super::shapes::{Leg, Paint, arrow, inked, rounded, text, text_width};
use super::stage::{Looks, Part, Planes, Sprite};
use crate::model::{CellId, Model, Reader, Value};
use crate::report::drawing::geometry::{Point, point};
use crate::report::drawing::palette;
use crate::report::drawing::shelves::{Token, Yard};

const FONT: f64 = 12.0;
/// Between a token and its tray's edge.
const PADDING: f64 = 7.0;

pub struct YardPart<'a> {
    model: &'a Model,
    yard: Yard<'a>,
    piled: bool,
    /// The size of the widest token.
    token: Point,
    /// From one tray's centre to the next.
    pitch: f64,
    looks: Looks<CellId>,
}

impl<'a> YardPart<'a> {
    pub fn new(model: &'a Model, yard: Yard<'a>) -> Self {
        let groups = yard.tokens.iter().map(|token| token.member.map(|member| member.group));
        let piled = yard.places.len() > 2 && matches!(groups.dedup().exactly_one(), Ok(Some(_)));
        let names = yard.tokens.iter().map(|token| text_width(&model.cells[token.cell.index()].name, FONT) + 14.0);
        let places = yard.places.values().map(|place| text_width(&model.value_name(place), FONT));
        let width = if piled { places.fold(66.0, f64::max) } else { names.chain(places).fold(40.0, f64::max) };
        let (height, gap) = if piled { (15.0, 6.0) } else { (22.0, 26.0) };
        Self {
            model,
            yard,
            piled,
            token: point(width, height),
            pitch: width + 2.0 * PADDING + gap,
            looks: Looks::new(),
        }
    }

    fn lane(&self) -> f64 {
        self.token.y + if self.piled { 2.0 } else { 5.0 }
    }

    fn tray(&self) -> Point {
        point(self.token.x, self.lane() * (self.yard.tokens.len() - 1) as f64 + self.token.y)
            + point(PADDING, PADDING) * 2.0
    }

    fn middle(&self, place: u64) -> f64 {
        self.tray().x / 2.0 + self.pitch * place as f64
    }

    fn size_of(&self, token: usize) -> Point {
        let share = if self.piled { (token + 1) as f64 / self.yard.tokens.len() as f64 } else { 1.0 };
        point(18.0 + (self.token.x - 18.0) * share, self.token.y)
    }

    /// Which of the palette's colours a token takes: in lanes, a numbered group's members share one.
    fn hue(&self, token: usize) -> usize {
        let begins_a_kind = |token: &&Token| self.piled || token.member.is_none_or(|member| member.index == 0);
        self.yard.tokens[1..=token].iter().filter(begins_a_kind).count()
    }

    /// Where a token stands, unless a goal leaves it free.
    fn spot(&self, token: usize, value: impl Fn(CellId) -> Option<Value>) -> Option<Point> {
        let tokens = &self.yard.tokens;
        let place = value(tokens[token].cell)?;
        let elsewhere = tokens[token..].iter().filter(|below| self.piled && value(below.cell) != Some(place)).count();
        let y = PADDING + self.token.y / 2.0 + self.lane() * (token + elsewhere) as f64;
        Some(point(self.middle(self.yard.places.place_of(place)?), y))
    }
}

impl Part for YardPart<'_> {
    fn size(&self) -> Point {
        self.tray() + point(self.pitch * (self.yard.places.len() - 1) as f64, 20.0)
    }

    fn backdrop(&self) -> Planes {
        let tray = self.tray();
        let under = html! {
            @for (place, value) in (0..).zip(self.yard.places.values()) {
                (rounded(point(self.middle(place), tray.y / 2.0), tray, 8.0, Paint::Class("tray")))
                (text(point(self.middle(place), tray.y + 11.0), FONT, "middle muted", &self.model.value_name(value)))
            }
        };
        Planes { under, over: html! {} }
    }

    fn sprites(&self, values: &[Option<Value>], out: &mut Vec<Sprite>) {
        for (place, token) in self.yard.tokens.iter().enumerate() {
            let Some(at) = self.spot(place, |cell| values[cell.index()]) else { continue };
            let look = self.looks.get(token.cell, || {
                let name = &self.model.cells[token.cell.index()].name;
                let (color, origin) = (palette::named(name).unwrap_or(palette::nth(self.hue(place))), point(0.0, 0.0));
                html! {
                    (rounded(origin, self.size_of(place), 6.0, Paint::Color(color)))
                    @if self.piled { (inked(origin, 10.5, color, &place.to_string())) } @else { (inked(origin, FONT, color, name)) }
                }
            });
            out.push(Sprite::face(token.cell, look, at));
        }
    }

    fn marks(&self, motion: &Motion) -> Planes {
        let mut marks = Planes::default();
        for (place, _) in self.yard.tokens.iter().enumerate().filter(|(_, token)| motion.changed(token.cell)) {
            let ends =
                [motion.before, &motion.after].map(|position| self.spot(place, |cell| Some(position.cell(cell))));
            let [Some(from), Some(to)] = ends else { continue };
            let size = self.size_of(place);
            marks.under.0 += &rounded(from, size, 6.0, Paint::Class("ghost")).0;
            marks.under.0 += &rounded(to, size + point(5.0, 5.0), 8.0, Paint::Class("ring")).0;
            let side = point((size.x / 2.0 + 6.0).copysign(to.x - from.x), 0.0);
            marks.under.0 += &arrow(from, &[Leg { to: to - side, bow: 0.0 }], (0.0, 0.0)).0;
        }
        marks
    }

    fn name_beside_label(&self, cell: CellId) -> Option<&str> {
        Some(&self.model.cells[cell.index()].name)
    }
}
