//! True integers: sums and products that never wrap.
//!
//! A quantity is small enough to walk as a tree and to evaluate. One that would not be is a read of an invalid expression.

use super::node::TOO_DEEP;
use super::{Condition, Expr, Loop, Point, Relation};
use crate::error::Error;
use crate::limits::fixed::input::{MAX_DEPTH, MAX_QUANTITY_BITS, MAX_QUANTITY_TERMS};
use crate::num::{Int, Sign, Width};
use std::ops;
use std::sync::Arc;

/// A true integer, which never wraps: one side of a [`Condition`].
///
/// ```
/// use scev::{Int, Quantity};
///
/// assert_eq!((Quantity::number(Int::pow2(64)) - 3).to_string(), "2^64 - 3");
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Quantity(Arc<Node>);

#[derive(PartialEq, Eq, Hash)]
struct Node {
    shape: Shape,
    depth: u32,
    size: u32,
    /// A bound on the bits of the magnitude, with a count taken as 64.
    bits: u32,
}

#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Number(Int),
    Read(Sign, Expr),
    Count(Loop),
    Iteration(Loop),
    Sum(Vec<Quantity>),
    Product(Vec<Quantity>),
}

/// The top of a [`Quantity`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum QuantityKind<'a> {
    /// A constant.
    Number(&'a Int),
    /// A wrapped value, read as unsigned or as signed.
    Read(Sign, &'a Expr),
    /// A loop's unstated backedge count, a natural number. It prints as `%L.count`.
    Count(&'a Loop),
    /// A loop's iteration number, from 0. It prints as `iteration(%L)`, and is never part of an assumption.
    Iteration(&'a Loop),
    /// The sum of two or more terms.
    Sum(&'a [Quantity]),
    /// The product of two or more factors.
    Product(&'a [Quantity]),
}

impl Quantity {
    /// A constant.
    pub fn number(value: impl Into<Int>) -> Quantity {
        let value = value.into();
        Quantity::new(value.bit_len(), Shape::Number(value))
    }

    /// The bits of `expr`, read by `sign`.
    pub fn read(sign: Sign, expr: Expr) -> Quantity {
        Quantity::new(expr.width().bits(), Shape::Read(sign, expr))
    }

    /// The unstated backedge count of a loop.
    pub fn count(of: &Loop) -> Quantity {
        Quantity::new(64, Shape::Count(of.clone()))
    }

    pub(crate) fn iteration(of: &Loop) -> Quantity {
        Quantity::new(64, Shape::Iteration(of.clone()))
    }

    /// The sum, with nested sums flattened; 0 if there are no terms.
    pub fn sum(terms: impl IntoIterator<Item = Quantity>) -> Quantity {
        let terms = flatten(terms, |shape| matches!(shape, Shape::Sum(_)));
        match &terms[..] {
            [] => Quantity::number(0),
            [only] => only.clone(),
            _ => {
                let widest = terms.iter().map(|term| term.0.bits).max().unwrap_or(0);
                Quantity::new(widest + terms.len().ilog2() + 1, Shape::Sum(terms))
            }
        }
    }

    /// The product, with nested products flattened; 1 if there are no factors.
    pub fn product(factors: impl IntoIterator<Item = Quantity>) -> Quantity {
        let factors = flatten(factors, |shape| matches!(shape, Shape::Product(_)));
        match &factors[..] {
            [] => Quantity::number(1),
            [only] => only.clone(),
            _ => Quantity::new(
                factors.iter().map(|f| f.0.bits).fold(0, u32::saturating_add),
                Shape::Product(factors),
            ),
        }
    }

    fn new(bits: u32, shape: Shape) -> Quantity {
        let parts = shape.parts();
        let depth = 1 + parts.iter().map(|part| part.0.depth).max().unwrap_or(0);
        let size = parts.iter().map(|part| part.0.size).fold(1, u32::saturating_add);
        let error = match parts.iter().try_for_each(Quantity::validate) {
            Err(error) => error,
            _ if depth > MAX_DEPTH => TOO_DEEP,
            _ if size > MAX_QUANTITY_TERMS => {
                Error::TooLarge { what: "the number of terms", limit: MAX_QUANTITY_TERMS.into() }
            }
            _ if bits > MAX_QUANTITY_BITS => {
                Error::TooLarge { what: "the number of bits", limit: MAX_QUANTITY_BITS.into() }
            }
            _ => return Quantity(Arc::new(Node { shape, depth, size, bits })),
        };
        Expr::invalid(Width::I1, error).unsigned()
    }

    /// The top node, for matching.
    pub fn kind(&self) -> QuantityKind<'_> {
        match &self.0.shape {
            Shape::Number(value) => QuantityKind::Number(value),
            Shape::Read(sign, expr) => QuantityKind::Read(*sign, expr),
            Shape::Count(of) => QuantityKind::Count(of),
            Shape::Iteration(of) => QuantityKind::Iteration(of),
            Shape::Sum(terms) => QuantityKind::Sum(terms),
            Shape::Product(factors) => QuantityKind::Product(factors),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        match &self.0.shape {
            Shape::Read(_, expr) => expr.validate(),
            _ => Ok(()),
        }
    }

    /// Whether `other` is a negative number, and this is above it whatever its unsigned values are.
    ///
    /// Text that compares the two most likely meant those values to be signed.
    pub(super) fn is_above_negative(&self, other: &Quantity) -> bool {
        let Ok(number) = other.evaluate(&Point::new()) else { return false };
        number.is_negative() && self.least().is_some_and(|least| least > number)
    }

    /// The value when all its unsigned parts are 0, if it only grows with them.
    fn least(&self) -> Option<Int> {
        match &self.0.shape {
            Shape::Number(value) => Some(value.clone()),
            Shape::Read(Sign::Signed, _) => None,
            Shape::Read(Sign::Unsigned, _) | Shape::Count(_) | Shape::Iteration(_) => Some(Int::ZERO),
            Shape::Sum(terms) => terms.iter().try_fold(Int::ZERO, |sum, term| Some(sum + term.least()?)),
            Shape::Product(factors) => {
                let mut product = factors.iter().filter_map(Quantity::as_number).fold(Int::ONE, |a, b| a * b);
                if product.is_negative() {
                    return None;
                }
                for factor in factors.iter().filter(|factor| factor.as_number().is_none()) {
                    product = product * factor.least().filter(|least| !least.is_negative())?;
                }
                Some(product)
            }
        }
    }

    pub(crate) fn as_number(&self) -> Option<&Int> {
        match &self.0.shape {
            Shape::Number(value) => Some(value),
            _ => None,
        }
    }
}

impl Shape {
    fn parts(&self) -> &[Quantity] {
        match self {
            Shape::Sum(parts) | Shape::Product(parts) => parts,
            _ => &[],
        }
    }
}

fn flatten(parts: impl IntoIterator<Item = Quantity>, is_nested: fn(&Shape) -> bool) -> Vec<Quantity> {
    let mut flat = vec![];
    for part in parts {
        match &part.0.shape {
            nested if is_nested(nested) => flat.extend_from_slice(nested.parts()),
            _ => flat.push(part),
        }
    }
    flat
}

macro_rules! comparisons {
    ($($method:ident $relation:ident $doc:literal;)*) => {
        impl Quantity {$(
            #[doc = concat!("The condition `self ", $doc, " other`.")]
            pub fn $method(&self, other: impl Into<Quantity>) -> Condition {
                Condition::compare(Relation::$relation, self.clone(), other.into())
            }
        )*}
    };
}
comparisons! {
    lt Lt "<";
    le Le "<=";
    gt Gt ">";
    ge Ge ">=";
    equals Eq "==";
    differs Ne "!=";
}

impl From<i64> for Quantity {
    fn from(value: i64) -> Quantity {
        Quantity::number(value)
    }
}

impl From<Int> for Quantity {
    fn from(value: Int) -> Quantity {
        Quantity::number(value)
    }
}

impl From<&Quantity> for Quantity {
    fn from(quantity: &Quantity) -> Quantity {
        quantity.clone()
    }
}

macro_rules! arithmetic {
    ($($quantity:ty),*) => {$(
        impl<T: Into<Quantity>> ops::Add<T> for $quantity {
            type Output = Quantity;
            fn add(self, other: T) -> Quantity {
                Quantity::sum([self.into(), other.into()])
            }
        }

        impl<T: Into<Quantity>> ops::Sub<T> for $quantity {
            type Output = Quantity;
            fn sub(self, other: T) -> Quantity {
                Quantity::sum([self.into(), -other.into()])
            }
        }

        impl<T: Into<Quantity>> ops::Mul<T> for $quantity {
            type Output = Quantity;
            fn mul(self, other: T) -> Quantity {
                Quantity::product([self.into(), other.into()])
            }
        }

        impl ops::Neg for $quantity {
            type Output = Quantity;
            fn neg(self) -> Quantity {
                match self.as_number() {
                    Some(value) => Quantity::number(-value),
                    None => -1 * self,
                }
            }
        }

        arithmetic!(@literal $quantity: Add add, Sub sub, Mul mul);
    )*};
    (@literal $quantity:ty: $($name:ident $method:ident),*) => {$(
        impl ops::$name<$quantity> for i64 {
            type Output = Quantity;
            fn $method(self, other: $quantity) -> Quantity {
                ops::$name::$method(Quantity::number(self), other)
            }
        }
    )*};
}
arithmetic!(Quantity, &Quantity);
