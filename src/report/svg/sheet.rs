//! Sets a title, figures and text one under another on a white sheet.

use maud::{Markup, html};

use super::figures::{Figure, Note};
use super::shapes::{Paint, moved, px, rounded, text, text_width};
use crate::report::drawing::geometry::{Point, point};
use crate::report::picture::Picture;
use crate::report::words::plain;

const MARGIN: f64 = 28.0;
const GUTTER: Point = point(40.0, 38.0);
/// Between a figure and the edge of its card, which stands in the gutter.
const PADDING: f64 = 13.0;
const NARROWEST: f64 = 480.0;
/// Prose is hard to read in longer lines.
const WIDEST_PROSE: f64 = 900.0;
const CAPTION: f64 = 14.0;
const NARROWEST_CAPTION: f64 = 130.0;
const MOST_CAPTION_LINES: usize = 4;
/// The shape of a slide.
const ASPECT: f64 = 16.0 / 9.0;

struct Sheet {
    width: f64,
    /// How far down it has been filled.
    top: f64,
    body: String,
}

/// The whole drawing, and its size.
pub fn lay_out(picture: &Picture, figures: &[Figure], notes: &[Note]) -> (Markup, Point) {
    let rows: Vec<_> = figures.chunks(columns(figures)).collect();
    let width = rows
        .iter()
        .map(|row| row.iter().map(|it| slot(it) + GUTTER.x).sum::<f64>() - GUTTER.x + 2.0 * PADDING)
        .fold(NARROWEST, f64::max);
    let mut sheet = Sheet { width, top: 0.0, body: String::new() };
    // A wide sheet is seen from afar, so its heading grows with it.
    let scale = (width / 1000.0).clamp(1.0, 2.5);
    sheet.prose(&picture.heading.title, 25.0 * scale, "bold");
    sheet.prose(picture.heading.about.as_deref().unwrap_or_default(), 14.0 * scale, "muted");
    picture.heading.terms.iter().for_each(|line| sheet.prose(line, 14.0 * scale, ""));
    sheet.prose(picture.headline, 16.0 * scale, "bold");
    sheet.top += 10.0 * scale;
    rows.into_iter().for_each(|row| sheet.row(row));
    picture.paragraphs.iter().for_each(|paragraph| sheet.prose(paragraph, 14.0 * scale, ""));
    notes.iter().for_each(|note| sheet.note(note));
    (moved(point(MARGIN, MARGIN), maud::PreEscaped(sheet.body)), point(width + 2.0 * MARGIN, sheet.top + 1.5 * MARGIN))
}

fn slot(figure: &Figure) -> f64 {
    figure.size.x.max(NARROWEST_CAPTION)
}

/// The number of columns that comes nearest to a slide's shape and leaves the fewest gaps in the last row.
fn columns(figures: &[Figure]) -> usize {
    let count = figures.len();
    let Some(last) = figures.last().filter(|_| count > 3) else { return count.max(1) };
    let ugliness = |columns: usize| {
        let rows = count.div_ceil(columns);
        let aspect = (slot(last) + GUTTER.x) * columns as f64 / ((last.size.y + 65.0) * rows as f64 + 110.0);
        (aspect / ASPECT).ln().abs() + 2.0 * (rows * columns - count) as f64 / count as f64
    };
    (1..=count).min_by(|&a, &b| ugliness(a).total_cmp(&ugliness(b))).unwrap_or(1)
}

/// Breaks text into lines. Running text is narrower than `text_width` allows for a lone word.
fn wrapped(words: &str, width: f64, size: f64) -> Vec<String> {
    let columns = (width / (size * 0.53)) as usize;
    textwrap::wrap(plain(words).trim(), columns.max(1)).into_iter().map(Into::into).collect()
}

impl Sheet {
    fn line(&mut self, words: &str, size: f64, class: &str) {
        self.body += &text(point(0.0, self.top + size * 0.6), size, class, words).0;
        self.top += size * 1.4;
    }

    fn prose(&mut self, words: &str, size: f64, class: &str) {
        for paragraph in words.replace('\r', "").split("\n\n").filter(|paragraph| !paragraph.trim().is_empty()) {
            let width = self.width.min(WIDEST_PROSE * size / 14.0);
            wrapped(paragraph, width, size).iter().for_each(|line| self.line(line, size, class));
            self.top += size * 0.35;
        }
    }

    fn note(&mut self, note: &Note) {
        wrapped(&note.name, self.width, 13.0).iter().for_each(|line| self.line(line, 13.0, "bold"));
        let columns = (self.width / text_width("m", 12.5)) as usize - 1;
        for line in textwrap::dedent(note.code).trim().lines() {
            let options = textwrap::Options::new(columns).subsequent_indent("    ");
            textwrap::wrap(&plain(line), options).iter().for_each(|line| self.line(line, 12.5, "code muted"));
        }
        self.top += 8.0;
    }

    fn row(&mut self, figures: &[Figure]) {
        let captions: Vec<_> = figures.iter().map(caption).collect();
        let heading = captions.iter().map(Vec::len).fold(1, usize::max) as f64 * CAPTION * 1.25 + 6.0;
        let height = heading + figures.iter().map(|figure| figure.size.y).fold(0.0, f64::max);
        let mut left = PADDING;
        for (figure, lines) in figures.iter().zip(captions) {
            let inside = point(slot(figure), height);
            let body = html! {
                (rounded(inside * 0.5, inside + point(PADDING, PADDING) * 2.0, 10.0, Paint::Class("card")))
                @for (place, line) in lines.iter().enumerate() {
                    @let number = figure.number.filter(|_| place == 0).map(|number| format!("{number}."));
                    text x="0" y=(px(CAPTION * (0.9 + 1.25 * place as f64))) font-size=(CAPTION) .bold[figure.number.is_none()] {
                        @match number.as_deref().and_then(|number| Some((number, line.strip_prefix(number)?))) {
                            Some((number, rest)) => { tspan.bold.accent { (number) } (rest) }
                            None => (line),
                        }
                    }
                }
                (moved(point((inside.x - figure.size.x) / 2.0, heading), figure.body.clone()))
            };
            self.body += &moved(point(left, self.top + PADDING), body).0;
            left += slot(figure) + GUTTER.x;
        }
        self.top += height + GUTTER.y;
    }
}

fn caption(figure: &Figure) -> Vec<String> {
    let number = figure.number.map_or(String::new(), |number| format!("{number}. "));
    let mut lines = wrapped(&(number + &figure.caption), slot(figure) + PADDING, CAPTION);
    if lines.len() > MOST_CAPTION_LINES {
        lines.truncate(MOST_CAPTION_LINES);
        lines[MOST_CAPTION_LINES - 1] += " …";
    }
    lines
}
