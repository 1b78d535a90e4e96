//! The loop as it would be if its checks passed and its cells kept their values, as a function of its own.
//!
//! A real run and the model's start from the same values, and agree up to the first *deviation*: a check that fails, or a
//! load that finds its cell changed. The model has an instruction that may stop the program at each place where that
//! could happen. So a defined real run, cut off at its first deviation, is a defined run of the model, and all that the
//! analysis proves of the model holds up to there. It cannot lean on what a deviation would prevent, be that progress, a
//! flag or an assumption. A guard that rules out each deviation by such facts leaves no first one.
//!
//! The model covers one entry of the loop, and every exit ends it. What came before is kept as far as it helps: the
//! arithmetic behind the values that the loop reads, and the tests that dominate it. Anything else is an argument.

use super::Planner;
use super::cells::{Body, Cells};
use crate::ir::{
    Attributes, Block, Call, Edge, EdgeId, Effects, Function, Op, Opaque, Reached, Terminator, Type, Value,
    ValueData,
};
use crate::limits::cost;
use crate::limits::fixed::plan::{DEEPEST_SLICE, MOST_DOMINATORS, MOST_INSTRUCTIONS_BACK};
use rustc_hash::FxHashMap;

pub(super) struct Model {
    pub function: Function,
    /// For the real function's handles.
    pub values: FxHashMap<Value, Value>,
    pub blocks: FxHashMap<Block, Block>,
    /// For the model's.
    pub origins: FxHashMap<Value, Value>,
    /// What each cell holds on entry.
    pub held: Vec<Value>,
}

struct Builder<'a, 'f> {
    planner: &'a Planner<'f>,
    body: &'a Body,
    cells: &'a Cells,
    freezes: bool,
    model: Model,
    /// The blocks in which the model ends, by the real ones that they stand for.
    ends: FxHashMap<Block, Block>,
}

impl Planner<'_> {
    /// The model without the `removed` checks.
    ///
    /// If it `freezes`, nothing is known of a value from before the loop that may be poison. That loses facts, but a
    /// guard can then read the value's frozen bits, which need not obey its definition.
    pub(super) fn model(&self, body: &Body, cells: &Cells, removed: &[EdgeId], freezes: bool) -> Model {
        let real = self.function;
        let mut function = Function::new(real.name());
        function.must_progress = real.must_progress;
        function.will_return = real.will_return;
        function.null_is_valid = real.null_is_valid;
        function.vscale_range = real.vscale_range;
        let model = Model {
            function,
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
            origins: FxHashMap::default(),
            held: Vec::new(),
        };
        let mut builder = Builder { planner: self, body, cells, freezes, model, ends: FxHashMap::default() };
        builder.build(removed);
        self.meter.work.charge(cost::COPY * builder.model.function.value_count());
        builder.model
    }
}

impl Builder<'_, '_> {
    fn build(&mut self, removed: &[EdgeId]) {
        let real = self.planner.function;
        let cfg = self.planner.cfg;
        let body = self.body;
        let mut path: Vec<Block> = std::iter::successors(Some(cfg[body.of].header), |&it| cfg.dominator(it))
            .take(MOST_DOMINATORS)
            .collect();
        path.reverse();
        for &block in path[..path.len() - 1].iter().chain(&body.blocks) {
            let copy = self.block(real.block_name(block));
            self.model.blocks.insert(block, copy);
        }
        for cell in &self.cells.list {
            // The guard's own load is frozen, and promises nothing.
            let held = match cell.known {
                Some(known) => self.import(known, 0),
                None => self.argument(cell.loads[0], Attributes { noundef: true, ..Attributes::NONE }),
            };
            self.model.held.push(held);
            if let Some(base) = self.planner.base(body, self.cells, cell.location.root)
                && !self.planner.is_inside(body, base)
            {
                self.import(base, 0);
            }
        }
        // What the counters in memory hold at the end of each block.
        let mut stored = FxHashMap::default();
        for &block in &body.blocks {
            let held = self.copy_block(block, &stored);
            stored.insert(block, held);
        }
        for &block in &body.blocks {
            self.copy_terminator(block, &stored[&block], removed);
        }
        for pair in path.windows(2) {
            self.copy_step(pair[0], pair[1]);
        }
    }

    fn block(&mut self, name: &str) -> Block {
        let function = &mut self.model.function;
        let name = function.add_name(&[name]);
        let block = function.add_block(name);
        function.layout.push(block);
        block
    }

    /// A value with the name and the type of a real one.
    fn named(&mut self, like: Value, data: ValueData) -> Value {
        let name = self.model.function.add_name(&[self.planner.function.value_name(like)]);
        self.model.function.add_value(ValueData { name, block: None, position: 0, caveats: None, ..data })
    }

    fn argument(&mut self, origin: Value, attributes: Attributes) -> Value {
        let data = ValueData::new(
            Op::Argument(self.model.function.arguments.len()),
            self.planner.function[origin].ty,
        );
        let value = self.named(origin, ValueData { attributes: Some(attributes.into()), ..data });
        self.model.function.arguments.push(value);
        self.model.origins.insert(value, origin);
        value
    }

    fn copy(&mut self, value: Value, depth: usize) -> Value {
        let mut data = self.planner.function[value].clone();
        data.op.replace_uses(|operand| self.import(operand, depth));
        let copy = self.named(value, data);
        self.model.origins.insert(copy, value);
        copy
    }

    /// The model's value for an operand. One from inside the loop has been copied by now.
    fn import(&mut self, value: Value, depth: usize) -> Value {
        if let Some(&known) = self.model.values.get(&value) {
            return known;
        }
        let real = self.planner.function;
        let header = self.planner.cfg[self.body.of].header;
        let is_copied = match real[value].op {
            Op::Constant(_) | Op::Undef | Op::Poison | Op::Global(_) | Op::VScale => true,
            Op::Binary(..)
            | Op::Unary(..)
            | Op::Compare(..)
            | Op::Overflows(..)
            | Op::Select(_)
            | Op::Cast(..)
            | Op::Address(_) => depth < DEEPEST_SLICE,
            _ => false,
        };
        let is_defined = || self.planner.poison.is_excluded(value, &Reached::Start(header).into());
        let imported = if self.freezes && real[value].block.is_some() && !is_defined() {
            self.argument(value, Attributes { noundef: true, ..Attributes::NONE })
        } else if is_copied {
            let copy = self.copy(value, depth + 1);
            if let Some(home) = real[value].block {
                let block = self.model.blocks.get(&home).copied().unwrap_or(self.model.function.entry());
                self.model.function.append(block, copy);
            }
            copy
        } else {
            let noundef = is_defined();
            self.argument(value, Attributes { noundef, ..real.attributes(value).clone() })
        };
        *self.model.values.entry(value).or_insert(imported)
    }

    fn append(&mut self, block: Block, op: Op) {
        let value = self.model.function.add_value(ValueData::new(op, Type::Other));
        self.model.function.append(block, value);
    }

    fn may_stop(&mut self, block: Block) {
        let effects = Effects { may_not_return: true, ..Effects::default() };
        let stop = Opaque { opcode: "deviation", operands: Default::default(), effects, speculatable: false };
        self.append(block, Op::Opaque(stop.into()));
    }

    fn counters(&self) -> Vec<usize> {
        (0..self.cells.list.len()).filter(|&index| !self.cells.list[index].stores.is_empty()).collect()
    }

    /// Gives what the cells hold at the end of the block. A counter in memory is a parameter of each merge.
    fn copy_block(&mut self, block: Block, stored: &FxHashMap<Block, Vec<Value>>) -> Vec<Value> {
        let real = self.planner.function;
        let cells = self.cells;
        let copy = self.model.blocks[&block];
        self.model.function[copy].must_progress = real[block].must_progress;
        self.model.function[copy].heads_progress = real[block].heads_progress;
        for &parameter in &real[block].parameters {
            let own = match cells.holding(parameter) {
                Some(index) => self.model.held[index],
                None => {
                    let own = self.copy(parameter, 0);
                    self.model.function.append_parameter(copy, own);
                    own
                }
            };
            self.model.values.insert(parameter, own);
        }
        let mut held = self.model.held.clone();
        match self.planner.cfg.predecessors(block) {
            [only] => held.clone_from(&stored[&only.from]),
            _ => {
                for index in self.counters() {
                    let cell = &cells.list[index];
                    held[index] = self.named(cell.loads[0], ValueData::new(Op::Poison, cell.location.ty));
                    self.model.function.append_parameter(copy, held[index]);
                }
            }
        }
        for &instruction in &real[block].instructions {
            if let Some((address, _)) = real.plain_access(instruction) {
                self.import(address, 0);
            }
            match (cells.index_of(instruction), &real[instruction].op) {
                (Some(index), &Op::Store(_, [_, value])) => held[index] = self.import(value, 0),
                (Some(index), _) => {
                    self.model.values.insert(instruction, held[index]);
                    if !cells.list[index].rivals.is_empty() {
                        self.may_stop(copy);
                    }
                }
                (None, _) => {
                    let own = self.copy(instruction, 0);
                    self.model.function.append(copy, own);
                    self.model.values.insert(instruction, own);
                }
            }
        }
        held
    }

    fn copy_terminator(&mut self, block: Block, held: &[Value], removed: &[EdgeId]) {
        let copy = self.model.blocks[&block];
        let mut terminator = self.planner.function[block].terminator.clone();
        for edge in terminator.edges_mut() {
            *edge = self.edge(edge, held);
        }
        match &mut terminator {
            Terminator::Branch { condition: value, .. }
            | Terminator::Switch { value, .. }
            | Terminator::Opaque { call: Some(value), .. } => *value = self.import(*value, 0),
            _ => {}
        }
        if let Some(check) = removed.iter().find(|check| check.from == block) {
            self.may_stop(copy);
            terminator = Terminator::Jump(terminator.edges()[1 - check.index].clone());
        }
        self.model.function[copy].terminator = terminator;
    }

    fn edge(&mut self, edge: &Edge, held: &[Value]) -> Edge {
        let cfg = self.planner.cfg;
        if !cfg.contains(self.body.of, edge.target) {
            return Edge { target: self.end(edge.target), arguments: Default::default() };
        }
        let mut copy = Edge { target: self.model.blocks[&edge.target], arguments: Default::default() };
        let parameters = &self.planner.function[edge.target].parameters;
        for (&parameter, &argument) in parameters.iter().zip(&edge.arguments) {
            if self.cells.holding(parameter).is_none() {
                copy.arguments.push(self.import(argument, 0));
            }
        }
        if cfg.predecessors(edge.target).len() != 1 {
            copy.arguments.extend(self.counters().into_iter().map(|index| held[index]));
        }
        copy
    }

    /// A block that ends the model. It is a failure, or undefined behaviour, if the real one is.
    fn end(&mut self, target: Block) -> Block {
        if let Some(&known) = self.ends.get(&target) {
            return known;
        }
        let real = self.planner.function;
        let cfg = self.planner.cfg;
        let end = self.block(real.block_name(target));
        let way_in = cfg.predecessors(target).iter().find(|edge| cfg.contains(self.body.of, edge.from));
        if way_in.is_some_and(|&edge| real.is_check(edge)) {
            self.append(end, Op::Call(Call { no_return: true, ..Call::unknown(None, &[]) }.into()));
        } else if !real.leads_nowhere(target) {
            self.model.function[end].terminator = Terminator::Return(None);
        }
        *self.ends.entry(target).or_insert(end)
    }

    /// From one dominator of the header to the next, with what a run has passed on the way.
    fn copy_step(&mut self, from: Block, to: Block) {
        let real = self.planner.function;
        let cfg = self.planner.cfg;
        let copy = self.model.blocks[&from];
        for &instruction in real[from].instructions.iter().rev().take(MOST_INSTRUCTIONS_BACK) {
            if let Op::Assume(test) | Op::Guard(test) = real[instruction].op {
                let test = self.import(test, 0);
                self.append(copy, Op::Assume(test));
            }
        }
        let way = cfg.sole_entry(to);
        let onward = match way {
            Some(entry) if cfg.contains(self.body.of, to) => {
                let held = self.model.held.clone();
                self.edge(real.edge(entry), &held)
            }
            _ => Edge { target: self.model.blocks[&to], arguments: Default::default() },
        };
        self.model.function[copy].terminator = match (way, &real[from].terminator) {
            (Some(way), &Terminator::Branch { condition, .. }) => {
                let condition = self.import(condition, 0);
                let away = self.block("");
                self.model.function[away].terminator = Terminator::Return(None);
                let mut edges = [onward, Edge { target: away, arguments: Default::default() }];
                edges.swap(0, way.index);
                Terminator::Branch { condition, edges }
            }
            _ => Terminator::Jump(onward),
        };
    }
}
