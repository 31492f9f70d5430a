//! Mistakes on the command line.

use super::{Folder, JUGS, STAIRS, piped, solve};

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
        (&["--set", "goal.when=4", "in", "jugs"], "a value with spaces needs quotes"),
        (&["count"], "must come first"),
        (&["--trace"], "--search dfs"),
        (&["--format", "dot"], "text, json, moves, csv, svg, html"),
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
    Folder::new().with("my.stairs.toml", STAIRS).solve(&["my.stairs"]).exits(2).complains("mean `my.stairs.toml`?");
}

#[test]
fn a_word_before_the_file_is_blamed_as_a_command() {
    solve(&["table", "x.toml"]).exits(2).complains("no command `table`").complains("`solve show x.toml --table`");
    solve(&["solve", "x.toml", "--any"]).exits(2).complains("no command `solve`").complains("`solve x.toml` solves");
}

#[test]
fn a_bare_key_gets_every_table_that_has_it() {
    piped(&format!("{STAIRS}start.at = 1"), &["-", "--set", "at=2"])
        .exits(2)
        .complains("`start.at`, `goal.at` or `vars.at`");
}

#[test]
fn play_off_a_terminal_says_so() {
    solve(&["play", JUGS]).exits(2).complains("needs a terminal");
}

#[test]
fn a_diagnostic_says_what_it_is_and_obeys_the_colour_flag() {
    let unused = format!("{STAIRS}params.spare = 1");
    piped(&unused, &["-"]).exits(0).complains("warning: nothing uses `spare`");
    let is_coloured = |run: super::Run| [run.stdout.contains('\x1b'), run.stderr.contains('\x1b')];
    assert_eq!(is_coloured(piped(&unused, &["count", "-", "--color", "always"])), [true, true]);
    assert_eq!(is_coloured(solve(&[JUGS, "--wrong", "--color=always"]).complains("error:")), [false, true]);
    let forced = Folder::new().command(&[JUGS, "--color", "never"]).env("CLICOLOR_FORCE", "1").output().unwrap();
    assert_eq!(is_coloured(forced.into()), [false, false]);
}
