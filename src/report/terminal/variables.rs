//! Jugs as gauges, tokens in their places, and the other variables with their values.

use std::fmt::Write;

use super::ink::{self, Style};
use super::{Frame, Painter};
use crate::model::{CellId, Value};
use crate::report::drawing::palette::WATER;
use crate::report::drawing::variables::{Readout, TokenSet};

/// The largest jug's gauge has one column for each unit, up to this many.
const LONGEST_GAUGE: i64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Each on a line of its own, aligned, with changes marked.
    Stacked,
    /// All on one line, so that a long solution stays short in a pipe.
    Inline,
}

impl Painter<'_> {
    pub(super) fn draw_variables(&self, out: &mut String, frame: Frame, form: Form) {
        let start = out.len();
        let column = if form == Form::Stacked { self.name_column() } else { 0 };
        let begin = |out: &mut String, name: &str, colon: &str| {
            match form {
                Form::Inline if out.len() > start => out.push_str(" | "),
                Form::Stacked if out.len() > start => {
                    ink::end_line(out);
                    out.push(' ');
                }
                _ => out.push(' '),
            }
            out.push_str(name);
            match form {
                Form::Inline => out.push_str(colon),
                Form::Stacked => ink::pad(out, column + 1 - ink::width(name)),
            }
        };
        let largest = self.variables.jugs.iter().map(|&(_, capacity)| capacity).fold(1, i64::max);
        for &(jug, capacity) in &self.variables.jugs {
            begin(out, self.name(jug), "");
            self.draw_jug(out, frame, form, (jug, capacity), largest);
        }
        for set in &self.variables.token_sets {
            let any_free = set.tokens.iter().any(|token| frame.value(token.cell).is_none());
            for place in set.places.values().map(Some).chain(any_free.then_some(None)) {
                begin(out, &place.map_or("?".into(), |place| self.model.value_name(place)), ":");
                self.draw_place(out, frame, form, set, place);
            }
        }
        for Readout { name, cells } in &self.variables.readouts {
            begin(out, name, "");
            for &cell in cells {
                self.word(out, frame, form, cell, |out| self.draw_value(out, frame, cell));
            }
        }
        if out.len() > start {
            ink::end_line(out);
        }
    }

    fn name(&self, cell: CellId) -> &str {
        &self.model.cells[cell.index()].name
    }

    fn name_column(&self) -> usize {
        let jugs = self.variables.jugs.iter().map(|&(jug, _)| ink::width(self.name(jug)));
        let places = self.variables.token_sets.iter().flat_map(|set| set.places.values());
        let readouts = self.variables.readouts.iter().map(|readout| ink::width(readout.name));
        jugs.chain(places.map(|place| ink::width(&self.model.value_name(place)))).chain(readouts).fold(1, usize::max)
    }

    /// Adds a space and a word about a cell, marked if the cell has changed.
    fn word(&self, out: &mut String, frame: Frame, form: Form, cell: CellId, draw: impl FnOnce(&mut String)) {
        out.push(' ');
        if form == Form::Stacked && frame.changed(cell) { self.ink.slot(out, true, draw) } else { draw(out) }
    }

    fn draw_value(&self, out: &mut String, frame: Frame, cell: CellId) {
        match frame.value(cell) {
            None => self.ink.push(out, "?", || Style::Dim),
            Some(value @ Value::Piece(_)) => {
                self.ink.push(out, &self.model.value_name(value), || ink::written_in(self.palette.of(value)));
            }
            Some(value) => self.ink.push(out, &self.model.value_name(value), || Style::Bold),
        }
    }

    fn draw_jug(&self, out: &mut String, frame: Frame, form: Form, (jug, capacity): (CellId, i64), largest: i64) {
        // In a pipe, a gauge too coarse to count is not worth its bytes.
        if form == Form::Stacked || largest <= LONGEST_GAUGE {
            let amount = frame.value(jug).and_then(Value::number).unwrap_or(0);
            let longest = largest.min(LONGEST_GAUGE);
            let columns = |units: i64| ((units * longest + largest - 1) / largest) as usize;
            // Only a full jug looks full, and only an empty one looks empty.
            let full = columns(amount).min(columns(capacity) - usize::from(amount < capacity && columns(capacity) > 1));
            out.push(' ');
            self.ink.push(out, &"█".repeat(full), || ink::written_in(WATER));
            self.ink.push(out, &"░".repeat(columns(capacity) - full), || Style::Dim);
            if form == Form::Stacked {
                ink::pad(out, longest as usize - columns(capacity));
            }
        }
        self.word(out, frame, form, jug, |out| {
            self.draw_value(out, frame, jug);
            write!(out, "/{capacity}").expect("a string takes any text");
        });
    }

    /// The tokens in one place. A run of a numbered group's members names the group once: `disc 0 1 4`.
    fn draw_place(&self, out: &mut String, frame: Frame, form: Form, set: &TokenSet, place: Option<Value>) {
        let mut last_group = None;
        for token in set.tokens.iter().filter(|token| frame.value(token.cell) == place) {
            let group = token.member.map(|member| member.group);
            if let Some(name) = group.filter(|_| group != last_group) {
                let unmarked = Frame { before: None, ..frame };
                self.word(out, unmarked, form, token.cell, |out| self.ink.push(out, name, || Style::Dim));
            }
            last_group = group;
            self.word(out, frame, form, token.cell, |out| match token.member {
                Some(member) => self.ink.push(out, &member.index.to_string(), || Style::Bold),
                None => self.ink.push(out, self.name(token.cell), || Style::Bold),
            });
        }
    }
}
