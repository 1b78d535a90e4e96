//! Intrinsics: those that are operations of the SSA form, and what LLVM knows of the rest
//! without being told. Names here lack their `llvm.`.

use super::{Instruction, Reader};
use crate::ir::{BinaryOp, Cast, Flags, Function, Op, Type, UnaryOp, Value};
use crate::llvm::attributes::{
    Marks, NO_PROGRESS, NO_RETURN, NO_UNWIND, NO_WRITE, SPECULATABLE, WILL_RETURN,
};
use crate::num::{Int, Sign};

/// The first three parts of a dotted name.
pub(super) fn parts(name: &str) -> [&str; 3] {
    let mut parts = name.split('.');
    [(); 3].map(|()| parts.next().unwrap_or_default())
}

/// The attributes that hold whatever the declaration says.
pub(super) fn implied(name: &str, function: &Function, operands: &[Value]) -> Marks {
    const RETURNS: Marks = WILL_RETURN | NO_UNWIND;
    match parts(name) {
        ["memcpy" | "memmove" | "memset", variant, _] if variant != "element" => {
            let volatile = operands.last().and_then(|&flag| function.constant(flag));
            if volatile.is_some_and(Int::is_zero) { RETURNS | NO_PROGRESS } else { NO_UNWIND }
        }
        ["lifetime" | "invariant" | "stacksave" | "stackrestore", ..]
        | ["masked", "store" | "scatter", _] => RETURNS | NO_PROGRESS,
        ["prefetch" | "donothing", ..]
        | ["masked", "load" | "gather", _]
        | ["experimental", "noalias" | "widenable", _] => RETURNS | NO_WRITE,
        ["sideeffect", ..] => RETURNS,
        ["trap" | "ubsantrap", ..] => NO_UNWIND | NO_RETURN,
        [
            "fabs" | "sqrt" | "fma" | "fmuladd" | "floor" | "ceil" | "trunc" | "round" | "rint" | "nearbyint"
            | "copysign" | "minnum" | "maxnum" | "minimum" | "maximum" | "sin" | "cos" | "exp" | "exp2"
            | "log" | "log2" | "log10" | "pow" | "powi" | "fptosi" | "fptoui" | "objectsize" | "umin"
            | "umax" | "smin" | "smax" | "abs" | "ctlz" | "cttz" | "ctpop" | "bswap" | "bitreverse" | "fshl"
            | "fshr",
            ..,
        ]
        | ["vector", "reduce", _] => RETURNS | NO_WRITE | SPECULATABLE,
        _ => 0,
    }
}

impl Reader<'_, '_> {
    /// `None` if it is not modelled, or not at these types.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        operands: &[Value],
        ty: Option<Type>,
    ) -> Option<Instruction> {
        let type_of = |value: Value| self.function[value].ty;
        let parts = parts(name);
        let op = match (parts, operands, ty) {
            (["assume", ..], &[condition], None) => Op::Assume(condition),
            (["experimental", "guard", _], &[condition, ..], None) => Op::Guard(condition),
            (["vscale", ..], [], Some(Type::Int(_))) => Op::VScale,
            (["ptrmask", ..], &[pointer, mask], Some(ty @ Type::Pointer { width, space }))
                if type_of(pointer) == ty
                    && type_of(mask) == Type::Int(width)
                    && self.module.layout.is_integral(space) =>
            {
                Op::Binary(BinaryOp::And, [pointer, mask])
            }
            (
                ["expect" | "annotation", ..] | ["ssa", "copy", _] | ["launder" | "strip", "invariant", _],
                &[first, ..],
                Some(ty),
            ) if ty == type_of(first) && ty != Type::Other => Op::Cast(Cast::Copy, first),
            (_, &[first, ..], Some(ty)) if matches!(type_of(first), Type::Int(_)) => {
                return self.arithmetic(parts, operands, ty);
            }
            _ => return None,
        };
        Some(Instruction::new(op, ty))
    }

    /// An intrinsic whose first operand is an integer. The verifier checks the other types.
    fn arithmetic(&mut self, parts: [&str; 3], operands: &[Value], ty: Type) -> Option<Instruction> {
        let sign = if parts[0].starts_with('s') { Sign::Signed } else { Sign::Unsigned };
        let mut flags = Flags::NONE;
        let op = match (parts, operands) {
            (["umin" | "smin", ..], &[a, b]) => Op::Binary(BinaryOp::Min(sign), [a, b]),
            (["umax" | "smax", ..], &[a, b]) => Op::Binary(BinaryOp::Max(sign), [a, b]),
            (["uadd" | "sadd", "sat", _], &[a, b]) => Op::Binary(BinaryOp::SaturatingAdd(sign), [a, b]),
            (["usub" | "ssub", "sat", _], &[a, b]) => Op::Binary(BinaryOp::SaturatingSub(sign), [a, b]),
            (["ushl" | "sshl", "sat", _], &[a, b]) => Op::Binary(BinaryOp::SaturatingShl(sign), [a, b]),
            (["loop", "decrement", "reg"], &[a, b]) => Op::Binary(BinaryOp::Sub, [a, b]),
            (["ucmp" | "scmp", ..], &[a, b]) => Op::ThreeWay(sign, [a, b]),
            ([name @ ("fshl" | "fshr"), ..], &[a, b, c]) => {
                Op::FunnelShift { left: name == "fshl", operands: [a, b, c] }
            }
            (["ctpop", ..], &[a]) => Op::Unary(UnaryOp::Ctpop, a),
            (["bswap", ..], &[a]) if ty.width()?.bits().is_multiple_of(16) => Op::Unary(UnaryOp::ByteSwap, a),
            (["bitreverse", ..], &[a]) => Op::Unary(UnaryOp::BitReverse, a),
            ([name @ ("abs" | "ctlz" | "cttz"), ..], &[a, edge_is_poison]) => {
                if !self.function.constant(edge_is_poison)?.is_zero() {
                    flags = Flags::EDGE_IS_POISON;
                }
                match name {
                    "abs" => Op::Unary(UnaryOp::Abs, a),
                    "ctlz" => Op::Unary(UnaryOp::Ctlz, a),
                    _ => Op::Unary(UnaryOp::Cttz, a),
                }
            }
            ([name, "with", "overflow"], &[a, b]) if self.function[a].ty == self.function[b].ty => {
                let op = match name {
                    "uadd" | "sadd" => BinaryOp::Add,
                    "usub" | "ssub" => BinaryOp::Sub,
                    "umul" | "smul" => BinaryOp::Mul,
                    _ => return None,
                };
                self.checked.insert(self.origin, (op, sign, [a, b]));
                super::pure("with.overflow", operands)
            }
            _ => return None,
        };
        Some(Instruction { flags, ..Instruction::new(op, ty) })
    }
}
