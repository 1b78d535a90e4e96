//! A small solver for linear constraints over the integers.
//!
//! It starts in microseconds, where Z3 takes milliseconds. Each step only adds consequences or drops constraints, so
//! "no solution" and every bound are certain. A product of unknowns is an unknown of its own, tied to its factors by
//! linear consequences alone.

mod eliminate;
mod guess;
mod memo;
mod products;
mod propagate;
mod resolve;
mod search;
#[cfg(test)]
mod tests;

use super::formula::{Formula, extent_of};
use crate::num::Extent;
use crate::num::Sum;
pub(super) use guess::has_guessed_solution;
pub(super) use memo::Solver;
pub(super) use search::Outcome;

pub(super) type Unknown = usize;
pub(super) type Linear = Sum<Unknown>;

/// The constraints have no solution.
struct Infeasible;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Problem {
    pub bounds: Vec<Extent>,
    /// Each is at least zero.
    pub rows: Vec<Linear>,
    /// Each is zero.
    pub equations: Vec<Linear>,
    /// One of each list holds.
    pub choices: Vec<Vec<Formula<Unknown>>>,
    /// The first unknown is the product of the others.
    pub products: Vec<[Unknown; 3]>,
}

impl Linear {
    /// With the value of each unknown that has only one.
    fn without_fixed(&self, bounds: &[Extent]) -> Linear {
        let mut rest = Linear::number(self.constant.clone());
        rest.terms.reserve_exact(self.terms.len());
        for (unknown, factor) in &self.terms {
            match &bounds[*unknown] {
                [Some(lo), Some(hi)] if lo == hi => rest.constant.add_product(factor, lo),
                _ => rest.terms.push((*unknown, factor.clone())),
            }
        }
        rest
    }
}

impl Problem {
    pub(super) fn unknown(&mut self, extent: Extent) -> Unknown {
        self.bounds.push(extent);
        self.bounds.len() - 1
    }

    pub(super) fn extent(&self, sum: &Linear) -> Extent {
        extent_of(sum, |&unknown| &self.bounds[unknown])
    }

    pub(super) fn assert(&mut self, formula: Formula<Unknown>) {
        match formula {
            Formula::AtLeastZero(row) => self.rows.push(row),
            Formula::Zero(equation) => self.equations.push(equation),
            Formula::NonZero(sum) => {
                self.choices.push(vec![Formula::positive(&sum), Formula::positive(&-&sum)])
            }
            Formula::All(parts) => parts.into_iter().for_each(|part| self.assert(part)),
            Formula::Any(parts) => self.choices.push(parts),
        }
    }
}
