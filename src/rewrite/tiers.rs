//! Which tiers a query's term goes through, and in which order.

use super::{Origin, Rewriter};
use crate::expr::Op;
use crate::num::Sign::Unsigned;
use crate::term::Term;

fn is_polynomial(op: Op) -> bool {
    matches!(op, Op::Add | Op::Mul)
}

/// The operators that the rules know little of.
fn is_of_indices(op: Op) -> bool {
    op.is_division() || op.is_on_bits() || op == Op::Select
}

impl Rewriter<'_> {
    /// The best term that any tier finds equal to `term`, without assumptions. With `spells_bits` it may have masks.
    pub(crate) fn by_all_tiers(&mut self, term: Term, spells_bits: bool) -> Term {
        let terms = &self.prover.terms;
        let is_index = terms.has(term, is_of_indices);
        if terms.recurs_in(term).is_some() || !terms.has(term, |op| !is_polynomial(op) && !op.is_cast()) {
            let best = self.best(term, Origin::Query);
            let best = self.through_quotients(best);
            let terms = &self.prover.terms;
            let is_fixed = |part: &Term| {
                terms.value(*part).is_none() && terms.range(Unsigned, *part).as_point().is_some()
            };
            if !is_index
                && (terms.recurs_in(best).is_some() || !terms.distinct_parts(best).iter().any(is_fixed))
            {
                return best;
            }
            let smaller = self.as_integers(best, spells_bits);
            return if smaller == best { best } else { self.simplify(smaller) };
        }
        let first = self.as_integers(term, spells_bits);
        let terms = &self.prover.terms;
        let has_cast = terms.has(first, Op::is_cast);
        let is_for_rules = |op: Op| {
            !(is_polynomial(op) || op.is_division() || op.is_on_bits() || matches!(op, Op::Compare(_)))
        };
        if is_index
            && !terms.has(first, is_for_rules)
            && self.prover.equations(self.context, first).is_empty()
        {
            return first;
        }
        // Z3 can spend its whole allowance on one division by a variable.
        let uses_z3 = self.prover.uses_z3;
        self.prover.uses_z3 = uses_z3 && (!is_index || has_cast);
        let start = if is_index || self.prover.terms.args(first).is_empty() { first } else { term };
        let saturated = self.best(start, Origin::Query);
        self.prover.uses_z3 = uses_z3;
        let second = if saturated == term { first } else { self.as_integers(saturated, spells_bits) };
        let [before, after] = [first, second].map(|term| self.prover.terms.operations(term));
        let moved_a_cast = has_cast && self.prover.terms.cost(saturated) < self.prover.terms.cost(first);
        match before.cmp(&after) {
            _ if moved_a_cast && self.prover.terms.has(second, Op::is_cast) => saturated,
            std::cmp::Ordering::Less => first,
            std::cmp::Ordering::Equal if is_index && !has_cast => self.cheaper_index(first, second),
            _ => second,
        }
    }

    /// `term` with its remainders of recurrences as `a - d * (a / d)`, if the rules for quotients then fold more of it.
    fn through_quotients(&mut self, term: Term) -> Term {
        let opened = self.prover.terms.substitute(term, &mut |terms, part| {
            if terms.recurs_in(part).is_none() {
                return Some(part);
            }
            let op = terms.op(part).filter(|op| op.remainder() == Some(*op))?;
            let &[dividend, divisor] = terms.args(part) else { return None };
            let quotient = terms.binary(op.quotient()?, dividend, divisor);
            let whole = terms.mul(divisor, quotient);
            Some(terms.sub(dividend, whole))
        });
        if opened == term {
            return term;
        }
        let folded = self.simplify(opened);
        if self.prover.terms.cost(folded).unfolded >= self.prover.terms.cost(term).unfolded {
            return term;
        }
        self.log_integers(term, opened, Vec::new());
        folded
    }

    /// Of two terms with equally many operations, the second unless it divides more.
    fn cheaper_index(&self, first: Term, second: Term) -> Term {
        let terms = &self.prover.terms;
        let divisions = |term| {
            terms
                .distinct_parts(term)
                .into_iter()
                .filter(|&part| terms.op(part).is_some_and(Op::is_division))
                .count()
        };
        if divisions(first) < divisions(second) { first } else { second }
    }
}
