//! A beam search from many starts into a phase's table, in layers of the whole length so far.
//!
//! Every child is looked up in the table, and those with the highest scores go on.

use foldhash::HashSet;
use itertools::Itertools;

use super::expand::{Child, Tree};
use super::near::{SCORE_BITS, key, score, slot_among};
use super::phase::Phase;
use crate::group::words::{Route, scatter};
use crate::runtime::cpu::{prefetch, retain_unpredictable};
use crate::runtime::{Budget, Limit, Zeros};

/// The work of a child is 1. One that is found in the table adds this much, and one that may go on this much.
const HIT_WORK: usize = 2;
const CANDIDATE_WORK: usize = 5;
/// A layer gets this much of the work that is left, over the table's radius. For that, each layer is taken to be so many
/// times the size of the next, and a position that is kept to cost this much besides its children.
const LAYER_SHARE: f64 = 1.5;
const LAYER_RATIO: f64 = 0.3;
const KEPT_WORK: f64 = 8.0;
/// Many ways into the table end in the same position, so this many are kept for each arrival that is wanted.
const HITS_AN_ARRIVAL: usize = 8;

/// What the arrivals are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The next phase starts from them.
    Onward,
    /// They are solutions, so the search ends once it can find no shorter.
    Finish,
    /// They are to be generators, so positions are told apart by all of their pieces, and not by their cosets.
    Loops,
}

pub struct Beam<'a> {
    pub phase: &'a Phase,
    pub purpose: Purpose,
    pub work: usize,
    /// It is so many times as narrow as usual, and so goes as many times as deep.
    pub deeper: usize,
    pub arrivals: usize,
    pub budget: &'a Budget,
}

struct Search<'a> {
    beam: &'a Beam<'a>,
    tree: Tree<'a>,
    spent: usize,
    /// A part of the hash of the latest position for each slot. To forget one only costs time.
    seen: Zeros<'a, u32>,
    /// The candidates for the layer, how many it has room for, and a score below which none will be kept.
    open: Vec<Child>,
    room: usize,
    floor: u16,
    /// The children that are in the table, each with its whole length; and a length from which no more are wanted.
    hits: Vec<(usize, Child)>,
    too_long: usize,
    /// Which of the children at hand pass the table's filter.
    likely: Vec<usize>,
}

impl Beam<'_> {
    /// The shortest ways that it finds to the target. Both lists have the shortest first, and there is a start.
    pub fn run(&self, starts: &[Route]) -> Result<Vec<Route>, Limit> {
        let Self { phase, budget, .. } = *self;
        let others = if self.purpose == Purpose::Loops { 0..starts[0].poses.len() } else { 0..0 };
        let pieces = phase.pieces.iter().copied().chain(others).unique().collect_vec();
        let mut search = Search {
            beam: self,
            tree: Tree::new(&pieces, starts.iter().map(|start| &start.poses[..]), budget)?,
            spent: 0,
            seen: Zeros::new(self.work / CANDIDATE_WORK + 4 * starts.len(), budget)?,
            open: Vec::new(),
            room: 0,
            floor: 0,
            hits: Vec::new(),
            too_long: usize::MAX,
            likely: Vec::new(),
        };
        search.run(starts)?;
        search.arrivals(starts)
    }

    /// The positions that a layer may keep.
    fn room(&self, spent: usize) -> usize {
        let generators = &self.phase.generators;
        let extra = generators.iter().map(|generator| generator.word.len() - generators[0].word.len());
        let children: f64 = extra.map(|extra| LAYER_RATIO.powi(extra as i32)).sum();
        let left = self.work.saturating_sub(spent).max(self.work / 8) as f64;
        let layers = (self.deeper * self.phase.radius.max(2)) as f64;
        (LAYER_SHARE * left / layers / (children + KEPT_WORK)) as usize + 1
    }
}

impl Search<'_> {
    fn run(&mut self, starts: &[Route]) -> Result<(), Limit> {
        let Beam { phase, purpose, work, budget, .. } = *self.beam;
        let (expander, mut children, mut waiting) = (&phase.expander, Vec::new(), (0..).zip(starts).peekable());
        while self.spent < work
            && self.tree.depth() < self.too_long
            && (waiting.peek().is_some() || expander.can_grow(&self.tree))
        {
            (self.room, self.floor) = (self.beam.room(self.spent), 0);
            let _charge = budget.charge((2 * self.room * size_of::<Child>()) as u64)?;
            let length = starts[0].word.len() + self.tree.depth();
            let joining = waiting.peeking_take_while(|(_, start)| start.word.len() == length);
            let root = |(parent, start): (u32, &Route)| Child {
                hash: phase.hash(&start.poses),
                parent,
                generator: expander.identity(),
            };
            self.visit(&mut joining.map(root).collect_vec());
            for (turn, job) in expander.jobs(&self.tree).into_iter().enumerate() {
                budget.poll_at(turn)?;
                if self.spent < work {
                    expander.children(job, &self.tree, &mut children);
                    self.visit(&mut children);
                }
            }
            self.narrow();
            // The set-up is made by whichever case comes first, so it counts for none.
            if purpose != Purpose::Loops {
                budget.spend(self.open.len() as u64)?;
            }
            expander.keep(&self.open, &mut self.tree)?;
            self.open.clear();
            self.trim_hits();
            let searched = self.tree.depth() + if waiting.peek().is_none() { phase.radius } else { 0 };
            if purpose == Purpose::Finish && self.hits.first().is_some_and(|&(length, _)| length <= searched) {
                break;
            }
            self.tree.end_layer();
        }
        Ok(())
    }

    fn visit(&mut self, children: &mut Vec<Child>) {
        self.spent += children.len();
        self.look_up(children);
        let floor = self.floor;
        retain_unpredictable(children, 0, |_, child| score(child.hash) > floor);
        self.spent += CANDIDATE_WORK * children.len();
        if self.beam.purpose == Purpose::Loops {
            for child in children.iter_mut() {
                let poses = self.beam.phase.expander.poses(*child, &self.tree);
                let whole = poses.fold(0u64, |sum, pose| sum.wrapping_mul(263).wrapping_add(pose.into()));
                child.hash = scatter(whole) << SCORE_BITS | u64::from(score(child.hash));
            }
        }
        let seen = &mut self.seen[..];
        children.iter().for_each(|child| prefetch(&seen[slot_among(seen.len(), child.hash)]));
        retain_unpredictable(children, 0, |_, child| {
            let tag = key(child.hash) as u32;
            std::mem::replace(&mut seen[slot_among(seen.len(), child.hash)], tag) != tag
        });
        self.open.extend_from_slice(children);
        if self.open.len() > 2 * self.room {
            self.narrow();
        }
    }

    /// Notes the children that are in the table.
    fn look_up(&mut self, children: &mut [Child]) {
        let (near, depth) = (&self.beam.phase.near, self.tree.depth());
        let may_have = near.filter();
        self.likely.clear();
        self.likely.extend(0..children.len());
        retain_unpredictable(&mut self.likely, 0, |index, _| may_have(children[index].hash));
        near.prefetch(self.likely.iter().map(|&index| children[index].hash));
        for &index in &self.likely {
            let child = &mut children[index];
            let Some(entry) = near.get(child.hash) else { continue };
            self.spent += HIT_WORK;
            if depth + entry.distance < self.too_long {
                self.hits.push((depth + entry.distance, *child));
            }
            if entry.distance == 0 {
                // To go on from the target is the next phase's work, so it gets the lowest score.
                child.hash = 0;
            }
        }
        if self.hits.len() > 2 * HITS_AN_ARRIVAL * self.beam.arrivals {
            self.trim_hits();
        }
    }

    fn narrow(&mut self) {
        if self.open.len() > self.room {
            let (_, first_out, _) = self.open.select_nth_unstable_by_key(self.room, |child| !score(child.hash));
            self.floor = score(first_out.hash);
            self.open.truncate(self.room);
        }
    }

    fn trim_hits(&mut self) {
        let most = HITS_AN_ARRIVAL * self.beam.arrivals;
        self.hits.sort_by_key(|&(length, _)| length);
        self.hits.truncate(most);
        if self.hits.len() == most {
            self.too_long = self.hits[most - 1].0;
        }
    }

    /// Plays each hit through, and on by the table to the target.
    fn arrivals(&self, starts: &[Route]) -> Result<Vec<Route>, Limit> {
        let Beam { phase, budget, .. } = *self.beam;
        let (mut arrivals, mut reached, mut path) = (Vec::new(), HashSet::default(), Vec::new());
        for (turn, &(_, hit)) in self.hits.iter().enumerate() {
            budget.poll_at(turn)?;
            let start = &starts[self.tree.trace(hit, &mut path)];
            let generator = |number: &u16| &phase.generators[usize::from(*number)];
            let mut poses = start.poses.clone();
            path.iter().for_each(|number| generator(number).permutation.carry(&mut poses));
            // A step that comes no nearer shows a clash of keys.
            let mut left = usize::MAX;
            while let Some(entry) = phase.near.get(phase.hash(&poses)).filter(|entry| entry.distance < left) {
                left = entry.distance;
                if left == 0 {
                    break;
                }
                path.push(entry.generator as u16);
                phase.generators[entry.generator].permutation.carry(&mut poses);
            }
            if left == 0 && !reached.contains(&poses) {
                reached.insert(poses.clone());
                let word = start.word.iter().chain(path.iter().flat_map(|number| &generator(number).word));
                arrivals.push(Route { poses, word: word.copied().collect() });
                if arrivals.len() == self.beam.arrivals {
                    break;
                }
            }
        }
        arrivals.sort_by_key(|route| route.word.len());
        Ok(arrivals)
    }
}
