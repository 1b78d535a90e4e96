//! Long division, in digits of half a word.
//!
//! Let `h` be the digits' radix. Both operands are first shifted left until the divisor's top bit is set, so that its
//! top digit `d` is at least `h/2`. The rest is always below `h` times the divisor, so its top two digits are a number
//! `r < h * (d + 1)`. The true ratio of the rest to the divisor lies between `r / (d + 1)` and `(r + 1) / d`, which are
//! less than `(h + 1) / d < 3` apart. So the floor of the first is the next digit, or is at most 3 short of it.

use super::arithmetic::Words;
use super::{Limbs, Word};
use crate::emit::Target;
use crate::expr::Op;
use crate::num::Sign::Unsigned;
use crate::num::{Int, Predicate};

const MOST_CORRECTIONS: usize = 3;

impl<T: Target> Limbs<T> {
    pub(super) fn quotient(&mut self, a: &Words<T::Value>, b: &Words<T::Value>) -> Vec<Word<T::Value>> {
        if let ([x], [y]) = (a, b) {
            return vec![self.on(Op::UDiv, x, y)];
        }
        if let Some(shift) = self.as_constant(b).and_then(|divisor| divisor.exact_log2()) {
            return self.window(a, shift, a.len());
        }
        let quotient = self.long_division(a, b);
        let is_by_zero = self.compare(Predicate::Eq, b, &vec![Word::ZERO; b.len()]);
        self.choice(&is_by_zero, &self.all_ones(b.len()), &quotient)
    }

    fn as_constant(&self, a: &Words<T::Value>) -> Option<Int> {
        a.iter()
            .rev()
            .try_fold(Int::ZERO, |high, word| Some((high << self.machine.word.bits()) + word.known()?))
    }

    fn all_ones(&self, count: usize) -> Vec<Word<T::Value>> {
        vec![Word::Known(self.machine.word.greatest(Unsigned)); count]
    }

    /// The quotient, unless `b` is zero.
    fn long_division(&mut self, a: &Words<T::Value>, b: &Words<T::Value>) -> Vec<Word<T::Value>> {
        let count = a.len();
        let half = self.machine.word.bits() / 2;
        let top_digit_start = count as u32 * 2 * half - half;
        let [dividend, mut divisor] = self.normalised(a, b);
        let mut rest = dividend[count..].to_vec();
        rest.push(Word::ZERO);
        divisor.push(Word::ZERO);
        let negated = self.product(&divisor, &self.all_ones(count + 1));
        let top_digit = self.window(&divisor, top_digit_start, 1).remove(0);
        let rounded_up = self.with(Op::Add, &top_digit, 1);

        let mut quotient = vec![Word::ZERO; count];
        for place in (0..count).rev() {
            for next in self.halves(&dividend[place]).iter().rev() {
                rest = self.shifted_left(&rest, half);
                rest[0] = self.on(Op::Add, &rest[0], next);
                let top_digits = self.window(&rest, top_digit_start, 1).remove(0);
                let mut digit = self.on(Op::UDiv, &top_digits, &rounded_up);
                rest = self.plus_multiple(&rest, &digit, &negated);
                for _ in 0..MOST_CORRECTIONS {
                    let is_short = self.compare(Predicate::Le(Unsigned), &divisor, &rest);
                    let correction = self.indicator(&is_short);
                    rest = self.plus_multiple(&rest, &correction, &negated);
                    digit = self.on(Op::Add, &digit, &correction);
                }
                let earlier = self.with(Op::Mul, &quotient[place], Int::pow2(half));
                quotient[place] = self.on(Op::Add, &earlier, &digit);
            }
        }
        quotient
    }

    /// Both, shifted left until the top bit of `b` is set. The first has twice the words.
    fn normalised(&mut self, a: &Words<T::Value>, b: &Words<T::Value>) -> [Vec<Word<T::Value>>; 2] {
        let count = a.len();
        let bits = count as u32 * self.machine.word.bits();
        let mut dividend = a.to_vec();
        dividend.resize(2 * count, Word::ZERO);
        let mut divisor = b.to_vec();
        for exponent in (0..=(bits - 1).ilog2()).rev() {
            let shift = 1 << exponent;
            let lost = self.window(&divisor, bits - shift, count);
            let has_room = self.compare(Predicate::Eq, &lost, &vec![Word::ZERO; count]);
            for operand in [&mut dividend, &mut divisor] {
                let shifted = self.shifted_left(operand, shift);
                *operand = self.choice(&has_room, &shifted, operand);
            }
        }
        [dividend, divisor]
    }

    /// `a + factor * b`.
    fn plus_multiple(
        &mut self,
        a: &Words<T::Value>,
        factor: &Word<T::Value>,
        b: &Words<T::Value>,
    ) -> Vec<Word<T::Value>> {
        let mut wide = vec![Word::ZERO; b.len()];
        wide[0] = factor.clone();
        let multiple = self.product(&wide, b);
        self.sum(a, &multiple)
    }
}
