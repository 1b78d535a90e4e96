//! The integer constructors, which keep polynomials multiplied out and drop wraps that cannot matter.

use super::{BitOp, Node, Term, Terms};
use crate::limits::fixed::audit::{GROUPED_DEGREE, MONOMIALS, UNWRAPPED_DEGREE};
use crate::num::{Int, Sign, Width};

impl Terms {
    pub(crate) fn constant(&mut self, value: impl Into<Int>) -> Term {
        self.intern(Node::Sum(value.into(), Vec::new()))
    }

    /// The constant and the monomials of an integer term.
    pub(super) fn parts(&self, term: Term) -> (Int, Vec<(Term, Int)>) {
        match self.node(term) {
            Node::Sum(constant, parts) => (constant.clone(), parts.clone()),
            _ => (Int::ZERO, vec![(term, Int::ONE)]),
        }
    }

    pub(super) fn collect(&self, mut constant: Int, summands: &[(Term, Int)]) -> (Int, Vec<(Term, Int)>) {
        let mut parts = Vec::with_capacity(summands.len());
        for (term, factor) in summands {
            match self.node(*term) {
                Node::Sum(inner, monomials) => {
                    constant = constant + inner * factor;
                    parts.extend(monomials.iter().map(|(term, inner)| (*term, inner * factor)));
                }
                _ => parts.push((*term, factor.clone())),
            }
        }
        parts.sort_by_key(|part| part.0);
        parts.dedup_by(|later, kept| {
            if later.0 == kept.0 {
                kept.1 = &kept.1 + &later.1;
            }
            later.0 == kept.0
        });
        parts.retain(|part| !part.1.is_zero());
        (constant, parts)
    }

    /// `constant + Σ term * factor`.
    pub(crate) fn sum(&mut self, constant: Int, summands: &[(Term, Int)]) -> Term {
        match self.collect(constant, summands) {
            (constant, parts) if constant.is_zero() && parts.len() == 1 && parts[0].1.is_one() => parts[0].0,
            (constant, parts) => self.intern(Node::Sum(constant, parts)),
        }
    }

    pub(crate) fn add(&mut self, a: Term, b: Term) -> Term {
        self.sum(Int::ZERO, &[(a, Int::ONE), (b, Int::ONE)])
    }

    pub(crate) fn subtract(&mut self, a: Term, b: Term) -> Term {
        self.sum(Int::ZERO, &[(a, Int::ONE), (b, Int::from(-1))])
    }

    pub(crate) fn offset(&mut self, a: Term, by: impl Into<Int>) -> Term {
        self.sum(by.into(), &[(a, Int::ONE)])
    }

    pub(crate) fn scale(&mut self, a: Term, by: impl Into<Int>) -> Term {
        self.sum(Int::ZERO, &[(a, by.into())])
    }

    pub(super) fn factors(&self, monomial: Term) -> Vec<Term> {
        match self.node(monomial) {
            Node::Product(factors) => factors.clone(),
            _ => vec![monomial],
        }
    }

    pub(crate) fn is_large(&self, term: Term) -> bool {
        let is_steep =
            |term| matches!(self.node(term), Node::Product(factors) if factors.len() > GROUPED_DEGREE);
        match self.node(term) {
            Node::Sum(_, parts) => parts.len() > MONOMIALS || parts.iter().any(|part| is_steep(part.0)),
            _ => is_steep(term),
        }
    }

    /// Whether its bounds are longer than any polynomial of values of this width needs. Squaring doubles their length.
    /// An infinite end is judged by the degree, since a substitution can make it finite.
    pub(crate) fn is_vast(&self, term: Term, width: Width) -> bool {
        let bounds = self.bounds(term);
        [&bounds.low, &bounds.high].into_iter().any(|end| match end {
            Some(end) => end.bit_len() > 2 * GROUPED_DEGREE as u32 * (width.bits() + 64),
            None => self.degree(term) > UNWRAPPED_DEGREE,
        })
    }

    pub(crate) fn group(&mut self, term: Term) -> Term {
        if self.is_large(term) { self.intern(Node::Group(term)) } else { term }
    }

    pub(crate) fn multiply(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = (self.group(a), self.group(b));
        let ((a0, left), (b0, right)) = (self.parts(a), self.parts(b));
        let mut summands: Vec<_> = left.iter().map(|(term, factor)| (*term, factor * &b0)).collect();
        summands.push((b, a0));
        for (x, p) in &left {
            for (y, q) in &right {
                let mut factors = [self.factors(*x), self.factors(*y)].concat();
                factors.sort_unstable();
                summands.push((self.intern(Node::Product(factors)), p * q));
            }
        }
        self.sum(Int::ZERO, &summands)
    }

    /// The number of low bits that the coefficients show to be zero.
    pub(crate) fn low_zeros(&self, term: Term) -> u32 {
        let Node::Sum(constant, parts) = self.node(term) else { return 0 };
        let numbers = parts.iter().map(|part| &part.1).chain([constant]);
        numbers.filter_map(Int::trailing_zeros).min().unwrap_or(u32::MAX)
    }

    /// A term equal to this one modulo 2^w, with small coefficients and without the wraps that are no narrower.
    pub(crate) fn reduce(&mut self, mut term: Term, width: Width) -> Term {
        // Each round undoes one level of nesting; the rest may stay.
        for _ in 0..4 {
            let (constant, mut parts) = self.parts(term);
            let mut changed = false;
            for (monomial, coefficient) in &mut parts {
                let zeros = coefficient.trailing_zeros().unwrap_or(0);
                let factors = self.factors(*monomial);
                let bare = factors.iter().map(|&factor| match *self.node(factor) {
                    Node::Wrap(inner, wide, _)
                        if wide.bits() + zeros >= width.bits() && !self.is_vast(inner, wide) =>
                    {
                        inner
                    }
                    _ => factor,
                });
                let bare: Vec<Term> = bare.collect();
                if bare != factors {
                    *monomial =
                        bare.into_iter().fold(Term::ONE, |product, next| self.multiply(product, next));
                    changed = true;
                }
            }
            let (constant, mut parts) = self.collect(constant, &parts);
            parts.iter_mut().for_each(|part| part.1 = width.read(Sign::Signed, &part.1));
            term = self.sum(width.read(Sign::Signed, &constant), &parts);
            if !changed {
                break;
            }
        }
        term
    }

    /// The term modulo 2^w, in the range of `sign`.
    pub(crate) fn wrap(&mut self, term: Term, width: Width, sign: Sign) -> Term {
        if let Some(offset) = self.bounds(term).period(width, sign) {
            return self.offset(term, -offset);
        }
        let term = self.reduce(term, width);
        match self.bounds(term).period(width, sign) {
            Some(offset) => self.offset(term, -offset),
            None => self.intern(Node::Wrap(term, width, sign)),
        }
    }

    pub(crate) fn quotient(&mut self, a: Term, b: Term) -> Term {
        if let Some(divisor) = self.as_constant(b).cloned() {
            if !divisor.is_positive() {
                return Term::ZERO;
            }
            if let Node::Quotient(inner, first) = *self.node(a)
                && let Some(both) = self.as_constant(first).map(|first| first * &divisor)
            {
                let both = self.constant(both);
                return self.intern(Node::Quotient(inner, both));
            }
            let (constant, mut parts) = self.parts(a);
            if parts.iter().all(|part| part.1.mod_floor(&divisor).is_zero()) {
                parts.iter_mut().for_each(|part| part.1 = part.1.div_floor(&divisor));
                return self.sum(constant.div_floor(&divisor), &parts);
            }
        }
        self.intern(Node::Quotient(a, b))
    }

    /// The binomial coefficient `C(n, k)`.
    pub(crate) fn choose(&mut self, n: Term, k: usize) -> Term {
        let (mut falling, mut factorial) = (Term::ONE, Int::ONE);
        for j in 0..k {
            let factor = self.offset(n, -Int::from(j));
            falling = self.multiply(falling, factor);
            factorial = factorial * Int::from(j + 1);
        }
        self.exact(falling, factorial)
    }

    pub(super) fn exact(&mut self, a: Term, divisor: Int) -> Term {
        if divisor.is_one() { a } else { self.intern(Node::Exact(a, divisor)) }
    }

    /// Of two terms whose bounds are finite and not negative.
    pub(crate) fn bitwise(&mut self, op: BitOp, a: Term, b: Term) -> Term {
        let below = |a, b| self.bounds(a).high.as_ref().is_some_and(|a| a.bit_len() <= self.low_zeros(b));
        let common = match (self.as_constant(a).cloned(), self.as_constant(b).cloned()) {
            (Some(a), Some(b)) => Some(self.constant(a & b)),
            _ if a == b => Some(a),
            _ if below(a, b) || below(b, a) => Some(Term::ZERO),
            (Some(mask), _) => self.mask(b, mask),
            (_, Some(mask)) => self.mask(a, mask),
            _ => None,
        };
        let Some(common) = common else { return self.intern(Node::Bitwise(op, a.min(b), a.max(b))) };
        // a | b = a + b - (a & b), and a ^ b = a + b - 2 * (a & b).
        let times = match op {
            BitOp::And => return common,
            BitOp::Or => -1,
            BitOp::Xor => -2,
        };
        self.sum(Int::ZERO, &[(a, Int::ONE), (b, Int::ONE), (common, times.into())])
    }

    /// `a & mask`, field by field, if the mask has few runs of ones.
    fn mask(&mut self, a: Term, mut mask: Int) -> Option<Term> {
        let mut fields = Vec::new();
        while let Some(start) = mask.trailing_zeros() {
            if fields.len() == 3 {
                return None;
            }
            let length = ((mask.clone() >> start) + 1).trailing_zeros()?;
            let unit = self.constant(Int::pow2(start));
            let shifted = self.quotient(a, unit);
            fields.push((self.wrap(shifted, Width::of(length), Sign::Unsigned), Int::pow2(start)));
            mask = mask >> (start + length) << (start + length);
        }
        Some(self.sum(Int::ZERO, &fields))
    }

    pub(crate) fn ite(&mut self, test: Term, a: Term, b: Term) -> Term {
        match *self.node(test) {
            _ if test == Term::TRUE || a == b => a,
            _ if test == Term::FALSE => b,
            Node::Not(inner) => self.intern(Node::Ite(inner, b, a)),
            _ => self.intern(Node::Ite(test, a, b)),
        }
    }

    pub(crate) fn minimum(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = (a.min(b), a.max(b));
        let test = self.at_most(a, b);
        self.ite(test, a, b)
    }

    pub(crate) fn maximum(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = (a.min(b), a.max(b));
        let test = self.at_most(a, b);
        self.ite(test, b, a)
    }

    /// `Some(true)` if `test ? a : b` is the lesser of the two, and `Some(false)` if it is the greater.
    pub(super) fn extremum(&self, test: Term, a: Term, b: Term) -> Option<bool> {
        let Node::NotPositive(tested) = *self.node(test) else { return None };
        [true, false].into_iter().find(|&lesser| {
            let (x, y) = if lesser { (a, b) } else { (b, a) };
            let summands = [(tested, Int::ONE), (x, Int::from(-1)), (y, Int::ONE)];
            let (slack, parts) = self.collect(Int::ZERO, &summands);
            parts.is_empty() && (slack.is_zero() || slack.is_one())
        })
    }
}
