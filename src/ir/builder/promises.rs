//! What the builder can be told about pointers, accesses and calls.

/// Promises about a pointer argument. A run that breaks one has undefined behaviour.
///
/// ```
/// use scev::ir::{FunctionBuilder, Pointee};
///
/// // Rust's `&[u32; 4]`.
/// let shared = Pointee::new().noalias().read_only().dereferenceable(16).aligned(4);
/// let table = FunctionBuilder::new("f").pointer_argument("table", scev::Width::I64, shared);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Pointee {
    pub(super) noalias: bool,
    pub(super) read_only: bool,
    pub(super) dereferenceable: u64,
    pub(super) align_log2: u32,
}

impl Pointee {
    /// No promise.
    pub fn new() -> Pointee {
        Pointee::default()
    }

    /// C's `restrict`: while the function runs, a byte that is accessed through this pointer and is written by anyone is
    /// accessed through no other.
    pub fn noalias(self) -> Pointee {
        Pointee { noalias: true, ..self }
    }

    /// Nothing is written through this pointer.
    pub fn read_only(self) -> Pointee {
        Pointee { read_only: true, ..self }
    }

    /// So many bytes can be loaded from it, until a call frees them.
    pub fn dereferenceable(self, bytes: u64) -> Pointee {
        Pointee { dereferenceable: bytes, ..self }
    }

    /// It is a multiple of the greatest power of two that divides `bytes`.
    pub fn aligned(self, bytes: u64) -> Pointee {
        Pointee { align_log2: bytes.max(1).trailing_zeros(), ..self }
    }
}

/// What is known of a load, a store, a fill or a copy.
///
/// ```
/// use scev::ir::{FunctionBuilder, MemoryFlags, Pointee};
/// use scev::Width;
///
/// // No store to the heap changes the runtime's own data.
/// let (heap, runtime) = (MemoryFlags::new().region(0), MemoryFlags::new().region(1));
/// let mut b = FunctionBuilder::new("f");
/// let context = b.pointer_argument("context", Width::I64, Pointee::new());
/// let base = b.load_pointer(context, runtime)?;
/// let zero = b.constant(Width::I32, 0);
/// b.store(base, zero, heap)?;
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct MemoryFlags {
    pub(super) region: Option<u32>,
    pub(super) read_only: bool,
    pub(super) volatile: bool,
}

impl MemoryFlags {
    /// A plain access, at any alignment, that may overlap any other.
    pub fn new() -> MemoryFlags {
        MemoryFlags::default()
    }

    /// Promises that no byte which is written in one region is accessed in another. The numbers are the caller's own.
    pub fn region(self, region: u32) -> MemoryFlags {
        MemoryFlags { region: Some(region), ..self }
    }

    /// Promises of a load that nothing changes its bytes while the function runs.
    pub fn read_only(self) -> MemoryFlags {
        MemoryFlags { read_only: true, ..self }
    }

    /// It is volatile or atomic: it stays where it is, and any shared memory may change with it.
    pub fn volatile(self) -> MemoryFlags {
        MemoryFlags { volatile: true, ..self }
    }
}

/// The memory that a call may read, or may write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// None that the function can see.
    Nothing,
    /// Any part of the objects that its pointer arguments point into.
    Arguments,
    /// That, and all that the rest of the program can reach.
    Anything,
}

/// What a call may do. To free memory is to write it, and what another thread does meanwhile counts too.
///
/// ```
/// use scev::ir::{CallEffects, FunctionBuilder, Pointee, Reach};
/// use scev::Width;
///
/// let mut b = FunctionBuilder::new("f");
/// let text = b.pointer_argument("text", Width::I64, Pointee::new());
/// let effects = CallEffects::new(Reach::Arguments, Reach::Nothing).always_returns().no_capture();
/// let length = b.call_with("strlen", &[text], effects, Some(Width::I64))?;
/// assert!(length.is_some());
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct CallEffects {
    pub(super) reads: Reach,
    pub(super) writes: Reach,
    pub(super) returns: bool,
    pub(super) captures: bool,
}

impl CallEffects {
    /// A call that may also keep its pointer arguments, unwind, or never come back.
    pub fn new(reads: Reach, writes: Reach) -> CallEffects {
        CallEffects { reads, writes, returns: false, captures: true }
    }

    /// It always comes back.
    pub fn always_returns(self) -> CallEffects {
        CallEffects { returns: true, ..self }
    }

    /// It neither keeps nor returns a copy of a pointer argument.
    pub fn no_capture(self) -> CallEffects {
        CallEffects { captures: false, ..self }
    }
}
