//! Questions about one exit: its count, and whether it can be taken.

use super::ScalarEvolution;
use crate::analysis::facts::{Test, proves_by_edges, with_last_tests};
use crate::analysis::report::{ExitReport, Taken};
use crate::analysis::summary::{Count, Exit, Summary};
use crate::analysis::values::{Place, Site, Values, View};
use crate::ir::{Block, LoopId, Reached};
use crate::limits::fixed::analysis::{MOST_BOUNDED_LEVELS, MOST_GUARDED_EXITS, MOST_RIVALS};
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::Unsigned;

impl ScalarEvolution<'_> {
    /// Whether a run can leave the loop from one block for another. There is no answer if no edge does that.
    pub fn taken(&mut self, header: Block, from: Block, to: Block) -> Option<Taken> {
        let (function, cfg, (of, summary)) = (self.values.function, self.values.cfg, self.summary(header)?);
        let rank = function.owns_block(from).then(|| cfg.rank(from))?;
        let first = summary.exits.partition_point(|exit| cfg.rank(exit.edge.from) < rank);
        let own = summary.exits[first..].iter().zip(first..).take_while(|(exit, _)| exit.edge.from == from);
        // Several cases of a switch may lead to one block.
        let each = own.filter(|(exit, _)| function.edge(exit.edge).target == to);
        each.map(|(_, index)| self.on_share(|this| this.is_taken(of, &summary, index))).reduce(|a, b| match (
            a, b,
        ) {
            (Taken::Never, other) | (other, Taken::Never) => other,
            (Taken::NeverIf(a), Taken::NeverIf(b)) => Taken::NeverIf([a, b].concat()),
            _ => Taken::Unknown,
        })
    }

    pub(super) fn exit_count(&mut self, of: LoopId, exit: &Exit) -> ExitReport {
        let (from, to) = (exit.edge.from, self.values.function.edge(exit.edge).target);
        let exact = exit
            .exact()
            .map(|count| self.best(of, count))
            .and_then(|count| self.outright(count, &self.before(of, Reached::End(from))));
        ExitReport {
            from,
            to,
            exact,
            predicated: None,
            taken: if exit.is_dead { Taken::Never } else { Taken::Unknown },
        }
    }

    pub(super) fn predicate_exit(&mut self, of: LoopId, exit: &Exit, report: &mut ExitReport) {
        let (Some((Count::At(count), conds)), None, false) = (&exit.count, &report.exact, exit.is_dead)
        else {
            return;
        };
        let (entry, tested) =
            (self.values.facts(View::WHOLE, Place::Entry(of)), self.before(of, Reached::End(report.from)));
        let conds = self.values.prover.checkable(entry, conds.clone()).map(|conds| self.unproved(of, conds));
        let count = self.best(of, *count);
        match conds.and_then(|conds| self.conditional(count, &conds, &tested)) {
            Some(found) if found.assumptions.is_empty() => report.exact = Some(found.expr),
            found => report.predicated = found,
        }
    }

    pub(super) fn is_taken(&mut self, of: LoopId, summary: &Summary, index: usize) -> Taken {
        let (exit, entry) = (&summary.exits[index], self.values.facts(View::WHOLE, Place::Entry(of)));
        let conds = if exit.is_dead { Some(Vec::new()) } else { self.never_taken_if(of, summary, index) };
        let conds = conds
            .or_else(|| self.never_reached_if(of, summary, exit))
            .and_then(|conds| self.values.prover.checkable(entry, conds))
            .map(|conds| self.unproved(of, conds));
        let is_open = conds.as_ref().is_none_or(|conds| !conds.is_empty());
        let conds = if is_open && self.z3_rules_out(exit) { Some(Vec::new()) } else { conds };
        match conds
            .and_then(|conds| self.assumptions_with(&[], &conds, &self.before(of, Reached::Edge(exit.edge))))
        {
            Some(none) if none.is_empty() => Taken::Never,
            Some(assumptions) => Taken::NeverIf(assumptions),
            None => Taken::Unknown,
        }
    }

    fn z3_rules_out(&mut self, exit: &Exit) -> bool {
        let leaving = (self.uses_z3 && !exit.is_far).then(|| leaving(&mut self.values, exit)).flatten();
        leaving.is_some_and(|(context, leave)| {
            self.values.prover.with_z3(|prover| prover.excludes(context, &leave.when(true)))
        })
    }

    /// Conditions on entry under which the exit is not taken.
    fn never_taken_if(&mut self, of: LoopId, summary: &Summary, index: usize) -> Option<Vec<Cond>> {
        let (values, exit) = (&mut self.values, &summary.exits[index]);
        let (terms, from) = (&values.prover.terms, exit.edge.from);
        if let Some((Count::Unless(stays), assumed)) = &exit.count {
            return Some([&assumed[..], &[Cond::of_test(terms, *stays, true)]].concat());
        }
        if exit.is_far || summary.exits.len() <= MOST_RIVALS && summary.live_exits().count() == 1 {
            return None;
        }
        // Another exit comes first. Of two in the same iteration, the one that is tested first is taken.
        let rivals = exit.exact().map(|own| {
            let rivals = summary.exits.iter().take(MOST_RIVALS).filter(|rival| rival.edge != exit.edge);
            let comes_first = |rival: &Exit| {
                let is_earlier = rival.edge.from != from && values.cfg.dominates(rival.edge.from, from);
                let [theirs, ours] = [rival.exact()?, own].map(|count| Poly::read(terms, Unsigned, count));
                Some(Cond::below(&theirs, &ours.offset(is_earlier)))
            };
            rivals.filter_map(comes_first).collect::<Vec<_>>()
        });
        let by_counts = match rivals {
            Some(none) if none.is_empty() => return None,
            rivals => rivals.map(|mut all| if all.len() == 1 { all.remove(0) } else { Cond::Any(all) }),
        };
        let entry = values.facts(View::WHOLE, Place::Entry(of));
        if by_counts
            .as_ref()
            .is_some_and(|cond| values.prover.proves(entry, cond) || proves_by_edges(values, entry, cond))
        {
            return Some(Vec::new());
        }
        let (context, leave) = leaving(values, exit)?;
        if values.prover.excludes(context, &leave.when(true)) {
            return Some(Vec::new());
        }
        let by_ends = || values.prover.before_loops(context, &leave.cond().negated(), Some(of.into()));
        by_counts.map(|cond| vec![cond]).or_else(by_ends)
    }

    /// The same for a test that is no line, or in a loop that has no exact count: by the bounds on what it reads.
    fn never_reached_if(&mut self, of: LoopId, summary: &Summary, exit: &Exit) -> Option<Vec<Cond>> {
        if exit.is_far || summary.exits.len() > MOST_GUARDED_EXITS || summary.live_exits().count() == 1 {
            return None;
        }
        let cfg = self.values.cfg;
        if cfg.loops_around(exit.edge.from).nth(MOST_BOUNDED_LEVELS).is_some_and(|outer| outer >= of) {
            return None;
        }
        // An exit that has a count is how the loop is meant to end, unless another has one too.
        if exit.count.is_some() && summary.live_exits().filter(|other| other.count.is_some()).count() == 1 {
            return None;
        }
        let (context, leave) = leaving(&mut self.values, exit)?;
        let bounded = self.bounded(context, exit.edge.from, of, Some(exit.edge));
        Some([bounded.settle(&mut self.values.prover, &leave.cond().negated())?, bounded.assumed].concat())
    }
}

/// The facts at an exit's test, and the test that holds if it is taken.
fn leaving(values: &mut Values<'_>, exit: &Exit) -> Option<(Context, Test)> {
    let leave = Test::of_edge(values, View::WHOLE, exit.edge, Site::at(exit.edge.from))?;
    let context = values.facts(View::WHOLE, Place::End(exit.edge.from));
    Some((with_last_tests(values, context, exit.edge.from, leave.sources()), leave))
}
