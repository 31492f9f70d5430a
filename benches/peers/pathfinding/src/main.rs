//! The `pathfinding` crate on hand-packed `u64` states: prints how many positions the named model can reach.

use pathfinding::prelude::dfs_reach;

trait Puzzle {
    fn start(&self) -> u64;
    fn successors(&self, state: u64) -> impl Iterator<Item = u64>;
}

fn explore(puzzle: impl Puzzle) {
    println!("{}", dfs_reach(puzzle.start(), |&state| puzzle.successors(state)).count());
}

fn main() {
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "jugs4" => explore(Jugs),
        "tiles2x5" => explore(Tiles),
        "hanoi4x11" => explore(Hanoi),
        "lights5" => explore(Lights::new()),
        other => {
            eprintln!("unknown model {other:?}");
            std::process::exit(2);
        }
    }
}

/// Collects at most `N` successors without allocating.
struct Moves<const N: usize>([u64; N], usize);

impl<const N: usize> Moves<N> {
    fn new() -> Self {
        Self([0; N], 0)
    }

    fn push_if(&mut self, legal: bool, state: u64) {
        self.0[self.1] = state;
        self.1 += usize::from(legal);
    }

    fn iter(self) -> impl Iterator<Item = u64> {
        self.0.into_iter().take(self.1)
    }
}

/// Four water jugs: one byte per jug.
struct Jugs;

impl Puzzle for Jugs {
    fn start(&self) -> u64 {
        0
    }

    fn successors(&self, state: u64) -> impl Iterator<Item = u64> {
        const CAPACITY: [u64; 4] = [61, 83, 97, 113];
        let level = |i: usize| state >> (8 * i) & 0xff;
        let room = |i: usize| CAPACITY[i] - level(i);
        let mut moves = Moves::<20>::new();
        for i in 0..4 {
            moves.push_if(room(i) > 0, state + (room(i) << (8 * i)));
            moves.push_if(level(i) > 0, state - (level(i) << (8 * i)));
            for j in (0..4).filter(|&j| j != i) {
                let poured = level(i).min(room(j));
                moves.push_if(poured > 0, state - (poured << (8 * i)) + (poured << (8 * j)));
            }
        }
        moves.iter()
    }
}

/// The 2x5 sliding puzzle: one nibble per cell, then the index of the blank.
struct Tiles;

impl Puzzle for Tiles {
    fn start(&self) -> u64 {
        0x98_7654_3210
    }

    fn successors(&self, state: u64) -> impl Iterator<Item = u64> {
        let blank = state >> 40;
        let slide = |from: u64| {
            let tile = state >> (4 * from) & 0xf;
            state ^ tile << (4 * from) ^ tile << (4 * blank) ^ (blank ^ from) << 40
        };
        let mut moves = Moves::<3>::new();
        moves.push_if(true, slide((blank + 5) % 10));
        moves.push_if(!blank.is_multiple_of(5), slide(blank.saturating_sub(1)));
        moves.push_if(blank % 5 < 4, slide(blank + 1));
        moves.iter()
    }
}

/// Hanoi with 4 pegs and 11 discs: a 16-bit disc set per peg, smallest disc lowest.
struct Hanoi;

impl Puzzle for Hanoi {
    fn start(&self) -> u64 {
        (1 << 11) - 1
    }

    fn successors(&self, state: u64) -> impl Iterator<Item = u64> {
        // An empty peg's top is 16, larger than any disc.
        let top = [0, 16, 32, 48].map(|shift| ((state >> shift) as u16).trailing_zeros());
        let mut moves = Moves::<6>::new();
        for i in 0..4 {
            for j in i + 1..4 {
                let disc = 1u64 << top[i].min(top[j]);
                moves.push_if(top[i] != top[j], state ^ disc << (16 * i) ^ disc << (16 * j));
            }
        }
        moves.iter()
    }
}

/// Lights Out 5x5: one bit per light, one toggle mask per button.
struct Lights([u64; 25]);

impl Lights {
    fn new() -> Self {
        Self(std::array::from_fn(|i| {
            (0..25usize).filter(|j| (i / 5).abs_diff(j / 5) + (i % 5).abs_diff(j % 5) <= 1).map(|j| 1 << j).sum()
        }))
    }
}

impl Puzzle for Lights {
    fn start(&self) -> u64 {
        0
    }

    fn successors(&self, state: u64) -> impl Iterator<Item = u64> {
        self.0.iter().map(move |toggle| state ^ toggle)
    }
}
