//! `solve check`.

use serde_json::json;

use super::{Folder, Run, STAIRS};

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
    let run = folder.solve(&["check", ".", "--json"]).exits(0);
    assert_eq!(run.column("/file"), json!(["Cargo.toml", "a.TOML", "b/z.toml", "stairs.toml"]));
    assert_eq!(run.column("/status"), json!(["skipped", "passed", "passed", "passed"]));
    folder.solve(&["check"]).prints("skipped  Cargo.toml (not a spec)").prints("1 path skipped");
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
    let lines = |flags: &[&str]| folder.solve(&[&["check", "--json"], flags].concat()).answers();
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
    assert!(annotation.ends_with(
        "title=solve%3A%3Aexpectation::the number of moves is 2, not 3%0Ain `a,b.toml`, in the case `100%25 ::error::`"
    ));
}

#[test]
fn annotations_have_the_repositorys_own_paths() {
    let folder =
        Folder::new().with("base.toml", STAIRS.replace("+= n", "+= m")).with("a/b.toml", "extends = '../base.toml'");
    let whole = folder.path().join("a/./b.toml");
    let mut check = folder.command(&["check", whole.to_str().unwrap(), "--format", "github"]);
    let run =
        Run::from(check.current_dir(folder.path().join("a")).env("GITHUB_WORKSPACE", folder.path()).output().unwrap());
    run.exits(2).prints("::error file=base.toml,").prints("%0Ain `a/b.toml`");
}

#[test]
fn when_in_doubt_a_file_is_a_spec() {
    for text in
        ["", "# soon", "name = 'Level 2'", "extend = 'stairs.toml'", "[Expect]\nmoves = 1", "base = 'stairs.toml'"]
    {
        stairs("").with("level.toml", text).solve(&["check"]).exits(2).prints("INVALID  level.toml");
    }
    let others = stairs("").with("rustfmt.toml", "").with("site.toml", "name = 'x'\n[build]\ncommand = 'make'");
    others.solve(&["check"]).exits(0).prints("skipped  rustfmt.toml").prints("skipped  site.toml");
}

#[test]
fn only_the_folders_own_ignore_files_hide_a_spec_and_each_is_named() {
    let wrong = format!("{STAIRS}expect.moves = 9");
    let folder = ["made", "old", "old-but-kept", ".cache", "target"]
        .iter()
        .fold(Folder::new(), |folder, name| folder.with(&format!("pack/{name}/level.toml"), &wrong))
        .with(".ignore", "made/")
        .with("pack/.git/config", "")
        .with("pack/.gitignore", "made/")
        .with("pack/.ignore", "\u{feff}old*/\r\n!old-but-kept/\r\n")
        .with("pack/.hidden.toml", &wrong)
        .with("pack/target/CACHEDIR.TAG", "");
    let named = |status: &str, flags: &[&str]| {
        let lines = folder.solve(&[&["check", "pack", "--json"], flags].concat()).lines();
        let files = lines.iter().filter(|line| line["status"] == status).map(|line| line["file"].as_str().unwrap());
        files.map(|file| file[5..].replace('\\', "/")).collect::<Vec<_>>()
    };
    assert_eq!(named("failed", &[]), [".hidden.toml", "made/level.toml", "old-but-kept/level.toml"]);
    assert_eq!(named("skipped", &[]), [".cache", "old", "target"]);
    assert_eq!(named("failed", &["--exclude", "pack/made", "--exclude", ".h*.toml"]), ["old-but-kept/level.toml"]);
    folder.solve(&["check", "pack/made/level.toml", "--exclude", "made/"]).exits(2).complains("(excluded)");
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_searched_once() {
    let folder = Folder::new().with("pack/a.toml", STAIRS).with("levels/b.toml", format!("{STAIRS}expect.moves = 9"));
    for (link, target) in [("pack/levels", "../levels"), ("levels/again", "../pack"), ("pack/gone", "nowhere")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let run = folder.solve(&["check", "pack"]).exits(1).prints("FAILED  pack/levels/b.toml");
    run.prints("pack/levels/again (the same folder as pack)").prints("pack/gone (a broken link)").prints("2 cases");
}

#[test]
fn a_template_needs_no_cases_if_another_file_extends_it() {
    let folder = stairs("template = true");
    folder.solve(&["check"]).exits(2).complains("has no cases");
    let folder = folder.with("more/level.toml", "extends = '../stairs.toml'\nexpect.moves = 2");
    folder.solve(&["check"]).exits(0).prints("skipped  stairs.toml (a template").prints("1 passed");
}

#[test]
fn quiet_prints_only_what_needs_attention() {
    let folder = stairs("").with("wrong.toml", format!("{STAIRS}expect.moves = 9")).with("Cargo.toml", "");
    let run = folder.solve(&["check", "--quiet"]).exits(1).prints("FAILED  wrong.toml").prints("1 passed, 1 failed");
    assert_eq!(run.stdout.lines().count(), 2);
    assert_eq!(folder.solve(&["check", "-q", "--json"]).column("/file"), json!(["wrong.toml"]));
}

#[test]
fn json_has_the_figures_that_were_settled_and_no_others() {
    let run =
        stairs("expect = { solutions = 5, depth = 2 }\n[[cases]]\nname = 'any'").solve(&["check", "--json"]).exits(1);
    assert_eq!([run.column("/solutions"), run.column("/positions")], [json!(["1", null]), json!([5, null])]);
    assert_eq!([&run.lines()[0]["moves"], &run.lines()[1]["solvable"]], [&json!(2), &json!(true)]);
    assert!(run.lines().iter().all(|line| line["stats"]["seconds"].is_f64()));
}

#[test]
fn junit_and_csv_keep_names_as_text() {
    let name = "=SUM(A1), <b> & \"c\"";
    let folder = stairs(&format!("[[cases]]\nname = '{name}'\nexpect.moves = 3")).with("bad.toml", "\u{1b}[moves");
    folder.solve(&["check", "-o", "report.xml"]).exits(2);
    let xml = folder.read("report.xml");
    let report = roxmltree::Document::parse(&xml).unwrap();
    let totals = ["tests", "failures", "errors"].map(|total| report.root_element().attribute(total).unwrap());
    let failure = report.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!((totals, failure.parent().unwrap().attribute("name")), (["3", "1", "1"], Some(name)));

    let rows = folder.solve(&["check", "--format", "csv"]).exits(2).csv();
    assert_eq!(rows[0][..6], ["file", "case", "status", "solvable", "score", "moves"]);
    assert_eq!(rows[3][..6], ["stairs.toml", &format!("'{name}"), "failed", "true", "", "2"]);
}

#[test]
fn update_changes_only_the_figures_in_every_layout() {
    for (before, after) in [
        ("[expect]\nmoves = 9 # was 8\n\n# end", "[expect]\nmoves = 2 # was 8\n\n# end"),
        ("expect = {moves=\"top\", depth = 2}", "expect = {moves=2, depth = 2}"),
        ("# none", "\n[expect]\nmoves = 2\nsolutions = 1\n# none"),
        ("[expect] # soon", "[expect] # soon\nmoves = 2\nsolutions = 1\n"),
        ("expect.solvable = true", "expect.solvable = true"),
        ("expect.solvable = false\nexpect.solutions = 0", "expect.solvable = true\nexpect.solutions = 1"),
        (
            "forbid.a = 'at > 0'\n  expect.moves = 2\n  expect.solutions = 1",
            "forbid.a = 'at > 0'\n  expect.solutions = 0\n  expect.solvable = false\n",
        ),
        (
            "forbid.a = 'at > 0'\nexpect = { cost = 2, depth = 0 }",
            "forbid.a = 'at > 0'\nexpect = { depth = 0, solvable = false }",
        ),
        (
            "\n# First\n[[cases]]\nname = 'a'\nparams.top = 3 # odd\n[cases.start]\nat = 0\n",
            "\n[expect]\nmoves = 2\nsolutions = 1\n\n# First\n[[cases]]\nname = 'a'\nparams.top = 3 # odd\nexpect.moves = 2\nexpect.solutions = 2\n[cases.start]\nat = 0\n",
        ),
        (
            "template = true\ncases = [{ name = 'a' }, { name = 'b', expect.moves = 1 }]",
            "template = true\ncases = [{ name = 'a', expect = { moves = 2, solutions = 1 } }, { name = 'b', expect.moves = 2 }]",
        ),
    ] {
        let folder = stairs(before);
        folder.solve(&["check", "--update"]).exits(0);
        assert_eq!(folder.read("stairs.toml"), format!("{STAIRS}{after}"));
        assert!(!folder.solve(&["check", "--update"]).exits(0).stdout.contains("updated"));
    }
}

#[test]
fn update_keeps_the_line_ends_and_the_encoding() {
    let saved = |more: &str| format!("\u{feff}# Été{STAIRS}{more}").replace('\n', "\r\n");
    let (before, after) = (saved(""), saved("\n[expect]\nmoves = 2\nsolutions = 1\n"));
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let folder = Folder::new().with("a.toml", &before).with("b.toml", wide(&before));
    folder
        .solve(&["check", "--update"])
        .exits(0)
        .prints("updated  a.toml (moves = 2, solutions = 1)")
        .prints("2 updated");
    assert_eq!(folder.read("a.toml"), after);
    assert_eq!(std::fs::read(folder.path().join("b.toml")).unwrap(), wide(&after));
}

#[test]
fn update_records_nothing_that_a_limit_cut_short() {
    let folder = stairs("expect.moves = 9\n[[cases]]\nname = 'long'\nparams.top = 1000000\nexpect.positions = 1");
    let run = folder.solve(&["check", "--update", "--node-limit", "1000", "--json"]).exits(3);
    assert_eq!(run.column("/status"), json!(["updated", "stopped"]));
    assert!(
        folder
            .read("stairs.toml")
            .ends_with("moves = 2\n[[cases]]\nname = 'long'\nparams.top = 1000000\nexpect.positions = 1")
    );
}

#[test]
fn update_gives_a_level_a_case_and_leaves_a_database_to_fail() {
    let rules = "board.shape = 'line'\npieces.peg = 'o'\ngoal.peg = 0\nmoves.step = 'peg empty -> empty peg'\n";
    let folder = Folder::new().with("a.toml", format!("levels = 'a.txt'\n{rules}")).with("a.txt", "; \"Far\"\n..o\n");
    folder.solve(&["check", "--update"]).exits(0);
    assert_eq!(folder.solve(&["check", "--json"]).exits(0).json()["moves"], 2);
    let database = format!("levels = {{ file = 'b.txt', line = '{{moves}} {{map}}' }}\n{rules}");
    let folder = folder.with("b.toml", &database).with("b.txt", "7 ..o\n");
    folder.solve(&["check", "--update"]).exits(1);
    assert_eq!(folder.read("b.toml"), database);
}

#[test]
fn one_search_of_a_small_space_gives_the_moves_that_solving_does() {
    let cars = "board = { shape = 'grid', blocks = true }\nstart.map = ['AAB..', '..B..', '.CC..', '.....']\n\
        goal.A = 'c1'\nmoves.drive = 'for b in blocks, d in b.axis do slide(b, d)'";
    let chains = format!("{cars}\nmetric = 'piece'");
    let [at_start, dearer, lost] = [("\"top\"", "0"), ("at += n", "at += n cost n * n * n"), ("1..2", "[3]")]
        .map(|(old, new)| STAIRS.replace(old, new));
    // Each is expected to have one position, which is wrong, so that all that was found is shown.
    // That `lost` has no solution is seen without a search.
    for (spec, is_one_search) in
        [(STAIRS, true), (cars, true), (&chains, true), (&at_start, true), (&dearer, false), (&lost, true)]
    {
        let folder = Folder::new().with("a.toml", format!("{spec}\nexpect = {{ moves = 99, positions = 1 }}"));
        let checked = folder.solve(&["check", "--json"]).exits(1).json();
        let [solved, explored] =
            [&["a.toml", "--json"][..], &["explore", "a.toml", "--json"]].map(|args| folder.solve(args).json());
        assert_eq!([&checked["moves"], &checked["cost"]], [&solved["moves"], &solved["cost"]], "{spec}");
        assert_eq!(checked["positions"], explored["positions"], "{spec}");
        assert_eq!(checked["stats"]["expanded"] == explored["stats"]["expanded"], is_one_search, "{spec}");
    }
}
