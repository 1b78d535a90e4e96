//! Building expressions with ordinary operators and methods.

use super::{Expr, Op, Quantity};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Predicate, Width};
use std::ops;

/// What can stand beside an [`Expr`] as an operand: another expression, or a literal, which takes its width.
pub trait IntoExpr {
    /// The operand, for use beside one of `width`.
    fn into_expr(self, width: Width) -> Expr;
}

impl IntoExpr for Expr {
    fn into_expr(self, _: Width) -> Expr {
        self
    }
}

impl IntoExpr for &Expr {
    fn into_expr(self, _: Width) -> Expr {
        self.clone()
    }
}

impl IntoExpr for i64 {
    fn into_expr(self, width: Width) -> Expr {
        Expr::constant(width, self)
    }
}

macro_rules! binary_methods {
    ($($(#[$doc:meta])* $method:ident $op:expr;)*) => {$(
        $(#[$doc])*
        pub fn $method(&self, other: impl IntoExpr) -> Expr {
            self.binary($op, other)
        }
    )*};
}

impl Expr {
    fn binary(&self, op: Op, other: impl IntoExpr) -> Expr {
        Expr::apply(op, self.width(), [self.clone(), other.into_expr(self.width())])
    }

    binary_methods! {
        /// Unsigned division. Dividing by 0 gives all ones.
        udiv Op::UDiv;
        /// The unsigned remainder. By 0 it is the dividend.
        urem Op::Rem(Unsigned);
        /// Signed division, rounded towards zero: see [`Op::SDiv`].
        sdiv Op::SDiv;
        /// The remainder with the sign of the dividend. By 0 it is the dividend.
        srem Op::Rem(Signed);
        /// Signed division, rounded down. Dividing by 0 gives all ones.
        floordiv Op::FloorDiv;
        /// The remainder with the sign of the divisor. By 0 it is the dividend.
        floormod Op::FloorMod;
        /// The logical shift to the right.
        lshr Op::Shr(Unsigned);
        /// The arithmetic shift to the right.
        ashr Op::Shr(Signed);
        /// The unsigned minimum.
        umin Op::Min(Unsigned);
        /// The unsigned maximum.
        umax Op::Max(Unsigned);
        /// The signed minimum.
        smin Op::Min(Signed);
        /// The signed maximum.
        smax Op::Max(Signed);
        /// Conjunction of `i1` values.
        and Op::And;
        /// Disjunction of `i1` values.
        or Op::Or;
    }

    /// A comparison of wrapped values, of type `i1`.
    pub fn compare(&self, predicate: Predicate, other: impl IntoExpr) -> Expr {
        Expr::apply(Op::Compare(predicate), Width::I1, [self.clone(), other.into_expr(self.width())])
    }

    /// `yes` if this `i1` is true, and else `no`.
    pub fn select(&self, yes: &Expr, no: impl IntoExpr) -> Expr {
        Expr::apply(Op::Select, yes.width(), [self.clone(), yes.clone(), no.into_expr(yes.width())])
    }

    /// Zero extension.
    pub fn zext(&self, width: Width) -> Expr {
        Expr::apply(Op::Extend(Unsigned), width, [self.clone()])
    }

    /// Sign extension.
    pub fn sext(&self, width: Width) -> Expr {
        Expr::apply(Op::Extend(Signed), width, [self.clone()])
    }

    /// The low bits.
    pub fn trunc(&self, width: Width) -> Expr {
        Expr::apply(Op::Trunc, width, [self.clone()])
    }

    /// The value as a true integer, from 0 to 2^w - 1.
    pub fn unsigned(&self) -> Quantity {
        Quantity::read(Unsigned, self.clone())
    }

    /// The value as a true integer, from -2^(w-1) to 2^(w-1) - 1.
    pub fn signed(&self) -> Quantity {
        Quantity::read(Signed, self.clone())
    }
}

macro_rules! arithmetic {
    ($($expr:ty),*) => {$(
        impl<T: IntoExpr> ops::Add<T> for $expr {
            type Output = Expr;
            fn add(self, other: T) -> Expr {
                self.binary(Op::Add, other)
            }
        }

        impl<T: IntoExpr> ops::Sub<T> for $expr {
            type Output = Expr;
            fn sub(self, other: T) -> Expr {
                self.binary(Op::Add, -other.into_expr(self.width()))
            }
        }

        impl<T: IntoExpr> ops::Mul<T> for $expr {
            type Output = Expr;
            fn mul(self, other: T) -> Expr {
                self.binary(Op::Mul, other)
            }
        }

        /// `(-1 * x)`, as LLVM has it.
        impl ops::Neg for $expr {
            type Output = Expr;
            fn neg(self) -> Expr {
                match self.as_constant() {
                    Some(value) => Expr::constant(self.width(), -value),
                    None => -1 * self,
                }
            }
        }

        arithmetic!(@plain $expr: BitAnd bitand, BitOr bitor, BitXor bitxor, Shl shl);
        arithmetic!(@literal $expr: Add add, Sub sub, Mul mul);
    )*};
    (@plain $expr:ty: $($name:ident $method:ident),*) => {$(
        impl<T: IntoExpr> ops::$name<T> for $expr {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                self.binary(Op::$name, other)
            }
        }
    )*};
    (@literal $expr:ty: $($name:ident $method:ident),*) => {$(
        impl ops::$name<$expr> for i64 {
            type Output = Expr;
            fn $method(self, other: $expr) -> Expr {
                ops::$name::$method(Expr::constant(other.width(), self), other)
            }
        }
    )*};
}
arithmetic!(Expr, &Expr);
