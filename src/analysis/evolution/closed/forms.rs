//! The value of a parameter after `k` backedges.
//!
//! The first methods match one step with a map whose powers are known, and say why in words. The others only guess a
//! form from the step, and a prover does the induction.

use super::step::{Motion, Step};
use crate::expr::Op;
use crate::limits::fixed::analysis::{LONGEST_ORBIT, LONGEST_PERIOD};
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Predicate, Width, inverse};
use crate::rewrite::Rewriter;
use crate::term::{Args, Term};

/// An index that moves by `stride` and stays below `size`.
pub(super) struct Ring {
    pub size: Term,
    stride: Int,
}

impl Step<'_, '_> {
    /// The value in the iteration `count`, which is the loop's last.
    pub(super) fn closed_form(&mut self, motion: &Motion, count: Term) -> Option<Term> {
        let known = (self.affine(motion, count))
            .or_else(|| self.shifted_down(motion, count))
            .or_else(|| self.bit_by_bit(motion, count))
            .or_else(|| self.orbit(motion, count))
            .or_else(|| self.round_the_ring(motion, count));
        if known.is_some() || self.parameters_in(motion.next).len() != 1 {
            return known;
        }
        let mut guesses = self.by_thresholds(motion);
        guesses.extend(self.by_period(motion));
        let form = guesses.into_iter().find(|&form| self.is_inductive(motion, form, count))?;
        Some(self.put(form, &[(self.number, count)]))
    }

    fn width(&mut self, term: Term) -> Width {
        self.terms().width(term)
    }

    fn read(&mut self, term: Term) -> Poly {
        Poly::read(self.terms(), Unsigned, term)
    }

    /// `term` where `variable` is a constant.
    fn at(&mut self, term: Term, variable: Term, value: impl Into<Int>) -> Term {
        let width = self.width(variable);
        let value = self.terms().constant(width, value);
        self.put(term, &[(variable, value)])
    }

    /// `count` in a type that also holds any width and period.
    fn roomy(&mut self, count: Term) -> Term {
        let width = self.width(count).max(Width::I32);
        self.terms().cast(Unsigned, count, width)
    }

    /// An amount that shifts a value of `width` as `bits * count` would, if that did not wrap.
    fn shift_amount(&mut self, bits: u32, count: Term, width: Width) -> Term {
        if bits == 1 && self.width(count) <= width {
            return self.terms().cast(Unsigned, count, width);
        }
        let count = self.roomy(count);
        let terms = self.terms();
        let enough = terms.constant(terms.width(count), width.bits().div_ceil(bits));
        let steps = terms.binary(Op::Min(Unsigned), count, enough);
        // This is below twice the width, which fits it.
        let amount = terms.scale(bits, steps);
        terms.cast(Unsigned, amount, width)
    }

    /// `x -> a*x + b` gives `a^k * x + b * (1 + a + … + a^(k-1))`. A constant `k` is reached by squaring. For `a = 2^j` the
    /// power is a shift, and the series is `(a^k - 1) / (a - 1)`, whose divisor is odd and so has an inverse.
    fn affine(&mut self, motion: &Motion, count: Term) -> Option<Term> {
        let width = self.width(motion.variable);
        let [offset, at_one] = [0, 1].map(|value| self.at(motion.next, motion.variable, value));
        let slope = self.terms().sub(at_one, offset);
        let ratio = self.terms().value(slope)?.clone();
        let line =
            self.terms().linear(width, Int::ZERO, &[(ratio.clone(), motion.variable), (Int::ONE, offset)]);
        if line != motion.next || !self.is_fixed(offset) {
            return None;
        }
        if let Some(count) = self.terms().value(count).and_then(Int::to_u64) {
            let mut power = Int::ONE;
            let mut series = Int::ZERO;
            for bit in (0..u64::BITS - count.leading_zeros()).rev() {
                series = width.wrap(&(&series + &series * &power));
                power = width.wrap(&(&power * &power));
                if count >> bit & 1 == 1 {
                    series = width.wrap(&(series + &power));
                    power = width.wrap(&(power * &ratio));
                }
            }
            return Some(self.terms().linear(width, Int::ZERO, &[(power, motion.start), (series, offset)]));
        }
        let bits = ratio.exact_log2().filter(|&bits| bits > 0)?;
        let amount = self.shift_amount(bits, count, width);
        let terms = self.terms();
        // With `c = b / (a - 1)`, the value `x + c` is only multiplied.
        let centre = terms.scale(inverse(&(ratio - 1), width), offset);
        let moved = terms.add(motion.start, centre);
        let shifted = terms.binary(Op::Shl, moved, amount);
        Some(terms.sub(shifted, centre))
    }

    /// Shifts to the right add up.
    fn shifted_down(&mut self, motion: &Motion, count: Term) -> Option<Term> {
        let terms = self.terms();
        let (Some(op @ (Op::UDiv | Op::FloorDiv)), &[whole, divisor]) =
            (terms.op(motion.next), terms.args(motion.next))
        else {
            return None;
        };
        let bits = terms.read(op.reading(), divisor)?.exact_log2().filter(|_| whole == motion.variable)?;
        let width = terms.width(whole);
        let amount = self.shift_amount(bits, count, width);
        Some(self.terms().binary(Op::Shr(op.reading()), motion.start, amount))
    }

    /// A form that is right only in the bits that `user` keeps, which is the parameter under a mask of low bits. A step
    /// that adds a constant to those bits adds it to them each time.
    pub(super) fn masked(&mut self, motion: &Motion, user: Term, count: Term) -> Option<Term> {
        let terms = self.terms();
        let (Some(Op::BitAnd), &[mask, whole]) = (terms.op(user), terms.args(user)) else { return None };
        (terms.value(mask)? + 1).exact_log2().filter(|_| whole == motion.variable)?;
        let stride = terms.sub(motion.next, user);
        let stride = terms.value(stride)?.clone();
        let width = terms.width(whole);
        let steps = terms.cast(Unsigned, count, width);
        Some(terms.linear(width, Int::ZERO, &[(Int::ONE, motion.start), (stride, steps)]))
    }

    /// The bits `1 << i` for `i < k` are disjoint, and make `(1 << k) - 1` together, even past the width.
    fn bit_by_bit(&mut self, motion: &Motion, count: Term) -> Option<Term> {
        let number = self.number;
        let terms = self.terms();
        let width = terms.width(motion.variable);
        let op = terms.op(motion.next).filter(|op| matches!(op, Op::BitOr | Op::BitXor | Op::Add))?;
        if terms.width(count) > width {
            return None;
        }
        let one = terms.constant(width, 1);
        let [bit, above] = [number, count].map(|amount| {
            let amount = terms.cast(Unsigned, amount, width);
            terms.binary(Op::Shl, one, amount)
        });
        let all = terms.offset(above, -1);
        (terms.binary(op, motion.variable, bit) == motion.next).then(|| terms.binary(op, motion.start, all))
    }

    /// Parameters that come back to their values after a few steps, or that stop changing after one.
    fn orbit(&mut self, motion: &Motion, count: Term) -> Option<Term> {
        let mut nexts = vec![(motion.variable, motion.next)];
        let mut starts = vec![(motion.variable, motion.start)];
        let mut seen = 0;
        while let Some(&(_, next)) = nexts.get(seen) {
            if nexts.len() > LONGEST_ORBIT || self.mentions(next, self.number) {
                return None;
            }
            for (parameter, variable) in self.parameters_in(next) {
                if nexts.iter().all(|known| known.0 != variable) {
                    let other = self.motion(parameter)?;
                    nexts.push((variable, other.next));
                    starts.push((variable, other.start));
                }
            }
            seen += 1;
        }
        // If the value after `p` steps is the same function of the state as that after `q`, so are all that follow them.
        let mut powers = vec![motion.variable, motion.next];
        let place = loop {
            let next = self.put(powers[powers.len() - 1], &nexts);
            let count = self.roomy(count);
            let terms = self.terms();
            let last = terms.constant(terms.width(count), powers.len() - 1);
            if next == powers[powers.len() - 1] {
                break terms.binary(Op::Min(Unsigned), count, last);
            }
            if next == motion.variable {
                let period = terms.offset(last, 1);
                break terms.binary(Op::Rem(Unsigned), count, period);
            }
            if powers.len() == LONGEST_ORBIT {
                return None;
            }
            powers.push(next);
        };
        let mut values: Vec<Term> = powers.into_iter().map(|power| self.put(power, &starts)).collect();
        let terms = self.terms();
        let mut chosen = values.pop()?;
        for (index, value) in values.into_iter().enumerate().rev() {
            let index = terms.constant(terms.width(place), index);
            let is_there = terms.compare(Predicate::Eq, place, index);
            chosen = terms.apply(Op::Select, terms.width(value), &[is_there, value, chosen]);
        }
        Some(chosen)
    }

    /// The step's constants and invariants suggest a size and a stride. It is proved that the start is below the size,
    /// and that from any such value a step adds the stride, and takes the size off if that reaches it.
    pub(super) fn ring(&mut self, motion: &Motion) -> Option<Ring> {
        let width = self.width(motion.variable);
        let mut limits = Args::new();
        let mut strides = Vec::new();
        let terms = &self.values.prover.terms;
        terms.walk(motion.next, |part| match (terms.op(part), terms.args(part)) {
            (Some(Op::Add), &[stride, variable]) if variable == motion.variable => {
                strides.extend(terms.read(Signed, stride).filter(Int::is_positive));
            }
            (Some(Op::Rem(_) | Op::BitAnd | Op::Compare(_)), args) => limits.extend_from_slice(args),
            _ => {}
        });
        let stride = strides.pop()?;
        limits.retain(|limit| self.is_fixed(*limit) && self.width(*limit) == width);
        let &[limit] = &limits[..] else { return None };
        let entry = self.entry();
        let [value, start] = [motion.variable, motion.start].map(|term| self.read(term));
        let moved = value.clone().offset(stride.clone());
        let mut offsets = vec![Int::ZERO, Int::ONE, stride.clone()];
        offsets.dedup();
        for offset in offsets {
            let size = self.terms().offset(limit, offset);
            let bound = self.read(size);
            let starts_inside = Cond::All(vec![
                Cond::below(&start, &bound),
                Cond::at_most(&Poly::number(stride.clone()), &bound),
            ]);
            if !self.values.prover.proves(entry, &starts_inside) {
                continue;
            }
            let inside = Cond::below(&value, &bound);
            let goes_on = Cond::below(&moved, &bound);
            let cases = [(goes_on.negated(), &moved - &bound), (goes_on, moved.clone())];
            let is_ring = cases.into_iter().all(|(case, expected)| {
                let context = self.values.prover.facts.add_all(entry, [&inside, &case]);
                let expected = expected.to_term(self.terms(), width);
                expected.is_some_and(|expected| self.are_equal(context, motion.next, expected))
            });
            if is_ring {
                return Some(Ring { size, stride });
            }
        }
        None
    }

    /// `(start + stride * k) urem size`, in a type where the sum does not wrap.
    fn round_the_ring(&mut self, motion: &Motion, count: Term) -> Option<Term> {
        let Ring { size, stride } = self.ring(motion)?;
        let distance = self.read(motion.start).combine(&Int::ONE, &self.read(count), &stride);
        let terms = self.terms();
        let width = terms.width(size);
        let [_, most] = distance.extent(terms);
        let wide = Width::usual(most?.bit_len()).max(width);
        let distance = distance.to_term(terms, wide)?;
        let size = terms.cast(Unsigned, size, wide);
        let place = terms.binary(Op::Rem(Unsigned), distance, size);
        Some(terms.cast(Unsigned, place, width))
    }

    /// Guesses for a parameter that has one stride until a comparison turns, and another from then on.
    fn by_thresholds(&mut self, motion: &Motion) -> Vec<Term> {
        let terms = &self.values.prover.terms;
        let mut tests = terms.distinct_parts(motion.next);
        tests
            .retain(|part| matches!(terms.op(*part), Some(Op::Compare(Predicate::Lt(_) | Predicate::Le(_)))));
        let [test] = tests[..] else { return Vec::new() };
        [true, false].into_iter().filter_map(|at_first| self.by_threshold(motion, test, at_first)).collect()
    }

    fn by_threshold(&mut self, motion: &Motion, test: Term, at_first: bool) -> Option<Term> {
        let number = self.number;
        let width = self.width(motion.variable);
        let [before, after] = [at_first, !at_first].map(|truth| {
            let next = self.at(motion.next, test, truth);
            self.terms().sub(next, motion.variable)
        });
        let Some(Op::Compare(predicate)) = self.terms().op(test) else { return None };
        let sign = predicate.sign()?;
        let mut sides = Args::from_slice(self.terms().args(test));
        // The test turns when one side has climbed past the other, or the other has fallen.
        if !at_first {
            sides.reverse();
        }
        let [lower, upper] = [sides[0], sides[1]].map(|side| {
            let first = self.put(side, &[(motion.variable, motion.start)]);
            self.at(first, number, 0)
        });
        if ![before, after, lower, upper].into_iter().all(|term| self.is_fixed(term)) {
            return None;
        }
        let terms = self.terms();
        let must_pass = matches!(predicate, Predicate::Le(_)) == at_first;
        let own = terms.width(lower);
        let wide = if must_pass { Width::usual(own.bits() + 1) } else { own };
        let [lower, upper] = [lower, upper].map(|side| terms.cast(sign, side, wide));
        let upper = terms.offset(upper, must_pass);
        let reached = terms.binary(Op::Max(sign), lower, upper);
        let turn = terms.sub(reached, lower);
        let common = wide.max(terms.width(number));
        let [turn, all] = [turn, number].map(|term| terms.cast(Unsigned, term, common));
        let early = terms.binary(Op::Min(Unsigned), turn, all);
        let [early, all] = [early, number].map(|term| terms.cast(Unsigned, term, width));
        let late = terms.sub(all, early);
        let parts = [motion.start, terms.mul(before, early), terms.mul(after, late)];
        Some(terms.sum(width, &parts))
    }

    /// A guess for a parameter whose strides repeat with the iteration number.
    fn by_period(&mut self, motion: &Motion) -> Option<Term> {
        let number = self.number;
        let terms = &self.values.prover.terms;
        let mut period = None;
        terms.walk(motion.next, |part| {
            let own = match (terms.op(part), terms.args(part)) {
                (Some(Op::BitAnd), &[mask, _]) => terms.value(mask).map(|mask| Int::pow2(mask.bit_len())),
                (Some(Op::Rem(_)), &[_, divisor]) => terms.value(divisor).cloned(),
                (Some(Op::Trunc), _) => Some(terms.width(part).modulus()),
                _ => None,
            };
            period = period.max(own.and_then(|own| own.to_u64()).filter(|&own| own <= LONGEST_PERIOD));
        });
        let period = period?;
        let width = self.width(motion.variable);
        let roomy = self.roomy(number);
        let mut parts = vec![motion.start];
        for place in 0..period {
            let next = self.at(motion.next, number, place);
            let stride = self.terms().sub(next, motion.variable);
            if !self.is_fixed(stride) {
                return None;
            }
            // How many of the iterations so far had this place in their period.
            let terms = self.terms();
            let [place, period] = [place, period].map(|value| terms.constant(terms.width(roomy), value));
            let rounds = terms.udiv(roomy, period);
            let rest = terms.binary(Op::Rem(Unsigned), roomy, period);
            let is_past = terms.compare(Predicate::Lt(Unsigned), place, rest);
            let [rounds, is_past] = [rounds, is_past].map(|term| terms.cast(Unsigned, term, width));
            let times = terms.add(rounds, is_past);
            parts.push(terms.mul(stride, times));
        }
        Some(self.terms().sum(width, &parts))
    }

    /// Whether `form` is the start at 0, and each step before `count` takes it to its next value.
    fn is_inductive(&mut self, motion: &Motion, form: Term, count: Term) -> bool {
        let number = self.number;
        let entry = self.entry();
        let first = self.at(form, number, 0);
        let is_running = Cond::below(&self.read(number), &self.read(count));
        let running = self.values.prover.facts.add(entry, is_running);
        let stepped = self.put(motion.next, &[(motion.variable, form)]);
        let successor = self.terms().offset(number, 1);
        let later = self.put(form, &[(number, successor)]);
        self.are_equal(entry, first, motion.start) && self.are_equal(running, stepped, later)
    }

    fn are_equal(&mut self, context: Context, left: Term, right: Term) -> bool {
        let gap = self.terms().sub(left, right);
        let differs = Cond::NonZero(self.read(gap));
        if self.values.prover.is_witnessed(context, &differs) {
            return false;
        }
        let gap = Rewriter::new(&mut self.values.prover, context).as_integers(gap, false);
        let is_zero = Cond::Zero(self.read(gap));
        self.values.prover.with_full_limits(|prover| prover.proves(context, &is_zero))
    }
}
