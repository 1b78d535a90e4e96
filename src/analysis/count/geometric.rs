//! Counters that are multiplied or divided by a constant, or lose their lowest set bit. The count is a number of digits.
//!
//! The ratio is guessed from the instructions. The prover confirms it, and matches the test with a standard one.

use super::check::{Accepted, Proposal};
use super::solver::Solver;
use crate::analysis::summary::Count;
use crate::expr::Op as TermOp;
use crate::limits::fixed::analysis::MOST_DIGITS;
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Width};
use crate::term::{Term, Terms};

pub(super) enum Motion {
    Divided(Int),
    Multiplied(Int),
    Cleared,
}

/// A value that changes geometrically, in a view where it is a variable.
pub(super) struct Geometric {
    pub motion: Motion,
    pub variable: Term,
    pub start: Term,
    pub next: Term,
    /// The signs for which a step that wraps makes the next value poison.
    pub cannot_wrap: [bool; 2],
    pub stay: Cond,
    /// The facts at the test.
    pub context: Context,
}

impl Solver<'_> {
    pub(super) fn geometric(&mut self, counter: &Geometric) -> Option<Accepted> {
        match &counter.motion {
            Motion::Divided(ratio) => self.divided(counter, ratio),
            Motion::Multiplied(ratio) => self.multiplied(counter, ratio),
            Motion::Cleared => self.cleared(counter),
        }
    }

    fn read(&self, term: Term) -> Poly {
        Poly::read(&self.prover.terms, Unsigned, term)
    }

    fn becomes(&mut self, latch: Context, next: Term, expected: Term) -> bool {
        let next = self.prover.simplify(latch, next);
        self.prover.proves(latch, &Cond::equal(&self.read(next), &self.read(expected)))
    }

    /// `count`, for a loop that never ends if `start` is zero.
    fn unless_zero(&mut self, start: Term, count: Term) -> Option<Accepted> {
        self.accept_or_endless(Cond::positive(&self.read(start)), count)
    }

    fn divided(&mut self, counter: &Geometric, ratio: &Int) -> Option<Accepted> {
        let width = self.prover.terms.width(counter.variable);
        let natural = |term| Cond::AtLeastZero(Poly::read(&self.prover.terms, Signed, term));
        let [starts_natural, is_natural, stays_natural] =
            [counter.start, counter.variable, counter.next].map(natural);
        let [mut context, mut latch] =
            [counter.context, self.latch].map(|context| self.prover.facts.add(context, is_natural.clone()));
        if !self.prover.proves(self.entry, &starts_natural) || !self.prover.proves(latch, &stays_natural) {
            (context, latch) = (counter.context, self.latch);
        }
        // What shrinks is the value itself, or for a signed one its positive part or its magnitude.
        let measures: [fn(&mut Terms, Term) -> Term; 3] = [
            |_, term| term,
            |terms, term| {
                let zero = terms.constant(terms.width(term), 0);
                terms.binary(TermOp::Max(Signed), term, zero)
            },
            Terms::magnitude,
        ];
        measures.into_iter().find_map(|measure| {
            let [start, now, next] = [counter.start, counter.variable, counter.next]
                .map(|term| measure(&mut self.prover.terms, term));
            let expected = self.prover.terms.divide(now, ratio.clone());
            if !self.becomes(latch, next, expected) {
                return None;
            }
            self.down_to(context, counter, [start, now], ratio).or_else(|| {
                let (terms, halves) = (&mut self.prover.terms, *ratio == Int::from(2));
                let pairs = [(now, start), (expected, terms.divide(start, ratio.clone()))];
                let (_, start) = pairs.into_iter().filter(|_| halves).find(|&(probe, _)| {
                    let low = self.prover.terms.cast(Unsigned, probe, Width::I1);
                    self.prover.are_equivalent(context, &counter.stay, &Cond::Zero(self.read(low)))
                })?;
                let zeros = self.prover.terms.apply(TermOp::Cttz, width, &[start]);
                self.unless_zero(start, zeros)
            })
        })
    }

    /// For a test that is the same as `now >= least`, with a positive `least`.
    fn down_to(
        &mut self,
        context: Context,
        counter: &Geometric,
        [start, now]: [Term; 2],
        ratio: &Int,
    ) -> Option<Accepted> {
        let (terms, now) = (&self.prover.terms, self.read(now));
        let stated = match &counter.stay {
            Cond::AtLeastZero(gap) => {
                let gap = self.prover.without_quotient(gap, self.of);
                let changing = gap.atoms().find(|atom| !atom.is_invariant(terms, self.of));
                changing
                    .and_then(|atom| gap.split(atom))
                    .map(|(rest, _)| -&rest)
                    .filter(|least| least.is_invariant(terms, self.of))
            }
            _ => None,
        };
        let staying = self.prover.facts.add(context, counter.stay.clone());
        let lowest =
            self.prover.upper_bound(staying, &-&now, Int::from(-1)).map(|bound| Poly::number(-bound));
        lowest.into_iter().chain(stated).find_map(|least| {
            let (mut proposal, width) = (Proposal::new(self.entry), self.prover.terms.width(start));
            self.require(&mut proposal, Cond::positive(&least));
            let context = self.prover.facts.add(context, Cond::positive(&least));
            let is_same = self.prover.are_equivalent(context, &counter.stay, &Cond::at_most(&least, &now));
            let count =
                is_same.then(|| self.digits(proposal.context, &self.read(start), &least, ratio, width))??;
            self.accept(proposal, Count::At(count))
        })
    }

    fn multiplied(&mut self, counter: &Geometric, ratio: &Int) -> Option<Accepted> {
        let terms = &mut self.prover.terms;
        let (width, expected) = (terms.width(counter.variable), terms.scale(ratio.clone(), counter.variable));
        let pairs =
            [(counter.variable, counter.start), (expected, terms.scale(ratio.clone(), counter.start))];
        if !self.becomes(self.latch, counter.next, expected) {
            return None;
        }
        let shifted_out = ratio.exact_log2().and_then(|shift| {
            pairs.into_iter().find_map(|(probe, start)| {
                let natural = Cond::AtLeastZero(Poly::read(&self.prover.terms, Signed, probe));
                if self.prover.are_equivalent(
                    counter.context,
                    &counter.stay,
                    &Cond::positive(&self.read(probe)),
                ) {
                    let terms = &mut self.prover.terms;
                    let zeros = terms.apply(TermOp::Cttz, width, &[start]);
                    let count = digits_above(terms, zeros, shift);
                    return self.accept(Proposal::new(self.entry), Count::At(count));
                }
                (shift == 1 && self.prover.are_equivalent(counter.context, &counter.stay, &natural)).then(
                    || {
                        let zeros = self.prover.terms.apply(TermOp::Ctlz, width, &[start]);
                        self.unless_zero(start, zeros)
                    },
                )?
            })
        });
        Accepted::better(shifted_out, || pairs.into_iter().find_map(|pair| self.up_to(counter, pair, ratio)))
    }

    /// For a test `scale * probe <= room`, where the probe is the counter or its next value.
    fn up_to(&mut self, counter: &Geometric, (probe, start): (Term, Term), ratio: &Int) -> Option<Accepted> {
        let (terms, Cond::AtLeastZero(gap)) = (&self.prover.terms, &counter.stay) else { return None };
        let atom @ Atom::Read(sign, _) = gap.atoms().find(|atom| atom.term() == Some(probe))? else {
            return None;
        };
        let ((room, slope), width) = (gap.split(atom)?, terms.width(probe));
        let scale =
            -slope.as_number().filter(|slope| slope.is_negative() && room.is_invariant(terms, self.of))?;
        let (start, greatest) = (Poly::read(terms, sign, start), width.greatest(sign));
        let mut proposal = Proposal::new(self.entry);
        self.require(&mut proposal, Cond::positive(&start));
        let latch = self
            .prover
            .facts
            .add_all(self.latch, &[Cond::positive(&start), Cond::positive(&Poly::atom(atom))]);
        // A power of two that wraps becomes zero, which stays for ever.
        let is_power = |number: &Int| number.exact_log2().is_some();
        let gets_stuck =
            self.termination.is_finite && is_power(ratio) && start.as_number().is_some_and(is_power);
        let is_safe = gets_stuck
            || probe == counter.variable && counter.cannot_wrap[sign as usize]
            || self.prover.proves(
                latch,
                &Cond::at_most(&Poly::atom(atom).scaled(ratio), &Poly::number(greatest.clone())),
            );
        if !is_safe {
            // The least value that cannot be multiplied must end the loop.
            let mut last = greatest.div_floor(ratio) + 1;
            if let Some(start) = start.as_number().filter(|start| start.is_positive()) {
                last = std::iter::successors(Some(start.clone()), |value| Some(value * ratio))
                    .find(|value| *value >= last)?;
            }
            self.require(&mut proposal, Cond::below(&room, &Poly::number(last * &scale)));
        }
        let count = self.digits(proposal.context, &room, &start.scaled(&scale), ratio, width)?;
        self.accept(proposal, Count::At(count))
    }

    fn cleared(&mut self, counter: &Geometric) -> Option<Accepted> {
        let width = self.prover.terms.width(counter.start);
        let ones = self.prover.terms.apply(TermOp::Ctpop, width, &[counter.start]);
        let (_, ahead) = [(counter.variable, 0), (counter.next, 1)].into_iter().find(|&(probe, _)| {
            self.prover.are_equivalent(counter.context, &counter.stay, &Cond::positive(&self.read(probe)))
        })?;
        let entry = match self.prover.proves(self.entry, &Cond::positive(&self.read(counter.start))) {
            true => self.prover.facts.add(self.entry, Cond::positive(&self.read(ones))),
            false => self.entry,
        };
        let count = self.prover.clamped(entry, &self.read(ones).offset(-ahead), width)?;
        self.accept(Proposal::new(self.entry), Count::At(count))
    }

    /// How many natural numbers `k` have `low * base^k <= high`, for a positive `low`.
    pub(super) fn digits(
        &mut self,
        context: Context,
        high: &Poly,
        low: &Poly,
        base: &Int,
        width: Width,
    ) -> Option<Term> {
        let (unit, low) = match low.as_number().filter(|_| base.exact_log2().is_none()) {
            Some(low) => (low.clone(), Poly::number(1)),
            None => (Int::ONE, low.clone()),
        };
        let number = self.prover.quotient(context, high, &low, width)?;
        let terms = &mut self.prover.terms;
        let (width, greatest) = (terms.width(number), terms.range(Unsigned, number).hi);
        if let Some(shift) = base.exact_log2() {
            let zeros = terms.apply(TermOp::Ctlz, width, &[number]);
            return Some(digits_above(terms, zeros, shift));
        }
        let powers = std::iter::successors(Some(unit), |power| Some(power * base))
            .take_while(|power| *power <= greatest);
        let reached = powers.take(MOST_DIGITS + 1).map(|power| {
            let power = terms.constant(width, power);
            let test = terms.compare(Predicate::Ge(Unsigned), number, power);
            terms.cast(Unsigned, test, width)
        });
        let reached: Vec<Term> = reached.collect();
        (reached.len() <= MOST_DIGITS).then(|| terms.sum(width, &reached))
    }
}

/// How many digits of `shift` bits it takes to cover all bits but `zeros`.
fn digits_above(terms: &mut Terms, zeros: Term, shift: u32) -> Term {
    let width = terms.width(zeros);
    let rounded = terms.linear(width, Int::from(width.bits() + shift - 1), &[(Int::from(-1), zeros)]);
    terms.divide(rounded, shift)
}
