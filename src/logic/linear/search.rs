//! Branch and bound: solve without the choices, then split on one that the solution breaks.

use super::super::Formula;
use super::eliminate::{evaluate, project};
use super::products::scaled_rows;
use super::{Linear, Problem, Unknown};
use crate::limits::fixed::algebra::WIDEST_SPLIT;
use crate::limits::{Limit, Meter, cost};
use crate::num::Int;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::logic) enum Outcome {
    Infeasible,
    /// No solution has an objective above `bound`. With `is_solved`, there is a solution, products included.
    Open {
        bound: Option<Int>,
        is_solved: bool,
    },
}

struct Search<'a> {
    meter: &'a Meter,
    objective: &'a Linear,
    cases: usize,
    most_cases: usize,
    most_rows: usize,
    work: usize,
    most_work: usize,
    outcome: Outcome,
}

/// What a search has asked of its limits.
pub(super) struct Effort {
    pub cases: usize,
    pub most_rows: usize,
    pub work: usize,
}

pub(super) fn solve(
    problem: Problem,
    objective: &Linear,
    meter: &Meter,
    most_cases: usize,
    most_work: usize,
) -> (Outcome, Effort) {
    let mut search = Search {
        meter,
        objective,
        cases: 0,
        most_cases,
        most_rows: 0,
        work: 0,
        most_work,
        outcome: Outcome::Infeasible,
    };
    search.explore(problem);
    (search.outcome, Effort { cases: search.cases, most_rows: search.most_rows, work: search.work })
}

impl Search<'_> {
    fn covers(&self, other: Option<&Int>) -> bool {
        match &self.outcome {
            Outcome::Infeasible => false,
            Outcome::Open { bound, .. } => {
                bound.as_ref().is_none_or(|bound| other.is_some_and(|other| other <= bound))
            }
        }
    }

    fn explore(&mut self, mut problem: Problem) {
        self.cases += 1;
        self.meter.work.charge(cost::ENCODING * (problem.bounds.len() + problem.rows.len()));
        if problem.propagate().is_err() || self.covers(problem.extent(self.objective)[1].as_ref()) {
            return;
        }
        let (most_rows, work_left) =
            (self.meter.get(Limit::SolverRows), self.most_work.saturating_sub(self.work));
        let Ok(found) = project(&problem, self.objective, most_rows, work_left, self.meter) else { return };
        self.work += found.work;
        self.most_rows = self.most_rows.max(found.most_rows);
        if self.covers(found.bound.as_ref()) {
            return;
        }
        let values = &found.values;
        let holds = |option: &Formula<Unknown>| {
            option.decide(&|sum| [(); 2].map(|()| Some(evaluate(sum, values)))) == Some(true)
        };
        let broken = problem.choices.iter().position(|choice| !choice.iter().any(holds));
        let reaches = found.bound.as_ref().is_none_or(|bound| evaluate(self.objective, values) >= *bound);
        let fits = satisfies(&problem, values);
        let options = match broken {
            _ if self.cases > self.most_cases || self.work > self.most_work => None,
            Some(index) => Some(problem.choices.remove(index)),
            None if fits && reaches => None,
            None => halves(&problem).or_else(|| problem.choices.pop()),
        };
        let Some(options) = options else {
            let multiplies =
                problem.products.iter().all(|&[product, x, y]| values[product] == &values[x] * &values[y]);
            if !multiplies && self.work <= self.most_work && self.cases <= 2 * self.most_cases {
                let Ok((mut rows, work)) =
                    scaled_rows(&problem, most_rows, self.most_work - self.work, self.meter)
                else {
                    return;
                };
                self.work += work;
                rows.retain(|row| !problem.rows.contains(row));
                if rows.iter().any(|row| evaluate(row, values).is_negative()) {
                    problem.rows.extend(rows);
                    return self.explore(problem);
                }
            }
            self.outcome =
                Outcome::Open { bound: found.bound, is_solved: fits && broken.is_none() && multiplies };
            return;
        };
        let count = options.len();
        for (index, option) in options.into_iter().enumerate() {
            if self.covers(found.bound.as_ref()) {
                break;
            }
            let mut case = if index + 1 == count { std::mem::take(&mut problem) } else { problem.clone() };
            case.assert(option);
            self.explore(case);
        }
    }
}

/// Whether `values` meet the bounds, rows and equations.
pub(super) fn satisfies(problem: &Problem, values: &[Int]) -> bool {
    let bounded = problem.bounds.iter().zip(values).all(|([lo, hi], value)| {
        lo.as_ref().is_none_or(|lo| lo <= value) && hi.as_ref().is_none_or(|hi| value <= hi)
    });
    bounded
        && problem.rows.iter().all(|row| !evaluate(row, values).is_negative())
        && problem.equations.iter().all(|equation| evaluate(equation, values).is_zero())
}

/// The two halves of the narrowest unknown that is not fixed.
fn halves(problem: &Problem) -> Option<Vec<Formula<Unknown>>> {
    let spans = problem.bounds.iter().enumerate().filter_map(|(unknown, [lo, hi])| {
        let span = (hi.as_ref()? - lo.as_ref()?).to_u64().filter(|span| (1..WIDEST_SPLIT).contains(span))?;
        Some((span, unknown, lo.as_ref()? + Int::from(span / 2 + span % 2)))
    });
    let (_, unknown, middle) = spans.min()?;
    let upper = Formula::AtLeastZero(Linear::of(unknown).offset(-middle));
    Some(vec![upper.negated(), upper])
}
