//! True integers, and their readings at a fixed width.
//!
//! A machine value is an [`Int`] in `0..2^w` beside its [`Width`].

mod big;
mod int;
mod interval;
mod modular;
mod polynomial;
mod predicate;
mod sum;
mod width;

pub use int::Int;
pub(crate) use interval::{Extent, Interval, Ranges};
pub(crate) use modular::inverse;
pub(crate) use polynomial::Polynomial;
pub use predicate::Predicate;
pub(crate) use sum::Sum;
pub use width::{Sign, Width};
