//! Values used after their loop has ended: a recurrence at the last iteration, or else the value's name.

use super::{Evolution, Scope};
use crate::ir::{Block, EdgeId, Function, LoopId, Op, Value};
use crate::limits::Limit;
use crate::term::{Args, Term};

/// The exits of a loop that has more are not searched for the one that leads to a use.
const MOST_EXITS_SEARCHED: usize = 16;
/// How many steps lead from an address to its object.
const MOST_OFFSETS: usize = 8;

/// Where a value is used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub block: Block,
    /// The edge into the block, if that is known.
    edge: Option<EdgeId>,
}

impl Site {
    pub(crate) fn at(block: Block) -> Site {
        Site { block, edge: None }
    }

    pub(crate) fn on(function: &Function, edge: EdgeId) -> Site {
        Site { block: function.edge(edge).target, edge: Some(edge) }
    }
}

impl Evolution<'_> {
    /// The term of a value at a place where it is available.
    pub(crate) fn operand(&mut self, scope: Scope, value: Value, site: Site) -> Option<Term> {
        let inside = self.term(scope, value)?;
        let mut term = inside;
        while let Some(of) = self.ended_loop(term, site) {
            let scope = self.owner(scope, Some(self.cfg[of].header));
            match self
                .last_iteration(scope, of, site)
                .and_then(|last| self.at_iteration(scope, term, of, last))
                .filter(|&outside| scope != Scope::WHOLE || self.is_light(outside))
            {
                Some(outside) => term = outside,
                None => {
                    let name = self.variable(scope, value)?;
                    if scope == Scope::WHOLE && !self.function.attributes(value).restrict() {
                        let terms = &mut self.prover.terms;
                        terms.restrict(name, &terms.ranges(inside), 0);
                    }
                    return Some(name);
                }
            }
        }
        Some(term)
    }

    /// The next loop's count mentions its start several times, so in a row of loops the terms would multiply.
    fn is_light(&self, term: Term) -> bool {
        2 * self.prover.terms.size(term) <= self.prover.meter.get(Limit::UnnamedSize)
    }

    fn ended_loop(&self, term: Term, site: Site) -> Option<LoopId> {
        let of = self.cfg.loop_at(self.prover.terms.recurs_in(term)?.index());
        (!self.cfg.contains(of, site.block)).then_some(of)
    }

    /// The number of the iteration that left the loop on the way to `site`.
    fn last_iteration(&mut self, scope: Scope, of: LoopId, site: Site) -> Option<Term> {
        let summary = self.summary(scope, of)?;
        let leads_there =
            |edge| site.edge == Some(edge) || self.cfg.edge_dominates(self.function, edge, site.block);
        let taken = summary.exits.iter().take(MOST_EXITS_SEARCHED).find(|exit| leads_there(exit.edge));
        taken.and_then(|exit| exit.exact()).or(summary.exact)
    }

    /// `term` at an iteration of its innermost loop, unless that is too large.
    pub(crate) fn at_iteration(
        &mut self,
        scope: Scope,
        term: Term,
        of: LoopId,
        number: Term,
    ) -> Option<Term> {
        let context = self.entry_context(scope, of);
        let (terms, mut settled) = (&self.prover.terms, Args::from_slice(&[number]));
        terms.walk(term, |part| settled.extend(terms.is_invariant(part, of.into()).then_some(part)));
        let term = self.prover.terms.at_iteration(term, of.into(), number);
        let term = self.prover.simplify_over(context, term, &settled);
        (!self.is_too_large(term)).then_some(term)
    }

    /// The global or stack slot that an address is computed from, by offsets alone.
    pub(crate) fn object(&self, address: Value) -> Option<Value> {
        let mut bases = std::iter::successors(Some(address), |&value| match &self.function[value].op {
            Op::Address(address) => Some(address.base()),
            _ => None,
        });
        bases
            .by_ref()
            .take(MOST_OFFSETS)
            .find(|&value| matches!(self.function[value].op, Op::Global(_) | Op::Alloca { .. }))
    }
}
