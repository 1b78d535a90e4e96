//! Conflict resolution, after Korovin, Tsiskaridze and Voronkov: elimination that derives only the rows that it needs.
//!
//! The unknowns get values one by one, the objective first and as high as it may be. When the rows leave one no value, the
//! two that clash are combined so that it drops out, and the search goes back to the last unknown in the new row. Most
//! problems have a solution, and this finds one after a few rows, where elimination derives hundreds.

use super::eliminate::{FAR_BITS, System, evaluate, modest};
use super::{Infeasible, Linear, Unknown};
use crate::num::{Extent, Int};
use std::cmp::Reverse;

impl System<'_> {
    /// Values that meet every row, with `goal` at its upper bound. There are none if two rows clash over the integers alone,
    /// or the work runs out. The rows that it adds follow from the others.
    pub(super) fn resolve(
        &mut self,
        goal: Unknown,
        work_limit: usize,
    ) -> Result<Option<Vec<Int>>, Infeasible> {
        let order = self.order(goal);
        let mut levels = vec![0; self.bounds.len()];
        order.iter().enumerate().for_each(|(level, &unknown)| levels[unknown] = level);
        let level_of = |row: &Linear| row.terms.iter().map(|term| levels[term.0]).max().unwrap_or(0);
        let mut tops: Vec<usize> = self.rows.iter().map(level_of).collect();
        let (mut values, mut level): (Vec<Int>, _) = (self.bounds.iter().map(modest).collect(), 0);
        let far = self.bounds[goal][1].is_none().then(|| self.beyond_all());
        while let Some(&unknown) = order.get(level) {
            let (mut room, mut reasons): (Extent, _) = (self.bounds[unknown].clone(), [None; 2]);
            values[unknown] = Int::ZERO;
            for (index, row) in self.rows.iter().enumerate().filter(|entry| tops[entry.0] == level) {
                let Some(factor) = row.factor(&unknown) else { continue };
                let (needed, side) = (-evaluate(row, &values), usize::from(factor.is_negative()));
                let end = if side == 0 { needed.div_ceil(factor) } else { needed.div_floor(factor) };
                if room[side].as_ref().is_none_or(|old| if side == 0 { end > *old } else { end < *old }) {
                    (room[side], reasons[side]) = (Some(end), Some(index));
                }
            }
            let (lo, hi) = match &room {
                [Some(lo), Some(hi)] if lo > hi => (lo, hi),
                [_, hi] => {
                    let highest = hi.as_ref().or(far.as_ref()).filter(|_| unknown == goal);
                    values[unknown] = highest.cloned().unwrap_or_else(|| modest(&room));
                    level += 1;
                    continue;
                }
            };
            let own = [Linear::of(unknown).offset(-lo), (-&Linear::of(unknown)).offset(hi.clone())];
            let [lower, upper] =
                [0, 1].map(|side| reasons[side].map_or(&own[side], |index: usize| &self.rows[index]));
            let (Some(a), Some(b)) = (lower.factor(&unknown), upper.factor(&unknown)) else {
                return Ok(None);
            };
            let common = a.common_divisor(b);
            let row = lower.combine(&-b.div_floor(&common), upper, &a.div_floor(&common));
            let content = row.content().max(Int::ONE);
            let row = row.divided(&content);
            if !evaluate(&row, &values).is_negative() || self.work > work_limit || self.is_too_long(&row) {
                return Ok(None);
            }
            level = level_of(&row);
            self.push(row)?;
            tops.resize(self.rows.len(), level);
        }
        Ok(Some(values))
    }

    /// The goal, and then the rows' other unknowns. Those with long factors come first: a row that ends in a factor of 1 or
    /// -1 leaves an integer wherever it leaves a number.
    fn order(&self, goal: Unknown) -> Vec<Unknown> {
        let uses = self.uses();
        let mut order: Vec<Unknown> =
            (0..uses.len()).filter(|&it| it == goal || uses[it][0].0 + uses[it][1].0 > 0).collect();
        order.sort_by_key(|&it| {
            let [lo, hi] = uses[it];
            (it != goal, Reverse(lo.1.max(hi.1)), Reverse(lo.0 + hi.0))
        });
        order
    }

    /// A value so far past every number in the system that a goal which can reach it is taken to have no bound.
    fn beyond_all(&self) -> Int {
        let numbers = self.bounds.iter().flatten().flatten().chain(self.rows.iter().map(|row| &row.constant));
        Int::pow2(numbers.map(Int::bit_len).max().unwrap_or(0) + FAR_BITS)
    }
}
