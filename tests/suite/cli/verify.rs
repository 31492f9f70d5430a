//! `solve verify`.

use serde_json::json;

use super::{Folder, JUGS, Run, STAIRS, TEASER, piped, solve};

const SIX_MOVES: &str = "fill large\npour large small\nempty small\npour large small\nfill large\npour large small\n";

fn jugs(moves: &str) -> Run {
    piped(moves, &["verify", JUGS, "-"])
}

#[test]
fn a_typed_list_is_read_however_it_was_typed() {
    let numbered: String = SIX_MOVES.lines().zip(1..).map(|(line, n)| format!("  {n}. {line}\n\n")).collect();
    let said = SIX_MOVES.replace("large small", "large into small");
    let saved = format!("\u{feff}# my try\r\n{}", SIX_MOVES.replace('\n', " \r\n"));
    for moves in [SIX_MOVES, &numbered, &said, &saved, &SIX_MOVES.to_uppercase(), &SIX_MOVES.replace('\n', ", ")] {
        jugs(moves).exits(0).prints("A valid solution, of 6 moves.");
    }
}

#[test]
fn what_solve_prints_is_accepted_in_every_form() {
    for flags in [
        &[][..],
        &["--json"],
        &["--color", "always"],
        &["--format", "moves"],
        &["--all", "--limit", "3"],
        &["--all", "--limit", "3", "--json"],
        &["--search", "dfs", "--trace"],
    ] {
        for spec in [TEASER, JUGS] {
            piped(&solve(&[&[spec], flags].concat()).exits(0).stdout, &["verify", spec, "-"]).exits(0);
        }
    }
    let rows = solve(&[TEASER, "--each", "hole=3..4", "--json"]).stdout;
    assert_eq!(piped(&rows, &["verify", TEASER, "-", "--json"]).exits(0).column("/set/hole"), json!([3, 4]));
    assert_eq!(piped(&rows, &["verify", TEASER, "-", "--json", "--shard", "2/2"]).column("/set/hole"), json!([4]));
}

#[test]
fn the_first_illegal_move_is_pointed_at_with_the_reason() {
    let teaser = |moves| piped(moves, &["verify", TEASER, "-"]).exits(1);
    teaser("jump 3 1 0\njump 13 8 4")
        .complains("move 2, `jump 13 8 4`, is illegal: cell 4 is not empty")
        .complains("<stdin>:2:1");
    teaser("jump 0 1 3").complains("cell 0 is empty, and the move needs peg there");
    jugs("empty small").exits(1).complains("it would change nothing");
    let folder = Folder::new().with("stairs.toml", format!("{STAIRS}forbid.'a loose step' = 'at == 1'"));
    let stairs = |moves| folder.piped(moves, &["verify", "stairs.toml", "-"]).exits(1);
    stairs("climb 1").complains("a forbidden position: a loose step");
    stairs("climb 2\nclimb 1\nclimb 2").complains("at cannot hold 5");
}

#[test]
fn a_mistyped_move_gets_the_nearest_legal_ones() {
    jugs("fil larg").exits(1).complains("is no move of this puzzle").complains("are `fill large` and `fill small`");
    let answer = piped("fill large\n  poor large small", &["verify", JUGS, "-", "--json"]).exits(1).json();
    assert_eq!(
        [&answer["status"], &answer["diagnostics"][0]["line"], &answer["diagnostics"][0]["column"]],
        [&json!("failed"), &json!(2), &json!(3)]
    );
}

#[test]
fn a_solution_ends_at_its_first_goal_and_not_before() {
    jugs("fill large").exits(1).complains("after 1 move, the goal is not reached");
    jugs("").exits(1);
    jugs(&format!("{SIX_MOVES}empty small")).exits(1).complains("comes after the goal");
    jugs(&solve(&[JUGS, "--set", "target=9"]).stdout).exits(1).complains("holds no solution");
    jugs(&solve(&[JUGS, "--set", "target=9", "--format", "moves"]).stdout).exits(1).complains("holds no solution");
    jugs("{\"steps\": [").exits(2).complains("not the JSON of a solution");
}

#[test]
fn best_fails_a_solution_that_can_be_beaten() {
    let roundabout = format!("fill small\nempty small\n{SIX_MOVES}");
    jugs(&roundabout).exits(0);
    piped(&roundabout, &["verify", JUGS, "-", "--best"]).exits(1).complains("has 8 moves, but there is one of 6 moves");
    piped(SIX_MOVES, &["verify", JUGS, "-", "--best"]).exits(0).prints("the best possible");
}

#[test]
fn steps_by_one_piece_are_one_move_however_they_are_written() {
    let chains = ["--case", "fewest chains of jumps"];
    let printed = solve(&[&[TEASER], &chains[..]].concat()).stdout;
    let steps = printed.lines().filter_map(|line| Some(line[line.find(". jump")? + 2..].replace(", ", "\n") + "\n"));
    piped(&steps.collect::<String>(), &[&["verify", TEASER, "-", "--best"], &chains[..]].concat())
        .exits(0)
        .prints("of 9 moves");
}

#[test]
fn two_moves_that_are_said_alike_must_be_told_apart() {
    let folder = Folder::new().with("stairs.toml", STAIRS.replace("at += n", "at += n say 'up, and on'"));
    let verify = |moves: &str| folder.piped(moves, &["verify", "stairs.toml", "-"]);
    verify("down").exits(1).complains("are `climb 1` and `climb 2`");
    verify("up, and on").exits(1).complains("write `climb 1` or `climb 2`");
    verify(&folder.solve(&["stairs.toml"]).stdout).exits(0);
    verify(&folder.solve(&["stairs.toml", "--all"]).stdout).exits(0);
}

#[test]
fn moves_that_are_said_alike_are_refused_and_offered_in_those_words() {
    let spec = r#"
        board = { shape = "line", size = 4 }
        pieces.ball = "o"
        start.ball = 0
        goal.ball = 3
        moves.roll = "for c in cells, d in directions if c == ball do swap(c, c + d) say 'tilt {d}'"
        forbid."the trap" = "@2 == ball"
    "#;
    let folder = Folder::new().with("tilt.toml", spec);
    let verify = |moves: &str| folder.piped(moves, &["verify", "tilt.toml", "-", "--json"]).exits(1);
    verify("tilt west").prints("is illegal: no `tilt west` applies here").prints("is `tilt east`");
    verify("tilt east, tilt east").prints("is illegal: it leads to a forbidden position: the trap");
}

#[test]
fn every_solution_in_a_file_is_judged() {
    let good = solve(&[JUGS]).stdout;
    let bad = good.replace("2. pour large into small [pour large small]", "2. fill large");
    let statuses = |moves: &str| piped(moves, &["verify", JUGS, "-", "--json"]).column("/status");
    assert_eq!(statuses(&format!("{bad}\u{feff}{good}")), json!(["failed", "valid"]));
    let numbered: String = SIX_MOVES.lines().zip(1..).map(|(line, n)| format!("{n}. {line}\n")).collect();
    assert_eq!(statuses(&format!("1. fill small\n2. fill large\n\n{numbered}")), json!(["failed", "valid"]));
    assert_eq!(statuses(&format!("{}\nfill small", SIX_MOVES.replace('\n', " "))), json!(["valid", "failed"]));
}

#[test]
fn any_kind_of_space_is_a_space() {
    for space in ["\u{a0}", "\u{202f}", "\u{2003}"] {
        jugs(&solve(&[JUGS]).stdout.replace(' ', space)).exits(0);
        jugs(&format!("1. {SIX_MOVES}").replace(' ', space)).exits(0);
    }
}

#[test]
fn json_brings_its_overlays_unless_the_command_line_or_a_folder_overrules_them() {
    let two = solve(&[JUGS, "--set", "target=2", "--set", "+jugs.third=1", "--json"]).exits(0).stdout;
    jugs(&two).exits(0).prints("target=2, +jugs.third=1: A valid solution, of 2 moves.");
    piped(&two, &["verify", JUGS, "-", "--set", "target=4"]).exits(1);

    let folder = Folder::new().with("in/ann.txt", SIX_MOVES).with("in/bob.json", &two).with("in/cy.pdf", "%PDF\0");
    let rows = folder.with("in/.notes", "").solve(&["verify", JUGS, "in", "--best", "--format", "csv"]).exits(2).csv();
    let marks: Vec<String> = rows.iter().map(|row| format!("{} {} {}", row[2], row[3], row[6])).collect();
    assert_eq!(marks, ["status moves best", "valid 6 true", "failed  ", "invalid  "]);
}

#[test]
fn moves_on_one_line_are_read_back_for_every_case() {
    let cases = "template = true\n[[cases]]\nname = 'low: 3'\nparams.top = 3\n[[cases]]\nname = 'high'\nparams.top = 6";
    let folder = Folder::new().with("stairs.toml", format!("name = 'Stairs'\n{STAIRS}{cases}"));
    assert_eq!(folder.solve(&["stairs.toml", "--format", "moves"]).exits(0).stdout, "# low: 3\n1 2\n# high\n2 2 2\n");
    for flags in [&["--all", "--format", "moves"][..], &["--all"]] {
        let listed = folder.solve(&[&["stairs.toml"], flags].concat()).stdout;
        let run = folder.piped(&listed, &["verify", "stairs.toml", "-", "--best", "--json"]).exits(0);
        assert_eq!(run.column("/case"), json!(["low: 3", "low: 3", "high"]));
    }
}

#[test]
fn a_long_slide_is_one_step_with_a_count() {
    let spec = "metric = 'piece'\nboard = { shape = 'grid', blocks = true }\nstart.map = 'AA...'\ngoal.A = 'd1'\n";
    let folder =
        Folder::new().with("a.toml", format!("{spec}moves.drive = 'for b in blocks, d in b.axis do slide(b, d)'"));
    let printed = folder.solve(&["a.toml"]).prints("1. drive A east 3\n").stdout;
    for moves in [&*printed, "drive A east, drive A east, drive A east"] {
        folder.piped(moves, &["verify", "a.toml", "-"]).exits(0).prints("of 1 move.");
    }
}

#[test]
fn a_start_is_scrambled_by_moves_as_verify_reads_them() {
    let start = |moves: &str| solve(&["show", JUGS, "--json", "--set", &format!("start.moves={moves}")]);
    assert_eq!(start("fill large pour large small").exits(0).json()["start"], json!({"small": 3, "large": 2}));
    let past_the_goal = format!("{SIX_MOVES}empty large");
    assert_eq!(start(&past_the_goal).exits(0).json()["start"], json!({"small": 3, "large": 0}));
    let error = start(r#""fill\u0020large, empty small""#).exits(2).json()["diagnostics"][0].take();
    assert_eq!(
        [&error["code"], &error["column"], &error["end_column"]],
        [&json!("solve::illegal_move"), &json!(31), &json!(42)]
    );
    start("3").exits(2).prints("in one string");

    let counter = piped("vars.moves = '0..3'\nstart.moves = 2\nmoves.up = 'moves += 1'", &["show", "-", "--json"]);
    assert_eq!(counter.exits(0).json()["start"], json!({"moves": 2}));
}

#[test]
fn a_solution_is_scored_and_may_pass_through_goals() {
    let spec = STAIRS.replace("goal.at = \"top\"", "goal = { when = 'at >= 2', maximize = 'at % 4' }");
    let folder = Folder::new().with("a.toml", spec);
    let verify = |moves| folder.piped(moves, &["verify", "a.toml", "-", "--best", "--json"]);
    assert_eq!(verify("climb 2, climb 1").exits(0).json()["score"], 3);
    verify("climb 2").exits(1).prints("1 move, with a score of 2, but there is one of 2 moves, with a score of 3");
}

#[test]
fn a_move_that_never_settles_is_illegal() {
    let spec = format!("{STAIRS}moves.spin = 'at = 1 then turn'\nrules.turn = 'at = 3 - at then turn'");
    Folder::new().with("a.toml", spec).piped("spin", &["verify", "a.toml", "-"]).exits(1).complains("it never settles");
}
