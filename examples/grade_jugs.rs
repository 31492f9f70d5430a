//! Makes up water-jug puzzles and grades them, as a designer who wants a set of levels would.
//!
//! Run it with `cargo run --release --example grade_jugs`.

use std::cmp::Reverse;
use std::time::Duration;

use puzzlespec::{ExploreOptions, Limits, Spec};

const RULES: &str = r#"
params.target = 1
jugs = { small = 1, large = 2 }
goal.when = "target in jugs"

[moves]
fill = "for j in jugs do j = j.capacity"
empty = "for j in jugs do j = 0"
pour = "for a, b in jugs let n = min(a, b.capacity - b) do a -= n, b += n"
"#;

struct Level {
    name: String,
    moves: u64,
    positions: u64,
}

fn main() -> miette::Result<()> {
    let rules: Spec = RULES.parse()?;
    let limits = Limits { time: Some(Duration::from_secs(5)), ..Limits::default() };

    let (mut levels, mut tried) = (Vec::new(), 0);
    for (small, large) in (3..=12).flat_map(|large| (2..large).map(move |small| (small, large))) {
        let jugs = rules.set("jugs.small", small).set("jugs.large", large);
        for target in 1..large {
            tried += 1;
            let puzzle = jugs.set("target", target).compile()?;
            let count = puzzle.count(&limits).result?;
            // A good level has one best solution.
            if let Some((moves, _cost)) = count.best.filter(|_| count.solutions == 1u32.into()) {
                let positions = puzzle.explore(ExploreOptions::default(), &limits).result?.positions();
                levels.push(Level {
                    name: format!("measure {target} with jugs of {small} and {large}"),
                    moves,
                    positions,
                });
            }
        }
    }

    println!("{} of {tried} variants have exactly one best solution.", levels.len());
    levels.sort_by_key(|level| Reverse(level.moves));
    for (grade, moves) in [("easy", 4..=6), ("medium", 7..=12), ("hard", 13..=u64::MAX)] {
        println!("\n{grade}");
        for level in levels.iter().filter(|level| moves.contains(&level.moves)).take(3) {
            println!("  {}: {} moves, among {} positions", level.name, level.moves, level.positions);
        }
    }
    Ok(())
}
