//! Canonical terms, interned in a table, so that two are equal just if they are the same.
//!
//! A term is a total function of its variables and its loops' iteration numbers, and carries no wrap flags. Equal
//! structure is equal identity. The operands of a recurrence are invariant in its loop.

mod arithmetic;
mod bitwise;
mod division;
mod export;
mod lattice;
mod loops;
mod measure;
mod node;
mod range;
mod recurrence;
#[cfg(test)]
pub(crate) mod sample;
mod store;
#[cfg(test)]
mod tests;
mod unary;

pub(crate) use export::{Exporter, Names};
pub(crate) use loops::{LoopKey, Nest};
pub(crate) use node::{Args, Head, Node, Term, VariableKey};
#[cfg(test)]
pub(crate) use recurrence::product_weight;
pub(crate) use store::{Cost, Leaf, Terms, VariableInfo};
