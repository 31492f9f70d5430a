//! A solution step by step: side by side on a terminal, and one move under another in a pipe.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::variables::Form;
use super::{Frame, Painter};
use crate::diagnostic::grouped;
use crate::model::{Position, Solution};
use crate::report::drawing::{Move, Moves, View, left_out};
use crate::report::words::{Audience, caption, push_move};

/// A terminal shows a solution of up to this many moves whole, and `KEPT` moves of a longer one.
const MOST_MOVES: usize = 150;
const KEPT: usize = 36;
/// Bytes gathered for each write to a pipe.
const CHUNK: usize = 1 << 16;

impl Painter<'_> {
    /// The start and every move with the position that it leads to. Buffers its own writes.
    pub fn solution(&self, out: &mut dyn Write, solution: &Solution) -> io::Result<()> {
        if !self.layers.is_empty() {
            writeln!(out, "{}\n", self.key().join("\n"))?;
        }
        if self.screen.width.is_some() { self.side_by_side(out, solution) } else { self.in_full(out, solution) }
    }

    fn side_by_side(&self, out: &mut dyn Write, solution: &Solution) -> io::Result<()> {
        let left_out = left_out(solution.moves(), MOST_MOVES, KEPT);
        let mut first = vec![("Start".to_owned(), self.position(solution.start(), None))];
        let mut last = Vec::new();
        let mut moves = Moves::of(self.model, solution);
        while let Some(Move { number, before, chain, after }) = moves.next() {
            if !left_out.contains(&number) {
                let title = format!("{number}. {}", caption(self.model, before, chain));
                let panels = if left_out.is_empty() || number < left_out.start { &mut first } else { &mut last };
                panels.push((title, self.position(after, Some(before))));
            }
        }
        let laid_out = |panels: Vec<(String, Vec<String>)>| {
            let (titles, drawings): (Vec<_>, Vec<_>) = panels.into_iter().unzip();
            self.beside(&titles.iter().map(String::as_str).zip(drawings).collect::<Vec<_>>()).join("\n") + "\n"
        };
        let mut text = laid_out(first);
        if !left_out.is_empty() {
            let count = grouped(left_out.len());
            text += &format!("\n… {count} moves are left out. To see them all, add `| less` or `-o FILE`.\n\n");
            text += &laid_out(last);
        }
        out.write_all(text.as_bytes())
    }

    /// The form that `verify` reads back. Only a move's line begins with a digit: every drawn line is indented.
    fn in_full(&self, out: &mut dyn Write, solution: &Solution) -> io::Result<()> {
        let mut text = "Start\n".to_owned();
        let (mut values, mut drawn) = (View::new(), String::new());
        let mut draw = |text: &mut String, position: &Position, before: Option<&Position>| {
            values.clear();
            values.extend(position.values().iter().copied().map(Some));
            drawn.clear();
            let frame = Frame { values: &values, before, is_goal: false };
            self.draw_board(&mut drawn, frame);
            self.draw_variables(&mut drawn, frame, Form::Inline);
            for line in drawn.split_inclusive('\n') {
                text.extend([if line == "\n" { "" } else { "  " }, line]);
            }
        };
        draw(&mut text, solution.start(), None);
        let gap = if self.model.board.is_some() { "\n" } else { "" };
        let mut moves = Moves::of(self.model, solution);
        while let Some(Move { number, before, chain, after }) = moves.next() {
            write!(text, "{gap}{number}. ").expect("a string takes any text");
            push_move(&mut text, self.model, before, chain, Audience::Verifier);
            text.push('\n');
            draw(&mut text, after, Some(before));
            if text.len() >= CHUNK {
                out.write_all(text.as_bytes())?;
                text.clear();
            }
        }
        out.write_all(text.as_bytes())
    }
}
