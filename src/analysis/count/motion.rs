//! Finds a geometric counter among a test's instructions: a parameter of the header, or a shift by a growing amount.

use super::check::Accepted;
use super::geometric::{Geometric, Motion};
use super::{Counter, Slice, TestId};
use crate::analysis::facts::Test;
use crate::analysis::values::{Parameters, Place, Site, View};
use crate::expr::Op as TermOp;
use crate::ir::{BinaryOp, Flags, Op, Value};
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Sign};

impl Counter<'_, '_> {
    fn solve_geometric(&mut self, view: View, id: TestId, counter: Geometric) -> Option<Accepted> {
        let latch = self.values.facts(view, Place::Latch(self.of));
        self.solver(latch, id.termination).geometric(&counter)
    }

    /// The test, and the facts when it is not poison.
    pub(super) fn defined_test(&mut self, view: View, id: TestId) -> Option<(Context, Cond)> {
        let (context, stay) = self.stay_test(view, id)?;
        let defined = if let Test::One(one) = &stay { &one.defined[..] } else { &[] };
        Some((self.values.prover.facts.add_all(context, defined), stay.cond()))
    }

    /// The test's only parameter, in the view where it is a variable.
    pub(super) fn geometric_counter(&mut self, id: TestId, slice: &Slice) -> Option<Accepted> {
        let ([parameter], edges) =
            (<[Value; 1]>::try_from(&slice.parameters[..]).ok()?, &self.values.cfg[self.of]);
        let motion = slice.instructions.iter().rev().find_map(|&value| self.motion(parameter, value))?;
        let view = self.values.symbolic(self.parent, self.of);
        let (variable, next) =
            (self.values.term(view, parameter)?, self.values.incoming(view, parameter, &edges.backedges)?);
        let start = self.values.incoming(self.parent, parameter, &edges.entries)?;
        let (context, stay) = self.defined_test(view, id)?;
        let cannot_wrap = Sign::BOTH.map(|sign| {
            let next = self.values.function.common_argument(parameter, &edges.backedges);
            let unwrapped =
                next.and_then(|next| self.values.unwrapped(view, next, sign, Site::at(edges.header)));
            let now = Poly::read(&self.values.prover.terms, sign, variable);
            matches!(&motion, Motion::Multiplied(ratio) if unwrapped == Some(now.scaled(ratio)))
        });
        self.solve_geometric(
            view,
            id,
            Geometric { motion, variable, start, next, cannot_wrap, stay, context },
        )
    }

    /// `base << {a,+,k}` or `base >> {a,+,k}`. Before the amount can wrap it makes the test poison.
    pub(super) fn growing_shift(&mut self, id: TestId, stay: &Test) -> Option<Accepted> {
        let (function, of, Test::One(test)) = (self.values.function, self.of.into(), stay) else {
            return None;
        };
        let mut shift = None;
        function.trace([test.source], |value, block| {
            if !self.values.cfg.contains(self.of, block) {
                return false;
            }
            if let Op::Binary(op @ (BinaryOp::Shl | BinaryOp::Shr(_)), operands @ [_, amount]) =
                function[value].op
                && function.constant(amount).is_none()
                && !function[value].flags.has(Flags::TOTAL)
            {
                shift.get_or_insert((value, op, operands));
            }
            // These pass poison on, whatever their other operands are.
            matches!(function[value].op, Op::Compare(..) | Op::Binary(..) | Op::Cast(..))
        });
        let (value, op, operands) = shift?;
        let block = function[value].block.filter(|&block| self.values.cfg.loop_of(block) == Some(self.of))?;
        let view = self.open(Parameters::Recurrences);
        let [base, amount] = operands.map(|operand| self.values.operand(view, operand, Site::at(block)));
        let (variable, (context, stay)) = (self.values.term(view, value)?, self.defined_test(view, id)?);
        let terms = &mut self.values.prover.terms;
        let (base, width) = (base.filter(|&base| terms.is_invariant(base, of))?, terms.width(variable));
        // A wide value is often shifted by a narrow counter, which cannot wrap before the shift is poison either.
        let (amount, amount_sign) = match terms.op(amount?) {
            Some(TermOp::Extend(sign)) => (terms.args(amount?)[0], sign),
            _ => (amount?, Unsigned),
        };
        let [first, step] = terms.as_recurrence(amount, of)?[..] else { return None };
        let (first, step) = (width.shift(terms.value(first)?)?, width.shift(terms.value(step)?)?);
        if !terms.width(amount).holds(amount_sign, &Int::from(width.bits() + step)) {
            return None;
        }
        let is_bit = terms.value(base).is_some_and(Int::is_one);
        let cannot_wrap = Sign::BOTH
            .map(|sign| function[value].flags.has(Flags::no_wrap(sign)) || is_bit && sign == Unsigned);
        let [start, next] = [(base, first), (variable, step)].map(|(term, amount)| match op {
            BinaryOp::Shr(sign) => terms.shift_right(sign, term, amount),
            _ => terms.scale(Int::pow2(amount), term),
        });
        let motion = if op == BinaryOp::Shl { Motion::Multiplied } else { Motion::Divided }(Int::pow2(step));
        self.solve_geometric(
            view,
            id,
            Geometric { motion, variable, start, next, cannot_wrap, stay, context },
        )
    }

    /// How `value` may be moving the parameter, if the backedge's value depends on it.
    fn motion(&self, parameter: Value, value: Value) -> Option<Motion> {
        let (function, width) = (self.values.function, self.values.function.width(parameter)?);
        let (&Op::Binary(op, [left, right]), next) = (
            &function[value].op,
            self.values.function.common_argument(parameter, &self.values.cfg[self.of].backedges)?,
        ) else {
            return None;
        };
        let mut is_step = false;
        function.trace([next], |other, block| {
            is_step |= other == value;
            other != parameter && self.values.cfg.contains(self.of, block)
        });
        let power = || width.shift(function.constant(right)?).map(Int::pow2);
        let is_one_less = |other: Value| match function[other].op {
            Op::Binary(BinaryOp::Add, [same, by]) => {
                same == parameter && function.constant(by) == Some(&width.greatest(Unsigned))
            }
            Op::Binary(BinaryOp::Sub, [same, by]) => {
                same == parameter && function.constant(by).is_some_and(Int::is_one)
            }
            _ => false,
        };
        let motion = match op {
            _ if !is_step => return None,
            BinaryOp::Div(_) => Motion::Divided(function.constant(right)?.clone()),
            BinaryOp::Shr(_) => Motion::Divided(power()?),
            BinaryOp::Mul => {
                Motion::Multiplied(function.constant(right).or(function.constant(left))?.clone())
            }
            BinaryOp::Shl => Motion::Multiplied(power()?),
            BinaryOp::Add if left == right => Motion::Multiplied(2.into()),
            BinaryOp::And
                if value == next
                    && (left == parameter && is_one_less(right)
                        || right == parameter && is_one_less(left)) =>
            {
                Motion::Cleared
            }
            _ => return None,
        };
        match &motion {
            Motion::Divided(ratio) | Motion::Multiplied(ratio)
                if *ratio <= Int::ONE || !width.holds(Unsigned, ratio) =>
            {
                None
            }
            _ => Some(motion),
        }
    }
}
