//! Operations on single words.
//!
//! Most wide values are extensions of narrow ones, so most limbs and carries are zero. Each word therefore has an upper
//! bound, and an operation that the bounds settle is not written.

use super::Limbs;
use crate::emit::Target;
use crate::expr::Op;
use crate::num::Sign::Unsigned;
use crate::num::{Int, Predicate, Width};

/// One of the target's values, read as unsigned.
#[derive(Clone)]
pub(super) enum Word<V> {
    /// A constant. It is written only if an instruction needs it.
    Known(Int),
    /// It is at most `bound`, if there is one.
    Written { value: V, bound: Option<Int> },
}

impl<V> Word<V> {
    pub(super) const ZERO: Word<V> = Word::Known(Int::ZERO);

    pub(super) fn any(value: V) -> Word<V> {
        Word::Written { value, bound: None }
    }

    pub(super) fn known(&self) -> Option<&Int> {
        match self {
            Word::Known(value) => Some(value),
            Word::Written { .. } => None,
        }
    }

    fn least(&self) -> Int {
        self.known().cloned().unwrap_or(Int::ZERO)
    }

    fn greatest(&self, width: Width) -> Int {
        match self {
            Word::Known(bound) | Word::Written { bound: Some(bound), .. } => bound.clone(),
            Word::Written { bound: None, .. } => width.greatest(Unsigned),
        }
    }
}

/// The result of an operation on two words, if it takes no instruction.
fn settled<V: Clone>(op: Op, width: Width, a: &Word<V>, b: &Word<V>) -> Option<Word<V>> {
    let is = |word: &Word<V>, value: u8| word.known() == Some(&Int::from(value));
    let is_below = |a: &Word<V>, b: &Word<V>| a.greatest(width) < b.least();
    let is_at_most = |a: &Word<V>, b: &Word<V>| a.greatest(width) <= b.least();
    let truth = |holds: bool| Some(Word::Known(holds.into()));
    match op {
        Op::Add | Op::Or if is(a, 0) => Some(b.clone()),
        Op::Add | Op::Or if is(b, 0) => Some(a.clone()),
        Op::Mul | Op::And if is(a, 1) => Some(b.clone()),
        Op::Mul | Op::And | Op::UDiv if is(b, 1) => Some(a.clone()),
        Op::Or if is(a, 1) || is(b, 1) => truth(true),
        Op::Compare(Predicate::Eq) if is_below(a, b) || is_below(b, a) => truth(false),
        Op::Compare(Predicate::Ne) if is_below(a, b) || is_below(b, a) => truth(true),
        Op::Compare(Predicate::Lt(Unsigned)) if is_below(a, b) => truth(true),
        Op::Compare(Predicate::Lt(Unsigned)) if is_at_most(b, a) => truth(false),
        Op::Compare(Predicate::Le(Unsigned)) if is_at_most(a, b) => truth(true),
        Op::Compare(Predicate::Le(Unsigned)) if is_below(b, a) => truth(false),
        _ => None,
    }
}

/// An upper bound on the result before it wraps.
fn bound<V>(op: Op, from: Width, a: &Word<V>, b: &Word<V>) -> Option<Int> {
    match op {
        Op::Add => Some(a.greatest(from) + b.greatest(from)),
        Op::Mul | Op::And => Some(a.greatest(from) * b.greatest(from)),
        Op::UDiv if b.least().is_positive() => Some(a.greatest(from).div_floor(&b.least())),
        Op::Extend(Unsigned) | Op::Trunc => Some(a.greatest(from)),
        _ => None,
    }
}

impl<T: Target> Limbs<T> {
    pub(super) fn written(&mut self, word: &Word<T::Value>, width: Width) -> T::Value {
        match word {
            Word::Known(value) => self.target.constant(width, value),
            Word::Written { value, .. } => value.clone(),
        }
    }

    /// An operation that the target has.
    pub(super) fn step(
        &mut self,
        op: Op,
        from: Width,
        to: Width,
        operands: &[&Word<T::Value>],
    ) -> Word<T::Value> {
        let known: Option<Vec<Int>> = operands.iter().map(|operand| operand.known().cloned()).collect();
        if let Some(values) = known {
            return Word::Known(op.evaluate(from, to, &values));
        }
        let a = operands[0];
        let b = operands[operands.len() - 1];
        if let Some(result) = settled(op, from, a, b) {
            return result;
        }
        let bound = bound(op, from, a, b).filter(|bound| bound.bit_len() <= to.bits());
        if bound == Some(Int::ZERO) {
            return Word::ZERO;
        }
        let values: Vec<T::Value> = operands.iter().map(|operand| self.written(operand, from)).collect();
        Word::Written { value: self.target.apply(op, from, to, &values), bound }
    }

    /// An operation on two words of the machine, or for `And` and `Or` on two truth values.
    pub(super) fn on(&mut self, op: Op, a: &Word<T::Value>, b: &Word<T::Value>) -> Word<T::Value> {
        let word = self.machine.word;
        match op {
            Op::And | Op::Or => self.step(op, Width::I1, Width::I1, &[a, b]),
            Op::Compare(_) => self.step(op, word, Width::I1, &[a, b]),
            _ => self.step(op, word, word, &[a, b]),
        }
    }

    /// An operation on a word and a constant, which wraps.
    pub(super) fn with(&mut self, op: Op, a: &Word<T::Value>, b: impl Into<Int>) -> Word<T::Value> {
        let b = Word::Known(self.machine.word.wrap(&b.into()));
        self.on(op, a, &b)
    }

    /// A truth value as the word 0 or 1.
    pub(super) fn indicator(&mut self, truth: &Word<T::Value>) -> Word<T::Value> {
        self.step(Op::Extend(Unsigned), Width::I1, self.machine.word, &[truth])
    }

    /// Whether the bounds show that the sum or the product of two words fits one.
    pub(super) fn fits(&self, op: Op, a: &Word<T::Value>, b: &Word<T::Value>) -> bool {
        let word = self.machine.word;
        bound(op, word, a, b).is_some_and(|bound| bound.bit_len() <= word.bits())
    }

    pub(super) fn low_bits(&mut self, a: &Word<T::Value>, bits: u32) -> Word<T::Value> {
        let word = self.machine.word;
        if a.greatest(word).bit_len() <= bits {
            return a.clone();
        }
        let narrow = Width::of(bits);
        if self.machine.computes_in(narrow) {
            let low = self.step(Op::Trunc, word, narrow, &[a]);
            return self.step(Op::Extend(Unsigned), narrow, word, &[&low]);
        }
        let at_top = self.with(Op::Mul, a, Int::pow2(word.bits() - bits));
        self.with(Op::UDiv, &at_top, Int::pow2(word.bits() - bits))
    }

    /// The low half and the high half.
    pub(super) fn halves(&mut self, a: &Word<T::Value>) -> [Word<T::Value>; 2] {
        let half = self.machine.word.bits() / 2;
        [self.low_bits(a, half), self.with(Op::UDiv, a, Int::pow2(half))]
    }
}
