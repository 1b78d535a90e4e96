//! Minima, maxima, `&&` and `||`: flat, sorted, without repeats, and with at most one constant.
//!
//! `umin_seq` keeps its order, because a zero shields what follows it from poison.

use super::{Args, Head, Term, Terms};
use crate::expr::Op;
use crate::num::Sign::Unsigned;
use rustc_hash::FxHashSet;

impl Terms {
    pub(super) fn extremum(&mut self, op: Op, args: &[Term]) -> Term {
        let width = self.width(args[0]);
        let (is_least, sign) = match op {
            Op::Min(sign) => (true, sign),
            Op::Max(sign) => (false, sign),
            _ => (op == Op::And, Unsigned),
        };
        let (mut decisive, mut neutral) = (width.least(sign), width.greatest(sign));
        if !is_least {
            std::mem::swap(&mut decisive, &mut neutral);
        }
        let (mut constant, mut rest) = (neutral.clone(), Args::new());
        for term in args.iter().flat_map(|&arg| self.operands_of(op, arg)) {
            match self.read(sign, term) {
                Some(value) if is_least => constant = constant.min(value),
                Some(value) => constant = constant.max(value),
                None => rest.push(term),
            }
        }
        if constant == decisive || rest.is_empty() {
            return self.constant(width, constant);
        }
        rest.sort_unstable();
        rest.dedup();
        if constant != neutral {
            rest.push(self.constant(width, constant));
        }
        self.sorted(op, width, rest)
    }

    pub(super) fn sequential_min(&mut self, args: &[Term]) -> Term {
        let width = self.width(args[0]);
        let (mut kept, mut seen) = (Args::new(), FxHashSet::default());
        for term in args.iter().flat_map(|&arg| self.operands_of(Op::UMinSeq, arg)) {
            if self.is_zero(term) {
                return term;
            }
            if self.value(term) != Some(&width.greatest(Unsigned)) && seen.insert(term) {
                kept.push(term);
            }
        }
        // Nothing needs a shield if it cannot be poison, and a constant that is not zero shields nothing.
        let mut shielded = kept.iter().skip_while(|&&term| self.value(term).is_some()).skip(1);
        match shielded.any(|&term| self.may_be_poison(term)) {
            true => self.intern(Head::Apply(Op::UMinSeq), width, kept),
            false if kept.is_empty() => self.constant(width, -1),
            false => self.extremum(Op::Min(Unsigned), &kept),
        }
    }
}
