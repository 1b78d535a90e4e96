//! Calls. What is known of one is the union of what its site and its callee state.

use super::{Instruction, Reader, intrinsic};
use crate::ir::{Call, Effects, Op, Value};
use crate::llvm::attributes::{
    Marks, NO_PROGRESS, NO_RETURN, NO_UNWIND, NO_WRITE, NOUNDEF, RETURNED, RETURNS_TWICE, SPECULATABLE,
    WILL_RETURN,
};
use crate::llvm::fault::Parsed;
use crate::llvm::name::canonical;
use crate::llvm::symbol::{Signature, Symbol};
use crate::llvm::token::{Cursor, Kind};
use crate::llvm::types::Shape;
use std::borrow::Cow;

enum Callee<'a> {
    Named(Cow<'a, str>),
    Pointer(Value),
    Assembly { side_effects: bool },
}

impl<'a> Reader<'_, 'a> {
    /// A `call`, `invoke` or `callbr`, up to its edges. `None` if it only carries debug info.
    pub(super) fn call(&mut self, cursor: &mut Cursor<'_, 'a>, opcode: &str) -> Parsed<Option<Instruction>> {
        let mut stated = self.module.attributes(cursor)?;
        let ty = self.module.ty(cursor)?.result();
        let at = cursor.offset();
        let callee = self.callee(cursor, stated.address_space)?;
        let list = cursor.group(Kind::Paren)?;
        let mut marks = self.module.attributes(cursor)?.marks;
        let has_bundles = cursor.eat(Kind::Bracket);
        let (name, intrinsic) = match &callee {
            Callee::Named(name) => (Some(&**name), name.strip_prefix("llvm.")),
            _ => (None, None),
        };
        if intrinsic.is_some_and(|name| name.starts_with("dbg.")) && ty.is_none() {
            return Ok(None);
        }
        let signature = match name.map(|name| self.module.symbol(name, at)) {
            Some(Ok(Symbol::Function(header))) => Some(self.module.signature(header)?),
            // An intrinsic needs no declaration.
            Some(Err(fault)) if intrinsic.is_none() => return Err(fault),
            _ => None,
        };
        if marks & RETURNS_TWICE != 0 || name.is_some_and(|name| self.module.returns_twice(name)) {
            self.control.twice.insert(self.origin);
        }
        let signature = signature.filter(|signature| signature.result == ty);
        let mut call = self.arguments(list, signature)?;
        call.returned = call.returned.filter(|&argument| Some(self.function[argument].ty) == ty);
        let mut declared =
            intrinsic.map_or(0, |name| intrinsic::implied(name, &self.function, &call.operands));
        if let Some(signature) = signature {
            stated.add(&signature.of_result);
            declared |= signature.of_function.marks;
        }
        if let Some(modelled) = intrinsic.and_then(|name| self.intrinsic(name, &call.operands, ty)) {
            return Ok(Some(Instruction { stated, ..modelled }));
        }
        // An operand bundle may do what the callee does not.
        marks |= if has_bundles { declared & !(NO_WRITE | SPECULATABLE) } else { declared };
        match &callee {
            Callee::Pointer(pointer) => {
                call.operands.push(*pointer);
                call.noundef.push(*pointer);
            }
            Callee::Assembly { side_effects: true } => marks &= !NO_WRITE,
            _ => {}
        }
        let lacks = |any: Marks| marks & any == 0;
        call.callee = name.map(|name| ["@", name].concat().into());
        call.effects = Effects {
            may_not_return: lacks(WILL_RETURN),
            may_unwind: lacks(NO_UNWIND),
            progress: lacks(NO_WRITE | NO_PROGRESS),
            writes: lacks(NO_WRITE),
        };
        call.no_return = !lacks(NO_RETURN);
        call.speculatable = !lacks(SPECULATABLE) && opcode == "call";
        Ok(Some(Instruction { stated, ..Instruction::new(Op::Call(Box::new(call)), ty) }))
    }

    fn callee(&mut self, cursor: &mut Cursor<'_, 'a>, space: Option<u32>) -> Parsed<Callee<'a>> {
        if cursor.peek() == Kind::Global {
            return Ok(Callee::Named(canonical(&cursor.take()[1..])));
        }
        if !cursor.eat_word("asm") {
            let layout = &self.module.layout;
            return self
                .operand(cursor, layout.pointer_type(space.unwrap_or(layout.code_space())))
                .map(Callee::Pointer);
        }
        let side_effects = cursor.eat_word("sideeffect");
        while cursor.eat(Kind::Word) {}
        cursor.expect(Kind::String, "the assembly's text")?;
        cursor.comma()?;
        cursor.expect(Kind::String, "the assembly's constraints")?;
        Ok(Callee::Assembly { side_effects })
    }

    /// A call of an unknown function with these arguments.
    fn arguments(&mut self, list: Cursor<'_, 'a>, signature: Option<&Signature>) -> Parsed<Call> {
        let mut call = Call::unknown(None, &[]);
        for (index, mut item) in list.items().filter(|item| item.text() != "...").enumerate() {
            let ty = self.module.ty(&mut item)?;
            if matches!(ty.shape, Shape::Meta) {
                continue;
            }
            let parameter = signature.and_then(|signature| signature.parameters.get(index));
            let declared = parameter.filter(|parameter| parameter.ty == ty.model());
            let marks = self.module.attributes(&mut item)?.marks
                | declared.map_or(0, |declared| declared.stated.marks);
            let argument = self.operand(&mut item, ty.model())?;
            item.finish()?;
            call.operands.push(argument);
            if marks & NOUNDEF != 0 {
                call.noundef.push(argument);
            }
            if marks & RETURNED != 0 {
                call.returned = Some(argument);
            }
        }
        Ok(call)
    }
}
