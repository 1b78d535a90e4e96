//! Control that has no edge in the text: an exception that passes its landing pad, and a call that returns twice.
//!
//! Both are put in terms that the SSA form already has, once the whole body is read.

use super::Reader;
use crate::ir::{Block, Cfg, Flags, Function, Op, Opaque, Terminator, Value};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Control {
    /// The offsets of the landing pads that some exception may pass.
    pub selective_pads: FxHashSet<u32>,
    /// The offsets of the calls that may return twice.
    pub twice: FxHashSet<u32>,
    /// The body takes the address of a function that returns twice, so an indirect call may reach it.
    pub names_twice: bool,
}

impl Reader<'_, '_> {
    pub(super) fn resolve_hidden_control(&mut self) {
        let (function, control) = (&mut self.function, &self.control);
        for block in function.layout.clone() {
            if let Terminator::Opaque { call: Some(call), unwind: Some(unwind), ref edges } =
                function[block].terminator
            {
                // A funclet pad is itself an instruction that may unwind further.
                let pad = function[edges[unwind].target].instructions.first();
                let is_caught =
                    pad.is_some_and(|&pad| !control.selective_pads.contains(&function[pad].origin));
                if let Op::Call(call) = &mut function[call].op {
                    call.effects.may_unwind &= !is_caught;
                }
            }
        }
        if control.twice.is_empty() && !control.names_twice {
            return;
        }
        let returns_twice = |&value: &Value| match &function[value].op {
            Op::Call(call) => {
                control.twice.contains(&function[value].origin)
                    || control.names_twice && call.callee.is_none()
            }
            _ => false,
        };
        let calls = function.definitions().filter(returns_twice);
        let blocks: Vec<Block> = calls.filter_map(|call| function[call].block).collect();
        if !blocks.is_empty() {
            allow_second_returns(function, &blocks);
        }
    }
}

/// Makes what is claimed of a function hold although a call in each of `blocks` may return again.
///
/// The jump back abandons a later call, even one that is `willreturn`, since control stays in the call stack. What
/// follows is a path from the call like any other, on which only the values that dominate the call are used before they
/// are defined. Those are intact unless the call lies on a cycle with them. Then each may be as it was at the first
/// return or at the jump, so nothing relates them. They include the phis of every loop around the call, which thus has no
/// recurrence and no count.
fn allow_second_returns(function: &mut Function, blocks: &[Block]) {
    (function.will_return, function.has_hidden_flow) = (false, true);
    for value in function.values() {
        if let Op::Call(call) = &mut function[value].op {
            call.effects.may_not_return |=
                !call.callee.as_ref().is_some_and(|name| name.starts_with("@llvm."));
        }
    }
    let (cfg, cycles) = (Cfg::new(function), cycles(function));
    let mut stale = FxHashSet::default();
    for &block in blocks.iter().filter(|block| cycles[block.index()].is_some()) {
        let above = std::iter::successors(Some(block), |&below| cfg.dominator(below));
        for above in above.take_while(|above| cycles[above.index()] == cycles[block.index()]) {
            if !stale.insert(above) {
                break;
            }
        }
    }
    for block in function.layout.clone() {
        let edges = function[block].terminator.edges_mut();
        edges.iter_mut().filter(|edge| stale.contains(&edge.target)).for_each(|edge| edge.arguments.clear());
        if stale.contains(&block) {
            forget(function, block);
        }
    }
}

/// For each block that lies on a cycle, the number of its strongly connected component.
pub(super) fn cycles(function: &Function) -> Vec<Option<usize>> {
    let edges = function.layout.iter().flat_map(|&block| function.successors(block));
    let node = |block: Block| NodeIndex::new(block.index());
    let graph = DiGraph::<(), ()>::from_edges(edges.map(|(edge, target)| (node(edge.from), node(target))));
    let mut cycles = vec![None; function.block_count()];
    for (number, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
        if members.len() > 1 || graph.contains_edge(members[0], members[0]) {
            members.into_iter().for_each(|member| cycles[member.index()] = Some(number));
        }
    }
    cycles
}

/// Makes a block's phis, its arithmetic and its test arbitrary.
fn forget(function: &mut Function, block: Block) {
    let mut values = std::mem::take(&mut function[block].parameters);
    values.append(&mut function[block].instructions);
    for value in values {
        let data = &mut function[value];
        match &mut data.op {
            Op::Call(call) => call.returned = None,
            Op::Load(..) | Op::Store(..) | Op::Alloca { .. } | Op::Opaque(_) => {}
            op => {
                let (operands, effects) = (op.operands().into(), op.effects());
                let opaque = Opaque { opcode: "indeterminate", operands, effects, speculatable: false };
                (data.op, data.flags) = (Op::Opaque(Box::new(opaque)), Flags::NONE);
            }
        }
        function.append(block, value);
    }
    let terminator = &mut function[block].terminator;
    if matches!(terminator, Terminator::Branch { .. } | Terminator::Switch { .. }) {
        *terminator = Terminator::Opaque { call: None, unwind: None, edges: terminator.edges().to_vec() };
    }
}
