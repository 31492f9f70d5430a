//! Grows a tree from the root: each guard goes down the branch of its atom that is likely to rule out the most.

use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;

use super::atoms::{Atom, AtomId, Atoms};
use super::probe::{Family, Probe};
use super::{Node, NodeId, Switch, Tree};
use crate::model::Value;
use crate::runtime::{Budget, Limit, Threshold};
use crate::successors::condition::Compiler;
use crate::successors::finder::Untested;
use crate::table::Guard;

/// From this depth on, a node must divide its guards well. Nested tests would otherwise make a long chain of nodes.
const LOPSIDED_DEPTH: Threshold<usize> = Threshold { usual: 4, shrunk: 1 };
/// A node that cannot is cut into this many runs of guards. Neighbours tend to have tests in common.
const PARTS: usize = 8;
/// From this many codes of one cell on, a look-up is quicker than a probe for each.
const FEWEST_SWITCHED: usize = 3;

/// A guard on its way down.
#[derive(Clone, Copy)]
struct Member {
    guard: u32,
    /// Its atoms that are still to be tested, as a part of the list.
    first: usize,
    end: usize,
    chosen: AtomId,
}

/// A node that has yet to be filled in.
struct Pending {
    node: NodeId,
    members: Range<usize>,
    depth: usize,
}

/// The members that chose an atom.
type Branch = (Atom, Range<usize>);

struct Builder<'a, 'b> {
    tree: Tree,
    atoms: Atoms,
    failure_rates: Vec<f32>,
    /// How many of the current node's members have each atom.
    counts: Vec<u32>,
    members: Vec<Member>,
    pending: Vec<Pending>,
    lopsided_depth: usize,
    compiler: &'a mut Compiler<'b>,
}

impl Tree {
    pub fn new(
        guards: &[&Guard],
        typical: &[u64],
        compiler: &mut Compiler,
        budget: &Budget,
    ) -> Result<(Self, Untested), Limit> {
        let atoms = Atoms::of(guards, compiler.layout, budget)?;
        let bounds = [0].into_iter().chain(atoms.ends.iter().copied()).tuple_windows();
        let mut builder = Builder {
            tree: Tree::default(),
            failure_rates: atoms.failure_rates(typical, compiler.layout),
            counts: vec![0; atoms.distinct.len()],
            members: (0..).zip(bounds).map(|(guard, (first, end))| Member { guard, first, end, chosen: 0 }).collect(),
            pending: Vec::new(),
            lopsided_depth: budget.threshold(LOPSIDED_DEPTH),
            atoms,
            compiler,
        };
        builder.add_node(0..guards.len(), 0);
        for turn in 0.. {
            let Some(pending) = builder.pending.pop() else { break };
            budget.poll_at(if pending.members.len() > 64 { 0 } else { turn })?;
            builder.tree.nodes[pending.node as usize] = builder.node(pending.members, pending.depth);
        }
        Ok((builder.tree, builder.atoms.untested))
    }
}

impl Builder<'_, '_> {
    fn add_node(&mut self, members: Range<usize>, depth: usize) -> NodeId {
        let node = self.tree.nodes.len() as NodeId;
        self.tree.nodes.push(Node::default());
        self.pending.push(Pending { node, members, depth });
        node
    }

    fn node(&mut self, mut members: Range<usize>, depth: usize) -> Node {
        let common = self.choose_atoms(members.clone());
        let mut node = Node { required: self.add_probes(common, None), ..Node::default() };

        self.members[members.clone()].sort_unstable_by_key(|member| (member.first < member.end, member.chosen));
        let first = self.tree.guards.len() as u32;
        for member in self.members[members.clone()].iter().take_while(|member| member.first == member.end) {
            self.tree.guards.push(member.guard);
            members.start += 1;
        }
        node.guards = first..self.tree.guards.len() as u32;

        let (mut branches, mut start) = (Vec::new(), members.start);
        for run in self.members[members.clone()].chunk_by(|a, b| a.chosen == b.chosen) {
            branches.push((self.atoms.distinct[run[0].chosen as usize], start..start + run.len()));
            start += run.len();
        }
        let is_lopsided = branches.iter().any(|(_, run)| 4 * run.len() > 3 * members.len());
        if depth >= self.lopsided_depth && members.len() > PARTS && is_lopsided {
            node.parts = self.add_parts(members, depth + 1);
        } else if !members.is_empty() {
            for member in &mut self.members[members] {
                let atoms = &mut self.atoms.listed[member.first..member.end];
                atoms.swap(0, atoms.iter().position(|&atom| atom == member.chosen).expect("it chose its own"));
                member.first += 1;
            }
            node.switches = self.add_switches(&mut branches, depth + 1);
            node.branches = self.add_probes(branches, Some(depth + 1));
        }
        node
    }

    /// Takes out the atoms that all members have and that a probe can test, and gives those. Each member chooses
    /// among the rest.
    fn choose_atoms(&mut self, members: Range<usize>) -> Vec<Branch> {
        let Self { atoms: Atoms { distinct, listed, .. }, counts, failure_rates, .. } = self;
        let (members, mut common) = (&mut self.members[members], Vec::new());
        for member in &*members {
            listed[member.first..member.end].iter().for_each(|&atom| counts[atom as usize] = 0);
        }
        for member in &*members {
            listed[member.first..member.end].iter().for_each(|&atom| counts[atom as usize] += 1);
        }
        let all = members.len() as u32;
        for (rank, member) in members.iter_mut().enumerate() {
            let mut best = f32::MIN;
            for place in member.first..member.end {
                let id = listed[place] as usize;
                let ruled_out = counts[id] as f32 * failure_rates[id];
                if counts[id] == all && !matches!(distinct[id], Atom::Gives(..)) {
                    listed.swap(member.first, place);
                    member.first += 1;
                    if rank == 0 {
                        common.push((distinct[id], 0..0));
                    }
                } else if ruled_out > best || ruled_out == best && (id as AtomId) < member.chosen {
                    (best, member.chosen) = (ruled_out, id as AtomId);
                }
            }
        }
        common
    }

    fn add_parts(&mut self, members: Range<usize>, depth: usize) -> Range<NodeId> {
        self.members[members.clone()].sort_unstable_by_key(|member| member.guard);
        let (first, size) = (self.tree.nodes.len() as NodeId, members.len().div_ceil(PARTS));
        for start in members.clone().step_by(size) {
            self.add_node(start..members.end.min(start + size), depth);
        }
        first..self.tree.nodes.len() as NodeId
    }

    /// Takes the branches that are best looked up by a value.
    fn add_switches(&mut self, branches: &mut Vec<Branch>, depth: usize) -> Range<u32> {
        let subject = |(atom, _): &Branch| match *atom {
            Atom::Code(cell, _, true) => Some(Ok(cell)),
            Atom::Gives(term, _) => Some(Err(term)),
            _ => None,
        };
        branches.sort_by_key(subject);
        let (first, mut probed) = (self.tree.switches.len() as u32, Vec::new());
        for run in branches.chunk_by(|a, b| subject(a) == subject(b)) {
            let switch = match run[0].0 {
                Atom::Code(cell, _, true) if run.len() >= FEWEST_SWITCHED => {
                    Switch::Cell(self.compiler.layout[cell].clone())
                }
                Atom::Gives(term, _) => {
                    Switch::Term(self.compiler.formula(self.atoms.terms.get_index(term).expect("it is listed").0))
                }
                _ => {
                    probed.extend_from_slice(run);
                    continue;
                }
            };
            self.tree.cases.reserve(run.len());
            for (atom, members) in run {
                let value = match *atom {
                    Atom::Code(_, code, _) => Value::Number(code.into()),
                    Atom::Gives(_, value) => value,
                    Atom::Same(..) => unreachable!("two cells are compared by a probe"),
                };
                let child = self.add_node(members.clone(), depth);
                self.tree.cases.insert((self.tree.switches.len() as u32, value), child);
            }
            self.tree.switches.push(switch);
        }
        *branches = probed;
        first..self.tree.switches.len() as u32
    }

    /// Packs tests into as few probes as it can. Given a depth, it adds a child there for each test.
    fn add_probes(&mut self, branches: Vec<Branch>, depth: Option<usize>) -> Range<u32> {
        let (layout, first) = (self.compiler.layout, self.tree.probes.len() as u32);
        let ways = |atom: Atom| match atom {
            Atom::Code(cell, code, is_equal) => [Probe::of_code(&layout[cell], code, is_equal); 3],
            Atom::Same(a, b, is_equal) => Probe::of_pair(&layout[a], &layout[b], is_equal),
            Atom::Gives(..) => unreachable!("a term is tested by a switch"),
        };
        let mut family_sizes: HashMap<Family, usize> = HashMap::default();
        for (atom, _) in branches.iter().filter(|(atom, _)| matches!(atom, Atom::Same(..))) {
            ways(*atom).iter().for_each(|way| *family_sizes.entry(way.family()).or_default() += 1);
        }
        let best =
            |atom| ways(atom).into_iter().max_by_key(|way| family_sizes.get(&way.family())).expect("it has three");
        let mut tests = branches.into_iter().map(|(atom, members)| (best(atom), members)).collect_vec();
        tests.sort_by_key(|(test, _)| (test.family(), test.lowest_first()));
        for alike in tests.chunk_by(|a, b| a.0.family() == b.0.family()) {
            let mut left = alike.to_vec();
            while !left.is_empty() {
                let (mut probe, members) = left.remove(0);
                probe.first_child = depth.map_or(0, |depth| self.add_node(members, depth));
                left.retain(|(test, members)| {
                    let is_taken = probe.absorb(test);
                    if is_taken && let Some(depth) = depth {
                        self.add_node(members.clone(), depth);
                    }
                    !is_taken
                });
                self.tree.probes.push(probe);
            }
        }
        first..self.tree.probes.len() as u32
    }
}
