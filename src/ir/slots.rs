//! Variables that live in stack slots, as they do in unoptimised code.

use super::{Function, MemoryIntrinsic, Op, Value};
use rustc_hash::FxHashSet;

impl Function {
    /// Whether an integer or a pointer is loaded from a stack slot that could be a register, as in the output of `-O0`.
    ///
    /// The analyses do not follow values through memory, so such a function wants LLVM's `sroa` pass first.
    pub fn has_promotable_slot(&self) -> bool {
        let (mut loaded, mut pinned) = (Vec::new(), FxHashSet::<Value>::default());
        let is_slot = |&value: &Value| matches!(self[value].op, Op::Alloca { .. });
        for value in self.definitions() {
            match &self[value].op {
                Op::Load(access, address) if !access.ordered => {
                    loaded.extend(Some(*address).filter(|slot| is_slot(slot) && self.width(value).is_some()))
                }
                Op::Store(access, [_, stored]) if !access.ordered => {
                    pinned.extend(Some(*stored).filter(is_slot))
                }
                Op::Call(call) if matches!(call.memory.intrinsic, Some(MemoryIntrinsic::Lifetime { .. })) => {
                }
                op => pinned.extend(op.operands().iter().copied().filter(is_slot)),
            }
        }
        let edges = self.layout.iter().flat_map(|&block| self[block].terminator.edges());
        pinned.extend(edges.flat_map(|edge| &edge.arguments).copied().filter(is_slot));
        loaded.iter().any(|slot| !pinned.contains(slot))
    }
}
