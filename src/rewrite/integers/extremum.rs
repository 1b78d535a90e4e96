//! Minima and maxima of polynomials. Sums, products by a value of known sign, and quotients all keep or reverse an order.

use super::Integers;
use super::polynomial::{
    Linear, common_factor, exactly, greatest_divisor, is_one, is_zero, linear_in, multiples, shared_terms,
};
use super::read::product;
use crate::expr::Op;
use crate::limits::fixed::integers::MOST_ORDERED;
use crate::logic::{Atom, Poly};
use crate::num::Sign::Signed;
use crate::num::{Int, Sign, Width};
use crate::term::{Args, Term};

/// Which extremum is wanted, and how it would best be spelt.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub is_least: bool,
    pub sign: Sign,
    pub width: Width,
}

impl Order {
    fn reversed_if(self, reverses: bool) -> Order {
        Order { is_least: self.is_least != reverses, ..self }
    }

    fn op(self, sign: Sign) -> Op {
        if self.is_least { Op::Min(sign) } else { Op::Max(sign) }
    }

    /// Natural if `loser` never comes before `winner`.
    fn margin(self, winner: &Poly, loser: &Poly) -> Poly {
        if self.is_least { loser - winner } else { winner - loser }
    }
}

impl Integers<'_> {
    fn order_of(&self, term: Term) -> Option<Order> {
        let width = self.terms().width(term);
        match self.terms().op(term)? {
            Op::Min(sign) => Some(Order { is_least: true, sign, width }),
            Op::Max(sign) => Some(Order { is_least: false, sign, width }),
            _ => None,
        }
    }

    /// The order of an extremum whose atom reads it as it reads its operands.
    fn order_of_atom(&self, atom: Atom) -> Option<Order> {
        let term = atom.term()?;
        self.order_of(term).filter(|order| self.reading(order.sign, term) == atom)
    }

    fn operands(&mut self, order: Order, term: Term) -> Vec<Poly> {
        self.args(term).into_iter().map(|arg| self.exact(order.sign, arg)).collect()
    }

    /// `poly` as the least of some others, or else as the greatest.
    pub(super) fn as_extremum(&mut self, poly: &Poly) -> Option<(bool, Vec<Poly>)> {
        let linear = linear_in(poly, |atom| self.order_of_atom(atom).is_some()).into_iter().next()?;
        let order = self.order_of_atom(linear.atom)?;
        let operands = self.operands(order, linear.atom.term()?);
        let each = operands.iter().map(|operand| linear.rest.combine(&Int::ONE, operand, &linear.factor));
        Some((order.is_least == linear.factor.is_positive(), each.collect()))
    }

    pub(super) fn extremum(&mut self, op: Op, term: Term) -> Option<Term> {
        let order = self.order_of(term)?;
        let mut args = self.args(term);
        if args.len() > MOST_ORDERED {
            return None;
        }
        for index in 0..args.len() {
            for other in (0..args.len()).filter(|&other| other != index) {
                let limit = self.exact(order.sign, args[other]);
                args[index] = self.clipped(args[index], order, &limit);
            }
        }
        let mut best = Some(self.terms_mut().apply(op, order.width, &args));
        let operands: Vec<Poly> = args.iter().map(|&arg| self.exact(order.sign, arg)).collect();
        let mut opened = Vec::new();
        for operand in &operands {
            match self.as_extremum(operand) {
                Some((is_least, inner)) if is_least == order.is_least => opened.extend(inner),
                _ => opened.push(operand.clone()),
            }
        }
        let mut lists = vec![operands, opened];
        lists.dedup();
        for list in lists {
            let found = self.write_extremum(list, order);
            self.offer(&mut best, found);
        }
        best
    }

    /// `term` as far as its extremum with `limit` can tell: in `min(max(min(x, y), z), y)` the inner `y` is idle.
    fn clipped(&mut self, term: Term, order: Order, limit: &Poly) -> Term {
        if let (Some(Op::Select), &[test, yes, no]) = (self.terms().op(term), self.terms().args(term)) {
            let arms = self.search(|this| Some([yes, no].map(|arm| this.clipped(arm, order, limit))));
            return arms.map_or(term, |[yes, no]| self.terms_mut().with_args(term, &[test, yes, no]));
        }
        let Some(own) = self.order_of(term).filter(|own| own.sign == order.sign) else { return term };
        let found = self.search(|this| {
            let mut kept = Args::new();
            for arg in this.args(term) {
                let value = this.exact(order.sign, arg);
                if own.is_least != order.is_least || !this.is_natural(&order.margin(limit, &value)) {
                    kept.push(this.clipped(arg, order, limit));
                }
            }
            (!kept.is_empty()).then(|| this.terms_mut().apply(own.op(own.sign), own.width, &kept))
        });
        found.unwrap_or(term)
    }

    /// The extremum as a term: without the operands that never win, and with what two of them share taken out.
    pub(super) fn write_extremum(&mut self, mut operands: Vec<Poly>, order: Order) -> Option<Term> {
        if operands.len() > MOST_ORDERED {
            return None;
        }
        for index in (0..operands.len()).rev() {
            let loser = operands.remove(index);
            if !operands.iter().any(|winner| self.proves_natural(&order.margin(winner, &loser))) {
                operands.insert(index, loser);
            }
        }
        let mut best = self.extremum_term(&operands, order).map(|found| found.1);
        'merging: while operands.len() > 1 {
            for second in 1..operands.len() {
                for first in 0..second {
                    let Some(merged) = self.merged(&operands[first], &operands[second], order) else {
                        continue;
                    };
                    operands.remove(second);
                    operands[first] = merged;
                    let found = self.extremum_term(&operands, order).map(|found| found.1);
                    self.offer(&mut best, found);
                    continue 'merging;
                }
            }
            break;
        }
        best
    }

    /// The operands must fit one reading, which comes with the term.
    fn extremum_term(&mut self, operands: &[Poly], order: Order) -> Option<(Sign, Term)> {
        let holds_all = |&sign: &Sign| operands.iter().all(|operand| self.fits(operand, order.width, sign));
        let sign = [order.sign, order.sign.other()].into_iter().find(holds_all)?;
        let args: Args = operands.iter().map(|operand| self.write(operand, order.width)).collect();
        Some((sign, self.terms_mut().apply(order.op(sign), order.width, &args)))
    }

    /// The exact extremum of two polynomials, if they share a term, a factor or a divisor.
    fn merged(&mut self, left: &Poly, right: &Poly, order: Order) -> Option<Poly> {
        self.search(|this| {
            let mut shared = shared_terms(left, right);
            let content = (left - &shared).content().common_divisor(&(right - &shared).content());
            if content > Int::ONE && (&left.constant - &right.constant).mod_floor(&content).is_zero() {
                shared.constant = &shared.constant + (&left.constant - &shared.constant).mod_floor(&content);
            }
            let rests = [left - &shared, right - &shared];
            if rests.iter().all(is_zero) {
                return Some(shared);
            }
            let factor = this.signed_factor(&rests);
            if is_zero(&shared) && is_one(&factor) {
                return this.merged_dividends(left, right, order);
            }
            let order = order.reversed_if(!this.is_natural(&factor));
            let [left, right] = [exactly(&rests[0], &factor)?, exactly(&rests[1], &factor)?];
            let inner = this.pair(left, right, order)?;
            Some(&shared + &product(&inner, &factor)?)
        })
    }

    fn pair(&mut self, left: Poly, right: Poly, order: Order) -> Option<Poly> {
        self.merged(&left, &right, order).or_else(|| {
            let (sign, term) = self.extremum_term(&[left, right], order)?;
            Some(self.opaque(sign, term))
        })
    }

    /// A factor of both, which is known to be natural, or else known not to be positive.
    fn signed_factor(&mut self, polys: &[Poly; 2]) -> Poly {
        if polys.iter().any(|poly| poly.terms.is_empty()) && polys.iter().all(|poly| poly.terms.len() < 2) {
            let is_negated = polys.iter().flat_map(|poly| &poly.terms).all(|term| term.1 == Int::from(-1));
            return Poly::number(if is_negated { -1 } else { 1 });
        }
        let mut factor = greatest_divisor(&common_factor(&polys[0]), &common_factor(&polys[1]));
        if !self.is_natural(&factor) && !self.is_natural(&-&factor) {
            factor = Poly::number(factor.content());
        }
        if polys.iter().flat_map(|poly| &poly.terms).all(|term| term.1.is_negative()) {
            -&factor
        } else {
            factor
        }
    }

    /// `min(a / d, b / d)` as `min(a, b) / d`. Lemmas `floor-monotonic` and `truncate-monotonic`.
    fn merged_dividends(&mut self, left: &Poly, right: &Poly, order: Order) -> Option<Poly> {
        let [a, b] = [left, right].map(|side| {
            let linear =
                linear_in(side, |atom| self.place.quotients.contains_key(&atom)).into_iter().next()?;
            let quotient = self.place.quotients[&linear.atom].clone();
            let passes = is_zero(&linear.rest) || quotient.rounding == Some(Op::FloorDiv);
            let dividend = match quotient.rounding? {
                Op::FloorDiv if linear.factor.is_negative() => {
                    (&quotient.divisor - &quotient.dividend).offset(-1)
                }
                _ => quotient.dividend.scaled(&linear.factor),
            };
            let dividend = &dividend + &linear.rest.times(&quotient.divisor);
            (passes && linear.factor.abs().is_one()).then_some((dividend, quotient))
        });
        let [(left, a), (right, b)] = [a?, b?];
        if a.rounding != b.rounding || a.divisor != b.divisor {
            return None;
        }
        let order = Order { sign: if a.rounding? == Op::SDiv { Signed } else { order.sign }, ..order };
        let inner = self.pair(left, right, order)?;
        self.divide(a.rounding?, &inner, &a.divisor)
    }

    /// `min(a, b) / d` as `min(a / d, b / d)`. Lemmas `floor-monotonic` and `truncate-monotonic`.
    pub(super) fn quotient_of_extremum(&mut self, term: Term) -> Option<Term> {
        let op = self.terms().op(term).filter(|op| op.quotient() == Some(*op))?;
        let args = self.args(term);
        let sign = op.reading();
        let dividend = self.exact(sign, args[0]);
        let (is_least, operands) = self.as_extremum(&dividend)?;
        let divisor = self.exact(sign, args[1]);
        if !self.is_positive(&divisor) {
            return None;
        }
        let rounding = if op == Op::SDiv { op } else { Op::FloorDiv };
        let quotients =
            operands.iter().map(|operand| self.divide(rounding, operand, &divisor)).collect::<Option<_>>()?;
        self.write_extremum(quotients, Order { is_least, sign, width: self.terms().width(term) })
    }

    /// The sum with some of its other terms moved into an extremum, where they cancel.
    pub(super) fn extremum_absorbing(&mut self, linear: &Linear, width: Width) -> Option<Term> {
        let order = self.order_of_atom(linear.atom)?;
        let operands = self.operands(order, linear.atom.term()?);
        let scaled: Vec<Poly> = operands.iter().map(|operand| operand.scaled(&linear.factor)).collect();
        let whole = multiples(&linear.rest, &Poly::number(linear.factor.clone())).whole;
        let mut best = None;
        let mut tries = Vec::new();
        for (operands, rest, factor) in
            [(&operands, &whole, &linear.factor), (&scaled, &linear.rest, &Int::ONE)]
        {
            let mut cancelling = rest.clone();
            cancelling.terms.retain(|term| operands.iter().any(|operand| operand.factor(&term.0).is_some()));
            if operands.iter().all(|operand| operand.constant.is_zero()) {
                cancelling.constant = Int::ZERO;
            }
            let order = order.reversed_if(*factor != linear.factor && linear.factor.is_negative());
            let is_undone =
                *factor != linear.factor && operands.iter().any(|operand| !operand.constant.is_zero());
            if (!is_zero(&cancelling) || is_undone) && !tries.contains(&factor) {
                tries.push(factor);
                let moved: Vec<Poly> = operands.iter().map(|operand| operand + &cancelling).collect();
                if let Some((_, term)) = self.extremum_term(&moved, order) {
                    let others = self.write(&linear.rest.combine(&Int::ONE, &cancelling, &-factor), width);
                    let sum = self.terms_mut().linear(
                        width,
                        Int::ZERO,
                        &[(factor.clone(), term), (Int::ONE, others)],
                    );
                    self.offer(&mut best, Some(sum));
                }
            }
        }
        best
    }
}
