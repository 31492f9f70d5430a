//! What a picture or a game says of the variant that it shows.

use crate::report::picture::Heading;
use crate::{Puzzle, Spec};

/// A list that is written in more bytes than this is no setting that a reader could take in.
const LONGEST_LIST: usize = 40;

pub fn heading(spec: &Spec, puzzle: &Puzzle) -> Heading {
    let params = |spec: &Spec| spec.merged().map(|merged| merged.params()).unwrap_or_default();
    let mut settings = params(spec);
    if settings.iter().any(|(_, value)| is_data(value)) {
        let unchanged = params(&spec.base());
        settings.retain(|param| !is_data(&param.1) || !unchanged.contains(param));
    }
    for set in spec.sets() {
        let key = set.key.trim_start_matches("params.");
        if !key.starts_with("goal.") && settings.iter().all(|(name, _)| name != key) {
            settings.push((key.into(), set.value.clone()));
        }
    }
    let heading = Heading::new(puzzle.model(), spec.case_name(), &settings);
    Heading { about: heading.about.filter(|_| !outdates_about(spec)), ..heading }
}

/// Whether a param is a long or nested list, which is part of the rules as the rings of a cube's stickers are.
fn is_data(value: &str) -> bool {
    value.strip_prefix('[').is_some_and(|items| items.contains('[') || value.len() > LONGEST_LIST)
}

/// Whether a variant replaces the goal that its file's `about` was written for, and says nothing in its place.
fn outdates_about(spec: &Spec) -> bool {
    let (Ok(base), Ok(variant)) = (spec.base().merged(), spec.merged()) else { return false };
    let is_replaced = |key: &str| base.written(key).is_some() && base.written(key) != variant.written(key);
    !is_replaced("about") && (is_replaced("goal.when") || is_replaced("goal.map"))
}
