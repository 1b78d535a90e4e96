//! The normal form of a quotient of polynomials, by a divisor that is positive.
//!
//! What remains under a rounded-down quotient has no multiple of the divisor, no part that a factor of the divisor
//! would drop, and no other quotient that could be merged with it.

use super::Integers;
use super::place::Quotient;
use super::polynomial::{
    Multiples, common_factor, exactly, greatest_divisor, is_one, is_zero, linear_in, monomial, multiples,
    residues,
};
use super::read::product;
use crate::expr::Op;
use crate::limits::fixed::integers::MOST_FACTORS;
use crate::logic::{Atom, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Sign, Width};
use crate::term::Term;
use std::rc::Rc;

impl Integers<'_> {
    /// The exact quotient. There is none if it would need a term that wraps.
    pub(super) fn divide(&mut self, rounding: Op, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        if is_one(divisor) || is_zero(dividend) {
            return Some(dividend.clone());
        }
        // Facts that contradict each other show even zero to be positive.
        if divisor.as_number().is_some_and(|divisor| !divisor.is_positive()) {
            return None;
        }
        if let (Some(dividend), Some(divisor)) = (dividend.as_number(), divisor.as_number()) {
            return Some(Poly::number(rounding.divide(dividend, divisor)));
        }
        let key = (rounding, dividend.clone(), divisor.clone());
        if let Some(known) = self.place.known.divided.get(&key) {
            return known.clone();
        }
        let found = self.through_two_points(rounding, dividend, divisor).or_else(|| {
            self.search(|this| match rounding {
                Op::SDiv => this.truncated(dividend, divisor),
                _ => this.floored(dividend, divisor),
            })
        });
        self.place.known.divided.insert(key, found.clone());
        found
    }

    /// Any function of an atom that has two values is the line through those two points.
    fn through_two_points(&self, rounding: Op, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        let [(atoms, factor)] = &dividend.terms[..] else { return None };
        let [atom] = atoms[..] else { return None };
        let divisor = divisor.as_number()?;
        let Interval { lo, hi } = self.range(atom);
        if hi != &lo + 1 {
            return None;
        }
        let [first, second] =
            [&lo, &hi].map(|end| rounding.divide(&(factor * end + &dividend.constant), divisor));
        Some(Poly::atom(atom).offset(-lo).scaled(&(second - &first)).offset(first))
    }

    fn floored(&mut self, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        // Lemma `floor-multiple`.
        let Multiples { mut whole, mut rest } = multiples(dividend, divisor);
        if let Some(divisor) = divisor.as_number() {
            whole.constant = whole.constant + rest.constant.div_floor(divisor);
            rest.constant = rest.constant.mod_floor(divisor);
        }
        if rest != *dividend && rest.terms.len() <= dividend.terms.len() {
            if let Some(known) = self.settled(dividend, divisor) {
                return Some(known);
            }
            return match self.divide(Op::FloorDiv, &rest, divisor) {
                Some(part) => Some(&whole + &part),
                None => self.new_quotient(Op::FloorDiv, dividend, divisor),
            };
        }
        if let Some(known) = self.settled(dividend, divisor) {
            return Some(known);
        }
        for factor in self.factors(dividend, Some(divisor)) {
            // Lemma `floor-floor`, from right to left.
            if let Some(smaller) = exactly(divisor, &factor)
                && let Some(inner) = self.without_new_quotient(dividend, &factor)
                && let Some(found) = self.divide(Op::FloorDiv, &inner, &smaller)
            {
                return Some(found);
            }
        }
        if let Some(found) = self.merged_quotients(dividend, divisor) {
            return Some(found);
        }
        if divisor.as_number().is_some() && dividend.terms.iter().all(|term| term.1.is_negative()) {
            // Lemma `floor-mirror`.
            if let Some(mirrored) = self.divide(Op::FloorDiv, &(divisor - dividend).offset(-1), divisor) {
                return Some(-&mirrored);
            }
        }
        self.new_quotient(Op::FloorDiv, dividend, divisor)
    }

    /// The quotient, if the bounds leave it a polynomial in the dividend's own atoms. Lemma `floor-small`.
    fn settled(&mut self, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        if let Some(number) = divisor.as_number() {
            let is_large = dividend.terms.iter().any(|term| term.1.abs() * 2 > *number);
            let mut rests = vec![dividend.clone()];
            if is_large {
                rests.extend([false, true].map(|is_nearest| residues(dividend, number, is_nearest)));
                rests.dedup();
            }
            for rest in rests {
                let range = self.bound(&rest);
                let least = range.lo.div_floor(number);
                if least == range.hi.div_floor(number) {
                    return Some((dividend - &rest).divided(number).offset(least));
                }
            }
            if self.place.facts.is_empty() {
                return None;
            }
        }
        let top = self.bound(dividend);
        let bottom = self.bound(divisor);
        let guess = top.lo.div_floor(&bottom.hi.max(Int::ONE)).max(Int::from(-1));
        let guesses = if guess.is_negative() { vec![Int::ZERO, guess] } else { vec![guess] };
        for guess in guesses {
            let rest = dividend.combine(&Int::ONE, divisor, &-&guess);
            if self.is_natural(&rest) && self.is_positive(&(divisor - &rest)) {
                return Some(Poly::number(guess));
            }
        }
        None
    }

    /// Positive monomials that divide some terms of `poly`, and also `divisor`. The greatest come first.
    pub(super) fn factors(&self, poly: &Poly, divisor: Option<&Poly>) -> Vec<Poly> {
        let common = divisor.map(common_factor);
        let mut found: Vec<Poly> = Vec::new();
        for (atoms, factor) in &poly.terms {
            let is_positive = |atom: &Atom| self.range(*atom).lo.is_positive();
            let atoms: Vec<Atom> = atoms.iter().copied().filter(is_positive).collect();
            let own = monomial(&atoms, factor.abs());
            let own = common.as_ref().map_or(own.clone(), |common| greatest_divisor(&own, common));
            let mut new: Vec<Poly> = found.iter().map(|other| greatest_divisor(other, &own)).collect();
            new.push(own);
            for factor in new {
                if !is_one(&factor)
                    && Some(&factor) != divisor
                    && !found.contains(&factor)
                    && found.len() < MOST_FACTORS
                {
                    found.push(factor);
                }
            }
        }
        found.sort_by_cached_key(|factor| {
            std::cmp::Reverse((factor.atoms().count(), self.plain_bound(factor).lo))
        });
        found
    }

    /// `poly / factor`, rounded down, if that needs only quotients that `poly` has.
    pub(super) fn without_new_quotient(&mut self, poly: &Poly, factor: &Poly) -> Option<Poly> {
        let Multiples { whole, rest } = multiples(poly, factor);
        if is_zero(&rest) {
            return Some(whole);
        }
        if !self.has_quotient(&whole) {
            return Some(&whole + &self.settled(&rest, factor)?);
        }
        let found = self.divide(Op::FloorDiv, poly, factor)?;
        let is_old = found.atoms().all(|atom| poly.atoms().any(|old| old == atom));
        is_old.then_some(found)
    }

    /// `(n / a + r) / b` as `(n + a * r) / (a * b)`. Lemmas `floor-floor` and `floor-mirror`.
    fn merged_quotients(&mut self, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        let inner = linear_in(dividend, |atom| self.quotient_of(atom, Op::FloorDiv).is_some());
        let linear = inner.iter().find(|linear| linear.factor.abs().is_one())?;
        let both = product(&self.place.quotients[&linear.atom].divisor, divisor)?;
        let merged = self.multiplied_out(linear);
        self.divide(Op::FloorDiv, &merged, &both)
    }

    fn truncated(&mut self, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        if let Some(whole) = exactly(dividend, divisor) {
            return Some(whole);
        }
        // Lemmas `truncate-natural` and `truncate-negate`.
        if self.is_natural(dividend) {
            return self.divide(Op::FloorDiv, dividend, divisor);
        }
        let negated = -dividend;
        if self.is_natural(&negated) {
            let mirrored = self.divide(Op::FloorDiv, &negated, divisor)?;
            return Some(-&mirrored);
        }
        if self.is_positive(&(divisor - dividend)) && self.is_positive(&(divisor + dividend)) {
            return Some(Poly::number(0));
        }
        if dividend.terms.iter().all(|term| term.1.is_negative()) {
            return Some(-&self.divide(Op::SDiv, &negated, divisor)?);
        }
        // Lemma `truncate-truncate`, in both directions.
        let common = greatest_divisor(&common_factor(dividend), &common_factor(divisor));
        if !is_one(&common) && self.is_positive(&common) {
            return self.divide(Op::SDiv, &exactly(dividend, &common)?, &exactly(divisor, &common)?);
        }
        for atom in dividend.atoms() {
            let Some(inner) = self.quotient_of(atom, Op::SDiv) else { continue };
            let Some((rest, slope)) = dividend.split(atom) else { continue };
            if is_one(&slope) && is_zero(&rest) {
                let merged = self.divide(Op::SDiv, &inner.dividend, &product(&inner.divisor, divisor)?);
                return merged.or_else(|| self.new_quotient(Op::SDiv, dividend, divisor));
            }
            // Lemma `truncate-remainder`: the dividend is `r - k * (r / k)`, for a multiple `k` of the divisor.
            let size = -&slope;
            if let Some(times) = exactly(&size, divisor)
                && self.is_positive(&size)
                && self.divide(Op::SDiv, &rest, &size) == Some(Poly::atom(atom))
            {
                let whole = self.divide(Op::SDiv, &rest, divisor)?;
                return Some(&whole - &times.times(&Poly::atom(atom)));
            }
        }
        self.new_quotient(Op::SDiv, dividend, divisor)
    }

    pub(super) fn width_of(&self, polys: [&Poly; 2]) -> Option<Width> {
        Some(self.terms().width(polys.iter().flat_map(|poly| poly.atoms()).next()?.term()?))
    }

    /// The quotient as a term, and how that is read. Both polynomials must fit one reading.
    pub(super) fn quotient_term(
        &mut self,
        rounding: Op,
        dividend: &Poly,
        divisor: &Poly,
    ) -> Option<(Sign, Term)> {
        let width = self.width_of([dividend, divisor])?;
        let is_unsigned = rounding == Op::FloorDiv && self.fits(dividend, width, Unsigned);
        let sign = if is_unsigned { Unsigned } else { Signed };
        if !is_unsigned && !self.fits(dividend, width, Signed) {
            return None;
        }
        if rounding == Op::FloorDiv
            && let Some(amount) = self.logarithm(divisor)
        {
            let whole = self.write(dividend, width);
            return Some((sign, self.terms_mut().binary(Op::Shr(sign), whole, amount)));
        }
        if !self.fits(divisor, width, sign) {
            return None;
        }
        let mut sides = [dividend.clone(), divisor.clone()];
        // A constant takes a minus at no cost. Lemmas `floor-negate` and `truncate-negate`.
        let is_negated =
            dividend.terms.iter().all(|term| term.1.is_negative()) && !dividend.constant.is_positive();
        if !is_unsigned && is_negated && divisor.as_number().is_some() && self.fits(&-dividend, width, Signed)
        {
            sides = [-dividend, -divisor];
        }
        let [top, bottom] = sides.map(|side| self.write(&side, width));
        Some((sign, self.terms_mut().binary(if is_unsigned { Op::UDiv } else { rounding }, top, bottom)))
    }

    fn new_quotient(&mut self, rounding: Op, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        let (sign, term) = self.quotient_term(rounding, dividend, divisor)?;
        let atom = self.reading(sign, term);
        let top = self.bound(dividend);
        let bottom = self.bound(divisor);
        let corner = |a: &Int, b: &Int| Interval::point(rounding.divide(a, b.max(&Int::ONE)));
        let by = |b: &Int| corner(&top.lo, b).hull(&corner(&top.hi, b));
        self.narrow(atom, &by(&bottom.lo).hull(&by(&bottom.hi)));
        let value = self.opaque(sign, term);
        if value.as_number().is_none() {
            let entry =
                Quotient { rounding: Some(rounding), dividend: dividend.clone(), divisor: divisor.clone() };
            self.place.quotients.insert(atom, Rc::new(entry));
        }
        self.place.known.congruent.insert(term, value.clone());
        Some(value)
    }
}
