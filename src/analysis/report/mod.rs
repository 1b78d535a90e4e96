//! The public answers: plain data about a function's loops and values. Nothing here proves anything.

mod cause;
mod loops;
mod queries;
mod values;

pub use cause::{Cause, CauseKind};
pub use loops::{ExitReport, LoopReport, Taken};
pub use values::ValueReport;

use crate::error::Error;
use crate::expr::{Assumption, Expr, Owner, Variable};
use crate::ir::{Block, Function, Value};
use crate::limits::Statistics;
use rustc_hash::FxHashMap;

/// What an [`Analyzer`](crate::Analyzer) found. Every claim is about runs that are free of undefined behaviour.
///
/// A variable that is poison stands for any bits, so freeze the values that an answer names before you compute it.
#[derive(Clone, Debug)]
pub struct Analysis {
    loops: Vec<LoopReport>,
    values: Vec<ValueReport>,
    /// Where each loop and each value is in those lists.
    indices: (FxHashMap<Block, usize>, FxHashMap<Value, usize>),
    statistics: Option<Statistics>,
    owner: Owner,
    /// Identifies the function.
    entry: Block,
}

/// An expression that is right whenever its assumptions hold.
#[derive(Clone, Debug)]
pub struct Conditional {
    pub(super) expr: Expr,
    pub(super) assumptions: Vec<Assumption>,
}

impl Analysis {
    pub(super) fn new(
        function: &Function,
        owner: Owner,
        loops: Vec<LoopReport>,
        values: Vec<ValueReport>,
        statistics: Option<Statistics>,
    ) -> Analysis {
        let headers = loops.iter().map(LoopReport::header).zip(0..).collect();
        let indices = (headers, values.iter().map(ValueReport::value).zip(0..).collect());
        Analysis { loops, values, indices, statistics, owner, entry: function.entry() }
    }

    /// The natural loops, each before those inside it.
    pub fn loops(&self) -> &[LoopReport] {
        &self.loops
    }

    /// The integer and pointer results of the reachable blocks' parameters and instructions, in order.
    pub fn values(&self) -> &[ValueReport] {
        &self.values
    }

    /// The loop with this header.
    pub fn of_loop(&self, header: Block) -> Option<&LoopReport> {
        self.indices.0.get(&header).map(|&index| &self.loops[index])
    }

    /// The report on a value.
    pub fn of_value(&self, value: Value) -> Option<&ValueReport> {
        self.indices.1.get(&value).map(|&index| &self.values[index])
    }

    /// The value of `function` that a variable in these results stands for. There is none for `vscale`.
    pub fn source(&self, function: &Function, variable: &Variable) -> Option<Value> {
        let is_ours = variable.owner() == self.owner && self.is_of(function).is_ok();
        let value = function.value_at(variable.index() as usize).filter(|_| is_ours)?;
        (function.value_name(value) == variable.name()).then_some(value)
    }

    pub(crate) fn is_of(&self, function: &Function) -> Result<(), Error> {
        if function.owns_block(self.entry) { Ok(()) } else { Err(Error::OtherFunction("analysis")) }
    }

    /// If they were [recorded](crate::Analyzer::record_statistics).
    pub fn statistics(&self) -> Option<&Statistics> {
        self.statistics.as_ref()
    }
}

impl Conditional {
    /// The expression. Do not use it without checking the assumptions.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// Conditions on values that are known before the loop. There is at least one.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.assumptions
    }
}
