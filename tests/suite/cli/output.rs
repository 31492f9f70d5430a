//! Where results go: files, pipes that close, and users' text that must stay text.

use std::fs::File;
use std::io::{BufRead, BufReader};

use super::{Folder, JUGS, Run, STAIRS, TEASER, piped, solve};

#[test]
fn the_extension_picks_the_format() {
    let folder = Folder::new();
    for (name, mark) in [("a.json", "{\"status\":"), ("a.SVG", "<svg"), ("a.html", "<html"), ("a.txt", "Solved in 6")] {
        assert_eq!(folder.solve(&[JUGS, "-o", name]).exits(0).stdout, "");
        assert!(folder.read(name).contains(mark), "{name}");
    }
    folder.solve(&["explore", JUGS, "-o", "a.dot"]).exits(0);
    assert!(folder.read("a.dot").starts_with("digraph"));
}

#[test]
fn a_failed_run_leaves_the_old_file_and_no_other() {
    let folder = Folder::new().with("old.dot", "kept").with("stairs.toml", STAIRS);
    let graph = ["explore", "stairs.toml", "-o", "old.dot"];
    folder.solve(&[&graph[..], &["--set", "top=-1"]].concat()).exits(2);
    folder.solve(&[&graph[..], &["--set", "top=10000"]].concat()).exits(2).complains("10,000");
    folder.solve(&["stairs.toml", "-o", "nowhere/a.svg"]).exits(2).complains("its folder does not exist");
    assert_eq!((folder.names(), folder.read("old.dot")), (vec!["old.dot".into(), "stairs.toml".into()], "kept".into()));
}

#[test]
fn no_file_of_the_spec_is_overwritten() {
    let folder = Folder::new().with("base.toml", STAIRS).with("top.toml", "extends = 'base.toml'");
    for name in ["top.toml", "./top.toml", "base.toml"] {
        folder.solve(&["top.toml", "--json", "-o", name]).exits(2).prints("would overwrite");
        folder.solve(&["top.toml", "-o", name]).exits(2);
    }
    assert_eq!(folder.read("base.toml"), STAIRS);
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let folder = Folder::new().with("real.txt", "old");
    std::os::unix::fs::symlink("real.txt", folder.path().join("link.txt")).unwrap();
    folder.solve(&[JUGS, "-o", "link.txt"]).exits(0);
    assert!(folder.read("real.txt").contains("Solved"));
    std::fs::remove_file(folder.path().join("real.txt")).unwrap();
    folder.solve(&[JUGS, "-o", "link.txt"]).exits(0);
    assert!(folder.read("real.txt").contains("Solved"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    for args in [&[TEASER, "--all"][..], &[TEASER, "--all", "--json"], &[JUGS, "--each", "target=1..5000", "--json"]] {
        let mut child = folder.command(args).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let spec = r#"
        name = "\u001b[31m"
        about = "\u001b[32m"
        template = true
        vars.at = "0..1"
        goal.at = 1
        moves."\u001b[33m" = "at += 1 say '\u001b[34m'"
        cases = [{ name = "\u001b[35m", expect.moves = 2 }]
    "#;
    let commands: [&[&str]; 6] = [
        &["-"],
        &["-", "--all"],
        &["-", "--case", "\u{1b}[35m"],
        &["show", "-", "--table"],
        &["check", "-"],
        &["check", "-", "--format", "github"],
    ];
    for args in commands {
        let run = piped(spec, args);
        assert!(run.status < 2 && !(run.stdout + &run.stderr).contains('\u{1b}'), "{args:?}");
    }
}

#[test]
fn a_closed_pipe_does_not_hide_an_invalid_row() {
    for format in ["json", "text", "csv"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let folder = Folder::new();
        let mut rows = folder.command(&[TEASER, "--each", "hole=[15, 0]", "--format", format]);
        Run::from(rows.stdout(writer).output().unwrap()).exits(2);
    }
}

#[test]
fn a_spec_on_standard_input_or_a_read_only_file_is_not_replaced() {
    let folder = Folder::new().with("mine.toml", STAIRS).with("locked.txt", "kept");
    let spec = File::open(folder.path().join("mine.toml")).unwrap();
    let run = Run::from(folder.command(&["-", "--json", "-o", "mine.toml"]).stdin(spec).output().unwrap());
    run.exits(2).prints("would overwrite");
    let locked = folder.path().join("locked.txt");
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(locked, permissions).unwrap();
    folder.solve(&[JUGS, "-o", "locked.txt"]).exits(2).complains("it is read-only");
    assert_eq!([folder.read("mine.toml"), folder.read("locked.txt")], [STAIRS, "kept"]);
}

#[cfg(unix)]
#[test]
fn a_log_behind_a_descriptor_keeps_its_lines() {
    let folder = Folder::new();
    let script = r#"for n in 1 2 3; do
        { echo before >&$n; "$0" count "$1" --json -o /dev/fd/$n; echo after >&$n; } >out 2>err 3>>more
        cat out err more >>all
    done"#;
    let mut shell = std::process::Command::new("bash");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_solve"), JUGS]).current_dir(folder.path());
    assert!(shell.status().unwrap().success());
    let starts: Vec<String> = folder.read("all").lines().map(|line| line[..5].into()).collect();
    assert_eq!(starts, ["befor", "{\"sta", "after"].repeat(3));
}

#[test]
fn a_picture_names_its_case_and_states_its_goal_and_params() {
    for format in ["svg", "html"] {
        let picture = |flags: &[&str]| solve(&[&[TEASER, "--format", format], flags].concat()).exits(0);
        let stranded = picture(&["--case", "strand eight pegs"]).prints("Teaser: strand eight pegs");
        assert!(!stranded.prints("Goal: stuck and count(peg) == 8").stdout.contains("Leave one peg"));
        let moved = picture(&["--set", "hole=4", "--set", "goal.peg=12"]).prints("Leave one");
        moved.prints("Goal: peg on 12; count(peg) == 1").prints("With hole = 4");
    }
    solve(&["explore", JUGS, "--set", "jugs.small=2", "--format", "dot"]).prints("\\nWith target = 4, jugs.small = 2");
}
