//! The few shapes that everything is drawn from. Users' text enters the markup only through [`text`] and [`inked`].

use std::f64::consts::{FRAC_PI_2, PI};
use std::fmt::{self, Display, Write};

use foldhash::HashSet;
use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::model::{Rgb, Spot};
use crate::report::drawing::geometry::{Point, point};
use crate::report::drawing::palette::{INK, ink_on, mix};
use crate::report::words::plain;

/// A length, to a tenth of a pixel. Adding zero turns `-0` into `0`.
pub fn px(length: f64) -> f64 {
    (length * 10.0).round() / 10.0 + 0.0
}

impl Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", px(self.x), px(self.y))
    }
}

pub fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A piece's edge: its own colour, darkened.
pub fn edge(color: Rgb) -> String {
    hex(mix(color, INK, 0.35))
}

/// About how wide text is. The viewer chooses the font, so this errs on the wide side.
pub fn text_width(text: &str, size: f64) -> f64 {
    plain(text).width() as f64 * size * 0.6
}

/// The font size, up to `largest`, at which text fits a width.
pub fn fitted(text: &str, width: f64, largest: f64) -> f64 {
    largest.min(width / text_width(text, 1.0).max(0.1))
}

/// One line of text, centred on `at` from top to bottom.
pub fn text(at: Point, size: f64, class: &str, words: &str) -> Markup {
    html! { text x=(px(at.x)) y=(px(at.y + size * 0.35)) font-size=(px(size)) class=(class) { (plain(words)) } }
}

/// Text written on something of this colour.
pub fn inked(at: Point, size: f64, on: Rgb, words: &str) -> Markup {
    html! {
        text.middle.bold x=(px(at.x)) y=(px(at.y + size * 0.35)) font-size=(px(size)) style={ "fill:" (hex(ink_on(on))) } {
            (plain(words))
        }
    }
}

/// How a shape is filled: by a class that follows the theme, or in a piece's own colour.
#[derive(Clone, Copy)]
pub enum Paint<'a> {
    Class(&'a str),
    Color(Rgb),
}

pub fn rounded(centre: Point, size: Point, radius: f64, paint: Paint) -> Markup {
    let corner = centre - size * 0.5;
    let (x, y, width, height) = (px(corner.x), px(corner.y), px(size.x), px(size.y));
    match paint {
        Paint::Class(class) => {
            html! { rect x=(x) y=(y) width=(width) height=(height) rx=(px(radius)) class=(class) {} }
        }
        Paint::Color(color) => html! {
            rect x=(x) y=(y) width=(width) height=(height) rx=(px(radius)) fill=(hex(color)) stroke=(edge(color)) {}
        },
    }
}

pub fn circle(centre: Point, radius: f64, class: &str) -> Markup {
    html! { circle cx=(px(centre.x)) cy=(px(centre.y)) r=(px(radius)) class=(class) {} }
}

pub fn path(class: &str, data: &str) -> Markup {
    html! { @if !data.is_empty() { path class=(class) d=(data) {} } }
}

pub fn moved(by: Point, body: Markup) -> Markup {
    html! { @if !body.0.is_empty() { g transform={ "translate(" (by) ")" } { (body) } } }
}

/// Path data for a box.
pub fn push_box(data: &mut String, corner: Point, size: Point) {
    write!(data, "M{corner}h{}v{}h{}z", px(size.x), px(size.y), px(-size.x)).expect("a string takes any text");
}

/// Path data for squares that reach `half` from their centres, joined wherever their spots are neighbours. Stroked in
/// its own colour with round joins it is one rounded shape, so no outline has to be traced.
pub fn merged(squares: &[(Spot, Point)], pitch: f64, half: f64) -> String {
    let spots: HashSet<Spot> = squares.iter().map(|&(spot, _)| spot).collect();
    let (short, long) = (2.0 * half, 2.0 * half + pitch);
    let mut data = String::new();
    for &((row, col), centre) in squares {
        let [east, south, southeast] =
            [(row, col + 1), (row + 1, col), (row + 1, col + 1)].map(|it| spots.contains(&it));
        let sizes: &[Point] = match (east, south) {
            (true, true) if southeast => &[point(long, long)],
            (true, true) => &[point(long, short), point(short, long)],
            (true, false) => &[point(long, short)],
            (false, true) => &[point(short, long)],
            (false, false) => &[point(short, short)],
        };
        for &size in sizes {
            push_box(&mut data, centre - point(half, half), size);
        }
    }
    data
}

/// Path data for a container that is open at the top and has a rounded foot.
pub fn vessel(corner: Point, size: Point, radius: f64) -> String {
    let (wall, floor, r) = (px(size.y - radius), px(size.x - 2.0 * radius), px(radius));
    format!("M{corner}v{wall}q0 {r} {r} {r}h{floor}q{r} 0 {r}-{r}v-{wall}")
}

/// One leg of an arrow. It bows out to the left of its way by `bow`.
#[derive(Clone, Copy)]
pub struct Leg {
    pub to: Point,
    pub bow: f64,
}

/// An arrow from `from` along some legs, which stops short of its two ends by `clear`.
pub fn arrow(from: Point, legs: &[Leg], clear: (f64, f64)) -> Markup {
    let toward = |from: Point, to: Point, distance: f64| from + Point::toward((to - from).angle()) * distance;
    let (mut data, mut at) = (String::new(), from);
    for (place, leg) in legs.iter().enumerate() {
        let left = Point::toward((leg.to - at).angle() - FRAC_PI_2);
        let control = (at + leg.to) * 0.5 + left * (2.0 * leg.bow);
        let last = place + 1 == legs.len();
        let start = if place == 0 { toward(at, control, clear.0) } else { at };
        let tip = if last { toward(leg.to, control, clear.1) } else { leg.to };
        data += &if leg.bow == 0.0 { format!("M{start}L{tip}") } else { format!("M{start}Q{control} {tip}") };
        if last {
            data += &barbs(tip, (control - leg.to).angle());
        }
        at = leg.to;
    }
    haloed("arrow", &data)
}

/// An arrow round a circle. Angles are clockwise from the east.
pub fn arc(centre: Point, radius: f64, from: f64, sweep: f64) -> Markup {
    let [start, tip] = [from, from + sweep].map(|angle| centre + Point::toward(angle) * radius);
    let (is_long, is_clockwise, r) = (u8::from(sweep.abs() > PI), u8::from(sweep > 0.0), px(radius));
    // The barbs lean in as the shaft does.
    let back = from + sweep - (FRAC_PI_2 + 4.0 / radius).copysign(sweep);
    haloed("turn", &format!("M{start}A{r} {r} 0 {is_long} {is_clockwise} {tip}{}", barbs(tip, back)))
}

/// Path data for the head of an arrow whose shaft lies at this angle from its tip.
fn barbs(tip: Point, back: f64) -> String {
    let barb = |turn: f64| tip + Point::toward(back + turn) * 8.0;
    format!("M{}L{tip}L{}", barb(0.6), barb(-0.6))
}

fn haloed(class: &str, data: &str) -> Markup {
    html! { (path(&format!("{class} haloed"), data)) (path(class, data)) }
}
