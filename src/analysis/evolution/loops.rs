//! Questions about a loop as a whole.

use super::{ScalarEvolution, Use};
use crate::analysis::report::{Conditional, LoopReport};
use crate::analysis::summary::Summary;
use crate::analysis::values::{Place, View};
use crate::expr::{Expr, Op};
use crate::ir::{Block, LoopId, Reached};
use crate::limits::fixed::analysis::MOST_TWOS;
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Width};
use crate::term::{Names, Term};
use std::rc::Rc;

impl<'f> ScalarEvolution<'f> {
    /// The headers of the natural loops, each before those inside it.
    pub fn loops(&self) -> impl Iterator<Item = Block> + use<'f> {
        let cfg = self.values.cfg;
        cfg.loops().map(|of| cfg[of].header)
    }

    /// See [`LoopReport::exact`].
    pub fn exact_count(&mut self, header: Block) -> Option<Expr> {
        let (of, summary) = self.counts(header)?;
        let (count, _) = self.count(of, &summary).filter(|(_, conds)| conds.is_empty())?;
        self.outright(count, &self.counted(of, &summary))
    }

    /// See [`LoopReport::predicated`].
    pub fn predicated_count(&mut self, header: Block) -> Option<Conditional> {
        let (of, summary) = self.counts(header)?;
        let (count, conds) = self.count(of, &summary)?;
        let at = self.counted(of, &summary);
        self.on_share(|this| this.conditional(count, &conds, &at)).filter(|it| !it.assumptions.is_empty())
    }

    /// See [`LoopReport::symbolic_max`].
    pub fn symbolic_max(&mut self, header: Block) -> Option<Expr> {
        let (cfg, (of, summary)) = (self.values.cfg, self.summary(header)?);
        // Any number bounds a run that takes no backedge.
        let repeated = match cfg[of].backedges[..] {
            [only] => Reached::Edge(only),
            _ => Reached::End(cfg.latch_dominator(of)),
        };
        let exact = self.count(of, &summary).filter(|(_, conds)| conds.is_empty()).map(|(count, _)| count);
        let symbolic = exact
            .or_else(|| Some(self.best(of, summary.symbolic_max?)))
            .and_then(|max| self.outright(max, &self.before(of, repeated)));
        symbolic.or_else(|| {
            summary.constant_max.clone().map(|max| Expr::constant(Width::usual(max.bit_len().max(32)), max))
        })
    }

    /// See [`LoopReport::constant_max`].
    pub fn constant_max(&mut self, header: Block) -> Option<Int> {
        self.summary(header)?.1.constant_max.clone()
    }

    /// Whether its counts or its maxima have used up their share of work.
    pub(crate) fn is_cut_short(&mut self, header: Block) -> bool {
        self.summary(header).is_none_or(|(_, summary)| summary.is_cut_short)
    }

    /// All that is known of a loop. That costs several times as much as its count.
    pub fn of_loop(&mut self, header: Block) -> Option<LoopReport> {
        let mut report = self.counts_of(header)?;
        self.complete(&mut report);
        Some(report)
    }

    /// The part of a loop's report that counting it has found anyway.
    pub(in crate::analysis) fn counts_of(&mut self, header: Block) -> Option<LoopReport> {
        let (cfg, (of, summary)) = (self.values.cfg, self.summary(header)?);
        Some(LoopReport {
            header,
            parent: cfg[of].parent.map(|parent| cfg[parent].header),
            handle: self.exporter.names.of_loop(of.into()),
            exact: self.exact_count(header),
            predicated: self.predicated_count(header),
            symbolic_max: self.symbolic_max(header),
            constant_max: summary.constant_max.clone(),
            trip_multiple: Int::ONE,
            exits: summary.exits.iter().map(|exit| self.exit_count(of, exit)).collect(),
            causes: Vec::new(),
        })
    }

    /// Adds the rest.
    pub(in crate::analysis) fn complete(&mut self, report: &mut LoopReport) {
        let Some((of, summary)) = self.summary(report.header) else { return };
        let entry = self.values.facts(View::WHOLE, Place::Entry(of));
        report.trip_multiple =
            summary.exact.map_or(Int::ONE, |count| self.on_share(|this| this.multiple(entry, count)));
        for (index, own) in report.exits.iter_mut().enumerate() {
            self.on_share(|this| this.predicate_exit(of, &summary.exits[index], own));
            own.taken = self.on_share(|this| this.is_taken(of, &summary, index));
        }
        if report.exact.is_none() && report.predicated.is_none() {
            report.causes = self.causes(of, &summary, &report.exits);
        }
    }

    fn loop_headed_by(&self, header: Block) -> Option<LoopId> {
        self.values.function.owns_block(header).then(|| self.values.cfg.loop_headed_by(header))?
    }

    pub(in crate::analysis) fn summary(&mut self, header: Block) -> Option<(LoopId, Rc<Summary>)> {
        let of = self.loop_headed_by(header)?;
        Some((of, self.values.summary(View::WHOLE, of)?))
    }

    /// The same for a loop that may have a count, whose maxima are not to be read.
    pub(in crate::analysis) fn counts(&mut self, header: Block) -> Option<(LoopId, Rc<Summary>)> {
        let of = self.loop_headed_by(header)?;
        Some((of, self.values.counts(of)?))
    }

    /// The best form of the count, and what it assumes.
    fn count(&mut self, of: LoopId, summary: &Summary) -> Option<(Term, Vec<Cond>)> {
        let (count, conds) = summary.count()?;
        Some((self.best(of, count), self.unproved(of, conds)))
    }

    /// A count says nothing of a run until that takes an exit or a backedge.
    pub(in crate::analysis) fn counted(&self, of: LoopId, summary: &Summary) -> Use {
        let cfg = self.values.cfg;
        let ways_on = summary.live_exits().map(|exit| exit.edge).chain(cfg[of].backedges.iter().copied());
        let passed = cfg.common_dominator(ways_on.map(|edge| edge.from));
        self.before(of, Reached::End(passed.unwrap_or(cfg[of].header)))
    }

    /// A divisor of the count plus one.
    fn multiple(&mut self, entry: Context, count: Term) -> Int {
        let prover = &mut self.values.prover;
        if let Some(number) = prover.terms.value(count) {
            return number + 1;
        }
        // A trip count that wraps to zero is 2^w, which the same powers of two divide.
        let (width, trips) = (prover.terms.width(count), prover.terms.offset(count, 1));
        let mut twos = prover.terms.zeros(trips).min(MOST_TWOS);
        while twos < MOST_TWOS.min(width.bits()) {
            let low = prover.terms.cast(Unsigned, trips, Width::of(twos + 1));
            if !prover.proves(entry, &Cond::Zero(Poly::read(&prover.terms, Unsigned, low))) {
                break;
            }
            twos += 1;
        }
        let unwrapped = Poly::unwrapped(&prover.terms, Unsigned, trips);
        let factor = unwrapped.content().common_divisor(&unwrapped.constant);
        let odd = factor.clone() >> factor.trailing_zeros().unwrap_or(0);
        let is_exact = Cond::equal(&unwrapped, &Poly::read(&prover.terms, Unsigned, count).offset(1));
        let has_odd = odd > Int::ONE
            && matches!(prover.terms.op(trips), Some(Op::Mul | Op::Add))
            && prover.proves(entry, &is_exact);
        (if has_odd { odd } else { Int::ONE }) << twos
    }
}
