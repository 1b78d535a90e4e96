//! Arithmetic on polynomials that needs no facts.

use crate::logic::{Atom, Monomial, Poly};
use crate::num::Int;

/// `factor` times the product of sorted `atoms`, of which there may be none.
pub(super) fn monomial(atoms: &[Atom], factor: Int) -> Poly {
    if atoms.is_empty() {
        return Poly::number(factor);
    }
    let mut poly = Poly::number(0);
    poly.push(atoms.iter().copied().collect(), factor);
    poly
}

/// `whole` without `part`, if it has all of those atoms.
pub(super) fn cofactor(whole: &Monomial, part: &[Atom]) -> Option<Monomial> {
    let mut rest = whole.clone();
    for atom in part {
        let position = rest.iter().position(|other| other == atom)?;
        rest.remove(position);
    }
    Some(rest)
}

/// A polynomial as `divisor * whole + rest`.
pub(super) struct Multiples {
    pub whole: Poly,
    pub rest: Poly,
}

/// Takes from `poly` what the leading term of `divisor` divides. `divisor` is not zero.
pub(super) fn multiples(poly: &Poly, divisor: &Poly) -> Multiples {
    let (lead, scale): (&[Atom], &Int) = match divisor.terms.iter().max_by_key(|term| term.0.len()) {
        Some((atoms, factor)) => (atoms, factor),
        None => (&[], &divisor.constant),
    };
    let mut whole = Poly::number(0);
    if lead.is_empty() && poly.constant.mod_floor(scale).is_zero() {
        whole.constant = poly.constant.div_floor(scale);
    }
    for (atoms, factor) in &poly.terms {
        if let Some(others) = cofactor(atoms, lead)
            && factor.mod_floor(scale).is_zero()
        {
            if others.is_empty() {
                whole.constant = factor.div_floor(scale);
            } else {
                whole.push(others, factor.div_floor(scale));
            }
        }
    }
    let rest = if is_zero(&whole) { poly.clone() } else { poly - &whole.times(divisor) };
    Multiples { whole, rest }
}

/// `poly / divisor`, if nothing is left.
pub(super) fn exactly(poly: &Poly, divisor: &Poly) -> Option<Poly> {
    let Multiples { whole, rest } = multiples(poly, divisor);
    is_zero(&rest).then_some(whole)
}

pub(super) fn is_zero(poly: &Poly) -> bool {
    poly.as_number().is_some_and(Int::is_zero)
}

pub(super) fn is_one(poly: &Poly) -> bool {
    poly.as_number().is_some_and(Int::is_one)
}

/// The greatest monomial that divides every term of `poly`. Its factor is positive, unless `poly` is zero.
pub(super) fn common_factor(poly: &Poly) -> Poly {
    let factor = poly.content().common_divisor(&poly.constant);
    match poly.terms.split_first() {
        Some((first, others)) if poly.constant.is_zero() => {
            let atoms = others.iter().fold(first.0.clone(), |atoms, other| shared_atoms(&atoms, &other.0));
            monomial(&atoms, factor)
        }
        _ => Poly::number(factor),
    }
}

/// The greatest monomial that divides two others.
pub(super) fn greatest_divisor(left: &Poly, right: &Poly) -> Poly {
    match (&left.terms[..], &right.terms[..]) {
        ([a], [b]) => monomial(&shared_atoms(&a.0, &b.0), a.1.common_divisor(&b.1)),
        _ => {
            let [a, b] = [left, right].map(|side| side.content().common_divisor(&side.constant));
            Poly::number(a.common_divisor(&b))
        }
    }
}

fn shared_atoms(left: &Monomial, right: &Monomial) -> Monomial {
    let mut others = right.clone();
    let is_shared =
        |atom: &Atom| others.iter().position(|other| other == atom).map(|at| others.remove(at)).is_some();
    left.iter().copied().filter(is_shared).collect()
}

/// The terms that both have, with the same factor.
pub(super) fn shared_terms(left: &Poly, right: &Poly) -> Poly {
    let terms = left.terms.iter().filter(|term| right.factor(&term.0) == Some(&term.1)).cloned().collect();
    let constant = if left.constant == right.constant { left.constant.clone() } else { Int::ZERO };
    Poly { terms, constant }
}

/// A polynomial as `factor * atom + rest`, where `rest` has no such atom.
pub(super) struct Linear {
    pub atom: Atom,
    pub factor: Int,
    pub rest: Poly,
}

/// Each way to see `poly` as linear in an atom that `is_wanted`, with the largest atom first.
pub(super) fn linear_in(poly: &Poly, is_wanted: impl Fn(Atom) -> bool) -> Vec<Linear> {
    let mut found = Vec::new();
    for (index, (atoms, factor)) in poly.terms.iter().enumerate().rev() {
        if let [atom] = atoms[..]
            && is_wanted(atom)
            && poly.atoms().filter(|&other| other == atom).count() == 1
        {
            let mut rest = poly.clone();
            rest.terms.remove(index);
            found.push(Linear { atom, factor: factor.clone(), rest });
        }
    }
    found
}

/// About how many operations it takes to combine the atoms.
pub(super) fn weight(poly: &Poly) -> usize {
    let terms = poly.terms.iter().map(|(atoms, factor)| atoms.len() + usize::from(!factor.abs().is_one()));
    terms.sum::<usize>() + usize::from(!poly.constant.is_zero())
}

/// `poly` with each factor moved by a multiple of `modulus`: to the least natural number, or else nearest to zero.
pub(super) fn residues(poly: &Poly, modulus: &Int, is_nearest: bool) -> Poly {
    let bias = if is_nearest { (modulus - 1) >> 1 } else { Int::ZERO };
    let mut result = Poly::number(poly.constant.mod_floor(modulus));
    for (atoms, factor) in &poly.terms {
        result.push(atoms.clone(), (factor + &bias).mod_floor(modulus) - &bias);
    }
    result
}
