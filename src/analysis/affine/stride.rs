//! A counter whose step is no constant, and which its own test keeps from passing a limit.
//!
//! ```c
//! for (j = 2 * i; j < n; j += i) composite[j] = 1;
//! ```
//!
//! As `start + step * iteration` it would take a division to bound. But it lies between its start and the limit, by
//! induction: a value in there, plus a step towards the limit, does not wrap if the limit plus the step does not. So the
//! next value is no nearer to the start, and the test lets no value through that is past the limit.

use super::atoms::{Bound, Side};
use super::branch::Test;
use super::{Nest, Reading};
use crate::ir::{BinaryOp, LoopId, Op, Value};
use crate::num::{Int, Interval, Predicate, Sign};

/// What the instructions say of such a counter.
pub(super) struct Stride {
    step: Value,
    is_subtracted: bool,
    limit: Value,
    /// The side on which the limit lies.
    side: Side,
    pub sign: Sign,
    /// The test fails at the limit itself.
    is_strict: bool,
    /// The test is of the next value. One of the counter itself lets it take one more step.
    tests_next: bool,
}

impl Nest<'_> {
    pub(super) fn stride(&self, parameter: Value, of: LoopId) -> Option<Stride> {
        let function = self.function;
        let next = function.common_argument(parameter, &self.cfg[of].backedges)?;
        let (step, is_subtracted) = match function[next].op {
            Op::Binary(BinaryOp::Add, [left, right]) if left == parameter => (right, false),
            Op::Binary(BinaryOp::Add, [left, right]) if right == parameter => (left, false),
            Op::Binary(BinaryOp::Sub, [left, right]) if left == parameter => (right, true),
            _ => return None,
        };
        let is_steady = |value: Value| {
            self.held.contains_key(&value)
                || function[value].block.is_none_or(|home| !self.cfg.contains(of, home))
        };
        if function.constant(step).is_some() || !is_steady(step) {
            return None;
        }
        for (staying, condition) in self.stay_tests(of) {
            for test in Test::conjuncts(function, condition, staying.index == 0) {
                let Test::Compare(predicate, [left, right]) = test else { continue };
                let (predicate, tested, limit) = if is_steady(right) {
                    (predicate, left, right)
                } else {
                    (predicate.swapped(), right, left)
                };
                if !is_steady(limit) || tested != parameter && tested != next {
                    continue;
                }
                let (side, sign, is_strict) = match predicate {
                    Predicate::Lt(sign) => (Side::High, sign, true),
                    Predicate::Le(sign) => (Side::High, sign, false),
                    Predicate::Gt(sign) => (Side::Low, sign, true),
                    Predicate::Ge(sign) => (Side::Low, sign, false),
                    Predicate::Eq | Predicate::Ne => continue,
                };
                return Some(Stride {
                    step,
                    is_subtracted,
                    limit,
                    side,
                    sign,
                    is_strict,
                    tests_next: tested == next,
                });
            }
        }
        None
    }

    /// The counter, read by its test's sign, as an atom between its start and its limit.
    pub(super) fn strided_counter(
        &mut self,
        parameter: Value,
        of: LoopId,
        stride: &Stride,
    ) -> Option<Reading> {
        let site = self.entry_of(of)?;
        let width = self.function.width(parameter)?;
        let start = self.function.common_argument(parameter, &self.cfg[of].entries)?;
        let start = self.exact(start, stride.sign, site)?;
        let limit = self.exact(stride.limit, stride.sign, site)?;
        let mut step = self.exact(stride.step, stride.sign, site)?;
        if ![&start, &limit, &step].iter().all(|part| self.is_invariant(&part.form, of)) {
            return None;
        }
        if stride.is_subtracted {
            step = step.negated();
        }
        let forwards = Int::from(if stride.side == Side::High { 1 } else { -1 });
        let last_to_pass = limit.form.offset(if stride.is_strict { -&forwards } else { Int::ZERO });
        let first_to_fail = &last_to_pass + &step.form;
        let farthest = if stride.tests_next { last_to_pass } else { first_to_fail.clone() };

        let mut needs = start.needs | limit.needs | step.needs;
        needs |= self.require(step.form.scaled(&forwards), site)?;
        needs |= self.require((&farthest - &start.form).scaled(&forwards), site)?;
        let end_of_type = stride.side.of(&Interval::full(width, stride.sign)).clone();
        needs |= self.require((-&first_to_fail).offset(end_of_type).scaled(&forwards), site)?;

        let range = self.range(&start.form).hull(&self.range(&farthest));
        let bounds = vec![
            Bound::whole(stride.side.other(), start.form, needs),
            Bound::whole(stride.side, farthest, needs),
        ];
        Some(Reading { form: self.changing(self.cfg[of].header, range, bounds), is_exact: true, needs })
    }
}
