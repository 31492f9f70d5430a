//! A decision tree over the tests of many guards, as Fast Downward's successor generator has (Helmert 2006).
//!
//! A position visits only the nodes whose tests it passes, so the work follows the moves that apply and not the length
//! of the table. A node makes all of its tests of one word at once, and looks up a child by the value of a cell or of
//! a term that many guards compare.

mod atoms;
mod build;
mod probe;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use self::probe::Probe;
use super::bands::BAND;
use super::condition::Subject;
use super::formula::Formula;
use crate::model::Value;
use crate::runtime::cpu::ones;
use crate::table::Field;

/// Visiting a node takes about as long as this many reads of a table, since its branches are hard to predict.
const VISIT: usize = 12;

type NodeId = u32;

/// The bands that have guards which pass, in order, each with the set of those.
pub type Found = SmallVec<[(usize, u64); 32]>;

#[derive(Default)]
pub struct Tree {
    /// The root first.
    nodes: Vec<Node>,
    probes: Vec<Probe>,
    switches: Vec<Switch>,
    /// The child for each switch and value.
    cases: HashMap<(u32, Value), NodeId>,
    guards: Vec<u32>,
}

/// Each range is a part of one of the tree's lists.
#[derive(Clone, Default)]
struct Node {
    /// Probes whose every test must pass, or the rest of the node is skipped.
    required: Range<u32>,
    /// The guards that have no further test.
    guards: Range<u32>,
    /// Probes with a child for each test.
    branches: Range<u32>,
    switches: Range<u32>,
    /// Children that are always visited.
    parts: Range<NodeId>,
}

enum Switch {
    /// Its value is the cell's code.
    Cell(Field),
    Term(Arc<Formula>),
}

#[inline(always)]
fn part<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

impl Tree {
    /// `count` is told how many reads of a table each step is worth.
    pub fn find(&self, subject: &Subject, mut count: impl FnMut(usize)) -> Found {
        let words = subject.words;
        let (mut open, mut passed): (SmallVec<[NodeId; 128]>, SmallVec<[u32; 64]>) = (smallvec![0], SmallVec::new());
        while let Some(id) = open.pop() {
            let node = &self.nodes[id as usize];
            count(VISIT + node.required.len());
            if !part(&self.probes, &node.required).iter().all(|probe| probe.all_pass(words)) {
                continue;
            }
            for &guard in part(&self.guards, &node.guards) {
                passed.push(guard);
            }
            count(2 * node.branches.len());
            for probe in part(&self.probes, &node.branches) {
                for bit in ones(probe.passing(words)) {
                    open.push(probe.child(bit));
                }
            }
            for switch in node.switches.clone() {
                let value = match &self.switches[switch as usize] {
                    Switch::Cell(field) => Some(Value::Number(field.get(words).into())),
                    Switch::Term(formula) => {
                        count(formula.reads());
                        formula.value(subject)
                    }
                };
                count(4);
                if let Some(&child) = value.and_then(|value| self.cases.get(&(switch, value))) {
                    open.push(child);
                }
            }
            for child in node.parts.clone() {
                open.push(child);
            }
        }
        banded(&mut passed)
    }
}

/// The guards with these numbers.
#[inline(always)]
pub fn banded(passed: &mut [u32]) -> Found {
    passed.sort_unstable();
    let mut found = Found::new();
    for &mut guard in passed {
        let (band, bit) = (guard as usize / BAND, 1 << (guard as usize % BAND));
        match found.last_mut() {
            Some((last, set)) if *last == band => *set |= bit,
            _ => found.push((band, bit)),
        }
    }
    found
}
