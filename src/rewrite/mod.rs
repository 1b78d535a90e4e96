//! Rewriting by the rules in `rewrite-rules/`, in two tiers: a greedy pass for every term, and equality saturation for
//! the few that become answers.
//!
//! Each simplification has a scratch e-graph of its own. Two terms share a class only if they are equal at the place
//! in question, under the assumptions made so far; the shared table of terms never learns of it.

mod assume;
mod conditions;
mod equalities;
mod explain;
mod extract;
mod factor;
mod greedy;
mod instantiate;
mod integers;
mod lower;
mod parse;
#[cfg(test)]
mod proof;
mod ring;
mod rule;
mod saturate;
mod scratch;
mod search;
mod syntax;
mod tiers;
mod widen;

pub(crate) use assume::Policy;
pub use explain::{Justification, Step};
pub(crate) use extract::Origin;
pub(crate) use greedy::Rewriter;
pub(crate) use widen::{Shape, Widenings};
