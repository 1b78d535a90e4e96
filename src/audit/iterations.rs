//! What other iterations of a loop tell about this one.
//!
//! Each earlier iteration took a backedge, and a loop that cannot be left any other way either takes an exit later or
//! takes backedges for ever. A fact moves to another iteration by taking new variables for all that the loop defines.

use super::facts::{Fact, Role, Spot};
use super::formula::{Bounds, Node, Substitution, Term};
use super::model::Model;
use super::word::Word;
use crate::ir::{Block, EdgeId, LoopId, Op, Value};
use crate::limits::fixed::audit::{CARRIED_EDGES, CARRIED_FACTS};
use crate::num::{Int, Sign};

/// The first iterations of a loop.
pub(super) struct Unrolled {
    /// What holds on entry.
    pub start: Term,
    /// For each, given that it is reached, a necessary condition for it to take a backedge, and one for it to leave.
    pub iterations: Vec<[Term; 2]>,
}

/// How a loop ends.
pub(super) struct Ending {
    pub facts: Vec<Fact>,
    /// Whether it takes an exit.
    pub leaves: Term,
}

impl Model<'_> {
    fn loop_age(&self, id: LoopId) -> usize {
        self.age(self.cfg[id].header)
    }

    fn moving_to(&self, id: LoopId, iteration: Term) -> Substitution {
        let mut substitution = Substitution::new(self.loop_age(id));
        substitution.set(self.loops[&id].iteration, iteration);
        substitution
    }

    /// The facts of an iteration that ends by one of `edges`, and for each edge whether it is that one.
    fn ending_by(&mut self, id: LoopId, edges: &[EdgeId]) -> (Vec<Fact>, Vec<Term>) {
        let (header, age) = (self.cfg[id].header, self.loop_age(id));
        if let [edge] = *edges {
            return (self.along(edge, header, true, CARRIED_FACTS), vec![Term::TRUE]);
        }
        let selectors: Vec<Term> = edges.iter().map(|_| self.terms.boolean(age)).collect();
        let mut facts = vec![Fact::condition(self.terms.any(selectors.clone()))];
        if edges.len() <= CARRIED_EDGES {
            let ways: Vec<_> =
                edges.iter().map(|&edge| self.along(edge, header, true, CARRIED_FACTS / 2)).collect();
            for (way, &selector) in ways.iter().zip(&selectors) {
                for fact in way {
                    let is_shared = ways.iter().all(|other| other.iter().any(|it| it.term == fact.term));
                    let term = if is_shared { fact.term } else { self.terms.implies(selector, fact.term) };
                    facts.push(Fact { term, ..*fact });
                }
            }
        }
        (facts, selectors)
    }

    /// The fact in another iteration, if `guard` says that there is one.
    fn moved(&mut self, fact: Fact, substitution: &mut Substitution, guard: Term) -> Fact {
        let term = substitution.apply(&mut self.terms, fact.term);
        let role = match fact.role {
            Role::Defines(owner) => Role::Defines(substitution.apply(&mut self.terms, owner)),
            role => role,
        };
        Fact { term: self.terms.implies(guard, term), role }
    }

    /// The fact in the iteration before, unless this is the first.
    pub(super) fn in_previous(&mut self, id: LoopId, fact: Fact) -> Fact {
        let later = self.terms.less(Term::ZERO, self.loops[&id].iteration);
        self.with_previous(id, |model, previous| model.moved(fact, previous, later))
    }

    fn with_previous<T>(&mut self, id: LoopId, act: impl FnOnce(&mut Self, &mut Substitution) -> T) -> T {
        let mut previous = Substitution::new(0);
        let swap = |model: &mut Self, other: &mut Substitution| {
            model.loops.entry(id).and_modify(|own| std::mem::swap(&mut own.previous, other));
        };
        swap(self, &mut previous);
        let result = act(self, &mut previous);
        swap(self, &mut previous);
        result
    }

    fn next(&mut self, id: LoopId, parameter: Value, edge: EdgeId) -> Option<Word> {
        let Op::Parameter(index) = self.function[parameter].op else { return None };
        self.operand(self.function.edge(edge).arguments[index], self.loop_age(id))
    }

    /// Adds to the header what the first iteration and the previous one did.
    pub(super) fn recall_earlier_iterations(&mut self, id: LoopId) {
        let (edges, spot) = (&self.cfg[id].backedges, Spot::entry(self.cfg[id].header));
        let (facts, selectors) = self.ending_by(id, edges);
        let later = self.terms.less(Term::ZERO, self.loops[&id].iteration);
        let (mut first, mut recalled) = (self.moving_to(id, Term::ZERO), Vec::new());
        for (parameter, start) in self.loops[&id].free.clone() {
            let Some(word) = self.words[parameter.index()] else { continue };
            let mut cases = Vec::new();
            for (&edge, &selector) in edges.iter().zip(&selectors) {
                let Some(next) = self.next(id, parameter, edge) else { return };
                cases.push(self.with_previous(id, |model, previous| {
                    let next = next.map(|term| previous.apply(&mut model.terms, term));
                    let case = [previous.apply(&mut model.terms, selector), model.terms.receives(word, next)];
                    model.terms.all(case)
                }));
            }
            let (stepped, started) = (self.terms.any(cases), self.terms.receives(word, start));
            let role = Role::Defines(word.bits);
            recalled.push(Fact { term: self.terms.either(later, stepped, started), role });
            recalled.push(self.moved(Fact { term: started, role }, &mut first, later));
        }
        for fact in facts {
            recalled.push(self.in_previous(id, fact));
            recalled.extend((fact.role == Role::Condition).then(|| self.moved(fact, &mut first, later)));
        }
        for fact in recalled {
            self.facts.index(&self.terms, spot, fact);
        }
    }

    /// Records something proved at a spot.
    pub(super) fn learn(&mut self, spot: Spot, fact: Fact) {
        self.facts.add(&self.terms, spot, fact.term, fact.role);
        if let Some(id) = self.cfg.loop_of(spot.block) {
            self.recall(id, spot.block, fact);
        }
    }

    /// Adds to the header that a fact of `block` held in the previous iteration, if that had to pass the block.
    pub(super) fn recall(&mut self, id: LoopId, block: Block, fact: Fact) {
        if self.is_in_every_iteration(id, block) {
            let earlier = self.in_previous(id, fact);
            self.facts.index(&self.terms, Spot::entry(self.cfg[id].header), earlier);
        }
    }

    /// Whether a variable gets its value in the loop's header.
    pub(super) fn is_carried(&self, id: LoopId, variable: Term) -> bool {
        self.terms.age(variable) == self.loop_age(id)
    }

    pub(super) fn is_in_every_iteration(&self, id: LoopId, block: Block) -> bool {
        self.cfg[id].backedges.iter().all(|edge| self.cfg.dominates(block, edge.from))
    }

    /// What the counts that are proved say of an iteration that takes `exit`, or else a backedge. Those with premises
    /// are of use only to a claim that has some too.
    pub(super) fn counted(&mut self, id: LoopId, exit: Option<EdgeId>, has_premises: bool) -> Vec<Fact> {
        let (own, terms) = (&self.loops[&id], &mut self.terms);
        let facts = own.counts.iter().filter(|count| has_premises || count.premise == Term::TRUE).filter_map(
            |count| {
                let said = match exit {
                    Some(edge) => {
                        count.exits.contains(&edge).then(|| terms.equal(own.iteration, count.limit))?
                    }
                    None => terms.less(own.iteration, count.limit),
                };
                Some(Fact::condition(terms.implies(count.premise, said)))
            },
        );
        facts.collect()
    }

    /// The exits that a defined run can take.
    pub(super) fn exits(&self, id: LoopId) -> Vec<EdgeId> {
        let mut exits = self.cfg.exits(id);
        exits.retain(|&edge| !self.is_doomed(self.function.edge(edge).target));
        exits
    }

    /// What follows the current iteration, unless the run may end or hang within one.
    pub(super) fn ending(&mut self, id: LoopId) -> Option<Ending> {
        let (function, cfg) = (self.function, self.cfg);
        let ops = || {
            cfg.blocks(id).iter().flat_map(|&block| &function[block].instructions).map(|&it| &function[it].op)
        };
        let may_stop = |op: &Op| match op {
            Op::Call(call) if function.will_return => call.effects.may_unwind,
            _ => op.effects().may_stop(),
        };
        let must_progress =
            std::iter::successors(Some(id), |&id| cfg[id].parent).any(|id| cfg[id].must_progress);
        let must_end = function.will_return || must_progress && !ops().any(|op| op.effects().progress);
        let mut inner = cfg.loops().filter(|&inner| inner != id && cfg.contains_loop(id, inner));
        let may_hang = cfg[id].has_irreducible || inner.any(|inner| self.loops[&inner].limits.is_empty());
        if ops().any(may_stop) || may_hang && !must_end {
            return None;
        }
        let (age, iteration) = (self.loop_age(id), self.loops[&id].iteration);
        let leaves = if must_end { Term::TRUE } else { self.terms.boolean(age) };
        let last = self.terms.integer(Bounds::natural(), age);
        // Any iteration would do for a loop that never ends. By this one every counter has wrapped.
        let widths = function[cfg[id].header].parameters.iter().filter_map(|&value| function.width(value));
        let far = self.terms.constant(Int::pow2(widths.map(|width| width.bits()).max().unwrap_or(0) + 1));
        let (stays, before) = (self.terms.not(leaves), self.terms.offset(last, -1));
        let goes_on = self.terms.less(iteration, last);
        let goes_on = self.terms.all([leaves, goes_on]);
        let (exit, back) = (self.ending_by(id, &self.exits(id)).0, self.ending_by(id, &cfg[id].backedges).0);
        let mut facts = vec![Fact::condition(self.terms.at_most(iteration, last))];
        for (known, at, guard) in [(&exit, last, leaves), (&back, before, goes_on), (&back, far, stays)] {
            let mut substitution = self.moving_to(id, at);
            facts.extend(known.iter().map(|&fact| self.moved(fact, &mut substitution, guard)));
        }
        Some(Ending { facts, leaves })
    }

    /// The first iterations, of which those that leave do so by one of `exits`.
    pub(super) fn unroll(&mut self, id: LoopId, exits: &[EdgeId], iterations: u64) -> Option<Unrolled> {
        let ways = [&self.cfg[id].backedges[..], exits].map(|edges| {
            let facts = self.ending_by(id, edges).0;
            self.terms.all(facts.iter().filter(|fact| fact.role != Role::Safety).map(|fact| fact.term))
        });
        // A start that is a sum or a wrap gets a variable, or it would be multiplied out in each later value.
        let (mut state, mut starts, age) = (self.loops[&id].free.clone(), Vec::new(), self.loop_age(id) - 1);
        for (_, start) in &mut state {
            let reading = self.terms.read(*start, Sign::Unsigned);
            if self.terms.as_constant(reading).is_none()
                && matches!(self.terms.node(reading), Node::Sum(..) | Node::Wrap(..))
            {
                let bits = self.terms.integer(Bounds::of_type(start.width, Sign::Unsigned), age);
                let named = Word::new(start.width, bits, start.defined);
                starts.push(self.terms.receives(named, std::mem::replace(start, named)));
            }
        }
        let iteration = |at| {
            let mut substitution = self.step(id, at, &mut state)?;
            Some(ways.map(|way| substitution.apply(&mut self.terms, way)))
        };
        let iterations = (0..iterations).map(iteration).collect::<Option<_>>()?;
        Some(Unrolled { start: self.terms.all(starts), iterations })
    }

    /// What the parameters that have no closed form are if the present iteration is this one.
    pub(super) fn parameters_in(&mut self, id: LoopId, iteration: u64) -> Option<Vec<Fact>> {
        let mut state = self.loops[&id].free.clone();
        (0..iteration).try_for_each(|at| self.step(id, at, &mut state).map(drop))?;
        let fact = |(parameter, word): (Value, Word)| {
            let own = self.words[parameter.index()]?;
            Some(Fact { term: self.terms.receives(own, word), role: Role::Defines(own.bits) })
        };
        state.into_iter().map(fact).collect()
    }

    /// Takes `state`, those parameters in iteration `at`, to the next one. The result moves a term to iteration `at`.
    fn step(&mut self, id: LoopId, at: u64, state: &mut [(Value, Word)]) -> Option<Substitution> {
        let [latch] = self.cfg[id].backedges[..] else { return None };
        let at = self.terms.constant(at);
        let mut substitution = self.moving_to(id, at);
        for &(parameter, word) in &*state {
            let (own, ty) = (self.words[parameter.index()]?, self.function[parameter].ty);
            substitution
                .set(own.bits, self.terms.wrap(word.bits, word.width, super::semantics::natural_sign(ty)));
            substitution.set(own.defined, word.defined);
        }
        for (parameter, word) in state {
            *word = self.next(id, *parameter, latch)?.map(|term| substitution.apply(&mut self.terms, term));
        }
        Some(substitution)
    }
}
