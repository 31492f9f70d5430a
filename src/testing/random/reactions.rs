//! Worlds that answer a move: games of gravity, tilting, ice and pursuit, and rules drawn at random.

use itertools::Itertools;

use super::board::Board;
use super::dice::Dice;
use super::draft::Draft;
use super::{blocks, mixed};

pub fn draft(dice: &mut Dice) -> Draft {
    let theme =
        dice.pick(&[any_rules, any_rules, any_rules, any_rules, gravity, tilt, ice, pursuit, falling_blocks, orbits]);
    let mut draft = theme(dice);
    draft.steps = false;
    draft
}

/// Random bodies with random calls. Only a rule that calls nothing is called before another call of a rule.
fn any_rules(dice: &mut Dice) -> Draft {
    let (mut draft, switches) = mixed::declarations(dice);
    let rules = (0..dice.roll(1..=3)).map(|_| mixed::any_move(dice, &draft, &switches)).collect_vec();
    let call = |dice: &mut Dice, rule: usize, here: Option<&str>| match here {
        Some(cell) if rules[rule].here == Some("c") && dice.chance(70) => format!("rule_{rule}({cell})"),
        _ => format!("rule_{rule}"),
    };
    let first_is_leaf = dice.chance(50);
    for (index, rule) in rules.iter().enumerate() {
        let mut calls = String::new();
        if !(first_is_leaf && index == 0) && dice.chance(60) {
            if first_is_leaf && dice.chance(40) {
                calls += &format!(" then {}", call(dice, 0, rule.here));
            }
            let last = dice.below(rules.len());
            calls += &format!(" then {}", call(dice, last, rule.here));
        }
        draft.set(&format!("rules.rule_{index}"), format!("{}{calls}{}", rule.body, rule.condition));
    }
    for index in 0..dice.roll(1..=3) {
        let made = mixed::any_move(dice, &draft, &switches);
        let callees = (0..dice.roll(usize::from(index == 0)..=2)).map(|_| dice.below(rules.len())).collect_vec();
        let calls = callees.iter().map(|&rule| format!(" then {}", call(dice, rule, made.here))).join("");
        draft.rule(format!("{}{calls}{}", made.body, made.condition));
    }
    if dice.chance(25) {
        draft.rule(format!("do rule_{}", dice.below(rules.len())));
    }
    if dice.chance(10) {
        draft.set("start.then", "rule_0");
    }
    draft
}

fn on_grid(dice: &mut Dice, kinds: &[&str], pieces: &[&str]) -> (Draft, Board) {
    let size = dice.roll(9..=16);
    let board = Board::any_grid(dice, size);
    let mut draft = Draft::on(&board, kinds);
    draft.start(&board.scatter(dice, pieces));
    (draft, board)
}

/// On a board that wraps, a piece may fall for ever.
fn gravity(dice: &mut Dice) -> Draft {
    let pieces = &["red", "blue", "red", "blue", "red"][..dice.roll(3..=5)];
    let (mut draft, _) = on_grid(dice, &["red", "blue"], pieces);
    draft.set("rules.fall", "piece empty -> empty $1 along south then fall");
    let mut calls = "fall";
    if dice.chance(50) {
        draft
            .set("rules.clear", "(c = empty for c in cells if any(c == x for x in neighbors(c))) then fall then clear");
        draft.goal("fill", "empty");
        calls = "fall then clear";
    }
    draft.rule(format!("piece empty -> empty $1 along [east, west] then {calls}"));
    draft.rule(format!("piece piece -> $2 $1 along {} then {calls}", dice.pick(&["east", "north"])));
    if dice.chance(40) {
        draft.set("start.then", calls);
    }
    draft
}

fn tilt(dice: &mut Dice) -> Draft {
    let pieces = &["red", "blue", "blue", "grey"][..dice.roll(2..=4)];
    let (mut draft, _) = on_grid(dice, &["red", "blue", "grey"], pieces);
    let rolling = dice.pick(&["piece", "red|blue"]);
    draft.set("rules.roll", format!("for d in orthogonal do {rolling} empty -> empty $1 along d then roll(d)"));
    draft.rule("for d in orthogonal do roll(d)");
    draft
}

fn ice(dice: &mut Dice) -> Draft {
    let pieces = &["man", "crate", "crate"][..dice.roll(2..=3)];
    let (mut draft, board) = on_grid(dice, &["man", "crate"], pieces);
    let ice = board.list(&dice.distinct(board.len() / 2, board.len()));
    let glide = format!("for c in {ice}, d in directions if c + d == empty do swap(c, c + d) then glide(c + d, d)");
    draft.set("rules.glide", glide);
    draft.rule("for d in directions do man empty -> empty man along d then glide($2, d)");
    draft.rule("for d in directions do man crate empty -> empty man crate along d then glide($3, d) then glide($2, d)");
    draft
}

fn pursuit(dice: &mut Dice) -> Draft {
    let (mut draft, _) = on_grid(dice, &["thief", "guard"], &["thief", "guard"]);
    let gap = |cell: &str| format!("abs({cell}.row - where(thief).row) + abs({cell}.col - where(thief).col)");
    let chase = format!("for d in orthogonal do guard _ -> empty guard along d if {} < {}", gap("$2"), gap("$1"));
    draft.set("rules.chase", chase);
    draft.set("forbid.caught", "count(thief) == 0");
    draft.rule("thief empty -> empty thief then chase");
    draft.rule("do chase");
    draft
}

/// A number is mapped again and again until it meets another, which from some values it never does.
fn orbits(dice: &mut Dice) -> Draft {
    let (mut draft, size) = (Draft::default(), dice.roll(6..=12));
    draft.number("at", format!("0..{}", size - 1), 0);
    draft.number("stop", format!("0..{}", size - 1), 1);
    let (factor, offset) = (dice.roll(1..=4), dice.roll(1..=4));
    draft.set("rules.spin", format!("if at % 3 != stop % 3 do at = ({factor} * at + {offset}) % {size} then spin"));
    draft.rule("for n in 1..3 do at += n then spin");
    draft.rule("for n in [-1, 1, 2] do stop += n then spin");
    draft.rule("swap(at, stop)");
    draft.goal("when", "stuck");
    draft
}

fn falling_blocks(dice: &mut Dice) -> Draft {
    let mut draft = blocks::draft(dice);
    let fall = dice.pick(&[
        "for b in blocks do slide(b, south) then fall",
        "for b in blocks do slide(b, south)",
        "for d in [west, south], b in blocks do slide(b, d)",
        "for b in blocks, d in b.axis do slide(b, d)",
    ]);
    draft.set("rules.fall", fall);
    draft.add_calls("fall");
    draft
}
