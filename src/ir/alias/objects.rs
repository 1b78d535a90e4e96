//! The underlying object of each pointer, and when each object escapes.
//!
//! Pointers flow through offsets, masks, copies, selects and block parameters. A pointer that is made in any other way is
//! a *root*. An object *escapes* where a pointer to it goes out of sight: it is stored, cast to an integer, captured by
//! a call, or merged with a pointer from another root. Until then, every pointer that is based on it has it as its root.
//!
//! Time is told by *stages*: the strongly connected components of the control flow, in topological order. A run never
//! goes back to an earlier stage, so what happens in a later one has not happened yet.

use super::Footprint;
use crate::ir::{BinaryOp, Block, Cast, Function, Op, Value};
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::{SmallVec, smallvec};

/// Later than every stage.
const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Roots {
    None,
    One(Value),
    Several,
}

/// What a pointer is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Object {
    /// A stack slot, an allocation, a `byval` copy or a `noalias` argument. What is written in it is reached only by
    /// pointers that are based on it, and no argument or global is.
    Private(Value),
    Global(Value),
    /// Any other argument.
    Argument,
    /// Anything that has escaped so far.
    Unknown,
}

#[derive(Debug)]
pub(super) struct Objects<'f> {
    function: &'f Function,
    /// For each value.
    roots: Vec<Roots>,
    /// For each root, the first stage in which it escapes.
    escapes: Vec<u32>,
    /// For each root, the first stage in which it is handed to a call that may free it.
    releases: Vec<u32>,
    /// The first stage in which anything may be freed.
    first_free: u32,
    /// For each block, its stage, and whether it lies on a cycle.
    stages: Vec<(u32, bool)>,
}

impl<'f> Objects<'f> {
    pub(super) fn new(function: &'f Function) -> Objects<'f> {
        let (flows, count) = (flows(function), function.value_count());
        let mut objects = Objects {
            function,
            roots: roots(function, &flows),
            escapes: vec![NEVER; count],
            releases: vec![NEVER; count],
            first_free: NEVER,
            stages: stages(function),
        };
        for &(source, target) in &flows {
            if objects.roots[target.index()] == Roots::Several {
                objects.escape(source, function[target].block.map_or(0, |block| objects.stage(block)));
            }
        }
        for &block in function.cfg().order() {
            function[block].instructions.iter().for_each(|&value| objects.visit(value, block));
        }
        objects
    }

    fn escape(&mut self, pointer: Value, stage: u32) {
        if let Roots::One(root) = self.roots[pointer.index()] {
            self.escapes[root.index()] = self.escapes[root.index()].min(stage);
        }
    }

    fn visit(&mut self, value: Value, block: Block) {
        let (function, stage) = (self.function, self.stage(block));
        if function.may_free(value) {
            self.first_free = self.first_free.min(stage);
            if let Footprint::Objects(pointers) | Footprint::Anything(pointers) = function.writes(value) {
                for pointer in pointers {
                    if let Roots::One(root) = self.roots[pointer.index()] {
                        self.releases[root.index()] = self.releases[root.index()].min(stage);
                    }
                }
            }
        }
        match &function[value].op {
            // A comparison tells of an address, but gives no right to access it.
            Op::Load(..) | Op::Compare(..) => {}
            &Op::Store(access, [address, stored]) => {
                self.escape(stored, stage);
                if access.volatile {
                    self.escape(address, stage);
                }
            }
            Op::Call(call) if call.memory.intrinsic.is_some() => {}
            Op::Call(call) => {
                let captured = call.permissions().filter(|(_, permission)| permission.capture);
                captured.for_each(|(pointer, _)| self.escape(pointer, stage));
            }
            // `llvm.stackrestore` frees such a slot without naming it.
            Op::Alloca { size } if size.is_none() || block != function.entry() => self.escape(value, stage),
            _ if !sources(function, value).is_empty() => {}
            op => op.operands().iter().for_each(|&operand| self.escape(operand, stage)),
        }
    }

    fn stage(&self, block: Block) -> u32 {
        self.stages[block.index()].0
    }

    /// Whether one run may enter the block twice.
    pub(super) fn repeats(&self, block: Block) -> bool {
        self.stages[block.index()].1 || self.function.has_hidden_flow
    }

    pub(super) fn of(&self, pointer: Value) -> Object {
        let Roots::One(root) = self.roots[pointer.index()] else { return Object::Unknown };
        let function = self.function;
        let is_unaliased = function.attributes(root).noalias;
        match &function[root].op {
            Op::Alloca { .. } => Object::Private(root),
            Op::Argument(_) if is_unaliased || function.caveats(root).is_copy => Object::Private(root),
            Op::Argument(_) => Object::Argument,
            Op::Call(_) if is_unaliased => Object::Private(root),
            Op::Global(global) if !global.is_pinned => Object::Global(root),
            _ => Object::Unknown,
        }
    }

    /// Whether it may have escaped when a run is anywhere in `block`.
    pub(super) fn has_escaped(&self, root: Value, block: Block) -> bool {
        self.function.has_hidden_flow || self.escapes[root.index()] <= self.stage(block)
    }

    /// Whether an object that was alive on entry may have been freed when a run is anywhere in `block`.
    pub(super) fn may_be_freed(&self, pointer: Value, block: Block) -> bool {
        let stage = if self.function.has_hidden_flow { NEVER - 1 } else { self.stage(block) };
        self.first_free <= stage
            && match self.of(pointer) {
                Object::Private(root) => {
                    self.has_escaped(root, block) || self.releases[root.index()] <= stage
                }
                _ => true,
            }
    }
}

/// The operands that an instruction's result is based on.
fn sources(function: &Function, value: Value) -> SmallVec<[Value; 2]> {
    match function[value].op {
        _ if !function[value].ty.is_pointer() => SmallVec::new(),
        Op::Address(ref address) => smallvec![address.base()],
        Op::Cast(Cast::Copy, source) | Op::Freeze(source) | Op::Binary(BinaryOp::And, [source, _])
            if function[source].ty.is_pointer() =>
        {
            smallvec![source]
        }
        Op::Select([_, yes, no]) => smallvec![yes, no],
        Op::Call(ref call) => call.returned.into_iter().collect(),
        _ => SmallVec::new(),
    }
}

/// Each pointer with one that is based on it, sorted.
fn flows(function: &Function) -> Vec<(Value, Value)> {
    let mut flows = Vec::new();
    for value in function.values() {
        flows.extend(sources(function, value).into_iter().map(|source| (source, value)));
    }
    for edge in function.cfg().order().iter().flat_map(|&block| function[block].terminator.edges()) {
        let pairs = edge.arguments.iter().copied().zip(function[edge.target].parameters.iter().copied());
        flows.extend(pairs.filter(|&(_, parameter)| function[parameter].ty.is_pointer()));
    }
    flows.sort_unstable();
    flows
}

/// The least fixed point. A value changes at most twice, so this is linear. Nothing is accessed through `undef` or
/// poison, which therefore have no root.
fn roots(function: &Function, flows: &[(Value, Value)]) -> Vec<Roots> {
    let is_root = |&value: &Value| {
        function[value].ty.is_pointer()
            && !matches!(function[value].op, Op::Parameter(_) | Op::Undef | Op::Poison)
            && sources(function, value).is_empty()
    };
    let mut work: Vec<Value> = function.values().filter(is_root).collect();
    let mut roots = vec![Roots::None; function.value_count()];
    work.iter().for_each(|&root| roots[root.index()] = Roots::One(root));
    while let Some(source) = work.pop() {
        let outgoing = flows[flows.partition_point(|flow| flow.0 < source)..].iter();
        for &(_, target) in outgoing.take_while(|flow| flow.0 == source) {
            let (old, new) = (roots[target.index()], roots[source.index()]);
            if old != new && old != Roots::Several {
                roots[target.index()] = if old == Roots::None { new } else { Roots::Several };
                work.push(target);
            }
        }
    }
    roots
}

fn stages(function: &Function) -> Vec<(u32, bool)> {
    let edges = function.cfg().order().iter().flat_map(|&block| function.successors(block));
    let node = |block: Block| NodeIndex::new(block.index());
    let graph = DiGraph::<(), ()>::from_edges(edges.map(|(edge, target)| (node(edge.from), node(target))));
    let mut stages = vec![(0, false); function.block_count()];
    for (stage, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().rev().enumerate() {
        let is_cycle = members.len() > 1 || graph.contains_edge(members[0], members[0]);
        members.into_iter().for_each(|member| stages[member.index()] = (stage as u32, is_cycle));
    }
    stages
}
