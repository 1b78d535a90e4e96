//! From conditions on terms to constraints on integer unknowns.
//!
//! Every assignment to the terms' variables and iterations extends to a solution of the constraints. A value that may
//! wrap is `x - 2^w * k`, where `x` is the same sum over true integers and `k` is a new unknown.

use super::formula::Formula;
use super::linear::{Linear, Problem, Unknown};
use super::{Atom, Cond, Poly};
use crate::expr::{Op, Relation};
use crate::limits::fixed::algebra::{LONGEST_OPEN_RECURRENCE, MOST_PRODUCT_TERMS};
use crate::limits::{Limit, Meter};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Extent, Int, Interval, Sign};
use crate::term::{Head, LoopKey, Term, Terms};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

type Factors = SmallVec<[Unknown; 4]>;

/// An estimate, to size tables with.
const USUAL_UNKNOWNS: usize = 12;

pub(super) struct Encoder<'a> {
    terms: &'a Terms,
    meter: &'a Meter,
    problem: Problem,
    atoms: FxHashMap<Atom, Linear>,
    binomials: FxHashMap<(LoopKey, usize), Linear>,
    monomials: FxHashMap<Factors, Unknown>,
    factors: FxHashMap<Unknown, Factors>,
    /// The quotient and the remainder of each division, by its kind and its operands.
    divisions: FxHashMap<(Op, Term, Term), [Linear; 2]>,
    opened: usize,
    most_opened: usize,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(terms: &'a Terms, meter: &'a Meter, most_opened: usize) -> Encoder<'a> {
        let (binomials, monomials, factors) = Default::default();
        let atoms = FxHashMap::with_capacity_and_hasher(USUAL_UNKNOWNS, Default::default());
        Encoder {
            terms,
            meter,
            problem: Problem { bounds: Vec::with_capacity(USUAL_UNKNOWNS), ..Problem::default() },
            atoms,
            binomials,
            monomials,
            factors,
            divisions: FxHashMap::default(),
            opened: 0,
            most_opened,
        }
    }

    pub(super) fn finish(self) -> Problem {
        self.meter.note(Limit::EncodedTerms, self.opened);
        self.problem
    }

    pub(super) fn assert(&mut self, cond: &Cond) {
        let formula = self.formula(cond);
        self.problem.assert(formula);
    }

    fn formula(&mut self, cond: &Cond) -> Formula<Unknown> {
        cond.map(&mut |poly| self.poly(poly))
    }

    pub(super) fn poly(&mut self, poly: &Poly) -> Linear {
        let mut sum = Linear::number(poly.constant.clone());
        for (atoms, factor) in &poly.terms {
            if let [atom] = atoms[..] {
                self.add_atom(&mut sum, atom, factor);
                continue;
            }
            let mut product = self.atom(atoms[0]);
            for &atom in &atoms[1..] {
                let next = self.atom(atom);
                product = self.multiply(&product, &next);
            }
            sum = sum.combine(&Int::ONE, &product, factor);
        }
        sum
    }

    /// Adds `factor * atom` in place.
    fn add_atom(&mut self, sum: &mut Linear, atom: Atom, factor: &Int) {
        let mut add = |value: &Linear| {
            sum.constant.add_product(factor, &value.constant);
            value.terms.iter().for_each(|(unknown, own)| sum.push(*unknown, factor * own));
        };
        match self.atoms.get(&atom) {
            Some(known) => add(known),
            None => add(&self.atom(atom)),
        }
    }

    fn atom(&mut self, atom: Atom) -> Linear {
        if let Some(known) = self.atoms.get(&atom) {
            return known.clone();
        }
        let value = match atom {
            Atom::Read(sign, term) => match self.terms.head(term) {
                Head::Constant(value) => return Linear::number(self.terms.width(term).read(sign, value)),
                _ => {
                    let congruent = self.congruent(sign, term);
                    self.wrap(congruent, sign, term)
                }
            },
            _ => self.fresh(atom.extent(self.terms)),
        };
        self.atoms.insert(atom, value.clone());
        value
    }

    fn read(&mut self, sign: Sign, term: Term) -> Linear {
        self.atom(Atom::Read(sign, term))
    }

    fn fresh(&mut self, extent: Extent) -> Linear {
        Linear::of(self.problem.unknown(extent))
    }

    /// The reading of `term` by `sign`, given a value that equals it modulo 2^w.
    fn wrap(&mut self, congruent: Linear, sign: Sign, term: Term) -> Linear {
        let (range, modulus) = (self.terms.range(sign, term), self.terms.width(term).modulus());
        let [lo, hi] = self.problem.extent(&congruent);
        if lo.as_ref().is_some_and(|lo| *lo >= range.lo) && hi.as_ref().is_some_and(|hi| *hi <= range.hi) {
            return congruent;
        }
        let turns = [
            lo.map(|lo| (lo - &range.hi).div_ceil(&modulus)),
            hi.map(|hi| (hi - &range.lo).div_floor(&modulus)),
        ];
        let turns = match turns {
            [Some(least), Some(most)] if least == most => Linear::number(least),
            _ => self.fresh(turns),
        };
        let value = self.fresh([Some(range.lo), Some(range.hi)]);
        self.problem.assert(Formula::equal(&value, &congruent.combine(&Int::ONE, &turns, &-modulus)));
        value
    }

    /// A value that equals `term` modulo 2^w. Where either reading of a part serves, `sign` picks.
    fn congruent(&mut self, sign: Sign, term: Term) -> Linear {
        let terms = self.terms;
        if let Some(known) =
            [sign, sign.other()].iter().find_map(|&sign| self.atoms.get(&Atom::Read(sign, term)))
        {
            return known.clone();
        }
        let args = terms.args(term);
        self.opened += usize::from(!args.is_empty());
        match *terms.head(term) {
            Head::Constant(ref value) => Linear::number(terms.width(term).read(Signed, value)),
            Head::Variable(_) => {
                let value = self.opaque(sign, term);
                if terms.zeros(term) > 0 {
                    let multiple = self.fresh([None, None]).scaled(&Int::pow2(terms.zeros(term)));
                    self.problem.assert(Formula::equal(&value, &multiple));
                }
                value
            }
            _ if self.opened > self.most_opened => self.opaque(sign, term),
            Head::AddRec(_) if args.len() > LONGEST_OPEN_RECURRENCE => self.opaque(sign, term),
            Head::AddRec(of) => {
                let mut sum = self.congruent(sign, args[0]);
                for (k, &step) in args.iter().enumerate().skip(1) {
                    let (step, weight) = (self.factor(sign, step), self.binomial(of, k));
                    sum = &sum + &self.multiply(&step, &weight);
                }
                sum
            }
            Head::Apply(Op::Add) => {
                args.iter().fold(Linear::number(0), |sum, &arg| &sum + &self.congruent(sign, arg))
            }
            Head::Apply(Op::Mul) => args.iter().fold(Linear::number(1), |product, &arg| {
                let factor = self.factor(sign, arg);
                self.multiply(&product, &factor)
            }),
            Head::Apply(Op::Trunc) => self.congruent(sign, args[0]),
            Head::Apply(Op::Extend(inner)) => self.read(inner, args[0]),
            Head::Apply(Op::UDiv) => self.quotient(term),
            Head::Apply(op @ (Op::SDiv | Op::Rem(_) | Op::FloorDiv | Op::FloorMod)) => {
                let [quotient, remainder] = self.division(op, args[0], args[1]);
                if op.quotient() == Some(op) { quotient } else { remainder }
            }
            Head::Apply(op @ (Op::BitAnd | Op::BitOr | Op::BitXor)) => self.bitwise(op, term),
            Head::Apply(op @ (Op::Shl | Op::Shr(_))) => {
                let value = self.opaque(op.reading(), term);
                if op == Op::Shr(Unsigned) {
                    let whole = self.read(Unsigned, args[0]);
                    self.problem.assert(Formula::at_most(&value, &whole));
                }
                value
            }
            Head::Apply(Op::Select) => {
                let value = self.opaque(sign, term);
                let holds = self.formula(&Cond::of_test(terms, args[0], true));
                let [yes, no] = [args[1], args[2]].map(|arm| Formula::equal(&value, &self.read(sign, arm)));
                let otherwise = Formula::All(vec![holds.negated(), no]);
                self.problem.assert(Formula::Any(vec![Formula::All(vec![holds, yes]), otherwise]));
                value
            }
            Head::Apply(Op::Min(sign)) => self.extremum(sign, Relation::Le, term),
            Head::Apply(Op::Max(sign)) => self.extremum(sign, Relation::Ge, term),
            Head::Apply(Op::UMinSeq | Op::And) => self.extremum(Unsigned, Relation::Le, term),
            Head::Apply(Op::Or) => self.extremum(Unsigned, Relation::Ge, term),
            Head::Apply(Op::Compare(_)) => {
                let bit = self.opaque(Unsigned, term);
                let holds = self.formula(&Cond::of_test(terms, term, true));
                self.problem.assert(Formula::Any(vec![Formula::positive(&bit), holds.negated()]));
                self.problem.assert(Formula::Any(vec![Formula::Zero(bit.clone()), holds]));
                bit
            }
            Head::Apply(Op::Ctlz | Op::Cttz | Op::Ctpop) => self.opaque(Unsigned, term),
        }
    }

    /// A reading of `term` that products already use, if there is one: products of different readings are unrelated.
    fn factor(&mut self, sign: Sign, term: Term) -> Linear {
        // A counter that falls by a step and one that rises by it must share their product.
        if let (Some(Op::Mul), &[minus, base]) = (self.terms.op(term), self.terms.args(term))
            && self.terms.read(Signed, minus) == Some(Int::from(-1))
        {
            return -&self.factor(sign, base);
        }
        let is_known = |sign| self.atoms.contains_key(&Atom::Read(sign, term));
        match self.terms.head(term) {
            Head::Constant(_) | Head::Apply(Op::Extend(_)) => self.congruent(sign, term),
            _ => self.read(if is_known(sign.other()) && !is_known(sign) { sign.other() } else { sign }, term),
        }
    }

    /// A new unknown for the reading, bounded by its range alone.
    fn opaque(&mut self, sign: Sign, term: Term) -> Linear {
        let value = self.fresh(Atom::Read(sign, term).extent(self.terms));
        self.atoms.insert(Atom::Read(sign, term), value.clone());
        value
    }

    fn quotient(&mut self, term: Term) -> Linear {
        let [dividend, divisor] = [0, 1].map(|side| self.read(Unsigned, self.terms.args(term)[side]));
        let quotient = self.opaque(Unsigned, term);
        let remainder = &dividend - &self.multiply(&quotient, &divisor);
        let key = (Op::UDiv, self.terms.args(term)[0], self.terms.args(term)[1]);
        if let Some([known, _]) = self.divisions.insert(key, [quotient.clone(), remainder.clone()]) {
            let by_zero = Formula::Zero(divisor.clone());
            self.problem.assert(Formula::Any(vec![Formula::equal(&quotient, &known), by_zero]));
        }
        let all_ones = Linear::number(self.terms.width(term).greatest(Unsigned));
        let in_range = Formula::below(&remainder, &divisor);
        self.problem.assert(Formula::AtLeastZero(remainder));
        self.problem.assert(match divisor.as_number() {
            Some(_) => in_range,
            None => {
                let by_zero =
                    Formula::All(vec![Formula::Zero(divisor), Formula::equal(&quotient, &all_ones)]);
                Formula::Any(vec![in_range, by_zero])
            }
        });
        quotient
    }

    /// The true quotient and the remainder. An unsigned quotient by zero is left open, since only its remainder is read.
    fn division(&mut self, op: Op, left: Term, right: Term) -> [Linear; 2] {
        let kind = op.quotient().unwrap_or(op);
        if let Some(known) = self.divisions.get(&(kind, left, right)) {
            return known.clone();
        }
        let [dividend, divisor] = [left, right].map(|side| self.read(op.reading(), side));
        let quotient = self.fresh(self.terms.division_range(kind, left, right).extent());
        let rest = &dividend - &self.multiply(&quotient, &divisor);
        let is_natural = Formula::AtLeastZero(dividend);
        let is = |value: i32| Formula::equal(&quotient, &Linear::number(value));
        let within = |rest: &Linear, size: &Linear| {
            Formula::All(vec![Formula::AtLeastZero(rest.clone()), Formula::below(rest, size)])
        };
        let by_sign = |natural, negative| {
            let negative = Formula::All(vec![is_natural.negated(), negative]);
            Formula::Any(vec![Formula::All(vec![is_natural.clone(), natural]), negative])
        };
        let towards_zero = |size: &Linear| by_sign(within(&rest, size), within(&-&rest, size));
        let [by_positive, by_negative, by_zero] = match kind {
            Op::SDiv => [towards_zero(&divisor), towards_zero(&-&divisor), by_sign(is(-1), is(1))],
            Op::FloorDiv => [within(&rest, &divisor), within(&-&rest, &-&divisor), is(-1)],
            _ => [within(&rest, &divisor), Formula::truth(false), Formula::truth(true)],
        };
        // Each of the first two cases implies the divisor's sign.
        let range = self.terms.range(op.reading(), right);
        self.problem.assert(if range.lo.is_positive() {
            by_positive
        } else if range.hi.is_negative() {
            by_negative
        } else {
            Formula::Any(vec![by_positive, by_negative, Formula::All(vec![Formula::Zero(divisor), by_zero])])
        });
        self.divisions.insert((kind, left, right), [quotient.clone(), rest.clone()]);
        [quotient, rest]
    }

    /// Only bounds by the operands, unless it is a mask of low bits, which is a remainder.
    fn bitwise(&mut self, op: Op, term: Term) -> Linear {
        let value = self.opaque(Unsigned, term);
        let operands: Vec<Linear> =
            self.terms.args(term).iter().map(|&arg| self.read(Unsigned, arg)).collect();
        if op != Op::BitAnd {
            let sum = operands.iter().fold(Linear::number(0), |sum, operand| &sum + operand);
            self.problem.assert(Formula::at_most(&value, &sum));
        }
        for operand in &operands {
            match op {
                Op::BitAnd => self.problem.assert(Formula::at_most(&value, operand)),
                Op::BitOr => self.problem.assert(Formula::at_most(operand, &value)),
                _ => {}
            }
        }
        if let (Op::BitAnd, [mask, whole]) = (op, &operands[..])
            && let Some(bits) = mask.as_number().and_then(|mask| (mask + 1).exact_log2())
        {
            let high = self.fresh([Some(Int::ZERO), Some(self.terms.width(term).greatest(Unsigned) >> bits)]);
            self.problem.assert(Formula::equal(whole, &value.combine(&Int::ONE, &high, &Int::pow2(bits))));
        }
        value
    }

    /// A value that stands in `relation` to every operand, and equals one.
    fn extremum(&mut self, sign: Sign, relation: Relation, term: Term) -> Linear {
        let value = self.opaque(sign, term);
        let mut reached = Vec::new();
        for &arg in self.terms.args(term) {
            let operand = self.read(sign, arg);
            self.problem.assert(Formula::compare(relation, &value, &operand));
            reached.push(Formula::compare(relation, &operand, &value));
        }
        self.problem.assert(Formula::Any(reached));
        value
    }

    /// `C(i, k)`, from `k * C(i, k) = C(i, k - 1) * (i - k + 1)`.
    fn binomial(&mut self, of: LoopKey, k: usize) -> Linear {
        let iteration = self.atom(Atom::Iteration(of));
        if k == 1 {
            return iteration;
        }
        if let Some(known) = self.binomials.get(&(of, k)) {
            return known.clone();
        }
        let value =
            self.fresh([Some(Int::ZERO), self.terms.nest.last_iteration(of).map(|last| last.choose(k))]);
        let lower = self.binomial(of, k - 1);
        let product = self.multiply(&lower, &iteration.offset(Int::ONE - Int::from(k)));
        self.problem.assert(Formula::equal(&value.scaled(&Int::from(k)), &product));
        self.binomials.insert((of, k), value.clone());
        value
    }

    fn multiply(&mut self, left: &Linear, right: &Linear) -> Linear {
        if left.terms.len() * right.terms.len() > MOST_PRODUCT_TERMS
            && left.terms.len().min(right.terms.len()) > 1
        {
            let named = self.fresh(self.problem.extent(left));
            self.problem.assert(Formula::equal(&named, left));
            return self.multiply(&named, right);
        }
        let mut product = left.combine(&right.constant, right, &left.constant);
        product.constant = &left.constant * &right.constant;
        for (x, a) in &left.terms {
            for (y, b) in &right.terms {
                let factors =
                    |unknown| self.factors.get(unknown).map_or(std::slice::from_ref(unknown), |all| all);
                let mut all: Factors = factors(x).iter().chain(factors(y)).copied().collect();
                all.sort_unstable();
                product.push(self.monomial(all, *x, *y), a * b);
            }
        }
        product
    }

    /// The unknown for the product of `factors`, which is `x * y`.
    fn monomial(&mut self, factors: Factors, x: Unknown, y: Unknown) -> Unknown {
        if let Some(&known) = self.monomials.get(&factors) {
            return known;
        }
        let product = self
            .problem
            .unknown(Interval::multiply_extents(&self.problem.bounds[x], &self.problem.bounds[y]));
        self.problem.products.push([product, x, y]);
        if factors.len() < MOST_PRODUCT_TERMS {
            self.factors.insert(product, factors.clone());
        }
        self.monomials.insert(factors, product);
        product
    }
}
