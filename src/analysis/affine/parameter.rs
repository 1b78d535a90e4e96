//! The parameters of a loop's header: counters, and accumulators to second order.
//!
//! If each backedge passes on the parameter plus some step, the parameter equals its start plus the sum of the earlier
//! steps, modulo 2^w. That sum is a true integer, whether or not the parameter has wrapped.

use super::atoms::{Bound, Origin, Side};
use super::form::{Atom, at_fraction};
use super::{Form, Needs, Nest, Reading, Slot};
use crate::ir::{BinaryOp, Cast, Flags, LoopId, Op, Value};
use crate::num::{Int, Interval, Sign};
use rustc_hash::FxHashMap;

/// How far a parameter has come from its start. It is exact if the sum is, given an exact start.
pub(super) type Distance = Reading;

/// The search for what a value adds to one parameter.
struct Walk {
    parameter: Value,
    of: LoopId,
    sign: Sign,
    known: FxHashMap<Value, Option<Reading>>,
}

impl Nest<'_> {
    pub(super) fn header_parameter(&mut self, parameter: Value, of: LoopId, sign: Sign) -> Option<Reading> {
        if self.run.is_none()
            && let Some(stride) = self.stride(parameter, of)
            && self.limits(of).is_empty()
        {
            if sign != stride.sign {
                return Some(Reading { is_exact: false, ..self.reading(parameter, stride.sign)? });
            }
            if let Some(counter) = self.strided_counter(parameter, of, &stride) {
                return Some(counter);
            }
        }
        let distance = self.distance(parameter, of, sign);
        if self.run.is_some() {
            let Some(distance) = distance else {
                return self.ring_counter(parameter, sign).or_else(|| self.delayed_element(parameter, sign));
            };
            let start = self.loaded(parameter, self.function.width(parameter)?, sign);
            return Some(Reading::exact(start).plus(&distance));
        }
        let distance = distance?;
        let start = self.function.common_argument(parameter, &self.cfg[of].entries)?;
        Some(self.reading(start, sign)?.plus(&distance))
    }

    fn distance(&mut self, parameter: Value, of: LoopId, sign: Sign) -> Option<Distance> {
        match self.distances.get(&(parameter, sign)) {
            Some(Slot::Done(known)) => return known.clone(),
            Some(&Slot::Pending(depth)) => {
                self.miss(depth);
                return None;
            }
            None => {}
        }
        self.distances.insert((parameter, sign), Slot::Pending(self.depth));
        let (distance, _) = self.nested(|nest| {
            let step = nest.step(parameter, of, sign)?;
            nest.sum_of_steps(step, of)
        });
        self.distances.insert((parameter, sign), Slot::Done(distance.clone()));
        distance
    }

    /// What one iteration adds.
    fn step(&mut self, parameter: Value, of: LoopId, sign: Sign) -> Option<Reading> {
        let Op::Parameter(index) = self.function[parameter].op else { return None };
        let mut walk = Walk { parameter, of, sign, known: FxHashMap::default() };
        let mut steps = Vec::new();
        for &backedge in &self.cfg[of].backedges {
            steps.push(self.added(&mut walk, self.function.edge(backedge).arguments[index])?);
        }
        self.one_of(steps, self.cfg[of].backedges.last()?.from)
    }

    /// What a value of the loop is beyond the parameter, if it is made from that by sums and choices.
    fn added(&mut self, walk: &mut Walk, value: Value) -> Option<Reading> {
        if value == walk.parameter {
            return Some(Reading::exact(Form::number(0)));
        }
        if let Some(known) = walk.known.get(&value) {
            return known.clone();
        }
        let block = self.function[value].block?;
        if !self.cfg.contains(walk.of, block) || !self.may_go_on() {
            return None;
        }
        let (added, _) = self.nested(|nest| nest.added_by_instruction(walk, value));
        walk.known.insert(value, added.clone());
        added
    }

    fn added_by_instruction(&mut self, walk: &mut Walk, value: Value) -> Option<Reading> {
        let data = &self.function[value];
        let block = data.block?;
        let sign = walk.sign;
        let sum = match &data.op {
            &Op::Binary(BinaryOp::Add, [left, right]) => match self.added(walk, left) {
                Some(so_far) => so_far.plus(&self.summand(right, sign)?),
                None => self.added(walk, right)?.plus(&self.summand(left, sign)?),
            },
            &Op::Binary(BinaryOp::Sub, [left, right]) => {
                self.added(walk, left)?.plus(&self.summand(right, sign)?.negated())
            }
            &Op::Binary(BinaryOp::Or, [left, right]) if data.flags.has(Flags::DISJOINT) => {
                return Some(self.added(walk, left)?.plus(&self.reading(right, sign)?));
            }
            &Op::Cast(Cast::Copy, same) => return self.added(walk, same),
            Op::Address(address) => {
                return Some(self.added(walk, address.base())?.plus(&self.offset(value, address, sign)?));
            }
            &Op::Select([_, yes, no]) => {
                let arms = vec![self.added(walk, yes)?, self.added(walk, no)?];
                return self.one_of(arms, block);
            }
            &Op::Parameter(index) => {
                let Some(inner) = self.cfg.loop_headed_by(block) else {
                    let arms = self.arms(block, index)?.into_iter().map(|arm| self.added(walk, arm));
                    let arms = arms.collect::<Option<Vec<Reading>>>()?;
                    return self.one_of(arms, block);
                };
                if inner == walk.of {
                    return None;
                }
                let start = self.function.common_argument(value, &self.cfg[inner].entries)?;
                return Some(self.added(walk, start)?.plus(&self.distance(value, inner, sign)?));
            }
            _ => return None,
        };
        Some(Reading { is_exact: sum.is_exact && data.flags.has(Flags::no_wrap(sign)), ..sum })
    }

    /// A step of `a + b*j` in iteration `j` sums to `a*i + b*i*(i - 1)/2` before iteration `i`. So do bounds on the step.
    fn sum_of_steps(&mut self, step: Reading, of: LoopId) -> Option<Distance> {
        let iteration = self.iteration(of);
        let number = Form::from(iteration);
        if self.is_invariant(&step.form, of) {
            return Some(Reading { form: step.form.times(&number)?, ..step });
        }
        let mut bounds = Vec::new();
        for side in Side::BOTH {
            let Some(bound) = self.bound_on_step(&step.form, side, iteration, of) else { continue };
            let Some([first, growth]) = bound.form.as_line(iteration) else { continue };
            let twice_mean =
                first.combine(&Int::from(2), &growth.times(&number.clone().offset(-1))?, &Int::ONE);
            let Some(form) = twice_mean.times(&number) else { continue };
            bounds.push(Bound { form, divisor: bound.divisor * 2, ..bound });
        }
        let range = self.range(&step.form).times(&Interval::new(0, self.atoms[iteration].range.hi.clone()));
        Some(Reading { form: self.changing(self.cfg[of].header, range, bounds), ..step })
    }

    /// A bound in which nothing changes with the loop but its iteration number.
    fn bound_on_step(&mut self, step: &Form, side: Side, iteration: Atom, of: LoopId) -> Option<Bound> {
        let mut bound = Bound::whole(side, step.clone(), Needs::NONE);
        loop {
            let changing = bound.form.atoms().filter(|&atom| atom != iteration && self.changes_in(atom, of));
            let Some(atom) = changing.max_by_key(|&atom| self.order(atom)) else { return Some(bound) };
            if !self.may_go_on() {
                return None;
            }
            let powers = bound.form.by_powers(atom)?;
            let slope = self.range(&powers[1]);
            let end = if !powers[2].is_zero() || slope.lo.is_negative() && slope.hi.is_positive() {
                bound.form = self.without_product(&bound.form, &powers, atom, side);
                continue;
            } else if slope.lo.is_negative() {
                side.other()
            } else {
                side
            };
            let own = self.own_bounds(atom, end, None).into_iter().next();
            let own = own.or_else(|| self.bound_on_arms(atom, end, iteration, of));
            let own = match own {
                Some(own) => own,
                None if end == Side::High && matches!(self.atoms[atom].origin, Origin::Iteration(_)) => {
                    return None;
                }
                None => Bound::whole(end, Form::number(end.of(&self.atoms[atom].range).clone()), Needs::NONE),
            };
            bound.form = at_fraction(&powers, &own.form, &own.divisor)?;
            bound.divisor = bound.divisor * own.divisor;
            bound.needs |= own.needs;
        }
    }

    /// The bound on one arm of a choice, if it covers those on the others.
    fn bound_on_arms(&mut self, atom: Atom, side: Side, iteration: Atom, of: LoopId) -> Option<Bound> {
        let mut bounds = Vec::new();
        for arm in self.atoms[atom].arms.clone() {
            let (bound, _) = self.nested(|nest| nest.bound_on_step(&arm, side, iteration, of));
            bounds.push(bound?);
        }
        let covers = |wide: &Bound, narrow: &Bound| {
            let excess = self.range(&wide.form.combine(&narrow.divisor, &narrow.form, &-&wide.divisor));
            if side == Side::High { !excess.lo.is_negative() } else { !excess.hi.is_positive() }
        };
        let widest = bounds.iter().find(|wide| bounds.iter().all(|narrow| covers(wide, narrow)))?;
        Some(Bound {
            needs: bounds.iter().fold(Needs::NONE, |all, bound| all | bound.needs),
            ..widest.clone()
        })
    }

    /// Replaces the terms that have an atom, and whose sign is unknown, by a bound on them.
    pub(super) fn without_product(
        &mut self,
        form: &Form,
        powers: &[Form; 3],
        atom: Atom,
        side: Side,
    ) -> Form {
        let rest = &powers[0];
        let product = form - rest;
        let has_more = self.atoms[atom].reach.is_some() || self.is_fixed(&powers[1]) && powers[2].is_zero();
        match self.reach_of(&product).filter(|_| has_more) {
            Some(reach) if side == Side::Low => rest - &reach,
            Some(reach) => rest + &reach,
            None => rest.clone().offset(side.of(&self.range(&product)).clone()),
        }
    }

    /// A fixed bound on the absolute value of a form.
    fn reach_of(&mut self, form: &Form) -> Option<Form> {
        let mut sum = Form::number(form.constant.abs());
        for (monomial, factor) in &form.terms {
            let mut product = Form::number(factor.abs());
            for &atom in monomial.factors() {
                let data = &self.atoms[atom];
                let reach = match (&data.origin, &data.reach) {
                    (_, Some(reach)) => reach.clone(),
                    (Origin::Fixed(_), _) if !data.range.lo.is_negative() => atom.into(),
                    (Origin::Fixed(_), _) => self.magnitude(atom)?,
                    _ => Form::number(data.range.lo.abs().max(data.range.hi.abs())),
                };
                product = product.times(&reach)?;
            }
            sum = &sum + &product;
        }
        Some(sum)
    }
}
