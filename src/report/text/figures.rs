//! Times and tables as people read them.

use std::io::{self, Write};
use std::time::Duration;

use crate::report::terminal::width;
use crate::report::words::plain;

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..0.01 => format!("{:.2} ms", seconds * 1e3),
        seconds @ ..1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{seconds:.2} s"),
    }
}

/// Writes rows in aligned columns.
pub fn table(out: &mut dyn Write, indent: &str, rows: &[Vec<String>]) -> io::Result<()> {
    let columns = Columns::of(rows);
    rows.iter().try_for_each(|row| writeln!(out, "{indent}{}", columns.line(row)))
}

/// A table's layout, apart from its rows, so that later rows can be written as they come.
pub struct Columns(Vec<Column>);

#[derive(Clone, Copy)]
struct Column {
    width: usize,
    flush_right: bool,
}

impl Columns {
    /// A column of figures is set to the right, whatever its first row says.
    pub fn of(rows: &[Vec<String>]) -> Self {
        let is_figure = |text: &String| text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b'.'));
        let column = |place: usize| Column {
            width: 0,
            flush_right: rows.len() > 1 && rows[1..].iter().filter_map(|row| row.get(place)).all(is_figure),
        };
        let mut columns = Self((0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(column).collect());
        for row in rows {
            columns.fit(row);
        }
        columns
    }

    /// Makes room for a row.
    pub fn fit(&mut self, row: &[String]) {
        self.0.resize(self.0.len().max(row.len()), Column { width: 0, flush_right: false });
        for (column, text) in self.0.iter_mut().zip(row) {
            column.width = column.width.max(width(&plain(text)));
        }
    }

    /// A row that there is room for.
    pub fn line(&self, row: &[String]) -> String {
        let mut line = String::new();
        for (column, text) in self.0.iter().zip(row) {
            let text = plain(text);
            let room = " ".repeat(column.width - width(&text));
            line.extend(if column.flush_right { [&room, &*text, "  "] } else { [&*text, &room, "  "] });
        }
        line.truncate(line.trim_end().len());
        line
    }
}
