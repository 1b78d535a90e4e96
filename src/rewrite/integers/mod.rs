//! The integer tier: index arithmetic, simplified as true integers.
//!
//! Most identities of indices hold only where nothing wraps, and are about sums of any length, which a pattern cannot
//! match. So a term is *read* once, as a polynomial over atoms. A remainder is read as `n - d * (n / d)`, and a quotient
//! is brought to a normal form, so digits that were split recombine by themselves. The polynomial is then *written* in
//! several ways, and the one with the fewest operations replaces the term if it has fewer than that.
//!
//! An atom is a reading of a term. A polynomial is *congruent* to a term if they are equal modulo 2^w, and *exact* if it
//! equals a reading of the term. Both are relative to a [`Place`]. The steps on exact polynomials are the lemmas of
//! `proofs/integers/`, which the comments here name. Any search may give up, since the term itself is always an answer.

mod bits;
mod bound;
mod choice;
mod compare;
mod cost;
mod divide;
mod extremum;
mod place;
mod polynomial;
mod read;
mod remainders;
mod write;

use super::greedy::{Kind, Reason, Rewriter, Union};
use crate::expr::Op;
use crate::limits::Limit;
use crate::limits::fixed::integers::{DEEPEST_SEARCH, MOST_PARTS, MOST_PROOFS, MOST_STEPS, WIDEST};
use crate::logic::{Cond, Context, Prover};
use crate::term::{Args, Term, Terms};
use cost::Cost;
use place::Place;
use rustc_hash::FxHashMap;

struct Integers<'a> {
    prover: &'a mut Prover,
    place: Place,
    costs: FxHashMap<Term, Cost>,
    /// The question has masks or shifts, so the answer may.
    spells_bits: bool,
    /// That a term does not wrap may be assumed here, and is then added to this list.
    assumed: Option<Vec<Cond>>,
    /// What is left of these budgets.
    steps: usize,
    proofs: usize,
    depth: usize,
}

impl Rewriter<'_> {
    /// `term` with no more operations, and fewer if the integer tier finds a way.
    pub(crate) fn as_integers(&mut self, term: Term, spells_bits: bool) -> Term {
        let (result, _) = run(self.prover, self.context, term, spells_bits, None);
        self.log_integers(term, result, Vec::new());
        result
    }

    /// The same, assuming that parts of `term` do not wrap. It keeps only the assumptions that the result needs.
    pub(crate) fn as_integers_assuming(&mut self, term: Term, spells_bits: bool) -> Term {
        let (_, mut needed) = run(self.prover, self.assuming, term, spells_bits, Some(Vec::new()));
        let context = self.assuming;
        let under = |prover: &mut Prover, conds: &[Cond]| {
            let context = prover.facts.add_all(context, conds);
            run(prover, context, term, spells_bits, None).0
        };
        let result = under(self.prover, &needed);
        if self.prover.terms.operations(result) >= self.prover.terms.operations(term) {
            return term;
        }
        for index in (0..needed.len()).rev() {
            let cond = needed.remove(index);
            if under(self.prover, &needed) != result {
                needed.insert(index, cond);
            }
        }
        if self.prover.excludes(context, &Cond::All(needed.clone())) {
            return term;
        }
        self.assuming = self.prover.facts.add_all(context, &needed);
        self.assumed.extend(needed.iter().cloned());
        self.log_integers(term, result, needed);
        result
    }

    pub(super) fn log_integers(&mut self, left: Term, right: Term, assumed: Vec<Cond>) {
        if left != right {
            let conditions = assumed.into_iter().map(|cond| (cond, None)).collect();
            let reason = Reason { kind: Kind::Integers, conditions, ..Reason::default() };
            self.log.push(Union { left, args: None, right, reason, is_idle: false });
        }
    }
}

fn run(
    prover: &mut Prover,
    context: Context,
    term: Term,
    spells_bits: bool,
    assumed: Option<Vec<Cond>>,
) -> (Term, Vec<Cond>) {
    let terms = &prover.terms;
    let mut parts = 0;
    let mut is_narrow = true;
    terms.walk(term, |part| {
        parts += 1;
        is_narrow &= terms.width(part).bits() <= WIDEST;
    });
    if parts == 1 || parts > MOST_PARTS || !is_narrow || terms.depth(term) > DEEPEST_SEARCH {
        return (term, Vec::new());
    }
    let deepest = prover.meter.get(Limit::TermDepth).max(terms.depth(term));
    let used_z3 = std::mem::replace(&mut prover.uses_z3, false);
    let mut integers = Integers {
        prover,
        place: Place::default(),
        costs: FxHashMap::default(),
        spells_bits,
        assumed: None,
        steps: MOST_STEPS,
        proofs: MOST_PROOFS,
        depth: 0,
    };
    integers.enter(context);
    integers.assumed = assumed;
    let result = integers.simplify(term);
    let result = integers.cheaper(term, Some(result));
    let assumed = integers.assumed.unwrap_or_default();
    prover.uses_z3 = used_z3;
    (if prover.terms.depth(result) <= deepest { result } else { term }, assumed)
}

impl Integers<'_> {
    fn terms(&self) -> &Terms {
        &self.prover.terms
    }

    fn terms_mut(&mut self) -> &mut Terms {
        &mut self.prover.terms
    }

    fn args(&self, term: Term) -> Args {
        Args::from_slice(self.terms().args(term))
    }

    /// One step of a search, unless the budgets are spent. Every cycle of calls passes through here.
    fn search<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.steps == 0 || self.depth >= DEEPEST_SEARCH {
            return None;
        }
        self.steps -= 1;
        self.depth += 1;
        let found = step(self);
        self.depth -= 1;
        found
    }

    /// Innermost first. Recurrences are left to the rules, and so is `umin_seq`, whose order matters.
    fn simplify(&mut self, term: Term) -> Term {
        if let Some(&known) = self.place.known.simplified.get(&term) {
            return known;
        }
        let result = match self.terms().op(term) {
            None | Some(Op::UMinSeq) => self.constant_if_fixed(term),
            Some(op) => self.search(|this| Some(this.simplify_operation(op, term))).unwrap_or(term),
        };
        self.place.known.simplified.insert(term, result);
        self.place.known.simplified.entry(result).or_insert(result);
        result
    }

    fn simplify_operation(&mut self, op: Op, original: Term) -> Term {
        let mut args = self.args(original);
        for arg in &mut args {
            *arg = self.simplify(*arg);
        }
        let term = self.terms_mut().with_args(original, &args);
        let term = self.without_idle_bits(term);
        let width = self.terms().width(term);
        let found = match self.terms().op(term) {
            None | Some(Op::UMinSeq) => None,
            Some(Op::Compare(predicate)) => self.comparison(predicate, term),
            Some(op @ (Op::Min(_) | Op::Max(_))) => self.extremum(op, term),
            Some(op @ (Op::And | Op::Or)) => Some(self.junction(op, term)),
            Some(Op::Select) => self.selection(term),
            Some(_) if width.bits() == 1 => self.negation(term),
            Some(_) => {
                let value = self.congruent(term);
                let written = self.write(&value, width);
                let spread = self.quotient_of_extremum(term);
                Some(self.cheaper(written, spread))
            }
        };
        let best = self.cheaper(term, found);
        let by_cases = if op == Op::Select { None } else { self.by_cases(best) };
        let best = self.cheaper(best, by_cases);
        // Parts that were simplified apart may have stopped being shared.
        let best = self.cheaper(best, Some(original));
        self.constant_if_fixed(best)
    }
}
