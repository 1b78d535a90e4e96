//! A function: its values, blocks and edges.
//!
//! Every block has a terminator, every edge has an argument of the right type for each parameter
//! of its target, and no edge leads to the entry. In reachable blocks each use is dominated by
//! its definition; in the others, values may define each other.

use super::{AliasClass, Attributes, Caveats, Cfg, Flags, Op, Type};
use crate::num::{Int, Width};
use smallvec::SmallVec;
use std::{fmt, hash, ops, slice, sync::OnceLock};

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name {
            index: u32,
            owner: u32,
        }

        impl $name {
            /// Dense, from 0.
            #[inline]
            pub(crate) fn index(self) -> usize {
                self.index as usize
            }
        }

        // The owner differs between runs, so it reaches neither hashes nor text.
        impl hash::Hash for $name {
            fn hash<H: hash::Hasher>(&self, state: &mut H) {
                self.index.hash(state);
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index)
            }
        }
    };
}

handle! {
    /// An argument, block parameter, constant or instruction of one [`Function`].
    Value
}
handle! {
    /// A basic block of one [`Function`].
    Block
}

/// A stretch of the function's table of names.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Name(u32, u32);

/// `pub` only because `Index` asks for it; it is not exported.
#[derive(Clone, Debug)]
pub struct ValueData {
    pub(crate) op: Op,
    pub(crate) ty: Type,
    pub(crate) flags: Flags,
    /// `None` for arguments, constants, globals and constant expressions, which are available everywhere.
    pub(crate) block: Option<Block>,
    /// 0 for a parameter; for an instruction, 1 + its index in the block.
    pub(crate) position: u32,
    pub(crate) attributes: Option<Box<Attributes>>,
    pub(crate) caveats: Option<Box<Caveats>>,
    /// The byte offset of its definition, in a function that was read from text.
    pub(crate) origin: u32,
    pub(crate) name: Name,
}

impl ValueData {
    pub(crate) fn new(op: Op, ty: Type) -> ValueData {
        let (flags, name) = (Flags::NONE, Name::default());
        ValueData {
            op,
            ty,
            flags,
            block: None,
            position: 0,
            attributes: None,
            caveats: None,
            origin: 0,
            name,
        }
    }
}

/// `pub` only because `Index` asks for it; it is not exported.
#[derive(Clone, Debug)]
pub struct BlockData {
    pub(crate) parameters: Vec<Value>,
    /// Those without a result too.
    pub(crate) instructions: Vec<Value>,
    pub(crate) terminator: Terminator,
    /// A loop must make progress if all its latches say so.
    pub(crate) must_progress: bool,
    /// The loop that it heads must make progress, whatever its latches say.
    pub(crate) heads_progress: bool,
    /// The byte offset of its terminator, in a function that was read from text.
    pub(crate) origin: u32,
    pub(crate) name: Name,
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub target: Block,
    pub arguments: SmallVec<[Value; 2]>,
}

/// The edge at `index` in the terminator of `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EdgeId {
    pub from: Block,
    pub index: usize,
}

/// Branching or switching on poison or undef is undefined behaviour.
#[derive(Clone, Debug)]
pub(crate) enum Terminator {
    Jump(Edge),
    /// `edges[0]` is taken if the condition is true.
    Branch {
        condition: Value,
        edges: [Edge; 2],
    },
    /// `edges[0]` is the default, and `edges[k + 1]` is taken for `cases[k]`. Cases are unsigned and distinct.
    Switch {
        value: Value,
        cases: Vec<Int>,
        edges: Vec<Edge>,
    },
    Return(Option<Value>),
    /// Undefined behaviour.
    Unreachable,
    /// Takes any of its edges, or leaves the function if it has none. `call` is the block's last
    /// instruction, and `unwind` the index of the edge taken on unwinding.
    Opaque {
        call: Option<Value>,
        unwind: Option<usize>,
        edges: Vec<Edge>,
    },
}

impl Terminator {
    pub(crate) fn edges(&self) -> &[Edge] {
        match self {
            Terminator::Jump(edge) => slice::from_ref(edge),
            Terminator::Branch { edges, .. } => edges,
            Terminator::Switch { edges, .. } | Terminator::Opaque { edges, .. } => edges,
            Terminator::Return(_) | Terminator::Unreachable => &[],
        }
    }

    pub(crate) fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Terminator::Jump(edge) => slice::from_mut(edge),
            Terminator::Branch { edges, .. } => edges,
            Terminator::Switch { edges, .. } | Terminator::Opaque { edges, .. } => edges,
            Terminator::Return(_) | Terminator::Unreachable => &mut [],
        }
    }

    /// The value that is tested or returned.
    pub(crate) fn operand(&self) -> Option<Value> {
        match *self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => Some(value),
            Terminator::Return(value) => value,
            _ => None,
        }
    }
}

/// A function in SSA form, built with a builder or read from LLVM's text.
#[derive(Clone, Debug)]
pub struct Function {
    owner: u32,
    name: Box<str>,
    names: String,
    values: Vec<ValueData>,
    blocks: Vec<BlockData>,
    cfg: OnceLock<Box<Cfg>>,
    /// The blocks in the order of the text, the entry first.
    pub(crate) layout: Vec<Block>,
    pub(crate) arguments: Vec<Value>,
    /// Running for ever without progress is undefined behaviour.
    pub(crate) must_progress: bool,
    /// Running for ever, or ending the program, is undefined behaviour.
    pub(crate) will_return: bool,
    /// Memory at address 0 may be accessed. Outside address space 0 it always may.
    pub(crate) null_is_valid: bool,
    /// An integer in memory has its highest byte first.
    pub(crate) big_endian: bool,
    /// Returning poison is undefined behaviour.
    pub(crate) returns_noundef: bool,
    /// A result that breaks these is poison.
    pub(crate) result: Attributes,
    /// Returning is undefined behaviour.
    pub(crate) no_return: bool,
    pub(crate) caveats: Caveats,
    /// The least value of `vscale`, and the greatest if there is one. With the attribute it is a power of two.
    pub(crate) vscale_range: Option<(u64, Option<u64>)>,
    /// By the index that an access holds.
    pub(crate) alias_classes: Vec<AliasClass>,
    /// The address spaces whose pointers are non-integral, or have more bits than their index. Sorted.
    pub(crate) opaque_spaces: Vec<u32>,
    /// A pointer may have uses that are no operands, or a call may return twice.
    pub(crate) has_hidden_flow: bool,
    /// While it runs, nothing that was allocated before is freed.
    pub(crate) never_frees: bool,
    pub(crate) is_sanitized: bool,
}

impl Function {
    /// Its name, such as `@foo`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments, then each block's parameters and instructions, in order.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = Value> + '_ {
        let blocks = self.layout.iter().map(|&block| &self[block]);
        let inner = blocks.flat_map(|data| data.parameters.iter().chain(&data.instructions));
        self.arguments.iter().chain(inner).copied()
    }

    /// Every value, constants included, in the order in which they were made.
    pub(crate) fn values(&self) -> impl Iterator<Item = Value> + use<> {
        let owner = self.owner;
        (0..self.values.len() as u32).map(move |index| Value { index, owner })
    }

    pub(crate) fn value_at(&self, index: usize) -> Option<Value> {
        (index < self.values.len()).then_some(Value { index: index as u32, owner: self.owner })
    }

    /// Its arguments, in order.
    pub fn arguments(&self) -> &[Value] {
        &self.arguments
    }

    /// Such as `%i` or `@table`; empty for a constant, an instruction without a result, and another function's value.
    pub fn value_name(&self, value: Value) -> &str {
        if self.owns(value) { self.text(self[value].name) } else { "" }
    }

    /// Words for any instruction: `the store to %p`, `the call to @f`, or else its name.
    pub fn describe(&self, value: Value) -> String {
        match self.owns(value).then(|| &self[value].op) {
            Some(&Op::Store(_, [address, _])) => match self.value_name(address) {
                "" => "a store".into(),
                address => format!("the store to {address}"),
            },
            Some(Op::Call(call)) => {
                call.callee.as_ref().map_or("an indirect call".into(), |it| format!("the call to {it}"))
            }
            Some(Op::Opaque(opaque)) if self.value_name(value).is_empty() => format!("a `{}`", opaque.opcode),
            Some(Op::Guard(_)) => "a guard".into(),
            _ => self.value_name(value).into(),
        }
    }

    /// Such as `%loop`; empty for another function's block.
    pub fn block_name(&self, block: Block) -> &str {
        if self.owns_block(block) { self.text(self[block].name) } else { "" }
    }

    /// Searches for the value with a name such as `%i`.
    pub fn find_value(&self, name: &str) -> Option<Value> {
        self.values().find(|&value| !name.is_empty() && self.value_name(value) == name)
    }

    /// Searches for the block with a name such as `%loop`.
    pub fn find_block(&self, name: &str) -> Option<Block> {
        self.layout.iter().copied().find(|&block| self.block_name(block) == name)
    }

    /// Its control flow, which is worked out once. Construction must be over.
    pub(crate) fn cfg(&self) -> &Cfg {
        self.cfg.get_or_init(|| Cfg::new(self).into())
    }

    pub(crate) fn entry(&self) -> Block {
        self.layout[0]
    }

    pub(crate) fn value_count(&self) -> usize {
        self.values.len()
    }

    /// The parameters, instructions and terminators of these blocks.
    pub(crate) fn size_of(&self, blocks: &[Block]) -> usize {
        blocks.iter().map(|&block| self[block].parameters.len() + self[block].instructions.len() + 1).sum()
    }

    pub(crate) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// `None` unless it is an integer or a pointer of this function.
    #[inline]
    pub fn width(&self, value: Value) -> Option<Width> {
        self.owns(value).then(|| self[value].ty.width())?
    }

    /// Whether memory at address 0 may be accessed through a pointer of this type.
    pub(crate) fn may_access_null(&self, pointer: Type) -> bool {
        self.null_is_valid || !matches!(pointer, Type::Pointer { space: 0, .. })
    }

    pub(crate) fn constant(&self, value: Value) -> Option<&Int> {
        match &self[value].op {
            Op::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub(crate) fn attributes(&self, value: Value) -> &Attributes {
        static NONE: Attributes = Attributes::NONE;
        self[value].attributes.as_deref().unwrap_or(&NONE)
    }

    pub(crate) fn caveats(&self, value: Value) -> &Caveats {
        static NONE: Caveats = Caveats::NONE;
        self[value].caveats.as_deref().unwrap_or(&NONE)
    }

    pub(crate) fn edge(&self, edge: EdgeId) -> &Edge {
        &self[edge.from].terminator.edges()[edge.index]
    }

    /// The edges out of a block, each with its target.
    pub(crate) fn successors(&self, from: Block) -> impl Iterator<Item = (EdgeId, Block)> + '_ {
        let edges = self[from].terminator.edges().iter().enumerate();
        edges.map(move |(index, edge)| (EdgeId { from, index }, edge.target))
    }

    /// Whether a value may be poison or undef in a defined run even if none of its operands is.
    /// A parameter's operands are its edges' arguments.
    pub(crate) fn creates_poison(&self, value: Value) -> bool {
        let (data, attributes) = (&self[value], self.attributes(value));
        let by_itself = match data.op {
            Op::Argument(_) | Op::Undef | Op::Poison | Op::Load(..) | Op::Call(_) | Op::Opaque(_) => true,
            Op::VScale => true,
            Op::Binary(op, [_, amount]) if op.is_shift() && !data.flags.has(Flags::TOTAL) => {
                let known = self.constant(amount).zip(data.ty.width());
                known.is_none_or(|(amount, width)| *amount >= Int::from(width.bits()))
            }
            _ => false,
        };
        !attributes.noundef && (by_itself || data.flags.promises() || attributes.restrict())
    }

    /// Whether a handle was made for this function.
    pub(crate) fn owns(&self, value: Value) -> bool {
        value.owner == self.owner && value.index() < self.values.len()
    }

    pub(crate) fn owns_block(&self, block: Block) -> bool {
        block.owner == self.owner && block.index() < self.blocks.len()
    }

    fn text(&self, Name(start, end): Name) -> &str {
        &self.names[start as usize..end as usize]
    }
}

/// Construction, for the builder and the reader. They establish the module's invariant.
impl Function {
    pub(crate) fn new(name: &str) -> Function {
        use std::sync::atomic::{AtomicU32, Ordering};
        static OWNERS: AtomicU32 = AtomicU32::new(0);
        Function {
            owner: OWNERS.fetch_add(1, Ordering::Relaxed),
            name: name.into(),
            names: String::new(),
            values: Vec::new(),
            blocks: Vec::new(),
            cfg: OnceLock::new(),
            layout: Vec::new(),
            arguments: Vec::new(),
            must_progress: false,
            will_return: false,
            null_is_valid: false,
            big_endian: false,
            returns_noundef: false,
            result: Attributes::NONE,
            no_return: false,
            caveats: Caveats::NONE,
            vscale_range: None,
            alias_classes: Vec::new(),
            opaque_spaces: Vec::new(),
            has_hidden_flow: false,
            never_frees: false,
            is_sanitized: false,
        }
    }

    /// A copy with the same handles, whose control flow may be changed until it is first asked for.
    pub(crate) fn editable(&self) -> Function {
        Function { cfg: OnceLock::new(), ..self.clone() }
    }

    pub(crate) fn reserve(&mut self, values: usize) {
        self.values.reserve(values);
    }

    pub(crate) fn add_name(&mut self, parts: &[&str]) -> Name {
        let start = self.names.len() as u32;
        self.names.extend(parts.iter().copied());
        Name(start, self.names.len() as u32)
    }

    /// A value that is in no block yet.
    pub(crate) fn add_value(&mut self, data: ValueData) -> Value {
        self.values.push(data);
        Value { index: self.values.len() as u32 - 1, owner: self.owner }
    }

    /// An empty block that is not in the layout yet.
    pub(crate) fn add_block(&mut self, name: Name) -> Block {
        let (parameters, instructions, terminator) = (Vec::new(), Vec::new(), Terminator::Unreachable);
        self.blocks.push(BlockData {
            parameters,
            instructions,
            terminator,
            must_progress: false,
            heads_progress: false,
            origin: 0,
            name,
        });
        Block { index: self.blocks.len() as u32 - 1, owner: self.owner }
    }

    /// Makes `value` the last instruction of `block`.
    pub(crate) fn append(&mut self, block: Block, value: Value) {
        self[block].instructions.push(value);
        self[value].position = self[block].instructions.len() as u32;
        self[value].block = Some(block);
    }

    /// Makes `value` the last parameter of `block`.
    pub(crate) fn append_parameter(&mut self, block: Block, value: Value) {
        self[value].op = Op::Parameter(self[block].parameters.len());
        self[value].block = Some(block);
        self[block].parameters.push(value);
    }
}

macro_rules! table {
    ($field:ident[$handle:ty] -> $data:ty) => {
        #[doc(hidden)]
        impl ops::Index<$handle> for Function {
            type Output = $data;

            #[inline]
            fn index(&self, handle: $handle) -> &$data {
                &self.$field[handle.index()]
            }
        }

        #[doc(hidden)]
        impl ops::IndexMut<$handle> for Function {
            #[inline]
            fn index_mut(&mut self, handle: $handle) -> &mut $data {
                &mut self.$field[handle.index()]
            }
        }
    };
}
table!(values[Value] -> ValueData);
table!(blocks[Block] -> BlockData);
