//! A rule's obligation: where its conditions hold, its right side can replace its left.
//!
//! `b...` beside an operator is one value, because the engine binds it to one term. The lists of recurrences are covered
//! by induction on their length, where a shorter list goes on with zeros as it does in the engine.

use super::example::Example;
use super::folds::Mirror;
use super::number::Number;
use super::script::{Script, Size, Value, compare};
use super::widths::{Sizes, Widths};
use super::{Obligation, most_operands};
use crate::expr::Op;
use crate::num::Sign::{Signed, Unsigned};
use crate::rewrite::rule::{Amount, Arithmetic, Pattern, Rule, Slot};
use std::collections::BTreeMap;

pub(super) fn obligation(topic: &str, rule: &Rule) -> Obligation {
    let lists = rule.lists();
    let proof = |script, lengths: &[usize]| {
        let mut encoder = Encoder::new(rule, script, lengths);
        let [left, right] = encoder.sides(None);
        encoder.script.deny(&left, &right, &Number::of(0));
        encoder.script
    };
    let (reach, cases) = if rule.right.has(&|part| matches!(part, Pattern::Product(..))) {
        assert!(lists.len() == 2, "{}: a rule with `product` has two lists", rule.name);
        let most = most_operands();
        let pairs = (1..=most).flat_map(|m| (1..=most + 1 - m).map(move |n| [m, n]));
        let cases = pairs.map(|lengths| proof(Script::polynomial(), &lengths));
        (
            format!("every width; every pair of lengths whose product has up to {most} operands"),
            cases.collect(),
        )
    } else if lists.is_empty() {
        ("every width".into(), vec![proof(Script::default(), &[])])
    } else {
        let base = proof(Script::default(), &vec![0; lists.len()]);
        ("every width; every length, by induction".into(), vec![base, step(rule)])
    };
    Obligation { topic: topic.into(), name: rule.name.clone(), claim: None, reach, cases }
}

/// If the sides agree for some lists, they agree when each list has one more member.
fn step(rule: &Rule) -> Script {
    let lists = rule.lists();
    let rests = |side| {
        Pattern::parts(side).into_iter().filter_map(|part| match part {
            Pattern::AddRec(leading, Some(rest)) => Some((leading.len(), rest)),
            _ => None,
        })
    };
    let starts: Vec<usize> = rests(&rule.left).chain(rests(&rule.right)).map(|rest| rest.0).collect();
    let is_aligned = starts.windows(2).all(|pair| pair[0] == pair[1]);
    assert!(is_aligned, "{}: induction needs all lists to start at the same operand", rule.name);
    let uses = |rest, list| rule.longest_list(rest, |slot| usize::from(slot == list)) > 0;
    let is_whole = rests(&rule.right).all(|(_, rest)| lists.iter().all(|&list| uses(rest, list)));
    assert!(is_whole, "{}: induction needs each `...` on the right to use every list", rule.name);
    let is_list = |part: &&Pattern| matches!(**part, Pattern::Name(slot) if rule.names[slot].is_list);
    let members = |pattern: &Pattern| pattern.parts().into_iter().filter(is_list).count();
    let is_enclosed = |side| members(side) == rests(side).map(|(_, rest)| members(rest)).sum::<usize>();
    assert!(
        is_enclosed(&rule.left) && is_enclosed(&rule.right),
        "{}: induction needs each use of a list to be under one `...`",
        rule.name
    );

    let mut encoder = Encoder::new(rule, Script::default(), &vec![1; lists.len()]);
    encoder
        .script
        .comment("Each `tail` is what the members so far add to a recurrence. With those, the sides agree.");
    encoder.tails = Some(BTreeMap::new());
    let [left, right] = encoder.sides(None);
    let multiple = left.size.modulus().times(&encoder.script.declare("so.far"));
    let excess = multiple.minus(&left.number.minus(&right.number));
    encoder.script.assert(format!("(= {excess} 0)"));
    encoder.script.comment("One more member of each list counts `next.weight` times.");
    encoder.weight = Some(encoder.script.declare("next.weight"));
    let [left, right] = encoder.sides(None);
    encoder.script.deny(&left, &right, &excess);
    encoder.script
}

/// The obligation at one example, less the conditions that it does not meet. If the encoding is right, that has a model,
/// in which the sides differ if they do in the example.
pub(super) fn replay(rule: &Rule, example: &Example<'_>) -> Script {
    let lengths: Vec<usize> = rule.lists().into_iter().map(|slot| example.values[slot].len()).collect();
    let mut encoder = Encoder::new(rule, Script::default(), &lengths);
    let [left, right] = encoder.sides(example.unmet.first().copied());
    let Encoder { mut script, sizes, values, .. } = encoder;
    if !example.sides_agree {
        script.deny(&left, &right, &Number::of(0));
    }
    let mut fixed = vec![(script.binomial(1), example.iteration.clone())];
    fixed.extend(sizes.iter().map(|(&class, size)| (size.modulus(), example.bits[class].modulus())));
    for (value, number) in values.iter().flatten().zip(example.values.iter().flatten()) {
        fixed.push((script.read(Unsigned, value), number.clone()));
    }
    fixed.iter().for_each(|(symbol, number)| script.assert(format!("(= {symbol} {number})")));
    script
}

fn reads_as_signed(amount: &Amount, slot: Slot) -> bool {
    match amount {
        Amount::Binary(_, parts) => parts.iter().any(|part| reads_as_signed(part, slot)),
        _ => matches!(*amount, Amount::Read(Signed, read) if read == slot),
    }
}

/// Whether a name's signed reading goes into a product. Z3 gives up on that if the reading is a difference itself.
fn is_signed_factor(rule: &Rule, slot: Slot) -> bool {
    let reads_signed = |part: &Pattern| match part {
        Pattern::Apply(Op::Min(Signed) | Op::Max(Signed), operands) => {
            operands.iter().any(|operand| matches!(operand, Pattern::Name(name) if *name == slot))
        }
        _ => false,
    };
    rule.left
        .has(&|part| matches!(part, Pattern::Apply(Op::Mul, factors) if factors.iter().any(reads_signed)))
}

struct Encoder<'a> {
    rule: &'a Rule,
    script: Script,
    widths: Widths,
    sizes: Sizes,
    /// Each name's value, or a list's members.
    values: Vec<Vec<Value>>,
    /// In a step of induction: for each `...`, by its address, the sum of the members so far.
    tails: Option<BTreeMap<*const Pattern, Number>>,
    /// In the conclusion of that step: the binomial coefficient of the next member.
    weight: Option<Number>,
}

impl<'a> Encoder<'a> {
    fn new(rule: &'a Rule, mut script: Script, lengths: &[usize]) -> Encoder<'a> {
        let widths = Widths::new(rule);
        let sizes = widths.declare(&mut script);
        let shields = rule.left.has(&|part| matches!(part, Pattern::Apply(Op::UMinSeq, _)));
        let mut lengths = lengths.iter();
        let values = rule.names.iter().enumerate().map(|(slot, name)| {
            let mut amounts = rule.conditions.iter().flat_map(|side| [&side.left, &side.right]);
            let is_signed =
                amounts.any(|amount| reads_as_signed(amount, slot)) || is_signed_factor(rule, slot);
            let sign = if is_signed { Signed } else { Unsigned };
            let symbols = match name.is_list.then(|| lengths.next()).flatten() {
                Some(&length) => (0..length).map(|index| format!("{}.{index}", name.text)).collect(),
                None => vec![name.text.clone()],
            };
            let (size, may_be_poison) = (&sizes[&widths.of_name(slot)], shields && !name.is_constant);
            symbols.iter().map(|symbol| script.variable(symbol, size, sign, may_be_poison)).collect()
        });
        let values = values.collect();
        Encoder { rule, script, widths, sizes, values, tails: None, weight: None }
    }

    /// The two sides. The conditions are asserted, except for the one with the index `without`.
    fn sides(&mut self, without: Option<usize>) -> [Value; 2] {
        let left = self.value(&self.rule.left, 0);
        for (index, side) in self.rule.conditions.iter().enumerate().filter(|side| Some(side.0) != without) {
            let condition = compare(side.relation, &self.amount(&side.left), &self.amount(&side.right));
            self.script.comment(&format!("Condition {}.", index + 1));
            self.script.assert(condition);
        }
        [left, self.value(&self.rule.right, 0)]
    }

    /// A list stands for its member at `index`, or for zero past its end.
    fn value(&mut self, pattern: &Pattern, index: usize) -> Value {
        let size = self.sizes[&self.widths.of(pattern)].clone();
        match pattern {
            &Pattern::Name(slot) | &Pattern::Others(slot) => {
                let member = self.values[slot].get(if self.rule.names[slot].is_list { index } else { 0 });
                member.cloned().unwrap_or_else(|| Value::new(Number::of(0), &size))
            }
            &Pattern::Named(slot, ref inner) => {
                let (mut name, value) = (self.values[slot][0].clone(), self.value(inner, index));
                assert!(self.tails.is_none(), "{}: induction cannot name a part with `@`", self.rule.name);
                let [named, meant] = [&name, &value].map(|value| self.script.read(Unsigned, value));
                self.script.assert(format!("(= {named} {meant})"));
                if !name.poison.is_empty() {
                    self.script.assert(format!("(= {} {})", name.poison.remove(0), value.is_poison()));
                }
                value
            }
            Pattern::Apply(op, parts) => {
                let args: Vec<Value> = parts.iter().map(|part| self.value(part, index)).collect();
                self.script.apply(*op, &size, &args)
            }
            // The reading is taken modulo the new width, whether that is wider or narrower.
            Pattern::Cast(sign, inner) => {
                let inner = self.value(inner, index);
                self.script.apply(Op::Extend(*sign), &size, &[inner])
            }
            Pattern::Constant(amount) => Value::new(self.amount(amount), &size),
            Pattern::AddRec(leading, rest) => self.recurrence(&size, leading, rest.as_deref()),
            &Pattern::Product(left, right) => {
                let mut mirror = Mirror::new(&mut self.script, &size);
                let [left, right] = [left, right].map(|slot| {
                    self.values[slot].iter().map(|value| mirror.variable(value)).collect::<Vec<_>>()
                });
                let operands = mirror.terms.multiply_recurrences(&left, &right);
                let operands: Vec<Value> = operands.into_iter().map(|term| mirror.value(term)).collect();
                self.script.addrec(&size, &operands)
            }
        }
    }

    fn recurrence(&mut self, size: &Size, leading: &[Pattern], rest: Option<&Pattern>) -> Value {
        let mut operands: Vec<Value> = leading.iter().map(|part| self.value(part, 0)).collect();
        let Some(rest) = rest else { return self.script.addrec(size, &operands) };
        let Some(tails) = &mut self.tails else {
            let length = self.rule.longest_list(rest, |slot| self.values[slot].len());
            operands.extend((0..length).map(|index| self.value(rest, index)));
            return self.script.addrec(size, &operands);
        };
        let name = format!("tail.{}", tails.len());
        let mut tail = tails.entry(rest).or_insert_with(|| self.script.declare(&name)).clone();
        if let Some(weight) = self.weight.clone() {
            tail = tail.plus(&self.value(rest, 0).number.times(&weight));
        }
        let start = self.script.addrec(size, &operands);
        self.script.apply(Op::Add, size, &[start, Value::new(tail, size)])
    }

    fn amount(&mut self, amount: &Amount) -> Number {
        match amount {
            Amount::Number(number) => Number::of(number.clone()),
            &Amount::Read(sign, slot) => {
                assert!(!self.rule.names[slot].is_list, "{}: a list has no reading", self.rule.name);
                self.script.read(sign, &self.values[slot][0])
            }
            Amount::Iteration => self.script.binomial(1),
            Amount::Modulus(slot) => self.sizes[&self.widths.of_name(*slot)].modulus(),
            Amount::Half(slot) => self.sizes[&self.widths.of_name(*slot)].half.clone(),
            Amount::Binary(op, parts) => {
                let (left, right) = (self.amount(&parts[0]), self.amount(&parts[1]));
                let mut quotient = || {
                    // The engine does not apply a rule that would divide by anything else.
                    self.script.assert(format!("(> {right} 0)"));
                    self.script.divide(&left, &right)
                };
                match op {
                    Arithmetic::Sum => left.plus(&right),
                    Arithmetic::Difference => left.minus(&right),
                    Arithmetic::Product => left.times(&right),
                    Arithmetic::Quotient => quotient(),
                    Arithmetic::Remainder => left.minus(&quotient().times(&right)),
                }
            }
        }
    }
}
