//! Terms as flat code over a packed position.
//!
//! Walking a term costs a call and a chased pointer at every node. Here a leaf is part of the instruction that uses it,
//! and every value is one integer. The code handles only the ordinary course of things: at anything else, such as a
//! division by zero or a piece where a number should be, it gives up, and the term itself decides.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use num_integer::Integer;

use super::condition::{Compiler, Subject};
use super::slices::Slices;
use crate::model::{Binary, CellId, PieceId, SymbolId, Term, Unary, Value};
use crate::table::{Linear, is_long, is_long_extreme};

/// Values that are no numbers are kept below this.
const LEAST_NUMBER: i64 = i64::MIN + (1 << 34);
const PLAIN_VALUES: [Value; 5] = [Value::Bool(false), Value::Bool(true), Value::Empty, Value::Covered, Value::Outside];
const FALSE: i64 = i64::MIN;
const TRUE: i64 = i64::MIN + 1;
/// Pieces and symbols alternate from here on.
const FIRST_NAME: i64 = i64::MIN + 8;

/// The first always holds zero.
const REGISTERS: usize = 8;
/// A sum of at least this many terms, each of one cell, is read from slices.
const LONG_SUM: usize = 8;

pub struct Formula {
    code: Box<[Instruction]>,
    term: Term,
}

/// Each works on one accumulator.
enum Instruction {
    Load(Operand),
    Store(u8),
    /// Replaces a cell's code by its value.
    Decode(Arc<[i64]>),
    Add(Operand),
    Subtract(Operand),
    Multiply(Operand),
    Divide(Operand),
    Remainder(Operand),
    Min(Operand),
    Max(Operand),
    Equal(Operand),
    NotEqual(Operand),
    Less(Operand),
    LessOrEqual(Operand),
    Abs,
    Not,
    Count,
    JumpIf(bool, usize),
    Jump(usize),
    /// Loads a sum of weights and a constant.
    Weigh(Arc<Slices<i64>>, i64),
    /// Loads the least entry of some slices, with these bits flipped. With all flipped, that gives a greatest value.
    Least(Box<Slices<i64>>, i64),
    /// Loads a long term that other formulas may share.
    Call(Arc<Formula>),
    /// Loads a term that has no instructions.
    Walk(Box<Term>),
}

/// A constant plus a field plus a register. The parts not wanted are zero, so reading one takes no branch.
#[derive(Clone, Copy, Default)]
struct Operand {
    constant: i64,
    word: u32,
    mask: u32,
    shift: u8,
    register: u8,
}

fn encode(value: Value) -> Option<i64> {
    match value {
        Value::Number(number) => (number >= LEAST_NUMBER).then_some(number),
        Value::Piece(piece) => Some(FIRST_NAME + 2 * piece.index() as i64),
        Value::Symbol(symbol) => Some(FIRST_NAME + 2 * symbol.index() as i64 + 1),
        _ => PLAIN_VALUES.iter().position(|&plain| plain == value).map(|place| i64::MIN + place as i64),
    }
}

#[inline(always)]
fn decode(value: i64) -> Value {
    match value {
        LEAST_NUMBER.. => Value::Number(value),
        FIRST_NAME.. if value % 2 == 0 => Value::Piece(PieceId::new((value - FIRST_NAME) as usize / 2)),
        FIRST_NAME.. => Value::Symbol(SymbolId::new((value - FIRST_NAME) as usize / 2)),
        _ => PLAIN_VALUES[(value - i64::MIN) as usize],
    }
}

impl Formula {
    pub fn new(term: &Term, compiler: &mut Compiler) -> Self {
        let mut assembler = Assembler { code: Vec::with_capacity(term.size().min(64)), compiler };
        assembler.expand(term, 1);
        Self { code: assembler.code.into(), term: term.clone() }
    }

    /// The same as the term's value.
    #[inline(always)]
    pub fn value(&self, subject: &Subject) -> Option<Value> {
        self.run(subject).map(decode).or_else(|| self.walk(subject))
    }

    #[inline(always)]
    pub fn holds(&self, subject: &Subject) -> bool {
        self.run(subject).map_or_else(|| self.walk(subject) == Some(Value::Bool(true)), |value| value == TRUE)
    }

    /// About how many reads of a table it takes as long as.
    pub fn reads(&self) -> usize {
        let reads = |instruction: &Instruction| match instruction {
            Instruction::Weigh(weights, _) => weights.reads(),
            Instruction::Least(entries, _) => entries.reads(),
            Instruction::Call(formula) => formula.reads(),
            Instruction::Walk(term) => 3 * term.size(),
            _ => 1,
        };
        self.code.iter().map(reads).sum()
    }

    #[cold]
    fn walk(&self, subject: &Subject) -> Option<Value> {
        self.term.eval(subject)
    }

    /// `None` if it gives up.
    fn run(&self, subject: &Subject) -> Option<i64> {
        use Instruction::*;
        let (words, mut registers, mut value, mut next) = (subject.words, [0i64; REGISTERS], 0, 0);
        let number = |value: i64| (value >= LEAST_NUMBER).then_some(value);
        let truth = |value: i64| (value <= TRUE).then_some(value == TRUE);
        let verdict = |holds: bool| FALSE + i64::from(holds);
        while let Some(instruction) = self.code.get(next) {
            next += 1;
            let read = |operand: &Operand| {
                let field = (words[operand.word as usize] >> operand.shift) as u32 & operand.mask;
                operand.constant + i64::from(field) + registers[usize::from(operand.register) % REGISTERS]
            };
            let divisor = |operand| Some(read(operand)).filter(|&divisor| divisor != 0).and_then(number);
            value = match instruction {
                Load(operand) => read(operand),
                Store(register) => {
                    registers[usize::from(*register) % REGISTERS] = value;
                    value
                }
                Decode(values) => values[value as usize],
                Add(operand) => number(number(value)?.checked_add(number(read(operand))?)?)?,
                Subtract(operand) => number(number(value)?.checked_sub(number(read(operand))?)?)?,
                Multiply(operand) => number(number(value)?.checked_mul(number(read(operand))?)?)?,
                Divide(operand) => number(Integer::div_floor(&number(value)?, &divisor(operand)?))?,
                Remainder(operand) => number(value)?.mod_floor(&divisor(operand)?),
                Min(operand) => number(value.min(read(operand)))?,
                Max(operand) => number(value)?.max(number(read(operand))?),
                Equal(operand) => verdict(value == read(operand)),
                NotEqual(operand) => verdict(value != read(operand)),
                Less(operand) => verdict(number(value)? < number(read(operand))?),
                LessOrEqual(operand) => verdict(number(value)? <= number(read(operand))?),
                Abs => number(value)?.abs(),
                Not => verdict(!truth(value)?),
                Count => truth(value)?.into(),
                JumpIf(wanted, target) => {
                    if truth(value)? == *wanted {
                        next = *target;
                    }
                    value
                }
                Jump(target) => {
                    next = *target;
                    value
                }
                Weigh(weights, constant) => constant + weights.sum(words),
                Least(entries, flipped) => entries.fold(words, i64::MAX, i64::min) ^ flipped,
                Call(formula) => formula.run(subject)?,
                Walk(term) => encode(term.eval(subject)?)?,
            };
        }
        Some(value)
    }
}

struct Assembler<'a, 'b> {
    code: Vec<Instruction>,
    compiler: &'a mut Compiler<'b>,
}

impl Assembler<'_, '_> {
    /// Adds code that loads a term, using the registers from `free` on.
    fn load(&mut self, term: &Term, free: usize) {
        if free == REGISTERS || is_long(term) {
            self.code.push(Instruction::Call(self.compiler.formula(term)));
        } else {
            self.expand(term, free);
        }
    }

    fn expand(&mut self, term: &Term, free: usize) {
        if self.try_expand(term, free).is_none() {
            self.code.push(Instruction::Walk(Box::new(term.clone())));
        }
    }

    /// Adds nothing if it gives `None`.
    fn try_expand(&mut self, term: &Term, free: usize) -> Option<()> {
        use Instruction::*;
        let layout = self.compiler.layout;
        if let Some(operand) = self.operand(term) {
            self.code.push(Load(operand));
            return Some(());
        }
        if let Some((cell, value)) = term.as_test() {
            // No cell holds the code -1.
            let constant = layout[cell].code_of(value).map_or(-1, i64::from);
            self.code.extend([Load(self.field(cell, 0)), Equal(Operand { constant, ..Operand::default() })]);
            return Some(());
        }
        if let Some((one, other, are_equal)) = layout.comparison(term) {
            let compare = if are_equal { Equal } else { NotEqual };
            self.code.extend([Load(self.field(one, 0)), compare(self.field(other, 0))]);
            return Some(());
        }
        if is_long_extreme(term) && self.tabulate(term).is_some() {
            return Some(());
        }
        match term {
            Term::Cell(cell) if layout[*cell].is_narrow() => {
                let values = layout[*cell].values.values().map(|value| encode(value.as_read()));
                let values = self.compiler.decoding(values.collect::<Option<_>>()?);
                self.code.extend([Load(self.field(*cell, 0)), Decode(values)]);
            }
            Term::Unary(Unary::Negate, operand) => self.binary(Subtract, &Term::number(0), operand, free),
            Term::Unary(operator, operand) => {
                let instruction = match operator {
                    Unary::Not => Not,
                    Unary::Abs => Abs,
                    Unary::Count => Count,
                    _ => return None,
                };
                self.load(operand, free);
                self.code.push(instruction);
            }
            Term::Binary(operator, pair) => {
                let instruction = match operator {
                    Binary::Equal => Equal,
                    Binary::NotEqual => NotEqual,
                    Binary::Less => Less,
                    Binary::LessOrEqual => LessOrEqual,
                    Binary::Subtract => Subtract,
                    Binary::Multiply => Multiply,
                    Binary::Divide => Divide,
                    Binary::Remainder => Remainder,
                };
                self.binary(instruction, &pair[0], &pair[1], free);
            }
            Term::If(parts) => {
                let to_otherwise = self.load_then_jump(&parts[0], free);
                let to_end = self.load_then_jump(&parts[1], free);
                self.code[to_otherwise] = JumpIf(false, self.code.len());
                self.load(&parts[2], free);
                self.code[to_end] = Jump(self.code.len());
            }
            Term::And(parts) | Term::Or(parts) if !parts.is_empty() => {
                let jumps: Vec<usize> = parts.iter().map(|part| self.load_then_jump(part, free)).collect();
                for jump in jumps {
                    self.code[jump] = JumpIf(matches!(term, Term::Or(_)), self.code.len());
                }
            }
            Term::Sum(terms) => self.weigh(term).or_else(|| self.fold(Add, terms, free))?,
            Term::Min(terms) => self.fold(Min, terms, free)?,
            Term::Max(terms) => self.fold(Max, terms, free)?,
            _ => return None,
        }
        Some(())
    }

    /// The term as part of another instruction, if it is a constant or a cell of consecutive numbers.
    fn operand(&self, term: &Term) -> Option<Operand> {
        match term {
            Term::Const(value) => Some(Operand { constant: encode(*value)?, ..Operand::default() }),
            Term::Cell(cell) => {
                let (least, _) = self.compiler.layout[*cell].values.as_range()?;
                Some(self.field(*cell, encode(Value::Number(least))?))
            }
            _ => None,
        }
    }

    fn field(&self, cell: CellId, constant: i64) -> Operand {
        let field = &self.compiler.layout[cell];
        let mask = (field.mask() >> field.shift) as u32;
        Operand { constant, word: field.word as u32, mask, shift: field.shift as u8, register: 0 }
    }

    /// Keeps the accumulator in a register, and gives the operand that reads it.
    fn store(&mut self, register: usize) -> Operand {
        self.code.push(Instruction::Store(register as u8));
        Operand { register: register as u8, ..Operand::default() }
    }

    /// Gives the place of the jump, for the caller to fill in.
    fn load_then_jump(&mut self, term: &Term, free: usize) -> usize {
        self.load(term, free);
        self.code.push(Instruction::Jump(0));
        self.code.len() - 1
    }

    fn binary(&mut self, instruction: fn(Operand) -> Instruction, left: &Term, right: &Term, mut free: usize) {
        let right = self.operand(right).unwrap_or_else(|| {
            self.load(right, free);
            free += 1;
            self.store(free - 1)
        });
        self.load(left, free);
        self.code.push(instruction(right));
    }

    /// For an operator whose order does not matter.
    fn fold(&mut self, instruction: fn(Operand) -> Instruction, terms: &[Term], free: usize) -> Option<()> {
        let (leaves, others): (Vec<&Term>, Vec<&Term>) = terms.iter().partition(|term| self.operand(term).is_some());
        let mut terms = others.into_iter().chain(leaves).peekable();
        let first = terms.next()?;
        self.load(first, free);
        if terms.peek().is_none() {
            // One term alone must still be a number.
            self.code.push(Instruction::Add(Operand::default()));
        }
        for term in terms {
            let operand = self.operand(term).unwrap_or_else(|| {
                let so_far = self.store(free);
                self.load(term, free + 1);
                so_far
            });
            self.code.push(instruction(operand));
        }
        Some(())
    }

    fn weigh(&mut self, sum: &Term) -> Option<()> {
        if sum.operands().len() < LONG_SUM || !self.compiler.can_afford(sum) {
            return None;
        }
        let linear = Linear::of(&Term::equal(sum.clone(), Term::number(0)), self.compiler.layout)?;
        let (weights, fixed) = self.compiler.weights(linear.weights);
        self.code.push(Instruction::Weigh(weights, fixed - linear.most));
        Some(())
    }

    /// For the least or greatest of terms that each read one cell. False is less than true, so `and` and `or` are too.
    fn tabulate(&mut self, extreme: &Term) -> Option<()> {
        let (layout, is_logical) = (self.compiler.layout, matches!(extreme, Term::And(_) | Term::Or(_)));
        let flipped = if matches!(extreme, Term::Max(_) | Term::Or(_)) { !0 } else { 0 };
        let mut by_cell: BTreeMap<CellId, Vec<i64>> = BTreeMap::new();
        let mut fixed = i64::MAX;
        for operand in extreme.operands() {
            let cell = operand.cells().into_iter().at_most_one().ok()?;
            let entry = |held: Value| {
                let value = operand.eval(&|_| held)?;
                let is_of_its_kind = if is_logical { value.boolean().is_some() } else { value.number().is_some() };
                encode(value).filter(|_| is_of_its_kind).map(|value| value ^ flipped)
            };
            match cell {
                Some(cell) if layout[cell].bits > 0 => {
                    self.compiler.pay_to_tabulate(operand, &layout[cell])?;
                    let entries =
                        by_cell.entry(cell).or_insert_with(|| layout[cell].codes().map(|_| i64::MAX).collect());
                    for (least, held) in entries.iter_mut().zip(layout[cell].values.values()) {
                        *least = entry(held)?.min(*least);
                    }
                }
                _ => fixed = fixed.min(entry(cell.map_or(Value::Empty, |cell| layout[cell].value_of(0)))?),
            }
        }
        let fields = by_cell.into_iter().map(|(cell, entries)| (&layout[cell], entries)).collect_vec();
        (!fields.is_empty()).then(|| {
            self.code.push(Instruction::Least(Box::new(Slices::new(&fields, 8, fixed, i64::min)), flipped));
        })
    }
}
