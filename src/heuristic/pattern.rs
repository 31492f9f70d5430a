//! Builds one pattern database (Culberson and Schaeffer, 1998): for each placement of a few tokens, how many steps
//! that move one of them it takes to reach a goal, were the other tokens never in the way.
//!
//! It searches breadth first, back from every placement that might be a goal. Following the agent makes the database
//! far stronger, and would make it many times larger. So all the places that the agent can reach for free are
//! flooded at once, as a set of bits, and only the least distance of a placement is kept.

use bytemuck::Pod;
use itertools::Itertools;
use num_traits::PrimInt;

use super::cost_partition::{BLOCKED, CostPartition, Projection};
use crate::runtime::{Budget, Limit, List, Zeros, cpu};
use crate::table::Guard;

/// The distance of a placement from which no goal can be reached. A distance above 254 is stored as 254.
pub const DEAD: u8 = u8::MAX;
/// Placements expanded between two rounds of admitting their predecessors.
const BATCH: usize = 64;
/// In a large database, tokens share a digit of up to this many places, so that a step reads fewer digits.
const DIGIT_PLACES: usize = 256;
const LARGE: usize = 1 << 14;

/// The number of placements. One's index has a digit for each token, the first lowest.
pub fn size(kinds: &[usize], partition: &CostPartition) -> usize {
    kinds.iter().fold(1, |size, &kind| size.saturating_mul(partition.projections[kind].places))
}

/// Fills in the distance of every placement.
pub fn fill(distances: &mut [u8], kinds: &[usize], partition: &CostPartition, budget: &Budget) -> Result<(), Limit> {
    match partition.agent.map_or(1, |agent| partition.projections[agent].places) {
        0..=16 => search::<u16>(distances, kinds, partition, budget).map(drop),
        17..=32 => search::<u32>(distances, kinds, partition, budget).map(drop),
        33..=64 => search::<u64>(distances, kinds, partition, budget).map(drop),
        _ => search::<u128>(distances, kinds, partition, budget).map(drop),
    }
}

pub fn distances(kinds: &[usize], partition: &CostPartition, budget: &Budget) -> Result<Vec<u8>, Limit> {
    let mut distances = vec![0; size(kinds, partition)];
    fill(&mut distances, kinds, partition, budget).map(|()| distances)
}

/// For each placement, the set of the agent's places from which a goal may be reached. With no agent, that is bit 0.
pub fn alive<'a>(kinds: &[usize], partition: &CostPartition, budget: &'a Budget) -> Result<Zeros<'a, u128>, Limit> {
    search(&mut vec![0; size(kinds, partition)], kinds, partition, budget)
}

/// The agent's moves, on sets `M` of its places.
struct Agent<M> {
    projection: Projection,
    /// For each label, the places where it may have left the agent.
    ends: Vec<M>,
    /// For each 64 labels, then each byte of a set of places, then its value: those that may have left it in one.
    arrivals: Vec<[u64; 256]>,
    /// The bytes that a set of its places takes.
    bytes: usize,
    /// The different amounts by which a move rotates a set's bits.
    turns: Vec<u32>,
}

/// One or more tokens as one digit of the index.
struct Digit<M> {
    places: u32,
    /// For each place, then each label: what going back by it adds to the index.
    offsets: Vec<u32>,
    /// For each place, then each 64 labels: those that may have left the digit here, and those that changed it.
    labels: Vec<(u64, u64)>,
    /// For each place, then each of the agent's turns: where the agent can make it and leave the digit alone.
    free: Vec<M>,
}

fn bit<M: PrimInt>(place: usize) -> M {
    M::one() << place
}

/// How far a set's bits must be rotated to take one place to another.
fn turn<M>(from: usize, to: u16) -> u32 {
    (to as u32).wrapping_sub(from as u32) % (8 * size_of::<M>() as u32)
}

impl<M: PrimInt> Agent<M> {
    fn new(partition: &CostPartition) -> Self {
        let standing = || Projection { before: vec![0; partition.labels], places: 1 };
        let projection = partition.agent.map_or_else(standing, |agent| partition.projections[agent].clone());
        let (mut ends, mut turns) = (vec![M::zero(); partition.labels], Vec::new());
        for (place, label, before) in moves(&projection, partition.labels) {
            ends[label] = ends[label] | bit(place);
            turns.push(turn::<M>(place, before));
        }
        let bytes = projection.places.div_ceil(8);
        let arrivals = ends.chunks(64).cartesian_product(0..bytes).map(|(ends, byte)| {
            let mut sets = [0; 256];
            for low in 0..8 {
                let at = ends.iter().positions(|&ends| ends & bit(8 * byte + low) != M::zero());
                let labels = at.fold(0, |labels, label| labels | 1 << label);
                (0..1 << low).for_each(|rest| sets[1 << low | rest] = sets[rest] | labels);
            }
            sets
        });
        Self {
            projection,
            arrivals: arrivals.collect(),
            bytes,
            ends,
            turns: turns.into_iter().filter(|&turn| turn != 0).sorted().dedup().collect(),
        }
    }
}

/// Each place, label, and place before.
fn moves(projection: &Projection, labels: usize) -> impl Iterator<Item = (usize, usize, u16)> {
    let open = projection.before.iter().enumerate().filter(|&(_, &before)| before != BLOCKED);
    open.map(move |(entry, &before)| (entry / labels, entry % labels, before))
}

/// Two tokens as one, the first as the lower digit.
fn product(low: &Projection, high: &Projection, labels: usize) -> Projection {
    let pairs = high.before.chunks(labels).cartesian_product(low.before.chunks(labels));
    let join = |(&up, &down): (&u16, &u16)| {
        if up == BLOCKED || down == BLOCKED { BLOCKED } else { up * low.places as u16 + down }
    };
    Projection {
        before: pairs.flat_map(|(high, low)| high.iter().zip(low).map(join)).collect(),
        places: high.places * low.places,
    }
}

fn digits<M: PrimInt>(
    kinds: &[usize],
    agent: &Agent<M>,
    partition: &CostPartition,
    budget: &Budget,
) -> Result<Vec<Digit<M>>, Limit> {
    let (labels, words) = (partition.labels, partition.labels.div_ceil(64));
    let most = if size(kinds, partition) >= LARGE { DIGIT_PLACES } else { 0 };
    let projections = kinds.iter().map(|&kind| partition.projections[kind].clone()).coalesce(|low, high| {
        if low.places * high.places <= most { Ok(product(&low, &high, labels)) } else { Err((low, high)) }
    });
    let walks = moves(&agent.projection, labels).filter_map(|(place, label, before)| {
        Some((place, label, agent.turns.binary_search(&turn::<M>(place, before)).ok()?))
    });
    let (walks, mut stride) = (walks.collect_vec(), 1u32);
    let digit = |projection: Projection| {
        let mut digit = Digit {
            places: projection.places as u32,
            offsets: vec![0; projection.before.len()],
            labels: vec![(0, 0); projection.places * words],
            free: vec![M::zero(); projection.places * agent.turns.len()],
        };
        for (place, label, before) in moves(&projection, labels) {
            digit.offsets[place * labels + label] = u32::from(before).wrapping_sub(place as u32).wrapping_mul(stride);
            let (open, changing) = &mut digit.labels[place * words + label / 64];
            *open |= 1 << (label % 64);
            *changing |= u64::from(usize::from(before) != place) << (label % 64);
        }
        for place in 0..projection.places {
            budget.poll_at(place + 1)?;
            for &(from, label, turn) in &walks {
                if usize::from(projection.before[place * labels + label]) == place {
                    let free = &mut digit.free[place * agent.turns.len() + turn];
                    *free = *free | bit(from);
                }
            }
        }
        stride *= digit.places;
        Ok(digit)
    };
    projections.map(digit).collect()
}

/// Hands over each placement that might be a goal, with the places that the agent may then have. Several alternatives
/// may give the same.
fn goals(
    kinds: &[usize],
    partition: &CostPartition,
    budget: &Budget,
    each: &mut dyn FnMut(u32, u128) -> Result<(), Limit>,
) -> Result<(), Limit> {
    let cell = |kind: usize, place: usize| partition.tokens.kinds[kind].places[place].0;
    let allowed = |goal: &Guard| {
        let places = |kind: usize| partition.tokens.goal_places(kind, goal).iter().positions(|&is| is).collect_vec();
        (kinds.iter().map(|&kind| places(kind)).collect_vec(), partition.agent.map_or(vec![0], places))
    };
    for (own_goals, agent_goals) in partition.goals.iter().map(allowed).unique() {
        for (count, places) in own_goals.into_iter().multi_cartesian_product().enumerate() {
            budget.poll_at(count)?;
            let cells = kinds.iter().zip(&places).map(|(&kind, &place)| cell(kind, place)).collect_vec();
            let is_clear = |&&place: &&usize| partition.agent.is_none_or(|kind| !cells.contains(&cell(kind, place)));
            let region = agent_goals.iter().filter(is_clear).fold(0, |region, &place| region | 1 << place);
            let values = kinds.iter().zip(&places).rev();
            let index = values.fold(0, |index, (&kind, &place)| index * partition.projections[kind].places + place);
            if region != 0 && cells.iter().enumerate().all(|(token, cell)| !cells[..token].contains(cell)) {
                each(index as u32, region)?;
            }
        }
    }
    Ok(())
}

struct Builder<M> {
    agent: Agent<M>,
    digits: Vec<Digit<M>>,
    labels: usize,
    /// The digits of the index in hand.
    values: Vec<usize>,
    /// For each of the agent's turns, where it can make it at that index and move no token.
    free: Vec<M>,
}

impl<M: PrimInt + Pod> Builder<M> {
    #[inline]
    fn read(&mut self, mut index: u32) {
        for (value, digit) in self.values.iter_mut().zip(&self.digits) {
            (*value, index) = ((index % digit.places) as usize, index / digit.places);
        }
    }

    /// Every place from which the agent can come to `region` without moving a token.
    #[inline]
    fn flood(&mut self, index: u32, mut region: M) -> M {
        let turns = self.free.len();
        if turns == 0 {
            return region;
        }
        self.read(index);
        for (turn, free) in self.free.iter_mut().enumerate() {
            let digits = self.digits.iter().zip(&self.values);
            *free = digits.fold(!M::zero(), |free, (digit, value)| free & digit.free[value * turns + turn]);
        }
        loop {
            let spread = |region: M, (&free, &turn): (&M, &u32)| region | (region & free).rotate_left(turn);
            let wider = self.free.iter().zip(&self.agent.turns).fold(region, spread);
            if std::mem::replace(&mut region, wider) == wider {
                return region;
            }
        }
    }

    /// Hands over each placement one counted step earlier, with the agent's place there.
    #[inline]
    fn each_before(&mut self, index: u32, region: M, mut each: impl FnMut(u32, M)) {
        self.read(index);
        let (labels, words) = (self.labels, self.labels.div_ceil(64));
        let digits = self.digits.iter().zip(&self.values);
        for word in 0..words {
            let sets = digits.clone().map(|(digit, value)| digit.labels[value * words + word]);
            let (open, changing) = sets.fold((!0, 0), |all, one| (all.0 & one.0, all.1 | one.1));
            let little = region.to_le();
            let bytes = self.agent.arrivals[word * self.agent.bytes..][..self.agent.bytes]
                .iter()
                .zip(bytemuck::bytes_of(&little));
            let arriving = bytes.fold(0, |labels, (sets, &byte)| labels | sets[usize::from(byte)]);
            for label in cpu::ones(open & changing & arriving).map(|label| 64 * word + label) {
                let offsets = digits.clone().map(|(digit, value)| digit.offsets[value * labels + label]);
                let earlier = offsets.fold(index, u32::wrapping_add);
                let mut ends = region & self.agent.ends[label];
                while ends != M::zero() {
                    each(
                        earlier,
                        bit(self.agent.projection.before[ends.trailing_zeros() as usize * labels + label].into()),
                    );
                    ends = ends & (ends - M::one());
                }
            }
        }
    }
}

/// Fills in the distances, and gives the agent's places that were reached at each placement.
fn search<'a, M: PrimInt + Pod>(
    distances: &mut [u8],
    kinds: &[usize],
    partition: &CostPartition,
    budget: &'a Budget,
) -> Result<Zeros<'a, M>, Limit> {
    let agent = Agent::<M>::new(partition);
    let digits = digits(kinds, &agent, partition, budget)?;
    let (values, free) = (vec![0; digits.len()], vec![M::zero(); agent.turns.len()]);
    let mut builder = Builder { agent, digits, labels: partition.labels, values, free };
    let mut reached = Zeros::<M>::new(distances.len(), budget)?;
    let seen: &mut [M] = &mut reached;
    distances.fill(DEAD);

    let (mut layer, mut next) = (List::new(budget), List::new(budget));
    goals(kinds, partition, budget, &mut |index, region| {
        layer.push((index, M::from(region).expect("it has a bit for each of the agent's places")))
    })?;
    for (count, (index, region)) in layer.iter_mut().enumerate() {
        budget.poll_at(count)?;
        *region = builder.flood(*index, *region);
        seen[*index as usize] = seen[*index as usize] | *region;
    }
    let (mut distance, mut arrivals) = (0, Vec::new());
    while !layer.is_empty() {
        for batch in layer.chunks(BATCH) {
            budget.poll()?;
            batch.iter().for_each(|&(index, _)| cpu::prefetch(&distances[index as usize]));
            for &(index, region) in batch {
                builder.each_before(index, region, |index, place| {
                    cpu::prefetch(&seen[index as usize]);
                    arrivals.push((index, place));
                });
            }
            batch.iter().for_each(|&(index, _)| distances[index as usize] = distances[index as usize].min(distance));
            cpu::retain_unpredictable(&mut arrivals, 0, |_, &(index, place)| seen[index as usize] & place == M::zero());
            let next = next.reserve(arrivals.len())?;
            for (index, place) in arrivals.drain(..) {
                let known = seen[index as usize];
                if known & place == M::zero() {
                    let region = builder.flood(index, place) & !known;
                    seen[index as usize] = known | region;
                    next.push((index, region));
                }
            }
        }
        std::mem::swap(&mut layer, &mut next);
        next.truncate(0);
        distance = (distance + 1).min(DEAD - 1);
    }
    Ok(reached)
}
