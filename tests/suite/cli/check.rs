//! `solve check`.

use serde_json::json;

use super::{Folder, STAIRS};

fn stairs(more: &str) -> Folder {
    Folder::new().with("stairs.toml", format!("{STAIRS}{more}"))
}

#[test]
fn every_expectation_that_holds_passes() {
    let folder = stairs("expect = { solvable = true, moves = 2, cost = 2, solutions = 1, positions = 5, depth = 2 }");
    folder.solve(&["check", "."]).exits(0).prints("passed  stairs.toml").prints("1 passed");
}

#[test]
fn each_expectation_can_fail_on_its_own_key_with_the_figure_found() {
    for (key, found) in [
        ("solvable = false", "solved in 2 moves"),
        ("moves = 3", "found 2"),
        ("cost = 3", "found 2"),
        ("solutions = 3", "found 1"),
        ("positions = 3", "found 5"),
        ("depth = 3", "found 2"),
    ] {
        let folder = stairs(&format!("[expect]\n{key}"));
        folder.solve(&["check", "stairs.toml"]).exits(1).prints("FAILED  stairs.toml").complains(found);
        let line = folder.solve(&["check", "stairs.toml", "--json"]).exits(1).json();
        assert_eq!([&line["status"], &line["diagnostics"][0]["line"]], [&json!("failed"), &json!(7)], "{key}");
        folder.solve(&["check", "stairs.toml", "--no-solve"]).exits(0);
    }
}

#[test]
fn a_goal_is_expected_to_be_reachable() {
    stairs("forbid.gap = 'at in 1..2'").solve(&["check"]).exits(1).complains("expected a solution, but there is none");
    stairs("forbid.gap = 'at in 1..2'\nexpect.solvable = false").solve(&["check"]).exits(0);
}

#[test]
fn folders_are_searched_in_order_and_other_toml_is_skipped() {
    let folder = stairs("").with("b/z.toml", STAIRS).with("a.TOML", STAIRS).with("Cargo.toml", "[package]\nname = 'x'");
    assert_eq!(
        folder.solve(&["check", ".", "--json"]).exits(0).column("/file"),
        json!(["a.TOML", "b/z.toml", "stairs.toml"])
    );
    folder.solve(&["check"]).prints("1 other TOML file skipped");
    folder.solve(&["check", "Cargo.toml"]).exits(2);
    folder.solve(&["check", "b", "missing.toml"]).exits(2).prints("1 passed, 1 invalid");
    Folder::new().with("Cargo.toml", "[package]\nname = 'x'").solve(&["check"]).exits(2).complains("found no spec");
}

#[test]
fn invalid_beats_failed_and_failed_beats_stopped() {
    let stopped = stairs("[[cases]]\nname = 'long'\nparams.top = 1000000\nexpect.positions = 1000001");
    let check = ["check", "--node-limit", "1000", "--json"];
    assert_eq!(stopped.solve(&check).exits(3).column("/status"), json!(["passed", "stopped"]));
    let failed = stopped.with("wrong.toml", format!("{STAIRS}expect.moves = 9"));
    failed.solve(&check).exits(1);
    failed.with("bad.toml", "[moves").solve(&check).exits(2);
}

#[test]
fn shards_split_the_cases_exactly_and_threads_change_nothing() {
    let cases: String =
        (1..=40).map(|n| format!("[[cases]]\nname = '{n}'\nparams.top = {n}\nexpect.moves = {}\n", n / 2)).collect();
    let folder = stairs(&cases);
    let lines = |flags: &[&str]| folder.solve(&[&["check", "--json"], flags].concat()).lines();
    let whole = lines(&["--threads", "1"]);
    assert_eq!((whole.len(), whole.iter().filter(|line| line["status"] == "failed").count()), (41, 20));
    assert_eq!(lines(&["--threads", "7"]), whole);
    let shards = ["1/3", "2/3", "3/3"].map(|shard| lines(&["--shard", shard])).concat();
    assert!(shards.len() == whole.len() && whole.iter().all(|line| shards.contains(line)));
    folder.solve(&["check", "--shard", "50/50"]).exits(0).prints("none to run");
    folder.solve(&["check", "--shard", "0/3"]).exits(2).complains("K from 1 to N");
}

#[test]
fn a_warning_is_given_once_and_only_if_every_case_bears_it_out() {
    let unused = stairs("params.spare = 1\n[[cases]]\nname = 'other'\nparams.top = 5");
    assert_eq!(unused.solve(&["check"]).exits(0).prints("1 warning").stderr.matches("unused_param").count(), 1);
    unused.solve(&["check", "--deny-warnings"]).exits(2).complains("unused_param");
    let used = stairs("params.spare = 1\n[[cases]]\nname = 'other'\nstart.at = 'spare'");
    for shard in ["1/1", "1/2"] {
        assert_eq!(used.solve(&["check", "--deny-warnings", "--shard", shard]).exits(0).stderr, "");
    }
}

#[test]
fn annotations_are_escaped_for_github() {
    let case = "[[cases]]\nname = \"100%\\n::error::\"\nexpect.moves = 3";
    let run =
        Folder::new().with("a,b.toml", format!("{STAIRS}{case}")).solve(&["check", "--format", "github"]).exits(1);
    let [annotation, _summary] = run.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{run:?}") };
    assert!(annotation.starts_with("::error file=a%2Cb.toml,line=8,endLine=8,col="), "{annotation}");
    assert!(
        annotation.ends_with(
            "title=solve%3A%3Aexpectation::the number of moves is 2, not 3%0Ain the case `100%25 ::error::`"
        )
    );
}
