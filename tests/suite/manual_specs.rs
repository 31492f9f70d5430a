//! The whole specs that the tutorial and the recipes print give the answers that they state.

use std::process::Command;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const RECIPES: &str = include_str!("../../docs/recipes.md");

fn specs(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").filter_map(|block| block.strip_prefix("toml"))
}

#[test]
fn every_spec_passes_check() {
    let folder = tempfile::tempdir().unwrap();
    for (number, spec) in specs(TUTORIAL).chain(specs(RECIPES)).enumerate() {
        std::fs::write(folder.path().join(format!("{number}.toml")), spec).unwrap();
    }
    let run = Command::new(env!("CARGO_BIN_EXE_solve")).args(["check", "--deny-warnings"]).arg(folder.path()).output();
    let run = run.unwrap();
    assert!(run.status.success(), "{}{}", String::from_utf8_lossy(&run.stdout), String::from_utf8_lossy(&run.stderr));
}

#[test]
fn the_tutorial_prints_the_variant_that_it_runs() {
    assert!(TUTORIAL.contains(include_str!("../../puzzles/pegs/king.toml")));
}
