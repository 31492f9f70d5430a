//! A table whose rows are written as they come: in columns for people, or as CSV.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::cli::args::Format;
use crate::report::text::figures::Columns;
use crate::report::words::plain;

/// A table that is done in this time has columns of just the width that it needs. A slower one must guess.
const WAIT_FOR_ALL: Duration = Duration::from_millis(500);
const ROOM_FOR_A_FIGURE: &str = "999,999";

pub struct Rows {
    format: Format,
    /// The rows that are not written yet. The heads are the first.
    waiting: Vec<Vec<String>>,
    /// Settled when the first row is written.
    columns: Option<Columns>,
    began: Instant,
}

impl Rows {
    pub fn new(format: Format, heads: Option<Vec<String>>) -> Self {
        Self { format, waiting: Vec::from_iter(heads), columns: None, began: Instant::now() }
    }

    pub fn extend(&mut self, row: Option<Vec<String>>) {
        self.waiting.extend(row);
    }

    /// Writes what is due while more is to come. `labels` are the first cells of all the rows, to make room for.
    pub fn stream(&mut self, out: &mut dyn Write, labels: impl Iterator<Item = Vec<String>>) -> io::Result<()> {
        if self.format == Format::Text && self.columns.is_none() {
            if self.waiting.len() < 2 || self.began.elapsed() < WAIT_FOR_ALL {
                return Ok(());
            }
            let (mut columns, heads) = (Columns::of(&self.waiting), self.waiting[0].len());
            for mut row in labels {
                row.resize(heads, ROOM_FOR_A_FIGURE.into());
                columns.fit(&row);
            }
            self.columns = Some(columns);
        }
        self.write(out)
    }

    /// Writes all the rows so far.
    pub fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let rows = std::mem::take(&mut self.waiting);
        if self.format == Format::Csv {
            return rows.iter().try_for_each(|row| csv(out, row));
        }
        let columns = self.columns.get_or_insert_with(|| Columns::of(&rows));
        for row in &rows {
            columns.fit(row);
            writeln!(out, "{}", columns.line(row))?;
        }
        Ok(())
    }
}

/// What is not known is left blank.
pub fn field(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// One row of CSV.
pub fn csv(out: &mut dyn Write, row: &[impl AsRef<str>]) -> io::Result<()> {
    // Gathered first, since the writer would hide the kind of an error, and a closed pipe is no failure.
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(row.iter().map(|field| inert(field.as_ref())))?;
    out.write_all(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// A spreadsheet runs a field that begins like a formula, unless an apostrophe marks it as text.
fn inert(field: &str) -> String {
    let field = plain(field);
    let is_formula = field.trim_start().starts_with(['=', '+', '-', '@']) && field.parse::<i128>().is_err();
    if is_formula { format!("'{field}") } else { field.into() }
}
