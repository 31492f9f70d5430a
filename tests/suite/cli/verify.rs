//! `solve verify`.

use serde_json::json;

use super::{Folder, JUGS, Run, STAIRS, TEASER, piped, solve};

const SIX_MOVES: &str = "fill large\npour large small\nempty small\npour large small\nfill large\npour large small\n";

fn jugs(moves: &str) -> Run {
    piped(moves, &["verify", JUGS, "-"])
}

#[test]
fn a_typed_list_is_read_however_it_was_typed() {
    let numbered: String = SIX_MOVES.lines().zip(1..).map(|(line, n)| format!("  {n}. {line}\n\n")).collect();
    let said = SIX_MOVES.replace("large small", "large into small");
    let saved = format!("\u{feff}# my try\r\n{}", SIX_MOVES.replace('\n', " \r\n"));
    for moves in [SIX_MOVES, &numbered, &said, &saved, &SIX_MOVES.to_uppercase(), &SIX_MOVES.replace('\n', ", ")] {
        jugs(moves).exits(0).prints("A valid solution, of 6 moves.");
    }
}

#[test]
fn what_solve_prints_is_accepted_in_every_form() {
    for flags in [
        &[][..],
        &["--json"],
        &["--all", "--limit", "3"],
        &["--all", "--limit", "3", "--json"],
        &["--search", "dfs", "--trace"],
    ] {
        for spec in [TEASER, JUGS] {
            piped(&solve(&[&[spec], flags].concat()).exits(0).stdout, &["verify", spec, "-"]).exits(0);
        }
    }
    let rows = solve(&[TEASER, "--each", "hole=3..4", "--json"]).stdout;
    assert_eq!(piped(&rows, &["verify", TEASER, "-", "--json"]).exits(0).column("/set/hole"), json!([3, 4]));
}

#[test]
fn the_first_illegal_move_is_pointed_at_with_the_reason() {
    let teaser = |moves| piped(moves, &["verify", TEASER, "-"]).exits(1);
    teaser("jump 3 1 0\njump 13 8 4")
        .complains("move 2, `jump 13 8 4`, is illegal: cell 4 is not empty")
        .complains("<stdin>:2:1");
    teaser("jump 0 1 3").complains("cell 0 is empty, and the move needs peg there");
    jugs("empty small").exits(1).complains("it would change nothing");
    let folder = Folder::new().with("stairs.toml", format!("{STAIRS}forbid.'a loose step' = 'at == 1'"));
    let stairs = |moves| folder.piped(moves, &["verify", "stairs.toml", "-"]).exits(1);
    stairs("climb 1").complains("a forbidden position: a loose step");
    stairs("climb 2\nclimb 1\nclimb 2").complains("at cannot hold 5");
}

#[test]
fn a_mistyped_move_gets_the_nearest_legal_ones() {
    jugs("fil larg").exits(1).complains("is no move of this puzzle").complains("are `fill large` and `fill small`");
    let answer = piped("fill large\n  poor large small", &["verify", JUGS, "-", "--json"]).exits(1).json();
    assert_eq!(
        [&answer["status"], &answer["diagnostics"][0]["line"], &answer["diagnostics"][0]["column"]],
        [&json!("failed"), &json!(2), &json!(3)]
    );
}

#[test]
fn a_solution_ends_at_its_first_goal_and_not_before() {
    jugs("fill large").exits(1).complains("after 1 move, the goal is not reached");
    jugs("").exits(1);
    jugs(&format!("{SIX_MOVES}empty small")).exits(1).complains("comes after the goal");
    jugs(&solve(&[JUGS, "--set", "target=9"]).stdout).exits(1).complains("holds no solution");
    jugs("{\"steps\": [").exits(2).complains("not the JSON of a solution");
}

#[test]
fn best_fails_a_solution_that_can_be_beaten() {
    let roundabout = format!("fill small\nempty small\n{SIX_MOVES}");
    jugs(&roundabout).exits(0);
    piped(&roundabout, &["verify", JUGS, "-", "--best"]).exits(1).complains("has 8 moves, but there is one of 6 moves");
    piped(SIX_MOVES, &["verify", JUGS, "-", "--best"]).exits(0).prints("the best possible");
}

#[test]
fn steps_by_one_piece_are_one_move_however_they_are_written() {
    let chains = ["--case", "fewest chains of jumps"];
    let printed = solve(&[&[TEASER], &chains[..]].concat()).stdout;
    let steps = printed.lines().filter_map(|line| Some(line[line.find(". jump")? + 2..].replace(", ", "\n") + "\n"));
    piped(&steps.collect::<String>(), &[&["verify", TEASER, "-", "--best"], &chains[..]].concat())
        .exits(0)
        .prints("of 9 moves");
}

#[test]
fn two_moves_that_are_said_alike_must_be_told_apart() {
    let folder = Folder::new().with("stairs.toml", STAIRS.replace("at += n", "at += n say 'up, and on'"));
    let verify = |moves: &str| folder.piped(moves, &["verify", "stairs.toml", "-"]);
    verify("down").exits(1).complains("are `climb 1` and `climb 2`");
    verify("up, and on").exits(1).complains("write `climb 1` or `climb 2`");
    verify(&folder.solve(&["stairs.toml"]).stdout).exits(0);
    verify(&folder.solve(&["stairs.toml", "--all"]).stdout).exits(0);
}

#[test]
fn moves_that_are_said_alike_are_refused_and_offered_in_those_words() {
    let spec = r#"
        board = { shape = "line", size = 4 }
        pieces.ball = "o"
        start.ball = 0
        goal.ball = 3
        moves.roll = "for c in cells, d in directions if c == ball do swap(c, c + d) say 'tilt {d}'"
        forbid."the trap" = "@2 == ball"
    "#;
    let folder = Folder::new().with("tilt.toml", spec);
    let verify = |moves: &str| folder.piped(moves, &["verify", "tilt.toml", "-", "--json"]).exits(1);
    verify("tilt west").prints("is illegal: no `tilt west` applies here").prints("is `tilt east`");
    verify("tilt east, tilt east").prints("is illegal: it leads to a forbidden position: the trap");
}
