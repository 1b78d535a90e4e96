//! Counters that are recurrences only after some first iterations, or only at every n-th one.
//!
//! From iteration `peel` on, `period` iterations are taken as one. Each parameter's step is guessed from the first such
//! group, and checked by induction. A counter whose step is clamped is regular only in the iterations that pass the
//! test, so for it the test is solved one iteration ahead.

use super::solver::{Count, Ending, Solved, Solver};
use super::{Place, Slice};
use crate::analysis::evolution::{Evolution, Parameters, Scope, Test};
use crate::expr::Op;
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Width};
use crate::term::{Args, Term};

#[derive(Clone, Copy)]
struct Shape {
    peel: usize,
    period: usize,
    looks_ahead: bool,
}

/// The peels and periods that are tried.
const REGULAR: [(usize, usize); 7] = [(0, 1), (1, 1), (0, 2), (2, 1), (0, 3), (0, 4), (1, 2)];
const AHEAD: Shape = Shape { peel: 0, period: 1, looks_ahead: true };

/// How many nodes a parameter's term may gain over its first.
const MOST_GROWTH: usize = 12;

impl Evolution<'_> {
    pub(super) fn reindex(&mut self, place: Place, slice: &Slice, stay: &Test) -> Option<Solved> {
        // An inner loop's count may name this loop's iteration number, which here would mean that of a group.
        if self.around_published.contains(&place.of) {
            return None;
        }
        let plain = self.open(place.parent, place.of, Parameters::Evolved);
        let is_recurrence = |this: &mut Self, parameter| {
            this.term(plain, parameter)
                .is_some_and(|term| this.prover.terms.as_recurrence(term, place.of.into()).is_some())
        };
        let is_regular = slice.parameters.iter().all(|&parameter| is_recurrence(self, parameter));
        if is_regular && !self.has_clamp(place, &stay.cond()) {
            return None;
        }
        let first = self.open(place.parent, place.of, Parameters::First);
        let early = self.iterations(place, slice, first, if is_regular { 1 } else { 4 });
        let regular = REGULAR.map(|(peel, period)| Shape { peel, period, looks_ahead: false });
        (regular.into_iter().filter(|_| !is_regular).chain([AHEAD]))
            .filter(|shape| shape.peel + shape.period < early.len())
            .find_map(|shape| self.regrouped(place, slice, &early, shape))
    }

    /// Whether `cond` has a minimum or a maximum that changes in the loop.
    fn has_clamp(&self, place: Place, cond: &Cond) -> bool {
        let (terms, mut found) = (&self.prover.terms, false);
        for term in cond.atoms().into_iter().filter_map(|atom| atom.term()) {
            terms.walk(term, |part| {
                found |= matches!(terms.op(part), Some(Op::Min(_) | Op::Max(_) | Op::UMinSeq))
                    && !terms.is_invariant(part, place.of.into())
            });
        }
        found
    }

    /// The facts at the header of the iteration that `scope` describes; or, looking ahead, once it has passed the test.
    fn reached(&mut self, place: Place, scope: Scope, shape: Shape) -> Option<Context> {
        if !shape.looks_ahead {
            return Some(self.context(scope, self.cfg[place.of].header));
        }
        let (context, stay) = self.stay_test(scope, place)?;
        Some(self.prover.facts.add(context, stay.when(true)))
    }

    /// `scope` and the `count` iterations after it, or fewer if the parameters' terms grow too large to be regular.
    fn iterations(&mut self, place: Place, slice: &Slice, scope: Scope, count: usize) -> Vec<Scope> {
        let mut scopes: Vec<Scope> = Vec::new();
        let mut first = None;
        while scopes.len() <= count {
            let next = scopes
                .last()
                .map_or(scope, |&last| self.open(place.parent, place.of, Parameters::After(last)));
            let size = |&parameter: &_| {
                self.term(next, parameter).map_or(usize::MAX, |term| self.prover.terms.size(term))
            };
            let total = slice.parameters.iter().map(size).fold(0, usize::saturating_add);
            if total > first.get_or_insert(total).saturating_add(MOST_GROWTH * slice.parameters.len()) {
                break;
            }
            scopes.push(next);
        }
        scopes
    }

    fn regrouped(&mut self, place: Place, slice: &Slice, early: &[Scope], shape: Shape) -> Option<Solved> {
        let (Shape { peel, period, .. }, ahead) = (shape, usize::from(shape.looks_ahead));
        let (of, before) = (place.of, peel.checked_sub(1).map(|last| early[last]));
        let entry = self.context(early[peel + ahead], self.cfg[of].header);
        let passed = self.reached(place, early[peel + period], shape)?;
        let (mut guesses, mut steps) = (Vec::new(), Args::new());
        for &parameter in &slice.parameters {
            let (start, later) =
                (self.term(early[peel], parameter)?, self.term(early[peel + period], parameter)?);
            let step = self.prover.terms.sub(later, start);
            let step = self.prover.simplify(passed, step);
            if [start, step].iter().any(|&term| !self.prover.terms.is_invariant(term, of.into())) {
                return None;
            }
            guesses.push((parameter, self.prover.terms.addrec(of.into(), &[start, step])));
            steps.push(step);
        }
        let group = self.open(place.parent, of, Parameters::Given(guesses.clone(), before));
        let group =
            Some(self.iterations(place, slice, group, period)).filter(|group| group.len() > period)?;
        let latch = self.reached(place, group[period], shape)?;
        for ((parameter, guess), step) in guesses.into_iter().zip(steps) {
            let (found, expected) =
                (self.term(group[period], parameter)?, self.prover.terms.add(guess, step));
            let error = self.prover.terms.sub(found, expected);
            let error = self.prover.simplify(latch, error);
            if !self.prover.proves(latch, &Cond::Zero(Poly::read(&self.prover.terms, Unsigned, error))) {
                return None;
            }
        }

        let (mut counts, mut assumptions) = (Vec::new(), Vec::new());
        let ending = if period == 1 { place.ending } else { Ending::default() };
        for (phase, &scope) in group[ahead..ahead + period].iter().enumerate() {
            let (context, stay) = self.stay_test(scope, place)?;
            let solved =
                Solver::new(&mut self.prover, of.into(), entry, latch, ending).solve(context, &stay)?;
            match solved.count {
                Count::At(count) => counts.push((phase, count)),
                Count::Unless(_) if solved.is_never(&self.prover.terms) => {}
                Count::Unless(_) => return None,
            }
            assumptions.extend(solved.assumptions);
        }
        let mut count = self.interleaved(&counts, peel + ahead, period)?;
        for &scope in early[..peel + ahead].iter().rev() {
            let (context, stay) = self.stay_test(scope, place)?;
            let stays = self.prover.test_term(context, &stay.cond())?;
            let more = self.prover.terms.offset(count, 1);
            count = self.prover.terms.only_if(stays, more);
        }
        let entry = self.entry_context(place.parent, of);
        let count = self.prover.simplify(entry, count);
        let count = self.prover.shielded(entry, count);
        self.prover.terms.is_invariant(count, of.into()).then(|| Solved::at(count, assumptions))
    }

    /// The least of `period * count + phase`, at a width that has room for `peel` more.
    fn interleaved(&mut self, counts: &[(usize, Term)], peel: usize, period: usize) -> Option<Term> {
        let terms = &mut self.prover.terms;
        let needed = |&(phase, count): &(usize, Term)| {
            let bits =
                (terms.range(Unsigned, count).hi * Int::from(period) + Int::from(phase + peel)).bit_len();
            if bits > terms.width(count).bits() { Width::usual(bits) } else { terms.width(count) }
        };
        let width = counts.iter().map(needed).max()?;
        let each = counts.iter().map(|&(phase, count)| {
            let count = terms.cast(Unsigned, count, width);
            terms.linear(width, phase.into(), &[(period.into(), count)])
        });
        let each: Args = each.collect();
        Some(terms.apply(Op::Min(Unsigned), width, &each))
    }
}
