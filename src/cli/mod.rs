//! The `solve` command: one file for each of its commands, and the plumbing that they share.

mod allowance;
mod args;
mod ask;
mod batch;
mod check;
mod count;
mod explore;
mod failure;
mod files;
mod find;
mod generate;
mod ignore;
mod interrupt;
mod lsp;
mod new;
mod output;
mod parse;
mod paste;
mod play;
mod progress;
mod rate;
mod rows;
mod searches;
mod session;
mod show;
mod solve;
mod status;
mod support;
mod table;
mod turn;
mod twins;
mod values;
mod variants;
mod verify;

use std::process::ExitCode;

use args::{Cli, Command};
use failure::Failure;
use status::Status;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    interrupt::listen();
    let outcome = parse::command_line().and_then(run);
    let status = outcome.unwrap_or_else(Failure::report);
    if status == Status::Interrupted || interrupt::raised() {
        interrupt::die();
        return Status::Interrupted.into();
    }
    status.into()
}

fn run(cli: Cli) -> Result<Status, Failure> {
    match cli.command {
        None => solve::run(&cli.solve),
        Some(Command::Count(args)) => count::run(&args),
        Some(Command::Explore(args)) => explore::run(&args),
        Some(Command::Rate(args)) => rate::run(&args),
        Some(Command::Generate(args)) => generate::run(&args),
        Some(Command::Show(args)) => show::run(&args),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Play(args)) => play::run(&args),
        Some(Command::Verify(args)) => verify::run(&args),
        Some(Command::New { name, list: _ }) => new::run(name.as_deref()),
        Some(Command::Lsp { stdio: _ }) => lsp::run(),
        Some(Command::Schema) => support::schema(),
        Some(Command::Completions { shell }) => support::completions(shell),
        Some(Command::Man) => support::man(),
    }
}
