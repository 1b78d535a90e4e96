//! Lowers arithmetic and conditions on true integers to terms that cannot wrap, in the narrowest form that the facts allow.

use crate::expr::comparison::{Bounds, Comparison, lower};
use crate::expr::{Condition, Expr, Op, Relation};
use crate::logic::{Atom, Cond, Context, Monomial, Poly, Prover};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Predicate, Sign, Width};
use crate::term::{Args, Exporter, LoopKey, Names, Term, Terms};

impl Prover {
    /// `term` with each divisor that may be zero here raised to 1. That changes its value there, so prove things of the result.
    pub(crate) fn with_safe_divisors(&mut self, context: Context, term: Term) -> Term {
        let (terms, mut quotients) = (&self.terms, Args::new());
        terms.walk(term, |part| {
            if terms.op(part).is_some_and(Op::is_division)
                && terms.range(Unsigned, terms.args(part)[1]).lo.is_zero()
            {
                quotients.push(part);
            }
        });
        quotients.retain(|part| {
            !self.proves(
                context,
                &Cond::positive(&Poly::read(&self.terms, Unsigned, self.terms.args(*part)[1])),
            )
        });
        self.terms.with_divisors_raised(term, &quotients)
    }

    /// A width that holds each of these as a signed number.
    fn wide_enough(&self, polys: &[&Poly], least: Width) -> Option<Width> {
        let ends = polys.iter().flat_map(|poly| poly.extent(&self.terms));
        let bits =
            ends.map(|end| Some(end?.bit_len() + 1)).try_fold(0, |most, bits| Some(bits?.max(most)))?;
        Width::new(bits).map(|_| Width::usual(bits).max(least))
    }

    fn holds(&mut self, context: Context, value: &Poly, width: Width, sign: Sign) -> bool {
        self.proves(context, &Cond::fits(value, width, sign))
    }

    /// A natural number, at `width` if it fits.
    pub(crate) fn natural(&mut self, context: Context, value: &Poly, width: Width) -> Option<Term> {
        let fits = self.proves(context, &Cond::below(value, &Poly::number(width.modulus())));
        let width = if fits { width } else { self.wide_enough(&[value], width)? };
        value.to_term(&mut self.terms, width)
    }

    /// Two terms of `width` whose difference is `value` when both are read by one sign.
    fn as_difference(&mut self, context: Context, value: &Poly, width: Width) -> Option<(Sign, Term, Term)> {
        let (above, below) = value.sides();
        let mut splits = [
            (above.clone().offset(value.constant.clone()), below.clone()),
            (above, below.offset(-&value.constant)),
        ];
        if !splits[0].0.terms.is_empty() {
            splits.reverse();
        }
        let is_signed = value.atoms().any(|atom| matches!(atom, Atom::Read(Signed, _)));
        let signs = if is_signed { [Signed, Unsigned] } else { [Unsigned, Signed] };
        let mut options = signs.into_iter().flat_map(|sign| splits.iter().map(move |split| (sign, split)));
        let (sign, (above, below)) = options.find(|(sign, (a, b))| {
            self.holds(context, a, width, *sign) && self.holds(context, b, width, *sign)
        })?;
        Some((sign, above.to_term(&mut self.terms, width)?, below.to_term(&mut self.terms, width)?))
    }

    /// `max(value, 0)`, if there is a form of it at `width`.
    pub(crate) fn clamped(&mut self, context: Context, value: &Poly, width: Width) -> Option<Term> {
        if self.proves(context, &Cond::AtLeastZero(value.clone())) {
            let fits = self.proves(context, &Cond::below(value, &Poly::number(width.modulus())));
            return value.to_term(&mut self.terms, width).filter(|_| fits);
        }
        let (sign, above, below) = self.as_difference(context, value, width)?;
        let larger = self.terms.binary(Op::Max(sign), above, below);
        Some(self.terms.sub(larger, below))
    }

    /// `max(0, floor(dividend / divisor))` for a positive divisor, at `width` if possible.
    pub(crate) fn quotient(
        &mut self,
        context: Context,
        dividend: &Poly,
        divisor: &Poly,
        width: Width,
    ) -> Option<Term> {
        // Contradictory facts prove even that zero is positive.
        if divisor.as_number().is_some_and(|divisor| !divisor.is_positive()) {
            return None;
        }
        let common = dividend.content().common_divisor(&divisor.content()).common_divisor(&divisor.constant);
        let (dividend, divisor) = (dividend.clone().divided(&common), divisor.clone().divided(&common));
        if let (Some(dividend), Some(divisor)) = (dividend.as_number(), divisor.as_number()) {
            return self.natural(context, &Poly::number(dividend.div_floor(divisor).max(Int::ZERO)), width);
        }
        let fits = self.proves(context, &Cond::below(&divisor, &Poly::number(width.modulus())));
        let narrow = fits.then(|| self.narrow_quotient(context, &dividend, &divisor, width)).flatten();
        narrow.or_else(|| {
            let (above, below) = dividend.sides();
            let ends = [&dividend, &divisor, &above.offset(dividend.constant.clone()), &below];
            self.narrow_quotient(context, &dividend, &divisor, self.wide_enough(&ends, width)?)
        })
    }

    fn narrow_quotient(
        &mut self,
        context: Context,
        dividend: &Poly,
        divisor: &Poly,
        width: Width,
    ) -> Option<Term> {
        let by = divisor.to_term(&mut self.terms, width)?;
        if let Some(whole) = self.clamped(context, dividend, width) {
            return Some(self.terms.udiv(whole, by));
        }
        // The dividend was rounded up and may not fit. With d the distance, the quotient is ceil(max(d, 0) / divisor).
        let distance = (dividend - divisor).offset(1);
        let whole = self.clamped(context, &distance, width)?;
        let mut any = self.terms.constant(width, 1);
        if !self.proves(context, &Cond::positive(&distance)) {
            any = self.terms.binary(Op::Min(Unsigned), whole, any);
        }
        let rest = self.terms.sub(whole, any);
        let rest = self.terms.udiv(rest, by);
        Some(self.terms.add(rest, any))
    }

    /// `gap >= 0` with a quotient by a constant multiplied out, if it changes in the loop: `x /u c >= y` is `x >= c * y`.
    pub(crate) fn without_quotient(&self, gap: &Poly, of: LoopKey) -> Poly {
        let terms = &self.terms;
        let opened = gap.atoms().find_map(|atom| {
            let Atom::Read(sign, term) = atom else { return None };
            let (Some(Op::UDiv), &[dividend, divisor]) = (terms.op(term), terms.args(term)) else {
                return None;
            };
            let (divisor, (rest, slope)) = (terms.value(divisor)?, gap.split(atom)?);
            let slope =
                slope.as_number().filter(|slope| slope.abs().is_one() && !terms.is_invariant(term, of))?;
            let slack = if slope.is_negative() { divisor - 1 } else { Int::ZERO };
            let is_plain = !terms.range(sign, term).lo.is_negative();
            is_plain
                .then(|| rest.combine(divisor, &Poly::read(terms, Unsigned, dividend), slope).offset(slack))
        });
        opened.unwrap_or_else(|| gap.clone())
    }

    /// One comparison in the narrowest type that the facts allow.
    fn comparison(&mut self, context: Context, relation: Relation, gap: &Poly) -> Option<Term> {
        let widths = gap.atoms().filter_map(|atom| Some(self.terms.width(atom.term()?)));
        let (least, is_signed) = (
            widths.max().unwrap_or(Width::I1),
            gap.atoms().any(|atom| matches!(atom, Atom::Read(Signed, _))),
        );
        let sign = if is_signed { Signed } else { Unsigned };
        let (predicate, width, sides) = match lower(relation, gap, least, sign, &mut (&mut *self, context))? {
            Comparison::Settled(truth) => return Some(self.terms.truth(truth)),
            Comparison::Machine(predicate, width, sides) => (predicate, Width::new(width.bits())?, sides),
        };
        let [left, right] = sides.map(|side| side.to_term(&mut self.terms, width));
        let (left, right) = (left?, right?);
        Some(match (predicate, self.terms.value(right)) {
            (Predicate::Eq | Predicate::Ne, Some(bit)) if width == Width::I1 => {
                if bit.is_one() == (predicate == Predicate::Eq) { left } else { self.terms.not(left) }
            }
            _ => self.terms.compare(predicate, left, right),
        })
    }

    /// `cond` as an `i1`.
    pub(crate) fn test_term(&mut self, context: Context, cond: &Cond) -> Option<Term> {
        let test = match cond {
            Cond::AtLeastZero(gap) => self.comparison(context, Relation::Ge, gap)?,
            Cond::Zero(gap) => self.comparison(context, Relation::Eq, gap)?,
            Cond::NonZero(gap) => self.comparison(context, Relation::Ne, gap)?,
            Cond::All(parts) => {
                let mut tests: Args =
                    parts.iter().map(|part| self.test_term(context, part)).collect::<Option<_>>()?;
                tests.push(self.terms.truth(true));
                return Some(self.terms.apply(Op::UMinSeq, Width::I1, &tests));
            }
            Cond::Any(_) => return self.test_term(context, &cond.negated()).map(|none| self.terms.not(none)),
        };
        Some(self.simplify(context, test))
    }

    /// `cond` for a client, who will check it where the facts hold. So its check is no wider than they require.
    pub(crate) fn assumption<N: Names>(
        &mut self,
        context: Context,
        cond: &Cond,
        exporter: &mut Exporter<N>,
    ) -> Condition {
        let mut each = |parts: &[Cond]| {
            parts.iter().map(|part| self.assumption(context, part, exporter)).collect::<Vec<_>>()
        };
        let (relation, gap) = match cond {
            Cond::All(parts) => return Condition::all(each(parts)),
            Cond::Any(parts) => return Condition::any(each(parts)),
            Cond::AtLeastZero(gap) => (Relation::Ge, gap),
            Cond::Zero(gap) => (Relation::Eq, gap),
            Cond::NonZero(gap) => (Relation::Ne, gap),
        };
        let condition = cond.export(&self.terms, exporter);
        let Some(wide) = condition.check().operands().first().map(Expr::width) else { return condition };
        let is_widened = cond.terms().all(|term| self.terms.width(term) < wide);
        let is_narrower = |terms: &Terms, test: Term| {
            matches!(terms.op(test), Some(Op::Compare(_)))
                && terms.width(terms.args(test)[0]) < wide
                && terms.width(terms.args(test)[0]) <= Width::I128
        };
        match is_widened.then(|| self.comparison(context, relation, gap)).flatten() {
            Some(test) if is_narrower(&self.terms, test) => {
                condition.with_narrow_check(exporter.expr(&self.terms, test))
            }
            _ => condition,
        }
    }
}

impl Bounds<Monomial> for (&mut Prover, Context) {
    fn extent(&self, side: &Poly) -> Option<Interval> {
        let [lo, hi] = side.extent(&self.0.terms);
        Some(Interval { lo: lo?, hi: hi? })
    }

    fn fits(&mut self, side: &Poly, width: Width, sign: Sign) -> bool {
        self.0.holds(self.1, side, width, sign)
    }
}
