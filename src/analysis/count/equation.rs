//! Loops that stay while two values differ, as congruences modulo 2^w, and those that stay while they are equal.

use super::solver::{Solved, Solver};
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Width, inverse};
use crate::term::{Args, Term};

impl Solver<'_> {
    pub(super) fn until_equal(&mut self, context: Context, gap: &Poly, width: Width) -> Option<Solved> {
        let (mut first, mut assumed) = (self.first(context), Vec::new());
        if let Some(solved) = self.without_wrapping(first, gap, width) {
            return Some(solved);
        }
        let width = self.narrowest(&mut first, gap, width, &mut assumed)?;
        let count = match self.operands(context, gap, width)?[..] {
            [start] => {
                let stays = Cond::NonZero(Poly::read(&self.prover.terms, Unsigned, start));
                return assumed
                    .is_empty()
                    .then(|| self.unchanging(context, &stays, width, self.ending.is_finite))?;
            }
            [start, step] => match self.prover.terms.value(step) {
                Some(_) => self.congruence(&mut first, start, step, &mut assumed),
                None => Some(self.symbolic_stride(&mut first, start, step, &mut assumed)),
            },
            ref operands => self.least_root(operands)?,
        };
        if !assumed.is_empty() && self.prover.excludes(first, &Cond::All(assumed.clone())) {
            return None;
        }
        Some(match count {
            Some(count) => Solved::at(self.prover.simplify(first, count), assumed),
            None => Solved::never(&mut self.prover.terms),
        })
    }

    /// The gap modulo 2^`width`, as a recurrence.
    fn operands(&mut self, context: Context, gap: &Poly, width: Width) -> Option<Args> {
        let term = gap.to_term(&mut self.prover.terms, width)?;
        let term = self.prover.simplify(context, term);
        self.prover.terms.as_recurrence(term, self.of)
    }

    /// Where flags rule out wrapping and the test must fail, the stride divides the distance.
    fn without_wrapping(&mut self, mut first: Context, gap: &Poly, width: Width) -> Option<Solved> {
        let (start, slope) = gap.split(Atom::Iteration(self.of))?;
        let is_known = |poly: &Poly| poly.is_invariant(&self.prover.terms, self.of);
        let is_unit = slope.as_number().is_some_and(|slope| slope.abs().is_one());
        if !is_known(&start)
            || !is_known(&slope)
            || is_unit
            || !(self.ending.is_finite || self.ending.is_uninterrupted)
        {
            return None;
        }
        let mut directions = [(-&start, slope.clone()), (start, -&slope)].into_iter();
        let (distance, stride) =
            directions.find(|(_, stride)| self.prover.proves(first, &Cond::AtLeastZero(stride.clone())))?;
        let mut assumed = Vec::new();
        if !self.ending.is_finite {
            self.require(&mut first, Cond::positive(&stride), &mut assumed);
        }
        first = self.prover.facts.add(first, Cond::fits(&distance, width, Unsigned));
        let count = match stride.as_number() {
            Some(_) => self.prover.quotient(first, &distance, &stride, width)?,
            None => {
                let stride = self
                    .prover
                    .natural(first, &stride, width)
                    .filter(|&stride| self.prover.terms.width(stride) == width)?;
                let distance = distance.to_term(&mut self.prover.terms, width)?;
                let count = self.prover.terms.udiv(distance, stride);
                // With a stride of zero the distance is zero too, and so is the count.
                self.prover.shielded(first, count)
            }
        };
        Some(Solved::at(self.prover.simplify(first, count), assumed))
    }

    /// The width of what changes in `gap`, at which it is zero just if it is zero outright.
    fn narrowest(
        &mut self,
        first: &mut Context,
        gap: &Poly,
        width: Width,
        assumed: &mut Vec<Cond>,
    ) -> Option<Width> {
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
        match self.ending.is_finite {
            true => *first = self.prover.facts.add(*first, is_in_reach),
            false => self.require(first, is_in_reach, assumed),
        }
        Some(narrow)
    }

    /// The least `i` with `start + step * i = 0`, or none if there can be none. With `|step| = 2^k * odd`, there is one
    /// just if 2^k divides the start.
    fn congruence(
        &mut self,
        first: &mut Context,
        start: Term,
        step: Term,
        assumed: &mut Vec<Cond>,
    ) -> Option<Term> {
        let terms = &mut self.prover.terms;
        let (width, step) = (terms.width(start), terms.read(Signed, step)?);
        let (distance, twos) =
            (terms.scale(if step.is_negative() { 1 } else { -1 }, start), step.trailing_zeros()?);
        if let Some(low) = Width::new(twos).filter(|_| !self.ending.is_finite) {
            let low = terms.cast(Unsigned, distance, low);
            let low = self.prover.simplify(*first, low);
            let divides = Cond::Zero(Poly::read(&self.prover.terms, Unsigned, low));
            if self.prover.excludes(*first, &divides) && assumed.is_empty() {
                return None;
            }
            self.require(first, divides, assumed);
        }
        let scaled = self.prover.terms.scale(inverse(&(step.abs() >> twos), width), distance);
        Some(self.prover.terms.divide(scaled, Int::pow2(twos)))
    }

    fn symbolic_stride(
        &mut self,
        first: &mut Context,
        start: Term,
        step: Term,
        assumed: &mut Vec<Cond>,
    ) -> Term {
        let terms = &mut self.prover.terms;
        let (distance, back) = (terms.scale(-1, start), terms.scale(-1, step));
        let is_one = |term| Cond::Zero(Poly::read(terms, Unsigned, term).offset(-1));
        let is_unit = Cond::Any(vec![is_one(step), is_one(back)]);
        if self.prover.proves(*first, &is_unit) {
            return self.prover.terms.mul(distance, step);
        }
        let terms = &mut self.prover.terms;
        let (distance, stride) =
            if terms.cost(back) < terms.cost(step) { (start, back) } else { (distance, step) };
        let (remainder, count) = (terms.remainder(distance, stride), terms.udiv(distance, stride));
        let [stride, remainder] = [stride, remainder].map(|term| Poly::read(terms, Unsigned, term));
        self.require(first, Cond::All(vec![Cond::positive(&stride), Cond::Zero(remainder)]), assumed);
        count
    }

    /// Two values that move apart are equal in the first iteration at most.
    pub(super) fn while_equal(&mut self, context: Context, gap: &Poly, width: Width) -> Option<Solved> {
        let [start, step, ..] = self.operands(context, gap, width)?[..] else { return None };
        let (mut first, mut assumed) = (self.first(context), Vec::new());
        self.require(
            &mut first,
            Cond::positive(&Poly::read(&self.prover.terms, Unsigned, step)),
            &mut assumed,
        );
        let terms = &mut self.prover.terms;
        let zero = terms.constant(width, 0);
        let stays = terms.compare(Predicate::Eq, start, zero);
        let count = terms.cast(Unsigned, stays, width);
        Some(Solved::at(self.prover.simplify(first, count), assumed))
    }
}
