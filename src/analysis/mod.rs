//! The clients of the engine and the SSA form.

pub(crate) mod speculate;
