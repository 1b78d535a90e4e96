//! A claim's expression as a formula at one spot.
//!
//! A variable that is poison may have any value, and so may a `umin` of it: only `umin_seq` stops poison. A claim must
//! hold for all those values. Flags in the expression are never believed.

use super::claim::{Names, Operand};
use super::facts::Context;
use super::formula::{BitOp, Bounds, Term};
use super::model::Model;
use super::word::{BITWISE_WIDTH, Word};
use crate::expr::{Expr, Kind, Loop, Op, WrapFlags};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign};
use rustc_hash::FxHashMap;

/// The most operands of a recurrence that is spelled out.
const ORDER: usize = 8;

/// The reason why a claim cannot be put to the solver.
pub(super) type Lowered<T> = Result<T, String>;

pub(super) struct Lowering<'a, 'f> {
    model: &'a mut Model<'f>,
    names: &'a Names<'f>,
    context: &'a Context,
    /// While a recurrence's steps are lowered, whether this is its first iteration, where they do not matter.
    first: Option<Term>,
    /// A word's `defined` says only whether it is made of poison; its value is the arbitrary one even then.
    done: FxHashMap<(usize, Option<Term>), Word>,
    variables: FxHashMap<crate::ir::Value, Word>,
}

impl<'a, 'f> Lowering<'a, 'f> {
    pub(super) fn new(model: &'a mut Model<'f>, names: &'a Names<'f>, context: &'a Context) -> Self {
        Lowering {
            model,
            names,
            context,
            first: None,
            done: FxHashMap::default(),
            variables: FxHashMap::default(),
        }
    }

    fn knows(&self, term: Term) -> bool {
        self.model.facts.knows(&self.model.terms, self.context, term)
    }

    /// The word, with the readings that the facts show to need no wrap.
    fn sharpen(&mut self, word: Word, sign: Sign) -> Word {
        let fits = self.model.terms.fits(word.bits, word.width, sign);
        if word.exact(sign).is_none() && self.knows(fits) { word.with_reading(sign, word.bits) } else { word }
    }

    pub(super) fn read(&mut self, expr: &Expr, sign: Sign) -> Lowered<Term> {
        let word = self.word(expr)?;
        let word = self.sharpen(word, sign);
        Ok(self.model.terms.read(word, sign))
    }

    fn iteration(&self, of: &Loop) -> Lowered<Term> {
        Ok(self.model.loops[&self.names.find_loop(of)?].iteration)
    }

    pub(super) fn word(&mut self, expr: &Expr) -> Lowered<Word> {
        let (key, width) = ((expr.address(), self.first), expr.width());
        if let Some(&word) = self.done.get(&key) {
            return Ok(word);
        }
        let word = match expr.kind() {
            Kind::Constant(value) => self.model.terms.literal(width, value),
            Kind::Variable(variable) => match self.names.find_operand(variable)? {
                Operand::VScale => Word::new(width, self.model.vscale, Term::TRUE),
                Operand::Value(value) => {
                    self.variable(value).ok_or_else(|| format!("{variable} is never computed"))?
                }
            },
            Kind::Apply(op, operands) => {
                let words =
                    operands.iter().map(|operand| self.word(operand)).collect::<Lowered<Vec<Word>>>()?;
                self.apply(op, expr, &words)?
            }
            Kind::AddRec(of, operands) => {
                let iteration = self.iteration(of)?;
                let words = self.recurrence(iteration, operands)?;
                self.at_iteration(&words, iteration)
            }
            Kind::Invalid => return Err("the expression is invalid".into()),
        };
        let word = self.model.terms.tame(word);
        self.done.insert(key, word);
        Ok(word)
    }

    fn variable(&mut self, value: crate::ir::Value) -> Option<Word> {
        let word = self.model.words[value.index()]?;
        let is_sure = self.model.terms.conjuncts(word.defined).into_iter().all(|part| {
            let unless_first = self.first.map(|first| self.model.terms.any([first, part]));
            self.knows(part) || unless_first.is_some_and(|it| self.knows(it))
        });
        if is_sure {
            return Some(word.assumed_defined());
        }
        if !self.variables.contains_key(&value) {
            // An input that is poison has arbitrary bits already.
            let is_arbitrary = self.model.terms.node(word.bits).is_variable()
                && self.model.inputs.contains(&(value, word))
                && self.model.terms.node(word.defined).is_variable();
            let word = if is_arbitrary { word } else { self.arbitrary_if_poison(word) };
            self.variables.insert(value, word);
        }
        Some(self.variables[&value])
    }

    fn arbitrary_if_poison(&mut self, word: Word) -> Word {
        if self.knows(word.defined) {
            return word;
        }
        let any = self.model.terms.unknown(word.width, Signed, 0);
        let mut chosen = self.model.terms.choice(word.defined, word, any);
        chosen.defined = word.defined;
        chosen
    }

    fn recurrence(&mut self, iteration: Term, operands: &[Expr]) -> Lowered<Vec<Word>> {
        if operands.len() > ORDER {
            return Err(format!("a recurrence has more than {ORDER} operands"));
        }
        let (start, first) = (self.word(&operands[0])?, self.model.terms.is_zero(iteration));
        let outer = self.first.replace(first);
        let steps = operands[1..].iter().map(|operand| self.word(operand));
        let words = std::iter::once(Ok(start)).chain(steps).collect();
        self.first = outer;
        words
    }

    fn at_iteration(&mut self, operands: &[Word], iteration: Term) -> Word {
        let terms = &mut self.model.terms;
        let parts = operands.iter().enumerate().map(|(order, operand)| {
            let times = terms.choose(iteration, order);
            (terms.multiply(operand.bits, times), Int::ONE)
        });
        let parts: Vec<_> = parts.collect();
        Word::new(operands[0].width, terms.sum(Int::ZERO, &parts), operands[0].defined)
    }

    fn apply(&mut self, op: Op, expr: &Expr, words: &[Word]) -> Lowered<Word> {
        let sign = match op {
            Op::Min(sign) | Op::Max(sign) | Op::Extend(sign) => Some(sign),
            Op::Compare(predicate) => predicate.sign(),
            Op::UDiv | Op::UMinSeq => Some(Unsigned),
            _ => None,
        };
        let words: Vec<Word> =
            words.iter().map(|&word| sign.map_or(word, |sign| self.sharpen(word, sign))).collect();
        let (width, terms) = (expr.width(), &mut self.model.terms);
        let defined = terms.all(words.iter().map(|word| word.defined));
        let first = words[0];
        let mut fold = |join: &dyn Fn(&mut super::formula::Terms, Word, Word) -> Word| {
            words[1..].iter().fold(first, |so_far, &next| join(terms, so_far, next))
        };
        Ok(match op {
            Op::Add => fold(&|terms, a, b| Word::new(width, terms.add(a.bits, b.bits), defined)),
            Op::Mul => fold(&|terms, a, b| {
                let product = Word::new(width, terms.multiply(a.bits, b.bits), defined);
                terms.tame(product)
            }),
            Op::UDiv => fold(&|terms, a, b| terms.divide_unsigned(a, b)),
            Op::Min(Unsigned) => {
                let least = fold(&|terms, a, b| terms.extreme(true, Unsigned, a, b));
                self.arbitrary_if_poison(least)
            }
            Op::Min(sign) => fold(&|terms, a, b| terms.extreme(true, sign, a, b)),
            Op::Max(sign) => fold(&|terms, a, b| terms.extreme(false, sign, a, b)),
            Op::UMinSeq => fold(&|terms, a, b| {
                let (mut least, goes_on) = (terms.extreme(true, Unsigned, a, b), terms.is_set(a));
                let rest = terms.implies(goes_on, b.defined);
                least.defined = terms.all([a.defined, rest]);
                least
            }),
            Op::And => fold(&|terms, a, b| terms.combine_bits(BitOp::And, a, b)),
            Op::Or => fold(&|terms, a, b| terms.combine_bits(BitOp::Or, a, b)),
            Op::Compare(predicate) => fold(&|terms, a, b| {
                let holds = terms.compare(predicate, a, b);
                terms.flag(holds, defined)
            }),
            Op::Extend(sign) => terms.extend(first, sign, width),
            Op::Trunc => terms.extend(first, Unsigned, width),
            _ if width.bits() > BITWISE_WIDTH => {
                return Err(format!("`{op}` is wider than {BITWISE_WIDTH} bits"));
            }
            Op::Ctlz => terms.leading_zeros(first),
            Op::Cttz => terms.trailing_zeros(first),
            Op::Ctpop => terms.weigh_fields(first, 1, |_| Int::ONE),
        })
    }

    /// Whether the top node keeps one flag; for a recurrence, up to the current iteration.
    pub(super) fn keeps(&mut self, expr: &Expr, flag: WrapFlags) -> Lowered<Term> {
        let sign = if matches!(flag, WrapFlags::NSW | WrapFlags::NSSW) { Signed } else { Unsigned };
        let width = expr.width();
        let Kind::AddRec(of, operands) = expr.kind() else {
            let values = expr.operands().iter().map(|operand| self.read(operand, sign));
            let (values, terms) = (values.collect::<Lowered<Vec<Term>>>()?, &mut self.model.terms);
            let is_product = matches!(expr.kind(), Kind::Apply(Op::Mul, _));
            let exact = values
                .into_iter()
                .reduce(|a, b| if is_product { terms.multiply(a, b) } else { terms.add(a, b) });
            return Ok(terms.fits(exact.unwrap_or(Term::ZERO), width, sign));
        };
        let (iteration, step_sign) =
            (self.iteration(of)?, if flag == WrapFlags::NUW { Unsigned } else { Signed });
        let words = self.recurrence(iteration, operands)?;
        let (from, step, times, guard) = match words[..] {
            [start, step] => (start, step, iteration, Term::TRUE),
            _ if flag == WrapFlags::NW => return Err("`nw` is checked on affine recurrences only".into()),
            _ => {
                let earlier = self.model.terms.integer(Bounds::natural(), 0);
                let (from, step) =
                    (self.at_iteration(&words, earlier), self.at_iteration(&words[1..], earlier));
                (from, step, Term::ONE, self.model.terms.less(earlier, iteration))
            }
        };
        let (from, step) = (self.sharpen(from, sign), self.sharpen(step, step_sign));
        let terms = &mut self.model.terms;
        let (from, step) = (terms.read(from, sign), terms.read(step, step_sign));
        let distance = terms.multiply(step, times);
        let (most, end) = (width.greatest(Unsigned), terms.add(from, distance));
        let kept = match flag {
            WrapFlags::NW => terms.between(-&most, distance, most),
            _ => terms.fits(end, width, sign),
        };
        Ok(terms.implies(guard, kept))
    }
}
