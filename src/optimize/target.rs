//! The arithmetic that a target does by itself. Anything else becomes a call of a library, which the program may not have.

use crate::expr::{Expr, Kind, Op};
use crate::ir::{self, BinaryOp, Function};
use crate::num::{Int, Sign, Width};

/// The widest operation of each costly kind that may be added to a function.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    product: Option<Width>,
    quotient: Option<Width>,
    bit_count: Option<Width>,
}

/// Whether memory can be read anywhere in a page of 4,096 bytes, if at one place in it. That is not so with memory tagging,
/// in WebAssembly, or without an operating system.
pub(super) fn may_be_scanned(triple: &str) -> bool {
    let mut parts = triple.split('-');
    let is_system = |part: &str| {
        ["linux", "darwin", "macosx", "windows", "freebsd"].iter().any(|it| part.starts_with(it))
    };
    parts.next() == Some("x86_64") && parts.any(is_system)
}

/// The operators beyond the basic ones that are written as LLVM's own.
pub(super) fn is_instruction(op: Op) -> bool {
    matches!(op, Op::BitAnd | Op::BitOr | Op::BitXor | Op::Shl | Op::Shr(_) | Op::Select)
}

impl Target {
    /// A module without a triple is compiled for the machine at hand.
    pub(super) fn new(triple: &str, function: &Function) -> Target {
        let (product, quotient) = match triple.split('-').next().unwrap_or_default() {
            // These have the high half of a product, from which LLVM builds any wider one in line.
            "" | "x86_64" | "amd64" | "aarch64" | "aarch64_be" | "arm64" | "arm64e" | "powerpc64"
            | "powerpc64le" | "s390x" | "loongarch64" => (Some(Width::MAX), Some(Width::I64)),
            "wasm32" | "wasm64" => (Some(Width::I64), Some(Width::I64)),
            "i386" | "i486" | "i586" | "i686" => (Some(Width::I64), Some(Width::I32)),
            _ => (None, None),
        };
        let mut target = Target { product, quotient, bit_count: quotient };
        // Whatever the function's own arithmetic calls is there. A constant operand may have been turned into shifts.
        for value in function.definitions() {
            let ir::Op::Binary(op, operands) = function[value].op else { continue };
            if operands.iter().any(|&operand| function.constant(operand).is_some()) {
                continue;
            }
            match op {
                BinaryOp::Mul => target.product = target.product.max(function.width(value)),
                BinaryOp::Div(Sign::Unsigned) => target.quotient = target.quotient.max(function.width(value)),
                _ => {}
            }
        }
        target
    }

    pub(super) fn can_compute(&self, expr: &Expr) -> bool {
        let is_shift = |operand: &Expr| {
            let signed = operand.as_constant().map(|bits| operand.width().read(Sign::Signed, bits));
            signed.as_ref().map(Int::abs).and_then(|size| size.exact_log2()).is_some()
        };
        let is_power = |operand: &Expr| operand.as_constant().and_then(Int::exact_log2).is_some();
        let mut can = true;
        expr.visit(&mut |part| {
            let widest = match part.kind() {
                Kind::Apply(Op::Mul, factors) if factors.iter().filter(|it| !is_shift(it)).count() > 1 => {
                    self.product
                }
                Kind::Apply(Op::UDiv, [_, divisor]) if !is_power(divisor) => self.quotient,
                Kind::Apply(Op::BitAnd | Op::BitOr | Op::BitXor | Op::Select, _) => return,
                // A wide shift may call a library too. The others are lowered to both a quotient and products.
                Kind::Apply(op, _) if !op.is_basic() => self.quotient.min(self.product),
                Kind::AddRec(_, [_, step]) if !is_shift(step) => self.product,
                Kind::Apply(Op::Ctlz | Op::Cttz | Op::Ctpop, _) => self.bit_count,
                _ => return,
            };
            can &= Some(part.width()) <= widest;
        });
        can
    }
}
