//! Writing a plan's guard and expressions in a client's own IR.

use super::{Load, Plan, Step};
use crate::expr::{Expr, Kind, Op};
use crate::ir::{Block, Value};
use crate::num::{Int, Width};
use rustc_hash::FxHashMap;
use std::convert::Infallible;

/// Makes instructions in your IR, at a place of your choice. Every value is an integer of some [`Width`].
pub trait Emitter {
    /// Your handle for an integer.
    type Value: Clone;

    /// A constant, given as unsigned.
    fn constant(&mut self, width: Width, value: &Int) -> Self::Value;

    /// The frozen bits of one of the function's values, and of a pointer its address. For the [`Load::value`] of an
    /// earlier [`load`](Emitter::load), that is what was read there.
    fn input(&mut self, value: Value) -> Self::Value;

    /// An operation on one or two operands of width `from`, with a result of width `to`. It is defined on all of them:
    /// sums and products wrap, and `x /u 0` is all ones.
    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Self::Value]) -> Self::Value;

    /// The number of backedges that a loop has taken since it was entered, modulo 2^`width`. A guard asks for none.
    fn iteration(&mut self, header: Block, width: Width) -> Self::Value;

    /// Reads memory at `offset` bytes from the load's [`base`](Load::base), and keeps the frozen result.
    fn load(&mut self, load: &Load, offset: Self::Value);

    /// Leaves the guard for the original loop unless this `i1` is true.
    fn require(&mut self, test: Self::Value);
}

impl Plan {
    /// Writes the guard. What follows it is reached only if it has passed.
    pub fn emit_guard<E: Emitter>(&self, emitter: &mut E) {
        let Ok(()) = self.emit_steps(&self.steps, emitter, |expr| Ok::<_, Infallible>(expr.clone()));
    }

    /// Writes some of the steps, with each expression in the form that `fit` gives it.
    pub(crate) fn emit_steps<E: Emitter, Failure>(
        &self,
        steps: &[Step],
        emitter: &mut E,
        fit: impl Fn(&Expr) -> Result<Expr, Failure>,
    ) -> Result<(), Failure> {
        let mut known = FxHashMap::default();
        for step in steps {
            match step {
                Step::Load(load) if load.known.is_some() => {}
                Step::Load(load) => {
                    let offset = self.value(&fit(&load.offset)?, emitter, &mut known);
                    emitter.load(load, offset);
                }
                Step::Test(assumption) => {
                    let test = self.value(&fit(&assumption.check())?, emitter, &mut known);
                    emitter.require(test);
                }
            }
        }
        Ok(())
    }

    /// Writes one of the plan's own expressions. There is no result for one that names anything else.
    pub fn emit<E: Emitter>(&self, expr: &Expr, emitter: &mut E) -> Option<E::Value> {
        self.can_emit(expr).then(|| self.value(expr, emitter, &mut FxHashMap::default()))
    }

    /// Whether the plan knows its variables and loops, and its recurrences are affine.
    pub(crate) fn can_emit(&self, expr: &Expr) -> bool {
        let mut can = expr.validate().is_ok();
        expr.visit(&mut |part| {
            can &= match part.kind() {
                Kind::Variable(variable) => self.sources.contains_key(variable),
                Kind::AddRec(of, operands) => self.headers.contains_key(of) && operands.len() == 2,
                _ => true,
            }
        });
        can
    }

    fn value<E: Emitter>(
        &self,
        expr: &Expr,
        emitter: &mut E,
        known: &mut FxHashMap<Expr, E::Value>,
    ) -> E::Value {
        if let Some(value) = known.get(expr) {
            return value.clone();
        }
        let width = expr.width();
        let operands: Vec<E::Value> =
            expr.operands().iter().map(|it| self.value(it, emitter, known)).collect();
        let value = match (expr.kind(), &operands[..]) {
            (Kind::Variable(variable), _) => emitter.input(self.sources[variable]),
            (Kind::AddRec(of, _), [start, step]) => {
                let number = emitter.iteration(self.headers[of], width);
                let distance = emitter.apply(Op::Mul, width, width, &[step.clone(), number]);
                emitter.apply(Op::Add, width, width, &[start.clone(), distance])
            }
            (Kind::Apply(op, parts), [_]) => emitter.apply(op, parts[0].width(), width, &operands),
            (Kind::Apply(op, parts), [first, rest @ ..]) => rest.iter().fold(first.clone(), |left, right| {
                emitter.apply(op, parts[0].width(), width, &[left, right.clone()])
            }),
            _ => emitter.constant(width, expr.as_constant().unwrap_or(&Int::ZERO)),
        };
        known.insert(expr.clone(), value.clone());
        value
    }
}
