//! Casts, comparisons and negation.
//!
//! No cast stands directly on another, except an extension of a truncation and `zext` of `sext`.

use super::{Args, Head, Term, Terms};
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width};
use std::cmp::Ordering;

impl Terms {
    /// `term` read by `sign`, modulo 2^`width`: an extension, a truncation or itself.
    pub(crate) fn cast(&mut self, sign: Sign, term: Term, width: Width) -> Term {
        match self.width(term).cmp(&width) {
            Ordering::Less => self.apply(Op::Extend(sign), width, &[term]),
            Ordering::Equal => term,
            Ordering::Greater => self.apply(Op::Trunc, width, &[term]),
        }
    }

    pub(crate) fn compare(&mut self, predicate: Predicate, left: Term, right: Term) -> Term {
        self.apply(Op::Compare(predicate), Width::I1, &[left, right])
    }

    /// The negation of an `i1`.
    pub(crate) fn not(&mut self, test: Term) -> Term {
        match (self.op(test), self.args(test)) {
            (Some(Op::Compare(predicate)), &[left, right]) => self.compare(predicate.negated(), left, right),
            _ => self.offset(test, 1),
        }
    }

    /// `if test { term } else { 0 }`, where `term` may be poison if it is not chosen.
    pub(crate) fn only_if(&mut self, test: Term, term: Term) -> Term {
        let width = self.width(term);
        if self.may_be_poison(term) {
            let mask = self.cast(Signed, test, width);
            return self.binary(Op::UMinSeq, mask, term);
        }
        let bit = self.cast(Unsigned, test, width);
        self.mul(bit, term)
    }

    /// `if test { yes } else { no }`, where the one not chosen may be poison.
    pub(crate) fn select(&mut self, test: Term, yes: Term, no: Term) -> Term {
        if let Some(truth) = self.value(test) {
            return if truth.is_zero() { no } else { yes };
        }
        let difference = self.sub(yes, no);
        if self.value(difference).is_some() {
            let step = self.only_if(test, difference);
            return self.add(no, step);
        }
        let opposite = self.not(test);
        let (yes, no) = (self.only_if(test, yes), self.only_if(opposite, no));
        self.add(yes, no)
    }

    pub(super) fn extension(&mut self, sign: Sign, term: Term, width: Width) -> Term {
        match self.op(term) {
            _ if self.width(term) == width => term,
            Some(Op::Extend(inner)) if inner == Unsigned || sign == Signed => {
                self.extension(inner, self.args(term)[0], width)
            }
            _ => self.intern(Head::Apply(Op::Extend(sign)), width, Args::from_slice(&[term])),
        }
    }

    pub(super) fn truncation(&mut self, term: Term, width: Width) -> Term {
        match self.op(term) {
            _ if self.width(term) == width => term,
            _ if self.zeros(term) >= width.bits() => self.constant(width, Int::ZERO),
            Some(Op::Extend(sign)) => self.cast(sign, self.args(term)[0], width),
            Some(Op::Trunc) => self.truncation(self.args(term)[0], width),
            _ => self.intern(Head::Apply(Op::Trunc), width, Args::from_slice(&[term])),
        }
    }

    pub(super) fn comparison(&mut self, predicate: Predicate, left: Term, right: Term) -> Term {
        if left == right {
            return self.truth(predicate.holds(Width::I1, &Int::ZERO, &Int::ZERO));
        }
        let swaps = match predicate {
            Predicate::Eq | Predicate::Ne => self.order(left, right).is_lt(),
            Predicate::Gt(_) | Predicate::Ge(_) => true,
            Predicate::Lt(_) | Predicate::Le(_) => false,
        };
        let (predicate, args) =
            if swaps { (predicate.swapped(), [right, left]) } else { (predicate, [left, right]) };
        self.intern(Head::Apply(Op::Compare(predicate)), Width::I1, Args::from_slice(&args))
    }
}
