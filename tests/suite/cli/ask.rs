//! `--ask`, with its answers on standard input.

use serde_json::json;

use super::{JUGS, TEASER, piped};

fn empty_holes(answers: &str) -> Vec<usize> {
    let run = piped(answers, &[TEASER, "--ask", "--json", "--set", "goal.when=true"]).exits(0);
    let board = run.json()["start"]["board"].take();
    (0..15).filter(|&hole| board[hole] == "empty").collect()
}

#[test]
fn it_explains_the_puzzle_and_shows_the_numbered_board() {
    let run =
        piped("3\n\n", &[TEASER, "--ask"]).exits(0).prints("Jump a peg").prints("Which hole starts empty? [0] 3\n");
    let run = run.prints("In which hole must the last peg end?").prints("Solved in 13 moves");
    assert!(run.stdout.lines().any(|line| line.split_whitespace().take(5).eq(["10", "11", "12", "13", "14"])));
}

#[test]
fn an_answer_is_a_value_or_a_list_in_any_spelling() {
    assert_eq!(empty_holes("4\n"), [4]);
    for list in ["0 4 7\n", "0,4,7\r\n", "\u{feff} 0, 4, 7 ", "[0, 4, 7]\n", "a1 b3 b4\n"] {
        assert_eq!(empty_holes(list), [0, 4, 7], "{list}");
    }
}

#[test]
fn a_blank_answer_or_none_keeps_the_files_value() {
    assert_eq!([empty_holes("\n\n"), empty_holes("")], [[0], [0]]);
}

#[test]
fn a_bad_answer_is_explained_and_asked_again() {
    assert_eq!(empty_holes("99\nfour\n4\n"), [4]);
    piped("99\n", &[TEASER, "--ask"]).exits(2).complains("99").complains("no valid answer for `hole`");
}

#[test]
fn without_questions_each_param_is_asked_for() {
    let run = piped("2\n", &[JUGS, "--ask", "--json"]).exits(0).complains("What is target? [4]");
    assert_eq!(run.column("/moves"), json!([2]));
}

#[test]
fn a_goal_that_the_condition_rules_out_is_the_whole_goal() {
    piped("0\n3 5\n", &[TEASER, "--ask"]).exits(0).prints("it is dropped").prints("Solved in 12 moves");
    let answer = piped("0\n3 5\n", &[TEASER, "--ask", "--json"]).exits(0).json();
    let last = &answer["steps"][11]["position"]["board"];
    assert_eq!((0..15).filter(|&hole| last[hole] == "peg").collect::<Vec<_>>(), [3, 5]);
    piped("4\n4\n", &[TEASER, "--ask"]).exits(1).prints("No solution");
}
