//! Blocks of one shape are one position however they are lettered, so no rule may tell them apart.

use puzzlespec::{Code, Limits, SolveOptions, Spec, Verdict};

fn spec(more: &str) -> Spec {
    format!("board = {{ shape = 'grid', blocks = true }}\nstart.map = ['A.B', '...']\n{more}").parse().unwrap()
}

#[test]
fn a_block_cannot_be_picked_by_its_place() {
    for picked in ["blocks[1..1]", "subsets(blocks, 1)[1]"] {
        let spec = spec(&format!("moves.slide = 'for b in {picked} do slide(b, south)'"));
        assert_eq!(spec.compile().err().map(|errors| errors[0].code()), Some(Code::BadBlock), "{picked}");
    }
}

#[test]
fn a_slide_that_goes_nowhere_still_has_its_other_effects() {
    for (metric, moves) in [("step", 3), ("piece", 1)] {
        let rules = r#"
            vars.taps = "0..2"
            goal.when = "taps == 2 and c2 != empty"
            moves.slide = "for b in blocks do slide(b, south)"
            moves.tap = "for b in blocks do slide(b, 0 * east), taps += 1"
        "#;
        let puzzle = spec(rules).set("metric", metric).compile().unwrap();
        let verdict = puzzle.solve(SolveOptions::default(), &Limits::default()).result.unwrap();
        assert!(matches!(verdict, Verdict::Solved { solution, best: true } if solution.moves() == moves), "{metric}");
    }
}
