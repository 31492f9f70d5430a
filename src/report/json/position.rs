//! Positions and moves as JSON, written straight to the output: a solution may have millions of them.

use std::io;
use std::ops::Range;

use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::model::{CellId, CellKind, Metric, Model, Position, Reader, Solution, Step, Value};

/// So many equal cells in a row are written as copies of the first one's text. A large board is mostly such runs.
const LONG_RUN: usize = 16;

/// Compact JSON, in which bytes stand for JSON that has been written already.
pub struct Verbatim;

impl serde_json::ser::Formatter for Verbatim {
    fn write_byte_array<W: ?Sized + io::Write>(&mut self, writer: &mut W, json: &[u8]) -> io::Result<()> {
        writer.write_all(json)
    }
}

/// The keys of a position's object. Worked out once, for all the positions of an answer.
pub struct Keys<'a> {
    model: &'a Model,
    keys: Vec<(&'a str, Cells)>,
}

enum Cells {
    One(CellId),
    Many(Range<usize>),
}

impl<'a> Keys<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut keys: Vec<_> = model.board.iter().map(|board| ("board", Cells::Many(0..board.spots.len()))).collect();
        let mut groups = vec![None; model.cells.len()];
        for group in &model.groups {
            group.members.iter().for_each(|member| groups[member.index()] = Some(group));
        }
        for (id, cell) in model.cell_ids().zip(model.cells.iter()).filter(|(_, cell)| cell.kind != CellKind::Board) {
            match groups[id.index()] {
                None => keys.push((&cell.name, Cells::One(id))),
                Some(group) if group.members[0] == id => {
                    keys.push((&group.name, Cells::Many(id.index()..id.index() + group.members.len())));
                }
                Some(_) => {}
            }
        }
        Self { model, keys }
    }

    pub fn position(&'a self, position: &'a Position) -> Shown<'a> {
        Shown { keys: self, position }
    }

    pub fn moves(&'a self, solution: &'a Solution) -> Moves<'a> {
        Moves { keys: self, solution }
    }
}

/// A position as an object.
pub struct Shown<'a> {
    keys: &'a Keys<'a>,
    position: &'a Position,
}

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (model, position) = (self.keys.model, self.position);
        let mut object = serializer.serialize_map(None)?;
        for (key, cells) in &self.keys.keys {
            match cells {
                &Cells::One(cell) => object.serialize_entry(key, &Held { model, cell, value: position.cell(cell) })?,
                Cells::Many(cells) => {
                    let (first, values) = (CellId::new(cells.start), &position.values()[cells.clone()]);
                    object.serialize_entry(key, &Array { model, first, values })?;
                }
            }
        }
        object.end()
    }
}

struct Held<'a> {
    model: &'a Model,
    cell: CellId,
    value: Value,
}

impl Serialize for Held<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            value if self.model.is_empty(self.cell, value) => serializer.serialize_str("empty"),
            Value::Number(number) => serializer.serialize_i64(number),
            Value::Bool(truth) => serializer.serialize_bool(truth),
            value => serializer.serialize_str(&self.model.value_name(value)),
        }
    }
}

/// What the cells of the board or of a group hold. They are all of one kind, so the first stands for each.
struct Array<'a> {
    model: &'a Model,
    first: CellId,
    values: &'a [Value],
}

impl Serialize for Array<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut array = serializer.serialize_seq(None)?;
        for run in self.values.chunk_by(Value::eq) {
            let held = Held { model: self.model, cell: self.first, value: run[0] };
            if run.len() < LONG_RUN {
                run.iter().try_for_each(|_| array.serialize_element(&held))?;
            } else {
                array.serialize_element(&Repeated(held, run.len()))?;
            }
        }
        array.end()
    }
}

/// So many equal members of an array, with commas between them. It needs the formatter [`Verbatim`].
struct Repeated<'a>(Held<'a>, usize);

impl Serialize for Repeated<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut one = b",".to_vec();
        serde_json::to_writer(&mut one, &self.0).map_err(S::Error::custom)?;
        serializer.serialize_bytes(&one.repeat(self.1)[1..])
    }
}

/// A solution's moves as an array.
pub struct Moves<'a> {
    keys: &'a Keys<'a>,
    solution: &'a Solution,
}

/// A step, or a chain. A chain has its first step's `move` and `args`.
#[derive(serde::Serialize)]
struct Move<'a> {
    #[serde(rename = "move")]
    name: &'a str,
    args: Vec<&'a str>,
    text: String,
    position: Shown<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    steps: Vec<Move<'a>>,
    #[serde(skip_serializing_if = "Frames::is_empty")]
    frames: Frames<'a>,
}

/// What a step with calls passes through.
struct Frames<'a> {
    keys: &'a Keys<'a>,
    positions: Vec<Position>,
}

impl Frames<'_> {
    fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }
}

impl Serialize for Frames<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.positions.iter().map(|position| self.keys.position(position)))
    }
}

impl<'a> Move<'a> {
    fn step(keys: &'a Keys, before: &Position, step: &'a Step) -> Self {
        let instance = &keys.model.instances[step.instance.index()];
        Self {
            name: &keys.model.moves[instance.entry.index()].name,
            args: instance.args().collect(),
            text: keys.model.step_text(step.instance, before),
            position: keys.position(&step.position),
            steps: Vec::new(),
            frames: Frames { keys, positions: keys.model.frames(before, step.instance) },
        }
    }

    fn chain(keys: &'a Keys, before: &'a Position, chain: &'a [Step]) -> Self {
        let befores = std::iter::once(before).chain(chain.iter().map(|step| &step.position));
        let steps: Vec<_> = befores.zip(chain).map(|(before, step)| Self::step(keys, before, step)).collect();
        Self {
            name: steps[0].name,
            args: steps[0].args.clone(),
            text: itertools::join(steps.iter().map(|step| &step.text), ", "),
            position: keys.position(&chain[chain.len() - 1].position),
            steps,
            frames: Frames { keys, positions: Vec::new() },
        }
    }
}

impl Serialize for Moves<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut array = serializer.serialize_seq(None)?;
        let mut before = self.solution.start().clone();
        for mut chain in self.solution.walk(self.keys.model) {
            array.serialize_element(&match self.keys.model.metric {
                Metric::Step => Move::step(self.keys, &before, &chain[0]),
                Metric::Piece => Move::chain(self.keys, &before, &chain),
            })?;
            before = chain.pop().expect("a move has a step").position;
        }
        array.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_runs_are_written_as_single_cells_are() {
        let map = format!("{}o{}{}o", ".".repeat(40), ".".repeat(LONG_RUN - 1), "x".repeat(LONG_RUN));
        let spec = format!(
            "board.shape = 'line'\npieces = {{ peg = 'o', 'é' = 'x' }}\nstart.map = '{map}'\n\
             vars.count = {{ count = 20, values = '0..3' }}"
        );
        let puzzle = spec.parse::<crate::Spec>().unwrap().compile().unwrap();
        let (model, mut written) = (puzzle.model(), Vec::new());
        crate::report::json::line(&mut written, &Keys::new(model).position(&model.start)).unwrap();
        let board: Vec<_> = model.names(&model.start).take(map.len()).collect();
        let expected = serde_json::json!({ "board": board, "count": vec![0; 20] });
        assert_eq!(String::from_utf8(written).unwrap(), format!("{expected}\n"));
    }
}
