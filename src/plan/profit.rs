//! Whether a plan is worth a guard and a second copy of its loop.

use super::Plan;
use crate::expr::{Assumption, ConditionKind, Point, Relation};
use crate::ir::{Block, Function, LoopId, Op};
use crate::limits::fixed::plan::{
    CHECK_COST, FEWEST_ITERATIONS, LARGEST_COPY, LEAST_SHARE, MOST_SAMPLED, USUAL_ITERATIONS,
};
use crate::num::Int;
use std::fmt;

/// What applying a plan is likely to bring. It prints as one clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profit {
    /// It needs no guard, or its copy is likely to vectorise or to lose a real share of its work.
    Pays,
    /// The counts are constants, and small.
    FewIterations,
    /// The loop makes a call, which outweighs its checks.
    MakesCall,
    /// The guard only rules out wrapping, which a vectoriser tests by itself.
    OnlyWrapping,
    /// The copy would not vectorise, and would lose little of its work.
    SmallShare,
    /// The copy would be too large.
    TooLarge,
    /// The guard would fail on ordinary runs.
    Unlikely,
}

impl fmt::Display for Profit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Profit::Pays => "it pays",
            Profit::FewIterations => "it has too few iterations to pay for a guard",
            Profit::MakesCall => "it makes a call, so a guard would gain little",
            Profit::OnlyWrapping => "its guard would only rule out wrapping, as LLVM's own does",
            Profit::SmallShare => "its copy would not vectorise, and would lose little of its work",
            Profit::Unlikely => "its guard would fail on ordinary runs",
            Profit::TooLarge => "it is too large to copy",
        })
    }
}

impl Plan {
    /// Whether it is worth its guard and a second copy of its loop.
    pub fn profit(&self) -> Profit {
        self.profit
    }

    /// How many of its recurrences are counters that it makes plain.
    pub(crate) fn plain_counters(&self, function: &Function) -> usize {
        self.recurrences.iter().filter(|it| matches!(function[it.0].op, Op::Parameter(_))).count()
    }
}

/// An intrinsic is no call.
pub(crate) fn makes_call(function: &Function, block: Block) -> bool {
    function[block].instructions.iter().any(|&value| match &function[value].op {
        Op::Call(call) => call.callee.as_ref().is_none_or(|callee| !callee.starts_with("@llvm.")),
        _ => false,
    })
}

/// What a guard would bring at best, if it left these blocks without so many checks.
pub(crate) fn weigh_blocks(function: &Function, blocks: &[Block], checks: usize) -> Profit {
    if blocks.iter().any(|&block| makes_call(function, block)) {
        Profit::MakesCall
    } else if function.size_of(blocks) > LARGEST_COPY + CHECK_COST * checks {
        Profit::TooLarge
    } else {
        Profit::Pays
    }
}

pub(super) fn weigh(function: &Function, plan: &Plan) -> Profit {
    let cfg = function.cfg();
    let Some(of) = cfg.loop_headed_by(plan.header) else { return Profit::SmallShare };
    if plan.assumptions().next().is_none() {
        return Profit::Pays;
    }
    let iterations =
        plan.counts.iter().try_fold(Int::ONE, |all, (_, count)| Some(all * (count.as_constant()? + 1)));
    let is_all_counted = plan.counts.len() == cfg.loops_within(of).count();
    if is_all_counted && iterations.is_some_and(|all| all < FEWEST_ITERATIONS.into()) {
        return Profit::FewIterations;
    }
    let at_best = weigh_blocks(function, cfg.blocks(of), plan.dead_exits.len());
    if at_best != Profit::Pays {
        return at_best;
    }
    let checks: Vec<Block> =
        plan.dead_exits.iter().filter(|exit| !plan.dead_outright.contains(exit)).map(|exit| exit.0).collect();
    let has_plainer_counter = plan.loads().next().is_some() || plan.plain_counters(function) > 0;
    if checks.is_empty() && !has_plainer_counter {
        return Profit::OnlyWrapping;
    }
    let frees = |inner: LoopId| {
        cfg[inner].children.is_empty()
            && plan.counts.iter().any(|count| count.0 == cfg[inner].header)
            && checks.iter().any(|&block| cfg.contains(inner, block))
    };
    let may_vectorise = has_plainer_counter && !plan.counts.is_empty() || cfg.loops_within(of).any(frees);
    if may_vectorise || saves_real_share(function, of, &checks) { Profit::Pays } else { Profit::SmallShare }
}

fn saves_real_share(function: &Function, of: LoopId, checks: &[Block]) -> bool {
    let cfg = function.cfg();
    let weight = |&block: &Block| {
        let depth = cfg.loop_of(block).map_or(0, |inner| cfg[inner].depth - cfg[of].depth);
        USUAL_ITERATIONS.pow(depth)
    };
    let work: usize = cfg.blocks(of).iter().map(|block| weight(block) * function.size_of(&[*block])).sum();
    let saved: usize = checks.iter().map(|block| weight(block) * CHECK_COST).sum();
    saved * LEAST_SHARE >= work
}

/// What a plan for runs brings, if these are the blocks of the checks and the remainders that only it removes.
pub(crate) fn weigh_run(function: &Function, of: LoopId, plan: &Plan, saved: &[Block]) -> Profit {
    let late_exit = plan.run.as_ref().and_then(|run| run.late_exit);
    let mut is_counted = late_exit.is_some();
    let mut keeps_check = false;
    let mut is_search = false;
    for exit in function.cfg().exits(of) {
        let ends = (exit.from, function.edge(exit).target);
        let is_bypassed = plan.dead_exits.iter().any(|dead| function.cfg().dominates(dead.1, exit.from));
        if is_bypassed {
            continue;
        }
        let is_gone = plan.dead_exits.contains(&ends) || late_exit == Some(ends);
        match (is_gone, function.is_check(exit)) {
            (true, false) => is_counted = true,
            (true, true) => {}
            (false, true) => keeps_check = true,
            (false, false) => is_search = true,
        }
    }
    // A search may end after a few rounds, which pay for no scan.
    let scans = plan.scans().count();
    if is_search && scans > 0 {
        return Profit::SmallShare;
    }
    // The run's own counter costs as much as a check, and so does the original's. A scan is taken to cost one too.
    let costs = scans + usize::from(!is_counted) + 1;
    let may_vectorise = !is_search && !keeps_check && (is_counted || saved.len() > 1);
    if may_vectorise || saved.len() > costs && saves_real_share(function, of, &saved[costs - 1..]) {
        Profit::Pays
    } else {
        Profit::SmallShare
    }
}

/// Whether some choice of small and large numbers passes a test. An equality is taken to say what the program expects.
pub(crate) fn may_pass(function: &Function, plan: &Plan, test: &Assumption) -> bool {
    let check = test.check();
    let variables = check.variables();
    let is_equality =
        matches!(test.condition().kind(), ConditionKind::Compare(Relation::Eq, ..) | ConditionKind::Holds(_));
    if is_equality || variables.len() > MOST_SAMPLED {
        return true;
    }
    (0..1_u32 << variables.len()).any(|choice| {
        let mut point = Point::new();
        for (position, variable) in variables.iter().enumerate() {
            let bits = variable.width().bits();
            let is_address = plan.source(variable).is_some_and(|value| function[value].ty.is_pointer());
            let start = if is_address { Int::pow2(bits * 5 / 8) } else { Int::ZERO };
            let size = if choice >> position & 1 == 0 {
                Int::from(4)
            } else {
                Int::pow2(bits.saturating_sub(2).min(24))
            };
            point.set_value(variable, variable.width().wrap(&(start + size)));
        }
        check.evaluate(&point).is_ok_and(|passes| passes.is_one())
    })
}
