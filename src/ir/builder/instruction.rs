//! The builder's instructions.

use super::FunctionBuilder;
use crate::ir::{BinaryOp, Call, Cast, Effects, Flags, Op, Opaque, Type, UnaryOp, Value, ValueData};
use crate::{Error, Int, Predicate, Sign, Width};
use smallvec::SmallVec;

/// A second operand: a [`Value`], or an `i64` or [`Int`] that takes the width of the first.
#[derive(Clone, Debug)]
pub struct Operand(Result<Value, Int>);

impl From<Value> for Operand {
    fn from(value: Value) -> Operand {
        Operand(Ok(value))
    }
}

impl From<Int> for Operand {
    fn from(number: Int) -> Operand {
        Operand(Err(number))
    }
}

impl From<i64> for Operand {
    fn from(number: i64) -> Operand {
        Int::from(number).into()
    }
}

/// Each of these adds an instruction to the current block.
///
/// They fail if the block has ended, if widths do not agree, or if a value is another function's.
impl FunctionBuilder {
    /// The wrapping sum.
    pub fn add(&mut self, a: Value, b: impl Into<Operand>) -> Result<Value, Error> {
        self.binary(BinaryOp::Add, a, b)
    }

    /// The wrapping difference.
    pub fn sub(&mut self, a: Value, b: impl Into<Operand>) -> Result<Value, Error> {
        self.binary(BinaryOp::Sub, a, b)
    }

    /// The wrapping product.
    pub fn mul(&mut self, a: Value, b: impl Into<Operand>) -> Result<Value, Error> {
        self.binary(BinaryOp::Mul, a, b)
    }

    /// Any operation on two integers. It always has a result, as in SMT-LIB: a long shift moves
    /// every bit out, `x /u 0` is all ones, `x /s 0` is 1 for a negative `x` and else -1,
    /// `x % 0` is `x`, and `MIN /s -1` is `MIN`.
    pub fn binary(&mut self, op: BinaryOp, a: Value, b: impl Into<Operand>) -> Result<Value, Error> {
        self.binary_with(op, Flags::NONE, a, b)
    }

    /// The same, with a result that is poison where a flag is broken. What is computed from poison
    /// is poison, and a branch on it is undefined behaviour.
    ///
    /// ```
    /// use scev::ir::{BinaryOp, Flags, FunctionBuilder};
    ///
    /// let mut b = FunctionBuilder::new("f");
    /// let x = b.argument("x", scev::Width::I32);
    /// // C's `x + 1`, whose overflow is undefined.
    /// let sum = b.binary_with(BinaryOp::Add, Flags::NSW, x, 1)?;
    /// b.assume_not_poison(sum)?;
    /// assert!(b.binary_with(BinaryOp::Xor, Flags::NSW, x, 1).is_err());
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn binary_with(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        a: Value,
        b: impl Into<Operand>,
    ) -> Result<Value, Error> {
        if !op.allowed_flags().has(flags) {
            return Err(Error::InvalidFunction(format!("these flags do not apply to {op:?}")));
        }
        let (width, operands) = (self.integer(a)?, self.pair(a, b)?);
        // With such a constant, the partial operation is the same one, and more is known of it.
        let is_tame = |constant: &Int| match op {
            BinaryOp::Div(sign) | BinaryOp::Rem(sign) => {
                !constant.is_zero() && width.read(sign, constant) != Int::from(-1)
            }
            _ => *constant < Int::from(width.bits()),
        };
        let is_total =
            (op.is_shift() || op.is_division()) && !self.function.constant(operands[1]).is_some_and(is_tame);
        let value = self.push(Op::Binary(op, operands), width)?;
        self.function[value].flags = if is_total { flags | Flags::TOTAL } else { flags };
        Ok(value)
    }

    /// `a` rotated left by `amount`, modulo its width.
    pub fn rotate_left(&mut self, a: Value, amount: impl Into<Operand>) -> Result<Value, Error> {
        let (width, [a, amount]) = (self.integer(a)?, self.pair(a, amount)?);
        self.push(Op::FunnelShift { left: true, operands: [a, a, amount] }, width)
    }

    /// `a` rotated right by `amount`, modulo its width.
    pub fn rotate_right(&mut self, a: Value, amount: impl Into<Operand>) -> Result<Value, Error> {
        let (width, [a, amount]) = (self.integer(a)?, self.pair(a, amount)?);
        self.push(Op::FunnelShift { left: false, operands: [a, a, amount] }, width)
    }

    /// The high half of the full product, with the operands read by `sign`.
    pub fn multiply_high(&mut self, sign: Sign, a: Value, b: impl Into<Operand>) -> Result<Value, Error> {
        let (width, [a, b]) = (self.integer(a)?, self.pair(a, b)?);
        let double = Width::new(2 * width.bits()).ok_or(Error::TooLarge {
            what: "the width of a full product",
            limit: Width::MAX.bits().into(),
        })?;
        let (a, b) = (self.extend(sign, a, double)?, self.extend(sign, b, double)?);
        let product = self.mul(a, b)?;
        let high = self.binary(BinaryOp::Shr(Sign::Unsigned), product, i64::from(width.bits()))?;
        self.truncate(high, width)
    }

    /// An operation on one integer, with a result of its width. It always has a result.
    pub fn unary(&mut self, op: UnaryOp, a: Value) -> Result<Value, Error> {
        let width = self.integer(a)?;
        if op == UnaryOp::ByteSwap && !width.bits().is_multiple_of(16) {
            return Err(Error::InvalidFunction(format!("{width} is not an even number of bytes")));
        }
        self.push(Op::Unary(op, a), width)
    }

    /// One bit: whether the comparison holds.
    pub fn compare(&mut self, predicate: Predicate, a: Value, b: impl Into<Operand>) -> Result<Value, Error> {
        let operands = self.pair(a, b)?;
        self.push(Op::Compare(predicate, operands), Width::I1)
    }

    /// One bit: whether `Add`, `Sub` or `Mul` wraps, with the operands read by `sign`.
    pub fn overflows(
        &mut self,
        op: BinaryOp,
        sign: Sign,
        a: Value,
        b: impl Into<Operand>,
    ) -> Result<Value, Error> {
        if !matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) {
            return Err(Error::InvalidFunction(format!("{op:?} has no test for overflow")));
        }
        self.integer(a)?;
        let operands = self.pair(a, b)?;
        self.push(Op::Overflows(op, sign, operands), Width::I1)
    }

    /// `yes` if the one-bit `condition` is set, and else `no`.
    pub fn select(&mut self, condition: Value, yes: Value, no: impl Into<Operand>) -> Result<Value, Error> {
        let (condition, [yes, no]) = (self.expect(condition, Width::I1)?, self.pair(yes, no)?);
        self.push_typed(Op::Select([condition, yes, no]), self.function[yes].ty)
    }

    /// Widens with zeros if unsigned, and with the sign bit if signed. The width may stay the same.
    pub fn extend(&mut self, sign: Sign, a: Value, to: Width) -> Result<Value, Error> {
        let from = self.integer(a)?;
        if to < from {
            return Err(Error::BadCast {
                cast: if sign == Sign::Signed { "sext" } else { "zext" },
                from,
                to,
            });
        }
        self.push(Op::Cast(Cast::resize(sign, from, to), a), to)
    }

    /// Keeps the low bits. The width may stay the same.
    pub fn truncate(&mut self, a: Value, to: Width) -> Result<Value, Error> {
        let from = self.integer(a)?;
        if to > from {
            return Err(Error::BadCast { cast: "trunc", from, to });
        }
        self.push(Op::Cast(Cast::resize(Sign::Unsigned, from, to), a), to)
    }

    /// `a`, or some fixed value if that is poison.
    pub fn freeze(&mut self, a: Value) -> Result<Value, Error> {
        self.width(a)?;
        self.push_typed(Op::Freeze(a), self.function[a].ty)
    }

    /// Any value, and maybe another each time that it runs: an operation that is not modelled. It may read memory.
    pub fn unknown(&mut self, name: &str, width: Width) -> Result<Value, Error> {
        self.check_open()?;
        let (operands, effects) = (SmallVec::new(), Effects::default());
        let opaque = Opaque { opcode: "unknown", operands, effects, speculatable: false };
        let value = self.value(name, Op::Opaque(Box::new(opaque)), Type::Int(width));
        self.never_poison(value);
        self.function.append(self.current, value);
        Ok(value)
    }

    /// Something that may have any effect, and may not come back. Its result is an [`unknown`](Self::unknown).
    pub fn call(&mut self, callee: &str, arguments: &[Value]) -> Result<(), Error> {
        arguments.iter().try_for_each(|&argument| self.width(argument).map(drop))?;
        self.statement(Op::Call(Box::new(Call::unknown(Some(super::global(callee).into()), arguments))))
    }

    /// Promises that the one-bit `condition` is set whenever a run gets here.
    pub fn assume(&mut self, condition: Value) -> Result<(), Error> {
        self.statement(Op::Assume(self.expect(condition, Width::I1)?))
    }

    /// Promises that an instruction's result is never poison, which makes its flags facts in the blocks after its own.
    ///
    /// # Errors
    ///
    /// If the value is a block's parameter.
    pub fn assume_not_poison(&mut self, value: Value) -> Result<(), Error> {
        self.width(value)?;
        if let Op::Parameter(_) = self.function[value].op {
            let name = self.function.value_name(value);
            return Err(Error::InvalidFunction(format!("{name} is a block's parameter, not an instruction")));
        }
        self.never_poison(value);
        self.assume_flags(value);
        Ok(())
    }

    /// States what the flags of `value` promise as assumptions, at the end of its block. The steps have no names, so
    /// they appear in no result.
    fn assume_flags(&mut self, value: Value) {
        let data = &self.function[value];
        let (flags, ty) = (data.flags, data.ty);
        let (&Op::Binary(op, [left, right]), Some(block), Some(width)) = (&data.op, data.block, ty.width())
        else {
            return;
        };
        if !flags.promises() {
            return;
        }
        let zero = self.constant(width, 0);
        let power = self.function.constant(right).and_then(|amount| width.shift(amount)).map(Int::pow2);
        // An exact quotient leaves no remainder, and an exact shift drops no bits.
        let division = match op {
            BinaryOp::Div(sign) => Some((sign, right)),
            BinaryOp::Shr(_) => power.map(|power| (Sign::Unsigned, self.constant(width, power))),
            _ => None,
        };
        let mut append = |op, ty, flags| {
            let step = self.function.add_value(ValueData { flags, ..ValueData::new(op, ty) });
            self.function.append(block, step);
            step
        };
        // To assume any comparison of a value is to assume that it is not poison, and so that it has not wrapped.
        let sides = match division {
            Some((sign, divisor)) => [
                append(Op::Binary(BinaryOp::Rem(sign), [left, divisor]), ty, flags.within(Flags::TOTAL)),
                zero,
            ],
            None => [value, value],
        };
        let test = append(Op::Compare(Predicate::Eq, sides), Type::BOOL, Flags::NONE);
        append(Op::Assume(test), Type::Other, Flags::NONE);
    }

    fn pair(&mut self, a: Value, b: impl Into<Operand>) -> Result<[Value; 2], Error> {
        let (width, ty) = (self.width(a)?, self.function[a].ty);
        let b = b.into().0.unwrap_or_else(|number| self.typed_constant(ty, width.wrap(&number)));
        Ok([a, self.expect_type(b, ty)?])
    }

    pub(super) fn push(&mut self, op: Op, width: Width) -> Result<Value, Error> {
        self.push_typed(op, Type::Int(width))
    }

    pub(super) fn push_typed(&mut self, op: Op, ty: Type) -> Result<Value, Error> {
        self.check_open()?;
        let value = self.value("", op, ty);
        self.function.append(self.current, value);
        Ok(value)
    }

    pub(super) fn statement(&mut self, op: Op) -> Result<(), Error> {
        self.check_open()?;
        let value = self.function.add_value(ValueData::new(op, Type::Other));
        self.function.append(self.current, value);
        Ok(())
    }
}
