//! Twisty puzzles of their ordinary size: published orders, proofs, and solutions by phases.

use serde_json::json;

use crate::cli::{Folder, Run, solve};

fn run(command: &[&str], file: &str, options: &[&str]) -> Run {
    let path = format!("{}/{file}.toml", env!("CARGO_MANIFEST_DIR"));
    solve(&[command, &[path.as_str()], options].concat())
}

const CUBE: &str = "puzzles/twisting/cube";

#[test]
fn groups_have_their_published_orders() {
    let has_order = |file, options: &[&str], order: &str| {
        let shown = run(&["show", "--table"], file, options).exits(0).stdout.replace(',', "");
        assert!(shown.split_whitespace().any(|word| word == order), "{file}");
    };
    has_order(CUBE, &[], "43252003274489856000");
    has_order("puzzles/twisting/skewb", &[], "3149280");
    has_order("puzzles/twisting/pyraminx", &[], "75582720");
    has_order(
        "puzzles/twisting/megaminx",
        &[],
        "100669616553523347122516032313645505168688116411019768627200000000000",
    );
    has_order("benches/specs/cube-4x4x4", &["--case", "1"], "707195371192426622240452051915172831683411968000000000");
    // 38!
    has_order("benches/specs/hungarian-rings-38", &["--case", "1"], "523022617466601111760007224100074291200000000");
}

#[test]
fn a_cube_that_was_taken_apart_has_its_classic_proof() {
    let proof = |case| run(&[], CUBE, &["--case", case, "--json"]).exits(1).json()["proof"].clone();
    for (case, slots) in [("a twisted corner", 8), ("a flipped edge", 12)] {
        let proof = proof(case);
        assert_eq!((&proof["kind"], proof["slots"].as_array().unwrap().len()), (&json!("twists"), slots));
    }
    let exchanged = proof("two edges exchanged");
    assert_eq!((&exchanged["kind"], &exchanged["needed"]), (&json!("exchanges"), &json!(1)));
    let mirrored = proof("two stickers exchanged");
    assert_eq!((&mirrored["kind"], &mirrored["ways"]), (&json!("placing"), &json!(24)));
}

#[test]
fn two_faces_cannot_bring_the_corners_into_every_order() {
    let two_faces = ["F", "D", "L", "B"].map(|face| format!("--set=moves.{face}=false"));
    let three_corners = "--set=start.map=UUUUUUUUU LRFRRRRRR FFBFFFFFF DDDDDDDDD BLLLLLLLL RBRBBBBBB";
    let options = [&two_faces.each_ref().map(String::as_str)[..], &[three_corners, "--json"]].concat();
    let answer = run(&[], CUBE, &options).exits(1).json();
    assert!(answer["proof"]["kind"] == "placing" && answer["proof"]["ways"].as_u64() > Some(24), "{answer}");
}

#[test]
fn any_solution_of_a_large_puzzle_is_short() {
    let spec = "board = { shape = 'grid', size = 4 }\npieces.tile.numbers = '1..16'\n\
                start.map = [11, 5, 16, 2, 9, 14, 7, 1, 13, 4, 10, 15, 6, 12, 3, 8]\n\
                goal.when = 'all(c == c.index + 1 for c in cells)'\n\
                moves.shift = 'for line in rows + cols, way in [1, -1] do rotate(line, way)'";
    let answer = Folder::new().piped(spec, &["-", "--any", "--json"]).exits(0).json();
    assert!(answer["stats"]["search"] == "phases" && answer["moves"].as_u64() <= Some(20), "{answer}");
}

#[test]
fn a_double_turn_of_a_pentagon_has_two_ways() {
    let moves = run(&[], "puzzles/twisting/megaminx", &["--set", "start.moves=BR2' U2", "--format", "moves"]);
    assert_eq!(moves.exits(0).stdout, "U2' BR2\n");
}
