//! From the provers' conditions to the public ones, arranged as a person would write them.

use super::{Atom, Cond, Poly};
use crate::expr::{Condition, Quantity, Relation};
use crate::num::Int;
use crate::term::{Exporter, Names, Terms};

/// The powers of two that bound the usual types. A bound just below one is written with it: `2*%N + 1 < 2^32`.
const EXPONENTS: [u32; 10] = [7, 8, 15, 16, 31, 32, 63, 64, 127, 128];
/// How far below, for the larger ones.
const NEAR: i32 = 1024;

impl Cond {
    pub(crate) fn export<N: Names>(&self, terms: &Terms, exporter: &mut Exporter<N>) -> Condition {
        let (relation, left, right) = match self {
            Cond::All(parts) => return Condition::all(parts.iter().map(|part| part.export(terms, exporter))),
            Cond::Any(parts) => return Condition::any(parts.iter().map(|part| part.export(terms, exporter))),
            Cond::AtLeastZero(poly) => match arrange_inequality(poly) {
                (Relation::Le, left, right)
                    if left.extent(terms)[0].as_ref().is_some_and(|lo| Some(lo) == right.as_number()) =>
                {
                    (Relation::Eq, left, right)
                }
                arranged => arranged,
            },
            Cond::Zero(poly) => arrange_equation(Relation::Eq, poly),
            Cond::NonZero(poly) => arrange_equation(Relation::Ne, poly),
        };
        Condition::compare(relation, left.export(terms, exporter), right.export(terms, exporter))
    }
}

/// The terms with negative factors, negated, and those with positive ones. The constant goes where it is positive.
fn sides(poly: &Poly) -> (Poly, Poly) {
    let mut right = Poly::number(poly.constant.clone().max(Int::ZERO));
    right.terms.extend(poly.terms.iter().filter(|term| term.1.is_positive()).cloned());
    (&right - poly, right)
}

fn arrange_equation(relation: Relation, poly: &Poly) -> (Relation, Poly, Poly) {
    let (left, right) = sides(poly);
    let constant = &left.constant - &right.constant;
    match (left.as_number(), right.as_number()) {
        (Some(_), _) => (relation, Poly { constant: Int::ZERO, ..right }, Poly::number(constant)),
        (_, Some(_)) => (relation, Poly { constant: Int::ZERO, ..left }, Poly::number(-constant)),
        _ => (relation, left, right),
    }
}

fn arrange_inequality(poly: &Poly) -> (Relation, Poly, Poly) {
    let (left, right) = sides(poly);
    let is_lone = matches!(&poly.terms[..], [(atoms, factor)] if atoms.len() == 1 && factor.abs().is_one());
    let bound = &poly.constant + 1;
    let is_near = |power: &Int| (power - &bound) < (power.clone() >> 2).min(NEAR.into()) && *power >= bound;
    let power =
        EXPONENTS.into_iter().filter(|&exponent| exponent > 8 || !is_lone).map(Int::pow2).find(is_near);
    match power {
        _ if left.terms.is_empty() => {
            let (least, sum) = (-&poly.constant, Poly { constant: Int::ZERO, ..right });
            if least.is_one() {
                (Relation::Gt, sum, Poly::number(0))
            } else {
                (Relation::Ge, sum, Poly::number(least))
            }
        }
        Some(power) => (Relation::Lt, (-poly).offset(&power - 1), Poly::number(power)),
        None if poly.content() > Int::ONE => arrange_inequality(&poly.clone().divided(&poly.content())),
        None if right.terms.is_empty() => {
            (Relation::Le, Poly { constant: Int::ZERO, ..left }, Poly::number(poly.constant.clone()))
        }
        None if left.constant.is_one() => (Relation::Lt, left.offset(-1), right),
        None => (Relation::Le, left, right),
    }
}

impl Poly {
    pub(crate) fn export<N: Names>(&self, terms: &Terms, exporter: &mut Exporter<N>) -> Quantity {
        let order = |a: &Atom, b: &Atom| match (a, b) {
            (Atom::Read(p, a), Atom::Read(q, b)) => terms.order(*a, *b).then(p.cmp(q)),
            _ => a.cmp(b),
        };
        let mut parts = self.terms.clone();
        parts.iter_mut().for_each(|part| part.0.sort_by(order));
        parts.sort_by(|a, b| {
            let by_atoms = a.0.iter().zip(&b.0).map(|(a, b)| order(a, b)).find(|order| order.is_ne());
            (a.1.is_negative(), a.0.len())
                .cmp(&(b.1.is_negative(), b.0.len()))
                .then(by_atoms.unwrap_or(a.1.cmp(&b.1)))
        });
        let products = parts.into_iter().map(|(atoms, factor)| {
            let factors = atoms.iter().map(|&atom| match atom {
                Atom::Read(sign, term) => Quantity::read(sign, exporter.expr(terms, term)),
                Atom::Count(of) => Quantity::count(&exporter.names.of_loop(of)),
                Atom::Iteration(of) => Quantity::iteration(&exporter.names.of_loop(of)),
            });
            Quantity::product((!factor.is_one()).then(|| factor.into()).into_iter().chain(factors))
        });
        Quantity::sum(products.chain((!self.constant.is_zero()).then(|| self.constant.clone().into())))
    }
}
