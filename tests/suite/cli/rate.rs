//! `solve rate`.

use std::collections::HashMap;

use puzzlespec::{Position, Puzzle, Spec};
use serde_json::{Value, json};

use super::{Folder, JUGS, STAIRS, TEASER, piped, solve};

fn figures(line: &Value) -> Value {
    ["moves", "solutions", "positions", "lost", "first_trap", "spare", "luck"]
        .iter()
        .map(|key| line[key].clone())
        .collect()
}

/// The chance of winning from each position of a puzzle in which none recurs, and the moves to it, by the interpreter.
fn visit(puzzle: &Puzzle, position: &Position, depth: u64, seen: &mut HashMap<Position, (f64, u64)>) -> f64 {
    if let Some(&(chance, _)) = seen.get(position) {
        return chance;
    }
    let moves = puzzle.moves(position);
    let sum: f64 = moves.iter().map(|made| visit(puzzle, &made.position, depth + 1, seen)).sum();
    let chance = if puzzle.is_goal(position) { 1.0 } else { sum / moves.len().max(1) as f64 };
    seen.insert(position.clone(), (chance, depth));
    chance
}

#[test]
fn the_teaser_is_rated_as_a_plain_search_rates_it() {
    let (teaser, mut seen) = (Spec::open(TEASER).unwrap().set("hole", 4).compile().unwrap(), HashMap::new());
    let luck = visit(&teaser, teaser.start(), 0, &mut seen);
    let traps = || seen.values().filter(|(chance, _)| *chance == 0.0).map(|(_, depth)| *depth);
    let mut rated = solve(&["rate", TEASER, "--case", "start in the middle", "--json"]).exits(0).json();
    assert!((rated["luck"].take().as_f64().unwrap() / luck - 1.0).abs() < 1e-9);
    assert_eq!(figures(&rated), json!([13, "1550", seen.len(), traps().count(), traps().min(), 0, null]));
}

#[test]
fn a_figure_that_a_level_does_not_have_is_null() {
    let rate = |spec: &str| figures(&piped(spec, &["rate", "-", "--json"]).exits(0).json());
    // From 0 the steps of 2 and 3 lead to 2, 3, 4, 5 and 6. Of the four ways, two end at 6 and two at 5.
    assert_eq!(rate(&STAIRS.replace("1..2", "[2, 3]").replace("= 4", "= 6")), json!([2, "1", 6, 1, 2, 0, 0.5]));
    assert_eq!(rate(&STAIRS.replace("1..2", "[3]")), json!([null, "0", 2, 2, 0, null, 0.0]));
    assert_eq!(figures(&solve(&["rate", JUGS, "--json"]).exits(0).lines()[0]), json!([6, "1", 16, 0, null, 0, null]));
}

#[test]
fn a_piece_or_a_block_that_changes_nothing_is_spare() {
    let pieces = "board.shape = 'grid'\npieces = { man = '@', rock = 'o' }\nstart.map = ['@o.o', '...o']\ngoal.man = 'c1'\n\
        moves.walk = 'man empty -> empty man'";
    let blocks = "board = { shape = 'grid', blocks = true }\nstart.map = \"AAB.\\n..B.\\n....\\nCC..\"\ngoal.A = 'c1'\n\
        moves.drive = 'for b in blocks, d in b.axis do slide(b, d)'";
    let spare = |spec: &str| piped(spec, &["rate", "-", "--json"]).exits(0).json()["spare"].take();
    assert_eq!([spare(pieces), spare(blocks)], [2, 1]);
    // The map need not draw an empty cell with a dot.
    let redrawn = blocks.replace("AAB.\\n..B.\\n....\\nCC..", "AABo\\nooBo\\noooo\\nCCo.");
    assert_eq!(spare(&format!("{redrawn}\nlegend = {{ o = 'empty', '.' = 'outside' }}")), 1);
    // Once B is out of the way, it is spare too.
    assert_eq!(spare(&format!("{blocks}\nstart.moves = 'B down'")), 2);
}

#[test]
fn a_figure_out_of_reach_costs_no_other() {
    let spec = STAIRS.replace("0..top", "0..1000000");
    let line = piped(&spec, &["rate", "-", "--node-limit", "500", "--json"]).exits(0).json();
    assert_eq!(figures(&line), json!([2, "1", null, null, null, 0, null]));
    assert_eq!(line["out_of_reach"], json!(["positions", "lost", "first_trap", "luck"]));
    piped(&spec, &["rate", "-", "--node-limit", "500"]).prints("out of reach: positions, lost");
}

#[test]
fn rows_are_kept_by_a_condition_and_sorted() {
    let folder = Folder::new().with("a.toml", STAIRS.replace("1..2", "[2, 3]"));
    let rate = |flags: &[&str]| folder.solve(&[&["rate", "a.toml", "--each", "top=1..7"], flags].concat());
    let tops = |flags: &[&str]| rate(&[flags, &["--json"]].concat()).exits(0).column("/set/top");
    assert_eq!(tops(&["--where", "solutions == 1 and cost >= 2"]), json!([4, 6]));
    assert_eq!(tops(&["--where", "moves == null or 0.7 < luck <= 1.0"]), json!([1, 2, 5]));
    assert_eq!(tops(&["--where", "not moves in 1..2 and lost / positions < 0.5"]), json!([7]));
    assert_eq!(tops(&["--where", "moves == 1 and 0 <= -(moves - 1)"]), tops(&["--where", "moves == 1"]));
    assert_eq!(tops(&["--sort", "-moves,solutions"]), json!([7, 4, 6, 5, 2, 3, 1]));
    let rows = rate(&["--sort", "solutions", "--where", "moves == 2", "--format", "csv"]).exits(0).csv();
    let columns = |row: &Vec<String>| row[..5].join(" ");
    assert_eq!(
        rows.iter().map(columns).collect::<Vec<_>>()[..3],
        ["top status moves cost solutions", "4 rated 2 2 1", "6 rated 2 2 1"]
    );
    rate(&["--where", "moves > 2 and solution == 1"]).exits(2).complains("did you mean `solutions`?");
    rate(&["--where", "moves"]).exits(2).complains("this is no condition");
    rate(&["--sort", "length"]).exits(2).complains("there is no column `length`");
}

#[test]
fn a_lone_puzzle_with_a_mistake_gets_no_table() {
    let run = piped(&format!("{STAIRS}\nforbid.slip = 'unknown > 1'"), &["rate", "-"]).exits(2);
    assert_eq!(run.stdout, "");
    assert!(run.stderr.contains("`unknown`"), "{}", run.stderr);
}
