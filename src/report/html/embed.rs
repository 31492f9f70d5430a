//! Puts scripts and their data in a page.

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

/// JSON in which no text can end the element or open a comment, since it has no `<`.
pub fn data(id: &str, data: &impl Serialize) -> Markup {
    let json = serde_json::to_string(data).expect("numbers and strings serialize").replace('<', "\\u003c");
    html! { script id=(id) type="application/json" { (PreEscaped(json)) } }
}

/// Modules as one, each after those that it imports. Their imports stand on one line each, and are dropped.
pub fn script(modules: &[&str]) -> Markup {
    let lines = modules.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    html! { script type="module" { (PreEscaped(lines.format("\n").to_string())) } }
}

/// A sprite's stretch, to a thousandth.
pub fn fine(share: f64) -> f64 {
    (share * 1000.0).round() / 1000.0
}
