//! Calls. What is known of one is the union of what its site and its callee state.

use super::{Instruction, Reader, effects, intrinsic};
use crate::ir::{Attributes, Call, CallMemory, Caveats, Effects, Op, Opaque, Value};
use crate::llvm::attributes::{
    CONVENTION, CONVERGENT, Marks, NO_ALIAS, NO_DUPLICATE, NO_NEW_POISON, NO_PROGRESS, NO_RETURN, NO_UNWIND,
    NO_WRITE, NOUNDEF, RETURNED, RETURNS_TWICE, SPECULATABLE, WILL_RETURN,
};
use crate::llvm::fault::Parsed;
use crate::llvm::name::canonical;
use crate::llvm::symbol::{Signature, Symbol};
use crate::llvm::token::{Cursor, Kind};
use crate::llvm::types::Shape;
use std::borrow::Cow;

const MISMATCH: &str = "a call that matches no declaration";

enum Callee<'a> {
    Named(Cow<'a, str>),
    Pointer(Value),
    /// If it `is_empty`, it has no instruction and names no memory. It only keeps its operands from being optimised away.
    Assembly {
        side_effects: bool,
        is_empty: bool,
    },
}

impl<'a> Reader<'_, 'a> {
    /// A `call`, `invoke` or `callbr`, up to its edges. `None` if it only carries debug info.
    pub(super) fn call(&mut self, cursor: &mut Cursor<'_, 'a>, opcode: &str) -> Parsed<Option<Instruction>> {
        let mut stated = self.module.attributes(cursor)?;
        let ty = self.module.ty(cursor)?.result();
        let at = cursor.offset();
        let callee = self.callee(cursor, stated.address_space)?;
        let list = cursor.group(Kind::Paren)?;
        let site = self.module.attributes(cursor)?;
        let (mut marks, has_bundles) = (site.marks, cursor.eat(Kind::Bracket));
        stated.caveats.note(site.caveats.unknown.as_deref());
        stated.caveats.note(has_bundles.then_some("an operand bundle"));
        let (name, intrinsic) = match &callee {
            Callee::Named(name) => (Some(&**name), name.strip_prefix("llvm.")),
            _ => (None, None),
        };
        if intrinsic.is_some_and(|name| name.starts_with("dbg.")) && ty.is_none() {
            return Ok(None);
        }
        let signature = match name.map(|name| self.module.symbol(name, at)) {
            Some(Ok(Symbol::Function { header, has_body })) => {
                stated.caveats.note(has_body.then_some("a call of a function that the module defines"));
                Some(self.module.signature(header)?)
            }
            // An intrinsic needs no declaration.
            Some(Err(fault)) if intrinsic.is_none() => return Err(fault),
            _ => None,
        };
        if marks & RETURNS_TWICE != 0 || name.is_some_and(|name| self.module.returns_twice(name)) {
            self.control.twice.insert(self.origin);
        }
        let signature = signature.filter(|signature| signature.result == ty);
        let is_declared = signature.is_some() || name.is_none() || intrinsic.is_some();
        stated.caveats.note((!is_declared).then_some(MISMATCH));
        // The operands of a bundle escape, and are not read. Those of an assumption are only described.
        self.function.has_hidden_flow |= has_bundles && intrinsic != Some("assume");
        let mut call = self.arguments(list, signature, &mut stated.caveats)?;
        call.returned = call.returned.filter(|&argument| Some(self.function[argument].ty) == ty);
        let mut declared =
            intrinsic.map_or(0, |name| intrinsic::implied(name, &self.function, &call.operands));
        if let Some(signature) = signature {
            stated.add(&signature.of_result);
            stated.caveats.note(signature.of_function.caveats.unknown.as_deref());
            declared |= signature.of_function.marks;
        }
        if let Some(record) = &mut self.record {
            record.is_pinned |= (marks | declared) & (CONVERGENT | NO_DUPLICATE) != 0;
        }
        if intrinsic.is_some() {
            // An operation of the SSA form has no `noundef` operands.
            let defined = Attributes { noundef: true, ..Attributes::NONE };
            stated.caveats.operands.extend(call.noundef.iter().map(|&operand| (operand, defined.clone())));
        } else if stated.has(NO_ALIAS) || (marks | declared) & NO_NEW_POISON != 0 {
            stated.caveats.note(Some("a call whose result is not arbitrary"));
        } else if stated.has(CONVENTION) {
            stated.caveats.note(Some("a call with a calling convention"));
        }
        if let Some(modelled) = intrinsic.and_then(|name| self.intrinsic(name, &call.operands, ty)) {
            return Ok(Some(Instruction { stated, ..modelled }));
        }
        // With no operand, it is likely to be meant as a barrier.
        let pins_numbers = !call.operands.is_empty()
            && call.operands.iter().all(|&operand| !self.function[operand].ty.is_pointer());
        let is_empty = matches!(callee, Callee::Assembly { is_empty: true, .. });
        if is_empty && opcode == "call" && ty.is_none() && !has_bundles && pins_numbers {
            stated.caveats.note(Some("inline assembly"));
            let effects = Effects { progress: true, ..Effects::default() };
            let operands = call.operands.iter().copied().collect();
            let pin = Opaque { opcode: "asm", operands, effects, speculatable: false };
            return Ok(Some(Instruction { stated, ..Instruction::new(Op::Opaque(Box::new(pin)), ty) }));
        }
        // An operand bundle may do what the callee does not.
        marks |= if has_bundles { declared & !(NO_WRITE | SPECULATABLE) } else { declared };
        match &callee {
            Callee::Pointer(pointer) => {
                call.operands.push(*pointer);
                call.noundef.push(*pointer);
                stated.caveats.operands.push((*pointer, Attributes { nonnull: true, ..Attributes::NONE }));
            }
            Callee::Assembly { side_effects, .. } => {
                stated.caveats.note(Some("inline assembly"));
                if *side_effects {
                    marks &= !NO_WRITE;
                }
            }
            Callee::Named(_) => {}
        }
        if has_bundles || matches!(callee, Callee::Assembly { side_effects: true, .. }) {
            call.memory = CallMemory::unknown();
        } else {
            let implied = intrinsic.map_or(0, effects::implied);
            effects::restrict(&mut call.memory, marks | implied);
            if let Some(name) = intrinsic {
                self.memory_intrinsic(name, list, &mut call);
            }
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
        let text = cursor.expect(Kind::String, "the assembly's text")?;
        cursor.comma()?;
        let constraints = cursor.expect(Kind::String, "the assembly's constraints")?;
        let is_empty =
            text == "\"\"" && !constraints.contains("memory") && !constraints.contains(['*', '\\']);
        Ok(Callee::Assembly { side_effects, is_empty })
    }

    /// A call of an unknown function with these arguments.
    fn arguments(
        &mut self,
        list: Cursor<'_, 'a>,
        signature: Option<&Signature>,
        caveats: &mut Caveats,
    ) -> Parsed<Call> {
        let mut call = Call::unknown(None, &[]);
        for (index, mut item) in list.items().filter(|item| item.text() != "...").enumerate() {
            let ty = self.module.ty(&mut item)?;
            if matches!(ty.shape, Shape::Meta) {
                continue;
            }
            let parameter = signature.and_then(|signature| signature.parameters.get(index));
            let declared = parameter.filter(|parameter| parameter.ty == ty.model());
            caveats.note((parameter.is_some() && declared.is_none()).then_some(MISMATCH));
            let mut stated = self.module.attributes(&mut item)?;
            declared.inspect(|declared| stated.add(&declared.stated));
            let (marks, argument) = (stated.marks, self.operand(&mut item, ty.model())?);
            item.finish()?;
            caveats.note(stated.take_caveats(ty.model()).unknown.as_deref());
            if stated.restricts() {
                let promises = self.module.promises(stated, ty.model(), self.function.null_is_valid);
                caveats.operands.extend(promises.map(|promises| (argument, *promises)));
            }
            call.operands.push(argument);
            call.memory.operands.push(effects::permission(marks, &ty, &self.module.layout));
            if marks & NOUNDEF != 0 {
                call.noundef.push(argument);
            }
            if marks & RETURNED != 0 {
                call.returned = Some(argument);
            }
        }
        let is_short = signature.is_some_and(|it| it.parameters.len() > list.items().count());
        caveats.note(is_short.then_some(MISMATCH));
        Ok(call)
    }
}
