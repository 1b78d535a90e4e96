//! Addresses as polynomials in the loops' iteration numbers.
//!
//! A polynomial equals its address modulo 2^w, and its factors are signed. Whatever is no sum, product or affine
//! recurrence is one unknown, which may itself change in some loops.

use crate::analysis::values::Values;
use crate::expr::Op;
use crate::limits::fixed::cache::MOST_ADDRESS_TERMS;
use crate::logic::{Atom, Poly};
use crate::num::Sign::Signed;
use crate::num::{Int, Width};
use crate::term::{Head, Leaf, LoopKey, Term, Terms};

pub(super) fn polynomial(terms: &Terms, term: Term) -> Poly {
    let width = terms.width(term);
    let whole = || Poly::read(terms, Signed, term);
    let parts = terms.args(term).iter().map(|&arg| polynomial(terms, arg));
    let exact = match (terms.head(term), terms.args(term)) {
        (Head::Apply(Op::Add), _) => parts.fold(Poly::number(0), |sum, part| &sum + &part),
        (Head::Apply(Op::Mul), _) => {
            let times = |product: Poly, part: Poly| {
                (product.terms.len() * part.terms.len() <= MOST_ADDRESS_TERMS).then(|| product.times(&part))
            };
            { parts }.try_fold(Poly::number(1), times).unwrap_or_else(whole)
        }
        (&Head::AddRec(of), &[start, step]) => {
            &polynomial(terms, start) + &polynomial(terms, step).times(&Poly::iteration(of))
        }
        _ => return whole(),
    };
    let wrap = |factor: &Int| width.read(Signed, &width.wrap(factor));
    let mut wrapped = Poly::number(wrap(&exact.constant));
    exact.terms.into_iter().for_each(|(atoms, factor)| wrapped.push(atoms, wrap(&factor)));
    wrapped
}

pub(super) fn term(terms: &mut Terms, poly: &Poly, width: Width) -> Term {
    poly.to_term(terms, width).expect("no address names an unstated count")
}

/// Whether it would change if only this loop went on.
fn moves(terms: &Terms, atom: Atom, of: LoopKey) -> bool {
    let Some(term) = atom.term() else { return atom == Atom::Iteration(of) };
    let mut moves = false;
    terms.leaves(term, |leaf| {
        moves |= match leaf {
            Leaf::Loop(other) => other == of,
            Leaf::Variable(variable) => !terms.is_invariant(variable, of),
        }
    });
    moves
}

/// What one iteration of a loop adds, if that is the same for all of them.
fn step(terms: &Terms, poly: &Poly, of: LoopKey) -> Option<Poly> {
    let iteration = Atom::Iteration(of);
    let is_linear = poly.atoms().all(|atom| atom == iteration || !moves(terms, atom, of));
    Some(poly.split(iteration).filter(|_| is_linear)?.1)
}

/// The step in each loop of a nest, if there is one and it is the same throughout the nest.
pub(super) fn steps(terms: &Terms, poly: &Poly, nest: &[LoopKey]) -> Vec<Option<Poly>> {
    let is_fixed = |step: &Poly| step.atoms().all(|atom| nest.iter().all(|&of| !moves(terms, atom, of)));
    nest.iter().map(|&of| step(terms, poly, of).filter(is_fixed)).collect()
}

/// The pointer that an address is an offset from, or else 0.
pub(super) fn base(values: &Values<'_>, address: &Poly) -> Poly {
    let is_pointer = |atom: Atom| {
        let value = atom.term().and_then(|term| values.value_of(term));
        value.is_some_and(|value| values.function[value].ty.is_pointer())
    };
    let mut summands = address.terms.iter().filter(|(atoms, factor)| atoms.len() == 1 && factor.is_one());
    summands.find(|term| is_pointer(term.0[0])).map_or(Poly::number(0), |term| Poly::atom(term.0[0]))
}
