//! Counters that are recurrences only after some first iterations, or only at every n-th one.
//!
//! From iteration `peel` on, `period` iterations are taken as one. Each parameter's step is guessed from the first such
//! group, and checked by induction. A counter whose step is clamped is regular only in the iterations that pass the
//! test, so for it the test is solved one iteration ahead.

use super::check::{Accepted, Proposal};
use super::solver::{Solver, Termination};
use super::{Counter, Slice, TestId};
use crate::analysis::facts::Test;
use crate::analysis::summary::Count;
use crate::analysis::values::{Parameters, Place, View};
use crate::expr::Op;
use crate::ir::Value;
use crate::limits::fixed::analysis::MOST_GROWTH;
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

impl Counter<'_, '_> {
    pub(super) fn reindex(&mut self, id: TestId, slice: &Slice, stay: &Test) -> Option<Accepted> {
        // An inner loop's count may name this loop's iteration number, which here would mean that of a group.
        if self.values.cfg[self.of].children.iter().any(|&inner| self.values.is_counted(inner)) {
            return None;
        }
        // Each iteration that is looked at would count that inner loop again.
        let (function, cfg) = (self.values.function, self.values.cfg);
        let is_inner_counter = |&value: &Value| {
            function[value].block.is_some_and(|block| {
                function.is_parameter_of(value, block) && cfg.loop_headed_by(block).is_some()
            })
        };
        if slice.instructions.iter().any(is_inner_counter) {
            return None;
        }
        let plain = self.open(Parameters::Recurrences);
        let is_regular = slice.parameters.iter().all(|&parameter| {
            let term = self.values.term(plain, parameter);
            term.is_some_and(|term| self.values.prover.terms.as_recurrence(term, self.of.into()).is_some())
        });
        if is_regular && !self.has_clamp(&stay.cond()) {
            return None;
        }
        let first = self.open(Parameters::First);
        let early = self.iterations(slice, first, if is_regular { 1 } else { 4 });
        let regular = REGULAR.map(|(peel, period)| Shape { peel, period, looks_ahead: false });
        (regular.into_iter().filter(|_| !is_regular).chain([AHEAD]))
            .filter(|shape| shape.peel + shape.period < early.len())
            .find_map(|shape| self.regrouped(id, slice, &early, shape))
    }

    /// Whether `cond` has a minimum or a maximum that changes in the loop.
    fn has_clamp(&self, cond: &Cond) -> bool {
        let (terms, mut found) = (&self.values.prover.terms, false);
        for term in cond.terms() {
            terms.walk(term, |part| {
                found |= matches!(terms.op(part), Some(Op::Min(_) | Op::Max(_) | Op::UMinSeq))
                    && !terms.is_invariant(part, self.of.into())
            });
        }
        found
    }

    /// The facts at the header of the iteration that `view` describes; or, looking ahead, once it has passed the test.
    fn reached(&mut self, id: TestId, view: View, shape: Shape) -> Option<Context> {
        if !shape.looks_ahead {
            return Some(self.values.facts(view, Place::Start(self.values.cfg[self.of].header)));
        }
        let (context, stay) = self.stay_test(view, id)?;
        Some(self.values.prover.facts.add(context, stay.when(true)))
    }

    /// `view` and the `count` iterations after it, or fewer if the parameters' terms grow too large to be regular.
    fn iterations(&mut self, slice: &Slice, view: View, count: usize) -> Vec<View> {
        let mut views: Vec<View> = Vec::new();
        let mut first = None;
        while views.len() <= count {
            let next = views.last().map_or(view, |&last| self.open(Parameters::After(last)));
            let size = |&parameter: &_| {
                self.values
                    .term(next, parameter)
                    .map_or(usize::MAX, |term| self.values.prover.terms.size(term))
            };
            let total = slice.parameters.iter().map(size).fold(0, usize::saturating_add);
            if total > first.get_or_insert(total).saturating_add(MOST_GROWTH * slice.parameters.len()) {
                break;
            }
            views.push(next);
        }
        views
    }

    fn regrouped(&mut self, id: TestId, slice: &Slice, early: &[View], shape: Shape) -> Option<Accepted> {
        let (Shape { peel, period, .. }, ahead) = (shape, usize::from(shape.looks_ahead));
        let (of, before) = (self.of, peel.checked_sub(1).map(|last| early[last]));
        let entry = self.values.facts(early[peel + ahead], Place::Start(self.values.cfg[of].header));
        let passed = self.reached(id, early[peel + period], shape)?;
        let (mut guesses, mut steps) = (Vec::new(), Args::new());
        for &parameter in &slice.parameters {
            let (start, later) = (
                self.values.term(early[peel], parameter)?,
                self.values.term(early[peel + period], parameter)?,
            );
            let step = self.values.prover.terms.sub(later, start);
            let step = self.values.prover.simplify(passed, step);
            if [start, step].iter().any(|&term| !self.values.prover.terms.is_invariant(term, of.into())) {
                return None;
            }
            guesses.push((parameter, self.values.prover.terms.addrec(of.into(), &[start, step])));
            steps.push(step);
        }
        let group = self.open(Parameters::Given(guesses.clone(), before));
        let group = Some(self.iterations(slice, group, period)).filter(|group| group.len() > period)?;
        let latch = self.reached(id, group[period], shape)?;
        for ((parameter, guess), step) in guesses.into_iter().zip(steps) {
            let (found, expected) =
                (self.values.term(group[period], parameter)?, self.values.prover.terms.add(guess, step));
            let error = self.values.prover.terms.sub(found, expected);
            let error = self.values.prover.simplify(latch, error);
            if !self
                .values
                .prover
                .proves(latch, &Cond::Zero(Poly::read(&self.values.prover.terms, Unsigned, error)))
            {
                return None;
            }
        }

        let (mut counts, mut proposal) = (Vec::new(), Proposal::new(self.entry));
        let termination = if period == 1 { id.termination } else { Termination::default() };
        for (phase, &view) in group[ahead..ahead + period].iter().enumerate() {
            let (context, stay) = self.stay_test(view, id)?;
            let found = Solver { entry, ..self.solver(latch, termination) }.solve(context, &stay)?;
            if !found.is_never(&self.values.prover.terms) {
                counts.push((phase, proposal.adopt(found).term()?));
            }
        }
        let mut count = self.interleaved(&counts, peel + ahead, period)?;
        for &view in early[..peel + ahead].iter().rev() {
            let (context, stay) = self.stay_test(view, id)?;
            let stays = self.values.prover.test_term(context, &stay.cond())?;
            let more = self.values.prover.terms.offset(count, 1);
            count = self.values.prover.terms.only_if(stays, more);
        }
        self.solver(latch, termination).accept(proposal, Count::At(count))
    }

    /// The least of `period * count + phase`, at a width that has room for `peel` more.
    fn interleaved(&mut self, counts: &[(usize, Term)], peel: usize, period: usize) -> Option<Term> {
        let terms = &mut self.values.prover.terms;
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
