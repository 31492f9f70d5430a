//! One screen of a game.

use anstyle::Style;

use super::adviser::Outlook;
use super::game::Game;
use crate::diagnostic::counted;
use crate::report::terminal::{Painter, Screen};
use crate::report::text::verdict::length;
use crate::report::words::{objective, plain};

const KEYS: &str = "arrows: move  Tab, 1-9: pick  Enter: play  u: undo  r: restart  h: hint  q: quit";
/// A board that leaves less room than this for the moves loses its last rows instead.
const FEWEST_OFFERS: usize = 3;

pub fn lines(game: &Game, outlook: Option<&Outlook>, screen: Screen, rows: usize) -> Vec<String> {
    let model = game.puzzle.model();
    let painter = Painter::new(model, screen);
    let [bold, picked] =
        [Style::new().bold(), Style::new().invert()].map(|style| if screen.color { style } else { Style::new() });

    let mut lines = vec![format!("{bold}{}{bold:#}", plain(model.name.as_deref().unwrap_or("Puzzle")))];
    if let Some(about) = &model.about {
        let width = screen.width.unwrap_or(usize::MAX);
        lines.extend(textwrap::wrap(&plain(about.trim()), width).into_iter().map(String::from));
    }
    let when = model.goal.as_ref().and_then(|goal| goal.when_text.as_ref());
    lines.extend(when.map(|when| format!("Goal: {}", plain(when.trim()))));
    lines.extend(objective(model));
    lines.extend(painter.key());
    if !game.unsettled.is_empty() {
        lines.push(plain(&format!("Never settles, so cannot be played: {}", game.unsettled.join(", "))).into());
    }
    lines.push(String::new());
    let after = game.offered.get(game.picked).map(|offer| painter.position(&offer.position, Some(game.position())));
    lines.extend(painter.beside(&[
        ("Now", painter.position(game.position(), None)),
        ("After this move", after.unwrap_or_default()),
        ("Cells", painter.cell_names()),
        ("Goal", painter.goal()),
    ]));

    let status = [String::new(), format!("{bold}{}{bold:#}", status(game, outlook)), KEYS.into(), String::new()];
    lines.truncate(rows.saturating_sub(status.len() + FEWEST_OFFERS));
    lines.extend(status);
    let room = rows.saturating_sub(lines.len()).max(1);
    let first = game.picked.saturating_sub(room / 2).min(game.offered.len().saturating_sub(room));
    lines.extend(game.offered.iter().enumerate().skip(first).take(room).map(|(place, offer)| {
        let (mark, style) = if place == game.picked { ('>', picked) } else { (' ', Style::new()) };
        format!("{style}{mark}{:>3}. {}{style:#}", place + 1, offer.text)
    }));
    lines
}

/// How far the game has come.
pub fn standing(game: &Game) -> String {
    let length = length(game.played.len() as u64, game.cost());
    match game.puzzle.model().score(game.position()) {
        Some(score) if game.won() => format!("Solved in {length}, with a score of {score}!"),
        Some(score) => format!("{length} made, and the score is {score}."),
        None if game.won() => format!("Solved in {length}!"),
        None => format!("{length} made."),
    }
}

fn status(game: &Game, outlook: Option<&Outlook>) -> String {
    let news = match outlook {
        _ if game.won() && game.offered.is_empty() => String::new(),
        _ if game.offered.is_empty() => "No move is left: undo, or restart.".into(),
        None => "This puzzle has no goal.".into(),
        Some(Outlook::Thinking) if game.wants_hint => "Looking for a hint...".into(),
        Some(Outlook::Thinking) => "Thinking...".into(),
        Some(Outlook::Best) => "Playing on cannot beat that.".into(),
        Some(Outlook::Lost) => "This position can no longer be won.".into(),
        Some(Outlook::Unknown) => "It is not known whether this can be won: the search reached a limit.".into(),
        Some(Outlook::Winning { next, moves }) => match game.way_to(next).filter(|_| game.wants_hint) {
            Some(place) => format!("Hint: {} ({} to go).", game.offered[place].text, counted(moves, "move")),
            None if game.won() => "Playing on can beat that.".into(),
            None => "This can still be won.".into(),
        },
    };
    format!("{} {news}", standing(game))
}
