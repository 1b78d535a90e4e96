//! Which share of the function's allowance each piece of work is charged to. `limits/work.rs` has the rules.
//!
//! The results of the whole function's view are kept, so each has a share of its own. Those of any other view serve one
//! question, and are charged to whoever asked it.

use super::{Values, View};
use crate::ir::LoopId;
use crate::limits::{Limit, cost};
use crate::logic::OuterShare;
use rustc_hash::FxHashMap;

/// A stage of the work on one loop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Task {
    Counting,
    Bounding,
    Recurrences,
}

/// What is left of the shares that have been drawn on. One that is open has no number.
#[derive(Default)]
pub(super) struct Shares(FxHashMap<(LoopId, Task), Option<u64>>);

impl Values<'_> {
    /// Opens a share for one question about so many instructions.
    pub(crate) fn open_share(&mut self, instructions: usize) -> OuterShare {
        self.prover.open_share(self.prover.meter.share(Limit::AnalysisWork, instructions))
    }

    /// Works out one result of a view, which concerns so many instructions.
    pub(crate) fn on_share_in<T>(
        &mut self,
        view: View,
        instructions: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = (view == View::WHOLE).then(|| self.open_share(instructions));
        self.prover.meter.work.charge(cost::DEMAND);
        let result = work(self);
        if let Some(outer) = outer {
            self.prover.close_share(outer);
        }
        result
    }

    /// Does a part of one stage of the work on a loop, as a view sees that loop.
    pub(super) fn on_loop_share<T>(
        &mut self,
        view: View,
        of: LoopId,
        task: Task,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if view != View::WHOLE {
            return work(self);
        }
        let meter = self.prover.meter.clone();
        let instructions = self.size_to_depth(of, meter.get(Limit::NestedSummaries));
        let whole = meter.share(Limit::AnalysisWork, instructions);
        let Some(left) = self.shares.0.insert((of, task), None).unwrap_or(Some(whole)) else {
            // One parameter's recurrence has asked for another's.
            return work(self);
        };
        let outer = self.prover.open_share(left);
        let result = work(self);
        let left = self.prover.close_share(outer);
        self.shares.0.insert((of, task), Some(left));
        if task != Task::Recurrences {
            meter.note_share(Limit::AnalysisWork, instructions, whole - left);
        }
        result
    }

    /// The instructions of a loop, with those of the loops inside it that its views look into.
    fn size_to_depth(&self, of: LoopId, levels: usize) -> usize {
        let mut size = 0;
        let mut waiting = vec![(of, levels)];
        while let Some((inner, levels)) = waiting.pop() {
            size += self.function.size_of(self.cfg.own_blocks(inner));
            if let Some(fewer) = levels.checked_sub(1) {
                waiting.extend(self.cfg[inner].children.iter().map(|&child| (child, fewer)));
            }
        }
        size
    }
}
