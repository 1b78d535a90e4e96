//! What divides a value. The constants of the value and of the facts suggest factors, and each is proved.

use super::Engine;
use super::query::Query;
use crate::error::Error;
use crate::expr::{Expr, Op};
use crate::limits::fixed::integers::{LARGEST_TRIAL_FACTOR, MOST_CANDIDATES};
use crate::logic::{Cond, Poly};
use crate::num::{Int, Sign};
use crate::rewrite::Rewriter;
use crate::term::Term;

impl Engine {
    /// The greatest number that is found to divide `expr`, read by `sign`, over all iterations and all values that the
    /// facts allow. It is 1 if none is found, and 0 for a value that is always 0.
    ///
    /// ```
    /// use scev::{Engine, Sign, Text};
    ///
    /// let mut engine = Engine::new();
    /// let texts = [Text::Expr("12 * row + col"), Text::Fact("row < 1000 && col < 1000 && col urem 6 == 0")];
    /// let parsed = engine.read(&texts)?;
    /// assert_eq!(engine.divisor(&parsed.exprs()[0], Sign::Unsigned)?.to_u64(), Some(6));
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn divisor(&self, expr: &Expr, sign: Sign) -> Result<Int, Error> {
        let range = self.range(expr, sign)?;
        if range.start() == range.end() {
            return Ok(range.start().abs());
        }
        let mut query = Query::on(self, std::slice::from_ref(expr))?;
        query.declare_bounds();
        let term = query.term(expr);
        let greatest = range.start().abs().max(range.end().abs()).min(expr.width().greatest(sign));
        let mut divisor = Int::pow2(query.prover.terms.zeros(term));
        for factor in query.likely_factors(term) {
            loop {
                // A long value could take thousands of proofs, one factor at a time.
                let next = &divisor * &factor;
                if next > greatest || next.bit_len() > u64::BITS || !query.divides(&next, sign, term) {
                    break;
                }
                divisor = next;
            }
        }
        Ok(divisor)
    }
}

impl Query<'_> {
    fn likely_factors(&self, term: Term) -> Vec<Int> {
        let terms = &self.prover.terms;
        let mut constants = Vec::new();
        let mut parts = vec![term];
        for fact in self.prover.relevant(self.context, &Cond::Zero(Poly::read(terms, Sign::Unsigned, term))) {
            if let Cond::Zero(gap) = &fact {
                constants.extend(gap.terms.iter().map(|entry| entry.1.abs()));
                parts.extend(fact.terms());
            }
        }
        for part in parts {
            terms.walk(part, |inner| {
                constants.extend(terms.read(Sign::Signed, inner).map(|value| value.abs()))
            });
        }
        constants.retain(|constant| *constant > Int::ONE);
        constants.sort_unstable();
        constants.dedup();
        let mut factors = vec![Int::from(2)];
        for mut rest in constants.into_iter().take(MOST_CANDIDATES) {
            rest = rest.clone() >> rest.trailing_zeros().unwrap_or(0);
            for trial in (3..=LARGEST_TRIAL_FACTOR).step_by(2).map(Int::from) {
                while rest.mod_floor(&trial).is_zero() {
                    rest = rest.div_floor(&trial);
                    factors.push(trial.clone());
                }
            }
            if !rest.is_one() {
                factors.push(rest);
            }
        }
        factors.sort_unstable();
        factors.dedup();
        factors.truncate(MOST_CANDIDATES);
        factors
    }

    fn divides(&mut self, divisor: &Int, sign: Sign, term: Term) -> bool {
        let terms = &mut self.prover.terms;
        let divisor = terms.constant(terms.width(term), divisor.clone());
        let rest =
            terms.binary(if sign == Sign::Signed { Op::FloorMod } else { Op::Rem(sign) }, term, divisor);
        let rest = Rewriter::new(&mut self.prover, self.context).as_integers(rest, false);
        let is_zero = Cond::Zero(Poly::read(&self.prover.terms, Sign::Unsigned, rest));
        self.prover.proves(self.context, &is_zero)
    }
}
