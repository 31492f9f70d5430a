//! The graph of positions, for Graphviz.

use std::io::{self, Write};

use crate::model::Model;
use crate::plan::Graph;

/// Writes the graph with its start, goals and best path marked.
pub fn write(_out: &mut dyn Write, _model: &Model, _graph: &Graph) -> io::Result<()> {
    todo!()
}
