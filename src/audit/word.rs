//! Machine integers as formulas.
//!
//! Wherever `defined` holds, the value is not poison, `bits` equals it modulo 2^w, and each reading that is
//! present equals it exactly. Where `defined` fails, the value is poison and the other fields mean nothing.

use super::formula::{BitOp, Bounds, Node, Term, Terms};
use crate::ir::Terminator;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Word {
    pub width: Width,
    pub bits: Term,
    pub defined: Term,
    /// Unsigned, then signed.
    readings: [Option<Term>; 2],
}

impl Word {
    pub(super) fn new(width: Width, bits: Term, defined: Term) -> Word {
        Word { width, bits, defined, readings: [None; 2] }
    }

    /// A word whose value, read with `sign`, is `value`.
    pub(super) fn reading(width: Width, sign: Sign, value: Term, defined: Term) -> Word {
        Word::new(width, value, defined).with_reading(sign, value)
    }

    pub(super) fn with_reading(mut self, sign: Sign, value: Term) -> Word {
        self.readings[sign as usize] = Some(value);
        self
    }

    /// The reading, if it is known without wrapping the bits.
    pub(super) fn exact(self, sign: Sign) -> Option<Term> {
        self.readings[sign as usize]
    }

    pub(super) fn map(self, mut image: impl FnMut(Term) -> Term) -> Word {
        let readings = self.readings.map(|reading| reading.map(&mut image));
        Word { width: self.width, bits: image(self.bits), defined: image(self.defined), readings }
    }

    /// For use only where the word is defined.
    pub(super) fn assumed_defined(self) -> Word {
        Word { defined: Term::TRUE, ..self }
    }
}

impl Terms {
    pub(super) fn literal(&mut self, width: Width, value: &Int) -> Word {
        Word::new(width, self.constant(width.read(Signed, value)), Term::TRUE)
    }

    /// Any value, or poison. Its `bits` and `defined` are variables.
    pub(super) fn unknown(&mut self, width: Width, sign: Sign, age: usize) -> Word {
        Word::new(width, self.integer(Bounds::of_type(width, sign), age), self.boolean(age))
    }

    pub(super) fn read(&mut self, word: Word, sign: Sign) -> Term {
        word.readings[sign as usize].unwrap_or_else(|| self.wrap(word.bits, word.width, sign))
    }

    /// The word, but poison unless `condition` holds.
    pub(super) fn provided(&mut self, word: Word, condition: Term) -> Word {
        Word { defined: self.all([word.defined, condition]), ..word }
    }

    /// The word, poison unless its true result `exact` fits.
    pub(super) fn without_wrap(&mut self, word: Word, sign: Sign, exact: Term) -> Word {
        let fits = self.fits(exact, word.width, sign);
        self.provided(word, fits).with_reading(sign, exact)
    }

    /// The word that any one of these is, if they are plainly the same but for unknown causes of poison.
    pub(super) fn common(&mut self, words: &[Word], age: usize) -> Option<Word> {
        let first = *words.first()?;
        if words.iter().all(|word| *word == first) {
            return Some(first);
        }
        words.iter().all(|word| word.assumed_defined() == first.assumed_defined()).then_some(())?;
        let needs: Vec<Vec<Term>> = words.iter().map(|word| self.conjuncts(word.defined)).collect();
        let (mut shared, own): (Vec<Term>, Vec<Term>) =
            needs.iter().flatten().partition(|part| needs.iter().all(|need| need.contains(part)));
        own.iter().all(|&part| self.node(part).is_variable()).then_some(())?;
        shared.push(self.boolean(age));
        Some(Word { defined: self.all(shared), ..first })
    }

    /// What holds of a parameter that was passed `argument`.
    pub(super) fn receives(&mut self, parameter: Word, argument: Word) -> Term {
        let same = self.same(parameter, argument);
        let passed = self.all([argument.defined, same]);
        self.implies(parameter.defined, passed)
    }

    /// For each edge of a branch or a switch on `tested`, whether it is taken.
    pub(super) fn edge_conditions(&mut self, terminator: &Terminator, tested: Word) -> Vec<Term> {
        let cases = if let Terminator::Switch { cases, .. } = terminator { cases } else { &[Int::ZERO][..] };
        let hits = cases.iter().map(|case| {
            let case = self.literal(tested.width, case);
            self.same(tested, case)
        });
        let mut conditions: Vec<Term> = hits.collect();
        let any = self.any(conditions.clone());
        conditions.insert(0, self.not(any));
        conditions
    }

    /// The same word, with terms of a bounded size.
    pub(super) fn tame(&mut self, mut word: Word) -> Word {
        let is_wild = |terms: &Terms, term: Term| {
            let Bounds { low, high } = terms.bounds(term);
            terms.is_large(term)
                || terms.is_vast(term, word.width)
                || low.iter().chain(high).any(|end| end.bit_len() > 4 * word.width.bits() + 64)
        };
        word.readings = word.readings.map(|reading| reading.filter(|&term| !is_wild(self, term)));
        if is_wild(self, word.bits) {
            let reduced = self.reduce(word.bits, word.width);
            let grouped = self.group(reduced);
            let is_tame = grouped == reduced && !self.is_vast(reduced, word.width);
            word.bits = if is_tame { reduced } else { self.wrap(grouped, word.width, Signed) };
        }
        word
    }

    pub(super) fn flag(&mut self, holds: Term, defined: Term) -> Word {
        Word::new(Width::I1, self.ite(holds, Term::ONE, Term::ZERO), defined)
    }

    /// Whether the word is not zero.
    pub(super) fn is_set(&mut self, word: Word) -> Term {
        let clear = self.same(word, Word::new(word.width, Term::ZERO, Term::TRUE));
        self.not(clear)
    }

    pub(super) fn is_negative(&mut self, word: Word) -> Term {
        let value = self.read(word, Signed);
        self.less(value, Term::ZERO)
    }

    pub(super) fn magnitude(&mut self, value: Term) -> Term {
        let flipped = self.scale(value, -1);
        self.maximum(value, flipped)
    }

    /// Whether two words are equal, if both are defined.
    pub(super) fn same(&mut self, a: Word, b: Word) -> Term {
        let difference = self.subtract(a.bits, b.bits);
        let difference = self.wrap(difference, a.width, Unsigned);
        if self.as_constant(difference).is_some() {
            return self.is_zero(difference);
        }
        // The reading that needs the fewest wraps, and of those the fewest remainders.
        let readings = Sign::BOTH.map(|sign| [self.read(a, sign), self.read(b, sign)]);
        let cost = |term: &Term| match *self.node(*term) {
            Node::Wrap(inner, ..) => 2 + usize::from(self.bounds(inner).ends().is_none()),
            _ => 0,
        };
        let [unsigned, signed] = readings.map(|pair| pair.iter().map(cost).sum::<usize>());
        let [x, y] = readings[usize::from(signed < unsigned)];
        self.equal(x, y)
    }

    pub(super) fn compare(&mut self, predicate: Predicate, a: Word, b: Word) -> Term {
        match predicate {
            Predicate::Eq => self.same(a, b),
            Predicate::Le(sign) => {
                let (x, y) = (self.read(a, sign), self.read(b, sign));
                self.at_most(x, y)
            }
            Predicate::Ge(_) => self.compare(predicate.swapped(), b, a),
            _ => {
                let opposite = self.compare(predicate.negated(), a, b);
                self.not(opposite)
            }
        }
    }

    /// Whether the word is in the wrapping, half-open interval. Equal ends make it empty.
    pub(super) fn within(&mut self, word: Word, start: &Int, end: &Int) -> Term {
        let width = word.width;
        if width.wrap(start) == width.wrap(end) {
            return Term::FALSE;
        }
        let ends = |sign| (width.read(sign, start), width.read(sign, &(end - 1)));
        let mut tests = Vec::new();
        for sign in Sign::BOTH {
            let ((low, high), value) = (ends(sign), self.read(word, sign));
            if low <= high {
                tests.push((matches!(self.node(value), Node::Wrap(..)), self.between(low, value, high)));
            }
        }
        if let Some(&(_, test)) = tests.iter().min_by_key(|(wraps, test)| (*test != Term::TRUE, *wraps)) {
            return test;
        }
        let ((low, high), value) = (ends(Unsigned), self.read(word, Unsigned));
        let outside = self.between(high + 1, value, low - 1);
        self.not(outside)
    }

    /// `test ? a : b`, poison only if the chosen one is.
    pub(super) fn choice(&mut self, test: Term, a: Word, b: Word) -> Word {
        let defined = self.either(test, a.defined, b.defined);
        if a.width == Width::I1 {
            let (x, y) = (self.is_set(a), self.is_set(b));
            let holds = self.either(test, x, y);
            return self.flag(holds, defined);
        }
        let mut word = Word::new(a.width, self.ite(test, a.bits, b.bits), defined);
        for sign in Sign::BOTH {
            if a.readings[sign as usize].or(b.readings[sign as usize]).is_some() {
                let (x, y) = (self.read(a, sign), self.read(b, sign));
                word = word.with_reading(sign, self.ite(test, x, y));
            }
        }
        word
    }

    pub(super) fn extend(&mut self, word: Word, sign: Sign, width: Width) -> Word {
        if width <= word.width {
            return if width == word.width { word } else { Word::new(width, word.bits, word.defined) };
        }
        let value = self.read(word, sign);
        Word::reading(width, sign, value, word.defined).with_reading(Signed, value)
    }

    pub(super) fn extreme(&mut self, least: bool, sign: Sign, a: Word, b: Word) -> Word {
        if a.width == Width::I1 {
            return self.combine_bits(if least == (sign == Unsigned) { BitOp::And } else { BitOp::Or }, a, b);
        }
        let (x, y) = (self.read(a, sign), self.read(b, sign));
        let value = if least { self.minimum(x, y) } else { self.maximum(x, y) };
        Word::reading(a.width, sign, value, self.all([a.defined, b.defined]))
    }

    pub(super) fn combine_bits(&mut self, op: BitOp, a: Word, b: Word) -> Word {
        let (width, defined) = (a.width, self.all([a.defined, b.defined]));
        if width == Width::I1 {
            let (x, y) = (self.is_set(a), self.is_set(b));
            let holds = match op {
                BitOp::And => self.all([x, y]),
                BitOp::Or => self.any([x, y]),
                BitOp::Xor => {
                    let other = self.not(y);
                    self.either(x, other, y)
                }
            };
            return self.flag(holds, defined);
        }
        let (x, y) = (self.wrap(a.bits, width, Unsigned), self.wrap(b.bits, width, Unsigned));
        Word::reading(width, Unsigned, self.bitwise(op, x, y), defined)
    }

    /// Dividing by zero gives all ones.
    pub(super) fn divide_unsigned(&mut self, a: Word, b: Word) -> Word {
        let (x, y) = (self.read(a, Unsigned), self.read(b, Unsigned));
        let (by_zero, quotient) = (self.is_zero(y), self.quotient(x, y));
        let ones = self.constant(a.width.greatest(Unsigned));
        let value = self.ite(by_zero, ones, quotient);
        Word::reading(a.width, Unsigned, value, self.all([a.defined, b.defined]))
    }

    /// The quotient of two integers, rounded towards zero. By zero it is -1, or 1 for a negative dividend.
    pub(super) fn divide_signed(&mut self, x: Term, y: Term) -> Term {
        let (top, bottom) = (self.magnitude(x), self.magnitude(y));
        let (by_zero, size) = (self.is_zero(y), self.quotient(top, bottom));
        let minus_one = self.constant(-1);
        let size = self.ite(by_zero, minus_one, size);
        [x, y].into_iter().fold(size, |size, operand| {
            let (negative, flipped) = (self.less(operand, Term::ZERO), self.scale(size, -1));
            self.ite(negative, flipped, size)
        })
    }

    /// The quotient of two integers, rounded down. By zero it is -1.
    pub(super) fn divide_down(&mut self, x: Term, y: Term) -> Term {
        let (negative, flipped) = (self.less(y, Term::ZERO), self.scale(x, -1));
        let (top, bottom) = (self.ite(negative, flipped, x), self.magnitude(y));
        let (by_zero, quotient) = (self.is_zero(y), self.quotient(top, bottom));
        let minus_one = self.constant(-1);
        self.ite(by_zero, minus_one, quotient)
    }

    /// 2^amount for an amount from 0 to `most`, and 2^most for a greater one.
    pub(super) fn power_of_two(&mut self, amount: Term, most: u32) -> Term {
        let Bounds { low, high } = self.bounds(amount).clone();
        let clamp = |end: Int| end.clamp(Int::ZERO, most.into()).to_u64().unwrap_or(0) as u32;
        let (first, last) = (low.map_or(0, clamp), high.map_or(most, clamp));
        let greatest = self.constant(Int::pow2(last));
        (first..last).rev().fold(greatest, |above, exponent| {
            let (limit, power) = (self.constant(exponent), self.constant(Int::pow2(exponent)));
            let reached = self.at_most(amount, limit);
            self.ite(reached, power, above)
        })
    }

    pub(super) fn leading_zeros(&mut self, word: Word) -> Word {
        let (value, bits) = (self.read(word, Unsigned), word.width.bits());
        let count = (0..bits).rev().fold(Term::ZERO, |fewer, length| {
            let (limit, zeros) = (self.constant(Int::pow2(length)), self.constant(bits - length));
            let short = self.less(value, limit);
            self.ite(short, zeros, fewer)
        });
        Word::new(word.width, count, word.defined)
    }

    pub(super) fn trailing_zeros(&mut self, word: Word) -> Word {
        let (value, bits) = (self.read(word, Unsigned), word.width.bits());
        let all = self.constant(bits);
        let count = (0..bits).rev().fold(all, |more, zeros| {
            let unit = self.constant(Int::pow2(zeros));
            let shifted = self.quotient(value, unit);
            let bit = self.wrap(shifted, Width::I1, Unsigned);
            let (is_clear, zeros) = (self.is_zero(bit), self.constant(zeros));
            self.ite(is_clear, more, zeros)
        });
        Word::new(word.width, count, word.defined)
    }

    /// The sum over the word's fields of `size` bits of each times the weight for its offset.
    pub(super) fn weigh_fields(&mut self, word: Word, size: u32, weight: impl Fn(u32) -> Int) -> Word {
        let value = self.read(word, Unsigned);
        let fields = (0..word.width.bits()).step_by(size as usize).map(|offset| {
            let unit = self.constant(Int::pow2(offset));
            let shifted = self.quotient(value, unit);
            (self.wrap(shifted, Width::of(size), Unsigned), weight(offset))
        });
        let fields: Vec<_> = fields.collect();
        let sum = self.sum(Int::ZERO, &fields);
        Word::new(word.width, self.group(sum), word.defined)
    }
}
