//! Extensions of values whose wrap flags rule out overflow. This finds the flag; the rules do the rewriting.
//!
//! A flag is a statement about one value that is not poison. It shapes only the terms of the values that are computed
//! from it, which are poison if it is.

use super::{Site, Values, View};
use crate::ir::{BinaryOp, Cast, Flags, Op, Value};
use crate::limits::fixed::analysis::MOST_FLAG_STEPS;
use crate::logic::{Atom, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Sign, Width};
use crate::rewrite::Shape;
use crate::term::{Term, Terms};

/// An extension to `width`, as seen from `site`.
struct Widening {
    view: View,
    site: Site,
    width: Width,
    followed: u32,
}

/// Whether their product multiplies three unknowns. The provers could not bound that as the narrow type does.
fn is_cubic(terms: &Terms, operands: [Term; 2]) -> bool {
    let (is_unknown, mut has_product) = (|term: &&Term| terms.value(**term).is_none(), false);
    for operand in operands {
        terms.walk(operand, |part| {
            has_product |= terms.op(part) == Some(crate::expr::Op::Mul)
                && terms.args(part).iter().filter(is_unknown).count() > 1;
        });
    }
    has_product && operands.iter().all(|operand| is_unknown(&operand))
}

impl Values<'_> {
    /// The term of an extension that has these flags itself.
    pub(super) fn extension(
        &mut self,
        view: View,
        sign: Sign,
        narrow: Value,
        flags: Flags,
        site: Site,
        width: Width,
    ) -> Option<Term> {
        let widening = &mut Widening { view, site, width, followed: 0 };
        if let Some(wide) = self.through_extension(widening, narrow, sign, flags) {
            return Some(wide);
        }
        let mut term = self.operand(view, narrow, site)?;
        // The rule that undoes a truncation needs to see it before it is pushed inwards.
        if let Op::Cast(Cast::Truncate, wide) = self.function[narrow].op
            && let Some(wide) = self.operand(view, wide, site)
        {
            term = self.prover.terms.cast(sign, wide, self.prover.terms.width(term));
        }
        Some(self.prover.terms.cast(sign, term, width))
    }

    /// A `zext nneg` is a `sext` as well.
    fn through_extension(
        &mut self,
        widening: &mut Widening,
        narrow: Value,
        sign: Sign,
        flags: Flags,
    ) -> Option<Term> {
        let signs = [Some(sign), flags.has(Flags::NNEG).then_some(Signed)];
        signs.into_iter().flatten().find_map(|sign| self.by_rules(widening, narrow, sign))
    }

    fn widened(&mut self, widening: &mut Widening, value: Value, sign: Sign) -> Option<Term> {
        self.by_rules(widening, value, sign).or_else(|| {
            let term = self.operand(widening.view, value, widening.site)?;
            Some(self.prover.terms.cast(sign, term, widening.width))
        })
    }

    /// The wide term, if a flag lets a rule move the extension inwards.
    fn by_rules(&mut self, widening: &mut Widening, value: Value, sign: Sign) -> Option<Term> {
        let (function, own, width) = (self.function, self.function.width(value)?, widening.width);
        let (flags, fits) = (function[value].flags, function[value].flags.has(Flags::no_wrap(sign)));
        widening.followed += 1;
        let (shape, operands) = match function[value].op {
            Op::Parameter(_) => self.counter(widening, value, sign)?,
            _ if widening.followed > MOST_FLAG_STEPS => return None,
            Op::Binary(BinaryOp::Shl, [left, amount]) if fits => {
                // As a signed factor, 2^(w-1) would be negative.
                let power = Int::pow2(own.shift(function.constant(amount)?)?);
                let power = own.holds(sign, &power).then(|| self.prover.terms.constant(width, power))?;
                (Shape::Product, [self.widened(widening, left, sign)?, power])
            }
            Op::Binary(op, [left, right]) if fits || flags.has(Flags::DISJOINT) => {
                let shape = match op {
                    BinaryOp::Add | BinaryOp::Or => Shape::Sum,
                    BinaryOp::Sub => Shape::Difference,
                    BinaryOp::Mul => Shape::Product,
                    _ => return None,
                };
                let operands = [self.widened(widening, left, sign)?, self.widened(widening, right, sign)?];
                if shape == Shape::Product && is_cubic(&self.prover.terms, operands) {
                    return None;
                }
                (shape, operands)
            }
            Op::Cast(Cast::Truncate, whole) if fits => {
                let source = function.width(whole)?;
                let mut plain = || {
                    self.operand(widening.view, whole, widening.site)
                        .map(|term| self.prover.terms.cast(sign, term, width))
                };
                (
                    Shape::Truncation(source),
                    [if source < width { self.widened(widening, whole, sign)? } else { plain()? }; 2],
                )
            }
            Op::Cast(Cast::Copy, same) => return self.by_rules(widening, same, sign),
            Op::Cast(Cast::Extend(inner), narrow) if inner == Unsigned || sign == Signed => {
                return self.through_extension(widening, narrow, inner, flags);
            }
            _ => return None,
        };
        self.widenings.apply(&mut self.prover, shape, sign, own, operands)
    }

    /// A header's parameter whose steps all have the flag, so that it stays on a line that fits its type.
    fn counter(&mut self, widening: &mut Widening, value: Value, sign: Sign) -> Option<(Shape, [Term; 2])> {
        let Widening { view, site, width, .. } = *widening;
        let (line, header) =
            (self.unwrapped_parameter(view, value, sign, site)?, self.function[value].block?);
        let (of, term) = (self.cfg.loop_headed_by(header)?, self.term(view, value)?);
        let (first, slope) = line.split(Atom::Iteration(of.into()))?;
        let terms = &mut self.prover.terms;
        let stepped = terms.as_recurrence(term, of.into()).filter(|args| args.len() == 2).and_then(|args| {
            let reading = [sign, sign.other()]
                .into_iter()
                .find(|&reading| Poly::read(terms, reading, args[1]) == slope)?;
            Some((reading, args[0], args[1]))
        });
        // Steps that add up to more than the type holds make no narrow recurrence. The counter is the line's low bits.
        let Some((reading, start, step)) = stepped else {
            return Some((Shape::Truncation(width), [line.to_term(terms, width)?; 2]));
        };
        let step = terms.cast(reading, step, width);
        let start = match first == Poly::read(terms, sign, start) {
            true => terms.cast(sign, start, width),
            false => {
                let initial = self.function.common_argument(value, &self.cfg[of].entries)?;
                self.widened(
                    &mut Widening { site: Site::at(header), followed: widening.followed, ..*widening },
                    initial,
                    sign,
                )?
            }
        };
        let is_known = [start, step].into_iter().all(|part| self.prover.terms.is_invariant(part, of.into()));
        is_known.then_some((Shape::Recurrence(of.into(), reading), [start, step]))
    }
}
