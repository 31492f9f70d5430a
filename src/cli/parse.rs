//! Reads the command line, and turns clap's complaints into diagnostics.

use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};
use itertools::Itertools;

use super::args::Cli;
use super::failure::{Failure, usage};
use crate::Diagnostic;
use crate::diagnostic::{closest, suggest};

pub fn command_line() -> Result<Cli, Failure> {
    Cli::try_parse().map_err(|error| {
        if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
            return Failure::Help(error);
        }
        stray_word(&error).unwrap_or_else(|| reworded(&error)).into()
    })
}

/// Whether a script is reading JSON. Read from the raw arguments, since they may be the mistake.
pub fn json_is_expected() -> bool {
    let words = words().map(|word| word.to_lowercase()).collect_vec();
    words.iter().any(|word| word == "--json" || word == "--format=json")
        || words.windows(2).any(|pair| pair == ["--format", "json"])
}

fn words() -> impl Iterator<Item = String> {
    std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned())
}

/// clap takes a mistyped or misplaced command for the FILE, and any word after the FILE for a command.
fn stray_word(error: &clap::Error) -> Option<Diagnostic> {
    let stray = error.get(ContextKind::InvalidSubcommand)?;
    let solve = Cli::command();
    let commands = || solve.get_subcommands().map(clap::Command::get_name);
    if let Some(command) = commands().find(|command| words().any(|word| word == *command)) {
        return Some(usage(format!("`{command}` must come first"), format!("write `solve {command} ...`")));
    }
    let first = words().next()?;
    let no_command = |help: String| usage(format!("there is no command `{first}`"), help);
    let is_plain_word = first.chars().all(char::is_alphabetic) && !Path::new(&first).is_file();
    Some(match closest(&first, commands()) {
        Some(command) => no_command(format!("did you mean `{command}`?")),
        None if first == "table" => no_command(format!("write `solve show {stray} --table`")),
        None if is_plain_word => no_command(format!(
            "`solve {stray}` solves a puzzle, and {}",
            suggest(&first, "commands", commands().collect_vec())
        )),
        None if words().any(|word| word == "--trace") => {
            usage(format!("unexpected argument `{stray}`"), "a number of steps is written `--trace=N`")
        }
        None => usage(
            format!("unexpected argument `{stray}`"),
            "`solve` takes one file and `solve check` many; a value with spaces needs quotes",
        ),
    })
}

/// clap's paragraphs are the mistake, perhaps some tips, the usage, and a pointer to the help.
fn reworded(error: &clap::Error) -> Diagnostic {
    let text = error.to_string();
    let message = text.split("\n\n").next().unwrap_or_default().split_whitespace().join(" ");
    // Its tip on `--` is for a file whose name starts with a dash, which is seldom the mistake.
    let tip = text.lines().filter_map(|line| line.trim().strip_prefix("tip: ")).find(|tip| !tip.contains("'-- "));
    usage(message.trim_start_matches("error: "), tip.unwrap_or("`--help` lists the options"))
}
