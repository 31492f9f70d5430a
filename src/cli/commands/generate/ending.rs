//! How the search for levels ended, and what the user is told of that.

use std::io::{self, Write};

use super::harvest::Harvest;
use super::judge::Wish;
use super::report;
use crate::cli::args::Format;
use crate::cli::failure::{complain, unless_closed};
use crate::cli::output::Output;
use crate::cli::status::Status;
use crate::diagnostic::counted;
use crate::report::text::verdict;
use crate::{Code, Diagnostic};

pub struct Ending {
    /// Whether it found any level, if only for another shard.
    pub has_found: bool,
    /// Whether they are fewer than were asked for.
    pub is_short: bool,
    /// How many deals there are, if none has been passed over that could be printed or be better.
    pub deals: Option<usize>,
    /// The same, but for those whose search reached a limit.
    pub has_seen_all: bool,
}

impl Ending {
    /// What is worth knowing about levels that were found.
    pub fn remark(&self, harvest: &Harvest) -> String {
        match self.deals {
            Some(deals) if self.is_short => format!("; there is no other new one among all {}", counted(deals, "deal")),
            Some(deals) => format!(", from all {}", counted(deals, "deal")),
            None if self.is_short => format!("; {}", self.why(harvest)),
            None => ", from a sample of the deals".into(),
        }
    }

    pub fn explain_none(
        &self,
        harvest: &Harvest,
        wish: &Wish,
        format: Format,
        output: &mut Output,
    ) -> io::Result<Status> {
        let lack = match (harvest.repeats, &harvest.nearest_miss) {
            (1.., _) => "gives a new level: the file has those that would do",
            (_, Some(_)) => "meets the condition",
            (_, None) => "is an unsolved level with a solution",
        };
        let (status, name, reason) = match self.deals {
            Some(1) => (Status::Failed, "failed", "these can be dealt in only one way, which the start has".into()),
            Some(deals) => (Status::Failed, "failed", format!("none of the {} {lack}", counted(deals, "deal"))),
            None => (Status::Stopped, "stopped", format!("no deal so far {lack}; {}", self.why(harvest))),
        };
        if format == Format::Json {
            unless_closed(report::nothing(&mut output.writer, name, &reason, harvest.nearest_miss.as_ref()))?;
            return Ok(status);
        }
        output.abandon();
        let error = Diagnostic::error(Code::NoLevel, reason);
        complain(&[error.with_help("shuffle more, ask for less, or begin from another level")]);
        if let Some(nearest) = &harvest.nearest_miss {
            let columns = nearest.columns(wish.columns());
            let _ = writeln!(io::stderr(), "The nearest miss has {columns}:\n\n{}", nearest.drawing());
        }
        Ok(status)
    }

    /// Why some deals were passed over.
    fn why(&self, harvest: &Harvest) -> String {
        let (tries, doubts) = (counted(harvest.tries, "try"), counted(harvest.doubts, "deal"));
        let doubts = format!("{doubts} needed a higher `--node-limit` or `--memory-limit`");
        match harvest.stopped {
            Some(limit) => format!("the search was {} after {tries}", verdict::limit_remark(limit)),
            None if self.has_seen_all => doubts,
            None if harvest.doubts > 0 => format!("`--tries` ended the search after {tries}, and {doubts}"),
            None => format!("`--tries` ended the search after {tries}"),
        }
    }
}
