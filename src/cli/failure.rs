//! What ends a command early, and how the user hears of it.

use std::io::{self, Write};
use std::path::Path;

use super::screen::{screen, styled};
use super::status::Status;
use crate::ground::Halt;
use crate::report::json::{self, Variant};
use crate::report::text::verdict;
use crate::{Code, Diagnostic, Diagnostics, Limit};

pub enum Failure {
    /// A bad spec or bad usage, or a limit that ended the compiling of the spec.
    Halt(Halt),
    /// The results could not be written.
    Output(io::Error),
    /// The help or the version was asked for, or is the best reply.
    Help(clap::Error),
}

impl Failure {
    /// A script that reads JSON is told in JSON.
    pub fn report(self, in_json: bool) -> Status {
        match self {
            Self::Halt(halt) => {
                let (status, diagnostics) = explained(&halt);
                if !in_json || halt_as_json(&mut io::stdout(), &halt, Variant::default()).is_err() {
                    complain(&diagnostics);
                }
                if matches!(halt, Halt::Stopped(Limit::Cancelled)) { Status::Interrupted } else { status }
            }
            // The reader has all that it wants, as in `solve --all | head`.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => Status::Success,
            Self::Output(error) => {
                complain(&[Diagnostic::error(Code::Io, format!("cannot write the output: {}", error.kind()))]);
                Status::Invalid
            }
            Self::Help(help) => {
                let _ = help.print();
                if help.use_stderr() { Status::Invalid } else { Status::Success }
            }
        }
    }
}

/// The status of a spec that gave no puzzle, and what to tell the user.
pub fn explained(halt: &Halt) -> (Status, Vec<Diagnostic>) {
    match halt {
        Halt::Invalid(errors) => (Status::Invalid, errors.to_vec()),
        Halt::Stopped(limit) => (Status::Stopped, vec![compiling_stopped(*limit)]),
    }
}

pub fn halt_as_json(out: &mut impl Write, halt: &Halt, variant: Variant) -> io::Result<()> {
    match halt {
        Halt::Invalid(errors) => json::invalid(out, &Variant { diagnostics: errors.to_vec(), ..variant }),
        Halt::Stopped(limit) => json::compiling_stopped(out, *limit, &variant),
    }
}

/// Shows diagnostics on standard error. If that fails there is nowhere left to say so.
pub fn complain(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let screen = screen(&io::stderr());
        let _ = writeln!(styled(io::stderr()), "{}", diagnostic.render_within(screen.width, screen.color));
    }
}

/// Passes over the error of a pipe whose reader has left. That changes no verdict, and so no exit status.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub fn usage(message: impl AsRef<str>, help: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error(Code::Usage, message).with_help(help)
}

pub fn compiling_stopped(limit: Limit) -> Diagnostic {
    let error = Diagnostic::error(Code::Stopped, format!("compiling the spec was {}", verdict::limit_remark(limit)));
    match limit {
        Limit::Time => error.with_help("raise `--time-limit`, or let the moves loop over less"),
        Limit::Memory => error.with_help("raise `--memory-limit`, or let the moves loop over less"),
        _ => error,
    }
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let why = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        io::ErrorKind::Other => error.to_string(),
        kind => kind.to_string(),
    };
    Diagnostic::error(Code::Io, format!("cannot write `{}`: {why}", path.display()))
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Halt::from(diagnostics).into()
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Halt::from(diagnostic).into()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
