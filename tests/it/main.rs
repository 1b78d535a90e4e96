//! The integration tests, as one binary.

mod arbitrary;
mod compiled;
mod expressions;
mod guards;
#[path = "../generator/mod.rs"]
mod generator;
mod ir;
