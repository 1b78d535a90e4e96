//! Local arrays whose loads give only what was stored.
//!
//! A stack slot qualifies if its address goes nowhere but into loads and stores of one integer type, each aligned to its
//! size. Two such accesses then meet wholly or not at all. An element that was never stored to is undef, which may be taken
//! for any of the stored values: a run that is defined cannot tell.

use crate::ir::{Function, Op, Type, Value};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

#[derive(Default)]
struct Array {
    element: Option<Type>,
    stored: Vec<Value>,
}

/// Those of one function, by their slots.
pub(in crate::analysis) struct Arrays(FxHashMap<Value, Array>);

impl Arrays {
    /// All that is ever stored in the array that an address points into.
    pub(super) fn stored<'a>(
        arrays: &'a OnceCell<Arrays>,
        function: &Function,
        address: Value,
    ) -> Option<&'a [Value]> {
        let slot = function.object(address).filter(|&it| matches!(function[it].op, Op::Alloca { .. }))?;
        Some(&arrays.get_or_init(|| Arrays::new(function)).0.get(&slot)?.stored)
    }

    fn new(function: &Function) -> Arrays {
        let mut arrays: FxHashMap<Value, Array> = FxHashMap::default();
        if function.has_hidden_flow {
            return Arrays(arrays);
        }
        // The slot that each pointer is derived from. A definition comes before its uses in this order.
        let mut slots: FxHashMap<Value, Value> = FxHashMap::default();
        for &block in function.cfg().order() {
            for &value in &function[block].instructions {
                let op = &function[value].op;
                if matches!(op, Op::Alloca { .. }) {
                    slots.insert(value, value);
                    arrays.insert(value, Array::default());
                }
                for (position, operand) in op.operands().iter().enumerate() {
                    let Some(&slot) = slots.get(operand) else { continue };
                    if matches!(op, Op::Address(_)) && position == 0 {
                        slots.insert(value, slot);
                    } else if arrays.get_mut(&slot).is_some_and(|it| !it.admits(function, value, position)) {
                        arrays.remove(&slot);
                    }
                }
            }
            let terminator = &function[block].terminator;
            let passed = terminator.edges().iter().flat_map(|edge| edge.arguments.iter().copied());
            for operand in passed.chain(terminator.operand()) {
                if let Some(slot) = slots.get(&operand) {
                    arrays.remove(slot);
                }
            }
        }
        Arrays(arrays)
    }
}

impl Array {
    /// Notes an instruction that has a pointer into the array among its operands.
    fn admits(&mut self, function: &Function, user: Value, position: usize) -> bool {
        let (access, ty) = match &function[user].op {
            Op::Load(access, _) => (access, function[user].ty),
            &Op::Store(ref access, [_, stored]) if position == 0 => {
                self.stored.push(stored);
                (access, function[stored].ty)
            }
            Op::Call(call) => {
                return call.callee.as_ref().is_some_and(|it| it.starts_with("@llvm.lifetime."));
            }
            _ => return false,
        };
        let is_aligned = access
            .size
            .is_some_and(|size| size.is_power_of_two() && size.ilog2() <= u32::from(access.align_log2));
        matches!(ty, Type::Int(_)) && access.is_plain() && is_aligned && *self.element.get_or_insert(ty) == ty
    }
}
