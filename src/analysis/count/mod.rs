//! Backedge-taken counts.
//!
//! Each test that every iteration passes is solved on its own. `c` is its count if, whenever the test runs, the
//! iteration number is at most `c`, and the test ends the loop just if they are equal. The loop's count is the least.

mod constant;
mod equation;
mod forms;
mod geometric;
mod induction;
mod inequality;
mod maximum;
mod motion;
mod piecewise;
mod reindex;
mod slice;
mod solver;

pub(super) use slice::Slice;
pub(super) use solver::{Count, Solved};

use super::evolution::{Evolution, Parameters, Scope, Site, Test};
use crate::ir::{EdgeId, Effects, LoopId, Terminator};
use crate::limits::Limit;
use crate::logic::{Cond, Context, Poly};
use crate::num::Int;
use crate::num::Sign::Unsigned;
use crate::term::Term;
use solver::{Ending, Solver};

/// What is known of one loop as a whole.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub exits: Vec<Exit>,
    pub exact: Option<Term>,
    /// The count under assumptions, if there is no exact one.
    pub predicated: Option<(Term, Vec<Cond>)>,
    pub symbolic_max: Option<Term>,
    pub constant_max: Option<Int>,
    /// What holds at the start of every iteration.
    pub lemmas: Vec<Cond>,
}

#[derive(Debug)]
pub(crate) struct Exit {
    pub edge: EdgeId,
    /// Every iteration that takes a backedge has passed its test.
    pub is_regular: bool,
    /// No defined run takes it.
    pub is_dead: bool,
    pub count: Option<Solved>,
}

impl Exit {
    pub(crate) fn exact(&self) -> Option<Term> {
        self.count.as_ref()?.exact()
    }
}

/// One of the conditions that must all hold for an exit not to be taken.
struct Part {
    place: Place,
    context: Context,
    stay: Test,
    solved: Option<Solved>,
}

/// Where to find a [`Part`] in any scope.
#[derive(Clone, Copy)]
struct Place {
    parent: Scope,
    of: LoopId,
    edge: EdgeId,
    index: usize,
    ending: Ending,
}

impl Evolution<'_> {
    pub(super) fn summarise(&mut self, parent: Scope, of: LoopId) -> Summary {
        let (cfg, scope) = (self.cfg, self.open(parent, of, Parameters::Evolved));
        let (entry, last) = (self.entry_context(parent, of), self.last_common_block(of));
        let exit = |edge: EdgeId| {
            let is_regular = cfg.loop_of(edge.from) == Some(of) && cfg.dominates(edge.from, last);
            Exit { edge, is_regular, is_dead: self.leads_nowhere(edge), count: None }
        };
        let mut summary =
            Summary { exits: cfg.exits(of).into_iter().map(exit).collect(), ..Summary::default() };
        let is_sole = summary.exits.iter().filter(|exit| !exit.is_dead).count() == 1;
        let latch = self.latch_context(scope, of);

        let mut parts: Vec<Vec<Part>> = Vec::new();
        for exit in &summary.exits {
            let tests = self.stay_tests(scope, of, exit.edge);
            let ending = if is_sole && !exit.is_dead && tests.len() == 1 {
                self.ending(of)
            } else {
                Ending::default()
            };
            let each = tests.into_iter().enumerate().map(|(index, (context, stay))| {
                let place = Place { parent, of, edge: exit.edge, index, ending };
                let mut part = Part { place, context, stay, solved: None };
                if exit.is_regular {
                    let mut solver = Solver::new(&mut self.prover, of.into(), entry, latch, ending);
                    part.solved = solver.solve(context, &part.stay);
                    summary.lemmas.append(&mut solver.lemmas);
                    part.solved =
                        Solved::better(part.solved.take(), || self.solve_by_instructions(place, &part.stay));
                }
                part
            });
            parts.push(each.collect());
        }

        let exact =
            parts.iter().flatten().filter_map(|part| part.solved.as_ref().filter(|solved| solved.is_exact()));
        let known: Vec<Count> = exact.map(|solved| solved.count).collect();
        summary.symbolic_max =
            self.least(entry, &known).or_else(|| known.iter().find_map(|count| count.term()));
        let (iteration, bound) = (
            Poly::iteration(of.into()),
            summary.symbolic_max.map(|max| Poly::read(&self.prover.terms, Unsigned, max)),
        );
        let at_header: Vec<Cond> = summary
            .lemmas
            .iter()
            .cloned()
            .chain(bound.iter().map(|bound| Cond::at_most(&iteration, bound)))
            .collect();
        let latch = self
            .prover
            .facts
            .add_all(latch, summary.lemmas.iter().chain(&bound.map(|bound| Cond::below(&iteration, &bound))));
        if summary.symbolic_max.is_some() || parts.iter().flatten().any(|part| part.solved.is_some()) {
            self.reconsider(&mut parts, &summary.exits, [entry, latch], &at_header);
        }
        let ahead = parts.iter().flatten().next().map_or(Vec::new(), |part| self.next_iteration(part));
        self.combine(parent, entry, &mut summary, parts);
        if parent == Scope::WHOLE {
            let latch = self.prover.facts.add_all(latch, &ahead);
            summary.constant_max = self.constant_max(scope, of, latch, &summary);
            self.publish(of, &summary);
        }
        summary
    }

    /// The conditions under which an exit is not taken, each with the facts where it is tested.
    fn stay_tests(&mut self, scope: Scope, of: LoopId, edge: EdgeId) -> Vec<(Context, Test)> {
        let is_own = self.cfg.loop_of(edge.from) == Some(of);
        let Some(leave) = is_own.then(|| self.edge_test(scope, edge, Site::at(edge.from))).flatten() else {
            return Vec::new();
        };
        let mut tests: Vec<(Context, Test)> = Vec::new();
        for stay in leave.negated().conjuncts() {
            let context = match tests.last() {
                Some((context, earlier)) => self.prover.facts.add(*context, earlier.when(true)),
                None => self.context_after(scope, edge.from),
            };
            tests.push((context, stay));
        }
        tests
    }

    fn stay_test(&mut self, scope: Scope, place: Place) -> Option<(Context, Test)> {
        self.stay_tests(scope, place.of, place.edge).into_iter().nth(place.index)
    }

    /// The methods that look at the instructions, for a test that depends on the header's parameters alone.
    fn solve_by_instructions(&mut self, place: Place, stay: &Test) -> Option<Solved> {
        let slice = self.closed_slice(place.of, stay.sources())?;
        let found = Solved::better(self.unroll(place, &slice), || self.geometric(place, &slice, stay));
        found.or_else(|| self.reindex(place, &slice, stay))
    }

    /// What the other tests show may prove that a test never fails, or discharge its assumptions.
    fn reconsider(
        &mut self,
        parts: &mut [Vec<Part>],
        exits: &[Exit],
        [entry, latch]: [Context; 2],
        at_header: &[Cond],
    ) {
        if parts.iter().map(Vec::len).sum::<usize>() < 2 {
            return;
        }
        let live = parts.iter_mut().zip(exits).filter(|(_, exit)| !exit.is_dead).flat_map(|(parts, _)| parts);
        for part in live.filter(|part| !part.solved.as_ref().is_some_and(Solved::is_exact)) {
            let context = self.prover.facts.add_all(part.context, at_header);
            if self.prover.excludes(context, &part.stay.when(false)) {
                part.solved = Some(Solved::never(&mut self.prover.terms));
            } else if part.solved.is_none() {
                return;
            } else if !at_header.is_empty() {
                let mut solver =
                    Solver::new(&mut self.prover, part.place.of.into(), entry, latch, part.place.ending);
                part.solved = Solved::better(part.solved.take(), || solver.solve(context, &part.stay));
            }
        }
    }

    fn combine(&mut self, parent: Scope, entry: Context, summary: &mut Summary, parts: Vec<Vec<Part>>) {
        for (exit, parts) in summary.exits.iter_mut().zip(parts) {
            let solved: Option<Vec<Solved>> = parts.into_iter().map(|part| part.solved).collect();
            exit.count = solved.and_then(|solved| Solved::sequence(&mut self.prover, entry, solved));
            exit.is_dead |= exit.count.as_ref().is_some_and(|solved| solved.is_never(&self.prover.terms));
        }
        let live: Option<Vec<Solved>> =
            summary.exits.iter().filter(|exit| !exit.is_dead).map(|exit| exit.count.clone()).collect();
        let Some(live) = live else { return };
        if live.is_empty() {
            // No defined run leaves the loop, so any bound is its count.
            summary.exact = summary.symbolic_max;
        }
        let Some(Solved { count: Count::At(count), mut assumptions }) =
            Solved::sequence(&mut self.prover, entry, live)
        else {
            return;
        };
        if !self.is_printable(count) {
            return;
        }
        assumptions.retain(|cond| parent != Scope::WHOLE || !self.proves_by_edges(entry, cond));
        match self.presentable(entry, assumptions) {
            Some(none) if none.is_empty() => {
                (summary.exact, summary.symbolic_max) = (Some(count), Some(count))
            }
            assumptions => summary.predicated = assumptions.map(|assumptions| (count, assumptions)),
        }
    }

    /// The least set of conditions that says the same on entry and is safe to evaluate there, unless they cannot hold.
    pub(super) fn presentable(&mut self, entry: Context, conds: Vec<Cond>) -> Option<Vec<Cond>> {
        let conds = self.prover.minimise(entry, conds);
        if !conds.is_empty() && self.prover.excludes(entry, &Cond::All(conds.clone())) {
            return None;
        }
        let shield = |cond: Cond| {
            cond.map(&mut |poly| self.prover.map_terms(poly, |prover, term| prover.shielded(entry, term)))
        };
        Some(conds.into_iter().map(shield).collect())
    }

    fn least(&mut self, entry: Context, counts: &[Count]) -> Option<Term> {
        let solved = counts.iter().map(|&count| Solved { count, assumptions: Vec::new() }).collect();
        Solved::sequence(&mut self.prover, entry, solved)?.exact().filter(|&least| self.is_printable(least))
    }

    fn is_printable(&self, count: Term) -> bool {
        let (terms, meter) = (&self.prover.terms, &self.prover.meter);
        meter.allows(Limit::TermSize, terms.size(count)) && meter.allows(Limit::TermDepth, terms.depth(count))
    }

    /// Tells the provers the loop's maxima.
    fn publish(&mut self, of: LoopId, summary: &Summary) {
        let mut inner = of;
        while let Some(outer) = self.cfg[inner].parent.filter(|&outer| self.around_published.insert(outer)) {
            inner = outer;
        }
        if let Some(max) = &summary.constant_max {
            self.prover.terms.nest.bound(of.into(), max.clone());
        }
        let symbolic = summary.symbolic_max.map(|max| Poly::read(&self.prover.terms, Unsigned, max));
        if let Some(count) = symbolic.or_else(|| summary.constant_max.clone().map(Poly::number)) {
            self.prover.facts.set_count(of.into(), count);
        }
    }

    /// Whether taking the edge is certain to be undefined behaviour.
    fn leads_nowhere(&self, edge: EdgeId) -> bool {
        let target = &self.function[self.function.edge(edge).target];
        matches!(target.terminator, Terminator::Unreachable)
            && !target.instructions.iter().any(|&value| self.function[value].op.effects().may_stop())
    }

    /// What follows from a test's being the loop's only way out.
    fn ending(&self, of: LoopId) -> Ending {
        let (function, cfg) = (self.function, self.cfg);
        let effects = self.effects.get_or_init(|| {
            let mut all = vec![Effects::default(); cfg.loops().len()];
            for id in cfg.loops().rev() {
                let own = cfg.own_blocks(id).iter().flat_map(|&block| &function[block].instructions);
                let each = own
                    .map(|&value| function[value].op.effects())
                    .chain(cfg[id].children.iter().map(|child| all[child.index()]));
                all[id.index()] = each.fold(Effects::default(), |a, b| Effects {
                    may_not_return: a.may_not_return || b.may_not_return,
                    may_unwind: a.may_unwind || b.may_unwind,
                    progress: a.progress || b.progress,
                    writes: a.writes || b.writes,
                });
            }
            all
        })[of.index()];
        let must_end = function.will_return || cfg[of].must_progress && !effects.progress;
        Ending {
            is_finite: must_end && !effects.may_stop(),
            is_uninterrupted: !effects.may_stop() && cfg[of].children.is_empty() && !cfg[of].has_irreducible,
        }
    }
}
