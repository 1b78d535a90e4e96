//! What is reported of a loop and of its exits.

use super::{Cause, Conditional};
use crate::expr::{Assumption, Expr, Loop};
use crate::ir::Block;
use crate::num::Int;

/// One natural loop. A count is the number of backedges taken from entering the loop to leaving it, read as unsigned,
/// in values that are known on entry. No run takes more than a count or a maximum, even if it never leaves.
#[derive(Clone, Debug)]
pub struct LoopReport {
    pub(in crate::analysis) header: Block,
    pub(in crate::analysis) parent: Option<Block>,
    pub(in crate::analysis) handle: Loop,
    pub(in crate::analysis) exact: Option<Expr>,
    pub(in crate::analysis) predicated: Option<Conditional>,
    pub(in crate::analysis) symbolic_max: Option<Expr>,
    pub(in crate::analysis) constant_max: Option<Int>,
    pub(in crate::analysis) trip_multiple: Int,
    pub(in crate::analysis) exits: Vec<ExitReport>,
    pub(in crate::analysis) causes: Vec<Cause>,
}

/// An edge out of a loop.
#[derive(Clone, Debug)]
pub struct ExitReport {
    pub(in crate::analysis) from: Block,
    pub(in crate::analysis) to: Block,
    pub(in crate::analysis) exact: Option<Expr>,
    pub(in crate::analysis) predicated: Option<Conditional>,
    pub(in crate::analysis) taken: Taken,
}

/// Whether an exit, such as a failed bounds check, can be taken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Taken {
    /// In no run.
    Never,
    /// In no run where these hold on entering the loop.
    NeverIf(Vec<Assumption>),
    /// It may be.
    Unknown,
}

impl LoopReport {
    /// The block that every iteration starts in.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The header of the loop around it.
    pub fn parent(&self) -> Option<Block> {
        self.parent
    }

    /// The loop as recurrences name it.
    pub fn handle(&self) -> &Loop {
        &self.handle
    }

    /// The count.
    pub fn exact(&self) -> Option<&Expr> {
        self.exact.as_ref()
    }

    /// The count under assumptions, if there is no exact one.
    pub fn predicated(&self) -> Option<&Conditional> {
        self.predicated.as_ref()
    }

    /// A bound on the count.
    pub fn symbolic_max(&self) -> Option<&Expr> {
        self.symbolic_max.as_ref()
    }

    /// A bound on the count for all inputs.
    pub fn constant_max(&self) -> Option<&Int> {
        self.constant_max.as_ref()
    }

    /// A divisor of the count plus one; 1 if nothing better is known.
    pub fn trip_multiple(&self) -> &Int {
        &self.trip_multiple
    }

    /// The edges that leave it, dominating ones first. A call that unwinds or never returns is no edge.
    /// Of those that start more than 64 loops further in, only one is listed, and nothing is known of it.
    pub fn exits(&self) -> &[ExitReport] {
        &self.exits
    }

    /// Why there is no count, not even under assumptions.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }
}

impl ExitReport {
    /// The block inside the loop.
    pub fn from(&self) -> Block {
        self.from
    }

    /// The block outside.
    pub fn to(&self) -> Block {
        self.to
    }

    /// The count of a run that leaves here. No run that reaches this test takes more backedges.
    pub fn exact(&self) -> Option<&Expr> {
        self.exact.as_ref()
    }

    /// The same under assumptions, if there is no exact one.
    pub fn predicated(&self) -> Option<&Conditional> {
        self.predicated.as_ref()
    }

    /// Whether it can be taken.
    pub fn taken(&self) -> &Taken {
        &self.taken
    }
}
