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
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failed => 1,
            Self::Invalid => 2,
            Self::Stopped => 3,
            Self::Interrupted => 130,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        status.code().into()
    }
}
