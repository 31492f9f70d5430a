//! What `show --table` prints: the layout, the transitions, and what the compiler found out.

use itertools::Itertools;

use super::strategies;
use crate::model::{CellId, Model, Value};
use crate::plan::Description;
use crate::table::{Change, Code, Guard, Table, Transition};

/// A titled table.
pub struct Section {
    pub title: String,
    /// Each line's columns.
    pub lines: Vec<Vec<String>>,
}

/// A list of values longer than this is shown by its ends.
const MOST_LISTED: usize = 8;

pub fn sections(found: &Description, model: &Model) -> Vec<Section> {
    let mut sections = Describer { table: &found.table, model }.sections();
    sections.push(Section { title: "Facts".into(), lines: strategies::facts(found, model) });
    sections.push(Section { title: "Strategies".into(), lines: strategies::strategies(found) });
    sections
}

struct Describer<'a> {
    table: &'a Table,
    model: &'a Model,
}

impl Describer<'_> {
    fn sections(&self) -> Vec<Section> {
        let table = self.table;
        let (bits, words) = (table.layout.bits(), table.layout.words());
        let goal = table.goal.as_ref().map(|goal| vec![self.tests(goal)]);
        vec![
            Section {
                title: format!("Layout: {bits} bits in {words} {}", if words == 1 { "word" } else { "words" }),
                lines: table.layout.cells().map(|cell| self.field(cell)).collect(),
            },
            Section {
                title: format!("Rows: {}", table.transitions.len()),
                lines: table.transitions.iter().map(|transition| self.transition(transition)).collect(),
            },
            Section {
                title: "Goal test".into(),
                lines: vec![goal.unwrap_or_else(|| vec!["no position is a goal".into()])],
            },
        ]
    }

    fn name(&self, cell: CellId) -> &str {
        &self.model.cells[cell.index()].name
    }

    fn value(&self, cell: CellId, code: Code) -> String {
        match self.table.layout[cell].value_of(code) {
            Value::Covered => "covered".into(),
            value if self.model.is_empty(cell, value) => "empty".into(),
            value => self.model.value_name(value).into(),
        }
    }

    fn field(&self, cell: CellId) -> Vec<String> {
        let field = &self.table.layout[cell];
        let low = field.word as u32 * u64::BITS + field.shift;
        let place = match field.bits {
            0 => "never changes".into(),
            1 => format!("bit {low}"),
            bits => format!("bits {low}..{}", low + bits - 1),
        };
        let values = match field.values.len() {
            len if len <= MOST_LISTED as u64 => field.codes().map(|code| self.value(cell, code)).join(", "),
            len => format!("{} to {} ({len} values)", self.value(cell, 0), self.value(cell, (len - 1) as Code)),
        };
        vec![self.name(cell).into(), place, values]
    }

    fn tests(&self, guard: &Guard) -> String {
        let tests = guard.tests.iter().map(|(cell, codes)| {
            let others = self.table.layout[*cell].codes().filter(|&code| !guard.allows(*cell, code));
            let list = |codes: &mut dyn Iterator<Item = Code>| codes.map(|code| self.value(*cell, code)).join("|");
            if codes.len() > 1 && 2 * codes.len() as u64 > self.table.layout[*cell].values.len() {
                format!("{} != {}", self.name(*cell), list(&mut { others }))
            } else {
                format!("{} == {}", self.name(*cell), list(&mut codes.iter().copied()))
            }
        });
        let programs = guard.residue.iter().map(|condition| format!("a program on {}", self.cells(&condition.cells())));
        Some(tests.chain(programs).join(", ")).filter(|tests| !tests.is_empty()).unwrap_or_else(|| "always".into())
    }

    fn cells(&self, cells: &[CellId]) -> String {
        match cells.len() {
            1..=MOST_LISTED => cells.iter().map(|&cell| self.name(cell)).join(" "),
            0 => "the moves".into(),
            count => format!("{count} cells"),
        }
    }

    fn transition(&self, transition: &Transition) -> Vec<String> {
        let changes = transition.changes.iter().map(|(cell, change)| match change {
            Change::Set(code) => format!("{} = {}", self.name(*cell), self.value(*cell, *code)),
            Change::Copy(source) => format!("{} = copy of {}", self.name(*cell), self.name(*source)),
            Change::Map(_) => format!("{} by table", self.name(*cell)),
        });
        let programs = transition.residue.iter().map(|write| format!("{} by program", self.name(write.cell)));
        let cost = match transition.constant_cost() {
            Some(1) => None,
            Some(cost) => Some(format!("cost {cost}")),
            None => Some("cost by program".into()),
        };
        let effect = changes.chain(programs).chain(cost).join(", ");
        vec![
            self.model.instance_name(transition.instance),
            self.masks(transition),
            format!("if {}: {effect}", self.tests(&transition.guard)),
        ]
    }

    /// A one-word transition's single-value tests and constant changes, as the bit operations that the search runs.
    fn masks(&self, transition: &Transition) -> String {
        let layout = &self.table.layout;
        if layout.words() > 1 {
            return String::new();
        }
        let join = |marks: &mut dyn Iterator<Item = (CellId, Code)>| {
            marks.fold((0, 0), |(mask, bits), (cell, code)| {
                (mask | layout[cell].mask(), bits | layout[cell].placed(code))
            })
        };
        let (mask, want) = join(
            &mut transition
                .guard
                .tests
                .iter()
                .filter(|(_, codes)| codes.len() == 1)
                .map(|(cell, codes)| (*cell, codes[0])),
        );
        let (clear, set) = join(
            &mut transition
                .changes
                .iter()
                .filter_map(|(cell, _)| Some((*cell, transition.known_after(*cell, layout)?))),
        );
        let digits = layout.bits().div_ceil(4) as usize;
        format!("mask {mask:0digits$x} want {want:0digits$x} clear {clear:0digits$x} set {set:0digits$x}")
    }
}
