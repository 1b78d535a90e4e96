//! Puts a guard and a copy without checks before a loop.

use crate::FastLoop;
use crate::guard::Guard;
use crate::translate::Translation;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{
    Block, BlockArg, Function, Inst, InstBuilder, InstructionData, Opcode, Value, ValueDef,
};
use cranelift_codegen::loop_analysis::LoopAnalysis;
use scev::plan::Plan;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A function grows by at most so many instructions.
const MOST_COPIED: usize = 4096;

pub struct Versioner<'a> {
    function: &'a mut Function,
    translation: &'a Translation,
    /// The instruction of the input that a copy stands for.
    originals: HashMap<Inst, Inst>,
}

impl<'a> Versioner<'a> {
    pub fn new(function: &'a mut Function, translation: &'a Translation) -> Versioner<'a> {
        Versioner { function, translation, originals: HashMap::new() }
    }

    fn original(&self, inst: Inst) -> Inst {
        self.originals.get(&inst).copied().unwrap_or(inst)
    }

    /// Changes the target and the arguments of each edge of a branch. A jump table may be shared, so it gets a new one.
    fn edit_edges(&mut self, inst: Inst, mut edit: impl FnMut(&mut Block, &mut Vec<BlockArg>)) {
        let dfg = &mut self.function.dfg;
        if let InstructionData::BranchTable { table, .. } = &mut dfg.insts[inst] {
            *table = dfg.jump_tables.push(dfg.jump_tables[*table].clone());
        }
        for call in dfg.insts[inst].branch_destination_mut(&mut dfg.jump_tables, &mut dfg.exception_tables) {
            let (mut block, mut arguments) =
                (call.block(&dfg.value_lists), call.args(&dfg.value_lists).collect());
            edit(&mut block, &mut arguments);
            *call = cranelift_codegen::ir::BlockCall::new(block, arguments, &mut dfg.value_lists);
        }
    }

    pub fn version(&mut self, plan: &Plan) -> Option<FastLoop> {
        let (header, mut loops) = (self.translation.blocks[&plan.header()].0, LoopAnalysis::new());
        self.function.dfg.resolve_all_aliases();
        let cfg = ControlFlowGraph::with_function(self.function);
        let tree = DominatorTree::with_function(self.function, &cfg);
        loops.compute(self.function, &cfg, &tree);
        let of = loops.is_loop_header(header)?;
        let blocks: Vec<Block> = tree.cfg_rpo().copied().filter(|&it| loops.is_in_loop(it, of)).collect();
        let instructions: Vec<Inst> =
            blocks.iter().flat_map(|&it| self.function.layout.block_insts(it)).collect();
        // For a branch, the target that is dead.
        let dead = plan
            .dead_exits()
            .iter()
            .map(|(from, to)| (self.translation.ends[from], self.translation.blocks.get(to).map(|it| it.0)));
        let dead: BTreeMap<Inst, Option<Block>> = dead.collect();
        let mut fast = FastLoop { header, removed: dead.keys().copied().collect() };
        if plan.assumptions().next().is_none() {
            instructions.into_iter().for_each(|inst| self.remove_check(inst, &dead));
            return Some(fast);
        }
        (self.originals.len() + instructions.len() <= MOST_COPIED).then_some(())?;

        let [start, slow] = [(); 2].map(|()| self.function.dfg.make_block());
        let inside: BTreeSet<Block> = blocks.iter().copied().collect();
        let entry =
            cfg.pred_iter(header).find(|it| tree.is_reachable(it.block) && !inside.contains(&it.block))?;
        self.close(&inside, &cfg, &tree);
        let copies: BTreeMap<Block, Block> =
            blocks.iter().map(|&it| (it, self.function.dfg.make_block())).collect();
        let mut starts = Vec::new();
        self.edit_edges(entry.inst, |block, arguments| {
            if *block == header {
                (*block, starts) = (start, std::mem::take(arguments));
            }
        });
        self.function.layout.insert_block(slow, header);
        self.function.layout.insert_block(start, slow);
        FuncCursor::new(self.function).at_bottom(slow).ins().jump(header, &starts);
        let cursor = FuncCursor::new(self.function).at_bottom(start);
        let mut guard = Guard { cursor, translation: self.translation, slow, held: HashMap::new() };
        // Without a guard in 64 bits, the copy is never entered.
        if plan.emit_native_guard(&mut guard).is_err() {
            scev::plan::Emitter::require(&mut guard, None);
            fast.removed.clear();
        }
        guard.cursor.ins().jump(copies[&header], &starts);

        let (held, mut hoisted) = (guard.held, HashMap::new());
        for load in plan.loads().filter(|it| it.stores().is_empty()) {
            let Some(&value) = held.get(&load.value()) else { continue };
            let loads = load
                .loads()
                .iter()
                .map(|it| self.function.dfg.value_def(self.translation.values[it]).unwrap_inst());
            hoisted.extend(loads.map(|inst| (inst, value)));
        }
        let mut values: HashMap<Value, Value> = HashMap::new();
        for block in blocks {
            self.function.layout.insert_block(copies[&block], slow);
            for parameter in self.function.dfg.block_params(block).to_vec() {
                let ty = self.function.dfg.value_type(parameter);
                values.insert(parameter, self.function.dfg.append_block_param(copies[&block], ty));
            }
            for inst in self.function.layout.block_insts(block).collect::<Vec<_>>() {
                if let Some(&value) = hoisted.get(&self.original(inst)) {
                    values.insert(self.function.dfg.first_result(inst), value);
                    continue;
                }
                let copy = self.copy(inst, &copies, &mut values);
                self.function.layout.append_inst(copy, copies[&block]);
                self.remove_check(copy, &dead);
            }
        }
        fast.header = copies[&header];
        Some(fast)
    }

    fn copy(
        &mut self,
        inst: Inst,
        blocks: &BTreeMap<Block, Block>,
        values: &mut HashMap<Value, Value>,
    ) -> Inst {
        let copy = self.function.dfg.clone_inst(inst);
        self.originals.insert(copy, self.original(inst));
        self.edit_edges(copy, |block, _| *block = blocks.get(block).copied().unwrap_or(*block));
        let (location, dfg) = (self.function.srcloc(inst), &mut self.function.dfg);
        dfg.map_inst_values(copy, |value| values.get(&value).copied().unwrap_or(value));
        values.extend(dfg.inst_results(inst).iter().copied().zip(dfg.inst_results(copy).iter().copied()));
        for entry in dfg.user_stack_map_entries(inst).unwrap_or_default().to_vec() {
            dfg.append_user_stack_map_entry(copy, entry);
        }
        self.function.set_srcloc(copy, location);
        self.function.debug_tags.clone_tags(inst, copy);
        copy
    }

    fn remove_check(&mut self, inst: Inst, dead: &BTreeMap<Inst, Option<Block>>) {
        let (Some(&target), dfg) = (dead.get(&self.original(inst)), &self.function.dfg) else { return };
        match dfg.insts[inst] {
            InstructionData::IntAddTrap { args: [a, b], .. } => _ = self.function.replace(inst).iadd(a, b),
            InstructionData::CondTrap { .. } => self.function.layout.remove_inst(inst),
            InstructionData::Brif { blocks, .. } => {
                let destination = blocks[usize::from(Some(blocks[0].block(&dfg.value_lists)) == target)];
                self.function.dfg.insts[inst] = InstructionData::Jump { opcode: Opcode::Jump, destination };
            }
            _ => {}
        }
    }

    /// Passes what later code uses of a loop through block parameters, so that a copy's exits can pass their own.
    ///
    /// A block whose dominator is outside the loop too has the same value as that. So only the others get a parameter.
    fn close(&mut self, inside: &BTreeSet<Block>, cfg: &ControlFlowGraph, tree: &DominatorTree) {
        let (mut parameters, mut unpassed) = (HashMap::new(), Vec::new());
        let mut at =
            |function: &mut Function, unpassed: &mut Vec<(Value, Block)>, value: Value, block: Block| {
                let home = match function.dfg.value_def(value) {
                    ValueDef::Param(home, _) => Some(home),
                    definition => definition.inst().and_then(|it| function.layout.inst_block(it)),
                };
                let outside = std::iter::successors(Some(block), |&it| tree.idom(it))
                    .take_while(|it| !inside.contains(it));
                let is_own = home.is_some_and(|it| inside.contains(&it)) && tree.is_reachable(block);
                let Some(block) = is_own.then(|| outside.last()).flatten() else { return value };
                *parameters.entry((value, block)).or_insert_with(|| {
                    unpassed.push((value, block));
                    let ty = function.dfg.value_type(value);
                    function.dfg.append_block_param(block, ty)
                })
            };
        for &block in tree.cfg_rpo().filter(|it| !inside.contains(it)) {
            for inst in self.function.layout.block_insts(block).collect::<Vec<_>>() {
                self.edit_edges(inst, |_, _| ());
                let used: Vec<Value> = self.function.dfg.inst_values(inst).collect();
                let merged: Vec<Value> =
                    used.into_iter().map(|it| at(self.function, &mut unpassed, it, block)).collect();
                self.function.dfg.overwrite_inst_values(inst, merged.into_iter());
            }
        }
        // Arguments are added in the order of their parameters.
        for next in 0.. {
            let Some(&(value, block)) = unpassed.get(next) else { break };
            for from in cfg.pred_iter(block) {
                let argument: BlockArg = at(self.function, &mut unpassed, value, from.block).into();
                self.edit_edges(from.inst, |target, arguments| {
                    arguments.extend((*target == block).then_some(argument))
                });
            }
        }
    }
}
