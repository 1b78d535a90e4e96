//! How much work a term is to compute.

use super::{Term, Terms};
use crate::expr::Op;
use crate::num::Int;
use crate::num::Sign::Signed;
use smallvec::SmallVec;

impl Terms {
    /// Each part of `term` once.
    pub(crate) fn distinct_parts(&self, term: Term) -> SmallVec<[Term; 32]> {
        let mut parts = SmallVec::<[Term; 32]>::new();
        self.walk(term, |part| parts.push(part));
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    /// The [operations](crate::Expr::operations) of its [factored](super::Exporter::factored) form.
    pub(crate) fn operations(&self, term: Term) -> usize {
        let parts = self.distinct_parts(term);
        // A constant factor belongs to the sums that have it, unless something else uses the product.
        let mut scaled = SmallVec::<[Term; 16]>::from_slice(&[term]);
        let mut total = 0;
        for &part in &parts {
            let args = self.args(part);
            total += match self.op(part) {
                Some(Op::Trunc) => 0,
                Some(Op::Select) => 1,
                Some(Op::Mul) => args.len() - 1 - usize::from(self.value(args[0]).is_some()),
                Some(Op::Add) => args.len() - 1 + self.scalings(args, &mut scaled),
                _ if args.is_empty() => 0,
                _ => (args.len() - 1).max(1),
            };
            if self.op(part) != Some(Op::Add) {
                scaled.extend_from_slice(args);
            }
        }
        scaled.retain(|part| self.factor_of(*part).is_some());
        scaled.sort_unstable();
        scaled.dedup();
        total + scaled.len()
    }

    fn factor_of(&self, term: Term) -> Option<Int> {
        if self.op(term) == Some(Op::Mul) { self.read(Signed, self.args(term)[0]) } else { None }
    }

    /// The products by constants that a sum needs. Those that stand alone are added to `scaled` instead.
    fn scalings(&self, args: &[Term], scaled: &mut SmallVec<[Term; 16]>) -> usize {
        let mut factors = SmallVec::<[(Int, Term); 8]>::new();
        let mut negations = 0;
        for &arg in args {
            match self.factor_of(arg).map(|factor| factor.abs()) {
                Some(factor) if factor.is_one() => negations += 1,
                Some(factor) => factors.push((factor, arg)),
                None => {}
            }
        }
        factors.sort_unstable();
        let mut total = usize::from(negations == args.len());
        for group in factors.chunk_by(|a, b| a.0 == b.0) {
            match group {
                [only] => scaled.push(only.1),
                _ => total += 1,
            }
        }
        total
    }

    /// Whether it multiplies and divides only by constants.
    pub(crate) fn is_linear(&self, term: Term) -> bool {
        let mut is_linear = true;
        self.walk(term, |part| {
            let args = self.args(part);
            is_linear &= match self.op(part) {
                Some(Op::Mul) => args.len() == 2 && self.value(args[0]).is_some(),
                Some(op) if op.is_division() => self.value(args[1]).is_some(),
                _ => true,
            };
        });
        is_linear
    }

    /// Whether `term` has an operator that `is_wanted`.
    pub(crate) fn has(&self, term: Term, is_wanted: impl Fn(Op) -> bool) -> bool {
        let mut found = false;
        self.walk(term, |part| found |= self.op(part).is_some_and(&is_wanted));
        found
    }
}
