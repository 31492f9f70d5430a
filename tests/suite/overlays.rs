//! What an overlay may declare, and what it keeps.

use puzzlespec::diagnostic::Code;
use puzzlespec::{Limits, Spec};

use crate::front::{fails, pointed, start, steps, valid, with_sets};

const JUGS: &str = "jugs.small = 3\njugs.large = 5\nmoves.fill = 'for j in jugs do j = j.capacity'\n";
const RING: &str = "board = { shape = 'line', size = 3, wrap = true }\npieces.peg = 'o'\nstart.peg = 0\n\
    moves.step = 'peg empty -> empty peg'\n";

#[test]
fn a_flag_declares_a_name_only_if_it_is_marked_as_new() {
    for set in ["jugs.smal=2", "jugs={third=8}", "vars.v=[1]", "pieces.peg=o", "moves.m=small=1", "forbid.f=small==1"] {
        let refused = with_sets(JUGS, &[set]).err().unwrap_or_else(|| panic!("{set} was taken"));
        assert_eq!(refused[0].code(), Code::BadOverlay);
        assert!(refused[0].help().unwrap().contains("`--set +"));
        assert!(with_sets(JUGS, &[&format!("+{set}")]).is_ok(), "{set}");
    }
    let grounded = with_sets(JUGS, &["+jugs.third=8", "jugs.third=n", "+n=2", "start.third=2"]).unwrap();
    assert_eq!(start(&grounded), "small=0 large=0 third=2");
}

#[test]
fn a_key_may_have_quotes_or_lack_them() {
    for (set, name) in
        [("+moves.top up=small=1", "top up"), ("+moves.'a.b=c'=small=1", "a.b=c"), ("+moves.it's=small=1", "it's")]
    {
        assert_eq!(steps(&with_sets(JUGS, &[set]).unwrap())[2], format!("{name}: 1 0"));
    }
}

#[test]
fn a_new_name_in_a_case_may_not_look_like_a_slip() {
    let case = |keys: &str| format!("{JUGS}jugs.jug1 = 1\njugs.pot_a = 1\n[[cases]]\nname = 'c'\n{keys}");
    for name in ["smal", "Small", "lrage", "larges"] {
        fails(&case(&format!("jugs.{name} = 2")), Code::BadOverlay, name);
    }
    fails(&case("moves.fil = 'small = 1'"), Code::BadOverlay, "fil");
    for keys in
        ["jugs.barrel = 8", "jugs.jug2 = 2", "jugs.pot_b = 2", "jugs.small2 = 2", "jugs = { small = 3, smell = 2 }"]
    {
        assert_eq!(pointed(&case(keys)), [], "{keys}");
    }
}

#[test]
fn only_another_shape_discards_the_board() {
    let moves = |sets: &[&str]| steps(&with_sets(RING, sets).unwrap()).len();
    assert_eq!(moves(&["board.shape=Line", "board.size=5"]), 2);
    assert_eq!(moves(&["board.shape=grid", "board.rows=1", "board.cols=5"]), 1);
    assert_eq!(moves(&["board.size=false", "start.map=.o"]), 1);
}

#[test]
fn a_param_may_not_hide_a_cell_where_one_is_wanted() {
    let base = "params.b1 = 0\nboard.shape = 'grid'\nboard.size = 2\npieces.peg = 'o'\nmoves.drop = 'empty -> peg'\n";
    for keys in
        ["start.peg = 'b1'", "goal.peg = ['a1', 'b1']", "moves.m = 'swap(a2, b1)'", "board.walls = [['a2', 'b1']]"]
    {
        fails(&format!("{base}{keys}"), Code::Ambiguous, "b1");
    }
    let as_a_number = valid(&format!("{base}goal.when = 'count(peg) == b1 + 1'"));
    assert_eq!(as_a_number.warnings.diagnostics()[0].code(), Code::Ambiguous);
    assert_eq!(pointed(&format!("{}start.peg = 'c1'", base.replace("b1", "c1"))), []);
}

#[test]
fn the_catalogue_refuses_a_start_that_its_rules_are_not_meant_for() {
    let clash = format!("11{}", ".".repeat(79));
    for (puzzle, key, value) in [
        ("placements/sudoku", "start.map", &*clash),
        ("chessboard/queens", "start.queen", "[0, 9]"),
        ("placements/magic-square", "start.map", "55......."),
        ("placements/map-colouring", "start.red", "[0, 1]"),
        ("placements/langford", "start.map", "11......"),
        ("mazes/sokoban", "start.map", "#@$$.#"),
        ("stacks/ball-sort", "start.map", "R.\n.."),
    ] {
        let refused = Spec::open(format!("puzzles/{puzzle}.toml")).unwrap().set(key, value).compile().err();
        assert_eq!(refused.map(|errors| errors[0].code()), Some(Code::ForbiddenStart), "{puzzle}");
    }
}

#[test]
fn the_catalogue_completes_what_a_start_gives() {
    // The 92 solutions have a queen on b1 eight times, and on d4 as often; a corner is 2 in two magic squares; colours are alike.
    for (puzzle, key, value, solutions) in [
        ("chessboard/queens", "start.queen", "b1", 8u32),
        ("chessboard/queens", "start.queen", "d4", 8),
        ("placements/magic-square", "start.map", "........2", 2),
        ("placements/map-colouring", "start.red", "SA", 6),
        ("placements/langford", "start.map", ".1.1....", 1),
    ] {
        let puzzle = Spec::open(format!("puzzles/{puzzle}.toml")).unwrap().set(key, value).compile().unwrap();
        assert_eq!(puzzle.count(&Limits::default()).result.unwrap().solutions, solutions.into(), "{value}");
    }
}

#[test]
fn a_list_in_a_flag_needs_no_brackets_or_quotes() {
    let pegs = |value: &str| start(&with_sets(RING, &[&format!("start.peg={value}")]).unwrap());
    for value in ["0 2", "0,2", "a1, c1", "[a1 c1]", "@0 @2", "1 - 1, len(cells) - 1", "'a1','c1'"] {
        assert_eq!(pegs(value), "0=peg 1=empty 2=peg", "{value}");
    }
    for value in ["2 -1", "min(1, 2)", "if true then 1 else 2"] {
        assert_eq!(pegs(value), "0=empty 1=peg 2=empty", "{value}");
    }
    assert_eq!(with_sets(RING, &["name=Three pegs"]).unwrap().model.name.unwrap(), "Three pegs");
}
