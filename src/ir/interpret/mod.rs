//! An interpreter that knows poison and undefined behaviour, to judge claims by running them.
//!
//! It shares no logic with the analyses. A value is `Some` unsigned integer, or `None` for poison.
//! `undef` is run as poison, so a run that is defined here is defined whatever `undef` is.
//! A run has a [`Memory`], or else leaves loads to the [`Host`] and knows only the bounds of stack
//! slots and globals, and the contents of constant globals. The host gives the results of calls.
//!
//! ```
//! use scev::ir::interpret::{Event, Interpreter, Outcome, State};
//! use scev::{Int, llvm::Module};
//!
//! let module = Module::parse("
//!     define i8 @count(i8 %n) {
//!     entry:
//!       br label %loop
//!     loop:
//!       %i = phi i8 [ 0, %entry ], [ %next, %loop ]
//!       %next = add nsw i8 %i, 1
//!       %more = icmp ult i8 %next, %n
//!       br i1 %more, label %loop, label %exit
//!     exit:
//!       ret i8 %next
//!     }")?;
//! let function = module.functions().next().unwrap().read()?;
//! let interpreter = Interpreter::new(&function);
//!
//! let mut counts = Vec::new();
//! let mut watch = |event: Event<'_>, _: &State<'_>| {
//!     if let Event::Exit { backedges, .. } = event {
//!         counts.push(backedges);
//!     }
//! };
//! assert_eq!(interpreter.run([Int::from(5)], 10_000, &mut watch)?, Outcome::Returned(Some(Int::from(5))));
//! // Past 127 the sum is poison, and so is the condition of the branch.
//! assert!(matches!(interpreter.run([Int::from(200)], 10_000, &mut watch)?, Outcome::Undefined(_)));
//! assert_eq!(counts, [4]);
//! # Ok::<(), scev::Error>(())
//! ```

mod access;
mod address;
mod arithmetic;
mod callee;
mod control;
mod history;
mod instruction;
mod memory;

pub use memory::Memory;

use super::{Block, Cfg, Function, Value};
use crate::{Error, Int};

/// Runs one function, as often as wanted.
#[derive(Debug)]
pub struct Interpreter<'f> {
    function: &'f Function,
    cfg: Cfg,
}

impl<'f> Interpreter<'f> {
    /// Prepares to run `function`.
    pub fn new(function: &'f Function) -> Interpreter<'f> {
        Interpreter { function, cfg: Cfg::new(function) }
    }

    /// Runs at most `steps` instructions and branches. Arguments wrap to their types; `None` is poison.
    ///
    /// # Errors
    ///
    /// If there is not one argument for each of the function's.
    pub fn run(
        &self,
        arguments: impl IntoIterator<Item = impl Into<Option<Int>>>,
        steps: u64,
        host: &mut dyn Host,
    ) -> Result<Outcome, Error> {
        self.start(None, arguments.into_iter().map(Into::into).collect(), steps, host)
    }

    /// The same in a [`Memory`], which has an example, and which is left as the run leaves it.
    ///
    /// Loads and the memory intrinsics ask nothing of the host. Other calls read, write, keep and free what their
    /// attributes allow, at random. It is undefined behaviour to access what is no live object, or to break a promise
    /// about alignment or aliasing.
    ///
    /// # Errors
    ///
    /// If there is not one argument for each of the function's.
    pub fn run_in(
        &self,
        memory: &mut Memory,
        arguments: impl IntoIterator<Item = impl Into<Option<Int>>>,
        steps: u64,
        host: &mut dyn Host,
    ) -> Result<Outcome, Error> {
        self.start(Some(memory), arguments.into_iter().map(Into::into).collect(), steps, host)
    }

    fn start(
        &self,
        mut given: Option<&mut Memory>,
        arguments: Vec<Option<Int>>,
        steps: u64,
        host: &mut dyn Host,
    ) -> Result<Outcome, Error> {
        let (expected, found) = (self.function.arguments.len(), arguments.len());
        if expected != found {
            return Err(Error::ArgumentCount { of: self.function.name().into(), expected, found });
        }
        let mut memory = Memory::new(0);
        if let Some(given) = &mut given {
            std::mem::swap(*given, &mut memory);
        }
        memory.big_endian = self.function.big_endian;
        let (addresses, traffic) = (address::Addresses::new(&memory), access::Traffic::new(&memory));
        let objects = memory.objects.len();
        let state = State {
            memory,
            has_memory: given.is_some(),
            function: self.function,
            cfg: &self.cfg,
            cells: vec![None; self.function.value_count()],
            loops: Vec::new(),
        };
        let mut machine = Machine { state, host, arguments, steps, interactions: 0, addresses, traffic };
        let Err(outcome) = machine.run();
        if let Some(given) = given {
            *given = machine.state.memory;
            given.end_run(objects);
        }
        Ok(outcome)
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It returned this integer or pointer. `None` for poison, and for any other result or none.
    Returned(Option<Int>),
    /// It had undefined behaviour, for this reason. Nothing seen on the way refutes anything.
    Undefined(&'static str),
    /// It unwound, failed a guard, called what never returns, or was stopped by the host.
    Stopped,
    /// The loop with this header came back to an earlier state, so it never ends, and it is allowed not to.
    Diverges(Block),
    /// The steps ran out, or a run in a [`Memory`] met an object or an access of no modest, constant size. Undefined behaviour may still have followed.
    OutOfSteps,
}

/// What a function cannot compute by itself, and who watches it run. A closure is a host that only watches.
pub trait Host {
    /// Answers a request for `value`.
    fn supply(&mut self, value: Value, request: Request<'_>, state: &State<'_>) -> Reply {
        let _ = (value, request, state);
        Reply::Any
    }

    /// Picks one of the edges of an `indirectbr` or the like, by its index below `edges`.
    fn choose(&mut self, block: Block, edges: usize) -> usize {
        let _ = (block, edges);
        0
    }

    /// Sees an event just after it happened.
    fn observe(&mut self, event: Event<'_>, state: &State<'_>) {
        let _ = (event, state);
    }

    /// Skips iterations of the loop whose header is being entered. It is for the auditor, which proves its leaps.
    #[doc(hidden)]
    fn leap(&mut self, header: Block, state: &State<'_>) -> Leap {
        let _ = (header, state);
        Leap::None
    }

    /// Sees a value just before it is computed, and may have it run as poison by answering false. It is for the auditor.
    #[doc(hidden)]
    fn trusts(&mut self, value: Value, state: &State<'_>) -> bool {
        let _ = (value, state);
        true
    }
}

pub(crate) use sealed::Leap;

mod sealed {
    /// `pub` only because [`Host`](super::Host) asks for it; it is not exported.
    #[derive(Debug)]
    pub enum Leap {
        None,
        /// So many iterations, which add this to each of the header's parameters.
        Ahead(u64, Vec<crate::Int>),
        Endless,
    }
}

impl<F: FnMut(Event<'_>, &State<'_>)> Host for F {
    fn observe(&mut self, event: Event<'_>, state: &State<'_>) {
        self(event, state);
    }
}

/// What the host is asked for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Request<'a> {
    /// What is in memory at this address.
    Load(&'a Int),
    /// A call of this function, or of an unnamed one, with these arguments. It may have no result.
    Call(Option<&'a str>, &'a [Option<Int>]),
    /// The address of a global or of a fresh stack slot.
    Address,
    /// Frozen poison, `vscale`, or the result of an instruction that is not modelled.
    Arbitrary,
}

/// The host's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// Leaves it to the interpreter: a free address, or the least value that the attributes allow.
    Any,
    /// This integer, wrapped to the type.
    Value(Int),
    /// Poison.
    Poison,
    /// The call unwinds.
    Unwind,
    /// The run ends here.
    Stop,
}

/// Something that happened. An edge is followed by the exits that it makes, the entry of its
/// target, and the definition of each of the target's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// An argument, parameter or instruction got its value.
    Define(Value),
    /// The edge at `index` among those of `from` was taken.
    #[non_exhaustive]
    Edge {
        /// Its source.
        from: Block,
        /// 0 for true and for a switch's default.
        index: usize,
        /// Its target.
        to: Block,
    },
    /// A loop was left. Its values and its iteration can still be read.
    #[non_exhaustive]
    Exit {
        /// The loop's header.
        header: Block,
        /// The block that left it.
        from: Block,
        /// How many backedges were taken since it was entered.
        backedges: u64,
    },
    /// A block was entered, and its parameters have their values.
    Enter(Block),
    /// This value was stored at this address.
    Store(&'a Int, Value),
    /// Some bytes of a [`Memory`] were read, or were written or freed.
    #[non_exhaustive]
    Access {
        /// The load, store or call that did it, or during which another thread did.
        instruction: Value,
        /// The first address.
        start: u64,
        /// One past the last.
        end: u64,
        /// False for a read.
        is_write: bool,
    },
}

/// A value that is not poison.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Cell {
    bits: Int,
    /// The object that a pointer is based on, if that is known.
    object: Option<u32>,
    /// The pointer that a pointer is derived from by offsets, masks and copies.
    origin: Option<Value>,
}

impl From<Int> for Cell {
    fn from(bits: Int) -> Cell {
        Cell { bits, object: None, origin: None }
    }
}

/// A run in progress.
#[derive(Debug)]
pub struct State<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    cells: Vec<Option<Cell>>,
    /// The loops around the current block, outermost first.
    loops: Vec<control::Activation>,
    /// Empty in a run that has none.
    memory: Memory,
    has_memory: bool,
}

impl State<'_> {
    /// The memory as it is now, in a run that has one.
    pub fn memory(&self) -> Option<&Memory> {
        self.has_memory.then_some(&self.memory)
    }

    /// The latest bits of a value, unsigned. `None` if it is poison or has not been computed.
    pub fn value(&self, value: Value) -> Option<&Int> {
        self.function.owns(value).then(|| self.bits(value))?
    }

    /// The backedges taken since the loop with this header was entered. `None` outside that loop.
    pub fn iteration(&self, header: Block) -> Option<u64> {
        self.iterations().find(|entry| entry.0 == header).map(|entry| entry.1)
    }

    /// The header and the iteration of each loop that is running, outermost first.
    pub fn iterations(&self) -> impl Iterator<Item = (Block, u64)> + '_ {
        self.loops.iter().map(|active| (self.cfg[active.id].header, active.backedges))
    }

    /// The pointer that this one is derived from, which may be itself. `None` for poison and for what is no pointer.
    pub(crate) fn origin(&self, pointer: Value) -> Option<Value> {
        self.cells[pointer.index()].as_ref()?.origin
    }

    #[inline]
    fn bits(&self, value: Value) -> Option<&Int> {
        self.cells[value.index()].as_ref().map(|cell| &cell.bits)
    }

    fn cell(&self, value: Value) -> Option<Cell> {
        self.cells[value.index()].clone()
    }
}

/// `Err` ends the run.
type Step<T> = Result<T, Outcome>;

struct Machine<'f, 'h> {
    state: State<'f>,
    host: &'h mut dyn Host,
    arguments: Vec<Option<Int>>,
    steps: u64,
    /// How often the host was asked, or progress was made. A loop can only be seen to repeat while this stands still.
    interactions: u64,
    addresses: address::Addresses<'f>,
    traffic: access::Traffic,
}
