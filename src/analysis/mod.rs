//! The clients of the engine and the SSA form.

pub mod audit;
pub(crate) mod cache;
mod count;
mod evolution;
mod poison;
pub(crate) mod report;
pub(crate) mod speculate;
