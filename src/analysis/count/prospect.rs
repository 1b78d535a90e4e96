//! Tells from the instructions alone that a loop will have no count, so that asking for one costs next to nothing.
//!
//! A loop has a count only if each of its exits has one or is never taken. Neither can be shown of an exit that has no
//! test, or of one whose test is decided by a value that the same block has just read from outside.
//!
//! ```c
//! for (i = 0; i < n; i++) if (a[i] == key) break;
//! ```
//!
//! A mistake here can lose a count, never make one.

use super::exits;
use crate::analysis::summary::Exit;
use crate::ir::{BinaryOp, Block, Cast, Function, LoopId, Op, Terminator, Value};
use crate::limits::fixed::analysis::MOST_TEST_PARTS;
use crate::num::{Int, Predicate, Sign, Width};

/// False only for a loop that the methods would not count.
pub(crate) fn may_have_count(function: &Function, of: LoopId) -> bool {
    !exits(function, of).iter().any(|exit| !exit.is_dead && is_hopeless(function, of, exit))
}

fn is_hopeless(function: &Function, of: LoopId, exit: &Exit) -> bool {
    let block = exit.edge.from;
    if function.cfg().loop_of(block) != Some(of) {
        return !exit.dominates_latch;
    }
    let mut test = Tested { function, of, block, parts: 0 };
    match function[block].terminator {
        Terminator::Branch { condition, .. } => {
            !states_facts(function, block) && test.can_be(condition, exit.edge.index == 0)
        }
        Terminator::Switch { value, ref cases, .. } => {
            // The default is taken unless the cases cover every value.
            let has_default = |width: Width| Int::from(cases.len()) < width.modulus();
            !states_facts(function, block)
                && test.is_free(value)
                && (exit.edge.index > 0 || function.width(value).is_some_and(has_default))
        }
        _ => true,
    }
}

fn states_facts(function: &Function, block: Block) -> bool {
    function[block].instructions.iter().any(|&value| match function[value].op {
        Op::Assume(_) | Op::Guard(_) => true,
        Op::Binary(op, [_, divisor]) => op.is_division() && function.constant(divisor).is_none(),
        _ => false,
    })
}

/// The test that ends a block of the loop.
struct Tested<'f> {
    function: &'f Function,
    of: LoopId,
    block: Block,
    parts: usize,
}

impl Tested<'_> {
    /// Whether some input gives an `i1` this value, whatever else is known.
    fn can_be(&mut self, test: Value, truth: bool) -> bool {
        self.parts += 1;
        if self.parts > MOST_TEST_PARTS {
            return false;
        }
        let is = |value: Value, bit: bool| self.function.constant(value) == Some(&bit.into());
        match self.function[test].op {
            Op::Compare(predicate, [left, right]) => {
                self.decides(left, predicate, right) || self.decides(right, predicate, left)
            }
            Op::Binary(BinaryOp::Or, [a, b]) if truth => self.can_be(a, truth) || self.can_be(b, truth),
            Op::Binary(BinaryOp::And, [a, b]) if !truth => self.can_be(a, truth) || self.can_be(b, truth),
            Op::Select([a, yes, b]) if truth && is(yes, true) => {
                self.can_be(a, truth) || self.can_be(b, truth)
            }
            Op::Select([a, b, no]) if !truth && is(no, false) => {
                self.can_be(a, truth) || self.can_be(b, truth)
            }
            Op::Cast(Cast::Truncate, wide) => self.is_free(wide),
            _ => self.is_free(test),
        }
    }

    /// Whether `side` can make its comparison with `other` come out either way.
    fn decides(&self, side: Value, predicate: Predicate, other: Value) -> bool {
        let function = self.function;
        let (source, extension) = self.unextended(side);
        let Some(width) = function.width(source).filter(|_| self.is_free(source)) else { return false };
        let Some(constant) = function.constant(other) else {
            let (other, other_extension) = self.unextended(other);
            let is_alike = extension.is_none()
                || extension == other_extension && function.width(other).is_some_and(|own| own <= width);
            return is_alike && other != source && self.is_independent(other, source);
        };
        let sign = extension.or(predicate.sign()).unwrap_or(Sign::Unsigned);
        let Some(number) = function.width(other).map(|own| own.read(sign, constant)) else { return false };
        match predicate.sign() {
            None => width.holds(sign, &number),
            Some(_) => width.least(sign) < number && number < width.greatest(sign),
        }
    }

    fn unextended(&self, value: Value) -> (Value, Option<Sign>) {
        match self.function[value].op {
            Op::Cast(Cast::Extend(sign), narrow) => (narrow, Some(sign)),
            _ => (value, None),
        }
    }

    /// Whether `value` is plainly not computed from `source`, which is free.
    fn is_independent(&self, value: Value, source: Value) -> bool {
        let (function, data) = (self.function, &self.function[value]);
        data.block != Some(self.block)
            || function.is_input(value)
            || matches!(data.op, Op::Parameter(_))
            || function.is_input(source) && data.position < function[source].position
    }

    /// Whether the value may have any bits at the test. It is set in the test's own block, so no branch has bounded it.
    fn is_free(&self, value: Value) -> bool {
        let function = self.function;
        let data = &function.cfg()[self.of];
        if function[value].block != Some(self.block) {
            return false;
        }
        if !function.is_parameter_of(value, data.header) {
            return self.is_unbounded_input(value);
        }
        // `while (p) p = p->next;` What the latch itself has read, only the latch can have tested.
        let [latch] = data.backedges[..] else { return false };
        let is_untested = matches!(function[latch.from].terminator, Terminator::Jump(_))
            && !states_facts(function, latch.from);
        is_untested
            && function
                .common_argument(value, &[latch])
                .is_some_and(|next| function[next].block == Some(latch.from) && self.is_unbounded_input(next))
    }

    fn is_unbounded_input(&self, value: Value) -> bool {
        self.function.is_input(value) && !self.function.attributes(value).restrict()
    }
}
