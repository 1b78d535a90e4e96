//! The one checker, which every count passes. Nothing else can make an [`Accepted`].
//!
//! A method opens a [`Proposal`], names the premises of its formula, and hands in the count. The checker proves each
//! premise, or keeps it as an assumption. It refuses a count whose assumptions cannot hold, or that is not known on
//! entry. A method that has no formula hands in a guess, which is proved against the test itself.

use super::solver::Solver;
use crate::analysis::facts::Test;
use crate::analysis::summary::Count;
use crate::expr::Op;
use crate::logic::{Cond, Context, Poly, Prover};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Width};
use crate::term::{Args, Term, Terms};

/// A count in the making.
pub(super) struct Proposal {
    /// The facts, and the premises so far.
    pub context: Context,
    assumptions: Vec<Cond>,
}

/// A count that is right, and safe to work out on entry, whenever its assumptions hold.
#[derive(Clone, Debug)]
pub(super) struct Accepted {
    count: Count,
    assumptions: Vec<Cond>,
    /// Where the assumptions do not hold, the test is known never to fail.
    is_else_endless: bool,
}

impl Proposal {
    pub(super) fn new(context: Context) -> Proposal {
        Proposal { context, assumptions: Vec::new() }
    }

    pub(super) fn assumes_anything(&self) -> bool {
        !self.assumptions.is_empty()
    }

    /// Builds on another count, and so takes over its assumptions. They do not simplify the result.
    pub(super) fn adopt(&mut self, other: Accepted) -> Count {
        self.assumptions.extend(other.assumptions);
        other.count
    }

    /// The same, for a count that is used only if `case` holds.
    pub(super) fn adopt_if(&mut self, case: &Cond, other: Accepted) -> Count {
        let needs =
            (!other.is_exact()).then(|| Cond::Any(vec![case.negated(), Cond::All(other.assumptions)]));
        self.assumptions.extend(needs);
        other.count
    }
}

impl Solver<'_> {
    /// Makes `premise` hold for the rest of the proposal, by a proof or else by an assumption.
    pub(super) fn require(&mut self, proposal: &mut Proposal, premise: Cond) {
        for part in premise.conjuncts() {
            if !self.prover.proves(proposal.context, &part) {
                proposal.context = self.prover.facts.add(proposal.context, part.clone());
                proposal.assumptions.push(part);
            }
        }
    }

    pub(super) fn accept(&mut self, proposal: Proposal, mut count: Count) -> Option<Accepted> {
        let Proposal { context, assumptions } = proposal;
        if !assumptions.is_empty() && self.prover.excludes(context, &Cond::All(assumptions.clone())) {
            return None;
        }
        let (Count::At(term) | Count::Unless(term)) = &mut count;
        *term = self.prover.simplify(context, *term);
        *term = self.prover.with_safe_divisors(self.entry, *term);
        self.prover.terms.is_invariant(*term, self.of).then_some(Accepted {
            count,
            assumptions,
            is_else_endless: false,
        })
    }

    /// Accepts the first guess before which the test, run in `context`, is proved to pass, and in which it fails.
    pub(super) fn accept_guess(
        &mut self,
        proposal: Proposal,
        context: Context,
        stay: &Test,
        guesses: &[Term],
    ) -> Option<Accepted> {
        let (context, iteration) =
            (self.prover.facts.add_all(context, &proposal.assumptions), Poly::iteration(self.of));
        let count = guesses.iter().copied().find(|&guess| {
            let count = Poly::read(&self.prover.terms, Unsigned, guess);
            let faults = [(Cond::equal(&iteration, &count), true), (Cond::below(&iteration, &count), false)];
            faults.into_iter().all(|(when, truth)| {
                let fault = Cond::All(vec![when, stay.when(truth)]);
                self.prover.with_full_limits(|prover| prover.excludes(context, &fault))
            })
        })?;
        self.accept(proposal, Count::At(count))
    }

    /// `count`, for a test that never fails unless `premise` holds on entry.
    pub(super) fn accept_or_endless(&mut self, premise: Cond, count: Term) -> Option<Accepted> {
        let mut proposal = Proposal::new(self.entry);
        if !self.termination.is_finite {
            self.require(&mut proposal, premise);
        }
        Some(Accepted { is_else_endless: true, ..self.accept(proposal, Count::At(count))? })
    }

    /// `for (uint8_t i = 0; i <= n; i++) if (k++ == m) break;` Where the assumption `n < 255` fails, `i` wraps and its test
    /// never does, so another exit takes over. That ends the loop by iteration `bound`, so any greater number is then a
    /// count for this test, and the assumption can go.
    pub(super) fn taken_over(
        &mut self,
        context: Context,
        stay: &Test,
        found: Accepted,
        bound: Term,
    ) -> Option<Accepted> {
        let (count, assumed) = (found.count.term()?, Cond::All(found.assumptions));
        let fails = Cond::All(vec![assumed.negated(), stay.when(false)]);
        if !assumed.is_invariant(&self.prover.terms, self.of)
            || !found.is_else_endless
                && !self.prover.with_full_limits(|prover| prover.excludes(context, &fails))
        {
            return None;
        }
        let holds = self.prover.test_term(self.entry, &assumed)?;
        if self.prover.with_safe_divisors(self.entry, holds) != holds {
            return None;
        }
        let terms = &mut self.prover.terms;
        let beyond = terms.range(Unsigned, bound).hi + 1;
        let mut width = terms.width(count);
        if !width.holds(Unsigned, &beyond) {
            width = Width::new(beyond.bit_len()).map(|least| Width::usual(least.bits()))?;
        }
        let (count, fails) = (terms.cast(Unsigned, count, width), terms.not(holds));
        let never = terms.cast(Signed, fails, width);
        let count = terms.binary(Op::Max(Unsigned), count, never);
        self.accept(Proposal::new(self.entry), Count::At(count))
    }

    /// For a test that is known never to fail.
    pub(super) fn never(&mut self) -> Option<Accepted> {
        let always = self.prover.terms.truth(true);
        self.accept(Proposal::new(self.entry), Count::Unless(always))
    }

    /// A test that fails in the first iteration has the count 0, so the assumptions are needed only if it passes there.
    pub(super) fn weakened(&mut self, context: Context, stay: &Test, found: &Accepted) -> Option<Accepted> {
        let (mut count, of) = (found.count.term().filter(|_| !found.is_exact())?, self.of);
        let (zero, stays) =
            (self.prover.terms.constant(Width::I1, 0), stay.cond().with_iteration(of, &Poly::number(0)));
        let stays = stays.map_terms(self.prover, |prover, term| prover.terms.at_iteration(term, of, zero));
        let (first, assumed) = (self.first(context), Cond::All(found.assumptions.clone()));
        let ended = self.prover.facts.add(first, stays.negated());
        if !stays.is_invariant(&self.prover.terms, of)
            || self.prover.excludes(first, &stays.negated())
            || self.prover.with_full_limits(|prover| prover.proves(ended, &assumed))
        {
            return None;
        }
        let is_zero = Cond::Zero(Poly::read(&self.prover.terms, Unsigned, count));
        if !self.prover.with_full_limits(|prover| prover.proves(ended, &is_zero)) {
            let test = self.prover.test_term(first, &stays)?;
            let test = self.prover.with_safe_divisors(self.entry, test);
            count = self.prover.terms.only_if(test, count);
        }
        let weaken = |cond: &Cond| Cond::Any(vec![cond.clone(), stays.negated()]);
        Some(Accepted {
            count: Count::At(count),
            assumptions: found.assumptions.iter().map(weaken).collect(),
            is_else_endless: false,
        })
    }
}

impl Accepted {
    pub(super) fn count(&self) -> Count {
        self.count
    }

    pub(super) fn into_parts(self) -> (Count, Vec<Cond>) {
        (self.count, self.assumptions)
    }

    pub(super) fn is_exact(&self) -> bool {
        self.assumptions.is_empty()
    }

    pub(super) fn exact(&self) -> Option<Term> {
        self.count.term().filter(|_| self.is_exact())
    }

    pub(super) fn is_never(&self, terms: &Terms) -> bool {
        self.is_exact()
            && matches!(self.count, Count::Unless(stays) if terms.value(stays).is_some_and(Int::is_one))
    }

    /// The first answer, unless it is missing or needs assumptions that the second does not.
    pub(super) fn better(
        first: Option<Accepted>,
        second: impl FnOnce() -> Option<Accepted>,
    ) -> Option<Accepted> {
        match first {
            Some(first) if first.is_exact() => Some(first),
            Some(first) => second().filter(Accepted::is_exact).or(Some(first)),
            None => second(),
        }
    }

    /// The same, but of two answers that both assume something, the second is taken if it assumes much less.
    pub(super) fn plainer(
        first: Option<Accepted>,
        second: impl FnOnce() -> Option<Accepted>,
    ) -> Option<Accepted> {
        let weight = |it: &Accepted| it.assumptions.iter().map(|cond| cond.atoms().len()).sum::<usize>();
        match first {
            Some(first) if first.is_exact() => Some(first),
            Some(first) => second().filter(|second| 2 * weight(second) <= weight(&first)).or(Some(first)),
            None => second(),
        }
    }

    /// The count of tests that run one after another. A later count may be poison if an earlier one is zero.
    pub(super) fn sequence(
        prover: &mut Prover,
        entry: Context,
        mut parts: Vec<Accepted>,
    ) -> Option<Accepted> {
        if parts.len() <= 1 {
            return parts.pop();
        }
        let terms = &mut prover.terms;
        let widest = parts.iter().filter_map(|part| Some(terms.width(part.count.term()?))).max();
        let width = widest.unwrap_or(Width::I1);
        let widen = |part: &Accepted| match part.count {
            Count::At(count) => terms.cast(Unsigned, count, width),
            Count::Unless(stays) => terms.cast(Signed, stays, width),
        };
        let counts: Args = parts.iter().map(widen).collect();
        // After a count that is never zero the next test runs, so its poison would be undefined behaviour.
        let is_plain = counts.len() == 2
            && prover.proves(entry, &Cond::positive(&Poly::read(&prover.terms, Unsigned, counts[0])));
        let least =
            prover.terms.apply(if is_plain { Op::Min(Unsigned) } else { Op::UMinSeq }, width, &counts);
        let least = prover.simplify(entry, least);
        let assumptions = parts.into_iter().flat_map(|part| part.assumptions).collect();
        Some(Accepted {
            count: if widest.is_some() { Count::At(least) } else { Count::Unless(least) },
            assumptions,
            is_else_endless: false,
        })
    }
}
