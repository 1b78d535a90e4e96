//! The clients of the engine and the SSA form.

pub mod audit;
pub(crate) mod cache;
mod count;
mod evolution;
pub(crate) mod report;
pub(crate) mod speculate;
