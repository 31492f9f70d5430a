//! A property test is only as good as its specs, so these hold the generator to what it promises.

use super::{blocks, counters, ground, pegs, permutations, pushers, random_spec, reach, toggles, wide};
use crate::model::{Metric, Model};

const THEMES: [fn(u64) -> String; 7] = [pegs, toggles, counters, permutations, pushers, blocks, wide];

fn bits(model: &Model) -> u32 {
    model.cells.iter().map(|cell| cell.domain.len().next_power_of_two().ilog2()).sum()
}

#[test]
fn a_seed_always_gives_the_same_spec() {
    assert_eq!(random_spec(7), random_spec(7));
    assert_ne!(random_spec(7), random_spec(8));
}

#[test]
fn every_theme_gives_valid_specs_with_a_goal() {
    for theme in THEMES {
        for seed in 0..30 {
            assert!(ground(&theme(seed)).goal.is_some(), "{}", theme(seed));
        }
    }
}

#[test]
fn specs_are_valid_varied_and_solvable_about_half_of_the_time() {
    let specs: Vec<String> = (0..300).map(random_spec).collect();
    let models: Vec<Model> = specs.iter().map(|spec| ground(spec)).collect();

    let is_solvable = |model: &&Model| reach(model).is_some_and(|all| all.iter().any(|end| model.is_goal(end)));
    let solvable = models.iter().filter(is_solvable).count();
    assert!((120..=210).contains(&solvable), "{solvable} of 300 are solvable");
    let solved_at_once = models.iter().filter(|model| model.is_goal(&model.start)).count();
    assert!(solved_at_once < 30, "{solved_at_once} of 300 start at a goal");

    assert!(models.iter().any(|model| (65..=128).contains(&bits(model))));
    assert!(models.iter().any(|model| bits(model) > 128));
    assert!(models.iter().any(|model| model.metric == Metric::Piece && !model.blocks.is_empty()));
    let features = "triangle hexagon wrap edges lines diagonals tile.numbers jugs. .names let cost forbid stuck \
                    prefer say goal.map goal.fill goal.when along leaps swap rotate reverse toggle slide | / %";
    for feature in features.split_whitespace() {
        assert!(specs.iter().any(|spec| spec.contains(feature)), "no spec has `{feature}`");
    }
}
