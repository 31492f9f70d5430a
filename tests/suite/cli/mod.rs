//! The `solve` binary, run as its users run it. One file for each command.

mod additions;
mod ask;
mod catalogue;
mod check;
mod compiling;
mod course;
mod founding;
mod generate;
mod lsp;
mod output;
mod questions;
mod rate;
mod support;
#[cfg(unix)]
mod terminal;
mod usage;
mod variants;
mod verify;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const TEASER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles/teaser.toml");
pub const JUGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles/jugs.toml");

/// A counter that steps by one or two, from 0 to `top`.
const STAIRS: &str = r#"
params.top = 4
vars.at = "0..top"
goal.at = "top"
moves.climb = "for n in 1..2 do at += n"
"#;

/// A search that no fact shortens and no machine finishes: squares that wander about, modulo two large primes.
const ENDLESS: &str = r#"
vars = { x = "0..999999936", y = "0..999999928" }
goal.when = "x * y == 123456789123456789 + x + y"
moves.left = "x = (x * x + y + 1) % 999999937"
moves.right = "y = (y * y + x + 2) % 999999929"
"#;

/// A folder of its own to run `solve` in.
pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn solve(args: &[&str]) -> Run {
    Folder::new().solve(args)
}

/// Runs `solve` with `input` on standard input.
pub fn piped(input: &str, args: &[&str]) -> Run {
    Folder::new().piped(input, args)
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.path()).unwrap();
        itertools::sorted(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())).collect()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(std::env::var("SOLVE").unwrap_or(env!("CARGO_BIN_EXE_solve").into()));
        command.args(args).current_dir(self.path()).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn solve(&self, args: &[&str]) -> Run {
        self.piped("", args)
    }

    pub fn piped(&self, input: &str, args: &[&str]) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        // A run that fails early never reads it.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        Run::from(child.wait_with_output().unwrap())
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().expect("no signal ends it"), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}", self.stdout);
        self
    }

    /// A long diagnostic is wrapped, so line breaks and the margin count as one space.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        let unwrapped = itertools::join(self.stderr.split_whitespace().filter(|word| *word != "│"), " ");
        assert!(unwrapped.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Every line of JSON without its `stats`.
    #[track_caller]
    pub fn answers(&self) -> Vec<Value> {
        let mut lines = self.lines();
        lines.iter_mut().for_each(|line| drop(line.as_object_mut().unwrap().remove("stats")));
        lines
    }

    #[track_caller]
    pub fn csv(&self) -> Vec<Vec<String>> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(self.stdout.as_bytes());
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// One field of every line of JSON, as an array.
    #[track_caller]
    pub fn column(&self, pointer: &str) -> Value {
        self.lines().iter().map(|line| line.pointer(pointer).cloned().unwrap_or_default()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    /// The JSON without its `stats`, which may differ between runs.
    #[track_caller]
    pub fn answer(&self) -> Value {
        let mut json = self.json();
        json.as_object_mut().unwrap().remove("stats").expect("every answer has stats");
        json
    }
}
