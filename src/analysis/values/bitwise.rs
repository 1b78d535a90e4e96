//! Bitwise operations that are arithmetic in disguise.

use crate::expr::Op;
use crate::ir::BinaryOp;
use crate::num::Sign::Unsigned;
use crate::num::{Int, Width};
use crate::term::{Args, Head, Term, Terms};

/// `and`, `or` or `xor`, from `x + y = (x | y) + (x & y) = (x ^ y) + 2 * (x & y)`.
pub(super) fn term(terms: &mut Terms, op: BinaryOp, left: Term, right: Term) -> Option<Term> {
    let width = terms.width(left);
    if width == Width::I1 {
        let op = match op {
            BinaryOp::And => Op::And,
            BinaryOp::Or => Op::Or,
            _ if terms.value(right).is_some_and(Int::is_one) => return Some(terms.not(left)),
            _ => Op::Add,
        };
        return Some(terms.binary(op, left, right));
    }
    let both = common_bits(terms, left, right).or_else(|| common_bits(terms, right, left))?;
    let times = match op {
        BinaryOp::And => return Some(both),
        BinaryOp::Or => -1,
        _ => -2,
    };
    let result = terms.linear(width, Int::ZERO, &[(Int::ONE, left), (Int::ONE, right), (times.into(), both)]);
    // A longer form would say less than the value's name and range.
    let is_short = terms.size(result) <= terms.size(left).max(terms.size(right)) + 4;
    is_short.then_some(result)
}

/// `term & mask`.
fn common_bits(terms: &mut Terms, term: Term, mask: Term) -> Option<Term> {
    let (width, low, high) = (terms.width(term), terms.zeros(term), terms.range(Unsigned, term).hi.bit_len());
    if term == mask {
        return Some(term);
    }
    if high <= terms.zeros(mask) {
        return Some(terms.constant(width, 0));
    }
    let mask = terms.value(mask)?.clone();
    if let Some(value) = terms.value(term) {
        return Some(terms.constant(width, value & &mask));
    }
    let live = mask & (Int::pow2(high.max(low)) - Int::pow2(low));
    let Some(first) = live.trailing_zeros() else { return Some(terms.constant(width, 0)) };
    let end = live.bit_len();
    if live.count_ones() != end - first {
        return None;
    }
    let first = if first == low { 0 } else { first };
    let mut field = terms.divide(term, Int::pow2(first));
    if end < high {
        let narrow = terms.cast(Unsigned, field, Width::of(end - first));
        field = terms.cast(Unsigned, narrow, width);
    }
    Some(terms.scale(Int::pow2(first), field))
}

/// The bits of `term` from `low` up, if its form shows it to be a multiple of 2^`low`.
pub(super) fn high_part(terms: &mut Terms, term: Term, low: u32) -> Option<Term> {
    let narrow = Width::of(terms.width(term).bits() - low);
    let parts = |terms: &mut Terms| {
        Args::from_slice(terms.args(term))
            .into_iter()
            .map(|arg| high_part(terms, arg, low))
            .collect::<Option<Args>>()
    };
    match terms.head(term).clone() {
        Head::Constant(value) => Some(terms.constant(narrow, value >> low)),
        _ if terms.zeros(term) < low => None,
        Head::Apply(Op::Add) => parts(terms).map(|parts| terms.sum(narrow, &parts)),
        Head::AddRec(of) => parts(terms).map(|parts| terms.addrec(of, &parts)),
        _ => {
            let (factor, base) = terms.split_factor(term);
            let base = (factor.trailing_zeros()? >= low).then(|| terms.cast(Unsigned, base, narrow))?;
            Some(terms.scale(factor >> low, base))
        }
    }
}
