//! Scalar evolution over wrapping integers.

mod analysis;
mod engine;
mod error;
mod expr;
mod guard;
pub mod ir;
mod limits;
pub mod llvm;
mod logic;
mod num;
mod rewrite;
mod smt;
mod term;

pub use analysis::audit;
pub use analysis::cache::{CacheNest, DEFAULT_LINE_SIZE, LoopCost, Movement, Reference, cache_cost};
pub use analysis::report::{
    Analysis, Analyzer, Cause, CauseKind, Conditional, ExitReport, LoopReport, Taken, ValueReport,
};
pub use analysis::speculate::{DEFAULT_SPECULATION_BUDGET, Obstacle, Speculation, speculate};
pub use engine::{
    Choice, Engine, Extension, Precondition, Proof, Simplified, SimplifyOptions, Soundness, Verdict,
};
pub use error::{Error, Place};
pub use expr::{
    Assumption, Condition, ConditionKind, Expr, IntoExpr, Kind, Loop, Op, Point, Quantity, QuantityKind,
    Readable, Relation, Variable, WrapFlags,
};
pub use expr::{Declarations, Goal, Parsed, Text};
pub use guard::{Guard, Language};
pub use limits::{Histogram, Limits, Statistics};
pub use logic::Method;
pub use num::{Int, Predicate, Sign, Width};
pub use rewrite::{Justification, Step};
