//! Decides claims for all values and all iterations.
//!
//! In `A == B` the flags of A are hypotheses and those of B are goals. In any other claim all flags are hypotheses.

use super::Engine;
use super::bounds::rewritten;
use super::caveat::Caveat;
use super::decide::Verdict;
use super::flags::{flagged_in, flagged_in_condition};
use super::query::{Query, Source};
use crate::error::Error;
use crate::expr::{Condition, Expr, Goal, Point};
use crate::logic::Cond;
use crate::num::Predicate;
use crate::rewrite::{Origin, Rewriter};

/// What became of a claim.
#[derive(Clone, Debug)]
#[must_use]
pub struct Proof {
    values: Verdict,
    hypotheses: Vec<Expr>,
    goals: Vec<(Expr, Verdict)>,
    caveats: Vec<Caveat>,
}

impl Proof {
    /// The verdict on the whole claim: its values and its goals.
    pub fn verdict(&self) -> &Verdict {
        let all = || std::iter::once(&self.values).chain(self.goals.iter().map(|goal| &goal.1));
        let refuted = all().find(|verdict| verdict.counterexample().is_some());
        refuted.or_else(|| all().find(|verdict| **verdict != Verdict::Proved)).unwrap_or(&self.values)
    }

    /// The verdict on the claim without the flags that are goals.
    pub fn values(&self) -> &Verdict {
        &self.values
    }

    /// The expressions whose own wrap flags were taken to hold.
    pub fn hypotheses(&self) -> &[Expr] {
        &self.hypotheses
    }

    /// The expressions whose own wrap flags had to be shown, each with its verdict.
    pub fn goals(&self) -> &[(Expr, Verdict)] {
        &self.goals
    }

    /// What the verdict leaves out: poison, and what the engine of a function does not know of its runs.
    pub fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }
}

impl From<Condition> for Goal {
    fn from(condition: Condition) -> Goal {
        Goal::Holds(condition)
    }
}

impl From<Expr> for Goal {
    fn from(test: Expr) -> Goal {
        Goal::Holds(test.into())
    }
}

impl Engine {
    /// Decides a claim under the facts, for all iterations. In [`Goal::Equal`] the flags on the left are hypotheses, and
    /// those on the right must be proved too.
    ///
    /// In the [engine of a function](crate::Analysis::engine), a value stands for its evolution, and a loop is taken
    /// to have been entered. A counterexample may still be a state that no run has: see [`Proof::caveats`].
    ///
    /// ```
    /// use scev::{Engine, Text, Verdict};
    ///
    /// let mut engine = Engine::new();
    /// let parsed = engine.read(&[
    ///     Text::Goal("(zext i8 {0,+,2}<nuw><%L> to i64) == {0,+,2}<%L>"),
    ///     Text::Goal("(zext i8 {0,+,2}<%L> to i64) == {0,+,2}<%L>"),
    /// ])?;
    /// assert_eq!(*engine.prove(parsed.goals()[0].clone())?.verdict(), Verdict::Proved);
    /// let proof = engine.prove(parsed.goals()[1].clone())?;
    /// let point = proof.verdict().counterexample().unwrap();
    /// assert_eq!(point.to_string(), "%L.count = 128, iteration 128 of %L");
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn prove(&self, claim: impl Into<Goal>) -> Result<Proof, Error> {
        let (claim, sides) = match claim.into() {
            Goal::Holds(claim) => (claim, None),
            Goal::Equal(left, right) => (left.compare(Predicate::Eq, &right).into(), Some((left, right))),
        };
        let mut query = Query::open(self, |survey| survey.follow_program().condition(&claim))?;
        let mut flagged = Vec::new();
        match &sides {
            Some((left, right)) => {
                query.take_flags(|found| flagged_in(left, found));
                flagged_in(right, &mut flagged);
            }
            None => query.take_flags(|found| flagged_in_condition(&claim, found)),
        }
        query.take_program()?;
        query.state()?;
        let (cond, evolved) = (query.condition(&claim)?, query.evolved(&claim)?);
        let values = query.decide(&cond, &evolved, |point| claim.evaluate(point) == Ok(false));
        let goals = flagged.into_iter().map(|expr| (expr.clone(), query.decide_flags(&expr))).collect();
        let hypotheses = query.premises.iter().filter_map(|premise| match &premise.source {
            Source::Flags(expr) => Some(expr.clone()),
            Source::Fact(_) | Source::Program(_) => None,
        });
        let mut proof = Proof { values, hypotheses: hypotheses.collect(), goals, caveats: Vec::new() };
        query.check_bit_proofs()?;
        proof.caveats = query.caveats(proof.verdict());
        Ok(proof)
    }
}

impl Query<'_> {
    /// `claim` with the evolutions in the place of their values, where the rules can work on them.
    fn evolved(&mut self, claim: &Condition) -> Result<Cond, Error> {
        if self.evolutions.is_empty() {
            return self.condition(claim);
        }
        let parts: Vec<_> =
            self.evolutions.clone().iter().map(|(value, expr)| (value.into(), self.term(expr))).collect();
        self.importer.replacing(parts).condition(&mut self.prover, claim)
    }

    /// Decides `goal`, which is the same as `evolved` under the premises.
    fn decide(&mut self, goal: &Cond, evolved: &Cond, refutes: impl Fn(&Point) -> bool) -> Verdict {
        let mut rewriter = Rewriter::new(&mut self.prover, self.context);
        let simple = rewritten(&mut rewriter, evolved, |rewriter, term| rewriter.best(term, Origin::Query));
        // The facts speak of terms as they were written, so that form may be the easier one.
        if simple != *goal && self.prover.proves(self.context, goal) {
            return Verdict::Proved;
        }
        self.deciding(refutes, |decider, _| decider.decide(&simple, &simple, true))
    }

    fn decide_flags(&mut self, expr: &Expr) -> Verdict {
        if self.premises.iter().any(|premise| matches!(&premise.source, Source::Flags(same) if same == expr))
        {
            return Verdict::Proved;
        }
        let claims = self.importer.flags(&mut self.prover.terms, expr);
        let goal = Cond::All(claims.iter().flatten().cloned().collect());
        match self.decide(&goal, &goal, |point| expr.flags_hold(point) == Ok(false)) {
            Verdict::Proved if claims.contains(&None) => {
                Verdict::Unknown("<nw> is decided only on an affine recurrence".into())
            }
            verdict => verdict,
        }
    }
}
