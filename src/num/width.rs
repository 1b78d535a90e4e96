//! Bit widths, and the two ways to read the bits.

use super::Int;
use std::fmt;

/// How bits are read as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sign {
    /// From 0 to 2^w - 1.
    Unsigned,
    /// Two's complement: from -2^(w-1) to 2^(w-1) - 1.
    Signed,
}

impl Sign {
    pub(crate) const BOTH: [Sign; 2] = [Sign::Unsigned, Sign::Signed];

    pub(crate) fn other(self) -> Sign {
        match self {
            Sign::Unsigned => Sign::Signed,
            Sign::Signed => Sign::Unsigned,
        }
    }
}

/// The number of bits in an integer type. It prints as `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Width(u32);

impl Width {
    /// One bit: a condition.
    pub const I1: Width = Width(1);
    /// 8 bits.
    pub const I8: Width = Width(8);
    /// 16 bits.
    pub const I16: Width = Width(16);
    /// 32 bits.
    pub const I32: Width = Width(32);
    /// 64 bits.
    pub const I64: Width = Width(64);
    /// 128 bits.
    pub const I128: Width = Width(128);
    /// The widest type accepted as input.
    pub const MAX: Width = Width(1 << 16);

    /// `None` for 0, and past [`Width::MAX`].
    pub fn new(bits: u32) -> Option<Width> {
        (1..=Width::MAX.0).contains(&bits).then_some(Width(bits))
    }

    /// The number of bits.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0
    }

    /// `value` modulo 2^w, in the range of `sign`.
    #[inline]
    pub fn read(self, sign: Sign, value: &Int) -> Int {
        match (sign, value.to_i128()) {
            (Sign::Unsigned, Some(small)) if self.0 < 127 => (small & ((1 << self.0) - 1)).into(),
            (Sign::Signed, Some(small)) if self.0 < 127 => (small << (128 - self.0) >> (128 - self.0)).into(),
            (Sign::Unsigned, Some(small)) if small >= 0 => small.into(),
            (Sign::Signed, Some(small)) if self.0 >= 128 => small.into(),
            _ => {
                let least = self.least(sign);
                ((value - &least) & self.greatest(Sign::Unsigned)) + least
            }
        }
    }

    /// A width for an intermediate result, which may pass [`Width::MAX`]. At least 1.
    pub(crate) fn of(bits: u32) -> Width {
        Width(bits.max(1))
    }

    /// `value` modulo 2^w, unsigned.
    #[inline]
    pub(crate) fn wrap(self, value: &Int) -> Int {
        self.read(Sign::Unsigned, value)
    }

    /// `amount` as a shift that keeps some bits.
    pub(crate) fn shift(self, amount: &Int) -> Option<u32> {
        u32::try_from(amount.to_u64()?).ok().filter(|&amount| amount < self.0)
    }

    /// The narrowest width that machines have, or else multiple of 64, with at least these bits.
    pub(crate) fn usual(bits: u32) -> Width {
        Width::of(if bits <= 64 { bits.next_power_of_two().max(8) } else { bits.next_multiple_of(64) })
    }

    /// 2^w.
    #[inline]
    pub(crate) fn modulus(self) -> Int {
        Int::pow2(self.0)
    }

    #[inline]
    pub(crate) fn least(self, sign: Sign) -> Int {
        match sign {
            Sign::Unsigned => Int::ZERO,
            Sign::Signed => -Int::pow2(self.0 - 1),
        }
    }

    #[inline]
    pub(crate) fn greatest(self, sign: Sign) -> Int {
        match self.0 - u32::from(sign == Sign::Signed) {
            bits @ ..=127 => (i128::MAX >> (127 - bits)).into(),
            bits => Int::pow2(bits) - 1,
        }
    }

    /// Whether `value` is in the range of `sign`.
    #[inline]
    pub(crate) fn holds(self, sign: Sign, value: &Int) -> bool {
        self.read(sign, value) == *value
    }

    /// Whether machines have registers of this width.
    pub(crate) fn is_native(self) -> bool {
        matches!(self.bits(), 8 | 16 | 32 | 64)
    }
}

impl fmt::Display for Width {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{}", self.0)
    }
}
