//! The few lines that a diagnostic shows, clipped and cleaned.
//!
//! miette prints lines whole and control characters raw, counts columns in bytes, and takes one file to a
//! diagnostic. So it gets this instead of the sources: pieces of any of them, laid end to end, each of which
//! knows where it came from.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::words::printable;
use super::{Label, LineColumn, safe};

/// How many bytes of a long line are kept on either side of a label's start.
const REACH: usize = 100;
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
    pub(super) fn new(labels: &[Label]) -> Self {
        let mut excerpt = Self::default();
        let mut left: Vec<&Label> = labels.iter().collect();
        while let Some(&first) = left.first() {
            let (near, far): (Vec<_>, _) = left.iter().partition(|label| shown_together(first, label));
            excerpt.add(&near);
            left = far;
        }
        excerpt
    }

    /// Adds one piece that shows all these labels, with a line of context on either side.
    fn add(&mut self, labels: &[&Label]) {
        let source = &labels[0].location.source;
        let shown = || labels.iter().map(|label| shown_lines(label));
        let first = shown().map(|lines| lines.start).min().unwrap_or(0).saturating_sub(1);
        let end = shown().map(|lines| lines.end).max().unwrap_or(0) + 1;
        let piece_start = self.text.len();
        // For each character kept: its offset in the source, and here.
        let mut offsets = Vec::new();
        let mut lines = first..first;
        for line in (first..end).map_while(|line| source.line(line)) {
            let focus =
                labels.iter().map(|label| label.location.bytes.start).find(|at| (line.start..=line.end).contains(at));
            let from = focus.filter(|_| line.len() > 2 * REACH).map_or(0, |at| at.saturating_sub(REACH));
            let kept = source.at(from.max(line.start)..line.end.min(from.max(line.start) + 2 * REACH));
            self.text.extend((kept.bytes.start > line.start).then_some('…'));
            for (at, character) in kept.text().char_indices() {
                offsets.push((kept.bytes.start + at, self.text.len()));
                self.text.push(printable(character));
            }
            offsets.push((kept.bytes.end, self.text.len()));
            self.text.extend((kept.bytes.end < line.end).then_some('…'));
            self.text.push('\n');
            lines.end += 1;
        }
        let here = |byte| offsets[offsets.partition_point(|&(at, _)| at <= byte).saturating_sub(1)].1;
        for label in labels {
            let span = here(label.location.bytes.start)..here(label.location.bytes.end);
            let text = Some(super::sentence(&label.text)).filter(|text| !text.is_empty());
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

fn shown_lines(label: &Label) -> Range<usize> {
    let super::Location { source, bytes } = &label.location;
    let first = source.line_of(bytes.start);
    first..(source.line_of(bytes.end) + 1).min(first + MOST_LINES)
}

fn shown_together(a: &Label, b: &Label) -> bool {
    let (lines_a, lines_b) = (shown_lines(a), shown_lines(b));
    let apart = a.location.bytes.start.abs_diff(b.location.bytes.start);
    let clipped_away = lines_a.start == lines_b.start && apart > REACH;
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
