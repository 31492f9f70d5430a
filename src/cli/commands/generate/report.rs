//! What `generate` prints: the levels.

use std::io::{self, Write};

use fastrand::Rng;
use foldhash::HashSet;
use itertools::Itertools;
use serde::Serialize;

use super::judge::{Level, Wish};
use crate::cli::args::Format;
use crate::cli::commands::rate::{self, COLUMNS, Figures};
use crate::cli::levels::paste;
use crate::cli::output::rows;
use crate::report::json;

#[derive(Serialize)]
struct Line<'a> {
    status: &'static str,
    case: &'a str,
    #[serde(flatten)]
    level: Rated<'a>,
}

#[derive(Serialize)]
struct Rated<'a> {
    map: &'a toml::Value,
    #[serde(flatten)]
    figures: &'a Figures,
}

#[derive(Serialize)]
struct Nothing<'a> {
    status: &'static str,
    reason: &'a str,
    nearest: Option<Rated<'a>>,
}

impl Level {
    fn rated(&self) -> Rated<'_> {
        Rated { map: &self.map, figures: &self.figures }
    }

    /// Its map's rows, one to a line.
    pub fn drawing(&self) -> String {
        let rows = self.map.as_array().map_or(std::slice::from_ref(&self.map), Vec::as_slice);
        rows.iter().filter_map(toml::Value::as_str).join("\n")
    }

    /// Some of its columns, as `moves = 20, lost = 3`.
    pub fn columns(&self, columns: impl Iterator<Item = usize>) -> String {
        let cells = rate::row(&self.figures, Format::Text).figures;
        let figure = |column: usize| if cells[column].is_empty() { "null" } else { &cells[column] };
        columns.sorted().dedup().map(|column| format!("{} = {}", COLUMNS[column], figure(column))).join(", ")
    }

    /// It is made of the map, so that the levels of other runs and shards have other names.
    fn name(&self, taken: &mut HashSet<String>) -> String {
        let stir = |mut rng: Rng, byte: u8| Rng::with_seed(rng.u64(..) ^ u64::from(byte));
        let mut rng = self.drawing().bytes().fold(Rng::with_seed(0), stir);
        let mut names = std::iter::repeat_with(|| format!("level {:08x}", rng.u32(..)));
        names.find(|name| taken.insert(name.clone())).expect("there are more names than cases")
    }

    fn expect(&self) -> String {
        let Figures { moves, cost, solutions, best, .. } = &self.figures;
        let figures = [
            ("score", best.as_ref().and_then(|best| best.score()).map(|score| score.to_string())),
            ("moves", moves.map(|moves| moves.to_string())),
            ("cost", cost.filter(|&cost| Some(cost) != moves.map(Into::into)).map(|cost| cost.to_string())),
            ("solutions", solutions.as_ref().map(|count| paste::figure(count).to_string())),
        ];
        figures.into_iter().filter_map(|(key, figure)| Some(format!("{key} = {}", figure?))).join(", ")
    }
}

/// `taken` has the names of the file's cases.
pub fn levels(
    out: &mut impl Write,
    format: Format,
    levels: &[Level],
    wish: &Wish,
    mut taken: HashSet<String>,
) -> io::Result<()> {
    for level in levels {
        let case = &level.name(&mut taken);
        match format {
            Format::Json => json::line(out, &Line { status: "generated", case, level: level.rated() })?,
            Format::Csv => {
                let cells = rate::row(&level.figures, format).figures.into_iter().map(|cell| cell.replace(',', ""));
                let map = level.drawing().replace('\n', "|");
                rows::csv(out, &[case.clone()].into_iter().chain(cells).chain([map]).collect_vec())?;
            }
            _ => {
                // It begins with a line break, so that it can be appended to a file that does not end with one.
                writeln!(out, "\n{}expect = {{ {} }}", paste::case(&level.spec, case), level.expect())?;
                let is_expected = |column: &usize| matches!(COLUMNS[*column], "moves" | "cost" | "solutions");
                let others = level.columns(wish.columns().filter(|column| !is_expected(column)));
                if !others.is_empty() {
                    writeln!(out, "# {others}")?;
                }
            }
        }
    }
    Ok(())
}

pub fn csv_heads(out: &mut impl Write) -> io::Result<()> {
    rows::csv(out, &[&["case"][..], &COLUMNS, &["map"]].concat())
}

/// The JSON for a search that found no level.
pub fn nothing(out: &mut impl Write, status: &'static str, reason: &str, nearest: Option<&Level>) -> io::Result<()> {
    json::line(out, &Nothing { status, reason, nearest: nearest.map(Level::rated) })
}
