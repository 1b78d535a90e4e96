//! Loops that stay while `gap >= 0`. These routines serve `<`, `<=`, `>` and `>=`, signed and unsigned, with one moving
//! end or two.
//!
//! # Why the count is right
//!
//! ```c
//! for (uint8_t x = a; x < n; x += s) ...
//! ```
//!
//! The gap is `n - 1 - x`. In iteration `i`, `x` is congruent modulo 2^8 to the *line* `a + s*i`, so the two are equal
//! whenever the line is in the type's range. That is the *no-wrap obligation*, `255 - a - s*i >= 0`. While it holds, the
//! gap is the line `start - fall*i`, with `start = n - 1 - a` and `fall = s`. If `fall` is positive, that line is first
//! negative at `c = max(0, floor(start / fall) + 1)`.
//!
//! So `c` is the count if the obligation holds in the iterations 0 to `c`; later ones never run. `no_wrap.rs` tries to
//! prove that by induction. Otherwise the obligation, itself a line `room - use*i`, becomes a premise. It holds up to
//! `m = floor(room / use)` if `room >= 0` and `use > 0`, and `c <= m` is the same as `start < fall*m`.
//!
//! `proofs/counting/no-wrap.smt2` has these three steps, for every width.

use super::check::{Accepted, Proposal};
use super::no_wrap::{Line, Linearized};
use super::solver::{Goal, Solver, Termination};
use crate::analysis::summary::Count;
use crate::expr::Op;
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Width};
use crate::term::Head;

impl Solver<'_> {
    fn linearized(&mut self, goal: Goal<'_>, is_forced: bool) -> Option<Linearized> {
        let Cond::AtLeastZero(gap) = goal.stay else { return None };
        Some(self.linearize(self.prover.without_quotient(gap, self.of), is_forced))
    }

    fn may_fall(&mut self, goal: Goal<'_>, line: &Line) -> bool {
        let first = self.first(goal.context);
        !self.prover.excludes(first, &Cond::positive(&line.fall))
    }

    /// The two ends approach each other, or do so for some steps.
    pub(super) fn decreasing_gap(&mut self, goal: Goal<'_>) -> Option<Accepted> {
        let linear = self.linearized(goal, false)?;
        let Some(line) = self.line(&linear.poly) else {
            // There is no count, but a counter that does not wrap still bounds it.
            self.open_obligations(goal.context, &linear, None);
            return None;
        };
        let (first, falls) = (self.first(goal.context), Cond::positive(&line.fall));
        let unproved = (!self.prover.proves(first, &falls)).then_some(falls);
        (unproved.is_none() || self.may_fall(goal, &line))
            .then(|| self.first_negative(goal, &linear, &line, unproved))?
    }

    /// A constant step that seems to lead away from the bound is also a long step towards it: -1 is 255.
    pub(super) fn reversed_step(&mut self, goal: Goal<'_>) -> Option<Accepted> {
        let (plain, linear) = (self.linearized(goal, false)?, self.linearized(goal, true)?);
        let line =
            self.line(&linear.poly).filter(|line| line.fall.as_number().is_some_and(Int::is_positive))?;
        (!self.may_fall(goal, &self.line(&plain.poly)?))
            .then(|| self.first_negative(goal, &linear, &line, None))?
    }

    /// The step of the one recurrence that `gap` reads, if nothing else in it changes.
    fn sole_step(&self, linear: &Linearized) -> Option<Poly> {
        let [(atom, line)] = &linear.lines[..] else { return None };
        let is_alone =
            linear.gap.atoms().all(|other| other == *atom || other.is_invariant(&self.prover.terms, self.of));
        let is_recurrence = matches!(self.prover.terms.head(atom.term()?), Head::AddRec(_));
        self.line(line).filter(|_| is_alone && is_recurrence).map(|line| -&line.fall)
    }

    /// The count `c` above. The gap falls, or does so if `falls` holds.
    fn first_negative(
        &mut self,
        Goal { context, width, .. }: Goal<'_>,
        linear: &Linearized,
        line: &Line,
        falls: Option<Cond>,
    ) -> Option<Accepted> {
        let (mut open, step) =
            (self.open_obligations(context, linear, falls.as_ref()), self.sole_step(linear));
        let Termination { is_finite, is_uninterrupted } = self.termination;
        // A counter that steps by a power of two and wraps goes through the same values again, and they all passed the
        // test. So in a loop that must end, it does not wrap.
        let is_power =
            step.as_ref().and_then(Poly::as_number).is_some_and(|step| step.abs().exact_log2().is_some());
        if is_finite && is_power && falls.is_none() {
            open.clear();
        }
        let (mut proposal, mut fall) = (Proposal::new(self.first(context)), line.fall.clone());
        if is_finite {
            let fails = self.can_fail(linear);
            proposal.context = self.prover.facts.add_all(proposal.context, &fails);
        }
        if let Some(falls) = falls {
            // Take `for (i = a; i < n; i += s)` with `s <= 0`, where `i` stands still or cannot wrap. If the test passes
            // once it passes for ever. So in a loop that must end it fails at once, the dividend is not positive, and
            // any positive divisor gives the count 0. Without that promise, a negative `s` still ends in overflow.
            let cannot_wrap = linear.obligations.is_empty();
            let stands_still = open.is_empty()
                && step.is_some()
                && self.prover.proves(proposal.context, &Cond::AtLeastZero(fall.clone()));
            let any_step_ends = is_finite && (cannot_wrap || stands_still);
            let raised = (any_step_ends || is_uninterrupted && cannot_wrap)
                .then(|| self.at_least_one(proposal.context, &fall, width))
                .flatten();
            match raised {
                Some(_) if any_step_ends => {}
                Some(_) => self.require(&mut proposal, Cond::NonZero(fall.clone())),
                None => self.require(&mut proposal, falls),
            }
            fall = raised.unwrap_or(fall);
        }
        for obligation in &open {
            let obligation = self.line(obligation)?;
            self.require(&mut proposal, Cond::AtLeastZero(obligation.start.clone()));
            if !self.prover.excludes(proposal.context, &Cond::positive(&obligation.fall)) {
                self.require(&mut proposal, Cond::positive(&obligation.fall));
                let last = self.last_iteration(proposal.context, &obligation, width)?;
                self.require(&mut proposal, Cond::below(&line.start, &line.fall.times(&last)));
            }
        }
        let first = proposal.context;
        if proposal.assumes_anything() && self.prover.excludes(first, &Cond::AtLeastZero(line.start.clone()))
        {
            return None;
        }
        let count = self.prover.quotient(first, &(&line.start + &line.fall), &fall, width)?;
        self.accept(proposal, Count::At(count))
    }

    /// What follows if the test fails at some time: it fails at the worst value of the one recurrence that it reads. So in
    /// `for (i = lo; i <= hi; i++)`, a loop that must end, `hi` is not the greatest value of its type.
    fn can_fail(&self, linear: &Linearized) -> Option<Cond> {
        let (atom @ Atom::Read(sign, term), true) =
            (linear.lines.first()?.0, self.sole_step(linear).is_some())
        else {
            return None;
        };
        let (rest, slope) = linear.gap.split(atom)?;
        let (slope, width) = (slope.as_number()?, self.prover.terms.width(term));
        let worst = if slope.is_negative() { width.greatest(sign) } else { width.least(sign) };
        let fails = Cond::AtLeastZero(rest.offset(slope * &worst)).negated();
        fails.by_ranges(&self.prover.terms).is_none().then_some(fails)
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
    pub(super) fn increasing_gap(&mut self, goal: Goal<'_>) -> Option<Accepted> {
        let (Goal { context, width, .. }, linear) = (goal, self.linearized(goal, false)?);
        let line = self.line(&linear.poly).filter(|line| !self.may_fall(goal, line))?;
        let (open, stays) =
            (self.open_obligations(context, &linear, None), Cond::AtLeastZero(line.start.clone()));
        let first = self.first(context);
        // The line says nothing of the first iteration if a value starts out of its range.
        let starts_on_line = Cond::All(open.iter().cloned().map(Cond::AtLeastZero).collect());
        if open.is_empty()
            || self.prover.excludes(first, &stays) && self.prover.proves(first, &starts_on_line)
        {
            let overflows =
                self.termination.is_uninterrupted && self.prover.proves(first, &Cond::NonZero(line.fall));
            return self
                .at_once_or_never(Goal { stay: &stays, ..goal }, self.termination.is_finite || overflows);
        }
        let (step, [obligation]) = (self.sole_step(&linear)?.as_number()?.clone(), &open[..]) else {
            return None;
        };
        let (atom, value) = &linear.lines[0];
        let mut running = Proposal::new(self.prover.facts.add(first, stays.clone()));
        let count = self.last_iteration(running.context, &self.line(obligation)?, width)?.offset(1);
        let turn = self.prover.terms.width(atom.term()?).modulus() * if step.is_negative() { 1 } else { -1 };
        let wrapped = (&self.line(value)?.start + &count.scaled(&step)).offset(turn);
        let after = linear.gap.substitute(|other| (other == *atom).then(|| wrapped.clone()));
        self.require(&mut running, Cond::AtLeastZero(after).negated());
        let count = self.prover.natural(running.context, &count, width)?;
        let (mut proposal, count) = (Proposal::new(first), self.accept(running, Count::At(count))?);
        let (stays, count) = (self.prover.test_term(first, &stays)?, proposal.adopt(count).term()?);
        let count = self.prover.terms.only_if(stays, count);
        self.accept(proposal, Count::At(count))
    }
}
