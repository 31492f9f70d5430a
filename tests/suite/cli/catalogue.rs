//! The built-in puzzles: `solve new`, and that `verify` accepts what `solve` prints for each.

use rayon::prelude::*;
use serde_json::Value;

use super::{Folder, solve};

const PUZZLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles");

/// The lines of `solve check` for every case of the catalogue.
fn cases() -> Vec<Value> {
    solve(&["check", PUZZLES, "--no-solve", "--json"]).exits(0).lines()
}

#[test]
fn new_lists_every_puzzle_and_writes_each_as_the_same_puzzle_on_its_own() {
    let list = solve(&["new"]).exits(0).stdout;
    assert_eq!(solve(&["new", "--list"]).exits(0).stdout, list);
    let cases = cases();
    cases.par_chunk_by(|a, b| a["file"] == b["file"]).for_each(|cases| {
        let original = cases[0]["file"].as_str().unwrap();
        let name = std::path::Path::new(original).file_stem().unwrap().to_str().unwrap();
        assert!(list.split_whitespace().any(|word| word == name), "{name} is not listed");
        let (folder, copy) = (Folder::new(), format!("{name}.toml"));
        folder.solve(&["new", name]).exits(0).prints(&copy);
        if folder.read(&copy) == std::fs::read_to_string(original).unwrap() {
            return assert!(!folder.read(&copy).contains("\nextends"));
        }
        assert_eq!(
            folder.solve(&["check", &copy, "--no-solve", "--deny-warnings", "--json"]).exits(0).lines().len(),
            cases.len()
        );
        for case in cases {
            let picked: Vec<&str> = case["case"].as_str().map_or(Vec::new(), |case| vec!["--case", case]);
            let shown = |file: &str| folder.solve(&[&["show", file], &picked[..]].concat()).exits(0).stdout;
            assert_eq!(shown(&copy), shown(original));
        }
    });
}

#[test]
fn new_never_overwrites_and_suggests_a_name() {
    let folder = Folder::new().with("teaser.toml", "mine");
    folder.solve(&["new", "teaser"]).exits(2).complains("already");
    folder.solve(&["new", "teazer"]).exits(2).complains("did you mean `teaser`?");
    assert_eq!((folder.names(), folder.read("teaser.toml")), (vec!["teaser.toml".into()], "mine".into()));
    folder.solve(&["new", "Jugs.toml"]).exits(0);
    folder.solve(&["jugs.toml"]).exits(0).prints("Solved in 6 moves");
}

/// Gives how many cases were solved and verified, and how many reached a limit.
fn verify_all(cases: &[Value], limits: &[&str]) -> (usize, usize) {
    let statuses = cases.par_iter().map(|case| {
        let mut spec = vec![case["file"].as_str().unwrap()];
        spec.extend(case["case"].as_str().into_iter().flat_map(|case| ["--case", case]));
        let folder = Folder::new();
        for printed in ["moves.json", "moves.txt"] {
            let run = folder.solve(&[&spec, limits, &["-o", printed]].concat());
            if run.status != 0 {
                assert!(matches!(run.status, 1 | 3) || run.stderr.contains("solve::no_goal"), "{spec:?}: {run:?}");
                return run.status;
            }
            let verified = folder.solve(&[&["verify"], &spec[..], &[printed, "--json"]].concat()).exits(0).json();
            let solved: Value = serde_json::from_str(&folder.read("moves.json")).unwrap();
            assert_eq!([&verified["moves"], &verified["cost"]], [&solved["moves"], &solved["cost"]], "{spec:?}");
        }
        0
    });
    let statuses: Vec<i32> = statuses.collect();
    [0, 3].map(|wanted| statuses.iter().filter(|&&status| status == wanted).count()).into()
}

#[test]
fn verify_accepts_what_solve_prints_for_the_quick_puzzles() {
    let (verified, _) = verify_all(&cases(), &["--node-limit", "2000", "--threads", "1"]);
    assert!(verified >= 60, "only {verified}");
}

#[test]
#[ignore = "needs a release build, which .ci/run names in SOLVE"]
fn verify_accepts_what_solve_prints_for_the_whole_catalogue() {
    let (verified, stopped) = verify_all(&cases(), &["--time-limit", "2min"]);
    assert!(verified >= 60 && stopped == 0, "{verified} verified, {stopped} stopped");
}
