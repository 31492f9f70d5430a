//! A course's searches: their traces, their table, and the test of an estimate.

use serde_json::json;

use super::{JUGS, STAIRS, TEASER, piped, solve};

#[test]
fn a_trace_gives_each_node_its_costs_and_its_parent() {
    let trace = |search| {
        let flags = ["-", "--search", search, "--trace", "--json", "--set", "search.estimate=(5 - at) / 2"];
        piped(STAIRS, &flags).exits(0).json()["trace"].take()
    };
    let node = |g, h, f| json!({"parent": {"at": 0}, "g": g, "h": h, "f": f});
    assert_eq!(trace("astar")[0]["open"], json!([{"at": 2}, {"at": 1}]));
    assert_eq!(trace("astar")[0]["open_nodes"], json!([node(1, 1, 2), node(1, 2, 3)]));
    assert_eq!(trace("greedy")[0]["open_nodes"], json!([node(1, 1, 1), node(1, 2, 2)]));
    assert_eq!(trace("ucs")[0]["open_nodes"], json!([node(1, 0, 1), node(1, 0, 1)]));
    let rounds = trace("iddfs").as_array().unwrap().iter().map(|step| step["depth_limit"].clone()).collect::<Vec<_>>();
    assert_eq!(rounds[..5], [0, 1, 1, 1, 2]);
}

#[test]
fn a_list_of_searches_has_a_line_for_each_with_the_longest_list_of_its_trace() {
    let names = ["dfs", "bfs", "iddfs", "ucs", "greedy", "astar"];
    let lines = solve(&[JUGS, "--search", &names.join(","), "--json"]).exits(0).lines();
    for (name, line) in itertools::zip_eq(names, lines) {
        let alone = solve(&[JUGS, "--search", name, "--trace=999", "--json"]).json();
        let longest =
            alone["trace"].as_array().unwrap().iter().map(|step| step["open"].as_array().unwrap().len()).max();
        assert_eq!([&line["search"], &line["stats"]["largest_open"]], [&json!(name), &json!(longest)]);
        assert_eq!(line["stats"]["expanded"], alone["stats"]["expanded"]);
    }
    solve(&[JUGS, "--search", "bfs,ucs", "--set", "jugs.small=5"]).exits(1).prints("no solution");
    solve(&[JUGS, "--search", "bfs,ucs", "--trace"]).exits(2).complains("take one search");
}

#[test]
fn an_estimate_is_tested_with_a_position_for_each_failure() {
    let test = |estimate: &str| {
        let flags = ["explore", "-", "--estimate", "--json", "--set", &format!("search.estimate={estimate}")];
        piped(STAIRS, &flags).exits(0).json()["estimate"].take()
    };
    assert_eq!(test("(5 - at) / 2"), json!({"admissible": true, "consistent": true}));
    let plunge = json!({"position": {"at": 0}, "estimate": 2, "cost": 1, "next": {"at": 1}, "next_estimate": 0});
    assert_eq!(
        test("if at == 0 then 2 else 0"),
        json!({"admissible": true, "consistent": false, "not_consistent": plunge})
    );
    assert_eq!(test("4 - at")["not_admissible"], json!({"position": {"at": 2}, "estimate": 2, "cost": 1}));
    piped(STAIRS, &["explore", "-", "--estimate"]).exits(2).complains("it has none");
}

#[test]
fn prefer_orders_a_depth_first_listing_and_is_never_ignored_in_silence() {
    let run = |flags: &[&str]| piped(STAIRS, &[&["-", "--set", "search.prefer=at", "--json"], flags].concat()).exits(0);
    let listed = run(&["--all", "--search", "dfs", "--max-moves", "4"]);
    assert_eq!((listed.column("/moves"), &*listed.stderr), (json!([2, 3, 3, 3, 4]), ""));
    for flags in [&["--search", "astar"][..], &["--search", "bfs,ucs"], &["--all"], &[]] {
        run(flags).complains("`prefer` orders only a depth-first search");
    }
    assert_eq!(solve(&[TEASER, "--set", "search.prefer=count(peg)"]).exits(0).stderr, "");
}
