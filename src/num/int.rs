//! Integers that never overflow: a machine word while they fit one.

use super::big::{Big, bit_counts};
use crate::limits::fixed::algebra::LONGEST_GCD_BITS;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};
use std::cmp::Ordering;
use std::sync::Arc;
use std::{fmt, ops};

/// An integer of any size.
///
/// ```
/// use scev::Int;
///
/// let big = Int::pow2(200) - 1;
/// assert_eq!(big.bit_len(), 200);
/// assert_eq!((big >> 198).to_u64(), Some(3));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// `Large` never holds a value that fits `Small`, so equal values have one form.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(Packed),
    Large(Arc<Big>),
}

/// With the alignment of an `i128`, an `Int` would take 32 bytes in place of 24, and a term of a sum 48 in place of 32.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(Rust, packed(8))]
struct Packed(i128);

enum View<'a> {
    Small(i128),
    Large(&'a Big),
}
use View::{Large, Small};

impl Int {
    /// 0.
    pub const ZERO: Int = Int::small(0);
    /// 1.
    pub const ONE: Int = Int::small(1);

    #[inline]
    const fn small(value: i128) -> Int {
        Int(Repr::Small(Packed(value)))
    }

    #[inline]
    fn view(&self) -> View<'_> {
        match &self.0 {
            Repr::Small(small) => Small(small.0),
            Repr::Large(big) => Large(big),
        }
    }

    /// 2 to the power `exponent`.
    #[inline]
    pub fn pow2(exponent: u32) -> Int {
        Int::ONE << exponent
    }

    /// Reads decimal digits, with an optional `-` before them.
    pub fn from_decimal(text: &str) -> Option<Int> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        if digits.is_empty() || !digits.bytes().all(|b| b.is_ascii_digit()) {
            return None;
        }
        match text.parse::<i128>() {
            Ok(small) => Some(small.into()),
            Err(_) => text.parse().ok().map(Int::from_big),
        }
    }

    /// The value, if it fits an `i128`.
    #[inline]
    pub fn to_i128(&self) -> Option<i128> {
        match self.view() {
            Small(small) => Some(small),
            Large(_) => None,
        }
    }

    /// The value, if it fits a `u128`.
    pub fn to_u128(&self) -> Option<u128> {
        Some(
            u128::from((self.clone() >> 64).to_u64()?) << 64
                | u128::from(super::Width::I64.wrap(self).to_u64()?),
        )
    }

    /// The value, if it fits a `u64`.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        self.to_i128()?.try_into().ok()
    }

    /// The value, if it fits an `i64`.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    /// Whether this is 0.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.view(), Small(0))
    }

    /// Whether this is below 0.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match self.view() {
            Small(small) => small < 0,
            Large(big) => Signed::is_negative(big),
        }
    }

    /// The number of bits in the magnitude; 0 for 0.
    #[inline]
    pub fn bit_len(&self) -> u32 {
        match self.view() {
            Small(small) => 128 - small.unsigned_abs().leading_zeros(),
            Large(big) => bit_counts(big).0,
        }
    }

    #[inline]
    pub(crate) fn is_one(&self) -> bool {
        matches!(self.view(), Small(1))
    }

    #[inline]
    pub(crate) fn is_positive(&self) -> bool {
        !self.is_zero() && !self.is_negative()
    }

    #[inline]
    pub(crate) fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// `None` for 0.
    pub(crate) fn trailing_zeros(&self) -> Option<u32> {
        match self.view() {
            Small(0) => None,
            Small(small) => Some(small.trailing_zeros()),
            Large(big) => Some(bit_counts(big).1),
        }
    }

    /// The ones in the magnitude.
    pub(crate) fn count_ones(&self) -> u32 {
        match self.view() {
            Small(small) => small.unsigned_abs().count_ones(),
            Large(big) => bit_counts(big).2,
        }
    }

    /// `k`, if this is `2^k`.
    pub(crate) fn exact_log2(&self) -> Option<u32> {
        (self.is_positive() && self.count_ones() == 1).then(|| self.bit_len() - 1)
    }

    /// The quotient rounded down. `divisor` is not 0.
    #[inline]
    pub(crate) fn div_floor(&self, divisor: &Int) -> Int {
        match (self.view(), divisor.view()) {
            (_, Small(1)) => self.clone(),
            (_, Small(-1)) => -self,
            (Small(a), Small(b)) if b.count_ones() == 1 && b > 0 => Int::small(a >> b.trailing_zeros()),
            (Small(a), Small(b)) => Int::small(floor_quotient(a, b)),
            _ => self.slowly(divisor, |a, b| Integer::div_floor(&a, &b)),
        }
    }

    /// The quotient rounded up. `divisor` is not 0.
    #[inline]
    pub(crate) fn div_ceil(&self, divisor: &Int) -> Int {
        match divisor.view() {
            Small(1) => self.clone(),
            _ => -(-self).div_floor(divisor),
        }
    }

    /// The remainder with the sign of `divisor`, which is not 0.
    pub(crate) fn mod_floor(&self, divisor: &Int) -> Int {
        self - self.div_floor(divisor) * divisor
    }

    /// A common divisor, never negative. It is the greatest unless both odd parts are longer than [`LONGEST_GCD_BITS`].
    pub(crate) fn common_divisor(&self, other: &Int) -> Int {
        match (self.view(), other.view()) {
            (Small(1 | -1), _) | (_, Small(1 | -1)) => Int::ONE,
            (Small(0), _) => other.abs(),
            (_, Small(0)) => self.abs(),
            (Small(a), Small(b)) => {
                // Factors are mostly a power of two times a small number, which Euclid's method settles at once.
                let twos = (a | b).trailing_zeros();
                let [mut a, mut b] = [a, b].map(|side| side.unsigned_abs() >> side.trailing_zeros());
                while b > 1 && a > 1 {
                    (a, b) = (b, a % b);
                }
                (if b == 0 { a } else { 1 } << twos).into()
            }
            _ => {
                let [a, b] = [self, other].map(|side| side.trailing_zeros().unwrap_or(0));
                if (self.bit_len() - a).min(other.bit_len() - b) > LONGEST_GCD_BITS
                    && self.abs() != other.abs()
                {
                    Int::pow2(a.min(b))
                } else {
                    self.slowly(other, super::big::gcd)
                }
            }
        }
    }

    /// Adds `a * b` in place.
    #[inline(always)]
    pub(crate) fn add_product(&mut self, a: &Int, b: &Int) {
        if let (Repr::Small(sum), Small(a), Small(b)) = (&mut self.0, a.view(), b.view())
            && let Some(total) = multiply(a, b).and_then(|product| product.checked_add(sum.0))
        {
            *sum = Packed(total);
        } else {
            self.add_large_product(a, b);
        }
    }

    #[cold]
    #[inline(never)]
    fn add_large_product(&mut self, a: &Int, b: &Int) {
        *self = &*self + a * b;
    }

    /// `a * x + b * y`.
    #[inline(always)]
    pub(crate) fn sum_of_products(a: &Int, x: &Int, b: &Int, y: &Int) -> Int {
        let mut sum = a * x;
        sum.add_product(b, y);
        sum
    }

    /// The binomial coefficient C(self, k).
    pub(crate) fn choose(&self, k: usize) -> Int {
        (0..k).fold(Int::ONE, |c, j| (c * (self - Int::from(j))).div_floor(&Int::from(j + 1)))
    }

    pub(super) fn from_big(big: Big) -> Int {
        match ToPrimitive::to_i128(&big) {
            Some(small) => Int::small(small),
            None => Int(Repr::Large(Arc::new(big))),
        }
    }

    pub(super) fn to_big(&self) -> Big {
        match self.view() {
            Small(small) => Big::from(small),
            Large(big) => big.clone(),
        }
    }

    #[cold]
    #[inline(never)]
    fn slowly(&self, other: &Int, operation: fn(Big, Big) -> Big) -> Int {
        Int::from_big(operation(self.to_big(), other.to_big()))
    }
}

macro_rules! from_primitive {
    ($($primitive:ty)*) => {$(
        impl From<$primitive> for Int {
            #[inline]
            fn from(value: $primitive) -> Int {
                Int::small(value as i128)
            }
        }
    )*};
}
from_primitive!(bool u8 i32 u32 i64 u64 usize i128);

impl From<u128> for Int {
    fn from(value: u128) -> Int {
        i128::try_from(value).map_or_else(|_| Int::from_big(Big::from(value)), Int::from)
    }
}

#[inline(always)]
fn multiply(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        // Most factors are small, and most bounds are near 2^64.
        (Ok(a), _) if i32::try_from(a).is_ok() && has_96_bits(b) => Some(i128::from(a) * b),
        _ => a.checked_mul(b),
    }
}

#[inline(always)]
fn has_96_bits(value: i128) -> bool {
    i32::try_from(value >> 64).is_ok()
}

/// `divisor` is neither 0 nor -1. A machine divides words far faster than pairs of them.
#[inline]
fn floor_quotient(dividend: i128, divisor: i128) -> i128 {
    match (i64::try_from(dividend), i64::try_from(divisor)) {
        (Ok(a), Ok(b)) => Integer::div_floor(&a, &b).into(),
        _ if divisor < 0 && divisor.unsigned_abs().is_power_of_two() && dividend != i128::MIN => {
            -dividend >> divisor.trailing_zeros()
        }
        _ => Integer::div_floor(&dividend, &divisor),
    }
}

macro_rules! operator {
    ($name:ident $method:ident $small:expr) => {
        impl ops::$name<&Int> for &Int {
            type Output = Int;
            #[inline(always)]
            fn $method(self, other: &Int) -> Int {
                if let (Small(a), Small(b)) = (self.view(), other.view())
                    && let Some(result) = $small(a, b)
                {
                    return Int::small(result);
                }
                self.slowly(other, ops::$name::$method)
            }
        }
        operator!(@forward $name $method: Int, Int; Int, &Int; &Int, Int);
        operator!(@literal $name $method: Int, &Int);
    };
    (@forward $name:ident $method:ident: $($left:ty, $right:ty);*) => {$(
        impl ops::$name<$right> for $left {
            type Output = Int;
            #[inline]
            fn $method(self, other: $right) -> Int {
                <&Int as ops::$name<&Int>>::$method(&self, &other)
            }
        }
    )*};
    (@literal $name:ident $method:ident: $($left:ty),*) => {$(
        impl ops::$name<i32> for $left {
            type Output = Int;
            #[inline]
            fn $method(self, other: i32) -> Int {
                ops::$name::$method(self, Int::from(other))
            }
        }
    )*};
}
operator!(Add add i128::checked_add);
operator!(Sub sub i128::checked_sub);
operator!(Mul mul multiply);
operator!(BitAnd bitand |a, b| Some(a & b));
operator!(BitOr bitor |a, b| Some(a | b));
operator!(BitXor bitxor |a, b| Some(a ^ b));

impl ops::Neg for &Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        Int::ZERO - self
    }
}

impl ops::Neg for Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        -&self
    }
}

impl ops::Shl<u32> for Int {
    type Output = Int;
    #[inline]
    fn shl(self, bits: u32) -> Int {
        match self.view() {
            Small(small) if bits < small.unsigned_abs().leading_zeros() => Int::small(small << bits),
            _ => Int::from_big(self.to_big() << bits),
        }
    }
}

/// Rounds down.
impl ops::Shr<u32> for Int {
    type Output = Int;
    #[inline]
    fn shr(self, bits: u32) -> Int {
        match self.view() {
            Small(small) => Int::small(small >> bits.min(127)),
            Large(_) => Int::from_big(self.to_big() >> bits),
        }
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (self.view(), other.view()) {
            (Small(a), Small(b)) => a.cmp(&b),
            (Large(a), Large(b)) => a.cmp(b),
            (Large(_), Small(_)) => true.cmp(&self.is_negative()).then(Ordering::Less),
            (Small(_), Large(_)) => other.cmp(self).reverse(),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Default for Int {
    fn default() -> Int {
        Int::ZERO
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.view() {
            Small(small) => small.fmt(f),
            Large(big) => big.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_and_large_paths_agree() {
        let mut samples = vec![];
        for bits in [0, 1, 5, 31, 32, 63, 64, 95, 96, 126, 127, 128, 200] {
            for nudge in [-1, 0, 1] {
                samples.extend([Int::pow2(bits) + nudge, -Int::pow2(bits) + nudge]);
            }
        }
        for a in &samples {
            assert_eq!(Int::from_decimal(&a.to_string()).as_ref(), Some(a));
            assert_eq!((a.clone() << 70) >> 70, *a);
            for b in &samples {
                assert_eq!(a + b, a.slowly(b, |a, b| a + b));
                assert_eq!(a * b, a.slowly(b, |a, b| a * b));
                assert_eq!(a & b, a.slowly(b, |a, b| a & b));
                assert_eq!(a.cmp(b), a.to_big().cmp(&b.to_big()));
                assert_eq!(Int::sum_of_products(a, b, b, b), (a + b) * b);
                if !b.is_zero() {
                    assert_eq!(a.div_floor(b), a.slowly(b, |a, b| Integer::div_floor(&a, &b)));
                }
                if b.is_positive() {
                    let remainder = a.mod_floor(b);
                    assert!(!remainder.is_negative() && remainder < *b);
                }
            }
        }
    }

    #[test]
    fn binomials_do_not_wrap() {
        assert_eq!(Int::from(256).choose(2), Int::from(32640));
        assert_eq!(Int::from(2).choose(3), Int::ZERO);
    }
}
