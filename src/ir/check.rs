//! Checks: the edges that only lead to a panic, a throw or a trap.

use super::{Block, EdgeId, Function, Op, Terminator};
use crate::limits::fixed::analysis::{MOST_FAILURE_BLOCKS, MOST_FAILURE_INSTRUCTIONS};
use smallvec::{SmallVec, smallvec};

impl Function {
    /// Whether every path from the edge soon ends in a call that does not return, or goes on unwinding.
    ///
    /// It says what a run is expected to do, and proves nothing. Where the exception of such a call lands is not looked
    /// at, unless that is in the edge's own loop. The edge may also be one on which an `invoke` unwinds.
    pub(crate) fn is_check(&self, edge: EdgeId) -> bool {
        let (cfg, start) = (self.cfg(), self.edge(edge).target);
        if cfg.loop_of(edge.from).is_some_and(|id| cfg.contains(id, start)) {
            return false;
        }
        // Each block, with whether a call came before it. A call before `unreachable` cannot have returned.
        let mut seen: SmallVec<[(Block, bool); 8]> = smallvec![(start, false)];
        let (mut next, mut fails) = (0, false);
        while let Some(&(block, mut has_called)) = seen.get(next) {
            next += 1;
            let mut stops = false;
            for &value in self[block].instructions.iter().rev().take(MOST_FAILURE_INSTRUCTIONS) {
                if let Op::Call(call) = &self[value].op {
                    (has_called, stops) = (true, stops || call.no_return);
                }
            }
            let edges = match &self[block].terminator {
                _ if stops => &[],
                Terminator::Return(_) => return false,
                Terminator::Unreachable if !has_called => continue,
                Terminator::Opaque { call: Some(_), unwind: Some(_), edges } => &edges[..1],
                terminator => terminator.edges(),
            };
            fails |= edges.is_empty();
            for (index, edge) in edges.iter().enumerate() {
                if cfg.rank(edge.target) <= cfg.rank(block) || seen.len().max(index) > MOST_FAILURE_BLOCKS {
                    return false;
                }
                if !seen.contains(&(edge.target, has_called)) {
                    seen.push((edge.target, has_called));
                }
            }
        }
        fails
    }

    /// Whether entering the block is certain to be undefined behaviour.
    pub(crate) fn leads_nowhere(&self, block: Block) -> bool {
        matches!(self[block].terminator, Terminator::Unreachable)
            && !self[block].instructions.iter().any(|&value| self[value].op.effects().may_stop())
    }
}
