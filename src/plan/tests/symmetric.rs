//! Holds symmetries, and the searches through classes, to the plain interpreter.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::*;
use crate::Spec;
use crate::analysis::{Classes, Group, Quotient, Symmetry};
use crate::plan::scheduler::known::Known;
use crate::plan::scheduler::strategy::Outcome;
use crate::plan::strategies::STRATEGIES;
use crate::plan::task::symmetry;
use crate::runtime::Fuel;
use crate::testing::oracle::puzzle;

const CLASSES: ExploreOptions = ExploreOptions { symmetry: true, ..EVERYTHING };

fn image<S: Packed>(view: &View<S>, symmetry: &Symmetry, canonical: &Position) -> Position {
    let layout = &view.task.table.layout;
    layout.position(&layout.unpack(&symmetry.apply(packed(view, canonical).words())))
}

#[test]
fn a_symmetry_maps_moves_to_moves_and_goals_to_goals() {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) -> bool {
        let model = view.task.model;
        let moves = |from: &Position| {
            let moves = model.moves(&model.lettered(from), AtGoal::Stop).into_iter();
            moves.map(|made| (model.canonical(&made.position), made.cost))
        };
        // The interpreter cannot play an image in which a block is not whole.
        if !model.blocks.is_empty() {
            return false;
        }
        let (task, fuel) = (view.task, Fuel::new(Group::QUICK_LOOK, view.task.budget));
        let groups = [&Group::of(task.table, None, &fuel), symmetry::whole_group(task).unwrap()];
        let generators = groups.iter().flat_map(|group| group.generators().take(3)).collect_vec();
        for symmetry in &generators {
            for (position, &is_goal) in truth.depths.keys().zip(&truth.is_goal).step_by(truth.depths.len().div_ceil(12))
            {
                let mirrored = image(view, symmetry, position);
                assert_eq!(model.is_goal(&model.lettered(&mirrored)), is_goal, "{symmetry:?} {position:?}");
                let expected: BTreeMap<_, _> =
                    moves(position).map(|(to, cost)| (image(view, symmetry, &to), cost)).collect();
                assert_eq!(moves(&mirrored).collect::<BTreeMap<_, _>>(), expected, "{symmetry:?} {position:?}");
            }
        }
        !generators.is_empty()
    }
    let holds = |sample: &Sample| on_view!(sample, 1, |view| compare(&view, &sample.truth));
    check(30, holds);
    assert!(for_samples(crate::testing::random::rules, 60, holds) >= 3);
}

#[test]
fn every_count_up_to_symmetry_is_of_classes() {
    fn compare<S: Packed>(view: &View<S>, truth: &Truth) -> bool {
        let (group, budget) = (symmetry::whole_group(view.task).unwrap(), view.task.budget);
        let states: indexmap::IndexSet<S> = truth.depths.keys().map(|position| packed(view, position)).collect();
        // Each position is joined with its images under the generators; or with blocks, with its canonical form.
        let (mut joined, canonical) = (crate::table::UnionFind::new(states.len()), Classes::of(group, budget).unwrap());
        for (place, (position, state)) in truth.depths.keys().zip(&states).enumerate() {
            if view.task.model.blocks.is_empty() {
                for symmetry in group.generators() {
                    joined.join(place, truth.depths.get_index_of(&image(view, &symmetry, position)).unwrap());
                }
            } else {
                let class = Quotient::counting(view.moves(), &canonical, budget).class(state);
                joined.join(place, states.get_index_of(&class).unwrap());
            }
        }
        let classes = (0..states.len()).map(|place| joined.first(place));
        let traits = |place: usize| (truth.depths[place], truth.to_goal[place], truth.moves[place].len());
        let classes = classes.enumerate().inspect(|&(place, class)| assert_eq!(traits(place), traits(class)));
        let classes = classes.map(|(_, class)| class).unique().collect_vec();
        let count = |counts: &dyn Fn(usize) -> bool| classes.iter().filter(|&&class| counts(class)).count() as u64;

        // Both searches run on this task, which has found the whole group already.
        let explored = |name: &str| {
            let strategy = *STRATEGIES.iter().find(|strategy| strategy.name() == name).unwrap();
            match scheduler::run(&[strategy], view.task, &mut Known::new(0, false, budget)) {
                Ok(Outcome::Explored(found)) => Some(found),
                _ => None,
            }
        };
        let is_small = crate::sweep::bitmap::rough_bits(view.task.table) < 1e6;
        let swept = is_small.then(|| explored("sweep")).flatten();
        for found in [explored("exhaustive").unwrap()].into_iter().chain(swept) {
            let by_depth = (0..truth.by_depth.len() as u64).map(|depth| count(&|class| truth.depths[class] == depth));
            assert_eq!(found.by_depth, by_depth.collect_vec());
            assert_eq!(found.goals, count(&|class| truth.is_goal[class]));
            assert_eq!(found.dead_ends, count(&|class| !truth.is_goal[class] && truth.moves[class].is_empty()));
            assert_eq!(found.winning, Some(count(&|class| truth.to_goal[class].is_some())));
            assert_eq!(found.hardest.map(|hardest| hardest.1), truth.to_goal.iter().flatten().copied().max());
            assert_eq!(found.symmetries, Some(group.order()));
        }
        classes.len() < truth.depths.len()
    }
    let holds = |Sample { puzzle, truth, .. }: &Sample| {
        let limits = Limits { memory: Some(64 << 20), ..threads(1) };
        let put = |question: &mut Question| Ok(at_width!(&question.task, |view| compare(&view, truth)));
        // Where hundreds of cells can be exchanged, one spec takes longer than all the rest together.
        let is_quick = truth.depths.len() <= 300 && puzzle.model().cells.len() <= 100;
        is_quick && ask(puzzle, Query::Explore(CLASSES), &limits, put).result.unwrap()
    };
    check(15, holds);
    assert!(for_samples(crate::testing::random::rules, 60, holds) >= 1);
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
    assert_eq!((found.by_depth, found.dead_ends, found.symmetries), (vec![1, 1, 1], 0, Some(2u8.into())));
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
    assert_eq!((found.by_depth, found.symmetries), (vec![1, 1, 1], Some(2u8.into())));
    assert_eq!(puzzle.explore(EVERYTHING, &threads(1)).result.unwrap().by_depth, [1, 2, 2]);
}

#[test]
fn blocks_have_mirror_images_although_their_anchors_move() {
    let klotski = Spec::open("puzzles/sliding/klotski.toml").unwrap().set("metric", "step").compile().unwrap();
    let options = ExploreOptions { symmetry: true, ..ExploreOptions::default() };
    let found = klotski.explore(options, &threads(1)).result.unwrap();
    // Of its 25,955 positions, 67 are their own mirror images.
    assert_eq!((found.positions(), found.symmetries), ((25_955 + 67) / 2, Some(2u8.into())));
}
