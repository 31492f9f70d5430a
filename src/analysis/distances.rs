//! Breadth-first distances in a small graph, such as that of one token's places.

use std::collections::VecDeque;

pub const UNREACHABLE: u16 = u16::MAX;

/// For each of the vertices `0..len`, the fewest edges on a path to one of `ends`. `before` gives the vertices that have
/// an edge to a vertex. No path may be as long as [`UNREACHABLE`].
pub fn distances_to<I: Iterator<Item = usize>>(ends: Vec<usize>, len: usize, before: impl Fn(usize) -> I) -> Vec<u16> {
    let mut distances = vec![UNREACHABLE; len];
    for &end in &ends {
        distances[end] = 0;
    }
    let mut open = VecDeque::from(ends);
    while let Some(vertex) = open.pop_front() {
        for earlier in before(vertex) {
            if distances[earlier] == UNREACHABLE {
                distances[earlier] = distances[vertex] + 1;
                open.push_back(earlier);
            }
        }
    }
    distances
}
