//! Intervals of true integers. A missing end is infinite.

use crate::num::{Int, Sign, Width};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub low: Option<Int>,
    pub high: Option<Int>,
}

fn both(a: &Option<Int>, b: &Option<Int>, join: impl Fn(&Int, &Int) -> Int) -> Option<Int> {
    Some(join(a.as_ref()?, b.as_ref()?))
}

impl Bounds {
    pub(crate) fn new(low: impl Into<Int>, high: impl Into<Int>) -> Bounds {
        Bounds { low: Some(low.into()), high: Some(high.into()) }
    }

    pub(crate) fn point(value: &Int) -> Bounds {
        Bounds::new(value.clone(), value.clone())
    }

    pub(crate) fn natural() -> Bounds {
        Bounds { low: Some(Int::ZERO), high: None }
    }

    pub(crate) fn of_type(width: Width, sign: Sign) -> Bounds {
        Bounds::new(width.least(sign), width.greatest(sign))
    }

    pub(crate) fn ends(&self) -> Option<(&Int, &Int)> {
        self.low.as_ref().zip(self.high.as_ref())
    }

    pub(crate) fn single(&self) -> Option<&Int> {
        self.ends().filter(|(low, high)| low == high).map(|ends| ends.0)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ends().is_some_and(|(low, high)| low > high)
    }

    pub(crate) fn at_least(&self, least: &Int) -> bool {
        self.low.as_ref().is_some_and(|low| low >= least)
    }

    pub(crate) fn at_most(&self, most: &Int) -> bool {
        self.high.as_ref().is_some_and(|high| high <= most)
    }

    /// The multiple of 2^w whose removal brings every member into the type's range, if one does.
    pub(crate) fn period(&self, width: Width, sign: Sign) -> Option<Int> {
        let (low, high) = self.ends()?;
        let offset = low - width.read(sign, low);
        (high - &offset <= width.greatest(sign)).then_some(offset)
    }

    pub(crate) fn hull(&self, other: &Bounds) -> Bounds {
        Bounds {
            low: both(&self.low, &other.low, |a, b| a.min(b).clone()),
            high: both(&self.high, &other.high, |a, b| a.max(b).clone()),
        }
    }

    pub(crate) fn meet(&self, other: &Bounds) -> Bounds {
        Bounds {
            low: self.low.iter().chain(&other.low).max().cloned(),
            high: self.high.iter().chain(&other.high).min().cloned(),
        }
    }

    pub(crate) fn plus(&self, other: &Bounds) -> Bounds {
        Bounds {
            low: both(&self.low, &other.low, |a, b| a + b),
            high: both(&self.high, &other.high, |a, b| a + b),
        }
    }

    pub(crate) fn scaled(&self, factor: &Int) -> Bounds {
        let [low, high] = [&self.low, &self.high].map(|end| end.as_ref().map(|end| end * factor));
        if factor.is_negative() { Bounds { low: high, high: low } } else { Bounds { low, high } }
    }

    pub(crate) fn times(&self, other: &Bounds) -> Bounds {
        match (self.ends(), other.ends()) {
            (Some((low, high)), _) => other.scaled(low).hull(&other.scaled(high)),
            (None, Some(_)) => other.times(self),
            _ if self.at_least(&Int::ZERO) && other.at_least(&Int::ZERO) => Bounds::natural(),
            _ => Bounds::default(),
        }
    }

    /// The floors of the quotients, where a divisor that is not positive gives 0.
    pub(crate) fn over(&self, divisor: &Bounds) -> Bounds {
        let by = |divisor: &Int| {
            let [low, high] = [&self.low, &self.high].map(|end| Some(end.as_ref()?.div_floor(divisor)));
            Bounds { low, high }
        };
        match divisor.ends() {
            Some((low, high)) if low.is_positive() => by(low).hull(&by(high)),
            _ => self.hull(&Bounds::new(0, 0)),
        }
    }
}
