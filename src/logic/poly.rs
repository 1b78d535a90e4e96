//! Polynomials over true integers, whose unknowns are readings of terms and iteration numbers.

use super::formula::{Formula, extent_of};
use super::{Leaves, Prover};
use crate::expr::{Op, Relation};
use crate::limits::fixed::algebra::LARGEST_OPEN_TEST;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::Sum;
use crate::num::{Extent, Int, Interval, Sign, Width};
use crate::term::{Head, Leaf, LoopKey, Term, Terms};
use smallvec::SmallVec;
use std::ops::{Deref, DerefMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Atom {
    Read(Sign, Term),
    /// A natural number that never wraps.
    Iteration(LoopKey),
    /// A loop's unstated backedge count.
    Count(LoopKey),
}

/// Sorted, and never empty.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Monomial(SmallVec<[Atom; 2]>);

/// A `SmallVec` clones item by item, and nearly every monomial is one atom.
impl Clone for Monomial {
    #[inline]
    fn clone(&self) -> Monomial {
        match self[..] {
            [atom] => Monomial::of(atom),
            ref atoms => Monomial(SmallVec::from_slice(atoms)),
        }
    }
}

impl Monomial {
    #[inline]
    fn of(atom: Atom) -> Monomial {
        Monomial(SmallVec::from_buf_and_len([atom; 2], 1))
    }
}

impl Deref for Monomial {
    type Target = SmallVec<[Atom; 2]>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Monomial {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'a> IntoIterator for &'a Monomial {
    type Item = &'a Atom;
    type IntoIter = std::slice::Iter<'a, Atom>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl FromIterator<Atom> for Monomial {
    fn from_iter<I: IntoIterator<Item = Atom>>(atoms: I) -> Monomial {
        Monomial(atoms.into_iter().collect())
    }
}

pub(crate) type Poly = Sum<Monomial>;
pub(crate) type Cond = Formula<Monomial>;

impl Atom {
    #[inline]
    pub(super) fn extent(self, terms: &Terms) -> Extent {
        match self {
            Atom::Read(sign, term) => terms.range(sign, term).extent(),
            Atom::Iteration(of) => [Some(Int::ZERO), terms.nest.last_iteration(of).cloned()],
            Atom::Count(_) => [Some(Int::ZERO), None],
        }
    }

    pub(crate) fn is_invariant(self, terms: &Terms, of: LoopKey) -> bool {
        match self {
            Atom::Read(_, term) => terms.is_invariant(term, of),
            Atom::Iteration(outer) => outer != of && terms.nest.contains(outer, of),
            Atom::Count(_) => true,
        }
    }

    pub(crate) fn term(self) -> Option<Term> {
        match self {
            Atom::Read(_, term) => Some(term),
            _ => None,
        }
    }

    /// The innermost loop whose iteration number it depends on.
    pub(crate) fn recurs_in(self, terms: &Terms) -> Option<LoopKey> {
        match self {
            Atom::Read(_, term) => terms.recurs_in(term),
            Atom::Iteration(of) => Some(of),
            Atom::Count(_) => None,
        }
    }

    pub(super) fn leaves(self, terms: &Terms, mut visitor: impl FnMut(Leaf)) {
        match self {
            Atom::Read(_, term) => terms.leaves(term, visitor),
            Atom::Iteration(of) | Atom::Count(of) => visitor(Leaf::Loop(of)),
        }
    }
}

impl Poly {
    pub(crate) fn atom(atom: Atom) -> Poly {
        Poly::of(Monomial::of(atom))
    }

    pub(crate) fn iteration(of: LoopKey) -> Poly {
        Poly::atom(Atom::Iteration(of))
    }

    /// The value of `term`, read by `sign`.
    pub(crate) fn read(terms: &Terms, sign: Sign, term: Term) -> Poly {
        match *terms.head(term) {
            Head::Constant(ref value) => Poly::number(terms.width(term).read(sign, value)),
            Head::Apply(Op::Extend(inner)) if inner == Unsigned || sign == Signed => {
                Poly::read(terms, inner, terms.args(term)[0])
            }
            _ => Poly::atom(Atom::Read(sign, term)),
        }
    }

    /// What a sum, a multiple or an affine recurrence comes to if it does not wrap. Its parts are read by `sign`,
    /// except for constants and steps, which are signed. It equals `term` modulo 2^w.
    pub(crate) fn unwrapped(terms: &Terms, sign: Sign, term: Term) -> Poly {
        let part =
            |&arg: &Term| Poly::unwrapped(terms, if terms.value(arg).is_some() { Signed } else { sign }, arg);
        match (terms.head(term), terms.args(term)) {
            (Head::Apply(Op::Add), args) => args.iter().fold(Poly::number(0), |sum, arg| &sum + &part(arg)),
            (Head::Apply(Op::Mul), args @ [factor, _]) if terms.value(*factor).is_some() => {
                part(&args[0]).times(&part(&args[1]))
            }
            (&Head::AddRec(of), &[start, step]) => {
                &Poly::read(terms, sign, start) + &Poly::read(terms, Signed, step).times(&Poly::iteration(of))
            }
            (&Head::Apply(Op::Extend(inner)), &[narrow]) => Poly::read(terms, inner, narrow),
            _ => Poly::read(terms, sign, term),
        }
    }

    pub(crate) fn times(&self, other: &Poly) -> Poly {
        if let Some(number) = self.as_number() {
            return other.scaled(number);
        }
        let mut product = self.combine(&other.constant, other, &self.constant);
        product.constant = &self.constant * &other.constant;
        for (left, a) in &self.terms {
            for (right, b) in &other.terms {
                let mut atoms: Monomial = left.iter().chain(right).copied().collect();
                atoms.sort_unstable();
                product.push(atoms, a * b);
            }
        }
        product
    }

    pub(crate) fn atoms(&self) -> impl Iterator<Item = Atom> + '_ {
        self.terms.iter().flat_map(|term| term.0.iter().copied())
    }

    pub(crate) fn is_invariant(&self, terms: &Terms, of: LoopKey) -> bool {
        self.atoms().all(|atom| atom.is_invariant(terms, of))
    }

    /// With each atom replaced for which `replace` gives a polynomial.
    pub(crate) fn substitute(&self, mut replace: impl FnMut(Atom) -> Option<Poly>) -> Poly {
        let mut sum = Poly::number(self.constant.clone());
        for (atoms, factor) in &self.terms {
            if let [atom] = atoms[..] {
                match replace(atom) {
                    Some(value) => sum = sum.combine(&Int::ONE, &value, factor),
                    None => sum.push(atoms.clone(), factor.clone()),
                }
                continue;
            }
            let parts = atoms.iter().map(|&atom| replace(atom).unwrap_or_else(|| Poly::atom(atom)));
            sum = &sum + &parts.fold(Poly::number(factor.clone()), |a, b| a.times(&b));
        }
        sum
    }

    /// With each term that it reads replaced by an equal one.
    pub(crate) fn map_terms(
        &self,
        prover: &mut Prover,
        mut change: impl FnMut(&mut Prover, Term) -> Term,
    ) -> Poly {
        self.substitute(|atom| {
            let Atom::Read(sign, term) = atom else { return None };
            let term = change(prover, term);
            Some(Poly::read(&prover.terms, sign, term))
        })
    }

    /// `rest` and `slope` with `self = rest + slope * atom`, if it is linear in `atom`.
    pub(crate) fn split(&self, atom: Atom) -> Option<(Poly, Poly)> {
        let (mut rest, mut slope) = (Poly::number(self.constant.clone()), Poly::number(0));
        for (atoms, factor) in &self.terms {
            let others: Monomial = atoms.iter().copied().filter(|&other| other != atom).collect();
            match atoms.len() - others.len() {
                0 => rest.push(others, factor.clone()),
                1 if others.is_empty() => slope.constant = factor.clone(),
                1 => slope.push(others, factor.clone()),
                _ => return None,
            }
        }
        Some((rest, slope))
    }

    /// The terms with positive factors, and those with negative ones, negated. The constant is left out.
    pub(crate) fn sides(&self) -> (Poly, Poly) {
        let (positive, negative) = self.terms.iter().cloned().partition(|term| term.1.is_positive());
        (Poly { terms: positive, constant: Int::ZERO }, -&Poly { terms: negative, constant: Int::ZERO })
    }

    /// Bounds that hold everywhere.
    pub(crate) fn extent(&self, terms: &Terms) -> Extent {
        extent_of(self, |atoms| {
            if let [atom] = atoms[..] {
                return atom.extent(terms);
            }
            let extents = atoms.iter().map(|atom| atom.extent(terms));
            extents.reduce(|a, b| Interval::multiply_extents(&a, &b)).unwrap_or_default()
        })
    }

    /// The value modulo 2^`width`. An unstated count has no term.
    pub(crate) fn to_term(&self, terms: &mut Terms, width: Width) -> Option<Term> {
        let mut parts = Vec::with_capacity(self.terms.len());
        for (atoms, factor) in &self.terms {
            let factors = atoms.iter().map(|atom| match *atom {
                Atom::Read(sign, term) => Some(terms.cast(sign, term, width)),
                Atom::Iteration(of) => Some(terms.iteration(of, width)),
                Atom::Count(_) => None,
            });
            let factors: Vec<Term> = factors.collect::<Option<_>>()?;
            parts.push((factor.clone(), terms.product(width, &factors)));
        }
        Some(terms.linear(width, self.constant.clone(), &parts))
    }
}

impl Cond {
    /// The `i1` term `test` has the value `truth`.
    pub(crate) fn of_test(terms: &Terms, test: Term, truth: bool) -> Cond {
        let parts = |truth| terms.args(test).iter().map(|&part| Cond::of_test(terms, part, truth)).collect();
        let op = terms.op(test).filter(|_| terms.size(test) <= LARGEST_OPEN_TEST);
        match (op, terms.args(test)) {
            (Some(Op::Compare(predicate)), &[left, right]) => {
                let predicate = if truth { predicate } else { predicate.negated() };
                let extends = [left, right].iter().any(|&side| terms.op(side) == Some(Op::Extend(Signed)));
                let sign = predicate.sign().unwrap_or(if extends { Signed } else { Unsigned });
                let (left, right) = (Poly::read(terms, sign, left), Poly::read(terms, sign, right));
                Cond::compare(Relation::of(predicate), &left, &right)
            }
            (Some(op @ (Op::And | Op::UMinSeq | Op::Or)), _) if (op == Op::Or) == truth => {
                Cond::Any(parts(truth))
            }
            (Some(Op::And | Op::UMinSeq | Op::Or), _) => Cond::All(parts(truth)),
            (Some(Op::Add), &[one, inner]) if terms.value(one).is_some() => {
                Cond::of_test(terms, inner, !truth)
            }
            _ => Cond::Zero(Poly::read(terms, Unsigned, test).offset(-Int::from(truth))),
        }
    }

    /// `value` is in the range of `sign` at `width`.
    pub(crate) fn fits(value: &Poly, width: Width, sign: Sign) -> Cond {
        let (least, greatest) = (Poly::number(width.least(sign)), Poly::number(width.greatest(sign)));
        Cond::All(vec![Cond::at_most(&least, value), Cond::at_most(value, &greatest)])
    }

    pub(crate) fn atoms(&self) -> Vec<Atom> {
        let mut atoms = Vec::new();
        self.for_each_sum(&mut |poly| atoms.extend(poly.atoms()));
        atoms
    }

    /// The terms that it reads.
    pub(crate) fn terms(&self) -> impl Iterator<Item = Term> + use<> {
        self.atoms().into_iter().filter_map(Atom::term)
    }

    pub(crate) fn is_invariant(&self, terms: &Terms, of: LoopKey) -> bool {
        let mut is_invariant = true;
        self.for_each_sum(&mut |poly| is_invariant &= poly.is_invariant(terms, of));
        is_invariant
    }

    /// With each term that it reads replaced by an equal one.
    pub(crate) fn map_terms(
        &self,
        prover: &mut Prover,
        mut change: impl FnMut(&mut Prover, Term) -> Term,
    ) -> Cond {
        self.map(&mut |poly| poly.map_terms(prover, &mut change))
    }

    /// With `number` in the place of the loop's iteration number, where that stands by itself.
    pub(crate) fn with_iteration(&self, of: LoopKey, number: &Poly) -> Cond {
        self.map(&mut |poly| poly.substitute(|atom| (atom == Atom::Iteration(of)).then(|| number.clone())))
    }

    /// The loops that it mentions, outermost first.
    pub(crate) fn loops(&self, terms: &Terms) -> Vec<LoopKey> {
        let atoms = self.atoms().into_iter().filter(|atom| atom.recurs_in(terms).is_some());
        let mut loops: Vec<LoopKey> = Leaves::of_atoms(terms, atoms).loops().collect();
        loops.sort_unstable();
        loops
    }

    /// The same condition, as an inequality if it excludes only one end of a range.
    pub(crate) fn tightened(self, terms: &Terms) -> Cond {
        let Cond::NonZero(gap) = &self else { return self };
        match gap.extent(terms) {
            [Some(lo), _] if lo.is_zero() => Cond::positive(gap),
            [_, Some(hi)] if hi.is_zero() => Cond::positive(&-gap),
            _ => self,
        }
    }

    /// A width of at least `least` that holds what it reads, and at which each of its equations is zero only if it is
    /// zero outright.
    pub(crate) fn exact_width(&self, terms: &Terms, least: Width) -> Option<Width> {
        let widest = self.terms().map(|term| terms.width(term)).fold(least, Ord::max);
        let (Cond::Zero(gap) | Cond::NonZero(gap)) = self else { return Some(widest) };
        let [lo, hi] = gap.extent(terms);
        Width::new(lo?.bit_len().max(hi?.bit_len()).max(widest.bits()))
    }

    /// Whether it multiplies unknowns.
    pub(crate) fn is_nonlinear(&self) -> bool {
        let mut found = false;
        self.for_each_sum(&mut |poly| found |= poly.terms.iter().any(|term| term.0.len() > 1));
        found
    }

    /// The truth value, if bounds that hold everywhere settle it.
    pub(crate) fn by_ranges(&self, terms: &Terms) -> Option<bool> {
        self.decide(&|poly| poly.extent(terms))
    }
}
