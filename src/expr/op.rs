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
        }
    }

    /// The number of operands, or `None` for any number.
    pub(crate) fn arity(self) -> Option<usize> {
        match self {
            Op::Extend(_) | Op::Trunc | Op::Ctlz | Op::Cttz | Op::Ctpop => Some(1),
            Op::UDiv | Op::Compare(_) => Some(2),
            _ => None,
        }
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
            Op::UDiv if values[1].is_zero() => Int::from(-1),
            Op::UDiv => first.div_floor(&values[1]),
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
