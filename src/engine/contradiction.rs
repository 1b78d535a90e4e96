//! Finds premises that cannot all hold. Anything would follow from them, so they are an error that names them.

use super::decide::Decider;
use super::query::{Query, Source};
use crate::error::Error;
use crate::limits::fixed::engine::MOST_BLAMED;
use crate::logic::{Cond, Context};

impl Query<'_> {
    /// It is an error if the provers find that the premises before number `index`, which are in force, exclude it.
    pub(super) fn check_premise(&mut self, index: usize) -> Result<(), Error> {
        match self.prover.excludes(self.context, &self.premises[index].cond) {
            true => {
                Err(self.contradiction(index, |query, context, cond| query.prover.excludes(context, cond)))
            }
            false => Ok(()),
        }
    }

    /// It is an error if the premises from `first` on have no solution together with the others. This sees what only
    /// bit-vectors show, with one part in `share` of Z3's allowance.
    pub(super) fn check_solvable(&mut self, first: usize, share: usize) -> Result<(), Error> {
        let conds: Vec<Cond> = self.premises.iter().map(|premise| premise.cond.clone()).collect();
        if first >= conds.len() {
            return Ok(());
        }
        let before = self.prover.facts.add_all(self.base, &conds[..first]);
        if !self.rules_out(before, &conds[first..], share) {
            return Ok(());
        }
        let earlier: Vec<usize> = (first..conds.len() - 1).collect();
        let last =
            first + earlier.partition_point(|&last| !self.rules_out(before, &conds[first..=last], share));
        Err(self.contradiction(last, |query, context, cond| {
            query.rules_out(context, std::slice::from_ref(cond), share)
        }))
    }

    /// A proof over bit-vectors had all of Z3's allowance, and may rest on a contradiction that a routine check missed.
    pub(super) fn check_bit_proofs(&mut self) -> Result<(), Error> {
        if self.prover.has_bit_proof { self.check_solvable(0, 1) } else { Ok(()) }
    }

    /// Whether `conds` are certain to have no solution at a place.
    pub(super) fn rules_out(&mut self, mut context: Context, conds: &[Cond], share: usize) -> bool {
        let Query { prover, exporter, .. } = self;
        prover.batches(conds.to_vec()).iter().any(|batch| {
            let is_ruled_out = Decider { prover, context, exporter, also: batch, accepts: &|_, _| true }
                .has_no_solution(share);
            context = prover.facts.add_all(context, batch);
            is_ruled_out
        })
    }

    /// Names a least set of the earlier premises that exclude number `last`.
    fn contradiction(&mut self, last: usize, excludes: impl Fn(&mut Self, Context, &Cond) -> bool) -> Error {
        let (cond, mut blamed) = (self.premises[last].cond.clone(), Vec::from_iter(0..last));
        for index in (0..last).filter(|_| last <= MOST_BLAMED) {
            let rest =
                blamed.iter().filter(|&&other| other != index).map(|&other| &self.premises[other].cond);
            let context = self.prover.facts.add_all(self.base, rest);
            if excludes(self, context, &cond) {
                blamed.retain(|&other| other != index);
            }
        }
        let text = |index: usize| match &self.premises[index].source {
            Source::Fact(fact) | Source::Program(fact) => fact.to_string(),
            Source::Flags(expr) => expr.to_string(),
        };
        let mut others: Vec<String> = blamed.into_iter().map(text).collect();
        for key in cond.loops(&self.prover.terms) {
            let of = &self.importer.keys.loops[key.index()];
            others.extend(self.engine.counts.get(of).map(|count| format!("{} == {count}", of.count_name())));
        }
        Error::Contradiction { fact: text(last), others }
    }
}
