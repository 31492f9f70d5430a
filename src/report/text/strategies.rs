//! What `show --table` says of the analyses, and of each strategy.

use bytesize::ByteSize;
use itertools::Itertools;

use crate::diagnostic::grouped;
use crate::heuristic::Source;
use crate::model::{CellId, Model};
use crate::plan::{Declined, Description, HeuristicFacts, Reason};
use crate::sweep;

/// This many symmetries are spelled out, and this many changes in each.
const MOST_SHOWN: usize = 8;

/// A line for each finding: its name, and its text.
pub fn facts(found: &Description, model: &Model) -> Vec<Vec<String>> {
    let potential = match (found.has_potential, found.fixed_length) {
        (_, Some(length)) => format!("every solution has {length} moves, so the first found is a best one"),
        (true, None) => "every step changes one sum by the same amount, so no position can recur".into(),
        (false, None) => "none found".into(),
    };
    let inverses = if found.is_reversible { "every move can be undone" } else { "not every move can be undone" };
    let costs =
        if found.table.has_equal_costs() { "all equal" } else { "unequal, so the cheapest may not be the shortest" };
    let proof = match &found.proof {
        Some(Reason::Proof(proof)) => format!("there is no solution, by {}; `solve` shows it", proof.name()),
        _ => "none found that there is no solution".into(),
    };
    let mut facts =
        vec![("potential", potential), ("inverses", inverses.into()), ("costs", costs.into()), ("proof", proof)];
    if let Some(order) = &found.group_order {
        facts.push(("group", format!("the moves generate a permutation group of order {}", grouped(order))));
    }
    if let Some((bits, implied)) = found.bitmap {
        facts.push((
            "bitmap",
            format!("{} for all positions; parity implies {implied} of the cells", ByteSize(bits / 8)),
        ));
    }
    match &found.heuristic {
        Some(heuristic) => facts.extend(heuristic_facts(heuristic)),
        None => facts.push(("heuristic", "none found".into())),
    }
    facts.into_iter().map(|(name, text)| vec![name.into(), text]).chain(symmetries(found, model)).collect()
}

fn heuristic_facts(found: &HeuristicFacts) -> [(&'static str, String); 4] {
    let none = || String::from("none found");
    let bound = match found.from_start {
        None => "the start cannot be solved".into(),
        Some(_) if found.sources.is_empty() => none(),
        Some(moves) => {
            format!("at least {moves} from the start, by {}", found.sources.iter().map(source).join(" and by "))
        }
    };
    let databases = found.databases.map_or_else(none, |(entries, add_up)| {
        let joined = if add_up { "they add up" } else { "the greatest counts" };
        format!("built as a search earns them, up to {entries} entries; {joined}")
    });
    let dead_ends = found
        .dead_ends
        .map_or_else(none, |(always, sometimes)| format!("{always} rows always lead to one, and {sometimes} more can"));
    let pairs = match found.pruned_pairs {
        0 => none(),
        pairs => format!("IDA* skips {pairs} pairs of rows that undo each other, commute, or make one row"),
    };
    [("heuristic", bound), ("pattern databases", databases), ("dead positions", dead_ends), ("move pruning", pairs)]
}

fn source(source: &Source) -> String {
    match source {
        Source::Manhattan { most_moved: 1 } => "each piece's own distance".into(),
        Source::Manhattan { most_moved } => {
            format!("each piece's own distance, over the {most_moved} that one step moves")
        }
        Source::Gaps { most_broken } => {
            format!("neighbouring pairs that no goal has, of which one step parts at most {most_broken}")
        }
        Source::Databases { is_mirrored: false } => "pattern databases".into(),
        Source::Databases { is_mirrored: true } => "pattern databases, read for a mirror image too".into(),
        Source::Routes { alternatives: 1 } => "each piece's own distance, as far as rules may carry it".into(),
        Source::Routes { alternatives } => {
            format!("each piece's own distance, to the nearest of the goal's {alternatives} alternatives")
        }
        Source::Blockers => "the pieces that must move, and those in their way".into(),
    }
}

/// How many symmetries there are, and what the first few generators do.
fn symmetries(found: &Description, model: &Model) -> Vec<Vec<String>> {
    let (symmetries, layout) = (&found.symmetries, found.symmetries.layout());
    let summary = match (grouped(symmetries.order()), found.has_all_symmetries) {
        _ if symmetries.generators().next().is_none() => {
            "none found that keeps the rules, the start and the goal".into()
        }
        (count, true) => {
            format!("{count} keep the rules, the start and the goal, the identity included; they are made of these")
        }
        (count, false) => format!("at least {count} keep the rules, the start and the goal"),
    };
    let described = symmetries.generators().take(MOST_SHOWN).map(|symmetry| {
        let change = |cell: CellId| {
            let (target, field) = (symmetry.image(cell, 0).0, &layout[cell]);
            let renamed = field.codes().take_while(|_| field.is_narrow()).filter_map(|code| {
                let values = [field.value_of(code), layout[target].value_of(symmetry.image(cell, code).1)];
                (values[0] != values[1]).then(|| values.map(|value| model.value_name(value)).join(" as "))
            });
            let (from, to) = (&model.cells[cell.index()].name, &model.cells.get(target.index())?.name);
            match listed(renamed) {
                renamed if renamed.is_empty() => (cell != target).then(|| format!("{from} to {to}")),
                renamed if cell == target => Some(format!("{from} ({renamed})")),
                renamed => Some(format!("{from} to {to} ({renamed})")),
            }
        };
        vec![String::new(), listed(model.cell_ids().filter_map(change))]
    });
    std::iter::once(vec!["symmetries".into(), summary]).chain(described).collect()
}

fn listed(mut items: impl Iterator<Item = String>) -> String {
    let shown = items.by_ref().take(MOST_SHOWN).join(", ");
    if items.next().is_some() { shown + ", ..." } else { shown }
}

/// A line for each strategy: its name, and the commands that may use it or why none does.
pub fn strategies(found: &Description) -> Vec<Vec<String>> {
    let verdict = |serves: &Result<Vec<&str>, Declined>| match serves {
        Ok(commands) => format!("may be used to {}", commands.join(", ")),
        Err(reason) => format!("does not fit: {}", declined(reason)),
    };
    found.strategies.iter().map(|strategy| vec![strategy.name.into(), verdict(&strategy.serves)]).collect()
}

fn declined(reason: &Declined) -> &str {
    match reason {
        Declined::EqualCosts => "every move costs the same",
        Declined::UnequalCosts => "moves differ in cost",
        Declined::CheapestFirstTakesHeuristic => {
            "moves differ in cost, so cheapest-first turns into it, and keeps its work"
        }
        Declined::FreeMoves => "some moves cost nothing",
        Declined::NoFreeMoves => "no move is free",
        Declined::FixedLength => "every solution has the same length",
        Declined::NoFixedLength => "solutions may differ in length",
        Declined::MayRecur => "a position may recur",
        Declined::NoHeuristic => "no heuristic was found",
        Declined::HasHeuristic => "a beam can follow the heuristic",
        Declined::NoDatabases => "no pieces that differ can be grouped",
        Declined::OrderMatters => "the order of moves may matter",
        Declined::NotFilling => "its moves do not only fill blanks, or the goal does not tell how many to make",
        Declined::ManyGoals => "the goals are too many to list",
        Declined::NoElement => "no element of the group was found that reaches a goal",
        Declined::FewSubgoals => "the goal is not many single cells that the start has wrong",
        Declined::HasPhases => "the phases of its group give a stop something to show",
        Declined::NoShuffles => "moves do more than shuffle pieces that most conditions treat alike",
        Declined::NoPaths => "no piece leaves a trail over at most 128 cells",
        Declined::LongMoves => "chains or rules carry the pieces on",
        Declined::NoMove => "the start has no move",
        Declined::Chains => "it works in single steps, not chains",
        Declined::Blocks => "blocks reach too few of the orders of their cells",
        Declined::NoWayBack => "a move may lead where there is no way back",
        Declined::UnlikePushes => "like moves differ in cost, or the tokens are too many",
        Declined::NoStacks => "it is not many pours between stacks, which the goal wants unmixed",
        Declined::NoAgent => "it is not one agent that takes tokens to their cells, one at a time",
        Declined::Symmetry => "it cannot count up to these symmetries",
        Declined::TooSmall => "the space is too small to repay its tables",
        Declined::TooSparse => "the pieces have too few orders to fill a bitmap",
        Declined::AlreadyDense => "a packed position is already a good index",
        Declined::Sweep(reason) => sweep_declined(*reason),
    }
}

fn sweep_declined(reason: sweep::Declined) -> &'static str {
    use sweep::Declined::*;
    match reason {
        Stopped(_) => "its set-up met a limit",
        Chains => "a move is a chain of steps",
        Rules => "moves call rules",
        Blocks => "conditions cannot tell blocks apart",
        Forbids => "some positions are forbidden",
        WideCell => "a cell has too many values",
        Residue => "a row needs a residual program",
        TooManyPositions => "there are too many ways to fill the cells",
        ForbidsOneWay => "with forbids, it needs moves that can be undone",
        ForbidWithoutValue => "a forbid may have no value",
        TooManyPredecessors => "a row has too many predecessors",
        TooManyCases => "the rows have too many cases",
        TooManyMasks => "the rows would need too many masks",
        IntricateCondition => "the goal or a forbid is too intricate to turn into masks",
        TooManyPlaces => "too many cells change, or their values turn in too many ways",
        Conditions => "a move does not always apply",
        NotPermutations => "a row compares cells, or does more than move values about",
        FewColours => "too few kinds of piece move alike",
        TooManyPlacements => "one kind of piece alone has too many placements",
        NoUsefulBlocks => "the orders of the pieces do not fall into blocks of a useful size",
    }
}
