//! How a run ends.

use std::process::ExitCode;

/// An exit status. Where several apply, the greatest in this order is the one reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success,
    /// A limit ended the search before a verdict.
    Stopped,
    /// There is no solution, an expectation failed, or a solution is invalid.
    Failed,
    /// A bad spec or bad usage.
    Invalid,
    Interrupted,
}

impl Status {
    /// The status after `done` of so many `jobs`. A test whose reader left early must not look like a pass.
    pub fn of_part(self, done: usize, jobs: usize) -> Self {
        if done < jobs { self.max(Self::Stopped) } else { self }
    }

    /// Its name in a report, which has its own word for success.
    pub fn word(self, success: &'static str) -> &'static str {
        match self {
            Self::Success => success,
            Self::Failed => "failed",
            Self::Invalid => "invalid",
            Self::Stopped | Self::Interrupted => "stopped",
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Success => 0,
            Status::Failed => 1,
            Status::Invalid => 2,
            Status::Stopped => 3,
            Status::Interrupted => 130,
        })
    }
}
