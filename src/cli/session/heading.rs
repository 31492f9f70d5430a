//! What a picture or a game says of the variant that it shows.

use crate::report::picture::Heading;
use crate::{Puzzle, Spec};

pub fn heading(spec: &Spec, puzzle: &Puzzle) -> Heading {
    let mut settings = spec.merged().map(|merged| merged.params()).unwrap_or_default();
    for set in spec.sets() {
        let key = set.key.trim_start_matches("params.");
        if !key.starts_with("goal.") && settings.iter().all(|(name, _)| name != key) {
            settings.push((key.into(), set.value.clone()));
        }
    }
    let heading = Heading::new(puzzle.model(), spec.case_name(), &settings);
    Heading { about: heading.about.filter(|_| !outdates_about(spec)), ..heading }
}

/// Whether a variant replaces the goal that its file's `about` was written for, and says nothing in its place.
fn outdates_about(spec: &Spec) -> bool {
    let (Ok(base), Ok(variant)) = (spec.base().merged(), spec.merged()) else { return false };
    let is_replaced = |key: &str| base.written(key).is_some() && base.written(key) != variant.written(key);
    !is_replaced("about") && (is_replaced("goal.when") || is_replaced("goal.map"))
}
