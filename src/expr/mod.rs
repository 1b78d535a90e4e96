//! Expressions over wrapping integers, and conditions over true integers: build, parse, print, evaluate.
//!
//! Nothing here simplifies, so the evaluator is an independent judge of the rules. Every value is immutable, and its
//! depth is bounded when it is built, so any walk may recurse.

mod check;
pub(crate) mod comparison;
mod condition;
mod evaluate;
mod flags;
mod names;
mod node;
mod op;
mod operators;
mod parse;
mod print;
mod quantity;
mod text;

pub use condition::{Assumption, Condition, ConditionKind, Relation};
pub use evaluate::Point;
pub use flags::WrapFlags;
pub use names::{Loop, Variable};
pub(crate) use names::{Owner, canonical, spell, unescape};
pub(crate) use node::SMALL_TREE;
pub use node::{Expr, Kind};
pub use op::Op;
pub use operators::IntoExpr;
pub use parse::{Declarations, Goal, Parsed, Text};
pub use print::Readable;
pub use quantity::{Quantity, QuantityKind};
