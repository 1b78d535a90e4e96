//! Tests whose instructions can be restated as plainer ones. Unlike a term, those keep what their flags say.

use super::check::{Accepted, Proposal};
use super::solver::Solver;
use super::{Counter, TestId};
use crate::analysis::facts::{Comparison, Test};
use crate::analysis::summary::Count;
use crate::analysis::values::{Choice, Parameters, Place, Site, View};
use crate::ir::{BinaryOp, Op, Terminator};
use crate::logic::{Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate};
use crate::term::Term;

impl Counter<'_, '_> {
    /// `i / c < n`, signed. A quotient that is rounded down is at least `t` just if `i >= c*t`. One that is rounded towards
    /// zero gets there `c - 1` sooner if `t <= 0`.
    pub(super) fn signed_quotient(&mut self, id: TestId, stay: &Test) -> Option<Accepted> {
        let (function, Test::One(test), site) = (self.values.function, stay, Site::at(id.edge.from)) else {
            return None;
        };
        if !matches!(test.cond, Cond::AtLeastZero(_)) {
            return None;
        }
        let Op::Compare(predicate, [left, right]) = function[test.source].op else { return None };
        let sides = [(left, right, predicate), (right, left, predicate.swapped())];
        let (dividend, divisor, truncates, bound, predicate) =
            sides.into_iter().find_map(|(side, bound, predicate)| {
                let Op::Binary(op, [dividend, by]) = function[side].op else { return None };
                let (by, width) = (function.constant(by)?, function.width(side)?);
                let divisor = match op {
                    BinaryOp::Div(Signed) => Some(width.read(Signed, by)).filter(Int::is_positive)?,
                    BinaryOp::Shr(Signed) => Int::pow2(width.shift(by)?),
                    _ => return None,
                };
                Some((dividend, divisor, op.is_division(), bound, predicate))
            })?;
        // The test, or its negation, is `quotient >= bound + excess`.
        let (excess, is_negated) = match predicate {
            Predicate::Ge(Signed) => (0, false),
            Predicate::Lt(Signed) => (0, true),
            Predicate::Gt(Signed) => (1, false),
            Predicate::Le(Signed) => (1, true),
            _ => return None,
        };
        let (view, mut defined) = (self.open(Parameters::Recurrences), Vec::new());
        let (context, _) = self.stay_test(view, id)?;
        let [_, (dividend, _)] = self.values.readings(view, dividend, site, &mut defined)?;
        let bound = self.values.operand(view, bound, site)?;
        let terms = &mut self.values.prover.terms;
        if !terms.is_invariant(bound, self.of.into()) {
            return None;
        }
        let mut least = Poly::read(terms, Signed, bound).offset(excess).scaled(&divisor);
        if truncates {
            let edge = terms.constant(terms.width(bound), -excess);
            let is_sooner = terms.compare(Predicate::Le(Signed), bound, edge);
            least = &least - &Poly::read(terms, Unsigned, is_sooner).scaled(&(divisor - 1));
        }
        let reaches = Cond::at_most(&least, &dividend);
        let cond = if is_negated != test.is_negated { reaches.negated() } else { reaches };
        let stay = Test::One(Comparison { cond, defined, ..test.clone() });
        let latch = self.values.facts(view, Place::Latch(self.of));
        let latch = self.values.prover.facts.add(latch, stay.when(true));
        self.solver(latch, id.termination).solve(context, &stay)
    }

    /// `step > 0 ? i < n : i > n`. A condition that is the same in every iteration picks the test, so each case is a loop
    /// of its own.
    pub(super) fn chosen_test(&mut self, id: TestId, stay: &Test) -> Option<Accepted> {
        let (function, cfg, Test::One(test)) = (self.values.function, self.values.cfg, stay) else {
            return None;
        };
        // The source of a `switch` is the value that it compares.
        if !matches!(function[id.edge.from].terminator, Terminator::Branch { .. }) {
            return None;
        }
        let block = function[test.source].block.filter(|&block| cfg.loop_of(block) == Some(self.of))?;
        let (condition, choices) = match function[test.source].op {
            Op::Select([condition, ..]) => {
                (condition, [true, false].map(|truth| Choice::Condition(condition, truth)))
            }
            Op::Parameter(_) if block != cfg[self.of].header && !cfg[self.of].has_irreducible => {
                cfg.merge(function, block).map(|merge| (merge.condition, merge.edges.map(Choice::Edge)))?
            }
            _ => return None,
        };
        let (view, site) = (self.open(Parameters::Recurrences), Site::at(block));
        let picks = self.values.operand(view, condition, site)?;
        let prover = &mut self.values.prover;
        if !prover.terms.is_invariant(picks, self.of.into())
            || prover.with_safe_divisors(self.entry, picks) != picks
        {
            return None;
        }
        let [yes, no] = choices.map(|choice| {
            let view = self.values.choosing(self.parent, self.of, vec![choice]);
            let arm = Test::of_value(self.values, view, test.source, site)?;
            Some(if test.is_negated { arm.negated() } else { arm })
        });
        self.by_cases(id, view, picks, [yes?, no?])
    }

    /// `step > 0 && i < n || step < 0 && i > n`. The first alternative's guard picks between it and the others.
    pub(super) fn guarded_alternatives(&mut self, id: TestId, stay: &Test) -> Option<Accepted> {
        let Test::Any(parts) = stay else { return None };
        let [Test::All(first), second] = &parts[..] else { return None };
        let (prover, of) = (&mut self.values.prover, self.of.into());
        let at = first.iter().position(|part| part.cond().is_invariant(&prover.terms, of))?;
        let (guard, mut rest) = (first[at].cond(), first.clone());
        rest.remove(at);
        let picks = prover.test_term(self.entry, &guard)?;
        let is_exclusive = prover.excludes(self.entry, &Cond::All(vec![guard, second.cond()]));
        if !is_exclusive || prover.with_safe_divisors(self.entry, picks) != picks {
            return None;
        }
        let (view, rest) = (
            self.open(Parameters::Recurrences),
            if rest.len() == 1 { rest.remove(0) } else { Test::All(rest) },
        );
        self.by_cases(id, view, picks, [rest, second.clone()])
    }

    /// The count of a test that is the first of two if the invariant `picks` is true, and else the second.
    fn by_cases(&mut self, id: TestId, view: View, picks: Term, arms: [Test; 2]) -> Option<Accepted> {
        let ((context, _), latch) =
            (self.stay_test(view, id)?, self.values.facts(view, Place::Latch(self.of)));
        let (mut proposal, mut counts) = (Proposal::new(self.entry), Vec::new());
        for (arm, truth) in arms.iter().zip([true, false]) {
            let prover = &mut self.values.prover;
            let case = Cond::of_test(&prover.terms, picks, truth);
            let [entry, context, latch] =
                [self.entry, context, latch].map(|it| prover.facts.add(it, case.clone()));
            let latch = prover.facts.add(latch, arm.when(true));
            let found = Solver { entry, ..self.solver(latch, id.termination) }.solve(context, arm)?;
            let count = proposal.adopt_if(&case, found).term()?;
            counts.push(count);
        }
        let mut solver = self.solver(latch, id.termination);
        let count = solver.either(picks, [counts[0], counts[1]]);
        solver.accept(proposal, Count::At(count))
    }
}
