//! Bounds on terms that hold everywhere: from types, declared ranges and the loops' constant bounds.

use super::{Head, LoopKey, Term, Terms};
use crate::expr::Op;
use crate::limits::fixed::algebra::LONGEST_OPEN_RECURRENCE;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Interval, Ranges, Sign};

impl Terms {
    /// Narrows a variable's bounds, and states that its low bits are zero. Terms that were made before may not show it.
    /// If no value would be left, the variable is always poison. Nothing is declared then, since that would prove anything.
    pub(crate) fn restrict(&mut self, variable: Term, ranges: &Ranges, zeros: u32) {
        let width = self.width(variable);
        let zeros = zeros.min(width.bits()).max(self.zeros(variable));
        let narrowed = self.ranges(variable).meet(ranges).aligned(zeros);
        if narrowed.has_multiple(width, zeros) && (zeros > 0 || narrowed != Ranges::full(width)) {
            self.declared.insert(variable, narrowed);
            self.info[variable.index()].zeros = zeros;
            self.info(variable).ranges.take();
        }
    }

    /// Whether some bits are ruled out for a variable.
    pub(crate) fn is_restricted(&self, variable: Term) -> bool {
        self.zeros(variable) > 0 || self.declared.contains_key(&variable)
    }

    pub(crate) fn range(&self, sign: Sign, term: Term) -> Interval {
        self.with_ranges(term, |ranges| ranges.get(sign).clone())
    }

    pub(crate) fn ranges(&self, term: Term) -> Ranges {
        self.with_ranges(term, Ranges::clone)
    }

    fn with_ranges<T>(&self, term: Term, read: impl FnOnce(&Ranges) -> T) -> T {
        let stamp = self.recurs_in(term).map_or(0, |of| self.nest.stamp(of));
        let cache = &self.info(term).ranges;
        if let Some(known) = cache.borrow().as_deref().filter(|known| known.0 == stamp) {
            return read(&known.1);
        }
        let ranges = self.work_out_ranges(term).aligned(self.zeros(term));
        let result = read(&ranges);
        cache.replace(Some(Box::new((stamp, ranges))));
        result
    }

    fn work_out_ranges(&self, term: Term) -> Ranges {
        let (width, args) = (self.width(term), self.args(term));
        let each = |sign| args.iter().map(move |&arg| self.range(sign, arg));
        let op = match self.head(term) {
            Head::Constant(value) => return Ranges::modulo(width, &Interval::point(value.clone())),
            Head::Variable(_) => {
                return self.declared.get(&term).cloned().unwrap_or_else(|| Ranges::full(width));
            }
            Head::AddRec(of) => return self.recurrence_ranges(*of, term),
            Head::Apply(op) => *op,
        };
        let extremum = |sign, pick: fn(Int, Int) -> Int| {
            let both = |a: Interval, b: Interval| Interval::new(pick(a.lo, b.lo), pick(a.hi, b.hi));
            let exact = each(sign).reduce(both).unwrap_or_else(|| Interval::full(width, sign));
            let any = args.iter().map(|&arg| self.ranges(arg)).reduce(|a, b| a.hull(&b));
            any.iter().fold(Ranges::modulo(width, &exact), |a, b| a.meet(b))
        };
        match op {
            Op::Add => Ranges::of_both(width, |sign| {
                let parts = args.iter().map(|&arg| self.narrowest(sign, arg));
                parts.fold(Interval::point(Int::ZERO), |a, b| a.plus(&b))
            }),
            Op::Mul => Ranges::of_both(width, |sign| {
                let parts = args.iter().map(|&arg| self.narrowest(sign, arg));
                parts.fold(Interval::point(Int::ONE), |a, b| match a.times(&b) {
                    product if (&product.hi - &product.lo).bit_len() > width.bits() => {
                        Interval::full(width, sign)
                    }
                    product => product,
                })
            }),
            Op::UDiv => {
                let (dividend, divisor) = (self.range(Unsigned, args[0]), self.range(Unsigned, args[1]));
                let lo = dividend.lo.div_floor(&divisor.hi.max(Int::ONE));
                let hi = if divisor.lo.is_zero() {
                    width.greatest(Unsigned)
                } else {
                    dividend.hi.div_floor(&divisor.lo)
                };
                Ranges::modulo(width, &Interval::new(lo, hi))
            }
            Op::SDiv | Op::Rem(_) | Op::FloorDiv | Op::FloorMod => {
                Ranges::modulo(width, &self.division_range(op, args[0], args[1]))
            }
            Op::BitAnd | Op::BitOr | Op::BitXor => self.bitwise_ranges(op, args),
            Op::Shl | Op::Shr(_) => self.shift_ranges(op, args[0], args[1]),
            Op::Select => self.ranges(args[1]).hull(&self.ranges(args[2])),
            Op::Min(sign) => extremum(sign, Ord::min),
            Op::Max(sign) => extremum(sign, Ord::max),
            Op::UMinSeq | Op::And => extremum(Unsigned, Ord::min),
            Op::Or => extremum(Unsigned, Ord::max),
            Op::Extend(sign) => Ranges::modulo(width, &self.range(sign, args[0])),
            Op::Trunc => Ranges::of_both(width, |sign| self.range(sign, args[0])),
            Op::Compare(_) => Ranges::full(width),
            Op::Ctlz | Op::Cttz | Op::Ctpop => {
                let Interval { lo, hi } = self.range(Unsigned, args[0]);
                let interval = match op {
                    Op::Ctlz => Interval::new(width.bits() - hi.bit_len(), width.bits() - lo.bit_len()),
                    Op::Cttz if lo.is_zero() => Interval::new(self.zeros(args[0]), width.bits()),
                    Op::Cttz => Interval::new(0, hi.bit_len() - 1),
                    _ => Interval::new(!lo.is_zero(), hi.bit_len()),
                };
                Ranges::modulo(width, &interval)
            }
        }
    }

    /// Bounds on a number that equals `term` modulo 2^w: the shorter of its two readings, else the one by `sign`.
    /// A constant is read as signed, which makes `-1 * x` a negation.
    fn narrowest(&self, sign: Sign, term: Term) -> Interval {
        self.with_ranges(term, |ranges| {
            let span = |sign| &ranges.get(sign).hi - &ranges.get(sign).lo;
            let sign = if span(sign).is_zero() { Signed } else { sign };
            ranges.get(if span(sign.other()) < span(sign) { sign.other() } else { sign }).clone()
        })
    }

    fn recurrence_ranges(&self, of: LoopKey, term: Term) -> Ranges {
        let (width, args) = (self.width(term), self.args(term));
        let Some(last) = self.nest.last_iteration(of).filter(|_| args.len() <= LONGEST_OPEN_RECURRENCE)
        else {
            return Ranges::full(width);
        };
        Ranges::of_both(width, |sign| {
            args.iter().enumerate().skip(1).fold(self.narrowest(sign, args[0]), |sum, (k, &arg)| {
                sum.plus(&self.narrowest(sign, arg).times(&Interval::new(0, last.choose(k))))
            })
        })
    }
}
