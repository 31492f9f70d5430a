//! Each token's own distance where [`super::manhattan`] has none to give: to the nearest of a goal's alternatives, and
//! in whole moves where rules carry a token on.
//!
//! A rule that slides a token until it is stopped may stop it anywhere, for all that the token alone can tell. So one
//! move takes it to any place that the move's rules lead to: a robot goes like a rook.
//!
//! Sound: each true move is among these, and every goal passes one of the alternatives. The distances of several
//! tokens are added only where it is known how many of them one move can shift.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::cost_partition::CostPartition;

use crate::analysis::flow::Carry;
use crate::analysis::tokens::Place;
use crate::analysis::{UNREACHABLE, distances_to, sum_over};
use crate::model::{CallId, CellId, Metric};
use crate::runtime::{Budget, Fuel, Limit};
use crate::successors::Slices;
use crate::table::Table;

/// A few tenths of a second.
const FUEL: u64 = 1 << 26;
/// The fuel to store a step, and the bytes that it takes.
const STEP: usize = 16;

/// The distances to several alternatives, which are read at once.
type Lanes = [u16; LANES];
const LANES: usize = 8;

pub struct Routes {
    banks: Vec<Slices<Lanes>>,
    /// The most counted tokens that one move shifts. If that is not known, only the farthest token counts.
    most_moved: Option<u32>,
    pub alternatives: usize,
    /// No less than the bound at an average position.
    pub mean: f64,
}

impl Routes {
    /// `None` if Manhattan distances say as much, or it would say nothing, or the table is too large.
    pub fn of(partition: &CostPartition, table: &Table, budget: &Budget) -> Result<Option<Self>, Limit> {
        if table.metric != Metric::Step || partition.counts_moves && partition.goals.len() == 1 {
            return Ok(None);
        }
        let fuel = Fuel::new(FUEL, budget);
        let routes = Self::derive(&Moves::new(partition, table, &fuel));
        fuel.limit().map(|()| routes.filter(|routes| routes.mean > 0.0))
    }

    fn derive(moves: &Moves) -> Option<Self> {
        let Moves { partition, table, fuel, .. } = moves;
        let (tokens, before) = (&partition.tokens, moves.predecessors()?);
        let most_moved = match partition.counts_moves {
            true => Some(partition.most_moved),
            false => moves.shift_one_token()?.then_some(1),
        };
        let (mut by_goal, mut mean) = (Vec::new(), f64::INFINITY);
        for goal in &partition.goals {
            let (mut distances, mut means) = (Vec::new(), Vec::new());
            for &kind in &partition.counted {
                let own = own_distances(&tokens.goal_places(kind, goal), &before[kind], fuel)?;
                let alive =
                    own.iter().filter(|&&distance| distance != UNREACHABLE).map(|&distance| f64::from(distance));
                let average = alive.clone().sum::<f64>() / alive.count().max(1) as f64;
                means.extend(std::iter::repeat_n(average, tokens.kinds[kind].tokens));
                distances.extend(own);
            }
            let joined = |most: u32| means.iter().sum::<f64>() / f64::from(most);
            mean = mean.min(most_moved.map_or_else(|| means.iter().copied().fold(0.0, f64::max), joined));
            by_goal.push(distances);
        }
        // No sum of living tokens' distances may be taken for a dead one.
        let farthest = by_goal.iter().flatten().filter(|&&distance| distance != UNREACHABLE).max()?;
        let all_tokens: usize = partition.counted.iter().map(|&kind| tokens.kinds[kind].tokens).sum();
        let most_moved = most_moved.filter(|_| usize::from(*farthest) * all_tokens < UNREACHABLE.into());

        let places = partition.counted.iter().flat_map(|&kind| &tokens.kinds[kind].places).copied().collect_vec();
        let bank = |goals: &[Vec<u16>]| {
            fuel.spend(table.layout.words() << 12)?;
            // Spare lanes repeat the bank's alternatives.
            let lanes = |place: usize| std::array::from_fn(|lane| goals[lane % goals.len()][place]);
            let weights = places.iter().enumerate().map(|(number, &place)| (place, lanes(number))).collect();
            Some(sum_over(weights, &table.layout, [0; LANES], |one, other| join(one, other, most_moved.is_some())))
        };
        let banks = by_goal.chunks(LANES).map(bank).collect::<Option<_>>()?;
        Some(Self { banks, most_moved, alternatives: by_goal.len(), mean })
    }

    /// `None` if no alternative can be reached.
    #[inline]
    pub fn moves(&self, words: &[u64]) -> Option<u32> {
        let read = |bank: &Slices<Lanes>| match self.most_moved {
            Some(_) => bank.fold(words, [0; LANES], |one, other| join(one, other, true)),
            None => bank.fold(words, [0; LANES], |one, other| join(one, other, false)),
        };
        let least = self
            .banks
            .iter()
            .map(|bank| read(bank).into_iter().fold(UNREACHABLE, u16::min))
            .fold(UNREACHABLE, u16::min);
        (least != UNREACHABLE).then(|| u32::from(least).div_ceil(self.most_moved.unwrap_or(1)))
    }
}

#[inline(always)]
fn join(one: Lanes, other: Lanes, adds_up: bool) -> Lanes {
    std::array::from_fn(|lane| if adds_up { one[lane].saturating_add(other[lane]) } else { one[lane].max(other[lane]) })
}

/// For each place of one kind, the moves to the nearest that a goal allows.
fn own_distances(is_goal: &[bool], before: &[Vec<usize>], fuel: &Fuel) -> Option<Vec<u16>> {
    let goals = is_goal.iter().positions(|&is_goal| is_goal).collect();
    let distances = distances_to(goals, before.len(), |place| before[place].iter().copied());
    let reached = before.iter().zip(&distances).filter(|&(_, &distance)| distance != UNREACHABLE);
    fuel.spend(reached.map(|(before, _)| STEP + before.len()).sum())?;
    Some(distances)
}

/// What whole moves, rules and all, may do with the counted tokens.
struct Moves<'a> {
    partition: &'a CostPartition,
    table: &'a Table,
    is_counted: Vec<bool>,
    /// For each call, the place of its first rule among the table's bodies.
    firsts: Vec<usize>,
    fuel: &'a Fuel<'a>,
}

impl<'a> Moves<'a> {
    fn new(partition: &'a CostPartition, table: &'a Table, fuel: &'a Fuel<'a>) -> Self {
        let is_counted = (0..partition.tokens.kinds.len()).map(|kind| partition.counted.contains(&kind)).collect();
        let (mut firsts, mut next) = (Vec::new(), table.transitions.len());
        for rules in table.rules.iter() {
            firsts.push(next);
            next += rules.len();
        }
        Self { partition, table, is_counted, firsts, fuel }
    }

    /// Each rule of a call: its place among the bodies, and its own calls.
    fn rules(&self, call: CallId) -> impl Iterator<Item = (usize, &'a [CallId])> + use<'a> {
        (self.firsts[call.index()]..).zip(self.table.rules[call.index()].iter().map(|rule| &*rule.calls))
    }

    /// The bodies that these calls may come to carry out.
    fn bodies_under(&self, calls: &[CallId]) -> Option<Vec<usize>> {
        let (mut bodies, mut due, mut seen) = (Vec::new(), calls.to_vec(), HashSet::default());
        while let Some(call) = due.pop() {
            if seen.insert(call) {
                for (body, calls) in self.rules(call) {
                    self.fuel.spend(STEP)?;
                    bodies.push(body);
                    due.extend(calls);
                }
            }
        }
        Some(bodies)
    }

    fn kind(&self, place: Place) -> usize {
        self.partition.tokens.home(place).expect("a carry's cells are followed").0
    }

    /// Where one of a body's carries may take a counted token from, and to.
    fn steps_by(&self, carry: &'a Carry) -> impl Iterator<Item = (Place, Place)> {
        let moved = carry.pairs().filter(|&pair| carry.moves(pair));
        moved.map(|(old, new)| ((carry.from, old), (carry.to, new))).filter(|step| self.is_counted[self.kind(step.0)])
    }

    fn steps(&self, body: usize) -> impl Iterator<Item = (Place, Place)> {
        self.partition.tokens.flow.transitions[body].iter().flat_map(|carry| self.steps_by(carry))
    }

    /// For each kind and each of its places, the places that one move may have brought a token from.
    fn predecessors(&self) -> Option<Vec<Vec<Vec<usize>>>> {
        let (tokens, mut routes) = (&self.partition.tokens, HashSet::default());
        let by_calls = (0..self.table.transitions.len()).into_group_map_by(|&body| &self.table.transitions[body].calls);
        for (calls, bodies) in by_calls {
            let mut onward: HashMap<Place, Vec<Place>> = HashMap::default();
            for (from, to) in self.bodies_under(calls)?.into_iter().flat_map(|body| self.steps(body)) {
                self.fuel.spend(STEP)?;
                onward.entry(from).or_default().push(to);
            }
            // The rules may also carry off a token that the move itself leaves alone.
            let unmoved = onward.keys().map(|&place| (place, place));
            for (from, to) in bodies.into_iter().flat_map(|body| self.steps(body)).chain(unmoved) {
                let (mut due, mut seen) = (vec![to], HashSet::default());
                while let Some(place) = due.pop() {
                    self.fuel.spend(STEP)?;
                    if seen.insert(place) {
                        if routes.insert((from, place)) {
                            self.fuel.hold(3 * STEP)?;
                        }
                        due.extend(onward.get(&place).into_iter().flatten());
                    }
                }
            }
        }
        let mut before = tokens.kinds.iter().map(|kind| vec![Vec::new(); kind.places.len()]).collect_vec();
        for (from, to) in routes {
            let ((kind, from), (_, to)) = (tokens.home(from)?, tokens.home(to)?);
            before[kind][to].push(from);
        }
        Some(before)
    }

    /// Whether no move shifts two counted tokens.
    fn shift_one_token(&self) -> Option<bool> {
        for (body, transition) in self.table.transitions.iter().enumerate() {
            let bodies = self.bodies_under(&transition.calls)?.into_iter().chain([body]);
            let kinds = bodies.flat_map(|body| self.steps(body)).map(|(from, _)| self.kind(from)).unique();
            let has_one_to_shift = kinds.map(|kind| self.partition.tokens.kinds[kind].tokens).sum::<usize>() <= 1;
            if !has_one_to_shift && !self.hands_on(body, &transition.calls)? {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Whether a move and its rules make one line of steps, each of which begins where the one before it ended.
    fn hands_on(&self, body: usize, calls: &'a [CallId]) -> Option<bool> {
        let (mut due, mut seen) = (vec![(body, calls, None::<CellId>)], HashSet::default());
        while let Some((body, calls, ended)) = due.pop() {
            self.fuel.spend(STEP)?;
            let carries = self.partition.tokens.flow.transitions[body].iter();
            let ended = match carries.filter(|carry| self.steps_by(carry).next().is_some()).at_most_one() {
                Ok(None) => ended,
                Ok(Some(carry)) if ended.is_none_or(|cell| cell == carry.from) => Some(carry.to),
                _ => return Some(false),
            };
            match *calls {
                [] => {}
                [call] if seen.insert((call, ended)) => {
                    due.extend(self.rules(call).map(|(body, calls)| (body, calls, ended)));
                }
                [_] => {}
                _ => return Some(false),
            }
        }
        Some(true)
    }
}
