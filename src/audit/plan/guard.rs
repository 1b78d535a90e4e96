//! A plan's guard as instructions, written through the same trait as a client's would be.

use super::entry::Entry;
use crate::expr::{Expr, Op as Operator};
use crate::ir::{BinaryOp, Block, Cast, Flags, Op, Type, UnaryOp, Value, ValueData};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Width};
use crate::plan::{Emitter, Load, Scan};

impl Entry<'_> {
    /// Writes the guard, and freezes what the claims read from before the loop.
    pub(super) fn assume_guard(&mut self) {
        let plan = self.plan;
        plan.emit_guard(self);
        let claims = plan.counts().iter().map(|it| &it.1).chain(plan.recurrences().iter().map(|it| &it.1));
        for value in claims.flat_map(Expr::variables).filter_map(|it| plan.source(&it)) {
            if !self.is_inside(value) {
                self.input(value);
            }
        }
    }

    pub(super) fn before(&mut self, op: Op, ty: Type) -> Value {
        self.append(self.preheader, ValueData::new(op, ty))
    }

    pub(super) fn freeze(&mut self, value: Value, bits: Value) {
        let frozen = self.before(Op::Freeze(bits), self.real[value].ty);
        self.frozen.insert(value, frozen);
    }
}

impl Emitter for Entry<'_> {
    type Value = Value;

    fn constant(&mut self, width: Width, value: &Int) -> Value {
        self.before(Op::Constant(value.clone()), Type::Int(width))
    }

    fn input(&mut self, value: Value) -> Value {
        if !self.frozen.contains_key(&value) {
            self.freeze(value, value);
        }
        let width = self.real.width(value).unwrap_or(Width::I1);
        self.before(Op::Cast(Cast::Copy, self.frozen[&value]), Type::Int(width))
    }

    fn has(&self, operator: Operator) -> bool {
        matches!(operator, Operator::BitAnd | Operator::BitOr | Operator::BitXor)
    }

    fn apply(&mut self, operator: Operator, _: Width, to: Width, operands: &[Value]) -> Value {
        let (first, pair) = (operands[0], [operands[0], operands[operands.len() - 1]]);
        let op = match operator {
            Operator::Add => Op::Binary(BinaryOp::Add, pair),
            Operator::Mul => Op::Binary(BinaryOp::Mul, pair),
            Operator::And => Op::Binary(BinaryOp::And, pair),
            Operator::Or => Op::Binary(BinaryOp::Or, pair),
            Operator::UDiv => Op::Binary(BinaryOp::Div(Unsigned), pair),
            Operator::Min(sign) => Op::Binary(BinaryOp::Min(sign), pair),
            Operator::Max(sign) => Op::Binary(BinaryOp::Max(sign), pair),
            Operator::UMinSeq => Op::Binary(BinaryOp::Min(Unsigned), pair),
            Operator::Compare(predicate) => Op::Compare(predicate, pair),
            Operator::Extend(sign) => Op::Cast(Cast::Extend(sign), first),
            Operator::Trunc => Op::Cast(Cast::Truncate, first),
            Operator::Ctlz => Op::Unary(UnaryOp::Ctlz, first),
            Operator::Cttz => Op::Unary(UnaryOp::Cttz, first),
            Operator::Ctpop => Op::Unary(UnaryOp::Ctpop, first),
            Operator::BitAnd => Op::Binary(BinaryOp::And, pair),
            Operator::BitOr => Op::Binary(BinaryOp::Or, pair),
            Operator::BitXor => Op::Binary(BinaryOp::Xor, pair),
            _ => unreachable!("`{operator}` is lowered for an emitter that lacks it"),
        };
        let flags = if operator == Operator::UDiv { Flags::TOTAL } else { Flags::NONE };
        self.append(self.preheader, ValueData { flags, ..ValueData::new(op, Type::Int(to)) })
    }

    /// The guard stands before the first backedge.
    fn iteration(&mut self, _: Block, width: Width) -> Value {
        self.constant(width, &Int::ZERO)
    }

    fn load(&mut self, load: &Load, offset: Value) {
        let (base, width) = (self.input(load.base()), load.offset().width());
        let address = self.apply(Operator::Add, width, width, &[base, offset]);
        self.addresses.insert(load.value(), address);
        let held = self.argument(self.real[load.value()].ty);
        self.freeze(load.value(), held);
    }

    fn scan(&mut self, scan: &Scan, _: Value, _: Value) {
        let found = self.argument(self.real[scan.value()].ty);
        self.freeze(scan.value(), found);
    }

    fn require(&mut self, test: Value) {
        self.before(Op::Assume(test), Type::Other);
    }
}
