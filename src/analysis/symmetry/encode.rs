//! Writes a table as a graph over the facts of its cells.
//!
//! Sound: each node's meaning follows from its edges alone, so a permutation that keeps the graph keeps the puzzle.
//! The less a node says of how it was spelled, the more symmetries show.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::graph::{DescriptionGraph, Edge, Vertex};
use super::permutation::Facts;
use super::priority::priorities;
use crate::model::{Binary, CallId, CellId, Domain, Term, Unary, Value};
use crate::runtime::Fuel;
use crate::table::{Change, Code, Codes, Guard, Layout, Rule, Table, Transition, UnionFind};

/// Writing an edge takes as long as this many steps of the search.
const STEPS_TO_WRITE: usize = 16;
/// An instance's transitions are written one combination of values at a time if there are no more than this.
const MOST_COMBINATIONS: u64 = 256;

/// What a part is to the node that holds it.
#[derive(PartialEq, Eq, Hash)]
enum Role {
    /// A cell's code; the codes of a cell that never changes, or of a wide one, carry what tells them apart.
    Code,
    Fixed(CellId),
    Wide(Domain),
    Cell,
    Transition,
    Goal,
    Forbid,
    /// With the codes, if the fact is a whole cell.
    Start(Option<Code>),
    Allows(Option<Codes>),
    Sets(Option<Code>),
    Maps(Arc<[Code]>),
    Requires,
    /// A call's own vertex, and with its place, one that a transition makes.
    Call,
    Calls(usize),
    Rule,
    /// A pair of a call's transitions: the first is preferred where both apply.
    Precedes,
    /// A pair: where one code is held before, the other is held after.
    Carries,
    From,
    To,
    Cost,
    Write,
    When,
    /// A term's value where this code is held, or wherever the part is no code.
    Gives(Option<Value>),
    Stuck,
    /// Facts whose values are equal.
    Match(Binary),
    /// With its place, if the order matters.
    Operand(Operator, Option<usize>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Operator {
    Unary(Unary),
    Binary(Binary),
    Other(Discriminant<Term>),
}

struct Encoder<'a> {
    layout: &'a Layout,
    facts: &'a Facts,
    graph: DescriptionGraph,
    roles: IndexSet<Role, FixedState>,
    /// Many transitions may share one long term.
    terms: HashMap<Term, Vertex>,
    fuel: &'a Fuel<'a>,
}

/// The graph whose automorphisms are the table's symmetries; given a position, those that leave it as it is.
pub fn graph(table: &Table, facts: &Facts, fixing: Option<&[Code]>, fuel: &Fuel) -> Option<DescriptionGraph> {
    let (layout, graph) = (&table.layout, DescriptionGraph::new(facts.len() + table.rules.len()));
    let mut encoder = Encoder { layout, facts, graph, roles: IndexSet::default(), terms: HashMap::default(), fuel };
    let mut whole = Vec::new();
    for cell in layout.cells() {
        whole.push(encoder.edge(Role::Cell, |encoder| encoder.cell(cell))?);
        if let Some(codes) = fixing {
            whole.push(encoder.code(Role::Start, cell, codes[cell.index()])?);
        }
    }
    for transitions in table.transitions.chunk_by(|a, b| a.instance == b.instance) {
        let may_hide_symmetry = facts.splits_cells() || transitions.len() > 1;
        let combined = may_hide_symmetry.then(|| combinations(transitions, layout, fuel)).flatten();
        for transition in combined.as_deref().unwrap_or(transitions) {
            whole.push(encoder.edge(Role::Transition, |encoder| encoder.transition(transition, &transition.calls))?);
        }
    }
    let mut calls: IndexSet<CallId> = table.transitions.iter().flat_map(|body| &body.calls).copied().collect();
    let mut next = 0;
    while let Some(&call) = calls.get_index(next) {
        let rules = &table.rules[call.index()];
        whole.push(encoder.edge(Role::Rule, |encoder| encoder.call(call, rules))?);
        calls.extend(rules.iter().flat_map(|rule| &rule.calls));
        next += 1;
    }
    for forbid in &table.forbids {
        whole.push(encoder.edge(Role::Forbid, |encoder| encoder.term(forbid))?);
    }
    if let Some(goal) = &table.goal {
        let tests = encoder.guard(goal)?;
        whole.push(encoder.edge(Role::Goal, |encoder| encoder.set(tests))?);
    }
    encoder.set(whole)?;
    Some(encoder.graph)
}

/// An instance's transitions with every cell decided that they test differently or compute with, if those are few.
/// The transitions of two mirrored instances need not mirror each other, but these do.
fn combinations(transitions: &[Transition], layout: &Layout, fuel: &Fuel) -> Option<Vec<Transition>> {
    let mut cells = Vec::new();
    for Transition { guard, residue, .. } in transitions {
        let terms = guard.residue.iter().chain(residue.iter().flat_map(|write| [&write.value, &write.when]));
        let differs = |&cell: &CellId| transitions.iter().any(|other| other.guard.test(cell) != guard.test(cell));
        for term in terms {
            fuel.spend(term.size())?;
            cells.extend(term.cells());
        }
        cells.extend(guard.tests.iter().map(|(cell, _)| *cell).filter(differs));
    }
    let cells = cells.into_iter().sorted_unstable().dedup().collect_vec();
    let count = cells.iter().fold(1, |count: u64, &cell| count.saturating_mul(layout[cell].values.len()));
    if !(2..=MOST_COMBINATIONS).contains(&count) {
        return None;
    }
    let mut split = transitions.to_vec();
    for cell in cells {
        let cases = split.iter().flat_map(|transition| transition.split_on(cell, layout)).collect_vec();
        fuel.spend(32 * STEPS_TO_WRITE * cases.len())?;
        split = cases.into_iter().filter_map(|case| case.settled(layout)).collect();
    }
    Some(split)
}

impl Encoder<'_> {
    fn edge(&mut self, role: Role, part: impl FnOnce(&mut Self) -> Option<Vertex>) -> Option<Edge> {
        self.fuel.spend(STEPS_TO_WRITE)?;
        Some((self.roles.insert_full(role).0 as u32, part(self)?))
    }

    fn link(&mut self, role: Role, part: Vertex) -> Option<Edge> {
        self.edge(role, |_| Some(part))
    }

    fn node(&mut self, parts: impl IntoIterator<Item = (Role, Vertex)>) -> Option<Vertex> {
        let edges = parts.into_iter().map(|(role, part)| self.link(role, part)).collect::<Option<_>>()?;
        self.graph.node(edges, self.fuel)
    }

    /// A node in which saying a thing twice says no more.
    fn set(&mut self, edges: Vec<Edge>) -> Option<Vertex> {
        self.graph.node(edges.into_iter().sorted_unstable().dedup().collect(), self.fuel)
    }

    fn code(&mut self, role: fn(Option<Code>) -> Role, cell: CellId, code: Code) -> Option<Edge> {
        match self.facts.is_split(cell) {
            true => self.link(role(None), self.facts.fact(cell, code)),
            false => self.link(role(Some(code)), self.facts.fact(cell, 0)),
        }
    }

    fn cell(&mut self, cell: CellId) -> Option<Vertex> {
        let (field, first) = (&self.layout[cell], self.facts.fact(cell, 0));
        match field.bits {
            0 => self.node([(Role::Fixed(cell), first)]),
            _ if self.facts.is_split(cell) => self.node(field.codes().map(|code| (Role::Code, first + code))),
            _ => self.node([(Role::Wide(field.values.clone()), first)]),
        }
    }

    fn guard(&mut self, guard: &Guard) -> Option<Vec<Edge>> {
        let mut edges = Vec::with_capacity(16);
        for &(cell, ref codes) in &guard.tests {
            if self.facts.is_split(cell) {
                for &code in codes {
                    edges.push(self.link(Role::Allows(None), self.facts.fact(cell, code))?);
                }
            } else {
                edges.push(self.link(Role::Allows(Some(codes.clone())), self.facts.fact(cell, 0))?);
            }
        }
        let mut equal_pairs = Vec::new();
        for condition in &guard.residue {
            match self.compared(condition) {
                Some((Binary::Equal, pair)) => equal_pairs.push(pair),
                _ => edges.push(self.edge(Role::Requires, |encoder| encoder.term(condition))?),
            }
        }
        // "Each equals the first" singles out no cell.
        let cells = equal_pairs.iter().flatten().copied().sorted().dedup().collect_vec();
        let place = |cell| cells.partition_point(|&other| other < cell);
        let mut classes = UnionFind::new(cells.len());
        for [one, other] in equal_pairs {
            classes.join(place(one), place(other));
        }
        let members = cells.iter().map(|&cell| (classes.first(place(cell)), cell)).sorted_unstable().collect_vec();
        for class in members.chunk_by(|one, other| one.0 == other.0) {
            let equal = class.iter().map(|(_, cell)| *cell).collect_vec();
            edges.push(self.edge(Role::Requires, |encoder| encoder.matches(Binary::Equal, &equal))?);
        }
        Some(edges)
    }

    /// The operator and the cells, if a term only asks whether two narrow cells hold the same.
    fn compared(&self, term: &Term) -> Option<(Binary, [CellId; 2])> {
        let Term::Binary(test @ (Binary::Equal | Binary::NotEqual), pair) = term else { return None };
        let [Term::Cell(one), Term::Cell(other)] = **pair else { return None };
        let is_listed =
            |cell| self.facts.is_split(cell) && self.layout[cell].bits > 0 && !self.layout[cell].may_be_covered();
        (is_listed(one) && is_listed(other)).then_some((*test, [one, other]))
    }

    /// Cells are equal whatever their values are called, so long as all are renamed alike.
    fn matches(&mut self, test: Binary, cells: &[CellId]) -> Option<Vertex> {
        let (layout, facts) = (self.layout, self.facts);
        let mut matches = vec![(Role::Match(test), self.node([])?)];
        for value in layout[cells[0]].values.values() {
            let holding = |&cell: &CellId| Some((Role::To, facts.fact(cell, layout[cell].code_of(value)?)));
            if let Some(all) = cells.iter().map(holding).collect::<Option<Vec<_>>>() {
                matches.push((Role::Match(test), self.node(all)?));
            }
        }
        self.node(matches)
    }

    /// Calls may form cycles, so each has a vertex after the facts, which an automorphism permutes with them.
    fn vertex_of(&self, call: CallId) -> Vertex {
        (self.facts.len() + call.index()) as Vertex
    }

    fn call(&mut self, call: CallId, rules: &[Rule]) -> Option<Vertex> {
        let vertices: Vec<_> =
            rules.iter().map(|rule| self.transition(&rule.body, &rule.calls)).collect::<Option<_>>()?;
        let mut edges = vec![self.link(Role::Call, self.vertex_of(call))?];
        for &vertex in &vertices {
            edges.push(self.link(Role::Transition, vertex)?);
        }
        for [first, second] in priorities(call, rules, self.fuel)? {
            let pair = self.node([(Role::From, vertices[first]), (Role::To, vertices[second])])?;
            edges.push(self.link(Role::Precedes, pair)?);
        }
        self.set(edges)
    }

    fn transition(&mut self, transition: &Transition, calls: &[CallId]) -> Option<Vertex> {
        let (layout, facts) = (self.layout, self.facts);
        let mut edges = self.guard(&transition.guard)?;
        for &(cell, ref change) in &transition.changes {
            let (source, map) = match change {
                Change::Set(code) => {
                    edges.push(self.code(Role::Sets, cell, *code)?);
                    continue;
                }
                Change::Map(map) if !facts.is_split(cell) => {
                    edges.push(self.link(Role::Maps(map.clone()), facts.fact(cell, 0))?);
                    continue;
                }
                Change::Map(map) => (cell, Some(map)),
                Change::Copy(source) => (*source, None),
            };
            let codes = if facts.is_split(cell) { transition.guard.allowed(source, layout) } else { [0][..].into() };
            for code in codes {
                let after = facts.fact(cell, map.map_or(code, |map| map[code as usize]));
                let pair = self.node([(Role::From, facts.fact(source, code)), (Role::To, after)])?;
                edges.push(self.link(Role::Carries, pair)?);
            }
        }
        for write in &transition.residue {
            // Reading the cell that it writes ties each of that cell's codes to its value.
            let (target, value) = (self.term(&Term::Cell(write.cell))?, self.term(&write.value)?);
            let (cell, when) = (self.cell(write.cell)?, self.term(&write.when)?);
            let write = self.node([(Role::Cell, cell), (Role::To, target), (Role::From, value), (Role::When, when)])?;
            edges.push(self.link(Role::Write, write)?);
        }
        if let Some((from, to)) = transition.stepped {
            edges.push(self.edge(Role::From, |encoder| encoder.cell(from))?);
            edges.push(self.edge(Role::To, |encoder| encoder.cell(to))?);
        }
        for (place, &call) in calls.iter().enumerate() {
            edges.push(self.link(Role::Calls(place), self.vertex_of(call))?);
        }
        edges.push(self.edge(Role::Cost, |encoder| encoder.term(&transition.cost))?);
        self.set(edges)
    }

    fn term(&mut self, term: &Term) -> Option<Vertex> {
        if let Some(&known) = self.terms.get(term) {
            return Some(known);
        }
        let vertex = self.new_term(term)?;
        self.terms.insert(term.clone(), vertex);
        Some(vertex)
    }

    fn new_term(&mut self, term: &Term) -> Option<Vertex> {
        let (layout, facts) = (self.layout, self.facts);
        let mut only = None;
        if reads_one_cell(term, facts, &mut only) {
            let value = |code| term.eval(&|cell| layout[cell].value_of(if Some(cell) == only { code } else { 0 }));
            let Some(cell) = only else {
                let nothing = self.node([])?;
                return self.node([(Role::Gives(value(0)), nothing)]);
            };
            self.fuel.spend(4 * term.size() * layout[cell].values.len() as usize)?;
            return self.node(layout[cell].codes().map(|code| (Role::Gives(value(code)), facts.fact(cell, code))));
        }
        match term {
            Term::Cell(wide) => self.cell(*wide),
            Term::Stuck => self.node([]).and_then(|nothing| self.node([(Role::Stuck, nothing)])),
            _ if let Some((test, pair)) = self.compared(term) => self.matches(test, &pair),
            _ => self.operation(term),
        }
    }

    fn operation(&mut self, term: &Term) -> Option<Vertex> {
        let has_value = |operand: &Term| !Guard::default().range(operand, self.layout).may_lack_value;
        let commutes = match term {
            Term::Sum(_) | Term::Min(_) | Term::Max(_) => true,
            Term::Binary(operator, _) => matches!(operator, Binary::Equal | Binary::NotEqual | Binary::Multiply),
            // An operand with no value fails the whole only if it is reached.
            Term::And(operands) | Term::Or(operands) => operands.iter().all(has_value),
            _ => false,
        };
        let operator = match term {
            Term::Unary(operator, _) => Operator::Unary(operator.clone()),
            Term::Binary(operator, _) => Operator::Binary(*operator),
            _ => Operator::Other(discriminant(term)),
        };
        let edges = term.operands().iter().enumerate().map(|(place, operand)| {
            self.edge(Role::Operand(operator.clone(), (!commutes).then_some(place)), |encoder| encoder.term(operand))
        });
        let edges = edges.collect::<Option<_>>()?;
        self.graph.node(edges, self.fuel)
    }
}

/// Whether all that a term reads, besides cells that never change, is at most one cell with a fact for each code.
fn reads_one_cell(term: &Term, facts: &Facts, only: &mut Option<CellId>) -> bool {
    match term {
        Term::Stuck => false,
        Term::Cell(cell) if facts.layout[*cell].bits > 0 => facts.is_split(*cell) && only.get_or_insert(*cell) == cell,
        _ => term.operands().iter().all(|operand| reads_one_cell(operand, facts, only)),
    }
}
