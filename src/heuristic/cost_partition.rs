//! Gives each kind of token its part in the estimates, and writes down how one token moves backward.
//!
//! Distances add up only if no move is counted twice. A slide moves a tile and the gap, so only tiles are *counted*.
//! The gap is the *guide*: the one token that most transitions need and move. Tables follow it, but its moves are free.

use itertools::Itertools;

use crate::analysis::flow::{Carry, leaving};
use crate::analysis::tokens::Tokens;
use crate::table::{Guard, Table};

/// The most entries in all tracks together.
const MOST_ENTRIES: usize = 1 << 24;
/// A transition that forgets so much that it stands for more labels than this is not run backward.
const MOST_LABELS_OF_A_TRANSITION: usize = 256;
/// The most kinds that are left uncounted, in the hope that the distances of the rest add up.
const MOST_UNCOUNTED: usize = 4;
/// A set of the guide's places is one number.
const MOST_GUIDE_PLACES: usize = u128::BITS as usize;

/// In a track: the label cannot have left the token at this place.
pub const BLOCKED: u16 = u16::MAX;

/// The moves of one token. A *label* is a transition, or a part of one, that has one predecessor at most.
#[derive(Clone, Default)]
pub struct Projection {
    /// For each place, then each label: the place that the token came from.
    pub before: Vec<u16>,
    pub is_goal: Vec<bool>,
}

impl Projection {
    pub fn places(&self) -> usize {
        self.is_goal.len()
    }
}

pub struct CostPartition {
    pub tokens: Tokens,
    pub labels: usize,
    /// For each kind. Empty unless it is counted or the guide.
    pub projections: Vec<Projection>,
    pub guide: Option<usize>,
    /// The kinds whose moves are counted: the goal restricts each of them.
    pub counted: Vec<usize>,
    /// The most counted tokens that one step moves. If that is one, distances of different tokens add up.
    pub most_moved: u32,
    /// The least cost of a step that moves one.
    pub least_cost: u64,
}

impl CostPartition {
    /// `None` if the tracks would be too large.
    pub fn of(tokens: Tokens, table: &Table, goal: &Guard) -> Option<Self> {
        let (transitions, kinds) = (&tokens.flow.transitions, &tokens.kinds);
        let labels = transitions.iter().map(|carries| labels_of(carries)).collect::<Option<Vec<_>>>()?.concat();
        let places = kinds.iter().map(|kind| kind.places.len());
        let entries = places.clone().sum::<usize>() * labels.len();
        ((1..=MOST_ENTRIES).contains(&entries) && places.max() < Some(BLOCKED.into())).then_some(())?;

        let mut uses = vec![0; kinds.len()];
        for carries in transitions {
            let moving = carries.iter().filter(|carry| tokens.moved_by(carry).next().is_some());
            moving.filter_map(|carry| tokens.needed_by(carry)).unique().for_each(|kind| uses[kind] += 1);
        }
        let present = (0..kinds.len()).filter(|&kind| kinds[kind].tokens > 0 && kinds[kind].places.len() > 1);
        let mut is_counted = vec![false; kinds.len()];
        present.clone().for_each(|kind| is_counted[kind] = tokens.goal_places(kind, goal).contains(&false));
        let moved = |carries: &[Carry], is_counted: &[bool]| {
            carries.iter().filter(|carry| tokens.moved_by(carry).any(|kind| is_counted[kind])).count() as u32
        };
        let most_moved =
            |is_counted: &[bool]| transitions.iter().map(|carries| moved(carries, is_counted)).max().unwrap_or(0);

        // What most transitions need and move is the background against which the rest moves.
        let busy = present.filter(|&kind| 2 * uses[kind] > transitions.len());
        let is_single = |&kind: &usize| kinds[kind].tokens == 1 && kinds[kind].places.len() <= MOST_GUIDE_PLACES;
        let guide = busy.clone().filter(is_single).max_by_key(|&kind| uses[kind]);
        let mut others = busy.filter(|&kind| Some(kind) != guide).sorted_by_key(|&kind| kinds[kind].tokens).rev();
        for kind in others
            .next()
            .filter(|&kind| kinds[kind].tokens > 1)
            .into_iter()
            .chain(guide)
            .chain(others)
            .take(MOST_UNCOUNTED)
        {
            is_counted[kind] &= most_moved(&is_counted) <= 1 || is_counted.iter().filter(|&&is| is).count() == 1;
        }
        let guide = guide.filter(|&kind| !is_counted[kind]);

        let costs = table.transitions.iter().zip(transitions).filter(|(_, carries)| moved(carries, &is_counted) > 0);
        let projection = |kind: usize| match is_counted[kind] || guide == Some(kind) {
            true => track_of(kind, &tokens, &labels, goal),
            false => Projection::default(),
        };
        Some(Self {
            labels: labels.len(),
            projections: (0..kinds.len()).map(projection).collect(),
            guide,
            counted: is_counted.iter().positions(|&is| is).collect(),
            most_moved: most_moved(&is_counted).max(1),
            least_cost: costs.map(|(transition, _)| super::least_cost(transition, &table.layout)).min().unwrap_or(0),
            tokens,
        })
    }

    /// The counted kinds that have one token, so that a position gives each a single place.
    pub fn distinct(&self) -> Vec<usize> {
        self.counted.iter().copied().filter(|&kind| self.tokens.kinds[kind].tokens == 1).collect()
    }
}

/// Splits a transition until no carry takes two codes to one.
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
    parts
        .iter()
        .try_fold(1, |count, parts| Some(count * parts.len()).filter(|&count| count <= MOST_LABELS_OF_A_TRANSITION))?;
    Some(parts.into_iter().multi_cartesian_product().collect())
}

fn track_of(kind: usize, tokens: &Tokens, labels: &[Vec<Carry>], goal: &Guard) -> Projection {
    let places = &tokens.kinds[kind].places;
    let mut before = vec![BLOCKED; places.len() * labels.len()];
    for (label, carries) in labels.iter().enumerate() {
        // A token elsewhere stays put, unless the label needs every token of its kind.
        let needed = carries.iter().filter(|carry| tokens.needed_by(carry) == Some(kind)).count();
        for (number, &(cell, code)) in places.iter().enumerate() {
            let after = match leaving(carries, cell) {
                Some(carry) => carry.image[code as usize].and_then(|new| Some(tokens.home((carry.to, new))?.1)),
                None => (needed < tokens.kinds[kind].tokens).then_some(number),
            };
            after.into_iter().for_each(|after| before[after * labels.len() + label] = number as u16);
        }
    }
    Projection { before, is_goal: tokens.goal_places(kind, goal) }
}
