//! Runs a function of Wasmtime's natively. Its traps become returns, and its arguments and results go through `vmctx`.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, Inst, InstBuilder, InstructionData, MemFlagsData, Opcode, Signature,
    types,
};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use memmap2::{Mmap, MmapMut, MmapOptions};

/// The words of `vmctx`. The first two are where Wasmtime has them.
const BASE: usize = 7;
const SIZE: usize = 8;
const GROW: usize = 9;
const TRAP: usize = 16;
const FUEL: usize = 17;
const ENTERED: usize = 18;
const RESULT: usize = 19;
const ARGUMENTS: usize = 20;
pub const MOST_ARGUMENTS: usize = 12;

pub fn isa() -> OwnedTargetIsa {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed").unwrap();
    flags.set("enable_verifier", "false").unwrap();
    flags.set("preserve_frame_pointers", "true").unwrap();
    cranelift_native::builder().unwrap().finish(settings::Flags::new(flags)).unwrap()
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// The trap's code, or 0.
    pub trap: u64,
    pub result: u64,
    pub size: u64,
}

pub struct Run {
    /// There is none if the fuel ran out.
    pub outcome: Option<Outcome>,
    /// One bit for each of the watched blocks.
    pub entered: u64,
    pub iterations: u64,
}

pub struct Program(Mmap);

/// Every 32-bit address and offset is mapped, so a missing check shows as a difference and not as a crash.
pub fn memory() -> MmapMut {
    MmapOptions::new().len(1 << 33).no_reserve_swap().map_anon().unwrap()
}

/// What a test's `call_indirect` calls. Unlike `memory.grow` it shrinks, so that a stale size shows.
extern "C" fn shrink(context: &mut [u64; SIZE + 1]) {
    context[SIZE] -= 16;
}

impl Program {
    /// Given `watched` blocks, it also counts iterations against its fuel. There is none for code that needs linking.
    pub fn new(function: &Function, watched: Option<&[Block]>) -> Option<Program> {
        let (isa, mut function) = (isa(), function.clone());
        let cfg = ControlFlowGraph::with_function(&function);
        let tree = DominatorTree::with_function(&function, &cfg);
        let is_header = |&to: &Block| cfg.pred_iter(to).any(|it| tree.block_dominates(to, it.block));
        let headers: Vec<Block> =
            function.layout.blocks().filter(is_header).filter(|_| watched.is_some()).collect();
        let instructions: Vec<Inst> =
            function.layout.blocks().flat_map(|it| function.layout.block_insts(it)).collect();
        let (old, [entry, stop]) =
            (function.layout.entry_block()?, [(); 2].map(|()| function.dfg.make_block()));
        let parameters: Vec<_> = function.dfg.block_param_types(old).collect();
        (parameters.len() <= MOST_ARGUMENTS + 2).then_some(())?;
        (function.signature, function.stack_limit) = (Signature::new(isa.default_call_conv()), None);
        function
            .signature
            .params
            .push(AbiParam::special(types::I64, cranelift_codegen::ir::ArgumentPurpose::VMContext));
        function.layout.insert_block(entry, old);
        function.layout.append_block(stop);
        function.layout.set_cold(stop);
        let [context, code] = [entry, stop].map(|block| function.dfg.append_block_param(block, types::I64));
        let (flags, at) = (MemFlagsData::trusted(), |word: usize| 8 * word as i32);
        let mut c = FuncCursor::new(&mut function).at_bottom(entry);
        let load = |(index, &ty)| {
            BlockArg::from(if index < 2 {
                context
            } else {
                c.ins().load(ty, flags, context, at(ARGUMENTS + index - 2))
            })
        };
        let arguments: Vec<BlockArg> = parameters.iter().enumerate().map(load).collect();
        c.ins().jump(old, &arguments);
        c.goto_bottom(stop);
        c.ins().store(flags, code, context, at(TRAP));
        c.ins().return_(&[]);
        let stop_if = |c: &mut FuncCursor<'_>, inst, test, code: i64, is_zero: bool| {
            let (code, rest) = ([BlockArg::from(c.ins().iconst(types::I64, code))], c.func.dfg.make_block());
            if is_zero {
                c.ins().brif(test, rest, &[], stop, &code)
            } else {
                c.ins().brif(test, stop, &code, rest, &[])
            };
            c.func.layout.split_block(rest, inst);
        };
        for header in headers {
            let first = c.func.layout.first_inst(header)?;
            c.goto_inst(first);
            let bit = watched?.iter().position(|&it| it == header).map_or(0, |index| 1 << (index % 64));
            let [entered, fuel] =
                [ENTERED, FUEL].map(|word| c.ins().load(types::I64, flags, context, at(word)));
            let [bit, one] = [bit, 1].map(|it| c.ins().iconst(types::I64, it));
            let (entered, fuel) = (c.ins().bor(entered, bit), c.ins().isub(fuel, one));
            c.ins().store(flags, entered, context, at(ENTERED));
            c.ins().store(flags, fuel, context, at(FUEL));
            stop_if(&mut c, first, fuel, 0, true);
        }
        for inst in instructions {
            c.goto_inst(inst);
            match c.func.dfg.insts[inst] {
                InstructionData::CondTrap { opcode, arg, code } => {
                    stop_if(&mut c, inst, arg, code.as_raw().get().into(), opcode == Opcode::Trapz);
                    c.func.layout.remove_inst(inst);
                }
                InstructionData::IntAddTrap { args: [a, b], code, .. } => {
                    let sum = c.ins().iadd(a, b);
                    let wraps = c.ins().icmp(IntCC::UnsignedLessThan, sum, a);
                    stop_if(&mut c, inst, wraps, code.as_raw().get().into(), false);
                    c.func.replace(inst).iadd(a, b);
                }
                InstructionData::Trap { code, .. } => {
                    let code = c.ins().iconst(types::I64, i64::from(code.as_raw().get()));
                    c.func.replace(inst).jump(stop, &[code.into()]);
                }
                InstructionData::MultiAry { opcode: Opcode::Return, .. } => {
                    if let Some(&result) = c.func.dfg.inst_args(inst).first() {
                        c.ins().store(flags, result, context, at(RESULT));
                    }
                    c.func.replace(inst).return_(&[]);
                }
                _ => {}
            }
        }
        cranelift_codegen::verify_function(&function, &*isa).unwrap();
        let mut context = cranelift_codegen::Context::for_function(function);
        let compiled = context
            .compile(&*isa, &mut Default::default())
            .ok()
            .filter(|it| it.buffer.relocs().is_empty())?;
        let mut code = MmapMut::map_anon(compiled.code_buffer().len()).unwrap();
        code.copy_from_slice(compiled.code_buffer());
        Some(Program(code.make_exec().unwrap()))
    }

    pub fn run(&self, memory: &mut MmapMut, size: u64, arguments: &[u64; MOST_ARGUMENTS], fuel: u64) -> Run {
        let mut context = [0; ARGUMENTS + MOST_ARGUMENTS];
        (context[BASE], context[SIZE], context[FUEL]) = (memory.as_mut_ptr() as u64, size, fuel);
        context[GROW] = shrink as *const () as u64;
        context[ARGUMENTS..].copy_from_slice(arguments);
        // SAFETY: the code was compiled for this signature, and touches only the context and the memory.
        unsafe {
            std::mem::transmute::<*const u8, extern "C" fn(*mut u64)>(self.0.as_ptr())(context.as_mut_ptr())
        };
        let outcome = (context[FUEL] > 0).then_some(Outcome {
            trap: context[TRAP],
            result: context[RESULT],
            size: context[SIZE],
        });
        Run { outcome, entered: context[ENTERED], iterations: fuel - context[FUEL] }
    }
}

/// Which of the `watched` blocks ran without a trap in 1 MiB, and the arguments of the longest such run.
pub fn exercise(
    function: &Function,
    watched: &[Block],
    memory: &mut MmapMut,
) -> Option<(u64, [u64; MOST_ARGUMENTS])> {
    let (program, mut random) = (Program::new(function, Some(watched))?, fastrand::Rng::with_seed(1));
    let (mut entered, mut longest) = (0, (0, [0; MOST_ARGUMENTS]));
    memory[..1 << 20].fill_with(|| random.u8(1..));
    for _ in 0..300 {
        let arguments =
            [(); MOST_ARGUMENTS].map(|()| [1, 4, 32, 1024, 4096, 32768, 65536][random.usize(..7)]);
        let run = program.run(memory, 1 << 20, &arguments, 50_000);
        if run.outcome.is_some_and(|it| it.trap == 0) && run.entered != 0 {
            (entered, longest) = (entered | run.entered, longest.max((run.iterations, arguments)));
        }
    }
    Some((entered, longest.1))
}
