//! The `solve` command: one file for each of its commands, and the plumbing that they share.

mod args;
mod ask;
mod batch;
mod check;
mod count;
mod explore;
mod failure;
mod interrupt;
mod new;
mod output;
mod play;
mod progress;
mod session;
mod show;
mod solve;
mod status;
mod support;
mod table;
mod values;
mod variants;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::diagnostic::closest;
use args::{Cli, Command};
use failure::{Failure, usage};
use status::Status;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let outcome = parse().and_then(run);
    let status = outcome.unwrap_or_else(Failure::report);
    status.into()
}

fn parse() -> Result<Cli, Failure> {
    Cli::try_parse().map_err(|error| {
        // clap takes a mistyped or misplaced command for the FILE, and blames the word after it.
        let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect::<Vec<_>>();
        let solve = Cli::command();
        let commands = || solve.get_subcommands().map(clap::Command::get_name);
        let first = words.first().filter(|first| !commands().any(|command| command == *first));
        let misplaced = || commands().find(|command| words.iter().any(|word| word == command));
        match first.filter(|_| error.use_stderr()).map(|first| (first, closest(first, commands()), misplaced())) {
            Some((first, Some(command), _)) => {
                usage(format!("there is no command `{first}`"), format!("did you mean `{command}`?")).into()
            }
            Some((_, _, Some(command))) => {
                usage(format!("`{command}` must come first"), format!("write `solve {command} ...`")).into()
            }
            _ => error.into(),
        }
    })
}

fn run(cli: Cli) -> Result<Status, Failure> {
    match cli.command {
        None => solve::run(&cli.solve),
        Some(Command::Count(args)) => count::run(&args),
        Some(Command::Explore(args)) => explore::run(&args),
        Some(Command::Show(args)) => show::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Play(args)) => play::run(&args),
        Some(Command::Verify(args)) => verify::run(&args),
        Some(Command::New { name }) => new::run(name.as_deref()),
        Some(Command::Schema) => support::schema(),
        Some(Command::Completions { shell }) => support::completions(shell),
        Some(Command::Man) => support::man(),
    }
}
