//! From a condition on true integers to an `i1` expression.
//!
//! Every sum and product is computed at a width that holds its whole interval, so nothing wraps.

use super::{Condition, ConditionKind, Expr, Kind, Op, Quantity, QuantityKind, Relation};
use crate::num::{Int, Interval, Sign, Width};

impl Condition {
    /// The same condition as an `i1` expression, in which no arithmetic overflows.
    ///
    /// A condition that is linear in one value becomes one comparison of that value with a constant. A loop's unstated
    /// count becomes the `i64` variable `%L.count`, or a wider one where it is compared with a larger constant.
    pub fn check(&self) -> Expr {
        self.check_with(true)
    }

    /// With `wide_counts` off, every count is an `i64`.
    pub(crate) fn check_with(&self, wide_counts: bool) -> Expr {
        let join = |op, parts: &[Condition]| join(op, parts.iter().map(|part| part.check_with(wide_counts)));
        match self.kind() {
            ConditionKind::Compare(relation, left, right) => {
                let mut difference = Linear::default();
                difference.add(&Int::ONE, left);
                difference.add(&Int::from(-1), right);
                difference.compare_with_zero(relation, wide_counts)
            }
            ConditionKind::All(parts) => join(Op::And, parts),
            ConditionKind::Any(parts) => join(Op::Or, parts),
            ConditionKind::Holds(test) => test.clone(),
        }
    }
}

/// `&&` or `||` of `tests`, without those that are constant.
fn join(op: Op, tests: impl Iterator<Item = Expr>) -> Expr {
    let (neutral, decisive) = (Expr::from(op == Op::And), Expr::from(op != Op::And));
    let tests: Vec<Expr> = tests.filter(|test| *test != neutral).collect();
    match tests.is_empty() {
        true => neutral,
        false if tests.contains(&decisive) => decisive,
        false => Expr::apply(op, Width::I1, tests),
    }
}

/// A constant plus multiples of distinct atoms: reads, counts and products of those.
#[derive(Default)]
struct Linear {
    constant: Int,
    terms: Vec<(Int, Quantity)>,
}

impl Linear {
    fn add(&mut self, scale: &Int, quantity: &Quantity) {
        match quantity.kind() {
            QuantityKind::Number(value) => self.constant = &self.constant + scale * value,
            QuantityKind::Read(sign, expr) => match expr.as_constant() {
                Some(value) => self.add(scale, &expr.width().read(sign, value).into()),
                None => self.add_atom(scale, quantity),
            },
            QuantityKind::Count(_) | QuantityKind::Iteration(_) => self.add_atom(scale, quantity),
            QuantityKind::Sum(terms) => terms.iter().for_each(|term| self.add(scale, term)),
            QuantityKind::Product(factors) => {
                let scale = factors.iter().filter_map(Quantity::as_number).fold(scale.clone(), |a, b| a * b);
                let rest =
                    Quantity::product(factors.iter().filter(|factor| factor.as_number().is_none()).cloned());
                match rest.kind() {
                    QuantityKind::Product(_) => self.add_atom(&scale, &rest),
                    _ => self.add(&scale, &rest),
                }
            }
        }
    }

    fn add_atom(&mut self, scale: &Int, atom: &Quantity) {
        match self.terms.iter_mut().find(|term| term.1 == *atom) {
            Some(term) => term.0 = &term.0 + scale,
            None => self.terms.push((scale.clone(), atom.clone())),
        }
    }

    fn compare_with_zero(mut self, mut relation: Relation, wide_counts: bool) -> Expr {
        self.terms.retain(|term| !term.0.is_zero());
        let Some(first) = self.terms.first() else {
            return relation.holds(&self.constant, &Int::ZERO).into();
        };
        // Divide by the common factor, with the sign that makes the first term positive: `terms relation bound`.
        let mut factor = self.terms.iter().fold(Int::ZERO, |gcd, term| gcd.gcd(&term.0));
        if first.0.is_negative() {
            (factor, relation) = (-factor, relation.swapped());
        }
        let (floor, ceiling) = ((-&self.constant).div_floor(&factor), (-&self.constant).div_ceil(&factor));
        let (relation, bound) = match relation {
            Relation::Lt => (Relation::Lt, ceiling),
            Relation::Le => (Relation::Lt, floor + 1),
            Relation::Gt => (Relation::Gt, floor),
            Relation::Ge => (Relation::Gt, ceiling - 1),
            _ if floor != ceiling => return (relation == Relation::Ne).into(),
            _ => (relation, floor),
        };
        let (mut left, mut right) = (vec![], vec![]);
        for (scale, atom) in self.terms {
            let scale = scale.div_floor(&factor);
            let side = if scale.is_negative() { &mut right } else { &mut left };
            side.push(if scale.abs().is_one() { atom } else { Quantity::number(scale.abs()) * atom });
        }
        if right.is_empty() {
            return compare_with_constant(relation, &Quantity::sum(left), bound, wide_counts);
        }
        let relation = match (relation, bound.to_i64()) {
            (_, Some(0)) => relation,
            (Relation::Lt, Some(1)) => Relation::Le,
            (Relation::Gt, Some(-1)) => Relation::Ge,
            _ => {
                let side = if bound.is_negative() { &mut left } else { &mut right };
                side.push(bound.abs().into());
                relation
            }
        };
        compare(relation, &Quantity::sum(left), &Quantity::sum(right))
    }
}

/// `relation` is strict, or an equality.
fn compare_with_constant(relation: Relation, value: &Quantity, bound: Int, wide_counts: bool) -> Expr {
    let value = match value.kind() {
        QuantityKind::Count(of) if wide_counts => {
            Expr::from(of.count_variable(Width::usual((&bound + 1).bit_len().max(64)))).unsigned()
        }
        QuantityKind::Read(sign, expr) => {
            let (sign, expr) = without_extensions(sign, expr);
            Quantity::read(sign, expr.clone())
        }
        _ => value.clone(),
    };
    let Interval { lo: least, hi: greatest } = interval(&value, &mut |_| {});
    let at_least = relation.holds(&least, &bound);
    let is_constant = match relation {
        Relation::Eq | Relation::Ne => bound < least || bound > greatest,
        _ => at_least == relation.holds(&greatest, &bound),
    };
    match value.kind() {
        _ if is_constant => at_least.into(),
        QuantityKind::Read(sign, expr) => {
            expr.compare(relation.predicate(sign), Expr::constant(expr.width(), bound))
        }
        _ => compare(relation, &value, &bound.into()),
    }
}

fn compare(relation: Relation, left: &Quantity, right: &Quantity) -> Expr {
    let (sign, width) = match (left.kind(), right.kind()) {
        (QuantityKind::Read(sign, a), QuantityKind::Read(other, b)) if sign == other => {
            (sign, a.width().max(b.width()))
        }
        _ => {
            let (mut least, mut greatest) = (Int::ZERO, Int::ZERO);
            for side in [left, right] {
                interval(side, &mut |part| {
                    least = least.clone().min(part.lo.clone());
                    greatest = greatest.clone().max(part.hi.clone());
                });
            }
            match least.is_negative() {
                true => (Sign::Signed, Width::usual(greatest.max(-least - 1).bit_len() + 1)),
                false => (Sign::Unsigned, Width::usual(greatest.bit_len())),
            }
        }
    };
    compute(left, width).compare(relation.predicate(sign), compute(right, width))
}

/// `quantity` modulo 2^`width`.
fn compute(quantity: &Quantity, width: Width) -> Expr {
    let apply =
        |op, parts: &[Quantity]| Expr::apply(op, width, parts.iter().map(|part| compute(part, width)));
    match quantity.kind() {
        QuantityKind::Number(value) => Expr::constant(width, value.clone()),
        QuantityKind::Read(sign, expr) => {
            let (sign, expr) = without_extensions(sign, expr);
            Expr::apply(Op::Extend(sign), width, [expr.clone()])
        }
        QuantityKind::Count(of) => Expr::from(of.count_variable(Width::I64)).zext(width),
        QuantityKind::Iteration(of) => Expr::addrec(of, [0, 1].map(|value| Expr::constant(width, value))),
        QuantityKind::Sum(terms) => apply(Op::Add, terms),
        QuantityKind::Product(factors) => apply(Op::Mul, factors),
    }
}

/// The narrowest read with the same value.
fn without_extensions(sign: Sign, expr: &Expr) -> (Sign, &Expr) {
    match expr.kind() {
        Kind::Apply(Op::Extend(inner), [operand]) if inner == Sign::Unsigned || sign == Sign::Signed => {
            without_extensions(inner, operand)
        }
        _ => (sign, expr),
    }
}

/// `note` sees the interval of every part and of every partial sum and product. A count is taken to fit 64 bits.
fn interval(quantity: &Quantity, note: &mut dyn FnMut(&Interval)) -> Interval {
    let mut fold = |parts: &[Quantity], start: Int, combine: fn(&Interval, &Interval) -> Interval| {
        parts.iter().fold(Interval::point(start), |so_far, part| {
            let next = combine(&so_far, &interval(part, note));
            note(&next);
            next
        })
    };
    let whole = match quantity.kind() {
        QuantityKind::Number(value) => Interval::point(value.clone()),
        QuantityKind::Read(sign, expr) => {
            let (sign, expr) = without_extensions(sign, expr);
            Interval::full(expr.width(), sign)
        }
        QuantityKind::Count(_) | QuantityKind::Iteration(_) => Interval::full(Width::I64, Sign::Unsigned),
        QuantityKind::Sum(terms) => fold(terms, Int::ZERO, Interval::plus),
        QuantityKind::Product(factors) => fold(factors, Int::ONE, Interval::times),
    };
    note(&whole);
    whole
}
