//! What one entry of a loop costs with and without a plan, and what the plan adds to the code. All is in instructions.

use super::shape::Shape;
use super::{Plan, Step};
use crate::expr::{Expr, Kind, Op as Operator};
use crate::ir::{BinaryOp, Block, Function, LoopId, Op};
use crate::limits::fixed::plan::{
    CHECK_COST, LANES, RARITY, RELOAD_COST, REMAINDER_COST, SCAN_SIZE, VECTOR_GROWTH,
};
use crate::num::Width;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Estimate {
    /// What the original loop runs.
    pub work: u64,
    /// The part of that which the copy does without.
    pub saved: u64,
    /// What the guard runs.
    pub guard: u64,
    /// The size of the guard and the copy, once that is compiled.
    pub growth: u64,
}

impl Estimate {
    /// `freed` has a block for each check that only this plan removes.
    pub(super) fn new(function: &Function, of: LoopId, plan: &Plan, freed: &[Block]) -> Estimate {
        let cfg = function.cfg();
        let shape = Shape::new(function, plan);
        let guard = guard_size(plan);
        let mut estimate = Estimate { guard, growth: guard, ..Estimate::default() };
        // The copy of a run may need a counter of its own, and a scan has a load for each element.
        let scanned: usize = plan.scans().map(|scan| scan.group).sum();
        let added = plan.run().map_or(0, |run| usize::from(run.late_exit.is_none()) + scanned);
        for inner in cfg.loops_within(of) {
            let is_vectorised = shape.may_vectorise(inner) && shape.iterations(inner) >= 2 * LANES;
            // These count in parts of an iteration, so that a block which is seldom run can count for less.
            let mut before = 0;
            let mut after = 0;
            for &block in cfg.own_blocks(inner).iter().filter(|&&block| !shape.is_bypassed(block)) {
                let size = function.size_of(&[block]);
                let gained = gains(function, block, plan, freed);
                let left = size.saturating_sub(gained) as u64;
                let is_usual = is_vectorised || shape.is_in_each_iteration(inner, Some(block));
                let parts = if is_usual { RARITY } else { 1 };
                before += size.max(gained) as u64 * parts;
                after += left * parts;
                estimate.growth += if is_vectorised { left * VECTOR_GROWTH } else { left };
            }
            if is_vectorised && after < before {
                after = after.div_ceil(LANES);
            } else if shape.waits_for_memory(inner) {
                after = before;
            }
            after += added as u64 * RARITY;
            let around = cfg.loops_around(cfg[inner].header).filter(|&it| cfg.contains_loop(of, it));
            let iterations = around.map(|it| shape.iterations(it)).fold(1, u64::saturating_mul);
            let iterations = iterations.min(u32::MAX.into());
            estimate.work += before * iterations / RARITY;
            estimate.saved += before.saturating_sub(after) * iterations / RARITY;
        }
        estimate
    }
}

/// What the copy no longer does in a block.
fn gains(function: &Function, block: Block, plan: &Plan, freed: &[Block]) -> usize {
    let cfg = function.cfg();
    let loads = plan.loads().flat_map(|load| load.loads());
    let mut gains = loads.filter(|&&load| function[load].block == Some(block)).count() * RELOAD_COST;
    if freed.contains(&block) {
        // A test that is made before the loop leaves only its branch.
        let test = function[block].terminator.operand().and_then(|test| function[test].block);
        gains += if test.and_then(|it| cfg.loop_of(it)) == cfg.loop_of(block) { CHECK_COST } else { 1 };
    }
    for data in plan.recurrences.iter().map(|it| &function[it.0]).filter(|it| it.block == Some(block)) {
        gains += match data.op {
            Op::Parameter(_) => CHECK_COST,
            Op::Binary(BinaryOp::Rem(_), _) => REMAINDER_COST,
            _ => 0,
        };
    }
    gains
}

fn guard_size(plan: &Plan) -> u64 {
    let mut size = 0;
    let mut computed: Vec<Expr> = plan.run().map(|run| run.length.clone()).into_iter().collect();
    for step in &plan.steps {
        match step {
            Step::Load(_) => size += 1,
            Step::Scan(_) => size += SCAN_SIZE,
            Step::Test(test) => computed.push(test.check()),
        }
    }
    let mut seen = FxHashSet::default();
    for expr in &computed {
        expr.visit(&mut |part| {
            if let Kind::Apply(op, operands) = part.kind()
                && !matches!(op, Operator::Extend(_) | Operator::Trunc)
                && seen.insert(part)
            {
                let words = if operands[0].width() > Width::I64 { 2 } else { 1 };
                size += words * (operands.len() as u64 - 1).max(1);
            }
        });
    }
    size + computed.len() as u64
}
