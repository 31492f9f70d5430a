//! What only a terminal gets: `play`, progress, and Ctrl-C. Each runs on a pseudo-terminal.

use std::process::Command;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use super::{Folder, JUGS, TEASER};

/// Only so that a hang fails.
const PATIENCE_MS: u64 = 60_000;
const LEAVES_THE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";

/// A search that no fact shortens and no machine finishes: squares that wander about, modulo two large primes.
const ENDLESS: &str = r#"
vars = { x = "0..999999936", y = "0..999999928" }
goal.when = "x * y == 123456789123456789 + x + y"
moves.left = "x = (x * x + y + 1) % 999999937"
moves.right = "y = (y * y + x + 2) % 999999929"
"#;

struct Terminal(PtySession);

impl Terminal {
    fn run(args: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_solve"));
        command.args(args).env("TERM", "xterm").env("NO_COLOR", "1");
        Self(spawn_command(command, Some(PATIENCE_MS)).unwrap())
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        self.0.exp_string(text).unwrap();
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    #[track_caller]
    fn exits(&mut self, status: i32) {
        self.0.exp_eof().unwrap();
        assert!(matches!(self.0.process().wait().unwrap(), WaitStatus::Exited(_, code) if code == status));
    }
}

#[test]
fn a_game_is_played_to_its_end_by_following_the_hints() {
    let mut game = Terminal::run(&["play", JUGS]);
    for made in 0..6 {
        game.shows(&format!("{made} move"))
            .press("h")
            .shows("Hint: ")
            .shows(&format!("({} move", 6 - made))
            .press("\r");
    }
    game.shows("Solved in 6 moves!").press("q").shows(LEAVES_THE_ALTERNATE_SCREEN).shows("Solved in 6 moves!").exits(0);
}

#[test]
fn a_lost_position_is_announced_and_can_be_undone() {
    let folder = Folder::new().with("stairs.toml", super::STAIRS.replace("1..2", "[2, 3]"));
    let mut game = Terminal::run(&["play", folder.path().join("stairs.toml").to_str().unwrap(), "--set", "top=6"]);
    game.shows("can still be won").press("\r").shows("1 move made").press("2\r").shows("2 moves made. No move is left");
    game.press("u").shows("1 move made").press("r").shows("0 moves made").press("\x1b[B").shows(">  2. climb 3");
    game.press("\r\r").shows("2 moves made").press("\x03").shows(LEAVES_THE_ALTERNATE_SCREEN).exits(130);

    let mut game = Terminal::run(&["play", TEASER, "--case", "middle to middle"]);
    game.shows("can no longer be won").press("q").exits(0);
}

#[test]
fn the_keys_answer_while_the_hint_is_being_sought() {
    let folder = Folder::new().with("endless.toml", ENDLESS);
    let spec = folder.path().join("endless.toml");
    let mut game = Terminal::run(&["play", spec.to_str().unwrap(), "--time-limit", "1h"]);
    game.shows("Thinking").press("h").shows("Looking for a hint").press("\r").shows("1 move made").press("q").exits(0);
    Terminal::run(&["play", spec.to_str().unwrap(), "--node-limit", "100"]).shows("not known").press("q").exits(0);
}

#[test]
fn a_long_search_shows_progress_and_ctrl_c_prints_what_is_known() {
    let folder = Folder::new().with("endless.toml", ENDLESS);
    let mut search = Terminal::run(&[folder.path().join("endless.toml").to_str().unwrap(), "--search", "bfs"]);
    search.shows("depth ").shows(" a second").press("\x03").shows("interrupted").shows("none within").exits(130);
}

#[test]
fn ctrl_c_ends_a_question_that_is_waiting() {
    Terminal::run(&[TEASER, "--ask"])
        .shows("Which hole starts empty?")
        .press("4\n")
        .shows("last peg")
        .press("\x03")
        .0
        .exp_eof()
        .unwrap();
}
