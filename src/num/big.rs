//! The arbitrary-precision type behind [`Int`](super::Int): GMP's, or a pure-Rust stand-in.

#[cfg(feature = "gmp")]
pub(super) type Big = rug::Integer;
#[cfg(not(feature = "gmp"))]
pub(super) type Big = num_bigint::BigInt;

/// The bits in the magnitude, its trailing zeros, and its ones. `big` is not zero.
#[cfg(feature = "gmp")]
pub(super) fn bit_counts(big: &Big) -> (u32, u32, u32) {
    let ones = big.as_abs().count_ones().unwrap_or(0);
    (big.significant_bits(), big.find_one(0).unwrap_or(0), ones)
}

/// The bits in the magnitude, its trailing zeros, and its ones. `big` is not zero.
#[cfg(not(feature = "gmp"))]
pub(super) fn bit_counts(big: &Big) -> (u32, u32, u32) {
    let zeros = big.trailing_zeros().unwrap_or(0);
    let ones = big.magnitude().count_ones();
    (big.bits() as u32, zeros as u32, ones as u32)
}

/// The greatest common divisor of two numbers that are not zero.
#[cfg(feature = "gmp")]
pub(super) fn gcd(a: Big, b: Big) -> Big {
    a.gcd(&b)
}

/// The greatest common divisor of two numbers that are not zero. `num-bigint`'s own takes a step for every bit, even
/// where one division would do.
#[cfg(not(feature = "gmp"))]
pub(super) fn gcd(a: Big, b: Big) -> Big {
    let zeros = |big: &Big| big.trailing_zeros().unwrap_or(0);
    let twos = zeros(&a).min(zeros(&b));
    let [mut a, mut b] = [a, b].map(|side| side.magnitude() >> zeros(&side));
    while b.bits() > 0 {
        let rest = a % &b;
        (a, b) = (b, rest);
    }
    (a << twos).into()
}
