//! Operands: names, literals, globals and constant expressions. Equal constants are one value.

use super::{Instruction, Reader, pure};
use crate::ir::{Op, Type, Value, ValueData};
use crate::limits::fixed::input::MAX_IR_NESTING;
use crate::llvm::attributes::{NONNULL, NOUNDEF};
use crate::llvm::constant::integer;
use crate::llvm::fault::{Fault, Parsed};
use crate::llvm::name::canonical;
use crate::llvm::token::{self, Cursor, Kind};
use crate::num::Int;

/// Passes a comma that leads to another operand, and not to an alignment or to metadata.
pub(super) fn more_operands(cursor: &mut Cursor<'_, '_>) -> bool {
    let next = cursor.skipped();
    (next.peek() != Kind::Metadata && !matches!(next.text(), "align" | "addrspace"))
        && cursor.eat(Kind::Comma)
}

impl<'a> Reader<'_, 'a> {
    /// A type and a value.
    pub(super) fn typed(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Value> {
        let ty = self.module.ty(cursor)?.model();
        self.operand(cursor, ty)
    }

    pub(super) fn integer(&mut self, ty: Type, constant: Int) -> Value {
        let fresh =
            |key: &(Type, Int)| self.function.add_value(ValueData::new(Op::Constant(key.1.clone()), ty));
        *self.integers.entry((ty, constant)).or_insert_with_key(fresh)
    }

    pub(super) fn operand(&mut self, cursor: &mut Cursor<'_, 'a>, ty: Type) -> Parsed<Value> {
        match (cursor.peek(), ty) {
            (Kind::Local, _) if self.nesting == 0 => self.use_value(cursor, ty),
            (Kind::Integer, Type::Int(width)) => Ok(self.integer(ty, integer(cursor, width)?)),
            (Kind::ConstantWord, Type::Int(width))
                if matches!(cursor.text(), "true" | "false" | "zeroinitializer") =>
            {
                Ok(self.integer(ty, integer(cursor, width)?))
            }
            (Kind::ConstantWord, Type::Pointer { .. })
                if matches!(cursor.text(), "null" | "zeroinitializer") =>
            {
                cursor.skip();
                Ok(self.integer(ty, Int::ZERO))
            }
            _ => {
                let start = *cursor;
                skip_constant(cursor, ty, self.module.layout.may_be_pointer(ty))?;
                let text = start.text_until(cursor);
                // A global has one address, however its name is spelled.
                let key = match (start.peek() == Kind::Global).then(|| canonical(&text[1..])) {
                    Some(name) if name != text[1..] => (ty, ["@", &name].concat().into()),
                    _ => (ty, text.into()),
                };
                if let Some(&known) = self.constants.get(&key) {
                    return Ok(known);
                }
                let mut named = start.globals_until(cursor);
                self.control.names_twice |= named.any(|name| self.module.returns_twice(&canonical(name)));
                let value = self.constant(start, ty)?;
                self.constants.insert(key, value);
                Ok(value)
            }
        }
    }

    fn constant(&mut self, cursor: Cursor<'_, 'a>, ty: Type) -> Parsed<Value> {
        let instruction = match (cursor.peek(), cursor.text()) {
            (Kind::Global, _) if ty.is_pointer() => return self.global(cursor, ty),
            (Kind::Opcode, _) if ty != Type::Other => self.expression(cursor, ty)?,
            (_, "undef") => Instruction::new(Op::Undef, ty),
            (_, "poison") => Instruction::new(Op::Poison, ty),
            (kind, text) => {
                let mut constant = Instruction::pure("constant", &[], ty);
                if kind == Kind::Float || text == "zeroinitializer" {
                    constant.stated.marks |= NOUNDEF;
                }
                constant
            }
        };
        Ok(self.function.add_value(self.data(instruction)))
    }

    fn global(&mut self, cursor: Cursor<'_, 'a>, ty: Type) -> Parsed<Value> {
        let name = canonical(&cursor.text()[1..]);
        let global = self.module.global(self.module.symbol(&name, cursor.offset())?)?;
        let mut instruction = Instruction::new(Op::Global(global.clone()), ty);
        instruction.stated.marks = if global.nonnull { NOUNDEF | NONNULL } else { NOUNDEF };
        instruction
            .stated
            .caveats
            .note(global.is_pinned.then_some("the address of an alias or an absolute symbol"));
        instruction.stated.align = 1 << global.align_log2;
        instruction.stated.dereferenceable = global.size.unwrap_or(0);
        let data = ValueData { name: self.function.add_name(&["@", &name]), ..self.data(instruction) };
        Ok(self.function.add_value(data))
    }

    fn expression(&mut self, mut cursor: Cursor<'_, 'a>, ty: Type) -> Parsed<Instruction> {
        let at = cursor.offset();
        if self.nesting >= MAX_IR_NESTING {
            return Err(Fault::too_deep(at));
        }
        let opcode = token::opcode(cursor.take()).unwrap_or_default();
        let flags = self.flags(&mut cursor);
        let mut inside = cursor.group(Kind::Paren)?;
        self.nesting += 1;
        let instruction = match opcode {
            "getelementptr" => self.address(&mut inside, flags)?,
            "trunc" | "zext" | "sext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" => {
                self.cast(&mut inside, opcode, flags)?
            }
            "add" | "sub" | "mul" | "shl" | "lshr" | "ashr" | "and" | "or" | "xor" => {
                let left = self.typed(&mut inside)?;
                inside.comma()?;
                let right = self.typed(&mut inside)?;
                if self.function[left].ty != self.function[right].ty {
                    return Err(Fault::new(at, "the operands have different types"));
                }
                self.binary(opcode, flags, [left, right])
            }
            _ => Instruction::new(pure(opcode, &[]), ty),
        };
        self.nesting -= 1;
        if instruction.ty != Some(ty) {
            return Err(Fault::new(at, format!("this constant is not of type {ty}")));
        }
        Ok(instruction)
    }
}

/// Passes a constant that is no plain integer, if it can be of this type.
fn skip_constant(cursor: &mut Cursor<'_, '_>, ty: Type, may_be_pointer: bool) -> Parsed<()> {
    let fits = match (cursor.peek(), cursor.text()) {
        (Kind::Opcode, _) | (_, "undef" | "poison") => true,
        (Kind::Global, _) | (_, "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth") => {
            may_be_pointer
        }
        (Kind::Float | Kind::Bracket | Kind::Brace | Kind::Angle | Kind::ConstantWord, _) => {
            ty == Type::Other
        }
        _ => false,
    };
    let start = *cursor;
    let missing = || {
        start.expected(&if ty == Type::Other { "a value".into() } else { format!("a value of type {ty}") })
    };
    match cursor.take() {
        _ if !fits => return Err(missing()),
        "c" | "splat" | "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth" => cursor.skip(),
        _ if start.peek() == Kind::Opcode => {
            while cursor.peek() == Kind::Word {
                if cursor.take() == "inrange" {
                    cursor.eat_group(Kind::Paren);
                }
            }
            cursor.eat_group(Kind::Paren).ok_or_else(missing)?;
        }
        _ => {}
    }
    Ok(())
}
