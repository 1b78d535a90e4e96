//! From a condition on true integers to an `i1` expression.
//!
//! Every sum and product is computed at a width that holds its whole interval, so nothing wraps. Only the condition of an
//! answer may come with a narrower check, which the facts at its place allow.

use super::comparison::{Bounds, Comparison, lower};
use super::{Condition, ConditionKind, Expr, Kind, Op, Quantity, QuantityKind, Relation};
use crate::num::{Int, Interval, Sign, Sum, Width};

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
        if let Some(narrow) = self.narrow_check() {
            return narrow.clone();
        }
        let join = |op, parts: &[Condition]| join(op, parts.iter().map(|part| part.check_with(wide_counts)));
        match self.kind() {
            ConditionKind::Compare(relation, left, right) => {
                let mut difference = Linear { sum: Sum::number(0), atoms: Atoms(Vec::new()) };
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
struct Linear {
    /// Over the atoms' positions.
    sum: Sum<usize>,
    atoms: Atoms,
}

struct Atoms(Vec<Quantity>);

impl Linear {
    fn add(&mut self, scale: &Int, quantity: &Quantity) {
        match quantity.kind() {
            QuantityKind::Number(value) => self.sum.constant.add_product(scale, value),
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
        let atoms = &mut self.atoms.0;
        let position = atoms.iter().position(|other| other == atom).unwrap_or(atoms.len());
        atoms.extend((position == atoms.len()).then(|| atom.clone()));
        self.sum.push(position, scale.clone());
    }

    fn compare_with_zero(self, relation: Relation, wide_counts: bool) -> Expr {
        let Linear { sum, mut atoms } = self;
        if let [(only, scale)] = &sum.terms[..]
            && let (QuantityKind::Count(of), true) = (atoms.0[*only].kind(), wide_counts)
        {
            let bits = (sum.constant.abs().div_ceil(&scale.abs()) + 2).bit_len();
            atoms.0[*only] = Expr::from(of.count_variable(Width::usual(bits.max(64)))).unsigned();
        }
        let least = sum.terms.iter().map(|term| widest(&atoms.0[term.0])).max().unwrap_or(Width::I1);
        match lower(relation, &sum, least, Sign::Unsigned, &mut atoms) {
            Some(Comparison::Settled(truth)) => truth.into(),
            Some(Comparison::Machine(predicate, width, sides)) => {
                let [left, right] = sides.map(|side| compute(&atoms.quantity(&side), width));
                left.compare(predicate, right)
            }
            None => unreachable!("every quantity has an interval"),
        }
    }
}

impl Atoms {
    fn quantity(&self, side: &Sum<usize>) -> Quantity {
        let multiples = side.terms.iter().map(|(atom, scale)| match scale.is_one() {
            true => self.0[*atom].clone(),
            false => Quantity::number(scale.clone()) * self.0[*atom].clone(),
        });
        Quantity::sum(multiples.chain((!side.constant.is_zero()).then(|| side.constant.clone().into())))
    }
}

impl Bounds<usize> for Atoms {
    /// It covers each part and each partial result too.
    fn extent(&self, side: &Sum<usize>) -> Option<Interval> {
        let mut parts = Vec::new();
        let whole = interval(&self.quantity(side), &mut |part| parts.push(part.clone()));
        Some(parts.iter().fold(whole, |all, part| all.hull(part)))
    }

    fn fits(&mut self, _: &Sum<usize>, _: Width, _: Sign) -> bool {
        false
    }
}

/// The width of the widest value that `quantity` reads.
fn widest(quantity: &Quantity) -> Width {
    match quantity.kind() {
        QuantityKind::Number(_) => Width::I1,
        QuantityKind::Read(sign, expr) => without_extensions(sign, expr).1.width(),
        QuantityKind::Count(_) | QuantityKind::Iteration(_) => Width::I64,
        QuantityKind::Sum(parts) | QuantityKind::Product(parts) => {
            parts.iter().map(widest).max().unwrap_or(Width::I1)
        }
    }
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
