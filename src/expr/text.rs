//! The text of conditions: `2*%N + 1 < 2^32`. All arithmetic outside `signed(…)` and `unsigned(…)` is on true integers.

use super::print::{Level, Printer, sign_of_term};
use super::{Condition, ConditionKind, Kind, Quantity, QuantityKind};
use crate::num::{Int, Sign};
use std::fmt;

/// Powers of two from this exponent up are written as powers.
const LEAST_EXPONENT: u32 = 15;
/// A number this close to such a power is written with it.
const NEAR: i32 = 16;

impl<'a> Printer<'a> {
    pub(super) fn condition(&mut self, condition: &'a Condition, level: Level) {
        let (own, separator, parts) = match condition.kind() {
            ConditionKind::All([]) => return self.put(true),
            ConditionKind::Any([]) => return self.put(false),
            ConditionKind::All(parts) => (Level::And, " && ", parts),
            ConditionKind::Any(parts) => (Level::Or, " || ", parts),
            ConditionKind::Holds(test) => {
                return self
                    .grouped(level > Level::Or && test.depth() > 1, |printer| printer.whole(test, false));
            }
            ConditionKind::Compare(relation, left, right) => {
                // The parser refuses a bare name there.
                self.spells_unsigned = left.is_above_negative(right) || right.is_above_negative(left);
                self.quantity(left);
                self.put(format_args!(" {relation} "));
                return self.quantity(right);
            }
        };
        self.grouped(level > own, |printer| {
            for (index, part) in parts.iter().enumerate() {
                printer.put(if index == 0 { "" } else { separator });
                printer.condition(part, Level::Compare);
            }
        });
    }

    fn quantity(&mut self, quantity: &'a Quantity) {
        match quantity.kind() {
            QuantityKind::Sum(terms) => {
                terms.iter().enumerate().for_each(|(index, term)| self.term(index == 0, term))
            }
            _ => self.term(true, quantity),
        }
    }

    fn term(&mut self, is_first: bool, term: &'a Quantity) {
        let factors = match term.kind() {
            QuantityKind::Product(factors) => factors,
            _ => std::slice::from_ref(term),
        };
        let scale = factors.iter().filter_map(Quantity::as_number).fold(Int::ONE, |a, b| a * b);
        let rest: Vec<&Quantity> = factors.iter().filter(|factor| factor.as_number().is_none()).collect();
        self.put(sign_of_term(is_first, scale.is_negative()));
        let shows_scale = rest.is_empty() || !scale.abs().is_one();
        match near_power(&scale.abs()) {
            Some((exponent, offset)) if offset.is_zero() => self.put(format_args!("2^{exponent}")),
            Some((exponent, offset)) if rest.is_empty() => {
                let sign = sign_of_term(false, offset.is_negative() != scale.is_negative());
                self.put(format_args!("2^{exponent}{sign}{}", offset.abs()));
            }
            _ if shows_scale => self.put(scale.abs()),
            _ => {}
        }
        for (index, factor) in rest.into_iter().enumerate() {
            self.put(if index > 0 || shows_scale { "*" } else { "" });
            self.factor(factor);
        }
    }

    fn factor(&mut self, factor: &'a Quantity) {
        match factor.kind() {
            QuantityKind::Count(of) => self.put(of.count_name()),
            QuantityKind::Iteration(of) => self.put(format_args!("iteration({of})")),
            QuantityKind::Read(sign, expr) => match expr.kind() {
                Kind::Variable(variable)
                    if sign == Sign::Unsigned && expr.shows_width() && !self.spells_unsigned =>
                {
                    self.variable(variable)
                }
                _ => {
                    self.put(if sign == Sign::Signed { "signed" } else { "unsigned" });
                    self.grouped(true, |printer| printer.whole(expr, true));
                }
            },
            _ => self.grouped(true, |printer| printer.quantity(factor)),
        }
    }
}

/// `k` and a small `d` with `value = 2^k + d`.
fn near_power(value: &Int) -> Option<(u32, Int)> {
    let exponent = (value + NEAR).bit_len() - 1;
    let offset = value - Int::pow2(exponent);
    (exponent >= LEAST_EXPONENT && offset <= Int::from(NEAR)).then_some((exponent, offset))
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.readable().fmt(f)
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::for_people();
        printer.quantity(self);
        f.pad(&printer.out)
    }
}

impl fmt::Debug for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
