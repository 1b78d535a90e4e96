//! What is reported of a loop and of its exits.

use super::{Cause, Conditional, Reporter, Use};
use crate::analysis::count::{Count, Exit, Summary};
use crate::analysis::evolution::{Scope, Site};
use crate::analysis::poison::Reached;
use crate::expr::{Assumption, Expr, Loop, Op};
use crate::ir::{Block, LoopId};
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Width};
use crate::term::{Names, Term};

/// An exit's count is compared with at most this many others.
const MOST_RIVALS: usize = 8;
/// The trip multiple is sought up to 2 to this power.
const MOST_TWOS: u32 = 32;

/// One natural loop. A count is the number of backedges taken from entering the loop to leaving it, read as unsigned,
/// in values that are known on entry. No run takes more than a count or a maximum, even if it never leaves.
#[derive(Clone, Debug)]
pub struct LoopReport {
    header: Block,
    parent: Option<Block>,
    handle: Loop,
    exact: Option<Expr>,
    predicated: Option<Conditional>,
    symbolic_max: Option<Expr>,
    constant_max: Option<Int>,
    trip_multiple: Int,
    exits: Vec<ExitReport>,
    causes: Vec<Cause>,
}

/// An edge out of a loop.
#[derive(Clone, Debug)]
pub struct ExitReport {
    from: Block,
    to: Block,
    exact: Option<Expr>,
    predicated: Option<Conditional>,
    taken: Taken,
}

/// Whether an exit, such as a failed bounds check, can be taken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Taken {
    /// In no run.
    Never,
    /// In no run where these hold on entering the loop.
    NeverIf(Vec<Assumption>),
    /// It may be.
    Unknown,
}

impl LoopReport {
    /// The block that every iteration starts in.
    pub fn header(&self) -> Block {
        self.header
    }

    /// The header of the loop around it.
    pub fn parent(&self) -> Option<Block> {
        self.parent
    }

    /// The loop as recurrences name it.
    pub fn handle(&self) -> &Loop {
        &self.handle
    }

    /// The count.
    pub fn exact(&self) -> Option<&Expr> {
        self.exact.as_ref()
    }

    /// The count under assumptions, if there is no exact one.
    pub fn predicated(&self) -> Option<&Conditional> {
        self.predicated.as_ref()
    }

    /// A bound on the count.
    pub fn symbolic_max(&self) -> Option<&Expr> {
        self.symbolic_max.as_ref()
    }

    /// A bound on the count for all inputs.
    pub fn constant_max(&self) -> Option<&Int> {
        self.constant_max.as_ref()
    }

    /// A divisor of the count plus one; 1 if nothing better is known.
    pub fn trip_multiple(&self) -> &Int {
        &self.trip_multiple
    }

    /// The edges that leave it, dominating ones first. A call that unwinds or never returns is no edge.
    pub fn exits(&self) -> &[ExitReport] {
        &self.exits
    }

    /// Why there is no count, not even under assumptions.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }
}

impl ExitReport {
    /// The block inside the loop.
    pub fn from(&self) -> Block {
        self.from
    }

    /// The block outside.
    pub fn to(&self) -> Block {
        self.to
    }

    /// The count of a run that leaves here. No run that reaches this test takes more backedges.
    pub fn exact(&self) -> Option<&Expr> {
        self.exact.as_ref()
    }

    /// The same under assumptions, if there is no exact one.
    pub fn predicated(&self) -> Option<&Conditional> {
        self.predicated.as_ref()
    }

    /// Whether it can be taken.
    pub fn taken(&self) -> &Taken {
        &self.taken
    }
}

impl Reporter<'_> {
    pub(super) fn counts(&mut self, of: LoopId) -> LoopReport {
        let (function, cfg) = (self.evolution.function, self.evolution.cfg);
        let summary = self.evolution.summary(Scope::WHOLE, of).unwrap_or_default();
        let exits = summary.exits.iter().map(|exit| ExitReport {
            from: exit.edge.from,
            to: function.edge(exit.edge).target,
            exact: exit
                .exact()
                .and_then(|count| self.outright(count, &self.before(of, Reached::End(exit.edge.from)))),
            predicated: None,
            taken: if exit.is_dead { Taken::Never } else { Taken::Unknown },
        });
        let exits = exits.collect();
        let counted = self.counted(of, &summary);
        let exact = summary.exact.and_then(|count| self.outright(count, &counted));
        let predicated = summary.exact.map(|count| (count, Vec::new())).or(summary.predicated.clone());
        let predicated = predicated.filter(|_| exact.is_none());
        // Any number bounds a run that takes no backedge.
        let repeated = match cfg[of].backedges[..] {
            [only] => Reached::Edge(only),
            _ => Reached::End(self.evolution.last_common_block(of)),
        };
        let repeated = self.before(of, repeated);
        let constant = summary
            .constant_max
            .as_ref()
            .map(|max| Expr::constant(Width::usual(max.bit_len().max(32)), max.clone()));
        LoopReport {
            header: cfg[of].header,
            parent: cfg[of].parent.map(|parent| cfg[parent].header),
            handle: self.exporter.names.of_loop(of.into()),
            exact,
            predicated: predicated.and_then(|(count, conds)| self.conditional(count, &conds, &counted)),
            symbolic_max: summary.symbolic_max.and_then(|max| self.outright(max, &repeated)).or(constant),
            constant_max: summary.constant_max.clone(),
            trip_multiple: Int::ONE,
            exits,
            causes: Vec::new(),
        }
    }

    /// A count says nothing of a run until that takes an exit or a backedge.
    pub(super) fn counted(&self, of: LoopId, summary: &Summary) -> Use {
        let (cfg, live) = (self.evolution.cfg, summary.exits.iter().filter(|exit| !exit.is_dead));
        let ways_on = live.map(|exit| exit.edge).chain(cfg[of].backedges.iter().copied());
        let passed = cfg.common_dominator(ways_on.map(|edge| edge.from));
        self.before(of, Reached::End(passed.unwrap_or(cfg[of].header)))
    }

    pub(super) fn details(&mut self, of: LoopId, report: &mut LoopReport) {
        let summary = self.evolution.summary(Scope::WHOLE, of).unwrap_or_default();
        let entry = self.evolution.entry_context(Scope::WHOLE, of);
        if let Some(count) = summary.exact {
            report.trip_multiple = self.trip_multiple(entry, count);
        }
        for (index, (exit, own)) in
            summary.exits.iter().zip(&mut report.exits).enumerate().filter(|entry| !entry.1.0.is_dead)
        {
            if let Some((count, solved)) = exit
                .count
                .as_ref()
                .and_then(|solved| Some((solved.count.term()?, solved)))
                .filter(|_| own.exact.is_none())
                && let Some(conds) = self.evolution.presentable(entry, solved.assumptions.clone())
            {
                let tested = self.before(of, Reached::End(exit.edge.from));
                own.exact = conds.is_empty().then(|| self.outright(count, &tested)).flatten();
                own.predicated =
                    own.exact.is_none().then(|| self.conditional(count, &conds, &tested)).flatten();
            }
            let conds = self.never_taken_if(of, &summary, index, exit);
            let conds = conds.and_then(|conds| self.evolution.presentable(entry, conds));
            let taken = self.before(of, Reached::Edge(exit.edge));
            own.taken = match conds.and_then(|conds| self.assumptions_with(&[], &conds, &taken)) {
                Some(none) if none.is_empty() => Taken::Never,
                Some(assumptions) => Taken::NeverIf(assumptions),
                None => Taken::Unknown,
            };
        }
        if report.exact.is_none() && report.predicated.is_none() {
            let is_open = |entry: &(&Exit, &ExitReport)| !matches!(entry.1.taken, Taken::Never);
            let open: Vec<&Exit> =
                summary.exits.iter().zip(&report.exits).filter(is_open).map(|entry| entry.0).collect();
            report.causes = self.causes(of, &open);
        }
    }

    /// Conditions on entry under which the exit is not taken.
    fn never_taken_if(
        &mut self,
        of: LoopId,
        summary: &Summary,
        index: usize,
        exit: &Exit,
    ) -> Option<Vec<Cond>> {
        let evolution = &mut self.evolution;
        let terms = &evolution.prover.terms;
        if let Some(Count::Unless(stays)) = exit.count.as_ref().map(|solved| solved.count) {
            return Some(
                [exit.count.as_ref()?.assumptions.clone(), vec![Cond::of_test(terms, stays, true)]].concat(),
            );
        }
        if summary.exits.iter().take(MOST_RIVALS).filter(|exit| !exit.is_dead).count() == 1
            && summary.exits.len() <= MOST_RIVALS
        {
            return None;
        }
        // Another exit comes first. Of two in the same iteration, the one that is tested first is taken.
        let first = exit.exact().map(|own| {
            let rivals = summary.exits.iter().enumerate().take(MOST_RIVALS).filter(|rival| rival.0 != index);
            let rivals = rivals.filter_map(|(_, rival)| {
                Some((
                    rival.edge.from != exit.edge.from
                        && evolution.cfg.dominates(rival.edge.from, exit.edge.from),
                    rival.exact()?,
                ))
            });
            let own = Poly::read(terms, Unsigned, own);
            rivals
                .map(|(is_earlier, count)| {
                    Cond::below(&Poly::read(terms, Unsigned, count), &own.clone().offset(is_earlier))
                })
                .collect::<Vec<_>>()
        });
        if first.as_ref().is_some_and(Vec::is_empty) {
            return None;
        }
        let by_counts =
            first.map(|mut rivals| if rivals.len() == 1 { rivals.remove(0) } else { Cond::Any(rivals) });
        let (from, entry) = (exit.edge.from, evolution.entry_context(Scope::WHOLE, of));
        if by_counts.as_ref().is_some_and(|cond| {
            evolution.prover.proves(entry, cond) || evolution.proves_by_edges(entry, cond)
        }) {
            return Some(Vec::new());
        }
        let (leave, context) = (
            evolution.edge_test(Scope::WHOLE, exit.edge, Site::at(from))?,
            evolution.context_after(Scope::WHOLE, from),
        );
        if evolution.prover.excludes(context, &leave.when(true)) {
            return Some(Vec::new());
        }
        by_counts
            .map(|cond| vec![cond])
            .or_else(|| evolution.prover.before_loops(context, &leave.cond().negated(), Some(of.into())))
    }

    fn trip_multiple(&mut self, entry: Context, count: Term) -> Int {
        let prover = &mut self.evolution.prover;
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
        let ideal = Poly::unwrapped(&prover.terms, Unsigned, trips);
        let factor = ideal.content().gcd(&ideal.constant);
        let odd = factor.clone() >> factor.trailing_zeros().unwrap_or(0);
        let is_exact = Cond::equal(&ideal, &Poly::read(&prover.terms, Unsigned, count).offset(1));
        let has_odd = odd > Int::ONE
            && matches!(prover.terms.op(trips), Some(Op::Mul | Op::Add))
            && prover.proves(entry, &is_exact);
        (if has_odd { odd } else { Int::ONE }) << twos
    }
}
