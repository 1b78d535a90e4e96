//! The meaning of expressions and conditions at a point.
//!
//! `{a0,+,…,+,ak}<L>` at iteration `i` is the sum of `aj * C(i, j)` modulo 2^w, where `i` never wraps. Flags do not change
//! a value.

use super::node::SMALL_TREE;
use super::{Condition, ConditionKind, Expr, Kind, Loop, Op, Quantity, QuantityKind, Variable, WrapFlags};
use crate::error::Error;
use crate::limits::fixed::input::MAX_FLAG_STEPS;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Width};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::fmt;

/// Values for variables, iteration numbers and unstated counts: where to evaluate, or a counterexample.
///
/// It prints as `%s = 200, iteration 1 of %L`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Point {
    values: BTreeMap<Variable, Int>,
    iterations: BTreeMap<Loop, Int>,
    counts: BTreeMap<Loop, Int>,
}

impl Point {
    /// A point that gives nothing a value yet.
    pub fn new() -> Point {
        Point::default()
    }

    /// Gives `variable` a value, modulo its width.
    pub fn set_value(&mut self, variable: &Variable, value: impl Into<Int>) -> &mut Point {
        self.values.insert(variable.clone(), variable.width().wrap(&value.into()));
        self
    }

    /// Gives a loop its iteration number, from 0.
    pub fn set_iteration(&mut self, of: &Loop, iteration: impl Into<Int>) -> &mut Point {
        self.iterations.insert(of.clone(), iteration.into());
        self
    }

    /// Gives a value to a loop's unstated backedge count.
    pub fn set_count(&mut self, of: &Loop, count: impl Into<Int>) -> &mut Point {
        self.counts.insert(of.clone(), count.into());
        self
    }

    /// A variable's value, read as unsigned.
    pub fn value(&self, variable: &Variable) -> Option<&Int> {
        self.values.get(variable)
    }

    /// A loop's iteration number.
    pub fn iteration(&self, of: &Loop) -> Option<&Int> {
        self.iterations.get(of)
    }

    /// A loop's unstated backedge count.
    pub fn count(&self, of: &Loop) -> Option<&Int> {
        self.counts.get(of)
    }

    /// The variables' values, read as unsigned and ordered by name.
    pub fn values(&self) -> impl Iterator<Item = (&Variable, &Int)> {
        self.values.iter()
    }

    /// The iteration numbers, ordered by loop name.
    pub fn iterations(&self) -> impl Iterator<Item = (&Loop, &Int)> {
        self.iterations.iter()
    }

    /// The unstated backedge counts, ordered by loop name.
    pub fn counts(&self) -> impl Iterator<Item = (&Loop, &Int)> {
        self.counts.iter()
    }

    fn need_iteration(&self, of: &Loop) -> Result<&Int, Error> {
        self.iteration(of).ok_or_else(|| Error::Unbound(format!("the iteration of {of}")))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.values().map(|(variable, value)| format!("{variable} = {value}"));
        let counts = self.counts().map(|(of, count)| format!("{} = {count}", of.count_name()));
        let iterations = self.iterations().map(|(of, iteration)| format!("iteration {iteration} of {of}"));
        f.write_str(&values.chain(counts).chain(iterations).collect::<Vec<_>>().join(", "))
    }
}

struct Evaluator<'a> {
    point: &'a Point,
    known: FxHashMap<usize, Int>,
}

impl Evaluator<'_> {
    fn at(point: &Point) -> Evaluator<'_> {
        Evaluator { point, known: FxHashMap::default() }
    }

    fn operands(&mut self, expr: &Expr) -> Result<SmallVec<[Int; 2]>, Error> {
        let mut values = SmallVec::new();
        for operand in expr.operands() {
            values.push(self.value(operand)?);
        }
        Ok(values)
    }

    fn value(&mut self, expr: &Expr) -> Result<Int, Error> {
        if let Some(value) = self.known.get(&expr.address()) {
            return Ok(value.clone());
        }
        let width = expr.width();
        let value = match expr.kind() {
            Kind::Constant(value) => value.clone(),
            Kind::Variable(variable) => {
                let value = self.point.value(variable).or_else(|| self.point.count(variable.counted_loop()?));
                width.wrap(value.ok_or_else(|| Error::Unbound(variable.to_string()))?)
            }
            Kind::Apply(op, operands) => op.evaluate(operands[0].width(), width, &self.operands(expr)?),
            Kind::AddRec(of, _) => {
                width.wrap(&at_iteration(&self.operands(expr)?, self.point.need_iteration(of)?))
            }
            Kind::Invalid => return expr.validate().map(|()| Int::ZERO),
        };
        if expr.size() > SMALL_TREE {
            self.known.insert(expr.address(), value.clone());
        }
        Ok(value)
    }

    fn quantity(&mut self, quantity: &Quantity) -> Result<Int, Error> {
        match quantity.kind() {
            QuantityKind::Number(value) => Ok(value.clone()),
            QuantityKind::Read(sign, expr) => Ok(expr.width().read(sign, &self.value(expr)?)),
            QuantityKind::Count(of) => {
                self.point.count(of).cloned().ok_or_else(|| Error::Unbound(of.count_name()))
            }
            QuantityKind::Iteration(of) => self.point.need_iteration(of).cloned(),
            QuantityKind::Sum(terms) => {
                terms.iter().try_fold(Int::ZERO, |sum, term| Ok(sum + self.quantity(term)?))
            }
            QuantityKind::Product(factors) => {
                factors.iter().try_fold(Int::ONE, |product, factor| Ok(product * self.quantity(factor)?))
            }
        }
    }

    fn condition(&mut self, condition: &Condition) -> Result<bool, Error> {
        match condition.kind() {
            ConditionKind::Compare(relation, left, right) => {
                Ok(relation.holds(&self.quantity(left)?, &self.quantity(right)?))
            }
            ConditionKind::All(parts) => {
                parts.iter().try_fold(true, |all, part| Ok(all && self.condition(part)?))
            }
            ConditionKind::Any(parts) => {
                parts.iter().try_fold(false, |any, part| Ok(any || self.condition(part)?))
            }
            ConditionKind::Holds(test) => Ok(self.value(test)?.is_one()),
        }
    }
}

/// The sum of `operands[j] * C(iteration, j)`.
fn at_iteration(operands: &[Int], iteration: &Int) -> Int {
    let (mut sum, mut binomial) = (Int::ZERO, Int::ONE);
    for (j, operand) in operands.iter().enumerate() {
        sum = sum + operand * &binomial;
        binomial = (binomial * (iteration - Int::from(j))).div_floor(&Int::from(j + 1));
    }
    sum
}

impl Expr {
    /// The value at `point`, read as unsigned. Shared parts are evaluated once.
    ///
    /// It is an error if the expression is invalid, or if `point` lacks one of its variables or loops.
    pub fn evaluate(&self, point: &Point) -> Result<Int, Error> {
        Evaluator::at(point).value(self)
    }

    /// Whether the top node's wrap flags hold at `point`; for a recurrence, on every iteration up to the point's.
    pub(crate) fn flags_hold(&self, point: &Point) -> Result<bool, Error> {
        let values = Evaluator::at(point).operands(self)?;
        let width = self.width();
        for (_, flag) in WrapFlags::NAMES.into_iter().filter(|entry| self.flags().contains(entry.1)) {
            let sign = if matches!(flag, WrapFlags::NSW | WrapFlags::NSSW) { Signed } else { Unsigned };
            let read = values.iter().map(|value| width.read(sign, value));
            let holds = match self.kind() {
                Kind::AddRec(of, _) => recurrence_keeps(flag, width, &values, point.need_iteration(of)?)?,
                _ if !matches!(flag, WrapFlags::NUW | WrapFlags::NSW) => true,
                Kind::Apply(Op::Mul, _) => width.holds(sign, &read.fold(Int::ONE, |a, b| a * b)),
                _ => width.holds(sign, &read.fold(Int::ZERO, |a, b| a + b)),
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether the true sum of the start and the wrapped steps stays in the range of `flag` up to iteration `last`.
fn recurrence_keeps(flag: WrapFlags, width: Width, operands: &[Int], last: &Int) -> Result<bool, Error> {
    let step = |i: &Int| {
        width.read(if flag == WrapFlags::NUW { Unsigned } else { Signed }, &at_iteration(&operands[1..], i))
    };
    let fits = |distance: &Int| match flag {
        WrapFlags::NW => distance.abs() < width.modulus(),
        WrapFlags::NUW | WrapFlags::NUSW => width.holds(Unsigned, &(&operands[0] + distance)),
        _ => width.holds(Signed, &(width.read(Signed, &operands[0]) + distance)),
    };
    if operands.len() == 2 {
        return Ok(fits(&(step(&Int::ZERO) * last)));
    }
    let mut distance = Int::ZERO;
    for i in (0..=MAX_FLAG_STEPS).map(Int::from) {
        if i >= *last || !fits(&distance) {
            return Ok(fits(&distance));
        }
        distance = distance + step(&i);
    }
    Err(Error::TooLarge { what: "the number of iterations to step through", limit: MAX_FLAG_STEPS })
}

impl Quantity {
    /// The value at `point`.
    pub fn evaluate(&self, point: &Point) -> Result<Int, Error> {
        Evaluator::at(point).quantity(self)
    }
}

impl Condition {
    /// Whether the condition holds at `point`.
    pub fn evaluate(&self, point: &Point) -> Result<bool, Error> {
        Evaluator::at(point).condition(self)
    }
}
