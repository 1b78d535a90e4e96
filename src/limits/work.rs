//! The allowance of work, and the shares into which it is split.
//!
//! A function is allowed so many units for each of its instructions. They are handed out beforehand: each stage of each
//! loop has a share, and so has each result that is worked out once and kept. Whatever such a piece of work asks in turn
//! is charged to its share, unless the answer is a kept result with a share of its own. So no budget starts again inside
//! another, a hard nest starves no other, and what one share is charged does not depend on what was asked before it.

use std::cell::Cell;

/// What is charged for each kind of step. A unit is about the time of deriving one short inequality.
pub(crate) mod cost {
    /// Picking the facts for a proof, and trying the witnesses.
    pub const PROOF: usize = 24;
    /// Encoding a proof for the linear prover, for each unknown and each row.
    pub const ENCODING: usize = 2;
    /// Trying the rules on one term.
    pub const REWRITE: usize = 8;
    /// Working out one value's term, or one place's facts.
    pub const DEMAND: usize = 12;
    /// Copying one instruction into a model.
    pub const COPY: usize = 4;
}

/// The running count of one function's work.
#[derive(Debug)]
pub(crate) struct Work {
    total: Cell<u64>,
    /// What is left of the innermost open share.
    left: Cell<u64>,
    /// The total at which the open pool is spent.
    pool_end: Cell<u64>,
}

/// A share that has been put aside while another is open.
#[must_use]
pub(crate) struct Suspended(u64);

impl Work {
    /// Until a share is opened, there is no limit.
    pub(super) fn new() -> Work {
        Work { total: Cell::new(0), left: Cell::new(u64::MAX), pool_end: Cell::new(u64::MAX) }
    }

    #[inline]
    pub(crate) fn charge(&self, units: usize) {
        self.total.set(self.total.get() + units as u64);
        self.left.set(self.left.get().saturating_sub(units as u64));
    }

    /// Whether the answer to any further question is to be "unknown".
    #[inline]
    pub(crate) fn is_spent(&self) -> bool {
        self.left.get() == 0 || self.is_pool_spent()
    }

    pub(crate) fn is_pool_spent(&self) -> bool {
        self.total.get() >= self.pool_end.get()
    }

    pub(crate) fn total(&self) -> u64 {
        self.total.get()
    }

    /// Charges what follows to a share of `units`, until that is closed.
    pub(crate) fn open(&self, units: u64) -> Suspended {
        Suspended(self.left.replace(units))
    }

    /// Goes back to the share that was open before, and gives what is left of this one.
    pub(crate) fn close(&self, outer: Suspended) -> u64 {
        self.left.replace(outer.0)
    }

    /// Runs `work`, all of whose shares together get `units`. It is for an analysis whose results are kept by nobody else.
    pub(crate) fn pooled<T>(&self, units: u64, work: impl FnOnce() -> T) -> T {
        let end = self.total.get().saturating_add(units).min(self.pool_end.get());
        let outer_end = self.pool_end.replace(end);
        let result = work();
        self.pool_end.set(outer_end);
        result
    }
}
