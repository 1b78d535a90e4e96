//! Looks for solutions of conditions, and makes them small, with the evaluator alone.

use crate::expr::{Condition, Loop, Point, Variable};
use crate::logic::{Atom, Cond};
use crate::num::Int;
use crate::num::Sign::Signed;

/// How many points are tried. They are the same on every run.
const SAMPLES: usize = 2048;
/// A counterexample's value is halved towards zero at most this often.
const MOST_HALVINGS: usize = 130;

/// What a point gives a value to.
pub(super) enum Slot {
    Value(Variable),
    Iteration(Loop),
    Count(Loop),
}

/// A search for values that meet `conds`.
pub(super) struct Search {
    /// The violation, then the facts.
    pub conds: Vec<Cond>,
    pub exported: Vec<Condition>,
    /// Iterations, then counts, then variables: the order in which they are made small.
    pub unknowns: Vec<Atom>,
    pub slots: Vec<Slot>,
}

impl Search {
    pub(super) fn point(&self, values: &[Int]) -> Point {
        let mut point = Point::new();
        for (slot, value) in self.slots.iter().zip(values.iter().cloned()) {
            match slot {
                Slot::Value(variable) => point.set_value(variable, value),
                Slot::Iteration(of) => point.set_iteration(of, value),
                Slot::Count(of) => point.set_count(of, value),
            };
        }
        point
    }

    pub(super) fn is_met(&self, values: &[Int]) -> bool {
        let point = self.point(values);
        self.exported.iter().all(|condition| condition.evaluate(&point) == Ok(true))
    }

    /// The solutions among points made of boundary values, where wrong folds tend to show. `least` is a hint for the
    /// first unknowns.
    pub(super) fn samples(&self, least: &[Int]) -> impl Iterator<Item = Vec<Int>> {
        let mut rng = fastrand::Rng::with_seed(0);
        let sample = move |_| {
            let mut values: Vec<Int> = Vec::new();
            for (at, slot) in self.slots.iter().enumerate() {
                let small = Int::from(rng.u8(..4));
                values.push(match (slot, least.get(at)) {
                    (Slot::Count(_), _) if rng.u8(..4) > 0 => {
                        self.iteration_for(at, &values).unwrap_or(small)
                    }
                    (Slot::Value(_), Some(hint)) if rng.u8(..8) == 0 => hint.clone(),
                    (Slot::Value(variable), _) => {
                        let bits = variable.width().bits();
                        let exponents = [0, 1, bits / 2, bits.saturating_sub(2), bits - 1, rng.u32(..bits)];
                        let near = Int::pow2(exponents[rng.usize(..exponents.len())]) + rng.i32(-1..=1);
                        if rng.bool() { near } else { -near }
                    }
                    (_, Some(hint)) if rng.bool() => hint + (small >> 1),
                    _ => small,
                });
            }
            values
        };
        (0..SAMPLES).map(sample).filter(|values| self.is_met(values))
    }

    /// The iteration number of the loop whose count is unknown number `at`.
    fn iteration_for(&self, at: usize, values: &[Int]) -> Option<Int> {
        let Atom::Count(of) = self.unknowns[at] else { return None };
        values.get(self.unknowns.iter().position(|&atom| atom == Atom::Iteration(of))?).cloned()
    }

    /// A solution whose values are nearer to zero, by bisection.
    pub(super) fn shrunk(&self, mut values: Vec<Int>) -> Vec<Int> {
        for at in (0..values.len()).chain(0..values.len()) {
            let mut good = match &self.slots[at] {
                Slot::Value(variable) => variable.width().read(Signed, &values[at]),
                _ => values[at].clone(),
            };
            let mut meets = |value: &Int| {
                values[at] = value.clone();
                self.is_met(&values)
            };
            let smaller =
                [0, 1, 2].map(Int::from).into_iter().find(|small| *small <= good.abs() && meets(small));
            let mut bad = smaller.clone().unwrap_or(Int::ZERO);
            good = smaller.unwrap_or(good);
            for _ in 0..MOST_HALVINGS {
                if (&good - &bad).abs() <= Int::ONE {
                    break;
                }
                let middle = (&good + &bad) >> 1;
                if meets(&middle) { good = middle } else { bad = middle }
            }
            values[at] = good;
        }
        values
    }
}
