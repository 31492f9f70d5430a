//! The `solve` command. Each folder uses only those above it.
//!
//! | folder | holds |
//! |---|---|
//! | `work` | jobs that run side by side, their time limits, and Ctrl-C |
//! | `args` | the command line |
//! | `output` | where results and progress go |
//! | `input` | the specs that the command line names, and their variants |
//! | `levels` | levels as text that pastes, and levels that repeat |
//! | `session` | one question, put to each of those variants |
//! | `commands` | the commands themselves |

mod args;
mod commands;
mod failure;
mod input;
mod levels;
mod output;
mod screen;
mod session;
mod status;
mod work;

use std::process::ExitCode;

use args::parse;
use status::Status;
use work::interrupt;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    interrupt::listen();
    let outcome = parse::command_line().and_then(commands::run);
    let status = outcome.unwrap_or_else(|failure| failure.report(parse::json_is_expected()));
    if status == Status::Interrupted || interrupt::raised() {
        interrupt::die();
        return Status::Interrupted.into();
    }
    status.into()
}
