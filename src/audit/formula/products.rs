//! Linear consequences of products and quotients of unknowns.
//!
//! Each lemma is true of all integers, so adding it loses no model. With the lemmas, a solver that takes every product
//! for a free variable decides most claims about a loop with a symbolic stride, and far sooner than by nonlinear means.

use super::{Cone, Node, Term, Terms};
use crate::limits::fixed::audit::{LEMMA_ITERATIONS, LEMMA_PAIRS, LEMMA_PRODUCTS};
use crate::num::Int;

/// Lemmas about one cone. Each list goes with those before it.
pub(crate) struct Lemmas {
    /// They bound quotients, and multiply out choices and wraps.
    pub expansions: Vec<Term>,
    /// They compare products that share a factor.
    pub orderings: Vec<Term>,
}

impl Terms {
    pub(crate) fn lemmas(&mut self, cone: &Cone) -> Lemmas {
        let mut products = Vec::new();
        cone.terms.iter().for_each(|&term| self.note_products(term, &mut products));
        let factors: Vec<Term> = products.iter().flat_map(|&product| self.factors(product)).collect();
        let is_iteration = |term: &Term| {
            self.node(*term).is_variable() && self.bounds(*term).high.is_none() && factors.contains(term)
        };
        let iterations: Vec<Term> =
            cone.terms.iter().copied().filter(is_iteration).take(LEMMA_ITERATIONS).collect();
        let mut expansions = Vec::new();
        for &quotient in &cone.terms {
            let Node::Quotient(_, divisor) = *self.node(quotient) else { continue };
            if self.as_constant(divisor).is_some() || products.len() >= LEMMA_PRODUCTS {
                continue;
            }
            for &times in iterations.iter().chain(factors.iter().find(|&&factor| factor == quotient)) {
                let multiple = self.multiply(times, divisor);
                self.note_products(multiple, &mut products);
                expansions.extend(self.against_quotient(times, multiple, quotient));
            }
        }
        let mut next = 0;
        while let Some(&product) = products.get(next) {
            for (case, equal) in self.multiplied_out(product) {
                self.note_products(equal, &mut products);
                let same = self.equal(product, equal);
                expansions.push(self.implies(case, same));
            }
            next += 1;
        }
        Lemmas { expansions, orderings: self.orderings(&products) }
    }

    /// Lemmas towards `difference == 0`, where that says of a wrapped product that it is some polynomial. If the two are
    /// equal modulo 2^w by their form, it is enough that the polynomial fits.
    pub(crate) fn unwrappings(&mut self, difference: Term) -> Vec<Term> {
        let (constant, parts) = self.parts(difference);
        let lemma = |(wrapped, factor): &(Term, Int)| {
            let Node::Wrap(inner, width, sign) = *self.node(*wrapped) else { return None };
            let others = parts.iter().filter(|part| part.0 != *wrapped);
            let others: Vec<_> = others.map(|(term, own)| (*term, -own.div_floor(factor))).collect();
            let claimed = self.sum(-constant.div_floor(factor), &others);
            let gap = self.subtract(claimed, inner);
            (gap != Term::ZERO && self.reduce(gap, width) == Term::ZERO).then(|| {
                let (fits, same) = (self.fits(claimed, width, sign), self.equal(*wrapped, claimed));
                self.implies(fits, same)
            })
        };
        parts.iter().filter_map(lemma).collect()
    }

    fn note_products(&self, term: Term, products: &mut Vec<Term>) {
        for (monomial, _) in self.parts(term).1 {
            let is_product = matches!(self.node(monomial), Node::Product(_));
            if is_product && products.len() < LEMMA_PRODUCTS && !products.contains(&monomial) {
                products.push(monomial);
            }
        }
    }

    /// For a positive `b`, `x <= a/b` just if `x*b <= a`. This says so of `times` and of the number after it.
    fn against_quotient(&mut self, times: Term, multiple: Term, quotient: Term) -> Vec<Term> {
        let Node::Quotient(a, b) = *self.node(quotient) else { return Vec::new() };
        let pairs = [(times, multiple), (self.offset(times, 1), self.add(multiple, b))];
        let lemma = |(times, multiple)| {
            let (is_within, fits) = (self.at_most(times, quotient), self.at_most(multiple, a));
            let (is_positive, exceeds) = (self.less(Term::ZERO, b), self.not(fits));
            let agree = self.either(is_within, fits, exceeds);
            self.implies(is_positive, agree)
        };
        pairs.map(lemma).into()
    }

    /// Each factor of a product, with the product of the others.
    fn splits(&mut self, product: Term) -> Vec<(Term, Term)> {
        let factors = self.factors(product);
        let split = |index: usize| {
            let others = factors.iter().enumerate().filter(|other| other.0 != index);
            (factors[index], others.fold(Term::ONE, |rest, other| self.multiply(rest, *other.1)))
        };
        (0..factors.len()).map(split).collect()
    }

    /// What a product equals in each case of one factor that is a choice or a wrap.
    fn multiplied_out(&mut self, product: Term) -> Vec<(Term, Term)> {
        for (factor, rest) in self.splits(product).into_iter().rev() {
            let cases = match *self.node(factor) {
                Node::Ite(test, a, b) => vec![(test, a), (self.not(test), b)],
                Node::Wrap(a, width, _) => {
                    let periods = [Int::ZERO, width.modulus(), -width.modulus()].map(|by| self.offset(a, by));
                    periods.map(|value| (self.equal(factor, value), value)).into()
                }
                _ => continue,
            };
            return cases.into_iter().map(|(case, value)| (case, self.multiply(value, rest))).collect();
        }
        Vec::new()
    }

    fn orderings(&mut self, products: &[Term]) -> Vec<Term> {
        let (mut lemmas, mut earlier, mut pairs) = (Vec::new(), Vec::<[Term; 3]>::new(), 0..LEMMA_PAIRS);
        for &product in products {
            for (factor, rest) in self.splits(product) {
                lemmas.extend(self.signs(factor, rest, product));
                for &[other, _, its_product] in
                    earlier.iter().filter(|it| it[1] == rest && pairs.next().is_some())
                {
                    let (gap, difference) =
                        (self.subtract(factor, other), self.subtract(product, its_product));
                    lemmas.extend(self.signs(gap, rest, difference));
                }
                earlier.push([factor, rest, product]);
            }
        }
        lemmas
    }

    /// The product of `x` and `y` is zero if `x` is, and is otherwise at least as far from zero as `y`.
    fn signs(&mut self, x: Term, y: Term, product: Term) -> Vec<Term> {
        let (is_zero, vanishes) = (self.is_zero(x), self.is_zero(product));
        let mut lemmas = vec![self.implies(is_zero, vanishes)];
        for (x_sign, y_sign) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let (x, y, product) =
                (self.scale(x, x_sign), self.scale(y, y_sign), self.scale(product, x_sign * y_sign));
            let case = [self.less(Term::ZERO, x), self.at_most(Term::ZERO, y)];
            let (case, grows) = (self.all(case), self.at_most(y, product));
            lemmas.push(self.implies(case, grows));
        }
        lemmas
    }
}
