//! Sums, products and quotients.
//!
//! A sum is flat and sorted, with its like terms collected. A product is sorted, has at most one constant, and is never a
//! constant times a sum.

use super::{Args, Head, Term, Terms};
use crate::expr::Op;
use crate::limits::fixed::algebra::MOST_FLATTENED_FACTORS;
use crate::num::{Int, Sign, Width};
use smallvec::SmallVec;

impl Terms {
    pub(crate) fn add(&mut self, left: Term, right: Term) -> Term {
        self.sum(self.width(left), &[left, right])
    }

    pub(crate) fn sub(&mut self, left: Term, right: Term) -> Term {
        self.linear(self.width(left), Int::ZERO, &[(Int::ONE, left), (Int::from(-1), right)])
    }

    pub(crate) fn mul(&mut self, left: Term, right: Term) -> Term {
        self.product(self.width(left), &[left, right])
    }

    pub(crate) fn udiv(&mut self, left: Term, right: Term) -> Term {
        self.binary(Op::UDiv, left, right)
    }

    /// `term + constant`.
    pub(crate) fn offset(&mut self, term: Term, constant: impl Into<Int>) -> Term {
        self.linear(self.width(term), constant.into(), &[(Int::ONE, term)])
    }

    /// `factor * term`.
    pub(crate) fn scale(&mut self, factor: impl Into<Int>, term: Term) -> Term {
        self.linear(self.width(term), Int::ZERO, &[(factor.into(), term)])
    }

    /// `term /u divisor`, for a divisor that fits the width.
    pub(crate) fn divide(&mut self, term: Term, divisor: impl Into<Int>) -> Term {
        let divisor = self.constant(self.width(term), divisor);
        self.udiv(term, divisor)
    }

    /// `term`, read by `sign`, over 2^`amount` and rounded down. The amount is below the width.
    pub(crate) fn shift_right(&mut self, sign: Sign, term: Term, amount: u32) -> Term {
        // Adding 2^(w-1) takes the signed order to the unsigned one.
        let bias = -self.width(term).least(sign);
        let biased = self.offset(term, bias.clone());
        let shifted = self.divide(biased, Int::pow2(amount));
        self.offset(shifted, -(bias >> amount))
    }

    /// The unsigned remainder.
    pub(crate) fn remainder(&mut self, dividend: Term, divisor: Term) -> Term {
        let width = self.width(dividend);
        if let Some(bits) = self.value(divisor).and_then(Int::exact_log2).and_then(Width::new) {
            let low = self.cast(Sign::Unsigned, dividend, bits);
            return self.cast(Sign::Unsigned, low, width);
        }
        let quotient = self.udiv(dividend, divisor);
        let whole = self.mul(quotient, divisor);
        self.sub(dividend, whole)
    }

    /// `term` with `x /u umax(y, 1)` in the place of each `x /u y` among `quotients`, and so for any division.
    pub(crate) fn with_divisors_raised(&mut self, term: Term, quotients: &[Term]) -> Term {
        if quotients.is_empty() {
            return term;
        }
        self.substitute(term, &mut |terms, part| {
            let &[dividend, divisor] = terms.args(part) else { return None };
            quotients.contains(&part).then(|| {
                let [dividend, divisor] =
                    [dividend, divisor].map(|side| terms.with_divisors_raised(side, quotients));
                let one = terms.constant(terms.width(part), 1);
                let divisor = terms.binary(Op::Max(Sign::Unsigned), divisor, one);
                terms.with_args(part, &[dividend, divisor])
            })
        })
    }

    /// The absolute value, to be read as unsigned.
    pub(crate) fn magnitude(&mut self, term: Term) -> Term {
        let negated = self.scale(-1, term);
        self.binary(Op::Max(Sign::Signed), term, negated)
    }

    pub(crate) fn sum(&mut self, width: Width, args: &[Term]) -> Term {
        let mut args = Args::from_slice(args);
        args.sort_unstable();
        let parts: SmallVec<[(Int, Term); 4]> =
            args.chunk_by(Term::eq).map(|run| (run.len().into(), run[0])).collect();
        self.linear(width, Int::ZERO, &parts)
    }

    /// The operands of `term` if its operator is `op`, and else `term` alone.
    pub(crate) fn operands_of(&self, op: Op, term: Term) -> Args {
        if self.op(term) == Some(op) { Args::from_slice(self.args(term)) } else { Args::from_slice(&[term]) }
    }

    /// `term` as a constant times the rest. It is no constant itself.
    pub(crate) fn split_factor(&mut self, term: Term) -> (Int, Term) {
        if let (Some(Op::Mul), [first, rest @ ..]) = (self.op(term), self.args(term))
            && let Some(factor) = self.value(*first).cloned()
        {
            return match *rest {
                [only] => (factor, only),
                _ => (factor, self.intern(Head::Apply(Op::Mul), self.width(term), Args::from_slice(rest))),
            };
        }
        (Int::ONE, term)
    }

    /// `constant + Σ factor * term`.
    pub(crate) fn linear(&mut self, width: Width, mut constant: Int, parts: &[(Int, Term)]) -> Term {
        let mut like: SmallVec<[(Term, Int); 4]> = SmallVec::new();
        for (outer, part) in parts {
            for term in self.operands_of(Op::Add, *part) {
                match self.value(term) {
                    Some(value) => constant = width.wrap(&(constant + outer * value)),
                    None => {
                        let (inner, base) = self.split_factor(term);
                        like.push((base, outer * inner));
                    }
                }
            }
        }
        like.sort_unstable_by_key(|entry| entry.0);
        let mut args = Args::new();
        for run in like.chunk_by(|a, b| a.0 == b.0) {
            let (base, factor) =
                (run[0].0, width.wrap(&run.iter().fold(Int::ZERO, |sum, entry| sum + &entry.1)));
            if factor.is_one() {
                args.push(base);
            } else if !factor.is_zero() {
                let mut factors = self.operands_of(Op::Mul, base);
                factors.insert(0, self.constant(width, factor));
                args.push(self.intern(Head::Apply(Op::Mul), width, factors));
            }
        }
        if args.is_empty() || !width.wrap(&constant).is_zero() {
            args.push(self.constant(width, constant));
        }
        self.sorted(Op::Add, width, args)
    }

    pub(crate) fn product(&mut self, width: Width, args: &[Term]) -> Term {
        let (mut factor, mut bases) = (Int::ONE, Args::new());
        for &arg in args {
            let part = self.value(arg).cloned().unwrap_or_else(|| {
                let (part, base) = self.split_factor(arg);
                bases.push(base);
                part
            });
            factor = width.wrap(&(factor * part));
        }
        if bases.is_empty() {
            return self.constant(width, factor);
        }
        let flat: Args = bases.iter().flat_map(|&base| self.operands_of(Op::Mul, base)).collect();
        let base =
            self.sorted(Op::Mul, width, if flat.len() <= MOST_FLATTENED_FACTORS { flat } else { bases });
        if factor.is_one() { base } else { self.scale(factor, base) }
    }

    /// `op` on `args` in their canonical order, or the only one of them.
    pub(super) fn sorted(&mut self, op: Op, width: Width, mut args: Args) -> Term {
        if let [only] = args[..] {
            return only;
        }
        args.sort_unstable_by(|&a, &b| self.order(a, b));
        self.intern(Head::Apply(op), width, args)
    }

    pub(super) fn quotient(&mut self, dividend: Term, divisor: Term) -> Term {
        let width = self.width(dividend);
        match self.value(divisor) {
            Some(value) if value.is_one() => dividend,
            Some(value) if value.is_zero() => self.constant(width, -1),
            _ => self.intern(Head::Apply(Op::UDiv), width, Args::from_slice(&[dividend, divisor])),
        }
    }
}
