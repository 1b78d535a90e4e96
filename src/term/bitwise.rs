//! Bitwise operators and shifts.
//!
//! A bitwise term is flat and sorted, without repeats, with at most one constant, and wider than one bit. A shift by a
//! constant is a product or a quotient, if the width has its power of two.

use super::{Args, Head, Term, Terms};
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Ranges, Width};

impl Terms {
    pub(super) fn bitwise(&mut self, op: Op, args: &[Term]) -> Term {
        let width = self.width(args[0]);
        if width == Width::I1 {
            let logical = match op {
                Op::BitAnd => Op::And,
                Op::BitOr => Op::Or,
                _ => Op::Add,
            };
            return self.apply(logical, width, args);
        }
        let ones = width.greatest(Unsigned);
        let neutral = if op == Op::BitAnd { ones.clone() } else { Int::ZERO };
        let mut constant = neutral.clone();
        let mut others = Args::new();
        for term in args.iter().flat_map(|&arg| self.operands_of(op, arg)) {
            match self.value(term) {
                Some(value) => constant = op.evaluate(width, width, &[constant, value.clone()]),
                None => others.push(term),
            }
        }
        others.sort_unstable();
        let runs = others.chunk_by(Term::eq).filter(|run| op != Op::BitXor || run.len() % 2 == 1);
        let mut kept: Args = runs.map(|run| run[0]).collect();
        if kept.is_empty() || (op != Op::BitXor && constant == ones - &neutral) {
            return self.constant(width, constant);
        }
        if constant != neutral {
            kept.push(self.constant(width, constant));
        }
        self.sorted(op, width, kept)
    }

    pub(super) fn shift(&mut self, op: Op, term: Term, amount: Term) -> Term {
        let width = self.width(term);
        if self.is_zero(term) || self.is_zero(amount) {
            return term;
        }
        match (op, self.value(amount).map(|amount| width.shift(amount))) {
            (Op::Shl | Op::Shr(Unsigned), Some(None)) => self.constant(width, 0),
            (Op::Shl, Some(Some(bits))) => self.scale(Int::pow2(bits), term),
            (Op::Shr(Unsigned), Some(Some(bits))) => self.divide(term, Int::pow2(bits)),
            (_, Some(Some(bits))) if bits + 1 < width.bits() => {
                let power = self.constant(width, Int::pow2(bits));
                self.binary(Op::FloorDiv, term, power)
            }
            _ => self.intern(Head::Apply(op), width, Args::from_slice(&[term, amount])),
        }
    }

    /// The result has no more bits than its operands, in either reading.
    pub(super) fn bitwise_ranges(&self, op: Op, args: &[Term]) -> Ranges {
        let each = |sign| args.iter().map(move |&arg| self.range(sign, arg));
        let bits = each(Signed).map(|range| (-range.lo - 1).max(range.hi).bit_len()).max().unwrap_or(0);
        let signed = Interval::new(-Int::pow2(bits), Int::pow2(bits) - 1);
        let ones = Int::pow2(each(Unsigned).map(|range| range.hi.bit_len()).max().unwrap_or(0)) - 1;
        let unsigned = match op {
            Op::BitAnd => Interval::new(0, each(Unsigned).map(|range| range.hi).fold(ones, Ord::min)),
            Op::BitOr => Interval::new(each(Unsigned).map(|range| range.lo).fold(Int::ZERO, Ord::max), ones),
            _ => Interval::new(0, ones),
        };
        let width = self.width(args[0]);
        Ranges::modulo(width, &unsigned).meet(&Ranges::modulo(width, &signed))
    }

    pub(super) fn shift_ranges(&self, op: Op, term: Term, amount: Term) -> Ranges {
        let width = self.width(term);
        let amounts = self.range(Unsigned, amount);
        let [least, most] = [amounts.lo, amounts.hi].map(|end| width.shift(&end).unwrap_or(width.bits()));
        if op == Op::Shl {
            let powers = Interval::new(Int::pow2(least), Int::pow2(most));
            let ranges = Ranges::of_both(width, |sign| self.range(sign, term).times(&powers));
            let zeros = self.zeros(term).saturating_add(least).min(width.bits());
            return ranges.aligned(zeros);
        }
        let whole = self.range(op.reading(), term);
        let by = |bits: u32| Interval::new(whole.lo.clone() >> bits, whole.hi.clone() >> bits);
        Ranges::modulo(width, &by(least).hull(&by(most)))
    }
}
