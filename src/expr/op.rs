//! The operators: their spelling, their typing and their values.

use crate::error::Error;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width};
use std::fmt;

/// An operator on wrapping integers. It prints as in LLVM's SCEV syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Op {
    /// The sum of two or more operands.
    Add,
    /// The product of two or more operands.
    Mul,
    /// Unsigned division. Dividing by 0 gives all ones.
    UDiv,
    /// The least of two or more operands.
    Min(Sign),
    /// The greatest of two or more operands.
    Max(Sign),
    /// The unsigned minimum, where operands after a 0 may be poison.
    UMinSeq,
    /// `zext` or `sext`.
    Extend(Sign),
    /// The low bits.
    Trunc,
    /// A comparison of two operands, of type `i1`.
    Compare(Predicate),
    /// Conjunction of two or more `i1` operands.
    And,
    /// Disjunction of two or more `i1` operands.
    Or,
    /// The number of leading zeros; the width for 0.
    Ctlz,
    /// The number of trailing zeros; the width for 0.
    Cttz,
    /// The number of ones.
    Ctpop,
    /// Signed division, rounded towards zero. Dividing by 0 gives 1 for a negative value, and else all ones.
    SDiv,
    /// What [`UDiv`](Op::UDiv) or [`SDiv`](Op::SDiv) leaves. A remainder by 0 is the dividend.
    Rem(Sign),
    /// Signed division, rounded down. Dividing by 0 gives all ones.
    FloorDiv,
    /// What [`FloorDiv`](Op::FloorDiv) leaves, which has the sign of the divisor. A remainder by 0 is the dividend.
    FloorMod,
    /// The bits that all of two or more operands have.
    BitAnd,
    /// The bits that any of two or more operands has.
    BitOr,
    /// The bits that an odd number of two or more operands have.
    BitXor,
    /// A shift to the left, by an unsigned amount. From the width on, all bits are shifted out.
    Shl,
    /// A logical or an arithmetic shift to the right, by an unsigned amount. From the width on, all bits are shifted out.
    Shr(Sign),
    /// The second operand if the first, an `i1`, is true, and else the third.
    Select,
}

impl Op {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Op::Add => "+",
            Op::Mul => "*",
            Op::UDiv => "/u",
            Op::Min(Unsigned) => "umin",
            Op::Min(Signed) => "smin",
            Op::Max(Unsigned) => "umax",
            Op::Max(Signed) => "smax",
            Op::UMinSeq => "umin_seq",
            Op::Extend(Unsigned) => "zext",
            Op::Extend(Signed) => "sext",
            Op::Trunc => "trunc",
            Op::Compare(predicate) => predicate.name(),
            Op::And => "&&",
            Op::Or => "||",
            Op::Ctlz => "ctlz",
            Op::Cttz => "cttz",
            Op::Ctpop => "ctpop",
            Op::SDiv => "/s",
            Op::Rem(Unsigned) => "urem",
            Op::Rem(Signed) => "srem",
            Op::FloorDiv => "floordiv",
            Op::FloorMod => "floormod",
            Op::BitAnd => "&",
            Op::BitOr => "|",
            Op::BitXor => "xor",
            Op::Shl => "<<",
            Op::Shr(Unsigned) => ">>u",
            Op::Shr(Signed) => ">>s",
            Op::Select => "select",
        }
    }

    /// The number of operands, or `None` for any number.
    pub(crate) fn arity(self) -> Option<usize> {
        match self {
            Op::Extend(_) | Op::Trunc | Op::Ctlz | Op::Cttz | Op::Ctpop => Some(1),
            Op::Compare(_) | Op::Shl | Op::Shr(_) => Some(2),
            _ if self.is_division() => Some(2),
            Op::Select => Some(3),
            _ => None,
        }
    }

    /// Whether every [`Emitter`](crate::plan::Emitter) must have it. The other operators can be written with these.
    pub fn is_basic(self) -> bool {
        self == Op::UDiv || !(self.is_division() || self.is_on_bits() || self == Op::Select)
    }

    /// Whether it is a quotient or a remainder.
    pub(crate) fn is_division(self) -> bool {
        self.quotient().is_some()
    }

    /// Whether it is bitwise, or a shift.
    pub(crate) fn is_on_bits(self) -> bool {
        matches!(self, Op::BitAnd | Op::BitOr | Op::BitXor | Op::Shl | Op::Shr(_))
    }

    /// The quotient of a division's kind. Modulo 2^w, and for any divisor, `a == b * quotient + remainder`.
    pub(crate) fn quotient(self) -> Option<Op> {
        match self {
            Op::UDiv | Op::Rem(Unsigned) => Some(Op::UDiv),
            Op::SDiv | Op::Rem(Signed) => Some(Op::SDiv),
            Op::FloorDiv | Op::FloorMod => Some(Op::FloorDiv),
            _ => None,
        }
    }

    /// The remainder of a division's kind.
    pub(crate) fn remainder(self) -> Option<Op> {
        Some(match self.quotient()? {
            Op::UDiv => Op::Rem(Unsigned),
            Op::SDiv => Op::Rem(Signed),
            _ => Op::FloorMod,
        })
    }

    /// How a division reads its operands, and a shift to the right its first.
    pub(crate) fn reading(self) -> Sign {
        match self {
            Op::SDiv | Op::Rem(Signed) | Op::FloorDiv | Op::FloorMod | Op::Shr(Signed) => Signed,
            _ => Unsigned,
        }
    }

    /// The quotient of a division's kind, on true integers.
    pub(crate) fn divide(self, dividend: &Int, divisor: &Int) -> Int {
        let truncates = self.quotient() == Some(Op::SDiv);
        if divisor.is_zero() {
            return Int::from(if truncates && dividend.is_negative() { 1 } else { -1 });
        }
        if truncates && dividend.is_negative() != divisor.is_negative() {
            return dividend.div_ceil(divisor);
        }
        dividend.div_floor(divisor)
    }

    pub(crate) fn is_cast(self) -> bool {
        matches!(self, Op::Extend(_) | Op::Trunc)
    }

    /// Whether operands of width `from` can give a result of width `to`.
    pub(crate) fn check_widths(self, from: Width, to: Width) -> Result<(), Error> {
        let bad_cast = Err(Error::BadCast { cast: self.name(), from, to });
        let (expected, found) = match self {
            Op::Extend(_) if from > to => return bad_cast,
            Op::Trunc if from < to => return bad_cast,
            Op::Extend(_) | Op::Trunc => return Ok(()),
            Op::Compare(_) => (to, Width::I1),
            Op::And | Op::Or if from != Width::I1 => (Width::I1, from),
            _ => (to, from),
        };
        if expected == found { Ok(()) } else { Err(Error::WidthMismatch { expected, found }) }
    }

    /// The result, of width `to`, on well-typed unsigned `values` of width `from`.
    pub(crate) fn evaluate(self, from: Width, to: Width, values: &[Int]) -> Int {
        let first = &values[0];
        let read = |sign| values.iter().map(move |value| from.read(sign, value));
        to.wrap(&match self {
            Op::Add => values.iter().fold(Int::ZERO, |sum, value| sum + value),
            Op::Mul => values.iter().fold(Int::ONE, |product, value| to.wrap(&(product * value))),
            Op::UDiv => self.divide(first, &values[1]),
            Op::SDiv | Op::FloorDiv => self.divide(&from.read(Signed, first), &from.read(Signed, &values[1])),
            Op::Rem(_) | Op::FloorMod => {
                let dividend = from.read(self.reading(), first);
                let divisor = from.read(self.reading(), &values[1]);
                &dividend - self.divide(&dividend, &divisor) * &divisor
            }
            Op::BitAnd => values[1..].iter().fold(first.clone(), |a, b| &a & b),
            Op::BitOr => values[1..].iter().fold(first.clone(), |a, b| &a + b - (&a & b)),
            Op::BitXor => values[1..].iter().fold(first.clone(), |a, b| &a + b - (&a & b) * 2),
            Op::Shl => first.clone() << from.shift(&values[1]).unwrap_or(from.bits()),
            Op::Shr(sign) => from.read(sign, first) >> from.shift(&values[1]).unwrap_or(from.bits()),
            Op::Select => values[if first.is_zero() { 2 } else { 1 }].clone(),
            Op::Min(sign) => read(sign).min().unwrap_or_default(),
            Op::Max(sign) => read(sign).max().unwrap_or_default(),
            Op::UMinSeq | Op::And => read(Unsigned).min().unwrap_or_default(),
            Op::Or => read(Unsigned).max().unwrap_or_default(),
            Op::Extend(sign) => from.read(sign, first),
            Op::Trunc => first.clone(),
            Op::Compare(predicate) => predicate.holds(from, first, &values[1]).into(),
            Op::Ctlz => (from.bits() - first.bit_len()).into(),
            Op::Cttz => first.trailing_zeros().unwrap_or(from.bits()).into(),
            Op::Ctpop => first.count_ones().into(),
        })
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
