//! Why a loop has no count.

use crate::ir::Block;
use std::fmt;

/// One reason why a loop has no count. It prints as a clause that a programmer can act on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub(in crate::analysis) kind: CauseKind,
    pub(in crate::analysis) exit: Option<Block>,
    pub(in crate::analysis) subject: String,
}

/// The kinds of [`Cause`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CauseKind {
    /// The test reads an integer that is loaded from the same address in each iteration.
    ReloadedBound,
    /// The same for a pointer.
    ReloadedPointer,
    /// The test reads memory at an address that changes.
    Memory,
    /// The test reads a call's result.
    Call,
    /// A call may unwind out of the loop.
    Unwinding,
    /// The test reads an operation that is not modelled, such as one on floats.
    Unmodelled,
    /// The test reads a value that is carried round the loop, but is no recurrence.
    Irregular,
    /// Some iterations skip the test, or it is in an inner loop.
    Skipped,
    /// Nothing in the test changes, or it changes away from its bound.
    Stuck,
    /// The test depends on the iteration number alone, but could not be solved.
    Unsolved,
    /// No edge that can be taken leaves the loop.
    NoExit,
    /// The loop's share of [`Limits::analysis_work`](crate::Limits::analysis_work) was spent.
    OutOfWork,
}

impl Cause {
    /// The kind.
    pub fn kind(&self) -> CauseKind {
        self.kind
    }

    /// The block whose way out of the loop it concerns.
    pub fn exit(&self) -> Option<Block> {
        self.exit
    }

    /// The name of the value, function or block to blame. It is empty for [`CauseKind::NoExit`] and [`CauseKind::OutOfWork`].
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// The clause, with another name for the subject, such as the one in the source.
    pub fn describe(&self, subject: &str) -> String {
        match self.kind {
            CauseKind::ReloadedBound => {
                format!("the bound {subject} is reloaded from memory in each iteration")
            }
            CauseKind::ReloadedPointer => {
                format!("the pointer {subject} is reloaded from memory in each iteration")
            }
            CauseKind::Memory => {
                format!("the exit depends on {subject}, which is read from a different address each time")
            }
            CauseKind::Call => format!("the exit depends on the call to {subject}"),
            CauseKind::Unwinding => format!("the call to {subject} may unwind out of the loop"),
            CauseKind::Unmodelled => {
                format!("the exit depends on {subject}, which is not integer arithmetic")
            }
            CauseKind::Irregular => format!("{subject} does not advance by a regular step"),
            CauseKind::Skipped => {
                format!("the exit in {subject} is not tested exactly once in each iteration")
            }
            CauseKind::Stuck => {
                format!("the test {subject} never fails once it has passed, so the loop may be endless")
            }
            CauseKind::Unsolved => {
                format!("no formula was found for the first iteration in which {subject} ends the loop")
            }
            CauseKind::NoExit => "the loop has no exit that can be taken".into(),
            CauseKind::OutOfWork => "the work that is allowed for a loop of its size was spent".into(),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(&self.subject))
    }
}
