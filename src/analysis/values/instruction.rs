//! Each instruction as a term over its operands' terms, before any rule is applied.

use super::variable::Cases;
use super::{Place, Site, Values, View};
use crate::expr::Op as TermOp;
use crate::ir::{Address, BinaryOp, Cast, Flags, Op, UnaryOp, Value};
use crate::logic::{Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Sign, Width};
use crate::term::{Args, Term, Terms};

pub(super) enum Form {
    /// The rules have nothing to add.
    Settled(Term),
    /// A sum or product. The rules fold only its recurrences, and need no facts for that.
    Sum(Term),
    Other(Term),
    /// Right, but harder to read than the value's name. It becomes the definition of that.
    Named(Term, Option<Cases>),
}

impl Values<'_> {
    pub(super) fn form(&mut self, view: View, value: Value) -> Option<Form> {
        let (function, width) = (self.function, self.function.width(value)?);
        let data = &function[value];
        let site = Site::at(data.block.unwrap_or(function.entry()));
        if let Some((arm, site)) = self.chosen(view, value) {
            return self.operand(view, arm, site).map(Form::Settled);
        }
        match &data.op {
            Op::Parameter(index) => return self.parameter(view, value, site.block, *index),
            Op::Call(call) => return self.operand(view, call.returned?, site).map(Form::Settled),
            Op::VScale => return Some(Form::Settled(self.vscale(width))),
            Op::Load(access, address) if access.is_plain() => {
                return self.constant_load(view, value, *address, site);
            }
            Op::Load(..) | Op::Opaque(_) | Op::FunnelShift { .. } => return None,
            Op::Freeze(inner) if self.poison.is_possible(*inner) => return None,
            Op::Cast(Cast::Extend(sign), narrow) => {
                return self.extension(view, *sign, *narrow, data.flags, site, width).map(Form::Other);
            }
            Op::Address(address) => return self.address(view, address, site, width),
            _ => {}
        }
        let args: Args =
            data.op.operands().iter().map(|&input| self.operand(view, input, site)).collect::<Option<_>>()?;
        let terms = &mut self.prover.terms;
        Some(match (&data.op, &args[..]) {
            (Op::Freeze(_) | Op::Cast(Cast::Copy, _), &[same]) => Form::Settled(same),
            (Op::Cast(..), &[wide]) => Form::Other(terms.cast(Unsigned, wide, width)),
            (Op::Compare(predicate, _), &[left, right]) => {
                Form::Settled(terms.compare(*predicate, left, right))
            }
            (Op::Binary(op, _), &[left, right]) => return self.binary(view, value, *op, left, right),
            (Op::Select(_), &[test, yes, no]) => self.select(test, yes, no),
            (Op::Unary(UnaryOp::Abs, _), &[x]) => Form::Other(terms.magnitude(x)),
            (Op::Unary(UnaryOp::Ctlz, _), _) => Form::Settled(terms.apply(TermOp::Ctlz, width, &args)),
            (Op::Unary(UnaryOp::Cttz, _), _) => Form::Settled(terms.apply(TermOp::Cttz, width, &args)),
            (Op::Unary(UnaryOp::Ctpop, _), _) => Form::Settled(terms.apply(TermOp::Ctpop, width, &args)),
            (Op::ThreeWay(sign, _), &[left, right]) => {
                let [above, below] = [Predicate::Gt(*sign), Predicate::Lt(*sign)].map(|predicate| {
                    let test = terms.compare(predicate, left, right);
                    terms.cast(Unsigned, test, width)
                });
                Form::Named(terms.sub(above, below), None)
            }
            (Op::Overflows(op, sign, _), &[left, right]) => {
                let exact = exact_result(terms, *op, *sign, left, right)?;
                let narrow = terms.cast(*sign, exact, terms.width(left));
                let again = terms.cast(*sign, narrow, terms.width(exact));
                Form::Named(terms.compare(Predicate::Ne, exact, again), None)
            }
            _ => return None,
        })
    }

    fn binary(&mut self, view: View, value: Value, op: BinaryOp, left: Term, right: Term) -> Option<Form> {
        let (flags, terms) = (self.function[value].flags, &mut self.prover.terms);
        let width = terms.width(left);
        let amount = terms.value(right).and_then(|amount| width.shift(amount));
        let power = amount.map(Int::pow2);
        Some(match op {
            _ if terms.width(right) != width => return None,
            BinaryOp::Add => Form::Sum(terms.add(left, right)),
            BinaryOp::Or if flags.has(Flags::DISJOINT) => Form::Sum(terms.add(left, right)),
            BinaryOp::Sub => Form::Sum(terms.sub(left, right)),
            BinaryOp::Mul => Form::Sum(terms.mul(left, right)),
            BinaryOp::Shl => Form::Sum(terms.scale(power?, left)),
            BinaryOp::Shr(Unsigned) => Form::Other(terms.divide(left, power?)),
            BinaryOp::Min(sign) => Form::Other(terms.binary(TermOp::Min(sign), left, right)),
            BinaryOp::Max(sign) => Form::Other(terms.binary(TermOp::Max(sign), left, right)),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
                Form::Other(super::bitwise::term(terms, op, left, right)?)
            }
            BinaryOp::SaturatingAdd(Unsigned) => {
                let (moving, step) = if terms.last_loop(left) < terms.last_loop(right) {
                    (right, left)
                } else {
                    (left, right)
                };
                let room = terms.linear(width, Int::from(-1), &[(Int::from(-1), step)]);
                let kept = terms.binary(TermOp::Min(Unsigned), moving, room);
                Form::Other(terms.add(kept, step))
            }
            BinaryOp::SaturatingSub(Unsigned) => {
                let taken = terms.binary(TermOp::Min(Unsigned), left, right);
                Form::Other(terms.sub(left, taken))
            }
            BinaryOp::SaturatingAdd(Signed) | BinaryOp::SaturatingSub(Signed) => {
                let exact = exact_result(terms, op, Signed, left, right)?;
                let [least, greatest] = [width.least(Signed), width.greatest(Signed)]
                    .map(|end| terms.constant(terms.width(exact), end));
                let raised = terms.binary(TermOp::Max(Signed), exact, least);
                let clamped = terms.binary(TermOp::Min(Signed), raised, greatest);
                Form::Named(terms.cast(Signed, clamped, width), None)
            }
            // No claim may divide by zero.
            _ if op.is_division() && flags.has(Flags::TOTAL) && terms.range(Unsigned, right).lo.is_zero() => {
                return None;
            }
            BinaryOp::Div(Unsigned) => Form::Other(terms.udiv(left, right)),
            BinaryOp::Rem(Unsigned) => Form::Other(terms.remainder(left, right)),
            BinaryOp::Shr(Signed) => self.arithmetic_shift(view, value, left, amount?),
            BinaryOp::Div(Signed) | BinaryOp::Rem(Signed) => {
                self.signed_division(view, value, op, left, right)?
            }
            _ => return None,
        })
    }

    fn is_natural(&mut self, view: View, user: Value, term: Term) -> bool {
        let natural = Cond::AtLeastZero(Poly::read(&self.prover.terms, Signed, term));
        natural.by_ranges(&self.prover.terms).unwrap_or_else(|| {
            let context = self.function[user].block.map(|block| self.facts(view, Place::Start(block)));
            self.prover.proves(context.unwrap_or_default(), &natural)
        })
    }

    fn arithmetic_shift(&mut self, view: View, value: Value, term: Term, amount: u32) -> Form {
        let width = self.prover.terms.width(term);
        if let Some(narrow) = super::bitwise::high_part(&mut self.prover.terms, term, amount) {
            return Form::Other(self.prover.terms.cast(Signed, narrow, width));
        }
        if self.is_natural(view, value, term) {
            return Form::Other(self.prover.terms.divide(term, Int::pow2(amount)));
        }
        Form::Named(self.prover.terms.shift_right(Signed, term, amount), None)
    }

    fn signed_division(
        &mut self,
        view: View,
        value: Value,
        op: BinaryOp,
        left: Term,
        right: Term,
    ) -> Option<Form> {
        let apply = |terms: &mut Terms, left, right| match op {
            BinaryOp::Div(_) => terms.udiv(left, right),
            _ => terms.remainder(left, right),
        };
        if !self.is_natural(view, value, right) {
            // The term is long, and is worth having only where it shows that the value does not change in its loop.
            let (data, terms) = (&self.function[value], &mut self.prover.terms);
            let of = self.cfg.loop_of(data.block?).filter(|_| !data.flags.has(Flags::TOTAL))?;
            if ![left, right].iter().all(|&side| terms.is_invariant(side, of.into())) {
                return None;
            }
            let (zero, [a, b]) =
                (terms.constant(terms.width(left), 0), [left, right].map(|side| terms.magnitude(side)));
            let [above, below] = [left, right].map(|side| terms.compare(Predicate::Lt(Signed), side, zero));
            let is_negative = if matches!(op, BinaryOp::Div(_)) { terms.add(above, below) } else { above };
            let plain = apply(terms, a, b);
            let mirrored = terms.scale(-1, plain);
            return Some(self.by_cases(is_negative, mirrored, plain));
        }
        if self.is_natural(view, value, left) {
            return Some(Form::Other(apply(&mut self.prover.terms, left, right)));
        }
        let terms = &mut self.prover.terms;
        let (zero, negated) = (terms.constant(terms.width(left), 0), terms.scale(-1, left));
        let (plain, mirrored) = (apply(terms, left, right), apply(terms, negated, right));
        let (is_negative, mirrored) =
            (terms.compare(Predicate::Lt(Signed), left, zero), terms.scale(-1, mirrored));
        Some(self.by_cases(is_negative, mirrored, plain))
    }

    fn address(&mut self, view: View, address: &Address, site: Site, width: Width) -> Option<Form> {
        let (mut parts, mut extends) = (vec![(Int::ONE, self.operand(view, address.base(), site)?)], false);
        for (index, scale) in address.indices() {
            let own = self.function.width(index)?;
            extends |= own != width && self.function.constant(index).is_none();
            let term = if own < width {
                self.extension(view, Signed, index, Flags::NONE, site, width)
            } else {
                self.operand(view, index, site)
            };
            let mut term = self.prover.terms.cast(Signed, term?, width);
            if scale.scalable {
                let vscale = self.vscale(width);
                term = self.prover.terms.mul(vscale, term);
            }
            parts.push((scale.bytes.into(), term));
        }
        let term = self.prover.terms.linear(width, Int::ZERO, &parts);
        Some(if extends { Form::Other(term) } else { Form::Sum(term) })
    }

    /// A load from a fixed place in constant data.
    fn constant_load(&mut self, view: View, value: Value, address: Value, site: Site) -> Option<Form> {
        let (object, width) = (self.function.object(address)?, self.function.width(value)?);
        let Op::Global(global) = &self.function[object].op else { return None };
        let data = global.data.as_ref()?;
        let (address, start) = (self.operand(view, address, site)?, self.operand(view, object, site)?);
        let terms = &mut self.prover.terms;
        let offset = (terms.width(address) == terms.width(start)).then(|| terms.sub(address, start))?;
        let offset = terms.value(offset)?.to_u64()?;
        if let Some(known) = data.read(offset, width) {
            return Some(Form::Settled(terms.constant(width, known)));
        }
        // Of another symbol's address it is known only that it is not null, which decides a test when the loop is run.
        let name = (self[view].is_displaced && data.is_nonnull(offset, width))
            .then(|| self.variable(view, value))??;
        let one = self.prover.terms.constant(width, 1);
        Some(Form::Settled(self.prover.terms.binary(TermOp::Max(Unsigned), name, one)))
    }
}

/// A sum, difference or product in a type that holds it.
fn exact_result(terms: &mut Terms, op: BinaryOp, sign: Sign, left: Term, right: Term) -> Option<Term> {
    let wide = Width::new(2 * terms.width(left).bits())?;
    let [left, right] = [left, right].map(|side| terms.cast(sign, side, wide));
    Some(match op {
        BinaryOp::Mul => terms.mul(left, right),
        BinaryOp::Add | BinaryOp::SaturatingAdd(_) => terms.add(left, right),
        _ => terms.sub(left, right),
    })
}
