//! Changing an instruction's operands.

use super::{Op, Value};
use std::slice;

impl Op {
    fn operands_mut(&mut self) -> &mut [Value] {
        match self {
            Op::Argument(_) | Op::Parameter(_) | Op::Constant(_) | Op::Undef | Op::Poison => &mut [],
            Op::Global(_) | Op::VScale | Op::Alloca { .. } => &mut [],
            Op::Unary(_, operand) | Op::Cast(_, operand) | Op::Load(_, operand) => slice::from_mut(operand),
            Op::Freeze(operand) | Op::Assume(operand) | Op::Guard(operand) => slice::from_mut(operand),
            Op::Binary(_, pair) | Op::Compare(_, pair) | Op::ThreeWay(_, pair) => pair,
            Op::Overflows(_, _, pair) | Op::Store(_, pair) => pair,
            Op::FunnelShift { operands, .. } | Op::Select(operands) => operands,
            Op::Address(address) => &mut address.operands,
            Op::Call(call) => &mut call.operands,
            Op::Opaque(opaque) => &mut opaque.operands,
        }
    }

    /// Passes every use of a value through `replacement`. What it gives must have the same type.
    pub(crate) fn replace_uses(&mut self, mut replacement: impl FnMut(Value) -> Value) {
        let mut replace = |value: &mut Value| *value = replacement(*value);
        self.operands_mut().iter_mut().for_each(&mut replace);
        if let Op::Call(call) = self {
            call.noundef.iter_mut().chain(&mut call.returned).for_each(replace);
        }
    }
}
