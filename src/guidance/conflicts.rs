//! Counts the pairs of tokens that stand in each other's way: linear conflicts (Hansson, Mayer and Yung, 1992), on any
//! board.
//!
//! Distances alone lead a beam to positions in which two tokens are nearly home but in the wrong order. Two tokens
//! conflict if each has only one shortest way home, and neither can go first.

use itertools::Itertools;

use crate::analysis::Tokens;
use crate::runtime::cpu::Level;
use crate::table::{Bits, Guard, Layout};

/// A set of cells is one number.
const MOST_CELLS: usize = u128::BITS as usize;
const MOST_WAYS: usize = 2048;

pub struct Conflicts {
    /// For each code of each cell, the number of the way that begins there. Number 0 conflicts with none.
    cells: Vec<(Bits, Vec<u16>)>,
    /// For each way, the set of those that it conflicts with.
    sets: Vec<u64>,
    words: usize,
    level: Level,
}

/// The only shortest way home from a place.
#[derive(Clone, Copy)]
struct Way {
    kind: usize,
    /// Sets of cells.
    first: u128,
    last: u128,
    all: u128,
}

impl Way {
    fn can_go_before(&self, other: &Self) -> bool {
        self.all & other.first == 0 && self.last & other.all == 0
    }
}

impl Conflicts {
    /// For tokens that move one at a time. `None` if no two can conflict.
    pub fn of(tokens: &Tokens, goal: &Guard, layout: &Layout) -> Option<Self> {
        if layout.fields().len() > MOST_CELLS {
            return None;
        }
        let mut sources = tokens.kinds.iter().map(|kind| vec![Vec::new(); kind.places.len()]).collect_vec();
        let mut uses = vec![0; tokens.kinds.len()];
        for carry in tokens.flow.transitions.iter().flatten().filter(|carry| carry.from != carry.to) {
            if let Some(kind) = tokens.needed_by(carry) {
                uses[kind] += 1;
            }
            for (old, new) in carry.pairs() {
                let ((kind, from), (_, to)) = (tokens.home((carry.from, old))?, tokens.home((carry.to, new))?);
                sources[kind][to].push(from);
            }
        }
        let mut numbers = layout.fields().iter().map(|_| Vec::new()).collect_vec();
        let mut ways = vec![Way { kind: usize::MAX, first: 0, last: 0, all: 0 }];
        // What most steps move, such as a gap, is in nobody's way.
        let is_followed =
            |&kind: &usize| tokens.kinds[kind].tokens == 1 && 2 * uses[kind] <= tokens.flow.transitions.len();
        for kind in (0..tokens.kinds.len()).filter(is_followed) {
            let Ok(home) = tokens.goal_places(kind, goal).into_iter().positions(|is_goal| is_goal).exactly_one() else {
                continue;
            };
            for (place, way) in only_ways(kind, home, &sources[kind], tokens) {
                let (cell, code) = tokens.kinds[kind].places[place];
                numbers[cell.index()].resize(layout[cell].values.len() as usize, 0);
                numbers[cell.index()][code as usize] = ways.len() as u16;
                ways.push(way);
            }
            if ways.len() > MOST_WAYS {
                return None;
            }
        }
        let words = ways.len().div_ceil(64);
        let mut sets = vec![0; words * ways.len()];
        for (one, set) in ways.iter().zip(sets.chunks_mut(words)) {
            for (number, other) in ways.iter().enumerate() {
                let conflict = one.kind != other.kind && !one.can_go_before(other) && !other.can_go_before(one);
                set[number / 64] |= u64::from(conflict && one.first != other.first) << (number % 64);
            }
        }
        let cells = layout.fields().iter().map(Bits::of).zip(numbers).filter(|(_, numbers)| !numbers.is_empty());
        sets.iter().any(|&set| set != 0).then(|| Self { cells: cells.collect(), sets, words, level: Level::best() })
    }

    #[inline]
    pub fn count(&self, words: &[u64]) -> u64 {
        // Whether a token has only one way is as good as random, so this takes no branch on it.
        let (mut ways, mut count, mut present) = ([0u16; MOST_CELLS], 0, [0u64; MOST_WAYS / 64]);
        for (cell, numbers) in &self.cells {
            let way = numbers[cell.get(words) as usize];
            ways[count % MOST_CELLS] = way;
            count += usize::from(way != 0);
            present[usize::from(way) % MOST_WAYS / 64] |= 1 << (way % 64);
        }
        self.level.run(
            #[inline(always)]
            || {
                let mut conflicts = 0;
                for &way in &ways[..count] {
                    let set = &self.sets[usize::from(way) * self.words..][..self.words];
                    for (set, present) in set.iter().zip(&present) {
                        conflicts += u64::from((set & present).count_ones());
                    }
                }
                conflicts / 2
            },
        )
    }
}

/// The places from which a token has just one shortest way home, found breadth first from there.
fn only_ways(kind: usize, home: usize, sources: &[Vec<usize>], tokens: &Tokens) -> Vec<(usize, Way)> {
    let cell = |place: usize| 1 << tokens.kinds[kind].places[place].0.index();
    let (mut is_met, mut found) = (vec![false; sources.len()], Vec::new());
    let mut layer = vec![(home, Some(Way { kind, first: cell(home), last: cell(home), all: cell(home) }))];
    while !layer.is_empty() {
        layer.iter().for_each(|&(place, _)| is_met[place] = true);
        found.extend(layer.iter().filter_map(|&(place, way)| Some((place, way?))));
        let steps = (0..layer.len()).flat_map(|to| sources[layer[to].0].iter().map(move |&from| (from, to)));
        let steps = steps.filter(|&(from, _)| !is_met[from]).sorted_unstable().dedup().collect_vec();
        let longer = |steps: &[(usize, usize)]| {
            let (from, to) = steps[0];
            let way = layer[to].1.filter(|_| steps.len() == 1);
            (from, way.map(|way| Way { first: cell(from), all: way.all | cell(from), ..way }))
        };
        layer = steps.chunk_by(|one, other| one.0 == other.0).map(longer).collect();
    }
    found
}
