//! Puts a guard's loads and tests in an order in which each is safe, and gives them the real function's handles.

use super::cells::Root;
use super::draft::Drafter;
use crate::analysis::evolution::Use;
use crate::analysis::values::{Place, View};
use crate::expr::{Expr, Kind, Loop};
use crate::ir::{Block, Reached};
use crate::logic::{Cond, Context, Leaves, Poly};
use crate::num::Sign::Unsigned;
use crate::plan::{Load, Plan, Step};
use crate::term::Term;

/// Why the conditions make no guard.
#[derive(Clone, Copy)]
pub(super) enum Untestable {
    /// A condition cannot be worked out safely on entry.
    Condition,
    /// The cell with this index cannot be loaded, in any order.
    Cell(usize),
}

impl Drafter<'_, '_> {
    /// The address of a cell, if that is known on entry.
    pub(super) fn address(&mut self, index: usize) -> Option<Term> {
        let location = &self.cells.list[index].location;
        let planner = self.planner;
        let root = match location.root {
            Root::Cell(outer) => self.held(outer)?,
            Root::Value(root) if planner.is_inside(self.body, root) => {
                self.term(root, planner.function[root].block?)?
            }
            Root::Value(root) => self.term(root, planner.cfg[self.body.of].header)?,
        };
        let of = self.of.into();
        let terms = self.terms();
        terms.is_invariant(root, of).then(|| terms.offset(root, location.offset.clone()))
    }

    fn held(&mut self, index: usize) -> Option<Term> {
        self.evolution.values.term(View::WHOLE, self.model.held[index])
    }

    /// The guard, given the premises of each cell's load.
    pub(super) fn steps(&mut self, premises: &[Vec<Cond>]) -> Result<Vec<Step>, Untestable> {
        let entry = self.evolution.values.facts(View::WHOLE, Place::Entry(self.of));
        let mut tests = self.checkable(entry, self.conds.clone()).ok_or(Untestable::Condition)?;
        let mut steps = Vec::new();
        let mut passed = entry;
        let mut waiting: Vec<usize> = (0..self.cells.list.len()).collect();
        while let Some(&first) = waiting.first() {
            let unread = self.unread(&waiting);
            let next = waiting.iter().position(|&index| self.can_load(index, &premises[index], &unread));
            let index = waiting.remove(next.ok_or(Untestable::Cell(first))?);
            let failure = Untestable::Cell(index);
            let mut needed = self.checkable(entry, premises[index].clone()).ok_or(failure)?;
            if !needed.is_empty() {
                // A test on all iterations mostly covers the first, so those that can be made come before the premises.
                let ready: Vec<Cond> = tests.extract_if(.., |cond| self.can_test(cond, &unread)).collect();
                needed.splice(..0, ready);
            }
            steps.extend(self.tests(needed, &mut passed).ok_or(failure)?);
            steps.push(Step::Load(self.load(index).ok_or(failure)?));
        }
        steps.extend(self.tests(tests, &mut passed).ok_or(Untestable::Condition)?);
        Ok(steps)
    }

    /// The variables that the guard has no value for until it has loaded these cells.
    fn unread(&mut self, waiting: &[usize]) -> Vec<Term> {
        let cells = self.cells;
        let unknown = waiting.iter().filter(|&&index| cells.list[index].known.is_none());
        unknown.filter_map(|&index| self.held(index)).collect()
    }

    fn can_test(&mut self, cond: &Cond, unread: &[Term]) -> bool {
        Leaves::of(self.terms(), cond).variables().all(|variable| !unread.contains(&variable))
    }

    fn can_load(&mut self, index: usize, premises: &[Cond], unread: &[Term]) -> bool {
        let Some(address) = self.address(index) else { return false };
        let on_address = Cond::Zero(Poly::read(self.terms(), Unsigned, address));
        premises.iter().chain([&on_address]).all(|cond| self.can_test(cond, unread))
    }

    /// Where the guard is worked out.
    fn on_entry(&self) -> Use {
        let header = self.evolution.values.cfg[self.of].header;
        self.evolution.before(self.of, Reached::Start(header))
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
        let at = self.on_entry();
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
        let at = self.on_entry();
        let offset = self.evolution.outright(offset, &at)?;
        let address = self.evolution.outright(address, &at)?;
        planner.load(cell, base, offset, address)
    }

    /// The plan with the meanings of its variables and loops, and without the claims that name what has none.
    pub(super) fn named(&self, mut plan: Plan) -> Option<Plan> {
        let mut guard: Vec<Expr> = plan.assumptions().map(|assumption| assumption.check()).collect();
        guard.extend(plan.loads().flat_map(|load| [load.offset.clone(), load.address.clone()]));
        let mut counts = std::mem::take(&mut plan.counts);
        let mut recurrences = std::mem::take(&mut plan.recurrences);
        let claims = counts.iter().map(|(_, count)| count).chain(recurrences.iter().map(|(_, line)| line));
        for expr in guard.iter().chain(claims) {
            self.add_meanings(expr, &mut plan);
        }
        if !guard.iter().all(|expr| plan.can_emit(expr)) {
            return None;
        }
        counts.retain(|(_, count)| plan.can_emit(count));
        recurrences.retain(|(_, line)| plan.can_emit(line));
        Some(Plan { counts, recurrences, ..plan })
    }

    fn add_meanings(&self, expr: &Expr, plan: &mut Plan) {
        expr.visit(&mut |part| match part.kind() {
            Kind::Variable(variable) => {
                if let Some(own) = self.evolution.source(variable)
                    && let Some(&origin) = self.model.origins.get(&own)
                {
                    plan.sources.insert(variable.clone(), origin);
                }
            }
            Kind::AddRec(of, _) => {
                if let Some(header) = self.real_header(of) {
                    plan.headers.insert(of.clone(), header);
                }
            }
            _ => {}
        });
    }

    /// The header in the real function of a loop of the model.
    fn real_header(&self, of: &Loop) -> Option<Block> {
        let model = self.evolution.values.cfg;
        let own = model[model.loop_at(of.index() as usize)].header;
        let real = self.planner.cfg;
        let mut headers = real.loops_within(self.body.of).map(|of| real[of].header);
        headers.find(|header| self.model.blocks[header] == own)
    }
}
