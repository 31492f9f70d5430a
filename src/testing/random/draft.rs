//! A spec being written, without its goal, and the names that its expressions may use.

use itertools::Itertools;
use toml::Value;

use super::board::Board;
use super::dice::Dice;

#[derive(Default)]
pub struct Draft {
    /// `key = value` lines. Keys are dotted, so that their order is free.
    lines: Vec<String>,
    moves: Vec<String>,
    /// Goals that suit the theme, as whole lines.
    pub goals: Vec<String>,
    /// Whether something steps in every move, as the `piece` metric asks.
    pub steps: bool,
    pub board: Option<Board>,
    /// What a board cell can hold: `empty`, the pieces, and the family's numbers.
    pub contents: Vec<String>,
    pub has_family: bool,
    /// The jugs and the variables that hold numbers.
    pub numbers: Vec<String>,
    /// Conditions that hold at the start.
    pub facts: Vec<String>,
}

impl Draft {
    /// Begins with a board and its named pieces, each drawn as its initial.
    pub fn on(board: &Board, pieces: &[&str]) -> Self {
        let mut draft = Self { board: Some(board.clone()), contents: vec!["empty".into()], ..Self::default() };
        for (key, value) in &board.keys {
            draft.set(&format!("board.{key}"), value.clone());
        }
        for piece in pieces {
            draft.set(&format!("pieces.{piece}"), &piece[..1]);
            draft.contents.push(piece.to_string());
        }
        draft
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.lines.push(line(key, value));
    }

    /// Declares the family `tile`.
    pub fn family(&mut self, most: usize) {
        self.set("pieces.tile.numbers", format!("1..{most}"));
        self.contents.extend((1..=most).map(|number| number.to_string()));
        self.has_family = true;
    }

    /// Fills the board at the start. An entry is one of the contents, or a block's letter.
    pub fn start(&mut self, picture: &[impl AsRef<str>]) {
        let mut glyphs = Vec::new();
        for (cell, entry) in picture.iter().map(AsRef::as_ref).enumerate() {
            let is_block = !self.contents.iter().any(|content| content == entry);
            self.facts
                .push(format!("cells[{cell}] {}", if is_block { "!= empty".into() } else { format!("== {entry}") }));
            glyphs.push(match entry {
                "empty" => ".",
                _ if entry.parse::<u32>().is_ok() => entry,
                _ => &entry[..1],
            });
        }
        let mut glyphs = glyphs.into_iter();
        let mut draw = |&is_cell: &bool| if is_cell { glyphs.next().expect("an entry for each cell") } else { "#" };
        let rows = self.board.iter().flat_map(|board| &board.rows).map(|row| row.iter().map(&mut draw).join(" "));
        self.set("start.map", rows.collect_vec());
    }

    pub fn jug(&mut self, name: &str, capacity: usize, start: usize) {
        self.set(&format!("jugs.{name}"), capacity as i64);
        self.variable_starts(name, &start.to_string());
        self.numbers.push(name.into());
    }

    pub fn number(&mut self, name: &str, values: impl Into<Value>, start: i64) {
        self.variable(name, values, &start.to_string());
        self.numbers.push(name.into());
    }

    pub fn variable(&mut self, name: &str, values: impl Into<Value>, start: &str) {
        self.set(&format!("vars.{name}"), values);
        self.variable_starts(name, start);
    }

    fn variable_starts(&mut self, name: &str, start: &str) {
        self.set(&format!("start.{name}"), start);
        self.facts.push(format!("{name} == {start}"));
    }

    /// Declares a group with one member for each start value.
    pub fn group(&mut self, name: &str, values: impl Into<Value>, starts: &[impl ToString]) {
        let starts = starts.iter().map(ToString::to_string).collect_vec();
        self.set(&format!("vars.{name}.count"), starts.len() as i64);
        self.set(&format!("vars.{name}.values"), values);
        for (member, start) in starts.iter().enumerate() {
            self.facts.push(format!("{name}[{member}] == {start}"));
            self.numbers.extend(start.parse::<i64>().is_ok().then(|| format!("{name}[{member}]")));
        }
        self.set(&format!("start.{name}"), starts);
    }

    pub fn rule(&mut self, text: impl Into<String>) {
        self.moves.push(text.into());
    }

    /// Ends each move with calls. None may have a condition after its body.
    pub fn add_calls(&mut self, calls: &str) {
        self.moves.iter_mut().for_each(|text| *text += &format!(" then {calls}"));
    }

    pub fn goal(&mut self, key: &str, value: impl Into<Value>) {
        self.goals.push(line(&format!("goal.{key}"), value));
    }

    /// Adds what any theme may have: the `piece` metric, costs, a forbid, `prefer` and `say`.
    pub fn twist(&mut self, dice: &mut Dice, percent: u32) {
        if self.steps && dice.chance(percent + 10) {
            self.set("metric", "piece");
        } else if dice.chance(percent) {
            for rule in 0..self.moves.len() {
                let cost = match dice.below(5) {
                    0 => "0".into(),
                    1 => format!("abs({}) % 4", self.any_number(dice, 1, None)),
                    2 => format!("(if {} then 0 else 3)", self.condition(dice, 0, None)),
                    _ => dice.roll(1..=3).to_string(),
                };
                self.moves[rule] += &format!(" cost {cost}");
            }
        }
        if dice.chance(percent) {
            // The start may not be forbidden.
            let forbid = format!("not ({}) and {}", dice.pick(&self.facts), self.condition(dice, 1, None));
            self.set("forbid.trap", forbid);
        }
        if dice.chance(percent) {
            self.set("search.prefer", self.any_number(dice, 1, None));
        }
        if dice.chance(percent) {
            let say = format!(" say 'play at {{{}}}'", self.any_number(dice, 1, None));
            self.moves[0] += &say;
        }
    }

    pub fn text(&self) -> String {
        let moves = self.moves.iter().zip('a'..).map(|(text, name)| line(&format!("moves.move_{name}"), text.as_str()));
        self.lines.iter().cloned().chain(moves).collect()
    }
}

pub fn line(key: &str, value: impl Into<Value>) -> String {
    format!("{key} = {}\n", value.into())
}
