//! The markup of the player: the stage, its controls, and the list of moves.

use maud::{Markup, html};

use super::reel::Reel;
use super::{drawing, embed};
use crate::diagnostic::grouped;
use crate::model::{Model, Solution};
use crate::report::drawing::{Move, Moves, left_out, view};
use crate::report::svg::{Planes, Stage};
use crate::report::words::caption;

const SCRIPT: &[&str] = &[include_str!("stage.js"), include_str!("player.js")];
/// A browser would choke on a page of more moves than this, so the middle of a longer solution is left out.
const MOST_MOVES: usize = 50_000;
/// The list is cut into runs of this many moves, which the browser lays out only when they come into view.
const RUN: usize = 100;

pub fn player(model: &Model, stage: &Stage, solution: &Solution) -> Markup {
    let left_out = left_out(solution.moves(), MOST_MOVES, MOST_MOVES);
    let mut reel = Reel::new(model, stage);
    reel.cut_to(solution.start());
    let mut entries = vec![(0, "Start".to_owned())];
    let mut moves = Moves::of(model, solution);
    while let Some(Move { number, before, chain, after }) = moves.next() {
        if !left_out.contains(&number) {
            reel.add_move(before, chain);
            entries.push((number, caption(model, before, chain)));
        } else if number + 1 == left_out.end {
            reel.cut_to(after);
            entries.push((number, format!("… after {} moves that are left out", grouped(left_out.len()))));
        }
    }

    // The start is drawn in full, for a viewer that runs no script.
    let sprites = html! { g #actors { (stage.cast(&view(solution.start()))) } };
    let marks = Planes { under: html! { g #under {} }, over: html! { g #over {} } };
    html! {
        .player {
            section.viewer aria-label="The position" {
                #stage { (drawing(stage.size, "The position after the current move", stage.around(sprites, &marks))) }
                p #now aria-live="polite" { "Start" }
                input #slider type="range" min="0" max=(entries.len() - 1) value="0" autocomplete="off" aria-label="Move";
                .controls {
                    (button("first", "First (Home)", "M6 5h2v14H6zM19 5v14L9 12z"))
                    (button("back", "Back (←)", "M15.5 4.5 8 12l7.5 7.5L17.3 17.7 11.6 12l5.7-5.7z"))
                    button #play type="button" aria-label="Play (space)" title="Play (space)" aria-pressed="false" {
                        svg viewBox="0 0 24 24" aria-hidden="true" {
                            path.stopped d="M8 4.5v15L20 12z" {}
                            path.playing d="M6.5 5h4v14h-4zM13.5 5h4v14h-4z" {}
                        }
                    }
                    (button("next", "Next (→)", "M8.5 4.5 16 12l-7.5 7.5-1.8-1.8 5.7-5.7-5.7-5.7z"))
                    (button("last", "Last (End)", "M16 5h2v14h-2zM5 5v14l10-7z"))
                    select #speed aria-label="Speed" {
                        option value="0.5" { "½×" }
                        option value="1" selected { "1×" }
                        @for speed in [2, 4, 16] { option value=(speed) { (speed) "×" } }
                    }
                }
            }
            nav #moves aria-label="The moves" data-total=(solution.moves()) {
                @for run in entries.chunks(RUN) {
                    ol { @for (number, words) in run { li value=(number) { (words) } } }
                }
            }
        }
        (reel.markup())
        (embed::script(SCRIPT))
    }
}

fn button(id: &str, label: &str, icon: &str) -> Markup {
    html! {
        button id=(id) type="button" aria-label=(label) title=(label) {
            svg viewBox="0 0 24 24" aria-hidden="true" { path d=(icon) {} }
        }
    }
}
