//! A guard in a machine's own widths.

use super::{Emitter, Load, Plan};
use crate::error::Error;
use crate::expr::Op;
use crate::ir::{Block, Value};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width};

const WORD: Width = Width::I64;

impl Plan {
    /// As [`emit_guard`](Plan::emit_guard), with arithmetic in 8, 16, 32 and 64 bits alone.
    ///
    /// An `i1` is only a comparison, a constant, an `And` or an `Or` of others, or extended with zeros. The values that the
    /// guard reads must have those widths too.
    ///
    /// # Errors
    ///
    /// If it needs more than 128 bits, or a division or a count of bits in a width that is not one of those. Then nothing
    /// has been emitted.
    pub fn emit_native_guard<E: Emitter>(&self, emitter: &mut E) -> Result<(), Error> {
        let mut fits = true;
        for expr in self.assumptions().map(|it| it.check()).chain(self.loads().map(|it| it.offset().clone()))
        {
            expr.visit(&mut |part| {
                fits &= match part.kind() {
                    crate::Kind::Variable(_) => part.width().is_native() || part.width() == Width::I1,
                    crate::Kind::Apply(Op::Ctlz | Op::Cttz | Op::Ctpop, _) => part.width().is_native(),
                    crate::Kind::Apply(Op::UDiv, _) => part.width() <= WORD,
                    _ => part.width() <= Width::I128,
                }
            });
        }
        fits.then(|| self.emit_guard(&mut Native(emitter)))
            .ok_or(Error::TooLarge { what: "for a native guard, the width of an operation", limit: 64 })
    }
}

struct Native<'e, E>(&'e mut E);

/// A value of another width is in one word or in two, with its spare bits clear.
#[derive(Clone)]
struct Words<V> {
    low: V,
    high: Option<V>,
}

impl<E: Emitter> Native<'_, E> {
    fn word(&mut self, value: impl Into<Int>) -> E::Value {
        self.0.constant(WORD, &WORD.wrap(&value.into()))
    }

    fn on(&mut self, op: Op, a: &E::Value, b: &E::Value) -> E::Value {
        let to = if matches!(op, Op::Compare(_)) { Width::I1 } else { WORD };
        self.0.apply(op, WORD, to, &[a.clone(), b.clone()])
    }

    fn with(&mut self, op: Op, a: &E::Value, b: impl Into<Int>) -> E::Value {
        let b = self.word(b);
        self.on(op, a, &b)
    }

    fn number(&mut self, bit: E::Value) -> E::Value {
        self.0.apply(Op::Extend(Unsigned), Width::I1, WORD, &[bit])
    }

    /// The low bits of a word, and the rest.
    fn split(&mut self, word: &E::Value, bits: u32) -> [E::Value; 2] {
        let rest = self.with(Op::UDiv, word, Int::pow2(bits));
        let excess = self.with(Op::Mul, &rest, -Int::pow2(bits));
        [self.on(Op::Add, word, &excess), rest]
    }

    /// A word of which only so many bits are set, extended by its sign.
    fn signed(&mut self, word: E::Value, bits: u32) -> E::Value {
        if bits == WORD.bits() {
            return word;
        }
        let sign = self.with(Op::UDiv, &word, Int::pow2(bits - 1));
        let fill = self.with(Op::Mul, &sign, -Int::pow2(bits));
        self.on(Op::Add, &word, &fill)
    }

    /// To 64 bits, or if `is_wide` to 128.
    fn extended(
        &mut self,
        Words { low, high }: Words<E::Value>,
        from: Width,
        sign: Sign,
        is_wide: bool,
    ) -> Words<E::Value> {
        if let Some(high) = high {
            return Words {
                low,
                high: Some(if sign == Signed { self.signed(high, from.bits() - 64) } else { high }),
            };
        }
        let low = if from == Width::I1 { self.number(low) } else { low };
        let low = match sign {
            _ if from.is_native() && from < WORD => self.0.apply(Op::Extend(sign), from, WORD, &[low]),
            Signed => self.signed(low, from.bits()),
            Unsigned => low,
        };
        let high = is_wide.then(|| match sign {
            Signed => {
                let top = self.with(Op::UDiv, &low, Int::pow2(63));
                self.with(Op::Mul, &top, -1)
            }
            Unsigned => self.word(0),
        });
        Words { low, high }
    }

    fn truncated(&mut self, Words { low, high }: Words<E::Value>, to: Width) -> Words<E::Value> {
        let high = high
            .filter(|_| to > WORD)
            .map(|it| if to == Width::I128 { it } else { self.split(&it, to.bits() - 64)[0].clone() });
        let low = match to {
            _ if to >= WORD => low,
            _ if to.is_native() => self.0.apply(Op::Trunc, WORD, to, &[low]),
            _ => self.split(&low, to.bits())[0].clone(),
        };
        Words {
            low: if to == Width::I1 { self.with(Op::Compare(Predicate::Ne), &low, 0) } else { low },
            high,
        }
    }

    fn sum(&mut self, terms: &[E::Value]) -> E::Value {
        terms[1..].iter().fold(terms[0].clone(), |sum, term| self.on(Op::Add, &sum, term))
    }

    /// The high word of a product. No sum of 32-bit halves here passes 64 bits.
    fn carry_of_product(&mut self, a: &E::Value, b: &E::Value) -> E::Value {
        let ([a0, a1], [b0, b1]) = (self.split(a, 32), self.split(b, 32));
        let [lows, left, right, highs] =
            [(&a0, &b0), (&a1, &b0), (&a0, &b1), (&a1, &b1)].map(|(x, y)| self.on(Op::Mul, x, y));
        let (carry, [left0, left1]) = (self.with(Op::UDiv, &lows, Int::pow2(32)), self.split(&left, 32));
        let middle = self.sum(&[carry, left0, right]);
        let carry = self.with(Op::UDiv, &middle, Int::pow2(32));
        self.sum(&[highs, left1, carry])
    }

    fn compare(&mut self, predicate: Predicate, a: &Words<E::Value>, b: &Words<E::Value>) -> E::Value {
        let Some((x, y)) = a.high.as_ref().zip(b.high.as_ref()) else {
            return self.on(Op::Compare(predicate), &a.low, &b.low);
        };
        let (outright, on_tie) = match predicate {
            Predicate::Lt(sign) => (Some(Predicate::Lt(sign)), Predicate::Lt(Unsigned)),
            Predicate::Le(sign) => (Some(Predicate::Lt(sign)), Predicate::Le(Unsigned)),
            Predicate::Gt(_) | Predicate::Ge(_) => return self.compare(predicate.swapped(), b, a),
            Predicate::Ne => (Some(predicate), predicate),
            Predicate::Eq => (None, predicate),
        };
        let both = [self.on(Op::Compare(Predicate::Eq), x, y), self.on(Op::Compare(on_tie), &a.low, &b.low)];
        let tied = self.0.apply(Op::And, Width::I1, Width::I1, &both);
        let Some(outright) = outright.map(|it| self.on(Op::Compare(it), x, y)) else { return tied };
        self.0.apply(Op::Or, Width::I1, Width::I1, &[outright, tied])
    }

    /// An operation on two operands of 64 bits, or of 128.
    fn binary(&mut self, op: Op, a: &Words<E::Value>, b: &Words<E::Value>) -> Words<E::Value> {
        let Some((x, y)) = a.high.as_ref().zip(b.high.as_ref()) else {
            return Words { low: self.on(op, &a.low, &b.low), high: None };
        };
        let keeps_first = match op {
            Op::Add | Op::Mul => {
                let low = self.on(op, &a.low, &b.low);
                let parts = if op == Op::Add {
                    let carry = self.on(Op::Compare(Predicate::Lt(Unsigned)), &low, &a.low);
                    [x.clone(), y.clone(), self.number(carry)]
                } else {
                    [self.on(op, x, &b.low), self.on(op, &a.low, y), self.carry_of_product(&a.low, &b.low)]
                };
                return Words { low, high: Some(self.sum(&parts)) };
            }
            Op::Min(sign) => Predicate::Lt(sign),
            Op::Max(sign) => Predicate::Gt(sign),
            _ => Predicate::Lt(Unsigned),
        };
        let bit = self.compare(keeps_first, a, b);
        let bit = self.number(bit);
        let [low, high] = [(&a.low, &b.low), (x, y)].map(|(first, second)| {
            let negated = self.with(Op::Mul, second, -1);
            let gap = self.on(Op::Add, first, &negated);
            let taken = self.on(Op::Mul, &gap, &bit);
            self.on(Op::Add, second, &taken)
        });
        Words { low, high: Some(high) }
    }
}

impl<E: Emitter> Emitter for Native<'_, E> {
    type Value = Words<E::Value>;

    fn constant(&mut self, width: Width, value: &Int) -> Self::Value {
        let low = if width.is_native() || width == Width::I1 {
            self.0.constant(width, value)
        } else {
            self.word(value.clone())
        };
        Words { low, high: (width > WORD).then(|| self.word(value.clone() >> 64)) }
    }

    fn input(&mut self, value: Value) -> Self::Value {
        Words { low: self.0.input(value), high: None }
    }

    fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Self::Value]) -> Self::Value {
        let is_direct = match op {
            Op::And | Op::Or => true,
            Op::Compare(_) => from.is_native(),
            _ => to.is_native() && (from.is_native() || from == Width::I1 && op == Op::Extend(Unsigned)),
        };
        if is_direct {
            let operands: Vec<E::Value> = operands.iter().map(|it| it.low.clone()).collect();
            return Words { low: self.0.apply(op, from, to, &operands), high: None };
        }
        let sign = match op {
            Op::Extend(sign) | Op::Min(sign) | Op::Max(sign) => sign,
            Op::Compare(
                Predicate::Lt(sign) | Predicate::Le(sign) | Predicate::Gt(sign) | Predicate::Ge(sign),
            ) => sign,
            _ => Unsigned,
        };
        let wide: Vec<Self::Value> =
            operands.iter().map(|it| self.extended(it.clone(), from, sign, to > WORD)).collect();
        let result = match (op, &wide[..]) {
            (Op::Compare(predicate), [a, b]) => {
                return Words { low: self.compare(predicate, a, b), high: None };
            }
            (_, [a, b]) => self.binary(op, a, b),
            _ => wide[0].clone(),
        };
        self.truncated(result, to)
    }

    fn iteration(&mut self, header: Block, width: Width) -> Self::Value {
        let low = self.0.iteration(header, WORD);
        let count = self.extended(Words { low, high: None }, WORD, Unsigned, width > WORD);
        self.truncated(count, width)
    }

    fn load(&mut self, load: &Load, offset: Self::Value) {
        self.0.load(load, offset.low);
    }

    fn require(&mut self, test: Self::Value) {
        self.0.require(test.low);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Computes with numbers. If strict, it takes only what a native guard may ask for.
    struct Calculator(bool);

    impl Emitter for Calculator {
        type Value = Int;

        fn constant(&mut self, _: Width, value: &Int) -> Int {
            value.clone()
        }

        fn apply(&mut self, op: Op, from: Width, to: Width, operands: &[Int]) -> Int {
            let on_bits = matches!(op, Op::And | Op::Or | Op::Extend(Unsigned));
            assert!(!self.0 || (from.is_native() || from == Width::I1 && on_bits) && to <= WORD);
            let (a, b) = (&operands[0], operands.last().unwrap());
            let read = |sign| [a, b].map(|it| from.read(sign, it));
            to.wrap(&match op {
                Op::Add => a + b,
                Op::Mul => a * b,
                Op::UDiv if b.is_zero() => Int::from(-1),
                Op::UDiv => Int::from(a.to_u128().unwrap() / b.to_u128().unwrap()),
                Op::Min(sign) | Op::Max(sign) => {
                    read(sign)[usize::from((read(sign)[0] < read(sign)[1]) == (op == Op::Max(sign)))].clone()
                }
                Op::And | Op::UMinSeq => a.min(b).clone(),
                Op::Or => a.max(b).clone(),
                Op::Extend(sign) => read(sign)[0].clone(),
                Op::Compare(predicate) => Int::from(u8::from(predicate.holds(from, a, b))),
                _ => a.clone(),
            })
        }

        fn input(&mut self, _: Value) -> Int {
            unreachable!()
        }

        fn iteration(&mut self, _: Block, _: Width) -> Int {
            unreachable!()
        }

        fn load(&mut self, _: &Load, _: Int) {}

        fn require(&mut self, _: Int) {}
    }

    #[test]
    fn each_operation_gives_the_same_in_words() {
        let mut random = fastrand::Rng::with_seed(1);
        let widths = [1, 5, 8, 32, 33, 63, 64, 65, 100, 128].map(Width::of);
        for _ in 0..60_000 {
            let ([from, other], sign) =
                ([(); 2].map(|()| widths[random.usize(..10)]), [Signed, Unsigned][random.usize(..2)]);
            let predicates = [
                Predicate::Eq,
                Predicate::Ne,
                Predicate::Lt(sign),
                Predicate::Le(sign),
                Predicate::Gt(sign),
                Predicate::Ge(sign),
            ];
            let (op, to, arity) = match random.u8(..9) {
                0 if other != from => (if other > from { Op::Extend(sign) } else { Op::Trunc }, other, 1),
                1 | 2 => (Op::Compare(predicates[random.usize(..6)]), Width::I1, 2),
                3 if from <= WORD => (Op::UDiv, from, 2),
                _ => (
                    [Op::Add, Op::Mul, Op::Min(sign), Op::Max(sign), Op::UMinSeq][random.usize(..5)],
                    from,
                    2,
                ),
            };
            let mut word = || u128::from([0, 1, u64::MAX, 1 << 63, random.u64(..)][random.usize(..5)]);
            let operands: Vec<Int> = (0..arity).map(|_| from.wrap(&(word() << 64 | word()).into())).collect();
            let mut native = Native(&mut Calculator(true));
            let given: Vec<_> = operands.iter().map(|it| native.constant(from, it)).collect();
            let Words { low, high } = native.apply(op, from, to, &given);
            assert_eq!(
                low + (high.unwrap_or_default() << 64),
                Calculator(false).apply(op, from, to, &operands),
                "{op:?} {from} {to} {operands:?}"
            );
        }
    }
}
