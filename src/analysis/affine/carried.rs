//! The header's parameters that have a form only within a run: rings' indices, and data from an earlier iteration.

use super::atoms::{Bound, Origin, Side};
use super::{Form, Needs, Nest, Reading, Site};
use crate::ir::{BinaryOp, Cast, Op, Value};
use crate::limits::fixed::affine::LONGEST_DELAY;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign};

/// A counter that goes up by `step` for as long as that leaves it below `limit`, and then starts again.
pub(in crate::analysis) struct Ring {
    step: Int,
    limit: Value,
    /// By which it is compared with the limit.
    pub sign: Sign,
}

impl Nest<'_> {
    fn next_value(&self, parameter: Value) -> Option<Value> {
        self.function.common_argument(parameter, &self.cfg[self.root].backedges)
    }

    /// Recognises `i = (i + 1) % n`, and `if (++i == n) i = 0` with any comparison.
    pub(in crate::analysis) fn ring(&self, parameter: Value) -> Option<Ring> {
        let function = self.function;
        let (stepped, limit, sign) = match function[self.next_value(parameter)?].op {
            Op::Binary(BinaryOp::Rem(Unsigned), [stepped, limit]) => (stepped, limit, Unsigned),
            Op::Select([test, yes, no]) => {
                let Op::Compare(predicate, [left, right]) = function[test].op else { return None };
                let (predicate, tested, limit) = match self.is_inside(left) && !self.held.contains_key(&left)
                {
                    true => (predicate, left, right),
                    false => (predicate.swapped(), right, left),
                };
                let holds_below = matches!(predicate, Predicate::Lt(_) | Predicate::Le(_) | Predicate::Ne);
                let stepped = if holds_below { yes } else { no };
                if tested != stepped && tested != parameter {
                    return None;
                }
                (stepped, limit, predicate.sign().unwrap_or(Unsigned))
            }
            _ => return None,
        };
        let Op::Binary(BinaryOp::Add, [counter, step]) = function[stepped].op else { return None };
        let step = function.width(step)?.read(Signed, function.constant(step)?);
        let is_limit_fixed = !self.is_inside(limit) || self.held.contains_key(&limit);
        (counter == parameter && step.is_positive() && is_limit_fixed).then_some(Ring { step, limit, sign })
    }

    /// The run is to end before the line `start + step * i` comes to the limit.
    ///
    /// By induction, the counter is on that line. If it is in one iteration, and the run has another, then both it and its
    /// sum with the step are below the limit. So the sum does not wrap, and is the next value.
    pub(super) fn ring_counter(&mut self, parameter: Value, sign: Sign) -> Option<Reading> {
        let ring = self.ring(parameter)?;
        if sign != ring.sign {
            return Some(Reading { is_exact: false, ..self.reading(parameter, ring.sign)? });
        }
        let header = Site::at(self.cfg[self.root].header);
        let limit = self.exact(ring.limit, sign, header).filter(|limit| self.is_fixed(&limit.form))?;
        let start = self.loaded(parameter, self.function.width(parameter)?, sign);
        let form = &start + &self.run_iteration().scaled(&ring.step);
        let needs = limit.needs | self.require((&limit.form - &form).offset(-1), header)?;
        Some(Reading { form, is_exact: true, needs })
    }

    /// Whether a parameter is what a load gave some iterations ago. LLVM makes that of `x[i - 1]` beside `x[i]`.
    fn is_delayed_load(&self, parameter: Value) -> bool {
        let (function, header) = (self.function, self.cfg[self.root].header);
        let source = |&value: &Value| match function[value].op {
            Op::Cast(Cast::Extend(_), narrow) => Some(narrow),
            _ if function.is_parameter_of(value, header) => self.next_value(value),
            _ => None,
        };
        let mut sources = std::iter::successors(Some(parameter), source).take(LONGEST_DELAY);
        sources.any(|value| matches!(function[value].op, Op::Load(..)))
    }

    /// The range and the bounds of a scanned element are the same throughout a run. So they hold of the parameter in each
    /// iteration but the first, and the guard tests that one.
    pub(super) fn delayed_element(&mut self, parameter: Value, sign: Sign) -> Option<Reading> {
        if !self.is_delayed_load(parameter) {
            return None;
        }
        let next = self.reading(self.next_value(parameter)?, sign).filter(|next| next.is_exact)?;
        let element = next.form.atoms().next().filter(|&atom| next.form == Form::from(atom))?;
        let data = &self.atoms[element];
        let (range, bounds, reach) = (data.range.clone(), data.bounds.clone(), data.reach.clone()?);
        let header = self.cfg[self.root].header;
        let start = self.loaded(parameter, self.function.width(parameter)?, sign);
        let ends =
            Side::BOTH.map(|side| Bound::whole(side, Form::number(side.of(&range).clone()), Needs::NONE));
        let mut needs = next.needs;
        for bound in bounds.iter().chain(&ends) {
            let excess = &start.scaled(&bound.divisor) - &bound.form;
            let room = if bound.side == Side::High { -&excess } else { excess };
            needs |= self.require_as_it_is(room, Site::at(header))?;
        }
        let atom = self.atoms.add(Origin::Changing(header), range);
        self.atoms[atom].bounds = bounds;
        self.atoms[atom].reach = Some(reach);
        Some(Reading { form: atom.into(), is_exact: true, needs })
    }
}
