//! The columns that say which puzzle a row of a table is about.

use crate::Search;
use crate::cli::input::variants::{Run, shown};

pub struct Labels {
    file: bool,
    case: bool,
    keys: Vec<String>,
    search: bool,
}

impl Labels {
    pub fn of(runs: &[Run]) -> Self {
        let row = runs.iter().map(|run| &run.row).find(|row| !row.is_empty());
        Self {
            file: runs.iter().any(|run| run.file.is_some()),
            case: runs.iter().any(|run| run.case().is_some()),
            keys: row.into_iter().flatten().map(|set| set.key.clone()).collect(),
            search: runs.iter().any(|run| run.search.is_some()),
        }
    }

    pub fn heads(&self) -> Vec<String> {
        let mut heads = Vec::new();
        heads.extend(self.file.then_some("file"));
        heads.extend(self.case.then_some("case"));
        heads.extend(self.keys.iter().map(String::as_str));
        heads.extend(self.search.then_some("search"));
        heads.into_iter().map(String::from).collect()
    }

    pub fn cells(&self, run: &Run) -> Vec<String> {
        let named = [self.file.then_some(run.file.as_deref()), self.case.then(|| run.case())];
        let values = (0..self.keys.len()).map(|place| run.row.get(place).map(shown));
        let search = self.search.then(|| run.search.map(Search::name));
        named.into_iter().flatten().chain(values).chain(search).map(|text| text.unwrap_or_default().into()).collect()
    }
}
