//! Matches a rule's left side against a term, with backtracking.
//!
//! Sums, products and extrema are flat, so a pattern with two operands picks from any number. At the root, what it does
//! not pick is carried over to the result.

use super::rule::{Amount, MOST_NAMES, Pattern, Rule, Slot, Tier};
use crate::expr::Op;
use crate::limits::fixed::algebra::{MOST_COMPARED_OPERANDS, MOST_PICKED_OPERANDS};
use crate::logic::Prover;
use crate::num::Predicate;
use crate::term::{Args, Head, LoopKey, Term, Terms};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bindings {
    /// A list is bound to its recurrence and to the index of its first operand.
    pub slots: [Option<(Term, u32)>; MOST_NAMES],
    pub of: Option<LoopKey>,
}

/// Takes a match, and says whether the search can stop.
type Then<'a> = &'a mut dyn FnMut(&mut Prover, Bindings) -> bool;
/// The same, with the root's operands that the pattern left over.
pub(super) type Found<'a> = &'a mut dyn FnMut(&mut Prover, Bindings, &[Term]) -> bool;

fn is_flat(op: Op) -> bool {
    op.arity().is_none() && op != Op::UMinSeq
}

/// The places of sorted operands, from the last. One that is repeated, as in a power, would only match the same again.
fn distinct(args: &[Term]) -> impl Iterator<Item = usize> {
    (0..args.len()).rev().filter(|&index| args.get(index + 1) != Some(&args[index]))
}

impl Pattern {
    /// A test of the head alone, which rules out most operands at once.
    fn may_match(&self, terms: &Terms, term: Term) -> bool {
        match self {
            Pattern::Named(_, inner) => inner.may_match(terms, term),
            Pattern::Apply(op, _) => terms.op(term) == Some(*op),
            Pattern::AddRec(..) => matches!(terms.head(term), Head::AddRec(_)),
            _ => true,
        }
    }
}

impl Rule {
    pub(super) fn search(&self, prover: &mut Prover, term: Term, found: Found<'_>) -> bool {
        match &self.left {
            Pattern::Apply(op, parts) if is_flat(*op) => {
                self.pick(prover, parts, term, Bindings::default(), true, found)
            }
            left => self
                .descend(prover, left, term, Bindings::default(), &mut |prover, all| found(prover, all, &[])),
        }
    }

    fn admits(&self, terms: &Terms, slot: Slot, term: Term, bound: &Bindings) -> bool {
        let name = &self.names[slot];
        (!name.is_constant || terms.value(term).is_some())
            && (!name.is_invariant || bound.of.is_some_and(|of| terms.is_invariant(term, of)))
            && bound.slots[slot].is_none_or(|earlier| earlier.0 == term)
    }

    fn descend(
        &self,
        prover: &mut Prover,
        pattern: &Pattern,
        term: Term,
        mut bound: Bindings,
        then: Then<'_>,
    ) -> bool {
        let terms = &prover.terms;
        if !pattern.may_match(terms, term) {
            return false;
        }
        match pattern {
            &Pattern::Name(slot) | &Pattern::Others(slot) | &Pattern::Named(slot, _) => {
                if !self.admits(terms, slot, term, &bound) {
                    return false;
                }
                bound.slots[slot] = Some((term, 0));
                match pattern {
                    Pattern::Named(_, inner) => self.descend(prover, inner, term, bound, then),
                    _ => then(prover, bound),
                }
            }
            Pattern::Constant(Amount::Number(number)) => {
                terms.value(term) == Some(number) && then(prover, bound)
            }
            Pattern::Apply(op, parts) if is_flat(*op) => {
                self.pick(prover, parts, term, bound, false, &mut |prover, all, _| then(prover, all))
            }
            Pattern::Apply(op, parts) => {
                let mut args = Args::from_slice(terms.args(term));
                if let [_, Pattern::Others(_)] = parts[..] {
                    args[1] = prover.terms.apply(*op, terms.width(term), &args[1..]);
                    args.truncate(2);
                }
                let is_symmetric = matches!(op, Op::Compare(Predicate::Eq | Predicate::Ne));
                self.each(prover, parts, &args, bound, then)
                    || is_symmetric && self.each(prover, parts, &[args[1], args[0]], bound, then)
            }
            Pattern::AddRec(leading, rest) => {
                let (&Head::AddRec(of), mut args) = (terms.head(term), Args::from_slice(terms.args(term)))
                else {
                    return false;
                };
                if let Some(&Pattern::Name(slot)) = rest.as_deref() {
                    let list = (term, leading.len() as u32);
                    if args.len() <= leading.len()
                        || bound.slots[slot].replace(list).is_some_and(|other| other != list)
                    {
                        return false;
                    }
                    args.truncate(leading.len());
                }
                bound.of.replace(of).is_none_or(|other| other == of)
                    && self.each(prover, leading, &args, bound, then)
            }
            Pattern::Constant(_) | Pattern::Cast(..) | Pattern::Product(..) => false,
        }
    }

    /// From the right, so that a divisor is bound before it is sought among the dividend's factors.
    fn each(
        &self,
        prover: &mut Prover,
        patterns: &[Pattern],
        args: &[Term],
        bound: Bindings,
        then: Then<'_>,
    ) -> bool {
        match (patterns, args) {
            ([], []) => then(prover, bound),
            ([patterns @ .., pattern], [args @ .., arg]) if patterns.len() == args.len() => {
                self.descend(prover, pattern, *arg, bound, &mut |prover, bound| {
                    self.each(prover, patterns, args, bound, then)
                })
            }
            _ => false,
        }
    }

    fn pick(
        &self,
        prover: &mut Prover,
        parts: &[Pattern],
        term: Term,
        bound: Bindings,
        is_root: bool,
        found: Found<'_>,
    ) -> bool {
        let (terms, [first, second]) = (&prover.terms, parts) else { return false };
        let (Some(op), width, count) = (terms.op(term), terms.width(term), terms.args(term).len()) else {
            return false;
        };
        let takes_others = matches!(second, Pattern::Others(_));
        let most = if !is_root {
            2
        } else if self.conditions.is_empty() {
            usize::MAX
        } else {
            MOST_COMPARED_OPERANDS
        };
        let has = |pattern: &Pattern| terms.args(term).iter().any(|&arg| pattern.may_match(terms, arg));
        if (!takes_others && count > most) || !has(first) || !has(second) {
            return false;
        }
        // In the greedy tier, a free name beside `...` takes the first operand. Otherwise the last goes first: it recurs
        // in the innermost loop.
        let tries_all = self.tier == Tier::Saturation && count <= MOST_COMPARED_OPERANDS;
        let is_free = takes_others
            && !tries_all
            && matches!(*first, Pattern::Name(slot) if bound.slots[slot].is_none());
        let args = Args::from_slice(terms.args(term));
        let candidates = if is_free { &args[..1] } else { &args[..] };
        let starts = distinct(candidates).filter(|&index| first.may_match(terms, args[index]));
        starts.take(MOST_PICKED_OPERANDS).collect::<SmallVec<[usize; 8]>>().into_iter().any(|index| {
            self.descend(prover, first, args[index], bound, &mut |prover, bound| {
                let mut others = args.clone();
                others.remove(index);
                if let &Pattern::Others(slot) = second {
                    let is_taken = |&arg: &Term| !is_root || self.admits(&prover.terms, slot, arg, &bound);
                    let (taken, left): (Args, Args) = others.into_iter().partition(is_taken);
                    let whole = match taken[..] {
                        [] => return false,
                        [only] => only,
                        _ => prover.terms.apply(op, width, &taken),
                    };
                    return self
                        .descend(prover, second, whole, bound, &mut |prover, all| found(prover, all, &left));
                }
                distinct(&others).any(|other| {
                    self.descend(prover, second, others[other], bound, &mut |prover, all| {
                        found(prover, all, &[&others[..other], &others[other + 1..]].concat())
                    })
                })
            })
        })
    }
}
