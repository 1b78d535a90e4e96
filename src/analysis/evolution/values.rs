//! Questions about one value. Each answer holds whenever the value is not poison.

use super::{ScalarEvolution, Use};
use crate::analysis::report::{Conditional, ValueReport};
use crate::analysis::values::{Place, View};
use crate::expr::{Expr, WrapFlags};
use crate::ir::{Block, LoopId, Op, Premise, Reached, Value};
use crate::limits::fixed::analysis::LARGEST_SATURATED_EXIT_VALUE;
use crate::logic::{Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Ranges, Sign};
use crate::term::{Head, Leaf, Term, Terms};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// What is worked out once, however many values ask for it.
#[derive(Default)]
pub(super) struct Shared {
    flags: FxHashMap<(Term, bool, bool), WrapFlags>,
    on_exit: FxHashMap<Term, Option<Term>>,
    pub best: FxHashMap<(LoopId, Term), Term>,
    /// The last block that every run passes before it leaves the loop.
    last_blocks: FxHashMap<LoopId, Option<Block>>,
}

impl ScalarEvolution<'_> {
    /// See [`ValueReport::expr`]. Arguments and constants have one too.
    pub fn expr(&mut self, value: Value) -> Option<Expr> {
        let (term, at) = (self.term(value)?, Use::of(value, value));
        let Some(expr) = self.outright(term, &at) else { return self.own_name(value) };
        let flags = self.recurs_in(term).map_or(WrapFlags::NONE, |of| self.flags(value, of, term));
        Some(if flags.is_empty() { expr } else { expr.with_flags(flags) })
    }

    /// See [`ValueReport::range`].
    pub fn range(&mut self, value: Value, sign: Sign) -> Option<RangeInclusive<Int>> {
        let range = self.ranges(value)?.get(sign).clone();
        Some(range.lo..=range.hi)
    }

    /// All that is known of a value.
    pub fn of_value(&mut self, value: Value) -> Option<ValueReport> {
        let (expr, ranges) = (self.expr(value)?, self.ranges(value)?);
        let on_exit = self.on_exit(value);
        let predicated = self.on_share(|this| this.predicated_address(value)).map(Box::new);
        Some(ValueReport { value, expr, ranges, on_exit, predicated })
    }

    /// Whether a value is not poison in any defined run that has come so far.
    pub(crate) fn is_defined_at(&self, value: Value, reached: Reached) -> bool {
        self.values.poison.is_excluded(value, &reached.into())
    }

    pub(super) fn term(&mut self, value: Value) -> Option<Term> {
        let (function, cfg) = (self.values.function, self.values.cfg);
        let is_ours =
            function.owns(value) && function[value].block.is_none_or(|block| cfg.is_reachable(block));
        is_ours.then(|| self.values.term(View::WHOLE, value))?
    }

    pub(super) fn recurs_in(&self, term: Term) -> Option<LoopId> {
        Some(self.values.cfg.loop_at(self.values.prover.terms.recurs_in(term)?.index()))
    }

    /// A counter's bounds are narrowed by the facts at its header.
    fn ranges(&mut self, value: Value) -> Option<Ranges> {
        let (term, function, cfg) = (self.term(value)?, self.values.function, self.values.cfg);
        let (terms, header) = (&self.values.prover.terms, self.recurs_in(term).map(|of| cfg[of].header));
        let (ranges, width) = (terms.ranges(term), terms.width(term));
        let is_symbolic = terms.args(term).iter().any(|&operand| terms.value(operand).is_none());
        let is_counter =
            |&header: &Block| function.is_parameter_of(value, header) && !function[value].ty.is_pointer();
        let Some(header) = header.filter(|header| is_symbolic && is_counter(header)) else {
            let is_open = header.is_none() && self.values.value_of(term) == Some(value);
            let of = function[value]
                .block
                .and_then(|block| cfg.loop_headed_by(block).filter(|_| is_counter(&block)));
            let ring = of.filter(|_| is_open).and_then(|of| self.ring_range(value, of));
            return Some(ring.map_or(ranges.clone(), |ring| ranges.meet(&Ranges::modulo(width, &ring))));
        };
        let (context, prover) =
            (self.values.facts(View::WHOLE, Place::Start(header)), &mut self.values.prover);
        let signed = prover.range(context, Signed, term);
        let unsigned =
            if signed.lo.is_negative() { prover.range(context, Unsigned, term) } else { signed.clone() };
        Some(Ranges::modulo(width, &unsigned).meet(&Ranges::modulo(width, &signed)).meet(&ranges))
    }

    /// An address may lie anywhere, unless it is a counter and so is compared with an end. No proof is tried on others.
    fn flags(&mut self, value: Value, of: LoopId, term: Term) -> WrapFlags {
        let (header, values) = (self.values.cfg[of].header, &mut self.values);
        let (Head::AddRec(_), &[start, step]) =
            (values.prover.terms.head(term), values.prover.terms.args(term))
        else {
            return WrapFlags::NONE;
        };
        let (is_counter, is_pointer) =
            (values.function.is_parameter_of(value, header), values.function[value].ty.is_pointer());
        *self.shared.flags.entry((term, is_counter, is_pointer)).or_insert_with(|| {
            let mut flags = WrapFlags::NONE;
            for (sign, flag) in [(Unsigned, WrapFlags::NUW), (Signed, WrapFlags::NSW)] {
                let terms = &values.prover.terms;
                let distance = Poly::read(terms, sign, step).times(&Poly::iteration(of.into()));
                let fits =
                    Cond::fits(&(&Poly::read(terms, sign, start) + &distance), terms.width(term), sign);
                let is_hopeless = is_pointer && (!is_counter || sign == Signed);
                let holds = fits.by_ranges(terms).or(is_hopeless.then_some(false)).unwrap_or_else(|| {
                    let is_uncounted =
                        values.summary(View::WHOLE, of).is_some_and(|summary| summary.exact.is_none());
                    let inside = values.facts(View::WHOLE, Place::Start(header));
                    values.prover.proves(inside, &fits)
                        || is_counter && is_uncounted && {
                            let [entry, latch] =
                                [Place::Entry(of), Place::Latch(of)].map(|at| values.facts(View::WHOLE, at));
                            values.prover.is_inductive(of.into(), entry, latch, &fits.clone().conjuncts())
                        }
                });
                flags |= if holds { flag } else { WrapFlags::NONE };
            }
            flags
        })
    }

    fn on_exit(&mut self, value: Value) -> Option<Expr> {
        let (term, block, cfg) = (self.term(value)?, self.values.function[value].block?, self.values.cfg);
        let of = cfg.loop_of(block)?;
        let terms = &self.values.prover.terms;
        let is_recurrence = self.recurs_in(term) == Some(of) && terms.is_computable(term, of.into());
        if !is_recurrence && (terms.is_invariant(term, of.into()) || !self.is_carried(value, of)) {
            return None;
        }
        let (summary, values) = (self.values.summary(View::WHOLE, of)?, &mut self.values);
        let last = || cfg.common_dominator(summary.live_exits().map(|exit| exit.edge.from));
        let (count, last) = (summary.exact?, (*self.shared.last_blocks.entry(of).or_insert_with(last))?);
        if !cfg.dominates(block, last) {
            return None;
        }
        let evaluated = Reached::End(last);
        let at = Use { evaluated, premise: Premise { defined: Some(value), ..evaluated.into() } };
        if !is_recurrence {
            let left = self.closed_exit_value(value, of, count)?;
            return self.outright(left, &at);
        }
        let left = (*self.shared.on_exit.entry(term).or_insert_with(|| {
            values.on_share_in(View::WHOLE, 1, |it| it.at_iteration(View::WHOLE, term, of, count))
        }))?;
        let is_small = values.prover.terms.size(left) <= LARGEST_SATURATED_EXIT_VALUE;
        let left = if is_small { self.best(of, left) } else { left };
        self.outright(left, &at)
    }

    fn predicated_address(&mut self, value: Value) -> Option<Conditional> {
        let (term, data) = (self.term(value)?, &self.values.function[value]);
        let (of, terms) =
            (self.recurs_in(term).filter(|_| matches!(data.op, Op::Address(_)))?, &self.values.prover.terms);
        let is_recurrence = |terms: &Terms, term| terms.as_recurrence(term, of.into()).is_some();
        if is_recurrence(terms, term) || !terms.is_computable(term, of.into()) {
            return None;
        }
        // One assumption before the whole nest beats one before each row.
        let (cfg, block, mut outermost) = (self.values.cfg, data.block?, of);
        terms.leaves(term, |leaf| match leaf {
            Leaf::Loop(outer) => outermost = outermost.min(cfg.loop_at(outer.index())),
            Leaf::Variable(_) => {}
        });
        let mut levels = (outermost != of).then_some(outermost).into_iter().chain([of]);
        let (term, conds) = levels.find_map(|level| self.at(block)?.widen(term, level, is_recurrence))?;
        let conds = self.unproved(of, conds);
        self.conditional(term, &conds, &self.before(of, Use::of(value, value).premise))
    }
}
