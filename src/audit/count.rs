//! The induction for a count.
//!
//! A count `C` is a maximum if no backedge is taken in iteration `C`, and exact if besides no exit is taken earlier.

use super::facts::{Context, Fact, Role, Spot};
use super::formula::Term;
use super::lower::Lowering;
use super::model::ProvedCount;
use super::prove::{Failure, Prover};
use super::solver::{Effort, Theory};
use super::statement::{Count, Premise};
use crate::expr::{Expr, Kind, Op};
use crate::ir::{EdgeId, LoopId};
use crate::limits::fixed::audit::UNROLLED;
use crate::num::{Int, Sign};

/// Whether a count is one of bits. The least of several counts is not: it follows from theirs.
fn counts_bits(expr: &Expr) -> bool {
    let mut found = false;
    expr.visit(&mut |node| found |= matches!(node.kind(), Kind::Apply(Op::Ctlz | Op::Cttz | Op::Ctpop, _)));
    found && !matches!(expr.kind(), Kind::Apply(Op::UMinSeq | Op::Min(_), _))
}

impl Prover<'_, '_> {
    pub(super) fn count(
        &mut self,
        id: LoopId,
        count: &Count,
        premises: &[Premise],
        effort: Effort,
    ) -> Result<(), Failure> {
        let cfg = self.model.cfg;
        let entry = self.model.at(Spot::entry(cfg[id].header));
        let mut lowering = Lowering::new(&mut self.model, self.names, &entry);
        let (limit, premise) = (lowering.read(&count.expr, Sign::Unsigned)?, lowering.premises(premises)?);
        let mut exits = if count.is_exact { self.model.exits(id) } else { Vec::new() };
        exits.retain(|edge| count.exit.is_none_or(|block| block == edge.from));
        let (iteration, known) = (self.model.loops[&id].iteration, self.model.loops[&id].limits.clone());
        let terms = &mut self.model.terms;
        let (within, reached) = (terms.at_most(iteration, limit), terms.at_most(limit, iteration));
        let mut assumed: Vec<Fact> = Fact::split(terms, premise, Role::Condition).collect();
        assumed.push(Fact::condition(within));
        let (short, below) =
            (terms.not(reached), known.iter().map(|&it| terms.less(iteration, it)).collect::<Vec<_>>());
        let most = terms
            .bounds(limit)
            .high
            .clone()
            .unwrap_or_default()
            .min(count.expr.width().greatest(Sign::Unsigned));

        let mut failure = Failure { reason: String::new(), open: Vec::new(), within: Some(id) };
        let mut ending = None;
        // No induction relates a counter that is shifted to a count of bits, so that is unrolled at the first try.
        let is_shifted = counts_bits(&count.expr);
        let is_unrolled =
            is_shifted && effort < Effort::Full && self.by_unrolling(id, &exits, limit, premise, &most);
        let steps = [(&cfg[id].backedges[..], short), (&exits[..], reached)];
        for (edges, goal) in steps.into_iter().filter(|_| !is_unrolled) {
            let goes_back = goal == short;
            for &edge in edges.iter().filter(|_| !(goes_back && known.contains(&limit))) {
                let mut context = self.model.on(edge);
                context.extra.extend(&assumed);
                context.extra.extend(below.iter().filter(|_| goes_back).map(|&term| Fact::condition(term)));
                context.extra.extend(self.model.counted(
                    id,
                    (!goes_back).then_some(edge),
                    premise != Term::TRUE,
                ));
                let attempt = |prover: &mut Self, context: &Context, effort| {
                    prover.solver.prove(
                        &mut prover.model,
                        context,
                        goal,
                        effort,
                        Some((iteration, most.clone())),
                    )
                };
                let Err(mut reason) = attempt(self, &context, Effort::Light) else { continue };
                if goes_back && let Some(ending) = ending.get_or_insert_with(|| self.model.ending(id)) {
                    let mut foreseen = context.clone();
                    foreseen.extra.extend(&ending.facts);
                    let Err(_) = attempt(self, &foreseen, effort) else { continue };
                }
                if effort > Effort::Light {
                    let Err(last) = attempt(self, &context, effort) else { continue };
                    reason = last;
                }
                failure.reason = reason;
                failure.open.push((context, goal));
                break;
            }
            if goes_back && failure.open.is_empty() && premise == Term::TRUE {
                self.limit(id, limit);
            }
        }
        let is_proved = failure.open.is_empty()
            || effort == Effort::Full && !is_shifted && self.by_unrolling(id, &exits, limit, premise, &most);
        if !is_proved {
            return Err(failure);
        }
        if premise == Term::TRUE {
            self.limit(id, limit);
            for &edge in &exits {
                let target = self.model.function.edge(edge).target;
                if cfg.predecessors(target).len() == 1 {
                    self.model.facts.index(&self.model.terms, Spot::entry(target), Fact::condition(reached));
                }
            }
        }
        self.model.loops.entry(id).and_modify(|own| own.counts.push(ProvedCount { premise, limit, exits }));
        Ok(())
    }

    /// Records that the loop never passes iteration `limit`.
    fn limit(&mut self, id: LoopId, limit: Term) {
        let Some(own) = self.model.loops.get_mut(&id).filter(|own| !own.limits.contains(&limit)) else {
            return;
        };
        own.limits.push(limit);
        let within = self.model.terms.at_most(own.iteration, limit);
        self.model.facts.add(
            &self.model.terms,
            Spot::entry(self.model.cfg[id].header),
            within,
            Role::Condition,
        );
        if let Some(outer) = self.model.cfg[id].parent {
            self.model.recall(outer, self.model.cfg[id].header, Fact::condition(within));
        }
    }

    /// Checks every iteration up to `most`, which the count cannot exceed.
    fn by_unrolling(&mut self, id: LoopId, exits: &[EdgeId], limit: Term, premise: Term, most: &Int) -> bool {
        let (header, is_free) = (self.model.cfg[id].header, !self.model.loops[&id].free.is_empty());
        let is_invariant = self.model.terms.age(premise) < self.model.age(header);
        let most = most.to_u64().filter(|&most| most <= UNROLLED && is_free && is_invariant);
        let Some(unrolled) = most.and_then(|most| self.model.unroll(id, exits, most + 1)) else {
            return false;
        };
        let (terms, mut steps) = (&mut self.model.terms, Vec::new());
        let entered = terms.all([premise, unrolled.start]);
        let (mut previous, mut reached) = (entered, entered);
        for (at, [back, exit]) in unrolled.iterations.into_iter().enumerate() {
            let at = terms.constant(at);
            let (short, due) = (terms.less(at, limit), terms.at_most(limit, at));
            let sound = [terms.implies(back, short), terms.implies(exit, due)];
            let (sound, within) = (terms.all(sound), terms.at_most(at, limit));
            // The backedge just before is mostly enough, and is much less for the solver than all the earlier ones.
            steps.push([previous, reached].map(|known| {
                let given = terms.all([known, within]);
                terms.implies(given, sound)
            }));
            (previous, reached) = (terms.all([entered, back]), terms.all([reached, back]));
        }
        let entry = Context { spots: [Spot::entry(header)][..].into(), extra: Vec::new() };
        let Prover { model, solver, .. } = self;
        let is_easy = |&[brief, full]: &[Term; 2]| {
            let cheap = [(brief, Theory::Coarse), (full, Theory::Coarse), (brief, Theory::Linear)];
            cheap.into_iter().any(|(goal, theory)| solver.follows(model, &entry, goal, theory))
                || solver.prove(model, &entry, full, Effort::Firm, None).is_ok()
        };
        // Shifts are plain to bit-vectors, which take all the steps from the first hard one at once.
        let hard: Vec<Term> = steps.into_iter().skip_while(is_easy).map(|[_, full]| full).collect();
        let hard = model.terms.all(hard);
        solver.follows(model, &entry, hard, Theory::Vectors)
    }
}
