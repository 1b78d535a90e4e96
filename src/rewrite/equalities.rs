//! Unions that come from outside the rules: the equations among the facts, and conjectures that a prover confirms.

use super::greedy::{Kind, Reason};
use super::saturate::Saturation;
use crate::expr::Op;
use crate::logic::{Atom, Cond, Method, Poly};
use crate::num::Int;
use crate::num::Sign::Unsigned;
use crate::term::{Term, Terms};
use rustc_hash::FxHashMap;

/// Pairs of equal terms. An equation of true integers also holds modulo 2^w, for every w. So it is solved for each
/// value that it has once, at that value's width.
fn sides(terms: &mut Terms, gap: &Poly) -> Vec<[Term; 2]> {
    let lone = gap.terms.iter().filter_map(|(atoms, factor)| {
        let [atom @ Atom::Read(_, term)] = atoms[..] else { return None };
        let rest = gap.combine(&-factor, &Poly::atom(atom), &Int::ONE);
        factor.abs().is_one().then(|| Some([term, rest.to_term(terms, terms.width(term))?]))?
    });
    let mut pairs: Vec<[Term; 2]> = lone.collect();
    let widest = gap.atoms().filter_map(|atom| Some(terms.width(atom.term()?))).max();
    if let Some(width) = widest.filter(|_| pairs.is_empty()) {
        let (above, below) = gap.sides();
        let [left, right] = [above, below.offset(-&gap.constant)].map(|side| side.to_term(terms, width));
        pairs.extend(left.zip(right).map(<[Term; 2]>::from));
    }
    pairs
}

impl Saturation<'_> {
    pub(super) fn take_equation(&mut self, equation: &Cond) {
        let Cond::Zero(gap) = equation else { return };
        for [left, right] in sides(&mut self.rewriter.prover.terms, gap) {
            let conditions = vec![(equation.clone(), Some(Method::Linear))];
            self.unite(left, None, right, Reason { kind: Kind::Fact, conditions, ..Reason::default() });
            self.fold_recurrences(right);
        }
    }

    /// Finds a live term that has the same value as another class, or as a constant, for all the witnesses that meet
    /// the facts, and asks the provers whether it always does. Says whether that made a union.
    pub(super) fn conjecture(&mut self, root: Term) -> bool {
        if self.conjectures == 0 {
            return false;
        }
        let (live, context) = (self.live(root), self.rewriter.context);
        let Some(trials) = self.rewriter.prover.trials_for(context, root) else { return false };
        let mut alike: FxHashMap<_, Vec<Term>> = FxHashMap::default();
        for term in self.members.clone() {
            if self.best(term) == term && self.rank(term).is_some() && !is_sequential(self.terms(), term) {
                let key = self
                    .rewriter
                    .prover
                    .values_in(trials, term)
                    .map(|values| (self.terms().width(term), values));
                key.into_iter().for_each(|key| alike.entry(key).or_default().push(term));
            }
        }
        for &term in live.iter().filter(|&&term| !is_sequential(self.terms(), term)).collect::<Vec<_>>() {
            let Some(values) = self.rewriter.prover.values_in(trials, term) else { continue };
            let width = self.terms().width(term);
            let constant = values
                .iter()
                .all(|&value| value == values[0])
                .then(|| self.rewriter.prover.terms.constant(width, values[0]));
            let mut others = alike.remove(&(width, values)).unwrap_or_default();
            // A live term need not be the best of its own class.
            others.retain(|&other| self.graph.class(other) != self.graph.class(term));
            others.retain(|&other| live.contains(&other) || self.is_better(other, term));
            others.sort_by_cached_key(|&other| self.rank(other));
            if constant.into_iter().chain(others).take(2).any(|other| self.confirm(term, other)) {
                return true;
            }
        }
        false
    }

    fn confirm(&mut self, term: Term, other: Term) -> bool {
        let Some(left) = self.conjectures.checked_sub(1) else { return false };
        let [ours, theirs] = [term, other].map(|side| Poly::read(self.terms(), Unsigned, side));
        let same = Cond::equal(&ours, &theirs);
        let Some(method) = self.rewriter.prover.prove(self.rewriter.context, &same) else {
            self.conjectures = left;
            return false;
        };
        let conditions = vec![(same, Some(method))];
        self.unite(term, None, other, Reason { kind: Kind::Conjecture, conditions, ..Reason::default() });
        true
    }
}

/// A proof of equal values says nothing of the order in which `umin_seq` shields its operands.
fn is_sequential(terms: &Terms, term: Term) -> bool {
    let mut found = false;
    terms.walk(term, |part| found |= terms.op(part) == Some(Op::UMinSeq));
    found
}
