//! Whether an estimate is admissible and consistent, with the positions that show it is not.

use std::io::{self, Write};

use super::Text;
use crate::diagnostic::grouped;
use crate::plan::{EstimateTest, Overestimate, Plunge};

impl Text<'_> {
    pub(super) fn estimate(&self, out: &mut dyn Write, test: &EstimateTest) -> io::Result<()> {
        let drawn = |position| self.painter.position(position, None);
        if let Some(Overestimate { position, estimate, cost }) = &test.overestimate {
            let (estimate, cost) = (grouped(estimate), grouped(cost));
            writeln!(out, "Here the estimate is {estimate}, but a best solution costs only {cost}:\n")?;
            self.panels(out, &[("Not admissible", drawn(position))])?;
        }
        if let Some(Plunge { position, estimate, next, next_estimate, cost }) = &test.plunge {
            let (estimate, next_estimate, cost) = (grouped(estimate), grouped(next_estimate), grouped(cost));
            writeln!(
                out,
                "Here the estimate falls from {estimate} to {next_estimate} in a move that costs only {cost}:\n"
            )?;
            self.panels(out, &[("Not consistent", drawn(position)), ("After the move", drawn(next))])?;
        }
        Ok(())
    }
}
