//! Linear invariants of parameters that are no recurrences, by Flanagan and Leino's Houdini algorithm.
//!
//! ```c
//! for (low = 0, high = len; low < high;) { mid = low + (high - low) / 2; if (a[mid] < key) low = mid + 1; else high = mid; }
//! ```
//!
//! Relations are guessed from the loop's starts, steps and tests: here `high <= len`, `low <= high`, `low <= 0` and more.
//! Those that fail on entry are dropped. Then all the others are assumed, and each is dropped that some path through the
//! loop does not keep, until none is. What is left holds on entry and is kept by every path, so it always holds. No guess
//! needs to be right.

use super::Counter;
use super::transition::{Irregular, Step, Transition};
use crate::analysis::values::{Site, View};
use crate::ir::{Cast, Flags, Op};
use crate::limits::fixed::analysis::{MOST_COMPARED_BOUNDS, MOST_INVARIANT_PROOFS, MOST_RELATIONS};
use crate::logic::{Cond, Context, Poly, Prover};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Sign};
use crate::term::{Leaf, LoopKey, Term};

/// What the loop's tests suggest.
pub(super) struct Hints {
    /// The readings that it relies on.
    pub signs: Vec<Sign>,
    /// What the variables are compared with: invariants and recurrences.
    pub bounds: Vec<(Sign, Poly)>,
    /// The differences between the sides of those tests that read several variables.
    pub gaps: Vec<Poly>,
}

/// `form + c >= 0`, for each of some constants `c`.
struct Guess {
    form: Poly,
    /// In falling order, so the last is the strongest claim.
    constants: Vec<Int>,
}

impl Guess {
    fn strongest(&self) -> Option<Poly> {
        Some(self.form.clone().offset(self.constants.last()?.clone()))
    }
}

#[derive(Default)]
struct Guesses(Vec<Guess>);

impl Guesses {
    /// That `poly` is at least zero, and that it is at most zero, give or take `slack`.
    fn add(&mut self, poly: &Poly, slack: i32) {
        for mut form in [poly.clone(), -poly] {
            let constant = std::mem::take(&mut form.constant);
            if self.0.len() < MOST_RELATIONS && self.0.iter().all(|guess| guess.form != form) {
                self.0.push(Guess { form: form.clone(), constants: Vec::new() });
            }
            if let Some(Guess { constants, .. }) = self.0.iter_mut().find(|guess| guess.form == form) {
                constants.extend((-slack..=slack).map(|more| &constant + more));
                constants.sort_by(|a, b| b.cmp(a));
                constants.dedup();
            }
        }
    }

    fn conds(&self) -> Vec<Cond> {
        self.0.iter().filter_map(Guess::strongest).map(Cond::AtLeastZero).collect()
    }
}

impl Counter<'_, '_> {
    pub(super) fn hints(&mut self, view: View, irregular: &Irregular) -> Hints {
        let (function, cfg, of) = (self.values.function, self.values.cfg, self.of);
        let mut hints = Hints { signs: Vec::new(), bounds: Vec::new(), gaps: Vec::new() };
        let is_signed = irregular.slice.iter().map(|&value| &function[value]).any(|data| {
            matches!(data.op, Op::Cast(Cast::Extend(Signed), _))
                || data.flags.has(Flags::no_wrap(Signed)) && !data.flags.has(Flags::NUW)
        });
        let next =
            irregular.parameters.iter().filter_map(|&it| self.values.incoming(view, it, &cfg[of].backedges));
        let moving: Vec<Term> = next.chain(irregular.variables.iter().copied()).collect();
        for &value in &irregular.slice {
            let (&Op::Compare(predicate, sides), Some(block)) = (&function[value].op, function[value].block)
            else {
                continue;
            };
            let behind = sides.map(|side| self.arithmetic_behind([side]));
            if !behind.iter().flatten().any(|source| irregular.parameters.contains(source)) {
                continue;
            }
            let [Some(left), Some(right)] =
                sides.map(|side| self.values.operand(view, side, Site::at(block)))
            else {
                continue;
            };
            let is_pointer = function[sides[0]].ty.is_pointer();
            let sign = predicate.sign().unwrap_or(if is_signed && !is_pointer { Signed } else { Unsigned });
            let signs = [Some(sign), (is_signed && !is_pointer).then_some(Signed)];
            signs.into_iter().flatten().for_each(|sign| push_new(&mut hints.signs, sign));
            let prover = &mut self.values.prover;
            for (side, other) in [(left, right), (right, left)] {
                if !is_state(prover, of.into(), &[], other) {
                    continue;
                }
                let other = prover.with_safe_divisors(self.entry, other);
                let (terms, mut offsets) = (&mut prover.terms, vec![Int::ZERO]);
                // A test of `x + 4` suggests a bound on `x`, whether `x` is the variable or its next value.
                for &base in &moving {
                    let offset = (terms.width(base) == terms.width(side)).then(|| terms.sub(side, base));
                    offsets.extend(offset.and_then(|offset| terms.read(Signed, offset)));
                }
                let bound = Poly::read(terms, sign, other);
                for (offset, &sign) in
                    offsets.iter().flat_map(|it| signs.iter().flatten().map(move |sign| (it, sign)))
                {
                    push_new(&mut hints.bounds, (sign, bound.clone().offset(-offset)));
                }
            }
            if [left, right].iter().all(|&side| is_state(prover, of.into(), &irregular.variables, side)) {
                let [left, right] = [left, right].map(|side| {
                    let side = prover.with_safe_divisors(self.entry, side);
                    Poly::unwrapped(&prover.terms, sign, side)
                });
                let gap = &left - &right;
                if gap.atoms().filter(|atom| !atom.is_invariant(&prover.terms, of.into())).count() > 1 {
                    push_new(&mut hints.gaps, gap);
                }
            }
        }
        hints.signs.extend(hints.signs.is_empty().then_some(Unsigned));
        hints.bounds.truncate(MOST_COMPARED_BOUNDS);
        hints.gaps.truncate(MOST_COMPARED_BOUNDS);
        hints
    }

    fn guesses(&mut self, transition: &Transition, hints: &Hints) -> Guesses {
        let (terms, mut guesses) = (&mut self.values.prover.terms, Guesses::default());
        let (entry, iteration) = (&transition.entry, Poly::iteration(self.of.into()));
        for &sign in &hints.signs {
            let mut earlier: Vec<(Poly, Poly)> = Vec::new();
            for (index, argument) in entry.arguments.iter().enumerate() {
                let (value, width) =
                    (Poly::read(terms, sign, argument.variable), terms.width(argument.variable));
                let moved = &value - &entry.after(terms, &value);
                guesses.add(&moved, 0);
                guesses.add(&value, 1);
                for (_, bound) in hints.bounds.iter().filter(|bound| bound.0 == sign) {
                    guesses.add(&(&value - bound), 1);
                }
                let strides = transition.steps.iter().map(|step| {
                    let stride = terms.sub(step.arguments[index].term, argument.variable);
                    terms.range(Signed, stride)
                });
                let strides =
                    strides.reduce(|a, b| a.hull(&b)).filter(|it| *it != Interval::full(width, Signed));
                for stride in strides.into_iter().flat_map(|strides| [strides.lo, strides.hi]) {
                    guesses.add(&(&moved - &iteration.scaled(&stride)), 0);
                }
                for (other, other_moved) in &earlier {
                    guesses.add(&(&value - other), 1);
                    guesses.add(&(&moved - other_moved), 0);
                    guesses.add(&(&moved + other_moved), 0);
                }
                earlier.push((value, moved));
            }
        }
        hints.gaps.iter().for_each(|gap| guesses.add(gap, 1));
        guesses
    }

    /// Relations that hold at the start of each of the transition's iterations.
    pub(super) fn invariants(&mut self, transition: &Transition, hints: &Hints) -> Vec<Cond> {
        let (mut guesses, prover) = (self.guesses(transition, hints), &mut self.values.prover);
        for guess in &mut guesses.0 {
            let (form, entry) = (&guess.form, &transition.entry);
            guess.constants.retain(|constant| {
                Cond::AtLeastZero(form.clone().offset(constant.clone())).by_ranges(&prover.terms).is_none()
            });
            while guess.strongest().is_some_and(|poly| {
                let first = entry.after(&mut prover.terms, &poly);
                !prover.proves(entry.context, &Cond::AtLeastZero(first))
            }) {
                guess.constants.pop();
            }
        }
        // Each claim is put to each step, round and round, until all have passed since the last one failed.
        let tasks = guesses.0.len() * transition.steps.len();
        let (mut passed, mut proofs, mut task) = (0, 0, 0);
        let mut contexts: Vec<Option<Context>> = vec![None; transition.steps.len()];
        while passed < tasks {
            let (index, way) = (task / transition.steps.len(), task % transition.steps.len());
            let step = &transition.steps[way];
            let goal = guesses.0[index].strongest().and_then(|poly| obligation(prover, step, &poly));
            proofs += usize::from(goal.is_some());
            if proofs > MOST_INVARIANT_PROOFS {
                return Vec::new();
            }
            let is_kept = goal.is_none_or(|goal| {
                let context = *contexts[way]
                    .get_or_insert_with(|| prover.facts.add_all(step.context, &guesses.conds()));
                prover.with_full_limits(|prover| prover.proves(context, &goal))
            });
            if is_kept {
                (passed, task) = (passed + 1, (task + 1) % tasks);
            } else {
                guesses.0[index].constants.pop();
                contexts.fill(None);
                passed = 0;
            }
        }
        // Few facts fit into a proof, so none should follow from the others.
        let mut found = guesses.conds();
        for index in (0..found.len()).rev() {
            let cond = found.remove(index);
            if !prover.proves_given(self.entry, &found, &cond) {
                found.insert(index, cond);
            }
        }
        found
    }
}

/// What must be proved for a step to keep `poly >= 0`. There is nothing if it plainly does not lower `poly`.
fn obligation(prover: &mut Prover, step: &Step, poly: &Poly) -> Option<Cond> {
    let after = step.after(&mut prover.terms, poly);
    (Cond::at_most(poly, &after).by_ranges(&prover.terms) != Some(true)).then_some(Cond::AtLeastZero(after))
}

/// Whether only the loop's iteration number and these variables change `term` in the loop.
fn is_state(prover: &Prover, of: LoopKey, variables: &[Term], term: Term) -> bool {
    let (terms, mut is_known) = (&prover.terms, true);
    terms.leaves(term, |leaf| {
        is_known &= match leaf {
            Leaf::Variable(part) => terms.is_invariant(part, of) || variables.contains(&part),
            Leaf::Loop(other) => terms.nest.contains(other, of),
        }
    });
    is_known
}

pub(super) fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
