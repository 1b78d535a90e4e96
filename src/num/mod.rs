//! True integers, and their readings at a fixed width.
//!
//! A machine value is an [`Int`] in `0..2^w` beside its [`Width`].

mod big;
mod int;
mod predicate;
mod width;

pub use int::Int;
pub use predicate::Predicate;
pub use width::{Sign, Width};
