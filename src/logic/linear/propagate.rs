//! Tightens each unknown's bounds from one constraint at a time, and drops the choices that the bounds settle.

use super::{Infeasible, Linear, Problem};
use crate::limits::fixed::algebra::PROPAGATION_ROUNDS;
use crate::num::{Extent, Int, Interval};

/// Sets the lower (0) or upper (1) bound if `bound` is tighter, and says whether it was.
#[inline]
pub(super) fn tighten(extent: &mut Extent, side: usize, bound: Int) -> Result<bool, Infeasible> {
    if extent[side].as_ref().is_some_and(|old| if side == 0 { bound <= *old } else { bound >= *old }) {
        return Ok(false);
    }
    extent[side] = Some(bound);
    match &*extent {
        [Some(lo), Some(hi)] if lo > hi => Err(Infeasible),
        _ => Ok(true),
    }
}

/// Draws bounds from `row >= 0`, or from `-row >= 0`.
pub(super) fn squeeze(bounds: &mut [Extent], row: &Linear, negate: bool) -> Result<bool, Infeasible> {
    // The side of its bounds at which a term is greatest.
    let best = |factor: &Int| usize::from(factor.is_negative() == negate);
    let (mut total, mut unbounded) = (row.constant.clone(), None);
    for (unknown, factor) in &row.terms {
        match &bounds[*unknown][best(factor)] {
            Some(bound) => total.add_product(factor, bound),
            None if unbounded.is_some() => return Ok(false),
            None => unbounded = Some(*unknown),
        }
    }
    if unbounded.is_none() && (if negate { total.is_positive() } else { total.is_negative() }) {
        return Err(Infeasible);
    }
    let mut changed = false;
    for (unknown, factor) in row.terms.iter().filter(|term| unbounded.is_none_or(|only| only == term.0)) {
        let (side, extent) = (best(factor), &mut bounds[*unknown]);
        // Most terms have room for all their values, which takes no division to see.
        if let (Some(best), Some(worst)) = (&extent[side], &extent[1 - side]) {
            let mut at_worst = total.clone();
            at_worst.add_product(factor, &(worst - best));
            if !(if negate { at_worst.is_positive() } else { at_worst.is_negative() }) {
                continue;
            }
        }
        let needed = extent[side].as_ref().map_or(Int::ZERO, |bound| factor * bound) - &total;
        let bound = if side == 1 { needed.div_ceil(factor) } else { needed.div_floor(factor) };
        changed |= tighten(extent, 1 - side, bound)?;
    }
    Ok(changed)
}

impl Problem {
    pub(super) fn propagate(&mut self) -> Result<(), Infeasible> {
        for _ in 0..PROPAGATION_ROUNDS {
            let mut changed = false;
            for row in &self.rows {
                changed |= squeeze(&mut self.bounds, row, false)?;
            }
            for equation in &self.equations {
                changed |=
                    squeeze(&mut self.bounds, equation, false)? | squeeze(&mut self.bounds, equation, true)?;
            }
            for &[product, x, y] in &self.products {
                for (side, bound) in
                    Interval::multiply_extents(&self.bounds[x], &self.bounds[y]).into_iter().enumerate()
                {
                    changed |=
                        bound.map_or(Ok(false), |bound| tighten(&mut self.bounds[product], side, bound))?;
                }
                // Neither factor of a positive product is zero.
                let is_at_least = |unknown: usize, least: Int| {
                    self.bounds[unknown][0].as_ref().is_some_and(|lo| *lo >= least)
                };
                if is_at_least(product, Int::ONE) && (is_at_least(x, Int::ZERO) || is_at_least(y, Int::ZERO))
                {
                    changed |= tighten(&mut self.bounds[x], 0, Int::ONE)?
                        | tighten(&mut self.bounds[y], 0, Int::ONE)?;
                }
            }
            if !(self.settle_choices()? || changed) {
                break;
            }
        }
        Ok(())
    }

    fn settle_choices(&mut self) -> Result<bool, Infeasible> {
        let mut changed = false;
        for mut choice in std::mem::take(&mut self.choices) {
            let mut holds = false;
            choice.retain(|option| {
                let truth = option.decide(&|sum| self.extent(sum));
                holds |= truth == Some(true);
                truth.is_none()
            });
            match choice.len() {
                _ if holds => {}
                0 => return Err(Infeasible),
                1 => {
                    self.assert(choice.remove(0));
                    changed = true;
                }
                _ => self.choices.push(choice),
            }
        }
        Ok(changed)
    }
}
