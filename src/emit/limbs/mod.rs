//! Arithmetic at any width, for a target that has only some widths.
//!
//! A value of a width that the target has is left as it is. Any other is a list of limbs, lowest first, each a word of the
//! machine, with the spare bits clear. An operation on such values extends its operands to whole words, is made on those,
//! and is truncated again. The code has no branch and no loop.

mod arithmetic;
mod division;
#[cfg(test)]
mod tests;
mod word;

use super::Target;
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width};
use word::Word;

/// The widths that a target has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Machine {
    /// The widest.
    pub word: Width,
    /// Whether it has every width below that. If not, it has the [native](Width::is_native) ones, and an `i1` is only a
    /// comparison, a constant, an `And` or an `Or` of others, or extended with zeros.
    pub has_odd_widths: bool,
}

impl Machine {
    /// How many limbs a value takes.
    pub(crate) fn limbs(self, width: Width) -> usize {
        width.bits().div_ceil(self.word.bits()) as usize
    }

    fn computes_in(self, width: Width) -> bool {
        width <= self.word && (self.has_odd_widths || width.is_native())
    }

    /// Whether a value of this width is one of the target's own.
    fn holds(self, width: Width) -> bool {
        width == Width::I1 || self.computes_in(width)
    }

    fn has(self, op: Op, from: Width, to: Width) -> bool {
        match op {
            Op::And | Op::Or => true,
            Op::Compare(_) => self.computes_in(from),
            Op::Extend(Unsigned) => self.holds(from) && self.computes_in(to),
            _ => self.computes_in(from) && self.computes_in(to),
        }
    }
}

/// A value: its limbs, or else itself alone.
#[derive(Clone)]
pub(crate) struct Number<V>(Vec<Word<V>>);

impl<V> Number<V> {
    /// One of the target's own values.
    pub(crate) fn of(value: V) -> Number<V> {
        Number(vec![Word::any(value)])
    }
}

/// A target with all widths, in front of one that has those of a [`Machine`].
pub(crate) struct Limbs<T> {
    pub target: T,
    pub machine: Machine,
}

impl<T: Target> Limbs<T> {
    /// The low bits of some words of the machine, lowest first, with zeros above them.
    pub(crate) fn join(
        &mut self,
        words: impl IntoIterator<Item = T::Value>,
        width: Width,
    ) -> Number<T::Value> {
        let words = words.into_iter().map(Word::any).collect();
        self.truncated(words, width)
    }

    /// A number as one of the target's own values. Of a width that the target lacks, that is the lowest limb.
    pub(crate) fn value(&mut self, number: &Number<T::Value>, width: Width) -> T::Value {
        let width = if self.machine.holds(width) { width } else { self.machine.word };
        self.written(&number.0[0], width)
    }

    /// The value in `count` whole words.
    fn extended(
        &mut self,
        number: &Number<T::Value>,
        from: Width,
        sign: Sign,
        count: usize,
    ) -> Vec<Word<T::Value>> {
        let word = self.machine.word;
        let mut words = number.0.clone();
        let top = words.len() - 1;
        let mut top_bits = from.bits() - word.bits() * top as u32;
        if from < word && self.machine.holds(from) {
            let cast = if self.machine.computes_in(from) { sign } else { Unsigned };
            words[0] = self.step(Op::Extend(cast), from, word, &[&words[0]]);
            if cast == Signed {
                top_bits = word.bits();
            }
        }
        let mut fill = Word::ZERO;
        if sign == Signed && (top_bits < word.bits() || count > words.len()) {
            let is_negative = self.with(Op::UDiv, &words[top], Int::pow2(top_bits - 1));
            let spare_bits = self.with(Op::Mul, &is_negative, -Int::pow2(top_bits));
            words[top] = self.on(Op::Add, &words[top], &spare_bits);
            if count > words.len() {
                fill = self.with(Op::Mul, &is_negative, -1);
            }
        }
        words.resize(count, fill);
        words
    }

    fn truncated(&mut self, mut words: Vec<Word<T::Value>>, to: Width) -> Number<T::Value> {
        let word = self.machine.word;
        let top = self.machine.limbs(to) - 1;
        words.resize(top + 1, Word::ZERO);
        if to < word && self.machine.computes_in(to) {
            return Number(vec![self.step(Op::Trunc, word, to, &[&words[0]])]);
        }
        words[top] = self.low_bits(&words[top], to.bits() - word.bits() * top as u32);
        if to == Width::I1 {
            words[0] = self.with(Op::Compare(Predicate::Ne), &words[0], 0);
        }
        Number(words)
    }

    /// An operation that the target lacks at these widths.
    fn lowered(&mut self, op: Op, from: Width, to: Width, operands: &[Number<T::Value>]) -> Number<T::Value> {
        let sign = match op {
            Op::Extend(sign) | Op::Min(sign) | Op::Max(sign) => sign,
            Op::Compare(predicate) => predicate.sign().unwrap_or(Unsigned),
            _ => Unsigned,
        };
        let count = self.machine.limbs(from.max(to));
        let operands: Vec<_> =
            operands.iter().map(|operand| self.extended(operand, from, sign, count)).collect();
        let a = &operands[0];
        let b = &operands[operands.len() - 1];
        let result = match op {
            Op::Compare(predicate) => return Number(vec![self.compare(predicate, a, b)]),
            Op::Extend(_) | Op::Trunc => a.clone(),
            Op::Add => self.sum(a, b),
            Op::Mul => self.product(a, b),
            Op::UDiv => self.quotient(a, b),
            Op::Min(_) | Op::UMinSeq | Op::And => self.extremum(Predicate::Lt(sign), a, b),
            Op::Max(_) | Op::Or => self.extremum(Predicate::Gt(sign), a, b),
            Op::Ctlz => vec![self.leading_zeros(a, from)],
            Op::Cttz => vec![self.trailing_zeros(a, from)],
            Op::Ctpop => vec![self.ones(a)],
            Op::BitAnd | Op::BitOr | Op::BitXor => a.iter().zip(b).map(|(a, b)| self.on(op, a, b)).collect(),
            _ => unreachable!("`{op}` is lowered before it gets to limbs"),
        };
        self.truncated(result, to)
    }
}

impl<T: Target> Target for Limbs<T> {
    type Value = Number<T::Value>;

    fn constant(&mut self, width: Width, value: &Int) -> Self::Value {
        let word = self.machine.word;
        if width <= word {
            return Number(vec![Word::Known(value.clone())]);
        }
        let shifts = (0..width.bits()).step_by(word.bits() as usize);
        Number(shifts.map(|shift| Word::Known(word.wrap(&(value.clone() >> shift)))).collect())
    }

    fn has(&self, op: Op) -> bool {
        matches!(op, Op::BitAnd | Op::BitOr | Op::BitXor) && self.target.has(op)
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Self::Value]) -> Self::Value {
        if !self.machine.has(op, from, to) {
            return self.lowered(op, from, to, operands);
        }
        let values: Vec<T::Value> = operands.iter().map(|operand| self.value(operand, from)).collect();
        Number::of(self.target.apply(op, from, to, &values))
    }
}
