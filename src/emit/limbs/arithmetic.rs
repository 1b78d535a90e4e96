//! Schoolbook arithmetic on lists of whole words, lowest first. Two operands have the same length, and so has their result,
//! which wraps.

use super::{Limbs, Word};
use crate::emit::Target;
use crate::expr::Op;
use crate::num::Sign::Unsigned;
use crate::num::{Int, Predicate, Width};

pub(super) type Words<V> = [Word<V>];

impl<T: Target> Limbs<T> {
    pub(super) fn sum(&mut self, a: &Words<T::Value>, b: &Words<T::Value>) -> Vec<Word<T::Value>> {
        let mut result = Vec::new();
        let mut carry = Word::ZERO;
        for (x, y) in a.iter().zip(b) {
            let partial = self.on(Op::Add, x, y);
            let whole = self.on(Op::Add, &partial, &carry);
            if result.len() + 1 < a.len() {
                let first = self.carry(x, y, &partial);
                let second = self.carry(&partial, &carry, &whole);
                carry = self.on(Op::Add, &first, &second);
            }
            result.push(whole);
        }
        result
    }

    /// A sum has wrapped exactly if it is below an operand.
    fn carry(&mut self, x: &Word<T::Value>, y: &Word<T::Value>, sum: &Word<T::Value>) -> Word<T::Value> {
        if self.fits(Op::Add, x, y) {
            return Word::ZERO;
        }
        let has_wrapped = self.on(Op::Compare(Predicate::Lt(Unsigned)), sum, x);
        self.indicator(&has_wrapped)
    }

    pub(super) fn product(&mut self, a: &Words<T::Value>, b: &Words<T::Value>) -> Vec<Word<T::Value>> {
        let count = a.len();
        let mut result = vec![Word::ZERO; count];
        for (shift, x) in a.iter().enumerate() {
            let mut lows = vec![Word::ZERO; count];
            let mut highs = vec![Word::ZERO; count];
            for (place, y) in (shift..count).zip(b) {
                lows[place] = self.on(Op::Mul, x, y);
                if place + 1 < count {
                    highs[place + 1] = self.high_product(x, y);
                }
            }
            let row = self.sum(&lows, &highs);
            result = self.sum(&result, &row);
        }
        result
    }

    /// The high word of a product. With halves below `h`, no sum here passes `(h - 1)^2 + 2 * (h - 1)`, which fits a word.
    fn high_product(&mut self, x: &Word<T::Value>, y: &Word<T::Value>) -> Word<T::Value> {
        if self.fits(Op::Mul, x, y) {
            return Word::ZERO;
        }
        let radix = Int::pow2(self.machine.word.bits() / 2);
        let [x0, x1] = self.halves(x);
        let [y0, y1] = self.halves(y);
        let lowest = self.on(Op::Mul, &x0, &y0);
        let carry = self.with(Op::UDiv, &lowest, radix.clone());
        let left = self.multiply_add(&x1, &y0, &carry);
        let [left0, left1] = self.halves(&left);
        let right = self.multiply_add(&x0, &y1, &left0);
        let right1 = self.with(Op::UDiv, &right, radix);
        let highest = self.multiply_add(&x1, &y1, &left1);
        self.on(Op::Add, &highest, &right1)
    }

    fn multiply_add(
        &mut self,
        x: &Word<T::Value>,
        y: &Word<T::Value>,
        addend: &Word<T::Value>,
    ) -> Word<T::Value> {
        let product = self.on(Op::Mul, x, y);
        self.on(Op::Add, &product, addend)
    }

    /// The highest word that differs decides, and only the top one has a sign.
    pub(super) fn compare(
        &mut self,
        predicate: Predicate,
        a: &Words<T::Value>,
        b: &Words<T::Value>,
    ) -> Word<T::Value> {
        let top = a.len() - 1;
        let sign = predicate.sign().unwrap_or(Unsigned);
        let sign_at = |place: usize| if place == top { sign } else { Unsigned };
        let lowest = match predicate {
            Predicate::Gt(_) | Predicate::Ge(_) => return self.compare(predicate.swapped(), b, a),
            Predicate::Lt(_) => Predicate::Lt(sign_at(0)),
            Predicate::Le(_) => Predicate::Le(sign_at(0)),
            Predicate::Eq | Predicate::Ne => predicate,
        };
        let mut result = self.on(Op::Compare(lowest), &a[0], &b[0]);
        for place in 1..=top {
            let mut test = |predicate| self.on(Op::Compare(predicate), &a[place], &b[place]);
            let (outright, tie) = match predicate {
                Predicate::Eq => (Word::ZERO, test(Predicate::Eq)),
                Predicate::Ne => (test(Predicate::Ne), Word::Known(Int::ONE)),
                _ => (test(Predicate::Lt(sign_at(place))), test(Predicate::Eq)),
            };
            let on_tie = self.on(Op::And, &tie, &result);
            result = self.on(Op::Or, &outright, &on_tie);
        }
        result
    }

    /// `a` if the truth value is set, and else `b`. Each word is `b + (a - b) * truth`.
    pub(super) fn choice(
        &mut self,
        truth: &Word<T::Value>,
        a: &Words<T::Value>,
        b: &Words<T::Value>,
    ) -> Vec<Word<T::Value>> {
        if let Some(truth) = truth.known() {
            return if truth.is_one() { a.to_vec() } else { b.to_vec() };
        }
        let indicator = self.indicator(truth);
        let mut result = Vec::new();
        for (x, y) in a.iter().zip(b) {
            let negated = self.with(Op::Mul, y, -1);
            let gap = self.on(Op::Add, x, &negated);
            result.push(self.multiply_add(&gap, &indicator, y));
        }
        result
    }

    /// `a` if it stands in this relation to `b`, and else `b`.
    pub(super) fn extremum(
        &mut self,
        predicate: Predicate,
        a: &Words<T::Value>,
        b: &Words<T::Value>,
    ) -> Vec<Word<T::Value>> {
        let keeps_first = self.compare(predicate, a, b);
        self.choice(&keeps_first, a, b)
    }

    pub(super) fn shifted_left(&mut self, a: &Words<T::Value>, bits: u32) -> Vec<Word<T::Value>> {
        let word = self.machine.word.bits();
        let mut padded = vec![Word::ZERO; bits.div_ceil(word) as usize];
        padded.extend_from_slice(a);
        self.window(&padded, bits.next_multiple_of(word) - bits, a.len())
    }

    /// `count` words of `a`, from bit number `start` on. There are zeros above `a`.
    pub(super) fn window(&mut self, a: &Words<T::Value>, start: u32, count: usize) -> Vec<Word<T::Value>> {
        let word = self.machine.word.bits();
        let first = (start / word) as usize;
        let at = |place: usize| a.get(place).cloned().unwrap_or(Word::ZERO);
        let mut result = Vec::new();
        for place in first..first + count {
            let low = self.with(Op::UDiv, &at(place), Int::pow2(start % word));
            let high = self.with(Op::Mul, &at(place + 1), Int::pow2(word - start % word));
            result.push(self.on(Op::Add, &low, &high));
        }
        result
    }

    pub(super) fn leading_zeros(&mut self, a: &Words<T::Value>, width: Width) -> Word<T::Value> {
        let spare_bits = a.len() as u32 * self.machine.word.bits() - width.bits();
        let zeros = self.zeros(Op::Ctlz, a.iter());
        self.with(Op::Add, &zeros, -Int::from(spare_bits))
    }

    pub(super) fn trailing_zeros(&mut self, a: &Words<T::Value>, width: Width) -> Word<T::Value> {
        let zeros = self.zeros(Op::Cttz, a.iter().rev());
        self.with(Op::Min(Unsigned), &zeros, width.bits())
    }

    /// The zeros at the end where the last of `words` is. Those of the others count only past a word that is zero.
    fn zeros<'w>(&mut self, op: Op, words: impl Iterator<Item = &'w Word<T::Value>>) -> Word<T::Value>
    where
        T::Value: 'w,
    {
        let word = self.machine.word;
        let mut zeros = Word::ZERO;
        for x in words {
            let own = self.step(op, word, word, &[x]);
            let is_zero = self.with(Op::Compare(Predicate::Eq), x, 0);
            let goes_on = self.indicator(&is_zero);
            zeros = self.multiply_add(&goes_on, &zeros, &own);
        }
        zeros
    }

    pub(super) fn ones(&mut self, a: &Words<T::Value>) -> Word<T::Value> {
        let word = self.machine.word;
        let mut ones = Word::ZERO;
        for x in a {
            let own = self.step(Op::Ctpop, word, word, &[x]);
            ones = self.on(Op::Add, &ones, &own);
        }
        ones
    }
}
