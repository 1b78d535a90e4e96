//! Which accesses can touch the same memory, by the structure of the function alone.
//!
//! An answer is about the accesses that a defined run really makes, in any two iterations. It says nothing of an access
//! that the run never comes to, and nothing of the addresses of two objects that are not alive together.

mod class;
mod footprint;
mod objects;
#[cfg(test)]
mod runs;
#[cfg(test)]
mod tests;

pub(crate) use class::{AliasClass, AliasScope, TypeTag};
pub(crate) use footprint::{CallMemory, Footprint, MemoryIntrinsic, Permission, Size};

use super::{Block, Cast, Function, LoopId, Op, Type, Value};
use crate::limits::fixed::analysis::{MOST_OFFSETS, MOST_POINTER_PAIRS, MOST_SCOPE_DECLARATIONS};
use crate::num::{Int, Sign};
use objects::{Object, Objects};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Whether one instruction's writes can meet another's accesses. A later answer is a worse one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interference {
    None,
    /// They do not if the addresses of their [`Footprint::Bytes`] differ. Those are in one integral address space.
    UnlessDisjoint,
    Possible,
}

/// What a question of aliasing is about. Every question says which, since types settle only the first.
///
/// A store may give memory a new type. So a store of one type may well overwrite what an access of another type loaded or
/// stored. All that the types promise is that no defined run then *loads* it with the old type. They say what a load that
/// does run may see, and nothing of a value that was read earlier, of a load that is moved, or of the order of two stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum About {
    /// Whether a load, where it stands and when it runs, can see what the other instruction wrote.
    WhatIsLoaded,
    /// Whether the two touch the same bytes.
    Bytes,
}

/// Answers questions about one function's memory. Making it is linear, and each answer takes bounded work.
#[derive(Debug)]
pub(crate) struct Aliasing<'f> {
    function: &'f Function,
    objects: Objects<'f>,
    /// Where each alias scope is declared. The key `None` is for those that could not be read.
    declarations: FxHashMap<Option<u32>, SmallVec<[Block; 1]>>,
}

/// Two instructions' blocks, and the loop around both that a question is about.
#[derive(Clone, Copy)]
struct Places {
    blocks: [Block; 2],
    within: Option<LoopId>,
}

impl<'f> Aliasing<'f> {
    pub(crate) fn new(function: &'f Function) -> Aliasing<'f> {
        let mut declarations = FxHashMap::<_, SmallVec<_>>::default();
        for &block in function.cfg().order() {
            for &value in &function[block].instructions {
                if let Op::Call(call) = &function[value].op
                    && let Some(MemoryIntrinsic::DeclareScope(scope)) = call.memory.intrinsic
                {
                    declarations.entry(scope).or_default().push(block);
                }
            }
        }
        Aliasing { function, objects: Objects::new(function), declarations }
    }

    /// Whether what `writer` writes can be read or written by `access`, in any iterations of one entry of the loop. Without
    /// a loop that holds both, the answer is about a whole run of the function.
    pub(crate) fn interference(
        &self,
        about: About,
        writer: Value,
        access: Value,
        within: Option<LoopId>,
    ) -> Interference {
        let (function, written) = (self.function, self.function.writes(writer));
        let (Some(first), Some(second)) = (function[writer].block, function[access].block) else {
            return Interference::None;
        };
        if written == Footprint::Nothing {
            return Interference::None;
        }
        if matches!(function[access].op, Op::Load(it, _) | Op::Store(it, _) if it.ordered) {
            return Interference::Possible;
        }
        let blocks = [first, second];
        let within = within.filter(|&id| blocks.iter().all(|&block| function.cfg().contains(id, block)));
        let places = Places { blocks, within };
        let trusts_types = about == About::WhatIsLoaded && matches!(function[access].op, Op::Load(..));
        if self.are_annotated_apart(writer, access, places, trusts_types) {
            return Interference::None;
        }
        let read = if self.is_invariant(access) { Footprint::Nothing } else { function.reads(access) };
        self.overlap(&written, &read, places).max(self.overlap(&written, &function.writes(access), places))
    }

    /// Whether it is a plain load of memory that nothing changes while the function runs.
    pub(crate) fn is_invariant(&self, load: Value) -> bool {
        let Op::Load(access, address) = self.function[load].op else { return false };
        !access.ordered && (self.class(load).is_some_and(|it| it.is_invariant) || self.is_immutable(address))
    }

    /// Whether `size` bytes at `address`, aligned to 2^`align_log2`, can be loaded anywhere in `block` or before it,
    /// where the address is available, although the function does not load them there. The result may be poison.
    pub(crate) fn is_dereferenceable(
        &self,
        address: Value,
        size: u64,
        align_log2: u32,
        block: Block,
    ) -> bool {
        let function = self.function;
        let Some((base, offset, is_forward)) = self.split(address) else { return false };
        let attributes = function.attributes(base);
        // Offsets that only rise stay inside the object, so none of their flags makes poison.
        let fits = is_forward && &offset + Int::from(size) <= Int::from(attributes.dereferenceable);
        let is_aligned = attributes.align_log2 >= align_log2
            && offset.trailing_zeros().is_none_or(|zeros| zeros >= align_log2);
        let is_alive = match &function[base].op {
            Op::Alloca { .. } => function[base].block == Some(function.entry()),
            Op::Global(global) => !global.is_pinned,
            // To free an object is to modify it.
            Op::Argument(_) => {
                function.never_frees
                    || function.caveats(base).is_copy
                    || self.is_immutable(base)
                    || !self.objects.may_be_freed(base, block)
            }
            _ => false,
        };
        // Without `noundef`, a pointer that breaks its alignment is poison.
        fits && is_aligned && is_alive && attributes.noundef
    }

    /// A `noalias` argument's memory is modified only through that argument, and `readonly` rules that out.
    fn is_immutable(&self, pointer: Value) -> bool {
        let (Object::Private(root) | Object::Global(root)) = self.objects.of(pointer) else { return false };
        let attributes = self.function.attributes(root);
        match &self.function[root].op {
            Op::Global(global) => global.is_constant,
            Op::Argument(_) => attributes.noalias && attributes.readonly,
            _ => false,
        }
    }

    /// An ordered access has none: its annotations are about its own bytes, not those that it orders.
    fn class(&self, instruction: Value) -> Option<&'f AliasClass> {
        let index = match &self.function[instruction].op {
            Op::Load(access, _) | Op::Store(access, _) if !access.ordered => access.alias_class,
            Op::Call(call) => call.memory.alias_class?,
            _ => return None,
        };
        self.function.alias_classes.get(index as usize)
    }

    fn are_annotated_apart(&self, writer: Value, access: Value, places: Places, trusts_types: bool) -> bool {
        let (Some(a), Some(b)) = (self.class(writer), self.class(access)) else { return false };
        let is_in_force = |scope| self.is_in_force(scope, places);
        trusts_types && a.has_other_type(b)
            || a.has_other_region(b)
            || a.is_excluded_by(b, is_in_force)
            || b.is_excluded_by(a, is_in_force)
    }

    /// Whether both instructions always run in one instance of an alias scope. Each run of its declaration opens another.
    ///
    /// LLVM's vectoriser declares no scopes, although its run-time tests cover just one entry of the loop that it
    /// versions. So a scope without a declaration counts only for the innermost loop of both.
    fn is_in_force(&self, scope: u32, places: Places) -> bool {
        let cfg = self.function.cfg();
        if self.declarations.contains_key(&None) {
            return false;
        }
        match (self.declarations.get(&Some(scope)), places.within) {
            (None, within) => within.is_some() && places.blocks.iter().all(|&it| cfg.loop_of(it) == within),
            (Some(blocks), Some(id)) => {
                blocks.len() <= MOST_SCOPE_DECLARATIONS && !blocks.iter().any(|&it| cfg.contains(id, it))
            }
            (Some(blocks), None) => blocks.len() == 1 && !self.objects.repeats(blocks[0]),
        }
    }

    fn overlap(&self, written: &Footprint, other: &Footprint, places: Places) -> Interference {
        if written.pointers().len().saturating_mul(other.pointers().len()) > MOST_POINTER_PAIRS {
            return Interference::Possible;
        }
        let [first, second] = places.blocks;
        let may_meet = |a, b| match (a, b) {
            (Object::Private(a), Object::Private(b)) | (Object::Global(a), Object::Global(b)) => a == b,
            (Object::Private(root), Object::Unknown) => self.objects.has_escaped(root, second),
            (Object::Unknown, Object::Private(root)) => self.objects.has_escaped(root, first),
            (Object::Private(_), _) | (_, Object::Private(_)) => false,
            _ => true,
        };
        let others = self.mutable_objects(other);
        if !self.mutable_objects(written).into_iter().any(|a| others.iter().any(|&b| may_meet(a, b))) {
            return Interference::None;
        }
        match (written, other) {
            (&Footprint::Bytes { address: a, size: m }, &Footprint::Bytes { address: b, size: n }) => {
                let ty = self.function[a].ty;
                if self.are_different_fields([(a, m), (b, n)], places.within) {
                    Interference::None
                } else if ty == self.function[b].ty && self.function.is_plain_address(ty) {
                    Interference::UnlessDisjoint
                } else {
                    Interference::Possible
                }
            }
            _ => Interference::Possible,
        }
    }

    fn mutable_objects(&self, footprint: &Footprint) -> SmallVec<[Object; 4]> {
        let pointers = footprint.pointers().iter().filter(|&&pointer| !self.is_immutable(pointer));
        let rest = matches!(footprint, Footprint::Anything(_)).then_some(Object::Unknown);
        pointers.map(|&pointer| self.objects.of(pointer)).chain(rest).collect()
    }

    /// Whether two ranges lie at disjoint constant offsets from one pointer. That pointer must stand still: as `p`
    /// advances, `p[1]` is the next iteration's `p[0]`.
    fn are_different_fields(&self, ranges: [(Value, Size); 2], within: Option<LoopId>) -> bool {
        let [Some((base, a, m)), Some((other, b, n))] = ranges.map(|(address, size)| {
            let (Size::Constant(size) | Size::AtMost(size)) = size else { return None };
            self.split(address).map(|(base, offset, _)| (base, offset, Int::from(size)))
        }) else {
            return false;
        };
        let moves = self.function[base].block.is_some_and(|block| match within {
            Some(id) => self.function.cfg().contains(id, block),
            None => self.objects.repeats(block),
        });
        let is_apart = |width: crate::Width| width.wrap(&(&b - &a)) >= m && width.wrap(&(&a - &b)) >= n;
        base == other && !moves && self.function.width(base).is_some_and(is_apart)
    }

    /// A pointer as another plus a constant, and whether each step on the way is a small one forwards.
    pub(crate) fn split(&self, mut pointer: Value) -> Option<(Value, Int, bool)> {
        let function = self.function;
        let (width, mut offset, mut is_forward) = (function.width(pointer)?, Int::ZERO, true);
        for _ in 0..MOST_OFFSETS {
            match &function[pointer].op {
                &Op::Cast(Cast::Copy, source) if function[source].ty.is_pointer() => pointer = source,
                Op::Address(address) if address.scales.len() <= MOST_OFFSETS => {
                    let steps = address.indices().map(|(index, scale)| {
                        let index = function.width(index)?.read(Sign::Signed, function.constant(index)?);
                        (!scale.scalable).then(|| (index, Int::from(scale.bytes)))
                    });
                    let Some(steps) = steps.collect::<Option<SmallVec<[_; 2]>>>() else { break };
                    for (index, scale) in steps {
                        offset = offset + &index * &scale;
                        is_forward &= !index.is_negative()
                            && [&index, &offset].iter().all(|it| width.holds(Sign::Signed, it));
                    }
                    pointer = address.base();
                }
                _ => break,
            }
        }
        Some((pointer, offset, is_forward))
    }
}

impl Function {
    /// Whether it is compiled for a sanitizer, which would report a load that the source does not make.
    pub(crate) fn is_sanitized(&self) -> bool {
        self.is_sanitized
    }

    /// Whether pointers of this type are ordered by their bits, and have no others.
    pub(crate) fn is_plain_address(&self, ty: Type) -> bool {
        matches!(ty, Type::Pointer { space, .. } if self.opaque_spaces.binary_search(&space).is_err())
    }
}
