//! Tries a rule on seeded values at small widths, with the evaluator's operators and no solver.

use super::widths::Widths;
use crate::expr::Op;
use crate::num::{Int, Width};
use crate::rewrite::rule::{Amount, Arithmetic, Pattern, Rule};
use crate::term::product_weight;
use std::fmt;

const TRIES: usize = 20_000;
const MOST_BITS: u32 = 5;

/// A point at which both sides of a rule and all its conditions have a meaning.
pub(super) struct Example<'a> {
    rule: &'a Rule,
    widths: &'a Widths,
    /// The width of each class.
    pub bits: Vec<Width>,
    /// Each name's unsigned value, or a list's members.
    pub values: Vec<Vec<Int>>,
    pub iteration: Int,
    /// The indices of the conditions that do not hold.
    pub unmet: Vec<usize>,
    pub sides_agree: bool,
}

/// The narrowest come first.
pub(super) fn examples<'a>(rule: &'a Rule, widths: &'a Widths) -> impl Iterator<Item = Example<'a>> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..TRIES).filter_map(move |attempt| {
        let most = (attempt as u32 / 500 + 1).min(MOST_BITS);
        let bits = widths.pick(|| Width::of(random.u32(1..=most)))?;
        let values = rule.names.iter().enumerate().map(|(slot, name)| {
            let (count, width) =
                (if name.is_list { random.usize(2..=4) } else { 1 }, bits[widths.of_name(slot)]);
            (0..count).map(|_| width.wrap(&random.u32(..).into())).collect()
        });
        let (values, reach) = (values.collect(), random.u32(1..=most + 1));
        let iteration = random.u32(..1 << reach).into();
        let mut example =
            Example { rule, widths, bits, values, iteration, unmet: Vec::new(), sides_agree: false };
        example.sides_agree = example.value(&rule.left, 0)? == example.value(&rule.right, 0)?;
        for (index, side) in rule.conditions.iter().enumerate() {
            if !side.relation.holds(&example.amount(&side.left)?, &example.amount(&side.right)?) {
                example.unmet.push(index);
            }
        }
        Some(example)
    })
}

impl Example<'_> {
    fn value(&mut self, pattern: &Pattern, index: usize) -> Option<Int> {
        let width = self.bits[self.widths.of(pattern)];
        let value = match pattern {
            &Pattern::Name(slot) if self.rule.names[slot].is_list => {
                self.values[slot].get(index).cloned().unwrap_or_default()
            }
            &Pattern::Name(slot) | &Pattern::Others(slot) => self.values[slot][0].clone(),
            Pattern::Named(slot, inner) => {
                self.values[*slot][0] = self.value(inner, index)?;
                self.values[*slot][0].clone()
            }
            Pattern::Apply(op, parts) => {
                let args: Vec<Int> =
                    parts.iter().map(|part| self.value(part, index)).collect::<Option<_>>()?;
                op.evaluate(self.bits[self.widths.of(&parts[0])], width, &args)
            }
            Pattern::Cast(sign, inner) => {
                let inner_value = self.value(inner, index)?;
                Op::Extend(*sign).evaluate(self.bits[self.widths.of(inner)], width, &[inner_value])
            }
            Pattern::Constant(amount) => self.amount(amount)?,
            Pattern::AddRec(leading, rest) => {
                let mut operands: Vec<Option<Int>> = leading.iter().map(|part| self.value(part, 0)).collect();
                if let Some(rest) = rest {
                    let length = self.rule.longest_list(rest, |slot| self.values[slot].len());
                    operands.extend((0..length).map(|index| self.value(rest, index)));
                }
                let mut operands = operands.into_iter().enumerate();
                operands.try_fold(Int::ZERO, |sum, (k, operand)| {
                    Some(sum + operand? * self.iteration.choose(k))
                })?
            }
            &Pattern::Product(left, right) => {
                let mut sum = Int::ZERO;
                for (p, a) in self.values[left].iter().enumerate() {
                    for (q, b) in self.values[right].iter().enumerate() {
                        let weights = (0..=p + q).map(|k| product_weight(p, q, k) * self.iteration.choose(k));
                        sum = weights.fold(sum, |sum, weight| sum + weight * a * b);
                    }
                }
                sum
            }
        };
        Some(width.wrap(&value))
    }

    /// None for a division by what is not positive.
    fn amount(&self, amount: &Amount) -> Option<Int> {
        let width = |slot| self.bits[self.widths.of_name(slot)];
        Some(match *amount {
            Amount::Number(ref number) => number.clone(),
            Amount::Read(sign, slot) => width(slot).read(sign, &self.values[slot][0]),
            Amount::Iteration => self.iteration.clone(),
            Amount::Modulus(slot) => width(slot).modulus(),
            Amount::Half(slot) => width(slot).modulus() >> 1,
            Amount::Binary(op, ref parts) => {
                let (left, right) = (self.amount(&parts[0])?, self.amount(&parts[1])?);
                match op {
                    Arithmetic::Sum => left + right,
                    Arithmetic::Difference => left - right,
                    Arithmetic::Product => left * right,
                    _ if !right.is_positive() => return None,
                    Arithmetic::Quotient => left.div_floor(&right),
                    Arithmetic::Remainder => left.mod_floor(&right),
                }
            }
        })
    }
}

impl fmt::Display for Example<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (slot, (name, values)) in self.rule.names.iter().zip(&self.values).enumerate() {
            let values: Vec<String> = values.iter().map(Int::to_string).collect();
            write!(f, "{} = {} {}, ", name.text, self.bits[self.widths.of_name(slot)], values.join(" "))?;
        }
        if self.rule.left.has(&|part| matches!(part, Pattern::AddRec(..))) {
            write!(f, "i = {}, ", self.iteration)?;
        }
        write!(f, "with a result of {}", self.bits[self.widths.of(&self.rule.left)])
    }
}
