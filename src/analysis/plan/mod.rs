//! Finds plans. `nest.rs` goes through a nest from the outside in, and `tiers.rs` says how each loop is planned.
//!
//! The affine tier (`quick.rs`) reads its guard straight off the SSA. The general tier (`draft.rs`) assumes that a loop's
//! checks pass and that its cells keep their values, derives what follows, and makes a guard of what that needs.
//! `model.rs` has the argument for why this is not circular.

mod attempts;
mod cells;
mod claims;
mod draft;
mod entry;
mod guard;
mod known;
mod model;
mod nest;
mod quick;
mod run;
mod steps;
mod tiers;

use super::affine::Arrays;
use super::evolution::ScalarEvolution;
use crate::ir::{Aliasing, Block, Cfg, EdgeId, Function, LoopId, Op, Poison, Terminator, Value};
use crate::limits::Meter;
use crate::limits::fixed::plan::{DEEPEST_NEST, LARGEST_LOOP};
use crate::plan::{Obstacle, ObstacleKind, Plan, PlanOptions, Plans, Reason};
use cells::Body;
use nest::Findings;
use std::cell::OnceCell;
use std::rc::Rc;

struct Planner<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    aliasing: OnceCell<Aliasing<'f>>,
    arrays: OnceCell<Arrays>,
    poison: Poison<'f>,
    meter: Rc<Meter>,
    uses_z3: bool,
    options: PlanOptions,
}

/// Says whether a client will apply the plan of a loop.
type Acceptance<'a> = &'a mut dyn FnMut(LoopId, &Plan) -> bool;

impl<'f> ScalarEvolution<'f> {
    /// The plans of the function, each as far out in its nest as it goes. A loop that would gain nothing has none.
    ///
    /// Their variables and loops are their own: see [`Plan::source`].
    pub fn plans(&self) -> Plans {
        self.plans_with(PlanOptions::everything())
    }

    /// The plans that a client with these options would use.
    pub fn plans_with(&self, options: PlanOptions) -> Plans {
        self.plans_accepted_by(options, &mut |_, _| true)
    }

    /// The same, for a client that may turn a plan down. It is then offered the part that needs no guard, and the loops
    /// inside get plans of their own.
    pub(crate) fn plans_accepted_by(&self, options: PlanOptions, accepts: Acceptance<'_>) -> Plans {
        let planner = self.planner(options);
        let mut found = Plans::default();
        for nest in planner.cfg.loops().filter(|&of| planner.cfg[of].parent.is_none()) {
            planner.plan_nest(nest, accepts, &mut found);
        }
        found
    }

    /// Plans that remove checks, and have no counts or recurrences. They are found sooner, and their guards are shorter.
    pub fn plans_for_checks(&self) -> Vec<Plan> {
        self.plans_with(PlanOptions::for_checks()).plans
    }

    /// Those of the [`plans`](Self::plans) that hoist a load, or remove a check by a guard. They are found sooner.
    pub fn plans_for_loads_and_checks(&self) -> Vec<Plan> {
        let mut plans = self.plans_with(PlanOptions::for_loads_and_checks()).plans;
        plans.retain(|plan| {
            plan.loads().next().is_some() || !plan.steps.is_empty() && !plan.dead_exits.is_empty()
        });
        plans
    }

    /// The plan whose guard stands right before this loop, whatever one further out would give.
    pub fn plan(&self, header: Block) -> Option<Plan> {
        let planner = self.planner(PlanOptions::everything());
        if !planner.function.owns_block(header) {
            return None;
        }
        let body = planner.body(planner.cfg.loop_headed_by(header)?).ok()?;
        let draft = planner.plan_loop(&body, &mut Findings::default()).ok()?;
        Some(draft?.plan)
    }

    fn planner(&self, options: PlanOptions) -> Planner<'f> {
        let function = self.values.function;
        Planner {
            function,
            cfg: function.cfg(),
            aliasing: OnceCell::new(),
            arrays: OnceCell::new(),
            poison: Poison::new(function),
            meter: self.values.prover.meter.clone(),
            uses_z3: self.uses_z3,
            options,
        }
    }
}

impl<'f> Planner<'f> {
    fn aliasing(&self) -> &Aliasing<'f> {
        self.aliasing.get_or_init(|| Aliasing::new(self.function))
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
        Ok(Body { of, blocks, instructions, slow_paths: Vec::new(), is_resumed: false })
    }

    /// The edges that leave the loop from a two-way branch whose other edge stays.
    fn two_way_exits(&self, of: LoopId) -> Vec<EdgeId> {
        let mut exits = Vec::new();
        for &from in self.cfg.blocks(of) {
            let Terminator::Branch { edges, .. } = &self.function[from].terminator else { continue };
            match edges.each_ref().map(|edge| self.cfg.contains(of, edge.target)) {
                [false, true] => exits.push(EdgeId { from, index: 0 }),
                [true, false] => exits.push(EdgeId { from, index: 1 }),
                _ => {}
            }
        }
        exits.sort_by_key(|exit| self.cfg.rank(exit.from));
        exits
    }

    fn checks(&self, of: LoopId) -> Vec<EdgeId> {
        let mut checks = self.two_way_exits(of);
        checks.retain(|&exit| self.function.is_check(exit));
        checks
    }

    fn of_check(&self, block: Block, kind: ObstacleKind, blamed: Option<Value>) -> Option<Obstacle> {
        Some(Obstacle { header: self.cfg[self.cfg.loop_of(block)?].header, kind, block, load: None, blamed })
    }

    fn of_load(&self, load: Value, kind: ObstacleKind, blamed: Option<Value>) -> Option<Obstacle> {
        Some(Obstacle { load: Some(load), ..self.of_check(self.function[load].block?, kind, blamed)? })
    }
}
