//! The groups of puzzles whose symmetries are known, and of puzzles that only nearly have them.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;
use crate::successors::{Packed, Wide};
use crate::testing::oracle::{self, puzzle, shrunk};
use crate::testing::random;
use crate::{ExploreOptions, Limit, Limits, Puzzle, Spec};

/// The symmetries that keep the start as well.
fn group_of(puzzle: &Puzzle) -> Group {
    let table = oracle::table(puzzle.model());
    Group::as_written(puzzle.model(), &table.layout, &table.start, &Fuel::new(u64::MAX, &shrunk())).unwrap()
}

fn order_of(puzzle: &Puzzle) -> usize {
    group_of(puzzle).order().try_into().unwrap()
}

fn order(text: &str) -> usize {
    order_of(&puzzle(text))
}

fn with_any_start(puzzle: &Puzzle, steps: u64) -> Group {
    Group::of(&oracle::table(puzzle.model()), None, &Fuel::new(steps, &shrunk()))
}

fn catalogued(name: &str, sets: &[(&str, &str)]) -> Puzzle {
    let spec = Spec::open(format!("puzzles/{name}.toml")).unwrap();
    sets.iter().fold(spec, |spec, (key, value)| spec.set(key, value)).compile().unwrap()
}

#[test]
fn boards_of_any_shape_have_their_turns_and_mirrors() {
    assert_eq!(order_of(&catalogued("pegs/english", &[])), 8);
    assert_eq!(order_of(&catalogued("pegs/english", &[("hole", "d2")])), 2);
    assert_eq!(order_of(&catalogued("switches/lights-out", &[("board.wrap", "true")])), 200);
    assert_eq!(order_of(&catalogued("teaser", &[])), 2);
    assert_eq!(with_any_start(&catalogued("teaser", &[]), Group::QUICK_LOOK).order(), 6u8.into());
}

#[test]
fn a_graph_needs_no_lattice() {
    let petersen = r#"
        board = { shape = "graph", cells = 10, edges = [
            [0, 1], [1, 2], [2, 3], [3, 4], [4, 0], [0, 5], [1, 6], [2, 7], [3, 8], [4, 9],
            [5, 7], [7, 9], [9, 6], [6, 8], [8, 5]] }
        pieces.light = "*"
        moves.press = "for c in cells do toggle(c), toggle(neighbors(c))"
    "#;
    assert_eq!(order(petersen), 120);
}

#[test]
fn like_cells_and_like_values_can_be_exchanged() {
    assert_eq!(order_of(&catalogued("stacks/hanoi", &[("vars.disc.values", r#"["A", "B", "C", "D", "E"]"#)])), 6);
    assert_eq!(order_of(&catalogued("crossings/jealous-couples", &[])), 6);
    // The island borders on nothing, so its colours can be renamed on their own. The mainland has a mirror.
    assert_eq!(order_of(&catalogued("placements/map-colouring", &[])), 6 * 6 * 2);
    assert_eq!(order_of(&catalogued("twisting/pocket-cube", &[])), 6);
    for capacity in ["5", "1000000"] {
        let jugs = [("jugs.large", capacity), ("+jugs.twin", capacity), ("+jugs.triplet", capacity)];
        assert_eq!(order_of(&catalogued("jugs", &jugs)), 6);
    }
}

#[test]
fn a_mirror_may_rename_the_pieces() {
    assert_eq!(with_any_start(&catalogued("sliding/fifteen", &[]), Group::QUICK_LOOK).order(), 2u8.into());
}

const WALKER: &str = r#"
    board = { shape = "line", size = 5 }
    pieces.man = "m"
    start.man = 2
"#;

fn walker(more: &str) -> usize {
    order(&format!("{WALKER}{more}"))
}

#[test]
fn a_cost_a_forbid_or_a_goal_can_break_a_mirror() {
    let walk = "moves.walk = 'man empty -> empty man'\n";
    assert_eq!(walker(walk), 2);
    for (keeps, breaks) in [
        ("goal.when = '@0 == man or @4 == man'", "goal.man = 0"),
        ("goal.when = 'stuck'", "goal.when = 'stuck or @1 == man'"),
        ("forbid.ends = 'count(man, [0, 4]) == 1'", "forbid.end = '@0 == man'"),
        // The second part of each `or` is never reached where the first has no value.
        (
            "forbid.f = 'count(man, [0, 1]) == 1 or count(man, [3, 4]) == 1'",
            "forbid.f = '1 / count(man, [0, 1]) == 1 or 1 / count(man, [3, 4]) == 1'",
        ),
    ] {
        assert_eq!((walker(&format!("{walk}{keeps}")), walker(&format!("{walk}{breaks}"))), (2, 1), "{breaks}");
    }
    assert_eq!(walker("moves.walk = 'man empty -> empty man cost abs($2.index - 2)'"), 2);
    assert_eq!(walker("moves.walk = 'man empty -> empty man cost $2.index'"), 1);
    assert_eq!(walker("moves.walk = 'man empty -> empty man cost 1 + count(man, [0, 4])'"), 2);
    assert_eq!(walker("moves.walk = 'man empty -> empty man cost 1 + count(man, [0, 3])'"), 1);
}

#[test]
fn the_piece_that_steps_can_break_a_mirror() {
    let swaps = |metric: &str, left: &str| {
        order(&format!(
            r#"
            metric = "{metric}"
            board = {{ shape = "line", size = 3 }}
            pieces = {{ red = "r", blue = "b" }}
            start.map = "brb"
            moves.left = "swap({left})"
            moves.right = "swap(1, 2)"
            "#
        ))
    };
    assert_eq!((swaps("step", "0, 1"), swaps("piece", "1, 0"), swaps("piece", "0, 1")), (2, 2, 1));
}

#[test]
fn too_little_fuel_gives_a_subgroup() {
    let english = catalogued("pegs/english", &[]);
    let orders = (0..24).map(|bits| u8::try_from(with_any_start(&english, 1 << bits).order()).unwrap()).collect_vec();
    assert!(orders[0] == 1 && orders[23] == 8 && orders.iter().all(|order| 8 % order == 0), "{orders:?}");
}

#[test]
fn the_order_of_a_rule_breaks_a_mirror_only_where_it_decides_something() {
    let rules = |rule: &str| {
        order(&format!(
            "board = {{ shape = 'grid', size = 3 }}\npieces.ball = 'o'\n\
             moves.drop = 'for c in rows[0] if c == empty do c = ball then act'\nrules.act = '{rule}'"
        ))
    };
    assert_eq!(rules("ball empty -> empty ball along south then act"), 6, "the columns are alike");
    assert_eq!(rules("ball empty -> empty ball along south"), 1, "only the first ball falls");
    assert_eq!(rules("ball empty -> empty ball along [south, south + east, south + west] then act"), 1);
}

fn factorial(count: u32) -> BigUint {
    (1..=count).map(BigUint::from).product()
}

fn switches(count: u32, values: &str, moves: &str) -> String {
    format!("vars.s = {{ count = {count}, values = {values} }}\n{moves}")
}

/// Lights, each with a switch of its own and one for each of some lines.
fn lights(rows: u32, cols: u32, lines: &str) -> String {
    format!(
        "board = {{ shape = 'grid', rows = {rows}, cols = {cols} }}\npieces.light = '*'\n\
         moves.one = 'for c in cells do toggle(c)'\nmoves.line = 'for line in {lines} do toggle(line)'"
    )
}

/// The edges of a graph. The triangles tie them to their vertices.
fn graphs(vertices: u32) -> String {
    let edges = (0..vertices)
        .tuple_combinations()
        .map(|(a, b)| format!("vars.e{a}{b} = [0, 1]\nmoves.m{a}{b} = 'toggle(e{a}{b})'\n"));
    let triangles = (0..vertices)
        .tuple_combinations()
        .map(|(a, b, c)| format!("moves.t{a}{b}{c} = 'toggle(e{a}{b}), toggle(e{a}{c}), toggle(e{b}{c})'\n"));
    edges.chain(triangles).collect()
}

/// Puzzles with large groups: the order of each, and its classes by a formula or from the OEIS.
fn families() -> Vec<(String, BigUint, u64)> {
    const FLIP: &str = "moves.flip = 'for x in s do x = 1 - x'\n";
    let power = |base: u32, exponent: u32| BigUint::from(base).pow(exponent);
    vec![
        (switches(12, "[0, 1]", FLIP), factorial(12), 13),
        (switches(30, "[0, 1]", FLIP), factorial(30), 31),
        (switches(8, "[0, 1, 2]", "moves.up = 'for x in s do x = (x + 1) % 3'"), factorial(8), 45),
        (switches(9, "'0..999'", "moves.up = 'for x in s if x < 2 do x += 1'"), factorial(9), 55),
        // Each counter's own values 1 and 2 can be exchanged too.
        (switches(13, "[0, 1, 2]", "moves.set = 'for x in s, v in 0..2 do x = v'"), factorial(13) * power(2, 13), 14),
        // The compiler takes these conditions apart cell by cell.
        (switches(11, "[0, 1]", "moves.on = 'for x in s if sum(s) < 2 do x = 1'"), factorial(11), 3),
        (
            switches(
                10,
                "[0, 1]",
                &format!("vars.bell = [0, 1]\n{FLIP}moves.ring = 'if any(x == 1 for x in s) do bell = 1'"),
            ),
            factorial(10),
            22,
        ),
        (switches(9, "[0, 1]", &format!("{FLIP}goal.when = 'all(x == s[0] for x in s)'")), factorial(9), 10),
        // Eight like boxes of three like switches: the multisets of eight counts.
        (lights(8, 3, "rows"), factorial(8) * power(6, 8), 165),
        // Two like banks, which a mirror exchanges.
        (lights(2, 9, "rows"), factorial(9).pow(2) * 2u8, 55),
        // Binary matrices up to the order of their rows and columns: OEIS A028657.
        (lights(3, 5, "rows + cols"), factorial(3) * factorial(5), 190),
        // Graphs on so many vertices: OEIS A000088.
        (graphs(5), factorial(5), 34),
        (graphs(6), factorial(6), 156),
        // Four discs on nine pegs: the partitions of the discs and the first peg, a Bell number.
        (
            switches(
                4,
                "'0..8'",
                "moves.put = 'for i in 0..3, p in 0..8 do s[i] = p cost 1 + i'\n\
          moves.join = 'for i in 1..3 do s[i] = s[i - 1]'",
            ),
            factorial(8),
            52,
        ),
    ]
}

#[test]
fn large_groups_have_their_true_orders_and_classes() {
    for (text, order, classes) in families() {
        let options = ExploreOptions { symmetry: true, ..ExploreOptions::default() };
        let found = puzzle(&text).explore(options, &Limits::default()).result.unwrap();
        assert_eq!((found.positions(), found.symmetries), (classes, Some(order)), "{text}");
    }
}

#[test]
fn a_count_of_classes_that_a_limit_cuts_short_is_not_given() {
    let options = ExploreOptions { symmetry: true, ..ExploreOptions::default() };
    let limits = Limits { memory: Some(1 << 18), ..Limits::default() };
    let coins = puzzle(&switches(300, "[0, 1]", "moves.flip = 'for x in s do x = 1 - x'"));
    assert_eq!(coins.explore(options, &limits).result.err().map(|stop| stop.limit), Some(Limit::Memory));
}

/// Holds each canonical form to the class that the generators make of a position, where that is small.
fn assert_canonical(group: &Group, codes: &[Code]) -> Option<usize> {
    let (budget, mut class) = (shrunk(), indexmap::IndexSet::from([group.layout().packed(codes)]));
    let (generators, mut next) = (group.generators().collect_vec(), 0);
    while let Some(words) = class.get_index(next).cloned() {
        class.extend(generators.iter().map(|symmetry| symmetry.apply(&words)));
        next += 1;
        (class.len() <= 800).then_some(())?;
    }
    let state = |words: &Vec<u64>| Wide::pack(&group.layout().unpack(words), group.layout());
    let (class, fuel): (BTreeSet<Wide>, _) = (class.iter().map(state).collect(), Fuel::new(u64::MAX, &budget));
    let some = || class.iter().step_by(class.len().div_ceil(6));

    let images = MinimalImages::new(group, &fuel).unwrap();
    let mut least = some().cloned().collect_vec();
    images.lower(&mut least, &fuel).unwrap();
    assert!(least.iter().all_equal() && class.contains(&least[0]));
    for subgroup in [group.listed(60, &fuel), group.subgroup(60, &fuel)] {
        let orbits = Orbits::<Wide>::new(&subgroup, &fuel).unwrap();
        assert!(some().all(|member| class.contains(&orbits.canonical(member))));
        assert!(subgroup.order() < group.order() || some().map(|member| orbits.canonical(member)).all_equal());
        if u64::try_from(subgroup.order()).is_ok() {
            assert_eq!(class.iter().map(|member| orbits.weight(member)).sum::<u64>(), class.len() as u64);
        }
    }
    Some(class.len())
}

#[test]
fn every_member_of_a_class_has_the_same_canonical_form() {
    let mut dice = fastrand::Rng::with_seed(11);
    let mut check = |group: &Group, start: &[Code]| {
        let mut codes = start.to_vec();
        let sizes = (0..4).map(|_| {
            let cell = dice.usize(..codes.len());
            codes[cell] = dice.u64(..group.layout().fields()[cell].values.len()) as Code;
            assert_canonical(group, &codes)
        });
        sizes.flatten().max() > Some(1)
    };
    for (text, ..) in families().into_iter().filter(|(_, order, _)| order.bits() < 64) {
        let puzzle = puzzle(&text);
        assert!(check(&group_of(&puzzle), &oracle::table(puzzle.model()).start), "{text}");
    }
    let tubes = catalogued("stacks/ball-sort", &[]);
    let group = with_any_start(&tubes, u64::MAX);
    assert_eq!(group.order(), factorial(5) * factorial(3));
    assert!(check(&group, &oracle::table(tubes.model()).start));
    let applies = |sample: &oracle::Sample| {
        check(&with_any_start(&sample.puzzle, Group::QUICK_LOOK), &oracle::table(sample.puzzle.model()).start)
    };
    assert!(oracle::for_samples(random::random_spec, 60, applies) >= 5);
}
