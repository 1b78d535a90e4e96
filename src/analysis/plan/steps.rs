//! Puts a guard's loads and tests in an order in which each is safe, and gives them the real function's handles.

use super::cells::Root;
use super::draft::Drafter;
use crate::analysis::values::{Place, View};
use crate::expr::{Expr, Kind};
use crate::ir::Reached;
use crate::logic::{Cond, Context, Leaves, Poly};
use crate::num::Sign::Unsigned;
use crate::plan::{Load, Plan, Step};
use crate::term::Term;

impl Drafter<'_, '_> {
    /// The address of a cell, if that is known on entry.
    pub(super) fn address(&mut self, index: usize) -> Option<Term> {
        let (location, planner) = (&self.cells.list[index].location, self.planner);
        let root = match location.root {
            Root::Cell(outer) => self.held(outer)?,
            Root::Value(root) if planner.is_inside(self.body, root) => {
                self.term(root, planner.function[root].block?)?
            }
            Root::Value(root) => self.term(root, planner.cfg[self.body.of].header)?,
        };
        let (of, terms) = (self.of.into(), self.terms());
        terms.is_invariant(root, of).then(|| terms.offset(root, location.offset.clone()))
    }

    fn held(&mut self, index: usize) -> Option<Term> {
        self.evolution.values.term(View::WHOLE, self.model.held[index])
    }

    /// The guard, given the premises of each cell's load. An error may name a cell that cannot be loaded.
    pub(super) fn steps(&mut self, premises: &[Vec<Cond>]) -> Result<Vec<Step>, Option<usize>> {
        let (cells, entry) = (self.cells, self.evolution.values.facts(View::WHOLE, Place::Entry(self.of)));
        let mut tests = self.checkable(entry, self.conds.clone()).ok_or(None)?;
        let (mut steps, mut passed, mut waiting) = (Vec::new(), entry, Vec::from_iter(0..cells.list.len()));
        while let Some(&first) = waiting.first() {
            let unread = waiting.iter().filter(|&&it| cells.list[it].known.is_none());
            let unread: Vec<Term> = unread.filter_map(|&it| self.held(it)).collect();
            let is_ready = |this: &mut Self, cond: &Cond| {
                Leaves::of(this.terms(), cond).variables().all(|it| !unread.contains(&it))
            };
            let next = waiting.iter().position(|&index| {
                let address =
                    self.address(index).map(|it| Cond::Zero(Poly::read(self.terms(), Unsigned, it)));
                address.is_some_and(|it| premises[index].iter().chain([&it]).all(|cond| is_ready(self, cond)))
            });
            let index = waiting.remove(next.ok_or(Some(first))?);
            let mut needed = self.checkable(entry, premises[index].clone()).ok_or(Some(index))?;
            if !needed.is_empty() {
                // A test on all iterations mostly covers the first, so those that can be made come before the premises.
                let ready = tests.extract_if(.., |cond| is_ready(self, cond)).collect::<Vec<_>>();
                needed.splice(..0, ready);
            }
            steps.extend(self.tests(needed, &mut passed).ok_or(Some(index))?);
            steps.push(Step::Load(self.load(index).ok_or(Some(index))?));
        }
        steps.extend(self.tests(tests, &mut passed).ok_or(None)?);
        Ok(steps)
    }

    fn checkable(&mut self, entry: Context, conds: Vec<Cond>) -> Option<Vec<Cond>> {
        let conds = self.evolution.values.prover.checkable(entry, conds)?;
        Some(self.evolution.unproved(self.of, conds))
    }

    /// Steps for those of `conds` that do not follow from what has `passed`.
    fn tests(&mut self, mut conds: Vec<Cond>, passed: &mut Context) -> Option<Vec<Step>> {
        let prover = &mut self.evolution.values.prover;
        conds.retain(|cond| {
            let is_new = !prover.proves(*passed, cond);
            *passed = prover.facts.add(*passed, cond.clone());
            is_new
        });
        let at = self.evolution.before(self.of, Reached::Start(self.evolution.values.cfg[self.of].header));
        Some(self.evolution.assumptions_with(&[], &conds, &at)?.into_iter().map(Step::Test).collect())
    }

    fn load(&mut self, index: usize) -> Option<Load> {
        let planner = self.planner;
        let cell = &self.cells.list[index];
        let base = planner.base(self.body, self.cells, cell.location.root)?;
        let start = match self.cells.list.iter().position(|outer| outer.loads[0] == base) {
            Some(outer) => self.held(outer)?,
            None => self.term(base, planner.cfg[self.body.of].header)?,
        };
        let address = self.address(index)?;
        let offset = self.terms().sub(address, start);
        let at = self.evolution.before(self.of, Reached::Start(self.evolution.values.cfg[self.of].header));
        let offset = self.evolution.outright(offset, &at)?;
        let address = self.evolution.outright(address, &at)?;
        planner.load(cell, base, offset, address)
    }

    /// The plan with the meanings of its variables and loops, and without the claims that name what has none.
    pub(super) fn named(&self, mut plan: Plan) -> Option<Plan> {
        let (real, model) = (self.planner.cfg, self.evolution.values.cfg);
        let mut guard: Vec<Expr> = plan.assumptions().map(|it| it.check()).collect();
        guard.extend(plan.loads().flat_map(|load| [load.offset.clone(), load.address.clone()]));
        let claims = plan.counts.iter().map(|it| &it.1).chain(plan.recurrences.iter().map(|it| &it.1));
        let header_of = |own| {
            real.loops_within(self.body.of).map(|it| real[it].header).find(|it| self.model.blocks[it] == own)
        };
        for expr in guard.iter().chain(claims) {
            expr.visit(&mut |part| match part.kind() {
                Kind::Variable(variable) => {
                    let origin = self.evolution.source(variable).and_then(|it| self.model.origins.get(&it));
                    plan.sources.extend(origin.map(|&origin| (variable.clone(), origin)));
                }
                Kind::AddRec(of, _) => {
                    let header = header_of(model[model.loop_at(of.index() as usize)].header);
                    plan.headers.extend(header.map(|header| (of.clone(), header)));
                }
                _ => {}
            });
        }
        let (mut counts, mut recurrences) =
            (std::mem::take(&mut plan.counts), std::mem::take(&mut plan.recurrences));
        counts.retain(|it| plan.can_emit(&it.1));
        recurrences.retain(|it| plan.can_emit(&it.1));
        guard.iter().all(|expr| plan.can_emit(expr)).then_some(Plan { counts, recurrences, ..plan })
    }
}
