//! From a comparison of true integers to one of machine values: which sides, and in which type.
//!
//! Arithmetic modulo 2^w gives the true value of any sum that fits the type. So the narrowest type in which both sides
//! are known to fit will do. What is known comes from the operands' types alone, or from a prover.

use super::Relation;
use crate::num::{Int, Interval, Predicate, Sign, Sum, Width};

/// What is known of sums of some keys.
pub(crate) trait Bounds<K> {
    /// Bounds that hold whatever the facts are.
    fn extent(&self, side: &Sum<K>) -> Option<Interval>;

    /// Whether the facts keep the value in a type that its extent does not.
    fn fits(&mut self, side: &Sum<K>, width: Width, sign: Sign) -> bool;
}

pub(crate) enum Comparison<K> {
    Settled(bool),
    Machine(Predicate, Width, [Sum<K>; 2]),
}

/// `gap relation 0`, at `least` bits or more, and read by `sign` if either sign would do.
pub(crate) fn lower<K: Ord + Clone>(
    relation: Relation,
    gap: &Sum<K>,
    least: Width,
    sign: Sign,
    bounds: &mut impl Bounds<K>,
) -> Option<Comparison<K>> {
    let (relation, mut splits) = match arrange(relation, gap) {
        Ok(arranged) => arranged,
        Err(truth) => return Some(Comparison::Settled(truth)),
    };
    let [Interval { lo, hi }, other] = [bounds.extent(&splits[0][0])?, bounds.extent(&splits[0][1])?];
    if let Some(bound) = splits[0][1].as_number() {
        let is_settled = match relation {
            Relation::Eq | Relation::Ne => *bound < lo || *bound > hi,
            _ => relation.holds(&lo, bound) == relation.holds(&hi, bound),
        };
        if is_settled {
            return Some(Comparison::Settled(relation.holds(&lo, bound)));
        }
    }
    let (lo, hi) = (lo.min(other.lo), hi.max(other.hi));
    let (surest, bits) = match lo.is_negative() {
        true => (Sign::Signed, hi.max(-lo - 1).bit_len() + 1),
        false => (Sign::Unsigned, hi.bit_len()),
    };
    let enough = if bits <= least.bits() { least } else { Width::usual(bits) };
    let widths = std::iter::successors(Some(least), |width| Some(Width::usual(width.bits() + 1)));
    for width in widths.take_while(|&width| width < enough && width <= Width::I128) {
        for (sign, index) in [sign, sign.other()]
            .into_iter()
            .flat_map(|sign| (0..splits.len()).map(move |index| (sign, index)))
        {
            let mut fits = |side: &Sum<K>| {
                bounds.extent(side).is_some_and(|it| width.holds(sign, &it.lo) && width.holds(sign, &it.hi))
                    || bounds.fits(side, width, sign)
            };
            if splits[index].iter().all(&mut fits) {
                return Some(Comparison::Machine(relation.predicate(sign), width, splits.swap_remove(index)));
            }
        }
    }
    Some(Comparison::Machine(relation.predicate(surest), enough, splits.swap_remove(0)))
}

type Splits<K> = Vec<[Sum<K>; 2]>;

/// The relation, and the ways to place the constant between sides with positive factors; or else the truth value.
fn arrange<K: Ord + Clone>(mut relation: Relation, gap: &Sum<K>) -> Result<(Relation, Splits<K>), bool> {
    let Some(first) = gap.terms.first() else { return Err(relation.holds(&gap.constant, &Int::ZERO)) };
    // Divide by the common factor, with the sign that makes the first term positive: `terms relation bound`.
    let mut factor = gap.content();
    if first.1.is_negative() {
        (factor, relation) = (-factor, relation.swapped());
    }
    let (floor, ceiling) = ((-&gap.constant).div_floor(&factor), (-&gap.constant).div_ceil(&factor));
    let (relation, bound) = match relation {
        Relation::Lt => (Relation::Lt, ceiling),
        Relation::Le => (Relation::Lt, floor + 1),
        Relation::Gt => (Relation::Gt, floor),
        Relation::Ge => (Relation::Gt, ceiling - 1),
        _ if floor != ceiling => return Err(relation == Relation::Ne),
        _ => (relation, floor),
    };
    let [mut left, mut right] = [(); 2].map(|()| Sum::number(0));
    for (key, scale) in &gap.terms {
        let scale = scale.div_floor(&factor);
        if scale.is_negative() { &mut right } else { &mut left }.terms.push((key.clone(), scale.abs()));
    }
    let [on_right, on_left] =
        [[left.clone(), right.clone().offset(bound.clone())], [left.clone().offset(-&bound), right.clone()]];
    Ok(match (relation, bound.to_i64()) {
        (_, Some(0)) => (relation, vec![on_right]),
        _ if right.terms.is_empty() => (relation, vec![on_right]),
        (Relation::Lt, Some(1)) => (Relation::Le, vec![[left, right]]),
        (Relation::Gt, Some(-1)) => (Relation::Ge, vec![[left, right]]),
        _ if bound.is_negative() => (relation, vec![on_left, on_right]),
        _ => (relation, vec![on_right, on_left]),
    })
}
