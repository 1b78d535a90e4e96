//! Integer combinations of keys. The keys are sorted and distinct, and no factor is zero.

use crate::num::Int;
use std::cmp::Ordering;
use std::ops;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sum<K> {
    pub terms: Vec<(K, Int)>,
    pub constant: Int,
}

impl<K: Ord + Clone> Sum<K> {
    pub(crate) fn number(value: impl Into<Int>) -> Sum<K> {
        Sum { terms: Vec::new(), constant: value.into() }
    }

    pub(crate) fn of(key: K) -> Sum<K> {
        Sum { terms: vec![(key, Int::ONE)], constant: Int::ZERO }
    }

    pub(crate) fn as_number(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub(crate) fn factor(&self, key: &K) -> Option<&Int> {
        self.terms.iter().find(|term| term.0 == *key).map(|term| &term.1)
    }

    /// Adds `factor * key`.
    pub(crate) fn push(&mut self, key: K, factor: Int) {
        match self.terms.binary_search_by(|term| term.0.cmp(&key)) {
            Ok(at) => {
                self.terms[at].1 = &self.terms[at].1 + factor;
                if self.terms[at].1.is_zero() {
                    self.terms.remove(at);
                }
            }
            Err(at) if !factor.is_zero() => self.terms.insert(at, (key, factor)),
            Err(_) => {}
        }
    }

    /// `a * self + b * other`.
    pub(crate) fn combine(&self, a: &Int, other: &Sum<K>, b: &Int) -> Sum<K> {
        self.combine_in(Vec::new(), a, other, b)
    }

    /// The same, in the space of `terms`.
    pub(crate) fn combine_in(&self, mut terms: Vec<(K, Int)>, a: &Int, other: &Sum<K>, b: &Int) -> Sum<K> {
        terms.clear();
        terms.reserve_exact(self.terms.len() + other.terms.len());
        let (mut left, mut right) = (&self.terms[..], &other.terms[..]);
        loop {
            let order = match (left, right) {
                ([], []) => break,
                ([], _) => Ordering::Greater,
                (_, []) => Ordering::Less,
                _ => left[0].0.cmp(&right[0].0),
            };
            let (key, factor) = match order {
                Ordering::Less => (&left[0].0, a * &left[0].1),
                Ordering::Greater => (&right[0].0, b * &right[0].1),
                Ordering::Equal => (&left[0].0, Int::sum_of_products(a, &left[0].1, b, &right[0].1)),
            };
            if !factor.is_zero() {
                terms.push((key.clone(), factor));
            }
            (left, right) = (&left[usize::from(order.is_le())..], &right[usize::from(order.is_ge())..]);
        }
        Sum { terms, constant: Int::sum_of_products(a, &self.constant, b, &other.constant) }
    }

    pub(crate) fn scaled(&self, factor: &Int) -> Sum<K> {
        if factor.is_zero() {
            return Sum::number(0);
        }
        let terms = self.terms.iter().map(|(key, own)| (key.clone(), own * factor));
        Sum { terms: terms.collect(), constant: &self.constant * factor }
    }

    pub(crate) fn offset(mut self, constant: impl Into<Int>) -> Sum<K> {
        self.constant.add_product(&Int::ONE, &constant.into());
        self
    }

    /// The factors' [common divisor](Int::common_divisor); 0 if there are none.
    pub(crate) fn content(&self) -> Int {
        let mut gcd = Int::ZERO;
        for (_, factor) in &self.terms {
            if matches!(factor.to_i128(), Some(1 | -1)) {
                return Int::ONE;
            }
            gcd = gcd.common_divisor(factor);
        }
        gcd
    }

    /// The quotient, rounded down, by a positive divisor of every factor.
    pub(crate) fn divided(mut self, divisor: &Int) -> Sum<K> {
        if !divisor.is_one() {
            self.terms.iter_mut().for_each(|term| term.1 = term.1.div_floor(divisor));
            self.constant = self.constant.div_floor(divisor);
        }
        self
    }
}

impl<K: Ord + Clone> ops::Add for &Sum<K> {
    type Output = Sum<K>;
    fn add(self, other: &Sum<K>) -> Sum<K> {
        self.combine(&Int::ONE, other, &Int::ONE)
    }
}

impl<K: Ord + Clone> ops::Sub for &Sum<K> {
    type Output = Sum<K>;
    fn sub(self, other: &Sum<K>) -> Sum<K> {
        self.combine(&Int::ONE, other, &Int::from(-1))
    }
}

impl<K: Ord + Clone> ops::Neg for &Sum<K> {
    type Output = Sum<K>;
    fn neg(self) -> Sum<K> {
        self.scaled(&Int::from(-1))
    }
}
