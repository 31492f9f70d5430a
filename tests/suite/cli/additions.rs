//! Reactions, `ordered = false`, objectives and estimates, on the examples in `tests/additions`.

use super::solve;

fn example(name: &str) -> String {
    format!("{}/tests/additions/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn every_expectation_holds() {
    let lines = solve(&["check", &example(""), "--node-limit", "400000", "--json"]).exits(0).lines();
    assert!(lines.iter().all(|line| line["status"] == "passed"));
    assert!(lines.len() >= 53, "only {} cases passed", lines.len());
}

#[test]
fn a_score_is_given_in_words_in_json_and_in_tables() {
    let gold = example("gold-run.toml");
    solve(&[&gold]).exits(0).prints("Solved in 10 moves, with a score of 3, the best possible");
    solve(&["count", &gold]).exits(0).prints("1 best solution, of 10 moves, with a score of 3");
    assert_eq!(solve(&[&gold, "--set", "steps=6", "--json"]).exits(0).json()["score"], -1);
    assert_eq!(solve(&["count", &gold, "--json"]).exits(0).json()["score"], 3);
    solve(&[&gold, "--each", "steps=6,11", "--format", "csv"])
        .exits(0)
        .prints("cost,score,")
        .prints("6,solved,6,6,-1,");
    solve(&[&gold, "--set", "goal.maximize=false", "--format", "csv"]).exits(0).prints("cost,expanded,");
}

#[test]
fn a_score_that_is_not_proved_is_not_called_best() {
    let gold = example("gold-run.toml");
    solve(&[&gold, "--max-moves", "6"]).exits(0).prints("with a score of -1; there may be a better solution");
    assert_eq!(solve(&[&gold, "--any", "--json"]).exits(0).json()["best"], false);
    solve(&[&gold, "--node-limit", "100"]).exits(3).prints("; there may be a better one");
}

#[test]
fn each_set_of_moves_is_listed_once() {
    let dominoes = example("dominoes.toml");
    solve(&[&dominoes, "--all"]).exits(0).prints("36 best solutions");
    assert_eq!(solve(&[&dominoes, "--all", "--limit", "5", "--json"]).exits(0).lines().len(), 5);
    solve(&["count", &dominoes]).exits(0).prints("in every order, there are 1,451,520 ways");
}

#[test]
fn a_named_search_follows_the_estimate_and_proves_nothing_by_it() {
    let eight = example("eight-estimates.toml");
    let run = |search: &str, estimate: &str| {
        let answer = solve(&[&eight, "--search", search, "--set", &format!("search.estimate={estimate}"), "--json"]);
        let answer = answer.exits(0).json();
        (answer["moves"].as_u64().unwrap(), answer["best"] == true, answer["stats"]["expanded"].as_u64().unwrap())
    };
    let (manhattan, misplaced) = (run("astar", "manhattan"), run("astar", "misplaced"));
    assert_eq!([(manhattan.0, manhattan.1), (misplaced.0, misplaced.1)], [(26, false); 2]);
    assert!(5 * manhattan.2 < misplaced.2);
    assert!(matches!(run("ida", "manhattan"), (26, false, _)));
    assert!(matches!(run("astar", "5 * manhattan"), (27.., false, _)));
    assert!(matches!(run("auto", "5 * manhattan"), (26, true, _)));
}
