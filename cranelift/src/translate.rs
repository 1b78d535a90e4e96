//! From Cranelift's IR to the analysis's.
//!
//! There a bad access is undefined behaviour, and here it may be a trap. So an access that may trap gets an unknown address,
//! and nothing can be concluded from it.
//!
//! `notrap` says only that a load is safe where it stands, so nothing is declared dereferenceable. A guard then loads only what its
//! loop is certain to, and for that the analysis is told of every instruction that may end the run.

use crate::loads::{self, flags};
use cranelift_codegen::ir::{ArgumentPurpose::VMContext, Opcode::*, condcodes::IntCC};
use cranelift_codegen::ir::{Block, BlockCall, Function, Inst, InstructionData, Value};
use cranelift_codegen::{dominator_tree::DominatorTree, flowgraph::ControlFlowGraph};
use scev::ir::{self, BinaryOp, CallEffects, FunctionBuilder, MemoryFlags, Pointee, Reach};
use scev::{Error, Predicate, Sign::*, Width};
use std::collections::{HashMap, HashSet};

/// The way back.
#[derive(Default)]
pub struct Translation {
    pub values: HashMap<ir::Value, Value>,
    /// Each with its place in reverse post-order.
    pub blocks: HashMap<ir::Block, (Block, usize)>,
    /// The last instruction of each block: a conditional trap ends one too.
    pub ends: HashMap<ir::Block, Inst>,
}

struct Translator<'f> {
    function: &'f Function,
    /// Any other load gives an unknown value each time.
    steady: HashSet<Inst>,
    b: FunctionBuilder,
    back: Translation,
    values: HashMap<Value, ir::Value>,
    /// The bit that a byte is, and the pointer that an integer is.
    bits: HashMap<Value, ir::Value>,
    pointers: HashMap<Value, ir::Value>,
    blocks: HashMap<Block, ir::Block>,
}

/// There is no function if it has no loop, or catches exceptions.
pub fn translate(function: &Function) -> Result<(Option<ir::Function>, Translation), Error> {
    let cfg = ControlFlowGraph::with_function(function);
    let tree = DominatorTree::with_function(function, &cfg);
    let order: Vec<Block> = tree.cfg_rpo().copied().collect();
    let has_loop = order.iter().any(|&from| cfg.succ_iter(from).any(|to| tree.block_dominates(to, from)));
    if !has_loop || !function.dfg.exception_tables.is_empty() {
        return Ok((None, Translation::default()));
    }
    let (back, values, bits, pointers, blocks) = Default::default();
    let steady = loads::steady(function, &order);
    let mut it =
        Translator { function, steady, b: FunctionBuilder::new("f"), back, values, bits, pointers, blocks };
    for (rank, &block) in order.iter().enumerate() {
        let own = if rank == 0 { it.b.entry() } else { it.b.block(&block.to_string()) };
        it.blocks.insert(block, own);
        it.back.blocks.insert(own, (block, rank));
        for &parameter in function.dfg.block_params(block) {
            let (name, Some(width)) = (parameter.to_string(), it.width(parameter)) else { continue };
            let value = match rank {
                0 if Some(parameter) == function.special_param(VMContext) => {
                    let pointer = it.b.pointer_argument(&name, width, Pointee::new());
                    it.pointers.insert(parameter, pointer);
                    it.back.values.insert(pointer, parameter);
                    it.b.to_integer(pointer)?
                }
                0 => it.b.argument(&name, width),
                _ => it.b.parameter(own, &name, width)?,
            };
            it.define(parameter, value);
        }
    }
    for block in order {
        it.b.switch_to(it.blocks[&block])?;
        function.layout.block_insts(block).try_for_each(|inst| it.instruction(inst))?;
    }
    Ok((Some(it.b.finish()?), it.back))
}

impl Translator<'_> {
    fn width(&self, value: Value) -> Option<Width> {
        Some(self.function.dfg.value_type(value))
            .filter(|ty| ty.is_int())
            .and_then(|ty| Width::new(ty.bits()))
    }

    fn define(&mut self, value: Value, own: ir::Value) {
        self.values.insert(value, own);
        self.back.values.entry(own).or_insert(value);
    }

    /// Whether a value is not zero.
    fn is_set(&mut self, value: Value) -> Result<ir::Value, Error> {
        let bit = self.bits.get(&value).copied();
        bit.map_or_else(|| self.b.compare(Predicate::Ne, self.values[&value], 0), Ok)
    }

    fn edge(&self, call: &BlockCall) -> (ir::Block, Vec<ir::Value>) {
        let (dfg, lists) = (&self.function.dfg, &self.function.dfg.value_lists);
        let own = call.args(lists).filter_map(|it| self.values.get(&dfg.resolve_aliases(it.as_value()?)));
        (self.blocks[&call.block(lists)], own.copied().collect())
    }

    fn address(&mut self, inst: Inst, base: Value) -> Result<(ir::Value, MemoryFlags), Error> {
        let (flags, data) = (flags(self.function, inst), &self.function.dfg.insts[inst]);
        let (width, plain) = (self.width(base).unwrap_or(Width::I64), MemoryFlags::new());
        let own = flags.alias_region().map_or(plain, |it| plain.region(it.as_u32()));
        let own = if flags.readonly() && data.opcode() == Load { own.read_only() } else { own };
        if !flags.notrap() {
            return Ok((self.b.unknown("address", width).and_then(|it| self.b.to_pointer(it))?, own));
        }
        let pointer = self.pointers.get(&base).copied();
        let pointer = pointer.map_or_else(|| self.b.to_pointer(self.values[&base]), Ok)?;
        self.back.values.insert(pointer, base);
        let offset = self.b.constant(width, data.load_store_offset().unwrap_or(0));
        Ok((self.b.address(pointer, &[(offset, 1)])?, own))
    }

    fn instruction(&mut self, inst: Inst) -> Result<(), Error> {
        let (dfg, data) = (&self.function.dfg, &self.function.dfg.insts[inst]);
        let args: Vec<Value> = dfg.inst_args(inst).iter().map(|&it| dfg.resolve_aliases(it)).collect();
        let calls = data.branch_destination(&dfg.jump_tables, &dfg.exception_tables);
        let edges: Vec<_> = calls.iter().map(|it| self.edge(it)).collect();
        let way = |index: usize| (edges[index].0, &edges[index].1[..]);
        self.back.ends.insert(self.b.current(), inst);
        if may_fault(self.function, inst) {
            self.b.call_with("fault", &[], CallEffects::new(Reach::Nothing, Reach::Nothing), None)?;
        }
        let traps = match data.opcode() {
            Jump => return self.b.jump(way(0).0, way(0).1),
            Brif => return self.is_set(args[0]).and_then(|it| self.b.branch(it, way(0), way(1))),
            BrTable => {
                let cases: Vec<_> = (1..edges.len()).map(|k| (k as u64 - 1, way(k).0, way(k).1)).collect();
                return self.b.switch(self.values[&args[0]], &cases, way(0));
            }
            Trap => return self.b.trap(),
            opcode if opcode.is_terminator() => return self.b.ret(None),
            Trapnz => Some(self.is_set(args[0])?),
            Trapz => Some(self.b.compare(Predicate::Eq, self.values[&args[0]], 0)?),
            UaddOverflowTrap => Some(self.b.overflows(
                BinaryOp::Add,
                Unsigned,
                self.values[&args[0]],
                self.values[&args[1]],
            )?),
            opcode @ (Store | Istore8 | Istore16 | Istore32) => {
                let narrow = [Istore8, Istore16, Istore32].iter().position(|&it| it == opcode);
                let bits = narrow.map_or(dfg.value_type(args[0]).bits(), |log| 8 << log);
                let Some(width) = Width::new(bits) else { return self.b.call("store", &[]) };
                let ((address, flags), stored) = (self.address(inst, args[1])?, self.b.unknown("", width)?);
                return self.b.store(address, stored, flags);
            }
            SelectSpectreGuard => None,
            it if it.can_store() || it.is_call() || it.other_side_effects() => {
                self.b.call("effect", &[]).map(|()| None)?
            }
            _ => None,
        };
        traps.map(|it| self.b.trap_if(it)).transpose()?;
        for &result in dfg.inst_results(inst) {
            let Some(width) = self.width(result) else { continue };
            let value = self.integer(inst, width, &args).unwrap_or_else(|| self.b.unknown("", width))?;
            self.define(result, value);
        }
        Ok(())
    }

    /// An operation on integers that the analysis has too. `select_spectre_guard` is none: it is to stay as it is.
    fn integer(&mut self, inst: Inst, width: Width, args: &[Value]) -> Option<Result<ir::Value, Error>> {
        let (dfg, flags) = (&self.function.dfg, flags(self.function, inst));
        let own: Vec<ir::Value> =
            args.iter().map(|it| self.values.get(it).copied()).collect::<Option<_>>()?;
        let (opcode, mask, b) = (dfg.insts[inst].opcode(), i64::from(width.bits() - 1), &mut self.b);
        let op = match (opcode, dfg.insts[inst]) {
            (Iadd | UaddOverflowTrap, _) => BinaryOp::Add,
            (Isub, _) => BinaryOp::Sub,
            (Imul, _) => BinaryOp::Mul,
            (Udiv, _) => BinaryOp::Div(Unsigned),
            (Sdiv, _) => BinaryOp::Div(Signed),
            (Urem, _) => BinaryOp::Rem(Unsigned),
            (Band, _) => BinaryOp::And,
            (Bor, _) => BinaryOp::Or,
            (Bxor, _) => BinaryOp::Xor,
            (Umin, _) => BinaryOp::Min(Unsigned),
            (Umax, _) => BinaryOp::Max(Unsigned),
            (Smin, _) => BinaryOp::Min(Signed),
            (Smax, _) => BinaryOp::Max(Signed),
            (Ishl, _) => BinaryOp::Shl,
            (Ushr, _) => BinaryOp::Shr(Unsigned),
            (Sshr, _) => BinaryOp::Shr(Signed),
            (Iconst, InstructionData::UnaryImm { imm, .. }) => {
                return Some(Ok(b.constant(width, imm.bits())));
            }
            (_, InstructionData::IntCompare { cond, .. }) => {
                let bit = b.compare(predicate(cond), own[0], own[1]).ok()?;
                self.bits.insert(dfg.first_result(inst), bit);
                return Some(b.extend(Unsigned, bit, width));
            }
            (Uextend, _) => return Some(b.extend(Unsigned, own[0], width)),
            (Sextend, _) => return Some(b.extend(Signed, own[0], width)),
            (Ireduce, _) => return Some(b.truncate(own[0], width)),
            (Ineg, _) => return Some(b.mul(own[0], -1)),
            (Bnot, _) => return Some(b.binary(BinaryOp::Xor, own[0], -1)),
            (Umulhi, _) => return Some(b.multiply_high(Unsigned, own[0], own[1])),
            (Select, _) => {
                return Some(self.is_set(args[0]).and_then(|it| self.b.select(it, own[1], own[2])));
            }
            (Uload8 | Uload16, _) => {
                let narrow = b.unknown("", if opcode == Uload8 { Width::I8 } else { Width::I16 });
                return Some(narrow.and_then(|it| b.extend(Unsigned, it, width)));
            }
            (Load, _) if self.steady.contains(&inst) && flags.explicit_endianness().is_none() => {
                return Some(self.address(inst, args[0]).and_then(|it| self.b.load(it.0, width, it.1)));
            }
            _ => return None,
        };
        // Cranelift takes the amount of a shift modulo the width.
        let second = match dfg.value_def(args[1]).inst().map(|it| dfg.insts[it]) {
            _ if !matches!(op, BinaryOp::Shl | BinaryOp::Shr(_)) => own[1],
            Some(InstructionData::UnaryImm { imm, .. }) => b.constant(width, imm.bits() & mask),
            _ if dfg.value_type(args[1]).bits() == width.bits() => {
                b.binary(BinaryOp::And, own[1], mask).ok()?
            }
            _ => return None,
        };
        Some(b.binary(op, own[0], second))
    }
}

/// Whether it may trap and is no check: an access or a division, say.
fn may_fault(function: &Function, inst: Inst) -> bool {
    let data = &function.dfg.insts[inst];
    match data.opcode() {
        Trap | Trapz | Trapnz | UaddOverflowTrap => false,
        opcode => opcode.can_trap() || (data.memflags().is_some() && !flags(function, inst).notrap()),
    }
}

pub fn predicate(code: IntCC) -> Predicate {
    let sign = if code == code.unsigned() { Unsigned } else { Signed };
    match code.unsigned() {
        IntCC::Equal => Predicate::Eq,
        IntCC::NotEqual => Predicate::Ne,
        IntCC::UnsignedLessThan => Predicate::Lt(sign),
        IntCC::UnsignedLessThanOrEqual => Predicate::Le(sign),
        IntCC::UnsignedGreaterThan => Predicate::Gt(sign),
        _ => Predicate::Ge(sign),
    }
}
