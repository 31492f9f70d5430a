use itertools::Itertools;

use super::*;
use crate::Spec;
use crate::model::{AtGoal, Goal, Objective, Solution, Term, Value};
use crate::testing::random::random_spec;

fn model(path: &str, sets: &[(&str, &str)]) -> Model {
    let spec = sets
        .iter()
        .fold(Spec::open(format!("puzzles/{path}.toml")).unwrap(), |spec, (key, value)| spec.set(key, value));
    spec.compile().unwrap().model().clone()
}

fn play(model: &Model, text: &str) -> Result<Position, String> {
    let played = Notation::new(model).play(&lines(text), Purpose::Scramble, &mut |_, _| true);
    played.map(|played| played.position).map_err(|fault| format!("{}; {}", fault.message, fault.help))
}

/// Each of `ways` leads where the moves with these `names` do.
#[track_caller]
fn all_mean(model: &Model, names: &[&str], ways: &[&str]) {
    let end = names.iter().fold(model.start.clone(), |position, name| {
        model.steps(&position).find(|step| model.instance_name(step.instance) == *name).expect(name).position
    });
    for way in ways {
        assert_eq!(play(model, way).map(|end| position_line(model, &end)), Ok(position_line(model, &end)), "{way}");
    }
}

#[track_caller]
fn refuses(model: &Model, text: &str, why: &str) {
    let said = play(model, text).expect_err(text);
    assert!(said.contains(why), "{text}: {said}");
}

#[test]
fn a_walk_is_read_by_its_directions() {
    let sokoban = model("mazes/sokoban", &[("start.map", "#######\n#@ $ .#\n#     #\n#######")]);
    let names = ["walk b2 c2", "push c2 d2 e2", "walk d2 d3", "walk d3 c3", "walk c3 b3"];
    let ways =
        ["rRdll", "RRDLL", "2rd2l", "R2 D L2", "r r\nd\nl l", "right, right, down, left x2", "east 2; south; west 2"];
    all_mean(&sokoban, &names, &ways);
    all_mean(
        &sokoban,
        &names,
        &["EESWW", "b2-c2-d2-d3-c3-b3", "1. walk right 2. push right 3. go down 4. left 5. left"],
    );
    refuses(&sokoban, "rru", "move 3, `u`, is illegal: no move goes north here");
    refuses(&sokoban, "rRdxll", "move 4, `x`, is no move");
    refuses(&sokoban, "left 2", "no move goes west");
    refuses(&sokoban, "b2", "could mean more than one move; write `walk b2 c2` or `walk b2 b3`");
}

#[test]
fn tiles_are_read_by_their_numbers_cells_or_positions() {
    let names = ["slide b2 b3", "slide b1 b2", "slide a1 b1"];
    let ways = [
        "5 6 8",
        "568",
        "5-6-8",
        "tile 5\ntile 6\ntile 8",
        "5 down 6 down 8 right",
        "DDR",
        "b2-b3 b1-b2 a1-b1",
        "b2 b1 a1",
    ];
    let eight = model("sliding/eight", &[]);
    all_mean(&eight, &names, &ways);
    let boards = "8 6 7\n2 5 4\n3 0 1\n\n8 6 7\n2 0 4\n3 5 1\n\n8 _ 7\n2 6 4\n3 5 1\n\n. 8 7\n2 6 4\n3 5 1";
    all_mean(
        &eight,
        &names,
        &[boards, "867204351 807264351 087264351", "[[8,6,7],[2,0,4],[3,5,1]], 807264351 -> 087264351"],
    );
    refuses(&eight, "5 7", "move 2, `7`, is illegal");
    refuses(&eight, "867204351\n087264351", "no move leads to this position from 8 6 7 / 2 . 4 / 3 5 1");
    // Cell 5 holds tile 4, and cell 4 holds tile 5.
    let numbered = model("sliding/eight", &[("board.labels", "numbers")]);
    all_mean(&numbered, &["slide 4 7", "slide 5 4"], &["5 4", "4-7 5-4", "slide 4 7 slide 5 4"]);
}

#[test]
fn jumps_are_read_by_their_ends() {
    let teaser = model("teaser", &[]);
    let ways = [
        "3-0 5-3 0-5",
        "3 0\n5 3\n0 5",
        "(3, 0), (5, 3), (0, 5)",
        "3->0; 5 → 3; from 0 over 2 to 5",
        "3 1 0 5 4 3 0 2 5",
    ];
    all_mean(&teaser, &["jump 3 1 0", "jump 5 4 3", "jump 0 2 5"], &ways);
    all_mean(&teaser, &["jump 3 1 0", "jump 5 4 3", "jump 6 3 1", "jump 14 9 5"], &["3-0, 5-3, 6-1, 14-5"]);
    all_mean(&teaser, &["jump 5 2 0", "jump 3 4 5", "jump 0 1 3"], &["5-0 3-5 0-3", "NW E SW"]);
    refuses(&teaser, "3-5", "move 1, `3-5`, is illegal");
    refuses(&teaser, "3 0\n5 12", "move 2, `5 12`, is illegal");
    refuses(&teaser, "jump 3 2 0", "move 1, `jump 3 2 0`");
    refuses(&teaser, "0", "could mean more than one move");
}

#[test]
fn turns_are_read_as_cubers_write_them() {
    let ways = ["R U2 F'", "RU2F'", "r u2' f’", "R 1 U 2 F -1", "R1, U2, F-1", "Solution: R U2 F'"];
    let cube = model("twisting/pocket-cube", &[]);
    all_mean(&cube, &["R 1", "U 2", "F -1"], &ways);
    refuses(&cube, "R B", "move 2, `B`, is no move");
}

#[test]
fn only_what_is_surely_a_turn_is_captioned_as_one() {
    let captions = |moves: &str| {
        let spec = format!("board = {{ shape = 'line', size = 5 }}\npieces.peg = 'o'\nstart.peg = 0\nmoves.{moves}");
        let puzzle = spec.parse::<Spec>().unwrap().compile().unwrap();
        puzzle.model().instance_ids().filter_map(|id| turn_caption(puzzle.model(), id)).join(" ")
    };
    assert_eq!(captions("R = 'for k in [1, 2, -2, -1] do rotate(cells, k)'"), "R R2 R2' R'");
    assert_eq!(captions("go = 'for k in [1, -1] do rotate(cells, k)'"), "");
    assert_eq!(captions("R = 'for k in 1..3 do swap(@0, cells[k])'"), "");
}

#[test]
fn a_position_on_one_line_keeps_its_gaps_and_reads_back() {
    let sokoban = model("mazes/sokoban", &[("start.map", "#######\n#@ #$.#\n#     #\n#######")]);
    assert_eq!(position_line(&sokoban, &sokoban.start), "@.#$./.....");
    all_mean(&sokoban, &["walk b2 c2"], &["@.#$./.....\n.@#$./....."]);
}

#[test]
fn a_block_slides_as_many_steps_as_it_is_given() {
    let rush = model("sliding/rush-hour", &[("start.map", "oooooooooooLAAoooLoooooooooooooooooo")]);
    let ways = ["drive L south 2, drive A east 3", "L down 2 A right 3", "LD2 AR3", "drive L south x2 A e A e A e"];
    all_mean(&rush, &["drive L south", "drive L south", "drive A east", "drive A east", "drive A east"], &ways);
    refuses(&rush, "A right 4", "step 4, `A right 4`, is illegal");
}

#[test]
fn jugs_and_discs_are_read_by_name_on_one_line_or_by_their_values() {
    let jugs = model("jugs", &[]);
    let ways = [
        "fill large pour large small",
        "Step 1: Fill the large jug\nStep 2: pour large to small.",
        "- fill large -> (0, 5)\n- large-small -> (3, 2)",
        "(0, 0) -> (0, 5) -> (3, 2)",
        "Start: 0 0\n1) 0,5\n2) 3,2",
    ];
    all_mean(&jugs, &["fill large", "pour large small"], &ways);
    refuses(&jugs, "(0, 0) (0, 5) (3, 3)", "no move leads to this position from (0, 5)");
    refuses(&jugs, "fill", "write `fill small` or `fill large`");
    all_mean(
        &model("stacks/hanoi", &[]),
        &["move disc[0] B", "move disc[1] C"],
        &["A-B A-C", "disc 0 to B disc 1 to C"],
    );
}

#[test]
fn a_brief_solution_reads_back_as_the_same_moves() {
    let (mut written, mut shortened) = (0, 0);
    for seed in 0..150 {
        let spec = random_spec(seed);
        let mut model = spec.parse::<Spec>().unwrap().compile().unwrap().model().clone();
        let (mut random, mut solution) = (fastrand::Rng::with_seed(seed), Solution::new(model.start.clone()));
        let (mut seen, mut names) = (vec![model.start.clone()], Vec::new());
        while seen.len() < 8
            && let Some(made) = random.choice(model.moves(&seen[seen.len() - 1], AtGoal::PlayOn))
        {
            solution.push(&made.steps, made.cost);
            names.extend(made.steps.iter().map(|&id| model.instance_name(id)));
            seen.push(made.position);
        }
        // A goal that holds anywhere, and an objective that lets play go on through it.
        let (when, term) = (Term::TRUE, Term::Const(Value::Number(0)));
        let objective = Some(Objective { term, maximize: true, text: String::new() });
        model.goal = Some(Goal { placed: Vec::new(), when, when_text: None, objective });
        let brief = Notation::new(&model).brief(&solution);
        for text in [&brief, &names.join(" "), &seen.iter().map(|it| position_line(&model, it)).join("\n")] {
            assert_eq!(play(&model, text).as_ref(), Ok(&seen[seen.len() - 1]), "{text}\n{spec}");
        }
        written += usize::from(!names.is_empty());
        shortened += usize::from(brief.len() < names.join(" ").len());
    }
    assert!(2 * shortened > written && written > 100, "{shortened} of {written}");
}
