//! Which loads may be made once rather than in each iteration, because nobody waits for their values to change.

use cranelift_codegen::ir::{Block, Function, Inst, MemFlagsData, Opcode, TrapCode, Value};
use std::collections::{HashMap, HashSet};

pub fn flags(function: &Function, inst: Inst) -> MemFlagsData {
    function.dfg.insts[inst].memflags().map_or(MemFlagsData::new(), |it| function.dfg.mem_flags[it])
}

/// What depends on a value, through arithmetic. Each case includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    BoundsChecks,
    Addresses,
    Anything,
}

/// The plain `notrap` loads for which a change by another thread can be ignored. `order` is a reverse post-order.
///
/// Cranelift hoists only a load that is `readonly` and `can_move`, so its users poll for interrupts with plain loads: Wasmtime's
/// epoch has the flags of a memory's size. They differ in their uses. A bounds check and its access are two steps, so no
/// thread can shrink or move a heap that is in use, and a check that would pass once passes for good. So a load is steady if it is
/// `readonly`, if only `heap_oob` checks depend on it, or if it is `can_move` and only those and addresses do.
pub fn steady(function: &Function, order: &[Block]) -> HashSet<Inst> {
    let dfg = &function.dfg;
    let mut uses: HashMap<Value, Use> = HashMap::new();
    let mut steady = HashSet::new();
    // A value's uses come before it in this order.
    for inst in order.iter().rev().flat_map(|&block| function.layout.block_insts(block).rev()) {
        let results = dfg.inst_results(inst).iter().filter_map(|it| uses.get(it).copied());
        let of_results = results.max().unwrap_or(Use::BoundsChecks);
        let flags = flags(function, inst);
        let allowed = match (flags.readonly(), flags.can_move()) {
            (true, _) => Use::Anything,
            (false, true) => Use::Addresses,
            (false, false) => Use::BoundsChecks,
        };
        if dfg.insts[inst].opcode() == Opcode::Load && flags.notrap() && of_results <= allowed {
            steady.insert(inst);
        }
        for (index, value) in dfg.inst_values(inst).enumerate() {
            let own = use_of_operand(function, inst, index, of_results);
            let known = uses.entry(dfg.resolve_aliases(value)).or_insert(own);
            *known = own.max(*known);
        }
    }
    steady
}

/// The arguments of a branch's edges are counted after its own.
fn use_of_operand(function: &Function, inst: Inst, index: usize, of_results: Use) -> Use {
    let dfg = &function.dfg;
    let is_bounds_trap = |inst: Inst| dfg.insts[inst].trap_code() == Some(TrapCode::HEAP_OUT_OF_BOUNDS);
    let only_traps = |block: Block| {
        let first = function.layout.first_inst(block);
        first.is_some_and(|it| dfg.insts[it].opcode() == Opcode::Trap && is_bounds_trap(it))
    };
    let edges = dfg.insts[inst].branch_destination(&dfg.jump_tables, &dfg.exception_tables);
    match (dfg.insts[inst].opcode(), index) {
        (Opcode::Trapz | Opcode::Trapnz | Opcode::UaddOverflowTrap, _) if is_bounds_trap(inst) => of_results,
        (Opcode::Brif, 0) if edges.iter().any(|it| only_traps(it.block(&dfg.value_lists))) => {
            Use::BoundsChecks
        }
        (Opcode::Store | Opcode::Istore8 | Opcode::Istore16 | Opcode::Istore32, 1) => Use::Addresses,
        (opcode, _) if has_effect(opcode) => Use::Anything,
        (opcode, _) if opcode.can_load() => Use::Addresses,
        _ => of_results,
    }
}

fn has_effect(opcode: Opcode) -> bool {
    opcode.is_terminator()
        || opcode.is_call()
        || opcode.can_trap()
        || opcode.can_store()
        || opcode.other_side_effects()
}
