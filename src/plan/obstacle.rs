//! Why a load is not hoisted, or a check stays.

use super::Profit;
use crate::ir::{Block, Value};
use std::fmt;

/// A loop that has no plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub(crate) header: Block,
    pub(crate) reason: Reason,
}

impl Skipped {
    /// The loop's header.
    pub fn header(&self) -> Block {
        self.header
    }

    /// Why it has no plan.
    pub fn reason(&self) -> Reason {
        self.reason
    }
}

/// Why a whole loop has no plan. It prints as one clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// Several edges lead into it. [`Function::with_preheaders`](crate::ir::Function::with_preheaders) mends that.
    SeveralEntries,
    /// It holds a cycle that is no loop.
    Irreducible,
    /// Its function has a call that returns twice, or uses of pointers that are no operands.
    HiddenFlow,
    /// It has too many instructions.
    TooLarge,
    /// It has too many levels of loops inside it.
    TooDeep,
    /// Each attempt found another load or check that could not be guarded.
    TooManyAttempts,
    /// Its guard would read a value that has no name.
    Unnamed,
    /// Its share of [`Limits::plan_work`](crate::Limits::plan_work) was spent.
    OutOfWork,
    /// It has a plan that would not pay, and [only those that do](crate::plan::PlanOptions::only_what_pays) were asked for.
    Unprofitable(Profit),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Reason::Unprofitable(profit) => return profit.fmt(f),
            Reason::SeveralEntries => "several edges lead into it, so a guard has no place",
            Reason::Irreducible => "it holds a cycle that is no loop",
            Reason::HiddenFlow => "its function has control flow or uses of pointers that are not modelled",
            Reason::TooLarge => "it is too large to plan",
            Reason::TooDeep => "it has too many levels of loops inside it",
            Reason::TooManyAttempts => "too many of its loads and checks could not be guarded",
            Reason::Unnamed => "its guard would read a value that has no name",
            Reason::OutOfWork => "the work that is allowed for a loop of its size was spent",
        })
    }
}

/// One load or check that no plan covers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub(crate) header: Block,
    pub(crate) kind: ObstacleKind,
    pub(crate) block: Block,
    pub(crate) load: Option<Value>,
    pub(crate) blamed: Option<Value>,
}

/// The kinds of [`Obstacle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// The blamed call or ordered access may touch the loaded place, and no test of addresses rules that out.
    Clobbered,
    /// The blamed access may touch the loaded place, and its addresses have no bounds that are known on entry.
    UnboundedAccess,
    /// The loop may never come to the load, and the place is not known to be readable.
    UnsafeLoad,
    /// The check reads the blamed value, which changes in the loop and has no useful bounds.
    UnboundedValue,
    /// The check reads a counter, and its loop has no useful maximum.
    UnboundedLoop,
    /// No test on entry was found that settles the check and can pass.
    Unsolved,
}

impl Obstacle {
    /// The header of the innermost loop around it.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The kind.
    pub fn kind(&self) -> ObstacleKind {
        self.kind
    }

    /// The block that has the load, or that ends in the check.
    pub fn block(&self) -> Block {
        self.block
    }

    /// The load, unless it is about a check.
    pub fn load(&self) -> Option<Value> {
        self.load
    }

    /// The instruction or value to blame, if the kind has one.
    pub fn blamed(&self) -> Option<Value> {
        self.blamed
    }

    /// One clause, with the names that `name` gives to the load and to what is blamed.
    pub fn describe(&self, mut name: impl FnMut(Value) -> String) -> String {
        let [load, blamed] = [self.load, self.blamed].map(|value| value.map(&mut name).unwrap_or_default());
        match self.kind {
            ObstacleKind::Clobbered => format!("{load} is read again because {blamed} may touch it"),
            ObstacleKind::UnboundedAccess => {
                format!("{load} is read again because the addresses of {blamed} have no known bounds")
            }
            ObstacleKind::UnsafeLoad => format!("{load} may not be safe to read before the loop"),
            ObstacleKind::UnboundedValue => format!("the check reads {blamed}, which has no known bounds"),
            ObstacleKind::UnboundedLoop => "the check reads a counter whose loop has no known maximum".into(),
            ObstacleKind::Unsolved => "no test before the loop was found that settles the check".into(),
        }
    }
}
