//! Multiplies inequalities by a factor of known sign, where all the products that this takes are at hand.
//!
//! Take `x < w`, `y < h` and `w*h <= len`. The factor `w` has the partners `y` and `h`. What the linear constraints say of
//! those two alone is `h - y - 1 >= 0`. Times `w >= 0`, that is `w*h - w*y - w >= 0`, and `y*w + x < len` follows.

use super::eliminate::{FAR_BITS, shadow};
use super::{Infeasible, Linear, Problem, Unknown};
use crate::limits::Meter;
use crate::num::Int;
use petgraph::unionfind::UnionFind;
use std::collections::BTreeMap;

/// The rows, and the work that they took.
pub(super) fn scaled_rows(
    problem: &Problem,
    row_limit: usize,
    work_limit: usize,
    meter: &Meter,
) -> Result<(Vec<Linear>, usize), Infeasible> {
    // The signed and the unsigned reading of a value that is not negative are one factor.
    let mut same = UnionFind::new(problem.bounds.len());
    for equation in problem.equations.iter().map(|equation| equation.without_fixed(&problem.bounds)) {
        if let [(x, a), (y, b)] = &equation.terms[..]
            && equation.constant.is_zero()
            && (a + b).is_zero()
        {
            same.union(*x, *y);
        }
    }
    let mut partners: BTreeMap<Unknown, Vec<(Unknown, Unknown)>> = BTreeMap::new();
    for &[product, x, y] in &problem.products {
        partners.entry(same.find(x)).or_default().push((y, product));
        partners.entry(same.find(y)).or_default().extend((x != y).then_some((x, product)));
    }
    let (mut rows, mut work) = (Vec::new(), 0);
    for (&factor, partners) in partners.iter().filter(|entry| entry.1.len() > 1) {
        let product_with =
            |unknown: Unknown| partners.iter().find(|entry| entry.0 == unknown).map(|entry| entry.1);
        for &(partner, product) in partners {
            let gap = product_with(partner)
                .filter(|&first| first != product)
                .map(|first| &Linear::of(first) - &Linear::of(product));
            rows.extend(gap.into_iter().flat_map(|gap| [-&gap, gap]));
        }
        // Each of `factor - lo` and `hi - factor` is at least zero. A far bound says next to nothing.
        let near = |bound: &Option<Int>| bound.clone().filter(|bound| bound.bit_len() < FAR_BITS);
        let [lo, hi] = &problem.bounds[factor];
        let ends = [
            (near(lo).or(lo.as_ref().is_some_and(Int::is_positive).then_some(Int::ZERO)), 1),
            (near(hi), -1),
        ];
        if ends.iter().all(|end| end.0.is_none()) || work > work_limit {
            continue;
        }
        let (own, spent) =
            shadow(problem, |unknown| product_with(unknown).is_some(), row_limit, work_limit - work, meter)?;
        work += spent;
        for row in own {
            let mut times = Linear::of(factor).scaled(&row.constant);
            row.terms.iter().for_each(|(partner, weight)| {
                product_with(*partner).into_iter().for_each(|product| times.push(product, weight.clone()))
            });
            let each = ends.iter().filter_map(|(end, sign)| {
                Some(times.combine(&Int::ONE, &row, &-end.clone()?).scaled(&Int::from(*sign)))
            });
            rows.extend(each);
        }
    }
    Ok((rows, work))
}
