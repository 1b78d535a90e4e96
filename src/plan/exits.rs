//! The exits that may test a plain counter in place of their own condition.

use super::Plan;
use crate::expr::Expr;
use crate::ir::{Block, Function, Terminator};

/// The one exit that a loop has left behind the guard, if it may be taken just when the iteration equals the count.
#[derive(Clone, Debug)]
pub struct CountedExit {
    header: Block,
    from: Block,
    leaves_if_true: bool,
    count: Expr,
}

impl CountedExit {
    /// The header of its loop.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The block that ends in its two-way branch.
    pub fn from(&self) -> Block {
        self.from
    }

    /// Whether the branch leaves the loop if its condition is true.
    pub fn leaves_if_true(&self) -> bool {
        self.leaves_if_true
    }

    /// The loop's entry in [`Plan::counts`].
    pub fn count(&self) -> &Expr {
        &self.count
    }
}

impl Plan {
    /// The exits whose tests a client may rewrite.
    pub fn counted_exits(&self) -> &[CountedExit] {
        &self.counted_exits
    }

    pub(super) fn find_counted_exits(&mut self, function: &Function) {
        let exits =
            self.counts.iter().filter_map(|(header, count)| self.counted_exit(function, *header, count));
        self.counted_exits = exits.collect();
    }

    /// No earlier iteration leaves, since the count is exact. The last one does if it comes to the test, provided that
    /// staying would lead to a backedge for certain.
    fn counted_exit(&self, function: &Function, header: Block, count: &Expr) -> Option<CountedExit> {
        let cfg = function.cfg();
        let of = cfg.loop_headed_by(header)?;
        let mut live = cfg.exits(of);
        live.retain(|&exit| !self.dead_exits.contains(&(exit.from, function.edge(exit).target)));
        let [exit] = live[..] else { return None };
        let Terminator::Branch { edges, .. } = &function[exit.from].terminator else { return None };
        let is_always_tested = cfg.loop_of(exit.from) == Some(of)
            && cfg[of].backedges.iter().all(|back| cfg.dominates(exit.from, back.from));
        let runs_through = cfg[of].children.is_empty() && !cfg[of].effects.may_stop();
        let staying_repeats = edges[1 - exit.index].target == header || runs_through;
        if !is_always_tested || !staying_repeats {
            return None;
        }
        Some(CountedExit { header, from: exit.from, leaves_if_true: exit.index == 0, count: count.clone() })
    }
}
