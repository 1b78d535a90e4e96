//! The last word on how an answer is written, which follows its question.

use crate::expr::{Expr, Kind, Op, WrapFlags};
use crate::num::Sign::{Signed, Unsigned};
use rustc_hash::FxHashMap;

pub(super) fn has(expr: &Expr, is_wanted: impl Fn(Kind<'_>) -> bool) -> bool {
    let mut found = false;
    expr.visit(&mut |part| found |= is_wanted(part.kind()));
    found
}

pub(super) fn has_bits(expr: &Expr) -> bool {
    has(expr, |kind| matches!(kind, Kind::Apply(op, _) if op.is_on_bits()))
}

/// `expr` with each operator put through `change`, innermost first, and without flags.
fn rebuilt(expr: &Expr, change: fn(Op, &Expr, Vec<Expr>) -> Expr) -> Expr {
    let mut done: FxHashMap<usize, Expr> = FxHashMap::default();
    expr.visit(&mut |part| {
        let operands: Vec<Expr> =
            part.operands().iter().map(|operand| done[&operand.address()].clone()).collect();
        let new = match part.kind() {
            Kind::Apply(op, _) => change(op, part, operands),
            Kind::AddRec(of, _) => Expr::addrec(of, operands),
            _ => part.with_flags(WrapFlags::NONE),
        };
        done.insert(part.address(), new);
    });
    done[&expr.address()].clone()
}

pub(super) fn without_flags(expr: &Expr) -> Expr {
    rebuilt(expr, |op, part, operands| Expr::apply(op, part.width(), operands))
}

/// `expr` with `x * (10 - y)` for `-1 * x * (y - 10)`. A canonical product has its factors' signs in front.
pub(super) fn with_signs_inside(expr: &Expr) -> Expr {
    rebuilt(expr, |op, part, mut operands| {
        if op == Op::Mul
            && operands.len() > 2
            && is_minus_one(&operands[0])
            && let Some(index) = operands.iter().position(is_difference)
        {
            let summands: Vec<Expr> = operands[index].operands().iter().map(negated).collect();
            operands[index] = Expr::apply(Op::Add, part.width(), summands);
            operands.remove(0);
        }
        Expr::apply(op, part.width(), operands)
    })
}

fn is_minus_one(expr: &Expr) -> bool {
    expr.as_constant() == Some(&expr.width().greatest(Unsigned))
}

/// A sum with a constant, which takes a minus at no cost.
fn is_difference(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Apply(Op::Add, [first, ..]) if first.as_constant().is_some())
}

fn negated(summand: &Expr) -> Expr {
    let width = summand.width();
    if let Some(value) = summand.as_constant() {
        return Expr::constant(width, -value);
    }
    let mut factors = match summand.kind() {
        Kind::Apply(Op::Mul, factors) => factors.to_vec(),
        _ => vec![summand.clone()],
    };
    match factors[0].as_constant() {
        Some(_) if is_minus_one(&factors[0]) => drop(factors.remove(0)),
        Some(value) => factors[0] = Expr::constant(width, -value),
        None => factors.insert(0, Expr::constant(width, -1)),
    }
    if factors.len() == 1 { factors.remove(0) } else { Expr::apply(Op::Mul, width, factors) }
}

/// `expr` with shifts and masks for its divisions by powers of two.
pub(super) fn with_shifts(expr: &Expr) -> Expr {
    rebuilt(expr, |op, part, operands| {
        let width = part.width();
        if let [whole, divisor] = &operands[..] {
            let bits = divisor.as_constant().and_then(|value| width.read(op.reading(), value).exact_log2());
            match (op, bits.map(|bits| Expr::constant(width, bits))) {
                (Op::UDiv, Some(bits)) => {
                    return Expr::apply(Op::Shr(Unsigned), width, [whole.clone(), bits]);
                }
                (Op::FloorDiv, Some(bits)) => {
                    return Expr::apply(Op::Shr(Signed), width, [whole.clone(), bits]);
                }
                (Op::Rem(Unsigned) | Op::FloorMod, Some(_)) => {
                    if let Some(value) = divisor.as_constant() {
                        return whole & Expr::constant(width, value - 1);
                    }
                }
                _ => {}
            }
        }
        Expr::apply(op, width, operands)
    })
}
