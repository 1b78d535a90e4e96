//! A conjunction of tests, with the comparisons of each value with constants merged.
//!
//! Signed and unsigned order agree on the values below 2^(w-1), and again on the rest. So any bounds leave one interval
//! in each half, and at most four comparisons state the same.

use crate::expr::{Condition, Expr, Kind, Op, Quantity, Relation};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// A value's comparison with a constant, which is read as unsigned.
type Bound = (Predicate, Int);

/// True exactly where all of the valid `checks` are. The bounds come first, as the cheapest tests.
pub(super) fn conjunction(checks: &[Expr]) -> Expr {
    let mut bounded: Vec<(Expr, Vec<Bound>)> = vec![];
    let mut positions = FxHashMap::default();
    let (mut seen, mut others) = (FxHashSet::default(), vec![]);
    let mut pending: Vec<&Expr> = checks.iter().rev().collect();
    while let Some(test) = pending.pop() {
        match test.kind() {
            _ if !seen.insert(test) => {}
            Kind::Apply(Op::And, parts) => pending.extend(parts.iter().rev()),
            _ => {
                let test = normalised(test).unwrap_or_else(|| test.clone());
                let Some((value, bound)) = as_bound(&test) else {
                    others.push(test);
                    continue;
                };
                let position = *positions.entry(value.clone()).or_insert_with(|| {
                    bounded.push((value.clone(), vec![]));
                    bounded.len() - 1
                });
                bounded[position].1.push(bound);
            }
        }
    }
    let tests = bounded.into_iter().flat_map(|(value, bounds)| match merge(value.width(), bounds) {
        Some(bounds) => {
            bounds.into_iter().map(|(p, c)| value.compare(p, Expr::constant(value.width(), c))).collect()
        }
        None => vec![false.into()],
    });
    Condition::all(tests.chain(others).map(Condition::holds)).check()
}

fn as_bound(test: &Expr) -> Option<(&Expr, Bound)> {
    let Kind::Apply(Op::Compare(predicate), [left, right]) = test.kind() else { return None };
    match (left.as_constant(), right.as_constant()) {
        (_, Some(constant)) => Some((left, (predicate, constant.clone()))),
        (Some(constant), _) => Some((right, (predicate.swapped(), constant.clone()))),
        _ => None,
    }
}

/// A comparison with a constant, made on the value under any extensions, or settled.
fn normalised(test: &Expr) -> Option<Expr> {
    let (value, (predicate, constant)) = as_bound(test)?;
    let is_signed = matches!(value.kind(), Kind::Apply(Op::Extend(Signed), _));
    let sign = predicate.sign().unwrap_or(if is_signed { Signed } else { Unsigned });
    let (value, constant) = (Quantity::read(sign, value.clone()), value.width().read(sign, &constant));
    Some(Condition::compare(Relation::of(predicate), value, constant.into()).check())
}

/// The least and the greatest value in the low half and in the high half, read as unsigned.
#[derive(PartialEq)]
struct Halves([Option<(Int, Int)>; 2]);

impl Halves {
    /// What `bounds` leave, apart from those that are `ne`.
    fn of<'a>(width: Width, bounds: impl Iterator<Item = &'a Bound> + Clone) -> Halves {
        let middle = Int::pow2(width.bits() - 1);
        Halves([Int::ZERO, middle.clone()].map(|first| {
            let (mut least, mut greatest) = (first.clone(), &first + &middle - 1);
            for (predicate, constant) in bounds.clone() {
                // Move the constant as the sign's reading moves this half.
                let sign = predicate.sign().unwrap_or(Unsigned);
                let constant = width.read(sign, constant) + &first - width.read(sign, &first);
                match predicate {
                    Predicate::Lt(_) => greatest = greatest.min(constant - 1),
                    Predicate::Le(_) => greatest = greatest.min(constant),
                    Predicate::Gt(_) => least = least.max(constant + 1),
                    Predicate::Ge(_) => least = least.max(constant),
                    Predicate::Eq => {
                        (least, greatest) = (least.max(constant.clone()), greatest.min(constant))
                    }
                    Predicate::Ne => {}
                }
            }
            (least <= greatest).then_some((least, greatest))
        }))
    }

    /// Moves each end past the `excluded` values.
    fn trimmed(self, excluded: &BTreeSet<&Int>) -> Halves {
        Halves(self.0.map(|half| {
            let (mut least, mut greatest) = half?;
            while excluded.contains(&least) {
                least = least + 1;
            }
            while excluded.contains(&greatest) {
                greatest = greatest - 1;
            }
            (least <= greatest).then_some((least, greatest))
        }))
    }

    /// The first and the last value in the order of `sign`.
    fn ends(&self, sign: Sign) -> Option<(&Int, &Int)> {
        let [low, high] = self.0.each_ref().map(Option::as_ref);
        let (first, second) = if sign == Unsigned { (low, high) } else { (high, low) };
        Some((&first.or(second)?.0, &second.or(first)?.1))
    }
}

/// Bounds that say the same as `bounds` and are no more in number, or `None` if no value meets them.
fn merge(width: Width, bounds: Vec<Bound>) -> Option<Vec<Bound>> {
    let excluded = bounds.iter().filter(|bound| bound.0 == Predicate::Ne).map(|bound| &bound.1).collect();
    let left = Halves::of(width, bounds.iter()).trimmed(&excluded);
    let mut candidates = vec![];
    for sign in Sign::BOTH {
        let (first, last) = left.ends(sign)?;
        if first == last {
            return Some(vec![(Predicate::Eq, first.clone())]);
        }
        candidates.extend([(Predicate::Ge(sign), first.clone()), (Predicate::Le(sign), last.clone())]);
    }
    let subset = |mask: u32| {
        candidates.iter().zip(0..).filter(move |(_, i)| mask >> i & 1 == 1).map(|(bound, _)| bound)
    };
    let fewest =
        (0..16).filter(|&mask| Halves::of(width, subset(mask)) == left).min_by_key(|mask| mask.count_ones());
    let is_inside =
        |value: &&Int| left.0.iter().flatten().any(|(least, greatest)| (least..=greatest).contains(value));
    let holes = excluded.into_iter().filter(is_inside).map(|value| (Predicate::Ne, value.clone()));
    let merged: Vec<Bound> = subset(fewest.unwrap_or(15)).map(strict).chain(holes).collect();
    Some(if merged.len() < bounds.len() { merged } else { bounds })
}

/// The same bound with `<` or `>`, as other checks have. One of the fewest bounds is never at the end of its type.
fn strict((predicate, constant): &Bound) -> Bound {
    match *predicate {
        Predicate::Ge(sign) => (Predicate::Gt(sign), constant - 1),
        Predicate::Le(sign) => (Predicate::Lt(sign), constant + 1),
        _ => (*predicate, constant.clone()),
    }
}
