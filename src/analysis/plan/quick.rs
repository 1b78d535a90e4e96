//! A plan by the affine tier. `affine/mod.rs` has the argument.

use super::Planner;
use super::cells::{Body, Cell, Cells, Rival, Root};
use super::draft::{Draft, Gain};
use super::entry::Approach;
use super::guard::{GuardWriter, Read, Subject, Unwritten};
use crate::analysis::affine::{Form, Held, Needs, Nest, Reading, Setting, Site};
use crate::ir::{BinaryOp, Block, Cast, EdgeId, Flags, Op, Size, Value};
use crate::limits::fixed::plan::MOST_ATTEMPTS;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::Width;
use crate::plan::{Obstacle, ObstacleKind, Plan, Profit, Run};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Outcome {
    pub draft: Option<Draft>,
    /// The cells that it guards.
    pub cells: Cells,
    /// It has given up a cell that the general tier may be able to guard.
    pub has_refused_cell: bool,
}

/// Loads that a guard cannot make.
pub(super) struct Setback {
    pub loads: Vec<Value>,
    pub kind: ObstacleKind,
    pub blamed: Option<Value>,
}

pub(super) struct Drafter<'a, 'f> {
    pub planner: &'a Planner<'f>,
    pub body: &'a Body,
    pub nest: Nest<'a>,
    /// The guard so far.
    pub needs: Needs,
    pub plan: Plan,
    pub gains: Vec<Gain>,
    pub late_exit: Option<(Block, Block)>,
}

impl<'f> Planner<'f> {
    pub(super) fn drafter<'a>(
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
            late_exit: None,
        }
    }

    /// The cells that a test can protect. Counters in memory are left to the general tier, but for the steady ones of a run.
    pub(super) fn affine_cells(
        &self,
        body: &Body,
        refused: &mut FxHashSet<Value>,
        obstacles: &mut Vec<Obstacle>,
    ) -> Option<Cells> {
        let cells = self.guardable_cells(body, refused, obstacles)?;
        let is_followed = |cell: &Cell| cell.stores.is_empty() || self.steady_step(body, cell).is_some();
        let counters = cells.list.iter().filter(|cell| !is_followed(cell));
        if counters.clone().next().is_none() {
            return Some(cells);
        }
        refused.extend(counters.flat_map(|cell| &cell.loads));
        let mut cells = self.guardable_cells(body, refused, obstacles)?;
        cells.lacks_counter = true;
        cells.list.iter().all(is_followed).then_some(cells)
    }

    /// What each iteration of a run adds to a cell, if it has one load, and stores that plus a constant on every path.
    fn steady_step(&self, body: &Body, cell: &Cell) -> Option<i64> {
        let function = self.function;
        let (&[load], &[store], true) = (&cell.loads[..], &cell.stores[..], body.is_resumed) else {
            return None;
        };
        let Op::Store(_, [_, next]) = function[store].op else { return None };
        let Op::Binary(BinaryOp::Add, [counter, step]) = function[next].op else { return None };
        let step = function.width(step)?.read(Signed, function.constant(step)?).to_i64()?;
        let is_certain = self.cfg.dominates(function[store].block?, self.cfg.latch_dominator(body.of));
        (counter == load && is_certain).then_some(step)
    }

    /// What the loads of those cells give.
    pub(super) fn held(&self, body: &Body, cells: &Cells) -> FxHashMap<Value, Held> {
        let mut held = FxHashMap::default();
        for cell in &cells.list {
            match self.steady_step(body, cell) {
                Some(step) => _ = held.insert(cell.loads[0], Held::Counter(cell.loads[0], step)),
                None => hold(&mut held, &cell.loads, &cell.copies, cell.known),
            }
        }
        held
    }

    /// Each attempt gives up the cells that the last one could not guard.
    pub(super) fn affine_draft(
        &self,
        body: &Body,
        checks: &[EdgeId],
        obstacles: &mut Vec<Obstacle>,
    ) -> Outcome {
        let mut refused = FxHashSet::default();
        for attempt in 0..MOST_ATTEMPTS {
            let Some(cells) = self.affine_cells(body, &mut refused, obstacles) else { break };
            let has_refused_cell = attempt > 0 || cells.lacks_counter;
            match self.affine_attempt(body, checks, &cells) {
                Ok(draft) => return Outcome { draft, cells, has_refused_cell },
                Err(setbacks) => {
                    for Setback { loads, kind, blamed } in setbacks {
                        obstacles.extend(self.of_load(loads[0], kind, blamed));
                        refused.extend(loads);
                    }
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
        let strider = self.strider(body).filter(|_| self.options.claims);
        if checks.is_empty() && cells.list.is_empty() && strider.is_none() {
            return Ok(None);
        }
        let mut drafter = self.drafter(body, checks, self.held(body, cells));
        for &check in checks {
            drafter.remove(check, Site::at(check.from));
        }
        let reads = drafter.guard_cells(cells)?;
        let mut counts = Vec::new();
        let mut recurrences = Vec::new();
        if self.options.claims {
            counts = drafter.counts(strider.is_some());
            recurrences = drafter.recurrences();
        }
        if let Some(counter) = strider.filter(|_| !counts.is_empty() && !drafter.needs.is_free()) {
            recurrences.extend(drafter.plain_counter(counter));
        }
        if drafter.gains.iter().all(|gain| matches!(gain, Gain::Load(_)))
            && (cells.list.is_empty() || counts.is_empty())
        {
            return Ok(None);
        }
        let is_complete = drafter.plan.dead_exits.len() == checks.len();
        Ok(drafter.finish(reads, counts, recurrences)?.map(|draft| Draft { is_complete, ..draft }))
    }

    /// The counter of an innermost loop that may step over its limit and wrap. LLVM finds no count for such a loop.
    fn strider(&self, body: &Body) -> Option<Value> {
        let (function, data) = (self.function, &self.cfg[body.of]);
        let [backedge] = data.backedges[..] else { return None };
        let &Op::Compare(predicate, [next, _]) = &function[function[backedge.from].terminator.operand()?].op
        else {
            return None;
        };
        let Op::Binary(BinaryOp::Add, [counter, step]) = function[next].op else { return None };
        let stride = function.width(step)?.read(Signed, function.constant(step)?).abs();
        let may_wrap =
            !function[next].flags.has(Flags::no_wrap(predicate.sign()?)) && stride.exact_log2().is_none();
        (may_wrap && data.children.is_empty() && function.is_parameter_of(counter, data.header))
            .then_some(counter)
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
        let is_open = |check: &&EdgeId| !draft.gains.contains(&Gain::Check(check.from));
        let open: Vec<EdgeId> = checks.iter().filter(is_open).copied().collect();
        if open.is_empty() || draft.plan.profit == Profit::Unlikely {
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
        if writer.write(self, Vec::new()).is_err() {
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
    pub(super) fn remove(&mut self, check: EdgeId, site: Site) {
        let passing = EdgeId { from: check.from, index: 1 - check.index };
        let Some(needs) = self.nest.takes(passing, site).filter(|needs| site.allows(*needs)) else { return };
        let exit = (check.from, self.planner.function.edge(check).target);
        self.needs |= needs;
        self.plan.dead_exits.push(exit);
        if needs == Needs::NONE && !self.body.is_resumed {
            self.plan.dead_outright.push(exit);
        }
        self.gains.push(Gain::Check(check.from));
    }

    pub(super) fn guard_cells<'c>(&mut self, cells: &'c Cells) -> Result<Vec<Read<'c>>, Vec<Setback>> {
        let mut reads = Vec::new();
        let mut setbacks = Vec::new();
        for cell in &cells.list {
            match self.guard_cell(cells, cell) {
                Ok(read) => reads.push(read),
                Err((kind, blamed)) => setbacks.push(Setback { loads: cell.loads.clone(), kind, blamed }),
            }
        }
        if setbacks.is_empty() { Ok(reads) } else { Err(setbacks) }
    }

    fn guard_cell<'c>(
        &mut self,
        cells: &Cells,
        cell: &'c Cell,
    ) -> Result<Read<'c>, (ObstacleKind, Option<Value>)> {
        let read = self.read(cells, cell).ok_or((ObstacleKind::UnsafeLoad, None))?;
        self.needs |= read.premises;
        for &rival in &cell.rivals {
            let needs = self.keep_apart(cell, rival, Site::at);
            self.needs |= needs.ok_or((ObstacleKind::UnboundedAccess, Some(rival.instruction)))?;
        }
        self.gains.extend(cell.loads.iter().map(|&load| Gain::Load(load)));
        Ok(read)
    }

    fn read<'c>(&mut self, cells: &Cells, cell: &'c Cell) -> Option<Read<'c>> {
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
        let premises = premises | root.needs | start.needs;
        Some(Read { what: Subject::Cell(cell), base, start: start.form, address, premises })
    }

    pub(super) fn premises(&mut self, cells: &Cells, approach: &Approach) -> Option<Needs> {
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

    fn keep_apart(&mut self, cell: &Cell, rival: Rival, site: impl Fn(Block) -> Site) -> Option<Needs> {
        let own = self.address_of(cell)?;
        let end = own.form.clone().offset(self.planner.access(cell)?.0);
        let site = site(self.planner.function[rival.instruction].block?);
        Some(own.needs | self.keep_clear(rival.address, rival.size, [&own.form, &end], site)?)
    }

    /// An access always ends at `floor` or below, or always starts at `end` or above. None wraps round the end of memory.
    pub(super) fn keep_clear(
        &mut self,
        address: Value,
        size: Size,
        [floor, end]: [&Form; 2],
        site: Site,
    ) -> Option<Needs> {
        let start = self.nest.exact(address, Unsigned, site)?;
        let size = match size {
            Size::Value(size) => self.nest.exact(size, Unsigned, site)?,
            Size::Constant(size) | Size::AtMost(size) => Reading::exact(Form::number(size)),
        };
        let sides = [&start.form - end, &(floor - &start.form) - &size.form];
        Some(start.needs | size.needs | self.nest.require_either(sides, site)?)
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

    /// The counts of the loops that have one exit left. Unless it `is_sought`, the guard grows for none but those that
    /// read a cell.
    fn counts(&mut self, is_sought: bool) -> Vec<(Block, Form)> {
        let function = self.planner.function;
        let cfg = self.planner.cfg;
        let mut counts = Vec::new();
        for of in cfg.loops_within(self.body.of) {
            let mut live = cfg.exits(of);
            live.retain(|&exit| !self.plan.dead_exits.contains(&(exit.from, function.edge(exit).target)));
            let [exit] = live[..] else { continue };
            let Some(count) = self.nest.count(of, exit) else { continue };
            if count.needs.is_within(self.needs) || count.needs.reads_cell() || is_sought {
                self.needs |= count.needs;
                counts.push((cfg[of].header, count.form));
            }
        }
        counts
    }

    fn plain_counter(&mut self, counter: Value) -> Option<(Value, Form)> {
        let reading = self.nest.reading(counter, Signed)?;
        if !self.nest.recurs_at(&reading.form, self.planner.function[counter].block?) {
            return None;
        }
        self.needs |= reading.needs;
        self.gains.push(Gain::Recurrence(counter));
        Some((counter, reading.form))
    }

    /// The extended indices that the guard keeps from wrapping, and in a run the indices of rings and the counters in
    /// memory.
    pub(super) fn recurrences(&mut self) -> Vec<(Value, Form)> {
        let function = self.planner.function;
        let mut recurrences = Vec::new();
        let parameters = &function[self.planner.cfg[self.body.of].header].parameters;
        for &value in parameters.iter().chain(&self.body.instructions) {
            let (sign, is_ring) = match function[value].op {
                Op::Cast(Cast::Extend(sign), _) if !self.needs.is_free() => (sign, false),
                _ if !self.body.is_resumed => continue,
                Op::Parameter(_) => match self.nest.ring(value) {
                    Some(ring) => (ring.sign, true),
                    None => continue,
                },
                _ if self.planner.is_remainder(value) => (Unsigned, true),
                _ if self.nest.is_counter_in_memory(value) => (Unsigned, false),
                _ => continue,
            };
            let Some(reading) = self.nest.reading(value, sign) else { continue };
            if function[value].block.is_some_and(|block| self.nest.recurs_at(&reading.form, block)) {
                self.needs |= reading.needs;
                recurrences.push((value, reading.form));
                if is_ring {
                    self.gains.push(Gain::Recurrence(value));
                }
            }
        }
        recurrences
    }

    /// Writes the guard and the claims as expressions.
    pub(super) fn finish(
        self,
        reads: Vec<Read<'_>>,
        counts: Vec<(Block, Form)>,
        recurrences: Vec<(Value, Form)>,
    ) -> Result<Option<Draft>, Vec<Setback>> {
        let Drafter { planner, nest, needs, mut plan, gains, late_exit, .. } = self;
        let function = planner.function;
        let loads: Vec<Vec<Value>> = reads.iter().map(Read::loads).collect();
        let mut writer = GuardWriter::new(&nest, needs);
        match writer.write(planner, reads) {
            Ok(()) => {}
            Err(Unwritten::Test) => return Ok(None),
            Err(Unwritten::Read(name)) => {
                let loads = loads.into_iter().filter(|loads| loads[0] == name);
                return Err(loads
                    .map(|loads| Setback { loads, kind: ObstacleKind::UnsafeLoad, blamed: None })
                    .collect());
            }
        }
        let publisher = &mut writer.publisher;
        if let Some(length) = nest.run_length() {
            let Some(length) = publisher.fixed(&length, Width::I64) else { return Ok(None) };
            plan.run = Some(Run { length, late_exit });
        }
        for (header, form) in counts {
            let before = planner.cfg.dominator(header).unwrap_or(header);
            plan.counts.extend(publisher.recurrence(&form, Width::I64, before).map(|count| (header, count)));
        }
        for (value, form) in recurrences {
            let place = function.width(value).zip(function[value].block);
            let expr = place.and_then(|(width, block)| publisher.recurrence(&form, width, block));
            plan.recurrences.extend(expr.map(|expr| (value, expr)));
        }
        writer.finish(&mut plan);
        plan.complete(function);
        Ok(Some(Draft { plan, gains, is_complete: false }))
    }
}
