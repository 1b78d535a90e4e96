//! Polynomials of low degree over atoms.

use crate::limits::fixed::affine::{HIGHEST_DEGREE, MOST_TERMS};
use crate::num::{Int, Sum};

/// A true integer that a nest's table of atoms describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::analysis) struct Atom(pub(super) u32);

/// A product of atoms, the greatest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::analysis) struct Monomial {
    factors: [Atom; HIGHEST_DEGREE],
    degree: u8,
}

pub(in crate::analysis) type Form = Sum<Monomial>;

impl Monomial {
    const ONE: Monomial = Monomial { factors: [Atom(0); HIGHEST_DEGREE], degree: 0 };

    pub(super) fn factors(&self) -> &[Atom] {
        &self.factors[..usize::from(self.degree)]
    }

    fn times(mut self, atom: Atom) -> Option<Monomial> {
        let degree = usize::from(self.degree);
        *self.factors.get_mut(degree)? = atom;
        self.factors[..=degree].sort_unstable_by(|a, b| b.cmp(a));
        self.degree += 1;
        Some(self)
    }

    /// The power of an atom in it, and the other factors.
    fn without(&self, atom: Atom) -> (usize, Monomial) {
        let mut rest = Monomial::ONE;
        for &factor in self.factors().iter().filter(|&&factor| factor != atom) {
            rest.factors[usize::from(rest.degree)] = factor;
            rest.degree += 1;
        }
        (usize::from(self.degree - rest.degree), rest)
    }
}

impl From<Atom> for Form {
    fn from(atom: Atom) -> Form {
        let mut monomial = Monomial::ONE;
        monomial.factors[0] = atom;
        monomial.degree = 1;
        Form::of(monomial)
    }
}

impl Form {
    pub(super) fn is_zero(&self) -> bool {
        self.terms.is_empty() && self.constant.is_zero()
    }

    /// With repeats.
    pub(super) fn atoms(&self) -> impl Iterator<Item = Atom> + '_ {
        self.terms.iter().flat_map(|term| term.0.factors()).copied()
    }

    fn add_term(&mut self, monomial: Monomial, factor: Int) {
        if monomial.degree == 0 {
            self.constant = &self.constant + factor;
        } else {
            self.push(monomial, factor);
        }
    }

    /// The product, unless its degree or its size would be too high.
    pub(super) fn times(&self, other: &Form) -> Option<Form> {
        if let Some(number) = other.as_number() {
            return Some(self.scaled(number));
        }
        if self.terms.len() * other.terms.len() > MOST_TERMS {
            return None;
        }
        let mut product = other.scaled(&self.constant);
        for (left, left_factor) in &self.terms {
            product.push(*left, left_factor * &other.constant);
            for (right, right_factor) in &other.terms {
                let monomial = right.factors().iter().try_fold(*left, |so_far, &atom| so_far.times(atom))?;
                product.push(monomial, left_factor * right_factor);
            }
        }
        Some(product)
    }

    /// The coefficients of an atom's powers 0, 1 and 2, if it has no higher one.
    pub(super) fn by_powers(&self, atom: Atom) -> Option<[Form; 3]> {
        let mut parts = [Form::number(self.constant.clone()), Form::number(0), Form::number(0)];
        for (monomial, factor) in &self.terms {
            let (power, rest) = monomial.without(atom);
            parts.get_mut(power)?.add_term(rest, factor.clone());
        }
        Some(parts)
    }

    /// The form as `start + step * atom`.
    pub(super) fn as_line(&self, atom: Atom) -> Option<[Form; 2]> {
        let [start, step, square] = self.by_powers(atom)?;
        square.is_zero().then_some([start, step])
    }
}

/// A positive multiple of the polynomial with these coefficients, at `numerator / divisor`.
pub(super) fn at_fraction(powers: &[Form; 3], numerator: &Form, divisor: &Int) -> Option<Form> {
    let [rest, linear, square] = powers;
    let line = rest.combine(divisor, &linear.times(numerator)?, &Int::ONE);
    if square.is_zero() {
        return Some(line);
    }
    Some(line.combine(divisor, &square.times(numerator)?.times(numerator)?, &Int::ONE))
}
