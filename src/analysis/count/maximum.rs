//! The constant maximum: the greatest iteration number that the facts at the latch allow.

use super::{Part, Place, Summary};
use crate::analysis::evolution::{Evolution, Scope, Site, Test};
use crate::expr::Op as TermOp;
use crate::ir::{Block, LoopId, Op, Value};
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Int;
use crate::num::Sign::{Signed, Unsigned};

/// Of a loop with more exits, only the first counts are bounded one by one.
const MOST_COUNTS: usize = 4;

impl Evolution<'_> {
    pub(super) fn constant_max(
        &mut self,
        scope: Scope,
        of: LoopId,
        latch: Context,
        summary: &Summary,
    ) -> Option<Int> {
        let by_count = summary.symbolic_max.map(|max| self.prover.terms.range(Unsigned, max));
        if let Some(number) = by_count.as_ref().and_then(|range| range.as_point()) {
            return Some(number.clone());
        }
        let (iteration, entry) = (Poly::iteration(of.into()), self.entry_context(scope, of));
        let mut least = by_count.map(|range| range.hi);
        if let Some(max) = summary.symbolic_max {
            let terms = &self.prover.terms;
            let is_least = matches!(terms.op(max), Some(TermOp::UMinSeq | TermOp::Min(Unsigned)));
            let counts = if is_least { terms.args(max) } else { std::slice::from_ref(&max) };
            let counts: Vec<Poly> =
                counts.iter().take(MOST_COUNTS).map(|&count| Poly::read(terms, Unsigned, count)).collect();
            least = counts
                .iter()
                .filter_map(|count| self.prover.upper_bound(entry, count, Int::ZERO))
                .chain(least)
                .min();
        }
        let by_facts = self.prover.upper_bound(latch, &iteration, Int::from(-1)).map(|last| last + 1);
        least.into_iter().chain(by_facts).chain(self.by_objects(scope, of)).min()
    }

    /// What the flags of a test in the header say of the iteration after a backedge, which is certain to reach it.
    pub(super) fn next_iteration(&self, part: &Part) -> Vec<Cond> {
        let (function, terms, Place { of, edge, index, .. }) =
            (self.function, &self.prover.terms, part.place);
        let is_certain = index == 0
            && edge.from == self.cfg[of].header
            && !function[edge.from].instructions.iter().any(|&value| function[value].op.effects().may_stop());
        let (Test::One(one), true) = (&part.stay, is_certain) else { return Vec::new() };
        let (now, next) = (Atom::Iteration(of.into()), Poly::iteration(of.into()).offset(1));
        let lines = one.defined.iter().filter(|fact| {
            fact.atoms().iter().all(|&atom| atom == now || atom.is_invariant(terms, of.into()))
        });
        lines
            .map(|fact| fact.map(&mut |poly| poly.substitute(|atom| (atom == now).then(|| next.clone()))))
            .collect()
    }

    /// An access that moves through an object of known size in every iteration must stay inside it.
    fn by_objects(&mut self, scope: Scope, of: LoopId) -> Option<Int> {
        let (function, cfg, header) = (self.function, self.cfg, self.cfg[of].header);
        let path = std::iter::successors(Some(self.last_common_block(of)), |&block| {
            self.above(block).filter(|_| block != header)
        });
        let path: Vec<Block> = path.filter(|&block| cfg.loop_of(block) == Some(of)).collect();
        let mut least = None;
        for block in path {
            // An iteration that starts is certain to make the header's first accesses.
            let mut is_certain = block == header;
            for &value in &function[block].instructions {
                if let Op::Load(access, address) | Op::Store(access, [address, _]) = function[value].op
                    && let Some(last) = access
                        .size
                        .filter(|_| !access.volatile)
                        .and_then(|size| self.last_inside(scope, of, block, address, size))
                {
                    least = least.into_iter().chain([last + i32::from(!is_certain)]).min();
                }
                is_certain &= !function[value].op.effects().may_stop();
            }
        }
        least
    }

    /// A bound on the iterations in which `size` bytes at `address` are inside their object.
    fn last_inside(
        &mut self,
        scope: Scope,
        of: LoopId,
        block: Block,
        address: Value,
        size: u64,
    ) -> Option<Int> {
        let object = self
            .object(address)
            .filter(|&object| self.function[object].block.is_none_or(|home| !self.cfg.contains(of, home)))?;
        let room = match &self.function[object].op {
            Op::Global(global) => global.size,
            Op::Alloca { size } => *size,
            _ => None,
        };
        let (room, site) = (Int::from(room?.checked_sub(size).filter(|_| size > 0)?), Site::at(block));
        let (address, start) = (self.operand(scope, address, site)?, self.operand(scope, object, site)?);
        let terms = &mut self.prover.terms;
        let offset = (terms.width(address) == terms.width(start)).then(|| terms.sub(address, start))?;
        let entry = self.entry_context(scope, of);
        let offset = self.prover.simplify(entry, offset);
        let terms = &self.prover.terms;
        let [first, step] = terms.as_recurrence(offset, of.into())?[..] else { return None };
        let (step, first) = (terms.read(Signed, step)?, terms.range(Unsigned, first));
        let distance =
            if step.is_negative() { first.hi.min(room.clone()) } else { (&room - first.lo).max(Int::ZERO) };
        // With a small object and a small step, an address that leaves it cannot wrap round into it.
        terms.width(offset).holds(Signed, &(room + step.abs())).then(|| distance.div_floor(&step.abs()))
    }
}
