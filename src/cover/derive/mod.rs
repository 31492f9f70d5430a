//! Reads a puzzle as options, cliques, sums and tests. None of this depends on the start.
//!
//! Each step gives `None` if the puzzle does not have its form, or the fuel ends.

mod cliques;
mod conditions;
mod options;
mod sums;
mod totals;

use itertools::Itertools;

pub use self::cliques::Cliques;
use self::conditions::Conditions;
pub use self::conditions::Test;
pub use self::options::{Fact, Options};
pub use self::sums::{Origin, Part, Sum};
pub use self::totals::{Supply, Waste};
use super::bits::{Bits, Mask};
use crate::model::{Goal, Model};
use crate::runtime::{Budget, Fuel, Limit};

/// A few seconds.
const FUEL: u64 = 1 << 30;

pub struct Cover {
    pub options: Options,
    /// The options that do not clash with themselves.
    pub viable: Bits,
    /// By cell and code: the options that no solution takes once the cell holds that.
    pub ruled_out: Vec<Vec<Mask>>,
    /// By cell and code: what no other cell holds at a goal, if this one holds that.
    pub clashes: Vec<Vec<Vec<Fact>>>,
    /// The cells that may not stay blank.
    pub is_required: Vec<bool>,
    pub cliques: Cliques,
    pub sums: Vec<Sum>,
    pub supply: Option<Supply>,
    pub waste: Option<Waste>,
    pub tests: Vec<Test>,
    /// Whether every order of a solution's options is legal. If not, each set that the search finds needs an order.
    pub is_order_free: bool,
    /// About how much memory it takes.
    pub bytes: u64,
}

impl Cover {
    pub fn of(model: &Model, goal: &Goal, budget: &Budget) -> Result<Option<Self>, Limit> {
        let fuel = Fuel::new(FUEL, budget);
        let cover = Self::derived(model, goal, &fuel);
        fuel.limit().map(|()| cover)
    }

    fn derived(model: &Model, goal: &Goal, fuel: &Fuel) -> Option<Self> {
        let mut options = Options::of(model, fuel)?;
        let Conditions { is_required, clashes, mut sums, tests, is_order_free } =
            Conditions::of(model, goal, &mut options, fuel)?;
        let ruled_out = ruled_out(&options, &clashes, fuel)?;
        let is_viable = |&option: &usize| {
            let writes = &options.all[option].writes;
            let clash =
                |&(cell, code): &Fact| clashes[cell.index()][code as usize].iter().any(|it| writes.contains(it));
            !writes.iter().any(clash)
        };
        let viable = Bits::of((0..options.len()).filter(is_viable), options.len());

        let given = options.filled().map(|cell| options.writers[cell.index()].clone());
        let given = given.chain(sums.iter().filter_map(Sum::as_clique)).collect();
        let (mut cliques, is_mutual) = Cliques::of(&options, given, &ruled_out, fuel)?;
        let waste = totals::complete(&mut sums, &options, &is_required, &mut cliques, fuel)?;
        let supply = Supply::of(&options, &is_required, &mut cliques);

        let masks = ruled_out.iter().flatten().chain(cliques.masks()).map(Mask::bytes).sum::<usize>();
        let weights = sums.iter().map(|sum| 32 * sum.weights.len()).sum::<usize>();
        Some(Self {
            is_order_free: is_order_free && is_mutual && !options.tests.iter().any(|test| options.enables(test)),
            bytes: (masks + weights + options.bytes()) as u64,
            options,
            viable,
            ruled_out,
            clashes,
            is_required,
            cliques,
            sums,
            supply,
            waste,
            tests,
        })
    }
}

/// Sound: a cell that is not blank never changes again. A blank one rules out only the options that nothing written
/// there could enable.
fn ruled_out(options: &Options, clashes: &[Vec<Vec<Fact>>], fuel: &Fuel) -> Option<Vec<Vec<Mask>>> {
    let mut holders = vec![Vec::new(); options.tests.len()];
    for (number, option) in options.all.iter().enumerate() {
        fuel.spend(option.tests.len())?;
        option.tests.iter().for_each(|&test| holders[test as usize].push(number));
    }
    let tests_of = options.tests.iter().zip(&holders).into_group_map_by(|((cell, _), _)| *cell);
    let of_fact = |(cell, code): Fact| {
        let is_blank = options.is_blank((cell, code));
        let tests = tests_of.get(&cell).into_iter().flatten();
        let failed = tests.filter(|(test, _)| !(test.1.contains(&code) || is_blank && options.enables(test)));
        let clashing = clashes[cell.index()][code as usize].iter().flat_map(|&fact| options.writing(fact));
        let members = failed.flat_map(|(_, holders)| holders.iter().copied()).chain(clashing).collect_vec();
        fuel.spend(16 + 4 * members.len())?;
        let mask = Mask::from_iter(members);
        fuel.hold(mask.bytes()).map(|()| mask)
    };
    let layout = &options.layout;
    layout.cells().map(|cell| layout[cell].codes().map(|code| of_fact((cell, code))).collect()).collect()
}
