//! Recurrences: their constructor, their products, and their value at a given iteration.
//!
//! `{a0,+,…,+,ak}<L>` at iteration `i` is `Σ aj * C(i, j)` modulo 2^w. Its last operand is never zero.

use super::{Args, Head, LoopKey, Term, Terms};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Width, inverse};

/// The factor of `C(i, k)` in `C(i, p) * C(i, q)`: the ways that sets of `p` and of `q` items can cover `k` items.
pub(crate) fn product_weight(p: usize, q: usize, k: usize) -> Int {
    if k < p.max(q) || k > p + q {
        return Int::ZERO;
    }
    Int::from(k).choose(p) * Int::from(p).choose(p + q - k)
}

impl Terms {
    /// The operands are invariant in the loop.
    pub(crate) fn addrec(&mut self, of: LoopKey, args: &[Term]) -> Term {
        debug_assert!(args.iter().all(|&arg| self.is_invariant(arg, of)));
        match args.iter().rposition(|&arg| !self.is_zero(arg)) {
            None | Some(0) => args[0],
            Some(last) => {
                self.intern(Head::AddRec(of), self.width(args[0]), Args::from_slice(&args[..=last]))
            }
        }
    }

    /// `{0,+,1}`: the iteration number modulo 2^w.
    pub(crate) fn iteration(&mut self, of: LoopKey, width: Width) -> Term {
        let args = [self.constant(width, 0), self.constant(width, 1)];
        self.addrec(of, &args)
    }

    /// The operands of `term` as a recurrence of the loop. An invariant is its own only operand.
    pub(crate) fn as_recurrence(&self, term: Term, of: LoopKey) -> Option<Args> {
        match *self.head(term) {
            Head::AddRec(own) if own == of => Some(self.args(term).into()),
            _ => self.is_invariant(term, of).then(|| Args::from_slice(&[term])),
        }
    }

    /// The operands of the product of two recurrences of one loop.
    pub(crate) fn multiply_recurrences(&mut self, left: &[Term], right: &[Term]) -> Args {
        let width = self.width(left[0]);
        let mut parts = vec![Vec::new(); left.len() + right.len() - 1];
        for (p, &a) in left.iter().enumerate() {
            for (q, &b) in right.iter().enumerate() {
                let both = self.mul(a, b);
                (p.max(q)..=p + q).for_each(|k| parts[k].push((product_weight(p, q, k), both)));
            }
        }
        parts.iter().map(|parts| self.linear(width, Int::ZERO, parts)).collect()
    }

    /// `term` at the iteration of the loop that `number` gives, read as unsigned. `number` is invariant in the loop,
    /// and `term` has no recurrence of a loop inside it.
    pub(crate) fn at_iteration(&mut self, term: Term, of: LoopKey, number: Term) -> Term {
        self.substitute(term, &mut |terms, part| match *terms.head(part) {
            Head::AddRec(own) if own == of => {
                let (width, mut args) = (terms.width(part), Args::from_slice(terms.args(part)));
                for (k, arg) in args.iter_mut().enumerate() {
                    let weight = terms.binomial(number, k, width);
                    *arg = terms.mul(*arg, weight);
                }
                Some(terms.sum(width, &args))
            }
            _ => (terms.recurs_in(part) < Some(of)).then_some(part),
        })
    }

    /// `C(n, k)` modulo 2^w. With `k! = 2^t * odd`, the falling factorial is taken at `w + t` bits, shifted down by `t`,
    /// and multiplied by the inverse of `odd`.
    pub(crate) fn binomial(&mut self, n: Term, k: usize, width: Width) -> Term {
        let factorial = (1..=k).fold(Int::ONE, |product, j| product * Int::from(j));
        let twos = factorial.trailing_zeros().unwrap_or(0);
        let wide = Width::of(width.bits() + twos);
        let n = self.cast(Unsigned, n, wide);
        let factors: Args = (0..k).map(|j| self.offset(n, -Int::from(j))).collect();
        let falling = self.product(wide, &factors);
        let shifted = self.divide(falling, Int::pow2(twos));
        let narrow = self.cast(Unsigned, shifted, width);
        self.scale(inverse(&(factorial >> twos), width), narrow)
    }
}
