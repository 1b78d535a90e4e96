//! The ways through one iteration to an edge, as far as they matter to some values.
//!
//! Each select and merge that those values are computed from splits the iterations into cases, and each case gets a view.
//! There its terms have no choices left, its flags can be followed, and its facts include the branches that led to it.

use super::Counter;
use crate::analysis::facts::{Test, bit_facts};
use crate::analysis::values::{Choice, Place, Site, View};
use crate::ir::{EdgeId, Flags, Op, Value};
use crate::limits::fixed::analysis::{LARGEST_SLICE, MOST_PATH_BLOCKS, MOST_PATHS};
use crate::logic::{Cond, Context};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

pub(super) struct Path {
    pub view: View,
    /// The facts at the end of the edge's block.
    pub context: Context,
    /// What else holds if the edge is taken.
    pub taken: Cond,
    choices: Vec<Choice>,
}

impl Counter<'_, '_> {
    /// Every iteration in which `roots` are computed makes one of these sets of choices.
    pub(super) fn cases(&self, roots: &[Value]) -> Vec<Vec<Choice>> {
        let most = MOST_PATHS.min(MOST_PATH_BLOCKS / self.values.cfg.blocks(self.of).len());
        let (mut open, mut done) = (VecDeque::from([Vec::new()]), Vec::new());
        while let Some(choices) = open.pop_front() {
            let splits =
                self.sources(&choices, roots).into_iter().filter_map(|value| self.split(&choices, value));
            // Whether an earlier choice matters, or is made at all, depends on the later ones.
            let latest = splits.max_by_key(|(rank, _)| *rank).map(|(_, cases)| cases);
            match latest.filter(|cases| open.len() + done.len() + cases.len() <= most) {
                Some(cases) => open.extend(cases.into_iter().map(|case| [&choices[..], &[case]].concat())),
                None => done.push(choices),
            }
        }
        done
    }

    /// The values in the loop that `roots` are computed from in one iteration, themselves included. Each of them has been
    /// computed if the roots have, and its poison would spread to a root.
    fn sources(&self, choices: &[Choice], roots: &[Value]) -> Vec<Value> {
        let (function, cfg) = (self.values.function, self.values.cfg);
        let (mut found, mut work) = (Vec::new(), VecDeque::from_iter(roots.iter().copied()));
        while let Some(value) = work.pop_front().filter(|_| found.len() < LARGEST_SLICE) {
            let is_own = function[value].block.is_some_and(|block| cfg.loop_of(block) == Some(self.of));
            if !is_own || found.contains(&value) {
                continue;
            }
            found.push(value);
            match &function[value].op {
                op @ (Op::Binary(..)
                | Op::Unary(..)
                | Op::Compare(..)
                | Op::Overflows(..)
                | Op::Cast(..)
                | Op::Address(_)) => work.extend(op.operands()),
                _ => work.extend(self.values.arm(self.of, choices, value).map(|arm| arm.0)),
            }
        }
        found
    }

    /// The cases of a select or a merge that is still open, and its place in the iteration.
    fn split(&self, choices: &[Choice], value: Value) -> Option<((usize, u32), Vec<Choice>)> {
        let (function, cfg) = (self.values.function, self.values.cfg);
        let block = function[value].block.filter(|_| self.values.arm(self.of, choices, value).is_none())?;
        let cases = match function[value].op {
            Op::Select([condition, ..]) => {
                [true, false].map(|truth| Choice::Condition(condition, truth)).into()
            }
            Op::Parameter(_) if block != cfg[self.of].header && !cfg[self.of].has_irreducible => {
                cfg.predecessors(block).iter().take(MOST_PATHS + 1).map(|&edge| Choice::Edge(edge)).collect()
            }
            _ => return None,
        };
        Some(((cfg.rank(block)?, function[value].position), cases))
    }

    /// One of the cases of `roots`, which are available at `edge`. That starts in one of the loop's own blocks or leads to its
    /// header, where `known` holds. There is none if it plainly cannot be followed.
    pub(super) fn path(
        &mut self,
        edge: EdgeId,
        roots: &[Value],
        known: &[Cond],
        choices: Vec<Choice>,
    ) -> Option<Path> {
        let (function, site) = (self.values.function, Site::at(edge.from));
        let view =
            self.path_views.iter().find(|known| known.0 == choices).map(|known| known.1).unwrap_or_else(
                || {
                    let view = self.values.choosing(self.parent, self.of, choices.clone());
                    self.path_views.push((choices.clone(), view));
                    view
                },
            );
        let inner = self.inner_loop(edge);
        let context = self.values.facts(view, inner.map_or(Place::End(edge.from), Place::Arrival));
        let test = inner.is_none().then(|| Test::of_edge(self.values, view, edge, site)).flatten();
        let (taken, mut facts) = (test.map_or(Cond::truth(true), |test| test.when(true)), known.to_vec());
        for value in self.sources(&choices, roots) {
            facts.extend(bit_facts(self.values, view, value));
            // A condition that is poison makes the select poison, so either arm will do for that.
            if let (&Op::Select([condition, ..]), Some(block)) = (&function[value].op, function[value].block)
            {
                let test =
                    Test::of_value(self.values, view, condition, Site::at(block)).map(|test| test.cond());
                facts.extend(choices.iter().find_map(|choice| match *choice {
                    Choice::Condition(own, true) if own == condition => test.clone(),
                    Choice::Condition(own, false) if own == condition => test.as_ref().map(Cond::negated),
                    _ => None,
                }));
            }
        }
        let prover = &mut self.values.prover;
        let context = prover.facts.add_all(context, &facts);
        // Two branches on one condition often leave a path that takes it both ways.
        let facts: FxHashSet<&Cond> = prover.facts.since(self.entry, context).collect();
        let last = taken.clone().conjuncts();
        let is_possible = !facts.iter().copied().chain(&last).any(|fact| {
            fact.by_ranges(&prover.terms) == Some(false)
                || facts.contains(&fact.negated().tightened(&prover.terms))
        });
        is_possible.then_some(Path { view, context, taken, choices })
    }

    /// What the flags behind a root say on a path, if the root is not poison.
    pub(super) fn flag_facts(&mut self, path: &Path, root: Value, site: Site, facts: &mut Vec<Cond>) {
        for value in self.sources(&path.choices, &[root]) {
            if self.values.function[value].flags != Flags::NONE {
                self.values.readings(path.view, value, site, facts);
            }
        }
    }

    /// Whether no iteration takes an edge from one of the loop's own blocks, if `known` holds at the header.
    pub(super) fn is_never_taken(&mut self, edge: EdgeId, known: &[Cond]) -> bool {
        let Some(tested) = self.values.function[edge.from].terminator.operand() else { return false };
        self.cases(&[tested]).into_iter().all(|choices| {
            let Some(path) = &self.path(edge, &[tested], known, choices) else { return true };
            let mut defined = Vec::new();
            self.flag_facts(path, tested, Site::at(edge.from), &mut defined);
            let context = self.values.prover.facts.add_all(path.context, &defined);
            self.values.prover.with_full_limits(|prover| prover.excludes(context, &path.taken))
        })
    }
}
