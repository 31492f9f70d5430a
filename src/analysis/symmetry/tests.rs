//! The groups of puzzles whose symmetries are known, and of puzzles that only nearly have them.

use super::*;
use crate::Spec;
use crate::testing::oracle::puzzle;

fn table(text: &str) -> Table {
    crate::testing::oracle::table(puzzle(text).model())
}

/// How many symmetries keep the start as well.
fn order_of(table: &Table) -> usize {
    let symmetries = Symmetries::within(table, Some(&table.start), Effort::THOROUGH);
    assert!(symmetries.is_whole());
    symmetries.len()
}

fn order(text: &str) -> usize {
    order_of(&table(text))
}

fn catalogued(name: &str, sets: &[(&str, &str)]) -> Table {
    let spec = Spec::open(format!("puzzles/{name}.toml")).unwrap();
    let spec = sets.iter().fold(spec, |spec, (key, value)| spec.set(key, value));
    crate::testing::oracle::table(spec.compile().unwrap().model())
}

#[test]
fn boards_of_any_shape_have_their_turns_and_mirrors() {
    assert_eq!(order_of(&catalogued("pegs/english", &[])), 8);
    assert_eq!(order_of(&catalogued("pegs/english", &[("hole", "d2")])), 2);
    assert_eq!(order_of(&catalogued("switches/lights-out", &[("board.wrap", "true")])), 200);
    assert_eq!(order_of(&catalogued("teaser", &[])), 2);
    assert_eq!(Symmetries::of(&catalogued("teaser", &[]), None).len(), 6);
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
    // The island borders on nothing, so its colours can be renamed on their own.
    assert_eq!(order_of(&catalogued("placements/map-colouring", &[])), 6 * 6);
    assert_eq!(order_of(&catalogued("twisting/pocket-cube", &[])), 6);
    for capacity in ["5", "1000000"] {
        let jugs = [("jugs.large", capacity), ("jugs.twin", capacity), ("jugs.triplet", capacity)];
        assert_eq!(order_of(&catalogued("jugs", &jugs)), 6);
    }
}

#[test]
fn a_mirror_may_rename_the_pieces() {
    assert_eq!(Symmetries::of(&catalogued("sliding/fifteen", &[]), None).len(), 2);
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
fn the_order_in_which_cases_were_taken_hides_nothing() {
    let lamps = "vars.lamp = { count = 3, values = [false, true] }\nvars.bell = [false, true]\n";
    let moves = "moves.light = 'for l in lamp do l = true'\nmoves.ring = 'if any(l for l in lamp) do bell = true'";
    assert_eq!(order(&format!("{lamps}{moves}")), 6);
}

#[test]
fn a_huge_group_gives_a_subgroup() {
    let table = table("vars.coin = { count = 40, values = [0, 1] }\nmoves.turn = 'for c in coin do toggle(c)'");
    let symmetries = Symmetries::of(&table, Some(&table.start));
    assert!(!symmetries.is_whole() && (24..=48).contains(&symmetries.len()));
    let marked: Vec<Code> = (0..40).collect();
    let images: Vec<_> = symmetries.elements().iter().map(|symmetry| symmetry.apply(&marked)).collect();
    assert_eq!(images[0], marked);
    for symmetry in symmetries.elements() {
        assert!(images.iter().all(|image| images.contains(&symmetry.apply(image))));
    }
}

#[test]
fn too_little_effort_gives_fewer_symmetries_and_says_so() {
    let table = catalogued("pegs/english", &[]);
    let found = (0..24).map(|bits| Symmetries::within(&table, None, Effort { steps: 1 << bits, most: 48 }));
    let found: Vec<_> = found.map(|symmetries| (symmetries.len(), symmetries.is_whole())).collect();
    assert_eq!((found[0], found[23]), ((1, false), (8, true)));
    assert!(found.iter().all(|&(len, is_whole)| 8 % len == 0 && (len == 8 || !is_whole)));
}
