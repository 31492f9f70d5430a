//! Jugs side by side, each as tall as it is large, with the water at its level.

use itertools::Itertools;
use maud::html;

use super::motion::Motion;
use super::shapes::{Leg, arrow, hex, path, px, text, text_width, vessel};
use super::stage::{Looks, Part, Planes, Sprite, Zone};
use crate::model::{CellId, Model, Reader, Value};
use crate::report::drawing::geometry::{Point, point};
use crate::report::drawing::palette::WATER;

const WIDTH: f64 = 52.0;
const TALLEST: f64 = 120.0;
const SHORTEST: f64 = 18.0;
/// The wall above a full jug's water.
const LIP: f64 = 7.0;
/// Where the jugs stand, below the room for an arrow and a change.
const FLOOR: f64 = TALLEST + 46.0;
/// A jug has a tick for each unit if they are at least this far apart.
const FINEST_TICK: f64 = 4.0;

pub struct Jugs<'a> {
    model: &'a Model,
    jugs: Vec<Jug>,
    pitch: f64,
    waters: Looks<CellId>,
}

struct Jug {
    cell: CellId,
    capacity: i64,
    /// The middle of its base.
    foot: Point,
    height: f64,
}

impl Jug {
    fn mouth(&self) -> Point {
        self.foot - point(0.0, self.height + LIP)
    }
}

impl<'a> Jugs<'a> {
    pub fn new(model: &'a Model, jugs: Vec<(CellId, i64)>) -> Self {
        let largest = jugs.iter().map(|&(_, capacity)| capacity).fold(1, i64::max);
        let names = jugs.iter().map(|(cell, _)| text_width(&model.cells[cell.index()].name, 12.0));
        let pitch = names.fold(WIDTH + 8.0, f64::max).max(text_width(&format!("{largest}/{largest}"), 15.0)) + 12.0;
        let jug = |(place, (cell, capacity)): (usize, (CellId, i64))| Jug {
            cell,
            capacity,
            foot: point((place as f64 + 0.5) * pitch, FLOOR),
            height: SHORTEST.max(TALLEST * capacity as f64 / largest as f64),
        };
        Self { model, jugs: jugs.into_iter().enumerate().map(jug).collect(), pitch, waters: Looks::new() }
    }
}

impl Part for Jugs<'_> {
    fn size(&self) -> Point {
        point(self.pitch * self.jugs.len() as f64, FLOOR + 42.0)
    }

    fn backdrop(&self) -> Planes {
        let inside =
            |jug: &Jug| vessel(jug.mouth() - point(WIDTH / 2.0, 0.0), point(WIDTH, jug.height + LIP + 1.0), 5.0);
        let ticks = |jug: &Jug| {
            let unit = jug.height / jug.capacity as f64;
            let units = if unit < FINEST_TICK { 0 } else { jug.capacity };
            (1..=units).map(|level| format!("M{}h9", jug.foot - point(WIDTH / 2.0, unit * level as f64))).join("")
        };
        let walls = self.jugs.iter().map(inside).join("");
        let over = html! {
            (path("vessel", &walls))
            (path("tick", &self.jugs.iter().map(ticks).join("")))
            @for jug in &self.jugs {
                (text(jug.foot + point(0.0, 34.0), 12.0, "middle muted", &self.model.cells[jug.cell.index()].name))
            }
        };
        Planes { under: path("tray", &walls), over }
    }

    fn cells(&self) -> Vec<CellId> {
        self.jugs.iter().map(|jug| jug.cell).collect()
    }

    fn zone(&self, place: usize, _: Value) -> Zone {
        let jug = &self.jugs[place];
        let size = point(self.pitch - 4.0, jug.height + LIP + 48.0);
        Zone { centre: jug.mouth() + point(0.0, size.y / 2.0 - 6.0), size, radius: 8.0 }
    }

    fn sprites(&self, place: usize, value: Option<Value>, out: &mut Vec<Sprite>) {
        let (jug, amount) = (&self.jugs[place], value.and_then(Value::number));
        let water = self.waters.get(jug.cell, || {
            html! { rect x=(1.0 - WIDTH / 2.0) y=(px(-jug.height)) width=(WIDTH - 2.0) height=(px(jug.height)) fill=(hex(WATER)) {} }
        });
        let share = amount.unwrap_or(0) as f64 / jug.capacity.max(1) as f64;
        out.push(Sprite::level(water, jug.foot, point(1.0, share)));
        let reading = html! {
            text.middle y="5" font-size="15" {
                tspan.bold { @if let Some(amount) = amount { (amount) } @else { "?" } }
                tspan.muted { "/" (jug.capacity) }
            }
        };
        out.push(Sprite::face(reading.0.into(), jug.foot + point(0.0, 17.0)));
    }

    fn marks(&self, motion: &Motion) -> Planes {
        let gain = |jug: &Jug| Some(motion.after.cell(jug.cell).number()? - motion.before.cell(jug.cell).number()?);
        let changes = self.jugs.iter().filter_map(|jug| Some((jug, gain(jug).filter(|&gain| gain != 0)?)));
        let changes = changes.sorted_by_key(|&(_, gain)| gain).collect_vec();
        let over = match changes[..] {
            [(from, lost), (to, gained)] if lost == -gained => {
                // Level with the tallest mouth on the way, so that the arrow clears them all.
                let on_the_way =
                    self.jugs.iter().filter(|jug| (jug.foot.x - from.foot.x) * (jug.foot.x - to.foot.x) <= 0.0);
                let top = on_the_way.map(|jug| jug.mouth().y).fold(FLOOR, f64::min) - 4.0;
                let (from, to) = (point(from.foot.x, top), point(to.foot.x, top));
                html! {
                    (arrow(from, &[Leg { to, bow: 15.0f64.copysign(to.x - from.x) }], (0.0, 0.0)))
                    (text((from + to) * 0.5 - point(0.0, 26.0), 14.0, "middle bold accent", &gained.to_string()))
                }
            }
            _ => html! {
                @for (jug, gain) in changes {
                    (text(jug.mouth() - point(0.0, 12.0), 14.0, "middle bold accent", &format!("{gain:+}").replace('-', "−")))
                }
            },
        };
        Planes { under: html! {}, over }
    }
}
