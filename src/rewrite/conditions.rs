//! Puts the conditions of an answer through saturation, so that they read as a person would write them.

use crate::expr::Op;
use crate::logic::{Cond, Context, Prover};

impl Prover {
    /// The least set of conditions that says the same here, each in its best form.
    pub(crate) fn least(&mut self, context: Context, conds: Vec<Cond>) -> Vec<Cond> {
        let conds = self.minimise(context, conds);
        let restated: Vec<Cond> = conds.iter().map(|cond| self.restated(context, cond)).collect();
        if restated == conds { conds } else { self.minimise(context, restated) }
    }

    /// The least set of conditions that says the same here and is safe to evaluate, unless they cannot hold.
    pub(crate) fn checkable(&mut self, context: Context, conds: Vec<Cond>) -> Option<Vec<Cond>> {
        let conds = self.least(context, conds);
        if !conds.is_empty()
            && self.batches(conds.clone()).into_iter().any(|batch| self.excludes(context, &Cond::All(batch)))
        {
            return None;
        }
        let safe =
            |cond: &Cond| cond.map_terms(self, |prover, term| prover.with_safe_divisors(context, term));
        Some(conds.iter().map(safe).collect())
    }

    fn restated(&mut self, context: Context, cond: &Cond) -> Cond {
        let mut each = |parts: &[Cond]| parts.iter().map(|part| self.restated(context, part)).collect();
        let cond = match cond {
            Cond::All(parts) => return Cond::All(each(parts)),
            Cond::Any(parts) => return Cond::Any(each(parts)),
            _ => cond.map_terms(self, |prover, term| prover.best(context, term)),
        };
        // The rules on comparisons with an extremum see only a term.
        let extrema = |prover: &Prover, cond: &Cond| {
            let mut count = 0;
            for term in cond.terms() {
                prover.terms.walk(term, |part| {
                    count += usize::from(matches!(prover.terms.op(part), Some(Op::Min(_) | Op::Max(_))))
                });
            }
            count
        };
        let before = extrema(self, &cond);
        let Some(test) = (before > 0).then(|| self.test_term(context, &cond)).flatten() else { return cond };
        let test = self.best(context, test);
        Some(Cond::of_test(&self.terms, test, true)).filter(|new| extrema(self, new) < before).unwrap_or(cond)
    }
}
