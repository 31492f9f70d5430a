//! Moves in words, as people are shown them.

pub(crate) use crate::diagnostic::{is_plain_ascii, plain};
use crate::model::{InstanceId, Model, Position, Step};
pub use crate::notation::{glyph, glyph_rows, off_board_values, position_line};
use crate::notation::{runs, turn_caption};

/// What a solution is scored by, if the puzzle has an objective.
pub fn objective(model: &Model) -> Option<String> {
    let objective = model.objective()?;
    let extreme = if objective.maximize { "highest" } else { "lowest" };
    Some(format!("Score: {}, the {extreme} wins", plain(objective.text.trim())))
}

/// Who a move's words are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    /// Someone who looks at a picture, and knows `F -1` as `F'`.
    Viewer,
    /// The library's caller, who gets each step's `say` or else its name.
    Caller,
    /// `verify`, which also gets the name that a `say` hides, in brackets.
    Verifier,
}

/// A move as the library words it: its steps' texts, joined by `, `. `steps` must apply, in turn, to `before`.
pub fn move_text(model: &Model, before: &Position, steps: &[InstanceId]) -> String {
    let mut text = String::new();
    push_move(&mut text, model, before, &replayed(model, before, steps), Audience::Caller);
    text
}

/// What a picture calls a move.
pub(super) fn caption(model: &Model, before: &Position, chain: &[Step]) -> String {
    let mut text = String::new();
    push_move(&mut text, model, before, chain, Audience::Viewer);
    text
}

/// Adds a move's words to `text`. A block that slides on in one direction is given once, with its number of steps.
pub(super) fn push_move(text: &mut String, model: &Model, before: &Position, chain: &[Step], audience: Audience) {
    let mut before = before;
    for (place, run) in runs(model, chain).enumerate() {
        let id = run[0].instance;
        let turn = if audience == Audience::Viewer { turn_caption(model, id) } else { None };
        let said = turn.unwrap_or_else(|| model.step_text(id, before));
        text.extend([if place == 0 { "" } else { ", " }, &plain(&said)]);
        if audience == Audience::Verifier && !model.instances[id.index()].say.is_empty() {
            let name = model.instance_name(id);
            if name != said {
                text.extend([" [", &plain(&name), "]"]);
            }
        }
        if run.len() > 1 {
            *text += &format!(" {}", run.len());
        }
        before = &run[run.len() - 1].position;
    }
}

/// The steps that some instances make in turn.
pub(super) fn replayed(model: &Model, before: &Position, steps: &[InstanceId]) -> Vec<Step> {
    let mut chain: Vec<Step> = Vec::with_capacity(steps.len());
    for &instance in steps {
        let position = chain.last().map_or(before, |step| &step.position);
        chain.push(model.apply(position, instance).expect("a move holds only steps that apply"));
    }
    chain
}
