//! A function's body, read into SSA form in one pass.
//!
//! A name may be used before it is defined; it then stands for a placeholder of the type written
//! at the use. Phis become block parameters once every edge is known.

mod call;
mod control;
mod effects;
mod instruction;
mod intrinsic;
mod memory;
mod operand;
mod phi;
mod pointer;
mod scope;
mod terminator;

pub(crate) use scope::Local;

use super::Module;
use super::aliasing::{Attached, Classes};
use super::attributes::{
    MUST_PROGRESS, NO_ARGUMENT_WRITE, NO_FREE, NO_RETURN, NO_SYNC, NOUNDEF, NULL_IS_VALID, RETURNED,
    SANITIZED, Stated, WILL_RETURN,
};
use super::fault::{Fault, Parsed};
use super::scan::Span;
use super::symbol::Signature;
use super::token::{self, Cursor, Kind};
use crate::ir::{
    BinaryOp, Block, Caveats, Flags, Function, Op, Opaque, Terminator, Type, Value, ValueData, verify,
};
use crate::num::{Int, Sign};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// An estimate, to size tables with.
const TOKENS_PER_VALUE: usize = 10;

/// An instruction, before it has a name and a place.
struct Instruction {
    op: Op,
    /// `None` if it has no result.
    ty: Option<Type>,
    flags: Flags,
    stated: Stated,
}

impl Instruction {
    fn new(op: Op, ty: impl Into<Option<Type>>) -> Instruction {
        Instruction { op, ty: ty.into(), flags: Flags::NONE, stated: Stated::default() }
    }

    /// One that is not modelled, but has no effect and no undefined behaviour.
    fn pure(opcode: &'static str, operands: &[Value], ty: Type) -> Instruction {
        Instruction::new(pure(opcode, operands), ty)
    }
}

fn pure(opcode: &'static str, operands: &[Value]) -> Op {
    let (operands, effects) = (operands.into(), Default::default());
    Op::Opaque(Box::new(Opaque { opcode, operands, effects, speculatable: true }))
}

/// How a body is written, for a client that changes its text.
#[derive(Default)]
pub(super) struct Record<'a> {
    /// Each instruction and debug record, in order.
    pub statements: Vec<(Block, Span)>,
    /// By the canonical names that the text has for them, without the sigil.
    pub locals: FxHashMap<Cow<'a, str>, Local>,
    /// It has a call that may not be copied.
    pub is_pinned: bool,
}

struct Reader<'m, 'a> {
    record: Option<&'m mut Record<'a>>,
    module: &'m Module<'a>,
    function: Function,
    result: Option<Type>,
    scope: scope::Scope<'a>,
    integers: FxHashMap<(Type, Int), Value>,
    /// Every other constant, by its text.
    constants: FxHashMap<(Type, Cow<'a, str>), Value>,
    /// How many constant expressions enclose the cursor.
    nesting: u16,
    phis: phi::Phis,
    control: control::Control,
    /// The calls of `with.overflow` intrinsics, by their offsets.
    checked: FxHashMap<u32, (BinaryOp, Sign, [Value; 2])>,
    /// The offset of the instruction being read.
    origin: u32,
    /// Each `extractvalue`'s offset, and its first index.
    extracts: FxHashMap<u32, usize>,
    alias_classes: Classes<'m, 'a>,
}

pub(super) fn read<'a>(
    module: &Module<'a>,
    name: &str,
    signature: &Signature,
    mut cursor: Cursor<'_, 'a>,
    record: Option<&mut Record<'a>>,
) -> Parsed<Function> {
    let (mut function, values) = (Function::new(name), cursor.remaining() / TOKENS_PER_VALUE);
    function.reserve(values);
    function.must_progress = signature.of_function.has(MUST_PROGRESS);
    function.will_return = signature.of_function.has(WILL_RETURN);
    // The index bits of a wide pointer may be zero although it is not null.
    function.null_is_valid = signature.of_function.has(NULL_IS_VALID) || module.layout.is_wide(0);
    function.big_endian = module.layout.big_endian;
    function.vscale_range = signature.of_function.vscale_range;
    function.opaque_spaces = module.layout.opaque_spaces();
    function.never_frees = signature.of_function.has(NO_FREE | NO_SYNC);
    function.is_sanitized = signature.of_function.has(SANITIZED);
    function.returns_noundef = signature.of_result.has(NOUNDEF);
    function.no_return = signature.of_function.has(NO_RETURN);
    let (mut of_result, result) = (signature.of_result.clone(), signature.result.unwrap_or(Type::Other));
    function.caveats.unknown = of_result.take_caveats(result).unknown;
    function.caveats.note(signature.of_function.caveats.unknown.as_deref());
    function.caveats.forbidden = signature.of_function.elsewhere;
    function.result = *module.promises(of_result, result, function.null_is_valid).unwrap_or_default();
    let mut reader = Reader {
        record,
        module,
        function,
        result: signature.result,
        scope: scope::Scope::with_capacity(values),
        integers: Default::default(),
        constants: Default::default(),
        nesting: 0,
        phis: Default::default(),
        control: Default::default(),
        checked: Default::default(),
        origin: 0,
        extracts: Default::default(),
        alias_classes: Classes::new(module),
    };
    for (index, parameter) in signature.parameters.iter().enumerate() {
        reader.origin = parameter.name.start;
        let name = module.source[parameter.name.start as usize..parameter.name.end as usize].get(1..);
        let mut stated = parameter.stated.clone();
        if parameter.ty.is_pointer() {
            stated.caveats.forbidden.add(signature.of_function.caveats.forbidden);
            stated.marks |= signature.of_function.marks & NO_ARGUMENT_WRITE;
        }
        if stated.has(RETURNED) {
            stated.note("attribute", "returned");
        }
        let argument = reader
            .define(name, Instruction { stated, ..Instruction::new(Op::Argument(index), parameter.ty) })?;
        reader.function.arguments.push(argument);
    }
    loop {
        reader.block(&mut cursor)?;
        if cursor.peek() == Kind::End || cursor.text() == "uselistorder" {
            return reader.finish();
        }
    }
}

impl<'a> Reader<'_, 'a> {
    fn block(&mut self, cursor: &mut Cursor<'_, 'a>) -> Parsed<()> {
        self.origin = cursor.offset();
        let label =
            (cursor.peek() == Kind::Label).then(|| cursor.take()).and_then(|label| label.strip_suffix(':'));
        let block = self.define_block(label)?;
        loop {
            let start = *cursor;
            if cursor.eat(Kind::DebugRecord) {
                cursor.group(Kind::Paren)?;
                self.note(block, &start, cursor);
                continue;
            }
            if matches!(cursor.peek(), Kind::Label | Kind::End) {
                let message = format!("{} ends without a terminator", self.function.block_name(block));
                return Err(Fault::new(cursor.offset(), message));
            }
            let terminator = self.statement(cursor, block)?;
            self.note(block, &start, cursor);
            if let Some(terminator) = terminator {
                self.function[block].terminator = terminator;
                self.function[block].origin = self.origin;
                return Ok(());
            }
        }
    }

    fn note(&mut self, block: Block, start: &Cursor<'_, 'a>, end: &Cursor<'_, 'a>) {
        if let Some(record) = &mut self.record {
            record.statements.push((block, start.span_until(end)));
        }
    }

    /// Reads one instruction, and gives it if it ends the block.
    fn statement(&mut self, cursor: &mut Cursor<'_, 'a>, block: Block) -> Parsed<Option<Terminator>> {
        self.origin = cursor.offset();
        let name = (cursor.peek() == Kind::Local).then(|| &cursor.take()[1..]);
        if name.is_some() {
            cursor.expect(Kind::Equals, "`=`")?;
        }
        if matches!(cursor.text(), "tail" | "musttail" | "notail") {
            cursor.skip();
        }
        let opcode = token::opcode(cursor.text()).ok_or_else(|| cursor.expected("an instruction"))?;
        cursor.skip();
        let (instruction, mut terminator) = match opcode {
            "phi" => return self.phi(cursor, name, block).map(|()| None),
            "ret" | "br" | "switch" | "unreachable" | "indirectbr" | "resume" | "catchret" | "cleanupret" => {
                (None, Some(self.terminator(cursor, opcode)?))
            }
            "call" => (self.call(cursor, opcode)?, None),
            "invoke" | "callbr" => (self.call(cursor, opcode)?, Some(self.opaque_edges(cursor, opcode)?)),
            "catchswitch" => {
                (Some(self.instruction(cursor, opcode)?), Some(self.opaque_edges(cursor, opcode)?))
            }
            _ => (Some(self.instruction(cursor, opcode)?), None),
        };
        if name.is_some() && instruction.as_ref().is_none_or(|instruction| instruction.ty.is_none()) {
            return Err(Fault::new(self.origin, "this instruction has no result to name"));
        }
        let mut attached = Stated::default();
        self.module.attachments(cursor, &mut attached)?;
        self.function[block].must_progress = terminator.is_some() && attached.has(MUST_PROGRESS);
        if let Some(mut instruction) = instruction {
            instruction.stated.add(&attached);
            match &mut instruction.op {
                Op::Load(access, _) | Op::Store(access, _) => {
                    access.alias_class = self.alias_classes.number(attached.aliasing);
                }
                // A tag is about one scalar.
                Op::Call(call) if attached.aliasing.scopes.or(attached.aliasing.excluded).is_some() => {
                    let scopes = Attached { tag: None, is_invariant: false, ..attached.aliasing };
                    call.memory.alias_class = Some(self.alias_classes.number(scopes));
                }
                _ => {}
            }
            let value = self.define(name, instruction)?;
            self.function.append(block, value);
            if let Some(Terminator::Opaque { call, .. }) = &mut terminator {
                *call = Some(value).filter(|_| opcode != "catchswitch");
            }
        } else {
            self.function.caveats.note(attached.caveats.unknown.as_deref());
        }
        Ok(terminator)
    }

    fn data(&self, Instruction { op, ty, flags, mut stated }: Instruction) -> ValueData {
        let ty = ty.unwrap_or(Type::Other);
        let caveats = Some(stated.take_caveats(ty)).filter(|caveats| *caveats != Caveats::NONE).map(Box::new);
        let attributes = self.module.promises(stated, ty, self.function.null_is_valid);
        ValueData { flags, attributes, caveats, origin: self.origin, ..ValueData::new(op, ty) }
    }

    fn finish(mut self) -> Parsed<Function> {
        self.scope.check_defined()?;
        if let Some(record) = &mut self.record {
            record.locals = self.scope.locals();
        }
        self.phis.connect(&mut self.function)?;
        verify(&self.function).map_err(|violation| Fault::new(violation.origin, violation.message))?;
        if !self.checked.is_empty() {
            self.resolve_overflow_checks();
        }
        self.resolve_wide_comparisons();
        self.resolve_hidden_control();
        self.function.alias_classes = self.alias_classes.classes;
        Ok(self.function)
    }

    /// Turns the two halves of each `with.overflow` call into plain operations on its operands.
    fn resolve_overflow_checks(&mut self) {
        for value in self.function.definitions().collect::<Vec<_>>() {
            let data = &self.function[value];
            if let Some(&index) = self.extracts.get(&data.origin)
                && let &[pair] = data.op.operands()
                && self.function[pair].block.is_some()
                && let Some(&(op, sign, operands)) = self.checked.get(&self.function[pair].origin)
            {
                self.function[value].op = match index {
                    0 if data.ty == self.function[operands[0]].ty => Op::Binary(op, operands),
                    1 if data.ty == Type::BOOL => Op::Overflows(op, sign, operands),
                    _ => continue,
                };
            }
        }
    }
}
