//! A page on which people play: each case's table and sprites as data, and a script that runs them.
//!
//! The page knows the rules and not the positions, so its size does not depend on the size of the space.

mod pool;
mod rules;
mod scene;
mod terms;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use maud::{Markup, html};
use serde::Serialize;

use self::rules::Rules;
use self::scene::Scene;
use super::{drawing, embed, figure, footer, header, page};
use crate::model::{BlockId, Model};
use crate::plan::{Stopped, Verdict};
use crate::report::picture::Heading;
use crate::report::svg::{Planes, Stage, goal_figure, rule_notes};
use crate::report::text::verdict;
use crate::report::words::plain;
use crate::runtime::{Budget, Limit};
use crate::table::Table;

const SCRIPT: &[&str] = &[
    include_str!("../stage.js"),
    include_str!("terms.js"),
    include_str!("rules.js"),
    include_str!("scene.js"),
    include_str!("gestures.js"),
    include_str!("hints.js"),
    include_str!("game.js"),
    include_str!("input.js"),
    include_str!("levels.js"),
];
/// Hints follow a longer solution only this far.
const MOST_HINTS: usize = 50_000;

/// One case, and what is known of it.
pub struct Level<'a> {
    pub model: &'a Model,
    pub heading: &'a Heading,
    pub case: Option<&'a str>,
    /// `None` if it has no goal.
    pub result: Option<&'a Result<Verdict, Stopped>>,
    /// Whether the page may hold the solution.
    pub hints: bool,
}

/// A level's part of the page.
pub struct Page {
    title: String,
    /// What the list of levels calls it.
    name: String,
    markup: Markup,
}

impl Page {
    pub fn bytes(&self) -> usize {
        self.markup.0.len()
    }
}

/// The script's `Level`.
#[derive(Serialize)]
struct Data {
    rules: Rules,
    scene: Scene,
    record: Option<Record>,
    /// The steps of a solution, as places among the rules' instances.
    hints: Vec<usize>,
}

/// The best solution that is known. Numbers that may not fit the script's are strings.
#[derive(Serialize)]
struct Record {
    moves: usize,
    cost: String,
    score: Option<String>,
    proved: bool,
}

impl Level<'_> {
    pub fn page(&self, budget: &Budget) -> Result<Page, Limit> {
        let (model, stage) = (self.model, Stage::new(self.model));
        let table = Table::of(&lettered(model), budget)?.narrowed(budget)?;
        let rules = Rules::of(model, &table, budget)?;
        let solution = self.result.and_then(verdict::solution);
        let proved = matches!(self.result, Some(Ok(Verdict::Solved { best: true, .. })));
        let steps = solution.filter(|_| self.hints).into_iter().flat_map(|solution| solution.walk(model)).flatten();
        let data = Data {
            hints: steps.take(MOST_HINTS).map(|step| rules.place_of(step.instance)).collect(),
            rules,
            scene: Scene::of(model, &stage, &table.layout, budget)?,
            record: solution.map(|it| Record {
                moves: it.moves(),
                cost: it.cost().to_string(),
                score: it.score().map(|score| score.to_string()),
                proved,
            }),
        };
        let record = match (solution.map(|it| verdict::merit(it.moves() as u64, it.cost(), it.score())), self.result) {
            (Some(merit), _) if proved => format!("Best: {merit}"),
            (Some(merit), _) => format!("Best known: {merit}"),
            (None, Some(Ok(_))) => "There is no solution".into(),
            (None, Some(Err(_))) => "The best is not known".into(),
            (None, None) => "There is no goal".into(),
        };
        let marks = Planes { under: html! {}, over: html! { g #over {} } };
        let markup = html! {
            (header(self.heading, ""))
            #stage { (drawing(stage.size, "The position", stage.around(html! { g #actors {} }, &marks))) }
            span #record { (record) }
            #more {
                @if let Some(goal) = goal_figure(model, &stage) { .figures { (figure(goal)) } }
                details { summary { "The rules as written" } (super::rules(&rule_notes(model))) }
                (footer(model))
            }
            (embed::data("data", &data))
        };
        let title = model.name.as_deref().unwrap_or("Puzzle");
        Ok(Page { title: title.into(), name: plain(self.case.unwrap_or(title)).into(), markup })
    }
}

/// The same puzzle with no two blocks alike, so that its table keeps their letters.
fn lettered(model: &Model) -> Model {
    let mut model = model.clone();
    for (place, block) in model.blocks.iter_mut().enumerate() {
        block.kind = BlockId::new(place);
    }
    model
}

/// Writes a whole page of at least one level. The script puts a level's elements in place of the empty ones here.
pub fn write(out: &mut dyn Write, levels: &[Page], hints: bool) -> io::Result<()> {
    let button = |id: &str, words: &str, key: &str| html! { button id=(id) type="button" title=(key) { (words) } };
    let body = html! {
        header {}
        main {
            noscript { p { "This game needs JavaScript." } }
            .player.game {
                section.viewer aria-label="The game" {
                    #stage {}
                    p #now aria-live="polite" { b #count {} span #record {} span #news {} }
                    .controls {
                        (button("undo", "Undo", "U or Backspace"))
                        (button("restart", "Restart", "R"))
                        @if hints { (button("hint", "Hint", "H")) }
                        span.levels hidden[levels.len() == 1] {
                            select #level aria-label="Level" autocomplete="off" {
                                @for level in levels { option { (level.name) } }
                            }
                            (button("onward", "Next level", "N"))
                        }
                    }
                }
                nav #moves aria-label="The moves that can be made" {}
            }
            #more {}
        }
        @for level in levels { template { (level.markup) } }
        (embed::script(SCRIPT))
    };
    writeln!(out, "{}", page(&levels[0].title, body).0)
}
