//! Backedge-taken counts.
//!
//! Each test that every iteration passes is solved on its own, and the loop's count is the least. The methods in
//! `methods.rs` propose a test's count, and `check.rs` alone accepts it.

mod check;
mod constant;
mod equation;
mod geometric;
mod inequality;
mod invariant;
mod maximum;
mod methods;
mod motion;
mod no_wrap;
mod paths;
mod piecewise;
mod prospect;
mod ranking;
mod reindex;
mod relate;
mod restate;
mod scan;
mod solver;
mod transition;

pub(crate) use prospect::may_have_count;

use super::facts::{Test, proves_by_edges};
use super::summary::{Count, Exit, Summary};
use super::values::{Choice, Parameters, Place, Site, Unbounded, Values, View};
use crate::ir::{EdgeId, Function, LoopId, Op, Value};
use crate::limits::Limit;
use crate::limits::fixed::analysis::{LARGEST_SLICE, MOST_EXIT_LEVELS};
use crate::logic::{Cond, Context, Poly, Prover};
use crate::num::Sign::Unsigned;
use crate::term::Term;
use check::Accepted;
use maximum::Counted;
use relate::Known;
use solver::{Solver, Termination};
use std::ops::Range;

/// Counts one loop inside the view `parent`.
struct Counter<'a, 'f> {
    values: &'a mut Values<'f>,
    parent: View,
    of: LoopId,
    entry: Context,
    /// The views of the paths that have been followed.
    path_views: Vec<(Vec<Choice>, View)>,
}

/// One of the conditions that must all hold for an exit not to be taken.
struct ExitTest {
    id: TestId,
    /// The facts where it runs.
    context: Context,
    stay: Test,
    /// By every iteration that takes a backedge.
    is_always_passed: bool,
    count: Option<Accepted>,
}

/// Finds an [`ExitTest`] in any view.
#[derive(Clone, Copy)]
struct TestId {
    edge: EdgeId,
    index: usize,
    termination: Termination,
}

/// The values inside the loop that a test depends on, if their next state depends on them and on invariants alone.
#[derive(Default)]
struct Slice {
    /// Of the loop's header.
    parameters: Vec<Value>,
    instructions: Vec<Value>,
}

/// Works out a loop's counts. In the whole function's view it also gives what its maxima can be found from.
pub(crate) fn count(
    values: &mut Values<'_>,
    parent: View,
    of: LoopId,
) -> (Summary, Option<Box<dyn Unbounded>>) {
    let entry = values.facts(parent, Place::Entry(of));
    let older = values.prover.terms.count();
    let checkpoint = values.prover.checkpoint();
    let mut counter = Counter { values, parent, of, entry, path_views: Vec::new() };
    let (mut summary, mut counted) = counter.counts();
    summary.is_cut_short = counter.values.prover.meter.work.is_spent();
    counted.terms = older..counter.values.prover.terms.count();
    counter.forget_path_ranges(counted.terms.clone());
    if parent != View::WHOLE {
        return (summary, None);
    }
    counted.path_views = counter.path_views;
    values.prover.redraw_since(checkpoint);
    (summary, Some(Box::new(counted)))
}

/// The loop's exits, with what the instructions alone say of them.
fn exits(function: &Function, of: LoopId) -> Vec<Exit> {
    let cfg = function.cfg();
    let last = cfg.latch_dominator(of);
    let exit = |edge: EdgeId| {
        let is_far =
            cfg.loop_of(edge.from).is_some_and(|own| cfg[own].depth > cfg[of].depth + MOST_EXIT_LEVELS);
        let dominates_latch =
            !is_far && cfg.dominates(edge.from, last) && is_once_per_iteration(function, of, edge);
        let is_dead = !is_far && function.leads_nowhere(function.edge(edge).target);
        Exit { edge, dominates_latch, is_far, is_dead, count: None }
    };
    cfg.exits_within(of, MOST_EXIT_LEVELS).into_iter().map(exit).collect()
}

/// Whether an exit's test comes out the same each time that one iteration runs it. In an inner loop, it does if it is
/// computed there by arithmetic alone, from values that are the same throughout.
fn is_once_per_iteration(function: &Function, of: LoopId, edge: EdgeId) -> bool {
    let Some(inner) = inner_loop(function, of, edge) else { return true };
    let cfg = function.cfg();
    let tested = function[edge.from].terminator.operand();
    let mut traced = 0;
    let mut is_fixed = true;
    function.trace(tested, |value, block| {
        traced += 1;
        is_fixed &= !cfg.contains(inner, block)
            || traced <= LARGEST_SLICE
                && matches!(
                    function[value].op,
                    Op::Binary(..) | Op::Compare(..) | Op::Cast(..) | Op::Select(_) | Op::Address(_)
                );
        is_fixed && cfg.contains(inner, block)
    });
    is_fixed && tested.is_some()
}

/// The outermost of the loops inside `of` that an edge starts in.
fn inner_loop(function: &Function, of: LoopId, edge: EdgeId) -> Option<LoopId> {
    function.cfg().loops_around(edge.from).take_while(|&inner| inner != of).last()
}

fn is_small(prover: &Prover, count: Term) -> bool {
    prover.meter.allows(Limit::TermSize, prover.terms.size(count))
        && prover.meter.allows(Limit::TermDepth, prover.terms.depth(count))
}

impl Counter<'_, '_> {
    fn counts(&mut self) -> (Summary, Counted) {
        let (cfg, of, view) = (self.values.cfg, self.of, self.open(Parameters::Recurrences));
        let mut summary = Summary { exits: exits(self.values.function, of), ..Summary::default() };
        let (is_sole, mut latch) =
            (summary.live_exits().count() == 1, self.values.facts(view, Place::Latch(of)));

        let mut tests: Vec<Vec<ExitTest>> = Vec::new();
        for exit in &summary.exits {
            let is_own = cfg.loop_of(exit.edge.from) == Some(of);
            let stays =
                if is_own || exit.dominates_latch { self.stay_tests(view, exit.edge) } else { Vec::new() };
            for (_, stay) in stays.iter().filter(|_| !is_own) {
                latch = self.values.prover.facts.add(latch, stay.when(true));
            }
            let is_only = is_sole && !exit.is_dead && stays.len() == 1;
            let termination = if is_only { self.termination() } else { Termination::default() };
            let each = stays.into_iter().enumerate().map(|(index, (context, stay))| {
                let id = TestId { edge: exit.edge, index, termination };
                let count = exit.dominates_latch.then(|| {
                    let mut solver = self.solver(latch, termination);
                    let count = solver.solve(context, &stay);
                    summary.invariants.append(&mut solver.invariants);
                    Accepted::plainer(count, || self.by_instructions(id, &stay))
                });
                ExitTest { id, context, stay, is_always_passed: exit.dominates_latch, count: count.flatten() }
            });
            tests.push(each.collect());
        }

        let counts = tests.iter().flatten().filter_map(|test| test.count.clone());
        let exact: Vec<Accepted> = counts.filter(Accepted::is_exact).collect();
        let first = exact.iter().find_map(Accepted::exact);
        summary.symbolic_max = self.least(exact).and_then(|least| least.exact()).or(first);
        let (iteration, prover) = (Poly::iteration(of.into()), &mut self.values.prover);
        let bound = summary.symbolic_max.map(|max| Poly::read(&prover.terms, Unsigned, max));
        let mut at_header = summary.invariants.clone();
        at_header.extend(bound.iter().map(|bound| Cond::at_most(&iteration, bound)));
        let before_last = bound.map(|bound| Cond::below(&iteration, &bound));
        let at_latch: Vec<Cond> = summary.invariants.iter().cloned().chain(before_last).collect();
        let latch = prover.facts.add_all(latch, &at_latch);
        let related = match self.parent {
            View::WHOLE => self.relate(
                view,
                Known {
                    summary: &mut summary,
                    tests: &mut tests,
                    at_header: &mut at_header,
                    at_latch: &at_latch,
                },
            ),
            _ => None,
        };
        if tests.iter().flatten().count() > 1 && tests.iter().flatten().any(|test| test.count.is_some()) {
            let live = tests.iter_mut().zip(&summary.exits).filter(|(_, exit)| !exit.is_dead);
            self.reconsider(live.flat_map(|(tests, _)| tests), latch, &at_header, summary.symbolic_max);
        }
        self.combine(&mut summary, &tests);
        let counted = Counted {
            of,
            view,
            entry: self.entry,
            latch,
            at_latch,
            tests,
            related,
            path_views: Vec::new(),
            terms: 0..0,
        };
        (summary, counted)
    }

    /// Paths make terms of the loop's variables before those have been given their ranges.
    fn forget_path_ranges(&mut self, made: Range<usize>) {
        if !self.path_views.is_empty() {
            self.values.prover.terms.forget_ranges(made, self.of.into());
        }
    }

    fn inner_loop(&self, edge: EdgeId) -> Option<LoopId> {
        inner_loop(self.values.function, self.of, edge)
    }

    fn open(&mut self, parameters: Parameters) -> View {
        self.values.open(self.parent, self.of, parameters)
    }

    fn solver(&mut self, latch: Context, termination: Termination) -> Solver<'_> {
        let (prover, of, entry) = (&mut self.values.prover, self.of.into(), self.entry);
        Solver { prover, of, entry, latch, termination, invariants: Vec::new(), depth: 0 }
    }

    /// The conditions under which an exit is not taken, each with the facts where it is tested.
    fn stay_tests(&mut self, view: View, edge: EdgeId) -> Vec<(Context, Test)> {
        let (inner, leave) =
            (self.inner_loop(edge), Test::of_edge(self.values, view, edge, Site::at(edge.from)));
        let terms = &self.values.prover.terms;
        let leave =
            leave.filter(|leave| inner.is_none_or(|it| leave.when(true).is_invariant(terms, it.into())));
        let mut tests: Vec<(Context, Test)> = Vec::new();
        for stay in leave.into_iter().flat_map(|leave| leave.negated().conjuncts()) {
            let context = match tests.last() {
                Some((context, earlier)) => self.values.prover.facts.add(*context, earlier.when(true)),
                None => self.values.facts(view, inner.map_or(Place::End(edge.from), Place::Arrival)),
            };
            tests.push((context, stay));
        }
        tests
    }

    fn stay_test(&mut self, view: View, id: TestId) -> Option<(Context, Test)> {
        self.stay_tests(view, id.edge).into_iter().nth(id.index)
    }

    fn by_instructions(&mut self, id: TestId, stay: &Test) -> Option<Accepted> {
        let slice = self.slice(stay)?;
        methods::best(methods::BY_INSTRUCTIONS, |method| method(self, id, &slice, stay))
    }

    fn slice(&self, stay: &Test) -> Option<Slice> {
        let (function, cfg) = (self.values.function, self.values.cfg);
        let (mut slice, mut is_closed) = (Slice::default(), true);
        function.trace(stay.sources(), |value, block| {
            if !cfg.contains(self.of, block) {
                return false;
            }
            let is_state = function.is_parameter_of(value, cfg[self.of].header);
            if is_state { &mut slice.parameters } else { &mut slice.instructions }.push(value);
            is_closed &= !function.is_input(value)
                && slice.parameters.len() + slice.instructions.len() <= LARGEST_SLICE;
            is_closed
        });
        (is_closed && !slice.parameters.is_empty()).then_some(slice)
    }

    /// What the other tests show may prove that a test never fails, or discharge its assumptions.
    fn reconsider<'t>(
        &mut self,
        tests: impl Iterator<Item = &'t mut ExitTest>,
        latch: Context,
        at_header: &[Cond],
        bound: Option<Term>,
    ) {
        for test in tests.filter(|test| !test.count.as_ref().is_some_and(Accepted::is_exact)) {
            let mut solver = self.solver(latch, test.id.termination);
            let context = solver.prover.facts.add_all(test.context, at_header);
            if solver.prover.excludes(context, &test.stay.when(false)) {
                test.count = solver.never();
            } else if test.count.is_none() {
                return;
            } else if !at_header.is_empty() {
                test.count = Accepted::better(test.count.take(), || solver.solve(context, &test.stay));
                let found = test.count.clone();
                test.count = Accepted::better(test.count.take(), || {
                    solver.taken_over(context, &test.stay, found?, bound?)
                });
            }
        }
    }

    /// Finds each exit's count from those of its tests, and the loop's from those of its exits.
    fn combine(&mut self, summary: &mut Summary, tests: &[Vec<ExitTest>]) {
        let mut live = Vec::new();
        for (exit, tests) in summary.exits.iter_mut().zip(tests) {
            let counts: Option<Vec<Accepted>> = tests.iter().map(|test| test.count.clone()).collect();
            let count =
                counts.and_then(|counts| Accepted::sequence(&mut self.values.prover, self.entry, counts));
            exit.is_dead |= count.as_ref().is_some_and(|count| count.is_never(&self.values.prover.terms));
            exit.count = count.clone().map(Accepted::into_parts);
            live.extend((!exit.is_dead).then_some(count));
        }
        if live.is_empty() {
            // No defined run leaves the loop, so any bound is its count.
            summary.exact = summary.symbolic_max;
        }
        let least = live.into_iter().collect::<Option<_>>().and_then(|live| self.least(live));
        let Some((Count::At(count), mut assumptions)) = least.map(Accepted::into_parts) else { return };
        assumptions
            .retain(|cond| self.parent != View::WHOLE || !proves_by_edges(self.values, self.entry, cond));
        match self.values.prover.checkable(self.entry, assumptions) {
            Some(none) if none.is_empty() => {
                (summary.exact, summary.symbolic_max) = (Some(count), Some(count))
            }
            assumptions => summary.predicated = assumptions.map(|assumptions| (count, assumptions)),
        }
    }

    /// The count of tests that run one after another, unless that is too large to give out.
    fn least(&mut self, counts: Vec<Accepted>) -> Option<Accepted> {
        let prover = &mut self.values.prover;
        let least = Accepted::sequence(prover, self.entry, counts)?;
        least.count().term().is_some_and(|count| is_small(prover, count)).then_some(least)
    }

    /// What follows from a test's being the loop's only way out.
    fn termination(&self) -> Termination {
        let data = &self.values.cfg[self.of];
        let must_end = self.values.function.will_return || data.must_progress && !data.effects.progress;
        Termination {
            is_finite: must_end && !data.effects.may_stop(),
            is_uninterrupted: !data.effects.may_stop() && data.children.is_empty() && !data.has_irreducible,
        }
    }
}
