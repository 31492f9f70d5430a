//! The remaining variables: each one's name, its value on a chip, and for a lone number a meter over its range.

use itertools::Itertools;
use maud::{Markup, html};

use super::motion::Motion;
use super::shapes::{Paint, fitted, hex, inked, path, rounded, text, text_width};
use super::stage::{Looks, Part, Planes, Sprite, Zone};
use crate::model::{CellId, Domain, Model, Value};
use crate::report::drawing::geometry::{ORIGIN, Point, point};
use crate::report::drawing::palette::{self, Palette, WHITE, mix};
use crate::report::drawing::variables::Readout;

const FONT: f64 = 13.0;
const CHIP_HEIGHT: f64 = 24.0;
const GAP: f64 = 6.0;
const CHIPS_IN_A_ROW: usize = 10;
const METER: Point = point(72.0, 10.0);
/// A meter over this many steps or fewer shows each of them.
const MOST_NOTCHES: i64 = 12;

pub struct Readouts<'a> {
    model: &'a Model,
    palette: Palette<'a>,
    /// Each name, with the middle of its right end.
    names: Vec<(&'a str, Point)>,
    chips: Vec<Chip>,
    size: Point,
    looks: Looks<(Option<Value>, u64)>,
}

struct Chip {
    cell: CellId,
    at: Point,
    size: Point,
    /// The least and greatest number, if it has a meter.
    range: Option<(i64, i64)>,
}

impl Chip {
    /// The middle of its meter's left end.
    fn meter(&self) -> Point {
        self.at + point(self.size.x / 2.0 + GAP + 2.0, 0.0)
    }
}

impl<'a> Readouts<'a> {
    pub fn new(model: &'a Model, readouts: Vec<Readout<'a>>) -> Self {
        let left = readouts.iter().map(|readout| text_width(readout.name, FONT)).fold(0.0, f64::max);
        let (mut names, mut chips) = (Vec::new(), Vec::new());
        let mut y = CHIP_HEIGHT / 2.0 + 4.0;
        for Readout { name, cells } in readouts {
            let domain = &model.cells[cells[0].index()].domain;
            let size = point(chip_width(model, domain), CHIP_HEIGHT);
            let range = domain.as_range().filter(|(least, most)| cells.len() == 1 && least < most);
            names.push((name, point(left, y)));
            for row in cells.chunks(CHIPS_IN_A_ROW) {
                for (place, &cell) in row.iter().enumerate() {
                    let x = left + 10.0 + size.x / 2.0 + (size.x + GAP) * place as f64;
                    chips.push(Chip { cell, at: point(x, y), size, range });
                }
                y += CHIP_HEIGHT + GAP + 1.0;
            }
        }
        let width = chips.iter().map(|chip| chip.meter().x + chip.range.map_or(0.0, |_| METER.x)).fold(0.0, f64::max);
        let size = point(width, y - CHIP_HEIGHT / 2.0 - 3.0);
        Self { model, palette: Palette::new(model), names, chips, size, looks: Looks::new() }
    }

    fn face(&self, chip: &Chip, value: Option<Value>) -> Markup {
        let Some(value) = value else { return text(ORIGIN, FONT, "middle muted", "?") };
        let words = self.model.value_name(value);
        let color = match value {
            Value::Piece(_) => Some(self.palette.of(value)),
            Value::Symbol(symbol) => palette::named(&words).or(Some(mix(palette::nth(symbol.index()), WHITE, 0.55))),
            Value::Bool(true) => Some(palette::nth(0)),
            _ => None,
        };
        let size = fitted(&words, chip.size.x - 8.0, FONT);
        match color {
            Some(color) => {
                html! { (rounded(ORIGIN, chip.size, 6.0, Paint::Color(color))) (inked(ORIGIN, size, color, &words)) }
            }
            None => text(ORIGIN, size, "middle bold", &words),
        }
    }
}

fn chip_width(model: &Model, domain: &Domain) -> f64 {
    let width = |value| text_width(&model.value_name(value), FONT) + 12.0;
    match domain.as_range() {
        Some((least, most)) => [least, most].map(Value::Number).into_iter().map(width).fold(28.0, f64::max),
        None => domain.values().map(width).fold(28.0, f64::max),
    }
}

impl Part for Readouts<'_> {
    fn size(&self) -> Point {
        self.size
    }

    fn backdrop(&self) -> Planes {
        let meters = || self.chips.iter().filter_map(|chip| Some((chip.meter(), chip.range?)));
        let notches = |(start, (least, most)): (Point, (i64, i64))| {
            let steps = if most - least <= MOST_NOTCHES { most - least } else { 0 };
            let top = |step: i64| start + point(METER.x * step as f64 / steps as f64, -METER.y / 2.0);
            (1..steps).map(|step| format!("M{}v{}", top(step), METER.y)).join("")
        };
        let under = html! {
            @for &(name, at) in &self.names { (text(at, FONT, "end muted", name)) }
            @for chip in &self.chips { (rounded(chip.at, chip.size, 6.0, Paint::Class("tray"))) }
            @for (start, _) in meters() { (rounded(start + point(METER.x / 2.0, 0.0), METER, 0.0, Paint::Class("tray"))) }
        };
        Planes { under, over: path("gap", &meters().map(notches).join("")) }
    }

    fn cells(&self) -> Vec<CellId> {
        self.chips.iter().map(|chip| chip.cell).collect()
    }

    fn zone(&self, place: usize, _: Value) -> Zone {
        Zone { centre: self.chips[place].at, size: self.chips[place].size + point(4.0, 4.0), radius: 8.0 }
    }

    fn sprites(&self, place: usize, value: Option<Value>, out: &mut Vec<Sprite>) {
        let chip = &self.chips[place];
        let look = self.looks.get((value, chip.size.x.to_bits()), || self.face(chip, value));
        out.push(Sprite::face(look, chip.at));
        if let Some(((least, most), number)) = chip.range.zip(value.and_then(Value::number)) {
            let bar = html! { rect y=(-METER.y / 2.0) width=(METER.x) height=(METER.y) fill=(hex(palette::nth(0))) {} };
            let share = (number - least) as f64 / (most - least) as f64;
            out.push(Sprite::level(bar.0.into(), chip.meter(), point(share, 1.0)));
        }
    }

    fn marks(&self, motion: &Motion) -> Planes {
        let changed = self.chips.iter().filter(|chip| motion.changed(chip.cell));
        let under = html! { @for chip in changed { (rounded(chip.at, chip.size + point(4.0, 4.0), 8.0, Paint::Class("ring"))) } };
        Planes { under, over: html! {} }
    }
}
