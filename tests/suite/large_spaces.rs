//! Holds the release build to a brute force, on seeded spaces large enough to cross its real thresholds.
//!
//! Each puzzle is made as data, from which come both a spec and a successor function. So the brute force shares no
//! code with the program, not even the interpreter.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::fmt::Write;

use fastrand::Rng;
use foldhash::HashMap;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::cli::piped;

/// Three bits for each cell.
type State = u64;

fn get(state: State, cell: usize) -> u64 {
    state >> (3 * cell) & 7
}

fn pack(values: impl IntoIterator<Item = u64>) -> State {
    values.into_iter().enumerate().map(|(cell, value)| value << (3 * cell)).sum()
}

/// It applies where each tested cell holds its value. Each write is a target, a source, and what is added on the way.
struct Move {
    tests: Vec<(usize, u64)>,
    writes: Vec<(usize, usize, u64)>,
    cost: u64,
}

struct Puzzle {
    cells: usize,
    radix: u64,
    start: State,
    moves: Vec<Move>,
    /// The first cells of a goal; the rest are free.
    goal: Vec<u64>,
}

impl Puzzle {
    /// With the goal at the end of a long random game. Every third seed leaves its last cells free.
    fn new(radix: u64, start: Vec<u64>, moves: Vec<Move>, rng: &mut Rng) -> Self {
        let mut puzzle = Self { cells: start.len(), radix, start: pack(start), moves, goal: Vec::new() };
        let play = |state, _| rng.choice(puzzle.successors(state)).map_or(state, |(next, _)| next);
        let end = (0..200).fold(puzzle.start, play);
        puzzle.goal = (0..puzzle.cells - [0, 0, 2][rng.usize(0..3)]).map(|cell| get(end, cell)).collect();
        puzzle
    }

    fn is_goal(&self, state: State) -> bool {
        self.goal.iter().enumerate().all(|(cell, &value)| get(state, cell) == value)
    }

    /// Each child once, at its least cost.
    fn successors(&self, state: State) -> Vec<(State, u64)> {
        let mut children = Vec::new();
        for made in self.moves.iter().filter(|made| made.tests.iter().all(|&(cell, value)| get(state, cell) == value)) {
            let mut next = state;
            for &(target, source, added) in &made.writes {
                next = next & !(7 << (3 * target)) | ((get(state, source) + added) % self.radix) << (3 * target);
            }
            if next != state {
                children.push((next, made.cost));
            }
        }
        children.sort_unstable();
        children.dedup_by_key(|child| child.0);
        children
    }

    fn spec(&self) -> String {
        let start = (0..self.cells).map(|cell| get(self.start, cell)).collect_vec();
        let goal = self.goal.iter().enumerate().map(|(cell, value)| format!("v[{cell}] == {value}")).join(" and ");
        let (cells, radix) = (self.cells, self.radix);
        let mut spec = format!("vars.v = {{ count = {cells}, values = '0..{}' }}\n", radix - 1);
        writeln!(spec, "start.v = {start:?}\ngoal.when = '{goal}'\n[moves]").unwrap();
        for (number, Move { tests, writes, cost }) in self.moves.iter().enumerate() {
            let tests = tests.iter().map(|(cell, value)| format!(" if v[{cell}] == {value}")).join("");
            let write = |&(target, source, added): &(usize, usize, u64)| match added {
                0 => format!("v[{target}] = v[{source}]"),
                _ => format!("v[{target}] = (v[{source}] + {added}) % {radix}"),
            };
            writeln!(spec, "m{number} = '{tests} do {} cost {cost}'", writes.iter().map(write).join(", ")).unwrap();
        }
        spec
    }

    /// What `explore --winning --hardest` and `count` must say.
    fn truth(&self) -> (Value, Value) {
        let (mut states, mut depths) = (vec![self.start], vec![0]);
        let (mut ids, mut edges) = (HashMap::from_iter([(self.start, 0)]), Vec::<Vec<(usize, u64)>>::new());
        while let Some(&state) = states.get(edges.len()) {
            let depth = depths[edges.len()] + 1;
            let mut id = |next| {
                *ids.entry(next).or_insert_with(|| {
                    states.push(next);
                    depths.push(depth);
                    states.len() - 1
                })
            };
            edges.push(self.successors(state).into_iter().map(|(next, cost)| (id(next), cost)).collect());
        }
        let is_goal = states.iter().map(|&state| self.is_goal(state)).collect_vec();
        let (winning, hardest) = look_back(&edges, &is_goal);
        let explored = json!({
            "by_depth": depths.iter().dedup_with_count().map(|(count, _)| count).collect_vec(),
            "goals": is_goal.iter().filter(|&&is_goal| is_goal).count(),
            "dead_ends": edges.iter().zip(&is_goal).filter(|&(edges, &is_goal)| edges.is_empty() && !is_goal).count(),
            "winning": winning,
            "hardest": hardest,
        });
        (explored, count_best(&edges, &is_goal))
    }
}

/// How many positions lead to a goal, and the most moves that one needs.
fn look_back(edges: &[Vec<(usize, u64)>], is_goal: &[bool]) -> (usize, u64) {
    let mut parents = vec![Vec::new(); edges.len()];
    for (parent, children) in edges.iter().enumerate() {
        children.iter().for_each(|&(child, _)| parents[child].push(parent));
    }
    let mut queue = is_goal.iter().positions(|&is_goal| is_goal).map(|goal| (goal, 0)).collect_vec();
    let (mut is_met, mut front) = (is_goal.to_vec(), 0);
    while let Some(&(id, moves)) = queue.get(front) {
        front += 1;
        for &parent in &parents[id] {
            if !std::mem::replace(&mut is_met[parent], true) {
                queue.push((parent, moves + 1));
            }
        }
    }
    (queue.len(), queue[queue.len() - 1].1)
}

/// Dijkstra's algorithm, adding up the paths that tie.
fn count_best(edges: &[Vec<(usize, u64)>], is_goal: &[bool]) -> Value {
    let (mut distances, mut paths) = (vec![(u64::MAX, 0); edges.len()], vec![0u128; edges.len()]);
    (distances[0], paths[0]) = ((0, 0), 1);
    let mut open = BinaryHeap::from([Reverse(((0, 0), 0))]);
    while let Some(Reverse((distance, id))) = open.pop() {
        if is_goal[id] {
            let best = (0..edges.len()).filter(|&id| is_goal[id] && distances[id] == distance);
            let solutions: u128 = best.map(|id| paths[id]).sum();
            return json!({ "cost": distance.0, "moves": distance.1, "solutions": solutions.to_string() });
        }
        if distances[id] < distance {
            continue;
        }
        for &(child, cost) in &edges[id] {
            let there = (distance.0 + cost, distance.1 + 1);
            if there < distances[child] {
                (distances[child], paths[child]) = (there, 0);
                open.push(Reverse((there, child)));
            }
            if there == distances[child] {
                paths[child] += paths[id];
            }
        }
    }
    unreachable!("a game led to the goal")
}

fn distinct(count: usize, cells: usize, rng: &mut Rng) -> Vec<usize> {
    let mut chosen = (0..cells).collect_vec();
    rng.shuffle(&mut chosen);
    chosen[..count].to_vec()
}

/// Jumps round a ring, by three strides. Every move takes a peg away.
fn pegs(rng: &mut Rng) -> Puzzle {
    let cells = rng.usize(17..20);
    let lines =
        [1, 2, rng.usize(3..6)].into_iter().flat_map(|stride| [stride, cells - stride]).cartesian_product(0..cells);
    let jump = |(stride, from): (usize, usize)| {
        let line = [0, 1, 2].map(|steps| (from + steps * stride) % cells);
        Move {
            tests: line.into_iter().zip([1, 1, 0]).collect(),
            writes: line.map(|cell| (cell, cell, 1)).into(),
            cost: 1,
        }
    };
    Puzzle::new(2, (0..cells).map(|cell| u64::from(cell > 0)).collect(), lines.map(jump).collect(), rng)
}

/// Cycles of nine pieces, two of them alike.
fn cycles(rng: &mut Rng) -> Puzzle {
    let cycle = |_| {
        let cells = distinct(rng.usize(2..6), 9, rng).into_iter().circular_tuple_windows();
        Move { tests: Vec::new(), writes: cells.map(|(from, to)| (to, from, 0)).collect(), cost: 1 }
    };
    Puzzle::new(8, (0..9).map(|cell| cell % 8).collect(), (0..5).map(cycle).collect(), rng)
}

/// Tiles that slide into a gap, on a ring with chords. One chord is one way.
fn tiles(rng: &mut Rng) -> Puzzle {
    let mut edges = (0..8).circular_tuple_windows().collect_vec();
    edges.extend([(0, rng.usize(2..7)), (1, rng.usize(3..8))]);
    let slide = |(gap, tile)| Move { tests: vec![(gap, 0)], writes: vec![(gap, tile, 0), (tile, gap, 0)], cost: 1 };
    let both_ways = edges.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    Puzzle::new(8, (0..8).collect(), both_ways.skip(rng.usize(0..2)).map(slide).collect(), rng)
}

/// Dials that turn their neighbours, some only when another shows 0; for half of the seeds at unequal costs.
fn dials(rng: &mut Rng) -> Puzzle {
    let (radix, most_cost) = (rng.u64(5..7), [1, 4][rng.usize(0..2)]);
    let turn = |dial: usize| {
        let tests = if dial < 7 { Vec::new() } else { vec![(rng.usize(0..7), 0)] };
        let writes = [dial % 7, (dial + 1) % 7].map(|cell| (cell, cell, rng.u64(1..radix))).into();
        Move { tests, writes, cost: rng.u64(1..=most_cost) }
    };
    Puzzle::new(radix, vec![0; 7], (0..10).map(turn).collect(), rng)
}

/// Switches on a ring, each of which can be flipped only while one near it is off.
fn switches(rng: &mut Rng) -> Puzzle {
    let (cells, reach) = (rng.usize(16..19), rng.usize(1..3));
    let flip = |(cell, by): (usize, usize)| Move {
        tests: vec![((cell + by) % cells, 0)],
        writes: vec![(cell, cell, 1)],
        cost: 1,
    };
    Puzzle::new(2, vec![0; cells], (0..cells).cartesian_product([reach, cells - reach]).map(flip).collect(), rng)
}

#[test]
#[ignore = "needs a release build, which .ci/run names in SOLVE"]
fn the_release_build_agrees_with_a_brute_force_on_large_spaces() {
    let mut searches = BTreeSet::new();
    for (family, seed) in [pegs, cycles, tiles, dials, switches].into_iter().cartesian_product(0..3) {
        let puzzle = family(&mut Rng::with_seed(seed));
        let (spec, (explored, counted)) = (puzzle.spec(), puzzle.truth());
        let mut ask = |args: &[&str]| {
            let [alone, together] = ["1", "2"].map(|threads| {
                let mut answer = piped(&spec, &[args, &["-", "--json", "--threads", threads]].concat()).exits(0).json();
                let stats = answer.as_object_mut().unwrap().remove("stats").unwrap();
                searches.insert(stats["search"].as_str().unwrap().to_owned());
                answer
            });
            assert_eq!(alone, together, "threads changed {args:?} of\n{spec}");
            alone
        };
        let assert_agrees = |found: &Value, truth: &Value, keys: &[&str]| {
            keys.iter().for_each(|&key| assert_eq!(found[key], truth[key], "{key} of\n{spec}"));
        };
        assert_agrees(&ask(&["explore"]), &explored, &["by_depth", "goals", "dead_ends"]);
        let mut found = ask(&["explore", "--winning", "--hardest"]);
        found["hardest"] = found["hardest"]["moves"].take();
        assert_agrees(&found, &explored, &["by_depth", "goals", "dead_ends", "winning", "hardest"]);
        assert_agrees(&ask(&["count"]), &counted, &["solutions", "moves", "cost"]);
        for search in ["auto", "astar"] {
            let found = ask(&["--search", search]);
            assert_agrees(&found, &counted, &["moves", "cost"]);
            assert_eq!(found["best"], true);
        }
        assert!(ask(&["--any"])["cost"].as_u64() >= counted["cost"].as_u64());
    }
    for search in ["bfs", "bidirectional", "astar", "sweep", "cosets"] {
        assert!(searches.contains(search), "no space was large enough for {search}: {searches:?}");
    }
}
