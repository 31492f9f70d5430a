//! A property test is only as good as its specs, so these hold the generator to what it promises.

use super::{
    blocks, counters, estimates, ground, layers, objectives, pegs, permutations, pushers, random_spec, reach, rules,
    toggles, unordered, wide,
};
use crate::model::{Metric, Model, Refusal};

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
fn specs_with_rules_have_long_cascades_loops_arguments_and_blocks() {
    let specs: Vec<String> = (0..80).map(rules).collect();
    let models: Vec<Model> = specs.iter().map(|spec| ground(spec)).collect();
    assert!(models.iter().filter(|model| model.has_calls()).count() > 70);
    let at_start = |test: fn(&Model, crate::model::InstanceId) -> bool| {
        models.iter().any(|model| model.instance_ids().any(|id| test(model, id)))
    };
    assert!(at_start(|model, id| model.apply(&model.start, id).is_err_and(|why| why == Refusal::NeverSettles)));
    assert!(at_start(|model, id| model.apply(&model.start, id).is_ok() && model.frames(&model.start, id).len() > 3));
    for feature in ["start.then", "blocks", "where(", "rule_0(", "forbid", "cost"] {
        assert!(specs.iter().any(|spec| spec.contains(feature)), "no spec has `{feature}`");
    }
}

#[test]
fn each_addition_has_its_own_valid_specs() {
    for seed in 0..20 {
        assert!(!ground(&layers(seed)).groups.is_empty());
        assert!(!ground(&unordered(seed)).ordered);
        assert!(ground(&objectives(seed)).objective().is_some());
        assert!(ground(&estimates(seed)).estimate.is_some());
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
