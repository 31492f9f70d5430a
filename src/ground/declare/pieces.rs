//! The pieces, and what each glyph of a map stands for.

use indexmap::{IndexMap, IndexSet};
use unicode_segmentation::UnicodeSegmentation;

use super::names::key;
use super::variables::too_many_values;
use super::{FamilyKeys, Holder, Mark, Meaning, World, layers, names, settings, variables};
use crate::diagnostic::{Code, Mistake, Span, closest, safe, suggest};
use crate::ground::limits::{MAX_MEMBERS, MAX_VALUES, too_many_members};
use crate::ground::{Res, Stop};
use crate::model::{Domain, Piece, PieceId, Range, Rgb, Value};
use crate::spec::{Constant, Field, Given, Literal, OrTable};

pub(super) struct Glyph {
    pub(super) mark: Mark,
    /// The regions that a cell with this glyph is in.
    pub(super) regions: Vec<usize>,
    /// The layers that it sets, each with its value.
    pub(super) layers: Vec<(usize, Value)>,
    span: Span,
}

impl Glyph {
    fn new(mark: Mark, span: Span) -> Self {
        Self { mark, regions: Vec::new(), layers: Vec::new(), span }
    }
}

#[derive(Default)]
pub(super) struct Glyphs<'s> {
    pub(super) known: IndexMap<&'s str, Glyph, foldhash::fast::RandomState>,
    pub(super) regions: IndexSet<&'s str>,
    /// Whether a glyph was refused, so that a map may hold one that we do not know.
    pub(super) incomplete: bool,
}

fn color(given: &Given<String>) -> Result<Rgb, Mistake> {
    let text = given.value.trim();
    let names = || csscolorparser::NAMED_COLORS.entries().map(|(name, rgb)| (name.as_str(), *rgb));
    let hex = text.strip_prefix('#').filter(|hex| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()));
    let from_hex =
        hex.and_then(|hex| u32::from_str_radix(hex, 16).ok()).map(|rgb| [16, 8, 0].map(|shift| (rgb >> shift) as u8));
    from_hex.or_else(|| names().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, rgb)| rgb)).ok_or_else(
        || {
            let meant = closest(text, names().map(|(name, _)| name)).map(|name| format!("did you mean `{name}`?"));
            Mistake::new(Code::BadValue, given.span, format!("`{text}` is not a colour"))
                .help(meant.unwrap_or("write a CSS colour name, such as `tomato`, or `#rrggbb`".into()))
        },
    )
}

/// The ends of `1..8`, `1..n` or `1-8`.
fn number_range(text: &str) -> Option<(&str, &str)> {
    text.split_once("..")
        .or(text.split_once('-'))
        .filter(|(least, most)| least.trim().parse::<u64>().is_ok() && !most.is_empty())
}

pub(super) fn declare(world: &mut World) {
    let mut glyphs = Vec::new();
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
                glyphs.push((glyph, Glyph::new(Mark::Value(piece), span)));
            }
        }
    }
    for (text, glyph) in glyphs {
        let redefined = world.spec.puzzle.legend.entries().any(|(key, _)| key == text);
        let meaning = match text {
            "." => "`empty`",
            "#" | " " => "no cell",
            _ => "",
        };
        if meaning.is_empty() || redefined {
            add_glyph(world, text, glyph);
        } else {
            let mistake =
                Mistake::new(Code::BadGlyph, glyph.span, format!("in a map, `{text}` already means {meaning}"));
            refuse_glyph(
                world,
                mistake.help(format!(
                    "choose another glyph, or give it this meaning in `[legend]` too: `\"{text}\" = \"NAME\"`"
                )),
            );
        }
    }
}

fn declare_family<'s>(world: &mut World<'s>, family: FamilyKeys<'s>, glyph: Option<(&str, Span)>) {
    if let Some((_, span)) = glyph {
        world.report(Mistake::new(
            Code::ConflictingKeys,
            span,
            "numbered pieces show their numbers, so a family has no glyph",
        ));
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

fn refuse_glyph(world: &mut World, mistake: Mistake) {
    world.report(mistake);
    world.glyphs.incomplete = true;
}

fn add_glyph<'s>(world: &mut World<'s>, text: &'s str, glyph: Glyph) {
    let is_word = world.family.is_some() && !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || c == ',');
    let number = text.parse::<i64>().ok().filter(|_| world.family.is_some());
    let mistake = |message: String| Mistake::new(Code::BadGlyph, glyph.span, message);
    let mistake = if let (Some((least, most)), Mark::Value(piece)) = (number_range(text), glyph.mark) {
        let family = format!("{} = {{ numbers = \"{least}..{most}\" }}", world.value_name(piece));
        mistake(format!("a glyph is one character, and `{text}` is a range"))
            .help(format!("for numbered pieces, write `{family}`"))
    } else if safe(text) != text || !is_word && text.graphemes(true).count() != 1 {
        mistake(format!("a glyph is one character that shows, and `{text}` is not"))
            .help("choose the character that stands for it in maps, such as `\"o\"`")
    } else if text == "?" {
        mistake("in a goal's map, `?` already means anything".into())
    } else if number.is_some_and(|number| glyph.mark != Mark::Value(Value::Number(number))) {
        mistake(format!("in a map, `{text}` is already a number"))
    } else if let Some(first) = world.glyphs.known.get(text).filter(|first| first.mark != glyph.mark) {
        let meaning = if let Mark::Value(value) = first.mark { world.value_name(value) } else { "outside".into() };
        mistake(format!("`{text}` is already the glyph of `{meaning}`"))
            .also(first.span, "first given here")
            .help("give each its own glyph")
    } else {
        world.glyphs.known.insert(text, glyph);
        return;
    };
    refuse_glyph(world, mistake);
}

pub(super) fn declare_legend(world: &mut World) {
    for (text, field) in world.spec.puzzle.legend.entries() {
        let meaning = field.get().ok_or(Stop::Reported).and_then(|meaning| legend_entry(world, meaning, key(field)));
        match world.settle(meaning) {
            Some(glyph) => add_glyph(world, text, glyph),
            None => world.glyphs.incomplete = true,
        }
    }
}

/// `VALUE`, and then `on` any number of regions and values of layers.
fn legend_entry<'s>(world: &mut World<'s>, meaning: &'s Constant, key: Span) -> Res<Glyph> {
    let malformed = || {
        Mistake::new(
            Code::BadValue,
            meaning.span,
            "a glyph stands for a piece, `empty` or `outside`, and may add `on` a region or a layer's value",
        )
        .help("write, say, `\"*\" = \"box on target\"`")
    };
    let text = match &meaning.literal {
        Literal::Number(number) if world.family.is_some() => {
            return Ok(Glyph::new(Mark::Value(Value::Number(*number)), key));
        }
        Literal::Text(text) => text,
        _ => return Err(malformed().into()),
    };
    let offsets = settings::offsets(world, text, meaning.span);
    let span = |word: &str| {
        let at = word.as_ptr().addr() - text.as_ptr().addr();
        offsets.span(at..at + word.len())
    };
    let words: Vec<&str> = text.split_whitespace().collect();
    let (&name, rest) = words.split_first().ok_or_else(malformed)?;
    let (mut regions, mut layers) = (Vec::new(), Vec::<(usize, Value)>::new());
    for pair in rest.chunks(2) {
        let &[on, region] = pair else { return Err(malformed().into()) };
        if !on.eq_ignore_ascii_case("on") {
            return Err(malformed().into());
        }
        if let Some((layer, value)) = layers::value(world, region) {
            if let Some(&(_, first)) = layers.iter().find(|(other, _)| *other == layer) {
                let message = format!("this glyph has set that layer already, to `{}`", world.value_name(first));
                return Err(Mistake::new(Code::DoubleWrite, span(region), message).into());
            }
            layers.push((layer, value));
            continue;
        }
        let (index, is_new) = world.glyphs.regions.insert_full(region);
        if is_new {
            names::declare(world, region, span(region), Meaning::Region(index));
        }
        regions.push(index);
    }
    let mark = match (world.names.get(name), name.parse()) {
        (Some(&(Meaning::Value(piece @ Value::Piece(_)), _)), _) => Mark::Value(piece),
        (Some((Meaning::Value(_), _)), _) => {
            let mistake =
                Mistake::new(Code::WrongKind, span(name), format!("`{name}` is a layer's value, and no piece"));
            return Err(mistake.help(format!("write `empty on {name}`")).into());
        }
        (Some((Meaning::Broken, _)), _) => return Err(Stop::Reported),
        (_, Ok(number)) if world.family.is_some() => Mark::Value(Value::Number(number)),
        _ if name.eq_ignore_ascii_case("empty") => Mark::Value(world.empty()),
        _ if name.eq_ignore_ascii_case("outside") && rest.is_empty() => Mark::Outside,
        _ if name.eq_ignore_ascii_case("outside") => return Err(malformed().into()),
        _ if world.may_lack_names() => return Err(Stop::Reported),
        _ => {
            let known = world.pieces.iter().map(|piece| piece.name.as_str()).chain(["empty", "outside"]);
            let mistake = Mistake::new(Code::UnknownName, span(name), format!("there is no piece `{name}`"));
            return Err(mistake.help(suggest(name, "meanings", known)).into());
        }
    };
    Ok(Glyph { mark, regions, layers, span: key })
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
