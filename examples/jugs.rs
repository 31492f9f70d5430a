//! The water jugs without a spec: a state type, a goal test and a successor function.
//!
//! Run it with `cargo run --example jugs`.

use puzzlespec::engine::Problem;
use puzzlespec::{Limits, Stopped};

/// The litres in each of two jugs.
pub type Jugs = [u32; 2];

/// Two empty jugs of these capacities, one of which must come to hold `target` litres.
pub fn problem(capacities: Jugs, target: u32) -> Problem<'static, Jugs> {
    let [first, second] = capacities;
    let successors = move |&[a, b]: &Jugs| {
        let (there, back) = (a.min(second - b), b.min(first - a));
        // Fill either, empty either, or pour one into the other. A move that changes nothing does no harm.
        [[first, b], [a, second], [0, b], [a, 0], [a - there, b + there], [a + back, b - back]]
    };
    Problem::new([0, 0], move |jugs| jugs.contains(&target), successors)
}

/// What each search finds, a line each.
pub fn report(capacities: Jugs, target: u32) -> Result<String, Stopped> {
    let (problem, limits) = (problem(capacities, target), Limits::default());
    // At least one more move is needed wherever no jug holds the target.
    let estimate = |jugs: &Jugs| u64::from(!jugs.contains(&target));
    let mut text = String::new();
    for answer in [problem.depth_first(&limits), problem.breadth_first(&limits), problem.a_star(estimate, &limits)] {
        let found = match answer.result? {
            Some(path) => format!("{} moves, {:?}", path.moves(), path.states),
            None => "no solution".into(),
        };
        text += &format!("{}, {} expanded: {found}\n", answer.stats.search, answer.stats.expanded);
    }
    Ok(text)
}

#[cfg(not(test))]
fn main() -> Result<(), Stopped> {
    print!("4 litres from jugs of 3 and 5\n{}", report([3, 5], 4)?);
    print!("5 litres from jugs of 2 and 6\n{}", report([2, 6], 5)?);
    Ok(())
}
