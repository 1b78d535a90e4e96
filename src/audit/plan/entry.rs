//! One entry of a loop, as a function that ends where the loop does.
//!
//! It is the real function without what cannot lead to the loop. Each loop around it is in some iteration of which nothing
//! is known: its header's parameters are arbitrary, and it has no backedge.

use crate::ir::{
    Block, Edge, EdgeId, Effects, Function, LoopId, Op, Opaque, Terminator, Type, Value, ValueData,
};
use crate::plan::Plan;
use rustc_hash::{FxHashMap, FxHashSet};

/// What the function is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It has every real run of the loop, and may have others.
    Proof,
    /// Nothing is cut, so it has only real runs. That needs a guard that reads no memory.
    Refutation,
}

pub(super) struct Entry<'a> {
    pub real: &'a Function,
    pub plan: &'a Plan,
    pub of: LoopId,
    pub purpose: Purpose,
    /// It has the handles of the real one, and more.
    pub function: Function,
    /// The new block on the way in, which holds the guard.
    pub preheader: Block,
    /// The bits that the plan's variables stand for.
    pub frozen: FxHashMap<Value, Value>,
    /// The base plus the offset, for each of the guard's loads.
    pub addresses: FxHashMap<Value, Value>,
    /// What stands for the loads of the plan's places, and for their copies.
    pub replaced: FxHashMap<Value, Value>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(real: &'a Function, plan: &'a Plan, purpose: Purpose) -> Result<Entry<'a>, String> {
        if !real.owns_block(plan.header()) {
            return Err("the plan is of another function".into());
        }
        let cfg = real.cfg();
        let of = cfg.loop_headed_by(plan.header()).ok_or("the block heads no loop")?;
        let is_reducible = cfg.order().iter().all(|&block| !cfg.is_irreducible(block));
        let (&[way_in], true, false) = (&cfg[of].entries[..], is_reducible, real.has_hidden_flow) else {
            return Err("the loop has several ways in, or the function has a cycle that is no loop".into());
        };
        let mut function = real.editable();
        let name = function.add_name(&["%plan guard"]);
        let preheader = function.add_block(name);
        function.layout.push(preheader);
        let (frozen, addresses, replaced) = Default::default();
        let mut entry = Entry { real, plan, of, purpose, function, preheader, frozen, addresses, replaced };
        if purpose == Purpose::Proof {
            entry.cut();
        }
        let onward = Edge { target: preheader, arguments: Default::default() };
        entry.function[preheader].terminator =
            Terminator::Jump(std::mem::replace(entry.edge(way_in), onward));
        Ok(entry)
    }

    pub(super) fn edge(&mut self, edge: EdgeId) -> &mut Edge {
        &mut self.function[edge.from].terminator.edges_mut()[edge.index]
    }

    /// Makes each block that is no longer of interest return at once, unless entering it is undefined behaviour.
    fn cut(&mut self) {
        let (real, cfg, header) = (self.real, self.real.cfg(), self.plan.header());
        let (mut before, mut work) = (FxHashSet::default(), vec![header]);
        while let Some(block) = work.pop() {
            let is_around = cfg.loop_headed_by(block).filter(|&it| cfg.contains(it, header));
            let ways = is_around.map_or(cfg.predecessors(block), |it| &cfg[it].entries);
            work.extend(ways.iter().map(|way| way.from).filter(|&from| before.insert(from)));
        }
        let is_kept = |block| before.contains(&block) || cfg.contains(self.of, block);
        let outer = cfg.loops_around(header).filter(|&it| it != self.of).collect::<Vec<_>>();
        for &block in cfg.order().iter().filter(|&&block| !is_kept(block) && !real.leads_nowhere(block)) {
            for value in std::mem::take(&mut self.function[block].instructions) {
                self.function[value] = ValueData::new(Op::Poison, real[value].ty);
            }
            self.function[block].terminator = Terminator::Return(None);
        }
        for id in outer {
            for &back in cfg[id]
                .backedges
                .iter()
                .filter(|back| self.function[back.from].terminator.edges().len() > back.index)
                .collect::<Vec<_>>()
            {
                let end = self.function.add_block(Default::default());
                self.function.layout.push(end);
                self.function[end].terminator = Terminator::Return(None);
                *self.edge(back) = Edge { target: end, arguments: Default::default() };
            }
            let parameters = &real[cfg[id].header].parameters;
            let any: Vec<Value> = parameters.iter().map(|&it| self.argument(real[it].ty)).collect();
            cfg[id]
                .entries
                .iter()
                .filter(|way| before.contains(&way.from))
                .for_each(|&way| self.edge(way).arguments = any[..].into());
        }
    }

    /// Any value, or poison.
    pub(super) fn argument(&mut self, ty: Type) -> Value {
        let value = self.function.add_value(ValueData::new(Op::Argument(self.function.arguments.len()), ty));
        self.function.arguments.push(value);
        value
    }

    pub(super) fn append(&mut self, block: Block, data: ValueData) -> Value {
        let value = self.function.add_value(data);
        if !matches!(self.function[value].op, Op::Constant(_)) {
            self.function.append(block, value);
        }
        value
    }

    /// An instruction after which the run may not go on.
    pub(super) fn stop() -> ValueData {
        let effects = Effects { may_not_return: true, ..Effects::default() };
        let stop = Opaque { opcode: "load", operands: Default::default(), effects, speculatable: false };
        ValueData::new(Op::Opaque(stop.into()), Type::Other)
    }

    pub(super) fn is_inside(&self, value: Value) -> bool {
        self.real.owns(value)
            && self.real[value].block.is_some_and(|block| self.real.cfg().contains(self.of, block))
    }

    /// The function, in which each variable's name now belongs to its frozen bits.
    pub(super) fn finish(mut self) -> Function {
        let replaced = |value: Value| self.replaced.get(&value).copied().unwrap_or(value);
        for &block in self.real.cfg().blocks(self.of) {
            for value in self.function[block].instructions.clone() {
                self.function[value].op.replace_uses(replaced);
            }
            let terminator = &mut self.function[block].terminator;
            terminator
                .edges_mut()
                .iter_mut()
                .flat_map(|edge| &mut edge.arguments)
                .for_each(|it| *it = replaced(*it));
            if let Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } = terminator
            {
                *value = replaced(*value);
            }
        }
        for (&value, &frozen) in &self.frozen {
            (self.function[frozen].name, self.function[value].name) =
                (self.real[value].name, Default::default());
        }
        self.function
    }
}
