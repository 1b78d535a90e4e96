//! Whether a plan is worth a guard and a second copy of its loop.

use super::Plan;
use super::estimate::Estimate;
use super::shape::Shape;
use crate::expr::{Assumption, ConditionKind, Point, Relation};
use crate::ir::{Block, Function, Op};
use crate::limits::fixed::plan::{
    CHECK_COST, INNER_ITERATIONS, LARGEST_COPY, LEAST_RETURN, LEAST_SHARE, LEAST_SHARE_OF_RUN, MOST_SAMPLED,
};
use crate::num::Int;
use std::fmt;

/// What applying a plan is likely to bring. It prints as one clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profit {
    /// It needs no guard, or its copy is likely to vectorise or to lose a real share of its work.
    Pays,
    /// The loop is likely to end before it has made up for the guard.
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

impl Plan {
    /// Settles the profit. `freed` has a block for each check that only this plan removes.
    pub(crate) fn weigh(&mut self, function: &Function, freed: &[Block]) {
        let cfg = function.cfg();
        let Some(of) = cfg.loop_headed_by(self.header) else { return };
        if !self.is_guarded() {
            self.profit = Profit::Pays;
            return;
        }
        self.estimate = Estimate::new(function, of, self, freed);
        let Estimate { work, saved, guard, .. } = self.estimate;
        let shape = Shape::new(function, self);
        let mut blocks = cfg.blocks(of).to_vec();
        blocks.retain(|&block| !shape.is_bypassed(block));
        let at_best = weigh_blocks(function, &blocks, self.dead_exits.len());
        let is_only_wrapping = freed.is_empty()
            && self.run.is_none()
            && self.loads().next().is_none()
            && self.plain_counters(function) == 0;
        let share = if self.run.is_some() { LEAST_SHARE_OF_RUN } else { LEAST_SHARE };
        let is_short_run = self.run.is_some() && shape.iterations(of) < INNER_ITERATIONS;
        self.profit = if at_best != Profit::Pays {
            at_best
        } else if is_only_wrapping {
            Profit::OnlyWrapping
        } else if saved * share < work {
            Profit::SmallShare
        } else if is_short_run || saved < guard * LEAST_RETURN {
            Profit::FewIterations
        } else {
            Profit::Pays
        };
    }

    /// The blocks of the checks that need the guard.
    pub(crate) fn guarded_checks(&self) -> Vec<Block> {
        self.dead_exits.iter().filter(|exit| !self.dead_outright.contains(exit)).map(|exit| exit.0).collect()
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
