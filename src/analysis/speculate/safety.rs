//! Whether an instruction of an arm could run at the end of an earlier block.
//!
//! The analysis answers for the values that are available there. The term of a value in the arm may rest on the arm's
//! own facts, so such a value is judged by how it is made from the others.

use crate::analysis::evolution::ScalarEvolution;
use crate::analysis::values::{Place, Site, View};
use crate::ir::{BinaryOp, Block, Cast, Op, Reached, Value};
use crate::limits::fixed::analysis::MOST_HOISTED;
use crate::logic::{Cond, Poly};
use crate::num::Int;
use crate::num::Sign::{Signed, Unsigned};

/// A value that a division cannot take.
#[derive(Clone, Copy)]
pub(super) enum Hazard {
    Zero,
    MinusOne,
    Least,
}

/// Questions about the end of `head`, before its branch.
pub(super) struct Before<'a, 'f> {
    evolution: &'a mut ScalarEvolution<'f>,
    head: Block,
    followed: u32,
}

impl<'a, 'f> Before<'a, 'f> {
    pub(super) fn new(evolution: &'a mut ScalarEvolution<'f>, head: Block) -> Before<'a, 'f> {
        Before { evolution, head, followed: 0 }
    }

    pub(super) fn surely_avoids(&mut self, value: Value, hazard: Hazard) -> bool {
        self.is_defined(value) && self.avoids(value, hazard)
    }

    /// Neither poison nor undef.
    pub(super) fn is_defined(&mut self, value: Value) -> bool {
        let function = self.evolution.values.function;
        let last = function[self.head].instructions.last();
        let reached = last.map_or(Reached::Start(self.head), |&last| Reached::After(last));
        if self.is_available(value) && self.evolution.values.poison.is_excluded(value, &reached.into()) {
            return true;
        }
        match &function[value].op {
            Op::Freeze(_) => true,
            // A promise holds only where the instruction ran.
            _ if function.attributes(value).noundef || function.creates_poison(value) => false,
            Op::Parameter(_) => false,
            op => self.may_follow() && op.operands().iter().all(|&operand| self.is_defined(operand)),
        }
    }

    /// Whether the value differs from the hazard, unless it is poison.
    fn avoids(&mut self, value: Value, hazard: Hazard) -> bool {
        let function = self.evolution.values.function;
        let Some(width) = function.width(value).filter(|_| self.may_follow()) else { return false };
        let bits = match hazard {
            Hazard::Zero => Int::ZERO,
            Hazard::MinusOne => width.greatest(Unsigned),
            Hazard::Least => -width.least(Signed),
        };
        if self.is_available(value) && self.proves_unequal(value, bits) {
            return true;
        }
        match (&function[value].op, hazard) {
            (&Op::Freeze(a), _) => self.surely_avoids(a, hazard),
            (&Op::Select([_, a, b]), _) => self.avoids(a, hazard) && self.avoids(b, hazard),
            (&Op::Binary(BinaryOp::Or | BinaryOp::Max(Unsigned), [a, b]), Hazard::Zero)
            | (&Op::Binary(BinaryOp::And | BinaryOp::Min(Unsigned), [a, b]), Hazard::MinusOne) => {
                self.avoids(b, hazard) || self.avoids(a, hazard)
            }
            (Op::Cast(Cast::Extend(_), _), Hazard::Least)
            | (Op::Cast(Cast::Extend(Unsigned), _), Hazard::MinusOne) => true,
            (&Op::Cast(Cast::Extend(_) | Cast::Copy, a), _) => self.avoids(a, hazard),
            _ => false,
        }
    }

    fn proves_unequal(&mut self, value: Value, bits: Int) -> bool {
        let values = &mut self.evolution.values;
        let Some(term) = values.operand(View::WHOLE, value, Site::at(self.head)) else { return false };
        let differs = Cond::NonZero(Poly::read(&values.prover.terms, Unsigned, term).offset(-bits));
        differs.by_ranges(&values.prover.terms).unwrap_or_else(|| {
            let context = values.facts(View::WHOLE, Place::End(self.head));
            values.prover.proves(context, &differs)
        })
    }

    fn is_available(&self, value: Value) -> bool {
        let values = &self.evolution.values;
        values.cfg.is_available(values.function, value, self.head, u32::MAX)
    }

    fn may_follow(&mut self) -> bool {
        self.followed += 1;
        self.followed <= MOST_HOISTED
    }
}
