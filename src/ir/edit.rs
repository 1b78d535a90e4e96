//! Changing a function, or rather its clone, which has the same handles.

// Plans are its only client.
#![allow(dead_code)]

use super::{EdgeId, Function, Op, Terminator, Value};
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
}

impl Function {
    /// Passes every use of a value through `replacement`, once. What it gives must have the same type, and be available.
    pub(crate) fn replace_uses(&mut self, replacement: impl Fn(Value) -> Value) {
        let replace = |value: &mut Value| *value = replacement(*value);
        for value in self.values() {
            let data = &mut self[value];
            data.op.operands_mut().iter_mut().for_each(replace);
            if let Op::Call(call) = &mut data.op {
                call.noundef.iter_mut().chain(&mut call.returned).for_each(replace);
            }
            data.caveats.iter_mut().flat_map(|it| &mut it.operands).for_each(|(operand, _)| replace(operand));
        }
        for block in self.layout.clone() {
            let terminator = &mut self[block].terminator;
            terminator.edges_mut().iter_mut().flat_map(|edge| &mut edge.arguments).for_each(replace);
            if let Terminator::Branch { condition: value, .. }
            | Terminator::Switch { value, .. }
            | Terminator::Return(Some(value)) = terminator
            {
                replace(value);
            }
        }
    }

    /// Makes a block always take this one of its edges, whose index becomes 0. Loops may get other numbers.
    pub(crate) fn always_take(&mut self, edge: EdgeId) {
        self[edge.from].terminator = Terminator::Jump(self.edge(edge).clone());
        self.forget_cfg();
    }
}
