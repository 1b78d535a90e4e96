//! The problems that have been solved. One function's loops, and the paths through one loop, ask much the same.
//!
//! A problem names no term, so its solution depends on nothing else. One that is recalled is charged what it first cost,
//! so the memo changes no answer and no statistic.

use super::search::{Effort, Outcome, solve};
use super::{Linear, Problem};
use crate::limits::fixed::algebra::{LARGEST_REMEMBERED_PROBLEM, MOST_REMEMBERED_PROBLEMS};
use crate::limits::{Limit, Meter};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

#[derive(PartialEq, Eq, Hash)]
struct Question {
    problem: Problem,
    objective: Linear,
    most_cases: usize,
    most_work: usize,
}

struct Solution {
    outcome: Outcome,
    effort: Effort,
    /// The units of work that it was charged.
    cost: u64,
}

/// The solver, for one [`Meter`].
#[derive(Default)]
pub(in crate::logic) struct Solver(FxHashMap<Question, Solution>);

impl Solver {
    /// With a constant objective, this stops at the first case that it cannot rule out.
    pub(in crate::logic) fn maximize(
        &mut self,
        problem: Problem,
        objective: Linear,
        meter: &Meter,
        [most_cases, most_work]: [usize; 2],
    ) -> Outcome {
        let size = problem.bounds.len() + problem.rows.len();
        if size > LARGEST_REMEMBERED_PROBLEM {
            let (outcome, effort) = solve(problem, &objective, meter, most_cases, most_work);
            note(&effort, meter);
            return outcome;
        }
        if self.0.len() >= MOST_REMEMBERED_PROBLEMS {
            self.0.clear();
        }
        let solution = match self.0.entry(Question { problem, objective, most_cases, most_work }) {
            Entry::Occupied(known) => {
                meter.work.charge(known.get().cost as usize);
                known.into_mut()
            }
            Entry::Vacant(new) => {
                let Question { problem, objective, .. } = new.key();
                let before = meter.work.total();
                let (outcome, effort) = solve(problem.clone(), objective, meter, most_cases, most_work);
                new.insert(Solution { outcome, effort, cost: meter.work.total() - before })
            }
        };
        note(&solution.effort, meter);
        solution.outcome.clone()
    }
}

fn note(effort: &Effort, meter: &Meter) {
    meter.note(Limit::SolverCases, effort.cases);
    meter.note(Limit::SolverRows, effort.most_rows);
    meter.note(Limit::SolverWork, effort.work);
}
