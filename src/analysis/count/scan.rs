//! Scans for the first set or clear bit of a value, from either end: `x & (1 << i)`, `(x >> i) & 1`, `x & mask`.

use super::check::{Accepted, Proposal};
use super::{Counter, TestId};
use crate::analysis::facts::Test;
use crate::analysis::summary::Count;
use crate::analysis::values::{Parameters, Site, View};
use crate::expr::Op as TermOp;
use crate::ir::{BinaryOp, Cast, Flags, Op, Value};
use crate::logic::{Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Width};
use std::cmp::Ordering;

/// A single bit that moves by one place in each iteration.
struct Cursor {
    first: u32,
    rises: bool,
    end: End,
}

/// What becomes of it past the last place.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Poison,
    Zero,
    /// It has been at every place, and starts again.
    Wraps,
}

impl Counter<'_, '_> {
    pub(super) fn moving_bit(&mut self, id: TestId, stay: &Test) -> Option<Accepted> {
        let (function, Test::One(test), site) = (self.values.function, stay, Site::at(id.edge.from)) else {
            return None;
        };
        // Each of these passes poison on to the test.
        let probe = match function[test.source].op {
            Op::Compare(_, [probe, _]) => probe,
            _ => test.source,
        };
        let is_masking =
            matches!(function[probe].op, Op::Binary(BinaryOp::And, _) | Op::Cast(Cast::Truncate, _));
        let view = is_masking.then(|| self.open(Parameters::Recurrences))?;
        let (scanned, cursor) = match function[probe].op {
            Op::Binary(_, [shifted, one]) if function.constant(one).is_some_and(Int::is_one) => {
                self.shifted_down(view, shifted, site)?
            }
            Op::Cast(_, shifted) if function.width(probe) == Some(Width::I1) => {
                self.shifted_down(view, shifted, site)?
            }
            Op::Binary(_, [a, b]) => [(a, b), (b, a)]
                .into_iter()
                .find_map(|(scanned, bit)| Some((scanned, self.cursor(view, bit, site)?)))?,
            _ => return None,
        };
        let (probe, scanned) =
            (self.values.operand(view, probe, site)?, self.values.operand(view, scanned, site)?);
        let (context, stay) = self.defined_test(view, id)?;
        let prover = &mut self.values.prover;
        if prover.with_safe_divisors(self.entry, scanned) != scanned {
            return None;
        }
        let is_clear = Cond::Zero(Poly::read(&prover.terms, Unsigned, probe));
        let (_, while_clear) = [(is_clear.negated(), false), (is_clear, true)]
            .into_iter()
            .find(|(cond, _)| prover.are_equivalent(context, &stay, cond))?;

        // The bits that were passed over at the start are shifted out, and zeros come in at the far end.
        let (width, terms) = (prover.terms.width(scanned), &mut prover.terms);
        let (ahead, zeros) = match cursor.rises {
            true => (terms.divide(scanned, Int::pow2(cursor.first)), TermOp::Cttz),
            false => (terms.scale(Int::pow2(width.bits() - 1 - cursor.first), scanned), TermOp::Ctlz),
        };
        let sought =
            if while_clear { ahead } else { terms.linear(width, Int::from(-1), &[(Int::from(-1), ahead)]) };
        let (count, is_found) =
            (terms.apply(zeros, width, &[sought]), Cond::positive(&Poly::read(terms, Unsigned, sought)));
        if !terms.is_invariant(scanned, self.of.into()) {
            return None;
        }
        let mut solver = self.solver(self.entry, id.termination);
        match cursor.end == End::Wraps || cursor.end == End::Zero && while_clear {
            true => solver.accept_or_endless(is_found, count),
            false => solver.accept(Proposal::new(solver.entry), Count::At(count)),
        }
    }

    /// The `x` of `x >> i`, and which of its bits is lowest.
    fn shifted_down(&mut self, view: View, shifted: Value, site: Site) -> Option<(Value, Cursor)> {
        let data = &self.values.function[shifted];
        let (&Op::Binary(BinaryOp::Shr(_), [scanned, amount]), false) =
            (&data.op, data.flags.has(Flags::TOTAL))
        else {
            return None;
        };
        Some((scanned, self.amount(view, amount, site)?))
    }

    fn cursor(&mut self, view: View, bit: Value, site: Site) -> Option<Cursor> {
        let (function, edges) = (self.values.function, &self.values.cfg[self.of]);
        let top = function.width(bit)?.bits() - 1;
        if let Op::Binary(op, [base, amount]) = function[bit].op
            && let Some(base) = function.constant(base)
        {
            let place = base.exact_log2().filter(|_| !function[bit].flags.has(Flags::TOTAL))?;
            let Cursor { first, rises, end } = self.amount(view, amount, site)?;
            return match op {
                BinaryOp::Shl if place == 0 => Some(Cursor { first, rises, end }),
                BinaryOp::Shr(Unsigned) if place == top => {
                    Some(Cursor { first: top - first, rises: !rises, end })
                }
                _ => None,
            };
        }
        // A mask that goes round the loop, before its step or after it.
        let parameter = if let Op::Binary(_, [mask, _]) = function[bit].op { mask } else { bit };
        let symbolic = function
            .is_parameter_of(parameter, edges.header)
            .then(|| self.values.symbolic(self.parent, self.of))?;
        let (mask, tested) =
            (self.values.term(symbolic, parameter)?, self.values.operand(symbolic, bit, site)?);
        let next = self.values.incoming(symbolic, parameter, &edges.backedges)?;
        let start = self.values.incoming(self.parent, parameter, &edges.entries)?;
        let terms = &mut self.values.prover.terms;
        let (start, rises) = (terms.value(start)?.exact_log2()?, next == terms.scale(2, mask));
        let ahead = [mask, next].iter().position(|&term| term == tested)? as i32;
        let first =
            start.checked_add_signed(if rises { ahead } else { -ahead }).filter(|&first| first <= top)?;
        (top > 0 && (rises || next == terms.divide(mask, 2))).then_some(Cursor {
            first,
            rises,
            end: End::Zero,
        })
    }

    /// A shift's amount that moves by one. It must become too large when it leaves the range, or be masked to just that.
    fn amount(&mut self, view: View, amount: Value, site: Site) -> Option<Cursor> {
        let (amount, terms) = (self.values.operand(view, amount, site)?, &self.values.prover.terms);
        let (width, is_extended) = (terms.width(amount), terms.op(amount) == Some(TermOp::Extend(Unsigned)));
        let counter = if is_extended { terms.args(amount)[0] } else { amount };
        let [first, step] = terms.as_recurrence(counter, self.of.into())?[..] else { return None };
        let (first, step) = (width.shift(terms.value(first)?)?, terms.read(Signed, step)?);
        let (values, rises) = (terms.width(counter).modulus(), step.is_one());
        let end = match values.cmp(&width.bits().into()) {
            Ordering::Greater => End::Poison,
            Ordering::Equal if first == if rises { 0 } else { width.bits() - 1 } => End::Wraps,
            _ => return None,
        };
        step.abs().is_one().then_some(Cursor { first, rises, end })
    }
}
