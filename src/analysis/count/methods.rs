//! The counting methods, in the order in which they are tried. A new kind of count is a new row.
//!
//! A method looks for its own form of test, and gives nothing for any other. For each row, a loop in `tests/cases/loops`
//! must get a worse answer without it.

use super::check::Accepted;
use super::maximum::{Bound, Bounding};
use super::solver::{Goal, Solver};
use super::{Counter, Slice, TestId};
use crate::analysis::facts::Test;

type Table<M> = &'static [(&'static str, M)];
type OnTerms = fn(&mut Solver<'_>, Goal<'_>) -> Option<Accepted>;
type OnInstructions = fn(&mut Counter<'_, '_>, TestId, &Slice, &Test) -> Option<Accepted>;
type OnBounds = fn(&mut Counter<'_, '_>, &Bounding<'_>) -> Option<Bound>;

/// For one comparison that changes in the loop. These see terms and facts, and may call the prover.
pub(super) const BY_TERMS: Table<OnTerms> = &[
    ("decreasing gap", |solver, goal| solver.decreasing_gap(goal)),
    ("increasing gap", |solver, goal| solver.increasing_gap(goal)),
    ("reversed step", |solver, goal| solver.reversed_step(goal)),
    ("constant inequality", |solver, goal| solver.constant_inequality(goal)),
    ("exact stride", |solver, goal| solver.exact_stride(goal)),
    ("modular equation", |solver, goal| solver.modular_equation(goal)),
    ("while equal", |solver, goal| solver.while_equal(goal)),
    ("simplified test", |solver, goal| solver.nested(goal, Solver::simplified_test)),
    ("invariant choice", |solver, goal| solver.nested(goal, Solver::invariant_choice)),
    ("equivalent test", |solver, goal| solver.nested(goal, Solver::equivalent_test)),
];

/// For a test on values that are no recurrences. These may also read instructions, and open views of the loop.
pub(super) const BY_INSTRUCTIONS: Table<OnInstructions> = &[
    ("unrolling", |counter, id, slice, _| counter.unroll(id, slice)),
    ("geometric counter", |counter, id, slice, _| counter.geometric_counter(id, slice)),
    ("growing shift", |counter, id, _, stay| counter.growing_shift(id, stay)),
    ("reindexing", |counter, id, slice, stay| counter.reindex(id, slice, stay)),
    ("moving bit", |counter, id, _, stay| counter.moving_bit(id, stay)),
    ("signed quotient", |counter, id, _, stay| counter.signed_quotient(id, stay)),
    ("chosen test", |counter, id, _, stay| counter.chosen_test(id, stay)),
    ("guarded alternatives", |counter, id, _, stay| counter.guarded_alternatives(id, stay)),
    ("thresholds", |counter, id, slice, stay| counter.thresholds(id, slice, stay)),
];

/// For the maximum, which is the least of these.
pub(super) const BOUNDS: Table<OnBounds> = &[
    ("bound on the count", |counter, known| counter.bound_on_count(known).map(Bound::from)),
    ("bound at the latch", |counter, known| counter.bound_at_latch(known).map(Bound::from)),
    ("size of an object", |counter, known| counter.bound_by_objects(known).map(Bound::from)),
    ("falling measure", |counter, known| counter.falling_measure(known.ranking)),
    ("halving measure", |counter, known| counter.halving_measure(known.ranking)),
    ("doubling measure", |counter, known| counter.doubling_measure(known.ranking)),
    ("failing iteration", |counter, known| counter.failing_iteration(known).map(Bound::from)),
    ("longest run", |counter, known| counter.longest_run(known).map(Bound::from)),
];

pub(super) fn each<M: Copy>(table: Table<M>) -> impl Iterator<Item = M> {
    #[cfg(test)]
    let table = table.iter().filter(|row| row.0 != tests::SWITCHED_OFF.get());
    IntoIterator::into_iter(table).map(|row| row.1)
}

/// The first count without assumptions, or else the first.
pub(super) fn best<M: Copy>(table: Table<M>, mut run: impl FnMut(M) -> Option<Accepted>) -> Option<Accepted> {
    each(table).fold(None, |found, method| Accepted::better(found, || run(method)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Analyzer, Int, llvm::Module};
    use std::cell::Cell;

    thread_local!(pub(super) static SWITCHED_OFF: Cell<&'static str> = const { Cell::new("") });

    /// For each loop: whether it has an exact count, whether it has any, and its constant maximum, negated.
    fn answers(text: &str) -> Vec<(bool, bool, Option<Int>)> {
        let module = Module::parse(text).unwrap();
        let analyses =
            module.functions().map(|each| Analyzer::new().counts_only(true).analyze(&each.read().unwrap()));
        let loops = analyses.flat_map(|analysis| analysis.loops().to_vec());
        loops
            .map(|it| (it.exact().is_some(), it.predicated().is_some(), it.constant_max().map(|max| -max)))
            .collect()
    }

    #[test]
    fn each_method_is_needed_for_some_loop() {
        let text = &std::fs::read_to_string("tests/cases/loops/methods.ll").unwrap();
        let names = (BY_TERMS.iter().map(|row| row.0))
            .chain(BY_INSTRUCTIONS.iter().map(|row| row.0))
            .chain(BOUNDS.iter().map(|row| row.0));
        let with_all = answers(text);
        let needless = names.filter(|&name| {
            SWITCHED_OFF.set(name);
            !answers(text).iter().zip(&with_all).any(|(without, with)| without < with)
        });
        assert_eq!(needless.collect::<Vec<_>>(), [""; 0]);
    }
}
