//! From Cranelift's IR to the analysis's.
//!
//! There a bad access is undefined behaviour, and here it may be a trap. So an access that may trap gets an unknown address,
//! and nothing can be concluded from it.

use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    ArgumentPurpose, Block, BlockCall, Function, Inst, InstructionData, MemFlagsData, Opcode, Value,
};
use scev::ir::{self, BinaryOp, FunctionBuilder, MemoryFlags, Pointee, UnaryOp};
use scev::plan::{Load, Plan};
use scev::{Error, Predicate, Sign, Width};
use std::collections::HashMap;

/// The way back.
#[derive(Default)]
pub struct Translation {
    pub values: HashMap<ir::Value, Value>,
    /// Each with its place in reverse post-order.
    pub blocks: HashMap<ir::Block, (Block, usize)>,
    /// The conditional trap or the branch that a block ends in.
    pub ends: HashMap<ir::Block, Inst>,
}

struct Translator<'f> {
    function: &'f Function,
    b: FunctionBuilder,
    back: Translation,
    values: HashMap<Value, ir::Value>,
    /// The bit that a byte is, and the pointer that an integer is.
    bits: HashMap<Value, ir::Value>,
    pointers: HashMap<Value, ir::Value>,
    blocks: HashMap<Block, ir::Block>,
}

pub fn flags(function: &Function, inst: Inst) -> MemFlagsData {
    function.dfg.insts[inst].memflags().map_or(MemFlagsData::new(), |it| function.dfg.mem_flags[it])
}

impl Translation {
    /// A plan loads only what the loop would. But it does not know that an access or a division before that may trap.
    pub fn can_hoist(&self, function: &Function, plan: &Plan, load: &Load) -> bool {
        let Some(inst) = self.values.get(&load.value()).and_then(|&it| function.dfg.value_def(it).inst())
        else {
            return false;
        };
        let is_quiet = |&it: &Inst| {
            let data = &function.dfg.insts[it];
            !data.opcode().can_trap() && (data.memflags().is_none() || flags(function, it).notrap())
        };
        load.known().is_some()
            || flags(function, inst).can_move()
            || Some(function.dfg.resolve_aliases(function.dfg.inst_args(inst)[0]))
                == function.special_param(ArgumentPurpose::VMContext)
            || function
                .layout
                .block_insts(self.blocks[&plan.header()].0)
                .take_while(is_quiet)
                .any(|it| it == inst)
    }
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
    let mut it = Translator { function, b: FunctionBuilder::new("f"), back, values, bits, pointers, blocks };
    for (rank, &block) in order.iter().enumerate() {
        let own = if rank == 0 { it.b.entry() } else { it.b.block(&block.to_string()) };
        it.blocks.insert(block, own);
        it.back.blocks.insert(own, (block, rank));
        for &parameter in function.dfg.block_params(block) {
            let (name, Some(width)) = (parameter.to_string(), it.width(parameter)) else { continue };
            let value = match rank {
                0 if Some(parameter) == function.special_param(ArgumentPurpose::VMContext) => {
                    let pointer =
                        it.b.pointer_argument(&name, width, Pointee::new().dereferenceable(i32::MAX as u64));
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

    fn is_set(&mut self, value: Value) -> Result<ir::Value, Error> {
        self.bits
            .get(&value)
            .copied()
            .map_or_else(|| self.b.compare(Predicate::Ne, self.values[&value], 0), Ok)
    }

    fn edge(&self, call: &BlockCall) -> (ir::Block, Vec<ir::Value>) {
        let dfg = &self.function.dfg;
        let arguments = call
            .args(&dfg.value_lists)
            .filter_map(|it| self.values.get(&dfg.resolve_aliases(it.as_value()?)));
        (self.blocks[&call.block(&dfg.value_lists)], arguments.copied().collect())
    }

    fn trap_if(&mut self, inst: Inst, condition: ir::Value) -> Result<(), Error> {
        self.back.ends.insert(self.b.current(), inst);
        self.b.trap_if(condition).map(drop)
    }

    fn address(&mut self, inst: Inst, base: Value) -> Result<(ir::Value, MemoryFlags), Error> {
        let (flags, width) = (flags(self.function, inst), self.width(base).unwrap_or(Width::I64));
        let own =
            flags.alias_region().map_or(MemoryFlags::new(), |it| MemoryFlags::new().region(it.as_u32()));
        let own = if flags.readonly() && self.function.dfg.insts[inst].opcode() == Opcode::Load {
            own.read_only()
        } else {
            own
        };
        let pointer = match self.pointers.get(&base) {
            Some(&pointer) if flags.notrap() => pointer,
            _ if flags.notrap() => self.b.to_pointer(self.values[&base])?,
            _ => return Ok((self.b.unknown("address", width).and_then(|it| self.b.to_pointer(it))?, own)),
        };
        self.back.values.insert(pointer, base);
        let offset = self.b.constant(width, self.function.dfg.insts[inst].load_store_offset().unwrap_or(0));
        Ok((self.b.address(pointer, &[(offset, 1)])?, own))
    }

    fn instruction(&mut self, inst: Inst) -> Result<(), Error> {
        let (dfg, data) = (&self.function.dfg, &self.function.dfg.insts[inst]);
        let arguments: Vec<Value> = dfg.inst_args(inst).iter().map(|&it| dfg.resolve_aliases(it)).collect();
        let edges: Vec<_> = data
            .branch_destination(&dfg.jump_tables, &dfg.exception_tables)
            .iter()
            .map(|it| self.edge(it))
            .collect();
        let way = |index: usize| (edges[index].0, &edges[index].1[..]);
        match data.opcode() {
            Opcode::Jump => return self.b.jump(way(0).0, way(0).1),
            Opcode::Brif => {
                self.back.ends.insert(self.b.current(), inst);
                return self.is_set(arguments[0]).and_then(|it| self.b.branch(it, way(0), way(1)));
            }
            Opcode::BrTable => {
                let cases: Vec<_> =
                    (1..edges.len()).map(|index| (index as u64 - 1, way(index).0, way(index).1)).collect();
                return self.b.switch(self.values[&arguments[0]], &cases, way(0));
            }
            Opcode::Trap => return self.b.trap(),
            opcode if opcode.is_terminator() => return self.b.ret(None),
            Opcode::Trapnz => return self.is_set(arguments[0]).and_then(|it| self.trap_if(inst, it)),
            Opcode::Trapz => {
                return self
                    .b
                    .compare(Predicate::Eq, self.values[&arguments[0]], 0)
                    .and_then(|it| self.trap_if(inst, it));
            }
            Opcode::Store | Opcode::Istore8 | Opcode::Istore16 | Opcode::Istore32
                if !dfg.value_type(arguments[0]).is_dynamic_vector() =>
            {
                // A narrow store is taken to write all the bytes of its operand. No run is undefined for that at an unknown address.
                if data.opcode() == Opcode::Store || !flags(self.function, inst).notrap() {
                    let (address, flags) = self.address(inst, arguments[1])?;
                    let stored = self.b.unknown(
                        "stored",
                        Width::new(dfg.value_type(arguments[0]).bits()).unwrap_or(Width::MAX),
                    )?;
                    return self.b.store(address, stored, flags);
                }
            }
            _ => {}
        }
        if let [result] = *dfg.inst_results(inst)
            && let Some(value) = self.integer(inst, result, &arguments)?
        {
            self.define(result, value);
            return Ok(());
        }
        if data.opcode().can_store()
            || data.opcode().is_call()
            || data.opcode().other_side_effects() && data.opcode() != Opcode::SelectSpectreGuard
        {
            self.b.call("effect", &[])?;
        }
        for &result in dfg.inst_results(inst) {
            let Some(width) = self.width(result) else { continue };
            let value = self.b.unknown(&result.to_string(), width)?;
            self.define(result, value);
        }
        Ok(())
    }

    /// An operation on integers that the analysis has too. `select_spectre_guard` is none: it is to stay as it is.
    fn integer(
        &mut self,
        inst: Inst,
        result: Value,
        arguments: &[Value],
    ) -> Result<Option<ir::Value>, Error> {
        use Sign::{Signed, Unsigned};
        let (data, own) =
            (&self.function.dfg.insts[inst], arguments.iter().map(|it| self.values.get(it).copied()));
        let (Some(width), Some(own)) = (self.width(result), own.collect::<Option<Vec<_>>>()) else {
            return Ok(None);
        };
        let binary = match data.opcode() {
            Opcode::Iadd | Opcode::UaddOverflowTrap => Some(BinaryOp::Add),
            Opcode::Isub => Some(BinaryOp::Sub),
            Opcode::Imul => Some(BinaryOp::Mul),
            Opcode::Udiv => Some(BinaryOp::Div(Unsigned)),
            Opcode::Sdiv => Some(BinaryOp::Div(Signed)),
            Opcode::Urem => Some(BinaryOp::Rem(Unsigned)),
            Opcode::Band => Some(BinaryOp::And),
            Opcode::Bor => Some(BinaryOp::Or),
            Opcode::Bxor => Some(BinaryOp::Xor),
            Opcode::Umin => Some(BinaryOp::Min(Unsigned)),
            Opcode::Umax => Some(BinaryOp::Max(Unsigned)),
            Opcode::Smin => Some(BinaryOp::Min(Signed)),
            Opcode::Smax => Some(BinaryOp::Max(Signed)),
            Opcode::Ishl => Some(BinaryOp::Shl),
            Opcode::Ushr => Some(BinaryOp::Shr(Unsigned)),
            Opcode::Sshr => Some(BinaryOp::Shr(Signed)),
            _ => None,
        };
        if data.opcode() == Opcode::UaddOverflowTrap {
            self.b
                .overflows(BinaryOp::Add, Unsigned, own[0], own[1])
                .and_then(|it| self.trap_if(inst, it))?;
        }
        Ok(Some(match (data, binary) {
            // Cranelift takes the amount of a shift modulo the width.
            (_, Some(op @ (BinaryOp::Shl | BinaryOp::Shr(_)))) => {
                let amount = match self
                    .function
                    .dfg
                    .value_def(arguments[1])
                    .inst()
                    .map(|it| self.function.dfg.insts[it])
                {
                    Some(InstructionData::UnaryImm { imm, .. }) => {
                        self.b.constant(width, imm.bits() & i64::from(width.bits() - 1))
                    }
                    _ if self.width(arguments[1]) == Some(width) => {
                        self.b.binary(BinaryOp::And, own[1], i64::from(width.bits() - 1))?
                    }
                    _ => return Ok(None),
                };
                self.b.binary(op, own[0], amount)?
            }
            (_, Some(op)) => self.b.binary(op, own[0], own[1])?,
            (InstructionData::UnaryImm { opcode: Opcode::Iconst, imm }, _) => {
                self.b.constant(width, imm.bits())
            }
            (InstructionData::IntCompare { cond, .. }, _) => {
                let bit = self.b.compare(predicate(*cond), own[0], own[1])?;
                self.bits.insert(result, bit);
                self.b.extend(Unsigned, bit, width)?
            }
            _ => match data.opcode() {
                Opcode::Uextend => self.b.extend(Unsigned, own[0], width)?,
                Opcode::Sextend => self.b.extend(Signed, own[0], width)?,
                Opcode::Ireduce => self.b.truncate(own[0], width)?,
                Opcode::Ineg => self.b.mul(own[0], -1)?,
                Opcode::Bnot => self.b.binary(BinaryOp::Xor, own[0], -1)?,
                Opcode::Iabs => self.b.unary(UnaryOp::Abs, own[0])?,
                Opcode::Umulhi => self.b.multiply_high(Unsigned, own[0], own[1])?,
                Opcode::Smulhi => self.b.multiply_high(Signed, own[0], own[1])?,
                Opcode::Rotl if self.width(arguments[1]) == Some(width) => {
                    self.b.rotate_left(own[0], own[1])?
                }
                Opcode::Rotr if self.width(arguments[1]) == Some(width) => {
                    self.b.rotate_right(own[0], own[1])?
                }
                Opcode::Select => {
                    self.is_set(arguments[0]).and_then(|it| self.b.select(it, own[1], own[2]))?
                }
                Opcode::Uload8 => {
                    self.b.unknown("byte", Width::I8).and_then(|it| self.b.extend(Unsigned, it, width))?
                }
                Opcode::Uload16 => {
                    self.b.unknown("half", Width::I16).and_then(|it| self.b.extend(Unsigned, it, width))?
                }
                Opcode::Load
                    if flags(self.function, inst).notrap()
                        && flags(self.function, inst).explicit_endianness().is_none() =>
                {
                    self.address(inst, arguments[0])
                        .and_then(|(address, flags)| self.b.load(address, width, flags))?
                }
                _ => return Ok(None),
            },
        }))
    }
}

fn predicate(code: IntCC) -> Predicate {
    let sign = if code == code.unsigned() { Sign::Unsigned } else { Sign::Signed };
    match code.unsigned() {
        IntCC::Equal => Predicate::Eq,
        IntCC::NotEqual => Predicate::Ne,
        IntCC::UnsignedLessThan => Predicate::Lt(sign),
        IntCC::UnsignedLessThanOrEqual => Predicate::Le(sign),
        IntCC::UnsignedGreaterThan => Predicate::Gt(sign),
        _ => Predicate::Ge(sign),
    }
}
