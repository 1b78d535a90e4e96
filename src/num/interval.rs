//! Closed intervals of true integers.

use super::{Int, Sign, Width};

/// The integers from `lo` to `hi`. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub lo: Int,
    pub hi: Int,
}

impl Interval {
    pub(crate) fn new(lo: impl Into<Int>, hi: impl Into<Int>) -> Interval {
        Interval { lo: lo.into(), hi: hi.into() }
    }

    pub(crate) fn point(value: Int) -> Interval {
        Interval { lo: value.clone(), hi: value }
    }

    pub(crate) fn full(width: Width, sign: Sign) -> Interval {
        Interval { lo: width.least(sign), hi: width.greatest(sign) }
    }

    pub(crate) fn as_point(&self) -> Option<&Int> {
        (self.lo == self.hi).then_some(&self.lo)
    }

    pub(crate) fn plus(&self, other: &Interval) -> Interval {
        Interval { lo: &self.lo + &other.lo, hi: &self.hi + &other.hi }
    }

    pub(crate) fn times(&self, other: &Interval) -> Interval {
        if !self.lo.is_negative() && !other.lo.is_negative() {
            return Interval { lo: &self.lo * &other.lo, hi: &self.hi * &other.hi };
        }
        let mut corners =
            [&self.lo * &other.lo, &self.lo * &other.hi, &self.hi * &other.lo, &self.hi * &other.hi];
        corners.sort_unstable();
        let [lo, _, _, hi] = corners;
        Interval { lo, hi }
    }

    /// The least interval that holds both.
    pub(crate) fn hull(&self, other: &Interval) -> Interval {
        Interval { lo: (&self.lo).min(&other.lo).clone(), hi: (&self.hi).max(&other.hi).clone() }
    }

    /// What both hold. If that is nothing, no run has such a value, and `self` serves as well as any.
    pub(crate) fn meet(&self, other: &Interval) -> Interval {
        let (lo, hi) = ((&self.lo).max(&other.lo), (&self.hi).min(&other.hi));
        if lo <= hi { Interval { lo: lo.clone(), hi: hi.clone() } } else { self.clone() }
    }

    /// An interval that holds every member modulo 2^w, read by `sign`.
    pub(crate) fn wrapped(&self, width: Width, sign: Sign) -> Interval {
        let lo = width.read(sign, &self.lo);
        let hi = &lo + (&self.hi - &self.lo);
        if hi <= width.greatest(sign) { Interval { lo, hi } } else { Interval::full(width, sign) }
    }

    /// Without the ends that are no multiples of 2^`zeros`.
    pub(crate) fn aligned(&self, zeros: u32) -> Interval {
        if zeros == 0 {
            return self.clone();
        }
        let down = |value: Int| (value >> zeros) << zeros;
        self.meet(&Interval { lo: -down(-&self.lo), hi: down(self.hi.clone()) })
    }
}

/// The least and the greatest value, where there is one: an interval that may have no end.
pub(crate) type Extent = [Option<Int>; 2];

impl Interval {
    pub(crate) fn extent(self) -> Extent {
        [Some(self.lo), Some(self.hi)]
    }

    /// Bounds on a product.
    pub(crate) fn multiply_extents(a: &Extent, b: &Extent) -> Extent {
        let closed = |[lo, hi]: &Extent| Some(Interval { lo: lo.clone()?, hi: hi.clone()? });
        match (closed(a).zip(closed(b)), a, b) {
            (Some((a, b)), ..) => a.times(&b).extent(),
            (_, [Some(a), _], [Some(b), _]) if !a.is_negative() && !b.is_negative() => [Some(a * b), None],
            _ => [None, None],
        }
    }
}

/// A machine value's bounds in both readings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ranges([Interval; 2]);

impl Ranges {
    pub(crate) fn full(width: Width) -> Ranges {
        Ranges(Sign::BOTH.map(|sign| Interval::full(width, sign)))
    }

    /// For a value that equals some member of `interval` modulo 2^w.
    pub(crate) fn modulo(width: Width, interval: &Interval) -> Ranges {
        Ranges(Sign::BOTH.map(|sign| interval.wrapped(width, sign)))
    }

    /// For a value that equals some member of each of `interval(sign)` modulo 2^w.
    pub(crate) fn of_both(width: Width, interval: impl FnMut(Sign) -> Interval) -> Ranges {
        let [unsigned, signed] = Sign::BOTH.map(interval);
        if unsigned == signed {
            return Ranges::modulo(width, &signed);
        }
        Ranges::modulo(width, &unsigned).meet(&Ranges::modulo(width, &signed))
    }

    pub(crate) fn get(&self, sign: Sign) -> &Interval {
        &self.0[sign as usize]
    }

    pub(crate) fn meet(&self, other: &Ranges) -> Ranges {
        Ranges(Sign::BOTH.map(|sign| self.get(sign).meet(other.get(sign))))
    }

    pub(crate) fn hull(&self, other: &Ranges) -> Ranges {
        Ranges(Sign::BOTH.map(|sign| self.get(sign).hull(other.get(sign))))
    }

    pub(crate) fn aligned(&self, zeros: u32) -> Ranges {
        Ranges(Sign::BOTH.map(|sign| self.get(sign).aligned(zeros)))
    }

    /// Whether a multiple of 2^`zeros` is within both readings of these aligned bounds. If so, one of the lower ends is.
    pub(crate) fn has_multiple(&self, width: Width, zeros: u32) -> bool {
        let is_within = |bits: &Int, sign| {
            let (Interval { lo, hi }, value) = (self.get(sign), width.read(sign, bits));
            *lo <= value && value <= *hi
        };
        self.0.iter().any(|Interval { lo, .. }| {
            lo.trailing_zeros().is_none_or(|own| own >= zeros)
                && Sign::BOTH.into_iter().all(|sign| is_within(lo, sign))
        })
    }
}
