//! The form of each kind of instruction.

use super::atoms::{Bound, Side, fits};
use super::{Form, Held, Needs, Nest, Reading, Site};
use crate::ir::{Address, BinaryOp, Block, Cast, Flags, Op, UnaryOp, Value};
use crate::limits::fixed::affine::{MOST_ARMS, MOST_TERMS};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign, Width};

impl Nest<'_> {
    /// The value's form, with its leaves read by `sign`. There is none for a type that is no integer of a usual size.
    pub(in crate::analysis) fn reading(&mut self, value: Value, sign: Sign) -> Option<Reading> {
        let width = self.function.width(value).filter(|&width| width <= Width::I128)?;
        if let Some(bits) = self.function.constant(value) {
            return Some(Reading::exact(Form::number(width.read(sign, bits))));
        }
        if let Some(known) = self.readings.get(&(value, sign)) {
            return Some(known.clone());
        }
        let (derived, is_final) =
            if self.may_go_on() { self.nested(|nest| nest.derive(value, width, sign)) } else { (None, true) };
        let mut reading = derived.unwrap_or_else(|| Reading::exact(self.opaque(value, width, sign)));
        reading.is_exact = reading.is_exact || fits(&self.range(&reading.form), width, sign);
        let is_tested = !reading.is_exact && self.facts.narrowed(value).is_some();
        if is_tested || reading.form.terms.len() > MOST_TERMS {
            reading = Reading::exact(self.opaque(value, width, sign));
        }
        if is_final {
            self.readings.insert((value, sign), reading.clone());
        }
        Some(reading)
    }

    /// The value as a true integer at a site. If its form may wrap there, the guard is asked to rule that out.
    pub(in crate::analysis) fn exact(&mut self, value: Value, sign: Sign, site: Site) -> Option<Reading> {
        let width = self.function.width(value)?;
        let reading = self.reading(value, sign)?;
        if reading.is_exact {
            return Some(reading);
        }
        if !self.is_inside(value) {
            return Some(Reading::exact(self.opaque(value, width, sign)));
        }
        if self.is_fixed(&reading.form) {
            let form = self.wrapped(reading.form, width, sign);
            return Some(Reading { form, is_exact: true, needs: reading.needs });
        }
        Some(match self.require_fit(&reading.form, width, sign, site) {
            Some(needs) => Reading { form: reading.form, is_exact: true, needs: reading.needs | needs },
            None => Reading::exact(self.opaque(value, width, sign)),
        })
    }

    /// An operand as a true integer, where its user is. A narrow one is mostly meant to wrap, so it gets no guard.
    fn operand(&mut self, operand: Value, sign: Sign, user: Value) -> Option<Reading> {
        let site = Site::at(self.place(user));
        let is_narrow = self.function.width(operand)? < Width::I32;
        self.exact(operand, sign, if is_narrow { site.without_guard() } else { site })
    }

    /// The block of the nest in which a value is first at hand.
    pub(super) fn place(&self, value: Value) -> Block {
        let block = self.function[value].block.filter(|_| self.is_inside(value));
        block.unwrap_or(self.cfg[self.root].header)
    }

    /// An operand of wrapping arithmetic. A constant counts by its sign, so that adding all ones takes one away.
    pub(super) fn summand(&mut self, value: Value, sign: Sign) -> Option<Reading> {
        if self.function.constant(value).is_none() {
            return self.reading(value, sign);
        }
        let mut reading = self.reading(value, Signed)?;
        reading.is_exact = sign == Signed || !reading.form.constant.is_negative();
        Some(reading)
    }

    fn derive(&mut self, value: Value, width: Width, sign: Sign) -> Option<Reading> {
        match self.held.get(&value) {
            Some(&Held::Loaded(name)) => {
                return Some(Reading {
                    form: self.loaded(name, width, sign),
                    is_exact: true,
                    needs: Needs::CELL,
                });
            }
            Some(&Held::Known(known)) => {
                let reading = self.reading(known, sign)?;
                return Some(Reading { needs: reading.needs | Needs::CELL, ..reading });
            }
            Some(&Held::Counter(name, step)) => {
                let form = &self.loaded(name, width, sign) + &self.run_iteration().scaled(&step.into());
                return Some(Reading { form, is_exact: false, needs: Needs::CELL });
            }
            None => {}
        }
        let data = &self.function[value];
        let keeps_sign = data.flags.has(Flags::no_wrap(sign));
        match &data.op {
            &Op::Binary(op, operands) => self.binary(value, op, operands, width, sign),
            &Op::Cast(Cast::Extend(by), narrow) => self.extension(value, narrow, by, sign),
            &Op::Cast(Cast::Copy, same) => self.reading(same, sign),
            &Op::Cast(Cast::Truncate, wide) => {
                let reading = self.reading(wide, sign)?;
                Some(Reading { is_exact: reading.is_exact && keeps_sign, ..reading })
            }
            Op::Address(address) => {
                let base = self.reading(address.base(), sign)?;
                let offset = self.offset(value, address, sign)?;
                Some(base.plus(&offset))
            }
            Op::Load(..) => self.element(value, sign),
            &Op::Unary(UnaryOp::Abs, operand) if self.is_inside(value) => {
                let operand = self.operand(operand, Signed, value)?;
                let form = self.any_of(self.place(value), vec![-&operand.form, operand.form])?;
                let atom = form.atoms().next()?;
                self.atoms[atom].range.lo = Int::ZERO;
                Some(Reading { form, is_exact: sign == Unsigned, needs: operand.needs })
            }
            &Op::Select([_, yes, no]) if self.is_inside(value) => self.choice(value, &[yes, no], sign),
            &Op::Parameter(index) if self.is_inside(value) => {
                let block = data.block?;
                if let Some(of) = self.cfg.loop_headed_by(block) {
                    return self.header_parameter(value, of, sign);
                }
                let arms = self.arms(block, index)?;
                self.choice(value, &arms, sign)
            }
            _ => None,
        }
    }

    /// What comes into a parameter of a merge.
    pub(super) fn arms(&self, block: Block, index: usize) -> Option<Vec<Value>> {
        let edges = self.cfg.predecessors(block);
        if edges.len() > MOST_ARMS {
            return None;
        }
        let live = edges.iter().filter(|&&edge| !self.is_bypassed(edge));
        Some(live.map(|&edge| self.function.edge(edge).arguments[index]).collect())
    }

    fn choice(&mut self, value: Value, arms: &[Value], sign: Sign) -> Option<Reading> {
        let arms = arms.iter().map(|&arm| self.reading(arm, sign)).collect::<Option<Vec<Reading>>>()?;
        self.one_of(arms, self.place(value))
    }

    /// The terms that all the arms have, and a new atom for the rest.
    pub(super) fn one_of(&mut self, arms: Vec<Reading>, block: Block) -> Option<Reading> {
        let mut common = arms.first()?.form.clone();
        let needs = arms.iter().fold(Needs::NONE, |all, arm| all | arm.needs);
        let is_exact = arms.iter().all(|arm| arm.is_exact);
        if arms.iter().all(|arm| arm.form == common) {
            return Some(Reading { form: common, is_exact, needs });
        }
        common.constant = Int::ZERO;
        common
            .terms
            .retain(|(monomial, factor)| arms.iter().all(|arm| arm.form.factor(monomial) == Some(factor)));
        let rest = self.any_of(block, arms.iter().map(|arm| &arm.form - &common).collect())?;
        Some(Reading { form: &common + &rest, is_exact, needs })
    }

    fn extension(&mut self, value: Value, narrow: Value, by: Sign, sign: Sign) -> Option<Reading> {
        if self.function[value].flags.has(Flags::NNEG) && !self.reading(narrow, Unsigned)?.is_exact {
            let signed = self.reading(narrow, Signed)?;
            if signed.is_exact {
                return Some(signed);
            }
        }
        let reading = self.operand(narrow, by, value)?;
        Some(Reading { is_exact: by == Unsigned || sign == Signed, ..reading })
    }

    /// What an address adds to its base. It is exact if the sum is, given an exact base.
    pub(super) fn offset(&mut self, value: Value, address: &Address, sign: Sign) -> Option<Reading> {
        let width = self.function.width(value)?;
        let flags = self.function[value].flags;
        let index_sign = if flags.has(Flags::NUSW) && !flags.has(Flags::NUW) { Signed } else { Unsigned };
        let is_promised = flags.has(Flags::NUSW) || flags.has(Flags::NUW);
        let mut offset =
            Reading { is_exact: is_promised && sign == Unsigned, ..Reading::exact(Form::number(0)) };
        for (index, scale) in address.indices() {
            if scale.scalable || !width.holds(Signed, &scale.bytes.into()) {
                return None;
            }
            let own_width = self.function.width(index)?;
            let mut part = if own_width < width {
                // An index that is negative is extended to a huge one, of which `nuw` speaks.
                let part = self.operand(index, Signed, value)?;
                Reading { is_exact: flags.has(Flags::NUSW), ..part }
            } else {
                let part = self.summand(index, index_sign)?;
                Reading { is_exact: part.is_exact && own_width == width, ..part }
            };
            part.form = part.form.scaled(&scale.bytes.into());
            offset = offset.plus(&part);
        }
        Some(offset)
    }

    fn binary(
        &mut self,
        value: Value,
        op: BinaryOp,
        [left, right]: [Value; 2],
        width: Width,
        sign: Sign,
    ) -> Option<Reading> {
        let flags = self.function[value].flags;
        let constant = self.function.constant(right);
        let mut keeps_sign = flags.has(Flags::no_wrap(sign));
        let reading = match op {
            BinaryOp::Add => self.summand(left, sign)?.plus(&self.summand(right, sign)?),
            BinaryOp::Or if flags.has(Flags::DISJOINT) => {
                keeps_sign = true;
                self.reading(left, sign)?.plus(&self.reading(right, sign)?)
            }
            BinaryOp::Sub => self.summand(left, sign)?.plus(&self.summand(right, sign)?.negated()),
            BinaryOp::Xor if constant == Some(&width.greatest(Unsigned)) => {
                keeps_sign = true;
                self.reading(right, sign)?.plus(&self.reading(left, sign)?.negated())
            }
            BinaryOp::Mul => {
                let (a, b) = (self.summand(left, sign)?, self.summand(right, sign)?);
                Reading {
                    form: a.form.times(&b.form)?,
                    is_exact: a.is_exact && b.is_exact,
                    needs: a.needs | b.needs,
                }
            }
            BinaryOp::Shl => {
                let scale = Int::pow2(width.shift(constant?)?);
                let reading = self.reading(left, sign)?;
                Reading { form: reading.form.scaled(&scale), ..reading }
            }
            _ => {
                let (reading, own_sign) = self.of_true_integers(value, op, [left, right], width)?;
                return Some(Reading { is_exact: own_sign == sign, ..reading });
            }
        };
        Some(Reading { is_exact: reading.is_exact && keeps_sign, ..reading })
    }

    /// An operation whose operands must be read as true integers. The result is exact by the sign that comes with it.
    fn of_true_integers(
        &mut self,
        value: Value,
        op: BinaryOp,
        [left, right]: [Value; 2],
        width: Width,
    ) -> Option<(Reading, Sign)> {
        let constant = self.function.constant(right);
        let block = self.place(value);
        if op == BinaryOp::Rem(Unsigned) && self.run.is_some() && self.is_inside(value) {
            let dividend = self.operand(left, Unsigned, value)?;
            let divisor = self.operand(right, Unsigned, value)?;
            if let Some(index) = self.ring_index(dividend, divisor, width, block) {
                return Some((index, Unsigned));
            }
        }
        match (op, constant) {
            // What is shifted right lies between itself and zero.
            (BinaryOp::Shr(sign), None) if self.run.is_some() && self.is_inside(value) => {
                let whole = self.operand(left, sign, value)?;
                let form = self.any_of(block, vec![whole.form.clone(), Form::number(0)])?;
                Some((Reading { form, ..whole }, sign))
            }
            (BinaryOp::Shr(sign), Some(amount)) => {
                let divisor = Int::pow2(width.shift(amount)?);
                Some((self.floor(value, left, &divisor, sign, false)?, sign))
            }
            (BinaryOp::Div(sign), Some(bits)) if width.read(sign, bits).is_positive() => {
                Some((self.floor(value, left, bits, sign, sign == Signed)?, sign))
            }
            (BinaryOp::Min(sign) | BinaryOp::Max(sign), _) => {
                let side = if op == BinaryOp::Min(sign) { Side::Low } else { Side::High };
                let operands = [self.operand(left, sign, value)?, self.operand(right, sign, value)?];
                let reading = self.extremum(side, operands, width, sign, block);
                (self.is_inside(value) || self.is_fixed(&reading.form)).then_some((reading, sign))
            }
            (BinaryOp::And | BinaryOp::Rem(Unsigned), None) if self.is_inside(value) => {
                let is_remainder = op != BinaryOp::And;
                if is_remainder && self.function[value].flags.has(Flags::TOTAL) {
                    return None;
                }
                // A remainder is below its divisor, and a mask leaves no more than itself.
                let limits = if is_remainder { &[right][..] } else { &[left, right] };
                let mut bounds = Vec::new();
                for &limit in limits {
                    let limit = self.exact(limit, Unsigned, Site::at(block).without_guard())?;
                    if self.is_fixed(&limit.form) && !self.range(&limit.form).lo.is_negative() {
                        let form = limit.form.offset(-i64::from(is_remainder));
                        bounds.push(Bound::whole(Side::High, form, limit.needs));
                    }
                }
                let range = self.ranger.ranges(value, width).get(Unsigned).clone();
                Some((Reading::exact(self.changing(block, range, bounds)), Unsigned))
            }
            _ => None,
        }
    }

    /// A quotient that is rounded down. If the instruction rounds towards zero, its dividend must not be negative.
    fn floor(
        &mut self,
        value: Value,
        left: Value,
        divisor: &Int,
        sign: Sign,
        truncates: bool,
    ) -> Option<Reading> {
        let block = self.place(value);
        let mut dividend = self.operand(left, sign, value)?;
        let is_fixed = self.is_fixed(&dividend.form);
        if !is_fixed && !self.is_inside(value) {
            return None;
        }
        if sign == Signed && (truncates || is_fixed) && self.range(&dividend.form).lo.is_negative() {
            if !self.is_inside(value) {
                return None;
            }
            dividend.needs |= self.require(dividend.form.clone(), Site::at(block))?;
        }
        Some(self.quotient(dividend, divisor, self.function.width(value)?, block))
    }
}

impl Reading {
    pub(super) fn plus(&self, other: &Reading) -> Reading {
        Reading {
            form: &self.form + &other.form,
            is_exact: self.is_exact && other.is_exact,
            needs: self.needs | other.needs,
        }
    }

    pub(super) fn negated(self) -> Reading {
        Reading { form: -&self.form, ..self }
    }
}
