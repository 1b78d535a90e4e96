//! The constant maximum: the least of several bounds on the iteration number.

use super::{Counter, ExitTest, methods};
use crate::analysis::facts::Test;
use crate::analysis::values::{Site, View};
use crate::expr::Op as TermOp;
use crate::ir::{Block, Op, Value};
use crate::limits::fixed::analysis::MOST_BOUNDED_COUNTS;
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Int;
use crate::num::Sign::{Signed, Unsigned};
use crate::term::Term;

/// What a bound may be drawn from.
pub(super) struct Bounding<'a> {
    view: View,
    latch: Context,
    symbolic_max: Option<Term>,
    first_test: Option<&'a ExitTest>,
}

impl Counter<'_, '_> {
    pub(super) fn constant_max(
        &mut self,
        view: View,
        latch: Context,
        symbolic_max: Option<Term>,
        first_test: Option<&ExitTest>,
    ) -> Option<Int> {
        let by_type = symbolic_max.map(|max| self.values.prover.terms.range(Unsigned, max));
        if let Some(number) = by_type.as_ref().and_then(|range| range.as_point()) {
            return Some(number.clone());
        }
        let known = Bounding { view, latch, symbolic_max, first_test };
        methods::each(methods::BOUNDS)
            .filter_map(|bound| bound(self, &known))
            .chain(by_type.map(|it| it.hi))
            .min()
    }

    /// The most that the symbolic maximum can be, by the facts on entry.
    pub(super) fn bound_on_count(&mut self, known: &Bounding<'_>) -> Option<Int> {
        let (max, prover) = (known.symbolic_max?, &mut self.values.prover);
        let is_least = matches!(prover.terms.op(max), Some(TermOp::UMinSeq | TermOp::Min(Unsigned)));
        let counts = if is_least { prover.terms.args(max) } else { std::slice::from_ref(&max) };
        let read = |&count: &Term| Poly::read(&prover.terms, Unsigned, count);
        let counts: Vec<Poly> = counts.iter().take(MOST_BOUNDED_COUNTS).map(read).collect();
        counts.iter().filter_map(|count| prover.upper_bound(self.entry, count, Int::ZERO)).min()
    }

    /// One more than the greatest iteration number that the facts at the latch allow.
    pub(super) fn bound_at_latch(&mut self, known: &Bounding<'_>) -> Option<Int> {
        let ahead = known.first_test.map_or(Vec::new(), |test| self.next_iteration(test));
        let latch = self.values.prover.facts.add_all(known.latch, &ahead);
        Some(self.values.prover.upper_bound(latch, &Poly::iteration(self.of.into()), Int::from(-1))? + 1)
    }

    /// What the flags of a test in the header say of the iteration after a backedge, which is certain to reach it.
    fn next_iteration(&self, test: &ExitTest) -> Vec<Cond> {
        let (function, of, from) = (self.values.function, self.of.into(), test.id.edge.from);
        let is_certain = from == self.values.cfg[self.of].header
            && !function[from].instructions.iter().any(|&value| function[value].op.effects().may_stop());
        let (Test::One(one), true) = (&test.stay, is_certain) else { return Vec::new() };
        let is_linear =
            |atom: &Atom| *atom == Atom::Iteration(of) || atom.is_invariant(&self.values.prover.terms, of);
        let lines = one.defined.iter().filter(|fact| fact.atoms().iter().all(is_linear));
        lines.map(|fact| fact.with_iteration(of, &Poly::iteration(of).offset(1))).collect()
    }

    /// An access that moves through an object of known size in every iteration must stay inside it.
    pub(super) fn bound_by_objects(&mut self, known: &Bounding<'_>) -> Option<Int> {
        let (function, cfg, of) = (self.values.function, self.values.cfg, self.of);
        let header = cfg[of].header;
        let path = std::iter::successors(Some(cfg.latch_dominator(of)), |&at| {
            cfg.above(at).filter(|_| at != header)
        });
        let mut bounds = Vec::new();
        for block in path.filter(|&block| cfg.loop_of(block) == Some(of)) {
            // An iteration that starts is certain to make the header's first accesses.
            let mut is_certain = block == header;
            for &value in &function[block].instructions {
                if let Op::Load(access, address) | Op::Store(access, [address, _]) = function[value].op
                    && let Some(size) = access.size.filter(|_| !access.volatile)
                {
                    let last = self.last_inside(known.view, block, address, size);
                    bounds.extend(last.map(|last| last + i32::from(!is_certain)));
                }
                is_certain &= !function[value].op.effects().may_stop();
            }
        }
        bounds.into_iter().min()
    }

    /// A bound on the iterations in which `size` bytes at `address` are inside their object.
    fn last_inside(&mut self, view: View, block: Block, address: Value, size: u64) -> Option<Int> {
        let (function, of) = (self.values.function, self.of);
        let object = function.object(address).filter(|&object| {
            self.values.function[object].block.is_none_or(|home| !self.values.cfg.contains(of, home))
        })?;
        let room = match &self.values.function[object].op {
            Op::Global(global) => global.size,
            Op::Alloca { size } => *size,
            _ => None,
        };
        let (room, site) = (Int::from(room?.checked_sub(size).filter(|_| size > 0)?), Site::at(block));
        let (address, start) =
            (self.values.operand(view, address, site)?, self.values.operand(view, object, site)?);
        let terms = &mut self.values.prover.terms;
        let offset = (terms.width(address) == terms.width(start)).then(|| terms.sub(address, start))?;
        let offset = self.values.prover.simplify(self.entry, offset);
        let terms = &self.values.prover.terms;
        let [first, step] = terms.as_recurrence(offset, of.into())?[..] else { return None };
        let (step, first) = (terms.read(Signed, step)?, terms.range(Unsigned, first));
        let distance =
            if step.is_negative() { first.hi.min(room.clone()) } else { (&room - first.lo).max(Int::ZERO) };
        // With a small object and a small step, an address that leaves it cannot wrap round into it.
        terms.width(offset).holds(Signed, &(room + step.abs())).then(|| distance.div_floor(&step.abs()))
    }
}
