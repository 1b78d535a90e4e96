//! How much a function may grow. Nothing says which of its loops are hot, so the most promising copies get the room.

use super::legality::Rewrite;
use crate::ir::Function;
use crate::limits::fixed::optimize::{GREAT_SPEEDUP, GROWTH_SHARE, LEAST_ROOM, MANY_CHECKS};
use crate::limits::fixed::plan::{DEEPEST_NEST, USUAL_ITERATIONS};
use crate::plan::Plan;
use std::cmp::Reverse;

/// Takes out the rewrites that there is no room for. Those of the loop that saves most stay, and so do the great ones.
pub(super) fn take_excess(function: &Function, rewrites: &mut Vec<Rewrite>) -> Vec<Rewrite> {
    let cfg = function.cfg();
    let saving = |rewrite: &Rewrite| {
        rewrite.plan.estimate.saved * USUAL_ITERATIONS.pow(cfg[rewrite.of].depth.min(DEEPEST_NEST) - 1)
    };
    rewrites.sort_by_key(|rewrite| Reverse(saving(rewrite) / rewrite.plan.estimate.growth.max(1)));
    let room = LEAST_ROOM.max(function.size_of(cfg.order()) as u64 / GROWTH_SHARE);
    let guarded = rewrites.iter().filter(|rewrite| rewrite.plan.is_guarded());
    let best = guarded.min_by_key(|rewrite| Reverse(saving(rewrite))).map(|rewrite| rewrite.of);
    let mut used = 0;
    let is_excess = |rewrite: &mut Rewrite| {
        let estimate = rewrite.plan.estimate;
        if !rewrite.plan.is_guarded() || is_great(&rewrite.plan) {
            return false;
        }
        if Some(rewrite.of) != best && used + estimate.growth > room {
            return true;
        }
        used += estimate.growth;
        false
    };
    rewrites.extract_if(.., is_excess).collect()
}

/// Whether the copy does without most of the work, by more than the loss of a check or two. A hardened build has those
/// in nearly every loop.
fn is_great(plan: &Plan) -> bool {
    let estimate = plan.estimate;
    (estimate.work - estimate.saved) * GREAT_SPEEDUP <= estimate.work
        && (plan.loads().next().is_some() || plan.dead_exits().len() >= MANY_CHECKS)
}
