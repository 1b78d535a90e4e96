//! What is known of the bitwise operations that have no term.

use crate::analysis::values::{Site, Values, View};
use crate::expr::Op as TermOp;
use crate::ir::{BinaryOp, Flags, Op, Value};
use crate::logic::{Cond, Poly};
use crate::num::Sign::Unsigned;

/// Relations between such a value, once it has been computed, and its operands. Whatever the operands are, some bits meet
/// them, so a value that is poison can be taken to.
pub(crate) fn bit_facts(values: &mut Values<'_>, view: View, value: Value) -> Vec<Cond> {
    relations(values, view, value).unwrap_or_default()
}

fn relations(values: &mut Values<'_>, view: View, value: Value) -> Option<Vec<Cond>> {
    let data = &values.function[value];
    let (&Op::Binary(op, operands), site) = (&data.op, Site::at(data.block?)) else { return None };
    let own = values.term(view, value).filter(|&term| values.value_of(term) == Some(value))?;
    let [left, right] = operands.map(|operand| values.operand(view, operand, site));
    let (left, right, terms) = (left?, right?, &mut values.prover.terms);
    let [result, a, b] = [own, left, right].map(|term| Poly::read(terms, Unsigned, term));
    if terms.is_restricted(own) || data.flags.has(Flags::TOTAL) {
        return None;
    }
    Some(match op {
        BinaryOp::And => {
            let mut facts = vec![Cond::at_most(&result, &a), Cond::at_most(&result, &b)];
            // `x & (x - 1)` is `x` without its lowest set bit.
            for (whole, less) in [(left, right), (right, left)] {
                if terms.offset(whole, -1) == less {
                    let [before, after] = [whole, own].map(|term| {
                        let ones = terms.apply(TermOp::Ctpop, terms.width(term), &[term]);
                        Poly::read(terms, Unsigned, ones)
                    });
                    let whole = Poly::read(terms, Unsigned, whole);
                    // Linearly: no bit is gained, and one is lost unless there was none.
                    let lost = (&before - &after).scaled(&terms.width(own).modulus());
                    facts.push(Cond::at_most(&whole, &lost));
                }
            }
            facts
        }
        BinaryOp::Or => {
            vec![Cond::at_most(&a, &result), Cond::at_most(&b, &result), Cond::at_most(&result, &(&a + &b))]
        }
        BinaryOp::Shr(Unsigned) => {
            let halves = Cond::Any(vec![Cond::Zero(b), Cond::at_most(&result.scaled(&2.into()), &a)]);
            vec![Cond::at_most(&result, &a), halves]
        }
        BinaryOp::Shl if data.flags.has(Flags::NUW) || a == Poly::number(1) => {
            vec![Cond::at_most(&a, &result)]
        }
        _ => return None,
    })
}
