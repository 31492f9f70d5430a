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
        let goal = table.goal.as_ref().map_or("no position is a goal".into(), |goal| self.tests(goal));
        vec![
            Section {
                title: format!("Layout: {bits} bits in {words} {}", if words == 1 { "word" } else { "words" }),
                lines: table.layout.cells().map(|cell| self.field(cell)).collect(),
            },
            Section {
                title: format!("Rows: {}", table.transitions.len()),
                lines: table.transitions.iter().map(|transition| self.transition(transition)).collect(),
            },
            Section { title: "Goal test".into(), lines: vec![vec![goal]] },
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
            let (field, name) = (&self.table.layout[*cell], self.name(*cell));
            let value = |code| self.value(*cell, code);
            if codes.len() > 1 && 2 * codes.len() as u64 > field.values.len() {
                format!("{name} != {}", field.codes().filter(|&code| !guard.allows(*cell, code)).map(value).join("|"))
            } else {
                format!("{name} == {}", codes.iter().copied().map(value).join("|"))
            }
        });
        let programs = guard.residue.iter().map(|condition| format!("a program on {}", self.cells(&condition.cells())));
        let tests = tests.chain(programs).join(", ");
        if tests.is_empty() { "always".into() } else { tests }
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
        let (mut mask, mut want, mut clear, mut set) = (0, 0, 0, 0);
        for (cell, codes) in &transition.guard.tests {
            if let [code] = codes[..] {
                mask |= layout[*cell].mask();
                want |= layout[*cell].placed(code);
            }
        }
        for (cell, _) in &transition.changes {
            if let Some(code) = transition.known_after(*cell, layout) {
                clear |= layout[*cell].mask();
                set |= layout[*cell].placed(code);
            }
        }
        let digits = layout.bits().div_ceil(4) as usize;
        format!("mask {mask:0digits$x} want {want:0digits$x} clear {clear:0digits$x} set {set:0digits$x}")
    }
}
