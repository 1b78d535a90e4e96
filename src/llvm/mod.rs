//! LLVM's textual IR, as clang, rustc and `opt` 14 to 22 write it.
//!
//! Integers, pointers and control flow are modelled. Any other instruction is an opaque value,
//! never an error. Nothing is parsed before it is asked for.
//!
//! ```
//! let text = "
//!     define i32 @double(i32 %x) {
//!       %sum = add i32 %x, %x
//!       ret i32 %sum
//!     }";
//! let module = scev::llvm::Module::parse(text)?;
//! for definition in module.functions() {
//!     assert!(!definition.may_have_loop());
//!     assert_eq!(definition.read()?.name(), "@double");
//! }
//! # Ok::<(), scev::Error>(())
//! ```

mod aliasing;
mod attributes;
mod body;
mod claims;
mod constant;
mod debug;
mod fault;
mod foreign;
mod forward;
mod harmless;
mod layout;
mod listing;
mod metadata;
mod module;
mod name;
mod scan;
mod symbol;
mod text;
mod token;
mod triple;
mod types;

pub(crate) use body::Local;
pub use claims::Printout;
pub(crate) use claims::{Measure, Printed, PrintedCount, PrintedForm};
pub use debug::{DebugInfo, Frame, Location, Shape, SourceType, SourceVariable};
pub(crate) use listing::{Listing, Statement};
pub use module::{Definition, Module};
pub use text::decode;
