//! The memory that one instruction may read, write or free.

use crate::ir::{Access, Call, Function, Op, Type, Value};
use smallvec::{SmallVec, smallvec};

/// What a callee may do with one pointer, or with the memory that it finds by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Permission {
    pub read: bool,
    pub write: bool,
    /// Keeping or returning a copy that can be used for accesses.
    pub capture: bool,
    /// The callee gets a copy of the memory. Making that reads it, whatever the callee does.
    pub is_copied: bool,
}

impl Permission {
    pub(crate) const ALL: Permission =
        Permission { read: true, write: true, capture: true, is_copied: false };
    pub(crate) const NONE: Permission =
        Permission { read: false, write: false, capture: false, is_copied: false };
}

/// A call whose effect on memory is known exactly. None of them captures or frees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MemoryIntrinsic {
    /// Its operands begin with the destination, the byte and the length.
    Fill,
    /// Its operands begin with the destination, the source and the length. Without `may_overlap` the two ranges are the
    /// same or disjoint.
    Copy { may_overlap: bool },
    /// It starts or ends the lifetime of its last operand. Either way the contents are lost.
    Lifetime { starts: bool },
    /// It reads some of so many bytes at its first operand.
    MaskedLoad(u64),
    /// It writes some of so many bytes at its second operand.
    MaskedStore(u64),
    /// It opens a new instance of this alias scope, or of one that could not be read.
    DeclareScope(Option<u32>),
}

/// What a call may do with the memory that the function can reach.
#[derive(Clone, Debug)]
pub(crate) struct CallMemory {
    /// If there is one, it overrides the rest.
    pub intrinsic: Option<MemoryIntrinsic>,
    /// For each operand. One past the end has every permission.
    pub operands: SmallVec<[Permission; 4]>,
    /// For globals, and for what has escaped.
    pub elsewhere: Permission,
    /// It may order itself with another thread, and so show that thread's writes and publish the caller's.
    pub synchronises: bool,
    pub frees: bool,
    pub alias_class: Option<u32>,
}

impl CallMemory {
    pub(crate) fn unknown() -> CallMemory {
        CallMemory {
            intrinsic: None,
            operands: SmallVec::new(),
            elsewhere: Permission::ALL,
            synchronises: true,
            frees: true,
            alias_class: None,
        }
    }
}

impl Call {
    /// Each operand, with what the callee may do through it.
    pub(crate) fn permissions(&self) -> impl Iterator<Item = (Value, Permission)> + '_ {
        let stated = self.memory.operands.iter().copied().chain(std::iter::repeat(Permission::ALL));
        self.operands.iter().copied().zip(stated)
    }
}

/// A number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Constant(u64),
    /// An unsigned integer, of any width. If it is 0 the address may be poison.
    Value(Value),
    /// Only some of these are touched. The rest may lie outside the object, or past the last address.
    AtMost(u64),
}

pub(crate) type Pointers = SmallVec<[Value; 2]>;

/// An upper bound on the memory that an instruction reads, or on what it writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Footprint {
    Nothing,
    Bytes {
        address: Value,
        size: Size,
    },
    /// Any part of the objects that these point into.
    Objects(Pointers),
    /// The same, and all memory that has not been kept from the rest of the program.
    Anything(Pointers),
}

impl Footprint {
    pub(super) fn pointers(&self) -> &[Value] {
        match self {
            Footprint::Nothing => &[],
            Footprint::Bytes { address, .. } => std::slice::from_ref(address),
            Footprint::Objects(pointers) | Footprint::Anything(pointers) => pointers,
        }
    }

    fn of_access(access: Access, address: Value) -> Footprint {
        match access.size {
            Some(0) => Footprint::Nothing,
            Some(size) => Footprint::Bytes { address, size: Size::Constant(size) },
            None => Footprint::Objects(smallvec![address]),
        }
    }
}

impl Function {
    /// The address and the type of a load or a store that moves a whole integer or pointer, and orders nothing.
    pub(crate) fn plain_access(&self, instruction: Value) -> Option<(Value, Type)> {
        let (access, address, value) = match self[instruction].op {
            Op::Load(access, address) => (access, address, instruction),
            Op::Store(access, [address, stored]) => (access, address, stored),
            _ => return None,
        };
        let is_whole = access.is_plain() && access.size.is_some() && self.width(value).is_some();
        is_whole.then_some((address, self[value].ty))
    }

    /// What may change when the instruction runs, by another thread's doing too.
    pub(crate) fn writes(&self, instruction: Value) -> Footprint {
        self.footprint(instruction, true)
    }

    /// What the instruction may read, or let another thread read.
    pub(crate) fn reads(&self, instruction: Value) -> Footprint {
        self.footprint(instruction, false)
    }

    /// Whether an object that was alive before the instruction may have been deallocated after it. The end of a stack
    /// slot's lifetime does not count: a load from it then gives poison.
    pub(crate) fn may_free(&self, instruction: Value) -> bool {
        match &self[instruction].op {
            Op::Call(call) => {
                call.memory.intrinsic.is_none() && (call.memory.frees || call.memory.synchronises)
            }
            op => op.effects().progress,
        }
    }

    fn footprint(&self, instruction: Value, is_write: bool) -> Footprint {
        match &self[instruction].op {
            &(Op::Load(access, address) | Op::Store(access, [address, _])) if access.ordered => {
                Footprint::Anything(smallvec![address])
            }
            &Op::Load(access, address) if !is_write => Footprint::of_access(access, address),
            &Op::Store(access, [address, _]) if is_write => Footprint::of_access(access, address),
            Op::Call(call) => self.footprint_of_call(call, is_write),
            // What runs after a failed guard may read anything, but never comes back.
            Op::Guard(_) if !is_write => Footprint::Anything(Pointers::new()),
            Op::Opaque(opaque)
                if opaque.effects.writes || !is_write && matches!(opaque.opcode, "load" | "unknown") =>
            {
                Footprint::Anything(
                    opaque.operands.iter().copied().filter(|&it| self.may_point(it)).collect(),
                )
            }
            _ => Footprint::Nothing,
        }
    }

    fn footprint_of_call(&self, call: &Call, is_write: bool) -> Footprint {
        let bytes = |address, length| match self.constant(length).and_then(|length| length.to_u64()) {
            Some(0) => Footprint::Nothing,
            known => Footprint::Bytes { address, size: known.map_or(Size::Value(length), Size::Constant) },
        };
        let Some(intrinsic) = call.memory.intrinsic else {
            let allows = |permission: Permission| {
                if is_write { permission.write } else { permission.read || permission.is_copied }
            };
            let used =
                call.permissions().filter(|&(it, permission)| allows(permission) && self.may_point(it));
            return match used.map(|(pointer, _)| pointer).collect::<Pointers>() {
                pointers if call.memory.synchronises || allows(call.memory.elsewhere) => {
                    Footprint::Anything(pointers)
                }
                pointers if pointers.is_empty() => Footprint::Nothing,
                pointers => Footprint::Objects(pointers),
            };
        };
        match (intrinsic, &call.operands[..], is_write) {
            (MemoryIntrinsic::Fill | MemoryIntrinsic::Copy { .. }, &[address, _, length, ..], true)
            | (MemoryIntrinsic::Copy { .. }, &[_, address, length, ..], false) => bytes(address, length),
            (MemoryIntrinsic::Lifetime { .. }, &[.., slot], true) => Footprint::Objects(smallvec![slot]),
            (MemoryIntrinsic::MaskedLoad(size), &[address, ..], false)
            | (MemoryIntrinsic::MaskedStore(size), &[_, address, ..], true) => {
                Footprint::Bytes { address, size: Size::AtMost(size) }
            }
            _ => Footprint::Nothing,
        }
    }

    /// A vector or an aggregate may hold pointers.
    fn may_point(&self, value: Value) -> bool {
        !matches!(self[value].ty, Type::Int(_))
    }
}
