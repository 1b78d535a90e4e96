//! When the guard may load a cell: if the place is known to be readable, or if the loop would load it anyway.
//!
//! The second is shown by following the first iteration from the header to a load. The tests on the way become premises.
//! Nothing on it may stop the run or free memory, and no write on it may change a cell that is loaded after it, since
//! the tests and the address are worked out from what the cells held on entry.

use super::draft::Drafter;
use crate::ir::{Block, EdgeId, Op, Terminator, Value};
use crate::limits::fixed::plan::MOST_BLOCKS_TO_LOAD;
use crate::logic::{Cond, Poly};
use crate::num::Width;

impl Drafter<'_, '_> {
    /// The size and the alignment that all of a cell's loads have.
    pub(super) fn access(&self, index: usize) -> Option<(u64, u8)> {
        let each =
            self.cells.list[index].loads.iter().filter_map(|&load| match self.planner.function[load].op {
                Op::Load(access, _) => Some((access.size?, access.align_log2)),
                _ => None,
            });
        each.min()
    }

    /// What makes it safe to load a cell on entry.
    pub(super) fn premises(&mut self, index: usize) -> Option<Vec<Cond>> {
        let (planner, cell, (size, align_log2)) =
            (self.planner, &self.cells.list[index], self.access(index)?);
        let (address, _) = planner.function.plain_access(cell.loads[0])?;
        let header = planner.cfg[self.body.of].header;
        match cell.known {
            Some(_) => Some(Vec::new()),
            None if planner.function.is_sanitized() => None,
            None if planner.aliasing().is_dereferenceable(address, size, align_log2.into(), header) => {
                Some(Vec::new())
            }
            None => cell.loads.iter().take(2).find_map(|&load| self.premises_of(load)),
        }
    }

    fn premises_of(&mut self, load: Value) -> Option<Vec<Cond>> {
        let (function, (blocks, edges)) =
            (self.planner.function, self.way_to(self.planner.function[load].block?)?);
        let mut conds = edges.into_iter().map(|edge| self.takes(edge)).collect::<Option<Vec<Cond>>>()?;
        let passed =
            blocks.iter().flat_map(|&block| &function[block].instructions).take_while(|&&it| it != load);
        let (passed, cells): (Vec<Value>, _) = (passed.copied().collect(), self.cells);
        for (position, &instruction) in passed.iter().enumerate() {
            if function[instruction].op.effects().may_stop() || function.may_free(instruction) {
                return None;
            }
            let Some(index) = cells.index_of(instruction) else { continue };
            for &rival in cells.list[index]
                .rivals
                .iter()
                .filter(|it| it.writes && passed[..position].contains(&it.instruction))
            {
                conds.push(Cond::Any(self.sides(index, rival)?.into()));
            }
        }
        let conds = conds.iter().map(|cond| self.at_first(cond)).collect::<Option<Vec<Cond>>>()?;
        Some(Cond::All(conds).conjuncts())
    }

    /// The blocks that the first iteration may run up to `last`, in order, and the edges that it must take to get there.
    fn way_to(&self, last: Block) -> Option<(Vec<Block>, Vec<EdgeId>)> {
        let (function, cfg, of) = (self.planner.function, self.planner.cfg, self.body.of);
        let above =
            std::iter::successors(Some(last), |&it| cfg.dominator(it)).take_while(|&it| cfg.contains(of, it));
        let path: Vec<Block> = above.take(MOST_BLOCKS_TO_LOAD).collect();
        let (mut blocks, mut edges, mut enters_loop) = (vec![last], Vec::new(), false);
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
        let (function, cfg, mut blocks, mut next) =
            (self.planner.function, self.planner.cfg, vec![branch], 0);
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
                blocks.extend((!blocks.contains(&target)).then_some(target));
            }
        }
        Some(blocks.split_off(1))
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
