//! The formats of results, and which one the options ask for.

use std::path::Path;

use clap::ValueEnum;
use itertools::Itertools;

use super::OutputArgs;
use crate::Diagnostic;
use crate::cli::failure::usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[value(aliases = ["txt", "toml"])]
    Text,
    #[value(aliases = ["jsonl", "ndjson"])]
    Json,
    Svg,
    #[value(alias = "htm")]
    Html,
    #[value(alias = "gv")]
    Dot,
    Csv,
    Moves,
    Github,
    #[value(alias = "xml")]
    Junit,
}

impl Format {
    /// A picture shows one puzzle.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Html | Self::Dot)
    }

    pub fn name(self) -> String {
        self.to_possible_value().expect("no format is hidden").get_name().into()
    }
}

impl OutputArgs {
    /// The format asked for, which must be one that the command has.
    pub fn format(&self, offered: &[Format]) -> Result<Format, Diagnostic> {
        let names = || offered.iter().map(|format| format.name()).join(", ");
        let extension = self.output.as_deref().and_then(Path::extension).map(|extension| extension.to_string_lossy());
        let format = match (self.json.then_some(Format::Json).or(self.format), extension) {
            (Some(format), _) => format,
            (None, Some(extension)) => Format::from_str(&extension, true).map_err(|_| {
                usage(format!("`.{extension}` names no format"), format!("add `--format` with one of: {}", names()))
            })?,
            (None, None) => Format::Text,
        };
        if offered.contains(&format) {
            Ok(format)
        } else {
            Err(usage(format!("this cannot be written as {}", format.name()), format!("its formats are: {}", names())))
        }
    }
}
