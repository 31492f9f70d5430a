//! A condition as masks: for any block, the positions in it where the condition holds.
//!
//! The condition becomes a decision diagram (Bryant, 1986) over the digits, the most significant first. A node is what
//! is left of the condition, so the many ways to have counted three pegs share one. Each node below the middle digits
//! has a mask.

use indexmap::IndexSet;

use super::block::Block;
use super::numbering::{Class, Digit, Digits, Numbering};
use crate::model::{Term, Value};
use crate::sweep::Declined;
use crate::table::{Code, Guard, Layout};

/// The most terms that building a diagram may make, and the most masks: a few tens of milliseconds each.
const MOST_WORK: usize = 1 << 21;
const MOST_MASKS: usize = 1 << 13;

/// At every level, the node where the condition has failed.
const FAILED: u32 = 0;

/// One level of the diagram: the next node for each node and value.
struct Branches {
    radix: usize,
    next: Vec<u32>,
}

fn walk(levels: &[Branches], node: u32, values: impl Iterator<Item = Code>) -> u32 {
    levels
        .iter()
        .zip(values)
        .fold(node, |node, (level, value)| level.next[node as usize * level.radix + value as usize])
}

/// The node that each value of a part leads to.
fn fan_out(levels: &[Branches], node: u32) -> Vec<u32> {
    levels.iter().fold(vec![node], |nodes, level| {
        nodes.iter().flat_map(|&node| &level.next[node as usize * level.radix..][..level.radix]).copied().collect()
    })
}

pub struct Region {
    /// Each chunk's node.
    chunks: Vec<u32>,
    /// For each of those nodes: the blocks in which the condition may hold, and each block's node.
    blocks: Vec<(Block, Vec<u32>)>,
    /// For each of those nodes, and then each class.
    masks: Vec<Block>,
    classes: usize,
}

impl Region {
    /// Where a guard holds, if `stuck` has this value. The layout must have no blocks.
    pub fn new(guard: Option<&Guard>, stuck: bool, numbering: &Numbering, layout: &Layout) -> Result<Self, Declined> {
        let tests = guard.iter().flat_map(|guard| &guard.tests).map(|(cell, codes)| {
            Term::or(
                codes.iter().map(|&code| Term::equal(Term::Cell(*cell), Term::Const(layout[*cell].value_of(code)))),
            )
        });

        let condition = guard.map_or(Term::FALSE, |guard| Term::and(tests.chain(guard.residue.iter().cloned())));
        let condition = condition.substitute(&|leaf| (*leaf == Term::Stuck).then_some(Term::Const(Value::Bool(stuck))));
        let condition = Guard::default().simplify(&condition, layout);

        let mut diagram = Diagram { nodes: IndexSet::from([(Term::FALSE, 0), (condition, 0)]), work: 0, layout };
        let root = diagram.nodes.len() as u32 - 1;
        let top = diagram.descend(&numbering.top)?;
        let top_nodes = diagram.nodes.len() as u32;
        let middle = diagram.descend(&numbering.middle)?;
        let (middle_nodes, classes) = (diagram.nodes.len() as u32, numbering.classes());
        if (top_nodes as usize).max(middle_nodes as usize * classes) > MOST_MASKS {
            return Err(Declined::IntricateCondition);
        }
        let low = diagram.descend(&numbering.low)?;
        let implied = numbering.implied.iter().map(|&cell| diagram.level(Digit { cell, unit: 1, radix: 2 }));
        let implied: Vec<_> = implied.collect::<Result<_, _>>()?;

        let mut masks = Vec::new();
        for bits in (0..middle_nodes).map(|node| fan_out(&low, node)) {
            masks.extend((0..classes as Class).map(|class| {
                let holds = |&bit: &usize| {
                    let class = class ^ numbering.low.classes[bit];
                    let codes = (0..Class::BITS).map(|cell| Code::from(class >> cell & 1));
                    bits[bit] != FAILED && walk(&implied, bits[bit], codes) != FAILED
                };
                (0..bits.len()).filter(holds).collect::<Block>()
            }));
        }
        let blocks = (0..top_nodes).map(|node| fan_out(&middle, node));
        let blocks =
            blocks.map(|nodes| ((0..nodes.len()).filter(|&block| nodes[block] != FAILED).collect(), nodes)).collect();
        Ok(Self {
            chunks: fan_out(&top, root).repeat(numbering.chunks() / numbering.top.len()),
            blocks,
            masks,
            classes,
        })
    }

    /// The blocks of a chunk in which the condition may hold.
    #[inline(always)]
    pub fn blocks(&self, chunk: usize) -> Block {
        self.blocks[self.chunks[chunk] as usize].0
    }

    #[inline(always)]
    pub fn mask(&self, chunk: usize, block: usize, numbering: &Numbering) -> Block {
        let class = numbering.top.classes[chunk] ^ numbering.middle.classes[block];
        self.masks[self.blocks[self.chunks[chunk] as usize].1[block] as usize * self.classes + usize::from(class)]
    }
}

struct Diagram<'a> {
    /// The current level: what is left of the condition, and the part of a split cell's code chosen so far.
    nodes: IndexSet<(Term, Code)>,
    work: usize,
    layout: &'a Layout,
}

impl Diagram<'_> {
    fn descend(&mut self, part: &Digits) -> Result<Vec<Branches>, Declined> {
        part.digits.iter().rev().map(|&digit| self.level(digit)).collect()
    }

    fn level(&mut self, digit: Digit) -> Result<Branches, Declined> {
        let (layout, field) = (self.layout, &self.layout[digit.cell]);
        let mut below = IndexSet::from([(Term::FALSE, 0)]);
        let mut next = Vec::new();
        for (term, so_far) in &self.nodes {
            self.work += term.size() * digit.radix as usize;
            if self.work > MOST_WORK {
                return Err(Declined::IntricateCondition);
            }
            for code in (0..digit.radix).map(|value| so_far + value * digit.unit) {
                let node = if *term == Term::FALSE || u64::from(code) >= field.values.len() {
                    (Term::FALSE, 0)
                } else if digit.unit > 1 {
                    (term.clone(), code)
                } else {
                    let rest = term.given(&|cell| (cell == digit.cell).then(|| field.value_of(code)));
                    (if Guard::default().range(&rest, layout).may_be_true { rest } else { Term::FALSE }, 0)
                };
                next.push(below.insert_full(node).0 as u32);
            }
        }
        self.nodes = below;
        Ok(Branches { radix: digit.radix as usize, next })
    }
}
