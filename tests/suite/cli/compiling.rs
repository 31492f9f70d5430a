//! A limit ends the compiling of a spec as it does a search, whichever command asked for it.

use super::Folder;

/// A million instances, none of which shares a term with another.
const HEAVY: &str = r#"
params.n = 1000
vars = { x = "0..100000", y = "0..100000" }
goal.x = 99991
moves.m = "for i in 1..n, j in 1..1000 if (x * i + y * j) % 7 == 3 do x = (x + i) % 100001"
"#;

fn folder() -> Folder {
    Folder::new().with("heavy.toml", HEAVY).with("moves.txt", "m 1 1")
}

#[test]
fn every_command_stops_compiling_at_the_time_limit() {
    let commands: [&[&str]; 9] = [
        &["heavy.toml"],
        &["count", "heavy.toml"],
        &["explore", "heavy.toml"],
        &["show", "heavy.toml"],
        &["check", "heavy.toml", "--no-solve"],
        &["verify", "heavy.toml", "moves.txt"],
        &["play", "heavy.toml"],
        &["heavy.toml", "--ask"],
        &["heavy.toml", "--each", "n=999..1000"],
    ];
    for command in commands {
        let run = folder().solve(&[command, &["--time-limit", "1ms"]].concat());
        let said = format!("{}{}", run.stdout, run.stderr);
        assert_eq!(run.status, 3, "{command:?}: {said}");
        assert!(said.contains("compiling the spec was stopped at the time limit"), "{command:?}: {said}");
    }
}

#[test]
fn a_file_or_a_string_that_is_too_large_to_parse_is_a_stop() {
    let numbers = "1,".repeat(300_000);
    for (spec, limit) in [
        (format!("params.p = [{numbers}]"), ["--memory-limit", "10M"]),
        (format!("params.p = '[{numbers}]'"), ["--memory-limit", "10M"]),
        (format!("params.p = '[{numbers}]'"), ["--time-limit", "1ms"]),
    ] {
        let folder = Folder::new().with("large.toml", format!("jugs.a = 1\nmoves.m = 'a = p[0]'\n{spec}"));
        for command in ["explore", "check"] {
            let run = folder.solve(&[command, "large.toml", limit[0], limit[1]]);
            assert_eq!(run.status, 3, "{command} {limit:?}: {}{}", run.stdout, run.stderr);
        }
    }
}

#[test]
fn json_names_the_limit_that_stopped_the_compiling() {
    for (flag, amount, limit) in [("--time-limit", "1ms", "time"), ("--memory-limit", "5M", "memory")] {
        let run = folder().solve(&["heavy.toml", "--json", flag, amount]);
        let line: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!((run.status, &line["status"], &line["limit"]), (3, &"stopped".into(), &limit.into()));
        assert!(line["reason"].as_str().unwrap().starts_with("Compiling"), "{line}");
    }
}
