//! The gap heuristic (Helmert, "Landmark heuristics for the pancake problem", 2010), for reversals and rotations: it
//! counts the pairs of neighbouring values that no goal has.
//!
//! Take the cells in their order as a line or a ring of *joints*. A step carries most joints whole to other
//! joints, and breaks only a few. A pair of values is *good* if carrying it whole can bring it to where a goal allows
//! it. Every other pair must be broken some day, so the steps are at least the bad pairs over the most that one step
//! breaks. A joint may also tie an end cell to nothing, as the plate under a stack of pancakes does.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::analysis::flow::{Carry, Flow, leaving};
use crate::model::CellId;
use crate::runtime::{Budget, Limit};
use crate::table::{Code, Field, Guard, Layout};

/// The most pairs of codes at all joints together, times the transitions.
const MOST_WORK: usize = 1 << 25;
const WORK_OF_A_JOINT: usize = 512;

/// Two cells; or the same one twice, for an end.
type Joint = [CellId; 2];

pub struct Gaps {
    /// Each joint's fields, and whether each pair of codes is bad there.
    joints: Vec<([Field; 2], Vec<bool>)>,
    pub most_broken: u32,
    /// The bad pairs of an average position.
    pub mean: f64,
}

impl Gaps {
    /// `None` if the count would say little, or the table is too large.
    pub fn of(flow: &Flow, goal: &Guard, layout: &Layout, budget: &Budget) -> Result<Option<Self>, Limit> {
        let cells = layout.cells().filter(|cell| flow.is_followed[cell.index()]).collect_vec();
        let [first, _, .., last] = cells[..] else { return Ok(None) };
        let pairs: usize = cells.iter().map(|&cell| 1 << (2 * layout[cell].bits)).sum();
        let work = pairs.max(cells.len() * WORK_OF_A_JOINT) * flow.transitions.len();
        // A goal that leaves most cells free allows nearly every pair.
        if work > MOST_WORK || 2 * goal.tests.len() <= cells.len() {
            return Ok(None);
        }
        let line = cells.array_windows::<2>().copied().collect_vec();
        let endings =
            [vec![], vec![[first, last]], vec![[first, first]], vec![[last, last]], vec![[first, first], [last, last]]];
        let shapes = endings.map(|ends| line.iter().copied().chain(ends).sorted_unstable().collect_vec());
        let (most_broken, joints) = shapes
            .into_iter()
            .map(|joints| (most_broken(&joints, flow), joints))
            .min_by_key(|(broken, joints)| (*broken, Reverse(joints.len())))
            .expect("there are five shapes");
        // Where one step can break most joints, the count says next to nothing.
        if 2 * most_broken >= joints.len() {
            return Ok(None);
        }

        let is_bad = bad_pairs(&joints, flow, goal, layout, budget)?;
        let share = |(joint, is_bad): (&Joint, &Vec<bool>)| {
            let pairs = code_pairs(*joint, layout).map(|codes| is_bad[slot(codes, &layout[joint[1]])]).collect_vec();
            pairs.iter().filter(|&&bad| bad).count() as f64 / pairs.len() as f64
        };
        Ok(Some(Self {
            mean: joints.iter().zip(&is_bad).map(share).sum(),
            joints: joints.iter().map(|joint| joint.map(|cell| layout[cell].clone())).zip(is_bad).collect(),
            most_broken: most_broken as u32,
        }))
    }

    #[inline]
    pub fn bad(&self, words: &[u64]) -> u32 {
        let is_bad =
            |([one, other], is_bad): &([Field; 2], Vec<bool>)| is_bad[slot([one.get(words), other.get(words)], other)];
        self.joints.iter().map(|joint| u32::from(is_bad(joint))).sum()
    }
}

#[inline]
fn slot([one, other]: [Code; 2], second: &Field) -> usize {
    (one << second.bits | other) as usize
}

fn code_pairs([one, other]: Joint, layout: &Layout) -> impl Iterator<Item = [Code; 2]> {
    let pairs = layout[one].codes().cartesian_product(layout[other].codes());
    pairs.map(<[Code; 2]>::from).filter(move |codes| one != other || codes[0] == codes[1])
}

/// The joint that a transition carries this one to, and whether it arrives the other way round.
fn carried(joint: Joint, carries: &[Carry], joints: &[Joint]) -> Option<(usize, bool)> {
    let [one, other] = joint.map(|cell| leaving(carries, cell).map_or(cell, |carry| carry.to));
    Some((joints.binary_search(&[one.min(other), one.max(other)]).ok()?, other < one))
}

/// The most joints that one step breaks, and at least 1.
fn most_broken(joints: &[Joint], flow: &Flow) -> usize {
    let broken =
        |carries: &Vec<Carry>| joints.iter().filter(|&&joint| carried(joint, carries, joints).is_none()).count();
    flow.transitions.iter().map(broken).fold(1, usize::max)
}

/// For each joint and pair of codes, whether a search back from the pairs that the goal allows never meets it.
fn bad_pairs(
    joints: &[Joint],
    flow: &Flow,
    goal: &Guard,
    layout: &Layout,
    budget: &Budget,
) -> Result<Vec<Vec<bool>>, Limit> {
    let mut is_bad =
        joints.iter().map(|joint| vec![true; 1 << (layout[joint[0]].bits + layout[joint[1]].bits)]).collect_vec();
    // For each joint, the joints that some transition carries to it, with what happens to their two codes.
    let mut arrivals = vec![Vec::new(); joints.len()];
    let mut waiting = Vec::new();
    for (from, &joint) in joints.iter().enumerate() {
        for carries in &flow.transitions {
            let both = joint.map(|cell| leaving(carries, cell));
            if both.iter().any(Option::is_some)
                && let Some((to, is_turned)) = carried(joint, carries, joints)
            {
                arrivals[to].push((from, is_turned, both));
            }
        }
        let allowed = code_pairs(joint, layout).filter(|codes| (0..2).all(|end| goal.allows(joint[end], codes[end])));
        waiting.extend(allowed.map(|codes| (from, codes)));
    }
    let mut is_new = |&(joint, codes): &(usize, [Code; 2])| {
        std::mem::replace(&mut is_bad[joint][slot(codes, &layout[joints[joint][1]])], false)
    };
    waiting.retain(&mut is_new);
    let mut turn = 0;
    while let Some((to, codes)) = waiting.pop() {
        for &(from, is_turned, both) in &arrivals[to] {
            turn += 1;
            budget.poll_at(turn)?;
            let sources = |end: usize| {
                let code = codes[end ^ usize::from(is_turned)];
                let carried = both[end].into_iter().flat_map(Carry::pairs).filter(move |pair| pair.1 == code);
                carried.map(|pair| pair.0).chain(both[end].is_none().then_some(code))
            };
            let earlier = sources(0).cartesian_product(sources(1)).map(|codes| (from, codes.into()));
            waiting.extend(earlier.filter(&mut is_new));
        }
    }
    Ok(is_bad)
}
