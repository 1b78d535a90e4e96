//! Integer expressions in SMT-LIB.
//!
//! The solver sees the text, which is never simplified here. The polynomial beside it serves only to guess a quotient, so
//! a fault in it can lose a proof and cannot make one.

use crate::num::Int;
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Debug)]
pub(super) struct Number {
    text: String,
    /// Each sorted list of symbols, with its coefficient.
    monomials: BTreeMap<Vec<String>, Int>,
}

impl Number {
    pub(super) fn of(value: impl Into<Int>) -> Number {
        let value = value.into();
        let text = if value.is_negative() { format!("(- {})", -&value) } else { value.to_string() };
        Number::collect(text, [(Vec::new(), value)])
    }

    pub(super) fn symbol(name: &str) -> Number {
        Number::collect(name.into(), [(vec![name.into()], Int::ONE)])
    }

    /// The same number, under the name that a script has defined for it.
    pub(super) fn called(&self, name: &str) -> Number {
        Number { text: name.into(), monomials: self.monomials.clone() }
    }

    pub(super) fn sum(parts: &[Number]) -> Number {
        match parts {
            [] => Number::of(0),
            [only] => only.clone(),
            _ => Number::collect(call("+", parts), parts.iter().flat_map(|part| part.monomials.clone())),
        }
    }

    pub(super) fn plus(&self, other: &Number) -> Number {
        Number::sum(&[self.clone(), other.clone()])
    }

    pub(super) fn minus(&self, other: &Number) -> Number {
        self.plus(&other.times(&Number::of(-1))).called(&call("-", [self, other]))
    }

    pub(super) fn times(&self, other: &Number) -> Number {
        let pairs = self.monomials.iter().flat_map(|(left, a)| {
            other.monomials.iter().map(move |(right, b)| ([&left[..], right].concat(), a * b))
        });
        Number::collect(call("*", [self, other]), pairs)
    }

    /// The monomials that are plainly multiples of `divisor`, itself a monomial, divided by it.
    pub(super) fn multiples_of(&self, divisor: &Number) -> Number {
        let (wanted, scale) = divisor.monomials.first_key_value().expect("a modulus is not zero");
        let parts = self.monomials.iter().filter_map(|(symbols, coefficient)| {
            let mut rest = symbols.clone();
            for symbol in wanted {
                rest.remove(rest.iter().position(|other| other == symbol)?);
            }
            let start = Number::of(coefficient.div_floor(scale));
            let quotient = rest.iter().fold(start, |product, symbol| product.times(&Number::symbol(symbol)));
            coefficient.mod_floor(scale).is_zero().then_some(quotient)
        });
        Number::sum(&parts.collect::<Vec<_>>())
    }

    fn collect(text: String, parts: impl IntoIterator<Item = (Vec<String>, Int)>) -> Number {
        let mut monomials: BTreeMap<Vec<String>, Int> = BTreeMap::new();
        for (mut symbols, coefficient) in parts {
            symbols.sort_unstable();
            let total = monomials.entry(symbols).or_default();
            *total = &*total + &coefficient;
        }
        monomials.retain(|_, coefficient| !coefficient.is_zero());
        Number { text, monomials }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// `(head part…)`.
pub(super) fn call(head: &str, parts: impl IntoIterator<Item = impl fmt::Display>) -> String {
    format!("({head} {})", parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(" "))
}
