//! What a plan of the general tier says besides its guard: the loops' counts, and recurrences for addresses and counters.
//!
//! A claim that needs an assumption adds that to the guard.

use super::Planner;
use super::draft::{Drafter, Gain};
use crate::analysis::evolution::Use;
use crate::analysis::values::Place;
use crate::expr::{Expr, Op as TermOp};
use crate::ir::{Cast, LoopId, Op, Value};
use crate::logic::Cond;
use crate::num::Width;
use crate::plan::Plan;
use crate::term::{Head, LoopKey, Term, Terms};

impl Planner<'_> {
    /// Whether a header's integer gets its next value through a test, as the counter of an inclusive range does. A compiler
    /// is unlikely to see a recurrence in that.
    pub(super) fn steps_by_choice(&self, parameter: Value) -> bool {
        let function = self.function;
        let Some(header) = function[parameter].block else { return false };
        let Some(of) = self.cfg.loop_headed_by(header) else { return false };
        if function[parameter].ty.is_pointer() {
            return false;
        }
        let mut chooses = false;
        function.trace(function.common_argument(parameter, &self.cfg[of].backedges), |value, block| {
            if chooses || self.cfg.loop_of(block) != Some(of) || function.is_parameter_of(value, header) {
                return false;
            }
            let op = &function[value].op;
            chooses = matches!(op, Op::Select(_) | Op::Compare(..) | Op::Parameter(_));
            matches!(op, Op::Binary(..) | Op::Cast(..))
        });
        chooses
    }
}

impl Drafter<'_, '_> {
    pub(super) fn add_claims(&mut self, plan: &mut Plan) {
        let planner = self.planner;
        let mut counters = Vec::new();
        for of in planner.cfg.loops_within(self.body.of) {
            let header = planner.cfg[of].header;
            let Some(count) = self.count(of) else {
                self.is_complete = false;
                continue;
            };
            plan.counts.push((header, count));
            let parameters = planner.function[header].parameters.iter();
            counters.extend(parameters.filter(|&&parameter| planner.steps_by_choice(parameter)));
        }
        for &value in counters.iter().chain(&self.body.instructions) {
            if let Some(recurrence) = self.recurrence(value) {
                plan.recurrences.push((value, recurrence));
            }
        }
    }

    fn count(&mut self, real: LoopId) -> Option<Expr> {
        let header = self.planner.cfg[real].header;
        let (of, summary) = self.evolution.summary(self.model.blocks[&header])?;
        let (count, conds) = summary.count()?;
        if !conds.is_empty() {
            self.promising.push(header);
        }
        let count = self.evolution.best(of, count);
        let expr = self.evolution.outright(count, &self.evolution.counted(of, &summary))?;
        if !conds.is_empty() {
            let on_entry = self.for_every_entry(of, conds)?;
            self.require(on_entry)?;
            self.gains.push(Gain::Count(header));
        }
        Some(expr)
    }

    /// Conditions before the planned loop under which `conds` hold each time that a loop of its model is entered.
    fn for_every_entry(&mut self, of: LoopId, conds: Vec<Cond>) -> Option<Vec<Cond>> {
        if of == self.of {
            return Some(conds);
        }
        let [entry] = self.evolution.values.cfg[of].entries[..] else { return None };
        let bounded = self.bounded(Place::Entry(of), entry.from);
        let settled = bounded.settle(&mut self.evolution.values.prover, &Cond::All(conds))?;
        Some([settled, bounded.assumed].concat())
    }

    /// The value of an address, an extension or a counter as a start and a step.
    fn recurrence(&mut self, value: Value) -> Option<Expr> {
        let data = &self.planner.function[value];
        let is_counter = matches!(data.op, Op::Parameter(_));
        if !is_counter && !matches!(data.op, Op::Address(_) | Op::Cast(Cast::Extend(_), _)) {
            return None;
        }
        let block = data.block?;
        let own = self.model.values[&value];
        let at = Use::of(own, own);
        let mut term = self.term(value, block)?;
        let terms = self.terms();
        let of = terms.recurs_in(term)?;
        if !terms.is_computable(term, of) {
            return None;
        }
        let is_recurrence = terms.as_recurrence(term, of).is_some();
        if is_counter || !is_recurrence {
            self.promising.push(block);
        }
        if !is_recurrence {
            let may_assume = has_room(self.terms(), term);
            let Some(wide) = self.widened(value, term, of, may_assume) else {
                self.is_complete &= !may_assume;
                return None;
            };
            term = wide;
            self.gains.push(Gain::Recurrence(value));
        }
        if !is_line(self.terms(), term, of) {
            return None;
        }
        let expr = self.evolution.outright(term, &at)?;
        if is_counter {
            self.gains.push(Gain::Recurrence(value));
        }
        Some(expr)
    }

    /// A value's term with its extensions moved inwards, if that makes a line of it. With `may_assume`, the guard is
    /// made to test that nothing wraps on the way.
    fn widened(&mut self, value: Value, term: Term, of: LoopKey, may_assume: bool) -> Option<Term> {
        let block = self.model.blocks[&self.planner.function[value].block?];
        let bounded = self.bounded(Place::Start(block), block);
        let prover = &mut self.evolution.values.prover;
        let context = prover.facts.add_all(bounded.context, &self.conds);
        let (wide, conds) = prover.widened(context, term, self.of.into());
        if !is_line(&prover.terms, wide, of) {
            return None;
        }
        let mut conds = [conds, bounded.assumed].concat();
        conds.retain(|cond| !prover.proves(self.guarded, cond));
        if !conds.is_empty() && !may_assume {
            return None;
        }
        if !conds.iter().all(|cond| prover.can_pass(self.guarded, cond)) {
            return None;
        }
        let wide = prover.with_safe_divisors(context, wide);
        let own = self.model.values[&value];
        self.evolution.outright(wide, &Use::of(own, own))?;
        self.require(conds)?;
        Some(wide)
    }
}

fn is_line(terms: &Terms, term: Term, of: LoopKey) -> bool {
    *terms.head(term) == Head::AddRec(of) && terms.args(term).len() == 2
}

/// Whether a term's counters are wide enough that a program is unlikely to mean them to wrap.
fn has_room(terms: &Terms, term: Term) -> bool {
    let whole = terms.width(term).min(Width::I64);
    let mut has_room = true;
    terms.walk(term, |part| {
        if terms.recurs_in(part).is_none() {
            return;
        }
        has_room &= match terms.op(part) {
            Some(TermOp::Extend(_)) => 2 * terms.width(terms.args(part)[0]).bits() >= whole.bits(),
            Some(TermOp::Add | TermOp::Mul | TermOp::Trunc) | None => true,
            Some(_) => false,
        };
    });
    has_room
}
