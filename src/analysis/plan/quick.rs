//! A plan by the affine tier. `affine/mod.rs` has the argument.

use super::Planner;
use super::cells::{Body, Cell, Cells, Rival, Root};
use super::draft::{Draft, Gain};
use super::entry::Approach;
use crate::analysis::affine::{Form, Held, Needs, Nest, Publisher, Reading, Setting, Site};
use crate::ir::{Block, Cast, EdgeId, Op, Size, Value};
use crate::limits::fixed::plan::MOST_ATTEMPTS;
use crate::num::Sign::Unsigned;
use crate::num::Width;
use crate::plan::{Obstacle, ObstacleKind, Plan, Step};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Outcome {
    pub draft: Option<Draft>,
    /// The cells that it guards.
    pub cells: Cells,
    /// It has given up a cell that a test could protect.
    pub has_refused_cell: bool,
}

/// A cell that cannot be guarded: its position, and why not.
type Setback = (usize, ObstacleKind, Option<Value>);

/// How the guard loads one cell.
struct Hoisting {
    base: Value,
    start: Form,
    address: Form,
    /// What must have passed before.
    premises: Needs,
}

struct Drafter<'a, 'f> {
    planner: &'a Planner<'f>,
    body: &'a Body,
    nest: Nest<'a>,
    /// The guard so far.
    needs: Needs,
    plan: Plan,
    gains: Vec<Gain>,
}

impl<'f> Planner<'f> {
    fn drafter<'a>(
        &'a self,
        body: &'a Body,
        checks: &'a [EdgeId],
        held: FxHashMap<Value, Held>,
    ) -> Drafter<'a, 'f> {
        let setting = Setting {
            function: self.function,
            poison: &self.poison,
            arrays: &self.arrays,
            meter: &self.meter,
        };
        Drafter {
            planner: self,
            body,
            nest: Nest::new(setting, body.of, &body.blocks, checks, held),
            needs: Needs::NONE,
            plan: Plan::empty(self.cfg[body.of].header),
            gains: Vec::new(),
        }
    }

    /// Each attempt gives up a cell that the last one could not guard. A counter in memory is left to the general tier.
    pub(super) fn affine_draft(
        &self,
        body: &Body,
        checks: &[EdgeId],
        obstacles: &mut Vec<Obstacle>,
    ) -> Outcome {
        let mut refused = FxHashSet::default();
        let mut has_refused_cell = false;
        for _ in 0..MOST_ATTEMPTS {
            let Some(cells) = self.guardable_cells(body, &mut refused, obstacles) else { break };
            if cells.list.iter().any(|cell| !cell.stores.is_empty()) {
                refused.extend(cells.list.iter().filter(|it| !it.stores.is_empty()).flat_map(|it| &it.loads));
                has_refused_cell = true;
                continue;
            }
            match self.affine_attempt(body, checks, &cells) {
                Ok(draft) => return Outcome { draft, cells, has_refused_cell },
                Err(setbacks) => {
                    for (index, kind, blamed) in setbacks {
                        refused.extend(&cells.list[index].loads);
                        obstacles.extend(self.of_load(cells.list[index].loads[0], kind, blamed));
                    }
                    has_refused_cell = true;
                }
            }
        }
        let cells = Cells::default();
        let draft = self.affine_attempt(body, checks, &cells).unwrap_or_default();
        Outcome { draft, cells, has_refused_cell: true }
    }

    fn affine_attempt(
        &self,
        body: &Body,
        checks: &[EdgeId],
        cells: &Cells,
    ) -> Result<Option<Draft>, Vec<Setback>> {
        if checks.is_empty() && cells.list.is_empty() {
            return Ok(None);
        }
        let mut held = FxHashMap::default();
        for cell in &cells.list {
            hold(&mut held, &cell.loads, &cell.copies, cell.known);
        }
        let mut drafter = self.drafter(body, checks, held);
        for &check in checks {
            drafter.remove(check, Site::at(check.from));
        }
        let mut hoistings = Vec::new();
        let mut setbacks = Vec::new();
        for index in 0..cells.list.len() {
            match drafter.guard_cell(cells, index) {
                Ok(hoisting) => hoistings.push(hoisting),
                Err(setback) => setbacks.push(setback),
            }
        }
        if !setbacks.is_empty() {
            return Err(setbacks);
        }
        let (counts, recurrences) =
            if self.options.claims { (drafter.counts(), drafter.recurrences()) } else { Default::default() };
        if drafter.plan.dead_exits.is_empty() && (cells.list.is_empty() || counts.is_empty()) {
            return Ok(None);
        }
        let Drafter { nest, needs, mut plan, gains, .. } = drafter;
        let mut writer = GuardWriter::new(&nest, needs);
        for (index, hoisting) in hoistings.iter().enumerate() {
            let is_unread = |value: Value| cells.list[index..].iter().any(|cell| cell.loads[0] == value);
            let step = writer.load(self, &cells.list[index], hoisting, &is_unread);
            step.ok_or(vec![(index, ObstacleKind::UnsafeLoad, None)])?;
        }
        if writer.tests(&|_| false).is_none() {
            return Ok(None);
        }
        for (header, form) in counts {
            let before = self.cfg.dominator(header).unwrap_or(header);
            plan.counts
                .extend(writer.publisher.recurrence(&form, Width::I64, before).map(|count| (header, count)));
        }
        for (value, form) in recurrences {
            let place = self.function.width(value).zip(self.function[value].block);
            let expr = place.and_then(|(width, block)| writer.publisher.recurrence(&form, width, block));
            plan.recurrences.extend(expr.map(|expr| (value, expr)));
        }
        writer.finish(&mut plan);
        plan.complete(self.function);
        let is_complete = plan.dead_exits.len() == checks.len();
        Ok(Some(Draft { plan, gains, is_complete }))
    }

    /// The plan that removes the checks which can never fail.
    pub(super) fn unguarded_draft(&self, body: &Body, checks: &[EdgeId]) -> Option<Draft> {
        if checks.is_empty() {
            return None;
        }
        let mut drafter = self.drafter(body, checks, FxHashMap::default());
        for &check in checks {
            drafter.remove(check, Site::at(check.from).without_guard());
        }
        let Drafter { plan, gains, .. } = drafter;
        (!gains.is_empty()).then_some(Draft { plan, gains, is_complete: false })
    }

    /// Removes the checks that a draft of the general tier has left. Its guard keeps the cells as they are.
    pub(super) fn supplement(&self, body: &Body, checks: &[EdgeId], draft: &mut Draft) {
        let open: Vec<EdgeId> =
            checks.iter().copied().filter(|check| !draft.gains.contains(&Gain::Check(check.from))).collect();
        if open.is_empty() {
            return;
        }
        let mut held = FxHashMap::default();
        for load in draft.plan.loads().filter(|load| load.stores().is_empty()) {
            hold(&mut held, load.loads(), load.copies(), load.known());
        }
        let mut drafter = self.drafter(body, checks, held);
        for check in open {
            drafter.remove(check, Site::at(check.from));
        }
        let mut writer = GuardWriter::new(&drafter.nest, drafter.needs);
        if writer.tests(&|_| false).is_none() {
            return;
        }
        writer.finish(&mut draft.plan);
        draft.plan.dead_exits.extend(drafter.plan.dead_exits);
        draft.plan.dead_exits.sort_by_key(|exit| self.cfg.rank(exit.0));
        draft.plan.dead_outright.extend(drafter.plan.dead_outright);
        draft.plan.complete(self.function);
        draft.gains.extend(drafter.gains);
    }
}

fn hold(held: &mut FxHashMap<Value, Held>, loads: &[Value], copies: &[Value], known: Option<Value>) {
    let content = known.map_or(Held::Loaded(loads[0]), Held::Known);
    held.extend(loads.iter().chain(copies).map(|&value| (value, content)));
}

impl Drafter<'_, '_> {
    fn remove(&mut self, check: EdgeId, site: Site) {
        let passing = EdgeId { from: check.from, index: 1 - check.index };
        let Some(needs) = self.nest.takes(passing, site).filter(|needs| site.allows(*needs)) else { return };
        let exit = (check.from, self.planner.function.edge(check).target);
        self.needs |= needs;
        self.plan.dead_exits.push(exit);
        if needs == Needs::NONE {
            self.plan.dead_outright.push(exit);
        }
        self.gains.push(Gain::Check(check.from));
    }

    fn guard_cell(&mut self, cells: &Cells, index: usize) -> Result<Hoisting, Setback> {
        let cell = &cells.list[index];
        let hoisting = self.hoisting(cells, cell).ok_or((index, ObstacleKind::UnsafeLoad, None))?;
        self.needs |= hoisting.premises;
        for &rival in &cell.rivals {
            let needs = self.keep_apart(cell, rival, Site::at);
            self.needs |= needs.ok_or((index, ObstacleKind::UnboundedAccess, Some(rival.instruction)))?;
        }
        self.gains.extend(cell.loads.iter().map(|&load| Gain::Load(load)));
        Ok(hoisting)
    }

    fn hoisting(&mut self, cells: &Cells, cell: &Cell) -> Option<Hoisting> {
        let base = self.planner.base(self.body, cells, cell.location.root)?;
        let root = match cell.location.root {
            Root::Value(root) => root,
            Root::Cell(_) => base,
        };
        let start = self.nest.reading(base, Unsigned)?;
        let root = self.nest.reading(root, Unsigned)?;
        let address = root.form.offset(cell.location.offset.clone());
        if !self.nest.is_fixed(&address) || !self.nest.is_fixed(&start.form) {
            return None;
        }
        let approaches = self.planner.approaches(self.body, cells, cell);
        let premises = approaches.iter().find_map(|approach| self.premises(cells, approach))?;
        Some(Hoisting { base, start: start.form, address, premises: premises | root.needs | start.needs })
    }

    fn premises(&mut self, cells: &Cells, approach: &Approach) -> Option<Needs> {
        let at_first = |block: Block| Site::at(block).at_first();
        let mut needs = Needs::NONE;
        for &edge in &approach.edges {
            needs |= self.nest.takes(edge, at_first(edge.from))?;
        }
        for &(index, rival) in &approach.writes {
            needs |= self.keep_apart(&cells.list[index], rival, at_first)?;
        }
        Some(needs)
    }

    /// All the rival's accesses lie above the cell, or all below. No access wraps round the end of memory.
    fn keep_apart(&mut self, cell: &Cell, rival: Rival, site: impl Fn(Block) -> Site) -> Option<Needs> {
        let function = self.planner.function;
        let own = self.address_of(cell)?;
        let site = site(function[rival.instruction].block?);
        let start = self.nest.exact(rival.address, Unsigned, site)?;
        let size = match rival.size {
            Size::Value(size) => self.nest.exact(size, Unsigned, site)?,
            Size::Constant(size) | Size::AtMost(size) => Reading::exact(Form::number(size)),
        };
        let above = (&start.form - &own.form).offset(-i128::from(self.planner.access(cell)?.0));
        let below = &(&own.form - &start.form) - &size.form;
        Some(own.needs | start.needs | size.needs | self.nest.require_either([above, below], site)?)
    }

    /// Flags give the address only of the access that they lead to, so all the cell's loads must agree.
    fn address_of(&mut self, cell: &Cell) -> Option<Reading> {
        let function = self.planner.function;
        let mut agreed: Option<Reading> = None;
        for &load in &cell.loads {
            let own =
                self.nest.exact(function.plain_access(load)?.0, Unsigned, Site::at(function[load].block?))?;
            let agreed = agreed.get_or_insert(own.clone());
            if agreed.form != own.form || !self.nest.is_fixed(&own.form) {
                return None;
            }
            agreed.needs |= own.needs;
        }
        agreed
    }

    /// The counts of the loops that have one exit left. The guard grows for none but those that read a cell.
    fn counts(&mut self) -> Vec<(Block, Form)> {
        let function = self.planner.function;
        let cfg = self.planner.cfg;
        let mut counts = Vec::new();
        for of in cfg.loops_within(self.body.of) {
            let mut live = cfg.exits(of);
            live.retain(|&exit| !self.plan.dead_exits.contains(&(exit.from, function.edge(exit).target)));
            let [exit] = live[..] else { continue };
            let Some(count) = self.nest.count(of, exit) else { continue };
            if count.needs.is_within(self.needs) || count.needs.reads_cell() {
                self.needs |= count.needs;
                counts.push((cfg[of].header, count.form));
            }
        }
        counts
    }

    /// The extended indices that the guard keeps from wrapping, where no flag says so.
    fn recurrences(&mut self) -> Vec<(Value, Form)> {
        let function = self.planner.function;
        let mut recurrences = Vec::new();
        if self.needs.is_free() {
            return recurrences;
        }
        for &value in &self.body.instructions {
            let (Op::Cast(Cast::Extend(sign), _), Some(block)) = (&function[value].op, function[value].block)
            else {
                continue;
            };
            let Some(reading) = self.nest.reading(value, *sign) else {
                continue;
            };
            if self.nest.recurs_at(&reading.form, block) {
                self.needs |= reading.needs;
                recurrences.push((value, reading.form));
            }
        }
        recurrences
    }
}

/// Puts a guard's tests and loads in an order in which each load is safe.
struct GuardWriter<'n, 'a> {
    nest: &'n Nest<'a>,
    publisher: Publisher<'n, 'a>,
    waiting: Vec<usize>,
    passed: Vec<usize>,
    steps: Vec<Step>,
}

impl<'n, 'a> GuardWriter<'n, 'a> {
    fn new(nest: &'n Nest<'a>, needs: Needs) -> GuardWriter<'n, 'a> {
        let waiting = needs.positions().collect();
        GuardWriter { nest, publisher: Publisher::new(nest), waiting, passed: Vec::new(), steps: Vec::new() }
    }

    /// Writes the tests that can be made by now, but for those that follow from others.
    fn tests(&mut self, is_unread: &impl Fn(Value) -> bool) -> Option<()> {
        let nest = self.nest;
        let mut ready: Vec<usize> =
            self.waiting.extract_if(.., |it| !nest.requirement_reads(*it, is_unread)).collect();
        ready.reverse();
        while let Some(test) = ready.pop() {
            if !self.passed.iter().chain(&ready).any(|&other| nest.implies(other, test)) {
                self.steps.push(Step::Test(self.publisher.assumption(test)?));
                self.passed.push(test);
            }
        }
        Some(())
    }

    fn load(
        &mut self,
        planner: &Planner<'_>,
        cell: &Cell,
        hoisting: &Hoisting,
        is_unread: &impl Fn(Value) -> bool,
    ) -> Option<()> {
        let is_waiting = |this: &Self| hoisting.premises.positions().any(|it| this.waiting.contains(&it));
        if is_waiting(self) {
            self.tests(is_unread)?;
        }
        if is_waiting(self) || self.nest.reads(&hoisting.address, is_unread) {
            return None;
        }
        let width = planner.function.width(hoisting.base)?;
        let offset = self.publisher.fixed(&(&hoisting.address - &hoisting.start), width)?;
        let address = self.publisher.fixed(&hoisting.address, width)?;
        self.steps.push(Step::Load(planner.load(cell, hoisting.base, offset, address)?));
        Some(())
    }

    fn finish(self, plan: &mut Plan) {
        plan.steps.extend(self.steps);
        plan.sources.extend(self.publisher.sources);
        plan.headers.extend(self.publisher.headers);
    }
}
