//! `select`, `&&` and `||`. An operand matters only where the others let it, so it is simplified at that place.

use super::Integers;
use super::compare::Test;
use super::extremum::Order;
use super::polynomial::{common_factor, exactly, greatest_divisor, is_zero, shared_terms};
use crate::expr::Op;
use crate::limits::fixed::integers::{LARGEST_SPLIT, MOST_ORDERED};
use crate::logic::{Cond, Poly};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Width};
use crate::term::{Args, Term};

impl Integers<'_> {
    pub(super) fn selection(&mut self, term: Term) -> Option<Term> {
        let args = self.args(term);
        self.choose(args[0], [args[1], args[2]])
    }

    /// `term` as a choice by the test of a `select` in it, or by a test that it extends.
    pub(super) fn by_cases(&mut self, term: Term) -> Option<Term> {
        let terms = self.terms();
        if terms.size(term) > LARGEST_SPLIT || terms.size(term) <= 2 {
            return None;
        }
        let mut tests = Args::new();
        let mut is_plain = true;
        terms.walk(term, |part| match terms.op(part) {
            Some(Op::Select | Op::Extend(_)) if terms.width(terms.args(part)[0]) == Width::I1 => {
                tests.push(terms.args(part)[0]);
            }
            op => is_plain &= op != Some(Op::UMinSeq),
        });
        let test = *tests.first().filter(|_| is_plain && terms.recurs_in(term).is_none())?;
        let arms = [true, false].map(|truth| {
            let known = self.terms_mut().truth(truth);
            self.terms_mut().substitute(term, &mut |_, part| (part == test).then_some(known))
        });
        self.search(|this| {
            // The arms may have been the two sides of the test in disguise.
            let arms = [(true, arms[0]), (false, arms[1])]
                .map(|(truth, arm)| this.supposing(&[test], truth, |there| there.simplify(arm)));
            this.choose(test, arms)
        })
    }

    /// The first arm if `test` holds, and else the second.
    fn choose(&mut self, test: Term, [yes, no]: [Term; 2]) -> Option<Term> {
        let width = self.terms().width(yes);
        if self.terms().op(test) == Some(Op::Add) {
            let opposite = self.terms_mut().not(test);
            if self.cost(opposite) < self.cost(test) {
                return self.choose(opposite, [no, yes]);
            }
        }
        let sign = self.kind_of(test).map_or(Unsigned, |kind| kind.sign);
        // For each arm where it is chosen: its best form, and whether it is then at most, and at least, the other arm.
        let [(yes_there, yes_order), (no_there, no_order)] =
            [(true, yes, no), (false, no, yes)].map(|(truth, own, other)| {
                self.supposing(&[test], truth, |this| {
                    let gap = &this.exact(sign, other) - &this.exact(sign, own);
                    let order = [this.proves_natural(&gap), this.proves_natural(&-&gap)];
                    (this.simplify(own), order)
                })
            });
        let mut best = None;
        for (order, other) in [(yes_order, no), (no_order, yes)] {
            if order == [true, true] {
                let found = self.simplify(other);
                self.offer(&mut best, Some(found));
            }
        }
        for (index, is_least) in [true, false].into_iter().enumerate() {
            if yes_order[index] && no_order[index] && width != Width::I1 {
                let operands = vec![self.exact(sign, yes), self.exact(sign, no)];
                let found = self.write_extremum(operands, Order { is_least, sign, width });
                self.offer(&mut best, found);
            }
        }
        let plain = self.terms_mut().apply(Op::Select, width, &[test, yes_there, no_there]);
        self.offer(&mut best, Some(plain));
        let other = if width == Width::I1 {
            self.logical_choice(test, yes_there, no_there)
        } else {
            self.shared_outside(test, yes_there, no_there)
        };
        self.offer(&mut best, other);
        best
    }

    fn logical_choice(&mut self, test: Term, yes: Term, no: Term) -> Option<Term> {
        let terms = self.terms_mut();
        let opposite = terms.not(test);
        Some(match (terms.value(yes).map(Int::is_one), terms.value(no).map(Int::is_one)) {
            (Some(true), _) => terms.binary(Op::Or, test, no),
            (Some(false), _) => terms.binary(Op::And, opposite, no),
            (_, Some(true)) => terms.binary(Op::Or, opposite, yes),
            (_, Some(false)) => terms.binary(Op::And, test, yes),
            _ => return None,
        })
    }

    /// `c ? s + k * a : s + k * b` as `s + k * (c ? a : b)`.
    fn shared_outside(&mut self, test: Term, yes: Term, no: Term) -> Option<Term> {
        let width = self.terms().width(yes);
        let [yes, no] = [yes, no].map(|arm| self.congruent(arm));
        let shared = shared_terms(&yes, &no);
        let rests = [&yes - &shared, &no - &shared];
        let mut factors = vec![Poly::number(1)];
        if rests.iter().all(|rest| !is_zero(rest)) {
            factors.push(greatest_divisor(&common_factor(&rests[0]), &common_factor(&rests[1])));
            factors.dedup();
        }
        let mut best = None;
        for factor in factors {
            let [yes, no] = [exactly(&rests[0], &factor)?, exactly(&rests[1], &factor)?]
                .map(|arm| self.write(&arm, width));
            let [shared, factor] = [&shared, &factor].map(|part| self.write(part, width));
            let terms = self.terms_mut();
            let chosen = terms.apply(Op::Select, width, &[test, yes, no]);
            let scaled = terms.mul(factor, chosen);
            let sum = terms.add(shared, scaled);
            self.offer(&mut best, Some(sum));
        }
        best
    }

    /// `!x`, moved inwards.
    pub(super) fn negation(&mut self, term: Term) -> Option<Term> {
        let (Some(Op::Add), &[one, inner]) = (self.terms().op(term), self.terms().args(term)) else {
            return None;
        };
        self.terms().value(one)?;
        let dual = match self.terms().op(inner) {
            Some(Op::And) => Op::Or,
            Some(Op::Or) => Op::And,
            _ => return Some(self.terms_mut().not(inner)),
        };
        let parts: Args = self.args(inner).into_iter().map(|part| self.terms_mut().not(part)).collect();
        let joined = self.terms_mut().apply(dual, Width::I1, &parts);
        Some(self.simplify(joined))
    }

    /// One operand is changed at a time, so that two cannot each be dropped for the other.
    pub(super) fn junction(&mut self, op: Op, term: Term) -> Term {
        let mut args = self.args(term);
        if args.len() > MOST_ORDERED {
            return term;
        }
        let goes_on = op == Op::And;
        for _ in 0..2 {
            let before = args.clone();
            for index in 0..args.len() {
                let own = args.remove(index);
                let others: Args =
                    args.iter().copied().filter(|&other| self.share_a_variable(own, other)).collect();
                let simpler = if others.is_empty() {
                    own
                } else {
                    self.supposing(&others, goes_on, |this| this.settled_test(own))
                };
                args.insert(index, self.cheaper(own, Some(simpler)));
            }
            if args == before {
                break;
            }
        }
        for second in 1..args.len() {
            for first in 0..second {
                if let Some(both) = self.joined_tests([args[first], args[second]], goes_on) {
                    args[first] = both;
                    args[second] = self.terms_mut().truth(goes_on);
                }
            }
        }
        self.terms_mut().apply(op, Width::I1, &args)
    }

    fn share_a_variable(&self, left: Term, right: Term) -> bool {
        let mut leaves = Vec::new();
        self.terms().leaves(left, |leaf| leaves.push(leaf));
        let mut shares = false;
        self.terms().leaves(right, |leaf| shares |= leaves.contains(&leaf));
        shares
    }

    fn settled_test(&mut self, test: Term) -> Term {
        let simple = self.simplify(test);
        if self.terms().value(simple).is_none() && self.kind_of(simple).is_none() {
            let value = self.opaque(Unsigned, simple);
            for truth in [true, false] {
                if self.asks_prover(&value.clone().offset(-Int::from(truth)), Cond::Zero) {
                    return self.terms_mut().truth(truth);
                }
            }
        }
        simple
    }

    /// One comparison that has the value `truth` just if both of these have.
    fn joined_tests(&mut self, terms: [Term; 2], truth: bool) -> Option<Term> {
        let kinds = [self.kind_of(terms[0])?, self.kind_of(terms[1])?];
        if kinds[0].width != kinds[1].width {
            return None;
        }
        let [first, second] = terms.map(|term| {
            let Op::Compare(predicate) = self.terms().op(term)? else { return None };
            Some(self.test(if truth { predicate } else { predicate.negated() }, term))
        });
        let (both, kind) = match (first?, second?) {
            (Test::AtLeastZero(a), Test::AtLeastZero(b)) if is_zero(&(&a + &b)) => (Test::Zero(a), kinds[0]),
            (Test::AtLeastZero(a), Test::NonZero(b)) if a == b || a == -&b => {
                (Test::AtLeastZero(a.offset(-1)), kinds[0])
            }
            (Test::NonZero(b), Test::AtLeastZero(a)) if a == b || a == -&b => {
                (Test::AtLeastZero(a.offset(-1)), kinds[1])
            }
            _ => return None,
        };
        let both = self.write_test(both, kind)?;
        Some(if truth { both } else { self.terms_mut().not(both) })
    }
}
