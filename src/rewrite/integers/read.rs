//! From terms to polynomials. Every atom of one polynomial has the term's own width, so a cast is an atom.

use super::Integers;
use super::place::Quotient;
use super::polynomial::{Multiples, is_zero, multiples};
use crate::expr::Op;
use crate::limits::fixed::integers::{HIGHEST_DEGREE, MOST_MONOMIALS};
use crate::logic::{Atom, Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign};
use crate::rewrite::ring::reduced;
use crate::term::Term;
use std::rc::Rc;

/// The product, if it is within the limits.
pub(super) fn product(left: &Poly, right: &Poly) -> Option<Poly> {
    let degree = |poly: &Poly| poly.terms.iter().map(|term| term.0.len()).max().unwrap_or(0);
    let is_small = left.terms.len() * right.terms.len() <= MOST_MONOMIALS
        && degree(left) + degree(right) <= HIGHEST_DEGREE;
    is_small.then(|| left.times(right))
}

impl Integers<'_> {
    /// The one atom for a reading of `term`: the unsigned one, if both are the same.
    pub(super) fn reading(&self, sign: Sign, term: Term) -> Atom {
        let differs = sign == Signed && self.terms().range(Signed, term).lo.is_negative();
        Atom::Read(if differs { Signed } else { Unsigned }, term)
    }

    /// A reading of `term`, without a look inside.
    pub(super) fn opaque(&self, sign: Sign, term: Term) -> Poly {
        let atom = self.reading(sign, term);
        match self.range(atom).as_point() {
            Some(value) => Poly::number(value.clone()),
            None => Poly::atom(atom),
        }
    }

    /// The reading of `term` that has the shorter range, without a look inside.
    pub(super) fn narrowest(&self, term: Term) -> Poly {
        let [unsigned, signed] = Sign::BOTH.map(|sign| self.terms().range(sign, term));
        let is_signed =
            signed.hi - signed.lo < unsigned.hi - unsigned.lo || self.terms().value(term).is_some();
        self.opaque(if is_signed { Signed } else { Unsigned }, term)
    }

    /// `poly` with each atom replaced by what `change` makes of it, unless that would be too large.
    pub(super) fn substituted(
        &mut self,
        poly: &Poly,
        change: impl Fn(&mut Self, Sign, Term) -> Poly,
    ) -> Poly {
        let mut sum = Poly::number(poly.constant.clone());
        for (atoms, factor) in &poly.terms {
            let mut changed: Option<Poly> = None;
            for &atom in atoms {
                let Atom::Read(sign, term) = atom else { return poly.clone() };
                let next = change(self, sign, term);
                changed = match changed {
                    None => Some(next),
                    Some(earlier) => product(&earlier, &next),
                };
                if changed.is_none() {
                    return poly.clone();
                }
            }
            if let Some(changed) = changed {
                sum = sum.combine(&Int::ONE, &changed, factor);
            }
        }
        sum
    }

    /// A polynomial that equals `term` modulo 2^w.
    pub(super) fn congruent(&mut self, term: Term) -> Poly {
        let Some(op) = self.terms().op(term) else { return self.narrowest(term) };
        if let Some(known) = self.place.known.congruent.get(&term) {
            return known.clone();
        }
        let opened =
            self.search(|this| this.open(op, term)).filter(|poly| poly.terms.len() <= MOST_MONOMIALS);
        let poly = opened.unwrap_or_else(|| self.narrowest(term));
        self.place.known.congruent.insert(term, poly.clone());
        poly
    }

    fn open(&mut self, op: Op, term: Term) -> Option<Poly> {
        let width = self.terms().width(term);
        let args = self.args(term);
        match op {
            Op::Add => {
                let sum = args.iter().fold(Poly::number(0), |sum, &arg| &sum + &self.congruent(arg));
                Some(reduced(sum, width))
            }
            Op::Mul => args.iter().try_fold(Poly::number(1), |so_far, &arg| {
                Some(reduced(product(&so_far, &self.congruent(arg))?, width))
            }),
            _ if op.is_division() => self.open_division(op, term),
            _ => self.open_bits(op, term),
        }
    }

    fn open_division(&mut self, op: Op, term: Term) -> Option<Poly> {
        let args = self.args(term);
        let sign = op.reading();
        let is_quotient = op.quotient() == Some(op);
        let divisor = self.exact(sign, args[1]);
        let power = divisor.as_number().and_then(Int::exact_log2);
        let dividend = match power {
            Some(bits) if matches!(op, Op::Rem(Unsigned) | Op::FloorMod) => {
                self.low_part(sign, args[0], bits)
            }
            _ => self.exact(sign, args[0]),
        };
        let rounding = if op.quotient() == Some(Op::SDiv) { Op::SDiv } else { Op::FloorDiv };
        let mut quotient = None;
        if self.is_positive(&divisor) {
            quotient = self.divide(rounding, &dividend, &divisor);
        } else if self.is_positive(&-&divisor) {
            // Lemmas `floor-negate` and `truncate-negate`.
            quotient = self.divide(rounding, &-&dividend, &-&divisor);
        }
        if let Some(quotient) = quotient {
            if is_quotient {
                return Some(quotient);
            }
            let remainder = &dividend - &product(&quotient, &divisor)?;
            self.place.known.fitted.insert((sign, term), Some(remainder.clone()));
            return Some(remainder);
        }
        if let Some(found) = self.by_either_sign(op, term, &dividend, &divisor) {
            return Some(found);
        }
        // A remainder is tied to its quotient whatever the divisor is.
        let dividend = self.congruent(args[0]);
        let whole = self.terms_mut().binary(op.quotient()?, args[0], args[1]);
        let quotient = self.narrowest(whole);
        if let Some(atom) = quotient.atoms().next()
            && self.terms().op(whole) == op.quotient()
            && !is_zero(&divisor)
        {
            let entry = Quotient { rounding: None, dividend: dividend.clone(), divisor: divisor.clone() };
            self.place.quotients.entry(atom).or_insert(Rc::new(entry));
        }
        if is_quotient { Some(quotient) } else { Some(&dividend - &product(&quotient, &divisor)?) }
    }

    /// Takes the multiples out of a division whose divisor has no known sign. Lemma `floor-multiple` holds for a negative
    /// divisor too, by `floor-negate`. Of a zero divisor they are zero, which leaves the remainder as it is.
    fn by_either_sign(&mut self, op: Op, term: Term, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        if divisor.as_number().is_some() {
            return None;
        }
        let Multiples { whole, rest } = multiples(dividend, divisor);
        let is_quotient = op.quotient() == Some(op);
        let passes =
            is_zero(&rest) || (op.quotient() != Some(Op::SDiv) && rest.terms.len() < dividend.terms.len());
        let width = self.terms().width(term);
        if is_zero(&whole) || !passes || !self.fits(&rest, width, op.reading()) {
            return None;
        }
        if is_quotient && !self.asks_prover(divisor, Cond::NonZero) {
            return None;
        }
        let mut part = Poly::number(0);
        if !is_zero(&rest) {
            let args = [self.write(&rest, width), self.terms().args(term)[1]];
            let smaller = self.terms_mut().with_args(term, &args);
            part = self.congruent(smaller);
        }
        Some(if is_quotient { &whole + &part } else { part })
    }

    /// A polynomial that has the low `bits` of `term`, and that fits the width. No wrap changes those.
    pub(super) fn low_part(&mut self, sign: Sign, term: Term, bits: u32) -> Poly {
        let assumed = self.assumed.take();
        let whole = self.congruent(term);
        let width = self.terms().width(term);
        // Either reading has those bits. A value that may be a little below zero has its quotients in the signed one.
        let is_signed =
            sign == Unsigned && !self.fits(&whole, width, Unsigned) && self.fits(&whole, width, Signed);
        let fitted = self.fitted(if is_signed { Signed } else { sign }, term);
        self.assumed = assumed;
        fitted.unwrap_or_else(|| {
            let low = multiples(&whole, &Poly::number(Int::pow2(bits)));
            let low = if is_zero(&low.whole) { term } else { self.write(&low.rest, width) };
            self.exact(sign, low)
        })
    }

    /// A polynomial that equals the reading of `term`.
    pub(super) fn exact(&mut self, sign: Sign, term: Term) -> Poly {
        self.fitted(sign, term).unwrap_or_else(|| self.opaque(sign, term))
    }

    /// The same, if what `term` is made of does not wrap, or always wraps equally often. Lemma `fit`.
    pub(super) fn fitted(&mut self, sign: Sign, term: Term) -> Option<Poly> {
        if self.terms().op(term).is_none() {
            return Some(self.opaque(sign, term));
        }
        let poly = self.congruent(term);
        if let Some(known) = self.place.known.fitted.get(&(sign, term)) {
            return known.clone();
        }
        let mut found = self.within_range(&poly, sign, term);
        if found.is_none() {
            let reread = self.substituted(&poly, |this, _, part| this.opaque(sign, part));
            if reread != poly {
                found = self.within_range(&reread, sign, term);
            }
            found = found.or_else(|| self.assume_fit(reread, sign, term));
        }
        self.place.known.fitted.insert((sign, term), found.clone());
        found
    }

    fn within_range(&mut self, poly: &Poly, sign: Sign, term: Term) -> Option<Poly> {
        let width = self.terms().width(term);
        if self.fits(poly, width, sign) {
            return Some(poly.clone());
        }
        let range = self.bound(poly);
        let turns = width.read(sign, &range.lo) - &range.lo;
        width.holds(sign, &(range.hi + &turns)).then(|| poly.clone().offset(turns))
    }

    fn assume_fit(&mut self, poly: Poly, sign: Sign, term: Term) -> Option<Poly> {
        if self.assumed.is_none() || self.terms().last_loop(term).is_some() {
            return None;
        }
        let fit = Cond::fits(&poly, self.terms().width(term), sign);
        if self.prover.excludes(self.place.context, &fit) {
            return None;
        }
        let mut assumed = self.assumed.take()?;
        for cond in fit.conjuncts() {
            if cond.by_ranges(self.terms()).is_none() {
                self.learn(&cond);
                self.place.context = self.prover.facts.add(self.place.context, cond.clone());
                assumed.push(cond);
            }
        }
        self.assumed = Some(assumed);
        Some(poly)
    }
}
