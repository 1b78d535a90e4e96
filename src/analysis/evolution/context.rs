//! The facts at each place: the conditions of the edges that dominate it, assumptions, and what is proved of its loops.
//!
//! What held inside a loop is dropped on leaving it, except for the condition that ended it.

use super::{Evolution, MOST_NESTED_DEMANDS, Parameters, Scope, Site};
use crate::ir::{Block, EdgeId, Flags, LoopId, Op, Terminator, Value};
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign::Unsigned;

impl Evolution<'_> {
    /// At the start of a reachable block.
    pub(crate) fn context(&mut self, scope: Scope, block: Block) -> Context {
        let mut place = (self.owner(scope, Some(block)), block);
        if let Some(&known) = self[place.0].contexts.get(&(block, false)) {
            return known;
        }
        if self.demands >= MOST_NESTED_DEMANDS {
            return Context::default();
        }
        let mut path = vec![place];
        while let Some(above) = self.above(place.1) {
            place = (self.owner(place.0, Some(above)), above);
            if self[place.0].contexts.contains_key(&(above, false)) {
                break;
            }
            path.push(place);
        }
        self.demands += 1;
        let mut context = Context::default();
        for (scope, block) in path.into_iter().rev() {
            context = match self.cfg.loop_headed_by(block) {
                Some(of) => self.header_context(scope, of),
                None => self.arrival(scope, block),
            };
            self[scope].contexts.insert((block, false), context);
        }
        self.demands -= 1;
        context
    }

    /// The nearest dominator that is in no loop that has ended, or else the header of the outermost such loop.
    pub(crate) fn above(&self, block: Block) -> Option<Block> {
        let dominator = self.cfg.dominator(block)?;
        Some(self.outermost_left(dominator, block).map_or(dominator, |ended| self.cfg[ended].header))
    }

    /// The outermost loop that holds `from` but not `to`.
    pub(super) fn outermost_left(&self, from: Block, to: Block) -> Option<LoopId> {
        let around = std::iter::successors(self.cfg.loop_of(from), |&id| self.cfg[id].parent);
        around.take_while(|&id| !self.cfg.contains(id, to)).last()
    }

    /// On coming to a block by any edge but a backedge.
    fn arrival(&mut self, scope: Scope, block: Block) -> Context {
        let Some(above) = self.above(block) else { return Context::default() };
        let ended = self.cfg.loop_of(above).filter(|&id| !self.cfg.contains(id, block));
        let context = match ended {
            Some(ended) => self.entry_context(scope, ended),
            None => self.context_after(scope, above),
        };
        match self.cfg.sole_entry(block) {
            Some(edge) if ended.is_none_or(|ended| self.says_more_than_count(scope, ended, edge)) => {
                let site = if ended.is_some() { Site::on(self.function, edge) } else { Site::at(edge.from) };
                self.edge_test(scope, edge, site).map_or(context, |test| self.with(context, test.when(true)))
            }
            Some(edge)
                if scope == Scope::WHOLE && ended.is_some_and(|ended| self.hands_over(ended, edge)) =>
            {
                self.last_comparison(edge).map_or(context, |cond| self.with(context, cond))
            }
            _ => context,
        }
    }

    /// What a branch out of a loop says of the terms that its comparison's operands have after the loop.
    fn last_comparison(&mut self, edge: EdgeId) -> Option<Cond> {
        let function = self.function;
        let Terminator::Branch { condition, .. } = function[edge.from].terminator else { return None };
        let Op::Compare(predicate, sides) = function[condition].op else { return None };
        let [left, right] = sides.map(|side| self.operand(Scope::WHOLE, side, Site::on(function, edge)));
        let test = self.prover.terms.compare(predicate, left?, right?);
        Some(Cond::of_test(&self.prover.terms, test, edge.index == 0))
    }

    /// A counted exit's condition follows from the values on exit. An outer loop's views are worked out often, and seldom
    /// gain from an inner loop's last test.
    fn says_more_than_count(&mut self, scope: Scope, ended: LoopId, edge: EdgeId) -> bool {
        self.owner(scope, Some(self.cfg[ended].header)) == Scope::WHOLE
            && self.summary(Scope::WHOLE, ended).is_some_and(|summary| {
                summary.exact.is_none() || summary.exits.first().is_some_and(|exit| exit.edge != edge)
            })
    }

    /// Whether an exit leads straight to a loop that starts where this one stopped. That start is far more easily
    /// bounded by the last test than by its own term.
    fn hands_over(&self, ended: LoopId, edge: EdgeId) -> bool {
        let (function, after) = (self.function, self.function.edge(edge).target);
        let is_result = |&value: &Value| {
            function[value].block.is_some_and(|home| home == after || self.cfg.contains(ended, home))
        };
        function.successors(after).any(|(onward, next)| {
            self.cfg.loop_headed_by(next).is_some_and(|of| !self.cfg.contains(of, after))
                && function.edge(onward).arguments.iter().any(is_result)
        })
    }

    fn with(&mut self, context: Context, cond: Cond) -> Context {
        let terms = &self.prover.terms;
        let open = cond.conjuncts().into_iter().filter(|part| part.by_ranges(terms) != Some(true));
        let parts = open.map(|part| part.tightened(terms)).collect();
        self.prover.facts.add(context, Cond::All(parts))
    }

    /// On entering a loop, so it says nothing of the loop itself.
    pub(crate) fn entry_context(&mut self, scope: Scope, of: LoopId) -> Context {
        let header = self.cfg[of].header;
        let mut scope = self.owner(scope, Some(header));
        if self[scope].of == Some(of) {
            scope = self[scope].parent;
        }
        self[scope].entries.get(&of).copied().unwrap_or_else(|| {
            let context = self.arrival(scope, header);
            self[scope].entries.insert(of, context);
            context
        })
    }

    fn header_context(&mut self, scope: Scope, of: LoopId) -> Context {
        let entry = self.entry_context(scope, of);
        match self[scope].parameters {
            Parameters::After(before) | Parameters::Given(_, Some(before)) if self[scope].of == Some(of) => {
                self.latch_context(before, of)
            }
            _ if scope != Scope::WHOLE => entry,
            _ => self
                .summary(scope, of)
                .map_or(entry, |summary| self.prover.facts.add_all(entry, &summary.lemmas)),
        }
    }

    /// At a block's terminator.
    pub(crate) fn context_after(&mut self, scope: Scope, block: Block) -> Context {
        let (function, scope, site) = (self.function, self.owner(scope, Some(block)), Site::at(block));
        if let Some(&known) = self[scope].contexts.get(&(block, true)) {
            return known;
        }
        let mut context = self.context(scope, block);
        for &value in &function[block].instructions {
            let fact = match function[value].op {
                Op::Assume(test) | Op::Guard(test) => {
                    self.test(scope, test, site).map(|test| test.when(true))
                }
                Op::Binary(op, [_, divisor])
                    if op.is_division() && !function[value].flags.has(Flags::TOTAL) =>
                {
                    let divisor = self.operand(scope, divisor, site);
                    divisor.map(|divisor| Cond::positive(&Poly::read(&self.prover.terms, Unsigned, divisor)))
                }
                _ => None,
            };
            context = fact.map_or(context, |fact| self.with(context, fact));
        }
        self[scope].contexts.insert((block, true), context);
        context
    }

    /// The last block that every iteration passes before it takes a backedge.
    pub(crate) fn last_common_block(&self, of: LoopId) -> Block {
        self.cfg
            .common_dominator(self.cfg[of].backedges.iter().map(|edge| edge.from))
            .unwrap_or(self.cfg[of].header)
    }

    /// On taking any backedge. It holds the negation of every exit's test that each iteration passes.
    pub(crate) fn latch_context(&mut self, scope: Scope, of: LoopId) -> Context {
        if let Some(&known) = self[scope].latches.get(&of) {
            return known;
        }
        let (function, cfg, last) = (self.function, self.cfg, self.last_common_block(of));
        let inner =
            std::iter::successors(cfg.loop_of(last), |&id| cfg[id].parent).take_while(|&id| id != of).last();
        let mut context = match inner {
            Some(inner) => self.entry_context(scope, inner),
            None => self.context_after(scope, last),
        };
        if inner.is_none() {
            for (edge, _) in function.successors(last).filter(|&(_, target)| !cfg.contains(of, target)) {
                context = self
                    .edge_test(scope, edge, Site::at(last))
                    .map_or(context, |test| self.with(context, test.when(false)));
            }
        }
        self[scope].latches.insert(of, context);
        context
    }
}
