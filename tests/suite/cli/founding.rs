//! The water jugs and the teaser, completely.

use serde_json::{Value, json};

use super::{JUGS, TEASER, solve};

fn pegs(answer: &Value) -> Vec<usize> {
    let board = answer["steps"].as_array().unwrap().last().unwrap()["position"]["board"].as_array().unwrap();
    (0..board.len()).filter(|&hole| board[hole] == "peg").collect()
}

#[test]
fn jugs_of_3_and_5_reach_4_by_the_known_route() {
    let answer = solve(&[JUGS, "--json"]).exits(0).json();
    let positions = std::iter::once(&answer["start"])
        .chain(answer["steps"].as_array().unwrap().iter().map(|step| &step["position"]));
    let amounts: Value = positions.map(|position| json!([position["small"], position["large"]])).collect();
    assert_eq!(amounts, json!([[0, 0], [0, 5], [3, 2], [0, 2], [2, 0], [2, 5], [3, 4]]));
    assert_eq!(answer["best"], true);
}

#[test]
fn jugs_of_2_and_6_reach_4_in_two_moves_and_never_5() {
    let jugs = [JUGS, "--set", "jugs.small=2", "--set", "jugs.large=6"];
    solve(&jugs).exits(0).prints("Solved in 2 moves, the best possible.");
    solve(&[&jugs[..], &["--set", "target=5"]].concat()).exits(1).prints("No solution.");
}

#[test]
fn the_teaser_is_solved_with_its_nodes_and_time() {
    solve(&[TEASER])
        .exits(0)
        .prints("13. jump")
        .prints("Solved in 13 moves, the best possible.")
        .prints(" nodes expanded in ");
}

#[test]
fn the_teaser_takes_any_start_and_any_goal() {
    let answer =
        solve(&[TEASER, "--json", "--set", "hole=[0, 4, 7]", "--set", "goal.when=count(peg) == 2"]).exits(0).json();
    assert_eq!((answer["moves"].as_u64(), pegs(&answer).len()), (Some(10), 2));
    assert_eq!(pegs(&solve(&[TEASER, "--json", "--set", "goal.peg=12"]).exits(0).json()), [12]);
    assert_eq!(pegs(&solve(&[TEASER, "--json", "--set", "goal.map=o.............."]).exits(0).json()), [0]);
    solve(&[TEASER, "--set", "hole=4", "--set", "goal.peg=4"]).exits(1).prints("No solution.");
}

#[test]
fn a_goal_of_several_pegs_names_the_flag_that_it_needs() {
    let goal = [TEASER, "--set", "goal.map=o.o.ooooooooooo"];
    solve(&goal).exits(1).prints("`count(peg) == 1`").prints("--set goal.when=true");
    solve(&[&goal[..], &["--json"]].concat()).exits(1).prints("--set goal.when=true");
    solve(&[&goal[..], &["--set", "goal.when=true"]].concat()).exits(0).prints("Solved in 1 move,");
}

#[test]
fn the_teasers_solutions_are_counted_from_each_start() {
    let counts = solve(&["count", TEASER, "--each", "hole=[0, 1, 3, 4]", "--json"]).exits(0);
    assert_eq!(counts.column("/solutions"), json!(["29760", "14880", "85258", "1550"]));
    let every = solve(&["count", TEASER, "--each", "hole=cells", "--json"]).exits(0).lines();
    let solutions = every.iter().map(|line| line["solutions"].as_str().unwrap().parse::<u64>().unwrap());
    assert_eq!(solutions.sum::<u64>(), 438_984);
}

#[test]
fn all_of_the_teasers_solutions_are_listed_once() {
    let run = solve(&[TEASER, "--set", "hole=4", "--all"]).exits(0).prints("1,550 best solutions.");
    let listed = run.stdout.lines().filter(|line| line.starts_with('#')).map(|line| line.split_once("  ").unwrap().1);
    assert_eq!(listed.collect::<std::collections::HashSet<_>>().len(), 1550);
}

#[test]
fn the_documented_preference_cuts_the_nodes_of_depth_first_search() {
    let nodes = |prefer: &[&str]| -> u64 {
        let run = solve(&[&[TEASER, "--search", "dfs", "--each", "hole=cells", "--json"], prefer].concat()).exits(0);
        assert_eq!(run.column("/moves"), json!(vec![13; 15]));
        run.lines().iter().map(|line| line["stats"]["expanded"].as_u64().unwrap()).sum()
    };
    let jumps_on_offer = "count(c == peg and c + d == peg and c + 2 * d == empty for c in cells for d in directions)";
    // Both figures are from a separate program, written for this one puzzle.
    assert_eq!([nodes(&[]), nodes(&["--set", &format!("search.prefer={jumps_on_offer}")])], [5716, 1062]);
}
