//! Holds the generator to the plain interpreter, with each way of finding transitions and of storing positions.

use itertools::Itertools;

use super::*;
use crate::model::{Model, Position, Refusal};
use crate::runtime::Tuning;
use crate::search::Space;
use crate::testing::oracle::{self, Sample, for_samples, threads};
use crate::testing::random::{self, ground as model};

fn budgets() -> [Budget; 2] {
    [Tuning::Usual, Tuning::Shrunk].map(|tuning| Budget::tuned(&threads(1), tuning))
}

fn narrowed(model: &Model, budget: &Budget) -> Arc<Table> {
    Table::of(model, budget).unwrap().narrowed(budget).unwrap().into()
}

fn by_places(table: Arc<Table>, budget: &Budget) -> Option<Generator<Wide>> {
    let places = Places::of(&table, budget).unwrap()?;
    Some(Generator::by_places(table, &places, budget).unwrap().expect("the places were made for it"))
}

/// Checks all that a generator says of one position.
fn assert_agrees<S: Packed>(generator: &Generator<S>, model: &Model, position: &Position, budget: &Budget) {
    let codes = |position: &Position| generator.table().layout.codes(&model.canonical(position)).unwrap();
    let state = generator.pack(&codes(position));
    assert_eq!(generator.unpack(&state), codes(position));
    assert_eq!(generator.laid_out(&state, <[u64]>::to_vec), generator.table().layout.packed(&codes(position)));
    assert_eq!(generator.is_goal(&state), model.is_goal(position), "{position:?}");
    assert_eq!(
        generator.goals_among(&vec![state.clone(); 9]).len(),
        9 * usize::from(model.is_goal(position)),
        "{position:?}"
    );

    let mut made = Vec::new();
    generator.steps(&state, budget, |transition, next, cost| {
        made.push((generator.table().transitions[transition].instance, next, cost));
        true
    });
    let steps = model.steps(position).map(|step| (step.instance, generator.pack(&codes(&step.position)), step.cost));
    if model.blocks.is_empty() {
        assert_eq!(made, steps.collect_vec(), "{position:?}");
    } else {
        // The first of some look-alike blocks makes the moves of all.
        let results = |steps: Vec<(_, S, u64)>| steps.into_iter().map(|(_, next, cost)| (next, cost)).sorted();
        assert!(results(made.clone()).eq(results(steps.collect())), "{position:?}");
    }
    assert_eq!(generator.is_stuck(&state), made.is_empty());

    let mut ends = Vec::new();
    generator.moves(AtGoal::PlayOn, budget).successors(&state, &mut |end, _| ends.push(end));
    let moves = model.moves(position, AtGoal::PlayOn).into_iter().map(|made| generator.pack(&codes(&made.position)));
    assert!(ends.into_iter().sorted().dedup().eq(moves.sorted()), "{position:?}");
}

/// Gives how many specs of each kind a generator was made for.
fn check_samples(make: impl Fn(&Model, &Budget) -> Option<Generator<Wide>>) -> [usize; 6] {
    let check = |sample: &Sample| {
        let model = sample.puzzle.model();
        let checked = budgets().into_iter().filter(|budget| {
            let Some(generator) = make(model, budget) else { return false };
            for position in sample.truth.depths.keys().step_by(1 + sample.truth.depths.len() / 40) {
                assert_agrees(&generator, model, &model.lettered(position), budget);
            }
            true
        });
        checked.count() > 0
    };
    let kinds: [(oracle::Generator, u64); 6] = [
        (random::random_spec, 100),
        (random::pushers, 12),
        (random::counters, 12),
        (random::wide, 12),
        (random::rules, 40),
        (random::layers, 12),
    ];
    kinds.map(|(generator, seeds)| for_samples(generator, seeds, check))
}

/// Plays a random game, in which the generator must agree with the interpreter.
fn play<S: Packed>(generator: &Generator<S>, model: &Model, budget: &Budget) {
    let (mut position, mut dice) = (model.start.clone(), fastrand::Rng::with_seed(1));
    for _ in 0..25 {
        assert_agrees(generator, model, &position, budget);
        let steps = model.steps(&position).collect_vec();
        position = dice.choice(steps).map_or_else(|| model.start.clone(), |step| step.position);
    }
}

#[test]
fn bands_and_trees_make_the_moves_that_the_interpreter_does() {
    let checked = check_samples(|model, budget| Some(Generator::new(narrowed(model, budget), budget).unwrap()));
    assert!(checked.iter().all(|&specs| specs >= 8), "{checked:?}");
}

#[test]
fn a_table_that_is_not_narrowed_or_not_divided_makes_the_same_moves() {
    check_samples(|model, budget| {
        let table = match budget.tuning() {
            Tuning::Usual => Table::of(model, budget),
            Tuning::Shrunk => Table::undivided(model, &narrowed(model, budget).layout, budget),
        };
        Some(Generator::new(table.unwrap().into(), budget).unwrap())
    });
}

#[test]
fn pieces_stored_by_place_make_the_same_moves_in_the_same_order() {
    let [mixed, pushers, _, _, rules, _] = check_samples(|model, budget| by_places(narrowed(model, budget), budget));
    assert!(mixed >= 20 && pushers >= 6 && rules >= 10, "{mixed}, {pushers} and {rules} specs");
}

#[test]
fn a_relaxed_table_reaches_every_position_that_rules_do() {
    let checked = for_samples(random::rules, 40, |Sample { puzzle, truth, .. }| {
        let (budget, table) = (oracle::shrunk(), oracle::table(puzzle.model()));
        let generator = Generator::<Wide>::new(table.relaxed().into(), &budget).unwrap();
        let mut reached = indexmap::IndexSet::from([generator.pack(&table.start)]);
        for next in 0..5000 {
            let Some(state) = reached.get_index(next).cloned() else {
                for (position, &is_goal) in truth.depths.keys().zip(&truth.is_goal) {
                    let state = generator.pack(&table.layout.codes(position).unwrap());
                    assert!(reached.contains(&state) && (generator.is_goal(&state) || !is_goal));
                }
                return table.has_rules();
            };
            generator.single_steps(&budget).successors(&state, &mut |child, _| _ = reached.insert(child));
        }
        false
    });
    assert!(checked >= 15, "{checked}");
}

#[test]
fn a_tree_reads_little_of_a_long_table() {
    let board = |size| format!("board = {{ shape = 'grid', size = {size} }}\n");
    let tubes = "pieces.colour.numbers = '1..5'\nboard.shape = 'grid'\n\
        start.map = [[1, 2, 3, 4], [5, 1, 2, 3], [4, 5, 1, 2], [3, 4, 5, 1], [2, 3, 4, 5], [0, 0, 0, 0], [0, 0, 0, 0]]\n\
        moves.pour = '''for a, b in rows, i in 0..3, j in 0..3 if a[i] == colour and (i == 3 or a[i + 1] == empty)\n\
        if b[j] == empty and (j == 0 or b[j - 1] == a[i]) do swap(a[i], b[j])'''";
    for text in [
        board(34) + "pieces.man = 'm'\nstart.man = 1040\nmoves.walk = 'man empty -> empty man'",
        board(6)
            + "pieces.digit.numbers = '1..12'\n\
               moves.put = 'for c in cells, v in 1..12 if c == empty and empty not in cells[0..c.index - 1] do c = v'",
        board(12)
            + "pieces.rook = 'r'\nmoves.put = 'for c in cells if c.row == count(rook) and c == empty do c = rook'",
        "vars.town = '0..999'\nmoves.drive = 'for a in 0..999 if town == a do town = (a * 7 + 1) % 1000'".into(),
        tubes.into(),
    ] {
        let (model, [budget, _]) = (model(&text), budgets());
        let generator = Generator::<Wide>::new(narrowed(&model, &budget), &budget).unwrap();
        let (table, start) = (generator.table(), generator.pack(&generator.table().start));
        let reads = generator.compiled.moves.finder.reads(&Subject::plain(start.words(), &table.layout));
        assert_eq!(table.transitions.len(), model.instances.len(), "{text}");
        assert!(reads < table.transitions.len() * 3 / 2, "{reads} reads\n{text}");
        play(&generator, &model, &budget);
    }
}

#[test]
fn a_walker_and_boxes_on_a_large_board_fit_one_word() {
    let text = "board = { shape = 'grid', size = 30 }\npieces = { man = '@', box = '$' }\n\
        start = { man = 62, box = [63, 92, 61] }\ngoal.box = [64, 92, 61]\n\
        moves.walk = 'man empty -> empty man'\nmoves.push = 'man box empty -> empty man box'";
    let (model, [budget, _]) = (model(text), budgets());
    let table = narrowed(&model, &budget);
    let places = Places::of(&table, &budget).unwrap().unwrap();
    assert_eq!(places.words(), 1);
    play(&Generator::<Words<1>>::by_places(table, &places, &budget).unwrap().unwrap(), &model, &budget);
}

/// A square map with a few walls, these pieces, and the rest drawn from `filling`.
fn random_map(dice: &mut fastrand::Rng, size: usize, pieces: &str, filling: &[u8]) -> String {
    let others = std::iter::repeat_with(|| if dice.u8(..8) == 0 { b'#' } else { filling[dice.usize(..filling.len())] });
    let mut cells = pieces.bytes().chain(others).take(size * size).collect_vec();
    dice.shuffle(&mut cells);
    let rows = cells.chunks(size).map(|row| str::from_utf8(row).unwrap()).join("\n");
    format!("board.shape = 'grid'\nstart.map = '''\n{rows}\n'''\n")
}

#[test]
fn long_extremes_are_read_from_tables() {
    let distances = [
        "abs(c.row - where(thief).row) + abs(c.col - where(thief).col)",
        "abs(c.index - where(thief).index)",
        "abs(c.col - max(x.col for x in cells if x == thief))",
        "abs(c.row - min(if x == thief then x.row - 9 else 5 for x in cells) - 9)",
        "abs(c.col - (if all(x != thief for x in cells if x.row > 0) then 0 else 9))",
    ];
    for (seed, distance) in (0..).zip(distances) {
        let dice = &mut fastrand::Rng::with_seed(seed);
        for (size, thieves) in [(9, 1), (8, 2)] {
            let text = random_map(dice, size, &format!("g{}", "t".repeat(thieves)), b".")
                + &format!(
                    "pieces = {{ thief = 't', guard = 'g' }}\ndefine.'gap(c)' = '{distance}'\n\
                     moves.run = 'thief empty -> empty thief then chase then chase'\n\
                     rules.chase = 'guard _ -> empty guard if gap($2) < gap($1)'"
                );
            let (model, budget) = (model(&text), oracle::shrunk());
            let (table, by_place) = (narrowed(&model, &budget), by_places(narrowed(&model, &budget), &budget));
            assert!(by_place.is_some() || thieves > 1, "{text}");
            for generator in by_place.into_iter().chain([Generator::new(table, &budget).unwrap()]) {
                play(&generator, &model, &budget);
            }
        }
    }
}

#[test]
fn many_writes_with_conditions_happen_just_where_those_hold() {
    let conditions = [
        "c == k and mine in neighbors(c)",
        "c != k and count(mine, neighbors(c)) == 1",
        "c == k or c + north == mine",
        "any(c == c + d and c + d != c + 2 * d for d in directions) and c == k",
        // It has no value on every third turn, which refuses the move even where no cell has the colour.
        "6 / (turn % 3) > 1 and c == k and mine in neighbors(c)",
    ];
    for (seed, condition) in (0..).zip(conditions) {
        for size in [4, 9] {
            let text = random_map(&mut fastrand::Rng::with_seed(seed), size, "*", b"rgb")
                + &format!(
                    "pieces = {{ red = 'r', green = 'g', blue = 'b', mine = '*' }}\nvars.turn = '0..5'\n\
                     moves.wait = 'toggle(turn)'\n\
                     moves.pick = 'for k in [red, green, blue] do toggle(turn), (c = mine for c in cells if {condition})'"
                );
            let (model, [budget, _]) = (model(&text), budgets());
            play(&Generator::<Wide>::new(narrowed(&model, &budget), &budget).unwrap(), &model, &budget);
        }
    }
}

#[test]
fn formulas_agree_with_terms_at_the_ends_of_the_numbers() {
    for value in [
        "x * 4611686018427387904 - 4611686018427387903 * y",
        "(0 - 9223372036854775807) + x + y",
        "(x - 2) / (y - 1) + (x - 2) % (y - 2)",
        "abs(min(x - 1, y, 0 - x)) + max(x * y, 1)",
        "if x > 0 and 6 / x > y or 1 / y == 1 then 1 else 2",
    ] {
        let text = format!(
            "vars = {{ x = '-1..0', y = '0..1', z = '0..400' }}\nmoves.turn = 'toggle(x)'\nmoves.flip = 'toggle(y)'\n\
             moves.put = 'z = (({value}) % 397 + z) % 401'"
        );
        let (model, budget) = (&model(&text), oracle::shrunk());
        let table = Table::undivided(model, &oracle::declared(model).layout, &budget).unwrap();
        play(&Generator::<Words<1>>::new(table.into(), &budget).unwrap(), model, &budget);
    }
}

#[test]
fn a_move_that_never_settles_is_left_out_and_an_endless_one_stops_the_search() {
    let spec = |most: u32| {
        model(&format!(
            "vars.n = '0..{most}'\nmoves.go = 'n = 1 then turn'\nrules.turn = 'n = (n + 1) % {most} then turn'"
        ))
    };
    for (most, refusal, limit) in
        [(300, Refusal::NeverSettles, None), (2_000_000, Refusal::Endless, Some(Limit::Cascade))]
    {
        let (model, budget) = (spec(most), oracle::shrunk());
        assert_eq!(model.apply(&model.start, model.instance_ids().next().unwrap()).unwrap_err(), refusal);
        let generator = Generator::<Words<1>>::new(narrowed(&model, &budget), &budget).unwrap();
        assert!(generator.steps(&generator.pack(&generator.table().start), &budget, |_, _, _| false));
        assert_eq!(budget.poisoned(), limit);
    }
}
