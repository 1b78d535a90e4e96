//! What a call may do with memory. Names of intrinsics here lack their `llvm.`.

use super::Reader;
use super::intrinsic::parts;
use crate::ir::{Call, CallMemory, MemoryIntrinsic, Permission, Type, Value};
use crate::llvm::attributes::{
    BY_VALUE, CONVERGENT, Marks, NO_ARGUMENT_READ, NO_ARGUMENT_WRITE, NO_CAPTURE, NO_FREE, NO_HIDDEN_UPDATE,
    NO_OTHER_READ, NO_OTHER_WRITE, NO_SYNC, NO_WRITE, SPECULATABLE, memory_marks,
};
use crate::llvm::layout::Layout;
use crate::llvm::token::Cursor;
use crate::llvm::types::{Shape, Ty};
use crate::num::Int;

/// What an argument's own attributes leave to the callee.
pub(super) fn permission(marks: Marks, ty: &Ty, layout: &Layout) -> Permission {
    let lacks = |mark: Marks| marks & mark == 0;
    match ty.shape {
        Shape::Scalar(ty) if !layout.may_be_pointer(ty) => Permission::NONE,
        _ if !lacks(BY_VALUE) => Permission { is_copied: true, ..Permission::NONE },
        _ => Permission {
            read: lacks(NO_ARGUMENT_READ),
            write: lacks(NO_ARGUMENT_WRITE),
            capture: lacks(NO_CAPTURE),
            is_copied: false,
        },
    }
}

/// What holds of an intrinsic's memory whatever its declaration says.
pub(super) fn implied(name: &str) -> Marks {
    match parts(name) {
        ["prefetch" | "donothing" | "sideeffect" | "pseudoprobe" | "stacksave" | "objectsize", ..]
        | ["experimental", "widenable", _] => memory_marks(["none"; 3]) | NO_SYNC | NO_FREE,
        ["masked", "load" | "store" | "gather" | "scatter", _] => NO_SYNC | NO_FREE,
        _ => 0,
    }
}

/// Applies the attributes of a call and its callee, after those of its arguments.
pub(super) fn restrict(memory: &mut CallMemory, mut marks: Marks) {
    if marks & NO_WRITE != 0 || marks & SPECULATABLE != 0 {
        marks |= memory_marks(["read"; 3]) | NO_FREE;
    }
    let lacks = |mark: Marks| marks & mark == 0;
    for permission in &mut memory.operands {
        permission.read &= lacks(NO_ARGUMENT_READ);
        permission.write &= lacks(NO_ARGUMENT_WRITE);
    }
    (memory.elsewhere.read, memory.elsewhere.write) = (lacks(NO_OTHER_READ), lacks(NO_OTHER_WRITE));
    // LLVM infers `memory(argmem: readwrite)` for a function that takes a lock, so that does not rule out another
    // thread's writes elsewhere. But it counts each ordered access as both a read and a write.
    let updates = |permission: &Permission| permission.read && permission.write;
    let may_order =
        lacks(NO_HIDDEN_UPDATE) || updates(&memory.elsewhere) || memory.operands.iter().any(updates);
    memory.synchronises = lacks(NO_SYNC) && (may_order || !lacks(CONVERGENT));
    memory.frees = lacks(NO_FREE);
}

impl<'a> Reader<'_, 'a> {
    /// Recognises the intrinsics whose footprint is known exactly. `list` holds the arguments.
    pub(super) fn memory_intrinsic(&mut self, name: &str, list: Cursor<'_, 'a>, call: &mut Call) {
        let function = &self.function;
        let is_pointer = |value: Value| function[value].ty.is_pointer();
        let is_integer = |value: Value| matches!(function[value].ty, Type::Int(_));
        // The vector that is stored comes first, and the one that fills in for a load last.
        let size = |item: Option<Cursor<'_, 'a>>| self.module.ty(&mut item?).ok()?.fixed_size();
        call.memory.intrinsic = match (parts(name), &call.operands[..]) {
            ([name @ ("memset" | "memcpy" | "memmove"), variant, _], &[to, from, length, volatile])
                if !matches!(variant, "element" | "pattern") && is_pointer(to) && is_integer(length) =>
            {
                if !function.constant(volatile).is_some_and(Int::is_zero) {
                    call.memory = CallMemory::unknown();
                    return;
                }
                match name {
                    "memset" => is_integer(from).then_some(MemoryIntrinsic::Fill),
                    _ => is_pointer(from).then_some(MemoryIntrinsic::Copy { may_overlap: name == "memmove" }),
                }
            }
            (["lifetime", edge, _], [_, ..]) => Some(MemoryIntrinsic::Lifetime { starts: edge == "start" }),
            (["masked", "load", _], &[from, ..]) if is_pointer(from) => {
                size(list.items().last()).map(MemoryIntrinsic::MaskedLoad)
            }
            // A vector of pointers has escaped already.
            (["masked", "store", _], &[_, to, ..]) if is_pointer(to) => {
                size(list.items().next()).map(MemoryIntrinsic::MaskedStore)
            }
            (["experimental", "noalias", "scope"], _) => {
                Some(MemoryIntrinsic::DeclareScope(self.alias_classes.declared(list.skipped())))
            }
            _ => None,
        };
    }
}
