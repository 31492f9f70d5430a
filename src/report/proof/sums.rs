//! Words for weighted sums: as a count where that will do, else as numbers on the board, else as a formula.

use itertools::Itertools;

use super::{
    Explanation, MOST_NAMED, grouped, holding, is_whole_board, listed, marks, name, named, odd_or_even, value_name,
};
use crate::analysis::linear::{Entry, LinearForm};
use crate::model::{CellId, Model, Value};

/// A label has a weight for each value. With more values than this it would be too long to read.
const MOST_VALUES: usize = 4;

/// How to work out some sums.
pub struct Sums {
    labels: Vec<String>,
    recipe: String,
    /// What to call one of them.
    noun: &'static str,
}

/// The cells that count in some sums, each with a weight for each sum and value.
struct Grid {
    values: Vec<Value>,
    cells: Vec<(CellId, Vec<i128>)>,
}

impl Grid {
    /// `None` if they count numbers, or too many values.
    fn of(sums: &[LinearForm]) -> Option<Self> {
        let entries = || sums.iter().flat_map(|sum| sum.0.keys());
        let values = entries().map(|entry| if let Entry::Holds(_, value) = entry { Some(*value) } else { None });
        let values: Vec<Value> = values.sorted().dedup().collect::<Option<_>>()?;
        let weights = |cell| sums.iter().cartesian_product(&values).map(|(sum, &value)| sum.of(cell, value)).collect();
        let cells = entries().map(|entry| entry.cell()).sorted().dedup().map(|cell| (cell, weights(cell))).collect();
        (1..=MOST_VALUES).contains(&values.len()).then_some(Self { values, cells })
    }

    fn labels(&self, model: &Model, label: impl Fn(&Vec<i128>) -> String) -> Vec<String> {
        let mut labels = vec![String::new(); model.cells.len()];
        for (cell, weights) in &self.cells {
            labels[cell.index()] = label(weights);
        }
        labels
    }

    fn holding(&self, model: &Model) -> String {
        holding(model, self.cells[0].0, self.values[0])
    }

    fn one_sum(&self, model: &Model) -> Sums {
        let (cells, holding) = (self.cells.iter().map(|(cell, _)| *cell).collect_vec(), self.holding(model));
        if self.cells.iter().all(|(_, weights)| *weights == [1]) {
            let (labels, which) = if is_whole_board(model, &cells) || cells.len() == model.cells.len() {
                (Vec::new(), "cells".into())
            } else if cells.len() > MOST_NAMED {
                (marks(model, &cells), format!("{} marked cells", grouped(cells.len())))
            } else {
                (marks(model, &cells), format!("marked cells ({})", named(model, &cells)))
            };
            return Sums { labels, recipe: format!("Count the {which} that {holding}."), noun: "count" };
        }
        let recipe = if self.values.len() == 1 {
            format!("Add up the numbers on the cells that {holding}.")
        } else {
            let values = self.values.iter().map(|&value| value_name(model, cells[0], value)).join("/");
            format!(
                "The numbers on a cell are for {values}. Add up each cell's number for what it holds, if it has one."
            )
        };
        Sums { labels: self.labels(model, |weights| weights.iter().join("/")), recipe, noun: "sum" }
    }

    /// Cells with the same weights share a letter, which makes a colouring of the board.
    fn coloured(&self, model: &Model) -> Option<Sums> {
        let colours = self.cells.iter().map(|(_, weights)| weights).unique().collect_vec();
        let letters = ('A'..='Z').take(colours.len()).map(String::from).collect_vec();
        if self.values.len() > 1 || letters.len() < colours.len() {
            return None;
        }
        let sums =
            (0..colours[0].len()).map(|sum| formula(colours.iter().map(|weights| weights[sum]).zip(letters.clone())));
        let recipe = format!(
            "For each letter, count its cells that {}. Take the sums {}.",
            self.holding(model),
            listed(sums, "and")
        );
        let letter = |weights: &Vec<i128>| {
            let place = colours.iter().position(|colour| *colour == weights).expect("every cell has a colour");
            letters[place].clone()
        };
        Some(Sums { labels: self.labels(model, letter), recipe, noun: "sum" })
    }
}

/// `a - 2 * b`.
fn formula(terms: impl Iterator<Item = (i128, String)>) -> String {
    let mut text = String::new();
    for (factor, term) in terms.filter(|(factor, _)| *factor != 0) {
        text += match (text.is_empty(), factor < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &if factor.abs() == 1 { term } else { format!("{} * {term}", factor.abs()) };
    }
    if text.is_empty() { "0".into() } else { text }
}

fn span((least, most): (i128, i128)) -> String {
    if least == most {
        format!("At the goal it is {}.", grouped(least))
    } else {
        format!("At a goal it is between {} and {}.", grouped(least), grouped(most))
    }
}

impl Sums {
    pub fn of(model: &Model, sums: &[LinearForm]) -> Self {
        let drawn = Grid::of(sums)
            .and_then(|grid| if sums.len() == 1 { Some(grid.one_sum(model)) } else { grid.coloured(model) });
        drawn.unwrap_or_else(|| {
            let term = |(&entry, &weight): (&Entry, &i64)| match entry {
                Entry::Number(cell) => (weight.into(), name(model, cell)),
                Entry::Holds(cell, value) => {
                    (weight.into(), format!("[{} == {}]", name(model, cell), value_name(model, cell, value)))
                }
            };
            let formulas = listed(sums.iter().map(|sum| formula(sum.0.iter().map(term))), "and");
            let has_brackets = sums.iter().flat_map(|sum| sum.0.keys()).any(|entry| matches!(entry, Entry::Holds(..)));
            let brackets = if has_brackets { ", where a bracket is 1 if it is true and otherwise 0" } else { "" };
            let plural = if sums.len() == 1 { "" } else { "s" };
            Self { labels: Vec::new(), recipe: format!("Take the sum{plural} {formulas}{brackets}."), noun: "sum" }
        })
    }

    fn explained(self, moves: String, ends: String) -> Explanation {
        Explanation { labels: self.labels, paragraphs: vec![self.recipe, moves, ends] }
    }

    pub fn constant(self, start: i128, goals: (i128, i128)) -> Explanation {
        let moves = format!("No move changes that {}.", self.noun);
        self.explained(moves, format!("At the start it is {}. {}", grouped(start), span(goals)))
    }

    /// A sum that never rises is told as its opposite, which never falls, if that has fewer minus signs.
    pub fn falling(model: &Model, sum: &LinearForm, start: i128, goals: (i128, i128)) -> Explanation {
        let is_turned = 2 * sum.0.values().filter(|&&weight| weight < 0).count() > sum.0.len();
        let (sum, sign, verb, bound) =
            if is_turned { (sum.negated(), -1, "lowers", "most") } else { (sum.clone(), 1, "raises", "least") };
        let sums = Self::of(model, &[sum]);
        let at_goal = if goals.0 == goals.1 {
            span((sign * goals.0, sign * goals.0))
        } else {
            format!("At a goal it is at {bound} {}.", grouped(sign * goals.0))
        };
        let moves = format!("No move {verb} that {}.", sums.noun);
        sums.explained(moves, format!("At the start it is {}. {at_goal}", grouped(sign * start)))
    }

    pub fn remainders(self, modulus: u32, start: &[i128], goals: &[Vec<i128>], is_exact: bool) -> Explanation {
        /// More ways for a goal to come out than this are not listed.
        const MOST_WAYS: usize = 8;
        let rest = |total: i128| -> String {
            match (modulus, total.rem_euclid(modulus.into())) {
                (2, rest) => odd_or_even(rest).into(),
                (_, 0) => format!("a multiple of {modulus}"),
                (_, rest) => format!("{rest} more than a multiple of {modulus}"),
            }
        };
        let rests = |totals: &[i128]| match totals {
            [a, b] if rest(*a) == rest(*b) => format!("both {}", rest(*a)),
            _ => listed(totals.iter().map(|&total| rest(total)), "and"),
        };
        let are = if start.len() == 1 { "it is" } else { "they are" };
        let stated = |totals: &[i128]| {
            format!(
                "{are} {}, which {} {}",
                listed(totals.iter().copied().map(grouped), "and"),
                if totals.len() == 1 { "is" } else { "are" },
                rests(totals)
            )
        };
        let at_goal = match goals {
            [only] if is_exact => format!("At the goal {}.", stated(only)),
            _ if goals.len() > MOST_WAYS || goals.is_empty() => "No goal has that.".into(),
            _ => format!("At a goal {are} {}.", goals.iter().map(|totals| rests(totals)).join(", or ")),
        };
        let which = if start.len() == 1 { format!("that {}", self.noun) } else { "each sum".into() };
        let moves = format!(
            "Every move changes {which} by {}, or not at all.",
            if modulus == 2 { "an even number".into() } else { rest(0) }
        );
        self.explained(moves, format!("At the start {}. {at_goal}", stated(start)))
    }
}
