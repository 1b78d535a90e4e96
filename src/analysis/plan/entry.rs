//! When the guard may load a cell: if the place is known to be readable, or if the loop would load it anyway.
//!
//! The second is shown by following the first iteration from the header to a load. The tests on the way become premises.
//! Nothing on it may stop the run or free memory, and no write on it may change a cell that is loaded after it, since
//! the tests and the address are worked out from what the cells held on entry.

use super::Planner;
use super::cells::{Body, Cell, Cells, Rival};
use super::draft::Drafter;
use crate::expr::Expr;
use crate::ir::{Block, EdgeId, LoopId, Op, Terminator, Value};
use crate::limits::fixed::plan::MOST_BLOCKS_TO_LOAD;
use crate::logic::{Cond, Poly};
use crate::num::Width;
use crate::plan::Load;

/// What the first iteration must do for a cell to be safe to load on entry.
#[derive(Default)]
pub(super) struct Approach {
    pub edges: Vec<EdgeId>,
    /// The writes that must miss a cell, each with the position of that cell.
    pub writes: Vec<(usize, Rival)>,
}

impl Planner<'_> {
    /// The size and the alignment that all of a cell's loads have.
    pub(super) fn access(&self, cell: &Cell) -> Option<(u64, u8)> {
        let each = cell.loads.iter().filter_map(|&load| match self.function[load].op {
            Op::Load(access, _) => Some((access.size?, access.align_log2)),
            _ => None,
        });
        each.min()
    }

    /// The step of a guard that loads a cell.
    pub(super) fn load(&self, cell: &Cell, base: Value, offset: Expr, address: Expr) -> Option<Load> {
        let (size, align_log2) = self.access(cell)?;
        let mut apart: Vec<Value> = cell.rivals.iter().map(|rival| rival.instruction).collect();
        apart.dedup();
        Some(Load {
            loads: cell.loads.clone(),
            copies: cell.copies.clone(),
            stores: cell.stores.clone(),
            apart,
            known: cell.known,
            base,
            offset,
            address,
            size,
            align_log2,
            ty: cell.location.ty,
        })
    }

    /// Any one of these makes it safe to load a cell on entry.
    pub(super) fn approaches(&self, body: &Body, cells: &Cells, cell: &Cell) -> Vec<Approach> {
        let Some((size, align_log2)) = self.access(cell) else { return Vec::new() };
        let Some((address, _)) = self.function.plain_access(cell.loads[0]) else { return Vec::new() };
        let header = self.cfg[body.of].header;
        if cell.known.is_some() {
            vec![Approach::default()]
        } else if self.function.is_sanitized() {
            Vec::new()
        } else if self.aliasing().is_dereferenceable(address, size, align_log2.into(), header) {
            vec![Approach::default()]
        } else {
            cell.loads.iter().take(2).filter_map(|&load| self.approach(body, cells, load)).collect()
        }
    }

    pub(super) fn approach(&self, body: &Body, cells: &Cells, load: Value) -> Option<Approach> {
        let function = self.function;
        let (mut blocks, mut edges) = self.way_to(body.of, function[load].block?)?;
        for slow in body.slow_paths.iter().filter(|slow| blocks.contains(&self.function.edge(**slow).target))
        {
            edges.push(EdgeId { from: slow.from, index: 1 - slow.index });
        }
        if !body.slow_paths.is_empty() {
            blocks.retain(|block| body.blocks.contains(block));
        }
        let instructions = blocks.iter().flat_map(|&block| &function[block].instructions);
        let passed: Vec<Value> = instructions.copied().take_while(|&it| it != load).collect();
        let mut writes = Vec::new();
        for (position, &instruction) in passed.iter().enumerate() {
            if function[instruction].op.effects().may_stop() || function.may_free(instruction) {
                return None;
            }
            let Some(index) = cells.index_of(instruction) else { continue };
            for &rival in &cells.list[index].rivals {
                if rival.writes && passed[..position].contains(&rival.instruction) {
                    writes.push((index, rival));
                }
            }
        }
        Some(Approach { edges, writes })
    }

    /// The blocks that the first iteration may run up to `last`, in order, and the edges that it must take to get there.
    fn way_to(&self, of: LoopId, last: Block) -> Option<(Vec<Block>, Vec<EdgeId>)> {
        let function = self.function;
        let cfg = self.cfg;
        let above =
            std::iter::successors(Some(last), |&it| cfg.dominator(it)).take_while(|&it| cfg.contains(of, it));
        let path: Vec<Block> = above.take(MOST_BLOCKS_TO_LOAD).collect();
        let mut blocks = vec![last];
        let mut edges = Vec::new();
        let mut enters_loop = false;
        for pair in path.windows(2) {
            let (to, from) = (pair[0], pair[1]);
            enters_loop |= cfg.loop_headed_by(to).is_some();
            let is_exit = |way: (EdgeId, Block)| cfg.outermost_left(from, way.1).is_some();
            match (cfg.sole_entry(to), &function[from].terminator) {
                _ if cfg.outermost_left(from, to).is_some() => return None,
                (Some(_), Terminator::Jump(_)) => {}
                // An ordinary run passes a test for an exit or for an empty loop. Any other may go either way.
                (Some(edge), Terminator::Branch { .. })
                    if enters_loop || function.successors(from).any(is_exit) =>
                {
                    edges.push(edge)
                }
                (Some(_), _) => return None,
                (None, _) => blocks.extend(self.arms(from, to)?),
            }
            blocks.push(from);
        }
        blocks.sort_by_key(|&block| cfg.rank(block));
        (blocks[0] == cfg[of].header).then_some((blocks, edges))
    }

    /// The blocks between a branch and its merge, if every run goes straight from the one to the other.
    fn arms(&self, branch: Block, merge: Block) -> Option<Vec<Block>> {
        let function = self.function;
        let cfg = self.cfg;
        let mut blocks = vec![branch];
        let mut next = 0;
        while let Some(&block) = blocks.get(next) {
            next += 1;
            if !matches!(
                function[block].terminator,
                Terminator::Jump(_) | Terminator::Branch { .. } | Terminator::Switch { .. }
            ) {
                return None;
            }
            for (_, target) in function.successors(block).filter(|way| way.1 != merge) {
                if cfg.rank(target) <= cfg.rank(block)
                    || cfg.loop_of(target) != cfg.loop_of(branch)
                    || next > MOST_BLOCKS_TO_LOAD
                {
                    return None;
                }
                if !blocks.contains(&target) {
                    blocks.push(target);
                }
            }
        }
        Some(blocks.split_off(1))
    }
}

impl Drafter<'_, '_> {
    /// What makes it safe to load a cell on entry.
    pub(super) fn premises(&mut self, index: usize) -> Option<Vec<Cond>> {
        let approaches = self.planner.approaches(self.body, self.cells, &self.cells.list[index]);
        approaches.into_iter().find_map(|approach| self.premises_of(approach))
    }

    fn premises_of(&mut self, approach: Approach) -> Option<Vec<Cond>> {
        let mut conds = Vec::new();
        for edge in approach.edges {
            conds.push(self.takes(edge)?);
        }
        for (index, rival) in approach.writes {
            conds.push(Cond::Any(self.sides(index, rival)?.into()));
        }
        let conds = conds.iter().map(|cond| self.at_first(cond)).collect::<Option<Vec<Cond>>>()?;
        Some(Cond::All(conds).conjuncts())
    }

    /// A condition in the first iteration of each loop, if that is known on entry.
    fn at_first(&mut self, cond: &Cond) -> Option<Cond> {
        let (prover, mut cond) = (&mut self.evolution.values.prover, cond.clone());
        let zero = prover.terms.constant(Width::I1, 0);
        for of in cond.loops(&prover.terms).into_iter().rev() {
            cond = cond.with_iteration(of, &Poly::number(0));
            cond = cond.map_terms(prover, |prover, term| prover.terms.at_iteration(term, of, zero));
        }
        cond.is_invariant(&prover.terms, self.of.into()).then_some(cond)
    }
}
