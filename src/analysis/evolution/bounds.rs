//! Conditions on entry to a loop that settle a test anywhere inside it, from the counts of the loops between.

use super::ScalarEvolution;
use crate::analysis::summary::{Count, Exit};
use crate::analysis::values::View;
use crate::expr::Op;
use crate::ir::{Block, EdgeId, LoopId};
use crate::limits::fixed::analysis::MOST_RIVALS;
use crate::logic::{Atom, Cond, Context, Poly, Prover};
use crate::num::Sign::Unsigned;
use crate::num::Width;
use crate::term::{Args, Term};

/// The facts at a place, with a last iteration for each loop around it.
pub(in crate::analysis) struct Bounded {
    pub context: Context,
    /// What those take for granted. It is known before `outermost`.
    pub assumed: Vec<Cond>,
    /// Whether each of the loops has one.
    pub is_complete: bool,
    outermost: LoopId,
}

/// A number that the iteration never passes, if the conditions hold on entry.
struct Limit {
    count: Term,
    conds: Vec<Cond>,
    /// The place comes after the tests that end the loop in that iteration.
    stops_short: bool,
}

impl Bounded {
    /// Conditions before the outermost loop that make `cond` hold here, if what is assumed holds too.
    pub(in crate::analysis) fn settle(&self, prover: &mut Prover, cond: &Cond) -> Option<Vec<Cond>> {
        let conds = prover.sufficient(self.context, cond, self.outermost.into())?;
        // They matter only in runs that come here, so the facts here may simplify them.
        Some(prover.minimise(self.context, conds))
    }
}

impl ScalarEvolution<'_> {
    /// Bounds the loops around `block`, up to `outermost`, by their ordinary exits other than `ignored`. The facts of
    /// `context` hold somewhere in the block.
    pub(in crate::analysis) fn bounded(
        &mut self,
        context: Context,
        block: Block,
        outermost: LoopId,
        ignored: Option<EdgeId>,
    ) -> Bounded {
        let mut bounded = Bounded { context, assumed: Vec::new(), is_complete: true, outermost };
        let around: Vec<LoopId> =
            self.values.cfg.loops_around(block).take_while(|&of| of >= outermost).collect();
        for of in around.into_iter().rev() {
            let (limit, prover) = (self.limit(of, block, ignored), &mut self.values.prover);
            let usable = limit.and_then(|limit| {
                let conds =
                    prover.sufficient(bounded.context, &Cond::All(limit.conds.clone()), outermost.into())?;
                Some((limit, conds))
            });
            let Some((limit, conds)) = usable else {
                bounded.is_complete = false;
                bounded.context =
                    prover.facts.assume_count(bounded.context, of.into(), Poly::atom(Atom::Count(of.into())));
                continue;
            };
            let count = Poly::read(&prover.terms, Unsigned, limit.count);
            let within = Cond::at_most(&Poly::iteration(of.into()).offset(limit.stops_short), &count);
            let context = prover.facts.add_all(bounded.context, limit.conds.iter().chain([&within]));
            bounded.context = prover.facts.assume_count(context, of.into(), count);
            bounded.assumed.extend(conds);
        }
        bounded
    }

    fn limit(&mut self, of: LoopId, block: Block, ignored: Option<EdgeId>) -> Option<Limit> {
        let (function, cfg, summary) =
            (self.values.function, self.values.cfg, self.values.summary(View::WHOLE, of)?);
        let is_ordinary = |exit: &&Exit| Some(exit.edge) != ignored && !function.is_check(exit.edge);
        let is_passed = |exit: &Exit| {
            let from = exit.edge.from;
            from != block && cfg.loop_of(from) == Some(of) && cfg.dominates(from, block)
        };
        let counted = summary.live_exits().filter_map(|exit| match &exit.count {
            Some((Count::At(count), conds)) => Some((exit, *count, conds)),
            _ => None,
        });
        let (mut ends, others): (Vec<_>, Vec<_>) = counted.partition(|end| is_ordinary(&end.0));
        // The assumptions of the loop's own count are ones that a client makes anyway.
        if summary.predicated.is_none() && ends.iter().any(|end| end.2.is_empty()) {
            ends.retain(|end| end.2.is_empty());
        }
        ends.truncate(MOST_RIVALS);
        let terms = &mut self.values.prover.terms;
        let Some(width) = ends.iter().map(|end| terms.width(end.1)).max() else {
            let constant = || {
                let most = summary.constant_max.clone()?;
                Some(terms.constant(Width::new(most.bit_len().max(1))?, most))
            };
            let count = others.is_empty().then(|| summary.symbolic_max.or_else(constant))??;
            return Some(Limit { count, conds: Vec::new(), stops_short: false });
        };
        let counts: Args = ends.iter().map(|end| terms.cast(Unsigned, end.1, width)).collect();
        let count = terms.apply(Op::UMinSeq, width, &counts);
        Some(Limit {
            count: self.best(of, count),
            conds: ends.iter().flat_map(|end| end.2.iter().cloned()).collect(),
            stops_short: ends.iter().all(|end| is_passed(end.0)),
        })
    }
}
