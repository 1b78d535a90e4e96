//! Equations modulo 2^w.

use super::{Int, Width};

/// The `x` with `odd * x = 1` modulo 2^w. Each of Newton's steps doubles the bits that are right.
pub(crate) fn inverse(odd: &Int, width: Width) -> Int {
    let steps = width.bits().next_power_of_two().ilog2();
    (0..steps).fold(Int::ONE, |x, _| width.wrap(&(&x * (Int::from(2) - odd * &x))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverses_multiply_to_one() {
        for bits in [1, 2, 3, 7, 8, 33, 64, 200] {
            let width = Width::of(bits);
            for odd in [-1, 1, 3, 5, 12345].map(Int::from) {
                assert_eq!(width.wrap(&(inverse(&odd, width) * odd)), Int::ONE);
            }
        }
    }
}
