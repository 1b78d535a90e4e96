//! The values inside a loop that a test depends on, across iterations.

use crate::analysis::evolution::Evolution;
use crate::ir::{LoopId, Op, Value};
use rustc_hash::FxHashSet;

/// A test that depends on more values is not run or re-indexed.
const LARGEST_CLOSED: usize = 64;

#[derive(Default)]
pub(crate) struct Slice {
    /// Of the loop's header.
    pub parameters: Vec<Value>,
    pub instructions: Vec<Value>,
}

impl Evolution<'_> {
    /// Visits what `roots` depend on, nearest first, and looks behind each value for which `visitor` says so.
    pub(crate) fn trace(&self, of: LoopId, roots: Vec<Value>, mut visitor: impl FnMut(Value) -> bool) {
        let (function, cfg) = (self.function, self.cfg);
        let (mut work, mut seen) = (std::collections::VecDeque::from(roots), FxHashSet::default());
        while let Some(value) = work.pop_front() {
            let Some(block) = function[value].block.filter(|&block| cfg.contains(of, block)) else {
                continue;
            };
            if !seen.insert(value) || !visitor(value) {
                continue;
            }
            match &function[value].op {
                &Op::Parameter(index) => {
                    work.extend(
                        cfg.predecessors(block).iter().map(|&edge| function.edge(edge).arguments[index]),
                    );
                    work.extend(cfg.merge(function, block).map(|merge| merge.condition));
                }
                op => work.extend(op.operands()),
            }
        }
    }

    /// Whether the value comes from outside the function's own arithmetic.
    pub(crate) fn is_input(&self, value: Value) -> bool {
        match &self.function[value].op {
            Op::Load(_, address) => {
                let object = self.object(*address).map(|object| &self.function[object].op);
                !matches!(object, Some(Op::Global(global)) if global.data.is_some())
            }
            Op::Call(call) => call.returned.is_none(),
            Op::Opaque(_) | Op::Alloca { .. } => true,
            _ => false,
        }
    }

    /// The slice, if it is small and its next state depends on its own state and on invariants alone.
    pub(super) fn closed_slice(&self, of: LoopId, roots: Vec<Value>) -> Option<Slice> {
        let (mut slice, mut is_closed) = (Slice::default(), true);
        self.trace(of, roots, |value| {
            let data = &self.function[value];
            let is_state = data.block == Some(self.cfg[of].header) && matches!(data.op, Op::Parameter(_));
            if is_state { &mut slice.parameters } else { &mut slice.instructions }.push(value);
            is_closed &=
                !self.is_input(value) && slice.parameters.len() + slice.instructions.len() <= LARGEST_CLOSED;
            is_closed
        });
        (is_closed && !slice.parameters.is_empty()).then_some(slice)
    }
}
