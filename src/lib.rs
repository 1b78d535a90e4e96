//! Scalar evolution over wrapping integers: how values change in loops, how often the loops run, and what must be
//! assumed for that to hold. "Unknown" is always a possible answer.
//!
//! # Simplify under assumptions
//!
//! An [`Expr`] is built with ordinary operators, and wraps at its [`Width`]. The recurrence `{0,+,1}<%L>` starts at 0 and
//! grows by 1 in each iteration of the [`Loop`] `%L`. An [`Engine`] holds the variables, counts and facts. Its answer comes
//! with the [`Assumption`]s that it could neither prove nor refute, and a [`Guard`] turns those into a run-time check.
//!
//! ```
//! use scev::{Engine, Expr, Guard, Width};
//!
//! let mut engine = Engine::new();
//! let (n, of) = (engine.variable("N", Width::I32)?, engine.declare_loop("L"));
//! engine.set_count(&of, n.unsigned())?;
//! let i = Expr::addrec(&of, [0, 1].map(|k| Expr::constant(Width::I32, k)));
//! let offset = [(i * 2 + 1).zext(Width::I64) * 8];
//!
//! let answer = engine.simplify(&offset)?;
//! assert_eq!(answer.results()[0].to_string(), "{8,+,16}<%L>");
//! assert_eq!(answer.assumptions()[0].text(), "2*%N + 1 < 2^32");
//! assert_eq!(Guard::new(answer.assumptions())?.check().to_string(), "(%N ult 2147483648)");
//!
//! // A fact is a `Condition` on `Quantity`s, which are true integers. This one discharges the assumption.
//! engine.assume(n.unsigned().lt(1000))?;
//! assert!(engine.simplify(&offset)?.assumptions().is_empty());
//! # Ok::<(), scev::Error>(())
//! ```
//!
//! | To find | Call |
//! | --- | --- |
//! | The range of an index | [`Engine::range`] |
//! | Whether an access is always in bounds, or else under what check | [`Engine::precondition`] |
//! | A narrow counter as a wide recurrence | [`Engine::promote`] |
//! | Whether a widened step needs `sext` or `zext` | [`Engine::check_extensions`] |
//! | A proof or a counterexample | [`Engine::prove`] |
//! | The expression for a text in LLVM's SCEV syntax | [`Engine::parse`], [`Engine::read`] |
//!
//! # Analyse a function
//!
//! An [`ir::Function`] comes from your own IR through [`ir::FunctionBuilder`], or from LLVM's text through
//! [`llvm::Module`]. An [`Analyzer`] gives a [`LoopReport`] for each of its loops and a [`ValueReport`] for each value.
//!
//! ```
//! use scev::{Analyzer, Predicate, Sign, Width, ir::FunctionBuilder};
//!
//! // i = 0; do { i += 4 } while i < 100
//! let mut b = FunctionBuilder::new("f");
//! let (header, exit) = (b.block("loop"), b.block("exit"));
//! let (i, zero) = (b.parameter(header, "i", Width::I32)?, b.constant(Width::I32, 0));
//! b.jump(header, &[zero])?;
//! b.switch_to(header)?;
//! let next = b.add(i, 4)?;
//! let more = b.compare(Predicate::Lt(Sign::Unsigned), next, 100)?;
//! b.branch(more, (header, &[next]), (exit, &[]))?;
//! b.switch_to(exit)?;
//! b.ret(None)?;
//!
//! let analysis = Analyzer::new().analyze(&b.finish()?);
//! assert_eq!(analysis.of_loop(header).unwrap().constant_max(), Some(&24.into()));
//! assert_eq!(analysis.of_value(i).unwrap().range(Sign::Unsigned), 0.into()..=96.into());
//! # Ok::<(), scev::Error>(())
//! ```
//!
//! | To find | Call |
//! | --- | --- |
//! | One answer, without paying for the others | [`ScalarEvolution`] |
//! | Whether a bounds check in a loop can fail | [`ExitReport::taken`] |
//! | One guard that hoists a loop's loads and removes its checks | [`plan`] |
//! | Which loop of a nest should be innermost | [`cache_cost`] |
//! | Which branches can become selects | [`speculate`] |
//! | Whether another analysis is right | [`audit`] |
//! | What a run really does | [`ir::interpret`] |
//!
//! # Errors, limits and features
//!
//! Bad input and misuse give an [`Error`]. [`Limits`] bound the work, never the time, so every run gives the same answers.
//!
//! The features `cli` (the `scev` command), `z3` (the last prover) and `gmp` (faster integers past 128 bits, under the
//! LGPL) are on by default. Without them the crate is pure Rust, and returns as assumptions what only Z3 could prove.

#![forbid(unsafe_code)]

// The generator of loops with memory names the crate, and unit tests use it too.
#[cfg(test)]
extern crate self as scev;

mod analysis;
pub mod audit;
mod emit;
mod engine;
mod error;
mod expr;
mod guard;
pub mod ir;
mod limits;
pub mod llvm;
mod logic;
mod num;
pub mod optimize;
pub mod plan;
mod rewrite;
mod smt;
mod term;

pub use analysis::analyzer::Analyzer;
pub use analysis::cache::{CacheNest, DEFAULT_LINE_SIZE, LoopCost, Movement, Reference, cache_cost};
pub use analysis::evolution::{ScalarEvolution, Scope};
pub use analysis::report::{
    Analysis, Cause, CauseKind, Conditional, ExitReport, LoopReport, Taken, ValueReport,
};
pub use analysis::speculate::{DEFAULT_SPECULATION_BUDGET, Obstacle, Speculation, speculate};
pub use engine::{
    Caveat, Choice, Engine, Extension, Precondition, Proof, Simplified, SimplifyOptions, Soundness, Verdict,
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

/// The manual's pages that have Rust examples, which run as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/guards.md")]
    mod guards {}
    #[doc = include_str!("../docs/ir.md")]
    mod ir {}
    #[doc = include_str!("../docs/library.md")]
    mod library {}
    #[doc = include_str!("../docs/speculate.md")]
    mod speculate {}
}
