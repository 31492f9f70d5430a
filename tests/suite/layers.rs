//! `[layers]`, and a goal's shape `anywhere`.

use puzzlespec::diagnostic::Code;

use crate::cli::solve;
use crate::front::{fails, start, steps, valid, with_sets};

const FLOOR: &str = "board.shape = 'line'\npieces.o = 'o'\nlayers.floor = ['solid', 'thin', 'hole']\n\
    legend.1 = 'empty on thin'\nlegend.O = 'o on thin on home'\nstart.map = 'O1.'\n";

#[track_caller]
fn is_goal(spec: &str) -> bool {
    let model = valid(spec).model;
    model.is_goal(&model.start)
}

#[test]
fn a_layer_gives_each_cell_a_second_one() {
    assert_eq!(start(&valid(FLOOR)), "0=o 1=empty 2=empty 0.floor=thin 1.floor=thin 2.floor=solid");
    let walk = format!("{FLOOR}moves.m = 'o empty -> empty o, toggle($1.floor) if $2.floor != hole'");
    assert_eq!(steps(&valid(&walk)), ["m 0 1: . o . hole thin solid"]);
    for condition in [
        "len(home) == 1 and count(empty) == 2 and count(thin, floor) == 2",
        "(a1 + west).floor in [hole, outside] and (a1 + west).floor == outside and (a1 + east).floor != outside",
        "a1.floor == b1.floor and a1.floor is not b1.floor and len(a1.floor.values) == 3",
    ] {
        assert!(is_goal(&format!("{FLOOR}goal.when = '{condition}'")), "{condition}");
    }
    let under_a_block = "board = { shape = 'grid', blocks = true }\nlayers.paint = ['dry', 'wet']\nstart.map = 'A.'\n\
        moves.m = 'for b in blocks do slide(b, east), a1.paint = wet'";
    assert_eq!(steps(&valid(under_a_block)), ["m A: . A wet dry"]);
}

#[test]
fn the_start_and_the_goal_give_a_layer_its_values() {
    assert!(is_goal(&format!("{FLOOR}goal.map = 'o..'")) && is_goal(&format!("{FLOOR}goal.map = 'O1?'")));
    assert!(!is_goal(&format!("{FLOOR}goal.map = 'o.1'")) && !is_goal(&format!("{FLOOR}goal.floor = 'thin'")));
    let keyed = format!("{FLOOR}start.floor = 'hole'\nstart.solid = 0");
    assert!(start(&valid(&keyed)).ends_with("0.floor=solid 1.floor=thin 2.floor=hole"));
    assert_eq!(start(&with_sets(&keyed, &["start.map=o"]).unwrap()), "0=o 0.floor=hole");
}

#[test]
fn a_layers_mistakes_are_pointed_at() {
    for (keys, code, at) in [
        ("layers.roof = ['flat', 'thin']", Code::DuplicateName, "'thin'"),
        ("layers.roof = 3", Code::BadValue, "3"),
        ("layers.roof = []", Code::BadValue, "[]"),
        ("layers.roof = ['o']", Code::DuplicateName, "'o'"),
        ("legend.x = 'o on thin on hole'", Code::DoubleWrite, "hole"),
        ("legend.x = 'thin'", Code::WrongKind, "thin"),
        ("forbid.f = 'a1.flor == hole'", Code::UnknownName, "flor"),
        ("forbid.f = 'a1.floor == o'", Code::WrongKind, "o"),
        ("jugs.j = 1\nforbid.f = 'j.floor == hole'", Code::WrongKind, "j"),
    ] {
        fails(&format!("{FLOOR}{keys}"), code, at);
    }
    fails("jugs.j = 1\nlayers.floor = ['solid']", Code::Unavailable, "floor");
    assert!(is_goal(&format!("{FLOOR}vars.last = ['hole', 'thin']\ngoal.when = 'last != a1.floor'")));
}

#[test]
fn in_json_a_layer_is_an_array_beside_the_board() {
    let run = solve(&[
        concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles/teaser.toml"),
        "--json",
        "--set=+layers.mark=['clean', 'used']",
        "--set=start.used=1",
        "--set=goal.when=count(peg) == 13",
    ]);
    let answer: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let marks = answer["start"]["mark"].as_array().unwrap();
    assert_eq!((marks.len(), marks[0].as_str(), marks[1].as_str()), (15, Some("clean"), Some("used")));
}

#[test]
fn a_shape_may_lie_anywhere_but_is_not_turned() {
    let base = "board.shape = 'grid'\npieces = { a = 'a', b = 'b' }\nlayers.floor = ['dry', 'wet']\n\
        legend.B = 'b on wet'\nstart.map = ['...', '.aB', '.b#']\n";
    let lies = |picture: &str| is_goal(&format!("{base}goal.anywhere = {picture}"));
    for picture in ["'ab'", "'a B'", "['ab', 'b#']", "['??', 'b?', '??', '??']", "'ab#'", "['.', 'a']", "[' .', 'ab']"]
    {
        assert!(lies(picture), "{picture}");
    }
    for picture in ["'ba'", "['b', 'a']", "['a', 'B']", "'ab.'", "'a#'", "'....'"] {
        assert!(!lies(picture), "{picture}");
    }
    assert!(!is_goal(&format!("{base}goal = {{ anywhere = 'ab', when = 'a1 == a' }}")));
    assert!(is_goal(&format!("{base}board.wrap = true\ngoal.anywhere = 'b.a'")));
    fails(&format!("{base}moves.m = 'a -> b'\ngoal.anywhere = 'aaaa'"), Code::DeadGoal, "'aaaa'");
    fails(&format!("{base}goal.anywhere = 'ac'"), Code::BadMap, "c");
    assert!(is_goal("vars.anywhere = '0..1'\ngoal.anywhere = 0"));
}
