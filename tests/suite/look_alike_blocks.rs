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

#[test]
fn look_alike_blocks_keep_their_own_letters() {
    // `A` goes south, so `B` is then the first block in reading order.
    let rules = "goal.when = 'a2 != empty and b1 != empty and c1 == empty and a1 == empty'\n\
                 moves.slide = 'for b in blocks, d in [south, west] do slide(b, d)'";
    let puzzle = spec(rules).compile().unwrap();
    let Verdict::Solved { solution, .. } = puzzle.solve(SolveOptions::default(), &Limits::default()).result.unwrap()
    else {
        panic!("two slides solve it")
    };
    let end = puzzle.replay(&solution).last().unwrap().position;
    assert_eq!(["a2", "b1"].map(|cell| puzzle.value(&end, cell).unwrap()), ["A", "B"]);
}
