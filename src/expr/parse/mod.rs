//! Reading text: tokens, then a tree, then widths, then values.
//!
//! Whatever the printer writes is read back with the same meaning, and every error has a place.

mod build;
mod constants;
mod declarations;
mod grammar;
mod infer;
mod lex;
mod literal;
mod paste;
mod query;
mod tree;

pub use declarations::Declarations;
pub use query::{Goal, Parsed, Text};
