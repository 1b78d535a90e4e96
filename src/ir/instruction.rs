//! What a value is, and what is promised of it.
//!
//! An operation gives poison if an operand is poison, unless its own entry says otherwise.

use super::{CallMemory, Value};
use crate::num::{Int, Interval, Predicate, Ranges, Sign, Width};
use smallvec::SmallVec;
use std::sync::OnceLock;
use std::{cmp::Ordering, fmt, ops, slice, sync::Arc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Int(Width),
    Pointer {
        width: Width,
        space: u32,
    },
    /// Floats, vectors, aggregates, and the absence of a result.
    Other,
}

impl Type {
    pub(crate) const BOOL: Type = Type::Int(Width::I1);

    pub(crate) fn width(self) -> Option<Width> {
        match self {
            Type::Int(width) | Type::Pointer { width, .. } => Some(width),
            Type::Other => None,
        }
    }

    pub(crate) fn is_pointer(self) -> bool {
        matches!(self, Type::Pointer { .. })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Int(width) => width.fmt(f),
            Type::Pointer { space: 0, .. } => f.write_str("ptr"),
            Type::Pointer { space, .. } => write!(f, "ptr addrspace({space})"),
            Type::Other => f.write_str("neither an integer nor a pointer"),
        }
    }
}

/// Promises about an operation, joined with `|`. Where one is broken the result is poison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u16);

impl Flags {
    /// No promise.
    pub const NONE: Flags = Flags(0);
    /// The operation does not wrap, read as unsigned.
    pub const NUW: Flags = Flags(1);
    /// The operation does not wrap, read as signed.
    pub const NSW: Flags = Flags(1 << 1);
    /// A division or right shift leaves no remainder.
    pub const EXACT: Flags = Flags(1 << 2);
    /// The operands of an `or` share no set bit.
    pub const DISJOINT: Flags = Flags(1 << 3);
    /// The operand of a `zext` is not negative.
    pub(crate) const NNEG: Flags = Flags(1 << 4);
    /// The operands of a comparison have the same sign bit.
    pub(crate) const SAME_SIGN: Flags = Flags(1 << 5);
    /// The operand of `abs` is not the least value; that of `ctlz` or `cttz` is not zero.
    pub(crate) const EDGE_IS_POISON: Flags = Flags(1 << 6);
    /// An address stays in its object. Always comes with [`Flags::NUSW`].
    pub(crate) const INBOUNDS: Flags = Flags(1 << 7);
    /// An address's signed offsets wrap neither among themselves nor the unsigned base.
    pub(crate) const NUSW: Flags = Flags(1 << 8);
    /// No promise, but the lack of one: a shift or division is defined on all operands, as in
    /// SMT-LIB. A long shift moves every bit out, `x /u 0` is all ones, `x /s 0` is 1 for a
    /// negative `x` and else -1, `x % 0` is `x`, and `MIN /s -1` is `MIN`.
    pub(crate) const TOTAL: Flags = Flags(1 << 9);

    pub(crate) fn no_wrap(sign: Sign) -> Flags {
        match sign {
            Sign::Unsigned => Flags::NUW,
            Sign::Signed => Flags::NSW,
        }
    }

    /// Whether all of `other` are set.
    pub(crate) fn has(self, other: Flags) -> bool {
        self.0 & other.0 == other.0
    }

    /// Those that are also in `allowed`.
    pub(crate) fn within(self, allowed: Flags) -> Flags {
        Flags(self.0 & allowed.0)
    }

    /// Whether any flag can make poison.
    pub(crate) fn promises(self) -> bool {
        self.0 & !Flags::TOTAL.0 != 0
    }
}

impl ops::BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

/// An operation on two integers of one width, with a result of that width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BinaryOp {
    /// The wrapping sum.
    Add,
    /// The wrapping difference.
    Sub,
    /// The wrapping product.
    Mul,
    /// The quotient, rounded towards zero.
    Div(Sign),
    /// The remainder, with the dividend's sign.
    Rem(Sign),
    /// A left shift.
    Shl,
    /// A right shift: logical if unsigned, arithmetic if signed.
    Shr(Sign),
    /// Bitwise and.
    And,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// The lesser operand.
    Min(Sign),
    /// The greater operand.
    Max(Sign),
    /// The sum, clamped to the type.
    SaturatingAdd(Sign),
    /// The difference, clamped to the type.
    SaturatingSub(Sign),
    /// A left shift, clamped to the type.
    SaturatingShl(Sign),
}

impl BinaryOp {
    /// The promises that can be made of it.
    pub(crate) fn allowed_flags(self) -> Flags {
        match self {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => Flags::NUW | Flags::NSW,
            BinaryOp::Div(_) | BinaryOp::Shr(_) => Flags::EXACT,
            BinaryOp::Or => Flags::DISJOINT,
            _ => Flags::NONE,
        }
    }

    /// Without [`Flags::TOTAL`], an amount of the width or more gives poison.
    pub(crate) fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::Shr(_) | BinaryOp::SaturatingShl(_))
    }

    /// Without [`Flags::TOTAL`], a divisor of zero or poison, and `MIN /s -1`, are undefined behaviour.
    pub(crate) fn is_division(self) -> bool {
        matches!(self, BinaryOp::Div(_) | BinaryOp::Rem(_))
    }
}

/// An operation on one integer, with a result of its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UnaryOp {
    /// The magnitude of the signed value. The least value is its own.
    Abs,
    /// The number of leading zeros.
    Ctlz,
    /// The number of trailing zeros.
    Cttz,
    /// The number of set bits.
    Ctpop,
    /// The bytes in reverse order. Their number is even.
    ByteSwap,
    /// The bits in reverse order.
    BitReverse,
}

/// A change of type. Pointer conversions are one of these three, by their widths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cast {
    /// To a strictly wider type.
    Extend(Sign),
    /// To a strictly narrower type.
    Truncate,
    /// The same bits: `ptrtoint`, `inttoptr`, `bitcast`, identity intrinsics.
    Copy,
}

impl Cast {
    pub(crate) fn resize(sign: Sign, from: Width, to: Width) -> Cast {
        match to.cmp(&from) {
            Ordering::Greater => Cast::Extend(sign),
            Ordering::Less => Cast::Truncate,
            Ordering::Equal => Cast::Copy,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    /// The function's argument at this index.
    Argument(usize),
    /// Its block's parameter at this index.
    Parameter(usize),
    /// Unsigned, below 2^w. A null pointer is the constant 0.
    Constant(Int),
    /// Any value, and maybe another at each use.
    Undef,
    Poison,
    /// The address of a global variable or function.
    Global(Arc<Global>),
    /// `ptrmask` is an `And` of a pointer and an integer.
    Binary(BinaryOp, [Value; 2]),
    Unary(UnaryOp, Value),
    Compare(Predicate, [Value; 2]),
    /// -1, 0 or 1, at the result's own width.
    ThreeWay(Sign, [Value; 2]),
    /// Whether `Add`, `Sub` or `Mul` wraps.
    Overflows(BinaryOp, Sign, [Value; 2]),
    /// The high half, the low half, and an amount taken modulo the width.
    FunnelShift {
        left: bool,
        operands: [Value; 3],
    },
    /// The condition, then the values if true and if false. The one not chosen may be poison.
    Select([Value; 3]),
    Cast(Cast, Value),
    /// The operand, or some fixed value if that is poison or undef.
    Freeze(Value),
    Address(Box<Address>),
    /// A positive constant of the machine; poison if it does not fit.
    VScale,
    /// Undefined behaviour unless the operand is true.
    Assume(Value),
    /// Leaves the function if the operand is false. Poison is undefined behaviour.
    Guard(Value),
    /// A fresh stack slot, of `size` bytes if that is a constant. Its alignment is an attribute.
    Alloca {
        size: Option<u64>,
    },
    /// An address that is poison, or null where that is not valid, is undefined behaviour.
    Load(Access, Value),
    /// The address, as for `Load`, then the stored value.
    Store(Access, [Value; 2]),
    Call(Box<Call>),
    Opaque(Box<Opaque>),
}

impl Op {
    pub(crate) fn operands(&self) -> &[Value] {
        match self {
            Op::Argument(_) | Op::Parameter(_) | Op::Constant(_) | Op::Undef | Op::Poison => &[],
            Op::Global(_) | Op::VScale | Op::Alloca { .. } => &[],
            Op::Unary(_, operand) | Op::Cast(_, operand) | Op::Load(_, operand) => slice::from_ref(operand),
            Op::Freeze(operand) | Op::Assume(operand) | Op::Guard(operand) => slice::from_ref(operand),
            Op::Binary(_, pair) | Op::Compare(_, pair) | Op::ThreeWay(_, pair) => pair,
            Op::Overflows(_, _, pair) | Op::Store(_, pair) => pair,
            Op::FunnelShift { operands, .. } | Op::Select(operands) => operands,
            Op::Address(address) => &address.operands,
            Op::Call(call) => &call.operands,
            Op::Opaque(opaque) => &opaque.operands,
        }
    }

    pub(crate) fn is_global(&self) -> bool {
        matches!(self, Op::Global(_))
    }

    pub(crate) fn effects(&self) -> Effects {
        let none = Effects::default();
        match self {
            Op::Load(access, _) => Effects { progress: access.ordered, writes: access.ordered, ..none },
            Op::Store(access, _) => {
                Effects { progress: access.ordered, writes: true, may_not_return: access.volatile, ..none }
            }
            Op::Guard(_) => Effects { may_not_return: true, ..none },
            Op::Call(call) => call.effects,
            Op::Opaque(opaque) => opaque.effects,
            _ => none,
        }
    }
}

/// What an instruction may do besides giving its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    /// It may run for ever or end the program.
    pub may_not_return: bool,
    /// It may leave the function by unwinding. For an `invoke`, that is besides taking its edge to the pad.
    pub may_unwind: bool,
    /// It may count as forward progress: input, output, or a volatile or atomic access.
    pub progress: bool,
    pub writes: bool,
}

impl Effects {
    pub(crate) const ALL: Effects =
        Effects { may_not_return: true, may_unwind: true, progress: true, writes: true };

    /// What either may do.
    pub(crate) fn or(self, other: Effects) -> Effects {
        Effects {
            may_not_return: self.may_not_return || other.may_not_return,
            may_unwind: self.may_unwind || other.may_unwind,
            progress: self.progress || other.progress,
            writes: self.writes || other.writes,
        }
    }

    /// Whether a defined run may fail to reach the next instruction.
    pub(crate) fn may_stop(self) -> bool {
        self.may_not_return || self.may_unwind
    }
}

/// `base + Σ index * scale`, added in order. Each index is sign-extended or truncated to the
/// pointer's width. A field's offset is a constant index with a scale of 1.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    /// The base, then the indices.
    pub operands: SmallVec<[Value; 3]>,
    /// One for each index.
    pub scales: SmallVec<[Scale; 2]>,
}

impl Address {
    pub(crate) fn base(&self) -> Value {
        self.operands[0]
    }

    pub(crate) fn indices(&self) -> impl Iterator<Item = (Value, Scale)> + '_ {
        self.operands[1..].iter().copied().zip(self.scales.iter().copied())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scale {
    pub bytes: u64,
    /// `bytes` is multiplied by `vscale`.
    pub scalable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Access {
    /// In bytes, if constant.
    pub size: Option<u64>,
    pub volatile: bool,
    /// Volatile or atomic.
    pub ordered: bool,
    /// The bits in memory are those of the value. That is not so for a pointer with more bits than its index.
    pub is_whole: bool,
    /// This many low bits of the address are zero. It is a [caveat](super::Caveats).
    pub align_log2: u8,
    /// An index into the function's alias classes. Accesses of two classes may be promised not to overlap.
    pub alias_class: u32,
}

impl Access {
    /// Whether a load of constant data gives the integer that is written there.
    pub(crate) fn is_plain(self) -> bool {
        self.is_whole && !self.ordered
    }
}

/// A call. Its result does not inherit poison from its operands.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    /// Such as `@next`; `None` if indirect.
    pub callee: Option<Box<str>>,
    /// The arguments, then the pointer that an indirect call goes through.
    pub operands: SmallVec<[Value; 4]>,
    /// The operands for which poison is undefined behaviour.
    pub noundef: SmallVec<[Value; 4]>,
    /// The argument that the result equals.
    pub returned: Option<Value>,
    pub effects: Effects,
    pub memory: CallMemory,
    /// Returning is undefined behaviour.
    pub no_return: bool,
    /// It has no effect and no undefined behaviour.
    pub speculatable: bool,
}

impl Call {
    /// A call that may do anything.
    pub(crate) fn unknown(callee: Option<Box<str>>, arguments: &[Value]) -> Call {
        let (operands, noundef, effects) = (arguments.into(), SmallVec::new(), Effects::ALL);
        Call {
            callee,
            operands,
            noundef,
            returned: None,
            effects,
            memory: CallMemory::unknown(),
            no_return: false,
            speculatable: false,
        }
    }
}

/// Anything else. Its result is arbitrary, and may be poison unless it is `noundef`.
#[derive(Clone, Debug)]
pub(crate) struct Opaque {
    /// Such as `fadd`.
    pub opcode: &'static str,
    pub operands: SmallVec<[Value; 3]>,
    pub effects: Effects,
    /// It has no effect and no undefined behaviour.
    pub speculatable: bool,
}

/// Promises about a value. Breaking one makes it poison, and poison is undefined behaviour
/// where the value is defined if `noundef` is set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attributes {
    /// The value is in each of these unions of wrapping, half-open, unsigned intervals.
    /// An interval with equal ends is empty.
    pub ranges: Vec<Vec<(Int, Int)>>,
    /// This many low bits are zero.
    pub align_log2: u32,
    /// This many bytes can be read at the pointer.
    pub dereferenceable: u64,
    pub nonnull: bool,
    pub noundef: bool,
    /// Of an argument: what is accessed through it, and is modified while the function runs, is accessed through no
    /// other pointer. Of a call's result: it is a new object. Breaking this is undefined behaviour.
    pub noalias: bool,
    /// Of an argument: to write through it is undefined behaviour.
    pub readonly: bool,
}

impl Attributes {
    pub(crate) const NONE: Attributes = Attributes {
        ranges: Vec::new(),
        align_log2: 0,
        dereferenceable: 0,
        nonnull: false,
        noundef: false,
        noalias: false,
        readonly: false,
    };

    /// Whether these bits keep them.
    pub(crate) fn admit(&self, bits: &Int) -> bool {
        let within = |(low, high): &(Int, Int)| {
            if low <= high { low <= bits && bits < high } else { low <= bits || bits < high }
        };
        self.ranges.iter().all(|union| union.iter().any(within))
            && bits.trailing_zeros().map_or(!self.nonnull, |zeros| zeros >= self.align_log2)
    }

    /// The bounds that its ranges give a value of this width.
    pub(crate) fn bounds(&self, width: Width) -> Ranges {
        let mut bounds = Ranges::full(width);
        for union in &self.ranges {
            let parts = union.iter().filter(|(lo, end)| lo != end);
            let parts = parts.map(|(lo, end)| {
                Ranges::modulo(width, &Interval::new(lo.clone(), lo + width.wrap(&(end - lo)) - 1))
            });
            if let Some(hull) = parts.reduce(|a, b| a.hull(&b)) {
                bounds = bounds.meet(&hull);
            }
        }
        bounds
    }

    /// Whether some bit pattern breaks them.
    pub(crate) fn restrict(&self) -> bool {
        !self.ranges.is_empty() || self.align_log2 > 0 || self.nonnull
    }
}

/// What is certain of a global. Its alignment, and that it is not null, are also the value's attributes.
#[derive(Debug, Default)]
pub(crate) struct Global {
    /// In bytes, if no other definition can replace this one.
    pub size: Option<u64>,
    /// The size of its declared type, or 0.
    pub extent: u64,
    pub align_log2: u32,
    pub nonnull: bool,
    /// It may not be stored to.
    pub is_constant: bool,
    /// Its address is fixed by something that is not modelled, as that of an alias is.
    pub is_pinned: bool,
    /// The contents, if they never change.
    pub data: Option<ConstantData>,
}

#[derive(Debug)]
pub(crate) struct ConstantData {
    /// `None` for padding, and for parts that are no integers.
    pub bytes: Vec<Option<u8>>,
    pub big_endian: bool,
    /// The offsets and sizes, in order, of the parts that are addresses and not null. It is set once they are looked up.
    pub nonnull: OnceLock<Vec<(u64, u64)>>,
}

impl ConstantData {
    /// Whether the integer at a byte offset is an address that is not null.
    pub(crate) fn is_nonnull(&self, offset: u64, width: Width) -> bool {
        let part = (offset, u64::from(width.bits() / 8));
        width.bits().is_multiple_of(8)
            && self.nonnull.get().is_some_and(|all| all.binary_search(&part).is_ok())
    }

    /// The integer at a byte offset, if it is whole bytes and all of them are known.
    pub(crate) fn read(&self, offset: u64, width: Width) -> Option<Int> {
        let size = width.bits().is_multiple_of(8).then_some(width.bits() as usize / 8)?;
        let bytes = self.bytes.get(usize::try_from(offset).ok()?..)?.get(..size)?;
        (0..size).try_fold(Int::ZERO, |high, index| {
            let byte = bytes[if self.big_endian { index } else { size - 1 - index }]?;
            Some((high << 8) | Int::from(byte))
        })
    }
}
