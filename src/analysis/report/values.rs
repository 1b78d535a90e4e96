//! What is reported of a value.

use super::Conditional;
use crate::expr::Expr;
use crate::ir::Value;
use crate::num::{Int, Ranges, Sign};
use std::ops::RangeInclusive;

/// One integer or pointer. Each claim holds whenever the value is not poison.
#[derive(Clone, Debug)]
pub struct ValueReport {
    pub(in crate::analysis) value: Value,
    pub(in crate::analysis) expr: Expr,
    pub(in crate::analysis) ranges: Ranges,
    pub(in crate::analysis) on_exit: Option<Expr>,
    pub(in crate::analysis) predicated: Option<Box<Conditional>>,
}

impl ValueReport {
    /// The value.
    pub fn value(&self) -> Value {
        self.value
    }

    /// Its evolution; the value's own name if nothing is known. A recurrence of two operands carries the wrap flags that
    /// are proved for all of its loop's iterations.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// Bounds on it, read by `sign`.
    pub fn range(&self, sign: Sign) -> RangeInclusive<Int> {
        let range = self.ranges.get(sign);
        range.lo.clone()..=range.hi.clone()
    }

    /// What it is on leaving its innermost loop.
    pub fn on_exit(&self) -> Option<&Expr> {
        self.on_exit.as_ref()
    }

    /// For an address that is a recurrence only under assumptions, that recurrence. A harder try may have proved them all.
    pub fn predicated(&self) -> Option<&Conditional> {
        self.predicated.as_deref()
    }
}
