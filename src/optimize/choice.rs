//! Whether a plan is worth a guard and a second copy of its loop.

use super::Worth;
use crate::ir::{Function, LoopId, Op, Value};
use crate::limits::fixed::optimize::{FEWEST_ITERATIONS, LARGEST_COPY};
use crate::num::Int;
use crate::plan::Plan;

/// If it is not, it says why.
pub(super) fn weigh(function: &Function, of: LoopId, plan: &Plan) -> Result<(), (Worth, &'static str)> {
    let is_call = |&value: &Value| matches!(&function[value].op, Op::Call(call) if call.callee.as_ref().is_none_or(|it| !it.starts_with("@llvm.")));
    let has_call = function.cfg().blocks(of).iter().flat_map(|&it| &function[it].instructions).any(is_call);
    let trips =
        plan.counts().iter().try_fold(Int::ONE, |all, (_, count)| Some(all * (count.as_constant()? + 1)));
    let is_tiny = plan.counts().len() == function.cfg().loops_within(of).count()
        && trips.is_some_and(|it| it < FEWEST_ITERATIONS.into());
    let reason = match function.size_of(function.cfg().blocks(of)) {
        _ if plan.assumptions().next().is_none() => return Ok(()),
        _ if is_tiny => "it has too few iterations to pay for a guard",
        _ if has_call => "it makes a call, so a guard would gain little",
        _ if plan.loads().next().is_none()
            && plan.dead_exits().is_empty()
            && counters(function, plan) == 0 =>
        {
            return Err((Worth::OnlyWrapping, "its guard would only rule out wrapping, as LLVM's own does"));
        }
        _ if plan.counts().is_empty() => "it has no count, so a guard would gain little",
        size if size > LARGEST_COPY => "it is too large to copy",
        _ => return Ok(()),
    };
    Err((Worth::Little, reason))
}

/// How many of a plan's recurrences are counters that it makes plain.
pub(super) fn counters(function: &Function, plan: &Plan) -> usize {
    plan.recurrences().iter().filter(|it| matches!(function[it.0].op, Op::Parameter(_))).count()
}
