//! Tests with cases in them. Each method guesses a plainer test or a count, and the prover confirms the guess.

use super::check::{Accepted, Proposal};
use super::solver::{Goal, Solver};
use crate::analysis::facts::Test;
use crate::analysis::summary::Count;
use crate::expr::Op;
use crate::limits::fixed::analysis::{DEEPEST_SPLIT, LARGEST_COMPARED, MOST_GUESSES, MOST_PROVED_GUESSES};
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Sign, Width};
use crate::term::{Args, Term, Terms};

impl Solver<'_> {
    /// Runs a method that solves other tests in its turn.
    pub(super) fn nested(
        &mut self,
        goal: Goal<'_>,
        method: impl FnOnce(&mut Self, Goal<'_>) -> Option<Accepted>,
    ) -> Option<Accepted> {
        if self.depth == DEEPEST_SPLIT || !self.is_computable(goal.stay) {
            return None;
        }
        self.depth += 1;
        let found = method(self, goal);
        self.depth -= 1;
        found
    }

    /// The facts at the test may settle a minimum, or show it to be a test of another test's result.
    pub(super) fn simplified_test(&mut self, goal: Goal<'_>) -> Option<Accepted> {
        let (stay, width) = &self.restated(goal, None).filter(|simpler| simpler.0 != *goal.stay)?;
        self.comparison(Goal { stay, width: *width, ..goal })
    }

    /// `stay`, simplified here, and with an `i1` term replaced by its value. A test of a test's result becomes that test,
    /// at its own width.
    fn restated(
        &mut self,
        Goal { context, stay, width }: Goal<'_>,
        known: Option<(Term, bool)>,
    ) -> Option<(Cond, Width)> {
        let stay = stay.map_terms(self.prover, |prover, term| {
            let put_in = &mut |terms: &mut Terms, part| {
                known.filter(|known| known.0 == part).map(|known| terms.truth(known.1))
            };
            let term = prover.terms.substitute(term, put_in);
            prover.simplify(context, term)
        });
        let terms = &self.prover.terms;
        let (Cond::Zero(gap) | Cond::NonZero(gap)) = &stay else { return Some((stay, width)) };
        let bit = gap.atoms().find_map(Atom::term).filter(|&bit| terms.width(bit) == Width::I1);
        let is_true = bit.and_then(|bit| {
            [true, false]
                .into_iter()
                .find(|&truth| *gap == Poly::read(terms, Unsigned, bit).offset(-i32::from(truth)))
        });
        let Some((bit, truth)) = bit.zip(is_true) else { return Some((stay, width)) };
        let inner = Cond::of_test(terms, bit, truth == matches!(stay, Cond::Zero(_)));
        inner.exact_width(terms, Width::I1).map(|width| (inner, width))
    }

    /// A choice made before the loop, such as its direction.
    pub(super) fn invariant_choice(&mut self, Goal { context, stay, width }: Goal<'_>) -> Option<Accepted> {
        let (terms, mut choice) = (&self.prover.terms, None);
        let mut moving = Args::new();
        stay.for_each_sum(&mut |poly| {
            let changes = |atoms: &&[Atom]| atoms.iter().any(|atom| !atom.is_invariant(terms, self.of));
            moving.extend(
                poly.terms
                    .iter()
                    .map(|entry| &entry.0[..])
                    .filter(changes)
                    .flatten()
                    .filter_map(|atom| atom.term()),
            );
        });
        for term in moving {
            terms.walk(term, |part| {
                let is_choice = terms.width(part) == Width::I1
                    && terms.value(part).is_none()
                    && terms.is_invariant(part, self.of);
                choice = Some(part).filter(|_| is_choice && terms.op(part) != Some(Op::Add)).or(choice);
            });
        }
        let (choice, mut proposal, mut counts) = (choice?, Proposal::new(self.entry), Args::new());
        let (entry, latch, invariants) = (self.entry, self.latch, self.invariants.len());
        for truth in [true, false] {
            let case = Cond::of_test(&self.prover.terms, choice, truth);
            let context = self.prover.facts.add(context, case.clone());
            [self.entry, self.latch] =
                [entry, latch].map(|context| self.prover.facts.add(context, case.clone()));
            let restated = self.restated(Goal { context, stay, width }, Some((choice, truth)));
            let found =
                restated.and_then(|(stay, width)| self.comparison(Goal { context, stay: &stay, width }));
            (self.entry, self.latch) = (entry, latch);
            self.invariants.truncate(invariants);
            counts.push(proposal.adopt_if(&case, found?).term()?);
        }
        let count = self.either(choice, [counts[0], counts[1]]);
        self.accept(proposal, Count::At(count))
    }

    /// The first count if the `i1` is true, and else the second.
    pub(super) fn either(&mut self, choice: Term, counts: [Term; 2]) -> Term {
        let terms = &mut self.prover.terms;
        let width = terms.width(counts[0]).max(terms.width(counts[1]));
        let [yes, no] = counts.map(|count| terms.cast(Unsigned, count, width));
        if yes == no { yes } else { terms.select(choice, yes, no) }
    }

    /// A clamp that bites only in the last iteration: the test is the same as one of the clamp's own, or as itself with
    /// the clamp taken out.
    pub(super) fn equivalent_test(&mut self, Goal { context, stay, width }: Goal<'_>) -> Option<Accepted> {
        let (terms, mut guesses, mut equations) = (&self.prover.terms, Vec::new(), Vec::new());
        for atom in stay.atoms().into_iter().filter(|atom| !atom.is_invariant(terms, self.of)) {
            let Atom::Read(sign, term) = atom else { continue };
            if terms.size(term) > LARGEST_COMPARED {
                return None;
            }
            terms.walk(term, |part| match (terms.op(part), terms.args(part)) {
                _ if terms.is_invariant(part, self.of) => {}
                (Some(Op::Compare(predicate)), &[a, b]) => {
                    guesses.extend([true, false].map(|truth| Cond::of_test(terms, part, truth)));
                    // The two halves of a three-way comparison may add up to an equation.
                    let equal = predicate
                        .sign()
                        .map(|sign| Cond::equal(&Poly::read(terms, sign, a), &Poly::read(terms, sign, b)));
                    equations.extend(equal.into_iter().flat_map(|equal| [equal.negated(), equal]));
                }
                (Some(Op::Min(sign) | Op::Max(sign)), &[a, b]) => {
                    let [a, b] = [a, b].map(|side| Poly::read(terms, sign, side));
                    guesses.extend([
                        Cond::below(&a, &b),
                        Cond::below(&b, &a),
                        Cond::at_most(&a, &b),
                        Cond::at_most(&b, &a),
                    ]);
                }
                _ => {}
            });
            let arms = unclamped(terms, sign, term);
            for arm in arms.iter().filter(|_| arms.len() > 1) {
                guesses.push(
                    stay.map(&mut |poly| poly.substitute(|other| (other == atom).then(|| arm.clone()))),
                );
            }
        }
        let guesses = guesses.into_iter().chain(equations).take(MOST_GUESSES);
        let likely = guesses.filter(|guess| self.prover.seem_equivalent(context, stay, guess));
        let likely: Vec<Cond> = likely.take(MOST_PROVED_GUESSES).collect();
        let same = likely.into_iter().find(|guess| self.prover.are_equivalent(context, stay, guess))?;
        let modulus = Poly::number(width.modulus());
        let is_narrow = matches!(&same, Cond::Zero(gap) | Cond::NonZero(gap)
            if [gap, &-gap].into_iter().all(|gap| self.prover.proves(context, &Cond::below(gap, &modulus))));
        let width = if is_narrow { width } else { same.exact_width(&self.prover.terms, width)? };
        self.comparison(Goal { context, stay: &same, width })
    }

    /// The loop stays while any part holds. A part may hold again after it has failed, so its own count is only a guess.
    pub(super) fn disjunction(
        &mut self,
        mut context: Context,
        stay: &Test,
        parts: &[Test],
    ) -> Option<Accepted> {
        let whole = Some(stay.cond()).filter(|whole| self.is_computable(whole))?;
        if whole.is_invariant(&self.prover.terms, self.of) {
            return self.comparison(Goal { context, stay: &whole, width: Width::I1 });
        }
        let (mut guesses, mut assuming) = (Args::new(), Proposal::new(self.entry));
        for part in parts.iter().take(MOST_GUESSES) {
            match self
                .among_others(|solver| solver.test(context, part))
                .filter(|own| own.count().term().is_some())
            {
                Some(own) => guesses.extend(assuming.adopt(own).term()),
                None if !part.cond().is_invariant(&self.prover.terms, self.of) => {}
                None if self.termination.is_finite => {
                    context = self.prover.facts.add(context, part.cond().negated())
                }
                None => self.require(&mut assuming, part.cond().negated()),
            }
        }
        let terms = &mut self.prover.terms;
        let width = guesses.iter().map(|&guess| terms.width(guess)).max()?;
        guesses.iter_mut().for_each(|guess| *guess = terms.cast(Unsigned, *guess, width));
        let latest = terms.apply(Op::Max(Unsigned), width, &guesses);
        guesses.retain(|guess| *guess != latest);
        guesses.push(latest);
        let mut attempts =
            [Proposal::new(self.entry)].into_iter().chain(Some(assuming).filter(Proposal::assumes_anything));
        attempts.find_map(|proposal| self.accept_guess(proposal, context, stay, &guesses))
    }
}

/// What `term` would be over true integers with each minimum or maximum replaced by one of its operands.
fn unclamped(terms: &Terms, sign: Sign, term: Term) -> Vec<Poly> {
    let mut arms = match (terms.op(term), terms.args(term)) {
        (Some(Op::Min(sign) | Op::Max(sign)), args) => {
            args.iter().flat_map(|&arg| unclamped(terms, sign, arg)).collect()
        }
        (Some(Op::Extend(sign)), &[inner]) => unclamped(terms, sign, inner),
        (Some(Op::Trunc), &[inner]) => unclamped(terms, sign, inner),
        (Some(Op::Mul), &[factor, base]) if terms.value(factor).is_some() => {
            let factor = terms.read(Signed, factor).unwrap_or_default();
            unclamped(terms, sign, base).iter().map(|arm| arm.scaled(&factor)).collect()
        }
        (Some(Op::Add), args) => args.iter().fold(vec![Poly::number(0)], |sums, &arg| {
            let arms = unclamped(terms, if terms.value(arg).is_some() { Signed } else { sign }, arg);
            sums.iter().flat_map(|sum| arms.iter().map(move |arm| sum + arm)).take(MOST_GUESSES).collect()
        }),
        _ => vec![Poly::read(terms, sign, term)],
    };
    arms.truncate(MOST_GUESSES);
    arms
}
