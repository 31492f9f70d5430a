//! Random specs for the property tests. Each is valid by construction, and the same for a seed on every run.
//!
//! Rules drawn blindly mostly give a space that is trivial or huge, and a goal that is out of reach. So a theme
//! drafts the rules, the plain interpreter walks them, and the goal is written from a position that it found.

mod blocks;
mod board;
mod counters;
mod dice;
mod draft;
mod expression;
mod goal;
mod mixed;
mod pegs;
mod permutations;
mod pushers;
#[cfg(test)]
mod tests;
mod toggles;
mod wide;

use std::collections::HashSet;

use self::dice::Dice;
use self::draft::Draft;
use crate::diagnostic::Source;
use crate::model::{Model, Position};
use crate::spec::Document;

/// Enough for every order of seven pieces. A goal that names a block can multiply it a few times.
const MOST_POSITIONS: usize = 5040;

/// A theme's own specs are mostly plain, since a cost or a forbid makes most fast paths decline.
const THEMED_TWISTS: u32 = 8;

type Theme = fn(&mut Dice) -> Draft;

/// A spec that may draw on any part of the language.
pub fn random_spec(seed: u64) -> String {
    const THEMES: [Theme; 7] =
        [pegs::draft, toggles::draft, counters::draft, permutations::draft, pushers::draft, blocks::draft, wide::draft];
    let mut dice = Dice::new(seed);
    let theme = if dice.chance(45) { mixed::draft } else { dice.pick(&THEMES) };
    generate(dice, theme, 25)
}

/// Jumps on cells of two or three values, spelled as patterns or as effects.
pub fn pegs(seed: u64) -> String {
    generate(Dice::new(seed), pegs::draft, THEMED_TWISTS)
}

/// Presses that advance cells of two to four values.
pub fn toggles(seed: u64) -> String {
    generate(Dice::new(seed), toggles::draft, THEMED_TWISTS)
}

/// Jugs, towers and other numbers, with no board.
pub fn counters(seed: u64) -> String {
    generate(Dice::new(seed), counters::draft, THEMED_TWISTS)
}

/// Moves that only rearrange up to eight cells.
pub fn permutations(seed: u64) -> String {
    generate(Dice::new(seed), permutations::draft, THEMED_TWISTS)
}

/// A few pieces that walk, push or leap on a larger board.
pub fn pushers(seed: u64) -> String {
    generate(Dice::new(seed), pushers::draft, THEMED_TWISTS)
}

/// Rigid blocks, under either metric.
pub fn blocks(seed: u64) -> String {
    generate(Dice::new(seed), blocks::draft, THEMED_TWISTS)
}

/// Few positions, each wider than 64 bits and often wider than 128.
pub fn wide(seed: u64) -> String {
    generate(Dice::new(seed), wide::draft, THEMED_TWISTS)
}

/// Drafts rules until their space is of a useful size, then adds a goal. Each twist has a chance of `twists` in 100.
fn generate(mut dice: Dice, theme: Theme, twists: u32) -> String {
    let fewest = if dice.chance(3) { 1 } else { dice.pick(&[5, 12, 30]) };
    loop {
        let mut draft = theme(&mut dice);
        draft.twist(&mut dice, twists);
        let rules = draft.text();
        let model = ground(&rules);
        if let Some(reached) = reach(&model).filter(|reached| reached.len() >= fewest) {
            return rules + &goal::write(&mut dice, &draft, &model, &reached);
        }
    }
}

fn ground(text: &str) -> Model {
    let grounded = Document::new(Source::new("random.toml", text))
        .and_then(|document| document.spec(None, &[]))
        .and_then(|spec| crate::ground::ground(&spec));
    grounded.unwrap_or_else(|errors| panic!("a random spec is invalid:\n{text}\n{}", errors.render(false))).model
}

/// The positions in breadth-first order, unless there are too many.
fn reach(model: &Model) -> Option<Vec<Position>> {
    let mut seen = HashSet::from([model.canonical(&model.start)]);
    let mut reached = vec![model.start.clone()];
    let mut next = 0;
    while let Some(position) = reached.get(next).cloned() {
        reached.extend(model.steps(&position).map(|step| step.position).filter(|to| seen.insert(model.canonical(to))));
        if reached.len() > MOST_POSITIONS {
            return None;
        }
        next += 1;
    }
    Some(reached)
}
