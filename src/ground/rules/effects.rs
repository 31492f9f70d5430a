//! An instance in the making: each effect becomes writes, all of which read the position before the move.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use crate::diagnostic::{Code, Mistake, Span, counted};
use crate::ground::declare::World;
use crate::ground::expr::{Choosing, Evaluator, Item, Place, Sorts, rules_out};
use crate::ground::{Res, Stop};
use crate::model::{CellId, EntryId, Instance, Metric, Slide, Stepper, Term, Unary, Write};
use crate::syntax::{Action, Effect, Expr, Sign, Verb};

/// So long a conjunction stays whole within a guard, so that instances can share it.
const LONG_CONJUNCTION: usize = 32;

pub(super) struct Draft {
    pub(super) guard: Vec<Term>,
    writes: Vec<Write>,
    /// The cell of each write, and the effect that made it.
    origins: SmallVec<[(CellId, Span); 4]>,
    slide: Option<(Slide, Span)>,
    metric: Metric,
    steppers: Vec<Stepper>,
    /// That no swap so far is carried out.
    unswapped: Term,
    has_repeated_effect: bool,
}

impl Draft {
    /// It has room for so many `conditions`.
    #[inline]
    pub(super) fn new(metric: Metric, conditions: usize) -> Self {
        Self {
            guard: Vec::with_capacity(conditions),
            writes: Vec::with_capacity(2),
            origins: SmallVec::new(),
            slide: None,
            metric,
            steppers: Vec::new(),
            unswapped: Term::TRUE,
            has_repeated_effect: false,
        }
    }

    /// Adds an effect that is carried out where `when` holds.
    pub(super) fn effect(&mut self, evaluator: &mut Evaluator, effect: &Effect, when: &Term) -> Res<()> {
        match self.action(evaluator, effect, when) {
            // A target is off the board or has no value, so the instance applies only where this is not carried out.
            Err(Stop::NoValue) if !when.is_true() => self.guard.push(evaluator.negated(when.clone(), effect.span)?),
            outcome => outcome?,
        }
        Ok(())
    }

    fn action(&mut self, evaluator: &mut Evaluator, effect: &Effect, when: &Term) -> Res<()> {
        let span = effect.span;
        match &effect.action {
            Action::Invalid | Action::Stray(_) => Err(Stop::Reported),
            Action::Each(inner, clauses) => evaluator.each(clauses, Choosing::Members, &mut |evaluator, conditions| {
                self.has_repeated_effect = true;
                let own = evaluator.all_of(conditions, span)?;
                let when = if when.is_true() { own } else { evaluator.all_of(&[when.clone(), own], span)? };
                if !when.is_false() {
                    self.effect(evaluator, inner, &when)?;
                }
                Ok(true)
            }),
            Action::Assign(target, sign, value) => {
                let places = targets(evaluator, target)?;
                let sorts = if sign.is_some() { Sorts::NUMBER } else { Sorts::VALUE };
                let terms = values(evaluator, (value, sorts), (places.len(), target))?;
                for (place, term) in places.into_iter().zip(terms.iter().cycle()) {
                    let mut term = term.clone();
                    if let Some(sign) = *sign {
                        let before = evaluator.read(Item::Place(place), target)?;
                        term = evaluator.total(vec![(Sign::Plus, before), (sign, term)], span)?;
                    }
                    self.assign(evaluator, (place, target), (term, value), when, span)?;
                }
                Ok(())
            }
            Action::Call(Verb::Slide, arguments) => self.slide(evaluator, arguments, when, span),
            Action::Call(verb, arguments) => self.rearrange(evaluator, *verb, arguments, when, span),
        }
    }

    fn rearrange(
        &mut self,
        evaluator: &mut Evaluator,
        verb: Verb,
        arguments: &[Expr],
        when: &Term,
        span: Span,
    ) -> Res<()> {
        let (world, list) = (evaluator.world, &arguments[0]);
        let places = on_board(if verb == Verb::Swap {
            smallvec![evaluator.place(list)?, evaluator.place(&arguments[1])?]
        } else {
            evaluator.places(list)?.into()
        })?;
        let mut sources = places.clone();
        match verb {
            Verb::Swap if places[0] == places[1] => return Ok(()),
            Verb::Swap if self.metric == Metric::Piece => {
                evaluator.spend(4 * (self.unswapped.size() + when.size()) as u64, span)?;
                self.stepper(world, places[0], places[1], when);
                self.stepper(world, places[1], places[0], when);
                self.unswapped =
                    Term::and([std::mem::replace(&mut self.unswapped, Term::TRUE), when.clone().negated()]);
                sources.reverse();
            }
            Verb::Swap | Verb::Reverse => sources.reverse(),
            Verb::Rotate => {
                let by = arguments.get(1).map_or(Ok(1), |by| evaluator.integer(by))?;
                sources.rotate_right(by.checked_rem_euclid(places.len() as i64).unwrap_or(0) as usize);
            }
            Verb::Toggle | Verb::Slide => {}
        }
        for (place, source) in places.into_iter().zip(sources) {
            let mut term = evaluator.read(Item::Place(source), list)?;
            if verb == Verb::Toggle {
                term = Term::unary(Unary::Next(world.holder_of(place, span)?.domain.clone().into()), term);
            }
            self.assign(evaluator, (place, list), (term, list), when, span)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn assign(
        &mut self,
        evaluator: &Evaluator,
        (place, target): (Place, &Expr),
        (value, source): (Term, &Expr),
        when: &Term,
        span: Span,
    ) -> Res<()> {
        let cell = evaluator.world.cell_id(place).ok_or(Stop::NoValue)?;
        evaluator.must_be_alike((&Term::Cell(cell), target), (&value, source), "assigned")?;
        evaluator.spend(2, span)?;
        evaluator.world.effort.push(&mut self.writes, Write { cell, value, when: when.clone() })?;
        self.origins.push((cell, span));
        Ok(())
    }

    /// Notes that what stands on `from` steps, where it is not `empty` and no earlier swap is carried out.
    pub(super) fn stepper(&mut self, world: &World, from: Place, to: Place, when: &Term) {
        let (Metric::Piece, Some(from), Some(to)) = (self.metric, world.cell_id(from), world.cell_id(to)) else {
            return;
        };
        // A pattern that names the piece has already made sure of it.
        let mut tests = self.guard.iter().flat_map(Term::conjuncts).filter_map(Term::as_test);
        let is_named = tests.any(|(cell, value)| cell == from && value != world.empty());
        let may_be_empty = world.holder(from).sorts.meets(Sorts::PIECE) && !is_named;
        let stands = if may_be_empty { Term::cell_holds(from, world.empty()).negated() } else { Term::TRUE };
        let when = Term::and([self.unswapped.clone(), when.clone(), stands]);
        if !when.is_false() && self.steppers.last().is_none_or(|last| !last.when.is_true()) {
            self.steppers.push(Stepper { when, from, to });
        }
    }

    fn slide(&mut self, evaluator: &mut Evaluator, arguments: &[Expr], when: &Term, span: Span) -> Res<()> {
        let (block, by) = match (evaluator.item(&arguments[0])?, evaluator.item(&arguments[1])?) {
            (Item::Block(block), Item::Direction(by)) => (block, by),
            (Item::Block(_), other) => return Err(evaluator.wrong(&arguments[1], &other, "a direction")),
            (other, _) => return Err(evaluator.wrong(&arguments[0], &other, "a block")),
        };
        if !when.is_true() {
            let mistake = Mistake::new(Code::BadBlock, span, "whether this slides depends on the position");
            return Err(mistake.help("put the condition on the whole move, with `if`").into());
        }
        let by = i32::try_from(by.0).ok().zip(i32::try_from(by.1).ok()).ok_or(Stop::NoValue)?;
        if let Some((_, first)) = self.slide {
            return Err(beside_slide(span, first));
        }
        self.slide = Some((Slide { block, by }, span));
        Ok(())
    }

    /// The instance, unless constants rule it out. It costs 1, and has no calls and no words.
    #[inline]
    pub(super) fn finish(&mut self, evaluator: &Evaluator, entry: EntryId, span: Span) -> Res<Option<Instance>> {
        if self.guard.iter().any(rules_out) {
            return Ok(None);
        }
        let world = evaluator.world;
        self.origins.sort_by_key(|(cell, _)| *cell);
        let by_cell = self.origins.iter().copied();
        if let Some(((cell, first), (_, second))) = by_cell.tuple_windows().find(|(a, b)| a.0 == b.0) {
            let name = world.cell_name(cell);
            let mistake = Mistake::new(Code::DoubleWrite, second, format!("this move writes cell `{name}` twice"));
            let mistake =
                if first == second { mistake } else { mistake.label("the second write").also(first, "the first") };
            let help = if self.has_repeated_effect && first == second {
                "a repeated effect may name each cell only once, whatever the position. Go through the cells that are \
                written, as in `(x = empty for x in cells if any(...))`, or add up first, as in `n += count(...)`"
            } else {
                "all effects happen at once; `for a, b in LIST` takes different members, and `if a is not b` rules a pair out"
            };
            return Err(mistake.help(help).into());
        }
        let on_board = self.origins.first().filter(|(cell, _)| cell.index() < world.board_len());
        if let Some(((_, slide), &(_, other))) = self.slide.zip(on_board) {
            return Err(beside_slide(other, slide));
        }
        if self.writes.iter().any(|write| matches!(write.value, Term::Undefined) && write.when.is_true()) {
            return Ok(None);
        }
        let most = self.guard.len() * LONG_CONJUNCTION;
        let guard = conjunction(std::mem::take(&mut self.guard));
        evaluator.spend(guard.conjuncts().len().min(most) as u64, span)?;
        Ok(Some(Instance {
            entry,
            words: Box::default(),
            block_args: 0,
            guard,
            anchors: evaluator.anchors[..].into(),
            writes: std::mem::take(&mut self.writes),
            slide: self.slide.map(|(slide, _)| slide),
            calls: Box::default(),
            cost: Term::number(1),
            say: Box::default(),
            steppers: if self.slide.is_some() { Vec::new() } else { std::mem::take(&mut self.steppers) },
        }))
    }
}

fn conjunction(mut conditions: Vec<Term>) -> Term {
    fn parts(condition: &Term) -> &[Term] {
        let parts = condition.conjuncts();
        if parts.len() < LONG_CONJUNCTION { parts } else { std::slice::from_ref(condition) }
    }
    if conditions.iter().any(|condition| matches!(condition, Term::And(_) | Term::Const(_))) {
        conditions = conditions.iter().flat_map(parts).cloned().collect();
    }
    if conditions.len() > 1 { Term::And(conditions.into()) } else { conditions.pop().unwrap_or(Term::TRUE) }
}

fn beside_slide(other: Span, slide: Span) -> Stop {
    let mistake = Mistake::new(Code::BadBlock, other, "a `slide` is its move's only effect on the board");
    mistake.also(slide, "the slide").help("make this a move of its own").into()
}

type Places = SmallVec<[Place; 2]>;

fn on_board(places: Places) -> Res<Places> {
    if places.iter().any(|place| matches!(place, Place::Off(_))) { Err(Stop::NoValue) } else { Ok(places) }
}

/// The cells on the left of an `=`, where a number is no cell.
fn targets(evaluator: &mut Evaluator, target: &Expr) -> Res<Places> {
    let items = evaluator.item(target).and_then(|item| evaluator.one_or_more(item, target.span))?;
    let place =
        |item| if let Item::Place(place) = item { Ok(place) } else { Err(evaluator.wrong(target, &item, "a cell")) };
    on_board(items.into_iter().map(place).collect::<Res<_>>()?)
}

/// The right of an `=`: one value for all of its targets, or one for each.
fn values(
    evaluator: &mut Evaluator,
    (value, sorts): (&Expr, Sorts),
    (cells, target): (usize, &Expr),
) -> Res<Vec<Term>> {
    let item = evaluator.item_or_nothing(value)?;
    if let Item::List(list) = &item
        && list.len() != cells as u64
    {
        let message = format!("a list of {} cannot be assigned to {}", list.len(), counted(cells, "cell"));
        let mistake = Mistake::new(Code::BadValue, value.span, message).also(target.span, counted(cells, "cell"));
        return Err(mistake.help("give one value for each cell, or one for all").into());
    }
    evaluator.one_or_more(item, value.span)?.into_iter().map(|item| evaluator.read_as(item, value, sorts)).collect()
}
