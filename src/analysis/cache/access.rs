//! Finds the nests of a function, and the addresses that each reads and writes.

use super::address;
use crate::analysis::evolution::{ScalarEvolution, Use};
use crate::analysis::values::{Place, Site, View};
use crate::expr::Assumption;
use crate::ir::{Block, Cfg, Function, LoopId, Op, Value};
use crate::limits::fixed::cache::{MOST_LOOPS, MOST_OFFSETS};
use crate::logic::{Cond, Poly};
use crate::num::Width;
use crate::term::{Leaf, LoopKey, Term, Terms};

/// An instruction that reads or writes memory.
pub(super) struct Access {
    pub instruction: Value,
    pub pointer: Value,
    pub writes: bool,
    /// In bytes; 1 if unknown.
    pub size: u64,
    pub declared: Vec<u64>,
    pub width: Width,
    pub address: Poly,
    assumptions: Vec<Cond>,
    /// The same for a client.
    pub published: Vec<Assumption>,
    block: Block,
    term: Term,
}

/// Each innermost loop with the loops around it, outermost first.
pub(super) fn nests(cfg: &Cfg) -> impl Iterator<Item = Vec<LoopId>> {
    cfg.loops().filter(|&id| cfg[id].children.is_empty()).map(|innermost| {
        let mut nest: Vec<_> =
            std::iter::successors(Some(innermost), |&id| cfg[id].parent).take(MOST_LOOPS).collect();
        nest.reverse();
        nest
    })
}

/// The sizes by which the instructions that make `pointer` scale their variable indices.
fn declared(function: &Function, pointer: Value) -> Vec<u64> {
    let address = |value: Value| match &function[value].op {
        Op::Address(address) => Some(address),
        _ => None,
    };
    let chain = std::iter::successors(address(pointer), |inner| address(inner.base())).take(MOST_OFFSETS);
    let variable =
        chain.flat_map(|address| address.indices()).filter(|index| function.constant(index.0).is_none());
    variable.filter(|(_, scale)| !scale.scalable && scale.bytes > 1).map(|(_, scale)| scale.bytes).collect()
}

/// Those of the innermost loop, and of each loop around it that holds no other nest: they may have been hoisted out of it.
pub(super) fn accesses(evolution: &mut ScalarEvolution<'_>, nest: &[LoopId]) -> Vec<Access> {
    let (function, cfg) = (evolution.values.function, evolution.values.cfg);
    let own = nest.iter().rev().take_while(|&&id| cfg[id].children.len() <= 1);
    let mut blocks: Vec<Block> = own.flat_map(|&id| cfg.own_blocks(id)).copied().collect();
    blocks.sort_by_key(|&block| cfg.rank(block));
    let instructions =
        blocks.iter().flat_map(|&block| function[block].instructions.iter().map(move |&it| (block, it)));
    let access = |(block, instruction): (Block, Value)| {
        let (pointer, size, writes) = match &function[instruction].op {
            Op::Load(access, pointer) => (*pointer, access.size, false),
            Op::Store(access, [pointer, _]) => (*pointer, access.size, true),
            Op::Opaque(other) if matches!(other.opcode, "atomicrmw" | "cmpxchg") => {
                (*other.operands.first()?, None, true)
            }
            _ => return None,
        };
        let (width, at) = (function.width(pointer)?, Use::of(pointer, instruction));
        // Only a constant has neither a term nor a name, and any constant costs the same.
        let term = evolution.values.operand(View::WHOLE, pointer, Site::at(block));
        let term = term.filter(|&term| evolution.is_trusted(term, &at.premise));
        let values = &mut evolution.values;
        let term = term.or_else(|| values.name(View::WHOLE, pointer));
        let term = term.unwrap_or_else(|| values.prover.terms.constant(width, 0));
        Some(Access {
            instruction,
            pointer,
            writes,
            size: size.unwrap_or(1),
            declared: declared(function, pointer),
            width,
            address: address::polynomial(&values.prover.terms, term),
            assumptions: Vec::new(),
            published: Vec::new(),
            block,
            term,
        })
    };
    instructions.filter_map(access).collect()
}

impl Access {
    pub(super) fn at(&self) -> Use {
        Use::of(self.pointer, self.instruction)
    }

    /// Takes forms under assumptions while that gives it a stride in more loops. Each round frees one loop, from the
    /// inside out. Assumptions that can be checked before the whole nest are tried first.
    pub(super) fn assume_strides(&mut self, evolution: &mut ScalarEvolution<'_>, nest: &[LoopKey]) {
        let missing = |terms: &Terms, address: &Poly| {
            address::steps(terms, address, nest).iter().filter(|step| step.is_none()).count()
        };
        // No assumption gives a stride to a loop that changes a variable, such as a loaded index.
        let (terms, mut beyond_help) = (&evolution.values.prover.terms, 0);
        terms.leaves(self.term, |leaf| {
            if let Leaf::Variable(variable) = leaf {
                beyond_help =
                    nest.iter().filter(|&&of| !terms.is_invariant(variable, of)).count().max(beyond_help);
            }
        });
        let mut term = self.term;
        loop {
            let terms = &evolution.values.prover.terms;
            let least = missing(terms, &self.address);
            let own = self.address.atoms().filter_map(|atom| terms.recurs_in(atom.term()?)).max();
            let is_better = |terms: &Terms, term| missing(terms, &address::polynomial(terms, term)) < least;
            let mut places = [nest[0]]
                .into_iter()
                .chain(own.filter(|&own| own != nest[0]))
                .filter(|_| least > beyond_help);
            let Some((better, conds)) = places.find_map(|before| {
                let before = evolution.values.cfg.loop_at(before.index());
                evolution.at(self.block)?.widen(term, before, is_better)
            }) else {
                return;
            };
            let values = &mut evolution.values;
            let address = address::polynomial(&values.prover.terms, better);
            if missing(&values.prover.terms, &address) >= least {
                return;
            }
            // As a flat sum, what the recurrence starts from is open to assumptions too.
            term = address::term(&mut values.prover.terms, &address, self.width);
            let entry = values.facts(View::WHOLE, Place::Entry(values.cfg.loop_at(nest[0].index())));
            let conds = values.prover.minimise(entry, [&self.assumptions[..], &conds].concat());
            let at = evolution.before(evolution.values.cfg.loop_at(nest[0].index()), self.at().premise);
            let Some(published) = evolution.assumptions_with(&[better], &conds, &at) else { return };
            (self.address, self.assumptions, self.published) = (address, conds, published);
        }
    }
}
