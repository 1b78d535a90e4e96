//! Masks and shifts as arithmetic.
//!
//! A run of ones in a mask is a difference of two quotients. A shift by `k` is a product or a quotient by the atom
//! `1 << k`. For any operands, `a + b == (a | b) + (a & b) == (a xor b) + 2 * (a & b)`.

use super::Integers;
use super::polynomial::{linear_in, monomial};
use super::read::product;
use crate::expr::Op;
use crate::limits::fixed::integers::MOST_FIELDS;
use crate::logic::{Atom, Poly};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Interval, Width};
use crate::term::{Args, Term};

/// The first bit and the end of each run of ones.
fn fields(mask: &Int) -> Vec<[u32; 2]> {
    let mut found = Vec::new();
    let mut rest = mask.clone();
    while let Some(first) = rest.trailing_zeros() {
        let carried = rest + Int::pow2(first);
        let end = carried.trailing_zeros().unwrap_or(first);
        found.push([first, end]);
        rest = carried - Int::pow2(end);
    }
    found
}

impl Integers<'_> {
    pub(super) fn open_bits(&mut self, op: Op, term: Term) -> Option<Poly> {
        let width = self.terms().width(term);
        let args = self.args(term);
        match op {
            Op::BitAnd | Op::BitOr | Op::BitXor => {
                let is_apart = |&index: &usize| {
                    let own = self.possible_bits(args[index]);
                    (0..args.len())
                        .all(|other| other == index || (&own & &self.possible_bits(args[other])).is_zero())
                };
                let apart = (0..args.len()).find(is_apart);
                let mut args = args;
                args.swap(0, apart.unwrap_or(0));
                let others = self.terms_mut().apply(op, width, &args[1..]);
                let both = if apart.is_some() { Poly::number(0) } else { self.common_bits(args[0], others)? };
                if op == Op::BitAnd {
                    return Some(both);
                }
                let sum = &self.congruent(args[0]) + &self.congruent(others);
                Some(sum.combine(&Int::ONE, &both, &Int::from(if op == Op::BitOr { -1 } else { -2 })))
            }
            Op::Shl => {
                let power = self.power(args[1]);
                product(&self.congruent(args[0]), &power)
            }
            Op::Shr(sign) => {
                width.shift(&self.range(Atom::Read(Unsigned, args[1])).hi)?;
                let power = self.power(args[1]);
                let whole = self.exact(sign, args[0]);
                self.divide(Op::FloorDiv, &whole, &power)
            }
            Op::Extend(Unsigned) if self.terms().op(args[0]) == Some(Op::Trunc) => {
                let inner = self.terms().args(args[0])[0];
                if self.terms().width(inner) != width || !self.spells_bits {
                    return None;
                }
                self.masked(inner, &self.terms().width(args[0]).greatest(Unsigned))
            }
            _ => None,
        }
    }

    /// `1 << amount`.
    fn power(&mut self, amount: Term) -> Poly {
        let width = self.terms().width(amount);
        let one = self.terms_mut().constant(width, 1);
        let power = self.terms_mut().binary(Op::Shl, one, amount);
        let range = self.range(Atom::Read(Unsigned, amount));
        if let (Some(least), Some(most)) = (width.shift(&range.lo), width.shift(&range.hi)) {
            self.narrow(Atom::Read(Unsigned, power), &Interval::new(Int::pow2(least), Int::pow2(most)));
        }
        self.opaque(Unsigned, power)
    }

    /// `k`, if the atom is `1 << k`.
    pub(super) fn exponent(&self, atom: Atom) -> Option<Term> {
        let Atom::Read(Unsigned, term) = atom else { return None };
        let (Some(Op::Shl), &[one, amount]) = (self.terms().op(term), self.terms().args(term)) else {
            return None;
        };
        self.terms().value(one)?.is_one().then_some(amount)
    }

    /// `k`, if `poly` is 2^`k` for a `k` that is below the width and is no constant.
    pub(super) fn logarithm(&mut self, poly: &Poly) -> Option<Term> {
        let ([(atoms, factor)], true) = (&poly.terms[..], poly.constant.is_zero()) else { return None };
        let amounts: Args = atoms.iter().map(|&atom| self.exponent(atom)).collect::<Option<_>>()?;
        let bits = Int::from(factor.exact_log2()?);
        let most = amounts
            .iter()
            .fold(bits.clone(), |sum, &amount| sum + self.range(Atom::Read(Unsigned, amount)).hi);
        let width = self.terms().width(amounts[0]);
        width.shift(&most)?;
        let sum = self.terms_mut().sum(width, &amounts);
        Some(self.terms_mut().offset(sum, bits))
    }

    /// Congruent to `left & right`.
    fn common_bits(&mut self, left: Term, right: Term) -> Option<Poly> {
        let width = self.terms().width(left);
        for [term, mask] in [[left, right], [right, left]] {
            if let Some(mask) = self.terms().value(mask).cloned()
                && let Some(found) = self.masked(term, &mask)
            {
                return Some(found);
            }
            let own = self.congruent(mask);
            if (&own + &self.congruent(term)).as_number() == Some(&Int::from(-1)) {
                return Some(Poly::number(0));
            }
            // `2^k - 1` keeps the low bits, and `-2^k` the others.
            for (power, keeps_low) in [(own.clone().offset(1), true), (-&own, false)] {
                if self.logarithm(&power).is_some() {
                    let whole = self.exact(Unsigned, term);
                    let high = product(&self.divide(Op::FloorDiv, &whole, &power)?, &power)?;
                    return Some(if keeps_low { &whole - &high } else { high });
                }
            }
        }
        let both = self.terms_mut().apply(Op::BitAnd, width, &[left, right]);
        Some(self.narrowest(both))
    }

    fn masked(&mut self, term: Term, mask: &Int) -> Option<Poly> {
        let fields = fields(mask);
        if fields.len() > MOST_FIELDS {
            return None;
        }
        let bits = self.terms().width(term).bits();
        let whole = self.low_part(Unsigned, term, mask.bit_len());
        let mut sum = Poly::number(0);
        for [first, end] in fields {
            for (position, sign) in [(first, 1), (end, -1)] {
                // A multiple of 2^w is nothing.
                if position < bits {
                    let above = self.divide(Op::FloorDiv, &whole, &Poly::number(Int::pow2(position)))?;
                    sum = sum.combine(&Int::ONE, &above, &(Int::pow2(position) * sign));
                }
            }
        }
        Some(sum)
    }

    /// `term` without the operands of `|`, `xor` and `&` that cannot change it.
    pub(super) fn without_idle_bits(&mut self, term: Term) -> Term {
        let width = self.terms().width(term);
        let mut args = self.args(term);
        let sign = self.terms().op(term).map_or(Unsigned, Op::reading);
        let power = args.last().and_then(|&last| self.terms().read(sign, last)?.exact_log2());
        let (index, wanted) = match (self.terms().op(term), power) {
            (Some(Op::UDiv | Op::FloorDiv), Some(bits)) => (0, width.modulus() - Int::pow2(bits)),
            (Some(Op::Rem(Unsigned) | Op::FloorMod), Some(bits)) => (0, Int::pow2(bits) - 1),
            (Some(op @ (Op::BitAnd | Op::BitOr)), _) => match self.terms().value(args[0]) {
                Some(mask) if op == Op::BitAnd && args.len() == 2 => (1, mask.clone()),
                _ => {
                    // `a & (a | b)` is `a`, and so is `a | (a & b)`.
                    let dual = if op == Op::BitAnd { Op::BitOr } else { Op::BitAnd };
                    let all = args.clone();
                    let terms = self.terms_mut();
                    args.retain(|arg| {
                        terms.op(*arg) != Some(dual)
                            || !terms.args(*arg).iter().any(|part| all.contains(part))
                    });
                    return terms.apply(op, width, &args);
                }
            },
            _ => return term,
        };
        let Some(op @ (Op::BitOr | Op::BitXor)) = self.terms().op(args[index]) else { return term };
        let mut parts = self.args(args[index]);
        parts.retain(|part| !(&self.possible_bits(*part) & &wanted).is_zero());
        args[index] = if parts.is_empty() {
            self.terms_mut().constant(width, 0)
        } else {
            self.terms_mut().apply(op, width, &parts)
        };
        self.terms_mut().with_args(term, &args)
    }

    fn possible_bits(&self, term: Term) -> Int {
        let high = self.range(Atom::Read(Unsigned, term)).hi.bit_len();
        let by_range = Int::pow2(high) - Int::pow2(self.terms().zeros(term).min(high));
        self.terms().value(term).cloned().unwrap_or(by_range)
    }

    /// Congruent forms of `poly` that have `a | b` or `a xor b` in the place of `a & b`.
    pub(super) fn with_other_bitwise(&mut self, poly: &Poly) -> Vec<Poly> {
        let mut forms = Vec::new();
        let is_and = |atom: Atom| atom.term().and_then(|term| self.terms().op(term)) == Some(Op::BitAnd);
        for linear in linear_in(poly, is_and) {
            let Some(&[left, right]) = linear.atom.term().map(|term| self.terms().args(term)) else {
                continue;
            };
            let sum = &self.congruent(left) + &self.congruent(right);
            for (op, times) in [(Op::BitOr, Int::ONE), (Op::BitXor, Int::from(2))] {
                if linear.factor.mod_floor(&times).is_zero() {
                    let other = self.terms_mut().binary(op, left, right);
                    let gap = &sum - &self.narrowest(other);
                    forms.push(linear.rest.combine(&Int::ONE, &gap, &linear.factor.div_floor(&times)));
                }
            }
        }
        forms
    }

    /// `poly` with its fields of bits as masks, if the answer may have those.
    pub(super) fn with_masks(&mut self, poly: &Poly, width: Width) -> Option<Poly> {
        if !self.spells_bits {
            return None;
        }
        let mut result = Poly::number(poly.constant.clone());
        let mut masks: Vec<(Term, Int, Int)> = Vec::new();
        for (atoms, factor) in &poly.terms {
            let field = if let [Atom::Read(_, term)] = atoms[..] { self.field(term, width) } else { None };
            let Some((whole, first, mask)) = field.filter(|field| factor.trailing_zeros() >= Some(field.1))
            else {
                result = &result + &monomial(atoms, factor.clone());
                continue;
            };
            let times = factor.clone() >> first;
            match masks
                .iter_mut()
                .find(|other| other.0 == whole && other.1 == times && (&other.2 & &mask).is_zero())
            {
                Some(other) => other.2 = &other.2 + mask,
                None => masks.push((whole, times, mask)),
            }
        }
        for (whole, times, mask) in masks {
            let mask = self.terms_mut().constant(width, mask);
            let term = self.terms_mut().binary(Op::BitAnd, whole, mask);
            result = result.combine(&Int::ONE, &self.narrowest(term), &times);
        }
        Some(result)
    }

    /// `x`, `k` and a mask, if `term * 2^k` is `x & mask`.
    fn field(&self, term: Term, width: Width) -> Option<(Term, u32, Int)> {
        let by_power = |term: Term, ops: [Op; 2]| {
            let (Some(op), &[whole, divisor]) = (self.terms().op(term), self.terms().args(term)) else {
                return None;
            };
            let bits = self.terms().read(op.reading(), divisor)?.exact_log2()?;
            ops.contains(&op).then_some((whole, bits))
        };
        let low = by_power(term, [Op::Rem(Unsigned), Op::FloorMod]);
        let shifted = low.map_or(term, |low| low.0);
        let (whole, first) = by_power(shifted, [Op::UDiv, Op::FloorDiv]).unwrap_or((shifted, 0));
        let end = low.map_or(width.bits(), |low| first + low.1);
        (whole != term && end <= width.bits()).then(|| (whole, first, Int::pow2(end) - Int::pow2(first)))
    }
}
