//! Boolean combinations of comparisons with zero. Negation is pushed to the leaves.

use crate::expr::Relation;
use crate::num::Extent;
use crate::num::Sum;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Formula<K> {
    AtLeastZero(Sum<K>),
    Zero(Sum<K>),
    NonZero(Sum<K>),
    All(Vec<Formula<K>>),
    Any(Vec<Formula<K>>),
}
use Formula::{All, Any, AtLeastZero, NonZero, Zero};

impl<K: Ord + Clone> Formula<K> {
    pub(crate) fn truth(value: bool) -> Formula<K> {
        if value { All(Vec::new()) } else { Any(Vec::new()) }
    }

    pub(crate) fn compare(relation: Relation, left: &Sum<K>, right: &Sum<K>) -> Formula<K> {
        match relation {
            Relation::Lt => AtLeastZero((right - left).offset(-1)),
            Relation::Le => AtLeastZero(right - left),
            Relation::Gt => AtLeastZero((left - right).offset(-1)),
            Relation::Ge => AtLeastZero(left - right),
            Relation::Eq => Zero(left - right),
            Relation::Ne => NonZero(left - right),
        }
    }

    pub(crate) fn at_most(left: &Sum<K>, right: &Sum<K>) -> Formula<K> {
        Formula::compare(Relation::Le, left, right)
    }

    pub(crate) fn below(left: &Sum<K>, right: &Sum<K>) -> Formula<K> {
        Formula::compare(Relation::Lt, left, right)
    }

    pub(crate) fn equal(left: &Sum<K>, right: &Sum<K>) -> Formula<K> {
        Formula::compare(Relation::Eq, left, right)
    }

    pub(crate) fn positive(value: &Sum<K>) -> Formula<K> {
        AtLeastZero(value.clone().offset(-1))
    }

    pub(crate) fn negated(&self) -> Formula<K> {
        match self {
            AtLeastZero(sum) => AtLeastZero((-sum).offset(-1)),
            Zero(sum) => NonZero(sum.clone()),
            NonZero(sum) => Zero(sum.clone()),
            All(parts) => Any(parts.iter().map(Formula::negated).collect()),
            Any(parts) => All(parts.iter().map(Formula::negated).collect()),
        }
    }

    /// The parts of a conjunction, flattened; or else the formula alone.
    pub(crate) fn conjuncts(self) -> Vec<Formula<K>> {
        match self {
            All(parts) if !parts.iter().any(|part| matches!(part, All(_))) => parts,
            All(parts) => parts.into_iter().flat_map(Formula::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// The same comparisons, of other sums.
    pub(crate) fn map<L>(&self, change: &mut impl FnMut(&Sum<K>) -> Sum<L>) -> Formula<L> {
        match self {
            AtLeastZero(sum) => AtLeastZero(change(sum)),
            Zero(sum) => Zero(change(sum)),
            NonZero(sum) => NonZero(change(sum)),
            All(parts) => All(parts.iter().map(|part| part.map(change)).collect()),
            Any(parts) => Any(parts.iter().map(|part| part.map(change)).collect()),
        }
    }

    pub(crate) fn for_each_sum<'a>(&'a self, visitor: &mut impl FnMut(&'a Sum<K>)) {
        match self {
            AtLeastZero(sum) | Zero(sum) | NonZero(sum) => visitor(sum),
            All(parts) | Any(parts) => parts.iter().for_each(|part| part.for_each_sum(visitor)),
        }
    }

    /// The truth value, if the bounds on its sums settle it.
    pub(crate) fn decide(&self, extent: &impl Fn(&Sum<K>) -> Extent) -> Option<bool> {
        let is_zero = |sum| match extent(sum) {
            [Some(lo), Some(hi)] if lo.is_zero() && hi.is_zero() => Some(true),
            [lo, hi] => (lo.is_some_and(|lo| lo.is_positive()) || hi.is_some_and(|hi| hi.is_negative()))
                .then_some(false),
        };
        match self {
            AtLeastZero(sum) => match extent(sum) {
                [Some(lo), _] if !lo.is_negative() => Some(true),
                [_, hi] => hi?.is_negative().then_some(false),
            },
            Zero(sum) => is_zero(sum),
            NonZero(sum) => is_zero(sum).map(|zero| !zero),
            All(parts) | Any(parts) => {
                let decisive = matches!(self, Any(_));
                let mut result = Some(!decisive);
                for part in parts {
                    match part.decide(extent) {
                        Some(value) if value == decisive => return Some(decisive),
                        Some(_) => {}
                        None => result = None,
                    }
                }
                result
            }
        }
    }
}

/// Bounds on `sum`, from bounds on its keys.
pub(super) fn extent_of<K, E: std::borrow::Borrow<Extent>>(sum: &Sum<K>, of_key: impl Fn(&K) -> E) -> Extent {
    let mut total = [Some(sum.constant.clone()), Some(sum.constant.clone())];
    for (key, factor) in &sum.terms {
        let own = of_key(key);
        for (side, total) in total.iter_mut().enumerate() {
            match (total.as_mut(), &own.borrow()[side ^ usize::from(factor.is_negative())]) {
                (Some(total), Some(bound)) => total.add_product(factor, bound),
                _ => *total = None,
            }
        }
    }
    total
}
