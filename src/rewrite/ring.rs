//! Ring identities, found by keeping each class's polynomial over other classes, modulo 2^w.
//!
//! Sums, products and recurrences are multiplied out. Any other term is an unknown, named by the best member of its
//! class. Two members of one class give an equation: from `umin(a, b) = a + b - umax(a, b)`, or from a fact. Where an
//! unknown stands alone in it with an odd factor, which has an inverse, the equation is solved for that unknown, and the
//! solution is put in everywhere. Each step keeps the value, so classes with one polynomial are equal.

use super::factor::Factoring;
use super::greedy::{Kind, Reason};
use super::saturate::Saturation;
use crate::expr::Op;
use crate::limits::fixed::algebra::{HIGHEST_DEGREE, MOST_MONOMIALS};
use crate::logic::{Atom, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Width, inverse};
use crate::term::{Args, Head, Term};
use egg::Id;
use rustc_hash::FxHashMap;

/// With each factor read as signed, and none zero.
pub(super) fn reduced(mut poly: Poly, width: Width) -> Poly {
    poly.constant = width.read(Signed, &poly.constant);
    poly.terms.retain_mut(|(_, factor)| {
        *factor = width.read(Signed, factor);
        !factor.is_zero()
    });
    poly
}

/// The product, if it is within the limits.
fn times(left: &Poly, right: &Poly, width: Width) -> Option<Poly> {
    let degree = |poly: &Poly| poly.terms.iter().map(|term| term.0.len()).max().unwrap_or(0);
    let is_small = left.terms.len() * right.terms.len() <= 4 * MOST_MONOMIALS
        && degree(left) + degree(right) <= HIGHEST_DEGREE;
    is_small
        .then(|| reduced(left.times(right), width))
        .filter(|product| product.terms.len() <= MOST_MONOMIALS)
}

/// One bit for each equation that was used.
type Uses = u64;

#[derive(Default)]
struct Solutions {
    /// No value has an unknown that is solved.
    values: FxHashMap<Atom, (Poly, Uses)>,
    equations: Vec<[Term; 2]>,
}

impl Solutions {
    fn put_into(&self, poly: &Poly, width: Width) -> Option<(Poly, Uses)> {
        if !poly.atoms().any(|atom| self.values.contains_key(&atom)) {
            return Some((poly.clone(), 0));
        }
        let (mut sum, mut uses) = (Poly::number(poly.constant.clone()), 0);
        for (atoms, factor) in &poly.terms {
            let product = atoms.iter().try_fold(Poly::number(factor.clone()), |product, &atom| {
                match self.values.get(&atom) {
                    Some((value, own)) => times(&product, value, width).inspect(|_| uses |= own),
                    None => times(&product, &Poly::atom(atom), width),
                }
            });
            sum = &sum + &product?;
        }
        Some((reduced(sum, width), uses))
    }

    /// Solves `gap == 0`, which says that two members are equal, for the largest unknown that allows it.
    fn solve(&mut self, members: [Term; 2], gap: &Poly, width: Width) -> Option<()> {
        let (gap, uses) = self.put_into(&reduced(gap.clone(), width), width)?;
        let lone = gap.terms.iter().filter(|(atoms, factor)| {
            atoms.len() == 1
                && factor.trailing_zeros() == Some(0)
                && gap.atoms().filter(|&atom| atom == atoms[0]).count() == 1
        });
        let (atom, factor) = lone.map(|(atoms, factor)| (atoms[0], factor)).max()?;
        let value =
            reduced(Poly::atom(atom).combine(&Int::ONE, &gap, &-inverse(&width.wrap(factor), width)), width);
        let uses = uses | Uses::checked_shl(1, self.equations.len() as u32)?;
        let new = Solutions { values: FxHashMap::from_iter([(atom, (value, uses))]), equations: Vec::new() };
        let stale = self.values.iter().filter(|(_, (value, _))| value.atoms().any(|other| other == atom));
        let fresh = stale.map(|(&solved, (value, old))| {
            new.put_into(value, width).map(|(value, uses)| (solved, (value, old | uses)))
        });
        let fresh: Vec<_> = fresh.collect::<Option<_>>()?;
        self.values.extend(fresh.into_iter().chain(new.values));
        self.equations.push(members);
        Some(())
    }

    fn reason(&self, uses: Uses) -> Reason {
        let used = self.equations.iter().enumerate().filter(|(index, _)| uses >> index & 1 == 1);
        Reason { kind: Kind::Ring, equalities: used.map(|entry| *entry.1).collect(), ..Reason::default() }
    }
}

impl Saturation<'_> {
    fn expand(&mut self, term: Term, done: &mut FxHashMap<Term, Poly>) -> Poly {
        if let Some(known) = done.get(&term) {
            return known.clone();
        }
        let terms = self.terms();
        let (width, args) = (terms.width(term), Args::from_slice(terms.args(term)));
        let poly = match terms.head(term).clone() {
            Head::Constant(value) => Some(Poly::number(value)),
            Head::Apply(Op::Add) => {
                Some(args.iter().fold(Poly::number(0), |sum, &arg| &sum + &self.expand(arg, done)))
            }
            Head::Apply(Op::Mul) => args
                .iter()
                .try_fold(Poly::number(1), |product, &arg| times(&product, &self.expand(arg, done), width)),
            // `C(i, k)` is no polynomial in `i` modulo 2^w, so each is an unknown: `{0,+,…,+,0,+,1}`.
            Head::AddRec(of) => (1..args.len()).try_fold(self.expand(args[0], done), |sum, k| {
                let terms = &mut self.rewriter.prover.terms;
                let unit: Args = (0..=k).map(|j| terms.constant(width, j == k)).collect();
                let weight = Poly::atom(Atom::Read(Unsigned, terms.addrec(of, &unit)));
                Some(&sum + &times(&self.expand(args[k], done), &weight, width)?)
            }),
            _ => None,
        };
        let poly = poly
            .map_or_else(|| Poly::atom(Atom::Read(Unsigned, self.best(term))), |poly| reduced(poly, width));
        done.insert(term, poly.clone());
        poly
    }

    /// Unites the classes whose polynomials are equal, and looks for a smaller way to write each live one.
    pub(super) fn unite_polynomials(&mut self, root: Term) {
        let (members, mut expanded, mut solutions) =
            (self.members.clone(), FxHashMap::default(), Solutions::default());
        let mut firsts: FxHashMap<Option<Id>, Term> = FxHashMap::default();
        for &term in &members {
            let (own, first) =
                (self.expand(term, &mut expanded), *firsts.entry(self.graph.class(term)).or_insert(term));
            if own != expanded[&first] {
                solutions.solve([first, term], &(&own - &expanded[&first]), self.terms().width(term));
            }
        }
        let (mut owners, mut normal, mut known) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for &term in &members {
            let width = self.terms().width(term);
            let Some((poly, uses)) = solutions.put_into(&expanded[&term], width) else { continue };
            let (owner, theirs) = *owners.entry((width, poly.clone())).or_insert((term, uses));
            match owner == term {
                true => known.push((poly.clone(), term)),
                false => self.unite(term, None, owner, solutions.reason(uses | theirs)),
            }
            if let Some(number) = poly.as_number() {
                let constant = self.rewriter.prover.terms.constant(width, number.clone());
                self.unite(term, None, constant, solutions.reason(uses));
            }
            normal.insert(term, (poly, uses));
        }
        // A class whose best member is not allowed is no building block.
        known.retain_mut(|(poly, term)| {
            *term = self.best(*term);
            poly.as_number().is_none() && self.rank(*term).is_some()
        });
        for term in self.live(root) {
            let Some((poly, uses)) =
                normal.get(&term).filter(|_| matches!(self.terms().op(term), Some(Op::Add | Op::Mul)))
            else {
                continue;
            };
            let (terms, work) = (&mut self.rewriter.prover.terms, &mut self.divisions);
            let width = terms.width(term);
            let built = Factoring::new(terms, width, &known, work).build(poly);
            // The rules for quotients look for the multiples that an equation brings.
            let plain = poly
                .to_term(terms, width)
                .filter(|&plain| *uses != 0 && terms.size(plain) <= terms.size(term) + 4);
            for new in built.into_iter().chain(plain).filter(|&new| new != term) {
                // The search is not trusted: what it built must multiply out to the same.
                self.add(new);
                if let Some((_, own)) =
                    solutions.put_into(&self.expand(new, &mut expanded), width).filter(|own| own.0 == *poly)
                {
                    self.unite(term, None, new, solutions.reason(uses | own));
                    self.fold_recurrences(new);
                }
            }
        }
    }
}
