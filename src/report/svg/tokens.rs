//! Variables that say where something is, as tokens standing in a column for each place.
//!
//! Each token keeps to a lane of its own. The members of one numbered group, alone among three places or more, have an
//! order instead: they grow with their number and pile up, the last at the bottom. A river has water between its two.

use itertools::Itertools;
use maud::{Markup, html};

use super::motion::Motion;
use super::shapes::{Leg, Paint, arrow, inked, path, rounded, text, text_width};
use super::stage::{Looks, Part, Planes, Sprite, Zone};
use crate::model::{CellId, Model, Position, Reader, Value};
use crate::report::drawing::geometry::{ORIGIN, Point, point};
use crate::report::drawing::palette;
use crate::report::drawing::variables::{Token, TokenSet};

const FONT: f64 = 12.0;
/// Between a token and its tray's edge.
const PADDING: f64 = 7.0;
const RIVER: f64 = 96.0;

pub struct Tokens<'a> {
    model: &'a Model,
    set: TokenSet<'a>,
    piled: bool,
    /// The size of the widest token.
    token: Point,
    /// From one tray's centre to the next.
    pitch: f64,
    looks: Looks<usize>,
}

impl<'a> Tokens<'a> {
    pub fn new(model: &'a Model, set: TokenSet<'a>) -> Self {
        let groups = set.tokens.iter().map(|token| token.member.map(|member| member.group));
        let piled = set.places.len() > 2 && matches!(groups.dedup().exactly_one(), Ok(Some(_)));
        let names = set.tokens.iter().map(|token| text_width(name(model, token), FONT) + 14.0);
        let places = set.places.values().map(|place| text_width(&model.value_name(place), FONT));
        let width = if piled { places.fold(66.0, f64::max) } else { names.chain(places).fold(40.0, f64::max) };
        let (height, gap) = if piled { (15.0, 6.0) } else { (22.0, if set.is_river { RIVER } else { 26.0 }) };
        let pitch = width + 2.0 * PADDING + gap;
        Self { model, set, piled, token: point(width, height), pitch, looks: Looks::new() }
    }

    fn lane(&self) -> f64 {
        self.token.y + if self.piled { 2.0 } else { 5.0 }
    }

    fn tray(&self) -> Point {
        point(self.token.x, self.lane() * (self.set.tokens.len() - 1) as f64 + self.token.y)
            + point(PADDING, PADDING) * 2.0
    }

    fn middle(&self, place: u64) -> f64 {
        self.tray().x / 2.0 + self.pitch * place as f64
    }

    fn size_of(&self, token: usize) -> Point {
        let share = if self.piled { (token + 1) as f64 / self.set.tokens.len() as f64 } else { 1.0 };
        point(18.0 + (self.token.x - 18.0) * share, self.token.y)
    }

    /// Which of the palette's colours a token takes: in lanes, a numbered group's members share one.
    fn hue(&self, token: usize) -> usize {
        let begins_a_kind = |token: &&Token| self.piled || token.member.is_none_or(|member| member.index == 0);
        self.set.tokens[1..=token].iter().filter(begins_a_kind).count()
    }

    /// The place in which a token stands when its cell holds a value.
    fn place(&self, token: usize, value: Value) -> u64 {
        match (&self.set.tokens[token], value) {
            (Token { is_counted: true, member: Some(member), .. }, Value::Number(count)) => {
                u64::from(member.index as i64 >= count)
            }
            _ => self.set.places.place_of(value).unwrap_or(0),
        }
    }

    /// Where a token stands in its own lane.
    fn spot(&self, token: usize, value: Value) -> Point {
        point(self.middle(self.place(token, value)), PADDING + self.token.y / 2.0 + self.lane() * token as f64)
    }

    /// Where it comes to rest in a position.
    fn rest(&self, token: usize, position: &Position) -> Point {
        let tokens = &self.set.tokens[token..];
        let value = position.cell(tokens[0].cell);
        let gone = tokens.iter().filter(|below| position.cell(below.cell) != value).count();
        self.spot(token, value) + point(0.0, self.pile_drop().unwrap_or(0.0) * gone as f64)
    }

    fn water(&self) -> Markup {
        let (left, height) = (self.tray().x, self.tray().y);
        let ripple = |lane: usize| {
            let indent = if lane.is_multiple_of(2) { 14.0 } else { 46.0 };
            let start = point(left + indent, PADDING + self.lane() * (lane as f64 + 0.4));
            format!("M{start}q6-5 12 0t12 0t12 0")
        };
        html! {
            (rounded(point(left + RIVER / 2.0, height / 2.0), point(RIVER + 16.0, height), 0.0, Paint::Class("water")))
            (path("ripple", &(0..self.set.tokens.len()).map(ripple).join("")))
        }
    }
}

fn name<'a>(model: &'a Model, token: &Token<'a>) -> &'a str {
    token.member.filter(|_| token.is_counted).map_or(&model.cells[token.cell.index()].name, |member| member.group)
}

impl Part for Tokens<'_> {
    fn size(&self) -> Point {
        self.tray() + point(self.pitch * (self.set.places.len() - 1) as f64, 20.0)
    }

    fn backdrop(&self) -> Planes {
        let tray = self.tray();
        let under = html! {
            @if self.set.is_river { (self.water()) }
            @for (place, value) in (0..).zip(self.set.places.values()) {
                (rounded(point(self.middle(place), tray.y / 2.0), tray, 8.0, Paint::Class("tray")))
                (text(point(self.middle(place), tray.y + 11.0), FONT, "middle muted", &self.model.value_name(value)))
            }
        };
        Planes { under, over: html! {} }
    }

    fn cells(&self) -> Vec<CellId> {
        self.set.tokens.iter().map(|token| token.cell).collect()
    }

    fn sprites(&self, place: usize, value: Option<Value>, out: &mut Vec<Sprite>) {
        let Some(value) = value else { return };
        let look = self.looks.get(place, || {
            let name = name(self.model, &self.set.tokens[place]);
            let color = palette::named(name).unwrap_or(palette::nth(self.hue(place)));
            html! {
                (rounded(ORIGIN, self.size_of(place), 6.0, Paint::Color(color)))
                @if self.piled { (inked(ORIGIN, 10.5, color, &place.to_string())) } @else { (inked(ORIGIN, FONT, color, name)) }
            }
        });
        out.push(Sprite::face(look, self.spot(place, value)));
    }

    fn zone(&self, place: usize, value: Value) -> Zone {
        let size = self.tray();
        Zone { centre: point(self.middle(self.place(place, value)), size.y / 2.0), size, radius: 8.0 }
    }

    fn pile_drop(&self) -> Option<f64> {
        self.piled.then(|| self.lane())
    }

    fn marks(&self, motion: &Motion) -> Planes {
        let mut marks = Planes::default();
        for place in 0..self.set.tokens.len() {
            let [from, to] = [motion.before, &motion.after].map(|position| self.rest(place, position));
            if from.x == to.x {
                continue;
            }
            let size = self.size_of(place);
            marks.under.0 += &rounded(from, size, 6.0, Paint::Class("ghost")).0;
            marks.under.0 += &rounded(to, size + point(5.0, 5.0), 8.0, Paint::Class("ring")).0;
            let side = point((size.x / 2.0 + 6.0).copysign(to.x - from.x), 0.0);
            marks.under.0 += &arrow(from, &[Leg { to: to - side, bow: 0.0 }], (0.0, 0.0)).0;
        }
        marks
    }
}
