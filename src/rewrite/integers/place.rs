//! What is known at one place: at the root of a query, or under the condition of a `select`, an `&&` or an `||`.

use super::Integers;
use super::compare::Test;
use crate::expr::Op;
use crate::limits::fixed::integers::{MOST_FACTS, MOST_FACTS_SCANNED};
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::{Int, Interval, Sign, Width};
use crate::term::Term;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// What an atom is the quotient of.
pub(super) struct Quotient {
    /// [`Op::FloorDiv`] or [`Op::SDiv`] if the atom is that quotient of true integers, by a positive divisor. Else the
    /// divisor may be anything, and the atom is only known to be a division of terms that these are congruent to.
    pub rounding: Option<Op>,
    pub dividend: Poly,
    pub divisor: Poly,
}

#[derive(Default)]
pub(super) struct Place {
    pub context: Context,
    /// Polynomials that are not negative.
    pub facts: Vec<Poly>,
    /// Whether the context says more than `bounds` does.
    pub has_relations: bool,
    pub bounds: FxHashMap<Atom, Interval>,
    pub quotients: FxHashMap<Atom, Rc<Quotient>>,
    pub known: Known,
}

/// Earlier answers. More facts leave them true, but may allow better ones.
#[derive(Default)]
pub(super) struct Known {
    pub simplified: FxHashMap<Term, Term>,
    pub congruent: FxHashMap<Term, Poly>,
    pub fitted: FxHashMap<(Sign, Term), Option<Poly>>,
    pub written: FxHashMap<(Width, Poly), Term>,
    pub divided: FxHashMap<(Op, Poly, Poly), Option<Poly>>,
    pub remainders: FxHashMap<(Op, Poly, Poly), Option<Poly>>,
    pub bounds: FxHashMap<Poly, Interval>,
}

impl Integers<'_> {
    /// Takes on the facts of the query.
    pub(super) fn enter(&mut self, context: Context) {
        self.place.context = context;
        let facts = self.prover.facts.since(Context::default(), context).take(MOST_FACTS_SCANNED);
        let is_open = |fact: &&Cond| fact.by_ranges(self.terms()) != Some(true);
        let facts: Vec<Cond> = facts.filter(is_open).take(MOST_FACTS).cloned().collect();
        for fact in facts.iter().rev() {
            self.learn(fact);
        }
        self.place.known = Known::default();
    }

    /// Does `work` where each of `tests` has the value `truth`.
    pub(super) fn supposing<T>(
        &mut self,
        tests: &[Term],
        truth: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let conds: Vec<Cond> = tests.iter().map(|&test| Cond::of_test(self.terms(), test, truth)).collect();
        let inner = Place {
            context: self.prover.facts.add_all(self.place.context, &conds),
            facts: self.place.facts.clone(),
            has_relations: self.place.has_relations,
            bounds: self.place.bounds.clone(),
            quotients: self.place.quotients.clone(),
            known: Known::default(),
        };
        let outer = std::mem::replace(&mut self.place, inner);
        let assumed = self.assumed.take();
        for &test in tests {
            self.learn_test(test, truth);
        }
        self.place.known = Known::default();
        for &test in tests {
            let opposite = self.terms_mut().not(test);
            let [same, other] = [truth, !truth].map(|value| self.terms_mut().truth(value));
            self.place.known.simplified.extend([(test, same), (opposite, other)]);
        }
        let result = work(self);
        self.place = outer;
        self.assumed = assumed;
        result
    }

    fn learn_test(&mut self, test: Term, truth: bool) {
        match self.terms().op(test) {
            Some(Op::Compare(predicate)) => {
                let test = self.test(if truth { predicate } else { predicate.negated() }, test);
                self.learn_exact(test);
            }
            _ => self.learn(&Cond::of_test(self.terms(), test, truth)),
        }
    }

    pub(super) fn learn(&mut self, cond: &Cond) {
        let (gap, make): (_, fn(Poly) -> Test) = match cond {
            Cond::All(parts) => return parts.iter().for_each(|part| self.learn(part)),
            Cond::Any(_) => return self.place.has_relations = true,
            Cond::AtLeastZero(gap) => (gap, Test::AtLeastZero),
            Cond::Zero(gap) => (gap, Test::Zero),
            Cond::NonZero(gap) => (gap, Test::NonZero),
        };
        if gap.atoms().any(|atom| atom.term().is_none()) {
            self.place.has_relations = true;
            return;
        }
        let gap = self.substituted(gap, |this, sign, term| this.exact(sign, term));
        self.learn_exact(make(gap));
    }

    fn learn_exact(&mut self, test: Test) {
        match test {
            Test::AtLeastZero(gap) => self.learn_inequality(gap),
            Test::Zero(gap) => {
                self.learn_inequality(-&gap);
                self.learn_inequality(gap);
            }
            Test::NonZero(gap) => match self.bound(&gap) {
                Interval { lo, .. } if lo.is_zero() => self.learn_inequality(gap.offset(-1)),
                Interval { hi, .. } if hi.is_zero() => self.learn_inequality((-&gap).offset(-1)),
                _ => self.place.has_relations = true,
            },
        }
    }

    fn learn_inequality(&mut self, gap: Poly) {
        for form in self.equivalent_gaps(gap) {
            match &form.terms[..] {
                [] => {}
                [(atoms, factor)] if atoms.len() == 1 => {
                    let mut range = self.range(atoms[0]);
                    if factor.is_positive() {
                        range.lo = (-&form.constant).div_ceil(factor);
                    } else {
                        range.hi = form.constant.div_floor(&-factor);
                    }
                    self.narrow(atoms[0], &range);
                    self.place.has_relations |=
                        atoms[0].term().is_some_and(|term| self.terms().depth(term) > 1);
                }
                _ => {
                    self.place.has_relations = true;
                    self.place.facts.push(form);
                }
            }
        }
    }

    pub(super) fn narrow(&mut self, atom: Atom, range: &Interval) {
        let narrowed = self.range(atom).meet(range);
        if let Atom::Read(sign, term) = atom {
            let other = Atom::Read(sign.other(), term);
            let converted = self.range(other).meet(&narrowed.wrapped(self.terms().width(term), sign.other()));
            self.place.bounds.insert(other, converted);
        }
        self.place.bounds.insert(atom, narrowed);
    }

    pub(super) fn range(&self, atom: Atom) -> Interval {
        match (self.place.bounds.get(&atom), atom) {
            (Some(known), _) => known.clone(),
            (None, Atom::Read(sign, term)) => self.terms().range(sign, term),
            (None, _) => unreachable!("a fact on an iteration number or a count is not learned"),
        }
    }

    pub(super) fn constant_if_fixed(&mut self, term: Term) -> Term {
        let width = self.terms().width(term);
        let value: Option<Int> = self.range(Atom::Read(Sign::Unsigned, term)).as_point().cloned();
        value.map_or(term, |value| self.terms_mut().constant(width, value))
    }

    /// What `atom` is the exact quotient of, with this rounding.
    pub(super) fn quotient_of(&self, atom: Atom, rounding: Op) -> Option<Rc<Quotient>> {
        self.place.quotients.get(&atom).filter(|quotient| quotient.rounding == Some(rounding)).cloned()
    }
}
