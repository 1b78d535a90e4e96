//! The operations on integers. Each computes the true result, and then asks whether it fits.

use super::{Outcome, Step};
use crate::ir::{BinaryOp, Cast, Flags, UnaryOp};
use crate::num::Sign::{self, Signed, Unsigned};
use crate::num::{Int, Predicate, Width};

/// The true result of `Add`, `Sub`, `Mul` or a left shift by less than 2^32.
fn exact(op: BinaryOp, sign: Sign, width: Width, a: &Int, b: &Int) -> Int {
    let (x, y) = (width.read(sign, a), width.read(sign, b));
    match op {
        BinaryOp::Add | BinaryOp::SaturatingAdd(_) => x + y,
        BinaryOp::Sub | BinaryOp::SaturatingSub(_) => x - y,
        BinaryOp::Mul => x * y,
        _ => x << amount(width, b),
    }
}

/// A shift's amount; all from the width up act alike.
fn amount(width: Width, bits: &Int) -> u32 {
    bits.to_u64().map_or(width.bits(), |amount| amount.min(width.bits().into()) as u32)
}

pub(super) fn overflows(op: BinaryOp, sign: Sign, width: Width, a: &Int, b: &Int) -> bool {
    !width.holds(sign, &exact(op, sign, width, a, b))
}

/// A poison dividend may be any value, the least too.
pub(super) fn check_division(sign: Sign, width: Width, a: Option<&Int>, b: Option<&Int>) -> Step<()> {
    let b = b.filter(|b| !b.is_zero()).ok_or(Outcome::Undefined("a division by zero or poison"))?;
    let may_be_least = || a.is_none_or(|a| width.read(Signed, a) == width.least(Signed));
    if sign == Signed && *b == width.greatest(Unsigned) && may_be_least() {
        return Err(Outcome::Undefined("a signed division overflows"));
    }
    Ok(())
}

/// The quotient rounded towards zero, and the remainder.
fn divide(x: Int, y: Int) -> (Int, Int) {
    if y.is_zero() {
        return (Int::from(if x.is_negative() { 1 } else { -1 }), x);
    }
    let magnitude = x.abs().div_floor(&y.abs());
    let quotient = if x.is_negative() == y.is_negative() { magnitude } else { -magnitude };
    let remainder = x - &quotient * y;
    (quotient, remainder)
}

pub(super) fn binary(op: BinaryOp, flags: Flags, width: Width, a: &Int, b: &Int) -> Option<Int> {
    if op.is_shift() && !flags.has(Flags::TOTAL) && amount(width, b) == width.bits() {
        return None;
    }
    let is_exact = |remainder: Int| (!flags.has(Flags::EXACT) || remainder.is_zero()).then_some(());
    let result = match op {
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => {
            let breaks = |sign| flags.has(Flags::no_wrap(sign)) && overflows(op, sign, width, a, b);
            (!breaks(Unsigned) && !breaks(Signed)).then(|| exact(op, Unsigned, width, a, b))?
        }
        BinaryOp::SaturatingAdd(sign) | BinaryOp::SaturatingSub(sign) | BinaryOp::SaturatingShl(sign) => {
            exact(op, sign, width, a, b).clamp(width.least(sign), width.greatest(sign))
        }
        BinaryOp::Div(sign) => {
            let (quotient, remainder) = divide(width.read(sign, a), width.read(sign, b));
            is_exact(remainder).map(|()| quotient)?
        }
        BinaryOp::Rem(sign) => divide(width.read(sign, a), width.read(sign, b)).1,
        BinaryOp::Shr(sign) => {
            is_exact(a & (Int::pow2(amount(width, b)) - 1))?;
            width.read(sign, a) >> amount(width, b)
        }
        BinaryOp::And => a & b,
        BinaryOp::Or => (!flags.has(Flags::DISJOINT) || (a & b).is_zero()).then(|| a | b)?,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Min(sign) => width.read(sign, a).min(width.read(sign, b)),
        BinaryOp::Max(sign) => width.read(sign, a).max(width.read(sign, b)),
    };
    Some(width.wrap(&result))
}

pub(super) fn unary(op: UnaryOp, flags: Flags, width: Width, a: &Int) -> Option<Int> {
    let edge = if op == UnaryOp::Abs { Int::pow2(width.bits() - 1) } else { Int::ZERO };
    if flags.has(Flags::EDGE_IS_POISON) && *a == edge {
        return None;
    }
    let reverse = |unit: u32| {
        let digit = |index: u32| (a.clone() >> (index * unit)) & (Int::pow2(unit) - 1);
        (0..width.bits() / unit).fold(Int::ZERO, |high, index| (high << unit) | digit(index))
    };
    Some(match op {
        UnaryOp::Abs => width.read(Signed, a).abs(),
        UnaryOp::Ctlz => Int::from(width.bits() - a.bit_len()),
        UnaryOp::Cttz => Int::from(a.trailing_zeros().unwrap_or(width.bits())),
        UnaryOp::Ctpop => Int::from(a.count_ones()),
        UnaryOp::ByteSwap => reverse(8),
        UnaryOp::BitReverse => reverse(1),
    })
}

pub(super) fn compare(predicate: Predicate, flags: Flags, width: Width, a: &Int, b: &Int) -> Option<Int> {
    let negative = |bits| width.read(Signed, bits).is_negative();
    (!flags.has(Flags::SAME_SIGN) || negative(a) == negative(b)).then(|| predicate.holds(width, a, b).into())
}

pub(super) fn cast(cast: Cast, flags: Flags, from: Width, to: Width, a: &Int) -> Option<Int> {
    let loses = |sign| flags.has(Flags::no_wrap(sign)) && !to.holds(sign, &from.read(sign, a));
    if loses(Unsigned) || loses(Signed) || (flags.has(Flags::NNEG) && from.read(Signed, a).is_negative()) {
        return None;
    }
    Some(to.wrap(&from.read(if cast == Cast::Extend(Signed) { Signed } else { Unsigned }, a)))
}

pub(super) fn funnel_shift(left: bool, width: Width, [high, low, by]: [&Int; 3]) -> Int {
    let by = amount(width, &by.mod_floor(&Int::from(width.bits())));
    let both = (high.clone() << width.bits()) | low;
    width.wrap(&(both >> if left { width.bits() - by } else { by }))
}
