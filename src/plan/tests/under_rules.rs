//! Each method under rules: it keeps working where they allow it, and declines where they would make it unsound.

use std::sync::Arc;

use crate::algebra::Commuting;
use crate::analysis::{Flow, MovePruning, Potential, Sums, Tokens, proof};
use crate::heuristic::{Cache, Cached};
use crate::model::CellId;
use crate::runtime::Fuel;
use crate::runtime::cpu::Level;
use crate::sweep::Declined;
use crate::sweep::bitmap::Sweep;
use crate::sweep::permutations::Permutations;
use crate::table::{Table, Transition};
use crate::testing::oracle::{self, Truth, shrunk};

/// A puzzle's table and tokens, and the fewest moves that the interpreter finds.
struct Analysed {
    puzzle: crate::Puzzle,
    table: Table,
    tokens: Tokens,
    fewest: Option<u64>,
}

impl Analysed {
    fn of(text: &str) -> Self {
        let puzzle = oracle::puzzle(text);
        let (table, fewest) = (oracle::table(puzzle.model()), Truth::of(puzzle.model()).unwrap().to_goal[0]);
        let tokens = Tokens::of(Flow::of(&table, &shrunk()).unwrap().unwrap().into(), &table.layout, &table.start);
        Self { puzzle, table, tokens, fewest }
    }

    fn proof(&self) -> Option<&'static str> {
        let budget = shrunk();
        let fuel = Fuel::new(1 << 24, &budget);
        proof::find(self.puzzle.model(), &Sums::of(&self.table), self.puzzle.start(), &fuel).map(|proof| proof.name())
    }

    fn heuristics(&self) -> Arc<Cached> {
        Cache::default().get(&self.table, &self.tokens, &self.table.start, &shrunk()).unwrap().unwrap()
    }

    fn bound(&self) -> u64 {
        let start = self.table.layout.packed(&self.table.start);
        self.heuristics().heuristic(0, &shrunk()).unwrap().distance(&start).unwrap().1
    }
}

/// A man on a line who must come to its end. Each of his moves calls a rule.
fn walker(step: &str, rule: &str) -> Analysed {
    Analysed::of(&format!(
        "board = {{ shape = 'line', size = 8 }}\npieces.man = 'm'\nvars.bell = [false, true]\nstart.man = 0\n\
         goal.man = 7\nmoves.go = '{step} then act'\nrules.act = '{rule}'"
    ))
}

const LEAP: &str = "man _ empty -> empty _ man";
const STEP: &str = "man empty -> empty man";
const RING: &str = "if @4 == man do bell = true";

#[test]
fn an_invariant_is_a_proof_only_if_the_rules_keep_it() {
    let (rung, nudged) = (walker(LEAP, RING), walker(LEAP, "if @6 == man do swap(6, 7)"));
    assert!(rung.fewest.is_none() && rung.proof().is_some());
    assert_eq!((nudged.fewest, nudged.proof()), (Some(3), None));

    let jug = |rule: &str| {
        let spec = "vars.x = '0..999'\ngoal.x = 999\nmoves.add = 'x += 2 then act'";
        Analysed::of(&format!("{spec}\nrules.act = 'if x > 996 do {rule}'")).proof()
    };
    assert_eq!((jug("x -= 4"), jug("x += 1")), (Some("a common divisor"), None));
}

#[test]
fn a_potential_must_be_one_that_no_rule_changes() {
    let length = |rule: &str| {
        let Analysed { table, fewest, .. } = Analysed::of(&format!(
            "board = {{ shape = 'grid', size = 2 }}\npieces.ball = 'o'\ngoal.fill = 'ball'\n\
             moves.drop = 'for c in rows[0] if c == empty do c = ball then act'\nrules.act = '{rule}'"
        ));
        let potential = Potential::of(&table, &Sums::of(&table), &shrunk()).unwrap();
        (potential.and_then(|potential| potential.steps_to_goal(&table.start)), fewest)
    };
    assert_eq!(length("ball empty -> empty ball along south"), (Some(4), Some(4)));
    assert_eq!(length("ball empty -> ball ball along south"), (None, Some(2)));
}

#[test]
fn a_distance_takes_all_that_a_rule_moves_the_piece_as_one_move() {
    let (rung, on_ice) = (walker(STEP, RING), walker(STEP, "man empty -> empty man along east then act"));
    assert_eq!((rung.bound(), rung.fewest), (7, Some(7)));
    assert_eq!((on_ice.bound(), on_ice.fewest), (1, Some(1)));
}

#[test]
fn a_box_is_dead_only_where_no_rule_brings_it_back() {
    let pushes_kept = |rule: &str| {
        let analysed = Analysed::of(&format!(
            "board = {{ shape = 'line', size = 5 }}\npieces = {{ man = '@', box = '$' }}\nvars.bell = [false, true]\n\
             start.map = '.@$..'\ngoal.box = 3\nmoves.walk = 'man empty -> empty man'\n\
             moves.push = 'man box empty -> empty man box along east then act'\n\
             rules.act = 'if @4 == box and @1 == empty do {rule}'"
        ));
        let pruned = analysed.heuristics().abstraction.pruned(&shrunk()).unwrap();
        let onto_the_end =
            |transition: &Transition| transition.changes.len() == 3 && transition.change(CellId::new(4)).is_some();
        pruned.as_ref().unwrap_or(&analysed.table).transitions.iter().any(onto_the_end)
    };
    assert!(!pushes_kept("bell = true") && pushes_kept("swap(4, 1), swap(3, 0)"));
}

#[test]
fn methods_that_take_a_transition_for_a_whole_move_decline() {
    let lamps =
        "vars.lamp = { count = 3, values = [0, 1, 2] }\ngoal.lamp = 2\nmoves.turn = 'for l in lamp do l = (l + 1) % 3";
    let tiles = "board.shape = 'line'\npieces.tile.numbers = '1..4'\nstart.map = [2, 3, 4, 1]\ngoal.map = [1, 2, 3, 4]\n\
                 moves.turn = '_ _ -> $2 $1";
    for (call, has_rules) in [("'", false), (" then act'\nrules.act = 'swap(FIRST, LAST)'", true)] {
        let lamps = Analysed::of(&(lamps.to_owned() + &call.replace("FIRST, LAST", "lamp[0], lamp[2]")));
        let tiles = Analysed::of(&(tiles.to_owned() + &call.replace("FIRST, LAST", "0, 3")));
        let (budget, table, declined) = (shrunk(), &tiles.table, has_rules.then_some(Declined::Rules));
        assert_eq!(Commuting::of(&lamps.table).is_none(), has_rules);
        assert_eq!(MovePruning::of(&tiles.tokens, table, &budget).unwrap().is_none(), has_rules);
        assert_eq!(Sweep::new(table, &table.start, Level::best(), &budget).err(), declined);
        assert_eq!(Permutations::of(table, &tiles.tokens.flow, &table.start, &budget).err(), declined);
    }
}
