//! Moves in words, as people are shown them.

pub(crate) use crate::diagnostic::{is_plain_ascii, plain};
use crate::model::{InstanceId, Model, Position, Step};
pub use crate::notation::{glyph, glyph_rows, off_board_values, position_line};

/// What a solution is scored by, if the puzzle has an objective.
pub fn objective(model: &Model) -> Option<String> {
    let objective = model.objective()?;
    let extreme = if objective.maximize { "highest" } else { "lowest" };
    Some(format!("Score: {}, the {extreme} wins", plain(objective.text.trim())))
}

/// A move for people: its steps' texts, joined by `, `. `steps` must apply, in turn, to `before`.
pub fn move_text(model: &Model, before: &Position, steps: &[InstanceId]) -> String {
    chain_text(model, before, &replayed(model, before, steps))
}

/// As `move_text`, of steps that have been applied already.
pub(super) fn chain_text(model: &Model, before: &Position, chain: &[Step]) -> String {
    let mut text = String::new();
    push_chain(&mut text, model, before, chain, false);
    text
}

/// Adds a move's words to `text`; if `named`, with the name of each instance that its `say` hides. A block that
/// slides on in one direction is given once, with its number of steps.
pub(super) fn push_chain(text: &mut String, model: &Model, before: &Position, chain: &[Step], named: bool) {
    let mut before = before;
    let slides_on =
        |a: &Step, b: &Step| a.instance == b.instance && model.instances[a.instance.index()].slide.is_some();
    for (place, run) in chain.chunk_by(slides_on).enumerate() {
        let said = model.step_text(run[0].instance, before);
        text.extend([if place == 0 { "" } else { ", " }, &plain(&said)]);
        if named && !model.instances[run[0].instance.index()].say.is_empty() {
            let name = model.instance_name(run[0].instance);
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

fn replayed(model: &Model, before: &Position, steps: &[InstanceId]) -> Vec<Step> {
    let mut chain: Vec<Step> = Vec::with_capacity(steps.len());
    for &instance in steps {
        let position = chain.last().map_or(before, |step| &step.position);
        chain.push(model.apply(position, instance).expect("a move holds only steps that apply"));
    }
    chain
}
