//! A start's `moves`: played from the start as it is drawn, so that the puzzle begins where they end.

use super::declare::{World, settings};
use super::{Res, position};
use crate::diagnostic::{Code, Mistake};
use crate::model::Model;
use crate::notation::{self, Fault, Notation, Purpose};
use crate::spec::Field;

pub(super) fn play(world: &World, mut model: Model) -> Res<Model> {
    let entry = world.spec.puzzle.start.entry("moves").filter(|_| !position::has_own_key(world, "moves"));
    let Some(given) = entry.and_then(Field::standing) else { return Ok(model) };
    let Some(text) = given.value.text() else {
        let mistake = Mistake::new(Code::BadValue, given.span, "`moves` takes the moves to play, in one string");
        return Err(mistake.help("write them as `solve verify` reads them: `moves = \"R U F'\"`").into());
    };
    let played =
        Notation::new(&model).play(&notation::lines(text), Purpose::Scramble, &mut |_, _| world.effort.poll().is_ok());
    world.effort.poll()?;
    model.start = match played {
        Ok(played) => played.position,
        Err(Fault { code, message, help, bytes, label }) => {
            let span = settings::offsets(world, text, given.value.span).span(bytes);
            return Err(Mistake::new(code, span, format!("in the start's `moves`, {message}"))
                .label(label)
                .help(help)
                .into());
        }
    };
    Ok(model)
}
