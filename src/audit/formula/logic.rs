//! The Boolean constructors. Conjunctions are flat and sorted, and a comparison's negation is a comparison.

use super::{Node, Term, Terms};
use crate::limits::fixed::audit::{CHOICE_CHAIN, FLAT_CONJUNCTION};
use crate::num::{Int, Sign, Width};

impl Terms {
    pub(crate) fn truth(holds: bool) -> Term {
        if holds { Term::TRUE } else { Term::FALSE }
    }

    /// `test` applied to each arm, if the term is a chain of choices between constants, scaled and shifted.
    fn by_cases(&mut self, term: Term, test: fn(&Int) -> bool) -> Option<Term> {
        let (constant, parts) = self.parts(term);
        let [(mut rest, ref factor)] = parts[..] else { return None };
        let holds = |arm| Some(Terms::truth(test(&(self.as_constant(arm)? * factor + &constant))));
        let mut links = Vec::new();
        while let (&Node::Ite(condition, a, b), true) = (self.node(rest), links.len() < CHOICE_CHAIN) {
            let (arms, is_first) = ([holds(a), holds(b)], holds(a).is_some());
            links.push((condition, is_first, arms[0].or(arms[1])?));
            rest = if is_first { b } else { a };
        }
        let last = holds(rest)?;
        Some(links.into_iter().rev().fold(last, |rest, (condition, is_first, arm)| match is_first {
            _ if arm == rest => arm,
            true => self.either(condition, arm, rest),
            false => self.either(condition, rest, arm),
        }))
    }

    /// Whether the term is not positive, if it compares a quotient by a positive unknown with a constant. That is linear:
    /// `a/b < c` just if `a < c*b`.
    fn without_quotient(&mut self, term: Term) -> Option<Term> {
        let (constant, parts) = self.parts(term);
        let [(quotient, sign)] = &parts[..] else { return None };
        let Node::Quotient(a, b) = *self.node(*quotient) else { return None };
        let is_open = self.bounds(term).at_most(&Int::ZERO) == self.bounds(term).at_least(&Int::ONE);
        let is_unknown = self.as_constant(b).is_none() && self.bounds(b).at_least(&Int::ONE);
        // A quotient in the operands would be taken apart in turn, and no walk may recurse.
        let is_flat = [a, b]
            .iter()
            .flat_map(|&it| self.parts(it).1)
            .all(|it| !matches!(self.node(it.0), Node::Quotient(..)));
        (is_open && is_unknown && is_flat && sign.abs().is_one()).then_some(())?;
        let bound = self.scale(b, if sign.is_one() { Int::ONE - constant } else { constant });
        Some(if sign.is_one() { self.less(a, bound) } else { self.at_most(bound, a) })
    }

    pub(super) fn not_positive(&mut self, term: Term) -> Term {
        self.by_cases(term, |value| !value.is_positive())
            .or_else(|| self.without_quotient(term))
            .unwrap_or_else(|| self.intern(Node::NotPositive(term)))
    }

    pub(crate) fn is_zero(&mut self, term: Term) -> Term {
        let negative = self.parts(term).1.first().is_some_and(|part| part.1.is_negative());
        let term = if negative { self.scale(term, -1) } else { term };
        self.by_cases(term, Int::is_zero).unwrap_or_else(|| self.intern(Node::Zero(term)))
    }

    pub(crate) fn equal(&mut self, a: Term, b: Term) -> Term {
        let difference = self.subtract(a, b);
        self.is_zero(difference)
    }

    pub(crate) fn at_most(&mut self, a: Term, b: Term) -> Term {
        let difference = self.subtract(a, b);
        self.not_positive(difference)
    }

    pub(crate) fn less(&mut self, a: Term, b: Term) -> Term {
        let above = self.offset(a, 1);
        self.at_most(above, b)
    }

    /// `low <= term <= high`.
    pub(crate) fn between(&mut self, low: Int, term: Term, high: Int) -> Term {
        let (under, over) = (self.sum(low, &[(term, Int::from(-1))]), self.offset(term, -high));
        let ends = [self.not_positive(under), self.not_positive(over)];
        self.all(ends)
    }

    pub(crate) fn fits(&mut self, term: Term, width: Width, sign: Sign) -> Term {
        self.between(width.least(sign), term, width.greatest(sign))
    }

    pub(crate) fn not(&mut self, term: Term) -> Term {
        match *self.node(term) {
            Node::Not(inner) => inner,
            Node::NotPositive(inner) => {
                let flipped = self.sum(Int::ONE, &[(inner, Int::from(-1))]);
                self.not_positive(flipped)
            }
            _ => self.intern(Node::Not(term)),
        }
    }

    /// Terms whose conjunction this is.
    pub(crate) fn conjuncts(&self, term: Term) -> Vec<Term> {
        match self.node(term) {
            Node::All(parts) => parts.clone(),
            _ => vec![term],
        }
    }

    pub(crate) fn all(&mut self, members: impl IntoIterator<Item = Term>) -> Term {
        let mut parts = Vec::new();
        for member in members {
            match self.node(member) {
                Node::All(inner) if inner.len() <= FLAT_CONJUNCTION => parts.extend(inner),
                _ => parts.push(member),
            }
        }
        parts.sort_unstable();
        parts.dedup();
        let denied = |&part: &Term| matches!(self.node(part), Node::Not(a) if parts.binary_search(a).is_ok());
        match parts[..] {
            [only] => only,
            _ if parts.iter().any(denied) => Term::FALSE,
            _ => self.intern(Node::All(parts)),
        }
    }

    pub(crate) fn any(&mut self, members: impl IntoIterator<Item = Term>) -> Term {
        let denials: Vec<Term> = members.into_iter().map(|member| self.not(member)).collect();
        if let [a, b] = denials[..]
            && self.not(a) == b
        {
            return Term::TRUE;
        }
        let none = self.all(denials);
        self.not(none)
    }

    pub(crate) fn implies(&mut self, premise: Term, conclusion: Term) -> Term {
        let denial = self.not(premise);
        self.any([denial, conclusion])
    }

    /// `test ? a : b` on truth values. What both arms share stays a conjunct of the result.
    pub(crate) fn either(&mut self, test: Term, a: Term, b: Term) -> Term {
        let (mut a, mut b) = (self.conjuncts(a), self.conjuncts(b));
        let mut shared: Vec<Term> = a.iter().copied().filter(|part| b.binary_search(part).is_ok()).collect();
        a.retain(|part| shared.binary_search(part).is_err());
        b.retain(|part| shared.binary_search(part).is_err());
        let (a, b) = (self.all(a), self.all(b));
        shared.extend([self.implies(test, a), self.any([test, b])]);
        self.all(shared)
    }
}
