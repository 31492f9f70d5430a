//! Rules and calls, `where`, and objectives: each fine point as a small spec, played on the plain interpreter.

use puzzlespec::diagnostic::Code;

use crate::front::{fails, pointed, start, steps, valid, with_sets};

const COUNTERS: &str = "vars = { x = '0..9', y = '0..9' }\n";
const GRID: &str = "board = { shape = 'grid', size = 3 }\npieces = { r = 'r', b = 'b' }\n";

#[track_caller]
fn played(base: &str, rest: &str) -> Vec<String> {
    steps(&valid(&format!("{base}{rest}")))
}

fn line(map: &str) -> String {
    format!("board.shape = 'line'\npieces = {{ a = 'a', b = 'b' }}\nstart.map = '{map}'\n")
}

#[test]
fn a_call_carries_out_the_first_instance_that_applies_or_nothing() {
    assert_eq!(played(&line("a.a.a"), "moves.m = 'do take'\nrules.take = 'a -> b'"), ["m: b . a . a"]);
    assert_eq!(played(&line("a.a"), "moves.m = '@1 = a then take'\nrules.take = 'b -> a'"), ["m: a a a"]);
    // An instance that changes nothing, or leaves a range, does not apply.
    assert_eq!(played(COUNTERS, "moves.m = 'do set'\nrules.set = 'for n in [0, 10, 4, 5] do x = n'"), ["m: 4 0"]);
}

#[test]
fn matched_cells_go_by_their_numbers_and_directions_by_their_list() {
    let go = |rule: &str| played(&line(".a."), &format!("moves.m = 'do go'\nrules.go = '{rule}'"));
    assert_eq!(go("a empty -> empty a along [east, west]"), ["m: a . ."]);
    assert_eq!(go("for d in [east, west] do a empty -> empty a along d"), ["m: . . a"]);
}

#[test]
fn each_call_is_finished_before_the_next_and_reads_what_the_last_left() {
    let rules = "rules = { inc = 'x += 1 then copy', copy = 'y = x', twice = 'x = 2 * x' }\n";
    assert_eq!(played(COUNTERS, &format!("{rules}moves.m = 'x = 2 then inc then twice'")), ["m: 6 3"]);
    assert_eq!(played(COUNTERS, &format!("{rules}moves.m = 'x = if y == 0 then 1 else 2 then twice'")), ["m: 2 0"]);
    let trailing = "moves.m = \"x = 2 then inc if x == 0 say 'from {x + 0}'\"";
    assert_eq!(played(COUNTERS, &format!("{rules}{trailing}")), ["from 0: 3 3"]);
}

#[test]
fn arguments_fix_the_first_for_names() {
    let call = |call: &str, rule: &str| played(COUNTERS, &format!("moves.m = 'x = 9 then {call}'\nrules.f = '{rule}'"));
    assert_eq!(call("f(3)", "for a in 1..5, b in 1..5 do x = a, y = b"), ["m: 3 1"]);
    assert_eq!(call("f(3, 4)", "for a in 1..5 let c = a + 1 for b in c..5 do x = a, y = b"), ["m: 3 4"]);
    assert_eq!(call("f(3)", "for [a, b] in [[1, 2], [3, 0], [2, 2], [3, 7]] if b > 0 do y = b"), ["m: 9 7"]);
    assert_eq!(call("f(1, 1)", "for a, b in [1, 2, 1] do y = a + b"), ["m: 9 2"]);
    assert_eq!(call("f(2..3)", "for list in [[1, 2], [2, 3]] do y = sum(list)"), ["m: 9 5"]);
    assert_eq!(call("f(y)", "for c in [x, y] do c += 1"), ["m: 9 1"]);
    assert_eq!(call("f(5)", "for n in 0..4000000000 do y = n"), ["m: 9 5"]);
    for lost in ["f(6)", "f(1 / 0)", "f(2, 2)"] {
        assert_eq!(call(lost, "for a, b in 1..5 do y = a"), ["m: 9 0"], "{lost}");
    }
}

#[test]
fn a_place_off_the_board_ends_a_chain_of_calls() {
    let paint = "moves.m = 'do paint(@1)'\nrules.paint = 'for c in cells do c = b then paint(c + east)'";
    assert_eq!(played(&line("a..."), paint), ["m: a b b b"]);
}

#[test]
fn only_the_end_of_a_move_is_judged() {
    let base = format!("{COUNTERS}forbid.one = 'x == 1'\nrules = {{ up = 'x += 1', down = 'x -= 1' }}\n");
    assert_eq!(played(&base, "moves.m = 'do up then up'"), ["m: 2 0"]);
    assert!(played(&base, "moves.m = 'x = 2 then down'").is_empty());
    assert!(played(&base, "moves.m = 'x = 2 then down then down'").is_empty());
}

#[test]
fn a_move_that_never_settles_does_not_apply_and_leaves_the_player_stuck() {
    let spec = format!("{COUNTERS}goal.when = 'stuck'\nmoves.m = 'y = 1 then spin'\n");
    let model = valid(&format!("{spec}rules.spin = 'x = (x + 1) % 7 then spin'")).model;
    assert!(model.is_goal(&model.start));
    // The same position with other calls still to make is no loop.
    let twice = "moves.m = 'y = 1 then flip then flip then flip'\nrules.flip = 'x = 1 - x'";
    assert_eq!(played(COUNTERS, twice), ["m: 1 1"]);
}

#[test]
fn frames_are_the_body_if_it_changed_anything_and_each_instance() {
    let frames = |text: &str| {
        let model = valid(&format!("{COUNTERS}rules.up = 'if x < 3 do x += 1 then up'\nmoves.m = '{text}'")).model;
        let frames = model.frames(&model.start, model.instance_ids().next().unwrap());
        frames.iter().map(|frame| model.value_name(frame.values()[0]).into_owned()).collect::<Vec<_>>()
    };
    assert_eq!(frames("x = 2 then up"), ["2", "3"]);
    assert_eq!(frames("x = 0 then up"), ["1", "2", "3"]);
    assert!(frames("x = 2").is_empty());
}

#[test]
fn a_rule_takes_blocks_as_they_stand_at_the_call() {
    let spec = "board = { shape = 'grid', blocks = true }\nstart.map = ['A.', '..', 'B.']\n\
        moves.m = 'for b in blocks do slide(b, 2 * south + east) then nudge'\n";
    let nudge = "rules.nudge = 'for b in blocks do slide(b, north)'";
    assert_eq!(played(spec, nudge), ["m A: . . B . . A"]);
}

#[test]
fn the_start_is_settled_once_and_forbids_judge_what_is_left() {
    let spec = format!(
        "{}start.then = 'slide_on'\nforbid.first = '@0 == a'\nmoves.m = 'a -> b'\n\
        rules.slide_on = 'a empty -> empty a along east then slide_on'",
        line("a..")
    );
    assert_eq!(start(&valid(&spec)), "0=empty 1=empty 2=a");
    assert_eq!(start(&with_sets(&spec, &["start.map=aa.."]).unwrap()), "0=empty 1=empty 2=a 3=a");
    for set in ["start.then=false", "start.map=aaa"] {
        assert_eq!(with_sets(&spec, &[set]).err().unwrap()[0].code(), Code::ForbiddenStart, "{set}");
    }
}

#[test]
fn a_call_that_cannot_be_made_is_refused() {
    for (text, code, at) in [
        ("x = 1 then f(x + 1)", Code::NotConstant, "x + 1"),
        ("x = 1 then f(x)", Code::WrongKind, "x"),
        ("x = 1 then f([1])", Code::WrongKind, "[1]"),
        ("x = 1 then g(1)", Code::WrongKind, "1"),
        ("x = 1 then f(1, 2)", Code::Arguments, "f(1, 2)"),
        ("x = 1 then swap(x, y)", Code::BadCall, "swap(x, y)"),
        ("x = 1 then f, y = 1", Code::BadCall, "y = 1"),
        ("f(1), y = 1", Code::BadCall, "f(1)"),
        ("x = 1 cost 2 then f", Code::BadCall, "then f"),
        ("x = 1 then m", Code::UnknownName, "m"),
        ("x = 1 then", Code::Syntax, "then"),
    ] {
        let rules = "rules = { f = 'for n in 1..2 do y = n', g = 'for c in [x, y] do c = 1' }";
        fails(&format!("{COUNTERS}{rules}\nmoves.m = '{text}'"), code, at);
    }
    let with_rules = |rules: &str| format!("{COUNTERS}moves.m = 'x = 1 then f'\nrules = {{ {rules} }}");
    fails(&with_rules("f = 'do g', g = 'y = 1'"), Code::BadCall, "g");
    fails(&with_rules("f = 'y = 1 then g then h', g = 'y = 2 then f', h = 'y = 3'"), Code::BadCall, "g");
    fails(&with_rules("f = 'y = 1', swap = 'y = 2'"), Code::BadName, "swap");
    let stepping = format!("metric = 'piece'\n{}rules.f = 'a -> b'\n", line("a."));
    fails(&format!("{stepping}moves.m = 'a empty -> empty a then f'"), Code::PieceMetric, "f");
}

#[test]
fn a_rule_is_dead_only_if_it_is_so_for_every_argument() {
    let spec = |rule: &str| format!("{COUNTERS}moves.m = 'x = 1 then f(1)'\nrules.f = '{rule}'");
    assert_eq!(pointed(&spec("for n in 1..2 if x > 10 - n do y = n")), []);
    fails(&spec("for n in 1..2 if x > 10 + n do y = n"), Code::DeadRule, "f");
    // The body of this move changes nothing, and only a rule puts `b`.
    assert_eq!(pointed(&format!("{}moves.m = 'a -> _ then f'\nrules.f = 'a -> b'", line("a."))), []);
}

#[test]
fn where_gives_the_first_holder_in_reading_order() {
    let holds = |condition: &str| {
        let model = valid(&format!("{GRID}start.map = ['...', '..r', 'r..']\ngoal.when = '{condition}'")).model;
        model.is_goal(&model.start)
    };
    assert!(holds("where(r).row == 1 and where(r).col == 2 and where(piece).index == 5 and where(empty).col == 0"));
    assert!(!holds("where(b).row >= 0") && !holds("not where(b).row >= 0"));
    fails(&format!("{GRID}goal.when = 'where(r) is a1'"), Code::NotConstant, "where(r)");
    fails(&format!("{GRID}goal.when = 'where(true).row == 1'"), Code::WrongKind, "true");
}

#[test]
fn a_goal_where_the_score_has_no_value_is_no_goal() {
    let spec = format!("{COUNTERS}moves.m = 'x += 1'\ngoal.minimize = '-6 / x'");
    let model = valid(&spec).model;
    let next = model.steps(&model.start).next().unwrap().position;
    assert!(!model.is_goal(&model.start) && model.is_goal(&next));
    assert_eq!(model.score(&next), Some(-6));
}

#[test]
fn an_overlay_replaces_or_removes_an_objective_and_a_new_map_keeps_it() {
    let spec = format!("{}moves.m = 'a -> b'\ngoal.minimize = 'count(a)'", line("a."));
    let objective = |set: &str| {
        let model = with_sets(&spec, &[set]).unwrap().model;
        model.objective().map(|objective| (objective.maximize, objective.text.clone()))
    };
    assert_eq!(objective("goal.maximize=count(b)"), Some((true, "count(b)".into())));
    assert_eq!(objective("goal.map=b?"), Some((false, "count(a)".into())));
    assert_eq!(objective("goal.minimize=false"), None);
    fails(&format!("{spec}\ngoal.maximize = '1'"), Code::ConflictingKeys, "maximize");
    fails(&format!("{spec}\nsearch.estimate = '1'"), Code::ConflictingKeys, "estimate");
    let named = valid("vars.maximize = '0..3'\ngoal.maximize = 2\nmoves.m = 'maximize += 1'").model;
    assert!(named.objective().is_none() && !named.is_goal(&named.start));
}
