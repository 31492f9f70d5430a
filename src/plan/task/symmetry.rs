//! Decides whether a search goes over to classes of positions.
//!
//! Every search starts plain, so a small puzzle pays nothing. One that has grown large looks for symmetries once,
//! and carries on from where it is with one position for each class. Interchangeable parts move the start too, so a
//! search that sorts them begins again, and its path is mapped back.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::Task;
use super::view::View;
use crate::analysis::{Group, Orbits, Quotient, Subgroup};
use crate::model::{AtGoal, Solution};
use crate::plan::scheduler::work::Work;
use crate::runtime::{Fuel, Limit, Threshold, memoised};
use crate::search::{Arrival, Children, Parents, Space};
use crate::successors::Packed;

/// A search meets this many positions before it looks for symmetries, which then takes a small part of its time.
const LARGE: Threshold<u64> = Threshold { usual: 1 << 15, shrunk: 3 };
/// The positions whose classes are measured, to see whether the symmetries do anything to those that play reaches.
const SAMPLE: usize = 64;
/// Making and storing a child takes about as long as this many reads of a table, besides those that find it.
const READS_TO_STORE: usize = 24;
/// The most symmetries that are listed for speed: as many as a cube has, since more images take longer to make than
/// they save. The images of blocks are dear, so for those only mirrors pay.
const MOST_LISTED: usize = 48;
const MOST_LISTED_FOR_BLOCKS: usize = 4;
/// Finding the interchangeable parts takes this much, and this much for each transition.
const PARTS_SETUP: Threshold<Work> = Threshold { usual: 200_000, shrunk: 0 };
const PARTS_SETUP_EACH_TRANSITION: Threshold<Work> = Threshold { usual: 3_000, shrunk: 0 };

/// One search's symmetry reduction.
pub struct Reduction<S: Packed> {
    orbits: Option<Orbits<S>>,
    has_looked: bool,
    /// Whether the search leaves out one order of moves that commute, which it cannot do once it is reduced.
    prunes_moves: bool,
    /// Whether the search adds up the sizes of its classes.
    is_weighed: bool,
}

impl<S: Packed> Reduction<S> {
    /// None yet.
    pub fn new(prunes_moves: bool) -> Self {
        Self { orbits: None, has_looked: false, prunes_moves, is_weighed: false }
    }

    /// The same, for a search that counts each class as all of its positions.
    pub fn weighed(prunes_moves: bool) -> Self {
        Self { is_weighed: true, ..Self::new(prunes_moves) }
    }

    pub fn orbits(&self) -> Option<&Orbits<S>> {
        self.orbits.as_ref()
    }

    /// A space of classes, or the space itself while there is no reduction.
    pub fn of<P: Space<State = S>>(&self, space: P) -> Quotient<'_, P> {
        Quotient::new(space, self.orbits())
    }

    /// Reduces from now on, if the symmetries pay. A breadth-first search may do so only between two layers.
    pub fn begin(&mut self, view: &View<S>) -> Result<(), Limit> {
        // Symmetries act on the table's layout.
        if !std::mem::replace(&mut self.has_looked, true) && view.generator.is_laid_out() {
            self.orbits = self.orbits_that_pay(view)?;
        }
        Ok(())
    }

    /// Goes over to sorting the interchangeable parts, if some of their orders move the start. Gives whether it did, and
    /// then the search must begin again from the start's class. Its layers no longer hold whole classes.
    pub fn begin_with_parts(&mut self, view: &View<S>) -> Result<bool, Limit> {
        let moves_start = |orbits: &Orbits<S>| orbits.weight(&orbits.canonical(&view.start)) > 1;
        let Some(orbits) = sorted_parts(view)?.filter(moves_start) else { return Ok(false) };
        (self.orbits, self.has_looked) = (Some(orbits), true);
        Ok(true)
    }

    /// The same as [`Reduction::begin`], once the search has met enough positions.
    pub fn begin_if_large(&mut self, view: &View<S>, positions: u64) -> Result<(), Limit> {
        if positions >= view.task.budget.threshold(LARGE) { self.begin(view) } else { Ok(()) }
    }

    fn orbits_that_pay(&self, view: &View<S>) -> Result<Option<Orbits<S>>, Limit> {
        let (table, subgroup) = (view.task.table, quick_subgroup(view.task)?);
        let order = subgroup.order().to_f64().unwrap_or(f64::MAX);
        // No search stores 2^32 classes, so within either bound the count of positions fits in 64 bits.
        let may_overflow = order > u32::MAX.into() && table.layout.bits() >= u64::BITS;
        if order == 1.0 || self.is_weighed && may_overflow {
            return Ok(None);
        }
        // Each child costs more by its images, and there are fewer children by the size of a class.
        let sample = random_walk(view).take(SAMPLE).collect_vec();
        let children: usize = sample.iter().map(|(_, choices)| choices).sum();
        let finding = table.transitions.len() * SAMPLE / 4 / children.max(1);
        let plain = (READS_TO_STORE + 4 * table.layout.words() + finding) as f64;
        let reduced = plain + subgroup.reads() as f64;
        let plain = if self.prunes_moves { plain * unpruned_share(view, &sample) } else { plain };
        if reduced >= plain * order {
            return Ok(None);
        }
        let orbits = orbits_of_start(view.task)?;
        let sizes: f64 = sample.iter().map(|(state, _)| orbits.weight(&orbits.canonical(state)) as f64).sum();
        Ok((reduced * (SAMPLE as f64) < plain * sizes).then_some(orbits))
    }
}

pub fn setup_for_parts(task: &Task) -> Work {
    let [once, each] = [PARTS_SETUP, PARTS_SETUP_EACH_TRANSITION].map(|work| task.budget.threshold(work));
    once + each * (task.table.transitions.len() + task.table.rules.iter().map(Vec::len).sum::<usize>()) as Work
}

/// The classes under every order of the interchangeable parts, unless play seems to leave those in order.
pub fn sorted_parts<S: Packed>(view: &View<S>) -> Result<Option<Orbits<S>>, Limit> {
    let task = view.task;
    if !view.generator.is_laid_out() || task.compiled.parts(task.budget)?.families().is_empty() {
        return Ok(None);
    }
    let parts = task.compiled.parts(task.budget)?;
    let orbits = Fuel::unlimited(task.budget, |fuel| Orbits::new(parts, fuel))?;
    let is_shuffled = random_walk(view).take(SAMPLE).any(|(state, _)| orbits.canonical(&state) != state);
    Ok(is_shuffled.then_some(orbits))
}

/// The solution that passes from the start through these classes.
pub fn solution<S: Packed>(view: &View<S>, orbits: Option<&Orbits<S>>, path: Vec<S>) -> Result<Solution, Limit> {
    let path = Quotient::new(view.moves(), orbits).lift(view.start(), path);
    view.solution(&path.ok_or_else(|| view.task.budget.poisoned().expect("a class has its members' moves"))?)
}

/// Every symmetry that keeps the start. Only a limit can cut this short, and then there is no answer.
pub fn whole_group<'t>(task: &'t Task) -> Result<&'t Group, Limit> {
    let make = || Group::as_written(task.model, &task.table.layout, &task.start, &Fuel::new(u64::MAX, task.budget));
    memoised(&task.analyses.whole_group, make)
}

/// Symmetries that keep the start, and that are quick both to find and to use.
fn quick_subgroup<'t>(task: &'t Task) -> Result<&'t Subgroup, Limit> {
    memoised(&task.analyses.quick_subgroup, || {
        let [finding, listing] = [(); 2].map(|()| Fuel::new(Group::QUICK_LOOK, task.budget));
        let most = if task.model.blocks.is_empty() { MOST_LISTED } else { MOST_LISTED_FOR_BLOCKS };
        let subgroup = Group::of(task.table, Some(&task.start), &finding).subgroup(most, &listing);
        finding.limit().and(listing.limit()).map(|()| subgroup)
    })
}

/// The classes under symmetries that keep the start, and so each set that a sweep makes.
pub fn orbits_of_start<S: Packed>(task: &Task) -> Result<Orbits<S>, Limit> {
    let subgroup = quick_subgroup(task)?;
    Fuel::unlimited(task.budget, |fuel| Orbits::new(subgroup, fuel))
}

/// The share of its work that a search still does if it prunes moves. A first path tends to end with a late transition.
fn unpruned_share<S: Packed>(view: &View<S>, sample: &[(S, usize)]) -> f64 {
    /// A parent takes about as long as this many children.
    const PARENT: usize = 3;
    let space = view.generator.moves(AtGoal::PlayOn, view.task.budget);
    let family = |state: &S, arrival| {
        let (mut children, states) = (Children::default(), std::slice::from_ref(state));
        space.expand(&Parents { arrivals: &[arrival], ..Parents::plain(states) }, &mut children);
        children.states.into_iter().zip(children.origins.iter().map(|origin| origin.arrival)).collect_vec()
    };
    let (mut kept, mut all) = (PARENT, PARENT);
    for (last, arrival) in sample.iter().filter_map(|(state, _)| family(state, Arrival::default()).pop()) {
        kept += PARENT + family(&last, arrival).len();
        all += PARENT + family(&last, Arrival::default()).len();
    }
    kept as f64 / all as f64
}

/// An aimless line of play, the same on every run, that begins again at a dead end.
/// Each position comes with the number of steps that it was chosen among.
fn random_walk<S: Packed>(view: &View<S>) -> impl Iterator<Item = (S, usize)> {
    (0usize..).scan(view.start(), |state, step| {
        let mut options = Vec::new();
        view.generator.single_steps(view.task.budget).children(state, &mut options);
        let choices = options.len();
        let choice = (step * step * 7919 / 61).checked_rem(choices);
        *state = choice.map_or_else(|| view.start(), |choice| options.swap_remove(choice));
        Some((state.clone(), choices))
    })
}
