//! The clients of the engine and the SSA form.

pub mod audit;
mod count;
mod evolution;
pub(crate) mod report;
pub(crate) mod speculate;
