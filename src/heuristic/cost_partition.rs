//! Decides which tokens' moves the heuristics count, and projects the table onto each of them.
//!
//! Distances add up only if no move is counted twice (Korf and Felner, "Disjoint pattern database heuristics", 2002).
//! A slide moves a tile and the gap, so only tiles are *counted*. The gap is the *agent*: the one token that most
//! transitions need and move. Databases follow it, but its moves are free.

use itertools::Itertools;

use crate::analysis::alternatives;
use crate::analysis::flow::{Carry, leaving};
use crate::analysis::tokens::Tokens;
use crate::model::Metric;
use crate::runtime::{Budget, Limit};
use crate::table::{Guard, Table};

/// The most entries in all projections together.
const MOST_ENTRIES: usize = 1 << 24;
/// A transition that forgets so much that it stands for more labels than this is not run backward.
const MOST_LABELS_OF_A_TRANSITION: usize = 256;
/// The most kinds that are left uncounted, in the hope that the distances of the rest add up.
const MOST_UNCOUNTED: usize = 4;
/// A set of the agent's places is one number.
const MOST_AGENT_PLACES: usize = u128::BITS as usize;

/// In a projection: the label cannot have left the token at this place.
pub const BLOCKED: u16 = u16::MAX;

/// The moves of one token. A *label* is a transition, or a part of one, that has one predecessor at most.
#[derive(Clone, Default)]
pub struct Projection {
    /// For each place, then each label: the place that the token came from.
    pub before: Vec<u16>,
    pub places: usize,
}

pub struct CostPartition {
    pub tokens: Tokens,
    /// The goal's alternatives.
    pub goals: Vec<Guard>,
    pub labels: usize,
    /// For each kind. Empty unless it is counted or the agent.
    pub projections: Vec<Projection>,
    pub agent: Option<usize>,
    /// The kinds whose moves are counted: some alternative restricts each of them.
    pub counted: Vec<usize>,
    /// The most counted tokens that one step moves. If that is one, distances of different tokens add up.
    pub most_moved: u32,
    /// The least cost of a step that moves one.
    pub least_cost: u64,
    /// Whether a step that moves one is a whole move. It is not in a chain, or where a rule makes it.
    pub counts_moves: bool,
}

impl CostPartition {
    /// `None` if the projections would be too large.
    pub fn of(tokens: Tokens, table: &Table, goal: &Guard, budget: &Budget) -> Result<Option<Self>, Limit> {
        let (transitions, kinds) = (&tokens.flow.transitions, &tokens.kinds);
        let places = kinds.iter().map(|kind| kind.places.len());
        let (all_places, mut labels) = (places.clone().sum::<usize>(), Vec::new());
        for carries in transitions {
            budget.poll()?;
            let Some(more) = labels_of(carries) else { return Ok(None) };
            labels.extend(more);
            if all_places * labels.len() > MOST_ENTRIES {
                return Ok(None);
            }
        }
        if all_places * labels.len() == 0 || places.max() >= Some(BLOCKED.into()) {
            return Ok(None);
        }

        let goals = alternatives(goal, &table.layout);
        let (agent, is_counted) = roles(&tokens, &goals, table, budget)?;
        let _charge = budget.charge((all_places * labels.len() * size_of::<u16>()) as u64)?;
        let mut projections = vec![Projection::default(); kinds.len()];
        for kind in (0..kinds.len()).filter(|&kind| is_counted[kind] || agent == Some(kind)) {
            projections[kind] = projection_of(kind, &tokens, &labels, budget)?;
        }
        let is_counting = |carries: &Vec<Carry>| moved(carries, &tokens, &is_counted) > 0;
        let counting = table.bodies().zip(transitions).filter(|(_, carries)| is_counting(carries));
        Ok(Some(Self {
            goals,
            labels: labels.len(),
            projections,
            agent,
            counted: is_counted.iter().positions(|&is| is).collect(),
            most_moved: most_moved(&tokens, &is_counted).max(1),
            least_cost: counting.map(|(transition, _)| super::least_cost(transition, &table.layout)).min().unwrap_or(0),
            counts_moves: table.metric == Metric::Step
                && !transitions[table.transitions.len()..].iter().any(is_counting),
            tokens,
        }))
    }

    /// The counted kinds that have one token, so that a position gives each a single place.
    pub fn distinct(&self) -> Vec<usize> {
        self.counted.iter().copied().filter(|&kind| self.tokens.kinds[kind].tokens == 1).collect()
    }
}

/// The agent, if there is one, and for each kind whether it is counted.
fn roles(
    tokens: &Tokens,
    goals: &[Guard],
    table: &Table,
    budget: &Budget,
) -> Result<(Option<usize>, Vec<bool>), Limit> {
    let kinds = &tokens.kinds;
    let mut uses = vec![0; kinds.len()];
    for carries in &tokens.flow.transitions {
        let moving = carries.iter().filter(|carry| carry.pairs().all(|pair| carry.moves(pair)));
        for kind in moving.filter_map(|carry| tokens.needed_by(carry)).unique() {
            uses[kind] += 1;
        }
    }
    let present = (0..kinds.len()).filter(|&kind| kinds[kind].tokens > 0 && kinds[kind].places.len() > 1);
    let mut is_counted = vec![false; kinds.len()];
    for kind in present.clone() {
        budget.poll_at(kind)?;
        is_counted[kind] = goals.iter().any(|goal| tokens.goal_places(kind, goal).contains(&false));
    }

    // What most transitions need and move is the background against which the rest moves: first empty space, then
    // the agent. Each goes uncounted for as long as a step moves several counted tokens.
    let working = table.bodies().filter(|body| !body.changes.is_empty() || !body.residue.is_empty()).count();
    let busy = present.filter(|&kind| 2 * uses[kind] > working);
    let is_single = |&kind: &usize| kinds[kind].tokens == 1 && kinds[kind].places.len() <= MOST_AGENT_PLACES;
    let agent = busy.clone().filter(is_single).max_by_key(|&kind| uses[kind]);
    let others = busy.filter(|&kind| Some(kind) != agent).map(|kind| (kinds[kind].tokens, kind));
    let mut background = others.sorted_unstable().rev().map(|(_, kind)| kind).collect_vec();
    let has_space = background.first().is_some_and(|&kind| kinds[kind].tokens > 1);
    if let Some(agent) = agent {
        background.insert(has_space.into(), agent);
    }
    for &kind in background.iter().take(MOST_UNCOUNTED) {
        if most_moved(tokens, &is_counted) > 1 && is_counted.iter().filter(|&&is| is).count() > 1 {
            is_counted[kind] = false;
        }
    }
    Ok((agent.filter(|&kind| !is_counted[kind]), is_counted))
}

/// How many counted tokens a transition may move.
fn moved(carries: &[Carry], tokens: &Tokens, is_counted: &[bool]) -> u32 {
    carries.iter().filter(|carry| tokens.moved_by(carry).any(|kind| is_counted[kind])).count() as u32
}

fn most_moved(tokens: &Tokens, is_counted: &[bool]) -> u32 {
    tokens.flow.transitions.iter().map(|carries| moved(carries, tokens, is_counted)).max().unwrap_or(0)
}

/// Splits a transition until no carry takes two codes to one. `None` if that makes too many labels.
fn labels_of(carries: &[Carry]) -> Option<Vec<Vec<Carry>>> {
    let parts_of = |carry: &Carry| {
        let (mut parts, mut taken) = (Vec::new(), [0; 256]);
        for (old, new) in carry.pairs() {
            let part = taken[new as usize];
            taken[new as usize] += 1;
            parts.resize_with(parts.len().max(part + 1), || Carry { image: vec![None; carry.image.len()], ..*carry });
            parts[part].image[old as usize] = Some(new);
        }
        parts
    };
    let parts = carries.iter().map(parts_of).collect_vec();
    let count = parts.iter().map(Vec::len).fold(1, usize::saturating_mul);
    (count <= MOST_LABELS_OF_A_TRANSITION).then(|| parts.into_iter().multi_cartesian_product().collect())
}

fn projection_of(kind: usize, tokens: &Tokens, labels: &[Vec<Carry>], budget: &Budget) -> Result<Projection, Limit> {
    let places = &tokens.kinds[kind].places;
    let mut before = vec![BLOCKED; places.len() * labels.len()];
    for (label, carries) in labels.iter().enumerate() {
        budget.poll_at(label)?;
        // A token elsewhere stays put, unless the label needs every token of its kind.
        let needed = carries.iter().filter(|carry| tokens.needed_by(carry) == Some(kind)).count();
        for (number, &(cell, code)) in places.iter().enumerate() {
            let after = match leaving(carries, cell) {
                Some(carry) => carry.image[code as usize].and_then(|new| Some(tokens.home((carry.to, new))?.1)),
                None => (needed < tokens.kinds[kind].tokens).then_some(number),
            };
            if let Some(after) = after {
                before[after * labels.len() + label] = number as u16;
            }
        }
    }
    Ok(Projection { before, places: places.len() })
}
