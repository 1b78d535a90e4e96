//! The integration tests, as one binary.

mod arbitrary;
mod compiled;
mod expressions;
#[path = "../generator/mod.rs"]
mod generator;
mod guards;
mod ir;
mod llvm;
mod speculate;
