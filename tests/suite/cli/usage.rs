//! Mistakes on the command line.

use super::{JUGS, STAIRS, piped, solve};

#[test]
fn a_bad_flag_is_a_diagnostic_that_says_what_to_write() {
    for (flags, advice) in [
        (&["--jsno"][..], "--json"),
        (&["--time-limit", "30"], "such as `30s`"),
        (&["--memory-limit", "lots"], "such as `2G`"),
        (&["--threads", "0"], "from 1 to"),
        (&["--search", "best"], "astar"),
        (&["--limit", "3"], "--all"),
        (&["--trace", "3"], "--trace=N"),
        (&["other.toml"], "takes one file"),
        (&["count"], "must come first"),
        (&["--trace"], "--search dfs"),
        (&["--format", "dot"], "text, json, svg, html"),
        (&["-o", "out.png"], "`.png` names no format"),
        (&["--all", "--format", "svg"], "text, json"),
        (&["--set", "target"], "="),
        (&["--set", "traget=3"], "target"),
    ] {
        let run = solve(&[&[JUGS], flags].concat()).exits(2).complains("solve::").complains(advice);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn with_json_every_mistake_is_json() {
    let run = piped(&STAIRS.replace("at += n", "ta += n"), &["count", "-", "--json"]).exits(2);
    let (answer, first) = (run.json(), &run.json()["diagnostics"][0]);
    assert_eq!([&answer["status"], &first["code"], &first["file"]], ["invalid", "solve::unknown_name", "<stdin>"]);
    assert_eq!([&first["line"], &first["column"], &first["end_column"]], [5, 33, 35]);
    assert_eq!(solve(&[JUGS, "--json", "--wrong"]).exits(2).json()["diagnostics"][0]["code"], "solve::usage");
}

#[test]
fn a_missing_file_that_is_nearly_something_else_says_so() {
    solve(&["teaser.toml"]).exits(2).complains("solve new teaser");
    solve(&["explor", JUGS]).exits(2).complains("explore");
}

#[test]
fn play_off_a_terminal_says_so() {
    solve(&["play", JUGS]).exits(2).complains("needs a terminal");
}
