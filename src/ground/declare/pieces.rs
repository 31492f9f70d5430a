//! `[pieces]`, and so what a board cell can hold.

use unicode_segmentation::UnicodeSegmentation;

use super::names::key;
use super::variables::too_many_values;
use super::{FamilyKeys, Holder, Meaning, World, glyphs, names, variables};
use crate::diagnostic::{Code, Mistake, Span, closest};
use crate::ground::limits::{MAX_MEMBERS, MAX_VALUES, too_many_members};
use crate::ground::{Res, Stop};
use crate::model::{Domain, Piece, PieceId, Range, Rgb, Value};
use crate::spec::{Field, Given, OrTable};

fn color(given: &Given<String>) -> Result<Rgb, Mistake> {
    let text = given.value.trim();
    if let Some(hex) = text.strip_prefix('#')
        && hex.len() == 6
        && hex.bytes().all(|digit| digit.is_ascii_hexdigit())
    {
        let [_, rgb @ ..] = u32::from_str_radix(hex, 16).expect("it has six digits").to_be_bytes();
        return Ok(rgb);
    }
    let names = || csscolorparser::NAMED_COLORS.entries().map(|(name, rgb)| (name.as_str(), *rgb));
    if let Some((_, rgb)) = names().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
        return Ok(rgb);
    }
    let help = match closest(text, names().map(|(name, _)| name)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "write a CSS colour name, such as `tomato`, or `#rrggbb`".into(),
    };
    Err(Mistake::new(Code::BadValue, given.span, format!("`{text}` is not a colour")).help(help))
}

pub(super) fn declare(world: &mut World) {
    let mut own_glyphs = Vec::new();
    for (name, field) in world.spec.puzzle.pieces.entries() {
        let (glyph, keys) = match field {
            Field::Given(Given { value: OrTable::Short(glyph), span, .. }) => (Some((glyph.as_str(), *span)), None),
            Field::Given(Given { value: OrTable::Table(keys), .. }) => {
                (keys.glyph.given().map(|glyph| (glyph.value.as_str(), glyph.span)), Some(keys))
            }
            _ => {
                names::declare(world, name, key(field), Meaning::Broken);
                world.glyphs.incomplete = true;
                continue;
            }
        };
        let color =
            keys.and_then(|keys| keys.color.given()).and_then(|given| world.settle(color(given).map_err(Stop::from)));
        match keys.filter(|keys| keys.numbers.key().is_some()) {
            Some(keys) => declare_family(
                world,
                FamilyKeys { name, key: key(field), color, numbers: &keys.numbers, place: world.pieces.len() },
                glyph,
            ),
            None => {
                let piece = Value::Piece(PieceId::new(world.pieces.len()));
                let (glyph, span) = glyph.unwrap_or_else(|| (name.graphemes(true).next().unwrap_or("x"), key(field)));
                names::declare(world, name, key(field), Meaning::Value(piece));
                world.pieces.push(Piece { name: name.into(), glyph: glyph.into(), color });
                own_glyphs.push((glyph, piece, span));
            }
        }
    }
    for (text, piece, span) in own_glyphs {
        glyphs::add_of_piece(world, text, piece, span);
    }
}

fn declare_family<'s>(world: &mut World<'s>, family: FamilyKeys<'s>, glyph: Option<(&str, Span)>) {
    if let Some((_, span)) = glyph {
        let message = "numbered pieces show their numbers, so a family has no glyph";
        world.report(Mistake::new(Code::ConflictingKeys, span, message));
    }
    if let Some(first) = &world.family {
        let mistake =
            Mistake::new(Code::ConflictingKeys, family.key, "a puzzle can have only one family of numbered pieces");
        world.report(mistake.also(first.key, "the first").help("give one family all the numbers"));
        return names::declare(world, family.name, family.key, Meaning::Broken);
    }
    names::declare(world, family.name, family.key, Meaning::Family);
    world.family = Some(family);
}

/// What a board cell can hold: `empty`, then the pieces as declared. Also gives the family's numbers.
pub(super) fn contents(world: &World) -> Res<(Holder, Option<Domain>)> {
    let mut values: Vec<Value> = (0..world.pieces.len()).map(|piece| Value::Piece(PieceId::new(piece))).collect();
    let (mut lazy, mut numbers) = (None, None);
    if let Some(family) = &world.family {
        let given = family.numbers.given().ok_or(Stop::Reported)?;
        let members = variables::listed_domain(world, &given.value)?;
        let range = Range::of_domain(&members);
        if range.may_be_no_number() || range.numbers.is_some_and(|(least, _)| least < 1) {
            let mistake = Mistake::new(Code::BadValue, given.span, "a family's members are numbers from 1 up");
            return Err(mistake.help("0 is `empty`, and needs no declaring").into());
        }
        match members.as_range() {
            _ if members.len() >= MAX_VALUES => return Err(too_many_values(given.span).into()),
            Some((1, most)) if values.is_empty() => lazy = Some(Domain::range(0, most)),
            _ if members.len() > MAX_MEMBERS => return Err(too_many_members(given.span).into()),
            _ => drop(values.splice(family.place..family.place, members.values())),
        }
        numbers = Some(members);
    }
    values.insert(0, world.empty());
    let domain = lazy.unwrap_or_else(|| Domain::of(values));
    let mut range = Range::of_domain(&domain);
    if world.has_blocks() {
        range = range.join(Range::of(Value::Covered));
    }
    Ok((Holder { domain, range, sorts: world.board_cell_kind().held }, numbers))
}
