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
mod fillings;
mod floors;
mod goal;
mod journeys;
mod mixed;
mod pegs;
mod permutations;
mod pushers;
mod reactions;
mod stacks;
#[cfg(test)]
mod tests;
mod toggles;
mod twisty;
mod wide;

pub use twisty::twisty;

use std::collections::HashSet;

use self::dice::Dice;
use self::draft::{Draft, line};
use crate::diagnostic::{Code, Diagnostics, Source};
use crate::model::{Model, Position};
use crate::spec::Document;

/// Enough for every order of seven pieces. A goal that names a block can multiply it a few times.
const MOST_POSITIONS: usize = 5040;

/// A theme's own specs are mostly plain, since a cost or a forbid makes most fast paths decline.
const THEMED_TWISTS: u32 = 8;

type Theme = fn(&mut Dice) -> Draft;

/// A spec of any theme, without rules, an objective or an estimate, and with its solutions in order.
pub fn random_spec(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let theme = any_theme(&mut dice);
    generate(dice, theme, 25)
}

fn any_theme(dice: &mut Dice) -> Theme {
    const THEMES: [Theme; 7] =
        [pegs::draft, toggles::draft, counters::draft, permutations::draft, pushers::draft, blocks::draft, wide::draft];
    if dice.chance(45) { mixed::draft } else { dice.pick(&THEMES) }
}

/// Moves that call rules: with arguments, with loops that may never settle, and with blocks.
pub fn rules(seed: u64) -> String {
    generate(Dice::new(seed), reactions::draft, 20)
}

/// A layer of floor, with definitions, and sometimes a goal that may lie anywhere.
pub fn layers(seed: u64) -> String {
    generate(Dice::new(seed), floors::draft, 20)
}

/// Any theme under `ordered = false`, sometimes with an objective.
pub fn unordered(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    loop {
        let (draft, mut spec) = with_any_theme(&mut dice);
        if dice.chance(15) {
            spec += &objective(&mut dice, &draft);
        }
        if !spec.contains("metric") {
            return line("ordered", false) + &spec;
        }
    }
}

/// Any theme with `maximize` or `minimize`. Play may end at the theme's goal, anywhere, or where no move is left.
pub fn objectives(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let (draft, spec) = with_any_theme(&mut dice);
    let spec = match dice.below(4) {
        0 => spec,
        1 => draft.text() + &line("goal.when", "stuck"),
        _ => draft.text(),
    };
    spec + &objective(&mut dice, &draft)
}

/// Any theme with an estimate that may be too high, negative, or without a value.
pub fn estimates(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let (draft, spec) = with_any_theme(&mut dice);
    spec + &line("search.estimate", draft.any_number(&mut dice, 2, None))
}

fn with_any_theme(dice: &mut Dice) -> (Draft, String) {
    let theme = if dice.chance(20) { reactions::draft } else { any_theme(dice) };
    drafted(dice, theme, 25)
}

fn objective(dice: &mut Dice, draft: &Draft) -> String {
    let bonus = if dice.chance(10) { " + (if stuck then 2 else 0)" } else { "" };
    line(dice.pick(&["goal.maximize", "goal.minimize"]), draft.any_number(dice, 1, None) + bonus)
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

/// One agent that pushes, pulls or kicks tokens.
pub fn agents(seed: u64) -> String {
    generate(Dice::new(seed), pushers::agent, 0)
}

/// Moves that fill blanks, under conditions of many forms. Most have `ordered = false`.
pub fn fillings(seed: u64) -> String {
    fillings::spec(seed)
}

/// Pieces that slide until they are stopped, with goals that may be met in several ways.
pub fn sliders(seed: u64) -> String {
    with_own_goal(Dice::new(seed), journeys::sliders)
}

/// Pieces that leave a trail, and must fill the board or meet.
pub fn paths(seed: u64) -> String {
    with_own_goal(Dice::new(seed), journeys::paths)
}

fn with_own_goal(mut dice: Dice, theme: Theme) -> String {
    let (draft, _) = drafted(&mut dice, theme, THEMED_TWISTS);
    draft.text() + &dice.pick(&draft.goals)
}

/// Tubes to be sorted.
pub fn stacks(seed: u64) -> String {
    stacks::spec(&mut Dice::new(seed))
}

/// Rigid blocks, under either metric.
pub fn blocks(seed: u64) -> String {
    generate(Dice::new(seed), blocks::draft, THEMED_TWISTS)
}

/// Few positions, each wider than 64 bits and often wider than 128.
pub fn wide(seed: u64) -> String {
    generate(Dice::new(seed), wide::draft, THEMED_TWISTS)
}

fn generate(mut dice: Dice, theme: Theme, twists: u32) -> String {
    drafted(&mut dice, theme, twists).1
}

/// Drafts rules until their space is of a useful size, then adds a goal. Each twist has a chance of `twists` in 100.
fn drafted(dice: &mut Dice, theme: Theme, twists: u32) -> (Draft, String) {
    let fewest = if dice.chance(3) { 1 } else { dice.pick(&[5, 12, 30]) };
    loop {
        let mut draft = theme(dice);
        draft.twist(dice, twists);
        let rules = draft.text();
        // What the start's calls come to is known only by making them.
        let is_unlucky = |errors: Diagnostics| {
            errors.iter().all(|error| matches!(error.code(), Code::BadCall | Code::ForbiddenStart))
        };
        if rules.contains("start.then") && try_ground(&rules).is_err_and(is_unlucky) {
            continue;
        }
        let model = ground(&rules);
        if let Some(reached) = reach(&model).filter(|reached| reached.len() >= fewest) {
            let goal = goal::write(dice, &draft, &model, &reached);
            return (draft, rules + &goal);
        }
    }
}

fn try_ground(text: &str) -> Result<Model, Diagnostics> {
    let spec = Document::new(Source::new("random.toml", text))?.spec(None, &[])?;
    Ok(crate::ground::ground(&spec)?.model)
}

pub fn ground(text: &str) -> Model {
    try_ground(text).unwrap_or_else(|errors| panic!("a random spec is invalid:\n{text}\n{}", errors.render(false)))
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
