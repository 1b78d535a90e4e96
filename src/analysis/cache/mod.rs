//! Ranks the loops of a nest by the cache lines that would be touched if each were innermost.
//!
//! Costs are estimates. A stride is a claim: it holds in every defined run where its reference's assumptions do.

mod access;
mod address;
mod cost;
mod shape;

use super::evolution::ScalarEvolution;
use super::values::View;
use crate::expr::{Assumption, Expr};
use crate::ir::{Block, Function, LoopId, Op, Value};
use crate::limits::Limits;
use crate::num::Int;
use crate::term::LoopKey;
use std::num::NonZeroU64;

/// The bytes in a cache line of most processors.
pub const DEFAULT_LINE_SIZE: NonZeroU64 = NonZeroU64::new(64).unwrap();
/// What a trip count that is no constant is taken to be.
const UNKNOWN_TRIPS: u32 = 100;

/// An innermost loop and the loops around it.
#[derive(Clone, Debug)]
pub struct CacheNest {
    headers: Vec<Block>,
    loops: Vec<LoopCost>,
    references: Vec<Reference>,
}

/// One loop of a [`CacheNest`].
#[derive(Clone, Debug)]
pub struct LoopCost {
    header: Block,
    trips: Option<Int>,
    cost: Int,
}

/// An instruction of a [`CacheNest`] that reads or writes memory.
#[derive(Clone, Debug)]
pub struct Reference {
    instruction: Value,
    pointer: Value,
    writes: bool,
    base: Expr,
    subscripts: Option<(Vec<Expr>, Int)>,
    group: usize,
    movements: Vec<Movement>,
    assumptions: Vec<Assumption>,
}

/// What one loop does to a [`Reference`].
#[derive(Clone, Debug)]
pub struct Movement {
    header: Block,
    stride: Option<Expr>,
    lines: Int,
}

/// Costs each loop of each nest, for cache lines of `line_size` bytes. There is one nest for each innermost loop.
///
/// A function that accesses memory under an unknown data layout has none.
///
/// ```
/// let text = "
///     define void @clear(ptr %a) {
///     entry:
///       br label %loop
///     loop:
///       %i = phi i64 [ 0, %entry ], [ %next, %loop ]
///       %p = getelementptr double, ptr %a, i64 %i
///       store double 0.0, ptr %p
///       %next = add i64 %i, 1
///       %more = icmp ult i64 %next, 800
///       br i1 %more, label %loop, label %exit
///     exit:
///       ret void
///     }";
/// let module = scev::llvm::Module::parse(text)?;
/// let function = module.functions().next().unwrap().read()?;
/// let nest = &scev::cache_cost(&function, scev::DEFAULT_LINE_SIZE, &scev::Limits::default())[0];
/// assert_eq!(nest.loops()[0].cost().to_u64(), Some(100));
/// assert_eq!(nest.references()[0].movements()[0].stride().unwrap().to_string(), "8");
/// # Ok::<(), scev::Error>(())
/// ```
pub fn cache_cost(function: &Function, line_size: NonZeroU64, limits: &Limits) -> Vec<CacheNest> {
    let is_hidden =
        |value: Value| matches!(&function[value].op, Op::Opaque(it) if matches!(it.opcode, "load" | "store"));
    if function.definitions().any(is_hidden) {
        return Vec::new();
    }
    let (mut evolution, line) = (ScalarEvolution::with_limits(function, limits), Int::from(line_size.get()));
    let cost = |nest: Vec<LoopId>| {
        let mut accesses = access::accesses(&mut evolution, &nest);
        let keys: Vec<LoopKey> = nest.iter().map(|&id| id.into()).collect();
        accesses.iter_mut().for_each(|access| access.assume_strides(&mut evolution, &keys));
        let loops: Vec<_> = nest.iter().map(|&id| (id.into(), trips(&mut evolution, id))).collect();
        cost::Model { loops: &loops, line: &line }.nest(&mut evolution, &accesses)
    };
    access::nests(function.cfg()).map(cost).collect()
}

fn trips(evolution: &mut ScalarEvolution<'_>, of: LoopId) -> Option<Int> {
    let count = evolution.values.summary(View::WHOLE, of)?.exact?;
    Some(evolution.values.prover.terms.value(count)? + 1)
}

impl CacheNest {
    /// The loops' headers in their present order, outermost first.
    pub fn headers(&self) -> &[Block] {
        &self.headers
    }

    /// Costliest first, which is the best order for locality from the outside in. Equal ones keep their present order.
    /// Whether the loops may be reordered is not checked.
    pub fn loops(&self) -> &[LoopCost] {
        &self.loops
    }

    /// The loads, stores and atomic updates. Calls are not among them.
    pub fn references(&self) -> &[Reference] {
        &self.references
    }
}

impl LoopCost {
    /// The loop's header.
    pub fn header(&self) -> Block {
        self.header
    }

    /// How often the header runs, if that is a constant. Otherwise the costs take it to be 100.
    pub fn trips(&self) -> Option<&Int> {
        self.trips.as_ref()
    }

    /// The lines that the whole nest would touch with this loop innermost.
    pub fn cost(&self) -> &Int {
        &self.cost
    }
}

impl Reference {
    /// The instruction.
    pub fn instruction(&self) -> Value {
        self.instruction
    }

    /// Its address operand.
    pub fn pointer(&self) -> Value {
        self.pointer
    }

    /// Whether it is a store or an atomic update.
    pub fn writes(&self) -> bool {
        self.writes
    }

    /// The pointer that the address is an offset from; 0 if there is none.
    pub fn base(&self) -> &Expr {
        &self.base
    }

    /// Outermost first. There are none unless the address has a stride in every loop of the nest.
    pub fn subscripts(&self) -> Option<&[Expr]> {
        Some(&self.subscripts.as_ref()?.0)
    }

    /// The bytes in a unit of the last subscript.
    pub fn element_size(&self) -> Option<&Int> {
        Some(&self.subscripts.as_ref()?.1)
    }

    /// References that share lines or elements have the same number, from 0. Only the first of them is paid for.
    pub fn group(&self) -> usize {
        self.group
    }

    /// One for each of [`CacheNest::headers`], in that order.
    pub fn movements(&self) -> &[Movement] {
        &self.movements
    }

    /// What the subscripts and strides rest on: usually that a narrow index does not wrap.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.assumptions
    }
}

impl Movement {
    /// The loop's header.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The signed bytes that one iteration adds to the address, if that is the same throughout the nest.
    pub fn stride(&self) -> Option<&Expr> {
        self.stride.as_ref()
    }

    /// The reference's cost for one run of the loop. Without a stride it is one line for each iteration.
    pub fn lines(&self) -> &Int {
        &self.lines
    }
}
