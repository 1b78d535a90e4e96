//! Finds plans: assumes that a loop's checks pass and that its cells keep their values, derives what follows, and makes a
//! guard of what that needs. `model.rs` has the argument for why this is not circular.

mod cells;
mod draft;
mod entry;
mod known;
mod model;
mod steps;

use super::evolution::ScalarEvolution;
use crate::ir::{Aliasing, Block, Cfg, EdgeId, Function, LoopId, Op, Poison, Terminator, Value};
use crate::limits::fixed::plan::{DEEPEST_NEST, LARGEST_LOOP, MOST_ATTEMPTS};
use crate::limits::{Limit, Meter};
use crate::plan::{Obstacle, ObstacleKind, Plan, Plans, Reason, Skipped};
use cells::{Body, Cells};
use draft::{Draft, Gain, Setbacks};
use rustc_hash::FxHashSet;
use std::cell::OnceCell;
use std::rc::Rc;

struct Planner<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    aliasing: OnceCell<Aliasing<'f>>,
    poison: Poison<'f>,
    meter: Rc<Meter>,
    uses_z3: bool,
    wanted: Wanted,
}

/// Says whether a client will apply the plan of a loop.
type Acceptance<'a> = &'a mut dyn FnMut(LoopId, &Plan) -> bool;

/// What the caller has a use for. A loop that has none of it is not analysed.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Everything,
    LoadsOrChecks,
    /// And no counts or recurrences with them.
    Checks,
}

impl<'f> ScalarEvolution<'f> {
    /// The plans of the function, each as far out in its nest as it goes. A loop that would gain nothing has none.
    ///
    /// Their variables and loops are their own: see [`Plan::source`].
    pub fn plans(&self) -> Plans {
        self.plans_accepted_by(&mut |_, _| true)
    }

    /// The same, for a client that may turn a plan down. It is then offered the part that needs no guard, and the loops
    /// inside get plans of their own.
    pub(crate) fn plans_accepted_by(&self, accepts: Acceptance<'_>) -> Plans {
        let planner = self.planner();
        let mut found = Plans::default();
        for nest in planner.cfg.loops().filter(|&of| planner.cfg[of].parent.is_none()) {
            let mut obstacles = Vec::new();
            let drafts = planner.plan_nest(nest, &mut obstacles, &mut found.skipped, accepts);
            // The last word on a load or a check is that of the innermost loop that was tried.
            let mut settled: FxHashSet<Gain> =
                drafts.iter().flat_map(|it| it.gains.iter().copied()).collect();
            obstacles.reverse();
            obstacles.retain(|it| settled.insert(it.load.map_or(Gain::Check(it.block), Gain::Load)));
            obstacles.sort_by_key(|it| {
                (planner.cfg.rank(it.block), it.load.map_or(u32::MAX, |it| planner.function[it].position))
            });
            found.obstacles.append(&mut obstacles);
            found.plans.extend(drafts.into_iter().map(|draft| draft.plan));
        }
        found
    }

    /// Plans that remove checks, and have no counts or recurrences. They are found sooner, and their guards are shorter.
    pub fn plans_for_checks(&self) -> Vec<Plan> {
        self.planner().plans(Wanted::Checks)
    }

    /// Those of the [`plans`](Self::plans) that hoist a load, or remove a check by a guard. They are found sooner.
    pub fn plans_for_loads_and_checks(&self) -> Vec<Plan> {
        let mut plans = self.planner().plans(Wanted::LoadsOrChecks);
        plans.retain(|plan| {
            plan.loads().next().is_some() || !plan.steps.is_empty() && !plan.dead_exits.is_empty()
        });
        plans
    }

    /// The plan whose guard stands right before this loop, whatever one further out would give.
    pub fn plan(&self, header: Block) -> Option<Plan> {
        let planner = self.planner();
        let of = planner.function.owns_block(header).then(|| planner.cfg.loop_headed_by(header))??;
        let draft = planner.plan_loop(&planner.body(of).ok()?, &mut Vec::new(), &mut FxHashSet::default());
        Some(draft.ok()??.plan)
    }

    fn planner(&self) -> Planner<'f> {
        let (function, meter) = (self.values.function, self.values.prover.meter.clone());
        let (aliasing, poison) = (OnceCell::new(), Poison::new(function));
        Planner {
            function,
            cfg: function.cfg(),
            aliasing,
            poison,
            meter,
            uses_z3: self.uses_z3,
            wanted: Wanted::Everything,
        }
    }
}

impl<'f> Planner<'f> {
    fn aliasing(&self) -> &Aliasing<'f> {
        self.aliasing.get_or_init(|| Aliasing::new(self.function))
    }

    fn plans(mut self, wanted: Wanted) -> Vec<Plan> {
        self.wanted = wanted;
        let nests = self.cfg.loops().filter(|&of| self.cfg[of].parent.is_none());
        let plan_nest = |nest| self.plan_nest(nest, &mut Vec::new(), &mut Vec::new(), &mut |_, _| true);
        nests.flat_map(plan_nest).map(|draft| draft.plan).collect()
    }

    /// An inner plan stays if it has something that no outer one has, and an outer one unless the inner ones have it all.
    fn plan_nest(
        &self,
        nest: LoopId,
        obstacles: &mut Vec<Obstacle>,
        skipped: &mut Vec<Skipped>,
        accepts: Acceptance<'_>,
    ) -> Vec<Draft> {
        let (cfg, mut drafts) = (self.cfg, Vec::<(LoopId, Draft)>::new());
        let mut barren = FxHashSet::default();
        for of in cfg.loops_within(nest) {
            let header = cfg[of].header;
            let body = match self.body(of) {
                Ok(body) => body,
                Err(reason) => {
                    if self.has_own_check_or_load(of) {
                        skipped.push(Skipped { header, reason });
                    }
                    continue;
                }
            };
            if barren.contains(&of) && self.cells(&body, &FxHashSet::default()).list.is_empty() {
                continue;
            }
            let around = drafts.iter().rev().take_while(|_| cfg[of].parent.is_some());
            let around: Vec<&Draft> =
                around.filter(|it| cfg.contains_loop(it.0, of)).map(|it| &it.1).collect();
            let is_new = |gain: &Gain| around.iter().all(|outer| !outer.gains.contains(gain));
            let has_new_load = || {
                let cells = self.cells(&body, &FxHashSet::default());
                cells.list.iter().any(|cell| is_new(&Gain::Load(cell.loads[0])))
            };
            if around.iter().any(|outer| outer.is_complete)
                && (self.wanted == Wanted::Checks || !has_new_load())
            {
                continue;
            }
            let is_newly_counted =
                |header| around.iter().all(|outer| outer.plan.counts.iter().all(|it| it.0 != header));
            let adds = |draft: &Draft| {
                draft.gains.iter().any(is_new) || draft.plan.counts.iter().any(|it| is_newly_counted(it.0))
            };
            let draft = match self.plan_loop(&body, obstacles, &mut barren) {
                Ok(Some(draft)) if adds(&draft) => draft,
                Ok(_) => continue,
                Err(reason) => {
                    skipped.push(Skipped { header, reason });
                    continue;
                }
            };
            if accepts(of, &draft.plan) {
                drafts.push((of, draft));
            } else if let Some(plan) = draft.plan.without_guard() {
                let gains = plan.dead_exits.iter().map(|exit| Gain::Check(exit.0)).collect();
                let draft = Draft { plan, gains, is_complete: false };
                if adds(&draft) && accepts(of, &draft.plan) {
                    drafts.push((of, draft));
                }
            }
        }
        let is_needed = |index: usize| {
            let (of, own) = &drafts[index];
            let inner = || drafts[index + 1..].iter().take_while(|it| cfg.contains_loop(*of, it.0));
            own.gains.iter().any(|gain| inner().all(|it| !it.1.gains.contains(gain)))
        };
        let needed: Vec<bool> = (0..drafts.len()).map(is_needed).collect();
        drafts.into_iter().zip(needed).filter(|pair| pair.1).map(|pair| pair.0.1).collect()
    }

    /// Whether the loop's own blocks have anything that a plan might have removed.
    fn has_own_check_or_load(&self, of: LoopId) -> bool {
        let (function, cfg) = (self.function, self.cfg);
        let is_fixed_load = |&value: &Value| match function[value].op {
            Op::Load(_, address) => function[address].block.is_none_or(|home| !cfg.contains(of, home)),
            _ => false,
        };
        cfg.own_blocks(of).iter().any(|&block| {
            function[block].instructions.iter().any(is_fixed_load)
                || function.successors(block).any(|way| !cfg.contains(of, way.1) && function.is_check(way.0))
        })
    }

    /// The loop, if it has one way in, is not too large, and each of its cycles is a loop.
    fn body(&self, of: LoopId) -> Result<Body, Reason> {
        let (function, cfg) = (self.function, self.cfg);
        if function.has_hidden_flow {
            return Err(Reason::HiddenFlow);
        }
        if cfg[of].entries.len() != 1 {
            return Err(Reason::SeveralEntries);
        }
        if cfg[of].has_irreducible {
            return Err(Reason::Irreducible);
        }
        if cfg.blocks(of).len() > LARGEST_LOOP {
            return Err(Reason::TooLarge);
        }
        if cfg.loops_within(of).any(|inner| cfg[inner].depth >= cfg[of].depth + DEEPEST_NEST) {
            return Err(Reason::TooDeep);
        }
        if function.size_of(cfg.blocks(of)) > LARGEST_LOOP {
            return Err(Reason::TooLarge);
        }
        let mut blocks = cfg.blocks(of).to_vec();
        blocks.sort_by_key(|&block| cfg.rank(block));
        let instructions =
            blocks.iter().flat_map(|&block| function[block].instructions.iter().copied()).collect();
        Ok(Body { of, blocks, instructions })
    }

    /// The checks that leave the loop from a two-way branch whose other edge stays.
    fn checks(&self, of: LoopId) -> Vec<EdgeId> {
        let (function, cfg) = (self.function, self.cfg);
        let branches =
            cfg.blocks(of).iter().filter(|&&it| matches!(function[it].terminator, Terminator::Branch { .. }));
        let leaving = branches.filter_map(|&block| {
            let mut exits = function.successors(block).filter(|way| !cfg.contains(of, way.1));
            exits.next().filter(|_| exits.next().is_none()).map(|way| way.0)
        });
        let mut checks: Vec<EdgeId> = leaving.filter(|&edge| function.is_check(edge)).collect();
        checks.sort_by_key(|check| cfg.rank(check.from));
        checks
    }

    /// Plans one loop on its share of the function's allowance. All its attempts, and their analyses, draw on that.
    fn plan_loop(
        &self,
        body: &Body,
        obstacles: &mut Vec<Obstacle>,
        barren: &mut FxHashSet<LoopId>,
    ) -> Result<Option<Draft>, Reason> {
        let size = self.function.size_of(&body.blocks);
        let work = &self.meter.work;
        let before = work.total();
        let draft =
            work.pooled(self.meter.share(Limit::PlanWork, size), || self.attempts(body, obstacles, barren));
        self.meter.note_share(Limit::PlanWork, size, work.total() - before);
        draft
    }

    /// Each attempt gives up the loads or the checks that the last one could not guard. The inner loops that turn out to
    /// have nothing to gain but loads are added to `barren`.
    fn attempts(
        &self,
        body: &Body,
        obstacles: &mut Vec<Obstacle>,
        barren: &mut FxHashSet<LoopId>,
    ) -> Result<Option<Draft>, Reason> {
        let (checks, mut refused) = (self.checks(body.of), FxHashSet::default());
        let (mut removed, mut freezes) = (checks.clone(), false);
        for _ in 0..MOST_ATTEMPTS {
            if self.wanted == Wanted::Checks && removed.is_empty() {
                return Ok(None);
            }
            let cells = self.guardable_cells(body, &mut refused, obstacles).ok_or(Reason::TooManyAttempts)?;
            if self.wanted == Wanted::LoadsOrChecks && checks.is_empty() && cells.list.is_empty() {
                return Ok(None);
            }
            let model = self.model(body, &cells, &removed, freezes);
            let setbacks = match self.draft(body, &cells, &model, &checks, &removed, barren) {
                _ if self.meter.work.is_pool_spent() => return Err(Reason::OutOfWork),
                Ok(draft) => return Ok(draft),
                Err(Setbacks::Unnamed) => return Err(Reason::Unnamed),
                Err(Setbacks::Guard) if !freezes => {
                    freezes = true;
                    continue;
                }
                Err(Setbacks::Guard) => {
                    obstacles.extend(
                        removed.iter().filter_map(|it| self.of_check(it.from, ObstacleKind::Unsolved, None)),
                    );
                    return Ok(None);
                }
                Err(Setbacks::Parts(setbacks)) => setbacks,
            };
            // A check that is put back may bound the access that a load has failed on.
            let has_check = setbacks.iter().any(|it| it.load.is_none());
            for obstacle in setbacks.into_iter().filter(|it| it.load.is_none() == has_check) {
                match obstacle.load.and_then(|load| cells.index_of(load)) {
                    Some(index) => refused.extend(&cells.list[index].loads),
                    None => removed.retain(|check| check.from != obstacle.block),
                }
                obstacles.push(obstacle);
            }
        }
        Err(Reason::TooManyAttempts)
    }

    /// The cells with their rivals, without those that no test can protect and those that depend on these.
    fn guardable_cells(
        &self,
        body: &Body,
        refused: &mut FxHashSet<Value>,
        obstacles: &mut Vec<Obstacle>,
    ) -> Option<Cells> {
        for _ in 0..MOST_ATTEMPTS {
            let (mut cells, before) = (self.cells(body, refused), refused.len());
            for cell in &mut cells.list {
                match self.rivals(body, cell) {
                    Ok(rivals) => cell.rivals = rivals,
                    Err((kind, blamed)) => {
                        refused.extend(&cell.loads);
                        obstacles.extend(self.of_load(cell.loads[0], kind, Some(blamed)));
                    }
                }
            }
            if refused.len() == before {
                return Some(cells);
            }
        }
        None
    }

    fn of_check(&self, block: Block, kind: ObstacleKind, blamed: Option<Value>) -> Option<Obstacle> {
        Some(Obstacle { header: self.cfg[self.cfg.loop_of(block)?].header, kind, block, load: None, blamed })
    }

    fn of_load(&self, load: Value, kind: ObstacleKind, blamed: Option<Value>) -> Option<Obstacle> {
        Some(Obstacle { load: Some(load), ..self.of_check(self.function[load].block?, kind, blamed)? })
    }
}
