//! What wrap flags say of a value: unless it is poison, it equals the same arithmetic on true integers.
//!
//! That is a statement about this value alone. It becomes a fact about terms only where poison would be undefined behaviour.

use super::{Site, Values, View};
use crate::ir::{BinaryOp, Cast, Flags, Op, Value};
use crate::limits::fixed::analysis::MOST_FLAG_STEPS;
use crate::logic::{Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign};

struct Reading {
    view: View,
    site: Site,
    followed: u32,
    /// No term is made from it.
    is_for_facts: bool,
    /// What else holds if the value is not poison.
    facts: Vec<Cond>,
}

impl Values<'_> {
    /// The value read by `sign`, if its flags say more than its term does.
    pub(crate) fn unwrapped(&mut self, view: View, value: Value, sign: Sign, site: Site) -> Option<Poly> {
        self.by_flags(
            &mut Reading { view, site, followed: 0, is_for_facts: false, facts: Vec::new() },
            value,
            sign,
        )
    }

    /// The value's unsigned and signed readings, and whether flags shaped each. What holds if it is not poison is added
    /// to `facts`.
    pub(crate) fn readings(
        &mut self,
        view: View,
        value: Value,
        site: Site,
        facts: &mut Vec<Cond>,
    ) -> Option<[(Poly, bool); 2]> {
        let term = self.operand(view, value, site)?;
        Some(Sign::BOTH.map(|sign| {
            let mut reading = Reading { view, site, followed: 0, is_for_facts: true, facts: Vec::new() };
            let (unwrapped, terms) = (self.by_flags(&mut reading, value, sign), &self.prover.terms);
            reading.facts.extend(
                unwrapped
                    .iter()
                    .flat_map(|unwrapped| Cond::fits(unwrapped, terms.width(term), sign).conjuncts()),
            );
            for fact in reading.facts {
                if fact.by_ranges(terms) != Some(true) && !facts.contains(&fact) {
                    facts.push(fact);
                }
            }
            unwrapped.map_or_else(|| (Poly::read(terms, sign, term), false), |unwrapped| (unwrapped, true))
        }))
    }

    fn read(&mut self, reading: &mut Reading, value: Value, sign: Sign) -> Option<Poly> {
        self.by_flags(reading, value, sign).or_else(|| {
            let term = self.operand(reading.view, value, reading.site)?;
            Some(Poly::read(&self.prover.terms, sign, term))
        })
    }

    /// On a path through a loop, the counter of an inner loop that has ended without a count is read as it was in there.
    /// The inner iteration number then stands for the last one, of which it is enough to know that it is not negative.
    fn last_round(&mut self, reading: &Reading, parameter: Value) -> Option<Site> {
        let (view, header) = (&self[reading.view], self.function[parameter].block?);
        let inner =
            self.cfg.loop_headed_by(header).filter(|_| reading.is_for_facts && view.choices.is_some())?;
        let has_ended = self.cfg[inner].parent == view.of && !self.cfg.contains(inner, reading.site.block);
        (has_ended && self.summary(reading.view, inner)?.exact.is_none()).then(|| Site::at(header))
    }

    fn by_flags(&mut self, reading: &mut Reading, value: Value, sign: Sign) -> Option<Poly> {
        let (function, width) = (self.function, self.function.width(value)?);
        let (flags, fits) = (function[value].flags, function[value].flags.has(Flags::no_wrap(sign)));
        reading.followed += 1;
        if let Some((arm, _)) =
            self.chosen(reading.view, value).filter(|_| reading.followed <= MOST_FLAG_STEPS)
        {
            return self.by_flags(reading, arm, sign);
        }
        match function[value].op {
            Op::Parameter(_) => {
                let site = self.last_round(reading, value).unwrap_or(reading.site);
                self.unwrapped_parameter(reading.view, value, sign, site)
            }
            _ if reading.followed > MOST_FLAG_STEPS => None,
            Op::Binary(op, [left, right]) if fits || flags.has(Flags::DISJOINT) => {
                let left = self.read(reading, left, sign)?;
                match op {
                    BinaryOp::Add | BinaryOp::Or => Some(&left + &self.read(reading, right, sign)?),
                    BinaryOp::Sub => Some(&left - &self.read(reading, right, sign)?),
                    BinaryOp::Mul => {
                        let right = self.read(reading, right, sign)?;
                        let is_linear = |poly: &Poly| poly.terms.iter().all(|term| term.0.len() == 1);
                        let scales = left.as_number().or(right.as_number()).is_some();
                        (scales || is_linear(&left) && is_linear(&right)).then(|| left.times(&right))
                    }
                    BinaryOp::Shl => {
                        let amount = width.shift(function.constant(right)?)?;
                        Some(left.scaled(&Int::pow2(amount)))
                    }
                    _ => None,
                }
            }
            Op::Cast(Cast::Copy, same) => self.by_flags(reading, same, sign),
            Op::Cast(Cast::Truncate, wide) if fits => self.read(reading, wide, sign),
            Op::Cast(Cast::Extend(Signed), narrow) if sign == Signed => {
                self.by_flags(reading, narrow, Signed)
            }
            Op::Cast(Cast::Extend(Unsigned), narrow) if flags.has(Flags::NNEG) => {
                let signed = self.by_flags(reading, narrow, Signed);
                let natural = signed.clone().or_else(|| self.read(reading, narrow, Signed))?;
                reading.facts.push(Cond::AtLeastZero(natural));
                signed.or_else(|| self.by_flags(reading, narrow, Unsigned))
            }
            Op::Cast(Cast::Extend(Unsigned), narrow) => self.by_flags(reading, narrow, Unsigned),
            Op::Address(ref address) if sign == Unsigned && (fits || flags.has(Flags::NUSW)) => {
                let offsets = if flags.has(Flags::NUSW) { Signed } else { Unsigned };
                let mut sum = self.read(reading, address.base(), Unsigned)?;
                for (index, scale) in address.indices().filter(|index| index.1.bytes > 0) {
                    let own = function.width(index)?;
                    let bytes = Int::from(scale.bytes);
                    if scale.scalable
                        || own > width
                        || own < width && offsets == Unsigned
                        || !width.holds(Signed, &bytes)
                    {
                        return None;
                    }
                    let index = self.read(reading, index, offsets)?;
                    reading
                        .facts
                        .extend((fits && offsets == Signed).then(|| Cond::AtLeastZero(index.clone())));
                    sum = sum.combine(&Int::ONE, &index, &bytes);
                }
                Some(sum)
            }
            _ => None,
        }
    }
}
