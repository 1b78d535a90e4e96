//! Plans a nest from the outside in, so that each guard stands as far out as it can.

use super::cells::Body;
use super::draft::{Draft, Gain};
use super::{Acceptance, Planner};
use crate::ir::{Block, LoopId};
use crate::limits::fixed::plan::WEIGHING_PARTS;
use crate::plan::{Obstacle, Plan, Plans, Profit, Reason, Skipped};
use rustc_hash::{FxHashMap, FxHashSet};

/// What the loops of one nest have shown so far, besides their plans.
#[derive(Default)]
pub(super) struct Findings {
    pub obstacles: Vec<Obstacle>,
    /// The loops that have nothing to gain but loads.
    pub barren: FxHashSet<LoopId>,
}

/// The plans that are kept so far, each before those inside it.
type Drafts = Vec<(LoopId, Draft)>;

impl Planner<'_> {
    pub(super) fn plan_nest(&self, nest: LoopId, accepts: Acceptance<'_>, found: &mut Plans) {
        let mut drafts = Drafts::new();
        let mut findings = Findings::default();
        let mut skipped = Vec::new();
        for of in self.cfg.loops_within(nest) {
            let header = self.cfg[of].header;
            let name = self.function.block_name(header);
            match self.add_draft(of, &mut drafts, &mut findings, accepts) {
                Ok(()) => log::debug!("{} {name}: {} plans in the nest", self.function.name(), drafts.len()),
                Err(reason) => {
                    log::debug!("{} {name}: {reason}", self.function.name());
                    skipped.push(Skipped { header, reason });
                }
            }
        }
        let drafts = self.without_needless(drafts);
        let innermost =
            self.cfg.loops_within(nest).filter(|&of| self.options.runs && self.cfg[of].children.is_empty());
        let runs: Vec<Draft> = innermost.filter_map(|of| self.plan_runs(of, &drafts, accepts)).collect();
        found.obstacles.append(&mut self.last_words(findings.obstacles, drafts.iter().chain(&runs)));
        skipped.retain(|it| runs.iter().all(|run| run.plan.header != it.header));
        found.skipped.append(&mut skipped);
        found.plans.extend(drafts.into_iter().map(|draft| draft.plan));
        found.runs.extend(runs.into_iter().map(|draft| draft.plan));
    }

    /// A plan for runs, if it removes checks or remainders that the nest's other plans leave.
    fn plan_runs(&self, of: LoopId, drafts: &[Draft], accepts: Acceptance<'_>) -> Option<Draft> {
        let body = self.body(of).ok()?;
        let is_left = |gain: Gain| drafts.iter().all(|draft| !draft.gains.contains(&gain));
        let has_check = self.checks(of).iter().any(|check| is_left(Gain::Check(check.from)));
        let has_remainder = body.instructions.iter().any(|&value| self.is_remainder(value));
        if !has_check && !has_remainder && self.slow_paths(of).is_empty() {
            return None;
        }
        let mut draft = self.on_share(&body, || self.run_draft(&body))?;
        let is_new = |&gain: &Gain| matches!(gain, Gain::Check(_) | Gain::Recurrence(_)) && is_left(gain);
        if !draft.gains.iter().any(is_new) {
            return None;
        }
        let mut freed = draft.plan.guarded_checks();
        freed.retain(|&block| draft.gains.contains(&Gain::Check(block)) && is_left(Gain::Check(block)));
        self.weigh_closely(&body, &mut draft.plan, &freed);
        log::debug!(
            "{} {}: runs: {}",
            self.function.name(),
            self.function.block_name(draft.plan.header),
            draft.plan.profit
        );
        let is_wanted = draft.plan.profit == Profit::Pays || !self.options.only_what_pays;
        (is_wanted && accepts(of, &draft.plan)).then_some(draft)
    }

    /// Weighs a plan that seems to pay again, with the bounds that all the loops' tests give. A loop that indexes a short
    /// array is short, or else fails its check.
    fn weigh_closely(&self, body: &Body, plan: &mut Plan, freed: &[Block]) {
        if plan.profit != Profit::Pays || !plan.is_guarded() {
            return;
        }
        let mut nest = self.drafter(body, &[], FxHashMap::default()).nest;
        self.on_part_of_share(body, WEIGHING_PARTS, || {
            for of in self.cfg.loops_within(body.of) {
                plan.most_iterations.extend(nest.most_iterations(of).map(|most| (self.cfg[of].header, most)));
            }
        });
        plan.weigh(self.function, freed);
        log::debug!(
            "{} {}: {:?}",
            self.function.name(),
            self.function.block_name(plan.header),
            plan.estimate
        );
    }

    /// Plans one loop, and keeps the plan if it has something that those around it lack.
    fn add_draft(
        &self,
        of: LoopId,
        drafts: &mut Drafts,
        findings: &mut Findings,
        accepts: Acceptance<'_>,
    ) -> Result<(), Reason> {
        let body = match self.body(of) {
            Ok(body) => body,
            Err(reason) if self.has_own_check_or_load(of) => return Err(reason),
            Err(_) => return Ok(()),
        };
        let around: Vec<&Draft> =
            drafts.iter().filter(|it| self.cfg.contains_loop(it.0, of)).map(|it| &it.1).collect();
        let is_settled = around.iter().any(|outer| outer.is_complete) || findings.barren.contains(&of);
        if is_settled && !self.has_new_load(&body, &around) {
            return Ok(());
        }
        let Some(mut draft) = self.plan_loop(&body, findings)?.filter(|draft| draft.adds_to(&around)) else {
            return Ok(());
        };
        let mut freed = draft.plan.guarded_checks();
        freed.retain(|&block| around.iter().all(|outer| !outer.gains.contains(&Gain::Check(block))));
        self.weigh_closely(&body, &mut draft.plan, &freed);
        let profit = draft.plan.profit();
        let is_wanted = profit == Profit::Pays || !self.options.only_what_pays;
        if is_wanted && accepts(of, &draft.plan) {
            drafts.push((of, draft));
            return Ok(());
        }
        if let Some(part) = draft.without_guard()
            && part.adds_to(&around)
            && accepts(of, &part.plan)
        {
            drafts.push((of, part));
        }
        if is_wanted { Ok(()) } else { Err(Reason::Unprofitable(profit)) }
    }

    fn has_new_load(&self, body: &Body, around: &[&Draft]) -> bool {
        if !self.options.claims {
            return false;
        }
        let cells = self.cells(body, &FxHashSet::default());
        let is_hoisted = |load| around.iter().any(|outer| outer.gains.contains(&Gain::Load(load)));
        cells.list.iter().any(|cell| !is_hoisted(cell.loads[0]))
    }

    /// An outer plan goes if the inner ones have all that it gains.
    fn without_needless(&self, drafts: Drafts) -> Vec<Draft> {
        let mut needed = Vec::new();
        for (index, (of, own)) in drafts.iter().enumerate() {
            let inner = drafts[index + 1..].iter().take_while(|it| self.cfg.contains_loop(*of, it.0));
            let gained: FxHashSet<&Gain> = inner.flat_map(|it| &it.1.gains).collect();
            needed.push(own.gains.iter().any(|gain| !gained.contains(gain)));
        }
        drafts.into_iter().zip(needed).filter(|pair| pair.1).map(|pair| pair.0.1).collect()
    }

    /// The last word on a load or a check is that of the innermost loop that was tried.
    fn last_words<'d>(
        &self,
        mut obstacles: Vec<Obstacle>,
        drafts: impl Iterator<Item = &'d Draft>,
    ) -> Vec<Obstacle> {
        let mut settled: FxHashSet<Gain> = drafts.flat_map(|it| it.gains.iter().copied()).collect();
        obstacles.reverse();
        obstacles.retain(|it| settled.insert(it.load.map_or(Gain::Check(it.block), Gain::Load)));
        obstacles.sort_by_key(|obstacle| {
            let position = obstacle.load.map_or(u32::MAX, |load| self.function[load].position);
            (self.cfg.rank(obstacle.block), position)
        });
        obstacles
    }
}

impl Draft {
    fn adds_to(&self, around: &[&Draft]) -> bool {
        let is_new = |gain: &Gain| around.iter().all(|outer| !outer.gains.contains(gain));
        let is_newly_counted =
            |header| around.iter().all(|outer| outer.plan.counts.iter().all(|count| count.0 != header));
        self.gains.iter().any(is_new) || self.plan.counts.iter().any(|count| is_newly_counted(count.0))
    }

    fn without_guard(&self) -> Option<Draft> {
        let plan = self.plan.without_guard()?;
        let gains = plan.dead_exits.iter().map(|exit| Gain::Check(exit.0)).collect();
        Some(Draft { plan, gains, is_complete: false })
    }
}
