//! What the commands that question a spec share: its variants, the output, the limits, and the order of work.
//!
//! A session gives its puzzles the output in [`turns`], or makes a [`table`] of them.

mod findings;
pub mod heading;
mod labels;
pub mod question;
mod request;
pub mod table;
mod turn;
mod turns;

use itertools::Itertools;

use super::args::{Format, Shard};
use super::failure::{Failure, complain};
use super::input::variants::Run;
use super::output::Output;
use super::output::progress::Meter;
use super::status::Status;
use crate::{Diagnostic, Limits};
use findings::Findings;
pub use request::Request;
pub use turn::Turn;

pub struct Session {
    /// Those of every shard.
    pub runs: Vec<Run>,
    pub shard: Shard,
    /// Whether the runs are several files, a template's cases or the rows of `--each`, however few.
    pub many: bool,
    pub format: Format,
    pub output: Output,
    pub limits: Limits,
    pub meter: Meter,
    pub needs_goal: Option<&'static str>,
    /// What is amiss with the command itself, to be given with the spec's own warnings.
    pub warning: Option<Diagnostic>,
}

impl Session {
    pub fn open(request: Request) -> Result<Self, Failure> {
        let format = request.output.format(request.formats)?;
        let meter = Meter::new();
        let limits = meter.limits(request.limits);
        let (runs, output, many) = if request.more.is_empty() && !request.spec.path().is_dir() {
            request.one_file(format, &limits)?
        } else {
            request.several_files(format, &limits)?
        };
        let shard = request.shard.unwrap_or(Shard::WHOLE);
        Ok(Self { runs, shard, many, format, output, limits, meter, needs_goal: request.needs_goal, warning: None })
    }

    fn close(self, findings: Findings) -> Result<Status, Failure> {
        self.output.finish()?;
        let (status, diagnostics) = findings.finish();
        // The process is about to end, and freeing a large puzzle's instances one by one would only delay that.
        std::mem::forget(self.runs);
        complain(&diagnostics.into_iter().chain(self.warning).collect_vec());
        Ok(status)
    }
}
