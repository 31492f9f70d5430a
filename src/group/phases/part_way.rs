//! Cuts a step that is too large for one phase, by putting a few pieces at a time in their places.

use itertools::Itertools;

use super::space::Space;
use crate::group::permutation::Colouring;
use crate::group::words::{Sequence, shortest};
use crate::runtime::{Budget, Limit};

/// A choice of pieces is judged on so many short words.
const SHORT_WORDS: usize = 2000;
/// A word that disturbs a chosen piece keeps this much of its weight, since it may still be part of a macro.
const DISTURBED: f64 = 0.2;
/// A parity is set once the words that change it have less than this share of the weight.
const SELDOM: f64 = 0.2;

/// A colouring on the way from one to a finer, with about `log_index` as the logarithm of its index. It splits off the
/// colours that short words disturb least, so that the next phase keeps many of them.
pub fn colouring(
    space: &Space,
    generators: &[Sequence],
    [from, to]: [&Colouring; 2],
    [log_index, log_most]: [f64; 2],
    budget: &Budget,
) -> Result<Colouring, Limit> {
    let poses = &space.poses;
    let words = shortest(&poses.homes, generators, SHORT_WORDS, budget)?;
    let words = words[1..].iter().map(|route| poses.permutation(&route.poses)).collect_vec();
    // The shorter a word, the more it weighs.
    let mut weights = (0..words.len()).map(|rank| 1.0 / (rank + 11) as f64).collect_vec();
    let disturbers = |colour| {
        let members = to.like(colour).collect_vec();
        (colour, words.iter().positions(|word| members.iter().any(|&place| to[word[place]] != colour)).collect_vec())
    };
    let colours = poses.homes.iter().map(|&home| to[home]).unique().map(disturbers).collect_vec();
    let (mut now, log_top) = (from.clone(), space.log_size(from));
    while now != *to && log_top - space.log_size(&now) < log_index {
        budget.poll()?;
        let (log_size, total) = (space.log_size(&now), weights.iter().sum::<f64>());
        let open = colours.iter().filter(|(colour, _)| now.like(*colour).any(|place| to[place] != *colour));
        let splits = open.map(|(colour, disturbers)| {
            let split = poses.refined(&Colouring::by(now.len(), |place| (now[place], to[place] == *colour)));
            let disturbing = disturbers.iter().map(|&word| weights[word]).sum::<f64>() / total;
            // What is lost for what is gained. A parity gains nothing, so it waits until short words seldom change it.
            let price = match log_size - space.log_size(&split) {
                ..1e-6 if disturbing < SELDOM => 0.0,
                ..1e-6 => f64::INFINITY,
                gain => -(1.0 - (1.0 - DISTURBED) * disturbing).ln() / gain,
            };
            (price, split, disturbers)
        });
        let (_, split, disturbers) = splits.min_by(|a, b| a.0.total_cmp(&b.0)).expect("some colour is still mixed");
        if log_top - space.log_size(&split) > log_most && log_size < log_top {
            break;
        }
        disturbers.iter().for_each(|&word| weights[word] *= DISTURBED);
        now = split;
    }
    Ok(now)
}
