//! Operators that can be written, but that stand for an expression over the others.

use crate::error::Error;
use crate::expr::{Expr, Op};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shorthand {
    Remainder(Sign),
    SignedQuotient,
    ShiftLeft,
    ShiftRight(Sign),
}

impl Shorthand {
    /// By its name in LLVM IR.
    pub(super) fn named(word: &str) -> Option<Shorthand> {
        Some(match word {
            "urem" => Shorthand::Remainder(Unsigned),
            "srem" => Shorthand::Remainder(Signed),
            "sdiv" => Shorthand::SignedQuotient,
            "shl" => Shorthand::ShiftLeft,
            "lshr" => Shorthand::ShiftRight(Unsigned),
            "ashr" => Shorthand::ShiftRight(Signed),
            _ => return None,
        })
    }

    /// How its result is read where a true integer is wanted.
    pub(super) fn sign(self) -> Sign {
        match self {
            Shorthand::Remainder(sign) | Shorthand::ShiftRight(sign) => sign,
            Shorthand::SignedQuotient => Signed,
            Shorthand::ShiftLeft => Unsigned,
        }
    }

    pub(super) fn expand(self, left: &Expr, right: &Expr) -> Result<Expr, Error> {
        let width = left.width();
        let divide = |dividend: Expr, divisor: Expr| Expr::apply(Op::UDiv, width, [dividend, divisor]);
        let constant = |value: Int| Expr::constant(width, value);
        let amount = || {
            let amount = right.as_constant().and_then(|amount| width.shift(amount));
            amount.ok_or_else(|| {
                Error::Syntax(format!("a shift is by a number from 0 to {}", width.bits() - 1))
            })
        };
        Ok(match self {
            Shorthand::Remainder(Unsigned) => left - divide(left.clone(), right.clone()) * right,
            Shorthand::Remainder(Signed) => left - Shorthand::SignedQuotient.expand(left, right)? * right,
            // The quotient of the magnitudes, with the product of the signs.
            Shorthand::SignedQuotient => {
                let sign = |side: &Expr| match side.as_constant() {
                    Some(value) => constant(if width.read(Signed, value).is_negative() {
                        Int::from(-1)
                    } else {
                        Int::ONE
                    }),
                    None => {
                        side.compare(Predicate::Lt(Signed), constant(Int::ZERO)).sext(width)
                            * constant(2.into())
                            + constant(Int::ONE)
                    }
                };
                let magnitude = |side: &Expr| Expr::apply(Op::Max(Signed), width, [side.clone(), -side]);
                sign(left) * sign(right) * divide(magnitude(left), magnitude(right))
            }
            Shorthand::ShiftLeft => left * constant(Int::pow2(amount()?)),
            Shorthand::ShiftRight(Unsigned) => divide(left.clone(), constant(Int::pow2(amount()?))),
            // Adding 2^(w-1) takes the signed order to the unsigned one.
            Shorthand::ShiftRight(Signed) => {
                let (bias, amount) = (Int::pow2(width.bits() - 1), amount()?);
                divide(left + constant(bias.clone()), constant(Int::pow2(amount)))
                    + constant(-(bias >> amount))
            }
        })
    }
}
