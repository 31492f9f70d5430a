//! The graph of positions, for Graphviz.
//!
//! A move and the move that undoes it share one two-headed edge, which halves the work of laying most graphs out.

use std::io::{self, BufWriter, Write};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::picture::Heading;
use super::terminal::{Painter, Screen};
use super::words::{caption, glyph_rows, off_board_values, plain, replayed};
use crate::model::{Board, Model, Position};
use crate::plan::Graph;

/// With more moves than this, only the best path's are worded: each label costs `dot` as much as a position.
const MOST_WORDED: usize = 200;
/// With more positions than this, `dot`'s layers take minutes, and a layout by springs is asked for instead.
const MOST_LAYERED: usize = 500;

const START: &str = r##"fillcolor="#dbeafe", xlabel="start""##;
const GOAL: &str = r##"fillcolor="#d1f2dc", peripheries=2"##;
const BEST: &str = r##"color="#e8590c", penwidth=2.5"##;

/// Writes the graph with its start, goals and best path marked.
pub fn write(out: &mut dyn Write, model: &Model, heading: &Heading, graph: &Graph) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    let lines = std::iter::once(&heading.title).chain(&heading.terms).filter(|line| !line.is_empty());
    let title = lines.map(|line| escaped(&plain(line))).join("\\n");
    writeln!(out, "digraph positions {{")?;
    writeln!(out, r#"  graph [label="{title}", labelloc=t, fontname="Helvetica", fontsize=20];"#)?;
    if graph.positions.len() > MOST_LAYERED {
        writeln!(out, "  graph [layout=sfdp, outputorder=edgesfirst];")?;
    }
    writeln!(
        out,
        r##"  node [shape=box, style="rounded,filled", fillcolor=white, color="#94a3b8", fontname="Courier"];"##
    )?;
    writeln!(out, r##"  edge [color="#94a3b8", fontcolor="#475569", fontname="Helvetica", fontsize=10];"##)?;

    let painter = Painter::new(model, Screen::default());
    let on_path: HashSet<usize> = graph.best_path.iter().copied().collect();
    for (place, position) in graph.positions.iter().enumerate() {
        write!(out, r#"  {place} [label="{}""#, label(model, &painter, position))?;
        for (holds, mark) in [(place == 0, START), (model.is_goal(position), GOAL), (on_path.contains(&place), BEST)] {
            if holds {
                write!(out, ", {mark}")?;
            }
        }
        writeln!(out, "];")?;
    }

    let best: HashSet<(usize, usize)> = graph.best_path.iter().copied().tuple_windows().collect();
    let moves: HashMap<_, _> = graph.moves.iter().map(|(from, to, made)| ((*from, *to), made)).collect();
    let words = |from: usize, to: usize| {
        let before = &graph.positions[from];
        escaped(&caption(model, before, &replayed(model, before, &moves[&(from, to)].steps)))
    };
    let depths = depths(graph);
    for &(from, to, _) in &graph.moves {
        let (is_best, undone) = (best.contains(&(from, to)), moves.contains_key(&(to, from)));
        if undone && !is_best && (from > to || best.contains(&(to, from))) {
            continue;
        }
        let key = if is_best || graph.moves.len() <= MOST_WORDED { "label" } else { "tooltip" };
        write!(out, r#"  {from} -> {to} [{key}="{}""#, words(from, to))?;
        if undone {
            write!(out, r#", dir=both, arrowtail=empty, tailtooltip="{}""#, words(to, from))?;
        }
        if is_best {
            write!(out, ", {BEST}, weight=4")?;
        } else if depths[to] <= depths[from] {
            // Only moves that go deeper rank the positions, so each row of the drawing is one depth.
            write!(out, ", constraint=false")?;
        }
        writeln!(out, "];")?;
    }
    writeln!(out, "}}")?;
    out.flush()
}

/// The fewest moves to each position. The moves come in breadth-first order, so one pass settles them.
fn depths(graph: &Graph) -> Vec<usize> {
    let mut depths = vec![usize::MAX; graph.positions.len()];
    depths[0] = 0;
    for &(from, to, _) in &graph.moves {
        depths[to] = depths[to].min(depths[from] + 1);
    }
    depths
}

/// The position in its own shape, each line set flush left.
fn label(model: &Model, painter: &Painter, position: &Position) -> String {
    let flush = |line: String| escaped(&line) + " \\l";
    let values = off_board_values(model, position);
    let Some(board) = &model.board else { return escaped(&values.unwrap_or_default()) };
    // Outlines would make each position four times as large, and the letters tell the blocks apart.
    if !model.blocks.is_empty() && model.layers().next().is_none() && is_whole(board) {
        return glyph_rows(model, position, " ").into_iter().chain(values).map(flush).collect();
    }
    painter.position(position, None).into_iter().map(flush).collect()
}

fn is_whole(board: &Board) -> bool {
    board.spots.len() as i64 == i64::from(board.extent.0) * i64::from(board.extent.1)
}

/// Text for a quoted string, in which Graphviz would act on backslashes and on HTML entities.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
