//! Finds sums that no move changes, exactly or modulo a small number, and that differ between the start and every goal.

use itertools::Itertools;

use super::{Proof, check};
use crate::analysis::linear::{EXACT, Echelon, Form, Goals, Incidence, LinearForm, Unknowns};
use crate::model::Position;
use crate::runtime::Fuel;

const SMALL_MODULI: [u32; 10] = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16];
/// Their least common multiple. Most puzzles can be solved, and one try with this shows that none of them would do.
const ALL_SMALL: u32 = 720_720;

struct Finder<'a> {
    incidence: &'a Incidence,
    goals: &'a Goals,
    start: &'a Position,
    fuel: &'a Fuel<'a>,
}

pub fn find(incidence: &Incidence, goals: &Goals, start: &Position, fuel: &Fuel) -> Option<Proof> {
    let finder = Finder { incidence, goals, start, fuel };
    let general = Unknowns::general(incidence);
    finder.one_sum(&general).or_else(|| [2, 3].into_iter().find_map(|modulus| finder.several_sums(&general, modulus)))
}

impl Finder<'_> {
    /// One sum that is the same at every goal.
    fn one_sum(&self, general: &Unknowns) -> Option<Proof> {
        let works = |modulus: &u32| {
            self.equations(general, *modulus)
                .is_some_and(|(mut equations, gap)| equations.frees(&gap, self.fuel).is_some())
        };
        // A cell that counts round suggests its own modulus.
        let narrow = self.incidence.layout.fields().iter().filter(|field| field.is_narrow());
        let sizes = narrow.map(|field| field.values.len() as u32);
        let mut moduli = if works(&ALL_SMALL) { [&[EXACT], &SMALL_MODULI[..]].concat() } else { Vec::new() };
        moduli.extend(sizes.filter(|size| !ALL_SMALL.is_multiple_of(*size)).unique().take(2));
        let moduli = moduli.into_iter().filter(works).take(2).collect_vec();
        let prove = |unknowns: &Unknowns| moduli.iter().find_map(|&modulus| self.prove(unknowns, modulus));
        // The general proof comes first, in case the fuel runs out in the search for a plainer one.
        let proof = prove(general)?;
        Unknowns::plain(self.incidence).find_map(|plain| prove(&plain)).or(Some(proof))
    }

    /// The equations of a sum that no move changes and that is the same at every goal, and its gap from the start.
    fn equations(&self, unknowns: &Unknowns, modulus: u32) -> Option<(Echelon, Form)> {
        let mut equations = Echelon::new(unknowns.weights + Unknowns::multipliers(self.goals).count(), modulus);
        equations.fix_at(&unknowns.effects(self.fuel)?, &[], self.fuel)?;
        let gaps = unknowns.gaps(self.goals, self.start, self.fuel)?;
        let gap = equations.fix_gaps(&gaps, self.goals, unknowns.weights, self.fuel)?;
        Some((equations, gap))
    }

    fn prove(&self, unknowns: &Unknowns, modulus: u32) -> Option<Proof> {
        let Self { incidence, goals, start, fuel } = *self;
        let (mut equations, gap) = self.equations(unknowns, modulus)?;
        let sum = unknowns.sum(&equations.simplest(&gap, unknowns.weights, fuel)?);
        match modulus {
            EXACT => check::bound(sum, incidence, goals, start, fuel),
            _ => check::remainders(vec![sum], modulus, incidence, goals, start, fuel),
        }
    }

    /// Sums that differ from one goal to the next, but never all agree with the start: the last peg may end anywhere.
    fn several_sums(&self, general: &Unknowns, modulus: u32) -> Option<Proof> {
        const MOST_SUMS: usize = 12;
        const MOST_TRIED: usize = 32;
        let Self { incidence, goals, start, fuel } = *self;
        if goals.0.len() == 1 && goals.0[0].conditions.is_empty() {
            return None;
        }
        let mut equations = Echelon::new(general.weights, modulus);
        equations.fix_at(&general.effects(fuel)?, &[], fuel)?;
        if !(1..=MOST_SUMS).contains(&equations.freedoms().count()) {
            return None;
        }
        let sum_of = |values: &[u32]| Some(general.sum(&equations.lifted(values)?));
        let basis = equations.freedoms().map(|(last, _)| sum_of(&equations.generator(last, fuel)?));
        let mut basis: Vec<LinearForm> = basis.collect::<Option<_>>()?;
        let prove = |sums: Vec<LinearForm>| check::remainders(sums, modulus, incidence, goals, start, fuel);
        let mut proof = prove(basis.clone())?;

        // One or two small sums are easier to read than the whole basis. Failing that, drop each that is not needed.
        let all = equations.solutions(MOST_TRIED, fuel).unwrap_or_default();
        let all = all.iter().skip(1).filter_map(|values| sum_of(values)).sorted_by_key(|sum| sum.0.len()).collect_vec();
        if let Some(simpler) = (1..=2).flat_map(|count| all.iter().cloned().combinations(count)).find_map(prove) {
            return Some(simpler);
        }
        for place in (0..basis.len()).rev() {
            let fewer = [&basis[..place], &basis[place + 1..]].concat();
            if let Some(simpler) = prove(fewer.clone()) {
                (basis, proof) = (fewer, simpler);
            }
        }
        Some(proof)
    }
}
