//! What an SVG file or an HTML page shows. The caller words the verdict; the pictures only set it.

use crate::model::{Model, Solution};
use crate::plan::Exploration;

/// One picture or page, under the puzzle's name and `about`.
#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub model: &'a Model,
    pub subject: Subject<'a>,
    /// The verdict in a few words, such as "Solved in 6 moves, the best". May be empty.
    pub headline: &'a str,
    /// What follows the drawing: a reason, a proof, further figures.
    pub paragraphs: &'a [String],
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// The board with its cells labelled, the start, the goal and the rules.
    Puzzle,
    /// A solution, step by step.
    Solution(&'a Solution),
    /// The start and the goal, when there is no solution or the search stopped.
    Unsolved,
    /// The start and the goal beside a proof's short label for each of the model's cells. An empty label is none.
    Proof(&'a [String]),
    /// A chart of positions by depth, and a farthest position.
    Exploration(&'a Exploration),
}

impl Picture<'_> {
    /// What a viewer's tab or title bar calls it.
    pub(super) fn title(&self) -> &str {
        self.model.name.as_deref().unwrap_or("Puzzle")
    }
}
