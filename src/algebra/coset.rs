//! Finds the cheapest among all solutions of linear equations.
//!
//! Any one solution may be far from the best, so all are accounted for, by branch and bound on the generators. Taken
//! from the last, each generator settles the unknowns down to the next one's last, and their cost bounds the rest.

use std::ops::ControlFlow;

use itertools::Itertools;

use crate::analysis::linear::Echelon;
use crate::runtime::{Budget, Charge, Fuel, Limit};
use crate::search::Distance;

/// How many times a move is made. Signed, since every vector unit can compare these.
pub type Times = i16;

/// Modulo 2, this many generators are dealt with at once, by a transform that fits the fastest cache.
const TOGETHER: usize = 12;

const FARTHEST: Distance = (u128::MAX, u64::MAX);

/// Takes a solution and its distance, and gives the next bound.
type Each<'a> = dyn FnMut(Distance, &[Times]) -> ControlFlow<(), Distance> + 'a;

struct Generator {
    last: usize,
    order: u32,
    times: Vec<Times>,
}

pub struct Coset<'a> {
    first: Vec<Times>,
    /// From the last.
    generators: Vec<Generator>,
    /// For each unknown, which of the generators that are dealt with at once have it. Empty if none are.
    signatures: Vec<u16>,
    costs: Vec<u64>,
    only_cost: Option<u64>,
    modulus: Times,
    budget: &'a Budget,
    _charge: Charge<'a>,
}

/// The first `len` values of the generator that ends at `last`.
pub fn generator(equations: &Echelon, last: usize, len: usize, budget: &Budget) -> Result<Vec<Times>, Limit> {
    let values = Fuel::unlimited(budget, |fuel| equations.generator(last, fuel))?;
    Ok(values[..len].iter().map(|&value| value as Times).collect())
}

impl<'a> Coset<'a> {
    pub(super) fn new(equations: &Echelon, costs: Vec<u64>, modulus: u32, budget: &'a Budget) -> Result<Self, Limit> {
        let len = costs.len();
        let spare = equations.freedoms().filter(|&(last, _)| last < len).collect_vec();
        let charge = budget.charge((spare.len() * len * size_of::<Times>()) as u64)?;
        let made =
            |&(last, order): &_| Ok(Generator { last, order, times: generator(equations, last, last + 1, budget)? });
        let mut generators: Vec<Generator> = spare.iter().rev().map(made).collect::<Result<_, Limit>>()?;
        let only_cost = costs.iter().copied().all_equal_value().ok();
        let mut signatures = Vec::new();
        if modulus == 2 && only_cost.is_some() && generators.len() >= TOGETHER {
            let together = generators.split_off(generators.len() - TOGETHER);
            let has =
                |unknown: usize, generator: &Generator| generator.times.get(unknown).map_or(0, |&times| times as u16);
            signatures.extend(
                (0..=together[0].last).map(|unknown| together.iter().fold(0, |bits, by| bits << 1 | has(unknown, by))),
            );
        }
        let first = generator(equations, len, len, budget)?;
        Ok(Self { first, generators, signatures, costs, only_cost, modulus: modulus as Times, budget, _charge: charge })
    }

    /// A solution of the least cost and then the fewest moves, if that is no more than `bound`.
    pub fn least(&self, bound: Option<Distance>) -> Result<Option<(Distance, Vec<Times>)>, Limit> {
        // A short solution is found far sooner by looking for nothing longer.
        let cheapest = self.costs.iter().copied().min().unwrap_or(0);
        let short = (0..).map(|doubling| 1 << doubling).take_while(|&moves| 4 * moves < self.generators.len() as u64);
        let bound = bound.unwrap_or(FARTHEST);
        for bound in short.map(|moves| (u128::from(cheapest) * u128::from(moves), moves).min(bound)).chain([bound]) {
            let mut least: Option<(Distance, Vec<Times>)> = None;
            self.walk(bound, &mut |distance, times| {
                if least.as_ref().is_none_or(|known| distance < known.0) {
                    least = Some((distance, times.to_vec()));
                }
                ControlFlow::Continue(distance)
            })?;
            if least.is_some() {
                return Ok(least);
            }
        }
        Ok(None)
    }

    /// Hands over each solution that is no more than the bound, always in the same order.
    pub fn walk(&self, mut bound: Distance, each: &mut Each) -> Result<(), Limit> {
        let (mut times, mut meter) = (self.first.clone(), self.budget.meter());
        // The unknowns below this may still change once so many generators are chosen.
        let open = |chosen: usize| self.generators.get(chosen).map_or(self.signatures.len(), |next| next.last + 1);
        // For each generator chosen: how often it has been added, and the distance of what was settled before it.
        let mut chosen: Vec<(u32, Distance)> = Vec::new();
        let mut settled = self.plus((0, 0), &times, open(0)..times.len());
        let mut spectrum = Vec::new();
        loop {
            meter.tick()?;
            if settled <= bound && chosen.len() < self.generators.len() {
                chosen.push((0, settled));
            } else {
                if settled <= bound && self.finish(&times, settled, &mut spectrum, &mut bound, each).is_break() {
                    return Ok(());
                }
                // Adding a generator `order` times only adds those after it, which all get their turn anyway.
                while chosen.last().is_some_and(|last| last.0 + 1 == self.generators[chosen.len() - 1].order) {
                    chosen.pop();
                }
                let Some(last) = chosen.last_mut() else { return Ok(()) };
                last.0 += 1;
                for (times, more) in times.iter_mut().zip(&self.generators[chosen.len() - 1].times) {
                    let sum = times.wrapping_add(*more);
                    *times = if sum >= self.modulus { sum.wrapping_sub(self.modulus) } else { sum };
                }
            }
            settled = self.plus(chosen[chosen.len() - 1].1, &times, open(chosen.len())..open(chosen.len() - 1));
        }
    }

    /// A distance, with the moves that some of the unknowns stand for.
    fn plus(&self, so_far: Distance, times: &[Times], unknowns: std::ops::Range<usize>) -> Distance {
        let (times, costs) = (&times[unknowns.clone()], &self.costs[unknowns]);
        let moves: u64 = times.iter().map(|&times| u64::from(times as u16)).sum();
        let cost = match self.only_cost {
            Some(cost) => u128::from(cost) * u128::from(moves),
            None => times.iter().zip(costs).map(|(&times, &cost)| times as u128 * u128::from(cost)).sum(),
        };
        (so_far.0 + cost, so_far.1 + moves)
    }

    /// Tries every sum of the generators that are dealt with at once.
    ///
    /// With a move counted as -1 and no move as 1, adding generators only flips the signs of those whose signatures
    /// have an odd number of them. So the totals of all the sums are the Walsh-Hadamard transform of the totals by
    /// signature.
    fn finish(
        &self,
        times: &[Times],
        settled: Distance,
        spectrum: &mut Vec<i32>,
        bound: &mut Distance,
        each: &mut Each,
    ) -> ControlFlow<()> {
        if self.signatures.is_empty() {
            *bound = each(settled, times)?;
            return ControlFlow::Continue(());
        }
        spectrum.clear();
        spectrum.resize(1 << TOGETHER, 0);
        for (&bits, &times) in self.signatures.iter().zip(times) {
            spectrum[usize::from(bits)] += 1 - 2 * i32::from(times);
        }
        transform(spectrum);
        let distance = |total: i32| {
            let moves = (self.signatures.len() as i32 - total) as u64 / 2;
            (settled.0 + u128::from(self.costs[0]) * u128::from(moves), settled.1 + moves)
        };
        if distance(spectrum.iter().copied().fold(i32::MIN, i32::max)) > *bound {
            return ControlFlow::Continue(());
        }
        for (sum, &total) in (0u16..).zip(spectrum.iter()) {
            if distance(total) <= *bound {
                let mut times = times.to_vec();
                for (times, bits) in times.iter_mut().zip(&self.signatures) {
                    *times ^= (bits & sum).count_ones() as Times & 1;
                }
                *bound = each(distance(total), &times)?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// The Walsh-Hadamard transform, in the order that makes every pass the same run of vector operations.
fn transform(values: &mut Vec<i32>) {
    let mut other = vec![0; values.len()];
    for _ in 0..values.len().ilog2() {
        let (low, high) = values.split_at(values.len() / 2);
        for ((pair, &low), &high) in other.as_chunks_mut().0.iter_mut().zip(low).zip(high) {
            *pair = [low.wrapping_add(high), low.wrapping_sub(high)];
        }
        std::mem::swap(values, &mut other);
    }
}
