//! What only a terminal gets: `play`, progress, and Ctrl-C. Each runs on a pseudo-terminal.

use std::process::Command;

use rexpect::process::{Signal, WaitStatus};
use rexpect::session::{PtySession, spawn_command};

use super::{ENDLESS, Folder, JUGS, TEASER};

/// Only so that a hang fails.
const PATIENCE_MS: u64 = 60_000;
const LEAVES_THE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";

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

    #[track_caller]
    fn dies_by_sigint(&mut self) {
        self.0.exp_eof().unwrap();
        assert!(matches!(self.0.process().wait().unwrap(), WaitStatus::Signaled(_, Signal::SIGINT, _)));
    }
}

#[test]
fn the_readme_shows_what_a_terminal_gets() {
    let blocks: Vec<&str> = include_str!("../../../README.md").split("```").collect();
    let place = blocks.iter().position(|block| block.contains("[rules]")).unwrap();
    let folder = Folder::new().with("gems.toml", blocks[place].strip_prefix("toml").unwrap());
    let mut command = Command::new("sh");
    command.args(["-c", "stty cols 80 rows 40; \"$0\" gems.toml", env!("CARGO_BIN_EXE_solve")]);
    command.current_dir(folder.path()).env("TERM", "xterm").env("NO_COLOR", "1");
    let shown = spawn_command(command, Some(PATIENCE_MS)).unwrap().exp_eof().unwrap().replace('\r', "");
    assert!(shown.contains(blocks[place + 2].strip_prefix("text\n$ solve gems.toml\n").unwrap()), "{shown}");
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
fn arrows_play_a_direction_and_steps_by_one_block_are_one_move() {
    let [up, down, right, left] = ["\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"];
    let mut game = Terminal::run(&["play", "puzzles/mazes/sokoban.toml"]);
    let keys = "udldldllurrurrdlrdlll".replace('u', up).replace('d', down).replace('r', right).replace('l', left);
    game.shows("0 moves made").press(&keys[..keys.len() - 3 * left.len()]).shows("17 moves made");
    game.press(&left.repeat(3)).shows("Solved in 20 moves!").press("q").exits(0);

    let mut game = Terminal::run(&["play", "puzzles/sliding/klotski.toml", "--node-limit", "1"]);
    game.shows("0 moves made").press(right).shows("1 move made").press(right).press("q");
    game.shows(LEAVES_THE_ALTERNATE_SCREEN).shows(".   . ").shows(" I ").shows("1 move made").exits(0);
}

#[test]
fn a_lost_position_is_announced_and_can_be_undone() {
    let folder = Folder::new().with("stairs.toml", super::STAIRS.replace("1..2", "[2, 3]"));
    let mut game = Terminal::run(&["play", folder.path().join("stairs.toml").to_str().unwrap(), "--set", "top=6"]);
    game.shows("can still be won").press("\r").shows("1 move made").press("2\r").shows("2 moves made. No move is left");
    game.press("u").shows("1 move made").press("r").shows("0 moves made").press("\x1b[B").shows(">  2. climb 3");
    game.press("\r\r").shows("2 moves made").press("\x03").shows(LEAVES_THE_ALTERNATE_SCREEN).dies_by_sigint();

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
    search.shows("depth ").shows(" a second").press("\x03").shows("interrupted").shows("none within").dies_by_sigint();
}

#[test]
fn ctrl_c_ends_a_question_that_is_waiting() {
    Terminal::run(&[TEASER, "--ask"])
        .shows("Which hole starts empty?")
        .press("4\n")
        .shows("last peg")
        .press("\x03")
        .dies_by_sigint();
}

#[test]
fn ctrl_c_leaves_the_old_file_and_no_other() {
    let folder = Folder::new().with("endless.toml", ENDLESS).with("old.txt", "kept");
    let [spec, old] = ["endless.toml", "old.txt"].map(|name| folder.path().join(name).display().to_string());
    let mut search = Terminal::run(&[&spec, "--search", "bfs", "-o", &old]);
    search.shows(" a second");
    assert_eq!(folder.names(), ["endless.toml", "old.txt"], "a killed run would leave these");
    search.press("\x03").shows("Stopped").dies_by_sigint();
    assert_eq!(folder.read("old.txt"), "kept");
}

#[test]
fn a_diagnostic_fits_the_terminal() {
    let long = format!("for n in 1..2 if {} do ta += n", ["at < 100"; 20].join(" and "));
    let folder =
        Folder::new().with("a.toml", format!("{}moves.leap = '{long}'\n[expect]\nmoves = 'a b'", super::STAIRS));
    let mut command = Command::new("sh");
    command.args(["-c", "stty cols 50 rows 20; \"$0\" a.toml", env!("CARGO_BIN_EXE_solve")]).current_dir(folder.path());
    command.env("NO_COLOR", "1");
    let shown = spawn_command(command, Some(PATIENCE_MS)).unwrap().exp_eof().unwrap();
    // The reader makes a character of each byte.
    let shown = String::from_utf8(shown.chars().map(|byte| byte as u8).collect()).unwrap();
    assert!(shown.contains("ta += n") && shown.lines().all(|line| line.chars().count() <= 50), "{shown}");
}

#[test]
fn play_goes_on_past_a_goal_for_a_better_score() {
    let scored = super::STAIRS.replace("goal.at = \"top\"", "goal = { when = 'at >= 2', maximize = 'at % 4' }");
    let folder =
        Folder::new().with("a.toml", scored + "moves.spin = 'at = 1 then turn'\nrules.turn = 'at = 3 - at then turn'");
    let mut game = Terminal::run(&["play", folder.path().join("a.toml").to_str().unwrap()]);
    game.shows("Never settles, so cannot be played: spin").press("2\r").shows("score of 2! Playing on can beat");
    game.press("1\r").shows("score of 3! Playing on cannot beat").press("q").exits(0);
}
