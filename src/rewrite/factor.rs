//! Looks for a small term with a given polynomial, by dividing it by its unknowns and by the classes at hand.
//!
//! If `p = q*d + r`, then `p` is the term of `d` times a term for `q`, plus one for `r`. The few most promising divisors
//! are followed. The caller checks the result.

use super::ring::reduced;
use crate::limits::fixed::algebra::MOST_MONOMIALS;
use crate::logic::{Atom, Monomial, Poly};
use crate::num::{Int, Width};
use crate::term::{Term, Terms};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;
use std::collections::BTreeSet;

/// How many divisors of one polynomial are followed.
const BRANCHES: usize = 2;

pub(super) struct Factoring<'a> {
    terms: &'a mut Terms,
    width: Width,
    /// The classes' polynomials, each with its best term.
    known: &'a [(Poly, Term)],
    divisions: &'a mut usize,
    done: FxHashMap<Poly, Option<Term>>,
}

struct Division {
    divisor: Poly,
    /// The divisor's term, if it has one yet.
    term: Option<Term>,
    quotient: Poly,
    rest: Poly,
    /// The size that it would come to with no more factoring.
    estimate: usize,
}

/// By degree, and then by the largest unknowns. Multiplying keeps this order, so a division ends.
fn graded(a: &Monomial, b: &Monomial) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
}

fn without(whole: &Monomial, part: &Monomial) -> Option<Monomial> {
    part.iter().try_fold(whole.clone(), |mut rest, atom| {
        let index = rest.iter().position(|other| other == atom)?;
        rest.remove(index);
        Some(rest)
    })
}

/// The greatest common factor, which is negative if every term is, and what is left.
fn primitive(poly: &Poly) -> (Int, Poly) {
    let common = poly.content().common_divisor(&poly.constant).max(Int::ONE);
    let part = poly.clone().divided(&common);
    if poly.terms.iter().all(|term| term.1.is_negative()) { (-common, -&part) } else { (common, part) }
}

impl<'a> Factoring<'a> {
    pub(super) fn new(
        terms: &'a mut Terms,
        width: Width,
        known: &'a [(Poly, Term)],
        divisions: &'a mut usize,
    ) -> Factoring<'a> {
        Factoring { terms, width, known, divisions, done: FxHashMap::default() }
    }

    /// The nodes of the polynomial, multiplied out.
    fn weight(&self, poly: &Poly) -> usize {
        let each = poly.terms.iter().map(|(atoms, factor)| {
            let sizes = atoms.iter().filter_map(|atom| atom.term()).map(|term| self.terms.size(term));
            sizes.sum::<usize>()
                + usize::from(!factor.is_one())
                + usize::from(atoms.len() > 1 || !factor.is_one())
        });
        let constant = usize::from(!poly.constant.is_zero());
        each.sum::<usize>() + constant + usize::from(poly.terms.len() + constant > 1)
    }

    fn divide(&mut self, poly: &Poly, divisor: &Poly, term: Option<Term>) -> Option<Division> {
        let (lead, scale) = divisor.terms.iter().max_by(|a, b| graded(&a.0, &b.0))?;
        let next = |rest: &Poly| {
            let multiples = rest.terms.iter().filter(|term| term.1.mod_floor(&scale.abs()).is_zero());
            let parts = multiples.filter_map(|(atoms, factor)| Some((without(atoms, lead)?, factor)));
            let (atoms, factor) = parts.max_by(|a, b| graded(&a.0, &b.0))?;
            let factor = factor.div_floor(scale);
            Some(if atoms.is_empty() { Poly::number(factor) } else { Poly::of(atoms).scaled(&factor) })
        };
        next(poly)?;
        *self.divisions = self.divisions.checked_sub(1)?;
        let (mut quotient, mut rest) = (Poly::number(0), poly.clone());
        for _ in 0..poly.terms.len() + divisor.terms.len() {
            let Some(part) = next(&rest).filter(|_| rest.terms.len() <= MOST_MONOMIALS) else { break };
            (quotient, rest) = (&quotient + &part, reduced(&rest - &part.times(divisor), self.width));
        }
        let (quotient, whole) = (reduced(quotient, self.width), self.weight(poly));
        let own = term.map_or_else(|| self.weight(divisor), |term| self.terms.size(term));
        let [times, plus] = [&quotient, &rest].map(|part| self.weight(part));
        let estimate = own + plus + if quotient == Poly::number(1) { 0 } else { times + 1 };
        // Each part must be lighter than the whole, so that the search ends.
        let is_progress =
            estimate <= whole && times < whole && plus < whole && (term.is_some() || own < whole);
        is_progress.then(|| Division { divisor: divisor.clone(), term, quotient, rest, estimate })
    }

    fn divisions(&mut self, poly: &Poly) -> Vec<Division> {
        let mut found = Vec::new();
        let occurrences = |atom: &Atom| poly.terms.iter().filter(|term| term.0.contains(atom)).count();
        for atom in BTreeSet::from_iter(poly.atoms()).into_iter().filter(|atom| occurrences(atom) > 1) {
            let Some(by_atom) = self.divide(poly, &Poly::atom(atom), atom.term()) else { continue };
            // `a*c + a*d + b*c + b*d` over `a` suggests `c + d`.
            found.extend(self.divide(poly, &primitive(&by_atom.quotient).1, None));
            found.push(by_atom);
        }
        for (divisor, term) in self.known {
            // A class that is a plain product of unknowns offers nothing that they do not.
            let is_news = divisor.terms.len() > 1
                || !divisor.constant.is_zero()
                || self.terms.size(*term) < self.weight(divisor);
            if is_news && self.terms.width(*term) == self.width && divisor != poly {
                found.extend(self.divide(poly, divisor, Some(*term)));
            }
        }
        found.sort_by_key(|division| division.estimate);
        found.dedup_by(|a, b| a.divisor == b.divisor);
        found.truncate(BRANCHES);
        found
    }

    pub(super) fn build(&mut self, poly: &Poly) -> Option<Term> {
        if let Some(&known) = self.done.get(poly) {
            return known;
        }
        let mut options = vec![poly.to_term(self.terms, self.width)?];
        self.done.insert(poly.clone(), Some(options[0]));
        let same =
            self.known.iter().filter(|known| known.0 == *poly && self.terms.width(known.1) == self.width);
        options.extend(same.map(|known| known.1));
        for Division { divisor, term, quotient, rest, .. } in self.divisions(poly) {
            let (divisor, rest) = (term.or_else(|| self.build(&divisor))?, self.build(&rest)?);
            // A constant goes on the whole product, where it is one node.
            let (common, part) = primitive(&quotient);
            for (factor, quotient) in [(Int::ONE, quotient), (common, part)] {
                let quotient = self.build(&quotient)?;
                let product = self.terms.mul(divisor, quotient);
                options.push(self.terms.linear(
                    self.width,
                    Int::ZERO,
                    &[(factor, product), (Int::ONE, rest)],
                ));
            }
        }
        let best = options.into_iter().min_by_key(|&option| self.terms.size(option));
        self.done.insert(poly.clone(), best);
        best
    }
}
