//! Writing an expression as instructions, in whatever form a [`Target`] gives them.
//!
//! The [`Walker`] is the one way from an expression to a target. A lowering is a target that stands in front of another,
//! and says in simpler operations what that one lacks: [`Limbs`] does so for widths. An operator that a target lacks is
//! lowered on its way there.

mod limbs;
mod operators;

pub(crate) use limbs::{Limbs, Machine, Number};

use crate::expr::{Expr, Kind, Op};
use crate::num::{Int, Width};
use rustc_hash::FxHashMap;

/// Makes instructions on integers.
pub(crate) trait Target: Sized {
    type Value: Clone;

    /// A constant, given as unsigned.
    fn constant(&mut self, width: Width, value: &Int) -> Self::Value;

    /// Whether it has an operator that is not [basic](Op::is_basic).
    fn has(&self, op: Op) -> bool;

    /// What [`Op::evaluate`] gives, for an operator that it has. One that takes any number of operands is given two.
    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Self::Value]) -> Self::Value;

    /// The same for any operator.
    fn operation(&mut self, op: Op, from: Width, to: Width, operands: &[Self::Value]) -> Self::Value {
        if op.is_basic() || self.has(op) {
            return self.apply(op, from, to, operands);
        }
        operators::lowered(self, op, from, operands)
    }
}

/// Writes expressions to a target: each distinct part once, after its operands.
pub(crate) struct Walker<T: Target> {
    pub target: T,
    written: FxHashMap<Expr, T::Value>,
}

impl<T: Target> Walker<T> {
    pub(crate) fn new(target: T) -> Walker<T> {
        Walker { target, written: FxHashMap::default() }
    }

    /// The value of a valid expression. `leaf` gives those of its variables and its recurrences.
    pub(crate) fn value(&mut self, expr: &Expr, leaf: &impl Fn(&mut Self, &Expr) -> T::Value) -> T::Value {
        if let Some(value) = self.written.get(expr) {
            return value.clone();
        }
        let value = match expr.kind() {
            Kind::Constant(value) => self.target.constant(expr.width(), value),
            Kind::Variable(_) | Kind::AddRec(..) => leaf(self, expr),
            Kind::Invalid => self.target.constant(expr.width(), &Int::ZERO),
            Kind::Apply(op, operands) => {
                let values: Vec<T::Value> =
                    operands.iter().map(|operand| self.value(operand, leaf)).collect();
                self.operation(op, operands[operands.len() - 1].width(), expr.width(), &values)
            }
        };
        self.written.insert(expr.clone(), value.clone());
        value
    }

    fn operation(&mut self, op: Op, from: Width, to: Width, operands: &[T::Value]) -> T::Value {
        if op.arity().is_some() {
            return self.target.operation(op, from, to, operands);
        }
        let mut result = operands[0].clone();
        for operand in &operands[1..] {
            result = self.target.operation(op, from, to, &[result, operand.clone()]);
        }
        result
    }
}
