//! From a polynomial to the cheapest term that is found congruent to it.

use super::Integers;
use super::polynomial::{Linear, Multiples, is_zero, linear_in, multiples, weight};
use super::remainders::Equality;
use crate::expr::Op;
use crate::limits::fixed::integers::MOST_ABSORBED;
use crate::logic::{Atom, Poly};
use crate::num::{Int, Width};
use crate::rewrite::ring::reduced;
use crate::term::{Args, Term};

impl Integers<'_> {
    /// A congruent polynomial that has one atom for both readings of a term, and none for a sum that may wrap.
    pub(super) fn canonical(&mut self, poly: &Poly) -> Poly {
        let is_canonical = |this: &Self, atom: Atom| {
            let Some(term) = atom.term() else { return true };
            this.place.quotients.contains_key(&atom)
                || this.terms().op(term).is_none() && this.narrowest(term).atoms().eq([atom])
        };
        if poly.atoms().all(|atom| is_canonical(self, atom)) {
            return poly.clone();
        }
        let opened = self.substituted(poly, |this, _, term| this.congruent(term));
        self.substituted(&opened, |this, sign, term| match this.terms().op(term) {
            Some(Op::Add | Op::Mul) => this.congruent(term),
            _ if this.place.quotients.contains_key(&Atom::Read(sign, term)) => this.opaque(sign, term),
            _ => this.narrowest(term),
        })
    }

    pub(super) fn write(&mut self, poly: &Poly, width: Width) -> Term {
        let is_negated = poly.terms.iter().any(|term| term.1.is_negative());
        if weight(poly) <= 1 && !(is_negated && self.has_quotient(poly)) {
            return self.plain(poly, width);
        }
        let key = (width, poly.clone());
        if let Some(&known) = self.place.known.written.get(&key) {
            return known;
        }
        // The search may come back to this polynomial.
        let plain = self.plain(poly, width);
        self.place.known.written.insert(key.clone(), plain);
        let found = self.search(|this| this.best_form(poly, width));
        let best = self.cheaper(found.unwrap_or(plain), Some(plain));
        self.place.known.written.insert(key, best);
        best
    }

    fn best_form(&mut self, poly: &Poly, width: Width) -> Option<Term> {
        let poly = self.canonical(poly);
        let poly = reduced(self.with_halves_joined(poly), width);
        let mut forms = self.with_remainders(&poly, Equality::Congruent);
        let lightest = weight(forms.first()?);
        forms.retain(|form| weight(form) <= lightest + 1);
        forms.extend(self.with_other_bitwise(&forms[0]));
        let mut best = None;
        for form in &forms {
            let term = self.sum(form, width);
            self.offer(&mut best, Some(term));
        }
        for form in forms.iter().filter(|form| weight(form) <= lightest && form.terms.len() <= MOST_ABSORBED)
        {
            let is_compound = |atom: Atom| atom.term().is_some_and(|term| self.terms().depth(term) > 1);
            for linear in linear_in(form, is_compound) {
                let by_quotient = self.quotient_absorbing(&linear, width);
                self.offer(&mut best, by_quotient);
                let by_extremum = self.extremum_absorbing(&linear, width);
                self.offer(&mut best, by_extremum);
            }
        }
        best
    }

    /// `(n + 1) / 2` as `n - n / 2`, where `poly` has both. Lemma `floor-halves`.
    fn with_halves_joined(&mut self, poly: Poly) -> Poly {
        let dividend = |atom| {
            let quotient = self.quotient_of(atom, Op::FloorDiv)?;
            (quotient.divisor == Poly::number(2)).then(|| quotient.dividend.clone())
        };
        for upper in linear_in(&poly, |atom| dividend(atom).is_some()) {
            let Some(whole) = dividend(upper.atom).map(|whole| whole.offset(-1)) else { continue };
            let lower = upper.rest.atoms().find(|&atom| dividend(atom).as_ref() == Some(&whole));
            if let Some(lower) = lower {
                let joined = upper.rest.combine(&Int::ONE, &(&whole - &Poly::atom(lower)), &upper.factor);
                return self.canonical(&joined);
            }
        }
        poly
    }

    pub(super) fn plain(&mut self, poly: &Poly, width: Width) -> Term {
        let mut parts = Vec::with_capacity(poly.terms.len());
        for (atoms, factor) in &poly.terms {
            let factors: Args = atoms.iter().filter_map(|atom| atom.term()).collect();
            let product =
                if let [only] = factors[..] { only } else { self.terms_mut().product(width, &factors) };
            parts.push((factor.clone(), product));
        }
        self.terms_mut().linear(width, poly.constant.clone(), &parts)
    }

    /// The polynomial over its own atoms, by Horner's rule where that is cheaper.
    fn sum(&mut self, poly: &Poly, width: Width) -> Term {
        let masked = self.with_masks(poly, width);
        let poly = masked.as_ref().unwrap_or(poly);
        let plain = self.plain(poly, width);
        let uses = |atom: &Atom| poly.terms.iter().filter(|term| term.0.contains(atom)).count();
        let in_products =
            poly.terms.iter().filter(|term| term.0.len() > 1).flat_map(|term| term.0.iter().copied());
        let mut atoms: Vec<Atom> = in_products.collect();
        atoms.sort_unstable();
        atoms.dedup();
        let shift = poly.atoms().find(|&atom| self.exponent(atom).is_some());
        let commonest = atoms.into_iter().max_by_key(uses).filter(|atom| uses(atom) > 1);
        let Some(atom) = shift.or(commonest) else { return plain };
        let factored = self.search(|this| {
            let Multiples { whole, rest } = multiples(poly, &Poly::atom(atom));
            let scale = whole.content().common_divisor(&whole.constant);
            let inner = this.sum(&whole.divided(&scale), width);
            let product = match this.exponent(atom) {
                Some(amount) => this.terms_mut().binary(Op::Shl, inner, amount),
                None => this.terms_mut().mul(inner, atom.term()?),
            };
            let rest = this.sum(&rest, width);
            Some(this.terms_mut().linear(width, Int::ZERO, &[(scale, product), (Int::ONE, rest)]))
        });
        self.cheaper(plain, factored)
    }

    /// The sum with some of its other terms back under a quotient. Lemmas `floor-multiple` and `floor-mirror`.
    fn quotient_absorbing(&mut self, linear: &Linear, width: Width) -> Option<Term> {
        let Linear { atom, factor, rest } = linear;
        if let Some(quotient) = self.quotient_of(*atom, Op::SDiv).filter(|_| factor.is_negative()) {
            let (_, term) = self.quotient_term(Op::SDiv, &-&quotient.dividend, &quotient.divisor)?;
            let others = self.sum(rest, width);
            return Some(self.terms_mut().linear(width, Int::ZERO, &[(-factor, term), (Int::ONE, others)]));
        }
        let quotient = self.quotient_of(*atom, Op::FloorDiv)?;
        let constant = Poly::number(rest.constant.div_floor(factor));
        let mut moved = vec![constant];
        // A multiple that cancels or completes a remainder is worth moving, and no other.
        let whole = multiples(rest, &Poly::number(factor.clone())).whole;
        let scaled = whole.times(&quotient.divisor);
        if self.has_quotient(&whole)
            || scaled.terms.iter().any(|term| quotient.dividend.factor(&term.0).is_some())
        {
            moved.push(whole);
        }
        let mut best = None;
        for part in moved {
            let dividend = &quotient.dividend + &part.times(&quotient.divisor);
            let others = rest.combine(&Int::ONE, &part, &-factor);
            let mut variants = Vec::new();
            if factor.is_negative() {
                variants.push(((&quotient.divisor - &dividend).offset(-1), -factor));
            }
            if !is_zero(&part) {
                variants.push((dividend, factor.clone()));
            }
            for (dividend, factor) in variants {
                if let Some((_, term)) = self.quotient_term(Op::FloorDiv, &dividend, &quotient.divisor) {
                    let others = self.sum(&others, width);
                    let sum =
                        self.terms_mut().linear(width, Int::ZERO, &[(factor, term), (Int::ONE, others)]);
                    self.offer(&mut best, Some(sum));
                }
            }
        }
        best
    }
}
