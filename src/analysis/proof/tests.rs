//! Holds each finder, forced on, and the checker to the plain interpreter.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use itertools::Itertools;

use super::*;
use crate::analysis::linear::{Entry, LinearForm};
use crate::model::{CellId, Reader, Value};
use crate::runtime::Budget;
use crate::testing::oracle::puzzle;
use crate::testing::oracle::{declared, shrunk};
use crate::testing::{oracle, random};

fn plenty() -> Fuel<'static> {
    static BUDGET: LazyLock<Budget> = LazyLock::new(shrunk);
    Fuel::new(1 << 24, &BUDGET)
}

/// What each finder makes of a table, whether or not a simpler proof exists.
fn every_proof(model: &Model, table: &Table, start: &Position) -> Vec<Proof> {
    let (start, table) = (&model.canonical(start), &table.relaxed());
    let mut proofs = vec![multiples::find(model, start, &plenty()), on_table(&Sums::of(table), start, &plenty())];
    if let Some(goals) = &Goals::of(table, &plenty()).filter(|goals| !goals.0.is_empty()) {
        proofs.push(parity::find(table, goals, start, &plenty()));
        if let Some(incidence) = &Incidence::of(table, &plenty()) {
            proofs.push(invariants::find(incidence, goals, start, &plenty()));
            proofs.push(pagoda(incidence, goals, start, &plenty()));
        }
    }
    proofs.into_iter().flatten().collect()
}

/// The first few hundred positions that play can reach, and the steps between them.
fn some_steps(model: &Model, start: &Position) -> Vec<(Position, Position)> {
    let (mut steps, mut seen) = (vec![(start.clone(), start.clone())], HashSet::new());
    for next in 0..400 {
        let Some(from) = steps.get(next).map(|step| step.1.clone()) else { break };
        if seen.insert(from.clone()) {
            steps.extend(model.steps(&from).map(|step| (from.clone(), step.position)));
        }
    }
    steps
}

/// Checks what a proof says, as a reader would: on positions, with no tables.
fn assert_true(proof: &Proof, model: &Model, origin: &Position) {
    for (before, after) in some_steps(model, origin) {
        assert!(!model.is_goal(&after), "{proof:?}");
        let [origin, before, after] = [origin, &before, &after].map(|position| model.canonical(position));
        let holds = match proof.argument() {
            Argument::Constant { sum, start, .. } => sum.total(&after) == *start,
            Argument::Falling { sum, start, .. } => {
                sum.total(&after) <= sum.total(&before) && sum.total(&origin) == *start
            }
            Argument::Remainders { sums, modulus, start, .. } => {
                sums.iter().zip(start).all(|(sum, start)| (sum.total(&after) - start) % i128::from(*modulus) == 0)
            }
            Argument::Multiples(classes) => classes.iter().all(|(cell, class)| class.holds(after.cell(*cell))),
            Argument::Parity { parity, start, .. } => {
                let pairs = parity.groups.iter().flat_map(|group| group.iter().tuple_combinations());
                let out_of_order = pairs.filter(|(a, b)| after.cell(**a) > after.cell(**b)).count();
                let on_mark =
                    parity.gap.iter().any(|(gap, marked)| marked.iter().any(|&cell| after.cell(cell) == *gap));
                (out_of_order as u64 + u64::from(on_mark) + start.0 + u64::from(start.1)).is_multiple_of(2)
            }
            Argument::Twists { .. } | Argument::Exchanges { .. } | Argument::Placing { .. } => {
                unreachable!("only a group proposes these")
            }
        };
        assert!(holds, "{proof:?} fails from {before:?} to {after:?}");
    }
}

/// The start with two values exchanged or one replaced, which often puts it in another class.
fn disturbed(model: &Model, dice: &mut fastrand::Rng) -> Position {
    let mut position = model.start.clone();
    let [a, b] = [(); 2].map(|()| dice.usize(..model.cells.len()));
    let domain = &model.cells[a].domain;
    match model.blocks.is_empty() {
        true if dice.bool() && *domain == model.cells[b].domain => position.0.swap(a, b),
        true => position.0[a] = domain.at(dice.u64(..domain.len())),
        false => {}
    }
    position
}

/// Different tiles and a goal in a random order, which the general specs rarely have.
fn shuffled_tiles(seed: u64) -> String {
    const MOVES: [&str; 6] = [
        "tile empty -> empty $1",
        "for a in cells, b in neighbors(a) if a == 1 do swap(a, b)",
        "tile tile empty -> empty _ $1",
        "_ _ _ -> $2 $3 $1",
        "rotate(cells[0..2]), swap(@3, @4)",
        "swap(@0, @1), swap(@2, @4)",
    ];
    let mut dice = fastrand::Rng::with_seed(seed);
    let board =
        dice.choice(["'grid', rows = 2, cols = 3", "'line', size = 6, wrap = true", "'triangle', size = 3"]).unwrap();
    let mut goal = [0, 1, 2, 3, 4, 5];
    dice.shuffle(&mut goal);
    let moves =
        (0..1 + seed % 3 / 2).map(|name| format!("moves.m{name} = '{}'\n", dice.choice(MOVES).unwrap())).join("");
    format!(
        "board = {{ shape = {board} }}\npieces.tile.numbers = '1..5'\nstart.map = [1, 2, 3, 4, 5, 0]\ngoal.map = {goal:?}\n{moves}"
    )
}

#[test]
fn no_finder_proves_anything_false() {
    let mut found = BTreeMap::<&str, usize>::new();
    let mut dice = fastrand::Rng::with_seed(7);
    for generator in [
        random::random_spec,
        random::pegs,
        random::toggles,
        random::counters,
        random::permutations,
        random::rules,
        shuffled_tiles,
    ] {
        oracle::for_samples(generator, 16, |sample| {
            let (model, truth) = (sample.puzzle.model(), &sample.truth);
            let declared = declared(model);
            let narrowed = declared.clone().narrowed(&shrunk()).unwrap();
            let mut check = |table: &Table, start: &Position, is_solvable: bool| {
                for proof in every_proof(model, table, start) {
                    assert!(!is_solvable, "{proof:?} from {start:?}");
                    assert_true(&proof, model, start);
                    assert!(!check::is_refuted_in_play(&proof, model, start, &plenty()), "{proof:?}");
                    *found.entry(proof.name()).or_default() += 1;
                }
            };
            for place in [0, dice.usize(..truth.depths.len())] {
                let start = model.lettered(truth.depths.get_index(place).unwrap().0);
                for table in [&declared, &narrowed] {
                    check(table, &start, truth.to_goal[place].is_some());
                }
            }
            check(&declared, &disturbed(model, &mut dice), false);
            true
        });
    }
    assert!(found.len() == 5 && found.values().all(|&times| times >= 2), "{found:?}");
}

#[test]
fn the_incidence_matrix_and_the_goals_allow_for_everything_that_happens() {
    let mut dice = fastrand::Rng::with_seed(3);
    for generator in [random::random_spec, random::counters, random::wide] {
        oracle::for_samples(generator, 15, |sample| {
            let budget = shrunk();
            let (model, fuel) = (sample.puzzle.model(), &Fuel::new(u64::MAX, &budget));
            let table = declared(model);
            let (incidence, goals) = (Incidence::of(&table, fuel).unwrap(), Goals::of(&table, fuel).unwrap());
            let unknowns = Unknowns::general(&incidence);
            let sum = unknowns.sum(&(0..unknowns.weights).map(|_| dice.i64(-9..=9)).collect_vec());
            let changes = check::changes(&sum, &incidence, fuel).unwrap();
            for (before, after) in some_steps(model, &model.start).into_iter().skip(1) {
                let change = sum.total(&model.canonical(&after)) - sum.total(&model.canonical(&before));
                let allows = |transition: &Vec<Vec<i128>>| {
                    let [least, most] = [Iterator::min, Iterator::max]
                        .map(|end| transition.iter().filter_map(|choice| end(choice.iter())).sum::<i128>());
                    let steps = transition.iter().flat_map(|choice| choice.iter().map(|added| added - choice[0]));
                    let step = steps.fold(0, num_integer::gcd);
                    (least..=most).contains(&change) && (step == 0 || (change - least) % step == 0)
                };
                assert!(changes.iter().any(allows), "{before:?} to {after:?}");
            }
            let span = goals.span(&sum, &incidence, fuel);
            let rests = goals.remainders(std::slice::from_ref(&sum), 6, &incidence, fuel);
            for (position, _) in sample.truth.depths.keys().zip(&sample.truth.is_goal).filter(|(_, is_goal)| **is_goal)
            {
                let total = sum.total(position);
                assert!(span.is_some_and(|(least, most)| (least..=most).contains(&total)), "{position:?}");
                assert!(
                    rests
                        .as_ref()
                        .is_none_or(|rests| rests.iter().any(|rest| i128::from(rest[0]) == total.rem_euclid(6)))
                );
            }
            true
        });
    }
}

/// A puzzle, with all that the checker takes.
fn with_rules(text: &str, test: impl FnOnce(&Model, &Table, &Incidence, &Goals, &Argument)) {
    let puzzle = puzzle(text);
    let (model, table) = (puzzle.model(), declared(puzzle.model()));
    let proof = find(model, &Sums::of(&table), &model.start, &plenty()).expect("there is a proof");
    test(
        model,
        &table,
        &Incidence::of(&table, &plenty()).unwrap(),
        &Goals::of(&table, &plenty()).unwrap(),
        proof.argument(),
    );
}

/// The sum with one weight made one more, in every way.
fn corruptions<'a>(sum: &'a LinearForm, model: &'a Model) -> impl Iterator<Item = LinearForm> + 'a {
    model.cell_ids().map(|cell| {
        let mut corrupt = sum.clone();
        *corrupt.0.entry(Entry::Holds(cell, model.cells[cell.index()].domain.at(1))).or_default() += 1;
        corrupt
    })
}

const PEGS: &str = "pieces.peg = 'o'\nmoves.jump = 'peg peg empty -> empty empty peg'\n";

#[test]
fn the_checker_rejects_a_changed_weight_or_modulus() {
    let text =
        "board = { shape = 'grid', size = 4 }\nstart = { fill = 'peg', empty = 0 }\ngoal.when = 'count(peg) == 1'\n";
    with_rules(&(text.to_owned() + PEGS), |model, _, incidence, goals, argument| {
        let Argument::Remainders { sums, modulus: 2, .. } = argument else { panic!("{argument:?}") };
        let passes = |sums: &[LinearForm], modulus| {
            check::remainders(sums.to_vec(), modulus, incidence, goals, &model.start, &plenty()).is_some()
        };
        assert!(passes(sums, 2) && !passes(sums, 4) && !passes(&sums[1..], 2) && !passes(&[], 2));
        assert!(corruptions(&sums[0], model).all(|corrupt| !passes(&[&[corrupt], &sums[1..]].concat(), 2)));
    });
    let text = "board = { shape = 'grid', size = 4 }\npieces.tile = 'o'\ngoal = { fill = 'tile', empty = [0, 15] }\n\
                moves.lay = 'empty empty -> tile tile'";
    with_rules(text, |model, _, incidence, goals, argument| {
        let Argument::Constant { sum, .. } = argument else { panic!("{argument:?}") };
        let passes = |sum| {
            check::bound(sum, incidence, goals, &model.start, &plenty())
                .is_some_and(|proof| matches!(proof.argument(), Argument::Constant { .. }))
        };
        assert!(passes(sum.clone()) && !passes(LinearForm::default()) && !corruptions(sum, model).any(passes));
    });
}

#[test]
fn a_pagoda_is_held_to_the_lightest_goal() {
    let weights = [1, 1, 2, 3, 5].into_iter().enumerate();
    let proves = |goal: &str, raised: i64| {
        let puzzle = puzzle(&format!(
            "board = {{ shape = 'line', size = 5 }}\nstart.peg = [0, 1]\ngoal.when = '{goal}'\n{PEGS}"
        ));
        let (model, table) = (puzzle.model(), declared(puzzle.model()));
        let entry = |cell| Entry::Holds(CellId::new(cell), model.start.values()[0]);
        let mut sum = LinearForm(weights.clone().map(|(cell, weight)| (entry(cell), weight)).collect());
        *sum.0.get_mut(&entry(4)).unwrap() += raised;
        let (incidence, goals) = (Incidence::of(&table, &plenty()).unwrap(), Goals::of(&table, &plenty()).unwrap());
        check::bound(sum, &incidence, &goals, &model.start, &plenty()).is_some()
    };
    assert!(proves("@3 == peg or @4 == peg", 0));
    assert!(!proves("@2 == peg or @4 == peg", 0), "one goal is as light as the start");
    assert!(!proves("count(peg) == 1", 0), "one goal is lighter than the start");
    assert!(!proves("@4 == peg", 1), "a jump raises the sum");
}

#[test]
fn the_checker_rejects_a_class_that_a_move_or_the_goal_leaves() {
    let text = "jugs = { a = 4, b = 6 }\ngoal.when = '5 in jugs'\nmoves.fill = 'for j in jugs do j = j.capacity'\n\
                moves.pour = 'for x, y in jugs let n = min(x, y.capacity - y) do x -= n, y += n'";
    let puzzle = puzzle(text);
    let passes = |a: (i128, i128), b: (i128, i128)| {
        let classes = [a, b].map(|(rest, step)| Class::new(rest, step));
        check::multiples(&classes, puzzle.model(), puzzle.start(), &plenty()).is_some()
    };
    assert!(passes((0, 2), (0, 2)));
    assert!(!passes((0, 4), (0, 2)) && !passes((0, 2), (0, 1)) && !passes((0, 0), (0, 0)) && !passes((1, 2), (0, 2)));
}

#[test]
fn the_checker_rejects_a_wrong_colouring_of_the_gap() {
    let text = "board = { shape = 'grid', size = 3 }\npieces.tile.numbers = '1..8'\nstart.map = [2, 1, 3, 4, 5, 6, 7, 8, 0]\n\
                goal.map = [1, 2, 3, 4, 5, 6, 7, 8, 0]\nmoves.slide = 'tile empty -> empty $1'";
    with_rules(text, |model, table, _, goals, argument| {
        let Argument::Parity { parity, .. } = argument else { panic!("{argument:?}") };
        let passes = |parity| check::parity(parity, table, goals, &model.start, &plenty()).is_some();
        let (gap, marked) = parity.gap.clone().unwrap();
        let with = |gap| Parity { gap, ..parity.clone() };
        assert!(
            passes(parity.clone()) && !passes(with(None)) && !passes(with(Some((Value::Number(1), marked.clone()))))
        );
        assert!(!passes(with(Some((gap, marked[1..].to_vec())))));
        assert!(!passes(Parity { groups: vec![parity.groups[0][..8].to_vec()], gap: None }));
    });
}

#[test]
fn a_proof_from_a_faulty_table_does_not_survive_play() {
    let line =
        "board = { shape = 'line', size = 9 }\npieces.man = 'm'\nstart.man = 0\ngoal = { fill = 'empty', man = 7 }\n";
    let leaps = puzzle(&format!("{line}moves.go = 'man _ empty -> empty _ man'"));
    let walks = puzzle(&format!("{line}moves.go = 'man empty -> empty man if $2.index < 4'"));
    let sums = Sums::of(&declared(leaps.model()));
    let proof = on_table(&sums, leaps.start(), &plenty()).expect("a leap keeps to the even cells");
    assert!(!check::is_refuted_in_play(&proof, leaps.model(), leaps.start(), &plenty()));
    // No walk comes to the goal either, so only the invariant itself can give the proof away.
    assert!(check::is_refuted_in_play(&proof, walks.model(), walks.start(), &plenty()));
}
