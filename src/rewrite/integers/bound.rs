//! Bounds on polynomials, and quick proofs of their sign.

use super::Integers;
use super::polynomial::{Linear, cofactor, linear_in, monomial};
use super::remainders::Equality;
use crate::expr::Op;
use crate::limits::fixed::integers::{LONGEST_CHAIN, MOST_CHAIN_STEPS};
use crate::logic::{Atom, Cond, Poly};
use crate::num::{Int, Interval, Sign, Width};

impl Integers<'_> {
    fn product_range(&self, atoms: &[Atom]) -> Interval {
        let ranges = atoms.iter().map(|&atom| self.range(atom));
        ranges.reduce(|a, b| a.times(&b)).unwrap_or(Interval::point(Int::ONE))
    }

    /// Bounds that take the atoms to be unrelated.
    pub(super) fn plain_bound(&self, poly: &Poly) -> Interval {
        let mut total = Interval::point(poly.constant.clone());
        for (atoms, factor) in &poly.terms {
            let Interval { lo, hi } = self.product_range(atoms);
            let [least, most] = if factor.is_negative() { [hi, lo] } else { [lo, hi] };
            total.lo.add_product(factor, &least);
            total.hi.add_product(factor, &most);
        }
        total
    }

    pub(super) fn has_quotient(&self, poly: &Poly) -> bool {
        poly.atoms().any(|atom| self.place.quotients.contains_key(&atom))
    }

    /// Bounds that also see the remainders in `poly`.
    pub(super) fn bound(&mut self, poly: &Poly) -> Interval {
        let mut range = self.plain_bound(poly);
        if poly.terms.len() <= 1 || !self.has_quotient(poly) {
            return range;
        }
        if let Some(known) = self.place.known.bounds.get(poly) {
            return known.clone();
        }
        for form in self.with_remainders(poly, Equality::Exact) {
            range = range.meet(&self.plain_bound(&form));
        }
        self.place.known.bounds.insert(poly.clone(), range.clone());
        range
    }

    pub(super) fn fits(&mut self, poly: &Poly, width: Width, sign: Sign) -> bool {
        let range = self.plain_bound(poly);
        let Interval { lo, hi } = Interval::full(width, sign);
        (range.lo >= lo || self.is_natural(&poly.clone().offset(-lo)))
            && (range.hi <= hi || self.is_natural(&(-poly).offset(hi)))
    }

    pub(super) fn is_positive(&mut self, poly: &Poly) -> bool {
        self.is_natural(&poly.clone().offset(-1))
    }

    /// Whether `poly >= 0` is plain from the bounds, the quotients and a short chain of facts.
    pub(super) fn is_natural(&mut self, poly: &Poly) -> bool {
        let range = self.plain_bound(poly);
        if !range.lo.is_negative() || range.hi.is_negative() {
            return !range.lo.is_negative();
        }
        let mut steps = MOST_CHAIN_STEPS;
        if !self.has_quotient(poly) || poly.terms.len() <= 1 {
            return self.follows(poly, LONGEST_CHAIN, &mut steps);
        }
        let range = self.bound(poly);
        if !range.lo.is_negative() || range.hi.is_negative() {
            return !range.lo.is_negative();
        }
        if !self.place.facts.is_empty()
            && let Some(form) = self.with_remainders(poly, Equality::Exact).first()
            && form != poly
            && self.follows(form, LONGEST_CHAIN, &mut { steps })
        {
            return true;
        }
        self.follows(poly, LONGEST_CHAIN, &mut steps)
    }

    /// Like [`is_natural`](Self::is_natural), and then asks the linear prover, if that could know more.
    pub(super) fn proves_natural(&mut self, poly: &Poly) -> bool {
        self.is_natural(poly) || self.asks_prover(poly, Cond::AtLeastZero)
    }

    pub(super) fn asks_prover(&mut self, poly: &Poly, claim: fn(Poly) -> Cond) -> bool {
        let is_compound = |atom: Atom| {
            !self.place.quotients.contains_key(&atom)
                && atom.term().is_some_and(|term| self.terms().depth(term) > 1)
        };
        let mut is_linear = poly.terms.iter().all(|term| term.0.len() == 1);
        for term in poly.atoms().filter_map(Atom::term) {
            is_linear &= self.terms().is_linear(term);
        }
        if self.proofs == 0 || !is_linear || !(self.place.has_relations || poly.atoms().any(is_compound)) {
            return false;
        }
        let claim = claim(poly.clone());
        if self.prover.is_witnessed(self.place.context, &claim.negated()) {
            return false;
        }
        self.proofs -= 1;
        self.prover.proves(self.place.context, &claim)
    }

    /// Takes from `poly` what is known not to be negative, until the bounds settle the rest.
    fn follows(&self, poly: &Poly, length: usize, steps: &mut usize) -> bool {
        let range = self.plain_bound(poly);
        if !range.lo.is_negative() {
            return true;
        }
        if range.hi.is_negative() || length == 0 || *steps == 0 {
            return false;
        }
        *steps -= 1;
        let is_floor = |atom| self.quotient_of(atom, Op::FloorDiv).is_some();
        if let Some(linear) = linear_in(poly, is_floor).first()
            && self.follows(&self.multiplied_out(linear), length - 1, steps)
        {
            return true;
        }
        // What is subtracted needs a bound first.
        for is_subtracted in [true, false] {
            for (atoms, factor) in poly.terms.iter().filter(|term| term.1.is_negative() == is_subtracted) {
                for fact in &self.place.facts {
                    for (own, scale) in fact.terms.iter().filter(|term| term.1.is_negative() == is_subtracted)
                    {
                        let Some(others) = cofactor(atoms, own) else { continue };
                        if *steps == 0 || self.product_range(&others).lo.is_negative() {
                            continue;
                        }
                        let taken = monomial(&others, factor.abs()).times(fact);
                        if self.follows(&(&poly.scaled(&scale.abs()) - &taken), length - 1, steps) {
                            return true;
                        }
                    }
                }
            }
        }
        false
    }

    /// A polynomial without the rounded-down quotient, whose being natural implies that `linear` is. With a factor of 1
    /// or -1 the two are equivalent. Lemmas `quotient-above` and `quotient-below`.
    pub(super) fn multiplied_out(&self, linear: &Linear) -> Poly {
        let quotient = &self.place.quotients[&linear.atom];
        let scaled =
            linear.rest.times(&quotient.divisor).combine(&Int::ONE, &quotient.dividend, &linear.factor);
        let slack = if linear.factor.is_positive() { Int::ONE - &linear.factor } else { Int::ONE };
        scaled.combine(&Int::ONE, &quotient.divisor.clone().offset(-1), &slack)
    }
}
