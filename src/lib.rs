//! Scalar evolution over wrapping integers.

mod limits;
mod num;

pub use limits::Limits;
pub use num::{Int, Predicate, Sign, Width};
