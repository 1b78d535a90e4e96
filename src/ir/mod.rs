//! A small SSA form that belongs to no compiler.
//!
//! Blocks have parameters and edges carry arguments. Poison, undefined behaviour and termination
//! are opt-in: each is there only where a flag, an attribute or an instruction says so.

mod alias;
mod builder;
mod caveat;
mod cfg;
mod check;
pub(crate) mod dominators;
mod edit;
mod function;
mod instruction;
pub mod interpret;
mod loops;
mod merge;
mod poison;
mod preheaders;
mod print;
mod slice;
mod slots;
mod verify;

pub(crate) use alias::{About, Aliasing, Footprint, Interference, Size};
pub(crate) use alias::{AliasClass, AliasScope, CallMemory, MemoryIntrinsic, Permission, TypeTag};
pub use builder::{CallEffects, FunctionBuilder, MemoryFlags, Operand, Pointee, Reach};
pub(crate) use caveat::{Caveats, Forbidden};
pub(crate) use cfg::Cfg;
pub use function::{Block, Function, Value};
pub(crate) use function::{Edge, EdgeId, Name, Terminator, ValueData};
pub(crate) use instruction::{
    Access, Address, Attributes, Call, Cast, ConstantData, Effects, Global, Op, Opaque, Scale, Type,
};
pub use instruction::{BinaryOp, Flags, UnaryOp};
pub(crate) use loops::LoopId;
pub(crate) use merge::Merge;
pub(crate) use poison::{Poison, Premise, Reached};
pub(crate) use verify::verify;
