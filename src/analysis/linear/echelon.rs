//! Homogeneous linear equations modulo any number, prime or not.
//!
//! The equations are kept in Howell's form (1986): the triangular basis of their lattice, taken together with every
//! multiple of the modulus. Unlike Gauss's form it needs no division, and every partial solution extends to a whole
//! one. Rows are sparse, because a move touches few cells and a board's equations stay in a narrow band.

use std::cmp::Reverse;
use std::ops::Range;

use num_integer::Integer;

use crate::runtime::Fuel;

/// Stands in for the integers: a prime so large that a solution in small numbers can be read off. No modulus is larger,
/// so that millions of products add up without overflow.
pub const EXACT: u32 = 1_048_573;

/// A sum of multiples of unknowns. An unknown may appear more than once.
pub type Form = Vec<(usize, i64)>;

/// Every solution is, in exactly one way, a sum of generators, each taken fewer times than its order.
/// A generator is known by its last unknown that is not 0.
pub struct Echelon {
    modulus: u64,
    /// For each unknown, the equation that begins with it. Its first factor divides the modulus. May be empty.
    rows: Vec<Vec<(u32, u32)>>,
    /// The equation being reduced, its factors not yet taken modulo anything. All 0 between calls.
    work: Vec<u64>,
}

impl Echelon {
    pub fn new(unknowns: usize, modulus: u32) -> Self {
        assert!((2..=EXACT).contains(&modulus), "callers keep the modulus small");
        Self { modulus: modulus.into(), rows: vec![Vec::new(); unknowns], work: vec![0; unknowns] }
    }

    fn pivot(&self, unknown: usize) -> u64 {
        self.rows[unknown].first().map_or(self.modulus, |&(_, factor)| factor.into())
    }

    /// Requires that a form is 0. If the fuel runs out, the equations are of no further use.
    pub fn add(&mut self, form: &[(usize, i64)], fuel: &Fuel) -> Option<()> {
        let mut span = self.load(form);
        while let Some(unknown) = self.reduce(&mut span, fuel)? {
            fuel.spend(8 * span.len())?;
            let before = self.rows[unknown].capacity();
            self.exchange(unknown, &mut span);
            fuel.hold(size_of::<(u32, u32)>() * self.rows[unknown].capacity().saturating_sub(before))?;
        }
        Some(())
    }

    /// The `last` of a generator that makes a form other than 0, unless every solution makes it 0.
    pub fn frees(&mut self, form: &[(usize, i64)], fuel: &Fuel) -> Option<usize> {
        let mut span = self.load(form);
        let unknown = self.reduce(&mut span, fuel);
        self.work.fill(0);
        unknown?
    }

    /// Makes a form the work, and gives the unknowns that it spans.
    fn load(&mut self, form: &[(usize, i64)]) -> Range<usize> {
        let (mut start, mut end) = (usize::MAX, 0);
        for &(unknown, factor) in form {
            self.work[unknown] += factor.rem_euclid(self.modulus as i64) as u64;
            (start, end) = (start.min(unknown), end.max(unknown + 1));
        }
        start.min(end)..end
    }

    /// Clears the work from the left, and gives the first unknown whose row cannot clear it, if there is one. The outer
    /// `None` is for fuel that ran out.
    fn reduce(&mut self, span: &mut Range<usize>, fuel: &Fuel) -> Option<Option<usize>> {
        let mut steps = 8 + span.len() / 2;
        while span.start < span.end {
            let unknown = span.start;
            if self.work[unknown] != 0 {
                let (factor, pivot) = (self.work[unknown] % self.modulus, self.pivot(unknown));
                if factor % pivot != 0 {
                    return fuel.spend(steps).map(|()| Some(unknown));
                }
                steps += 4;
                if factor != 0 {
                    steps += self.add_row(unknown, self.modulus - factor / pivot, span);
                }
                self.work[unknown] = 0;
            }
            span.start += 1;
        }
        fuel.spend(steps).map(|()| None)
    }

    /// Adds a multiple of a row to the work. Gives the steps that it took.
    fn add_row(&mut self, unknown: usize, times: u64, span: &mut Range<usize>) -> usize {
        let row = &self.rows[unknown];
        row.iter().for_each(|&(other, factor)| self.work[other as usize] += times * u64::from(factor));
        span.end = span.end.max(row.last().map_or(0, |&(last, _)| last as usize + 1));
        row.len() / 2
    }

    /// One step of Euclid's algorithm on a row and the work: the row takes their common divisor, and the work a 0.
    fn exchange(&mut self, unknown: usize, span: &mut Range<usize>) {
        let modulus = self.modulus;
        let (pivot, factor) = (self.pivot(unknown) as i64, (self.work[unknown] % modulus) as i64);
        let euclid = pivot.extended_gcd(&factor);
        let [keep, take, scale, cancel] = [euclid.x, euclid.y, pivot / euclid.gcd, -factor / euclid.gcd]
            .map(|number| number.rem_euclid(modulus as i64) as u64);
        let old = std::mem::take(&mut self.rows[unknown]);
        span.end = span.end.max(old.last().map_or(0, |&(last, _)| last as usize + 1));
        let mut old = old.into_iter().peekable();
        for other in span.clone() {
            let row = old.next_if(|&(next, _)| next as usize == other).map_or(0, |(_, factor)| u64::from(factor));
            if row == 0 && self.work[other] == 0 {
                continue;
            }
            let work = self.work[other] % modulus;
            let new = (keep * row + take * work) % modulus;
            if new != 0 {
                self.rows[unknown].push((other as u32, new as u32));
            }
            self.work[other] = (scale * work + cancel * row) % modulus;
        }
    }

    /// The `last` and the order of each generator.
    pub fn freedoms(&self) -> impl Iterator<Item = (usize, u32)> + Clone + '_ {
        (0..self.rows.len()).map(|unknown| (unknown, self.pivot(unknown) as u32)).filter(|&(_, order)| order > 1)
    }

    /// The generator with this `last`, by substituting back.
    pub fn generator(&self, last: usize, fuel: &Fuel) -> Option<Vec<u32>> {
        fuel.spend(self.rows.len() + self.rows[..last].iter().map(|row| 4 + row.len() / 2).sum::<usize>())?;
        let mut values = vec![0; self.rows.len()];
        values[last] = (self.modulus / self.pivot(last)) as u32;
        for unknown in (0..last).rev() {
            let products = self.rows[unknown].iter().skip(1);
            let rest: u64 =
                products.map(|&(other, factor)| u64::from(factor) * u64::from(values[other as usize])).sum();
            values[unknown] = ((self.modulus - rest % self.modulus) % self.modulus / self.pivot(unknown)) as u32;
        }
        Some(values)
    }

    /// Every solution, if there are at most `most`.
    pub fn solutions(&self, most: usize, fuel: &Fuel) -> Option<Vec<Vec<u32>>> {
        let count = self.freedoms().try_fold(1usize, |count, (_, order)| count.checked_mul(order as usize));
        fuel.spend(4 * self.rows.len() * count.filter(|&count| count <= most)?)?;
        let mut all = vec![vec![0; self.rows.len()]];
        for (last, order) in self.freedoms() {
            let generator = self.generator(last, fuel)?;
            for earlier in 0..all.len() * (order as usize - 1) {
                all.push(self.sum(&all[earlier], 1, &generator));
            }
        }
        Some(all)
    }

    /// `a + times * b`.
    fn sum(&self, a: &[u32], times: u32, b: &[u32]) -> Vec<u32> {
        let sum = |(&a, &b): (&u32, &u32)| (u64::from(a) + u64::from(times) * u64::from(b)) % self.modulus;
        a.iter().zip(b).map(|pair| sum(pair) as u32).collect()
    }

    fn value(&self, form: &[(usize, i64)], values: &[u32]) -> u32 {
        let sum: i128 = form.iter().map(|&(unknown, factor)| i128::from(factor) * i128::from(values[unknown])).sum();
        sum.rem_euclid(self.modulus.into()) as u32
    }

    /// The remainders nearest to 0. Modulo [`EXACT`], the least multiple of the solution that is all small numbers.
    pub fn lifted(&self, values: &[u32]) -> Option<Vec<i64>> {
        const SMALL: i64 = 1 << 12;
        let modulus = self.modulus as i64;
        let near =
            |value: i64| if 2 * (value % modulus) > modulus { value % modulus - modulus } else { value % modulus };
        let scaled = |scale: i64| values.iter().map(move |&value| near(scale * i64::from(value)));
        let fits = |&scale: &i64| modulus != i64::from(EXACT) || scaled(scale).all(|value| value.abs() <= SMALL);
        Some(scaled((1..=64).find(fits)?).collect())
    }

    /// A solution that makes `target` other than 0, with few and small values among the first `shown` unknowns.
    pub fn simplest(&mut self, target: &[(usize, i64)], shown: usize, fuel: &Fuel) -> Option<Vec<i64>> {
        const MOST_TRIED: usize = 256;
        let last = self.frees(target, fuel)?;
        let rank = |values: &Vec<u32>| {
            let lifted = self.lifted(values).filter(|_| self.value(target, values) != 0)?;
            let sizes = || lifted[..shown].iter().map(|value| value.abs());
            Some((sizes().filter(|&size| size > 0).count(), sizes().sum::<i64>(), Reverse(lifted)))
        };
        if let Some(all) = self.solutions(MOST_TRIED, fuel) {
            return all.iter().filter_map(rank).min().map(|(_, _, lifted)| lifted.0);
        }
        // Too many to try them all: go downhill, one generator at a time.
        let mut best = self.generator(last, fuel)?;
        let others: Vec<_> =
            self.freedoms().take(MOST_TRIED).map_while(|(last, _)| self.generator(last, fuel)).collect();
        while fuel.spend(32 * best.len() * others.len()).is_some() {
            let around = |other: &Vec<u32>| {
                [self.sum(&best, 1, other), self.sum(&best, self.modulus as u32 - 1, other), other.clone()]
            };
            match others.iter().flat_map(around).filter_map(|values| Some((rank(&values)?, values))).min() {
                Some((better, values)) if rank(&best).is_none_or(|known| better < known) => best = values,
                _ => break,
            }
        }
        self.lifted(&best)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn the_generators_give_each_solution_once_for_any_modulus() {
        let budget = crate::testing::oracle::shrunk();
        let (mut dice, fuel) = (fastrand::Rng::with_seed(1), Fuel::new(u64::MAX, &budget));
        for _ in 0..300 {
            let (unknowns, modulus) = (dice.usize(1..=4), dice.choice([2, 3, 4, 6, 8, 9]).unwrap());
            let equations = dice.usize(0..=4);
            let mut form = || -> Form { (0..unknowns).map(|unknown| (unknown, dice.i64(-4..=4))).collect() };
            let (target, forms): (Form, Vec<Form>) = (form(), (0..equations).map(|_| form()).collect());
            let mut echelon = Echelon::new(unknowns, modulus);
            forms.iter().for_each(|form| echelon.add(form, &fuel).unwrap());

            let every = (0..unknowns).map(|_| 0..modulus).multi_cartesian_product();
            let wanted = every.filter(|values| forms.iter().all(|form| echelon.value(form, values) == 0)).collect_vec();
            assert_eq!(echelon.solutions(usize::MAX, &fuel).unwrap().into_iter().sorted().collect_vec(), wanted);
            let is_free = wanted.iter().any(|values| echelon.value(&target, values) != 0);
            let witness = echelon.frees(&target, &fuel).map(|last| echelon.generator(last, &fuel).unwrap());
            assert_eq!(witness.map(|values| echelon.value(&target, &values) != 0), is_free.then_some(true));
        }
    }
}
