//! Fires a rule whose conditions could not be proved, by assuming them.
//!
//! An assumption is made only if the facts and the earlier ones allow it while each of its loops takes a backedge. No
//! proof of a rule's condition sees it, so it discharges nothing.

use super::greedy::{Kind, Reason, Rewriter, within_limits};
use super::instantiate::Instance;
use super::rule::Rule;
use crate::logic::{Atom, Cond, Context, Poly, Prover};
use crate::num::Int;
use crate::term::{LoopKey, Term};

/// What may be assumed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Policy {
    /// Assumptions are known before this loop, or else before all loops.
    pub outermost: Option<LoopKey>,
    /// Only what stands above a recurrence is worth an assumption.
    pub only_recurrences: bool,
}

struct Candidate {
    result: Term,
    reason: Reason,
    /// The conditions at one iteration.
    pointwise: Cond,
    of: Option<LoopKey>,
}

impl Prover {
    /// `term` with the extensions of its recurrences moved inwards, and what that assumes before `outermost`.
    pub(crate) fn widened(&mut self, context: Context, term: Term, outermost: LoopKey) -> (Term, Vec<Cond>) {
        let mut rewriter = Rewriter::new(self, context);
        let result =
            rewriter.simplify_assuming(term, Policy { outermost: Some(outermost), only_recurrences: true });
        (rewriter.given_assumptions(|inner| inner.simplify(result)), rewriter.assumptions())
    }
}

impl Rewriter<'_> {
    /// Like [`Rewriter::simplify`], but conditions that are neither proved nor refuted are assumed. Simplify all terms
    /// first, so that nothing is assumed for a part that would vanish anyway.
    pub(crate) fn simplify_assuming(&mut self, term: Term, policy: Policy) -> Term {
        self.policy = policy;
        self.descend(term, true)
    }

    /// The least set that implies all that was assumed.
    pub(crate) fn assumptions(&mut self) -> Vec<Cond> {
        self.prover.least(self.context, self.assumed.clone())
    }

    /// What `simplify` makes of a result once all that was assumed is a fact. It assumes nothing more.
    pub(crate) fn given_assumptions(&mut self, simplify: impl FnOnce(&mut Rewriter<'_>) -> Term) -> Term {
        let mut inner = Rewriter::new(self.prover, self.assuming);
        let result = simplify(&mut inner);
        for mut union in inner.log {
            union.reason.conditions.iter_mut().for_each(|condition| condition.1 = None);
            self.log.push(union);
        }
        result
    }

    /// Of rival rules, the one that admits the most iterations fires, and of equal ones the first.
    pub(super) fn assume(&mut self, term: Term, rules: &[&'static Rule]) -> Option<(Term, Reason)> {
        if self.policy.only_recurrences && self.prover.terms.recurs_in(term).is_none() {
            return None;
        }
        let mut rivals: Vec<Candidate> = Vec::new();
        for rule in rules.iter().filter(|rule| rule.may_assume()) {
            rivals.extend(self.candidate(term, rule, &rivals));
            if rivals.first().is_some_and(|first| first.of.is_none()) {
                break;
            }
        }
        if rivals.len() > 1 {
            rivals.sort_by_cached_key(|rival| self.most_iterations(rival).map(|most| -most));
        }
        let Candidate { result, reason, .. } = rivals.into_iter().next()?;
        for (cond, _) in reason.conditions.iter().filter(|entry| entry.1.is_none()) {
            self.assuming = self.prover.facts.add(self.assuming, cond.clone());
            self.assumed.push(cond.clone());
        }
        Some((result, reason))
    }

    fn candidate(&mut self, term: Term, rule: &'static Rule, rivals: &[Candidate]) -> Option<Candidate> {
        let (context, outermost, mut found) = (self.context, self.policy.outermost, None);
        rule.search(self.prover, term, &mut |prover, bound, left_over| {
            found = (|| {
                let instance = Instance { rule, bound };
                let result = instance.result(prover, term, left_over)?;
                if !within_limits(prover, term, result) || rivals.iter().any(|rival| rival.result == result) {
                    return None;
                }
                let (mut conditions, mut pointwise) = (Vec::new(), Vec::new());
                for side in &rule.conditions {
                    let cond = instance.condition(&prover.terms, side)?;
                    if side.is_assumable {
                        conditions.extend(
                            prover
                                .before_loops(context, &cond, outermost)?
                                .into_iter()
                                .map(|cond| (cond, None)),
                        );
                        pointwise.push(cond);
                    } else {
                        let method = prover.prove(context, &cond)?;
                        conditions.push((cond, Some(method)));
                    }
                }
                let pointwise = Cond::All(pointwise);
                let counts = pointwise
                    .loops(&prover.terms)
                    .into_iter()
                    .filter_map(|of| prover.facts.count_in(context, of));
                let runs =
                    counts.map(Cond::positive).filter(|runs| runs.by_ranges(&prover.terms) != Some(false));
                let all = Cond::All(runs.chain(conditions.iter().map(|entry| entry.0.clone())).collect());
                let reason = Reason { kind: Kind::Rule(rule), conditions, ..Reason::default() };
                (!prover.excludes(self.assuming, &all)).then_some(Candidate {
                    result,
                    reason,
                    pointwise,
                    of: bound.of,
                })
            })();
            found.is_some()
        });
        found
    }

    /// The last iteration at which the conditions can hold, whatever the loop's stated count; none if there is no last.
    fn most_iterations(&mut self, rival: &Candidate) -> Option<Int> {
        let of = rival.of?;
        let free = Poly::atom(Atom::Count(of));
        let holds = rival.pointwise.with_iteration(of, &free);
        let context = self.prover.facts.add(self.context, holds);
        self.prover.upper_bound(context, &free, Int::ZERO)
    }
}
