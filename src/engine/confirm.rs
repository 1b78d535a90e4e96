//! Judges a counterexample by the engine's statements as they were written.
//!
//! Its iterations must be within the counts, and each premise must hold on every iteration, not only at the point.

use super::decide::Decider;
use super::import::Importer;
use super::query::{Premise, Query, Source};
use super::{Engine, survey::Keys};
use crate::expr::{Loop, Point};
use crate::limits::fixed::engine::MOST_EVALUATED;
use crate::logic::{Atom, Cond, Context, Poly, Prover};
use crate::num::Int;
use crate::num::Sign::Unsigned;
use crate::term::LoopKey;
use std::rc::Rc;

impl<'a> Query<'a> {
    /// Runs `work` with a decider whose counterexamples meet the premises and `refutes`.
    pub(super) fn deciding<T>(
        &mut self,
        refutes: impl Fn(&Point) -> bool,
        work: impl FnOnce(&mut Decider<'_, Rc<Keys>>, &Importer<'a>) -> T,
    ) -> T {
        let Query { engine, prover, importer, exporter, premises, context, .. } = self;
        let keys = (0..importer.keys.loops.len() as u32).map(LoopKey);
        let within = keys.filter_map(|of| Some(Cond::at_most(&Poly::iteration(of), prover.facts.count(of)?)));
        let also: Vec<Cond> = within.chain(premises.iter().map(|premise| premise.cond.clone())).collect();
        let judge = Judge { engine, importer, premises };
        let accepts = |prover: &mut Prover, point: &mut Point| judge.admits(prover, point) && refutes(point);
        work(&mut Decider { prover, context: *context, exporter, also: &also, accepts: &accepts }, importer)
    }
}

struct Judge<'a> {
    engine: &'a Engine,
    importer: &'a Importer<'a>,
    premises: &'a [Premise],
}

impl Judge<'_> {
    /// A variable that was folded away has no value yet, and any will do.
    fn admits(&self, prover: &mut Prover, point: &mut Point) -> bool {
        let Keys { variables, loops, count_order, named_counts } = &*self.importer.keys;
        for variable in variables {
            if point.value(variable).is_none() {
                point.set_value(variable, 0);
            }
        }
        // A count that something names is worked out from its statement, whatever value the search gave it.
        for of in count_order.iter().map(|key| &loops[key.index()]).filter(|of| named_counts.contains(of)) {
            let Some(count) = self.count(of, point) else { return false };
            for variable in variables.iter().filter(|variable| variable.counted_loop() == Some(of)) {
                point.set_value(variable, count.clone());
            }
            point.set_count(of, count);
        }
        let is_run =
            |of| point.iteration(of).zip(self.count(of, point)).is_some_and(|(at, last)| *at <= last);
        loops.iter().all(is_run)
            && self
                .premises
                .iter()
                .all(|premise| holds(premise, point) && self.always_holds(prover, premise, point))
    }

    fn count(&self, of: &Loop, point: &Point) -> Option<Int> {
        match self.engine.counts.get(of) {
            Some(count) => count.evaluate(point).ok(),
            None => point.count(of).cloned(),
        }
    }

    fn always_holds(&self, prover: &mut Prover, premise: &Premise, point: &Point) -> bool {
        if premise.is_exact {
            if matches!(premise.source, Source::Program(_)) || premise.cond.loops(&prover.terms).is_empty() {
                return true;
            }
            let mut atoms = Vec::new();
            for (variable, value) in point.values() {
                atoms
                    .push((Atom::Read(Unsigned, self.importer.variable(&mut prover.terms, variable)), value));
            }
            atoms.extend(point.counts().map(|(of, count)| (Atom::Count(self.importer.of_loop(of)), count)));
            let values = atoms.into_iter().map(|(atom, value)| Cond::Zero(Poly::atom(atom).offset(-value)));
            let context = prover.facts.add(Context::default(), Cond::All(values.collect()));
            if prover.proves(context, &premise.cond) {
                return true;
            }
        }
        self.on_each(&self.importer.keys.loops, premise, &mut point.clone(), &mut MOST_EVALUATED.clone())
    }

    /// Evaluates the premise on each iteration of `loops`, outermost first, while `left` lasts.
    fn on_each(&self, loops: &[Loop], premise: &Premise, point: &mut Point, left: &mut usize) -> bool {
        let Some((of, inner)) = loops.split_first() else { return holds(premise, point) };
        let Some(last) = self.count(of, point).and_then(|last| last.to_u64()) else { return false };
        (0..=last).all(|iteration| {
            *left = left.saturating_sub(1);
            *left > 0 && self.on_each(inner, premise, point.set_iteration(of, iteration), left)
        })
    }
}

fn holds(premise: &Premise, point: &Point) -> bool {
    Ok(true)
        == match &premise.source {
            Source::Fact(fact) | Source::Program(fact) => fact.evaluate(point),
            Source::Flags(expr) => expr.flags_hold(point),
        }
}
