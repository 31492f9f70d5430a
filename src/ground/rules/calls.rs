//! Calls: which rule each names, whether its arguments suit that rule, and whether the rules' loops can be run.

use super::{Checked, Program};
use crate::diagnostic::{Code, Mistake, Span, closest, counted, listed, suggest};
use crate::ground::declare::World;
use crate::ground::expr::{Kind, Sorts};
use crate::ground::{Res, Stop};
use crate::model::EntryId;
use crate::spec::Field;
use crate::syntax::{Call, Move, Verb, changes_nothing, check_name};

/// The key of the start's `then`, with its text and where that stands.
type Opening<'s> = (Span, (&'s str, Span));

pub(super) fn opening<'s>(world: &World<'s>) -> Res<Option<Opening<'s>>> {
    let Some(given) = world.spec.puzzle.start.entry("then").and_then(Field::standing) else { return Ok(None) };
    let Some(text) = given.value.text() else {
        let mistake = Mistake::new(Code::BadValue, given.span, "`then` takes calls, in quotes");
        return Err(mistake.help("write, say, `then = \"fall then clear\"`; `false` removes them").into());
    };
    Ok(Some((given.key, (text, given.span))))
}

fn rule_names<'s>(world: &World<'s>) -> impl Iterator<Item = &'s str> + Clone {
    world.spec.puzzle.rules.entries().map(|(name, _)| name)
}

/// The rule that each call names.
pub(super) fn callees(world: &World, tree: &Move) -> Res<Vec<EntryId>> {
    let callee = |call: &Call| {
        world.effort.spend(rule_names(world).count() as u64, call.span)?;
        let place = rule_names(world).position(|name| name == &*call.name.text);
        place.map(EntryId::new).ok_or_else(|| unknown(world, call))
    };
    tree.calls.iter().map(callee).collect()
}

/// The error for a name that stands among a body's effects, and is no effect's.
pub(super) fn stray(world: &World, call: &Call) -> Stop {
    if !rule_names(world).any(|name| name == &*call.name.text) {
        return unknown(world, call);
    }
    let message = format!("`{}` is a rule, so it cannot stand among effects", call.name.text);
    let help = format!("call it after them: `... then {}`", world.quote(call.span));
    Mistake::new(Code::BadCall, call.span, message).help(help).into()
}

fn unknown(world: &World, call: &Call) -> Stop {
    let (name, span) = (&*call.name.text, call.name.span);
    // The rule may be among what could not be read, or have a name that was refused.
    if world.spec.incomplete || rule_names(world).any(|rule| check_name(rule, span).is_err()) {
        return Stop::Reported;
    }
    let is_move = world.spec.puzzle.moves.entry(name).is_some();
    let no_rule = Mistake::new(Code::UnknownName, span, format!("there is no rule `{name}`"));
    let mistake = match closest(name, rule_names(world)) {
        Some(meant) => no_rule.help(format!("did you mean `{meant}`?")),
        None if is_move && !call.is_in_body => {
            no_rule.help(format!("`{name}` is a move, which only the player makes; what is called goes in `[rules]`"))
        }
        None if !call.is_in_body && rule_names(world).next().is_none() => no_rule.help("declare it under `[rules]`"),
        None if !call.is_in_body => no_rule.help(suggest(name, "rules", rule_names(world))),
        None if call.arguments.is_none() => changes_nothing(span),
        None => Mistake::new(Code::UnknownName, span, format!("there is no effect `{name}`")).help(suggest(
            name,
            "effects",
            Verb::WORDS.iter().copied(),
        )),
    };
    mistake.into()
}

/// Whether something of one kind could be a member of a list of the other. A cell is a place here, not a value.
fn may_be_among(argument: Kind, member: Kind) -> bool {
    let are_cells = argument.held != Sorts::NONE && member.held != Sorts::NONE;
    argument.unknown
        || member.unknown
        || argument.depth == member.depth && (are_cells || argument.plain.meets(member.plain))
}

fn describe(kind: Kind) -> String {
    let one = if kind.plain == Sorts::NONE { "a cell".into() } else { kind.plain.describe() };
    match kind.depth {
        0 => one,
        1 => format!("a list in which each member is {one}"),
        _ => kind.describe(),
    }
}

impl<'w> Program<'w> {
    /// Checks what needs all of the rules: their names, each call's arguments, and the cycles of calls.
    pub(super) fn link(&mut self) {
        let world = self.world;
        for (name, key) in world.spec.puzzle.rules.entries().filter_map(|(name, field)| Some((name, field.key()?))) {
            if let Err(mistake) = check_name(name, key) {
                world.report(mistake);
            } else if Verb::named(name).is_some() {
                let mistake =
                    Mistake::new(Code::BadName, key, format!("`{name}` is an effect, so no rule can have its name"));
                world.report(mistake.help(format!("choose another, such as `my_{name}`")));
            }
        }
        let is_sound = |checked: &Option<Checked>| {
            checked.as_ref().is_some_and(|checked| world.settle(self.check_arguments(checked)).is_some())
        };
        let sound: Vec<bool> = self.moves.iter().chain(&self.rules).chain([&self.opening]).map(is_sound).collect();
        for rule in self.rules.iter().flatten() {
            world.settle(self.check_loops(rule));
        }
        let all = self.moves.iter_mut().chain(&mut self.rules).chain([&mut self.opening]);
        for (checked, _) in all.zip(sound).filter(|(_, is_sound)| !is_sound) {
            *checked = None;
        }
    }

    fn check_arguments(&self, caller: &Checked) -> Res<()> {
        let calls = caller.body.tree.calls.iter().zip(&caller.body.callees).zip(&caller.signature.arguments);
        for ((call, callee), kinds) in calls {
            let Some(callee) = &self.rules[callee.index()] else { continue };
            let (rule, names) = (&call.name.text, &callee.signature.for_names);
            if kinds.len() > names.len() {
                let message = format!("`{rule}` cannot take {}", counted(kinds.len(), "argument"));
                let help = match listed(names.iter().map(|(name, _)| format!("`{name}`")), "and") {
                    names if names.is_empty() => "arguments fix a rule's first `for` names, and it has none".into(),
                    names => format!("arguments fix a rule's first `for` names, and it has only {names}"),
                };
                return Err(Mistake::new(Code::Arguments, call.span, message)
                    .also(callee.body.key, "the rule")
                    .help(help)
                    .into());
            }
            for ((argument, &kind), &(ref name, wanted)) in call.arguments.iter().flatten().zip(kinds).zip(names) {
                let text = self.world.quote(argument.span);
                if kind.plain.meets(Sorts::BLOCK) {
                    let mistake = Mistake::new(Code::BadBlock, argument.span, "a block cannot be an argument");
                    return Err(mistake.help("let the rule choose, with `for b in blocks if ...`").into());
                }
                if !may_be_among(kind, wanted) {
                    let message =
                        format!("`{text}` is {}, and in `{rule}`, `{name}` is {}", describe(kind), describe(wanted));
                    let help = if kind.is_cell() {
                        Some(format!(
                            "an argument is constant, so it cannot be what a cell holds: read `{text}` in the rule"
                        ))
                    } else {
                        (kind == Kind::NUMBER && wanted.is_cell()).then(|| "board cell 4 is written `@4`".into())
                    };
                    return Err(Mistake::new(Code::WrongKind, argument.span, message).maybe_help(help).into());
                }
            }
        }
        Ok(())
    }

    /// Refuses a call that leads back to its own rule while other calls wait, since those could pile up without end.
    fn check_loops(&self, rule: &Checked) -> Res<()> {
        let (calls, callees) = (&rule.body.tree.calls, &rule.body.callees);
        for (pair, &callee) in calls.windows(2).zip(callees) {
            self.world.effort.spend(self.rules.len() as u64, pair[0].span)?;
            if self.reached_from([callee])[rule.body.entry.index()] {
                let message = format!("`{}` leads back to this rule, so it must be the last call", pair[0].name.text);
                let mistake =
                    Mistake::new(Code::BadCall, pair[0].span, message).also(pair[1].span, "this would have to wait");
                return Err(mistake
                    .help("make the later calls from the move, or from a rule that is not on the loop")
                    .into());
            }
        }
        Ok(())
    }

    /// For each rule, whether it is one of these or some chain of calls leads to it from one.
    fn reached_from(&self, first: impl IntoIterator<Item = EntryId>) -> Vec<bool> {
        let (mut reached, mut open) = (vec![false; self.rules.len()], Vec::from_iter(first));
        while let Some(rule) = open.pop() {
            if !std::mem::replace(&mut reached[rule.index()], true) {
                open.extend(self.rules[rule.index()].iter().flat_map(|rule| &rule.body.callees));
            }
        }
        reached
    }

    /// For each rule, whether a move or the start leads to it.
    pub(crate) fn called_rules(&self) -> Vec<bool> {
        let callers = self.moves.iter().chain([&self.opening]).flatten();
        self.reached_from(callers.flat_map(|caller| caller.body.callees.iter().copied()))
    }
}
