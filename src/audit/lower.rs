//! A claim's expression as a formula at one spot.
//!
//! It has the meaning that [`frozen`](super::frozen) gives it. Each choice of bits for poison is a variable that no fact
//! constrains, so a goal that is proved holds for all of them. Flags in the expression are never believed.

use super::facts::Context;
use super::formula::{BitOp, Bounds, Term};
use super::model::Model;
use super::names::{Names, Operand};
use super::statement::Premise;
use super::word::Word;
use crate::expr::{Expr, Kind, Loop, Op, WrapFlags};
use crate::limits::fixed::audit::{BITWISE_WIDTH, SPELLED_ORDER};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign};
use rustc_hash::FxHashMap;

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
}

impl<'a, 'f> Lowering<'a, 'f> {
    pub(super) fn new(model: &'a mut Model<'f>, names: &'a Names<'f>, context: &'a Context) -> Self {
        Lowering { model, names, context, first: None, done: FxHashMap::default() }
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
                    self.variable(expr, value).ok_or_else(|| format!("{variable} is never computed"))?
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

    fn variable(&mut self, expr: &Expr, value: crate::ir::Value) -> Option<Word> {
        let word = self.model.words[value.index()]?;
        let is_sure = self.model.terms.conjuncts(word.defined).into_iter().all(|part| {
            let unless_first = self.first.map(|first| self.model.terms.any([first, part]));
            self.knows(part) || unless_first.is_some_and(|it| self.knows(it))
        });
        if is_sure {
            return Some(word.assumed_defined());
        }
        // An input that is poison has arbitrary bits already, unless its attributes have narrowed their bounds.
        let terms = &self.model.terms;
        let is_arbitrary = [word.bits, word.defined].iter().all(|&term| terms.node(term).is_variable())
            && Sign::BOTH.iter().any(|&sign| *terms.bounds(word.bits) == Bounds::of_type(word.width, sign))
            && self.model.inputs.contains(&(value, word));
        Some(if is_arbitrary { word } else { self.arbitrary_if_poison(expr, word) })
    }

    /// A `umin` or a `umin_seq`, which passes on the poison of its operands unless they have been frozen.
    fn unshielded(&mut self, expr: &Expr, least: Word) -> Word {
        if self.model.freezes_variables { least } else { self.arbitrary_if_poison(expr, least) }
    }

    /// All claims share the choice for `expr`: what is proved holds for every choice, so also for that of a later goal.
    fn arbitrary_if_poison(&mut self, expr: &Expr, word: Word) -> Word {
        if self.knows(word.defined) {
            return word;
        }
        let Model { frozen, terms, .. } = &mut *self.model;
        let any = *frozen.entry(expr.clone()).or_insert_with(|| terms.unknown(word.width, Signed, 0));
        let mut chosen = self.model.terms.choice(word.defined, word, any);
        chosen.defined = word.defined;
        chosen
    }

    fn recurrence(&mut self, iteration: Term, operands: &[Expr]) -> Lowered<Vec<Word>> {
        if operands.len() > SPELLED_ORDER {
            return Err(format!("a recurrence has more than {SPELLED_ORDER} operands"));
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
        let (first, steps) = (terms.is_zero(iteration), terms.all(operands[1..].iter().map(|it| it.defined)));
        let stepped = terms.any([first, steps]);
        let defined = terms.all([operands[0].defined, stepped]);
        Word::new(operands[0].width, terms.sum(Int::ZERO, &parts), defined)
    }

    fn apply(&mut self, op: Op, expr: &Expr, words: &[Word]) -> Lowered<Word> {
        let sign = match op {
            Op::Min(sign) | Op::Max(sign) | Op::Extend(sign) => Some(sign),
            Op::Compare(predicate) => predicate.sign(),
            Op::UMinSeq => Some(Unsigned),
            _ if op.is_division() => Some(op.reading()),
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
                self.unshielded(expr, least)
            }
            Op::Min(sign) => fold(&|terms, a, b| terms.extreme(true, sign, a, b)),
            Op::Max(sign) => fold(&|terms, a, b| terms.extreme(false, sign, a, b)),
            Op::UMinSeq => {
                let least = fold(&|terms, a, b| {
                    let (mut least, goes_on) = (terms.extreme(true, Unsigned, a, b), terms.is_set(a));
                    let rest = terms.implies(goes_on, b.defined);
                    least.defined = terms.all([a.defined, rest]);
                    least
                });
                self.unshielded(expr, least)
            }
            Op::And => fold(&|terms, a, b| terms.combine_bits(BitOp::And, a, b)),
            Op::Or => fold(&|terms, a, b| terms.combine_bits(BitOp::Or, a, b)),
            Op::Compare(predicate) => fold(&|terms, a, b| {
                let holds = terms.compare(predicate, a, b);
                terms.flag(holds, defined)
            }),
            Op::Extend(sign) => terms.extend(first, sign, width),
            Op::Trunc => terms.extend(first, Unsigned, width),
            Op::SDiv | Op::Rem(_) | Op::FloorDiv | Op::FloorMod => fold(&|terms, a, b| {
                let (x, y) = (terms.read(a, op.reading()), terms.read(b, op.reading()));
                let quotient = match op.quotient() {
                    Some(Op::UDiv) => terms.divide_unsigned(a, b).bits,
                    Some(Op::SDiv) => terms.divide_signed(x, y),
                    _ => terms.divide_down(x, y),
                };
                if op.quotient() == Some(op) {
                    return Word::new(width, quotient, defined);
                }
                let whole = terms.multiply(quotient, y);
                Word::reading(width, op.reading(), terms.subtract(x, whole), defined)
            }),
            Op::Select => {
                let holds = terms.is_set(first);
                let mut chosen = terms.choice(holds, words[1], words[2]);
                chosen.defined = defined;
                chosen
            }
            _ if width.bits() > BITWISE_WIDTH => {
                return Err(format!("`{op}` is wider than {BITWISE_WIDTH} bits"));
            }
            Op::BitAnd => fold(&|terms, a, b| terms.combine_bits(BitOp::And, a, b)),
            Op::BitOr => fold(&|terms, a, b| terms.combine_bits(BitOp::Or, a, b)),
            Op::BitXor => fold(&|terms, a, b| terms.combine_bits(BitOp::Xor, a, b)),
            Op::Shl | Op::Shr(_) => fold(&|terms, a, b| {
                let amount = terms.read(b, Unsigned);
                let power = terms.power_of_two(amount, width.bits());
                if op == Op::Shl {
                    return Word::new(width, terms.multiply(a.bits, power), defined);
                }
                let value = terms.read(a, op.reading());
                Word::reading(width, op.reading(), terms.quotient(value, power), defined)
            }),
            Op::Ctlz => terms.leading_zeros(first),
            Op::Cttz => terms.trailing_zeros(first),
            Op::Ctpop => terms.weigh_fields(first, 1, |_| Int::ONE),
        })
    }

    /// Whether all the premises hold; one about a recurrence, up to the current iteration.
    pub(super) fn premises(&mut self, premises: &[Premise]) -> Lowered<Term> {
        let holds = premises.iter().map(|premise| match premise.flag {
            Some(flag) => self.keeps(&premise.expr, flag),
            None => self.word(&premise.expr).map(|check| self.model.terms.is_set(check)),
        });
        let holds = holds.collect::<Lowered<Vec<Term>>>()?;
        Ok(self.model.terms.all(holds))
    }

    /// Each node of `whole`, with the condition under which no `umin_seq` skips it.
    fn evaluated<'e>(&mut self, whole: &'e Expr) -> Lowered<Vec<(&'e Expr, Term)>> {
        let (mut nodes, mut reached) = (Vec::new(), FxHashMap::from_iter([(whole.address(), Term::TRUE)]));
        whole.visit(&mut |node| nodes.push(node));
        for node in nodes.iter().rev() {
            let mut goes_on = reached[&node.address()];
            for operand in node.operands() {
                let known = reached.entry(operand.address()).or_insert(Term::FALSE);
                *known = self.model.terms.any([*known, goes_on]);
                if matches!(node.kind(), Kind::Apply(Op::UMinSeq, _)) {
                    let word = self.word(operand)?;
                    let is_set = self.model.terms.is_set(word);
                    goes_on = self.model.terms.all([goes_on, is_set]);
                }
            }
        }
        Ok(nodes.into_iter().map(|node| (node, reached[&node.address()])).collect())
    }

    /// Whether evaluating `expr` divides by nothing that is zero.
    pub(super) fn divides_safely(&mut self, expr: &Expr) -> Lowered<Term> {
        let mut needs = Vec::new();
        for (node, reached) in self.evaluated(expr)? {
            if let Kind::Apply(op, [_, divisor]) = node.kind()
                && op.is_division()
            {
                let divisor = self.word(divisor)?;
                let is_set = self.model.terms.is_set(divisor);
                needs.push(self.model.terms.implies(reached, is_set));
            }
        }
        Ok(self.model.terms.all(needs))
    }

    /// Whether `node` keeps one flag, if evaluating `whole` gets to it.
    pub(super) fn keeps_within(
        &mut self,
        whole: &Expr,
        node: &Expr,
        flag: WrapFlags,
        covers_poison: bool,
    ) -> Lowered<Term> {
        let uses = self.evaluated(whole)?.into_iter().filter(|other| other.0 == node);
        let (reached, kept) = (self.model.terms.any(uses.map(|it| it.1)), self.keeps(node, flag)?);
        let defined = if covers_poison { reached } else { self.word(node)?.defined };
        let applies = self.model.terms.all([reached, defined]);
        Ok(self.model.terms.implies(applies, kept))
    }

    /// Whether the top node keeps one flag; for a recurrence, up to the current iteration.
    fn keeps(&mut self, expr: &Expr, flag: WrapFlags) -> Lowered<Term> {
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
