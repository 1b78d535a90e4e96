//! The integration tests, as one binary.

#[cfg(feature = "cli")]
mod advise;
mod algebra;
mod arbitrary;
#[cfg(feature = "z3")]
mod audit;
mod cache;
mod check_ext;
#[cfg(feature = "cli")]
mod cli;
mod compiled;
mod embedding;
mod explain;
mod expressions;
#[path = "../generator/mod.rs"]
mod generator;
mod guards;
#[path = "../generator/indices.rs"]
mod indices;
mod ir;
mod layers;
mod lazy;
mod llvm;
mod loops;
#[cfg(feature = "cli")]
mod manual;
mod memory;
mod operators;
#[cfg(feature = "cli")]
mod optimize;
#[cfg(feature = "cli")]
mod plans;
mod programs;
mod prove;
#[path = "../generator/puzzles.rs"]
mod puzzles;
mod queries;
#[cfg(feature = "z3")]
mod refutations;
#[cfg(all(feature = "cli", feature = "z3"))]
mod released;
mod semantics;
mod simplify;
#[cfg(feature = "cli")]
#[path = "../generator/source/mod.rs"]
mod source;
mod speculate;
#[cfg(feature = "cli")]
mod stats;
