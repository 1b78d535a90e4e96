//! Remainders, and signed quotients. None has the constant divisor 1 or -1.

use super::{Args, Head, Term, Terms};
use crate::expr::Op;
use crate::num::{Int, Interval, Sign};

impl Terms {
    pub(super) fn division(&mut self, op: Op, dividend: Term, divisor: Term) -> Term {
        let width = self.width(dividend);
        let is_quotient = op.quotient() == Some(op);
        match self.read(op.reading(), divisor) {
            Some(unit) if unit.abs().is_one() && is_quotient => self.scale(unit, dividend),
            Some(unit) if unit.abs().is_one() => self.constant(width, 0),
            Some(zero) if zero.is_zero() && op == Op::FloorDiv => self.constant(width, -1),
            Some(zero) if zero.is_zero() && !is_quotient => dividend,
            _ if !is_quotient && (dividend == divisor || self.is_zero(dividend)) => self.constant(width, 0),
            _ if !is_quotient && self.op(dividend) == Some(op) && self.args(dividend)[1] == divisor => {
                dividend
            }
            _ => self.intern(Head::Apply(op), width, Args::from_slice(&[dividend, divisor])),
        }
    }

    /// Bounds on a quotient or a remainder as a true integer. An unsigned quotient by zero is taken as -1.
    pub(crate) fn division_range(&self, op: Op, dividend: Term, divisor: Term) -> Interval {
        let a = self.range(op.reading(), dividend);
        let b = self.range(op.reading(), divisor);
        let may_be_zero = !b.lo.is_positive() && !b.hi.is_negative();
        let zero = Interval::point(Int::ZERO);
        if op.quotient() == Some(op) {
            if may_be_zero {
                let most = a.lo.abs().max(a.hi.abs()).max(Int::ONE);
                return Interval::new(-&most, most);
            }
            // The quotient is monotonic in each operand.
            let by = |divisor| {
                Interval::point(op.divide(&a.lo, divisor)).hull(&Interval::point(op.divide(&a.hi, divisor)))
            };
            return by(&b.lo).hull(&by(&b.hi));
        }
        let like_dividend = a.hull(&zero);
        let like_divisor = Interval::new((&b.lo + 1).min(Int::ZERO), (&b.hi - 1).max(Int::ZERO));
        match op {
            Op::FloorMod if may_be_zero => like_dividend.hull(&like_divisor),
            Op::FloorMod => like_divisor,
            _ if may_be_zero => like_dividend,
            Op::Rem(Sign::Unsigned) => like_dividend.meet(&like_divisor),
            _ => like_dividend.meet(&like_divisor.hull(&Interval::new(-&like_divisor.hi, -&like_divisor.lo))),
        }
    }
}
