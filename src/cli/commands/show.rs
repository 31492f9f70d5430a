//! `solve show`.

use crate::cli::args::{Format, ShowArgs};
use crate::cli::failure::Failure;
use crate::cli::session::{Request, Session};
use crate::cli::status::Status;
use crate::ground::Halt;
use crate::report::picture::Subject;
use crate::report::text::table;
use crate::report::text::verdict::Wording;

pub fn run(args: &ShowArgs) -> Result<Status, Failure> {
    let formats = [Format::Text, Format::Json, Format::Svg, Format::Html];
    let formats = if args.table { &formats[..2] } else { &formats };
    let request = Request {
        spec: &args.spec,
        more: &[],
        each: &[],
        shard: args.shard,
        every_case: false,
        output: &args.output,
        limits: &args.limits,
        formats,
        needs_goal: None,
    };
    Session::open(request)?.in_turn(&|turn| {
        let described = args.table.then(|| turn.search(|turn, limits| turn.puzzle.describe(limits)).result);
        let sections = match described {
            None => Vec::new(),
            Some(Ok(found)) => table::sections(&found, turn.puzzle.model()),
            Some(Err(stop)) => return Err(Halt::Stopped(stop.limit).into()),
        };
        match turn.format {
            Format::Text => turn.text().puzzle(turn.out(), &sections)?,
            Format::Json => turn.json().puzzle(turn.out(), &sections)?,
            _ => turn.picture(Subject::Puzzle, &Wording::default())?,
        }
        Ok(Status::Success)
    })
}
