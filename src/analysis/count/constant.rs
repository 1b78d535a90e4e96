//! Tests on constants alone: polynomials of any degree, solved exactly through their wraps, and short loops, run.

use super::check::{Accepted, Proposal};
use super::maximum::Bounding;
use super::solver::{Goal, Solver};
use super::{Counter, Slice, TestId};
use crate::analysis::facts::Test;
use crate::analysis::summary::Count;
use crate::analysis::values::{Parameters, Site};
use crate::limits::Limit;
use crate::limits::fixed::analysis::{
    LARGEST_RUN_STATE, MOST_BOUNDED_COUNTS, MOST_THRESHOLDS, WIDEST_POLYNOMIAL,
};
use crate::logic::{Atom, Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Polynomial, Width};
use crate::term::{Args, Head, Term, Terms};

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

    /// The test in each iteration before the first that it cannot pass, if there are at most `most`. This is for the
    /// counters that may get there soon, which those with a fixed step do not.
    fn until_failure(&mut self, id: TestId, slice: &Slice, stay: &Test, most: usize) -> Option<Vec<Cond>> {
        let (terms, cond) = (&self.values.prover.terms, stay.cond());
        let mut is_curved = !cond.terms().all(|term| terms.is_computable(term, self.of.into()));
        cond.terms().for_each(|term| {
            terms.walk(term, |part| {
                is_curved |= *terms.head(part) == Head::AddRec(self.of.into()) && terms.args(part).len() > 2
            })
        });
        cond.for_each_sum(&mut |poly| {
            is_curved |= poly.split(Atom::Iteration(self.of.into())).is_none()
                || poly.terms.iter().any(|(atoms, _)| {
                    atoms.iter().filter(|atom| atom.recurs_in(terms) == Some(self.of.into())).count() > 1
                });
        });
        let (mut view, mut passed) = (is_curved.then(|| self.open(Parameters::First))?, Vec::new());
        let mut seen: Vec<Args> = Vec::new();
        while passed.len() <= most.min(self.values.prover.meter.get(Limit::UnrolledIterations)) {
            let state: Args =
                slice.parameters.iter().map(|&it| self.values.term(view, it)).collect::<Option<_>>()?;
            let terms = &self.values.prover.terms;
            let is_plain = |&term: &Term| {
                terms.size(term) <= LARGEST_RUN_STATE && terms.is_invariant(term, self.of.into())
            };
            if !state.iter().all(is_plain) || seen.contains(&state) {
                return None;
            }
            let tests =
                Test::of_edge(self.values, view, id.edge, Site::at(id.edge.from))?.negated().conjuncts();
            let (test, prover) = (tests.get(id.index)?, &mut self.values.prover);
            if prover.excludes(self.entry, &test.when(true)) {
                return Some(passed);
            }
            passed.push(test.cond());
            seen.push(state);
            view = self.open(Parameters::After(view));
        }
        None
    }

    /// A few known values against a bound, as in `i * i <= n` for a small `n`. If each test implies the one before, the
    /// count is the number of those that pass.
    pub(super) fn thresholds(&mut self, id: TestId, slice: &Slice, stay: &Test) -> Option<Accepted> {
        let tests = self.until_failure(id, slice, stay, MOST_THRESHOLDS)?;
        let width = slice.parameters.iter().filter_map(|&it| self.values.function.width(it)).max()?;
        let (prover, mut passes) = (&mut self.values.prover, Args::new());
        let width = if width.holds(Unsigned, &tests.len().into()) { width } else { Width::usual(8) };
        for (index, test) in tests.iter().enumerate() {
            let is_ordered = index == 0 || prover.proves_given(self.entry, [test], &tests[index - 1]);
            let test = prover.test_term(self.entry, test).filter(|_| is_ordered)?;
            passes.push(prover.terms.cast(Unsigned, test, width));
        }
        let count = prover.terms.sum(width, &passes);
        let entry = self.entry;
        (prover.with_safe_divisors(entry, count) == count)
            .then(|| self.solver(entry, id.termination).accept(Proposal::new(entry), Count::At(count)))?
    }

    /// The first iteration that some test cannot pass. So `x = 2*x + 1` ends up as all ones, which is below no bound.
    pub(super) fn longest_run(&mut self, known: &Bounding<'_>) -> Option<Int> {
        if !known.lacks_measure {
            return None;
        }
        let tests =
            known.tests.iter().flatten().filter(|test| test.is_always_passed && known.symbolic_max.is_none());
        let lengths = tests.take(MOST_BOUNDED_COUNTS).filter_map(|test| {
            let slice = self.slice(&test.stay)?;
            Some(self.until_failure(test.id, &slice, &test.stay, usize::MAX)?.len())
        });
        lengths.min().map(Int::from)
    }
}
