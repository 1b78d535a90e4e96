//! Tests on constants alone: polynomials of any degree, solved exactly through their wraps, and short loops, run.

use super::check::{Accepted, Proposal};
use super::solver::{Goal, Solver};
use super::{Counter, Slice, TestId};
use crate::analysis::facts::Test;
use crate::analysis::summary::Count;
use crate::analysis::values::{Parameters, Site};
use crate::limits::Limit;
use crate::limits::fixed::analysis::WIDEST_POLYNOMIAL;
use crate::logic::{Atom, Cond, Poly};
use crate::num::Sign::Signed;
use crate::num::{Int, Polynomial, Width};
use crate::term::{Term, Terms};

/// A count at `width`, or wider if it needs that.
fn count(terms: &mut Terms, number: Int, width: Width) -> Term {
    terms.constant(
        if number.bit_len() > width.bits() { Width::usual(number.bit_len()) } else { width },
        number,
    )
}

impl Solver<'_> {
    fn polynomial(&self, operands: &[Term]) -> Option<Polynomial> {
        let terms = &self.prover.terms;
        let values: Vec<Int> =
            operands.iter().map(|&operand| terms.read(Signed, operand)).collect::<Option<_>>()?;
        (terms.width(operands[0]).bits() <= WIDEST_POLYNOMIAL).then(|| Polynomial::from_binomials(&values))
    }

    /// If the operands are constant: the first iteration at which the recurrence is zero, if there is one.
    pub(super) fn least_root(&mut self, operands: &[Term]) -> Option<Option<Term>> {
        let width = self.prover.terms.width(operands[0]);
        Some(
            self.polynomial(operands)?
                .least_root(width)
                .map(|root| count(&mut self.prover.terms, root, width)),
        )
    }

    pub(super) fn constant_inequality(&mut self, Goal { stay, width, .. }: Goal<'_>) -> Option<Accepted> {
        let Cond::AtLeastZero(gap) = stay else { return None };
        let found = match gap.atoms().all(|atom| atom == Atom::Iteration(self.of))
            && width.bits() <= WIDEST_POLYNOMIAL
        {
            true => {
                let mut factors = vec![gap.constant.clone()];
                for (atoms, factor) in &gap.terms {
                    factors.resize(factors.len().max(atoms.len() + 1), Int::ZERO);
                    factors[atoms.len()] = factor.clone();
                }
                Polynomial::from_powers(factors).first_negative(&Int::ZERO)
            }
            false => self.through_wraps(gap)?,
        };
        match found {
            Some(number) => self.accept_number(number, width),
            None => self.never(),
        }
    }

    fn accept_number(&mut self, number: Int, width: Width) -> Option<Accepted> {
        let count = count(&mut self.prover.terms, number, width);
        self.accept(Proposal::new(self.entry), Count::At(count))
    }

    /// Goes from each iteration that stays straight to the next at which the unwrapped value leaves the same stretch.
    fn through_wraps(&mut self, gap: &Poly) -> Option<Option<Int>> {
        let (terms, [(atoms, factor)]) = (&self.prover.terms, &gap.terms[..]) else { return None };
        let [Atom::Read(sign, term)] = atoms[..] else { return None };
        let (value, width) = (self.polynomial(&terms.as_recurrence(term, self.of)?)?, terms.width(term));
        let (lo, hi) = match factor.is_negative() {
            true => (width.least(sign), (-&gap.constant).div_floor(factor).min(width.greatest(sign))),
            false => ((-&gap.constant).div_ceil(factor).max(width.least(sign)), width.greatest(sign)),
        };
        let (mut i, mut wraps) = (Int::ZERO, 0);
        let found = loop {
            let wrapped = width.read(sign, &value.at(&i));
            if wrapped < lo || wrapped > hi {
                break Some(Some(i));
            }
            wraps += 1;
            if wraps > self.prover.meter.get(Limit::UnrolledIterations) {
                break None;
            }
            let turns = value.at(&i) - wrapped;
            let ends = [value.affine(1, &-(&turns + &lo)), value.affine(-1, &(&turns + &hi))];
            match ends.iter().filter_map(|end| end.first_negative(&i)).min() {
                Some(next) => i = next,
                None => break Some(None),
            }
        };
        self.prover.meter.note(Limit::UnrolledIterations, wraps);
        found
    }
}

impl Counter<'_, '_> {
    /// Follows the iterations one by one, for as long as the test comes out the same for all inputs.
    pub(super) fn unroll(&mut self, id: TestId, slice: &Slice) -> Option<Accepted> {
        let (mut view, most) =
            (self.open(Parameters::First), self.values.prover.meter.get(Limit::UnrolledIterations));
        let width =
            slice.parameters.iter().filter_map(|&parameter| self.values.function.width(parameter)).max()?;
        for number in 0..=most {
            slice.parameters.iter().for_each(|&parameter| _ = self.values.term(view, parameter));
            let tests =
                Test::of_edge(self.values, view, id.edge, Site::at(id.edge.from))?.negated().conjuncts();
            if !tests.get(id.index)?.cond().by_ranges(&self.values.prover.terms)? {
                self.values.prover.meter.note(Limit::UnrolledIterations, number);
                return self.solver(self.entry, id.termination).accept_number(number.into(), width);
            }
            view = self.open(Parameters::After(view));
        }
        self.values.prover.meter.note(Limit::UnrolledIterations, most.saturating_add(1));
        None
    }
}
