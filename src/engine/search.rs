//! Looks for solutions of conditions, and makes them small, and has the evaluator confirm them.

use crate::expr::{Condition, ConditionKind, Loop, Point, Variable};
use crate::limits::fixed::algebra::LONGEST_OPEN_RECURRENCE;
use crate::limits::fixed::engine::{MOST_HALVINGS, MOVES, WALKS, WITNESS_DRAWS};
use crate::logic::{Atom, Cond, Prover};
use crate::num::Int;
use crate::num::Sign::Signed;
use crate::term::Head;
use fastrand::Rng;

/// What a point gives a value to.
pub(super) enum Slot {
    Value(Variable),
    Iteration(Loop),
    Count(Loop),
}

impl Slot {
    fn set(&self, point: &mut Point, value: Int) {
        match self {
            Slot::Value(variable) => point.set_value(variable, value),
            Slot::Iteration(of) => point.set_iteration(of, value),
            Slot::Count(of) => point.set_count(of, value),
        };
    }
}

/// A condition for the evaluator, and the numbers of the unknowns that it reads.
pub(super) struct Test {
    pub condition: Condition,
    pub reads: Vec<usize>,
}

impl Test {
    fn passes(&self, point: &Point) -> bool {
        self.condition.evaluate(point) == Ok(true)
    }

    /// How far apart the two sides of a comparison are.
    fn gap(&self, point: &Point) -> Option<Int> {
        let ConditionKind::Compare(_, left, right) = self.condition.kind() else { return None };
        Some(left.evaluate(point).ok()? - right.evaluate(point).ok()?)
    }
}

/// A number next to a power of two, or to its negation.
fn boundary(rng: &mut Rng, bits: u32) -> Int {
    let exponents = [0, 1, bits / 2, bits.saturating_sub(2), bits - 1, rng.u32(..bits)];
    let near = Int::pow2(exponents[rng.usize(..exponents.len())]) + rng.i32(-1..=1);
    if rng.bool() { near } else { -near }
}

/// A search for values that meet `conds`.
pub(super) struct Search {
    /// The violation, then the facts.
    pub conds: Vec<Cond>,
    /// `conds`, then the ranges of the unknowns.
    pub tests: Vec<Test>,
    /// Iterations, then counts, then variables: the order in which they are made small.
    pub unknowns: Vec<Atom>,
    pub slots: Vec<Slot>,
}

impl Search {
    pub(super) fn point(&self, values: &[Int]) -> Point {
        let mut point = Point::new();
        self.slots.iter().zip(values).for_each(|(slot, value)| slot.set(&mut point, value.clone()));
        point
    }

    pub(super) fn is_met(&self, values: &[Int]) -> bool {
        let point = self.point(values);
        self.tests.iter().all(|test| test.passes(&point))
    }

    /// Solutions: the prover's witnesses, which favour the boundary values where wrong folds tend to show, and then the
    /// ends of walks, which repair one failed test after another. `least` is where the first unknowns start from.
    pub(super) fn solutions(&self, prover: &Prover, least: &[Int]) -> impl Iterator<Item = Vec<Int>> {
        let (all, mut rng) = (Cond::All(self.conds.clone()), Rng::with_seed(0));
        let (terms, mut walks) = (&prover.terms, WALKS);
        let is_long = |part| {
            matches!(terms.head(part), Head::AddRec(_)) && terms.args(part).len() > LONGEST_OPEN_RECURRENCE
        };
        all.terms().for_each(|term| terms.walk(term, |part| walks *= usize::from(!is_long(part))));
        let drawn = (0..WITNESS_DRAWS).flat_map(move |draw| prover.witnesses(&all, &self.unknowns, draw));
        drawn
            .filter(|values| self.is_met(values))
            .chain((0..walks).filter_map(move |_| self.walk(least, &mut rng)))
    }

    fn walk(&self, least: &[Int], rng: &mut Rng) -> Option<Vec<Int>> {
        let mut values = least.to_vec();
        values.resize(self.slots.len(), Int::ONE);
        let mut point = self.point(&values);
        let mut failed: Vec<&Test> = self.tests.iter().filter(|test| !test.passes(&point)).collect();
        for _ in 0..MOVES {
            let Some(&test) = rng.choice(&failed) else { return Some(values) };
            let at = *rng.choice(&test.reads)?;
            let value = self.moved(at, &values[at], test.gap(&point), rng);
            self.slots[at].set(&mut point, value.clone());
            let others = failed.iter().copied().filter(|other| !other.reads.contains(&at));
            let own = self.tests.iter().filter(|other| other.reads.contains(&at) && !other.passes(&point));
            let now: Vec<&Test> = others.chain(own).take(failed.len() + 2).collect();
            // Now and then a move that breaks two tests to mend one is the way out of a dead end.
            let is_mended = || !now.iter().any(|&other| std::ptr::eq(other, test));
            if now.len() <= failed.len() || now.len() == failed.len() + 1 && is_mended() && rng.u8(..4) == 0 {
                (values[at], failed) = (value, now);
            } else {
                self.slots[at].set(&mut point, values[at].clone());
            }
        }
        None
    }

    /// Another value for unknown number `at`: one that may close a gap, or a boundary.
    fn moved(&self, at: usize, value: &Int, gap: Option<Int>, rng: &mut Rng) -> Int {
        let width = match &self.slots[at] {
            Slot::Value(variable) => Some(variable.width()),
            _ => None,
        };
        let value = match gap.filter(|_| rng.bool()) {
            Some(gap) => value + if rng.bool() { gap } else { -gap } + rng.i32(-1..=1),
            None => boundary(rng, width.map_or(33, |width| width.bits())),
        };
        width.map_or_else(|| value.abs(), |width| width.wrap(&value))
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
