//! Finds a geometric counter among a test's instructions: a parameter of the header, or a shift by a growing amount.

use super::geometric::{Counter, Motion};
use super::solver::{Solved, Solver};
use super::{Place, Slice};
use crate::analysis::evolution::{Evolution, Parameters, Scope, Site, Test};
use crate::ir::{BinaryOp, Flags, Op, Value};
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Sign};

impl Evolution<'_> {
    pub(super) fn geometric(&mut self, place: Place, slice: &Slice, stay: &Test) -> Option<Solved> {
        let (scope, counter) = self.carried(place, slice).or_else(|| self.shifted(place, stay))?;
        let (entry, latch) =
            (self.entry_context(place.parent, place.of), self.latch_context(scope, place.of));
        let solved =
            Solver::new(&mut self.prover, place.of.into(), entry, latch, place.ending).geometric(&counter)?;
        let context = self.prover.facts.add_all(entry, &solved.assumptions);
        let count = self.prover.simplify(context, solved.count.term()?);
        let count = self.prover.shielded(entry, count);
        self.prover.terms.is_invariant(count, place.of.into()).then(|| Solved::at(count, solved.assumptions))
    }

    /// The test, and the facts when it is not poison.
    fn defined_test(&mut self, scope: Scope, place: Place) -> Option<(Context, Cond)> {
        let (context, stay) = self.stay_test(scope, place)?;
        let defined = if let Test::One(one) = &stay { &one.defined[..] } else { &[] };
        Some((self.prover.facts.add_all(context, defined), stay.cond()))
    }

    /// The test's only parameter, in the scope where it is a variable.
    fn carried(&mut self, place: Place, slice: &Slice) -> Option<(Scope, Counter)> {
        let ([parameter], edges) = (<[Value; 1]>::try_from(&slice.parameters[..]).ok()?, &self.cfg[place.of]);
        let motion =
            slice.instructions.iter().rev().find_map(|&value| self.motion(place, parameter, value))?;
        let scope = self.opaque(place.parent, place.of);
        let (variable, next) =
            (self.term(scope, parameter)?, self.incoming(scope, parameter, &edges.backedges)?);
        let start = self.incoming(place.parent, parameter, &edges.entries)?;
        let (context, stay) = self.defined_test(scope, place)?;
        let cannot_wrap = Sign::BOTH.map(|sign| {
            let next = self.argument(parameter, &edges.backedges);
            let ideal = next.and_then(|next| self.ideal(scope, next, sign, Site::at(edges.header)));
            let now = Poly::read(&self.prover.terms, sign, variable);
            matches!(&motion, Motion::Multiplied(ratio) if ideal == Some(now.scaled(ratio)))
        });
        Some((scope, Counter { motion, variable, start, next, cannot_wrap, stay, context }))
    }

    /// `base << {a,+,k}` or `base >> {a,+,k}`. Before the amount can wrap it makes the test poison.
    fn shifted(&mut self, place: Place, stay: &Test) -> Option<(Scope, Counter)> {
        let (function, of, Test::One(test)) = (self.function, place.of.into(), stay) else { return None };
        let mut shift = None;
        self.trace(place.of, vec![test.source], |value| {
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
        let block = function[value].block.filter(|&block| self.cfg.loop_of(block) == Some(place.of))?;
        let scope = self.open(place.parent, place.of, Parameters::Evolved);
        let [base, amount] = operands.map(|operand| self.operand(scope, operand, Site::at(block)));
        let (variable, (context, stay)) = (self.term(scope, value)?, self.defined_test(scope, place)?);
        let terms = &mut self.prover.terms;
        let (base, width) = (base.filter(|&base| terms.is_invariant(base, of))?, terms.width(variable));
        let [first, step] = terms.as_recurrence(amount?, of)?[..] else { return None };
        let (first, step) = (width.shift(terms.value(first)?)?, width.shift(terms.value(step)?)?);
        if !terms.width(amount?).holds(Unsigned, &Int::from(width.bits() + step)) {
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
        Some((scope, Counter { motion, variable, start, next, cannot_wrap, stay, context }))
    }

    /// How `value` may be moving the parameter, if the backedge's value depends on it.
    fn motion(&self, place: Place, parameter: Value, value: Value) -> Option<Motion> {
        let (function, width) = (self.function, self.function.width(parameter)?);
        let (&Op::Binary(op, [left, right]), next) =
            (&function[value].op, self.argument(parameter, &self.cfg[place.of].backedges)?)
        else {
            return None;
        };
        let mut is_step = false;
        self.trace(place.of, vec![next], |other| {
            is_step |= other == value;
            other != parameter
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
