//! The operators that are not [basic](Op::is_basic), for a target that lacks them. Each form is total, as they are.

use super::Target;
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Width};

/// `op` on two operands of `width`, or a `select` on its three.
pub(super) fn lowered<T: Target>(target: &mut T, op: Op, width: Width, operands: &[T::Value]) -> T::Value {
    let mut code = Code { target, width };
    let a = &operands[0];
    let b = &operands[1];
    match op {
        Op::Select => {
            let is_chosen = code.number(a);
            let gap = code.minus(b, &operands[2]);
            let step = code.on(Op::Mul, &is_chosen, &gap);
            code.on(Op::Add, &operands[2], &step)
        }
        Op::SDiv => code.truncated(a, b),
        Op::FloorDiv => code.floored(a, b),
        Op::Rem(_) | Op::FloorMod => {
            let quotient = code.on(op.quotient().unwrap_or(op), a, b);
            let whole = code.on(Op::Mul, &quotient, b);
            code.minus(a, &whole)
        }
        Op::BitAnd => code.common_bits(a, b),
        Op::BitOr | Op::BitXor => {
            let sum = code.on(Op::Add, a, b);
            let both = code.on(Op::BitAnd, a, b);
            let excess = code.with(Op::Mul, &both, if op == Op::BitOr { -1 } else { -2 });
            code.on(Op::Add, &sum, &excess)
        }
        Op::Shl | Op::Shr(Unsigned) => {
            let power = code.power(b);
            let shifted = code.on(if op == Op::Shl { Op::Mul } else { Op::UDiv }, a, &power);
            let keeps_bits = code.indicator(Predicate::Lt(Unsigned), b, width.bits());
            code.on(Op::Mul, &shifted, &keeps_bits)
        }
        Op::Shr(Signed) => {
            let is_negative = code.indicator(Predicate::Lt(Signed), a, 0);
            let natural = code.complement_if(&is_negative, a);
            let shifted = code.on(Op::Shr(Unsigned), &natural, b);
            code.complement_if(&is_negative, &shifted)
        }
        _ => unreachable!("every target has `{op}`"),
    }
}

/// Arithmetic at one width.
struct Code<'t, T> {
    target: &'t mut T,
    width: Width,
}

impl<T: Target> Code<'_, T> {
    fn on(&mut self, op: Op, a: &T::Value, b: &T::Value) -> T::Value {
        let to = if let Op::Compare(_) = op { Width::I1 } else { self.width };
        self.target.operation(op, self.width, to, &[a.clone(), b.clone()])
    }

    fn constant(&mut self, value: impl Into<Int>) -> T::Value {
        self.target.constant(self.width, &self.width.wrap(&value.into()))
    }

    fn with(&mut self, op: Op, a: &T::Value, b: impl Into<Int>) -> T::Value {
        let b = self.constant(b);
        self.on(op, a, &b)
    }

    fn minus(&mut self, a: &T::Value, b: &T::Value) -> T::Value {
        let negated = self.with(Op::Mul, b, -1);
        self.on(Op::Add, a, &negated)
    }

    /// An `i1` as 0 or 1.
    fn number(&mut self, test: &T::Value) -> T::Value {
        if self.width == Width::I1 {
            return test.clone();
        }
        self.target.apply(Op::Extend(Unsigned), Width::I1, self.width, std::slice::from_ref(test))
    }

    fn indicator(&mut self, predicate: Predicate, a: &T::Value, b: impl Into<Int>) -> T::Value {
        let test = self.with(Op::Compare(predicate), a, b);
        self.number(&test)
    }

    /// Bit number `position` of `a`, as 0 or 1.
    fn bit(&mut self, a: &T::Value, position: u32) -> T::Value {
        let at_top = self.with(Op::Mul, a, Int::pow2(self.width.bits() - 1 - position));
        self.indicator(Predicate::Lt(Signed), &at_top, 0)
    }

    fn negate_if(&mut self, indicator: &T::Value, a: &T::Value) -> T::Value {
        let twice = self.with(Op::Mul, indicator, -2);
        let sign = self.with(Op::Add, &twice, 1);
        self.on(Op::Mul, a, &sign)
    }

    fn complement_if(&mut self, indicator: &T::Value, a: &T::Value) -> T::Value {
        let negated = self.negate_if(indicator, a);
        self.minus(&negated, indicator)
    }

    /// The quotient of the magnitudes, with the product of the signs.
    fn truncated(&mut self, a: &T::Value, b: &T::Value) -> T::Value {
        let signs = [a, b].map(|side| self.indicator(Predicate::Lt(Signed), side, 0));
        let top = self.negate_if(&signs[0], a);
        let bottom = self.negate_if(&signs[1], b);
        let size = self.on(Op::UDiv, &top, &bottom);
        signs.iter().fold(size, |quotient, sign| self.negate_if(sign, &quotient))
    }

    /// One less than the truncated quotient, where the remainder and the divisor have opposite signs. By zero, that
    /// quotient is 1 for a negative dividend, so it takes two less.
    fn floored(&mut self, a: &T::Value, b: &T::Value) -> T::Value {
        let quotient = self.on(Op::SDiv, a, b);
        let whole = self.on(Op::Mul, &quotient, b);
        let rest = self.minus(a, &whole);
        let cases = [
            [Predicate::Lt(Signed), Predicate::Ge(Signed)],
            [Predicate::Gt(Signed), Predicate::Lt(Signed)],
            [Predicate::Lt(Signed), Predicate::Eq],
        ];
        cases.into_iter().fold(quotient, |quotient, [of_rest, of_divisor]| {
            let first = self.indicator(of_rest, &rest, 0);
            let second = self.indicator(of_divisor, b, 0);
            let both = self.on(Op::Mul, &first, &second);
            self.minus(&quotient, &both)
        })
    }

    fn common_bits(&mut self, a: &T::Value, b: &T::Value) -> T::Value {
        let mut sum = self.constant(0);
        for position in (0..self.width.bits()).rev() {
            let bits = [a, b].map(|side| self.bit(side, position));
            let both = self.on(Op::Mul, &bits[0], &bits[1]);
            let doubled = self.on(Op::Add, &sum, &sum);
            sum = self.on(Op::Add, &doubled, &both);
        }
        sum
    }

    /// 2^`amount`, for an amount below the width.
    fn power(&mut self, amount: &T::Value) -> T::Value {
        let mut power = self.constant(1);
        for position in 0..self.width.bits().next_power_of_two().ilog2() {
            let bit = self.bit(amount, position);
            let excess = self.with(Op::Mul, &bit, Int::pow2(1 << position) - 1);
            let factor = self.with(Op::Add, &excess, 1);
            power = self.on(Op::Mul, &power, &factor);
        }
        power
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Evaluates the basic operators, and knows no others.
    struct Basic;

    impl Target for Basic {
        type Value = Int;

        fn constant(&mut self, _: Width, value: &Int) -> Int {
            value.clone()
        }

        fn has(&self, _: Op) -> bool {
            false
        }

        fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Int]) -> Int {
            assert!(op.is_basic() && (!op.is_cast() || from != to), "{op}");
            op.evaluate(from, to, operands)
        }
    }

    #[test]
    fn each_lowering_has_its_operators_value() {
        let divisions = [Op::SDiv, Op::Rem(Unsigned), Op::Rem(Signed), Op::FloorDiv, Op::FloorMod];
        let on_bits = [Op::BitAnd, Op::BitOr, Op::BitXor, Op::Shl, Op::Shr(Unsigned), Op::Shr(Signed)];
        for width in (1..=5).map(Width::of) {
            for both in 0..1_u32 << (2 * width.bits()) {
                let [a, b] = [both, both >> width.bits()].map(|side| width.wrap(&side.into()));
                let pairs = divisions.iter().chain(&on_bits).map(|&op| (op, vec![a.clone(), b.clone()]));
                let selects =
                    [Int::ZERO, Int::ONE].map(|test| (Op::Select, vec![test, a.clone(), b.clone()]));
                for (op, operands) in pairs.chain(selects) {
                    let found = Basic.operation(op, width, width, &operands);
                    assert_eq!(found, op.evaluate(width, width, &operands), "{op} on {width} {operands:?}");
                }
            }
        }
    }
}
