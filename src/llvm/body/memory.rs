//! Addresses, stack slots, loads and stores.

use super::instruction::impure;
use super::operand::more_operands;
use super::{Instruction, Reader};
use crate::ir::{Access, Address, Effects, Flags, Op, Scale, Type, Value};
use crate::llvm::attributes::{NONNULL, NOUNDEF};
use crate::llvm::fault::{Fault, Parsed};
use crate::llvm::token::{Cursor, Kind};
use crate::llvm::types::{Shape, Ty};
use crate::num::{Int, Width};
use smallvec::{SmallVec, smallvec};

/// Passes an ordering, a synchronisation scope and an alignment, and gives the alignment.
fn alignment(cursor: &mut Cursor<'_, '_>) -> Parsed<Option<u64>> {
    if cursor.eat_word("syncscope") {
        cursor.group(Kind::Paren)?;
    }
    while matches!(cursor.text(), "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst") {
        cursor.skip();
    }
    if cursor.peek() != Kind::Comma || cursor.skipped().text() != "align" {
        return Ok(None);
    }
    *cursor = cursor.skipped().skipped();
    cursor.number().map(Some)
}

impl<'a> Reader<'_, 'a> {
    /// A `getelementptr`, after its flags.
    pub(super) fn address(&mut self, cursor: &mut Cursor<'_, 'a>, flags: Flags) -> Parsed<Instruction> {
        let (at, pointee) = (cursor.offset(), self.module.ty(cursor)?);
        cursor.comma()?;
        let mut operands: SmallVec<[Value; 4]> = smallvec![self.typed(cursor)?];
        while more_operands(cursor) {
            cursor.eat_word("inrange");
            operands.push(self.typed(cursor)?);
        }
        let ty = self.function[operands[0]].ty;
        if operands.iter().any(|&operand| self.function[operand].ty == Type::Other) {
            return Ok(Instruction::pure("getelementptr", &operands, Type::Other));
        }
        let integers = operands[1..].iter().all(|&index| !self.function[index].ty.is_pointer());
        let (Type::Pointer { width, .. }, true) = (ty, integers) else {
            return Err(Fault::new(at, "`getelementptr` takes a pointer and then integers"));
        };
        let flags = flags.within(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        Ok(match self.offsets(&pointee, &operands, width) {
            Some(address) => Instruction { flags, ..Instruction::new(Op::Address(Box::new(address)), ty) },
            None => Instruction::pure("getelementptr", &operands, ty),
        })
    }

    /// `None` if a size on the way is unknown.
    fn offsets(&mut self, mut ty: &Ty, operands: &[Value], width: Width) -> Option<Address> {
        let mut address = Address { operands: smallvec![operands[0]], scales: SmallVec::new() };
        for (position, &index) in operands[1..].iter().enumerate() {
            match &ty.shape {
                _ if position == 0 => {}
                Shape::Vector(element)
                    if element.bits(&self.module.layout) != element.stride()?.checked_mul(8) =>
                {
                    return None;
                }
                Shape::Array(element) | Shape::Vector(element) => ty = element,
                Shape::Struct(fields) if !ty.scalable => {
                    let (offset, field) =
                        fields.get(usize::try_from(self.function.constant(index)?.to_u64()?).ok()?)?;
                    if *offset != 0 {
                        address
                            .operands
                            .push(self.integer(Type::Int(width), width.wrap(&Int::from(*offset))));
                        address.scales.push(Scale { bytes: 1, scalable: false });
                    }
                    ty = field;
                    continue;
                }
                _ => return None,
            }
            address.operands.push(index);
            address.scales.push(Scale { bytes: ty.stride()?, scalable: ty.scalable });
        }
        Some(address)
    }

    pub(super) fn alloca(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Instruction> {
        while cursor.eat(Kind::Word) {}
        let ty = self.module.ty(cursor)?;
        let mut size = ty.fixed_stride();
        if more_operands(cursor) {
            let count = self.typed(cursor)?;
            size = size.and_then(|size| size.checked_mul(self.function.constant(count)?.to_u64()?));
        }
        let (align, mut space) = (alignment(cursor)?, 0);
        if cursor.skipped().text() == "addrspace" && cursor.eat(Kind::Comma) {
            space = self.module.address_space(cursor)?.unwrap_or(0);
        }
        if !self.module.layout.is_known {
            return Ok(impure("alloca", &[], Effects::default(), Some(Type::Other)));
        }
        let mut slot = Instruction::new(Op::Alloca { size }, self.module.layout.pointer_type(space));
        slot.stated.marks =
            if space == 0 && !self.function.null_is_valid { NOUNDEF | NONNULL } else { NOUNDEF };
        slot.stated.align = align.unwrap_or(ty.align);
        slot.stated.dereferenceable = size.unwrap_or(0);
        Ok(slot)
    }

    /// A load or a store.
    pub(super) fn access(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
        opcode: &'static str,
    ) -> Parsed<Instruction> {
        let (atomic, volatile) = (cursor.eat_word("atomic"), cursor.eat_word("volatile"));
        let ty = self.module.ty(cursor)?;
        let stored = (opcode == "store").then(|| self.operand(cursor, ty.model())).transpose()?;
        cursor.comma()?;
        let address = self.typed(cursor)?;
        let align_log2 = alignment(cursor)?.unwrap_or(ty.align).max(1).trailing_zeros() as u8;
        let layout = &self.module.layout;
        let is_whole = match ty.model() {
            Type::Pointer { space, .. } => layout.is_integral(space) && !layout.is_wide(space),
            model => model != Type::Other,
        };
        let access = Access {
            size: ty.fixed_size(),
            volatile,
            ordered: atomic || volatile,
            is_whole,
            align_log2,
            alias_class: 0,
        };
        let (op, ty) = match stored {
            Some(stored) => (Op::Store(access, [address, stored]), None),
            None => (Op::Load(access, address), Some(ty.model())),
        };
        Ok(if layout.is_known {
            Instruction::new(op, ty)
        } else {
            impure(opcode, op.operands(), op.effects(), ty)
        })
    }

    /// A fence, or a read and a write in one.
    pub(super) fn atomic(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
        opcode: &'static str,
    ) -> Parsed<Instruction> {
        let mut effects = Effects { progress: true, writes: true, ..Effects::default() };
        let mut operands: SmallVec<[Value; 3]> = SmallVec::new();
        if opcode != "fence" {
            while matches!(cursor.peek(), Kind::Word | Kind::Opcode) {
                effects.may_not_return |= cursor.take() == "volatile";
            }
            while operands.is_empty() || more_operands(cursor) {
                operands.push(self.typed(cursor)?);
            }
        }
        alignment(cursor)?;
        let ty = operands
            .last()
            .map(|&last| if opcode == "cmpxchg" { Type::Other } else { self.function[last].ty });
        Ok(impure(opcode, &operands, effects, ty))
    }
}
