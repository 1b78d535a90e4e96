//! The induction for each kind of claim.
//!
//! A count `C` is a maximum if no backedge is taken in iteration `C`, and exact if besides no exit is taken earlier.
//! A claim about a value may assume itself in the previous iteration. What is proved becomes a fact for later proofs,
//! and nothing else that was claimed is ever assumed.

use super::claim::{Count, Names, Premise, Property, Statement};
use super::facts::{Context, Fact, Role, Spot};
use super::formula::Term;
use super::lower::{Lowered, Lowering};
use super::model::Model;
use super::solver::{Effort, Solver};
use crate::ir::{EdgeId, LoopId, Op, Value};
use crate::num::{Int, Sign};

/// A loop whose count is at most this is unrolled in full if induction fails.
const UNROLLED: u64 = 128;

/// Why a claim was not proved.
pub(super) struct Failure {
    pub reason: String,
    /// The goals that did not follow, where a search may start.
    pub open: Vec<(Context, Term)>,
    /// The innermost loop around them.
    pub within: Option<LoopId>,
}

impl From<String> for Failure {
    fn from(reason: String) -> Failure {
        Failure { reason, open: Vec::new(), within: None }
    }
}

pub(super) struct Prover<'a, 'f> {
    pub model: Model<'f>,
    pub solver: Solver,
    pub names: &'a Names<'f>,
}

impl Prover<'_, '_> {
    pub(super) fn prove(&mut self, statement: &Statement, effort: Effort) -> Result<(), Failure> {
        match statement {
            Statement::Count(count) => self.count(count, effort),
            &Statement::About(value, ref property) => self.property(value, property, effort),
        }
    }

    /// The count and its premises, in terms of what is known on entry.
    fn lower_count(&mut self, count: &Count) -> Lowered<(Term, Vec<Term>)> {
        let entry = Context { spots: [Spot::entry(count.header)][..].into(), extra: Vec::new() };
        let mut lowering = Lowering::new(&mut self.model, self.names, &entry);
        let limit = lowering.read(&count.expr, Sign::Unsigned)?;
        let premises = count.premises.iter().map(|premise| match premise {
            Premise::Holds(check) => lowering.read(check, Sign::Unsigned).map(|bit| (bit, false)),
            Premise::NoWrap(recurrence, flag) => lowering.keeps(recurrence, *flag).map(|kept| (kept, true)),
        });
        let premises = premises.collect::<Lowered<Vec<_>>>()?;
        let truth = |(term, is_truth)| if is_truth { term } else { self.model.terms.less(Term::ZERO, term) };
        Ok((limit, premises.into_iter().map(truth).collect()))
    }

    fn count(&mut self, count: &Count, effort: Effort) -> Result<(), Failure> {
        let cfg = self.model.cfg;
        let id = cfg.loop_headed_by(count.header).ok_or_else(|| String::from("the block heads no loop"))?;
        let (limit, premises) = self.lower_count(count)?;
        let mut exits = if count.is_exact { self.model.exits(id) } else { Vec::new() };
        exits.retain(|edge| count.exit.is_none_or(|block| block == edge.from));
        let (iteration, known) = (self.model.loops[&id].iteration, self.model.loops[&id].limits.clone());
        let terms = &mut self.model.terms;
        let premise = terms.all(premises);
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
        for (edges, goal) in [(&cfg[id].backedges[..], short), (&exits[..], reached)] {
            let goes_back = goal == short;
            for &edge in edges.iter().filter(|_| !(goes_back && known.contains(&limit))) {
                let mut context = self.model.on(edge);
                context.extra.extend(&assumed);
                context.extra.extend(below.iter().filter(|_| goes_back).map(|&term| Fact::condition(term)));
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
        if failure.open.is_empty() {
            return Ok(());
        }
        if effort == Effort::Full && self.by_unrolling(id, &exits, limit, premise, &most) {
            if premise == Term::TRUE {
                self.limit(id, limit);
            }
            return Ok(());
        }
        Err(failure)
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
        let mut context = Context { spots: [Spot::entry(header)][..].into(), extra: Vec::new() };
        let mut reached = premise;
        unrolled.into_iter().enumerate().all(|(at, [back, exit])| {
            let terms = &mut self.model.terms;
            let at = terms.constant(at);
            let (short, due) = (terms.less(at, limit), terms.at_most(limit, at));
            let sound = [terms.implies(back, short), terms.implies(exit, due)];
            let (sound, within) = (terms.all(sound), terms.at_most(at, limit));
            let given = terms.all([reached, within]);
            context.extra = Fact::split(terms, given, Role::Condition).collect();
            reached = terms.all([reached, back]);
            self.solver.prove(&mut self.model, &context, sound, Effort::Firm, None).is_ok()
        })
    }

    fn property(&mut self, value: Value, property: &Property, effort: Effort) -> Result<(), Failure> {
        let (data, cfg) = (&self.model.function[value], self.model.cfg);
        let spot = Spot { block: data.block.unwrap_or(self.model.function.entry()), position: data.position };
        // No run computes a value in an unreachable block.
        let Some(word) = self.model.words[value.index()] else { return Ok(()) };
        let mut context = self.model.at(spot);
        context.extra.extend(Fact::split(&self.model.terms, word.defined, Role::Condition));
        let mut lowering = Lowering::new(&mut self.model, self.names, &context);
        let goal = match property {
            Property::Equals(expr) => {
                let claimed = lowering.word(expr)?;
                self.model.terms.same(word, claimed)
            }
            Property::Keeps(expr, flag) => lowering.keeps(expr, *flag)?,
            Property::Within(start, end) => self.model.terms.within(word, start, end),
        };
        if self.model.facts.knows(&self.model.terms, &context, goal) {
            return Ok(());
        }
        let (within, claim) = (cfg.loop_of(spot.block), self.model.terms.implies(word.defined, goal));
        let is_free = matches!(data.op, Op::Parameter(_)) && self.model.terms.node(word.bits).is_variable();
        let fact =
            Fact { term: claim, role: if is_free { Role::Defines(word.bits) } else { Role::Condition } };
        if let Some(id) = within.filter(|&id| self.model.is_in_every_iteration(id, spot.block))
            && self.model.terms.variables(goal).iter().any(|it| self.model.is_carried(id, *it))
        {
            context.extra.push(self.model.in_previous(id, fact));
        }
        let mut result = self.solver.prove(&mut self.model, &context, goal, effort, None);
        if result.is_err()
            && effort > Effort::Light
            && let Some(ending) = within.and_then(|id| self.model.ending(id))
        {
            let mut foreseen = context.clone();
            foreseen.extra.extend(ending.facts);
            result =
                result.or_else(|_| self.solver.prove(&mut self.model, &foreseen, goal, Effort::Firm, None));
        }
        result.map_err(|reason| Failure { reason, open: vec![(context, goal)], within })?;
        if matches!(data.op, Op::Parameter(_)) {
            self.model.learn(spot, fact);
        }
        Ok(())
    }
}
