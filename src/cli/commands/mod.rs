//! One file or folder for each command.

mod check;
mod count;
mod explore;
mod generate;
mod lsp;
mod new;
mod play;
mod rate;
mod show;
mod solve;
mod support;
mod verify;

use super::args::{Cli, Command};
use super::failure::Failure;
use super::status::Status;

pub fn run(cli: Cli) -> Result<Status, Failure> {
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
