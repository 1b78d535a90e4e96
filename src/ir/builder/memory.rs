//! The builder's pointers, accesses and calls.

use super::{CallEffects, FunctionBuilder, MemoryFlags, Pointee, Reach};
use crate::ir::{
    Access, Address, AliasClass, Attributes, Block, Call, CallMemory, Cast, ConstantData, Effects, Flags,
    Global, MemoryIntrinsic, Op, Permission, Scale, Type, Value, ValueData,
};
use crate::{Error, Int, Width};
use std::sync::Arc;

fn pointer(width: Width) -> Type {
    Type::Pointer { width, space: 0 }
}

/// Pointers can be compared, selected, stored and passed, but take no part in arithmetic. Memory is little-endian, and 0
/// is an address like any other. An access must lie in a live object, and no object reaches the last address.
///
/// These fail as other instructions do, and if an integer is given for a pointer or a pointer for an integer.
///
/// ```
/// use scev::ir::{FunctionBuilder, MemoryFlags, Pointee};
/// use scev::{Predicate, Sign, Width};
///
/// // a[i] += 1, with a bounds check
/// let mut b = FunctionBuilder::new("bump");
/// let a = b.pointer_argument("a", Width::I64, Pointee::new());
/// let (length, i) = (b.argument("length", Width::I64), b.argument("i", Width::I64));
/// let outside = b.compare(Predicate::Ge(Sign::Unsigned), i, length)?;
/// b.trap_if(outside)?;
/// let element = b.address_in_bounds(a, &[(i, 4)])?;
/// let old = b.load(element, Width::I32, MemoryFlags::new())?;
/// let new = b.add(old, 1)?;
/// b.store(element, new, MemoryFlags::new())?;
/// b.ret(None)?;
/// b.finish()?;
/// # Ok::<(), scev::Error>(())
/// ```
impl FunctionBuilder {
    /// Adds an argument that is a pointer.
    pub fn pointer_argument(&mut self, name: &str, width: Width, pointee: Pointee) -> Value {
        let value = self.argument(name, width);
        // No object reaches the last address.
        let end = width.modulus() - Int::from(pointee.dereferenceable);
        let is_bounded = pointee.dereferenceable > 0 && end.is_positive();
        self.function[value].ty = pointer(width);
        self.function[value].attributes = Some(Box::new(Attributes {
            ranges: if is_bounded { vec![vec![(Int::ZERO, end)]] } else { Vec::new() },
            align_log2: pointee.align_log2.min(width.bits() - 1),
            dereferenceable: pointee.dereferenceable,
            noalias: pointee.noalias,
            readonly: pointee.read_only,
            noundef: true,
            nonnull: false,
        }));
        if pointee.read_only {
            self.function[value].caveats.get_or_insert_default().forbidden.store = true;
        }
        value
    }

    /// As [`parameter`](Self::parameter), for a pointer.
    pub fn pointer_parameter(&mut self, block: Block, name: &str, width: Width) -> Result<Value, Error> {
        let value = self.parameter(block, name, width)?;
        self.function[value].ty = pointer(width);
        Ok(value)
    }

    /// A pointer to `bytes` bytes that last until the function ends. They hold poison until they are stored to.
    pub fn stack_slot(&mut self, name: &str, width: Width, bytes: u64) -> Result<Value, Error> {
        self.check_fits(width, bytes)?;
        let slot = self.value(name, Op::Alloca { size: Some(bytes) }, pointer(width));
        self.function.append(self.function.entry(), slot);
        self.describe_object(slot, bytes);
        Ok(slot)
    }

    /// A pointer to a new global variable of `bytes` bytes. It can be used in any block.
    pub fn global(&mut self, name: &str, width: Width, bytes: u64) -> Result<Value, Error> {
        self.add_global(name, width, bytes, None)
    }

    /// A pointer to these bytes, which never change. It can be used in any block.
    pub fn constant_data(&mut self, name: &str, width: Width, bytes: &[u8]) -> Result<Value, Error> {
        let data = ConstantData {
            bytes: bytes.iter().copied().map(Some).collect(),
            big_endian: false,
            nonnull: Default::default(),
        };
        self.add_global(name, width, bytes.len() as u64, Some(data))
    }

    /// The pointer with these bits. It may point into any object that has escaped.
    pub fn to_pointer(&mut self, address: Value) -> Result<Value, Error> {
        self.push_typed(Op::Cast(Cast::Copy, address), pointer(self.integer(address)?))
    }

    /// The bits of a pointer. Its object escapes.
    pub fn to_integer(&mut self, pointer: Value) -> Result<Value, Error> {
        self.push(Op::Cast(Cast::Copy, pointer), self.pointer(pointer)?)
    }

    /// `base` plus each index times its scale in bytes, wrapping. The indices have the width of `base`, and the result
    /// gives access only to the object of `base`.
    pub fn address(&mut self, base: Value, indices: &[(Value, u64)]) -> Result<Value, Error> {
        let width = self.pointer(base)?;
        indices.iter().try_for_each(|&(index, _)| self.expect(index, width).map(drop))?;
        let address = Address {
            operands: [base].into_iter().chain(indices.iter().map(|index| index.0)).collect(),
            scales: indices.iter().map(|&(_, bytes)| Scale { bytes, scalable: false }).collect(),
        };
        self.push_typed(Op::Address(Box::new(address)), pointer(width))
    }

    /// The same with signed indices, and poison if a step wraps, or leads further than the end of the object.
    pub fn address_in_bounds(&mut self, base: Value, indices: &[(Value, u64)]) -> Result<Value, Error> {
        let address = self.address(base, indices)?;
        self.function[address].flags = Flags::INBOUNDS | Flags::NUSW;
        Ok(address)
    }

    /// The integer at `address`, of a whole number of bytes. To load poison is undefined behaviour.
    pub fn load(&mut self, address: Value, width: Width, flags: MemoryFlags) -> Result<Value, Error> {
        let access = self.access(address, width, flags)?;
        let value = self.push(Op::Load(access, address), width)?;
        self.never_poison(value);
        Ok(value)
    }

    /// The pointer at `address`, of the same width.
    pub fn load_pointer(&mut self, address: Value, flags: MemoryFlags) -> Result<Value, Error> {
        let width = self.pointer(address)?;
        let value = self.load(address, width, flags)?;
        self.function[value].ty = pointer(width);
        Ok(value)
    }

    /// Puts an integer or a pointer, of a whole number of bytes, at `address`.
    pub fn store(&mut self, address: Value, value: Value, flags: MemoryFlags) -> Result<(), Error> {
        let access = self.access(address, self.width(value)?, writable(flags)?)?;
        self.statement(Op::Store(access, [address, value]))
    }

    /// C's `memset`: sets `length` bytes at `address` to the 8-bit `byte`.
    pub fn fill(
        &mut self,
        address: Value,
        byte: Value,
        length: Value,
        flags: MemoryFlags,
    ) -> Result<(), Error> {
        self.expect(byte, Width::I8)?;
        self.transfer("@llvm.memset", MemoryIntrinsic::Fill, [address, byte, length], flags)
    }

    /// C's `memmove`: copies `length` bytes, which may overlap.
    pub fn copy(&mut self, to: Value, from: Value, length: Value, flags: MemoryFlags) -> Result<(), Error> {
        self.pointer(from)?;
        self.transfer("@llvm.memmove", MemoryIntrinsic::Copy { may_overlap: true }, [to, from, length], flags)
    }

    /// A call that does no more than `effects` allows. Given a width, it has a result, which may be any integer.
    pub fn call_with(
        &mut self,
        callee: &str,
        arguments: &[Value],
        effects: CallEffects,
        result: Option<Width>,
    ) -> Result<Option<Value>, Error> {
        arguments.iter().try_for_each(|&argument| self.width(argument).map(drop))?;
        let CallEffects { reads, writes, returns, captures } = effects;
        let mut call = Call::unknown(Some(super::global(callee).into()), arguments);
        let (read, write) = (reads != Reach::Nothing, writes != Reach::Nothing);
        call.effects =
            Effects { may_not_return: !returns, may_unwind: !returns, progress: true, writes: write };
        call.memory = CallMemory {
            operands: arguments
                .iter()
                .map(|_| Permission { read, write, capture: captures, is_copied: false })
                .collect(),
            elsewhere: Permission {
                read: reads == Reach::Anything,
                write: writes == Reach::Anything,
                ..Permission::ALL
            },
            synchronises: false,
            frees: write,
            ..CallMemory::unknown()
        };
        let op = Op::Call(Box::new(call));
        let Some(width) = result else { return self.statement(op).map(|()| None) };
        let value = self.push(op, width)?;
        self.never_poison(value);
        Ok(Some(value))
    }

    fn transfer(
        &mut self,
        name: &str,
        intrinsic: MemoryIntrinsic,
        operands: [Value; 3],
        flags: MemoryFlags,
    ) -> Result<(), Error> {
        self.pointer(operands[0]).and(self.integer(operands[2])).and(self.check_open())?;
        let mut call = Call::unknown(Some(name.into()), &operands);
        if !writable(flags)?.volatile {
            call.effects = Effects { writes: true, ..Effects::default() };
            (call.memory.intrinsic, call.memory.alias_class) = (Some(intrinsic), Some(self.class(flags)));
        }
        self.statement(Op::Call(Box::new(call)))
    }

    fn access(&mut self, address: Value, width: Width, flags: MemoryFlags) -> Result<Access, Error> {
        self.pointer(address).and(self.check_open())?;
        if !width.bits().is_multiple_of(8) {
            return Err(Error::InvalidFunction(format!("{width} is not a whole number of bytes")));
        }
        Ok(Access {
            size: Some(u64::from(width.bits() / 8)),
            volatile: flags.volatile,
            ordered: flags.volatile,
            is_whole: true,
            align_log2: 0,
            alias_class: self.class(flags),
        })
    }

    fn class(&mut self, MemoryFlags { region, read_only, .. }: MemoryFlags) -> u32 {
        let classes = &mut self.function.alias_classes;
        *self.classes.entry((region, read_only)).or_insert_with(|| {
            classes.push(AliasClass { region, is_invariant: read_only, ..AliasClass::default() });
            classes.len() as u32 - 1
        })
    }

    fn add_global(
        &mut self,
        name: &str,
        width: Width,
        bytes: u64,
        data: Option<ConstantData>,
    ) -> Result<Value, Error> {
        self.check_fits(width, bytes)?;
        let is_constant = data.is_some();
        let global = Global { size: Some(bytes), extent: bytes, is_constant, data, ..Global::default() };
        let (name, op) = (self.name(name), Op::Global(Arc::new(global)));
        let value = self.function.add_value(ValueData { name, ..ValueData::new(op, pointer(width)) });
        self.describe_object(value, bytes);
        Ok(value)
    }

    fn check_fits(&self, width: Width, bytes: u64) -> Result<(), Error> {
        if Int::from(bytes) < width.modulus() >> 1 {
            return Ok(());
        }
        Err(Error::InvalidFunction(format!("{bytes} bytes are too many for a pointer of type {width}")))
    }

    fn describe_object(&mut self, object: Value, bytes: u64) {
        let attributes = Attributes { dereferenceable: bytes, noundef: true, ..Attributes::NONE };
        self.function[object].attributes = Some(Box::new(attributes));
    }

    fn pointer(&self, value: Value) -> Result<Width, Error> {
        let width = self.width(value)?;
        self.expect_type(value, pointer(width)).map(|_| width)
    }
}

fn writable(flags: MemoryFlags) -> Result<MemoryFlags, Error> {
    if flags.read_only {
        Err(Error::InvalidFunction("only a load can be read-only".into()))
    } else {
        Ok(flags)
    }
}
