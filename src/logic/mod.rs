//! Conditions on true integers, the facts in force at a place, and the provers.
//!
//! A prover may fail to prove what is true, and never proves what is false. They are tried cheapest first: constants,
//! ranges, linear inequalities, Z3.

mod assume;
mod encode;
mod export;
mod facts;
mod formula;
mod induction;
mod linear;
mod poly;
mod prover;
mod smtlib;
mod sufficient;
#[cfg(test)]
mod tests;
mod witness;

pub(crate) use facts::{Context, Facts, Leaves};
pub(crate) use formula::Formula;
pub(crate) use poly::{Atom, Cond, Monomial, Poly};
pub use prover::Method;
pub(crate) use prover::{OuterShare, Prover};
