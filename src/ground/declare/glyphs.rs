//! What each glyph of a map stands for: the pieces' own glyphs, and `[legend]`.

use indexmap::{IndexMap, IndexSet};
use unicode_segmentation::UnicodeSegmentation;

use super::names::key;
use super::{Mark, Meaning, World, layers, names, settings};
use crate::diagnostic::{Code, Mistake, Span, bytes_of, safe, suggest};
use crate::ground::{Res, Stop};
use crate::model::Value;
use crate::spec::{Constant, Literal};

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

pub(super) fn add_of_piece<'s>(world: &mut World<'s>, text: &'s str, piece: Value, span: Span) {
    if !matches!(text, "." | "#" | " ") || world.spec.puzzle.legend.entry(text).is_some() {
        return add_glyph(world, text, Glyph::new(Mark::Value(piece), span));
    }
    let meaning = if text == "." { "`empty`" } else { "no cell" };
    let mistake = Mistake::new(Code::BadGlyph, span, format!("in a map, `{text}` already means {meaning}"));
    let help = format!("choose another glyph, or give it this meaning in `[legend]` too: `\"{text}\" = \"NAME\"`");
    refuse_glyph(world, mistake.help(help));
}

/// The ends of `1..8`, `1..n` or `1-8`.
fn number_range(text: &str) -> Option<(&str, &str)> {
    text.split_once("..")
        .or(text.split_once('-'))
        .filter(|(least, most)| least.trim().parse::<u64>().is_ok() && !most.is_empty())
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
        let message = "a glyph stands for a piece, `empty` or `outside`, and may add `on` a region or a layer's value";
        Mistake::new(Code::BadValue, meaning.span, message).help("write, say, `\"*\" = \"box on target\"`")
    };
    let text = match &meaning.literal {
        Literal::Number(number) if world.family.is_some() => {
            return Ok(Glyph::new(Mark::Value(Value::Number(*number)), key));
        }
        Literal::Text(text) => text,
        _ => return Err(malformed().into()),
    };
    let offsets = settings::offsets(world, text, meaning.span);
    let span = |word: &str| offsets.span(bytes_of(word, text));
    let words: Vec<&str> = text.split_whitespace().collect();
    let (&name, rest) = words.split_first().ok_or_else(malformed)?;
    let (mut regions, mut layers) = (Vec::new(), Vec::<(usize, Value)>::new());
    for pair in rest.chunks(2) {
        let region = match *pair {
            [on, region] if on.eq_ignore_ascii_case("on") => region,
            _ => return Err(malformed().into()),
        };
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
