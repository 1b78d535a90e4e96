//! Values that are known by name, and what is known of them nonetheless.
//!
//! What is declared of a variable holds wherever it is available, and can always be met: it is either a definition or a
//! range that is not empty. So a variable that is poison can be taken to meet it too.

use super::{Site, Values, View};
use crate::ir::{BinaryOp, Flags, Op, Value};
use crate::logic::{Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Ranges, Width};
use crate::term::{Head, Leaf, LoopKey, Term, VariableInfo, VariableKey};

pub(crate) const VSCALE: VariableKey = VariableKey::new(u32::MAX - 1);

/// A condition, and the terms that a value equals if it holds and if it does not.
pub(super) type Cases = Box<(Cond, [Term; 2])>;

impl Values<'_> {
    /// The value as a variable, with what its attributes say.
    pub(crate) fn variable(&mut self, view: View, value: Value) -> Option<Term> {
        let (data, width) = (&self.function[value], self.function.width(value)?);
        if self.function.value_name(value).is_empty() {
            return None;
        }
        let mut view = self.owner(view, data.block);
        if !self[view].is_displaced {
            view = View::WHOLE;
        }
        if let Some(&known) = self[view].names.get(&value) {
            return Some(known);
        }
        self.copies += u32::from(view != View::WHOLE);
        let key = VariableKey {
            index: value.index() as u32,
            copy: if view == View::WHOLE { 0 } else { self.copies },
        };
        let attributes = self.function.attributes(value);
        let info = VariableInfo {
            home: data.block.and_then(|block| self.cfg.loop_of(block)).map(LoopKey::from),
            may_be_poison: self.poison.is_possible(value),
            zeros: attributes.align_log2,
        };
        let terms = &mut self.prover.terms;
        let variable = terms.variable(key, width, || info);
        if attributes.nonnull {
            terms.restrict(variable, &Ranges::modulo(width, &Interval::new(1, width.greatest(Unsigned))), 0);
        }
        if !attributes.ranges.is_empty() {
            terms.restrict(variable, &attributes.bounds(width), 0);
        }
        self[view].names.insert(value, variable);
        Some(variable)
    }

    /// The value that a variable of the whole function's view stands for.
    pub(crate) fn value_of(&self, variable: Term) -> Option<Value> {
        match self.prover.terms.head(variable) {
            Head::Variable(key) if key.copy == 0 => self.function.value_at(key.index as usize),
            _ => None,
        }
    }

    /// Notes that invariants rest on a choice of bits for these variables, where they are poison.
    pub(crate) fn relate(&mut self, variables: impl IntoIterator<Item = Term>) {
        self.related.extend(variables);
    }

    /// Whether more than its range is taken for granted of a variable: a definition, or a loop's invariant.
    pub(crate) fn is_constrained(&self, variable: Term) -> bool {
        self.prover.facts.has_attached(Leaf::Variable(variable)) || self.related.contains(&variable)
    }

    pub(crate) fn vscale(&mut self, width: Width) -> Term {
        let terms = &mut self.prover.terms;
        let variable = terms.variable(VSCALE, width, VariableInfo::default);
        let (least, greatest) = self.function.vscale_range.unwrap_or((1, None));
        let greatest = greatest.map(Int::from).into_iter().fold(width.greatest(Unsigned), Ord::min);
        terms.restrict(
            variable,
            &Ranges::modulo(width, &Interval::new(Int::from(least).min(greatest.clone()), greatest)),
            0,
        );
        variable
    }

    /// The value as a variable. The whole function's view also records what it equals, or bounds from its operands.
    pub(super) fn described(
        &mut self,
        view: View,
        value: Value,
        equals: Option<(Term, Option<Cases>)>,
    ) -> Option<Term> {
        let variable = self.variable(view, value)?;
        if view != View::WHOLE || self.function.attributes(value).restrict() {
            return Some(variable);
        }
        let Some((term, cases)) = equals else {
            if let Some((ranges, zeros)) = self.bounds(value) {
                self.prover.terms.restrict(variable, &ranges, zeros);
            }
            return Some(variable);
        };
        let terms = &mut self.prover.terms;
        let arms = cases.as_ref().map_or([term; 2], |cases| cases.1);
        let zeros = terms.zeros(arms[0]).min(terms.zeros(arms[1]));
        terms.restrict(variable, &terms.ranges(arms[0]).hull(&terms.ranges(arms[1])), zeros);
        let terms = &self.prover.terms;
        let is =
            |term| Cond::equal(&Poly::read(terms, Unsigned, variable), &Poly::read(terms, Unsigned, term));
        let definition = match cases {
            Some(cases) => Cond::Any(vec![
                Cond::All(vec![cases.0.negated(), is(arms[1])]),
                Cond::All(vec![cases.0, is(arms[0])]),
            ]),
            // The provers would not look far into a term that was named for its size.
            None if self.is_too_large(term) => return Some(variable),
            None => is(term),
        };
        self.prover.define(variable, term, definition);
        Some(variable)
    }

    /// The ranges and the low zero bits of a value that has no term, from those of its operands.
    fn bounds(&mut self, value: Value) -> Option<(Ranges, u32)> {
        let (data, width) = (&self.function[value], self.function.width(value)?);
        let site = Site::at(data.block?);
        let inputs = self.inputs(value).into_iter().map(|input| self.operand(View::WHOLE, input, site));
        let inputs: Vec<Term> = inputs.collect::<Option<_>>()?;
        let terms = &self.prover.terms;
        if let Op::Parameter(_) = data.op {
            let each = inputs.iter().take(self.cfg.predecessors(site.block).len());
            return each
                .map(|&input| (terms.ranges(input), terms.zeros(input)))
                .reduce(|a, b| (a.0.hull(&b.0), a.1.min(b.1)));
        }
        let (&Op::Binary(op, _), &[left, right]) = (&data.op, &inputs[..]) else { return None };
        let [a, b] = [left, right].map(|side| terms.range(Unsigned, side));
        let ones = Int::pow2(a.hi.bit_len().max(b.hi.bit_len())) - 1;
        let [fewer, more] = [Ord::min, Ord::max].map(|pick| pick(terms.zeros(left), terms.zeros(right)));
        let shift = |amount: &Int| width.shift(amount).unwrap_or(width.bits());
        let (interval, zeros) = match op {
            BinaryOp::And => (Interval::new(0, a.hi.min(b.hi)), more),
            BinaryOp::Or => (Interval::new(a.lo.max(b.lo), ones), fewer),
            BinaryOp::Xor => (Interval::new(0, ones), fewer),
            BinaryOp::Shr(Unsigned) => (Interval::new(a.lo >> shift(&b.hi), a.hi >> shift(&b.lo)), 0),
            BinaryOp::Shr(Signed) | BinaryOp::Rem(Signed) => {
                (terms.range(Signed, left).hull(&Interval::new(0, 0)), 0)
            }
            BinaryOp::Shl => {
                let zeros = terms.zeros(left).saturating_add(shift(&b.lo));
                let most = shift(&b.hi).min(width.bits() - u32::from(!data.flags.has(Flags::TOTAL)));
                (Interval::new(a.lo << shift(&b.lo).min(most), a.hi << most), zeros)
            }
            _ => return None,
        };
        Some((Ranges::modulo(width, &interval), zeros))
    }
}
