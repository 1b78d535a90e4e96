//! Sums and products past 128 bits, for Rust, which has no such integers.
//!
//! A wide value is a list of 64-bit limbs, lowest first. Since (2^64 - 1)^2 + 2 * (2^64 - 1) < 2^128, a product of two
//! limbs, a limb and a carry always fit 128 bits together.

use crate::error::Error;
use crate::expr::{Condition, Expr, Kind, Op, Quantity, Relation};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Width};
use rustc_hash::FxHashMap;

const LIMB: Width = Width::I64;
const DOUBLE: Width = Width::I128;
const TOO_WIDE: Error = Error::TooLarge { what: "for Rust, the width of a value", limit: 128 };

/// `check` with no part wider than 128 bits.
pub(super) fn narrow(check: &Expr) -> Result<Expr, Error> {
    let narrowed = Narrower::default().value(check)?;
    narrowed.validate().map(|()| narrowed)
}

#[derive(Default)]
struct Narrower<'a> {
    values: FxHashMap<&'a Expr, Expr>,
    limbs: FxHashMap<&'a Expr, Vec<Expr>>,
}

impl<'a> Narrower<'a> {
    /// `expr` is itself at most 128 bits wide.
    fn value(&mut self, expr: &'a Expr) -> Result<Expr, Error> {
        if let Some(known) = self.values.get(expr) {
            return Ok(known.clone());
        }
        let value = match expr.kind() {
            Kind::Apply(Op::Compare(predicate), [left, right]) if left.width() > DOUBLE => {
                compare(predicate, &self.limbs(left)?, &self.limbs(right)?)
            }
            Kind::Apply(Op::Trunc, [wide]) if wide.width() > DOUBLE => {
                let limbs = self.limbs(wide)?;
                (limbs[0].zext(DOUBLE) + limbs[1].zext(DOUBLE) * radix()).trunc(expr.width())
            }
            Kind::Apply(op, operands) => {
                let operands: Result<Vec<Expr>, Error> =
                    operands.iter().map(|operand| self.value(operand)).collect();
                Expr::apply(op, expr.width(), operands?)
            }
            _ => expr.clone(),
        };
        self.values.insert(expr, value.clone());
        Ok(value)
    }

    fn limbs(&mut self, expr: &'a Expr) -> Result<Vec<Expr>, Error> {
        if let Some(known) = self.limbs.get(expr) {
            return Ok(known.clone());
        }
        let bits = expr.width().bits();
        let count = (bits / LIMB.bits()) as usize;
        let limbs = match expr.kind() {
            _ if !bits.is_multiple_of(LIMB.bits()) => return Err(TOO_WIDE),
            Kind::Constant(value) => {
                (0..bits).step_by(64).map(|shift| Expr::constant(LIMB, value.clone() >> shift)).collect()
            }
            Kind::Apply(Op::Extend(sign), [operand]) => {
                let mut limbs = match operand.width() {
                    width if width > DOUBLE => self.limbs(operand)?,
                    width if width > LIMB => {
                        split(&Expr::apply(Op::Extend(sign), DOUBLE, [self.value(operand)?])).into()
                    }
                    _ => vec![Expr::apply(Op::Extend(sign), LIMB, [self.value(operand)?])],
                };
                let is_negative = limbs[limbs.len() - 1].compare(Predicate::Lt(Signed), 0);
                limbs.resize(count, if sign == Signed { is_negative.sext(LIMB) } else { zero() });
                limbs
            }
            Kind::Apply(op @ (Op::Add | Op::Mul), operands) => {
                let mut result = self.limbs(&operands[0])?;
                for operand in &operands[1..] {
                    result = combine(op, result, &self.limbs(operand)?);
                }
                result
            }
            _ => return Err(TOO_WIDE),
        };
        self.limbs.insert(expr, limbs.clone());
        Ok(limbs)
    }
}

fn zero() -> Expr {
    Expr::constant(LIMB, 0)
}

fn radix() -> Expr {
    Expr::constant(DOUBLE, Int::pow2(LIMB.bits()))
}

fn split(double: &Expr) -> [Expr; 2] {
    [double.trunc(LIMB), double.udiv(radix()).trunc(LIMB)]
}

/// The sum or the schoolbook product.
fn combine(op: Op, mut left: Vec<Expr>, right: &[Expr]) -> Vec<Expr> {
    if op == Op::Add {
        accumulate(&mut left, right, None);
        return left;
    }
    let mut product = vec![zero(); left.len()];
    for (shift, factor) in left.iter().enumerate().filter(|(_, factor)| **factor != zero()) {
        accumulate(&mut product[shift..], right, Some(factor));
    }
    product
}

/// Adds `limbs`, times `factor` if there is one, to `sum`.
fn accumulate(sum: &mut [Expr], limbs: &[Expr], factor: Option<&Expr>) {
    let mut carry = zero();
    for (place, limb) in sum.iter_mut().zip(limbs) {
        let parts = [(limb, factor), (&*place, None), (&carry, None)];
        let terms: Vec<Expr> = (parts.into_iter().filter(|(part, _)| **part != zero()))
            .map(|(part, factor)| factor.map_or(part.zext(DOUBLE), |f| part.zext(DOUBLE) * f.zext(DOUBLE)))
            .collect();
        if !terms.is_empty() {
            [*place, carry] = split(&Expr::apply(Op::Add, DOUBLE, terms));
        }
    }
}

/// The highest limb that differs decides, and only the top one has a sign. A test that the types settle is left out.
fn compare(predicate: Predicate, left: &[Expr], right: &[Expr]) -> Expr {
    let relation = Relation::of(predicate);
    let test = |relation, i: usize| {
        let sign = predicate.sign().filter(|_| i + 1 == left.len()).unwrap_or(Unsigned);
        let [left, right] = [left, right].map(|limbs| Quantity::read(sign, limbs[i].clone()));
        Condition::compare(relation, left, right)
    };
    let decide = |below: Condition, i| {
        let tie = Condition::all([test(Relation::Eq, i), below.clone()]);
        match relation {
            Relation::Eq => tie,
            Relation::Ne => Condition::any([test(Relation::Ne, i), below]),
            Relation::Lt | Relation::Le => Condition::any([test(Relation::Lt, i), tie]),
            Relation::Gt | Relation::Ge => Condition::any([test(Relation::Gt, i), tie]),
        }
    };
    (1..left.len()).fold(test(relation, 0), decide).check()
}
