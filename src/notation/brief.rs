//! Writes a solution as briefly as it can be read back.
//!
//! Whether a short form is clear depends on every position along the way, so each is tried on the reader itself.

use itertools::Itertools;

use super::descriptions::Traits;
use super::travel::runs;
use super::turns::turn_names;
use super::{NO_MOVES, Notation, Purpose, lines};
use crate::diagnostic::plain;
use crate::model::{Model, Solution};

/// Reading a short form back looks at every instance for every step. Past this many looks, steps are given by name.
const MOST_TRIALS: usize = 20_000_000;

/// One step's words in some style, if it has any.
type Style = fn(&Model, &Traits) -> Option<String>;

/// Each with what stands between two steps. Of two that are as short, the earlier is the more usual.
const STYLES: &[(Style, &str)] = &[
    (letter, ""),
    (|model, traits| turn_names(model, traits.step.instance).into_iter().next(), " "),
    (|_, traits| traits.piece.clone(), " "),
    (|_, traits| Some(traits.direction?.letters().into()), " "),
    (|_, traits| Some(traits.piece.clone()? + &traits.direction?.letters().to_uppercase()), " "),
    (|_, traits| (!traits.ends.is_empty() && traits.travellers <= 2).then(|| traits.ends.join("-")), " "),
    (|model, traits| Some(args(model, traits).join("-")).filter(|args| !args.is_empty() && !args.contains("--")), " "),
    (|model, traits| Some(model.instance_name(traits.step.instance)), ", "),
];

/// Sokoban's way: a capital where more than one piece moves.
fn letter(_: &Model, traits: &Traits) -> Option<String> {
    let letter = traits.direction?.letters();
    Some(if traits.travellers > 1 { letter.to_uppercase() } else { letter.into() })
}

fn args<'a>(model: &'a Model, traits: &Traits) -> impl Iterator<Item = &'a str> + use<'a> {
    model.instances[traits.step.instance.index()].args()
}

impl Notation<'_> {
    pub fn brief(&self, solution: &Solution) -> String {
        if solution.moves() == 0 {
            return NO_MOVES.into();
        }
        let model = self.model;
        // The solution so far in each style. A style drops out at the first step that it has no words for.
        let mut texts = vec![Some(String::new()); STYLES.len()];
        let (mut before, mut names) = (solution.start().clone(), Vec::new());
        for chain in solution.walk(model) {
            for run in runs(model, &chain) {
                let traits = Traits::of(model, &before, run[0].clone());
                let count = if run.len() > 1 { run.len().to_string() } else { String::new() };
                for (text, (style, gap)) in texts.iter_mut().zip(STYLES) {
                    let Some(written) = text else { continue };
                    let Some(words) = style(model, &traits) else {
                        *text = None;
                        continue;
                    };
                    let gap = if written.is_empty() { "" } else { gap };
                    let space = if words.contains(' ') && run.len() > 1 { " " } else { "" };
                    written.extend([gap, &plain(&words), space, &count]);
                }
                names.extend(run.iter().map(|step| step.instance));
                before.clone_from(&run[run.len() - 1].position);
            }
        }
        let in_full = || names.iter().map(|&id| plain(&model.instance_name(id)).into_owned()).join("; ");
        if names.len().saturating_mul(model.instances.len()) > MOST_TRIALS {
            return in_full();
        }
        let mut texts = texts.into_iter().flatten().sorted_by_key(String::len);
        texts.find(|text| self.reads_as(text, solution)).unwrap_or_else(in_full)
    }

    /// Whether reading the text leads through just the positions of the solution.
    fn reads_as(&self, text: &str, solution: &Solution) -> bool {
        let mut due = solution.walk(self.model).flatten();
        let mut is_due = |earlier, position: &_| {
            if earlier == 0 {
                due = solution.walk(self.model).flatten();
            }
            due.next().is_some_and(|step| step.position == *position)
        };
        self.play(&lines(text), Purpose::Solution, &mut is_due).is_ok() && due.next().is_none()
    }
}
