//! What one instruction computes, when it gives poison, and when it is undefined behaviour, after the LangRef.
//!
//! Whatever is not modelled is a new variable, a cause of poison included, and undefined behaviour is stated only where
//! it is certain. So each defined run of the real instruction is a model of the formulas.

use super::formula::{BitOp, Bounds, Term, Terms};
use super::word::Word;
use crate::ir::{Address, Attributes, BinaryOp, Cast, Flags, Function, Op, Type, UnaryOp, Value};
use crate::limits::fixed::audit::BITWISE_WIDTH;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width};

/// The meaning of one execution of an instruction.
pub(super) struct Meaning {
    pub word: Option<Word>,
    /// Holds if the instruction is not undefined behaviour.
    pub safe: Term,
    /// The result comes from outside: it is an argument, an address, or that of a load or a call.
    pub is_input: bool,
}

pub(super) struct Instruction<'a> {
    pub terms: &'a mut Terms,
    pub function: &'a Function,
    pub value: Value,
    /// `None` for what is neither an integer nor a pointer.
    pub operands: &'a [Option<Word>],
    pub age: usize,
    pub vscale: Term,
}

impl Instruction<'_> {
    pub(super) fn meaning(mut self) -> Meaning {
        let (function, value) = (self.function, self.value);
        let (mut safe, attributes) = (self.safe(), function.attributes(value));
        let Some(width) = function.width(value) else { return Meaning { word: None, safe, is_input: false } };
        let computed = self.result(width);
        let word = computed.unwrap_or_else(|| self.input(width));
        let kept = self.kept(word, attributes);
        let word = self.terms.provided(word, kept);
        if attributes.noundef {
            safe = self.terms.all([safe, word.defined]);
        }
        Meaning { word: Some(self.terms.tame(word)), safe, is_input: computed.is_none() }
    }

    fn has(&self, flags: Flags) -> bool {
        self.function[self.value].flags.has(flags)
    }

    fn safe(&mut self) -> Term {
        let data = &self.function[self.value];
        let mut needs = Vec::new();
        match (&data.op, self.operands) {
            (Op::Binary(BinaryOp::Div(sign) | BinaryOp::Rem(sign), _), &[Some(a), Some(b)])
                if !self.has(Flags::TOTAL) =>
            {
                needs.extend([b.defined, self.terms.is_set(b)]);
                if *sign == Signed {
                    let least = self.terms.literal(a.width, &a.width.least(Signed));
                    let minus_one = self.terms.literal(a.width, &Int::from(-1));
                    let overflow = [a.defined, self.terms.same(a, least), self.terms.same(b, minus_one)];
                    let overflow = self.terms.all(overflow);
                    needs.push(self.terms.not(overflow));
                }
            }
            (Op::Assume(_), &[Some(test)]) => needs.extend([test.defined, self.terms.is_set(test)]),
            (Op::Guard(_) | Op::Load(..) | Op::Store(..), &[Some(first), ..]) => needs.push(first.defined),
            (Op::Call(call), words) => {
                let strict = call.operands.iter().zip(words).filter(|pair| call.noundef.contains(pair.0));
                needs.extend(strict.filter_map(|(_, word)| Some(word.as_ref()?.defined)));
            }
            _ => {}
        }
        self.terms.all(needs)
    }

    /// Any value that the attributes allow.
    fn input(&mut self, width: Width) -> Word {
        let (data, attributes) = (&self.function[self.value], self.function.attributes(self.value));
        let (size, is_object) = match &data.op {
            Op::Alloca { size } => (size.unwrap_or(0), true),
            Op::Global(global) => (global.size.filter(|_| global.nonnull).unwrap_or(0), true),
            _ => (attributes.dereferenceable, false),
        };
        let mut bounds = Bounds::of_type(width, natural_sign(data.ty));
        if data.ty.is_pointer() {
            // No object reaches the last address.
            let off_null = !self.function.may_access_null(data.ty);
            let nonnull =
                attributes.nonnull || off_null && (size > 0 || matches!(data.op, Op::Alloca { .. }));
            bounds = Bounds::new(nonnull, width.greatest(Unsigned) - Int::from(size));
        } else if let Some([(start, end)]) = attributes.ranges.first().map(Vec::as_slice) {
            let read = |sign| Bounds::new(width.read(sign, start), width.read(sign, &(end - 1)));
            bounds = [Signed, Unsigned].map(read).into_iter().find(|it| !it.is_empty()).unwrap_or(bounds);
        }
        let unit = Int::pow2(attributes.align_log2.min(width.bits()));
        let units = bounds.ends().map(|(low, high)| Bounds::new(low.div_ceil(&unit), high.div_floor(&unit)));
        let units = units.filter(|units| !units.is_empty()).unwrap_or(Bounds::new(0, 0));
        let variable = self.terms.integer(units, self.age);
        let sure = attributes.noundef || is_object || matches!(data.op, Op::Undef | Op::Freeze(_));
        let defined = if sure { Term::TRUE } else { self.terms.boolean(self.age) };
        Word::new(width, self.terms.scale(variable, unit), defined)
    }

    /// Whether the word keeps the promises of its attributes.
    fn kept(&mut self, word: Word, attributes: &Attributes) -> Term {
        let mut promises = Vec::new();
        for union in &attributes.ranges {
            let parts: Vec<Term> =
                union.iter().map(|(start, end)| self.terms.within(word, start, end)).collect();
            promises.push(self.terms.any(parts));
        }
        promises.extend(attributes.nonnull.then(|| self.terms.is_set(word)));
        if attributes.align_log2 > 0 {
            let low = Width::of(attributes.align_log2).min(word.width);
            let low = self.terms.wrap(word.bits, low, Unsigned);
            promises.push(self.terms.is_zero(low));
        }
        self.terms.all(promises)
    }

    fn result(&mut self, width: Width) -> Option<Word> {
        let words: Option<Vec<Word>> = self.operands.iter().copied().collect();
        let op = &self.function[self.value].op;
        if let Op::Call(call) = op {
            let index = call.operands.iter().position(|&operand| Some(operand) == call.returned)?;
            return self.operands[index].filter(|word| word.width == width);
        }
        let words = words?;
        let defined = self.terms.all(words.iter().map(|word| word.defined));
        Some(match (op, &words[..]) {
            (Op::Constant(value), _) => self.terms.literal(width, value),
            (Op::Poison, _) => Word::new(width, Term::ZERO, Term::FALSE),
            (Op::VScale, _) => {
                Word::reading(width, Unsigned, self.vscale, self.terms.fits(self.vscale, width, Unsigned))
            }
            (&Op::Binary(op, _), &[a, b]) if a.width == b.width => self.binary(op, a, b, defined)?,
            (&Op::Unary(op, _), &[a]) => self.unary(op, a)?,
            (&Op::Compare(predicate, _), &[a, b]) => self.comparison(predicate, a, b, defined),
            (&Op::ThreeWay(sign, _), &[a, b]) => {
                let [above, below] = [Predicate::Gt(sign), Predicate::Lt(sign)].map(|predicate| {
                    let holds = self.terms.compare(predicate, a, b);
                    self.terms.ite(holds, Term::ONE, Term::ZERO)
                });
                Word::new(width, self.terms.subtract(above, below), defined)
            }
            (&Op::Overflows(op, sign, _), &[a, b]) => {
                let exact = self.exact(op, sign, a, b);
                let fits = self.terms.fits(exact, a.width, sign);
                let overflows = self.terms.not(fits);
                self.terms.flag(overflows, defined)
            }
            (&Op::FunnelShift { left, .. }, &[high, low, amount]) => {
                let amount = width.wrap(self.terms.as_constant(amount.bits)?).mod_floor(&width.bits().into());
                let amount = amount.to_u64()? as u32;
                let down = if left { width.bits() - amount } else { amount };
                let (low, unit) = (self.terms.read(low, Unsigned), self.terms.constant(Int::pow2(down)));
                let halves =
                    [(high.bits, Int::pow2(width.bits() - down)), (self.terms.quotient(low, unit), Int::ONE)];
                Word::new(width, self.terms.sum(Int::ZERO, &halves), defined)
            }
            (Op::Select(_), &[test, a, b]) => {
                let holds = self.terms.is_set(test);
                let chosen = self.terms.choice(holds, a, b);
                self.terms.provided(chosen, test.defined)
            }
            (&Op::Cast(cast, _), &[a]) => self.cast(cast, a, width),
            (Op::Freeze(_), &[a]) => {
                let other = self.input(width);
                self.terms.choice(a.defined, a.assumed_defined(), other)
            }
            (Op::Address(address), &[base, ref indices @ ..]) => {
                self.address(address, base, indices, defined)
            }
            _ => return None,
        })
    }

    /// The true sum, difference or product.
    fn exact(&mut self, op: BinaryOp, sign: Sign, a: Word, b: Word) -> Term {
        let (x, y) = (self.terms.read(a, sign), self.terms.read(b, sign));
        self.ring(op, x, y)
    }

    fn ring(&mut self, op: BinaryOp, x: Term, y: Term) -> Term {
        match op {
            BinaryOp::Sub => self.terms.subtract(x, y),
            BinaryOp::Mul => self.terms.multiply(x, y),
            _ => self.terms.add(x, y),
        }
    }

    fn promised(&self) -> impl Iterator<Item = Sign> + use<> {
        let flags = self.function[self.value].flags;
        Sign::BOTH.into_iter().filter(move |&sign| flags.has(Flags::no_wrap(sign)))
    }

    fn clamp(&mut self, exact: Term, width: Width, sign: Sign, defined: Term) -> Word {
        let (least, most) =
            (self.terms.constant(width.least(sign)), self.terms.constant(width.greatest(sign)));
        let raised = self.terms.maximum(exact, least);
        Word::reading(width, sign, self.terms.minimum(raised, most), defined)
    }

    fn binary(&mut self, op: BinaryOp, a: Word, b: Word, defined: Term) -> Option<Word> {
        let width = a.width;
        Some(match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => {
                let word = Word::new(width, self.ring(op, a.bits, b.bits), defined);
                self.promised().fold(word, |word, sign| {
                    let exact = self.exact(op, sign, a, b);
                    self.terms.without_wrap(word, sign, exact)
                })
            }
            BinaryOp::Or if self.has(Flags::DISJOINT) => {
                // Without a common bit there is no carry, so this is a sum that wraps in neither reading.
                let common = self.terms.combine_bits(BitOp::And, a, b);
                let overlap = self.terms.is_set(common);
                let apart = self.terms.not(overlap);
                let word = Word::new(width, self.terms.add(a.bits, b.bits), self.terms.all([defined, apart]));
                Sign::BOTH.into_iter().fold(word, |word, sign| {
                    let exact = self.exact(BinaryOp::Add, sign, a, b);
                    self.terms.without_wrap(word, sign, exact)
                })
            }
            BinaryOp::And => self.terms.combine_bits(BitOp::And, a, b),
            BinaryOp::Or => self.terms.combine_bits(BitOp::Or, a, b),
            BinaryOp::Xor => self.terms.combine_bits(BitOp::Xor, a, b),
            BinaryOp::Min(sign) => self.terms.extreme(true, sign, a, b),
            BinaryOp::Max(sign) => self.terms.extreme(false, sign, a, b),
            BinaryOp::SaturatingAdd(sign) | BinaryOp::SaturatingSub(sign) => {
                let plain = if op == BinaryOp::SaturatingAdd(sign) { BinaryOp::Add } else { BinaryOp::Sub };
                let exact = self.exact(plain, sign, a, b);
                self.clamp(exact, width, sign, defined)
            }
            BinaryOp::Div(sign) | BinaryOp::Rem(sign) => self.division(op, sign, a, b, defined),
            BinaryOp::Shl | BinaryOp::Shr(_) | BinaryOp::SaturatingShl(_) => self.shift(op, a, b, defined)?,
        })
    }

    /// Where division is undefined behaviour the result is free, so the total one serves for both.
    fn division(&mut self, op: BinaryOp, sign: Sign, a: Word, b: Word, defined: Term) -> Word {
        let (x, y) = (self.terms.read(a, sign), self.terms.read(b, sign));
        let quotient = match sign {
            Unsigned => self.terms.divide_unsigned(a, b).bits,
            Signed => self.terms.divide_signed(x, y),
        };
        let whole = self.terms.multiply(quotient, y);
        let remainder = self.terms.subtract(x, whole);
        if op == BinaryOp::Rem(sign) {
            return Word::new(a.width, remainder, defined);
        }
        let exact = if self.has(Flags::EXACT) { self.terms.is_zero(remainder) } else { Term::TRUE };
        Word::new(a.width, quotient, self.terms.all([defined, exact]))
    }

    fn shift(&mut self, op: BinaryOp, a: Word, b: Word, mut defined: Term) -> Option<Word> {
        let (width, amount) = (a.width, self.terms.read(b, Unsigned));
        if width.bits() > BITWISE_WIDTH {
            self.terms.as_constant(amount)?;
        }
        let mut most = width.bits();
        if !self.has(Flags::TOTAL) {
            most -= 1;
            let short = self.terms.between(Int::ZERO, amount, most.into());
            defined = self.terms.all([defined, short]);
        }
        let power = self.terms.power_of_two(amount, most);
        let scaled = |terms: &mut Terms, sign| {
            let value = terms.read(a, sign);
            terms.multiply(value, power)
        };
        Some(match op {
            BinaryOp::Shr(sign) => {
                let value = self.terms.read(a, sign);
                let quotient = self.terms.quotient(value, power);
                if self.has(Flags::EXACT) {
                    let whole = self.terms.multiply(quotient, power);
                    let exact = self.terms.equal(whole, value);
                    defined = self.terms.all([defined, exact]);
                }
                Word::reading(width, sign, quotient, defined)
            }
            BinaryOp::SaturatingShl(sign) => {
                let exact = scaled(self.terms, sign);
                self.clamp(exact, width, sign, defined)
            }
            _ => {
                let word = Word::new(width, self.terms.multiply(a.bits, power), defined);
                self.promised().fold(word, |word, sign| {
                    let exact = scaled(self.terms, sign);
                    self.terms.without_wrap(word, sign, exact)
                })
            }
        })
    }

    fn unary(&mut self, op: UnaryOp, a: Word) -> Option<Word> {
        let (width, bits) = (a.width, a.width.bits());
        let word = match op {
            UnaryOp::Abs => {
                let value = self.terms.read(a, Signed);
                Word::reading(width, Unsigned, self.terms.magnitude(value), a.defined)
            }
            _ if bits > BITWISE_WIDTH => return None,
            UnaryOp::Ctlz => self.terms.leading_zeros(a),
            UnaryOp::Cttz => self.terms.trailing_zeros(a),
            UnaryOp::Ctpop => self.terms.weigh_fields(a, 1, |_| Int::ONE),
            UnaryOp::BitReverse => self.terms.weigh_fields(a, 1, |offset| Int::pow2(bits - 1 - offset)),
            UnaryOp::ByteSwap if !bits.is_multiple_of(8) => return None,
            UnaryOp::ByteSwap => self.terms.weigh_fields(a, 8, |offset| Int::pow2(bits - 8 - offset)),
        };
        if !self.has(Flags::EDGE_IS_POISON) {
            return Some(word);
        }
        let edge =
            self.terms.literal(width, &width.least(if op == UnaryOp::Abs { Signed } else { Unsigned }));
        let off_edge = self.terms.compare(Predicate::Ne, a, edge);
        Some(self.terms.provided(word, off_edge))
    }

    fn comparison(&mut self, predicate: Predicate, a: Word, b: Word, mut defined: Term) -> Word {
        if self.has(Flags::SAME_SIGN) {
            let [x, y] = [a, b].map(|word| self.terms.is_negative(word));
            let other = self.terms.not(y);
            let alike = self.terms.either(x, y, other);
            defined = self.terms.all([defined, alike]);
        }
        let holds = self.terms.compare(predicate, a, b);
        self.terms.flag(holds, defined)
    }

    fn cast(&mut self, cast: Cast, a: Word, width: Width) -> Word {
        let word = self.terms.extend(a, if let Cast::Extend(sign) = cast { sign } else { Unsigned }, width);
        match cast {
            Cast::Extend(_) if self.has(Flags::NNEG) => {
                let negative = self.terms.is_negative(a);
                let natural = self.terms.not(negative);
                self.terms.provided(word, natural)
            }
            Cast::Truncate => self.promised().fold(word, |word, sign| {
                let exact = self.terms.read(a, sign);
                self.terms.without_wrap(word, sign, exact)
            }),
            _ => word,
        }
    }

    /// The bounds of objects are not modelled, so an `inbounds` address that moves may be poison for no visible cause.
    fn address(&mut self, address: &Address, base: Word, indices: &[Word], defined: Term) -> Word {
        let width = base.width;
        let scales = address.scales.iter().map(|scale| {
            self.terms
                .scale(if scale.scalable { self.vscale } else { Term::ONE }, width.wrap(&scale.bytes.into()))
        });
        let scales: Vec<Term> = scales.collect();
        let resized: Vec<Word> =
            indices.iter().map(|&index| self.terms.extend(index, Signed, width)).collect();
        let bits = resized.iter().zip(&scales).fold(base.bits, |sum, (index, &scale)| {
            let offset = self.terms.multiply(index.bits, scale);
            self.terms.add(sum, offset)
        });
        let mut word = Word::new(width, bits, defined);
        if self.has(Flags::INBOUNDS) && indices.iter().any(|index| index.bits != Term::ZERO) {
            let is_inside = self.terms.boolean(self.age);
            word = self.terms.provided(word, is_inside);
        }
        for (flag, sign) in [(Flags::NUW, Unsigned), (Flags::NUSW, Signed)] {
            if !self.has(flag) {
                continue;
            }
            let (start, mut total, mut kept) = (self.terms.read(base, Unsigned), Term::ZERO, Vec::new());
            let mut position = start;
            for ((&index, &resized), &scale) in indices.iter().zip(&resized).zip(&scales) {
                let count = self.terms.read(if index.width > width { index } else { resized }, sign);
                let scale = self.terms.wrap(scale, width, sign);
                let offset = self.terms.multiply(count, scale);
                total = self.terms.add(total, offset);
                position = self.terms.add(start, total);
                kept.extend((index.width > width).then(|| self.terms.fits(count, width, sign)));
                kept.extend([offset, total].map(|term| self.terms.fits(term, width, sign)));
                kept.push(self.terms.fits(position, width, Unsigned));
            }
            let kept = self.terms.all(kept);
            word = self.terms.provided(word, kept).with_reading(Unsigned, position);
        }
        word
    }
}

/// The reading in which values of a type are usually compared, so that a variable in it needs fewest wraps.
pub(super) fn natural_sign(ty: Type) -> Sign {
    match ty {
        Type::Int(width) if width.bits() > 16 => Signed,
        _ => Unsigned,
    }
}
