//! Proofs of impossibility, and answers by algebra: spec in, answer out.

use puzzlespec::{BigUint, Limits, Reason, SolveOptions, Spec, Verdict};
use serde_json::{Value, json};

use crate::cli::{Folder, solve};

fn path(name: &str) -> String {
    format!("{}/puzzles/{name}.toml", env!("CARGO_MANIFEST_DIR"))
}

/// The JSON of a catalogue puzzle's proof, found with next to no search.
#[track_caller]
fn proof(name: &str, options: &[&str]) -> Value {
    let answer =
        solve(&[&[path(name).as_str(), "--json", "--node-limit", "1000000"], options].concat()).exits(1).json();
    // An exact cover goes through four nodes in the time of another search's one.
    let most = if name.starts_with("placements") { 1 << 18 } else { 1 << 16 };
    assert!(answer["proof"].is_object() && answer["stats"]["expanded"].as_u64() < Some(most), "{answer}");
    answer["proof"].clone()
}

/// Drops what a goal places.
fn free_goal(cells: usize) -> String {
    format!("goal.map='{}'", "?".repeat(cells))
}

fn reason(text: &str) -> String {
    let answer = Folder::new().piped(text, &["-", "--json"]).exits(1).json();
    answer["reason"].as_str().unwrap().into()
}

#[test]
fn the_classic_impossibilities_have_their_classic_proofs() {
    let kind = |name, options| {
        let proof = proof(name, options);
        (proof["kind"].as_str().unwrap().to_owned(), proof["modulus"].as_u64(), proof["narrowed"].as_bool().unwrap())
    };
    let is = |kind: &str, modulus| (kind.to_owned(), modulus, false);
    assert_eq!(kind("pegs/french", &[]), is("modular", Some(2)));
    assert_eq!(kind("pegs/english", &["--set", "finish=d3"]), is("modular", Some(2)));
    assert_eq!(kind("sliding/fifteen", &["--case", "14 and 15 exchanged"]), is("parity", None));
    assert_eq!(kind("rings/top-spin", &["--case", "seven counters"]), is("parity", None));
    assert_eq!(kind("switches/lights-out", &["--case", "one corner light"]), is("modular", Some(2)));
    assert_eq!(kind("numbers/million-litres", &[]), is("congruence", None));
    assert_eq!(kind("jugs", &["--case", "an odd target from even jugs"]), is("congruence", None));
    assert_eq!(kind("placements/mutilated-chessboard", &[]), is("invariant", None));
    assert_eq!(kind("numbers/chameleons", &[]), is("modular", Some(3)));
    assert_eq!(kind("numbers/chameleons", &["--set", "herd=[13000, 15000, 17000]"]), is("modular", Some(3)));
}

#[test]
fn a_last_peg_that_may_end_anywhere_needs_three_colours() {
    let anywhere = ["--set", &free_goal(37), "--set", "goal.when=count(peg) == 1"];
    let proof = proof("pegs/french", &anywhere);
    assert_eq!(proof["sums"].as_array().unwrap().len(), 2);
    assert_eq!((&proof["start"], &proof["goals"]), (&json!([0, 0]), &json!([[0, 1], [1, 0], [1, 1]])));
}

#[test]
fn another_spelling_gets_the_same_proof() {
    let effects = "moves.jump=for c in cells, d in directions if c == empty and c + d == peg and c + 2 * d == peg \
                   do c = peg, [c + d, c + 2 * d] = empty";
    let when = ["--set", &free_goal(37), "--set", "goal.when=count(peg) == 1 and d4 == peg"];
    assert_eq!(proof("pegs/french", &[&["--set", effects], &when[..]].concat()), proof("pegs/french", &[]));

    let exchanged = ["--case", "14 and 15 exchanged"];
    let swaps = ["--set", "moves.slide=for a in cells, b in neighbors(a) if b == empty do swap(a, b)"];
    assert_eq!(proof("sliding/fifteen", &[exchanged, swaps].concat()), proof("sliding/fifteen", &exchanged));

    let full = ["--set", &free_goal(62), "--set", "goal.when=count(empty) == 0"];
    assert_eq!(proof("placements/mutilated-chessboard", &full), proof("placements/mutilated-chessboard", &[]));
}

#[test]
fn many_large_jugs_keep_their_common_divisor() {
    let jugs = ["--set", "+jugs={ small = 2100000000, large = 4200000021, third = 63, fourth = 777 }"];
    let proof = proof("numbers/million-litres", &jugs);
    assert!(proof["cells"].as_array().unwrap().iter().map(|cell| &cell["modulus"]).eq([&json!(21); 4]), "{proof}");
}

#[test]
fn tiles_too_many_to_try_one_by_one_still_have_a_parity() {
    let tiles = |first: [u32; 2]| format!("{:?}", first.into_iter().chain(3..400).chain([0]).collect::<Vec<_>>());
    let [start, goal] = [format!("start.map={}", tiles([2, 1])), format!("goal.map={}", tiles([1, 2]))];
    assert_eq!(proof("sliding/eight", &["--set", "board.size=20", "--set", &start, "--set", &goal])["kind"], "parity");
}

#[test]
fn an_army_that_is_too_small_is_stopped_by_a_pagoda_function() {
    let army = "start.map=['.....', '.....', '.....', '.....', 'ooooo', 'ooooo', 'ooooo']";
    let proof = proof("pegs/solitaire-army", &["--set", army, "--set", "goal.peg=c1"]);
    assert!(proof["kind"] == "pagoda" && proof["start"].as_i64() < proof["least_goal"].as_i64(), "{proof}");
}

#[test]
fn a_cell_that_nothing_can_reach_is_named() {
    let text = "vars = { door = ['shut', 'ajar', 'open'], key = [false, true] }\ngoal.door = 'open'\n\
                moves = { push = 'door = ajar', unlock = 'if key do door = open', drop = 'key = false' }";
    assert_eq!(reason(text), "The goal needs door to be open, and no sequence of moves can make it so.");
}

#[test]
fn a_proof_is_drawn_and_worded_in_every_format() {
    let (folder, file) = (Folder::new(), path("placements/mutilated-chessboard"));
    folder.solve(&[&file]).exits(1).prints("-1").prints("No move changes that sum.");
    for name in ["proof.svg", "proof.html"] {
        folder.solve(&[&file, "-o", name]).exits(1);
        assert!(folder.read(name).contains("No move changes that sum.") && folder.read(name).contains(">-1<"));
    }
}

#[test]
fn counting_and_listing_use_the_proof() {
    let french = path("pegs/french");
    let count = solve(&["count", &french, "--json"]).exits(0).json();
    assert_eq!([&count["solutions"], &count["all"], &count["stats"]["search"]], ["0", "0", "proof"]);
    assert_eq!(solve(&[&french, "--all", "--json"]).exits(1).json()["proof"]["kind"], "modular");
    assert_eq!(solve(&[&french, "--max-moves", "5", "--json"]).exits(1).json()["proof"]["kind"], "modular");
}

#[test]
fn a_position_that_play_has_spoilt_gets_a_proof_of_its_own() {
    let puzzle = Spec::open(path("pegs/english")).unwrap().compile().unwrap();
    let mut position = puzzle.start().clone();
    while let Some(next) = puzzle.moves(&position).pop().filter(|next| !puzzle.moves(&next.position).is_empty()) {
        position = next.position;
    }
    let answer = puzzle.solve_from(&position, SolveOptions::default(), &Limits::default());
    assert!(matches!(answer.result, Ok(Verdict::Unsolvable(Reason::Proof(_)))), "{answer:?}");
}

/// The fewest presses that turn off a full board are OEIS A075464.
#[test]
fn lights_out_is_solved_best_at_any_size() {
    let spec = Spec::open(path("switches/lights-out")).unwrap();
    for (size, presses) in [(4, 4), (5, 15), (9, 25), (11, 55), (14, 56), (16, 104), (17, 147), (19, 141), (20, 224)] {
        let answer = spec.set("board.size", size).compile().unwrap().solve(SolveOptions::default(), &Limits::default());
        let Ok(Verdict::Solved { solution, best: true }) = answer.result else { panic!("{answer:?}") };
        assert_eq!((size, solution.moves()), (size, presses));
    }
    // Four sets of 15 presses, each in any order.
    let count = spec.compile().unwrap().count(&Limits::default()).result.unwrap();
    assert_eq!(count.solutions, BigUint::from(4 * (1..=15).product::<u64>()));
}

#[test]
fn a_proof_speaks_of_a_block_by_its_first_cell() {
    let spec = "board = { shape = 'grid', blocks = true }\nstart.map = ['AA..', '..BB', 'CC..']\ngoal.A = 'c1'\n\
                moves.slide = 'for b in blocks, d in [west, south] do slide(b, d)'";
    let text = reason(spec);
    assert!(text.contains("how many cells hold the first cell of A"), "{text}");
}
