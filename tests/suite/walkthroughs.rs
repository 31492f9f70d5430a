//! Follows the pages of the manual that build files of their own, in an empty folder and with a real shell.
//!
//! A `toml` block is saved under the last name before it that ends in `.toml`. In a `shell-session` block, `[..]` stands
//! for any text and a line of `...` for any lines.

use std::path::Path;
use std::process::Command;

use itertools::Itertools;

fn follow(page: &str) {
    let (folder, mut commands) = (tempfile::tempdir().unwrap(), 0);
    let binaries = Path::new(env!("CARGO_BIN_EXE_solve")).parent().unwrap();
    for (prose, block) in page.split("```").tuples() {
        if let Some(spec) = block.strip_prefix("toml\n") {
            let name = prose.split('`').rfind(|name| name.ends_with(".toml")).unwrap();
            std::fs::write(folder.path().join(name), spec).unwrap();
        }
        for example in block.strip_prefix("shell-session").into_iter().flat_map(|session| session.split("\n$ ").skip(1))
        {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).env("PATH", binaries).env_remove("CLICOLOR_FORCE");
            let printed = String::from_utf8(shell.current_dir(&folder).output().unwrap().stdout).unwrap();
            snapbox::assert_data_eq!(printed.trim_end(), shown.trim_end());
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn a_designer_gets_from_rules_to_a_checked_pack() {
    follow(include_str!("../../docs/levels.md"));
}

#[test]
fn a_teacher_traces_compares_and_tests_estimates() {
    follow(include_str!("../../docs/teaching.md"));
}
