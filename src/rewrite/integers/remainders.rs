//! Finds the remainders in a polynomial, which has them as `n - d * (n / d)`.
//!
//! Each step adds a multiple of `remainder + d * quotient - n`, which is zero. So the search cannot change a value.

use super::Integers;
use super::place::Quotient;
use super::polynomial::{exactly, is_one, is_zero, multiples, residues, weight};
use super::read::product;
use crate::expr::Op;
use crate::limits::fixed::integers::{MOST_FORMS, MOST_QUOTIENTS};
use crate::logic::{Atom, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval};
use std::cmp::Reverse;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Equality {
    Exact,
    /// Modulo 2^w.
    Congruent,
}

/// A quotient as `dividend / divisor`, which need not be the operands of its term.
struct View {
    dividend: Poly,
    divisor: Poly,
}

impl Integers<'_> {
    /// Forms of `poly`, the lightest first.
    pub(super) fn with_remainders(&mut self, poly: &Poly, equality: Equality) -> Vec<Poly> {
        let mut quotients: Vec<(Atom, Rc<Quotient>)> = Vec::new();
        for atom in poly.atoms() {
            if let Some(quotient) = self.place.quotients.get(&atom)
                && (quotient.rounding.is_some() || equality == Equality::Congruent)
                && quotients.iter().all(|other| other.0 != atom)
            {
                quotients.push((atom, quotient.clone()));
            }
        }
        let mut forms = vec![poly.clone()];
        if poly.terms.len() < 2 || quotients.len() > MOST_QUOTIENTS {
            return forms;
        }
        // A dividend must be matched before the remainders in it are, and the digits of one number from the lowest.
        quotients.sort_by_cached_key(|(_, quotient)| {
            let size = (quotient.divisor.atoms().count(), self.plain_bound(&quotient.divisor).lo);
            (Reverse(self.nesting(quotient)), size)
        });
        for (atom, quotient) in &quotients {
            let mut new = Vec::new();
            for view in self.views(quotient, &quotients) {
                self.search(|this| this.take_remainder(*atom, quotient, &view, &forms, equality, &mut new));
            }
            for form in new {
                if !forms.contains(&form) {
                    forms.push(form);
                }
            }
            // Of two that weigh the same, the one with more remainders has the better bounds, and leads further.
            forms.reverse();
            forms.sort_by_key(weight);
            forms.truncate(MOST_FORMS);
        }
        forms
    }

    fn nesting(&self, quotient: &Quotient) -> usize {
        let inner = quotient.dividend.atoms().filter(|atom| self.place.quotients.contains_key(atom));
        inner.filter_map(Atom::term).map(|term| self.terms().depth(term)).max().unwrap_or(0)
    }

    /// `n / (a * b)` is also `(n / a) / b`. Lemmas `floor-floor` and `truncate-truncate`.
    fn views(&mut self, quotient: &Quotient, others: &[(Atom, Rc<Quotient>)]) -> Vec<View> {
        let mut views = vec![View { dividend: quotient.dividend.clone(), divisor: quotient.divisor.clone() }];
        let Some(rounding) = quotient.rounding else { return views };
        for (_, other) in others.iter().filter(|other| other.1.rounding == quotient.rounding) {
            let is_related =
                other.dividend.atoms().any(|atom| quotient.dividend.atoms().any(|own| own == atom));
            if is_related
                && let Some(divisor) = exactly(&quotient.divisor, &other.divisor)
                && !is_one(&divisor)
                && views.iter().all(|view| view.divisor != divisor)
                && let Some(dividend) = self.divide(rounding, &quotient.dividend, &other.divisor)
            {
                views.push(View { dividend, divisor });
            }
        }
        views
    }

    /// Adds to `new` what each of `forms` becomes when a remainder takes all of its dividend, or all of its quotient.
    fn take_remainder(
        &mut self,
        atom: Atom,
        quotient: &Quotient,
        view: &View,
        forms: &[Poly],
        equality: Equality,
        new: &mut Vec<Poly>,
    ) -> Option<()> {
        let mut dividend = view.dividend.clone();
        let mut divisor = view.divisor.clone();
        if equality == Equality::Congruent {
            dividend = self.canonical(&dividend);
            divisor = self.canonical(&divisor);
        }
        if is_zero(&divisor) {
            return None;
        }
        let whole = product(&divisor, &Poly::atom(atom))?;
        let mut moves = Vec::new();
        for form in forms {
            let by_quotient = -&multiples(form, &whole).whole;
            if dividend.as_number().is_none() {
                let by_dividend = multiples(form, &dividend).whole;
                if by_dividend != by_quotient {
                    moves.push((form, by_dividend));
                }
            }
            moves.push((form, by_quotient));
        }
        moves.retain(|(_, times)| !is_zero(times));
        if moves.is_empty() {
            return None;
        }
        let remainder = match quotient.rounding {
            Some(rounding) => self.remainder(rounding, &view.dividend, &view.divisor)?,
            None => {
                let term = atom.term()?;
                let op = self.terms().op(term)?.remainder()?;
                let args = self.args(term);
                let term = self.terms_mut().binary(op, args[0], args[1]);
                self.narrowest(term)
            }
        };
        let mut remainders = vec![remainder];
        // Lemma `floor-mirror`: `d - 1 - n % d` is `(-1 - n) % d`, which may need no constant.
        if equality == Equality::Congruent
            && quotient.rounding == Some(Op::FloorDiv)
            && view.divisor.as_number() == Some(&(&view.dividend.constant + 1))
            && let Some(mirrored) =
                self.remainder(Op::FloorDiv, &(&view.divisor - &view.dividend).offset(-1), &view.divisor)
        {
            remainders.push((&divisor - &mirrored).offset(-1));
        }
        for remainder in remainders {
            let zero = &(&remainder + &whole) - &dividend;
            new.extend(moves.iter().filter_map(|(form, times)| Some(*form + &product(times, &zero)?)));
        }
        Some(())
    }

    /// The exact remainder, as one atom.
    fn remainder(&mut self, rounding: Op, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        let key = (rounding, dividend.clone(), divisor.clone());
        if let Some(known) = self.place.known.remainders.get(&key) {
            return known.clone();
        }
        let found = self.new_remainder(rounding, dividend, divisor);
        self.place.known.remainders.insert(key, found.clone());
        found
    }

    fn new_remainder(&mut self, rounding: Op, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        let width = self.width_of([dividend, divisor])?;
        let mut dividends = vec![dividend.clone()];
        if let (Op::FloorDiv, Some(number)) = (rounding, divisor.as_number()) {
            // Lemma `floor-multiple`.
            dividends.extend([false, true].map(|is_nearest| residues(dividend, number, is_nearest)));
            dividends.dedup();
        }
        let is_power = divisor.as_number().and_then(Int::exact_log2).is_some_and(|bits| bits < width.bits());
        let is_shifted = self.logarithm(divisor).is_some();
        let mut best = None;
        for dividend in &dividends {
            // The low bits are the same in either reading, and after any wrap.
            let is_mask =
                is_shifted || (is_power && (self.spells_bits || !self.fits(dividend, width, Signed)));
            let is_unsigned = rounding == Op::FloorDiv && (is_mask || self.fits(dividend, width, Unsigned));
            let sign = if is_unsigned { Unsigned } else { Signed };
            if (is_unsigned || self.fits(dividend, width, Signed)) && self.fits(divisor, width, sign) {
                let [top, bottom] = [dividend, divisor].map(|side| self.write(side, width));
                let op = if is_unsigned { Op::Rem(Unsigned) } else { rounding.remainder()? };
                let term = self.terms_mut().binary(op, top, bottom);
                self.offer(&mut best, Some(term));
            }
        }
        let term = best?;
        let sign = if rounding == Op::SDiv { Signed } else { Unsigned };
        let most = self.bound(divisor).hi - 1;
        let least = if rounding == Op::SDiv { -&most } else { Int::ZERO };
        self.narrow(self.reading(sign, term), &Interval::new(least, most));
        let value = self.opaque(sign, term);
        if divisor.as_number().is_none() {
            self.place.facts.push((divisor - &value).offset(-1));
        }
        Some(value)
    }
}
