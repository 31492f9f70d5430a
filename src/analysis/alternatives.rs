//! Takes a goal that may be met in several ways apart into those ways: a shape that may stand anywhere, or an `or`.

use itertools::Itertools;

use crate::model::Term;
use crate::table::{Guard, Layout};

const MOST_ALTERNATIVES: usize = 256;
/// The most parts of conditions, and tests, that are looked into.
const MOST_WORK: usize = 1 << 18;

/// Some guards without residue, such that every goal passes one of them. There is at least one, and other positions may
/// pass too.
pub fn alternatives(goal: &Guard, layout: &Layout) -> Vec<Guard> {
    let tests = |guard: &Guard| Guard { tests: guard.tests.clone(), residue: Vec::new() };
    let (mut all, mut work) = (vec![tests(goal)], 0);
    for condition in &goal.residue {
        let Term::Or(branches) = condition else { continue };
        work += all.len() * (condition.size() + branches.len() * goal.tests.len());
        if work > MOST_WORK {
            break;
        }
        let with_branch = |(guard, branch): (&Guard, &Term)| {
            let mut guard = guard.clone();
            guard.assume(branch, layout)?;
            Some(tests(&guard))
        };
        let finer = all.iter().cartesian_product(branches.iter()).filter_map(with_branch).unique().collect_vec();
        // A branch that tests no cell would let every position pass.
        if (1..=MOST_ALTERNATIVES).contains(&finer.len()) && !finer.iter().any(|guard| all.contains(guard)) {
            all = finer;
        }
    }
    all
}
