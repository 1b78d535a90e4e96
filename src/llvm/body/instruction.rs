//! Arithmetic, comparisons and casts, and the instructions that stay opaque.

use super::operand::more_operands;
use super::{Instruction, Reader};
use crate::ir::{BinaryOp, Cast, Effects, Flags, Op, Opaque, Type, Value};
use crate::llvm::fault::{Fault, Parsed};
use crate::llvm::harmless::is_harmless_flag;
use crate::llvm::token::{Cursor, Kind};
use crate::llvm::types::Shape;
use crate::num::Predicate;
use crate::num::Sign::{Signed, Unsigned};
use smallvec::{SmallVec, smallvec};

/// One that is not modelled, and may not run where it would not have.
pub(super) fn impure(
    opcode: &'static str,
    operands: &[Value],
    effects: Effects,
    ty: Option<Type>,
) -> Instruction {
    let opaque = Opaque { opcode, operands: operands.into(), effects, speculatable: false };
    Instruction::new(Op::Opaque(Box::new(opaque)), ty)
}

impl<'a> Reader<'_, 'a> {
    /// Passes the words after an opcode, and keeps the flags among them.
    pub(super) fn flags(&mut self, cursor: &mut Cursor<'_, '_>) -> Flags {
        let mut flags = Flags::NONE;
        while cursor.peek() == Kind::Word {
            flags = flags
                | match cursor.take() {
                    "nuw" => Flags::NUW,
                    "nsw" => Flags::NSW,
                    "exact" => Flags::EXACT,
                    "disjoint" => Flags::DISJOINT,
                    "nneg" => Flags::NNEG,
                    "inbounds" => Flags::INBOUNDS | Flags::NUSW,
                    "nusw" => Flags::NUSW,
                    word if is_harmless_flag(word) => Flags::NONE,
                    word => {
                        if word == "inrange" {
                            cursor.eat_group(Kind::Paren);
                        }
                        self.function
                            .caveats
                            .unknown
                            .get_or_insert_with(|| format!("the flag `{word}`").into());
                        Flags::NONE
                    }
                };
        }
        flags
    }

    /// Any instruction but a phi, a call or a terminator, after its opcode.
    pub(super) fn instruction(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
        opcode: &'static str,
    ) -> Parsed<Instruction> {
        match opcode {
            "icmp" | "fcmp" => return self.compare(cursor, opcode),
            "alloca" => return self.alloca(cursor),
            "load" | "store" => return self.access(cursor, opcode),
            "fence" | "cmpxchg" | "atomicrmw" => return self.atomic(cursor, opcode),
            "landingpad" | "catchpad" | "cleanuppad" | "catchswitch" => return self.pad(cursor, opcode),
            _ => {}
        }
        let flags = self.flags(cursor);
        match opcode {
            "getelementptr" => self.address(cursor, flags),
            "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr" | "and"
            | "or" | "xor" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
                let ty = self.module.ty(cursor)?.model();
                if ty.is_pointer() || (opcode.starts_with('f') && ty != Type::Other) {
                    return Err(Fault::new(self.origin, format!("`{opcode}` does not apply to {ty}")));
                }
                let operands = self.pair(cursor, ty)?;
                Ok(self.binary(opcode, flags, operands))
            }
            "trunc" | "zext" | "sext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast"
            | "addrspacecast" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp" => {
                self.cast(cursor, opcode, flags)
            }
            "select" | "freeze" | "fneg" | "extractelement" | "insertelement" | "shufflevector"
            | "extractvalue" | "insertvalue" => self.listed(cursor, opcode),
            "va_arg" => {
                let list = self.typed(cursor)?;
                cursor.comma()?;
                let effects = Effects { writes: true, ..Effects::default() };
                Ok(impure(opcode, &[list], effects, self.module.ty(cursor)?.result()))
            }
            _ => Err(Fault::new(self.origin, format!("`{opcode}` cannot come here"))),
        }
    }

    fn pair(&mut self, cursor: &mut Cursor<'_, 'a>, ty: Type) -> Parsed<[Value; 2]> {
        let left = self.operand(cursor, ty)?;
        cursor.comma()?;
        Ok([left, self.operand(cursor, ty)?])
    }

    pub(super) fn binary(&self, opcode: &'static str, flags: Flags, operands: [Value; 2]) -> Instruction {
        let ty = self.function[operands[0]].ty;
        let op = match opcode {
            "add" => BinaryOp::Add,
            "sub" => BinaryOp::Sub,
            "mul" => BinaryOp::Mul,
            "shl" => BinaryOp::Shl,
            "udiv" => BinaryOp::Div(Unsigned),
            "sdiv" => BinaryOp::Div(Signed),
            "lshr" => BinaryOp::Shr(Unsigned),
            "ashr" => BinaryOp::Shr(Signed),
            "urem" => BinaryOp::Rem(Unsigned),
            "srem" => BinaryOp::Rem(Signed),
            "and" => BinaryOp::And,
            "or" => BinaryOp::Or,
            "xor" => BinaryOp::Xor,
            _ => return Instruction::pure(opcode, &operands, ty),
        };
        match ty {
            Type::Int(_) => Instruction {
                flags: flags.within(op.allowed_flags()),
                ..Instruction::new(Op::Binary(op, operands), ty)
            },
            _ if op.is_division() => impure(opcode, &operands, Effects::default(), Some(ty)),
            _ => Instruction::pure(opcode, &operands, ty),
        }
    }

    fn compare(&mut self, cursor: &mut Cursor<'_, 'a>, opcode: &'static str) -> Parsed<Instruction> {
        let flags = if cursor.eat_word("samesign") { Flags::SAME_SIGN } else { Flags::NONE };
        let predicate = Predicate::from_name(cursor.text()).filter(|_| opcode == "icmp");
        if opcode == "icmp" && predicate.is_none() {
            return Err(cursor.expected("a comparison such as `ult`"));
        }
        while cursor.eat(Kind::Word) || cursor.eat(Kind::ConstantWord) {}
        let ty = self.module.ty(cursor)?;
        let operands = self.pair(cursor, ty.model())?;
        Ok(match (predicate, ty.shape) {
            (_, Shape::Vector(..)) => Instruction::pure(opcode, &operands, Type::Other),
            (_, Shape::Scalar(Type::Other)) if !self.module.layout.is_known => {
                Instruction::pure(opcode, &operands, Type::BOOL)
            }
            (Some(predicate), _) => {
                Instruction { flags, ..Instruction::new(Op::Compare(predicate, operands), Type::BOOL) }
            }
            (None, _) => Instruction::pure(opcode, &operands, Type::BOOL),
        })
    }

    pub(super) fn cast(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
        opcode: &'static str,
        flags: Flags,
    ) -> Parsed<Instruction> {
        let (at, operand) = (cursor.offset(), self.typed(cursor)?);
        cursor.expect(Kind::To, "`to`")?;
        let (from, to) = (self.function[operand].ty, self.module.ty(cursor)?.model());
        let layout = &self.module.layout;
        let opaque = || Ok(Instruction::pure(opcode, &[operand], to));
        let (cast, allowed) = match (opcode, from, to) {
            ("trunc", Type::Int(from), Type::Int(to)) if to < from => {
                (Cast::Truncate, Flags::NUW | Flags::NSW)
            }
            ("zext", Type::Int(from), Type::Int(to)) if to > from => (Cast::Extend(Unsigned), Flags::NNEG),
            ("sext", Type::Int(from), Type::Int(to)) if to > from => (Cast::Extend(Signed), Flags::NONE),
            ("bitcast", ..) if from == Type::Other || to == Type::Other => return opaque(),
            ("bitcast", ..) if from == to => (Cast::Copy, Flags::NONE),
            ("ptrtoint" | "ptrtoaddr", Type::Pointer { width, space }, Type::Int(to)) => {
                // The bits above the address are not modelled.
                if !layout.is_integral(space) || (to > width && layout.is_wide(space)) {
                    return opaque();
                }
                (Cast::resize(Unsigned, width, to), Flags::NONE)
            }
            ("inttoptr", Type::Int(from), Type::Pointer { width, space }) => {
                if !layout.is_integral(space) {
                    return opaque();
                }
                (Cast::resize(Unsigned, from, width), Flags::NONE)
            }
            ("addrspacecast", ..) | (_, Type::Other, _) | (_, _, Type::Other) => return opaque(),
            _ => return Err(Fault::new(at, format!("`{opcode}` cannot turn {from} into {to}"))),
        };
        Ok(Instruction { flags: flags.within(allowed), ..Instruction::new(Op::Cast(cast, operand), to) })
    }

    /// One that takes typed operands, and then perhaps indices.
    fn listed(&mut self, cursor: &mut Cursor<'_, 'a>, opcode: &'static str) -> Parsed<Instruction> {
        let first = self.module.ty(cursor)?;
        let mut operands: SmallVec<[Value; 3]> = smallvec![self.operand(cursor, first.model())?];
        let mut indices: SmallVec<[usize; 2]> = SmallVec::new();
        while more_operands(cursor) {
            match cursor.peek() {
                Kind::Integer => indices.push(cursor.number()?),
                _ => operands.push(self.typed(cursor)?),
            }
        }
        let malformed = || Fault::new(self.origin, format!("these operands do not fit `{opcode}`"));
        let ty = match (opcode, &operands[..]) {
            ("select", &[condition, yes, no]) if first.model() != Type::Other => {
                return Ok(Instruction::new(Op::Select([condition, yes, no]), self.function[yes].ty));
            }
            ("freeze", &[operand]) => return Ok(Instruction::new(Op::Freeze(operand), first.model())),
            ("extractelement", [_, _]) => first.member(0).ok_or_else(malformed)?.model(),
            ("extractvalue", [_]) => {
                let member =
                    indices.iter().try_fold(&first, |ty, &index| ty.member(index)).ok_or_else(malformed)?;
                self.extracts.insert(self.origin, *indices.first().ok_or_else(malformed)?);
                member.model()
            }
            ("fneg", [_])
            | ("insertvalue", [_, _])
            | ("select" | "insertelement" | "shufflevector", [_, _, _]) => Type::Other,
            _ => return Err(malformed()),
        };
        Ok(Instruction::pure(opcode, &operands, ty))
    }

    /// Where unwinding lands.
    fn pad(&mut self, cursor: &mut Cursor<'_, 'a>, opcode: &'static str) -> Parsed<Instruction> {
        if opcode == "landingpad" {
            let ty = self.module.ty(cursor)?.result();
            // A filter is never relied on, not even an empty one: forced unwinding may pass it.
            let mut takes_all = cursor.eat_word("cleanup");
            while matches!(cursor.text(), "catch" | "filter") {
                let is_catch = cursor.take() == "catch";
                let mut clause = *cursor;
                self.typed(cursor)?;
                self.module.ty(&mut clause)?;
                takes_all |= is_catch && clause.text() == "null";
            }
            if !takes_all {
                self.control.selective_pads.insert(self.origin);
            }
            return Ok(impure(opcode, &[], Effects::default(), ty));
        }
        cursor.expect_word("within")?;
        let parent = self.operand(cursor, Type::Other)?;
        if opcode != "catchswitch" {
            cursor.group(Kind::Bracket)?;
            self.function.has_hidden_flow = true;
        }
        Ok(impure(opcode, &[parent], Effects::ALL, Some(Type::Other)))
    }
}
