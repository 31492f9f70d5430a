//! A stopped search as an error.

use std::fmt;

use crate::diagnostic::Code;
use crate::plan::Stopped;
use crate::report::text::verdict;

/// Says which limit was reached, and what the search knew by then.
impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&verdict::stop_reason(self))
    }
}

impl std::error::Error for Stopped {}

impl miette::Diagnostic for Stopped {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(Code::Stopped))
    }
}
