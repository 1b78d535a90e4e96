//! A plan's guard as Cranelift instructions.

use crate::loads::flags;
use crate::translate::{Translation, predicate};
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Type, Value, types};
use scev::plan::{Emitter, Load};
use scev::{Int, Op, Sign, Width, ir};
use std::collections::HashMap;

pub struct Guard<'a> {
    pub cursor: FuncCursor<'a>,
    pub translation: &'a Translation,
    pub slow: Block,
    /// What it has loaded.
    pub held: HashMap<ir::Value, Value>,
}

/// A truth value is a byte.
fn ty(width: Width) -> Type {
    Type::int(width.bits() as u16).unwrap_or(types::I8)
}

/// A value is missing if the guard cannot compute it. The guard then fails.
impl Emitter for Guard<'_> {
    type Value = Option<Value>;

    fn constant(&mut self, width: Width, value: &Int) -> Option<Value> {
        Some(self.cursor.ins().iconst(ty(width), value.to_u64()? as i64))
    }

    fn input(&mut self, value: ir::Value) -> Option<Value> {
        self.held.get(&value).or(self.translation.values.get(&value)).copied()
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Option<Value>]) -> Option<Value> {
        let (a, b, cursor) = ((*operands.first()?)?, (*operands.last()?)?, &mut self.cursor);
        Some(match op {
            Op::Add => cursor.ins().iadd(a, b),
            Op::Mul => cursor.ins().imul(a, b),
            Op::UDiv => {
                let [one, all] =
                    [1, u64::MAX >> (64 - from.bits())].map(|it| cursor.ins().iconst(ty(from), it as i64));
                let divisor = cursor.ins().umax(b, one);
                let quotient = cursor.ins().udiv(a, divisor);
                cursor.ins().select(b, quotient, all)
            }
            Op::Min(Sign::Unsigned) | Op::UMinSeq => cursor.ins().umin(a, b),
            Op::Max(Sign::Unsigned) => cursor.ins().umax(a, b),
            Op::Min(Sign::Signed) => cursor.ins().smin(a, b),
            Op::Max(Sign::Signed) => cursor.ins().smax(a, b),
            Op::And => cursor.ins().band(a, b),
            Op::Or => cursor.ins().bor(a, b),
            Op::Extend(Sign::Unsigned) if ty(from) == ty(to) => a,
            Op::Extend(Sign::Unsigned) => cursor.ins().uextend(ty(to), a),
            Op::Extend(Sign::Signed) => cursor.ins().sextend(ty(to), a),
            Op::Trunc => cursor.ins().ireduce(ty(to), a),
            Op::Compare(wanted) => {
                cursor.ins().icmp(*IntCC::all().iter().find(|&&it| predicate(it) == wanted)?, a, b)
            }
            _ => return None,
        })
    }

    fn iteration(&mut self, _: ir::Block, _: Width) -> Option<Value> {
        None
    }

    fn load(&mut self, load: &Load, offset: Option<Value>) {
        let original = self.translation.values[&load.value()];
        let Some((base, offset)) = self.input(load.base()).zip(offset) else { return self.require(None) };
        let dfg = &self.cursor.func.dfg;
        let (ty, flags) =
            (dfg.value_type(original), flags(self.cursor.func, dfg.value_def(original).unwrap_inst()));
        let address = self.cursor.ins().iadd(base, offset);
        self.held.insert(load.value(), self.cursor.ins().load(ty, flags, address, 0));
    }

    fn require(&mut self, test: Option<Value>) {
        let (test, next) = (
            test.unwrap_or_else(|| self.cursor.ins().iconst(types::I8, 0)),
            self.cursor.func.dfg.make_block(),
        );
        self.cursor.ins().brif(test, next, &[], self.slow, &[]);
        self.cursor.insert_block(next);
    }
}
