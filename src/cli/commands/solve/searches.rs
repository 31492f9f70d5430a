//! What goes with `--search`: the table that compares several, and a word where `prefer` orders none of them.

use crate::cli::failure::Failure;
use crate::cli::input::variants::{self, Run};
use crate::cli::output::rows::field;
use crate::cli::session::question;
use crate::cli::session::{Session, table};
use crate::cli::status::Status;
use crate::diagnostic::grouped;
use crate::{Code, Diagnostic, Limits, Search, SolveOptions};

/// A row for each search of each puzzle.
pub fn compare(mut session: Session, searches: &[Search], options: SolveOptions) -> Result<Status, Failure> {
    let (format, needs_goal) = (session.format, session.needs_goal);
    let mut columns = question::columns(&options, &session.runs);
    let open_column = columns.len();
    columns.push("largest open");
    let of_run = |run: Run| searches.iter().map(move |&search| Run { search: Some(search), ..run.clone() });
    session.runs = session.runs.into_iter().flat_map(of_run).collect();
    table::tabulate(session, &columns, &|run, limits| {
        let options = SolveOptions { search: run.search.unwrap_or_default(), ..options };
        let mut worded = question::word(&options, run, limits, format, needs_goal)?;
        worded.row.figures.resize(open_column, String::new());
        worded.row.figures.push(field(worded.stats.largest_open.map(grouped)));
        Ok(worded)
    })
}

/// A warning if some puzzle has a `prefer` that none of the searches would heed. `--all` has no `auto`.
pub fn unheeded_prefer(runs: &[Run], searches: &[Search], lists_all: bool, limits: &Limits) -> Option<Diagnostic> {
    let has_dfs = searches.iter().any(|search| matches!(search, Search::Dfs | Search::Iddfs));
    if has_dfs && !lists_all {
        return None;
    }
    let (spec, at) =
        variants::distinct(runs).find_map(|spec| Some((spec, spec.merged().ok()?.location(&["search", "prefer"])?)))?;
    let puzzle = spec.puzzle(spec.ground(limits).ok()?.model);
    let (why, help) = match searches.contains(&Search::Auto) {
        _ if has_dfs && puzzle.model().ordered && puzzle.model().objective().is_none() => return None,
        _ if has_dfs => ("`--all` cannot use with an objective or `ordered = false`", "leave out `--all`, or `prefer`"),
        true if lists_all => ("`--all` does not use by itself", "add `--search dfs`"),
        true if puzzle.suits_depth_first(limits) => return None,
        true => ("`auto` does not rely on for this puzzle", "add `--search dfs`"),
        false => ("this is not", "use `--search dfs`; or guide `greedy`, `astar` and `ida` with an `estimate`"),
    };
    let message = format!("`prefer` orders only a depth-first search, which {why}");
    Some(Diagnostic::warning(Code::IgnoredKey, message).with_label(at, "").with_help(help))
}
