//! Turns the model's instances into transitions.

use foldhash::HashMap;
use itertools::Itertools;

use super::cases::Splitter;
use super::settle::is_long;
use super::{Change, Guard, Layout, Rule, Transition};
use crate::model::{BlockId, CellId, CellKind, Domain, Instance, InstanceId, Metric, Model, Slide, Term, Unary, Value};
use crate::runtime::{Budget, Limit};

/// How many parts of long conditions may be looked into, or turned into tests, for one table. Past that, long
/// conditions stay as they were written, so the work is linear in the number of instances.
const LONG_ALLOWANCE: usize = 1 << 21;

/// The declared values of each cell. With blocks, these are the values of canonical positions.
pub fn layout(model: &Model) -> Layout {
    let kinds = model.blocks.iter().map(|block| block.kind).unique().map(Value::Block);
    let with_blocks = (!model.blocks.is_empty())
        .then(|| Domain::of(model.cells[0].domain.values().chain([Value::Covered]).chain(kinds).collect()));
    Layout::new(model.cells.iter().map(|cell| match (cell.kind, &with_blocks) {
        (CellKind::Board, Some(domain)) => domain.clone(),
        _ => cell.domain.clone(),
    }))
}

/// `None` if the model has no goal, or it is found never to hold.
pub fn goal(model: &Model, layout: &Layout) -> Option<Guard> {
    let goal = model.goal.as_ref()?;
    let mut guard = Guard { tests: Vec::new(), residue: vec![goal.when.clone()] };
    let mut anchored: Vec<BlockId> = Vec::new();
    for &(cell, value) in goal.placed.iter().sorted() {
        let canonical = match value {
            Value::Block(block) if anchored.contains(&block) => Value::Covered,
            Value::Block(block) => {
                anchored.push(block);
                value
            }
            _ => value,
        };
        guard.require(cell, layout[cell].code_of(canonical)?, layout)?;
    }
    guard.settled(layout)
}

/// Whether a condition asks what kind of value one cell has, which takes a look at each of its values.
fn is_set_test(condition: &Term) -> bool {
    match condition {
        Term::Unary(Unary::Not, inner) => is_set_test(inner),
        Term::Unary(Unary::IsFamily | Unary::IsPiece, operand) => matches!(**operand, Term::Cell(_)),
        _ => false,
    }
}

pub struct Lowering<'a> {
    model: &'a Model,
    layout: &'a Layout,
    /// Without one, no transition is taken apart by cases.
    splitter: Option<Splitter<'a>>,
    /// What each long condition, and each test of a kind of value, comes to by itself. Many instances may share one.
    guards: HashMap<Term, Option<Guard>>,
    long_allowance: usize,
    budget: &'a Budget,
}

impl<'a> Lowering<'a> {
    pub fn new(model: &'a Model, layout: &'a Layout, by_cases: bool, budget: &'a Budget) -> Self {
        let instances = model.instances.len() + model.calls.iter().map(|call| call.instances.len()).sum::<usize>();
        let splitter = by_cases.then(|| Splitter::new(instances, layout, budget));
        Self { model, layout, splitter, guards: HashMap::default(), long_allowance: LONG_ALLOWANCE, budget }
    }

    /// The transitions of the moves, in instance order.
    pub fn moves(&mut self) -> Result<Vec<Transition>, Limit> {
        let mut transitions = Vec::new();
        transitions.try_reserve(self.model.instances.len()).or(Err(Limit::Memory))?;
        for (id, instance) in self.model.instance_ids().zip(self.model.instances.iter()) {
            self.budget.poll_at(id.index())?;
            let mut draft = Transition::of(id);
            (draft.calls, draft.cost) = (instance.calls.clone(), instance.cost.clone());
            self.add(draft, instance, &mut transitions)?;
        }
        Ok(transitions)
    }

    /// For each call, its rule's transitions in instance order. None at all if no move makes a call.
    pub fn rules(&mut self) -> Result<Vec<Vec<Rule>>, Limit> {
        if !self.model.has_calls() {
            return Ok(Vec::new());
        }
        let (mut calls, mut bodies) = (Vec::new(), Vec::new());
        for call in self.model.calls.iter() {
            let mut rules = Vec::with_capacity(call.instances.len());
            for (index, instance) in call.instances.iter().enumerate() {
                self.budget.poll_at(calls.len() + index)?;
                self.add(Transition::of(InstanceId::new(0)), instance, &mut bodies)?;
                rules.extend(bodies.drain(..).map(|body| Rule { body, calls: instance.calls.clone() }));
            }
            calls.push(rules);
        }
        Ok(calls)
    }

    /// Adds an instance's transitions: one for each piece that may step, or place that its block may leave.
    #[inline]
    fn add(&mut self, mut base: Transition, instance: &Instance, into: &mut Vec<Transition>) -> Result<(), Limit> {
        if self.assume_guard(&mut base.guard, instance).is_none() {
            return Ok(());
        }
        if let Some(slide) = instance.slide {
            for anchor in self.anchors(instance, slide) {
                if let Some(draft) = self.slid(&base, slide, anchor) {
                    self.finish(draft, instance, into)?;
                }
            }
            return Ok(());
        }
        for stepper in &instance.steppers {
            let mut draft = Transition { stepped: Some((stepper.from, stepper.to)), ..base.clone() };
            draft.guard.residue.push(stepper.when.clone());
            self.finish(draft, instance, into)?;
            base.guard.residue.push(stepper.when.clone().negated());
        }
        self.finish(base, instance, into)
    }

    #[inline]
    fn finish(&mut self, mut draft: Transition, instance: &Instance, into: &mut Vec<Transition>) -> Result<(), Limit> {
        if self.model.metric == Metric::Step {
            draft.stepped = None;
        }
        if draft.add_writes(&instance.writes, self.layout).is_none() {
            return Ok(());
        }
        if let Some(splitter) = &mut self.splitter
            && splitter.add_cases(&draft, into)?
        {
            return Ok(());
        }
        into.try_reserve(1).or(Err(Limit::Memory))?;
        into.push(draft);
        Ok(())
    }

    /// Requires that an instance's conditions hold and its cost has a value. `None` if that is found to be nowhere.
    fn assume_guard(&mut self, guard: &mut Guard, instance: &Instance) -> Option<()> {
        let (layout, conditions) = (self.layout, instance.guard.conjuncts());
        guard.tests = Vec::with_capacity(conditions.len());
        for &(block, anchor) in &instance.anchors {
            let kind = Value::Block(self.model.blocks[block.index()].kind);
            guard.require(anchor, layout[anchor].code_of(kind)?, layout)?;
        }
        for condition in conditions {
            if is_long(condition) {
                self.assume_long(guard, condition)?;
            } else if is_set_test(condition) {
                let alone = || Guard::of(condition, layout);
                guard.add(self.guards.entry(condition.clone()).or_insert_with(alone).as_ref()?, layout)?;
            } else {
                guard.assume(condition, layout)?;
            }
        }
        let cost = &instance.cost;
        let is_number = matches!(cost, Term::Const(Value::Number(_)));
        if !is_number && (is_long(cost) || guard.range(cost, layout).may_be_no_number()) {
            self.assume_long(guard, &Term::sum([cost.clone()]).has_value())?;
        }
        Some(())
    }

    fn assume_long(&mut self, guard: &mut Guard, condition: &Term) -> Option<()> {
        let layout = self.layout;
        let mut afford = |work: usize| self.long_allowance.checked_sub(work).map(|left| self.long_allowance = left);
        if !self.guards.contains_key(condition) && afford(condition.size()).is_some() {
            self.guards.insert(condition.clone(), Guard::of(condition, layout));
        }
        match self.guards.get(condition) {
            Some(None) => return None,
            Some(Some(alone)) if afford(alone.tests.len() + alone.residue.len()).is_some() => {
                guard.add(alone, layout)?
            }
            _ => guard.residue.push(condition.clone()),
        }
        Some(())
    }

    /// The places that a block may slide from. Look-alike blocks have the same moves, so the first of each kind
    /// stands for all.
    fn anchors(&self, instance: &Instance, slide: Slide) -> Vec<CellId> {
        match instance.anchors.iter().find(|(block, _)| *block == slide.block) {
            Some(&(_, anchor)) => vec![anchor],
            None if self.model.blocks[slide.block.index()].kind != slide.block => Vec::new(),
            None => self.model.board.iter().flat_map(|board| board.cells()).collect(),
        }
    }

    /// The transition that slides a block from one anchor, if it fits the board before and after.
    fn slid(&self, base: &Transition, slide: Slide, anchor: CellId) -> Option<Transition> {
        let (board, block) = (self.model.board.as_ref()?, &self.model.blocks[slide.block.index()]);
        let (before, after) =
            (board.footprint(block, anchor)?, board.footprint(block, board.offset(anchor, slide.by)?)?);
        let code = |cell: CellId, footprint: &[CellId]| {
            self.layout[cell].code_of(match footprint.binary_search(&cell) {
                Ok(0) => Value::Block(block.kind),
                Ok(_) => Value::Covered,
                Err(_) => self.model.empty(),
            })
        };
        let mut transition = Transition { stepped: Some((anchor, after[0])), ..base.clone() };
        for &cell in before.iter().merge(&after).dedup() {
            transition.guard.require(cell, code(cell, &before)?, self.layout)?;
            transition.changes.push((cell, Change::Set(code(cell, &after)?)));
        }
        Some(transition)
    }
}
