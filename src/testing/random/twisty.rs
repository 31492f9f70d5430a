//! Pieces of several stickers, and turns that carry them round and twist them.

use itertools::Itertools;

use super::dice::Dice;

/// The cells of each slot of one kind of piece.
type Kind = Vec<Vec<usize>>;

pub fn twisty(seed: u64) -> String {
    let dice = &mut Dice::new(seed);
    let (mut kinds, mut size) = (Vec::<Kind>::new(), 0);
    for slots in [3..=4, 2..=3].into_iter().take(dice.pick(&[1, 1, 2])) {
        let (slots, stickers) = (dice.roll(slots), dice.roll(1..=3));
        kinds.push((0..slots).map(|slot| (size + slot * stickers..).take(stickers).collect()).collect());
        size += slots * stickers;
    }
    let colours = if dice.chance(65) { size } else { dice.roll(2..=size) };
    let goal = (0..size).map(|cell| 1 + cell * colours / size).collect_vec();
    let mut start = goal.clone();
    let any_turn = |dice: &mut Dice| kinds.iter().flat_map(|kind| turn(dice, kind)).collect_vec();
    let turns = (0..dice.pick(&[1, 2, 2, 3, 3])).map(|_| any_turn(dice)).collect_vec();
    let mut scramble = (0..dice.below(12)).map(|_| dice.pick(&turns)).collect_vec();
    match dice.below(10) {
        0 => scramble.push(dice.distinct(2, size).into_iter().circular_tuple_windows().collect()),
        1..=3 => scramble.push(any_turn(dice)),
        4..=6 => scramble.push(dice.pick(&kinds)[0].iter().copied().circular_tuple_windows().collect()),
        _ => {}
    }
    for writes in scramble {
        let before = start.clone();
        writes.into_iter().for_each(|(to, from)| start[to] = before[from]);
    }

    let goal = match dice.below(10) {
        0 => format!("when = 'all(cells[i] <= cells[i + 1] for i in 0..{})'", size - 2),
        1 => "when = 'cells[0] < 3 and cells[1] > 1'".into(),
        kind => {
            let entry = |value: &usize| if kind == 2 && dice.chance(40) { "?".into() } else { value.to_string() };
            format!("map = '{}'", goal.iter().map(entry).join(" "))
        }
    };
    let mut text = format!(
        "board = {{ shape = 'line', size = {size} }}\npieces.sticker.numbers = '1..{colours}'\n\
         start.map = {start:?}\ngoal.{goal}\n"
    );
    for (number, writes) in turns.iter().enumerate() {
        text += &format!("moves.turn{number} = '{}'\n", writes.iter().map(|(a, b)| format!("@{a} = @{b}")).join(", "));
        if dice.chance(60) {
            text +=
                &format!("moves.undo{number} = '{}'\n", writes.iter().map(|(a, b)| format!("@{b} = @{a}")).join(", "));
        }
    }
    text
}

/// Each cell that a cycle of pieces writes, with its source. Their twists mostly add up to none.
fn turn(dice: &mut Dice, kind: &Kind) -> Vec<(usize, usize)> {
    let (length, stickers) = (dice.pick(&[2, 3, 3, 3, 4]), kind[0].len());
    let cycle = dice.distinct(length, kind.len());
    let mut twists = cycle.iter().map(|_| dice.below(stickers)).collect_vec();
    if dice.chance(85) {
        twists[0] = (stickers - 1) * twists[1..].iter().sum::<usize>();
    }
    let steps = cycle.into_iter().circular_tuple_windows().zip(twists);
    let writes = |((to, from), twist): ((usize, usize), usize)| {
        (0..stickers).map(move |sticker| (kind[to][sticker], kind[from][(sticker + twist) % stickers]))
    };
    steps.flat_map(writes).collect()
}
