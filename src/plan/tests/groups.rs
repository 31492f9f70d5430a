//! Holds what the permutation group says to the interpreter.

use itertools::Itertools;

use super::*;
use crate::analysis::proof::{Argument, check as checker};
use crate::model::CellId;
use crate::plan::task::groups::Standing;
use crate::runtime::Fuel;
use crate::testing::oracle::{declared, puzzle, shrunk};
use crate::testing::random::twisty;

fn on_task<T>(puzzle: &Puzzle, read: impl FnOnce(&task::Task) -> Result<T, Limit>) -> T {
    ask(puzzle, Query::Count, &threads(1), |question| read(&question.task)).result.unwrap()
}

fn on_permutations(mut check: impl FnMut(&Sample) -> bool) -> usize {
    for_samples(twisty, 100, &mut check) + for_samples(permutations, 12, &mut check) + for_samples(toggles, 12, check)
}

#[test]
fn the_group_reaches_a_goal_exactly_when_play_does_and_the_phases_find_the_way() {
    let mut unreachable = 0;
    let solved = on_permutations(|Sample { puzzle, truth, .. }| {
        let is_reachable = on_task(puzzle, |task| {
            let Ok(twisty) = task.twisty() else { return Ok(None) };
            Ok(match task.standing(twisty)? {
                Standing::Reachable(..) => Some(true),
                Standing::Unreachable => Some(false),
                Standing::Unknown => None,
            })
        });
        assert!(is_reachable.is_none_or(|is_reachable| is_reachable == truth.best.is_some()));
        unreachable += usize::from(is_reachable == Some(false));
        if is_reachable == Some(true) {
            // The solution has been replayed on the interpreter.
            let put = |question: &mut Question| force(question, &["phases"]).verdict();
            let verdict = ask(puzzle, solve(Search::Auto, true, None), &threads(1), put).result.unwrap();
            assert!(length_and_cost(&verdict) >= truth.best);
        }
        is_reachable == Some(true)
    });
    assert!(solved >= 40 && unreachable >= 20, "{solved} solved, {unreachable} out of reach");
}

#[test]
fn the_order_is_the_number_of_positions_where_all_stickers_differ() {
    let compared = on_permutations(|Sample { puzzle, truth, .. }| {
        let Some(order) = on_task(puzzle, |task| task.group_order()) else { return false };
        let all_differ = puzzle.model().start.values().iter().all_unique();
        assert!(if all_differ { order == truth.depths.len().into() } else { order % truth.depths.len() == 0u8.into() });
        all_differ
    });
    assert!(compared >= 40, "only {compared} specs reached the code under test");
}

#[test]
fn only_a_position_out_of_reach_gets_a_proof_by_pieces() {
    let mut kinds = Vec::new();
    on_permutations(|Sample { puzzle, truth, .. }| {
        // With no chain, every simple claim is put to the checker, whether or not there is a solution.
        let proofs = on_task(puzzle, |task| Ok([task.proof_by_pieces(0)?, task.proof_by_pieces(u64::MAX)?]));
        assert!(truth.best.is_none() || proofs == [None, None], "{proofs:?}");
        kinds.extend(proofs[1].as_ref().map(|proof| (proof.name(), proofs[0].is_some())));
        true
    });
    assert!(kinds.iter().counts().len() == 4, "some kind of proof was never made: {:?}", kinds.iter().counts());
}

#[test]
fn the_checker_rejects_false_claims_about_pieces() {
    let edges = |start: &str, more: &str| {
        puzzle(&format!(
            "board.shape = 'line'\npieces.sticker.numbers = '1..6'\nstart.map = '{start}'\ngoal.map = '1 2 3 4 5 6'\n\
             moves.turn = 'rotate([0, 2, 4]), rotate([1, 3, 5])'\nmoves.flip = 'swap(0, 1), swap(2, 3)'\n{more}"
        ))
    };
    let slots = |slots: &[[usize; 2]]| slots.iter().map(|slot| slot.map(CellId::new).to_vec()).collect_vec();
    let (all, budget) = (slots(&[[0, 1], [2, 3], [4, 5]]), shrunk());
    let passing = |puzzle: Puzzle, slots: &Vec<Vec<CellId>>| {
        let (model, fuel) = (puzzle.model(), &Fuel::new(1 << 20, &budget));
        let (table, start) = (&declared(model), &model.start);
        let proofs = [
            checker::twists(slots.clone(), model, table, start, fuel),
            checker::exchanges(vec![slots.clone()], model, table, start, fuel),
            checker::placing(slots.concat(), model, table, start, fuel),
        ];
        assert!(proofs[2].iter().all(|proof| matches!(proof.argument(), Argument::Placing { ways: 12, .. })));
        proofs.map(|proof| proof.is_some())
    };
    assert_eq!(passing(edges("2 1 3 4 5 6", ""), &all), [true, false, true]);
    assert_eq!(passing(edges("3 4 1 2 5 6", ""), &all), [false, true, true]);
    assert_eq!(passing(edges("2 1 4 3 5 6", ""), &all), [false; 3]);
    assert_eq!(passing(edges("2 1 3 4 5 6", ""), &slots(&[[0, 1]])), [false; 3]);
    assert_eq!(passing(edges("2 1 3 4 5 6", ""), &slots(&[[0, 2], [1, 3], [4, 5]])), [false, false, true]);
    for more in ["swap(4, 5), swap(0, 2), swap(1, 3)", "(swap(c, c + east) for c in [@0] if c == 2)", "@0 = 1"] {
        let more = format!("moves.more = '{more}'\nmoves.trade = 'swap(0, 2), swap(1, 3)'");
        assert_eq!(passing(edges("2 1 3 4 5 6", &more), &all), [false; 3], "{more}");
        assert_eq!(passing(edges("3 4 1 2 5 6", &more), &all), [false; 3], "{more}");
    }
}
