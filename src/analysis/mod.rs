//! The clients of the engine and the SSA form.

pub mod audit;
pub(crate) mod speculate;
