//! One attempt of the general tier at a plan: the conditions under which a real run never deviates from a model.
//!
//! `claims.rs` adds the counts and recurrences that follow, and `steps.rs` makes a guard of the conditions.

use super::Planner;
use super::cells::{Body, Cells, Rival};
use super::model::Model;
use super::steps::Untestable;
use crate::analysis::evolution::{Bounded, ScalarEvolution};
use crate::analysis::facts::Test;
use crate::analysis::values::{Place, Site, View};
use crate::ir::{Block, EdgeId, LoopId, Size, Value};
use crate::limits::fixed::plan::MOST_CONDITIONS;
use crate::logic::{Cond, Context, Leaves, Poly};
use crate::num::Sign::Unsigned;
use crate::plan::{Obstacle, ObstacleKind, Plan, Profit, may_pass};
use crate::term::{Term, Terms};
use rustc_hash::FxHashSet;

/// What a plan has that the loop does not have without it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gain {
    Load(Value),
    Check(Block),
    Count(Block),
    Recurrence(Value),
}

pub(super) struct Draft {
    pub plan: Plan,
    pub gains: Vec<Gain>,
    /// It counts each loop, removes each check, and widens each index that has a closed form.
    pub is_complete: bool,
}

/// Why an attempt has failed.
pub(super) enum Setbacks {
    /// These loads and checks cannot be guarded.
    Parts(Vec<Obstacle>),
    /// The conditions were found, but cannot be tested on frozen values.
    Guard,
    /// The guard would read a value that has no name.
    Unnamed,
}

pub(super) struct Drafter<'a, 'f> {
    pub planner: &'a Planner<'f>,
    pub body: &'a Body,
    pub cells: &'a Cells,
    pub model: &'a Model,
    /// Of the model, as are the terms, the facts and the loop below.
    pub evolution: ScalarEvolution<'a>,
    pub of: LoopId,
    /// The guard so far, and the facts on entry with it.
    pub conds: Vec<Cond>,
    pub guarded: Context,
    pub gains: Vec<Gain>,
    pub is_complete: bool,
    /// The real blocks that have a count with assumptions, or a recurrence to gain.
    pub promising: Vec<Block>,
}

/// Why one check or one cell cannot be guarded.
#[derive(Clone, Copy)]
struct Hindrance {
    kind: ObstacleKind,
    blamed: Option<Value>,
}

impl From<ObstacleKind> for Hindrance {
    fn from(kind: ObstacleKind) -> Hindrance {
        Hindrance { kind, blamed: None }
    }
}

/// What it takes for a check to pass.
#[derive(PartialEq, Eq)]
enum Passes {
    Always,
    BehindGuard,
}

impl Planner<'_> {
    /// The plan, if it gains anything. The model lacks the `removed` ones of the loop's `checks`.
    pub(super) fn draft(
        &self,
        body: &Body,
        cells: &Cells,
        model: &Model,
        checks: &[EdgeId],
        removed: &[EdgeId],
        barren: &mut FxHashSet<LoopId>,
    ) -> Result<Option<Draft>, Setbacks> {
        let Some(mut drafter) = Drafter::new(self, body, cells, model) else { return Ok(None) };
        let mut plan = Plan::empty(self.cfg[body.of].header);
        drafter.guard_checks(checks, removed, &mut plan)?;
        let premises = drafter.guard_cells()?;
        if self.options.claims {
            drafter.add_claims(&mut plan);
        }
        if cells.list.is_empty() && checks.is_empty() && !self.meter.work.is_pool_spent() {
            barren.extend(drafter.barren_loops());
        }

        // Loads alone gain nothing unless a loop is counted with them.
        let gains_only_loads = drafter.gains.iter().all(|gain| matches!(gain, Gain::Load(_)));
        if gains_only_loads && (cells.list.is_empty() || plan.counts.is_empty()) {
            return Ok(None);
        }
        plan.steps = match drafter.steps(&premises) {
            Ok(steps) => steps,
            Err(Untestable::Condition) => return Err(Setbacks::Guard),
            Err(Untestable::Cell(index)) => {
                let obstacle = self.of_load(cells.list[index].loads[0], ObstacleKind::UnsafeLoad, None);
                return Err(obstacle.map_or(Setbacks::Guard, |obstacle| Setbacks::Parts(vec![obstacle])));
            }
        };
        let mut plan = drafter.named(plan).ok_or(Setbacks::Unnamed)?;
        plan.complete(self.function);
        if !plan.assumptions().all(|test| may_pass(self.function, &plan, test)) {
            plan.profit = Profit::Unlikely;
        }
        Ok(Some(Draft { plan, gains: drafter.gains, is_complete: drafter.is_complete }))
    }
}

impl<'a, 'f> Drafter<'a, 'f> {
    /// There is none if the model's loop never repeats.
    fn new(planner: &'a Planner<'f>, body: &'a Body, cells: &'a Cells, model: &'a Model) -> Option<Self> {
        let header = model.blocks[&planner.cfg[body.of].header];
        let of = model.function.cfg().loop_headed_by(header)?;
        let mut evolution =
            ScalarEvolution::metered(&model.function, planner.meter.clone()).using_z3(planner.uses_z3);
        let guarded = evolution.values.facts(View::WHOLE, Place::Entry(of));
        Some(Drafter {
            planner,
            body,
            cells,
            model,
            evolution,
            of,
            conds: Vec::new(),
            guarded,
            gains: Vec::new(),
            is_complete: true,
            promising: Vec::new(),
        })
    }
}

impl Drafter<'_, '_> {
    pub(super) fn terms(&mut self) -> &mut Terms {
        &mut self.evolution.values.prover.terms
    }

    /// The term of a real value, where it is used in a real block.
    pub(super) fn term(&mut self, value: Value, block: Block) -> Option<Term> {
        let site = Site::at(self.model.blocks[&block]);
        self.evolution.values.operand(View::WHOLE, *self.model.values.get(&value)?, site)
    }

    /// The same as a natural number, if it is not poison.
    fn number(&mut self, value: Value, block: Block) -> Option<Poly> {
        let site = Site::at(self.model.blocks[&block]);
        let own = *self.model.values.get(&value)?;
        let [(unsigned, _), _] = self.evolution.values.readings(View::WHOLE, own, site, &mut Vec::new())?;
        Some(unsigned)
    }

    /// What holds just if a real two-way branch takes this edge.
    pub(super) fn takes(&mut self, edge: EdgeId) -> Option<Cond> {
        let tested = self.model.values[&self.planner.function[edge.from].terminator.operand()?];
        let site = Site::at(self.model.blocks[&edge.from]);
        let cond = Test::of_value(&mut self.evolution.values, View::WHOLE, tested, site)?.cond();
        Some(if edge.index == 0 { cond } else { cond.negated() })
    }

    pub(super) fn bounded(&mut self, place: Place, block: Block) -> Bounded {
        let context = self.evolution.values.facts(View::WHOLE, place);
        self.evolution.bounded(context, block, self.of, None)
    }

    /// Adds conditions to the guard, unless it could then never pass.
    pub(super) fn require(&mut self, mut conds: Vec<Cond>) -> Option<()> {
        let prover = &mut self.evolution.values.prover;
        conds.retain(|cond| !self.conds.contains(cond));
        if self.conds.len() + conds.len() > MOST_CONDITIONS
            || !conds.is_empty() && prover.excludes(self.guarded, &Cond::All(conds.clone()))
        {
            return None;
        }
        self.guarded = prover.facts.add_all(self.guarded, &conds);
        self.conds.extend(conds);
        Some(())
    }

    /// Lists in the plan each check that the guard can make pass. All that the model lacks must be among them.
    fn guard_checks(
        &mut self,
        checks: &[EdgeId],
        removed: &[EdgeId],
        plan: &mut Plan,
    ) -> Result<(), Setbacks> {
        // A check that stays ends the loop if it fails, so only a cell that changes can undo the model.
        let is_model_certain = self.cells.list.iter().all(|cell| cell.rivals.is_empty());
        let mut obstacles = Vec::new();
        for &check in checks {
            match self.guard_check(check) {
                Ok(passes) => {
                    let exit = (check.from, self.planner.function.edge(check).target);
                    plan.dead_exits.push(exit);
                    if passes == Passes::Always && is_model_certain {
                        plan.dead_outright.push(exit);
                    }
                }
                Err(Hindrance { kind, blamed }) if removed.contains(&check) => {
                    obstacles.extend(self.planner.of_check(check.from, kind, blamed));
                }
                Err(_) => self.is_complete = false,
            }
        }
        if obstacles.is_empty() { Ok(()) } else { Err(Setbacks::Parts(obstacles)) }
    }

    fn guard_check(&mut self, check: EdgeId) -> Result<Passes, Hindrance> {
        let block = self.model.blocks[&check.from];
        let passes = self.takes(check).ok_or(ObstacleKind::Unsolved)?.negated();
        let bounded = self.bounded(Place::End(block), block);
        let Some(conds) = bounded.settle(&mut self.evolution.values.prover, &passes) else {
            return Err(self.why_unsettled(&passes, &bounded));
        };
        let needed = [bounded.assumed, conds].concat();
        let passes = if needed.is_empty() { Passes::Always } else { Passes::BehindGuard };
        self.require(needed).ok_or(ObstacleKind::Unsolved)?;
        self.gains.push(Gain::Check(check.from));
        Ok(passes)
    }

    /// Why no condition on entry was found under which `cond` holds in every iteration.
    fn why_unsettled(&self, cond: &Cond, bounded: &Bounded) -> Hindrance {
        let values = &self.evolution.values;
        let terms = &values.prover.terms;
        let leaves = Leaves::of(terms, cond);
        let Some(changing) = leaves.variables().find(|&it| !terms.is_invariant(it, self.of.into())) else {
            let kind = if bounded.is_complete { ObstacleKind::Unsolved } else { ObstacleKind::UnboundedLoop };
            return kind.into();
        };
        match values.value_of(changing).and_then(|value| self.model.origins.get(&value)) {
            Some(&origin) => Hindrance { kind: ObstacleKind::UnboundedValue, blamed: Some(origin) },
            None => ObstacleKind::Unsolved.into(),
        }
    }

    /// For each cell, what must hold before the guard may load it.
    fn guard_cells(&mut self) -> Result<Vec<Vec<Cond>>, Setbacks> {
        let mut premises = Vec::new();
        let mut obstacles = Vec::new();
        for (index, cell) in self.cells.list.iter().enumerate() {
            match self.guard_cell(index) {
                Ok(needed) => premises.push(needed),
                Err(Hindrance { kind, blamed }) => {
                    obstacles.extend(self.planner.of_load(cell.loads[0], kind, blamed));
                }
            }
        }
        if obstacles.is_empty() { Ok(premises) } else { Err(Setbacks::Parts(obstacles)) }
    }

    /// Keeps a cell's rivals away from it. The result is what must hold before the guard may load it.
    fn guard_cell(&mut self, index: usize) -> Result<Vec<Cond>, Hindrance> {
        let cell = &self.cells.list[index];
        let premises = self.premises(index).ok_or(ObstacleKind::UnsafeLoad)?;
        self.require(premises.clone()).ok_or(ObstacleKind::UnsafeLoad)?;
        for &rival in &cell.rivals {
            if self.keep_apart(index, rival).is_none() {
                return Err(Hindrance {
                    kind: ObstacleKind::UnboundedAccess,
                    blamed: Some(rival.instruction),
                });
            }
        }
        self.gains.extend(cell.loads.iter().map(|&load| Gain::Load(load)));
        Ok(premises)
    }

    /// All the rival's accesses lie above the cell, or all below. A guard with one side alone would fail half the time.
    fn keep_apart(&mut self, index: usize, rival: Rival) -> Option<()> {
        let sides = self.sides(index, rival)?;
        let block = self.model.blocks[&self.planner.function[rival.instruction].block?];
        let bounded = self.bounded(Place::Start(block), block);
        let prover = &mut self.evolution.values.prover;
        let mut options = Vec::new();
        for side in &sides {
            match bounded.settle(prover, side) {
                Some(conds) => options.push(conds),
                None if prover.excludes(bounded.context, side) => {}
                None => return None,
            }
        }
        self.require([bounded.assumed, Cond::one_of(options)?].concat())
    }

    /// That one access of the rival lies above the cell, and that it lies below. No access wraps round the end of memory.
    pub(super) fn sides(&mut self, index: usize, rival: Rival) -> Option<[Cond; 2]> {
        let cell_start = self.start_of(index)?;
        let block = self.planner.function[rival.instruction].block?;
        let rival_start = self.number(rival.address, block)?;
        let rival_size = match rival.size {
            Size::Value(size) => self.number(size, block)?,
            Size::Constant(size) | Size::AtMost(size) => Poly::number(size),
        };
        let (cell_size, _) = self.planner.access(&self.cells.list[index])?;
        let cell_end = cell_start.clone().offset(cell_size);
        let rival_end = &rival_start + &rival_size;
        Some([Cond::at_most(&cell_end, &rival_start), Cond::at_most(&rival_end, &cell_start)])
    }

    /// A cell's address as a natural number. Flags give the address only of the access that they lead to, so they are
    /// used only if all the cell's accesses agree.
    fn start_of(&mut self, index: usize) -> Option<Poly> {
        let function = self.planner.function;
        let cell = &self.cells.list[index];
        let mut starts = Vec::new();
        for &access in cell.loads.iter().chain(&cell.stores) {
            let (address, _) = function.plain_access(access)?;
            starts.push(self.number(address, function[access].block?)?);
        }
        if starts.iter().all(|start| *start == starts[0]) {
            return starts.pop();
        }
        let address = self.address(index)?;
        Some(Poly::read(self.terms(), Unsigned, address))
    }

    /// For a model that is the loop as it is. The model of an inner loop would be a part of it, so one for which this
    /// has shown nothing need not be tried.
    fn barren_loops(&self) -> impl Iterator<Item = LoopId> {
        let cfg = self.planner.cfg;
        cfg.loops_within(self.body.of).filter(move |&inner| {
            let has_promise = self.promising.iter().any(|&block| cfg.contains(inner, block));
            !has_promise && self.planner.checks(inner).is_empty()
        })
    }
}
