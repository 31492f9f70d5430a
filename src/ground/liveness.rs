//! Whether a move, a rule or a condition can ever apply, judged only from the values that its cells can hold.

use itertools::Itertools;

use super::declare::World;
use super::rules::{Checked, Expansion, Program};
use crate::model::{Binary, CellId, Forbid, Instance, Term, Unary, Value, Write};

/// The most positions on which an instance is tried before it is taken to be alive.
const MOST_TRIALS: u64 = 512;

/// What the warnings need to know of the moves, the rules and the forbids. Every start and goal can share it.
#[derive(Default)]
pub(super) struct Liveness {
    /// For each move, why it can never apply, if it cannot.
    pub(super) moves: Vec<Option<String>>,
    /// Likewise for each rule, whatever its arguments.
    pub(super) rules: Vec<Option<String>>,
    /// For each rule, whether a move or the start leads to it.
    pub(super) called: Vec<bool>,
    pub(super) forbids_may_hold: Vec<bool>,
    pub(super) puts: Puts,
    /// The steps that it takes to try every move once.
    pub(super) steps_to_try: u64,
}

/// What moves and rules may put on the board.
#[derive(Clone, Default)]
pub(super) struct Puts {
    pub(super) pieces: Vec<bool>,
    pub(super) numbers: bool,
    /// A `toggle` puts every piece.
    pub(super) anything: bool,
}

impl Puts {
    pub(super) fn add_value(&mut self, value: Value) {
        if let Value::Piece(piece) = value {
            self.pieces[piece.index()] = true;
        }
    }

    fn add_writes(&mut self, world: &World, instance: &Instance) {
        let on_board = |cell: CellId| cell.index() < world.board_len();
        for write in instance.writes.iter().filter(|write| on_board(write.cell)) {
            match write.value {
                Term::Cell(source) if on_board(source) => {}
                Term::Const(value @ (Value::Piece(_) | Value::Number(0))) => self.add_value(value),
                Term::Unary(Unary::Next(_), _) => self.anything = true,
                _ if write.value.size() > 1 && !world.effort.spare(write.value.size() as u64) => self.anything = true,
                _ => {
                    self.numbers = true;
                    write.value.walk(&mut |term| {
                        if let Term::Const(value) = *term {
                            self.add_value(value);
                        }
                    });
                }
            }
        }
    }
}

impl Liveness {
    pub(super) fn of(world: &World, program: &mut Program, expansion: &Expansion, forbids: &[Forbid]) -> Self {
        let mut puts = Puts { pieces: vec![false; world.pieces.len()], ..Puts::default() };
        let of_calls = || expansion.calls.iter().flat_map(|call| &call.instances);
        for instance in expansion.instances.iter().chain(of_calls()) {
            if puts.anything || (puts.numbers || world.family.is_none()) && !puts.pieces.contains(&false) {
                break;
            }
            puts.add_writes(world, instance);
        }

        let mut instances = &expansion.instances[..];
        let mut moves = Vec::new();
        for (entry, checked) in program.moves.iter_mut().flatten().enumerate() {
            let own;
            (own, instances) =
                instances.split_at(instances.partition_point(|instance| instance.entry.index() == entry));
            let mut evidence = Evidence::default();
            let is_alive = own.iter().any(|instance| evidence.is_alive(world, instance, instance.calls.is_empty()));
            moves.push((!is_alive).then(|| evidence.why_dead(checked)));
        }

        let mut is_alive = vec![false; program.rules.len()];
        for instance in of_calls() {
            let is_alive = &mut is_alive[instance.entry.index()];
            *is_alive = *is_alive || may_apply(world, instance);
        }
        let mut rules = Vec::new();
        for (checked, is_alive) in program.rules.iter_mut().flatten().zip(is_alive) {
            // No call in this puzzle has an instance that applies, but one with other arguments might.
            let mut evidence = Evidence::default();
            let is_dead = !is_alive
                && checked.survey(|instance| {
                    puts.add_writes(world, instance);
                    !evidence.is_alive(world, instance, true)
                });
            rules.push(is_dead.then(|| evidence.why_dead(checked)));
        }

        Self {
            moves,
            rules,
            called: program.called_rules(),
            forbids_may_hold: forbids.iter().map(|forbid| may_hold(world, &forbid.condition)).collect(),
            puts,
            steps_to_try: expansion.steps_to_try,
        }
    }
}

/// What the dead instances of one move or rule have shown.
#[derive(Default)]
struct Evidence {
    has_instance: bool,
    guard_may_hold: bool,
}

impl Evidence {
    /// A move with calls need not change anything by its own body.
    fn is_alive(&mut self, world: &World, instance: &Instance, must_change: bool) -> bool {
        if must_change && may_apply(world, instance) {
            return true;
        }
        self.has_instance = true;
        self.guard_may_hold = self.guard_may_hold || may_hold(world, &instance.guard);
        !must_change && self.guard_may_hold
    }

    fn why_dead(&self, checked: &mut Checked) -> String {
        if self.guard_may_hold {
            "where its conditions hold, it would change nothing, or put a cell out of its range".into()
        } else if self.has_instance {
            "no values that its cells can hold meet its conditions".into()
        } else if let Some(length) = checked.lacks_line() {
            format!("it needs {length} cells in a line, and no line has as many")
        } else {
            "its `for` lists and constant conditions leave it no instance".into()
        }
    }
}

/// Whether a test passes for some values of these cells. True as well if there are too many to try.
fn some_values(world: &World, cells: &[CellId], size: usize, test: impl Fn(&dyn Fn(CellId) -> Value) -> bool) -> bool {
    let choices = |cell: &CellId| {
        let may_be_covered = cell.index() < world.board_len() && world.has_blocks();
        world.holder(*cell).domain.len() + u64::from(may_be_covered)
    };
    let trials = cells
        .iter()
        .try_fold(1u64, |trials, cell| Some(trials * choices(cell)).filter(|&trials| trials <= MOST_TRIALS));
    let Some(trials) = trials.filter(|trials| world.effort.spare(size as u64 * trials.div_ceil(4))) else {
        return true;
    };
    (0..trials).any(|trial| {
        test(&|cell| {
            let before: u64 = cells.iter().take_while(|other| **other != cell).map(choices).product();
            let (domain, place) = (&world.holder(cell).domain, trial / before % choices(&cell));
            if place < domain.len() { domain.at(place) } else { Value::Covered }
        })
    })
}

pub(super) fn may_hold(world: &World, term: &Term) -> bool {
    if !world.effort.spare(term.size() as u64) {
        return true;
    }
    world.range(term).may_be_true
        && (term.mentions_stuck() || some_values(world, &term.cells(), term.size(), |read| term.holds(&read)))
}

fn may_apply(world: &World, instance: &Instance) -> bool {
    let terms = || instance.writes.iter().flat_map(|write| [&write.value, &write.when]).chain([&instance.guard]);
    let size = terms().map(Term::size).sum();
    if !world.effort.spare(size as u64) {
        return true;
    }
    let fits = |write: &Write| {
        let (value, cell) = (world.range(&write.value), world.holder(write.cell).range);
        !write.when.is_true() || value.binary(Binary::Equal, cell).may_be_true
    };
    if !world.range(&instance.guard).may_be_true || !instance.writes.iter().all(fits) {
        return false;
    }
    let written = instance.writes.iter().map(|write| write.cell);
    let cells: Vec<CellId> = terms().flat_map(Term::cells).chain(written).sorted().dedup().collect();
    some_values(world, &cells, size, |read| {
        let carried_out = || {
            let writes = instance.writes.iter().filter(|write| write.when.holds(&read));
            writes.map(|write| (write.cell, write.value.eval(&read)))
        };
        instance.guard.holds(&read)
            && carried_out().all(|(cell, value)| value.is_some_and(|value| world.holder(cell).domain.contains(value)))
            && (instance.slide.is_some() || carried_out().any(|(cell, value)| value != Some(read(cell))))
    })
}
