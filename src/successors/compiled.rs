//! A table's transitions, rules and forbids, compiled for one way of storing positions.

use std::sync::Arc;

use super::action::Action;
use super::bands::BAND;
use super::chains::{self, Link};
use super::condition::{Compiler, Condition, Subject};
use super::finder::{Finder, Untested};
use super::lanes::Lanes;
use super::overlaps::Overlaps;
use super::packed::Packed;
use super::rank::Rank;
use crate::model::Metric;
use crate::runtime::{Budget, Limit};
use crate::table::stacks::Stacks;
use crate::table::{Field, Guard, Places, Table, Transition};

/// All that makes moves.
pub struct Compiled<S: Packed> {
    /// The table whose layout positions have.
    pub table: Table,
    pub moves: Transitions<S>,
    /// For each call.
    pub rules: Box<[Transitions<S>]>,
    pub forbids: Box<[Arc<Condition>]>,
    /// Whether a move is over once its action is: there are no rules and no forbids.
    pub is_direct: bool,
    /// Whether, besides, the moves are few and have no guards, and a position is cheap to copy.
    pub tests_nothing: bool,
    /// One for each transition under the `piece` metric, and otherwise none.
    pub links: Box<[Link<S>]>,
    pub lanes: Option<Lanes<S>>,
    pub overlaps: Overlaps,
    pub rank: Option<Rank>,
    pub stacks: Option<Stacks>,
}

/// The transitions of the moves, or of one call.
pub struct Transitions<S: Packed> {
    pub finder: Finder,
    pub actions: Box<[Action<S>]>,
}

fn guards<'a>(transitions: &[&'a Transition]) -> Vec<&'a Guard> {
    transitions.iter().map(|transition| &transition.guard).collect()
}

impl<S: Packed> Transitions<S> {
    fn new(
        transitions: &[&Transition],
        (finder, untested): (Finder, Untested),
        places: Option<&Places>,
        compiler: &mut Compiler,
        budget: &Budget,
    ) -> Result<Self, Limit> {
        let (mut actions, mut untested) = (Vec::new(), untested.iter().peekable());
        actions.try_reserve_exact(transitions.len()).or(Err(Limit::Memory))?;
        for (index, transition) in transitions.iter().enumerate() {
            budget.poll_at(index)?;
            let untested = untested.next_if(|(place, _)| *place == index).map(|(_, guard)| guard);
            let sorted: Vec<Arc<[Field]>> = places.map_or(Vec::new(), |places| places.disordered_by(transition));
            actions.push(Action::new(transition, untested, sorted, compiler));
        }
        Ok(Self { finder, actions: actions.into() })
    }
}

impl<S: Packed> Compiled<S> {
    pub fn new(table: &Table, places: Option<&Places>, budget: &Budget) -> Result<Self, Limit> {
        let stacks = if places.is_none() { Stacks::of(table, budget)? } else { None };
        let stacks = stacks.filter(|stacks| !stacks.has_hole(&table.start));
        // The generator of stacks is the same for every start, so that levels can share it.
        let start = &table.layout.packed(if stacks.is_some() { &[] } else { &table.start });
        let compiler = &mut Compiler::new(&table.layout);
        let forbids = compiler.each(&table.forbids);
        let transitions: Vec<&Transition> = table.transitions.iter().collect();
        let finder = match &stacks {
            Some(stacks) => Finder::of_stacks(stacks, table),
            None => Finder::new(&guards(&transitions), start, compiler, budget)?,
        };
        let moves = Transitions::new(&transitions, finder, places, compiler, budget)?;
        let mut rules = Vec::with_capacity(table.rules.len());
        for call in table.rules.iter() {
            let bodies: Vec<&Transition> = call.iter().map(|rule| &rule.body).collect();
            let finder = Finder::for_rule(&guards(&bodies), start, compiler, budget)?;
            rules.push(Transitions::new(&bodies, finder, places, compiler, budget)?);
        }
        let links =
            if table.metric == Metric::Piece { chains::links(table, compiler, budget)? } else { Box::default() };
        let is_direct = forbids.is_empty() && !table.has_rules();
        // A forbid or a rule may read any cell, and sorting moves pieces from one place's field to another's.
        let overlaps = if is_direct && places.is_none() { Overlaps::new(table, &links) } else { Overlaps::default() };
        let lanes = if is_direct && places.is_none() { Lanes::new(table, &links, &overlaps) } else { None };
        let tests_nothing = is_direct
            && S::heap_bytes(table.layout.words()) == 0
            && (1..=BAND).contains(&transitions.len())
            && guards(&transitions).iter().all(|guard| **guard == Guard::default());
        let rank = Rank::of(&table.layout);
        Ok(Self {
            table: table.clone(),
            moves,
            rules: rules.into(),
            forbids,
            is_direct,
            tests_nothing,
            links,
            lanes,
            overlaps,
            rank,
            stacks,
        })
    }

    /// Hands over each of the wanted transitions that applies, with its result and cost, until `each` wants no more.
    /// Gives whether it got to the end. A limit that cuts a cascade short spoils the budget.
    #[inline(always)]
    pub fn steps(
        &self,
        state: &S,
        budget: &Budget,
        among: impl Fn(usize) -> u64,
        mut each: impl FnMut(usize, S, u64) -> bool,
    ) -> bool {
        self.moves.finder.find(
            &Subject::plain(state.words(), &self.table.layout),
            among,
            #[inline(always)]
            |transition| self.step(state, transition, budget).is_none_or(|(next, cost)| each(transition, next, cost)),
        )
    }

    /// The result and cost of a transition that the finder has passed, if it applies.
    #[inline(always)]
    pub fn step(&self, state: &S, transition: usize, budget: &Budget) -> Option<(S, u64)> {
        let (mut next, cost) = self.moves.actions[transition].apply(state, &self.table.layout)?;
        if !self.is_direct {
            // Only this copy is lent, so that `next` can stay in registers where moves are direct.
            let mut end = next;
            let stands =
                self.aftermath(&mut end, transition, Some(budget)).map_err(|limit| budget.poison(limit)).ok()?;
            next = stands.then_some(end)?;
        }
        (next != *state).then_some((next, cost))
    }

    /// Makes a move's calls, and gives whether they settle in a position that is allowed. It works in place, since
    /// handing a position back inside a `Result` takes as long as a short cascade does.
    #[inline(never)]
    fn aftermath(&self, state: &mut S, transition: usize, budget: Option<&Budget>) -> Result<bool, Limit> {
        let settles =
            self.rules.is_empty() || self.cascade(state, &self.table.transitions[transition].calls, budget)?;
        Ok(settles && !self.is_forbidden(state))
    }

    pub fn is_forbidden(&self, state: &S) -> bool {
        self.forbids.iter().any(|forbid| forbid.holds(&Subject::plain(state.words(), &self.table.layout)))
    }

    #[inline(never)]
    pub fn is_stuck(&self, state: &S) -> bool {
        let layout = &self.table.layout;
        let fails = |transition: usize| match self.moves.actions[transition].apply(state, layout) {
            // A cascade that is too long to follow may be a move.
            Some((mut end, _)) => {
                self.aftermath(&mut end, transition, None).is_ok_and(|stands| !stands || end == *state)
            }
            None => true,
        };
        self.moves.finder.find(&Subject::plain(state.words(), layout), |_| u64::MAX, fails)
    }
}
