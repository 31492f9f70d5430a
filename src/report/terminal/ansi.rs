//! Styles as a terminal's escape codes.

use std::fmt::Write;

use anstyle::RgbColor;

use super::ink::Style;
use crate::model::Rgb;
use crate::report::drawing::palette::ink_on;

pub fn push(out: &mut String, text: &str, style: Style) {
    let plain = anstyle::Style::new();
    let codes = match style {
        Style::Plain => plain,
        Style::Dim => plain.dimmed(),
        Style::Bold => plain.bold(),
        Style::Colored(color) => plain.bold().fg_color(Some(nearest(color))),
        Style::Filled(color) => plain.bold().bg_color(Some(nearest(color))).fg_color(Some(nearest(ink_on(color)))),
    };
    write!(out, "{codes}{text}{codes:#}").expect("a string takes any text");
}

/// The nearest of the 256 colours that every terminal has.
fn nearest([red, green, blue]: Rgb) -> anstyle::Color {
    anstyle_lossy::rgb_to_xterm(RgbColor(red, green, blue)).into()
}
