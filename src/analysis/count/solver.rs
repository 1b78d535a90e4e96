//! Takes one test apart, into conjunctions, disjunctions and comparisons, and tries the methods on those.

use super::check::{Accepted, Proposal};
use super::methods;
use crate::analysis::facts::{Comparison, Test};
use crate::analysis::summary::Count;
use crate::logic::{Cond, Context, Poly, Prover};
use crate::num::Width;
use crate::term::LoopKey;

/// Why a test must fail in the end. Both are false unless it is the loop's only way out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Termination {
    /// To pass it for ever is undefined behaviour.
    pub is_finite: bool,
    /// Each iteration that passes it leads to the next, so a counter that it reads overflows its flags in the end.
    pub is_uninterrupted: bool,
}

/// A comparison that the loop stays on.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    /// The facts where it runs.
    pub context: Context,
    pub stay: &'a Cond,
    /// Of the values compared. An equation's gap must be zero if it is zero modulo 2^`width`.
    pub width: Width,
}

pub(super) struct Solver<'a> {
    pub prover: &'a mut Prover,
    pub of: LoopKey,
    pub entry: Context,
    pub latch: Context,
    pub termination: Termination,
    /// What was proved to hold at the start of every iteration.
    pub invariants: Vec<Cond>,
    /// How often the test has been split into cases or restated.
    pub depth: u32,
}

impl Solver<'_> {
    /// The count of a test that the loop stays on, given the facts where it runs.
    pub(super) fn solve(&mut self, context: Context, stay: &Test) -> Option<Accepted> {
        let found = self.test(context, stay)?;
        self.weakened(context, stay, &found).or(Some(found))
    }

    pub(super) fn test(&mut self, context: Context, stay: &Test) -> Option<Accepted> {
        match stay {
            Test::One(Comparison { cond, defined, width, .. }) => {
                let context = self.prover.facts.add_all(context, defined);
                self.comparison(Goal { context, stay: cond, width: *width })
            }
            Test::All(parts) => self.among_others(|solver| {
                let (mut reached, mut counts) = (context, Vec::new());
                for part in parts {
                    counts.push(solver.test(reached, part)?);
                    reached = solver.prover.facts.add(reached, part.when(true));
                }
                Accepted::sequence(solver.prover, solver.entry, counts)
            }),
            Test::Any(parts) => self.disjunction(context, stay, parts),
        }
    }

    /// Runs `work` on a test that is not the only way out.
    pub(super) fn among_others<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let termination = std::mem::take(&mut self.termination);
        let result = work(self);
        self.termination = termination;
        result
    }

    pub(super) fn comparison(&mut self, goal: Goal<'_>) -> Option<Accepted> {
        match goal.stay.is_invariant(&self.prover.terms, self.of) {
            true => self.at_once_or_never(goal, self.termination.is_finite),
            false => methods::best(methods::BY_TERMS, |method| method(self, goal)),
        }
    }

    /// Whether `cond` depends on the iteration number and on what is known before the loop, and on nothing else.
    pub(super) fn is_computable(&self, cond: &Cond) -> bool {
        cond.terms().all(|term| self.prover.terms.is_computable(term, self.of))
    }

    /// For a test that never fails once it has passed. With `must_fail`, it fails at once.
    pub(super) fn at_once_or_never(&mut self, goal: Goal<'_>, must_fail: bool) -> Option<Accepted> {
        let first = self.first(goal.context);
        let count = match must_fail || self.prover.excludes(first, goal.stay) {
            true => Count::At(self.prover.terms.constant(goal.width, 0)),
            false => Count::Unless(self.prover.test_term(first, goal.stay)?),
        };
        self.accept(Proposal::new(first), count)
    }

    /// The facts at the test in the first iteration. They hold if the test ever runs, which is when its count matters.
    pub(super) fn first(&mut self, context: Context) -> Context {
        self.prover.facts.add(context, Cond::Zero(Poly::iteration(self.of)))
    }
}
