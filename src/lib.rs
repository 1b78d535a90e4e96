//! Scalar evolution over wrapping integers.

pub mod ir;
mod limits;
mod num;
mod smt;

pub use limits::Limits;
pub use num::{Int, Predicate, Sign, Width};
