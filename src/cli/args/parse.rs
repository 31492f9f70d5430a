//! Reads the command line, and turns clap's complaints into diagnostics.

use std::path::Path;

use anstream::ColorChoice;
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, ValueEnum};
use itertools::Itertools;

use super::{Cli, Format};
use crate::Diagnostic;
use crate::cli::failure::{Failure, usage};
use crate::diagnostic::{closest, suggest};

pub fn command_line() -> Result<Cli, Failure> {
    match raw_value("--color").as_deref() {
        Some("always") => ColorChoice::Always.write_global(),
        Some("never") => ColorChoice::Never.write_global(),
        _ => {}
    }
    let cli = Cli::try_parse().map_err(|error| {
        if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
            return Failure::Help(error);
        }
        let stray = error.get(ContextKind::InvalidSubcommand).and_then(|stray| stray_word(&stray.to_string()));
        stray.unwrap_or_else(|| reworded(&error)).into()
    })?;
    let question = &cli.solve.question;
    let mut files = question.spec.file.iter().chain(&question.more);
    if let Some(second) = question.more.first()
        && !files.all(|file| file.exists())
        && let Some(mistake) = stray_word(&second.to_string_lossy())
    {
        return Err(mistake.into());
    }
    Ok(cli)
}

/// Whether a script is reading JSON.
pub fn json_is_expected() -> bool {
    let format = raw_value("--format").and_then(|name| Format::from_str(&name, true).ok());
    format == Some(Format::Json) || words().any(|word| word == "--json")
}

/// An option's value in lower case. Read from the raw arguments, since it bears on how a mistake in them is told.
fn raw_value(option: &str) -> Option<String> {
    let mut words = words().take_while(|word| word != "--");
    let found = words.find(|word| word.split('=').next() == Some(option))?;
    found.split_once('=').map(|(_, value)| value.into()).or_else(|| words.next()).map(|value| value.to_lowercase())
}

fn words() -> impl Iterator<Item = String> {
    std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned())
}

/// clap takes a mistyped or misplaced command for a file. `stray` is the word after the first file.
fn stray_word(stray: &str) -> Option<Diagnostic> {
    let solve = Cli::command();
    let commands = || solve.get_subcommands().map(clap::Command::get_name);
    if let Some(command) = commands().find(|command| words().any(|word| word == *command)) {
        return Some(usage(format!("`{command}` must come first"), format!("write `solve {command} ...`")));
    }
    let first = words().next()?;
    let no_command = |help: String| usage(format!("there is no command `{first}`"), help);
    if first.chars().all(char::is_alphabetic) && !Path::new(&first).exists() {
        return Some(no_command(match closest(&first, commands()) {
            Some(command) => format!("did you mean `{command}`?"),
            None if first == "table" => format!("write `solve show {stray} --table`"),
            None => format!(
                "`solve {stray}` solves a puzzle, and {}",
                suggest(&first, "commands", commands().collect_vec())
            ),
        }));
    }
    let help = if words().any(|word| word == "--trace") {
        "a number of steps is written `--trace=N`"
    } else {
        "there is no such file; a value with spaces needs quotes"
    };
    let is_path = Path::new(stray).exists() || Path::new(stray).extension().is_some();
    (!is_path).then(|| usage(format!("unexpected argument `{stray}`"), help))
}

/// clap's paragraphs are the mistake, perhaps some tips, the usage, and a pointer to the help.
fn reworded(error: &clap::Error) -> Diagnostic {
    let text = error.to_string();
    let message = text.split("\n\n").next().unwrap_or_default().split_whitespace().join(" ");
    // Its tip on `--` is for a file whose name starts with a dash, which is seldom the mistake.
    let tip = text.lines().filter_map(|line| line.trim().strip_prefix("tip: ")).find(|tip| !tip.contains("'-- "));
    usage(message.trim_start_matches("error: "), tip.unwrap_or("`--help` lists the options"))
}
