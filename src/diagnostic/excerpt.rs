//! The few lines that a diagnostic shows, clipped and cleaned.
//!
//! miette prints lines whole and control characters raw, counts columns in bytes, and takes one file to a
//! diagnostic. So it gets this instead of the sources: pieces of any of them, laid end to end, each of which
//! knows where it came from.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::words::printable;
use super::{Label, LineColumn, safe};

/// How many columns of a long line are kept, where no terminal says.
const ROOM: usize = 200;
/// The columns that miette takes beside a line's number, with those for a label of several lines.
const MARGIN: usize = 8;
/// The columns that it takes between the middle of a label and its words.
const LEADER: usize = 4;
/// How many lines of one label are shown.
const MOST_LINES: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Excerpt {
    text: String,
    pieces: Vec<Piece>,
    pub(super) labels: Vec<LabeledSpan>,
    /// Where each label really starts.
    starts: Vec<LineColumn>,
}

#[derive(Clone, Debug)]
struct Piece {
    name: String,
    bytes: Range<usize>,
    lines: Range<usize>,
}

impl Excerpt {
    /// Its lines and its labels' words fit a terminal of so many `columns`.
    pub(super) fn new(labels: &[Label], columns: Option<usize>) -> Self {
        let last_line = labels.iter().map(|label| shown_lines(label).end + 1).max().unwrap_or(1);
        let room = columns.map_or(ROOM, |columns| columns - MARGIN - last_line.to_string().len());
        let mut excerpt = Self::default();
        let mut left: Vec<&Label> = labels.iter().collect();
        while let Some(&first) = left.first() {
            let (near, far): (Vec<_>, _) = left.iter().partition(|label| shown_together(first, label, room));
            excerpt.add(&near, room, columns.is_some());
            left = far;
        }
        excerpt
    }

    /// Adds one piece that shows all these labels, with a line of context on either side.
    fn add(&mut self, labels: &[&Label], room: usize, wrap: bool) {
        let source = &labels[0].location.source;
        let shown = || labels.iter().map(|label| shown_lines(label));
        let first = shown().map(|lines| lines.start).min().unwrap_or(0).saturating_sub(1);
        let end = shown().map(|lines| lines.end).max().unwrap_or(0) + 1;
        let piece_start = self.text.len();
        // For each character kept: its offset in the source, and here.
        let mut offsets = Vec::new();
        let mut lines = first..first;
        for line in (first..end).map_while(|line| source.line(line)) {
            let starts = labels.iter().map(|label| label.location.bytes.start);
            let focus = starts.filter(|at| (line.start..=line.end).contains(at)).min().unwrap_or(line.start);
            let kept = source.at(window(source.text(), line.clone(), focus, room));
            if kept.bytes.start > line.start {
                self.text.push('…');
            }
            for (at, character) in kept.text().char_indices() {
                offsets.push((kept.bytes.start + at, self.text.len()));
                self.text.push(printable(character));
            }
            offsets.push((kept.bytes.end, self.text.len()));
            if kept.bytes.end < line.end {
                self.text.push('…');
            }
            self.text.push('\n');
            lines.end += 1;
        }
        let here = |byte| offsets[offsets.partition_point(|&(at, _)| at <= byte).saturating_sub(1)].1;
        for label in labels {
            let span = here(label.location.bytes.start)..here(label.location.bytes.end);
            let mut text = super::sentence(&label.text);
            if wrap {
                let column = |at: usize| self.text[..at].rsplit('\n').next().map_or(0, UnicodeWidthStr::width);
                let middle = column(span.start).midpoint(column(span.end));
                text = textwrap::fill(&text, room.saturating_sub(middle + LEADER).max(MARGIN));
            }
            let text = Some(text).filter(|text| !text.is_empty());
            let new =
                if self.labels.is_empty() { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            self.labels.push(new(text, span));
            self.starts.push(label.location.start());
        }
        self.pieces.push(Piece { name: safe(source.name()).into(), bytes: piece_start..self.text.len(), lines });
        // Keeps a label at the start of the next piece from touching this one.
        self.text.push('\n');
    }
}

/// The part of a line that fits in `room` columns, with `focus` far enough to the left for some words under it.
fn window(text: &str, line: Range<usize>, focus: usize, room: usize) -> Range<usize> {
    let (before, after) = (&text[line.start..focus], &text[focus..line.end]);
    let mut start = line.start;
    if fitting(before.chars(), room * 2 / 3) < before.len() {
        start = focus - fitting(before.chars().rev(), room / 3);
    }
    let ellipses = if fitting(text[start..line.end].chars(), room) == line.end - line.start { 0 } else { 2 };
    start..focus + fitting(after.chars(), room.saturating_sub(ellipses + text[start..focus].width()))
}

/// How many bytes of these characters fit in so many columns. Each counts for one at least, to bound the bytes too.
fn fitting(characters: impl Iterator<Item = char>, mut columns: usize) -> usize {
    let mut bytes = 0;
    for character in characters {
        let Some(left) = columns.checked_sub(character.width().unwrap_or(1).max(1)) else { break };
        (columns, bytes) = (left, bytes + character.len_utf8());
    }
    bytes
}

fn shown_lines(label: &Label) -> Range<usize> {
    let super::Location { source, bytes } = &label.location;
    let first = source.line_of(bytes.start);
    first..(source.line_of(bytes.end) + 1).min(first + MOST_LINES)
}

fn shown_together(a: &Label, b: &Label, room: usize) -> bool {
    let (lines_a, lines_b) = (shown_lines(a), shown_lines(b));
    let apart = a.location.bytes.start.abs_diff(b.location.bytes.start);
    let clipped_away = lines_a.start == lines_b.start && apart > room / 4;
    a.location.source.is(&b.location.source)
        && lines_a.start <= lines_b.end + 2
        && lines_b.start <= lines_a.end + 2
        && !clipped_away
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds =
            |piece: &&Piece| piece.bytes.start <= span.offset() && span.offset() + span.len() <= piece.bytes.end;
        let piece = self.pieces.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        // miette asks for a label without context to learn the line and column for its heading.
        let label = self.labels.iter().position(|label| label.inner() == span).filter(|_| lines_before == 0);
        let (bytes, line, column) = match label.map(|label| self.starts[label]) {
            Some(start) => (span.offset()..span.offset() + span.len(), start.line - 1, start.column - 1),
            None => (piece.bytes.clone(), piece.lines.start, 0),
        };
        let data = &self.text.as_bytes()[bytes.clone()];
        Ok(Box::new(MietteSpanContents::new_named(
            piece.name.clone(),
            data,
            bytes.into(),
            line,
            column,
            piece.lines.len(),
        )))
    }
}
