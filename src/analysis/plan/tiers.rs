//! Which tier plans a loop.
//!
//! The general tier follows more kinds of counters, and its guards are the shortest. The affine tier is many times faster,
//! and it alone bounds sums of data. So whichever goes first, the other gets what it leaves.

use super::Planner;
use super::cells::{Body, Cells};
use super::draft::{Draft, Gain};
use super::nest::Findings;
use crate::ir::{EdgeId, LoopId, Op, Value};
use crate::limits::Limit;
use crate::limits::fixed::plan::{QUICK_PARTS, QUICK_PARTS_FOR_CHECKS};
use crate::plan::{ObstacleKind, Profit, Reason, weigh_blocks};
use rustc_hash::FxHashSet;

impl Planner<'_> {
    pub(super) fn plan_loop(&self, body: &Body, findings: &mut Findings) -> Result<Option<Draft>, Reason> {
        let checks = self.checks(body.of);
        if !self.options.claims && checks.is_empty() {
            return Ok(None);
        }
        let profit = if self.options.only_what_pays {
            weigh_blocks(self.function, &body.blocks, checks.len())
        } else {
            Profit::Pays
        };
        if profit != Profit::Pays {
            return self.plan_without_guard(body, &checks, profit);
        }
        if self.options.quick {
            return self.plan_quickly(body, &checks, findings);
        }
        let general = self.plan_thoroughly(body, &checks, findings);
        if matches!(&general, Ok(Some(draft)) if draft.plan.profit() != Profit::Unlikely) || checks.is_empty()
        {
            return general;
        }
        match self.on_share(body, || self.affine_draft(body, &checks, &mut Vec::new())).draft {
            Some(draft) => Ok(Some(draft)),
            None => general,
        }
    }

    /// Each tier has a share of work, which all its attempts and their analyses draw on.
    pub(super) fn on_share<T>(&self, body: &Body, plan: impl FnOnce() -> T) -> T {
        let parts = match (self.options.quick, self.options.claims) {
            (false, _) => 1,
            (true, true) => QUICK_PARTS,
            (true, false) => QUICK_PARTS_FOR_CHECKS,
        };
        self.on_part_of_share(body, parts, plan)
    }

    pub(super) fn on_part_of_share<T>(&self, body: &Body, parts: u64, plan: impl FnOnce() -> T) -> T {
        let size = self.function.size_of(&body.blocks);
        let work = &self.meter.work;
        let before = work.total();
        let result = work.pooled(self.meter.share(Limit::PlanWork, size) / parts, plan);
        self.meter.note_share(Limit::PlanWork, size, work.total() - before);
        result
    }

    fn plan_without_guard(
        &self,
        body: &Body,
        checks: &[EdgeId],
        profit: Profit,
    ) -> Result<Option<Draft>, Reason> {
        if checks.is_empty() && !self.has_own_check_or_load(body.of) {
            return Ok(None);
        }
        match self.on_share(body, || self.unguarded_draft(body, checks)) {
            Some(draft) => Ok(Some(draft)),
            None => Err(Reason::Unprofitable(profit)),
        }
    }

    fn plan_thoroughly(
        &self,
        body: &Body,
        checks: &[EdgeId],
        findings: &mut Findings,
    ) -> Result<Option<Draft>, Reason> {
        let mut draft = self.on_share(body, || self.general_draft(body, checks, findings))?;
        if let Some(draft) = &mut draft {
            self.on_share(body, || self.supplement(body, checks, draft));
        }
        Ok(draft)
    }

    fn plan_quickly(
        &self,
        body: &Body,
        checks: &[EdgeId],
        findings: &mut Findings,
    ) -> Result<Option<Draft>, Reason> {
        let outcome = self.on_share(body, || self.affine_draft(body, checks, &mut findings.obstacles));
        let is_dead =
            |check: &EdgeId| outcome.draft.iter().any(|it| it.gains.contains(&Gain::Check(check.from)));
        let all_cells =
            if outcome.has_refused_cell { &self.cells(body, &FxHashSet::default()) } else { &outcome.cells };
        let mut has_hope = self.options.claims && self.has_hidden_counter(body);
        let mut keeps_check = false;
        for check in checks.iter().filter(|check| !is_dead(check)) {
            let (kind, blamed) = self.hindrance(body, all_cells, checks, *check);
            findings.obstacles.extend(self.of_check(check.from, kind, blamed));
            has_hope = true;
            keeps_check |= kind != ObstacleKind::Unsolved;
        }
        // Loads alone gain nothing unless a loop is counted with them.
        if self.options.claims
            && (outcome.has_refused_cell || outcome.draft.is_none())
            && !all_cells.list.is_empty()
        {
            has_hope |=
                self.cfg.loops_within(body.of).any(|of| self.may_be_counted(body, all_cells, checks, of));
        }
        // One check that stays is enough to stop a vectoriser, and one more is little loss beside it.
        if !has_hope || keeps_check {
            return Ok(outcome.draft);
        }
        log::trace!("{}: the affine tier leaves work for the general one", self.function.name());
        match (outcome.draft, self.plan_thoroughly(body, checks, findings)) {
            (Some(affine), Ok(Some(general))) if self.merit(&general) > self.merit(&affine) => {
                Ok(Some(general))
            }
            (Some(affine), _) => Ok(Some(affine)),
            (None, general) => general,
        }
    }

    /// Of two plans that are likely to pass, checks count for most, then loads, then counters.
    fn merit(&self, Draft { plan, .. }: &Draft) -> impl Ord + use<> {
        let counters = plan.counts.len() + plan.plain_counters(self.function);
        (plan.profit() != Profit::Unlikely, plan.dead_exits.len(), plan.loads().count(), counters)
    }

    /// Whether an integer gets its next value through a test, and an exit may depend on it.
    pub(super) fn has_hidden_counter(&self, body: &Body) -> bool {
        self.cfg.loops_within(body.of).any(|of| {
            let header = self.cfg[of].header;
            let exits = self.cfg.exits(of);
            let tests = exits.iter().filter(|&&exit| !self.function.is_check(exit));
            let mut is_hidden = false;
            let mut reads_data = false;
            self.function.trace(
                tests.filter_map(|it| self.function[it.from].terminator.operand()),
                |value, block| {
                    let op = &self.function[value].op;
                    let is_inside = self.cfg.contains(of, block);
                    is_hidden |=
                        block == header && matches!(op, Op::Parameter(_)) && self.steps_by_choice(value);
                    reads_data |= is_inside && matches!(op, Op::Load(..) | Op::Call(_) | Op::Opaque(_));
                    is_inside && !reads_data
                },
            );
            is_hidden && !reads_data
        })
    }

    /// Why a check stays. If that is `Unsolved`, the general tier may do better.
    fn hindrance(
        &self,
        body: &Body,
        cells: &Cells,
        checks: &[EdgeId],
        check: EdgeId,
    ) -> (ObstacleKind, Option<Value>) {
        if let Some(data) = self.data_behind(body, cells, check) {
            return (ObstacleKind::UnboundedValue, Some(data));
        }
        match self.cfg.loop_of(check.from) {
            Some(of) if !self.may_be_counted(body, cells, checks, of) => (ObstacleKind::UnboundedLoop, None),
            _ => (ObstacleKind::Unsolved, None),
        }
    }

    fn may_be_counted(&self, body: &Body, cells: &Cells, checks: &[EdgeId], of: LoopId) -> bool {
        let is_telling =
            |exit: &EdgeId| !checks.contains(exit) && self.data_behind(body, cells, *exit).is_none();
        self.cfg.exits(of).iter().any(is_telling)
    }

    /// A value of the loop that a branch depends on, and that no arithmetic gives.
    fn data_behind(&self, body: &Body, cells: &Cells, edge: EdgeId) -> Option<Value> {
        let mut data = None;
        self.function.trace(self.function[edge.from].terminator.operand(), |value, block| {
            if data.is_some() || !self.cfg.contains(body.of, block) {
                return false;
            }
            if cells.index_of(value).is_some() {
                return false;
            }
            if matches!(self.function[value].op, Op::Load(..) | Op::Call(_) | Op::Opaque(_)) {
                data = Some(value);
            }
            data.is_none()
        });
        data
    }
}
