//! Holds the order of a search's positions to a plain queue's, with every store and any number of threads.

use indexmap::IndexMap;

use super::*;
use crate::model::AtGoal;
use crate::runtime::Tuning;
use crate::successors::{Generator, Wide};
use crate::testing::{oracle, random};

/// Every position in the order that a plain queue meets it, with its parent's place.
fn queued(space: &Shared<Wide>, start: Wide) -> IndexMap<Wide, usize> {
    let (mut met, mut next) = (IndexMap::from([(start, 0)]), 0);
    while let Some((state, _)) = met.get_index(next) {
        space.successors(&state.clone(), &mut |child, _| _ = met.entry(child).or_insert(next));
        next += 1;
    }
    met
}

fn assert_same_order(text: &str, runs: &[(Tuning, usize, Keep)]) {
    let (table, unlimited) = (oracle::table(&random::ground(text)), oracle::shrunk());
    let recall = if table.is_reversible(&unlimited).unwrap() { Recall::TwoLayers } else { Recall::Everything };
    let generator = Generator::<Wide>::new(table.into(), &unlimited).unwrap();
    let (space, start) = (generator.moves(AtGoal::PlayOn, &unlimited), generator.pack(&generator.table().start));
    let expected = queued(&space, start.clone());
    let dead_ends = expected.keys().filter(|state| generator.is_stuck(state) && !generator.is_goal(state)).count();
    for &(tuning, threads, keep) in runs {
        let budget = Budget::tuned(&oracle::threads(threads), tuning);
        let (mut search, mut met) = (Breadth::new(&space, vec![start.clone()], keep, &budget).unwrap(), Vec::new());
        while !search.layer().is_empty() {
            met.extend_from_slice(search.layer());
            if keep == Keep::LastLayer {
                search.forget(&space, &|| recall).unwrap();
            }
            search.advance(&space, &mut budget.meter(), Stop::Never).unwrap();
        }
        assert!(met.iter().eq(expected.keys()), "{threads} threads");
        match keep {
            Keep::LastLayer => assert_eq!(search.dead_ends(), dead_ends as u64),
            Keep::Paths => assert!(search.parents.iter().map(|&id| id as usize).eq(expected.values().copied())),
            Keep::Ids => assert!(met.iter().enumerate().all(|(id, state)| search.find(state) == Some(id))),
        }
    }
}

#[test]
fn positions_come_in_the_order_of_a_plain_queue() {
    let keeps = [Keep::LastLayer, Keep::Paths, Keep::Ids];
    let runs: Vec<_> =
        keeps.into_iter().flat_map(|keep| [1, 2, 3].map(|threads| (Tuning::Shrunk, threads, keep))).collect();
    for (generator, seeds) in [(random::random_spec as oracle::Generator, 40), (random::blocks, 12), (random::wide, 6)]
    {
        oracle::for_samples(generator, seeds, |sample| {
            assert_same_order(&sample.text, &runs);
            true
        });
    }
}

#[test]
fn threads_that_fill_separate_parts_of_a_store_keep_that_order() {
    // Dials with so many values are stored in a bitmap, as hashed ranks, and by number.
    for values in ["0..9", "0..3999", "0..999999"] {
        let text = format!(
            "vars.dial = {{ count = 5, values = '{values}' }}\n\
             moves.turn = 'for d in dial do d = (d + 1) % 9'\nmoves.spin = 'for d in dial do d = (d * 2 + 3) % 9'"
        );
        assert_same_order(&text, &[(Tuning::Usual, 4, Keep::Paths)]);
    }
}
