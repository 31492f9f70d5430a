//! The positions at each depth, as a table with bars. A thin space can be millions of moves deep.

use std::io::{self, Write};

use crate::diagnostic::{counted, grouped};
use crate::report::terminal::Screen;

/// Past this many rows, depths in a row with equal counts share one; a terminal then gets only the two ends.
const MOST_ROWS: usize = 120;
const BAR_WIDTH: u64 = 40;

pub fn write(out: &mut dyn Write, by_depth: &[u64], screen: Screen) -> io::Result<()> {
    let merge = by_depth.len() > MOST_ROWS;
    let runs: Vec<&[u64]> = by_depth.chunk_by(|a, b| merge && a == b).collect();
    let left_out = if screen.width.is_some() { MOST_ROWS / 2..runs.len().saturating_sub(MOST_ROWS / 2) } else { 0..0 };
    let most = by_depth.iter().copied().max().unwrap_or(1);
    let deepest = grouped(by_depth.len()).len();
    let moves_width = "moves".len().max(if runs.len() < by_depth.len() { 2 * deepest + "..".len() } else { deepest });
    let count_width = "positions".len().max(grouped(most).len());

    writeln!(out, "{:>moves_width$}  {:>count_width$}", "moves", "positions")?;
    let mut depth = 0;
    for (row, run) in runs.iter().enumerate() {
        let (first, count) = (depth, run[0]);
        depth += run.len();
        if !left_out.contains(&row) {
            let moves =
                if run.len() == 1 { grouped(first) } else { format!("{}..{}", grouped(first), grouped(depth - 1)) };
            let bar = "█".repeat((count * BAR_WIDTH).div_ceil(most) as usize);
            let each = if run.len() == 1 { "" } else { " each" };
            writeln!(out, "{moves:>moves_width$}  {:>count_width$}  {bar}{each}", grouped(count))?;
        } else if row == left_out.start {
            writeln!(out, "... {} left out: add `| less` to see them all", counted(left_out.len(), "row"))?;
        }
    }
    Ok(())
}
