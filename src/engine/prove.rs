//! Decides claims for all values and all iterations.
//!
//! In `A == B` the flags of A are hypotheses and those of B are goals. In any other claim all flags are hypotheses.

use super::Engine;
use super::bounds::rewritten;
use super::decide::Verdict;
use super::flags::flagged_in;
use super::query::{Query, Source};
use crate::error::Error;
use crate::expr::{Condition, Expr, Goal, Point};
use crate::logic::Cond;
use crate::num::Predicate;
use crate::rewrite::Rewriter;

/// What became of a claim.
#[derive(Clone, Debug)]
#[must_use]
pub struct Proof {
    values: Verdict,
    hypotheses: Vec<Expr>,
    goals: Vec<(Expr, Verdict)>,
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
        let mut flagged = Vec::new();
        let (mut query, claim) = match claim.into() {
            Goal::Holds(claim) => (Query::about(self, std::slice::from_ref(&claim))?, claim),
            Goal::Equal(left, right) => {
                let claim = Condition::holds(left.compare(Predicate::Eq, &right));
                let mut query = Query::open(self, |survey| survey.condition(&claim))?;
                query.take_flags(|found| flagged_in(&left, found));
                query.state()?;
                flagged_in(&right, &mut flagged);
                (query, claim)
            }
        };
        let cond = query.condition(&claim)?;
        let values = query.decide(&cond, |point| claim.evaluate(point) == Ok(false));
        let goals = flagged.into_iter().map(|expr| (expr.clone(), query.decide_flags(&expr))).collect();
        let hypotheses = query.premises.iter().filter_map(|premise| match &premise.source {
            Source::Flags(expr) => Some(expr.clone()),
            Source::Fact(_) => None,
        });
        Ok(Proof { values, hypotheses: hypotheses.collect(), goals })
    }
}

impl Query<'_> {
    fn decide(&mut self, goal: &Cond, refutes: impl Fn(&Point) -> bool) -> Verdict {
        let mut rewriter = Rewriter::new(&mut self.prover, self.context);
        let simple = rewritten(&mut rewriter, goal, |rewriter, term| rewriter.simplify(term));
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
        match self.decide(&goal, |point| expr.flags_hold(point) == Ok(false)) {
            Verdict::Proved if claims.contains(&None) => {
                Verdict::Unknown("<nw> is decided only on an affine recurrence".into())
            }
            verdict => verdict,
        }
    }
}
