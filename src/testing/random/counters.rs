//! Puzzles with no board: jugs, towers, crossings and arithmetic.

use itertools::Itertools;

use super::dice::Dice;
use super::draft::Draft;

pub fn draft(dice: &mut Dice) -> Draft {
    let mut draft = Draft::default();
    dice.pick(&[jugs, jugs, tower, tower, arithmetic, dials, crossing])(dice, &mut draft);
    draft
}

fn jugs(dice: &mut Dice, draft: &mut Draft) {
    // A large unit makes the jugs too wide to tabulate, and adds no positions.
    let unit = dice.pick(&[1, 1, 1, 2, 3, 100_003]);
    let (count, largest) = dice.pick(&[(2, 13), (2, 300), (3, 12), (4, 5)]);
    let has_tap = count == 2 || dice.chance(60);
    let mut capacity = 0;
    for (place, name) in ["small", "large", "pail", "barrel"][..count].iter().enumerate() {
        if place == 0 || dice.chance(85) {
            capacity = dice.roll(2..=largest) * unit;
        }
        draft.jug(name, capacity, if has_tap || place == 0 { 0 } else { capacity });
    }
    if has_tap {
        draft.rule("for j in jugs do j = j.capacity");
    }
    if has_tap && dice.chance(85) {
        draft.rule("for j in jugs do j = 0");
    }
    draft.rule("for a, b in jugs let n = min(a, b.capacity - b) do a -= n, b += n");
    for unit in [1, unit] {
        draft.goal("when", format!("{} in jugs", dice.roll(1..=capacity.min(largest)) * unit));
    }
}

fn tower(dice: &mut Dice, draft: &mut Draft) {
    let (pegs, most) = dice.pick(&[(3, 6), (3, 6), (4, 5), (5, 4)]);
    let starts = (0..dice.roll(2..=most)).map(|_| if dice.chance(85) { 0 } else { dice.below(pegs) }).collect_vec();
    let free = "all(s != d and s != to for s in disc[0..d.index - 1])";
    if dice.chance(50) {
        let names = &["A", "B", "C", "D", "E"][..pegs];
        draft.group("disc", names.to_vec(), &starts.iter().map(|&peg| names[peg]).collect_vec());
        draft.rule(format!("for d in disc, to in d.values if {free} do d = to"));
        draft.goal("disc", names[pegs - 1]);
    } else {
        draft.group("disc", format!("0..{}", pegs - 1), &starts);
        let route = dice.pick(&["true".into(), "abs(to - d) == 1".into(), format!("to == (d + 1) % {pegs}")]);
        draft.rule(format!("for d in disc, to in d.values if {route} and {free} do d = to"));
        draft.goal("disc", pegs as i64 - 1);
    }
}

fn arithmetic(dice: &mut Dice, draft: &mut Draft) {
    let least = dice.pick(&[0, 0, -7, 1]);
    let [wide, narrow] = [dice.roll(9..=150), dice.roll(2..=12)];
    draft.number("x", format!("{least}..{wide}"), dice.roll(1..=5) as i64);
    draft.number("y", format!("0..{narrow}"), dice.below(2) as i64);
    for _ in 0..dice.roll(2..=3) {
        let by = dice.roll(2..=6);
        draft.rule(dice.pick(&[
            format!("x += {by}"),
            format!("x -= {by}, y += 1"),
            format!("x = x * {by}"),
            format!("x = (x * {by} + y) % {wide}"),
            format!("if x % {by} == 0 do x = x / {by}"),
            format!("y = (y + {by}) % {}", narrow + 1),
            "x = x / y, y = x % y".into(),
            "x += y, y -= 1".into(),
            "swap(x, y)".into(),
        ]));
    }
    draft.goal("x", dice.roll(6..=wide) as i64);
}

/// Like cells that turn together, or pass units to each other.
fn dials(dice: &mut Dice, draft: &mut Draft) {
    let (count, size) = dice.pick(&[(3, 5), (3, 10), (3, 12), (4, 3), (4, 6), (5, 3), (5, 5), (6, 3)]);
    draft.group("dial", format!("0..{}", size - 1), &(0..count).map(|_| dice.below(size)).collect_vec());
    for _ in 0..dice.roll(1..=2) {
        draft.rule(dice.pick(&[
            "for pair in subsets(dial, 2) do toggle(pair)".into(),
            format!("for i in 0..{} do toggle(dial[i..i + 1])", count - 2),
            format!("for d in dial, by in [1, -1] do d = (d + 2 * by) % {size}"),
            "for a, b in dial do a -= 1, b += 1".into(),
            "for a, b in dial do a -= b, b += b".into(),
            "for a in dial do a += 2, (b -= 1 for b in dial if b is not a)".into(),
        ]));
    }
    draft.goal("dial", 0);
    draft.goal("when", "min(dial) == max(dial)");
}

fn crossing(dice: &mut Dice, draft: &mut Draft) {
    let names = &["ann", "bob", "cat", "dan", "eve"][..dice.roll(3..=5)];
    draft.variable("boat", vec!["near", "far"], "near");
    draft.set("vars.crew.names", names.to_vec());
    draft.set("vars.crew.values", vec!["near", "far"]);
    let rowed = dice.pick(&["", " and any(p.index < 2 for p in party)", " and sum(p.index for p in party) < 5"]);
    draft.rule(format!(
        "for party in subsets(crew, 1..{}) if all(p == boat for p in party){rowed} do toggle(party + [boat])",
        dice.roll(2..=3)
    ));
    for quarrel in 0..dice.below(3) {
        let pair = dice.distinct(2, names.len());
        draft.set(&format!("forbid.quarrel_{quarrel}"), format!("{} == {} != boat", names[pair[0]], names[pair[1]]));
    }
    draft.goal("crew", "far");
}
