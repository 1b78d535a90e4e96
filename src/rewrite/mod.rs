//! Rewriting by the rules in `rewrite-rules/`.
//!
//! Each simplification has a scratch e-graph of its own. Two terms share a class only if they are equal at the place
//! in question, under the assumptions made so far; the shared table of terms never learns of it.

mod assume;
mod explain;
mod instantiate;
mod lower;
mod parse;
#[cfg(test)]
mod proof;
mod rule;
mod saturate;
mod scratch;
mod search;
mod syntax;

pub(crate) use assume::Policy;
pub use explain::{Justification, Step};
pub(crate) use saturate::Rewriter;
