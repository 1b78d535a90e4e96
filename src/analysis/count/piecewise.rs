//! Tests with cases in them. Each method guesses a plainer test or a count, and the prover confirms the guess.

use super::solver::{Count, Solved, Solver};
use crate::analysis::evolution::Test;
use crate::expr::Op;
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Sign, Width};
use crate::term::{Args, Term, Terms};

/// How often one test is split or restated.
const DEEPEST: u32 = 2;
/// How many plainer tests are tried.
const MOST_GUESSES: usize = 12;
/// How many of those that no witness refutes get a proof.
const MOST_PROVED: usize = 3;
/// A test that reads a term with more nodes is compared with no plainer one: the proofs would be slow, and fail.
const LARGEST_COMPARED: usize = 40;

impl Solver<'_> {
    pub(super) fn piecewise(&mut self, context: Context, stay: &Cond, width: Width) -> Option<Solved> {
        if self.depth == DEEPEST || self.reads_unknowns(stay) {
            return None;
        }
        self.depth += 1;
        let simpler = self.restated(context, stay, width, None).filter(|simpler| simpler.0 != *stay);
        let found = simpler.and_then(|(simpler, width)| self.comparison(context, &simpler, width));
        let found = Solved::better(found, || self.by_cases(context, stay, width));
        let found = Solved::better(found, || self.by_equivalent(context, stay, width));
        self.depth -= 1;
        found
    }

    /// `stay`, simplified here, and with an `i1` term replaced by its value. A test of a test's result becomes that test,
    /// at its own width.
    fn restated(
        &mut self,
        context: Context,
        stay: &Cond,
        width: Width,
        known: Option<(Term, bool)>,
    ) -> Option<(Cond, Width)> {
        let stay = stay.map(&mut |poly| {
            self.prover.map_terms(poly, |prover, term| {
                let put_in = &mut |terms: &mut Terms, part| {
                    known.filter(|known| known.0 == part).map(|known| terms.truth(known.1))
                };
                let term = prover.terms.substitute(term, put_in);
                prover.simplify(context, term)
            })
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
    fn by_cases(&mut self, context: Context, stay: &Cond, width: Width) -> Option<Solved> {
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
        let (choice, mut assumed, mut counts) = (choice?, Vec::new(), Args::new());
        let (entry, latch, lemmas) = (self.entry, self.latch, self.lemmas.len());
        for truth in [true, false] {
            let case = Cond::of_test(&self.prover.terms, choice, truth);
            let context = self.prover.facts.add(context, case.clone());
            [self.entry, self.latch] =
                [entry, latch].map(|context| self.prover.facts.add(context, case.clone()));
            let stay = self.restated(context, stay, width, Some((choice, truth)));
            let solved = stay.and_then(|(stay, width)| self.comparison(context, &stay, width));
            (self.entry, self.latch) = (entry, latch);
            self.lemmas.truncate(lemmas);
            let solved = solved?;
            counts.push(solved.count.term()?);
            assumed.extend(
                (!solved.is_exact()).then(|| Cond::Any(vec![case.negated(), Cond::All(solved.assumptions)])),
            );
        }
        let terms = &mut self.prover.terms;
        let width = terms.width(counts[0]).max(terms.width(counts[1]));
        let [yes, no] = [0, 1].map(|case| terms.cast(Unsigned, counts[case], width));
        Some(Solved::at(if yes == no { yes } else { terms.select(choice, yes, no) }, assumed))
    }

    /// A clamp that bites only in the last iteration: the test is the same as one of the clamp's own, or as itself with
    /// the clamp taken out.
    fn by_equivalent(&mut self, context: Context, stay: &Cond, width: Width) -> Option<Solved> {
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
        let likely: Vec<Cond> = likely.take(MOST_PROVED).collect();
        let same = likely.into_iter().find(|guess| self.prover.are_equivalent(context, stay, guess))?;
        let modulus = Poly::number(width.modulus());
        let is_narrow = matches!(&same, Cond::Zero(gap) | Cond::NonZero(gap)
            if [gap, &-gap].into_iter().all(|gap| self.prover.proves(context, &Cond::below(gap, &modulus))));
        let width = if is_narrow { width } else { same.exact_width(&self.prover.terms, width)? };
        self.comparison(context, &same, width)
    }

    /// The loop stays while any part holds. A part may hold again after it has failed, so its own count is only a guess.
    pub(super) fn either(&mut self, context: Context, stay: &Test, parts: &[Test]) -> Option<Solved> {
        if self.reads_unknowns(&stay.cond()) {
            return None;
        }
        if stay.cond().atoms().iter().all(|atom| atom.is_invariant(&self.prover.terms, self.of)) {
            return self.unchanging(context, &stay.cond(), Width::I1, self.ending.is_finite);
        }
        let (mut guesses, mut assumptions, mut context) = (Args::new(), Vec::new(), context);
        for part in parts.iter().take(MOST_GUESSES) {
            match self.among_others(|solver| solver.test(context, part)) {
                Some(Solved { count: Count::At(count), assumptions: own }) => {
                    guesses.push(self.prover.shielded(self.entry, count));
                    assumptions.extend(own);
                }
                _ if part
                    .cond()
                    .atoms()
                    .iter()
                    .any(|atom| !atom.is_invariant(&self.prover.terms, self.of)) => {}
                _ if self.ending.is_finite => context = self.prover.facts.add(context, part.cond().negated()),
                _ => assumptions.push(part.cond().negated()),
            }
        }
        let terms = &mut self.prover.terms;
        let width = guesses.iter().map(|&guess| terms.width(guess)).max()?;
        guesses.iter_mut().for_each(|guess| *guess = terms.cast(Unsigned, *guess, width));
        let latest = terms.apply(Op::Max(Unsigned), width, &guesses);
        guesses.retain(|guess| *guess != latest);
        guesses.push(latest);
        let attempts = [Vec::new()].into_iter().chain((!assumptions.is_empty()).then_some(assumptions));
        attempts.into_iter().find_map(|assumed| {
            let context = self.prover.facts.add_all(context, &assumed);
            let count = guesses.iter().copied().find(|&guess| self.confirms(context, stay, guess))?;
            Some(Solved::at(self.prover.simplify(self.entry, count), assumed))
        })
    }

    /// Whether the test passes before iteration `count` and fails in it.
    fn confirms(&mut self, context: Context, stay: &Test, count: Term) -> bool {
        let (iteration, count) = (Poly::iteration(self.of), Poly::read(&self.prover.terms, Unsigned, count));
        let faults = [(Cond::equal(&iteration, &count), true), (Cond::below(&iteration, &count), false)];
        faults.into_iter().all(|(when, truth)| {
            self.prover.patiently(|prover| prover.excludes(context, &Cond::All(vec![when, stay.when(truth)])))
        })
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
