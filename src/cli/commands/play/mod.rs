//! `solve play`: a game in the terminal, with undo, hints, and a word when it can no longer be won; or a page.

mod adviser;
mod game;
mod page;
mod terminal;
mod view;

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};

use crate::Limits;
use crate::cli::args::PlayArgs;
use crate::cli::failure::{Failure, usage};
use crate::cli::input::compile;
use crate::cli::input::{ask, variants};
use crate::cli::screen::screen;
use crate::cli::status::Status;
use crate::cli::work::interrupt;
use crate::report::terminal::Screen;
use adviser::{Adviser, Outlook};
use game::Game;
use terminal::Terminal;

/// How long the adviser thinks about one position, unless `--time-limit` says otherwise.
const THINKING_TIME: Duration = Duration::from_secs(20);
/// How soon the screen shows that the adviser has an answer.
const TICK: Duration = Duration::from_millis(50);
/// How many moves Page Up and Page Down pass over.
const PAGE: isize = 10;

pub fn run(args: &PlayArgs) -> Result<Status, Failure> {
    if let Some(path) = &args.output {
        return page::write(args, path);
    }
    let bounds = args.limits.limits();
    let spec = args.spec.open()?;
    variants::require_one(&spec, "`play`")?;
    let (mut puzzle, _) = compile(&spec, None, &bounds)?;
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        let help =
            "run it without pipes, or write a page with `-o game.html`; to test a list of moves, use `solve verify`";
        return Err(usage("`play` needs a terminal for both its input and its output", help).into());
    }
    if args.spec.ask {
        (puzzle, _) = compile(&ask::interview(&spec, true, &bounds)?, None, &bounds)?;
    }
    let limits = Limits { time: args.limits.time_limit.or(Some(THINKING_TIME)), ..bounds };
    let mut game = Game::new(&puzzle);
    let status = std::thread::scope(|scope| play(&mut game, &mut Adviser::new(scope, &puzzle, limits)))?;
    writeln!(io::stdout(), "{}\n\n{}", puzzle.draw(game.position()), view::standing(&game))?;
    Ok(status)
}

fn play(game: &mut Game, adviser: &mut Adviser) -> io::Result<Status> {
    let terminal = Terminal::take()?;
    let (mut shown, mut hinted) = (Vec::new(), false);
    while !interrupt::raised() {
        let has_outlook = game.puzzle.model().goal.is_some() && !game.offered.is_empty();
        let outlook = has_outlook.then(|| adviser.outlook(game.position()));
        // The hint is picked out once, and after that the player may look at other moves.
        if game.wants_hint
            && !hinted
            && let Some(Outlook::Winning { next, .. }) = &outlook
        {
            (game.picked, hinted) = (game.way_to(next).unwrap_or(game.picked), true);
        }
        let (columns, rows) = terminal.size();
        let lines = view::lines(game, outlook.as_ref(), Screen { width: Some(columns), ..screen(&io::stdout()) }, rows);
        if lines != shown {
            terminal.draw(&lines)?;
            shown = lines;
        }
        if !event::poll(TICK)? {
            continue;
        }
        match event::read()? {
            Event::Key(key) if !key.is_release() => {
                hinted &= !matches!(key.code, KeyCode::Char('h' | 'H' | '?'));
                if let Some(status) = press(game, key) {
                    return Ok(status);
                }
            }
            Event::Resize(..) => shown.clear(),
            _ => {}
        }
    }
    Ok(Status::Interrupted)
}

/// Acts on a key, and gives the exit status if it ends the game.
fn press(game: &mut Game, key: KeyEvent) -> Option<Status> {
    let control = key.modifiers.contains(KeyModifiers::CONTROL);
    let way = match key.code {
        KeyCode::Up => Some((-1, 0)),
        KeyCode::Down => Some((1, 0)),
        KeyCode::Left => Some((0, -1)),
        KeyCode::Right => Some((0, 1)),
        _ => None,
    };
    if let Some(end) = way.and_then(|way| game.only_step(way)) {
        game.step_to(&end);
        return None;
    }
    match key.code {
        KeyCode::Char('c') if control => return Some(Status::Interrupted),
        KeyCode::Char('d') if control => return Some(Status::Success),
        // A terminal reports a line feed as Ctrl-J.
        KeyCode::Char('j') if control => game.play_picked(),
        KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Some(Status::Success),
        KeyCode::Enter | KeyCode::Char(' ') => game.play_picked(),
        KeyCode::Up | KeyCode::Left | KeyCode::BackTab | KeyCode::Char('k') => game.pick_by(-1),
        KeyCode::Down | KeyCode::Right | KeyCode::Tab | KeyCode::Char('j') => game.pick_by(1),
        KeyCode::PageUp => game.pick_by(-PAGE),
        KeyCode::PageDown => game.pick_by(PAGE),
        KeyCode::Char(digit @ '0'..='9') => game.pick_by_digit(digit as usize - '0' as usize),
        KeyCode::Char('u' | 'U') | KeyCode::Backspace => game.go_back_to(game.played.len().saturating_sub(1)),
        KeyCode::Char('r' | 'R') => game.go_back_to(0),
        KeyCode::Char('h' | 'H' | '?') => game.wants_hint = true,
        _ => {}
    }
    None
}
