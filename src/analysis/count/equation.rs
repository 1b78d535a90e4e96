//! Loops that stay while two values differ, as congruences modulo 2^w, and those that stay while they are equal.

use super::check::{Accepted, Proposal};
use super::solver::{Goal, Solver};
use crate::analysis::summary::Count;
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Width, inverse};
use crate::term::{Args, Term};

impl Solver<'_> {
    /// `for (i = a; i != n; i += s)`, where flags rule out wrapping and the test must fail. The counter cannot step over
    /// `n` and come round again, so `s` divides `n - a`, and the count is their quotient.
    pub(super) fn exact_stride(&mut self, Goal { context, stay, width }: Goal<'_>) -> Option<Accepted> {
        let (Cond::NonZero(gap), termination) = (stay, self.termination) else { return None };
        let line = self.line(gap).filter(|_| termination.is_finite || termination.is_uninterrupted)?;
        if line.fall.as_number().is_some_and(|fall| fall.abs().is_one()) {
            return None;
        }
        let mut proposal = Proposal::new(self.first(context));
        let (distance, stride) = [(-&line.start, -&line.fall), (line.start, line.fall)]
            .into_iter()
            .find(|(_, stride)| self.prover.proves(proposal.context, &Cond::AtLeastZero(stride.clone())))?;
        if !termination.is_finite {
            self.require(&mut proposal, Cond::positive(&stride));
        }
        let first = self.prover.facts.add(proposal.context, Cond::fits(&distance, width, Unsigned));
        let count = match stride.as_number() {
            Some(_) => self.prover.quotient(first, &distance, &stride, width)?,
            None => {
                let stride = self.prover.natural(first, &stride, width);
                let stride = stride.filter(|&stride| self.prover.terms.width(stride) == width)?;
                let distance = distance.to_term(&mut self.prover.terms, width)?;
                let count = self.prover.terms.udiv(distance, stride);
                // With a stride of zero the distance is zero too, and so is the count.
                self.prover.with_safe_divisors(first, count)
            }
        };
        proposal.context = first;
        self.accept(proposal, Count::At(count))
    }

    /// The first iteration in which a recurrence is zero modulo 2^w.
    pub(super) fn modular_equation(&mut self, Goal { context, stay, width }: Goal<'_>) -> Option<Accepted> {
        let (Cond::NonZero(gap), true) = (stay, self.is_computable(stay)) else { return None };
        let mut proposal = Proposal::new(self.first(context));
        let width = self.narrowest(&mut proposal, gap, width)?;
        let count = match self.operands(context, gap, width)?[..] {
            [_] if proposal.assumes_anything() => return None,
            [start] => {
                let stay = &Cond::NonZero(Poly::read(&self.prover.terms, Unsigned, start));
                return self.at_once_or_never(Goal { context, stay, width }, self.termination.is_finite);
            }
            [start, step] => match self.prover.terms.value(step) {
                Some(_) => self.congruence(&mut proposal, start, step),
                None => Some(self.symbolic_stride(&mut proposal, start, step)),
            },
            ref operands => self.least_root(operands)?,
        };
        match count {
            Some(count) => self.accept(proposal, Count::At(count)),
            None => self.never(),
        }
    }

    /// The gap modulo 2^`width`, as a recurrence.
    fn operands(&mut self, context: Context, gap: &Poly, width: Width) -> Option<Args> {
        let term = gap.to_term(&mut self.prover.terms, width)?;
        let term = self.prover.simplify(context, term);
        self.prover.terms.as_recurrence(term, self.of)
    }

    /// The width of what changes in `gap`, at which it is zero just if it is zero outright.
    fn narrowest(&mut self, proposal: &mut Proposal, gap: &Poly, width: Width) -> Option<Width> {
        let terms = &self.prover.terms;
        let changing: Vec<Atom> = gap.atoms().filter(|atom| !atom.is_invariant(terms, self.of)).collect();
        let narrow =
            changing.iter().filter_map(|atom| Some(terms.width(atom.term()?))).min().unwrap_or(width);
        let is_small = |end: &Option<Int>| end.as_ref().is_some_and(|end| end.abs() < narrow.modulus());
        if narrow >= width || gap.extent(terms).iter().all(is_small) {
            return Some(narrow.min(width));
        }
        let [atom @ Atom::Read(sign, _)] = changing[..] else { return None };
        let (rest, slope) = gap.split(atom)?;
        let target = (-&rest).scaled(slope.as_number().filter(|slope| slope.abs().is_one())?);
        let is_in_reach = Cond::fits(&target, narrow, sign);
        match self.termination.is_finite {
            true => proposal.context = self.prover.facts.add(proposal.context, is_in_reach),
            false => self.require(proposal, is_in_reach),
        }
        Some(narrow)
    }

    /// The least `i` with `start + step * i = 0`, or none if there can be none. With `|step| = 2^k * odd`, there is one
    /// just if 2^k divides the start.
    fn congruence(&mut self, proposal: &mut Proposal, start: Term, step: Term) -> Option<Term> {
        let terms = &mut self.prover.terms;
        let (width, step) = (terms.width(start), terms.read(Signed, step)?);
        let (distance, twos) =
            (terms.scale(if step.is_negative() { 1 } else { -1 }, start), step.trailing_zeros()?);
        if let Some(low) = Width::new(twos).filter(|_| !self.termination.is_finite) {
            let low = terms.cast(Unsigned, distance, low);
            let low = self.prover.simplify(proposal.context, low);
            let divides = Cond::Zero(Poly::read(&self.prover.terms, Unsigned, low));
            if !proposal.assumes_anything() && self.prover.excludes(proposal.context, &divides) {
                return None;
            }
            self.require(proposal, divides);
        }
        let scaled = self.prover.terms.scale(inverse(&(step.abs() >> twos), width), distance);
        Some(self.prover.terms.divide(scaled, Int::pow2(twos)))
    }

    fn symbolic_stride(&mut self, proposal: &mut Proposal, start: Term, step: Term) -> Term {
        let terms = &mut self.prover.terms;
        let (distance, back) = (terms.scale(-1, start), terms.scale(-1, step));
        let is_one = |term| Cond::Zero(Poly::read(terms, Unsigned, term).offset(-1));
        let is_unit = Cond::Any(vec![is_one(step), is_one(back)]);
        if self.prover.proves(proposal.context, &is_unit) {
            return self.prover.terms.mul(distance, step);
        }
        let terms = &mut self.prover.terms;
        let (distance, stride) =
            if terms.cost(back) < terms.cost(step) { (start, back) } else { (distance, step) };
        let (remainder, count) = (terms.remainder(distance, stride), terms.udiv(distance, stride));
        let [stride, remainder] = [stride, remainder].map(|term| Poly::read(terms, Unsigned, term));
        self.require(proposal, Cond::All(vec![Cond::positive(&stride), Cond::Zero(remainder)]));
        count
    }

    /// Two values that move apart are equal in the first iteration at most.
    pub(super) fn while_equal(&mut self, Goal { context, stay, width }: Goal<'_>) -> Option<Accepted> {
        let (Cond::Zero(gap), true) = (stay, self.is_computable(stay)) else { return None };
        let [start, step, ..] = self.operands(context, gap, width)?[..] else { return None };
        let mut proposal = Proposal::new(self.first(context));
        self.require(&mut proposal, Cond::positive(&Poly::read(&self.prover.terms, Unsigned, step)));
        let terms = &mut self.prover.terms;
        let zero = terms.constant(width, 0);
        let stays = terms.compare(Predicate::Eq, start, zero);
        let count = terms.cast(Unsigned, stays, width);
        self.accept(proposal, Count::At(count))
    }
}
