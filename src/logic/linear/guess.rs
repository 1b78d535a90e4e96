//! Looks for a solution of a problem with products, by guessing one unknown after another.
//!
//! Most problems that elimination leaves open have a solution, which Z3 takes milliseconds to find, if it does. Here each
//! guess is followed by propagation of bounds. That fixes a product once its factors are fixed, and the turns of a wrap
//! once the sum is. It also narrows a factor by its product, so the ends of a range tend to be where a constraint just holds.
//!
//! The search is in machine integers, and skips what overflows them. What it finds is checked on the problem itself.

use super::super::Formula;
use super::eliminate::evaluate;
use super::search::satisfies;
use super::{Infeasible, Linear, Problem, Unknown};
use crate::limits::fixed::algebra::{GUESSES_PER_UNKNOWN, MOST_NARROWINGS, NARROWINGS_PER_GUESS};
use crate::num::Int;
use fastrand::Rng;
use num_integer::Integer;
use std::collections::VecDeque;

/// No value is sought farther from zero.
const FARTHEST: i128 = 1 << 100;

type Bounds = [i128; 2];

enum Constraint {
    /// The sum of the terms lies within the bounds.
    Sum(Vec<(Unknown, i128)>, Bounds),
    /// The first is the product of the others.
    Product([Unknown; 3]),
}

impl Constraint {
    /// That `sum` is at least zero, and at most `slack`.
    fn sum(sum: &Linear, slack: i128) -> Option<Constraint> {
        let terms = sum.terms.iter().map(|(unknown, factor)| {
            Some((*unknown, factor.to_i128().filter(|it| it.unsigned_abs() >> 100 == 0 && *it != 0)?))
        });
        let least = sum.constant.to_i128()?.checked_neg()?;
        Some(Constraint::Sum(terms.collect::<Option<_>>()?, [least, least.saturating_add(slack)]))
    }
}

/// Whether a solution was found.
pub(in crate::logic) fn has_guessed_solution(problem: &Problem) -> bool {
    let end = |bound: &Option<Int>, far: i128| match bound.as_ref().and_then(Int::to_i128) {
        Some(bound) => bound.clamp(-FARTHEST, FARTHEST),
        None => far,
    };
    let start: Vec<Bounds> =
        problem.bounds.iter().map(|[lo, hi]| [end(lo, -FARTHEST), end(hi, FARTHEST)]).collect();
    if start.iter().any(|[lo, hi]| lo > hi) {
        return false;
    }
    let mut search = Search {
        rng: Rng::with_seed(0),
        constraints: Vec::new(),
        readers: vec![Vec::new(); start.len()],
        bounds: Vec::new(),
        queue: VecDeque::new(),
        narrowings: 0,
    };
    problem.rows.iter().for_each(|row| search.add(Constraint::sum(row, i128::MAX)));
    problem.equations.iter().for_each(|equation| search.add(Constraint::sum(equation, 0)));
    problem.products.iter().for_each(|&product| search.add(Some(Constraint::Product(product))));
    search.bounds = start;
    if search.propagate().is_err() {
        return false;
    }
    let start = search.bounds.clone();
    let shared = search.constraints.len();
    while search.narrowings < MOST_NARROWINGS {
        search.narrowings += start.len() + 1;
        if search.attempt(problem).is_ok() && is_solution(problem, &search.bounds) {
            return true;
        }
        search.truncate(shared);
        search.bounds.clone_from(&start);
    }
    false
}

fn is_solution(problem: &Problem, bounds: &[Bounds]) -> bool {
    let values: Vec<Int> = bounds.iter().map(|bounds| bounds[0].into()).collect();
    let holds = |option: &Formula<Unknown>| {
        option.decide(&|sum| [(); 2].map(|()| Some(evaluate(sum, &values)))) == Some(true)
    };
    satisfies(problem, &values)
        && problem.choices.iter().all(|choice| choice.iter().any(holds))
        && problem.products.iter().all(|&[product, x, y]| values[product] == &values[x] * &values[y])
}

struct Search {
    rng: Rng,
    constraints: Vec<Constraint>,
    /// For each unknown, the constraints that have it, in order.
    readers: Vec<Vec<usize>>,
    bounds: Vec<Bounds>,
    /// The constraints that may narrow something.
    queue: VecDeque<usize>,
    narrowings: usize,
}

impl Search {
    fn add(&mut self, constraint: Option<Constraint>) {
        let Some(constraint) = constraint else { return };
        let index = self.constraints.len();
        match &constraint {
            Constraint::Sum(terms, _) => terms.iter().for_each(|term| self.readers[term.0].push(index)),
            Constraint::Product(unknowns) => {
                unknowns.iter().for_each(|&unknown| self.readers[unknown].push(index))
            }
        }
        self.constraints.push(constraint);
        self.queue.push_back(index);
    }

    /// Forgets all but the first `count` constraints.
    fn truncate(&mut self, count: usize) {
        self.constraints.truncate(count);
        self.readers.iter_mut().for_each(|readers| readers.retain(|&index| index < count));
        self.queue.clear();
    }

    /// Takes one way through the choices, and then fixes every unknown.
    fn attempt(&mut self, problem: &Problem) -> Result<(), Infeasible> {
        for choice in &problem.choices {
            self.choose(choice)?;
        }
        // The encoder numbers an operand before what is made of it. Starting elsewhere lets another be chosen freely.
        let count = self.bounds.len();
        let first = if self.rng.bool() { 0 } else { self.rng.usize(..=count) };
        for unknown in (first..count).chain(0..first) {
            if !self.is_determined(unknown) {
                self.guess(unknown)?;
            }
        }
        (0..count).try_for_each(|unknown| self.guess(unknown))
    }

    /// Whether it is best left to follow from others: it is a product, or an equation has it after all its other unknowns,
    /// or as the turns of a wrap.
    fn is_determined(&self, unknown: Unknown) -> bool {
        self.readers[unknown].iter().any(|&index| match &self.constraints[index] {
            Constraint::Product([product, ..]) => *product == unknown,
            Constraint::Sum(terms, [least, most]) => match terms[..] {
                _ if least != most => false,
                [.., (turns, modulus), (value, _)] => value == unknown || turns == unknown && modulus > 1,
                _ => false,
            },
        })
    }

    /// Asserts one of the options that propagation does not rule out.
    fn choose(&mut self, options: &[Formula<Unknown>]) -> Result<(), Infeasible> {
        let (before, after) = options.split_at(self.rng.usize(..options.len().max(1)));
        let count = self.constraints.len();
        let bounds = self.bounds.clone();
        for option in after.iter().chain(before) {
            if self.assert(option).is_ok() {
                return Ok(());
            }
            self.truncate(count);
            self.bounds.clone_from(&bounds);
        }
        Err(Infeasible)
    }

    fn assert(&mut self, formula: &Formula<Unknown>) -> Result<(), Infeasible> {
        match formula {
            Formula::AtLeastZero(row) => self.add(Constraint::sum(row, i128::MAX)),
            Formula::Zero(equation) => self.add(Constraint::sum(equation, 0)),
            Formula::NonZero(sum) => self.choose(&[Formula::positive(sum), Formula::positive(&-sum)])?,
            Formula::All(parts) => parts.iter().try_for_each(|part| self.assert(part))?,
            Formula::Any(parts) => self.choose(parts)?,
        }
        self.propagate()
    }

    /// Fixes an unknown at a value that propagation does not rule out.
    fn guess(&mut self, unknown: Unknown) -> Result<(), Infeasible> {
        let [lo, hi] = self.bounds[unknown];
        if lo == hi {
            return Ok(());
        }
        let bounds = self.bounds.clone();
        for _ in 0..GUESSES_PER_UNKNOWN {
            let value = self.draw(lo, hi);
            if self.narrow(unknown, [value, value]).and_then(|()| self.propagate()).is_ok() {
                return Ok(());
            }
            self.queue.clear();
            self.bounds.clone_from(&bounds);
        }
        Err(Infeasible)
    }

    /// A value near zero or near an end, or of any magnitude.
    fn draw(&mut self, lo: i128, hi: i128) -> i128 {
        let distance = match self.rng.u8(..4) {
            0 => 0,
            1 => self.rng.i128(1..=2),
            _ => self.rng.i128(0..=hi - lo) >> self.rng.u32(..=(hi - lo).ilog2()),
        };
        let value = match self.rng.u8(..6) {
            0 => lo + distance,
            1 => hi - distance,
            2 => 0.clamp(lo, hi) - distance,
            _ => 0.clamp(lo, hi) + distance,
        };
        value.clamp(lo, hi)
    }

    /// Bounds can creep for ever, so this may stop short.
    fn propagate(&mut self) -> Result<(), Infeasible> {
        let constraints = std::mem::take(&mut self.constraints);
        let mut result = Ok(());
        for _ in 0..NARROWINGS_PER_GUESS * constraints.len() {
            let Some(index) = self.queue.pop_front() else { break };
            self.narrowings += 1;
            result = match &constraints[index] {
                Constraint::Sum(terms, bounds) => self.by_sum(terms, *bounds),
                Constraint::Product(unknowns) => self.by_product(*unknowns),
            };
            if result.is_err() || self.narrowings > MOST_NARROWINGS {
                result = Err(Infeasible);
                break;
            }
        }
        self.constraints = constraints;
        self.queue.clear();
        result
    }

    fn narrow(&mut self, unknown: Unknown, [lo, hi]: Bounds) -> Result<(), Infeasible> {
        let old = self.bounds[unknown];
        let new = [old[0].max(lo), old[1].min(hi)];
        if new[0] > new[1] {
            return Err(Infeasible);
        }
        if new != old {
            self.bounds[unknown] = new;
            for index in &self.readers[unknown] {
                if !self.queue.contains(index) {
                    self.queue.push_back(*index);
                }
            }
        }
        Ok(())
    }

    fn by_sum(&mut self, terms: &[(Unknown, i128)], [least, most]: Bounds) -> Result<(), Infeasible> {
        let total = terms.iter().try_fold([0_i128; 2], |[lo, hi], &(unknown, factor)| {
            let own = times(self.bounds[unknown], [factor, factor])?;
            Some([lo.checked_add(own[0])?, hi.checked_add(own[1])?])
        });
        let Some([lo, hi]) = total else { return Ok(()) };
        if hi < least || lo > most {
            return Err(Infeasible);
        }
        for &(unknown, factor) in terms {
            let Some(own) = times(self.bounds[unknown], [factor, factor]) else { continue };
            let allowed = [
                own[1].saturating_sub(hi.saturating_sub(least)),
                own[0].saturating_add(most.saturating_sub(lo)),
            ];
            if allowed[0] > own[0] || allowed[1] < own[1] {
                self.narrow(
                    unknown,
                    over([allowed[0].max(own[0]), allowed[1].min(own[1])], [factor, factor]),
                )?;
            }
        }
        Ok(())
    }

    fn by_product(&mut self, [product, x, y]: [Unknown; 3]) -> Result<(), Infeasible> {
        if let Some(bounds) = times(self.bounds[x], self.bounds[y]) {
            self.narrow(product, bounds)?;
        }
        for (factor, other) in [(x, y), (y, x)] {
            let [lo, hi] = self.bounds[other];
            if lo > 0 || hi < 0 {
                self.narrow(factor, over(self.bounds[product], [lo, hi]))?;
            }
        }
        Ok(())
    }
}

/// Bounds on a product, unless they or their negations overflow.
fn times([a, b]: Bounds, [c, d]: Bounds) -> Option<Bounds> {
    let corners = [a.checked_mul(c)?, a.checked_mul(d)?, b.checked_mul(c)?, b.checked_mul(d)?];
    let bounds = [corners.into_iter().min()?, corners.into_iter().max()?];
    (bounds[0] > i128::MIN).then_some(bounds)
}

/// Bounds on an exact quotient, by a divisor that is never zero.
fn over([a, b]: Bounds, [c, d]: Bounds) -> Bounds {
    if d < 0 {
        return over([-b, -a], [-d, -c]);
    }
    [Integer::div_ceil(&a, if a < 0 { &c } else { &d }), Integer::div_floor(&b, if b < 0 { &d } else { &c })]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `x * y` wraps at 32 bits to `low`, and `x * z` is at most `most`, where all are from 2 to 2^32 - 1.
    fn wrapping_product(low: [u64; 2], most: u64) -> Problem {
        let mut problem = Problem::default();
        let mut unknown = |lo: u64, hi: u64| problem.unknown([Some(lo.into()), Some(hi.into())]);
        let [x, y, z] = [(); 3].map(|()| unknown(2, u32::MAX.into()));
        let product = unknown(0, u64::MAX);
        let turns = unknown(1, u32::MAX.into());
        let value = unknown(low[0], low[1]);
        let other = unknown(0, most);
        problem.products = vec![[product, x, y], [other, x, z]];
        let wrapped = Linear::of(product).combine(&Int::ONE, &Linear::of(turns), &-Int::pow2(32));
        problem.assert(Formula::equal(&Linear::of(value), &wrapped));
        problem.assert(Formula::NonZero(&Linear::of(x) - &Linear::of(z)));
        problem
    }

    #[test]
    fn a_solution_is_found_through_products_and_wraps() {
        assert!(has_guessed_solution(&wrapping_product([0, 1 << 31], 1 << 20)));
        assert!(has_guessed_solution(&wrapping_product([1 << 30, 1 << 31], 6)));
    }

    #[test]
    fn none_is_found_where_there_is_none() {
        // Only `x = z = 2` would do, and they differ.
        assert!(!has_guessed_solution(&wrapping_product([0, 1 << 31], 5)));
    }
}
