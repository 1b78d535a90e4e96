//! Polynomials that take integer values at the natural numbers: their roots modulo 2^w, and where they turn negative.

use super::big::Big;
use super::{Int, Width};
use num_rational::Ratio;
use num_traits::Zero;

/// `(Σ factors[k] * i^k) / denominator`.
#[derive(Clone, Debug)]
pub(crate) struct Polynomial {
    factors: Vec<Int>,
    denominator: Int,
}

impl Polynomial {
    pub(crate) fn from_powers(factors: Vec<Int>) -> Polynomial {
        Polynomial { factors, denominator: Int::ONE }
    }

    /// `Σ operands[k] * C(i, k)`, multiplied out.
    pub(crate) fn from_binomials(operands: &[Int]) -> Polynomial {
        let whole = |value: &Int| Ratio::from_integer(value.to_big());
        let mut powers = vec![Ratio::<Big>::zero(); operands.len()];
        // Horner's scheme, with C(i, k + 1) = C(i, k) * (i - k) / (k + 1).
        for (k, operand) in operands.iter().enumerate().rev() {
            let (shift, scale) = (whole(&k.into()), whole(&(k + 1).into()));
            let mut lower = Ratio::zero();
            for power in &mut powers {
                let own = std::mem::replace(&mut lower, power.clone());
                *power = (own - power.clone() * shift.clone()) / scale.clone();
            }
            powers[0] = powers[0].clone() + whole(operand);
        }
        let denominators = powers.iter().map(|power| Int::from_big(power.denom().clone()));
        let denominator = denominators.fold(Int::ONE, |a, b| (&a * &b).div_floor(&a.common_divisor(&b)));
        let factors =
            powers.into_iter().map(|power| Int::from_big((power * whole(&denominator)).to_integer()));
        Polynomial { factors: factors.collect(), denominator }
    }

    pub(crate) fn at(&self, i: &Int) -> Int {
        evaluate(&self.factors, i).div_floor(&self.denominator)
    }

    /// `factor * self + constant`.
    pub(crate) fn affine(&self, factor: i32, constant: &Int) -> Polynomial {
        let mut factors: Vec<Int> = self.factors.iter().map(|own| own * factor).collect();
        factors[0] = &factors[0] + constant * &self.denominator;
        Polynomial { factors, denominator: self.denominator.clone() }
    }

    /// The least natural number at which the value is a multiple of 2^w. It may need more than `w` bits.
    ///
    /// Each class `i = low + 2^k * y` is split by the last bit of `y`, once the common factors of two are divided out.
    /// No more classes than the degree survive at any one `k`.
    pub(crate) fn least_root(&self, width: Width) -> Option<Int> {
        let bits = width.bits() + self.denominator.trailing_zeros()?;
        let (mut work, mut roots) = (vec![(Int::ZERO, 0, self.factors.clone(), bits)], Vec::new());
        while let Some((low, k, factors, bits)) = work.pop() {
            let Some(common) =
                factors.iter().filter_map(Int::trailing_zeros).min().filter(|&common| common < bits)
            else {
                roots.push(low);
                continue;
            };
            let factors: Vec<Int> =
                factors.into_iter().map(|factor| Width::of(bits).wrap(&factor) >> common).collect();
            for bit in [Int::ZERO, Int::ONE]
                .into_iter()
                .filter(|bit| evaluate(&factors, bit).trailing_zeros() != Some(0))
            {
                let doubled =
                    shifted(&factors, &bit).into_iter().zip(0..).map(|(factor, power)| factor << power);
                work.push((&low + (bit << k), k + 1, doubled.collect(), bits - common));
            }
        }
        roots.into_iter().min()
    }

    /// The least number, from the natural number `from` up, at which the value is negative.
    pub(crate) fn first_negative(&self, from: &Int) -> Option<Int> {
        if evaluate(&self.factors, from).is_negative() {
            return Some(from.clone());
        }
        // Cauchy's bound on the roots, for a leading factor of at least 1.
        let beyond = self.factors.iter().map(Int::abs).max()? + from + 2;
        sign_changes(&self.factors, from, &beyond).into_iter().next()
    }
}

fn evaluate(factors: &[Int], i: &Int) -> Int {
    factors.iter().rev().fold(Int::ZERO, |sum, factor| sum * i + factor)
}

/// The factors of `p(i + by)`.
fn shifted(factors: &[Int], by: &Int) -> Vec<Int> {
    let mut factors = factors.to_vec();
    for done in 0..factors.len() {
        for k in (done + 1..factors.len()).rev() {
            factors[k - 1] = &factors[k - 1] + by * &factors[k];
        }
    }
    factors
}

/// Each `i` in `lo < i <= hi` where just one of `p(i - 1)` and `p(i)` is negative, in order. Between the sign changes of
/// its differences, `p` is monotonic.
fn sign_changes(factors: &[Int], lo: &Int, hi: &Int) -> Vec<Int> {
    let Some((_, lower)) = factors.split_last() else { return Vec::new() };
    let differences: Vec<Int> =
        shifted(factors, &Int::ONE).iter().zip(lower).map(|(after, before)| after - before).collect();
    let ends = [vec![lo.clone()], sign_changes(&differences, lo, hi), vec![hi.clone()]].concat();
    let is_negative = |i: &Int| evaluate(factors, i).is_negative();
    let crossings = ends.windows(2).filter(|piece| is_negative(&piece[0]) != is_negative(&piece[1]));
    let bisect = |piece: &[Int]| {
        let (mut before, mut after, was_negative) =
            (piece[0].clone(), piece[1].clone(), is_negative(&piece[0]));
        while !(&after - &before).is_one() {
            let middle = (&before + &after) >> 1;
            let end = if is_negative(&middle) == was_negative { &mut before } else { &mut after };
            *end = middle;
        }
        after
    };
    crossings.map(bisect).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_and_signs_agree_with_enumeration() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let operands: Vec<Int> =
                (0..rng.usize(1..6)).map(|_| Int::from(rng.i32(-9..10) << rng.u32(..4))).collect();
            let (polynomial, width) = (Polynomial::from_binomials(&operands), Width::of(rng.u32(1..7)));
            let value =
                |i: &Int| operands.iter().enumerate().fold(Int::ZERO, |sum, (k, a)| sum + a * i.choose(k));
            let all = || (0..600).map(Int::from);
            assert_eq!(polynomial.at(&17.into()), value(&17.into()));
            assert_eq!(
                polynomial.least_root(width),
                all().find(|i| width.wrap(&value(i)).is_zero()),
                "{operands:?}"
            );
            assert_eq!(
                polynomial.first_negative(&2.into()),
                all().skip(2).find(|i| value(i).is_negative()),
                "{operands:?}"
            );
        }
    }
}
