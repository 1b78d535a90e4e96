//! Writing a plan's guard and expressions in a client's own IR.

use super::{Load, Plan, Scan, Step};
use crate::emit::{Target, Walker};
use crate::expr::{Expr, Kind, Op};
use crate::ir::{Block, Value};
use crate::num::{Int, Width};

/// Makes instructions in your IR, at a place of your choice. Every value is an integer of some [`Width`].
pub trait Emitter {
    /// Your handle for an integer.
    type Value: Clone;

    /// A constant, given as unsigned.
    fn constant(&mut self, width: Width, value: &Int) -> Self::Value;

    /// The frozen bits of one of the function's values, and of a pointer its address. For the [`Load::value`] of an
    /// earlier [`load`](Emitter::load), that is what was read there.
    fn input(&mut self, value: Value) -> Self::Value;

    /// Whether [`apply`](Emitter::apply) takes an operator that is not [basic](Op::is_basic). One that it does not take
    /// comes as basic ones. By default it takes none.
    ///
    /// They too are defined on all operands, so guard zero divisors, the least value over -1, and large shifts. A `select`
    /// comes with three operands, and `from` is the width of its arms.
    fn has(&self, _op: Op) -> bool {
        false
    }

    /// An operation on one or two operands of width `from`, with a result of width `to`. It is defined on all of them:
    /// sums and products wrap, and `x /u 0` is all ones.
    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Self::Value]) -> Self::Value;

    /// The number of backedges that a loop has taken since it was entered, modulo 2^`width`. A guard asks for none.
    fn iteration(&mut self, header: Block, width: Width) -> Self::Value;

    /// Reads memory at `offset` bytes from the load's [`base`](Load::base), and keeps the frozen result.
    fn load(&mut self, load: &Load, offset: Self::Value);

    /// Leaves the guard for the original loop unless this `i1` is true.
    fn require(&mut self, test: Self::Value);

    /// Reads `count` elements at `offset` bytes from the scan's [`base`](Scan::base), and keeps the frozen result as the
    /// input for its [`value`](Scan::value). It is called only for a client that has asked for scans. By default it fails
    /// the guard.
    fn scan(&mut self, _scan: &Scan, _offset: Self::Value, _count: Self::Value) {
        let fails = self.constant(Width::I1, &Int::ZERO);
        self.require(fails);
    }
}

/// An emitter, as the target of a walker or of a lowering.
pub(super) struct Client<'e, E>(pub &'e mut E);

impl<E: Emitter> Target for Client<'_, E> {
    type Value = E::Value;

    fn constant(&mut self, width: Width, value: &Int) -> E::Value {
        self.0.constant(width, value)
    }

    fn has(&self, op: Op) -> bool {
        self.0.has(op)
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[E::Value]) -> E::Value {
        self.0.apply(op, from, to, operands)
    }
}

impl Plan {
    /// Writes the guard. What follows it is reached only if it has passed.
    pub fn emit_guard<E: Emitter>(&self, emitter: &mut E) {
        self.emit_steps(&self.steps, emitter);
    }

    /// Writes some of the steps.
    pub(crate) fn emit_steps<E: Emitter>(&self, steps: &[Step], emitter: &mut E) {
        let mut walker = Walker::new(Client(emitter));
        for step in steps {
            match step {
                Step::Load(load) if load.known.is_some() => {}
                Step::Load(load) => {
                    let offset = self.value(&mut walker, &load.offset);
                    walker.target.0.load(load, offset);
                }
                Step::Scan(scan) => {
                    let offset = self.value(&mut walker, &scan.offset);
                    let count = self.value(&mut walker, &scan.count);
                    walker.target.0.scan(scan, offset, count);
                }
                Step::Test(assumption) => {
                    let test = self.value(&mut walker, &assumption.check());
                    walker.target.0.require(test);
                }
            }
        }
    }

    /// Writes one of the plan's own expressions. There is no result for one that names anything else.
    pub fn emit<E: Emitter>(&self, expr: &Expr, emitter: &mut E) -> Option<E::Value> {
        self.can_emit(expr).then(|| self.value(&mut Walker::new(Client(emitter)), expr))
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

    fn value<E: Emitter>(&self, walker: &mut Walker<Client<'_, E>>, expr: &Expr) -> E::Value {
        walker.value(expr, &|walker, leaf| match leaf.kind() {
            Kind::Variable(variable) => walker.target.0.input(self.sources[variable]),
            Kind::AddRec(of, [start, step]) => {
                let width = leaf.width();
                let start = self.value(walker, start);
                let step = self.value(walker, step);
                let number = walker.target.0.iteration(self.headers[of], width);
                let distance = walker.target.apply(Op::Mul, width, width, &[step, number]);
                walker.target.apply(Op::Add, width, width, &[start, distance])
            }
            _ => unreachable!("a plan's recurrences are affine"),
        })
    }
}
