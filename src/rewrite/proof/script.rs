//! The meaning of the operators over integers, with a symbol for each modulus.
//!
//! A value of width w is any integer that equals it modulo 2^w. Sums, products and recurrences take such integers as they
//! are. Every other operator first reads its operands: it subtracts the multiple of the modulus that brings them into the
//! unsigned or the signed range. All that is asserted here can be met for any values of the variables.

use super::number::{Number, call};
use crate::expr::{Op, Relation};
use crate::num::Sign;
use crate::num::Sign::{Signed, Unsigned};
use std::collections::BTreeMap;

/// Z3's allowance for one question, in its own units of work.
const RLIMIT: u32 = 20_000_000;
/// A plain `check-sat` would switch between procedures by the clock.
const CHECK: &str = "(check-sat-using (then (! simplify :som true :som_blowup 1000000) smt))";

/// A width, known by 2^(w-1).
#[derive(Clone, Debug)]
pub(super) struct Size {
    pub half: Number,
}

impl Size {
    pub(super) fn bit() -> Size {
        Size { half: Number::of(1) }
    }

    pub(super) fn modulus(&self) -> Number {
        Number::of(2).times(&self.half)
    }

    fn holds(&self, sign: Sign, number: &Number) -> String {
        match sign {
            Unsigned => format!("(and (<= 0 {number}) (< {number} {}))", self.modulus()),
            Signed => format!("(and (<= (- {0}) {number}) (< {number} {0}))", self.half),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Value {
    pub number: Number,
    pub size: Size,
    /// The reading that `number` is, if it is known to be one.
    reading: Option<Sign>,
    /// The value is poison if any of these holds.
    pub poison: Vec<String>,
}

impl Value {
    pub(super) fn new(number: Number, size: &Size) -> Value {
        Value { number, size: size.clone(), reading: None, poison: Vec::new() }
    }

    pub(super) fn is_poison(&self) -> String {
        call("or false", &self.poison)
    }
}

/// One question for the solver.
#[derive(Clone, Default)]
pub(super) struct Script {
    lines: Vec<String>,
    /// The unknowns are rational. That serves for an identity of polynomials, and lets `C(i, k)` be spelt out.
    is_polynomial: bool,
    readings: BTreeMap<String, Number>,
    divisions: BTreeMap<String, Number>,
    binomials: Vec<Number>,
    /// How many times each reading has subtracted its modulus.
    pub turns: Vec<Number>,
    fresh: usize,
}

impl Script {
    pub(super) fn polynomial() -> Script {
        Script { is_polynomial: true, ..Script::default() }
    }

    pub(super) fn comment(&mut self, text: &str) {
        self.lines.push(format!("; {text}"));
    }

    pub(super) fn assert(&mut self, formula: impl AsRef<str>) {
        self.lines.push(format!("(assert {})", formula.as_ref()));
    }

    pub(super) fn declare(&mut self, name: &str) -> Number {
        self.lines.push(format!("(declare-const {name} {})", self.sort()));
        Number::symbol(name)
    }

    pub(super) fn define(&mut self, name: &str, number: &Number) -> Number {
        self.lines.push(format!("(define-fun {name} () {} {number})", self.sort()));
        number.called(name)
    }

    fn sort(&self) -> &'static str {
        if self.is_polynomial { "Real" } else { "Int" }
    }

    fn name(&mut self, prefix: &str) -> String {
        assert!(!self.is_polynomial, "only sums, products and recurrences are polynomials");
        self.fresh += 1;
        format!("{prefix}.{}", self.fresh)
    }

    fn unknown(&mut self, prefix: &str) -> Number {
        let name = self.name(prefix);
        self.declare(&name)
    }

    /// Any width.
    pub(super) fn size(&mut self, name: &str) -> Size {
        let half = self.declare(name);
        self.assert(format!("(>= {half} 1)"));
        Size { half }
    }

    /// Any width that is at least `narrow`.
    pub(super) fn wider(&mut self, name: &str, narrow: &Size) -> Size {
        let ratio = self.size(&format!("{name}.ratio")).half;
        Size { half: self.define(name, &narrow.half.times(&ratio)) }
    }

    /// Any value. Its symbol stands for its reading by `sign`.
    pub(super) fn variable(&mut self, name: &str, size: &Size, sign: Sign, may_be_poison: bool) -> Value {
        let mut value = Value::new(self.declare(name), size);
        if !self.is_polynomial {
            self.assert(size.holds(sign, &value.number));
            value.reading = Some(sign);
        }
        if may_be_poison {
            self.lines.push(format!("(declare-const {name}.poison Bool)"));
            value.poison.push(format!("{name}.poison"));
        }
        value
    }

    pub(super) fn read(&mut self, sign: Sign, value: &Value) -> Number {
        let Value { number, size, reading, .. } = value;
        let key = size.holds(sign, number);
        if let Some(known) = self.readings.get(&key).or((*reading == Some(sign)).then_some(number)) {
            return known.clone();
        }
        let (turns, name) = (self.unknown("turns"), self.name(if sign == Signed { "s" } else { "u" }));
        let read = self.define(&name, &number.minus(&size.modulus().times(&turns)));
        self.assert(size.holds(sign, &read));
        self.assert(format!("(= (= {turns} 0) {key})"));
        if reading.is_some() {
            self.assert(format!(
                "(or (= {turns} 0) (= {turns} {}))",
                Number::of(if sign == Signed { 1 } else { -1 })
            ));
        }
        self.readings.insert(key, read.clone());
        self.turns.push(turns);
        read
    }

    /// The quotient, rounded down. It is unconstrained unless the divisor is positive.
    pub(super) fn divide(&mut self, dividend: &Number, divisor: &Number) -> Number {
        let key = call("div", [dividend, divisor]);
        if !self.divisions.contains_key(&key) {
            let quotient = self.unknown("quotient");
            let rest = dividend.minus(&quotient.times(divisor));
            self.assert(format!("(=> (> {divisor} 0) (and (<= 0 {rest}) (< {rest} {divisor})))"));
            self.divisions.insert(key.clone(), quotient);
        }
        self.divisions[&key].clone()
    }

    /// `C(i, k)` for the iteration number `i`, from `k * C(i, k) = C(i, k - 1) * (i - k + 1)`.
    pub(super) fn binomial(&mut self, k: usize) -> Number {
        while self.binomials.len() <= k {
            let next = self.binomials.len();
            let name = format!("choose.{next}");
            let binomial = match &self.binomials[..] {
                [] => Number::of(1),
                [_] => self.natural("i"),
                [.., last] => {
                    let multiple = last.times(&self.binomials[1].minus(&Number::of(next - 1)));
                    if self.is_polynomial {
                        self.define(&name, &Number::symbol(&format!("(/ {multiple} {next})")))
                    } else {
                        self.declare(&name);
                        self.assert(format!("(= (* {next} {name}) {multiple})"));
                        Number::symbol(&name)
                    }
                }
            };
            self.binomials.push(binomial);
        }
        self.binomials[k].clone()
    }

    fn natural(&mut self, name: &str) -> Number {
        let number = self.declare(name);
        self.assert(format!("(>= {number} 0)"));
        number
    }

    pub(super) fn addrec(&mut self, size: &Size, operands: &[Value]) -> Value {
        let parts = operands.iter().enumerate().map(|(k, operand)| operand.number.times(&self.binomial(k)));
        let sum = Number::sum(&parts.collect::<Vec<_>>());
        Value { poison: poison_of(operands), ..Value::new(sum, size) }
    }

    /// `op` on `args`, with a result of `size`.
    pub(super) fn apply(&mut self, op: Op, size: &Size, args: &[Value]) -> Value {
        let numbers: Vec<Number> = args.iter().map(|arg| arg.number.clone()).collect();
        let mut poison = poison_of(args);
        let (number, reading) = match op {
            Op::Add => (Number::sum(&numbers), None),
            Op::Mul => (numbers[1..].iter().fold(numbers[0].clone(), |a, b| a.times(b)), None),
            Op::Extend(sign) => (self.read(sign, &args[0]), None),
            Op::Trunc => (self.read(args[0].reading.unwrap_or(Unsigned), &args[0]), None),
            Op::UDiv => {
                let [dividend, divisor] = [0, 1].map(|side| self.read(Unsigned, &args[side]));
                let quotient = self.divide(&dividend, &divisor);
                (self.choice(&format!("(= {divisor} 0)"), &Number::of(-1), &quotient), None)
            }
            Op::Min(sign) => (self.extremum("<=", sign, args), Some(sign)),
            Op::Max(sign) => (self.extremum(">=", sign, args), Some(sign)),
            Op::And => (self.extremum("<=", Unsigned, args), Some(Unsigned)),
            Op::Or => (self.extremum(">=", Unsigned, args), Some(Unsigned)),
            Op::UMinSeq => {
                poison = args.iter().rev().fold(Vec::new(), |later, arg| {
                    let number = self.read(Unsigned, arg);
                    let unshielded =
                        later.iter().map(|poison| format!("(and (distinct {number} 0) {poison})"));
                    arg.poison.iter().cloned().chain(unshielded).collect()
                });
                (self.extremum("<=", Unsigned, args), Some(Unsigned))
            }
            Op::Compare(predicate) => {
                let sign = predicate.sign().unwrap_or(Unsigned);
                let [left, right] = [0, 1].map(|side| self.read(sign, &args[side]));
                let test = compare(Relation::of(predicate), &left, &right);
                (self.choice(&test, &Number::of(1), &Number::of(0)), Some(Unsigned))
            }
            Op::SDiv | Op::Rem(_) | Op::FloorDiv | Op::FloorMod => (self.division(op, args), None),
            Op::Select => (self.select(&args[0], &args[1], &args[2]).number, None),
            _ => unreachable!("no rule or fold has `{op}`"),
        };
        Value { number, size: size.clone(), reading, poison }
    }

    /// A quotient or a remainder, of any kind.
    fn division(&mut self, op: Op, args: &[Value]) -> Number {
        let [dividend, divisor] = [0, 1].map(|side| self.read(op.reading(), &args[side]));
        let key = call(op.quotient().unwrap_or(op).name(), [&dividend, &divisor]);
        if !self.divisions.contains_key(&key) {
            let quotient = self.unknown("quotient");
            let rest = dividend.minus(&quotient.times(&divisor));
            let truncates = op.quotient() == Some(Op::SDiv);
            let leader = if truncates { &dividend } else { &divisor };
            let size = format!("(ite (< {divisor} 0) (- {divisor}) {divisor})");
            let signed_rest = format!("(ite (< {leader} 0) (- {rest}) {rest})");
            let by_zero = if truncates { format!("(ite (< {dividend} 0) 1 (- 1))") } else { "(- 1)".into() };
            let otherwise = format!("(and (<= 0 {signed_rest}) (< {signed_rest} {size}))");
            self.assert(format!("(ite (= {divisor} 0) (= {quotient} {by_zero}) {otherwise})"));
            self.divisions.insert(key.clone(), quotient);
        }
        let quotient = &self.divisions[&key];
        if op.quotient() == Some(op) { quotient.clone() } else { dividend.minus(&quotient.times(&divisor)) }
    }

    /// `if test { yes } else { no }`, which ignores poison in the one not chosen.
    pub(super) fn select(&mut self, test: &Value, yes: &Value, no: &Value) -> Value {
        let holds = format!("(= {} 1)", self.read(Unsigned, test));
        let chosen = format!("(ite {holds} {} {})", yes.is_poison(), no.is_poison());
        let number = self.choice(&holds, &yes.number, &no.number);
        Value { poison: vec![test.is_poison(), chosen], ..Value::new(number, &yes.size) }
    }

    fn choice(&mut self, test: &str, yes: &Number, no: &Number) -> Number {
        let name = self.name("choice");
        self.define(&name, &Number::symbol(&name).called(&format!("(ite {test} {yes} {no})")))
    }

    fn extremum(&mut self, order: &str, sign: Sign, args: &[Value]) -> Number {
        let first = self.read(sign, &args[0]);
        args[1..].iter().fold(first, |best, arg| {
            let next = self.read(sign, arg);
            self.choice(&call(order, [&best, &next]), &best, &next)
        })
    }

    /// Asserts that `right` cannot replace `left`. `known` is a multiple of the modulus, or zero.
    pub(super) fn deny(&mut self, left: &Value, right: &Value, known: &Number) {
        self.comment("The two sides.");
        let difference = self.define("left", &left.number).minus(&self.define("right", &right.number));
        if self.is_polynomial {
            return self.assert("(distinct left right)");
        }
        let modulus = left.size.modulus();
        self.comment("They differ by no multiple of the modulus, so not by this one in particular.");
        let guess = difference.plus(known).multiples_of(&modulus);
        let differs = format!(
            "(and (distinct (mod {difference} {modulus}) 0) (distinct {difference} {}))",
            modulus.times(&guess)
        );
        if left.poison.is_empty() && right.poison.is_empty() {
            return self.assert(differs);
        }
        self.comment("Or else the right side alone is poison.");
        self.assert(format!("(not {})", left.is_poison()));
        self.assert(format!("(or {differs} {})", right.is_poison()));
    }

    pub(super) fn text(&self) -> String {
        format!("(set-option :rlimit {RLIMIT})\n{}\n{CHECK}\n", self.lines.join("\n"))
    }
}

fn poison_of(values: &[Value]) -> Vec<String> {
    values.iter().flat_map(|value| value.poison.clone()).collect()
}

pub(super) fn compare(relation: Relation, left: &Number, right: &Number) -> String {
    match relation {
        Relation::Eq => call("=", [left, right]),
        Relation::Ne => call("distinct", [left, right]),
        _ => call(&relation.to_string(), [left, right]),
    }
}
