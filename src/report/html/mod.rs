//! Pictures as one self-contained page: a player for a solution, a game, and the SVG's figures for anything else.

mod embed;
pub mod game;
mod player;
mod reel;

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::drawing::geometry::Point;
use super::picture::{Heading, Picture, Subject};
use super::svg::{self, Figure, Note, Stage, figures, notes, px};
use super::words::plain;
use crate::diagnostic::grouped;
use crate::model::Model;

const STYLE: &str = include_str!("page.css");
/// An exploration's table is left out if it would have more rows than this.
const MOST_ROWS: usize = 1000;

/// Writes a whole page.
pub fn write(out: &mut dyn Write, picture: &Picture) -> io::Result<()> {
    let (model, stage) = (picture.model, Stage::new(picture.model));
    let body = html! {
        (header(picture.heading, picture.headline))
        main {
            @match picture.subject {
                Subject::Solution(solution) => (player::player(model, &stage, solution)),
                _ => .figures { @for figure in figures(picture, &stage) { (self::figure(figure)) } },
            }
            @for paragraph in picture.paragraphs { p { (plain(paragraph)) } }
            (rules(&notes(picture)))
            @if let Subject::Exploration(found) = picture.subject { (depths(&found.by_depth)) }
        }
        (footer(model))
    };
    writeln!(out, "{}", page(picture.heading.name(), body).0)
}

fn page(title: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (plain(title)) }
                link rel="icon" href="data:,";
                style { (PreEscaped(svg::STYLE)) (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    }
}

fn header(heading: &Heading, headline: &str) -> Markup {
    html! {
        header {
            h1 { (plain(heading.name())) }
            @if let Some(about) = &heading.about { p.about { (plain(about)) } }
            @for line in &heading.terms { p.terms { (plain(line)) } }
            @if !headline.is_empty() { p.headline { (plain(headline)) } }
        }
    }
}

fn footer(model: &Model) -> Markup {
    html! { @if let Some(source) = &model.source { footer { "Source: " (plain(source)) } } }
}

/// A drawing that shrinks to fit the page, and grows only so far.
fn drawing(size: Point, label: &str, body: Markup) -> Markup {
    html! {
        svg viewBox={ "0 0 " (size) } role="img" aria-label=(plain(label)) style={ "--width:" (px(size.x)) "px" } { (body) }
    }
}

fn figure(figure: Figure) -> Markup {
    html! {
        figure {
            figcaption { (plain(&figure.caption)) }
            (drawing(figure.size, &figure.caption, figure.body))
            @if let Some((size, body)) = figure.narrow { .narrow { (drawing(size, &figure.caption, body)) } }
        }
    }
}

fn rules(notes: &[Note]) -> Markup {
    html! {
        @if !notes.is_empty() {
            dl {
                @for note in notes {
                    dt { (plain(&note.name)) }
                    dd { pre { @for line in textwrap::dedent(note.code).trim().lines() { (plain(line)) "\n" } } }
                }
            }
        }
    }
}

fn depths(counts: &[u64]) -> Markup {
    html! {
        @if counts.len() <= MOST_ROWS {
            details {
                summary { "The figures" }
                table {
                    tr { th { "depth" } th { "positions" } }
                    @for (depth, &count) in counts.iter().enumerate() { tr { td { (depth) } td { (grouped(count)) } } }
                }
            }
        }
    }
}
