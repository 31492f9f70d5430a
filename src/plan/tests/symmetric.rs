//! Holds symmetries, and the searches through classes, to the plain interpreter.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::*;
use crate::Spec;
use crate::analysis::{Effort, Orbits, Symmetries, Symmetry};
use crate::testing::oracle::puzzle;

const CLASSES: ExploreOptions = ExploreOptions { symmetry: true, ..EVERYTHING };

fn image<S: Packed>(job: &Job<S>, symmetry: &Symmetry, canonical: &Position) -> Position {
    let layout = &job.table().layout;
    layout.position(&symmetry.apply(&layout.codes(canonical).expect("narrowing keeps every value that play uses")))
}

#[test]
fn a_symmetry_maps_moves_to_moves_and_goals_to_goals() {
    fn compare<S: Packed>(job: &Job<S>, truth: &Truth) -> bool {
        let model = job.model;
        let moves = |from: &Position| {
            let moves = model.moves(&model.lettered(from), AtGoal::Stop).into_iter();
            moves.map(|made| (model.canonical(&made.position), made.cost))
        };
        // The interpreter cannot play an image in which a block is not whole.
        let fixing = (!model.blocks.is_empty()).then_some(&job.table().start[..]);
        let symmetries = Symmetries::of(job.table(), fixing);
        for symmetry in symmetries.elements()[1..].iter().step_by(symmetries.len().div_ceil(4)) {
            for (position, &is_goal) in truth.depths.keys().zip(&truth.is_goal).step_by(truth.depths.len().div_ceil(12))
            {
                let mirrored = image(job, symmetry, position);
                assert_eq!(model.is_goal(&model.lettered(&mirrored)), is_goal, "{symmetry:?} {position:?}");
                let expected: BTreeMap<_, _> =
                    moves(position).map(|(to, cost)| (image(job, symmetry, &to), cost)).collect();
                assert_eq!(moves(&mirrored).collect::<BTreeMap<_, _>>(), expected, "{symmetry:?} {position:?}");
            }
        }
        symmetries.len() > 1
    }
    check(30, |sample| on_job!(sample, 1, |job| compare(&job, &sample.truth)));
}

#[test]
fn the_tables_of_images_give_the_least_image_and_the_size_of_its_class() {
    fn compare<S: Packed>(job: &Job<S>, truth: &Truth) -> bool {
        let symmetries = Symmetries::of(job.table(), None);
        let orbits = Orbits::<S>::new(&symmetries, &job.table().layout);
        for position in truth.depths.keys().step_by(truth.depths.len().div_ceil(20)) {
            let images = symmetries.elements().iter().map(|symmetry| packed(job, &image(job, symmetry, position)));
            let class: BTreeSet<S> = images.collect();
            for (place, member) in class.iter().enumerate() {
                assert_eq!(Some(&orbits.canonical(member)), class.first());
                assert_eq!(orbits.weight(member), if place == 0 { class.len() as u64 } else { 0 });
            }
        }
        symmetries.len() > 1
    }
    check(30, |sample| on_job!(sample, 1, |job| compare(&job, &sample.truth)));
}

#[test]
fn every_count_up_to_symmetry_is_of_classes() {
    fn compare<S: Packed>(job: &Job<S>, truth: &Truth) -> bool {
        let (symmetries, unanchored) = job.symmetries(Effort::THOROUGH);
        let folding = job.folded();
        let class = |position: &Position| match unanchored {
            Some(_) => job.table().layout.position(&job.generator.unpack(&folding.classes()(packed(job, position)))),
            None => symmetries.elements().iter().map(|symmetry| image(job, symmetry, position)).min().unwrap(),
        };
        if symmetries.len() * truth.depths.len() > 100_000 {
            return false;
        }
        let classes = truth.depths.keys().map(|position| truth.depths.get_index_of(&class(position)).unwrap());
        let traits = |place: usize| (truth.depths[place], truth.to_goal[place], truth.moves[place].len());
        let classes = classes.enumerate().inspect(|&(place, class)| assert_eq!(traits(place), traits(class)));
        let classes = classes.map(|(_, class)| class).unique().collect_vec();
        let count = |counts: &dyn Fn(usize) -> bool| classes.iter().filter(|&&class| counts(class)).count() as u64;

        let toured = job.toured(CLASSES, |_, _| false).unwrap();
        let sweep =
            job.sweep_of_moves(Level::best()).ok().filter(|sweep| sweep.bits() < 1 << 20 && unanchored.is_none());
        let swept = sweep.and_then(|sweep| job.swept_exploration(&sweep, CLASSES, Some(&symmetries)).unwrap());
        for found in toured.into_iter().chain(swept) {
            let by_depth = (0..truth.by_depth.len() as u64).map(|depth| count(&|class| truth.depths[class] == depth));
            assert_eq!(found.by_depth, by_depth.collect_vec());
            assert_eq!(found.goals, count(&|class| truth.is_goal[class]));
            assert_eq!(found.dead_ends, count(&|class| !truth.is_goal[class] && truth.moves[class].is_empty()));
            assert_eq!(found.winning, Some(count(&|class| truth.to_goal[class].is_some())));
            assert_eq!(found.hardest.map(|hardest| hardest.1), truth.to_goal.iter().flatten().copied().max());
            assert_eq!(found.symmetries, Some(symmetries.len() as u64));
        }
        classes.len() < truth.depths.len()
    }
    check(15, |sample| on_job!(sample, 1, |job| compare(&job, &sample.truth)));
}

#[test]
fn a_search_that_folds_at_any_layer_finds_a_real_way_of_the_fewest_moves() {
    fn fewest<S: Packed>(job: &Job<S>, pause: u64, both_ends: bool) -> Option<Option<u64>> {
        let (folding, backward) = (job.folding(), job.backward(500).filter(|_| both_ends));
        let reversed = backward.as_ref().map(|(generator, _)| folding.of(generator.moves(AtGoal::PlayOn, job.budget)));
        let space = folding.of(job.generator.moves(AtGoal::Stop, job.budget));
        let mut search = Bidirectional::new(&space, job.start.clone(), None, job.budget).unwrap();
        matches!(search.run(pause).unwrap(), Outcome::Paused).then_some(())?;
        if let (Some(reversed), Some((_, goals))) = (&reversed, &backward) {
            let mut goals = goals.clone();
            folding.fold_with(&mut goals);
            search.add_backward(reversed, goals).unwrap();
        }
        folding.fold_past(u64::MAX)?;
        let found = job.found_in(&space, search.run(u64::MAX).unwrap()).unwrap();
        Some(found.ok().map(|(path, _)| job.replay(&path).moves() as u64))
    }
    check(10, |sample| {
        let ways = [0, 1, 4, 20].into_iter().cartesian_product([false, true]);
        let found = ways.filter_map(|(pause, both_ends)| on_job!(sample, 2, |job| fewest(&job, pause, both_ends)));
        found.map(|found| assert_eq!(found, sample.truth.to_goal[0])).count() > 0
    });
}

const RING: &str = r#"
    board = { shape = "line", size = 5, wrap = true }
    pieces.man = "m"
    start.man = 0
"#;
const WALK: &str = "moves.walk = 'man empty -> empty man";

#[test]
fn a_class_whose_only_move_leads_to_its_mirror_image_is_no_dead_end() {
    let puzzle = puzzle(&format!("{RING}{WALK} if $1 is not in [2, 3] or $2 is in [2, 3]'"));
    let found = puzzle.explore(CLASSES, &threads(1)).result.unwrap();
    assert_eq!((found.by_depth, found.dead_ends, found.symmetries), (vec![1, 1, 1], 0, Some(2)));
}

#[test]
fn mirrored_successors_are_counted_each_and_equal_ones_once() {
    let ways = r#"
        vars.lamp = { count = 4, values = [false, true] }
        goal.lamp = true
        moves.light = "for l in lamp do l = true"
        moves.again = "for l in lamp if not l do toggle(l)"
        moves.spoil = "if all(not l for l in lamp) do lamp = true cost 9"
    "#;
    let count = puzzle(ways).count(&threads(1)).result.unwrap();
    assert_eq!((count.solutions, count.all), (24u8.into(), Some(25u8.into())));
}

#[test]
fn a_symmetry_that_moves_the_start_does_not_join_positions() {
    let puzzle = puzzle(&format!("{RING}{WALK}'"));
    let found = puzzle.explore(CLASSES, &threads(1)).result.unwrap();
    assert_eq!((found.by_depth, found.symmetries), (vec![1, 1, 1], Some(2)));
    assert_eq!(puzzle.explore(EVERYTHING, &threads(1)).result.unwrap().by_depth, [1, 2, 2]);
}

#[test]
fn blocks_have_mirror_images_although_their_anchors_move() {
    let klotski = Spec::open("puzzles/sliding/klotski.toml").unwrap().set("metric", "step").compile().unwrap();
    let options = ExploreOptions { symmetry: true, ..ExploreOptions::default() };
    let found = klotski.explore(options, &threads(1)).result.unwrap();
    // Of its 25,955 positions, 67 are their own mirror images.
    assert_eq!((found.positions(), found.symmetries), ((25_955 + 67) / 2, Some(2)));
}
