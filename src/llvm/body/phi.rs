//! Phis, which become a block's parameters and its edges' arguments in time linear in their text.

use super::operand::more_operands;
use super::{Instruction, Reader};
use crate::ir::{Block, EdgeId, Function, Op, Value};
use crate::llvm::attributes::Stated;
use crate::llvm::fault::{Fault, Parsed};
use crate::llvm::token::{Cursor, Kind};
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Default)]
pub(super) struct Phis {
    /// Each phi with its block and its stretch of `entries`.
    phis: Vec<(Value, Block, Range<usize>)>,
    /// A predecessor, the value from it, and the offset of the two.
    entries: Vec<(Block, Value, u32)>,
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn phi(
        &mut self,
        cursor: &mut Cursor<'_, 'a>,
        name: Option<&'a str>,
        block: Block,
    ) -> Parsed<()> {
        if !self.function[block].instructions.is_empty() {
            return Err(Fault::new(
                self.origin,
                "a phi must come before the other instructions of its block",
            ));
        }
        self.flags(cursor);
        let (ty, first) = (self.module.ty(cursor)?.model(), self.phis.entries.len());
        let mut more = cursor.peek() == Kind::Bracket;
        while more {
            let (at, mut entry) = (cursor.offset(), cursor.group(Kind::Bracket)?);
            let value = self.operand(&mut entry, ty)?;
            entry.comma()?;
            let from = self.use_block(&mut entry)?;
            entry.finish()?;
            self.phis.entries.push((from, value, at));
            more = more_operands(cursor);
        }
        let mut attached = Stated::default();
        self.module.attachments(cursor, &mut attached)?;
        self.function.caveats.note(attached.caveats.unknown.as_deref());
        let phi = self.define(name, Instruction::new(Op::Poison, ty))?;
        self.function.append_parameter(block, phi);
        self.phis.phis.push((phi, block, first..self.phis.entries.len()));
        Ok(())
    }
}

impl Phis {
    /// Gives each edge its arguments. A phi has one entry for each edge into its block.
    pub(super) fn connect(&self, function: &mut Function) -> Parsed<()> {
        let mut incoming = vec![SmallVec::<[EdgeId; 2]>::new(); function.block_count()];
        for (edge, target) in function.layout.iter().flat_map(|&block| function.successors(block)) {
            incoming[target.index()].push(edge);
        }
        // For each predecessor: its edges that the current phi has not matched yet, and the value it gave.
        let mut sources = vec![(0usize, None::<Value>); function.block_count()];
        for (phi, block, entries) in &self.phis {
            let edges = &incoming[block.index()];
            for edge in edges {
                sources[edge.from.index()] = (sources[edge.from.index()].0 + 1, None);
            }
            for &(from, value, at) in &self.entries[entries.clone()] {
                let (unmatched, given) = &mut sources[from.index()];
                let names = || (function.block_name(from), function.block_name(*block));
                *unmatched = unmatched.checked_sub(1).ok_or_else(|| {
                    let (from, to) = names();
                    Fault::new(at, format!("no edge from {from} to {to} is left for this entry"))
                })?;
                if given.replace(value).is_some_and(|other| other != value) {
                    return Err(Fault::new(at, format!("this phi has two values for {}", names().0)));
                }
            }
            for edge in edges {
                let (0, Some(value)) = sources[edge.from.index()] else {
                    let message = format!("this phi lacks an entry for {}", function.block_name(edge.from));
                    return Err(Fault::new(function[*phi].origin, message));
                };
                function[edge.from].terminator.edges_mut()[edge.index].arguments.push(value);
            }
        }
        Ok(())
    }
}
