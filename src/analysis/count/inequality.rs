//! Loops that stay while `gap >= 0`. This one routine serves `<`, `<=`, `>` and `>=`, signed and unsigned, with one
//! moving end or two.
//!
//! If the gap is `start - fall * i` for as long as it matters, the count is `floor(start / fall) + 1`, or 0.

use super::induction::Tracked;
use super::solver::{Solved, Solver};
use crate::expr::Op;
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Width};
use crate::term::Head;

/// `start - fall * i`.
struct Line {
    start: Poly,
    fall: Poly,
}

impl Solver<'_> {
    pub(super) fn inequality(&mut self, context: Context, gap: &Poly, width: Width) -> Option<Solved> {
        let terms = &self.prover.terms;
        let gap = self.prover.without_quotient(gap, |term| !terms.is_invariant(term, self.of));
        let tracked = self.track(&gap, false);
        let Some(line) = self.line(&tracked.poly) else {
            // There is no count, but a counter that does not wrap still bounds it.
            self.open_duties(context, &tracked, None);
            return None;
        };
        let first = self.first(context);
        if self.prover.proves(first, &Cond::positive(&line.fall)) {
            return self.closing(context, &gap, &tracked, &line, None, width);
        }
        if !self.prover.excludes(first, &Cond::positive(&line.fall)) {
            return self.closing(context, &gap, &tracked, &line, Some(Cond::positive(&line.fall)), width);
        }
        Solved::better(self.receding(context, &gap, &tracked, &line, width), || {
            let tracked = self.track(&gap, true);
            let line = self
                .line(&tracked.poly)
                .filter(|line| line.fall.as_number().is_some_and(Int::is_positive))?;
            self.closing(context, &gap, &tracked, &line, None, width)
        })
    }

    fn line(&self, poly: &Poly) -> Option<Line> {
        let (start, slope) = poly.split(Atom::Iteration(self.of))?;
        let is_known = |poly: &Poly| poly.is_invariant(&self.prover.terms, self.of);
        (is_known(&start) && is_known(&slope)).then(|| Line { start, fall: -&slope })
    }

    /// The step of the one recurrence that `gap` reads, if nothing else in it changes.
    fn sole_step(&self, gap: &Poly, tracked: &Tracked) -> Option<Poly> {
        let [(atom, line)] = &tracked.lines[..] else { return None };
        let is_alone =
            gap.atoms().all(|other| other == *atom || other.is_invariant(&self.prover.terms, self.of));
        let is_recurrence = matches!(self.prover.terms.head(atom.term()?), Head::AddRec(_));
        self.line(line).filter(|_| is_alone && is_recurrence).map(|line| -&line.fall)
    }

    /// The gap falls, or does so if `advances` holds.
    fn closing(
        &mut self,
        context: Context,
        gap: &Poly,
        tracked: &Tracked,
        line: &Line,
        advances: Option<Cond>,
        width: Width,
    ) -> Option<Solved> {
        let mut open = self.open_duties(context, tracked, advances.as_ref());
        let step = self.sole_step(gap, tracked);
        // After a wrap, a step of a power of two goes through the same values again, which all stayed.
        if self.ending.is_finite
            && step.as_ref().and_then(Poly::as_number).is_some_and(|step| step.abs().exact_log2().is_some())
            && advances.is_none()
        {
            open.clear();
        }
        let (mut first, mut assumed, mut fall) = (self.first(context), Vec::new(), line.fall.clone());
        if let Some(advances) = advances {
            let cannot_wrap = tracked.duties.is_empty();
            let stands_still = open.is_empty()
                && step.is_some()
                && self.prover.proves(first, &Cond::AtLeastZero(fall.clone()));
            // A gap that does not fall never ends the loop, so then it was negative from the start and any divisor serves.
            let is_moot = self.ending.is_finite && (cannot_wrap || stands_still);
            let raised = (is_moot || self.ending.is_uninterrupted && cannot_wrap)
                .then(|| self.at_least_one(first, &fall, width))
                .flatten();
            match raised {
                Some(raised) => {
                    if !is_moot {
                        self.require(&mut first, Cond::NonZero(fall), &mut assumed);
                    }
                    fall = raised;
                }
                None => self.require(&mut first, advances, &mut assumed),
            }
        }
        for duty in &open {
            let duty = self.line(duty)?;
            self.require(&mut first, Cond::AtLeastZero(duty.start.clone()), &mut assumed);
            if !self.prover.excludes(first, &Cond::positive(&duty.fall)) {
                self.require(&mut first, Cond::positive(&duty.fall), &mut assumed);
                let last = self.last_iteration(first, &duty, width)?;
                self.require(&mut first, Cond::below(&line.start, &line.fall.times(&last)), &mut assumed);
            }
        }
        if !assumed.is_empty() && self.prover.excludes(first, &Cond::AtLeastZero(line.start.clone())) {
            return None;
        }
        let count = self.prover.quotient(first, &(&line.start + &line.fall), &fall, width)?;
        Some(Solved::at(self.prover.simplify(first, count), assumed))
    }

    /// `max(value, 1)`.
    fn at_least_one(&mut self, context: Context, value: &Poly, width: Width) -> Option<Poly> {
        let sign = [Unsigned, Signed]
            .into_iter()
            .find(|&sign| self.prover.proves(context, &Cond::fits(value, width, sign)))?;
        let terms = &mut self.prover.terms;
        let (value, one) = (value.to_term(terms, width)?, terms.constant(width, 1));
        let raised = width.holds(sign, &Int::ONE).then(|| terms.binary(Op::Max(sign), value, one))?;
        Some(Poly::read(terms, sign, raised))
    }

    /// The last iteration at which a line that starts at zero or above, and falls, is not negative.
    fn last_iteration(&mut self, context: Context, line: &Line, width: Width) -> Option<Poly> {
        if line.fall.as_number().is_some_and(Int::is_one) {
            return Some(line.start.clone());
        }
        let last = self.prover.quotient(context, &line.start, &line.fall, width)?;
        Some(Poly::read(&self.prover.terms, Unsigned, last))
    }

    /// The gap does not fall, so only a wrap can end the loop after the first iteration.
    fn receding(
        &mut self,
        context: Context,
        gap: &Poly,
        tracked: &Tracked,
        line: &Line,
        width: Width,
    ) -> Option<Solved> {
        let (open, stays) = (self.open_duties(context, tracked, None), Cond::AtLeastZero(line.start.clone()));
        let first = self.first(context);
        // The line says nothing of the first iteration if a value starts out of its range.
        let starts_on_line = Cond::All(open.iter().cloned().map(Cond::AtLeastZero).collect());
        if open.is_empty()
            || self.prover.excludes(first, &stays) && self.prover.proves(first, &starts_on_line)
        {
            let overflows =
                self.ending.is_uninterrupted && self.prover.proves(first, &Cond::NonZero(line.fall.clone()));
            return self.unchanging(context, &stays, width, self.ending.is_finite || overflows);
        }
        let (step, [duty]) = (self.sole_step(gap, tracked)?.as_number()?.clone(), &open[..]) else {
            return None;
        };
        let (atom, value) = &tracked.lines[0];
        let (mut running, mut assumed) = (self.prover.facts.add(first, stays.clone()), Vec::new());
        let count = self.last_iteration(running, &self.line(duty)?, width)?.offset(1);
        let turn = self.prover.terms.width(atom.term()?).modulus() * if step.is_negative() { 1 } else { -1 };
        let wrapped = (&self.line(value)?.start + &count.scaled(&step)).offset(turn);
        let after = gap.substitute(|other| (other == *atom).then(|| wrapped.clone()));
        let ends = Cond::AtLeastZero(after).negated();
        if self.prover.excludes(running, &ends) {
            return None;
        }
        self.require(&mut running, ends, &mut assumed);
        let (count, stays) =
            (self.prover.natural(running, &count, width)?, self.prover.test_term(first, &stays)?);
        let count = self.prover.simplify(running, count);
        let count = self.prover.terms.only_if(stays, count);
        Some(Solved::at(self.prover.simplify(first, count), assumed))
    }
}
