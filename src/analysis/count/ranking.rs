//! Maxima from ranking functions: a measure that every iteration lowers, and that has a floor wherever a backedge is taken.
//!
//! ```c
//! for (i = 0; i < n; i += is_long(text[i]) ? 2 : 1) ...
//! ```
//!
//! The measure `n - i` starts at `n`, falls by at least 1, and is at least 1 in an iteration that takes a backedge. So at
//! most `n` do. Measures are guessed from the variables and what they are compared with. The floor and the rate are bounds
//! that the prover finds, on every path and under the loop's invariants.

use super::Counter;
use super::invariant::{Hints, push_new};
use super::maximum::Bound;
use super::solver::Termination;
use super::transition::{Irregular, Step, Transition};
use crate::expr::Op as TermOp;
use crate::ir::{BinaryOp, Op};
use crate::limits::fixed::analysis::MOST_MEASURES;
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Width};

pub(super) struct Ranking {
    /// Its facts include the invariants.
    transition: Transition,
    measures: Vec<Measure>,
    width: Width,
}

/// `moving + limit` is at least `floor` in each iteration that takes a backedge, and `moving` is lower in the next.
struct Measure {
    moving: Poly,
    /// It does not change in the loop.
    limit: Poly,
    floor: Int,
}

impl Ranking {
    pub(super) fn is_empty(&self) -> bool {
        self.measures.is_empty()
    }

    pub(super) fn is_of_pairs(&self) -> bool {
        self.measures.iter().all(|measure| measure.moving.terms.len() > 1)
    }
}

impl Counter<'_, '_> {
    /// Each form, and its negation.
    pub(super) fn guessed_measures(&mut self, irregular: &Irregular, hints: &Hints) -> Vec<Poly> {
        let mut guesses = self.forms(irregular, hints);
        guesses.extend(guesses.clone().iter().map(|form| -form));
        guesses
    }

    /// Keeps the guesses that these steps lower in the first iteration, as they must a measure.
    pub(super) fn keep_falling(&mut self, irregular: &Irregular, steps: &[Step], guesses: &mut Vec<Poly>) {
        let first = self.first_state(irregular);
        for step in steps {
            let prover = &mut self.values.prover;
            let context = prover.facts.add_all(step.context, &first);
            guesses.retain(|moving| {
                let falls = Cond::below(&step.after(&mut prover.terms, moving), moving);
                falls
                    .by_ranges(&prover.terms)
                    .unwrap_or_else(|| prover.with_full_limits(|it| it.proves(context, &falls)))
            });
        }
    }

    pub(super) fn ranking(
        &mut self,
        irregular: &Irregular,
        transition: &Transition,
        hints: &Hints,
        invariants: &[Cond],
    ) -> Ranking {
        let mut transition = transition.clone();
        for step in &mut transition.steps {
            [step.taken, step.context] = [step.taken, step.context]
                .map(|context| self.values.prover.facts.add_all(context, invariants));
        }
        let mut ranking = Ranking { transition, measures: Vec::new(), width: self.widest(irregular) };
        let mut limits = Vec::new();
        for (_, bound) in &hints.bounds {
            let bound = Poly { constant: Int::ZERO, ..bound.clone() };
            if !bound.terms.is_empty() && bound.is_invariant(&self.values.prover.terms, self.of.into()) {
                push_new(&mut limits, bound);
            }
        }
        // Two cursors that take turns are bounded by the sum of their limits.
        let joint: Vec<Poly> = limits.iter().skip(1).take(1).map(|second| &limits[0] + second).collect();
        for form in self.forms(irregular, hints) {
            let Some((moving, sign)) = [(form.clone(), -1), (-&form, 1)].into_iter().find(|(moving, _)| {
                self.is_always(&ranking, |counter, step| Cond::below(&counter.after(step, moving), moving))
            }) else {
                continue;
            };
            let is_sum = form.terms.iter().all(|term| term.1.is_one());
            let own = if form.terms.len() == 1 { &limits } else { &joint };
            for limit in own.iter().filter(|_| is_sum).chain([&Poly::number(0)]) {
                let limit = limit.scaled(&sign.into());
                let lack = -&(&moving + &limit);
                let floor = self.greatest(&ranking, |_, step| (step.taken, lack.clone()));
                ranking.measures.extend(floor.map(|floor| Measure {
                    moving: moving.clone(),
                    limit,
                    floor: -floor,
                }));
            }
            if ranking.measures.len() >= MOST_MEASURES {
                break;
            }
        }
        ranking
    }

    /// What may move one way only.
    fn forms(&mut self, irregular: &Irregular, hints: &Hints) -> Vec<Poly> {
        let (function, terms, mut forms) = (self.values.function, &mut self.values.prover.terms, Vec::new());
        let has_and =
            irregular.slice.iter().any(|&it| matches!(function[it].op, Op::Binary(BinaryOp::And, _)));
        for &variable in irregular.variables.iter().filter(|_| has_and) {
            let ones = terms.apply(TermOp::Ctpop, terms.width(variable), &[variable]);
            forms.push(Poly::read(terms, Unsigned, ones));
        }
        forms.extend(hints.gaps.iter().cloned());
        for &sign in &hints.signs {
            let values: Vec<Poly> =
                irregular.variables.iter().map(|&it| Poly::read(terms, sign, it)).collect();
            for (index, value) in values.iter().enumerate() {
                let pairs = values[..index].iter().flat_map(|other| [value - other, value + other]);
                for form in [value.clone()].into_iter().chain(pairs) {
                    if !forms.contains(&-&form) {
                        push_new(&mut forms, form);
                    }
                }
            }
        }
        forms
    }

    fn after(&mut self, step: &Step, poly: &Poly) -> Poly {
        step.after(&mut self.values.prover.terms, poly)
    }

    fn is_always(&mut self, ranking: &Ranking, mut goal: impl FnMut(&mut Self, &Step) -> Cond) -> bool {
        ranking.transition.steps.iter().all(|step| {
            let goal = goal(self, step);
            self.values.prover.with_full_limits(|prover| prover.proves(step.context, &goal))
        })
    }

    /// A bound on a quantity over all steps.
    fn greatest(
        &mut self,
        ranking: &Ranking,
        mut quantity: impl FnMut(&mut Self, &Step) -> (Context, Poly),
    ) -> Option<Int> {
        // Any number bounds what never happens.
        let never = -(ranking.width.modulus() << 2);
        ranking.transition.steps.iter().try_fold(never.clone(), |most, step| {
            let (context, value) = quantity(self, step);
            let own =
                self.values.prover.with_full_limits(|it| it.upper_bound(context, &value, never.clone()))?;
            Some(most.max(own))
        })
    }

    /// The greatest that `ahead * m' - behind * m` can be, for a value `m` and its next one.
    fn drift(
        &mut self,
        ranking: &Ranking,
        value: &Poly,
        [ahead, behind]: [i32; 2],
        below: &Int,
    ) -> Option<Int> {
        let change = |counter: &mut Self, step: &Step| {
            counter.after(step, value).combine(&ahead.into(), value, &(-behind).into())
        };
        // A witness refutes most guesses, for less than it costs to seek the bound.
        self.is_always(ranking, |counter, step| {
            Cond::below(&change(counter, step), &Poly::number(below.clone()))
        })
        .then(|| self.greatest(ranking, |counter, step| (step.context, change(counter, step))))
        .map(|found| found.unwrap_or(below - 1).min(below - 1))
    }

    /// The least bound that any measure gives.
    fn by_measures(
        &mut self,
        ranking: Option<&Ranking>,
        mut bound: impl FnMut(&mut Self, &Ranking, &Measure) -> Option<Bound>,
    ) -> Option<Bound> {
        let ranking = ranking?;
        ranking.measures.iter().filter_map(|measure| bound(self, ranking, measure)).reduce(Bound::least)
    }

    fn on_entry(&mut self, ranking: &Ranking, value: &Poly) -> Option<(Poly, Int)> {
        let (entry, start) = (&ranking.transition.entry, self.after(&ranking.transition.entry, value));
        let most = self.values.prover.upper_bound(entry.context, &start, Int::ZERO)?;
        Some((start, most))
    }

    /// With `m' <= m - d`, iteration `k` takes a backedge only if `floor <= start - k*d`.
    pub(super) fn falling_measure(&mut self, ranking: Option<&Ranking>) -> Option<Bound> {
        self.by_measures(ranking, |counter, ranking, Measure { moving, limit, floor }| {
            let fall = -counter.drift(ranking, moving, [1, 1], &Int::ZERO)?;
            let (room, most) = counter.on_entry(ranking, &(moving + limit).offset(&fall - floor))?;
            let (context, constant) =
                (ranking.transition.entry.context, most.div_floor(&fall).max(Int::ZERO));
            let symbolic = counter.values.prover.quotient(context, &room, &Poly::number(fall), ranking.width);
            Some(counter.bound(constant, symbolic))
        })
    }

    /// With `2*m' <= m + c`, the value `m - c` is at least halved, and must stay at `floor - c` or above.
    pub(super) fn halving_measure(&mut self, ranking: Option<&Ranking>) -> Option<Bound> {
        self.by_measures(ranking, |counter, ranking, Measure { moving, limit, floor }| {
            let measure = moving + limit;
            let excess = counter.drift(ranking, &measure, [2, 1], floor)?;
            counter.doublings(ranking, floor - &excess, &measure.offset(-excess))
        })
    }

    /// For `x = -moving`, which rises to `limit - floor` at most. With `x' >= 2*x - c`, the value `x - c` is at least doubled.
    pub(super) fn doubling_measure(&mut self, ranking: Option<&Ranking>) -> Option<Bound> {
        self.by_measures(ranking, |counter, ranking, Measure { moving, limit, floor }| {
            let least = -counter.on_entry(ranking, moving)?.1;
            let lack = counter.drift(ranking, moving, [1, 2], &least)?;
            counter.doublings(ranking, least - &lack, &limit.clone().offset(-(floor + &lack)))
        })
    }

    /// How many `k` have `low * 2^k <= high`, for a positive `low`, and `high` as it is on entry.
    fn doublings(&mut self, ranking: &Ranking, low: Int, high: &Poly) -> Option<Bound> {
        let (high, most) = self.on_entry(ranking, high)?;
        let (context, constant) =
            (ranking.transition.entry.context, most.div_floor(&low).max(Int::ZERO).bit_len());
        let mut solver = self.solver(context, Termination::default());
        let symbolic = solver.digits(context, &high, &Poly::number(low), &2.into(), ranking.width);
        Some(self.bound(constant.into(), symbolic))
    }
}
