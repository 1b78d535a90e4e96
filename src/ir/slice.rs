//! What a value is computed from.

use super::{Block, EdgeId, Function, Op, Value};
use crate::limits::fixed::analysis::MOST_OFFSETS;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::collections::VecDeque;

/// An estimate, to size tables with.
const USUAL_SLICE: usize = 28;

impl Function {
    /// Visits the parameters and instructions that `roots` depend on, nearest first and across iterations. It looks
    /// behind each one for which `visitor` says so.
    pub(crate) fn trace(
        &self,
        roots: impl IntoIterator<Item = Value>,
        mut visitor: impl FnMut(Value, Block) -> bool,
    ) {
        let (cfg, mut work, mut seen) = (self.cfg(), VecDeque::from_iter(roots), FxHashSet::default());
        seen.reserve(USUAL_SLICE);
        while let Some(value) = work.pop_front() {
            let Some(block) = self[value].block.filter(|&block| seen.insert(value) && visitor(value, block))
            else {
                continue;
            };
            match &self[value].op {
                &Op::Parameter(index) => {
                    work.extend(cfg.predecessors(block).iter().map(|&edge| self.edge(edge).arguments[index]));
                    work.extend(cfg.merge(self, block).map(|merge| merge.condition));
                }
                op => work.extend(op.operands()),
            }
        }
    }

    /// The argument that all these edges pass to the parameter.
    pub(crate) fn common_argument(&self, parameter: Value, edges: &[EdgeId]) -> Option<Value> {
        let Op::Parameter(index) = self[parameter].op else { return None };
        let mut arguments = edges.iter().map(|&edge| self.edge(edge).arguments[index]);
        arguments.next().filter(|&first| arguments.all(|other| other == first))
    }

    /// The global or stack slot that an address is computed from, by offsets and parameters alone.
    pub(crate) fn object(&self, address: Value) -> Option<Value> {
        let (mut bases, mut next, mut found) = (SmallVec::<[Value; 8]>::from_slice(&[address]), 0, None);
        let mut is_carried = false;
        while let Some(&value) = bases.get(next) {
            let mut add = |base| bases.extend((!bases.contains(&base)).then_some(base));
            match &self[value].op {
                Op::Address(address) => add(address.base()),
                &Op::Parameter(index) => {
                    let edges = Some(self.cfg().predecessors(self[value].block?))
                        .filter(|all| all.len() <= MOST_OFFSETS)?;
                    edges.iter().for_each(|&edge| add(self.edge(edge).arguments[index]));
                    is_carried = true;
                }
                Op::Global(_) | Op::Alloca { .. } if found.is_none() => found = Some(value),
                _ => return None,
            }
            next += 1;
            if bases.len() > MOST_OFFSETS {
                return None;
            }
        }
        // A parameter may hold the slot that an earlier run of the same instruction made.
        found.filter(|&object| !is_carried || self[object].block.is_none_or(|block| block == self.entry()))
    }

    /// Whether the value comes from outside the function's own arithmetic and its constant data.
    pub(crate) fn is_input(&self, value: Value) -> bool {
        match &self[value].op {
            Op::Load(_, address) => {
                let object = self.object(*address).map(|object| &self[object].op);
                !matches!(object, Some(Op::Global(global)) if global.data.is_some())
            }
            Op::Call(call) => call.returned.is_none(),
            Op::Opaque(_) | Op::Alloca { .. } => true,
            _ => false,
        }
    }

    pub(crate) fn is_parameter_of(&self, value: Value, block: Block) -> bool {
        self[value].block == Some(block) && matches!(self[value].op, Op::Parameter(_))
    }
}
