//! `--ask`: explains the puzzle, puts its questions, and takes the answers as an overlay.

use std::io::{self, BufRead, IsTerminal, Write};

use super::variants::require_one;
use crate::cli::failure::{Failure, complain, usage};
use crate::cli::screen::{screen, styled};
use crate::ground::Halt;
use crate::report::text::Text;
use crate::report::words::plain;
use crate::spec::Set;
use crate::{Limits, Reason, SolveOptions, Spec, Verdict};

/// `results_are_text` says that standard output is for people, so that the questions may stand there.
pub fn interview(spec: &Spec, results_are_text: bool, limits: &Limits) -> Result<Spec, Failure> {
    require_one(spec, "`--ask`")?;
    let typed = io::stdin().is_terminal();
    let (mut out, seen_on): (Box<dyn Write>, _) = if results_are_text && (io::stdout().is_terminal() || !typed) {
        (Box::new(styled(io::stdout())), screen(&io::stdout()))
    } else {
        (Box::new(styled(io::stderr())), screen(&io::stderr()))
    };
    let model = spec.ground(limits)?.model;
    let text = Text::new(&model, seen_on);
    text.title(&mut out, spec.case_name().unwrap_or(""))?;
    text.introduction(&mut out)?;

    let written = spec.merged()?;
    let mut questions = written.questions();
    if questions.is_empty() {
        questions = written.params().into_iter().map(|(name, _)| (name.clone(), format!("What is {name}?"))).collect();
    }
    if questions.is_empty() {
        writeln!(out, "This puzzle has no [ask] and no [params], so there is nothing to ask.")?;
    }
    let mut spec = spec.clone();
    for (key, question) in questions {
        let blank = written.written(&key).map_or("blank to skip".into(), |value| plain(&value).into_owned());
        spec = put(&mut out, &format!("{} [{blank}] ", plain(&question)), &spec, &key, !typed, limits)?;
    }
    if let Some(exact) = exact_goal(&spec, limits) {
        writeln!(
            out,
            "The goal's condition rules that out, so it is dropped: the goal is exactly the position given."
        )?;
        spec = exact;
    }
    writeln!(out)?;
    Ok(spec)
}

/// Whoever answers `3 5` where one peg was to be left wants just those two, and has no way to change the condition.
fn exact_goal(spec: &Spec, limits: &Limits) -> Option<Spec> {
    spec.sets().iter().find(|set| set.flag == "--ask" && set.key.starts_with("goal.") && set.key != "goal.when")?;
    let puzzle = spec.puzzle(spec.ground(limits).ok()?.model);
    let no_search = Limits { nodes: Some(0), ..limits.clone() };
    let Ok(Verdict::Unsolvable(Reason::GoalContradictsWhen)) = puzzle.solve(SolveOptions::default(), &no_search).result
    else {
        return None;
    };
    let answer = |key: &str, value: &str| Set { flag: "--ask", key: key.into(), value: value.into() };
    let unconditional = spec.with([answer("goal.when", "true")]);
    let exact = unconditional.with([answer("goal.fill", "empty")]);
    // A puzzle with no board, or a goal drawn as a map, has no other cells to leave empty.
    Some(if exact.ground(limits).is_ok() { exact } else { unconditional })
}

/// Asks until the answer is blank or makes a valid spec.
fn put(
    out: &mut dyn Write,
    prompt: &str,
    spec: &Spec,
    key: &str,
    echo: bool,
    limits: &Limits,
) -> Result<Spec, Failure> {
    let mut refused = false;
    loop {
        write!(out, "{prompt}")?;
        out.flush()?;
        let mut bytes = Vec::new();
        let ended = io::stdin().lock().read_until(b'\n', &mut bytes)? == 0;
        let line = encoding_rs::UTF_8.decode(&bytes).0;
        let answer = line.trim();
        if echo || ended {
            writeln!(out, "{}", plain(answer))?;
        }
        if ended && refused {
            return Err(usage(
                format!("the input ended with no valid answer for `{key}`"),
                "a blank line keeps the file's value",
            )
            .into());
        }
        if answer.is_empty() {
            return Ok(spec.clone());
        }
        match accept(spec, key, answer, limits) {
            Ok(spec) => return Ok(spec),
            Err(Halt::Invalid(errors)) => complain(&errors),
            Err(stopped) => return Err(stopped.into()),
        }
        refused = true;
    }
}

/// An answer is a value as `--set` takes it.
fn accept(spec: &Spec, key: &str, answer: &str, limits: &Limits) -> Result<Spec, Halt> {
    let spec = spec.with([Set { flag: "--ask", key: key.into(), value: answer.into() }]);
    spec.ground(limits).map(|_| spec)
}
