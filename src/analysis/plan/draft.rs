//! One attempt at a plan: the conditions that a model needs, and the claims that follow from them.

use super::Planner;
use super::cells::{Body, Cells, Rival};
use super::model::Model;
use crate::analysis::evolution::{Bounded, ScalarEvolution, Use};
use crate::analysis::facts::Test;
use crate::analysis::values::{Place, Site, View};
use crate::expr::{Expr, Op as TermOp};
use crate::ir::{Block, Cast, EdgeId, LoopId, Op, Size, Value};
use crate::limits::fixed::plan::MOST_CONDITIONS;
use crate::logic::{Cond, Context, Leaves, Poly};
use crate::num::Sign::Unsigned;
use crate::num::Width;
use crate::plan::{Obstacle, ObstacleKind, Plan, Profit, may_pass};
use crate::term::{Head, Term, Terms};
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
    guarded: Context,
    gains: Vec<Gain>,
    is_complete: bool,
    /// The real blocks that have a count with assumptions, or a recurrence to gain.
    promising: Vec<Block>,
}

impl Planner<'_> {
    /// The plan, if it gains anything.
    pub(super) fn draft(
        &self,
        body: &Body,
        cells: &Cells,
        model: &Model,
        checks: &[EdgeId],
        removed: &[EdgeId],
        barren: &mut FxHashSet<LoopId>,
    ) -> Result<Option<Draft>, Setbacks> {
        let mut evolution =
            ScalarEvolution::metered(&model.function, self.meter.clone()).using_z3(self.uses_z3);
        let header = model.blocks[&self.cfg[body.of].header];
        let Some(of) = model.function.cfg().loop_headed_by(header) else { return Ok(None) };
        let (guarded, conds, gains) =
            (evolution.values.facts(View::WHOLE, Place::Entry(of)), Vec::new(), Vec::new());
        let mut drafter = Drafter {
            planner: self,
            body,
            cells,
            model,
            evolution,
            of,
            conds,
            guarded,
            gains,
            is_complete: true,
            promising: Vec::new(),
        };
        let (mut dead_exits, mut setbacks, mut premises) = (Vec::new(), Vec::new(), Vec::new());
        let mut dead_outright = Vec::new();
        for &check in checks {
            match drafter.guard_check(check) {
                Ok(needs_guard) => {
                    let exit = (check.from, self.function.edge(check).target);
                    dead_exits.push(exit);
                    // A check that stays ends the loop if it fails, so only a cell that changes can undo the model.
                    if !needs_guard && cells.list.iter().all(|cell| cell.rivals.is_empty()) {
                        dead_outright.push(exit);
                    }
                }
                Err((kind, blamed)) if removed.contains(&check) => {
                    setbacks.extend(self.of_check(check.from, kind, blamed))
                }
                Err(_) => drafter.is_complete = false,
            }
        }
        for (index, cell) in cells.list.iter().enumerate().filter(|_| setbacks.is_empty()).collect::<Vec<_>>()
        {
            match drafter.guard_cell(index) {
                Ok(needed) => premises.push(needed),
                Err((kind, blamed)) => setbacks.extend(self.of_load(cell.loads[0], kind, blamed)),
            }
        }
        if !setbacks.is_empty() {
            return Err(Setbacks::Parts(setbacks));
        }
        let counts: Vec<(Block, Expr)> = self
            .cfg
            .loops_within(body.of)
            .filter(|_| self.options.claims)
            .filter_map(|it| drafter.count(it))
            .collect();
        let counters = counts.iter().flat_map(|count| &self.function[count.0].parameters);
        let counters = counters.filter(|&&it| self.steps_by_choice(it));
        let recurrences = counters
            .chain(&body.instructions)
            .filter(|_| self.options.claims)
            .filter_map(|&it| drafter.recurrence(it))
            .collect();
        if cells.list.is_empty() && checks.is_empty() && !self.meter.work.is_pool_spent() {
            // The model was the loop as it is, and the model of an inner loop would be a part of it.
            let has_nothing = |&inner: &LoopId| {
                drafter.promising.iter().all(|&block| !self.cfg.contains(inner, block))
                    && self.checks(inner).is_empty()
            };
            barren.extend(self.cfg.loops_within(body.of).filter(has_nothing));
        }
        let gains_more = drafter.gains.iter().any(|gain| !matches!(gain, Gain::Load(_)));
        if !gains_more && (cells.list.is_empty() || counts.is_empty()) {
            return Ok(None);
        }
        let steps = drafter.steps(&premises).map_err(|late| {
            let late = late
                .and_then(|index| self.of_load(cells.list[index].loads[0], ObstacleKind::UnsafeLoad, None));
            late.map_or(Setbacks::Guard, |obstacle| Setbacks::Parts(vec![obstacle]))
        })?;
        let empty = Plan::empty(self.cfg[body.of].header);
        let plan = Plan { steps, counts, dead_exits, dead_outright, recurrences, ..empty };
        let mut plan = drafter.named(plan).ok_or(Setbacks::Unnamed)?;
        plan.complete(self.function);
        if !plan.assumptions().all(|test| may_pass(self.function, &plan, test)) {
            plan.profit = Profit::Unlikely;
        }
        Ok(Some(Draft { plan, gains: drafter.gains, is_complete: drafter.is_complete }))
    }

    /// Whether a header's integer gets its next value through a test, as the counter of an inclusive range does. A compiler
    /// is unlikely to see a recurrence in that.
    pub(super) fn steps_by_choice(&self, parameter: Value) -> bool {
        let (function, cfg, mut chooses) = (self.function, self.cfg, false);
        let Some(of) = function[parameter].block.and_then(|header| cfg.loop_headed_by(header)) else {
            return false;
        };
        function.trace(function.common_argument(parameter, &cfg[of].backedges), |value, block| {
            let op = &function[value].op;
            let is_own =
                cfg.loop_of(block) == Some(of) && !function[cfg[of].header].parameters.contains(&value);
            chooses |= is_own && matches!(op, Op::Select(_) | Op::Compare(..) | Op::Parameter(_));
            is_own && !chooses && matches!(op, Op::Binary(..) | Op::Cast(..))
        });
        chooses && !function[parameter].ty.is_pointer()
    }
}

type Setback = (ObstacleKind, Option<Value>);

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
        let (site, own) = (Site::at(self.model.blocks[&block]), *self.model.values.get(&value)?);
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

    fn bounded(&mut self, place: Place, block: Block) -> Bounded {
        let context = self.evolution.values.facts(View::WHOLE, place);
        self.evolution.bounded(context, block, self.of, None)
    }

    /// Adds conditions to the guard, unless it could then never pass.
    fn require(&mut self, mut conds: Vec<Cond>) -> Option<()> {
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

    /// Says whether that needs anything of the guard.
    fn guard_check(&mut self, check: EdgeId) -> Result<bool, Setback> {
        let (block, unsolved) = (self.model.blocks[&check.from], (ObstacleKind::Unsolved, None));
        let passes = self.takes(check).ok_or(unsolved)?.negated();
        let bounded = self.bounded(Place::End(block), block);
        let Some(conds) = bounded.settle(&mut self.evolution.values.prover, &passes) else {
            let values = &self.evolution.values;
            let (terms, leaves) = (&values.prover.terms, Leaves::of(&values.prover.terms, &passes));
            return Err(match leaves.variables().find(|&it| !terms.is_invariant(it, self.of.into())) {
                Some(changing) => {
                    let origin =
                        values.value_of(changing).and_then(|it| self.model.origins.get(&it).copied());
                    origin.map_or(unsolved, |origin| (ObstacleKind::UnboundedValue, Some(origin)))
                }
                None if bounded.is_complete => unsolved,
                None => (ObstacleKind::UnboundedLoop, None),
            });
        };
        let needs_guard = !bounded.assumed.is_empty() || !conds.is_empty();
        self.require([bounded.assumed, conds].concat()).ok_or(unsolved)?;
        self.gains.push(Gain::Check(check.from));
        Ok(needs_guard)
    }

    /// Keeps a cell's rivals away from it. The result is what must hold before the guard may load it.
    fn guard_cell(&mut self, index: usize) -> Result<Vec<Cond>, Setback> {
        let cell = &self.cells.list[index];
        let premises = self.premises(index).ok_or((ObstacleKind::UnsafeLoad, None))?;
        self.require(premises.clone()).ok_or((ObstacleKind::UnsafeLoad, None))?;
        for &rival in &cell.rivals {
            self.keep_apart(index, rival).ok_or((ObstacleKind::UnboundedAccess, Some(rival.instruction)))?;
        }
        self.gains.extend(cell.loads.iter().map(|&load| Gain::Load(load)));
        Ok(premises)
    }

    /// All the rival's accesses lie above the cell, or all below. A guard with one side alone would fail half the time.
    fn keep_apart(&mut self, index: usize, rival: Rival) -> Option<()> {
        let (sides, block) =
            (self.sides(index, rival)?, self.model.blocks[&self.planner.function[rival.instruction].block?]);
        let (bounded, mut options) = (self.bounded(Place::Start(block), block), Vec::new());
        let prover = &mut self.evolution.values.prover;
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
        let (function, cell) = (self.planner.function, &self.cells.list[index]);
        // Flags give the address only of the access that they lead to, so all the cell's accesses must agree.
        let mut starts = Vec::new();
        for &access in cell.loads.iter().chain(&cell.stores) {
            starts.push(self.number(function.plain_access(access)?.0, function[access].block?)?);
        }
        let mut own = starts[0].clone();
        if starts.iter().any(|other| *other != own) {
            let address = self.address(index)?;
            own = Poly::read(self.terms(), Unsigned, address);
        }
        let block = function[rival.instruction].block?;
        let (start, size) = (
            self.number(rival.address, block)?,
            match rival.size {
                Size::Value(size) => self.number(size, block)?,
                Size::Constant(size) | Size::AtMost(size) => Poly::number(size),
            },
        );
        let end = own.clone().offset(self.planner.access(cell)?.0);
        Some([Cond::at_most(&end, &start), Cond::at_most(&(&start + &size), &own)])
    }

    fn count(&mut self, real: LoopId) -> Option<(Block, Expr)> {
        let (header, was_complete) = (self.planner.cfg[real].header, std::mem::take(&mut self.is_complete));
        let (of, summary) = self.evolution.summary(self.model.blocks[&header])?;
        let (count, conds) = summary.exact.map(|count| (count, Vec::new())).or(summary.predicated.clone())?;
        self.promising.extend((!conds.is_empty()).then_some(header));
        let count = self.evolution.best(of, count);
        let expr = self.evolution.outright(count, &self.evolution.counted(of, &summary))?;
        if !conds.is_empty() {
            let (data, cond) = (&self.evolution.values.cfg[of], Cond::All(conds.clone()));
            let conds = match data.entries[..] {
                _ if of == self.of => conds,
                [entry] => {
                    let bounded = self.bounded(Place::Entry(of), entry.from);
                    [bounded.settle(&mut self.evolution.values.prover, &cond)?, bounded.assumed].concat()
                }
                _ => return None,
            };
            self.require(conds)?;
            self.gains.push(Gain::Count(header));
        }
        self.is_complete = was_complete;
        Some((header, expr))
    }

    fn recurrence(&mut self, value: Value) -> Option<(Value, Expr)> {
        let data = &self.planner.function[value];
        let own = matches!(data.op, Op::Address(_) | Op::Cast(Cast::Extend(_), _) | Op::Parameter(_))
            .then(|| self.model.values[&value])?;
        let (mut term, at) = (self.term(value, data.block?)?, Use::of(own, own));
        let (outermost, terms) = (self.of.into(), self.terms());
        let of = terms.recurs_in(term).filter(|&of| terms.is_computable(term, of))?;
        let is_line =
            |terms: &Terms, term| *terms.head(term) == Head::AddRec(of) && terms.args(term).len() == 2;
        let (is_recurrence, may_assume) = (terms.as_recurrence(term, of).is_some(), has_room(terms, term));
        self.promising.extend(data.block.filter(|_| !is_recurrence || matches!(data.op, Op::Parameter(_))));
        if !is_recurrence {
            let block = self.model.blocks[&data.block?];
            let was_complete = self.is_complete;
            self.is_complete &= !may_assume;
            let bounded = self.bounded(Place::Start(block), block);
            let prover = &mut self.evolution.values.prover;
            let context = prover.facts.add_all(bounded.context, &self.conds);
            let (wide, conds) = prover.widened(context, term, outermost);
            let mut conds =
                Some([conds, bounded.assumed].concat()).filter(|_| is_line(&prover.terms, wide))?;
            conds.retain(|cond| !prover.proves(self.guarded, cond));
            if !conds.is_empty() && !may_assume || conds.iter().any(|it| !prover.can_pass(self.guarded, it)) {
                return None;
            }
            term = prover.with_safe_divisors(context, wide);
            self.evolution.outright(term, &at)?;
            self.require(conds)?;
            self.gains.push(Gain::Recurrence(value));
            self.is_complete = was_complete;
        }
        let expr = is_line(self.terms(), term).then(|| self.evolution.outright(term, &at))??;
        self.gains.extend(matches!(data.op, Op::Parameter(_)).then_some(Gain::Recurrence(value)));
        Some((value, expr))
    }
}

/// Whether a term's counters are wide enough that a program is unlikely to mean them to wrap.
fn has_room(terms: &Terms, term: Term) -> bool {
    let (whole, mut has) = (terms.width(term).min(Width::I64), true);
    terms.walk(term, |part| {
        has &= match terms.op(part).filter(|_| terms.recurs_in(part).is_some()) {
            Some(TermOp::Extend(_)) => 2 * terms.width(terms.args(part)[0]).bits() >= whole.bits(),
            Some(TermOp::Add | TermOp::Mul | TermOp::Trunc) | None => true,
            Some(_) => false,
        };
    });
    has
}
