//! Instructions that are no sums, as the algebra's operators: masks, shifts, signed divisions and selects.
//!
//! Such a term is worth more than the value's name where it shows that the value does not change in its loop, or is a
//! function of the iteration number. Then it has an exit value, and a count may read it.

use super::{Site, Values, View};
use crate::expr::Op as TermOp;
use crate::ir::{BinaryOp, Flags, Op, Value};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::Width;
use crate::term::{Args, Term};

/// The algebra's operator that gives the same result, unless that is poison or undefined.
pub(crate) fn operator(op: BinaryOp) -> Option<TermOp> {
    Some(match op {
        BinaryOp::Add => TermOp::Add,
        BinaryOp::Mul => TermOp::Mul,
        BinaryOp::And => TermOp::BitAnd,
        BinaryOp::Or => TermOp::BitOr,
        BinaryOp::Xor => TermOp::BitXor,
        BinaryOp::Shl => TermOp::Shl,
        BinaryOp::Shr(sign) => TermOp::Shr(sign),
        BinaryOp::Min(sign) => TermOp::Min(sign),
        BinaryOp::Max(sign) => TermOp::Max(sign),
        BinaryOp::Div(Unsigned) => TermOp::UDiv,
        BinaryOp::Div(Signed) => TermOp::SDiv,
        BinaryOp::Rem(sign) => TermOp::Rem(sign),
        _ => return None,
    })
}

impl Values<'_> {
    /// For a value that has no plainer form.
    pub(super) fn as_operator(&mut self, view: View, value: Value) -> Option<Term> {
        let data = &self.function[value];
        let block = data.block?;
        let of = self.cfg.loop_of(block)?.into();
        let width = self.function.width(value).filter(|&width| width != Width::I1)?;
        let op = match data.op {
            // The divisor of a total division may be zero, and no claim may divide by that.
            Op::Binary(op, _) if op.is_division() && data.flags.has(Flags::TOTAL) => return None,
            Op::Binary(op, _) => operator(op)?,
            Op::Select(_) if !data.ty.is_pointer() => TermOp::Select,
            _ => return None,
        };
        let mut args = Args::new();
        for &operand in data.op.operands() {
            args.push(self.operand(view, operand, Site::at(block))?);
        }
        let terms = &mut self.prover.terms;
        let last_two = &args[args.len() - 2..];
        if last_two.iter().any(|&arg| terms.width(arg) != width) {
            return None;
        }
        // The counting methods follow a changing mask or shift by its instructions, and want its name.
        let is_telling = |&arg: &Term| match view {
            View::WHOLE => terms.is_computable(arg, of),
            _ => terms.is_invariant(arg, of),
        };
        if !args.iter().all(is_telling) {
            return None;
        }
        if op == TermOp::Shl && !terms.is_invariant(args[0], of) && terms.is_invariant(args[1], of) {
            // As a product, a shifted recurrence is a recurrence.
            let one = terms.constant(width, 1);
            let power = terms.binary(TermOp::Shl, one, args[1]);
            return Some(terms.mul(args[0], power));
        }
        Some(terms.apply(op, width, &args))
    }
}
