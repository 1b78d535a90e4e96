//! Plans that hold for a run of iterations, and the scans that their guards make.

use super::Plan;
use crate::expr::Expr;
use crate::ir::{Block, Value};
use crate::num::{Sign, Width};

/// What makes a [`Plan`] one for a run: its claims hold for a number of iterations that the guard works out.
///
/// The guard may be asked whenever the loop is about to start an iteration. It reads the header's parameters as they are
/// then, and loads its cells anew. The plan's recurrences count iterations from there. The loop has one latch, and no
/// loop inside it. Its [`dead_exits`](Plan::dead_exits) include the ordinary exits that the run stops short of, and
/// edges to slow paths that would come back into the loop.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) length: Expr,
    pub(crate) late_exit: Option<(Block, Block)>,
}

impl Run {
    /// The iterations that the plan covers, as an `i64` between 16 and 2^30. It may be emitted after the guard.
    pub fn length(&self) -> &Expr {
        &self.length
    }

    /// An exit from the latch that no iteration of the run takes but the last.
    pub fn late_exit(&self) -> Option<(Block, Block)> {
        self.late_exit
    }
}

/// A look at all the elements that some loads will give in a run. Behind the guard, no store changes one before that.
///
/// The elements lie in one aligned page of 4,096 bytes, from which the run's first iteration is certain to read. They need
/// not lie in one object, or have been written: the loop may be left before it comes to them.
#[derive(Clone, Debug)]
pub struct Scan {
    pub(crate) loads: Vec<Value>,
    pub(crate) base: Value,
    pub(crate) offset: Expr,
    pub(crate) count: Expr,
    pub(crate) width: Width,
    pub(crate) sign: Sign,
    /// The new elements that each iteration reads.
    pub(crate) group: usize,
}

impl Scan {
    /// The first of [`loads`](Scan::loads). In the later steps, its name stands for the scan's result.
    pub fn value(&self) -> Value {
        self.loads[0]
    }

    /// The loop's loads of the elements.
    pub fn loads(&self) -> &[Value] {
        &self.loads
    }

    /// The pointer that gives the elements their provenance. The guard can read it as an input.
    pub fn base(&self) -> Value {
        self.base
    }

    /// The bytes from the base to the first element. It wraps at the width of the base.
    pub fn offset(&self) -> &Expr {
        &self.offset
    }

    /// The number of elements, which follow each other without gaps. It is an `i64`, and at least 16.
    pub fn count(&self) -> &Expr {
        &self.count
    }

    /// Of each element, and of the result.
    pub fn width(&self) -> Width {
        self.width
    }

    /// The result is the bitwise or of the elements. If this is signed, each negative one is complemented first.
    pub fn sign(&self) -> Sign {
        self.sign
    }
}

impl Plan {
    /// What a plan from [`Plans::runs`](super::Plans::runs) has besides.
    pub fn run(&self) -> Option<&Run> {
        self.run.as_ref()
    }

    /// The scans among the steps. Only a plan for a run has any.
    pub fn scans(&self) -> impl Iterator<Item = &Scan> {
        self.steps.iter().filter_map(|step| match step {
            super::Step::Scan(scan) => Some(scan),
            _ => None,
        })
    }
}
