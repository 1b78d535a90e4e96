//! Decides which loops are worth invariants and ranking functions, and puts those to use.

use super::invariant::Hints;
use super::ranking::Ranking;
use super::solver::Termination;
use super::transition::{Irregular, Iterations, Transition};
use super::{Counter, ExitTest};
use crate::analysis::summary::Summary;
use crate::analysis::values::View;
use crate::ir::{EdgeId, Terminator, Value};
use crate::limits::fixed::analysis::{MOST_CHECKS, SCREENED_PATHS};
use crate::logic::{Cond, Leaves, Poly};

/// What is known of the loop so far.
pub(super) struct Known<'a> {
    pub summary: &'a mut Summary,
    pub tests: &'a mut [Vec<ExitTest>],
    pub at_header: &'a mut Vec<Cond>,
    pub at_latch: &'a [Cond],
}

/// The parameters that a measure may be made of.
pub(super) struct Related {
    irregular: Irregular,
    /// The invariants that were sought for the loop's checks, and what they were found from.
    proved: Option<(Hints, Transition, Vec<Cond>)>,
}

impl Counter<'_, '_> {
    /// For tests without a count that read parameters without a recurrence: finds invariants, and the exits that those
    /// rule out. If nothing bounds the loop yet, it gives what [`Counter::rank`] starts from.
    pub(super) fn relate(&mut self, view: View, mut known: Known<'_>) -> Option<Related> {
        if known.summary.symbolic_max.is_some() && known.summary.live_exits().count() == 1 {
            return None;
        }
        let (function, exits) = (self.values.function, &known.summary.exits);
        let is_open = |&index: &usize| {
            let (exit, tests) = (&exits[index], &known.tests[index]);
            !exit.is_dead
                && !exit.is_far
                && (tests.is_empty() || tests.iter().any(|test| test.count.is_none()))
        };
        let tested = |index: usize| Some((index, function[exits[index].edge.from].terminator.operand()?));
        let open: Vec<(usize, Value)> = (0..exits.len()).filter(is_open).filter_map(tested).collect();
        let irregular = self.irregular(view, open.iter().map(|exit| exit.1).collect())?;
        let checks = self.checks(&irregular, &open, &known);
        let mut proved = None;
        if !checks.is_empty() {
            let hints = self.hints(view, &irregular);
            let transition = self.transition(&irregular, Iterations::Started, known.at_latch, |_, _| true)?;
            let invariants = self.invariants(&transition, &hints);
            self.rule_out(&irregular, &invariants, &checks, &mut known);
            proved = Some((hints, transition, invariants));
        }
        known.summary.symbolic_max.is_none().then_some(Related { irregular, proved })
    }

    /// The measures that may bound the loop.
    pub(super) fn rank(&mut self, view: View, related: Related, at_latch: &[Cond]) -> Option<Ranking> {
        let Related { irregular, proved } = related;
        let hints = match proved {
            Some((hints, transition, invariants)) if !self.is_defined_late(&irregular) => {
                return Some(self.ranking(&irregular, &transition, &hints, &invariants));
            }
            Some((hints, ..)) => hints,
            None => self.hints(view, &irregular),
        };
        // Most loops that have many paths have no measure, which their first few paths show.
        let mut guesses = self.guessed_measures(&irregular, &hints);
        let transition = self.transition(&irregular, Iterations::Completed, at_latch, |counter, steps| {
            if steps.len() == SCREENED_PATHS {
                counter.keep_falling(&irregular, steps, &mut guesses);
            }
            !guesses.is_empty()
        })?;
        Some(self.ranking_for_less(&irregular, &transition, &hints, guesses))
    }

    /// Those of the `open` exits that invariants may help with: the ones that end the program, and the ones that the first
    /// iteration cannot take.
    fn checks(&mut self, irregular: &Irregular, open: &[(usize, Value)], known: &Known<'_>) -> Vec<usize> {
        if known.summary.live_exits().count() == 1 {
            return Vec::new();
        }
        let first = [&known.at_header[..], &self.first_state(irregular)].concat();
        let mut checks = Vec::new();
        for &(index, tested) in open.iter().take(MOST_CHECKS) {
            let edge = known.summary.exits[index].edge;
            if self.arithmetic_behind([tested]).iter().any(|value| irregular.parameters.contains(value))
                && (self.is_failure(edge)
                    || self.inner_loop(edge).is_none() && self.is_never_taken(edge, &first))
            {
                checks.push(index);
            }
        }
        checks
    }

    fn is_failure(&self, edge: EdgeId) -> bool {
        let function = self.values.function;
        matches!(function[function.edge(edge).target].terminator, Terminator::Unreachable)
    }

    /// Marks the checks that the invariants make dead. The invariants become facts in the loop, unless no check is left to
    /// gain from them: claims that name their variables are harder to give out.
    fn rule_out(
        &mut self,
        irregular: &Irregular,
        invariants: &[Cond],
        checks: &[usize],
        known: &mut Known<'_>,
    ) {
        let (at_header, mut is_useful) = ([&known.at_header[..], invariants].concat(), false);
        for &index in checks.iter().filter(|_| !invariants.is_empty()) {
            let edge = known.summary.exits[index].edge;
            is_useful |= self.is_failure(edge);
            if self.inner_loop(edge).is_none() && self.is_never_taken(edge, &at_header) {
                let never = self.solver(self.entry, Termination::default()).never();
                known.tests[index].iter_mut().for_each(|test| test.count = never.clone());
                is_useful = true;
            }
        }
        if is_useful {
            let named = Leaves::of(&self.values.prover.terms, &Cond::All(invariants.to_vec()));
            self.values.relate(named.variables().filter(|variable| irregular.variables.contains(variable)));
            known.summary.invariants.extend_from_slice(invariants);
            *known.at_header = at_header;
        }
    }

    /// Invariants cost more than all the rest. So they are sought only if no measure does without them, or two ends close
    /// in on each other, and if some measure falls in the first iteration.
    fn ranking_for_less(
        &mut self,
        irregular: &Irregular,
        transition: &Transition,
        hints: &Hints,
        mut guesses: Vec<Poly>,
    ) -> Ranking {
        let plain = self.ranking(irregular, transition, hints, &[]);
        let is_worth_it = match plain.is_empty() {
            true => {
                self.keep_falling(irregular, &transition.steps, &mut guesses);
                !guesses.is_empty()
            }
            false => irregular.variables.len() > 1 && plain.is_of_pairs(),
        };
        let invariants = if is_worth_it { self.invariants(transition, hints) } else { Vec::new() };
        if invariants.is_empty() { plain } else { self.ranking(irregular, transition, hints, &invariants) }
    }
}
