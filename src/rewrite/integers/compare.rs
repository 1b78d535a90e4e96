//! Comparisons, as the sign of one polynomial: the *gap* between their sides. Common terms have cancelled in that.

use super::Integers;
use super::polynomial::{exactly, is_zero, linear_in};
use super::remainders::Equality;
use crate::expr::Op;
use crate::limits::fixed::integers::MOST_GAPS;
use crate::logic::{Atom, Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width};
use crate::rewrite::ring::reduced;
use crate::term::{Args, Term};

/// What a comparison says of its gap.
#[derive(Clone)]
pub(super) enum Test {
    AtLeastZero(Poly),
    Zero(Poly),
    NonZero(Poly),
}

/// The width and the reading that a comparison had, which its replacement keeps if it can.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub width: Width,
    pub sign: Sign,
}

impl Integers<'_> {
    /// What `predicate` says of the operands of `term`.
    pub(super) fn test(&mut self, predicate: Predicate, term: Term) -> Test {
        let args = self.args(term);
        let gap = match predicate.sign() {
            Some(sign) => &self.exact(sign, args[1]) - &self.exact(sign, args[0]),
            None => self.equation_gap(args[0], args[1]),
        };
        match predicate {
            Predicate::Eq => Test::Zero(gap),
            Predicate::Ne => Test::NonZero(gap),
            Predicate::Le(_) => Test::AtLeastZero(gap),
            Predicate::Lt(_) => Test::AtLeastZero(gap.offset(-1)),
            Predicate::Ge(_) => Test::AtLeastZero(-&gap),
            Predicate::Gt(_) => Test::AtLeastZero((-&gap).offset(-1)),
        }
    }

    /// A polynomial that is zero just if the terms are equal. A congruent one will do if it cannot reach 2^w.
    fn equation_gap(&mut self, left: Term, right: Term) -> Poly {
        let width = self.terms().width(left);
        let gap = reduced(&self.congruent(left) - &self.congruent(right), width);
        let range = self.bound(&gap);
        if range.lo.abs().max(range.hi.abs()) < width.modulus() {
            return gap;
        }
        let is_signed = [left, right].iter().all(|&side| self.fitted(Signed, side).is_some())
            && gap.atoms().any(|atom| self.range(atom).lo.is_negative());
        let sign = if is_signed { Signed } else { Unsigned };
        &self.exact(sign, left) - &self.exact(sign, right)
    }

    pub(super) fn kind_of(&self, comparison: Term) -> Option<Kind> {
        let Op::Compare(predicate) = self.terms().op(comparison)? else { return None };
        let width = self.terms().width(self.terms().args(comparison)[0]);
        Some(Kind { width, sign: predicate.sign().unwrap_or(Unsigned) })
    }

    pub(super) fn comparison(&mut self, predicate: Predicate, term: Term) -> Option<Term> {
        let kind = self.kind_of(term)?;
        let test = self.test(predicate, term);
        let mut best = self.write_test(test, kind);
        if predicate.sign().is_none() {
            // Terms cancel in an equation even if they wrap.
            let args = self.args(term);
            let gap = &self.congruent(args[0]) - &self.congruent(args[1]);
            let gap = reduced(self.canonical(&gap), kind.width);
            let wrapped = self.sides_of_equation(&gap, kind.width);
            let wrapped = if predicate == Predicate::Eq { wrapped } else { self.terms_mut().not(wrapped) };
            self.offer(&mut best, Some(wrapped));
        }
        best
    }

    pub(super) fn write_test(&mut self, test: Test, kind: Kind) -> Option<Term> {
        self.search(|this| match test {
            Test::AtLeastZero(gap) => this.inequality(gap, kind),
            Test::Zero(gap) => this.equation(gap, kind),
            Test::NonZero(gap) => {
                let equal = this.equation(gap, kind)?;
                Some(this.terms_mut().not(equal))
            }
        })
    }

    /// `gap`, and then other polynomials that are natural just if it is.
    pub(super) fn equivalent_gaps(&mut self, gap: Poly) -> Vec<Poly> {
        let mut gaps = vec![gap];
        while let Some(last) = gaps.last().filter(|_| gaps.len() < MOST_GAPS).cloned() {
            match self.plainer_gap(&last) {
                Some(next) if !gaps.contains(&next) => gaps.push(next),
                _ => break,
            }
        }
        gaps
    }

    fn plainer_gap(&mut self, gap: &Poly) -> Option<Poly> {
        // A value is natural just if its quotient is. Lemma `quotient-above`.
        for factor in self.factors(gap, None) {
            if let Some(smaller) = self.without_new_quotient(gap, &factor).filter(|smaller| smaller != gap) {
                return Some(smaller);
            }
        }
        if let Some(plain) = self.without_factors(gap) {
            return Some(plain);
        }
        // A value is natural just if its complement is not.
        let complement = |poly: &Poly| (-poly).offset(-1);
        if let Some(plain) = self.without_factors(&complement(gap)) {
            return Some(complement(&plain));
        }
        let quotients = linear_in(gap, |atom| self.place.quotients.contains_key(&atom));
        let linear = quotients.iter().find(|linear| linear.factor.abs().is_one())?;
        let quotient = self.place.quotients[&linear.atom].clone();
        if quotient.rounding? == Op::FloorDiv {
            return Some(self.multiplied_out(linear));
        }
        // Lemmas `truncate-above` and `truncate-negate`: the bound's sign says which way the rounding matters.
        let scaled =
            linear.rest.times(&quotient.divisor).combine(&Int::ONE, &quotient.dividend, &linear.factor);
        if self.is_natural(&linear.rest) {
            return Some((&scaled + &quotient.divisor).offset(-1));
        }
        self.is_positive(&-&linear.rest).then_some(scaled)
    }

    /// `3*a + 5*b >= 1` as `a + b >= 1`, for natural atoms. If each term reaches the threshold as soon as it is not
    /// zero, the factors do not matter. Lemma `threshold`.
    fn without_factors(&self, gap: &Poly) -> Option<Poly> {
        let threshold = -&gap.constant;
        let is_natural = |atom: Atom| !self.range(atom).lo.is_negative();
        let is_sum = gap.terms.iter().all(|term| term.1.is_positive()) && gap.atoms().all(is_natural);
        let all_reach = gap.terms.iter().all(|term| term.1 >= threshold);
        if !is_sum || !threshold.is_positive() || !all_reach || gap.terms.iter().all(|term| term.1.is_one()) {
            return None;
        }
        let terms = gap.terms.iter().map(|(atoms, _)| (atoms.clone(), Int::ONE)).collect();
        Some(Poly { terms, constant: Int::from(-1) })
    }

    fn inequality(&mut self, gap: Poly, kind: Kind) -> Option<Term> {
        let gaps = self.equivalent_gaps(gap);
        let last = gaps.last()?;
        let opposite = |gap: &Poly| (-gap).offset(-1);
        for gap in &gaps {
            if self.is_natural(gap) {
                return Some(self.terms_mut().truth(true));
            }
            if self.is_natural(&opposite(gap)) {
                return Some(self.terms_mut().truth(false));
            }
        }
        for (claim, truth) in [(last.clone(), true), (opposite(last), false)] {
            if self.asks_prover(&claim, Cond::AtLeastZero) {
                return Some(self.terms_mut().truth(truth));
            }
        }
        let mut best = None;
        for gap in gaps.iter().rev() {
            let term = self.sides_of_inequality(gap, kind);
            self.offer(&mut best, term);
        }
        if let Some((is_least, gaps)) = self.as_extremum(last) {
            let each = gaps.into_iter().map(|gap| self.write_test(Test::AtLeastZero(gap), kind));
            let tests: Option<Args> = each.collect();
            let op = if is_least { Op::And } else { Op::Or };
            let joined = tests.map(|tests| self.terms_mut().apply(op, Width::I1, &tests));
            self.offer(&mut best, joined);
        }
        best
    }

    /// The cheapest way to put the terms of `gap >= 0` on two sides that do not wrap.
    fn sides_of_inequality(&mut self, gap: &Poly, kind: Kind) -> Option<Term> {
        let gap = self.with_remainders(gap, Equality::Exact).into_iter().next()?;
        let (above, below) = gap.sides();
        let constant = &gap.constant;
        // Each is a lesser side, a greater side, and whether they must differ.
        let mut splits = Vec::new();
        if constant.is_zero() {
            splits.push((below.clone(), above.clone(), false));
        }
        if !above.terms.is_empty() {
            splits.push((below.clone().offset(-constant - 1), above.clone(), true));
        }
        if !below.terms.is_empty() {
            splits.push((below.clone(), above.clone().offset(constant + 1), true));
        }
        if !below.terms.is_empty() && !above.terms.is_empty() {
            splits.push((&below - &above, Poly::number(constant + 1), true));
        }
        let mut best = None;
        for (lesser, greater, is_strict) in splits {
            let holds_both =
                |&sign: &Sign| self.fits(&lesser, kind.width, sign) && self.fits(&greater, kind.width, sign);
            let Some(sign) = [kind.sign, kind.sign.other()].into_iter().find(holds_both) else { continue };
            let [left, right] = [lesser, greater].map(|side| self.write(&side, kind.width));
            let predicate = if is_strict { Predicate::Lt(sign) } else { Predicate::Le(sign) };
            let term = self.terms_mut().compare(predicate, left, right);
            self.offer(&mut best, Some(term));
        }
        best
    }

    fn equation(&mut self, mut gap: Poly, kind: Kind) -> Option<Term> {
        if let Some(number) = gap.as_number() {
            return Some(self.terms_mut().truth(number.is_zero()));
        }
        if !gap.constant.mod_floor(&gap.content()).is_zero() {
            return Some(self.terms_mut().truth(false));
        }
        let content = gap.content();
        gap = gap.divided(&content);
        if let Some(smaller) = self.factors(&gap, None).iter().find_map(|factor| exactly(&gap, factor)) {
            return self.write_test(Test::Zero(smaller), kind);
        }
        let negated = -&gap;
        if self.is_positive(&gap) || self.is_positive(&negated) || self.asks_prover(&gap, Cond::NonZero) {
            return Some(self.terms_mut().truth(false));
        }
        if self.asks_prover(&gap, Cond::Zero) {
            return Some(self.terms_mut().truth(true));
        }
        // An equation at one end of a range is an inequality.
        let mut others = Vec::new();
        if self.is_natural(&gap) {
            others.push(Test::AtLeastZero(negated.clone()));
        } else if self.is_natural(&negated) {
            others.push(Test::AtLeastZero(gap.clone()));
        }
        if let Some((is_least, gaps)) = self.as_extremum(&gap) {
            let mut gaps: Vec<Poly> =
                gaps.iter().map(|gap| if is_least { gap.clone() } else { -gap }).collect();
            gaps.retain(|gap| !self.is_positive(gap));
            match &gaps[..] {
                [only] => others.push(Test::Zero(only.clone())),
                [zero, other] | [other, zero] if is_zero(zero) => {
                    others.push(Test::AtLeastZero(other.clone()))
                }
                _ => {}
            }
        }
        others.extend(self.with_offset_moved(&gap).map(Test::Zero));
        // A gap that cannot reach 2^w is zero just if it is a multiple of that.
        let range = self.bound(&gap);
        let is_exact = range.lo.abs().max(range.hi.abs()) < kind.width.modulus();
        let mut best = if is_exact { Some(self.sides_of_equation(&gap, kind.width)) } else { None };
        for other in others {
            let term = self.write_test(other, kind);
            self.offer(&mut best, term);
        }
        best
    }

    /// The gap of `(n + c) % d == k` as that of `n % d == (k - c) % d`. Lemma `floor-multiple`.
    fn with_offset_moved(&mut self, gap: &Poly) -> Option<Poly> {
        let linear =
            linear_in(gap, |atom| self.quotient_of(atom, Op::FloorDiv).is_some()).into_iter().next()?;
        let quotient = self.quotient_of(linear.atom, Op::FloorDiv)?;
        let divisor = quotient.divisor.as_number()?;
        let offset = &quotient.dividend.constant;
        if offset.is_zero() || linear.factor.abs() != *divisor {
            return None;
        }
        let rest = if linear.factor.is_negative() { linear.rest } else { -&linear.rest };
        let wanted = (&quotient.dividend - &rest).as_number()?.clone();
        if wanted.is_negative() || wanted >= *divisor {
            return None;
        }
        let bare = quotient.dividend.clone().offset(-offset);
        let whole = self.divide(Op::FloorDiv, &bare, &quotient.divisor)?;
        Some(bare.combine(&Int::ONE, &whole, &-divisor).offset(-(wanted - offset).mod_floor(divisor)))
    }

    /// The test that `gap` is a multiple of 2^w.
    fn sides_of_equation(&mut self, gap: &Poly, width: Width) -> Term {
        let gap = self.with_remainders(gap, Equality::Congruent).swap_remove(0);
        let (above, below) = gap.sides();
        let mut splits = vec![
            [above.clone(), below.clone().offset(-&gap.constant)],
            [above.clone().offset(gap.constant.clone()), below.clone()],
            [&above - &below, Poly::number(-&gap.constant)],
        ];
        splits.dedup();
        let tests: Vec<Term> = (splits.iter())
            .map(|sides| {
                let [left, right] = [0, 1].map(|side| self.write(&sides[side], width));
                self.terms_mut().compare(Predicate::Eq, left, right)
            })
            .collect();
        tests.iter().fold(tests[0], |best, &test| self.cheaper(best, Some(test)))
    }
}
