//! Values used after their loop has ended: a recurrence at the last iteration, or else the value's name.

use super::{Place, Values, View};
use crate::ir::{Block, EdgeId, Function, LoopId, Value};
use crate::limits::Limit;
use crate::limits::fixed::analysis::MOST_EXITS_SEARCHED;
use crate::term::{Args, Term};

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

impl Values<'_> {
    /// The term of a value at a place where it is available.
    pub(crate) fn operand(&mut self, view: View, value: Value, site: Site) -> Option<Term> {
        let mut term = self.term(view, value)?;
        while let Some(of) = self.ended_loop(term, site) {
            let outer = self.owner(view, Some(self.cfg[of].header));
            match self
                .last_iteration(outer, of, site)
                .and_then(|last| self.at_iteration(outer, term, of, last))
                .filter(|&outside| outer != View::WHOLE || self.is_light(outside))
            {
                Some(outside) => term = outside,
                None => return self.name(outer, value),
            }
        }
        Some(term)
    }

    /// The variable for a value that has a term of its own. In the whole function's view it gets that term's ranges.
    pub(crate) fn name(&mut self, view: View, value: Value) -> Option<Term> {
        let (term, name) = (self.term(view, value)?, self.variable(view, value)?);
        if view == View::WHOLE && !self.function.attributes(value).restrict() {
            let terms = &mut self.prover.terms;
            terms.restrict(name, &terms.ranges(term), 0);
        }
        Some(name)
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
    fn last_iteration(&mut self, view: View, of: LoopId, site: Site) -> Option<Term> {
        let summary = self.summary(view, of)?;
        let leads_there =
            |edge| site.edge == Some(edge) || self.cfg.edge_dominates(self.function, edge, site.block);
        let taken = summary.exits.iter().take(MOST_EXITS_SEARCHED).find(|exit| leads_there(exit.edge));
        taken.and_then(|exit| exit.exact()).or(summary.exact)
    }

    /// `term` at an iteration of its innermost loop, unless that is too large.
    pub(crate) fn at_iteration(&mut self, view: View, term: Term, of: LoopId, number: Term) -> Option<Term> {
        let context = self.facts(view, Place::Entry(of));
        let (terms, mut settled) = (&self.prover.terms, Args::from_slice(&[number]));
        terms.walk(term, |part| settled.extend(terms.is_invariant(part, of.into()).then_some(part)));
        let term = self.prover.terms.at_iteration(term, of.into(), number);
        let term = self.prover.simplify_over(context, term, &settled);
        (!self.is_too_large(term)).then_some(term)
    }
}
