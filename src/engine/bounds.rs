//! Ranges, checks to make before a loop, and least sets of assumptions.

use super::Engine;
use super::query::Query;
use crate::error::Error;
use crate::expr::{Assumption, Condition, Expr};
use crate::limits::fixed::engine::ROUTINE_DIVISOR;
use crate::logic::{Atom, Cond, Poly};
use crate::num::{Int, Sign};
use crate::rewrite::{Policy, Rewriter};
use crate::term::Term;
use std::ops::RangeInclusive;

/// When a condition holds on every iteration of its loops.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precondition {
    /// It follows from the facts.
    Always,
    /// It holds if all of these do. They are known before the loops.
    Under(Vec<Assumption>),
    /// The facts rule it out, on each iteration.
    Never,
    /// No check was found that implies it and can pass.
    Unknown,
}

/// `cond` with each value that it reads put through `change`.
pub(super) fn rewritten(
    rewriter: &mut Rewriter<'_>,
    cond: &Cond,
    change: impl Fn(&mut Rewriter<'_>, Term) -> Term,
) -> Cond {
    cond.map(&mut |poly| {
        poly.substitute(|atom| {
            let Atom::Read(sign, term) = atom else { return None };
            let term = change(rewriter, term);
            Some(Poly::read(&rewriter.prover.terms, sign, term))
        })
    })
}

impl Engine {
    /// Bounds on `expr`, read by `sign`, over all iterations and all values that the facts allow.
    ///
    /// ```
    /// use scev::{Engine, Int, Sign, Text};
    ///
    /// let mut engine = Engine::new();
    /// let parsed = engine.read(&[Text::Count("L=n"), Text::Fact("n < 10"), Text::Expr("{5,+,-2}<%L>")])?;
    /// assert_eq!(engine.range(&parsed.exprs()[0], Sign::Signed)?, Int::from(-13)..=Int::from(5));
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn range(&self, expr: &Expr, sign: Sign) -> Result<RangeInclusive<Int>, Error> {
        let mut query = Query::on(self, std::slice::from_ref(expr))?;
        query.declare_bounds();
        let (term, context) = (query.term(expr), query.context);
        let mut rewriter = Rewriter::new(&mut query.prover, context);
        let simple = rewriter.simplify(term);
        let simple = rewriter.as_integers(simple, false);
        let mut range = query.prover.range(context, sign, simple);
        if simple != term {
            range = range.meet(&query.prover.range(context, sign, term));
        }
        Ok(range.lo..=range.hi)
    }

    /// Whether `condition` always holds, and if not, under what check. The check is sufficient, and for a bound on an
    /// affine recurrence that does not wrap it is necessary too.
    ///
    /// In the [engine of a function](crate::Analysis::engine), the check names only values that are defined before the
    /// outermost loop. A loop that has no count is taken to run to its maximum, so the check may be stronger than needed.
    ///
    /// ```
    /// use scev::{Engine, Precondition, Text};
    ///
    /// let mut engine = Engine::new();
    /// let parsed = engine.read(&[Text::Count("L=n"), Text::Expr("{0,+,2}<%L> ult length")])?;
    /// let Precondition::Under(checks) = engine.precondition(parsed.exprs()[0].clone())? else { panic!() };
    /// assert_eq!(checks.iter().map(|check| check.text()).collect::<Vec<_>>(), ["2*%n < %length"]);
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn precondition(&self, condition: impl Into<Condition>) -> Result<Precondition, Error> {
        let condition = condition.into();
        let mut query = Query::about(self, std::slice::from_ref(&condition))?;
        let cond = query.condition(&condition)?;
        query.assume_before_nests(|_| false);
        let context = query.with_maxima()?;
        let mut rewriter = Rewriter::new(&mut query.prover, context);
        let cond = rewritten(&mut rewriter, &cond, |rewriter, term| rewriter.simplify(term));
        if rewriter.prover.proves(context, &cond) {
            return Ok(Precondition::Always);
        }
        if rewriter.prover.excludes(context, &cond) {
            return Ok(Precondition::Never);
        }
        let policy = Policy { only_recurrences: true, ..Policy::default() };
        let cond = rewritten(&mut rewriter, &cond, |rewriter, term| rewriter.simplify_assuming(term, policy));
        let mut checks = rewriter.assumptions();
        let Some(ends) = query.prover.before_loops(context, &cond, None) else {
            return Ok(Precondition::Unknown);
        };
        checks.extend(ends);
        let checks = query.prover.least(context, checks);
        Ok(match checks.is_empty() {
            true => Precondition::Always,
            false
                if query.prover.excludes(context, &Cond::All(checks.clone()))
                    || query.rules_out(context, &checks, ROUTINE_DIVISOR) =>
            {
                Precondition::Unknown
            }
            false => Precondition::Under(query.assumptions(&checks)),
        })
    }

    /// Assumptions that say the same as `conditions` under the facts, and of which none follows from the rest.
    ///
    /// They name no value that `conditions` and their loops' counts do not, so they can be checked wherever those can.
    /// It is an error if they are found to contradict the facts or each other.
    ///
    /// ```
    /// use scev::{Engine, Width};
    ///
    /// let mut engine = Engine::new();
    /// let [a, b] = ["a", "b"].map(|name| engine.variable(name, Width::I32).unwrap().unsigned());
    /// let least = engine.minimise([a.lt(&b), a.lt(100), b.le(50)])?;
    /// assert_eq!(least.iter().map(|each| each.text()).collect::<Vec<_>>(), ["%a < %b", "%b <= 50"]);
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn minimise(
        &self,
        conditions: impl IntoIterator<Item = impl Into<Condition>>,
    ) -> Result<Vec<Assumption>, Error> {
        let conditions: Vec<Condition> = conditions.into_iter().map(Into::into).collect();
        let mut query = Query::about(self, &conditions)?;
        let conds: Vec<Cond> =
            conditions.iter().map(|each| query.condition(each)).collect::<Result<_, _>>()?;
        let mut context = query.context;
        for (index, cond) in conds.iter().enumerate() {
            if query.prover.excludes(context, cond)
                || query.rules_out(context, std::slice::from_ref(cond), ROUTINE_DIVISOR)
            {
                let others =
                    self.facts.iter().chain(&conditions[..index]).map(Condition::to_string).collect();
                return Err(Error::Contradiction { fact: conditions[index].to_string(), others });
            }
            context = query.prover.facts.add(context, cond.clone());
        }
        let least = query.prover.least(query.context, conds);
        Ok(query.assumptions(&least))
    }
}
