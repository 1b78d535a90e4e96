//! What is reported of a value.

use super::{Conditional, Reporter, Use};
use crate::analysis::evolution::Scope;
use crate::analysis::poison::{Premise, Reached};
use crate::expr::{Expr, WrapFlags};
use crate::ir::{Block, LoopId, Op, Value};
use crate::logic::{Cond, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Ranges, Sign};
use crate::rewrite::{Policy, Rewriter};
use crate::term::{Head, Leaf, LoopKey, Term, Terms};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// One integer or pointer. Each claim holds whenever the value is not poison.
#[derive(Clone, Debug)]
pub struct ValueReport {
    value: Value,
    term: Term,
    expr: Expr,
    ranges: Ranges,
    on_exit: Option<Expr>,
    predicated: Option<Box<Conditional>>,
}

impl ValueReport {
    /// The value.
    pub fn value(&self) -> Value {
        self.value
    }

    /// Its evolution; the value's own name if nothing is known. A recurrence of two operands carries the wrap flags that
    /// are proved for all of its loop's iterations.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// Bounds on it, read by `sign`.
    pub fn range(&self, sign: Sign) -> RangeInclusive<Int> {
        let range = self.ranges.get(sign);
        range.lo.clone()..=range.hi.clone()
    }

    /// What it is on leaving its innermost loop.
    pub fn on_exit(&self) -> Option<&Expr> {
        self.on_exit.as_ref()
    }

    /// For an address that is a recurrence only under assumptions, that recurrence.
    pub fn predicated(&self) -> Option<&Conditional> {
        self.predicated.as_deref()
    }
}

/// What is worked out once, however many values share it.
#[derive(Default)]
struct Shared {
    flags: FxHashMap<Term, WrapFlags>,
    on_exit: FxHashMap<Term, Option<Term>>,
    /// The last block that every run passes before it leaves the loop, and the count.
    ends: FxHashMap<LoopId, Option<(Block, Term)>>,
}

impl Reporter<'_> {
    pub(super) fn values(&mut self) -> Vec<ValueReport> {
        let (function, cfg, mut shared) = (self.evolution.function, self.evolution.cfg, Shared::default());
        let defined = |&block: &Block| {
            function[block]
                .parameters
                .iter()
                .chain(&function[block].instructions)
                .map(move |&value| (block, value))
        };
        cfg.order()
            .iter()
            .flat_map(defined)
            .for_each(|(_, value)| _ = self.evolution.term(Scope::WHOLE, value));
        let reachable = function.layout.iter().filter(|&&block| cfg.is_reachable(block)).flat_map(defined);
        let named = reachable.filter(|&(_, value)| !function.value_name(value).is_empty());
        named.filter_map(|(block, value)| self.value(&mut shared, block, value)).collect()
    }

    fn value(&mut self, shared: &mut Shared, block: Block, value: Value) -> Option<ValueReport> {
        let term = self.evolution.term(Scope::WHOLE, value)?;
        let (mut ranges, mut on_exit) = (self.evolution.prover.terms.ranges(term), None);
        let at = Use::of(value, value);
        let Some(mut expr) = self.outright(term, &at) else {
            let term = self.evolution.variable(Scope::WHOLE, value)?;
            return Some(ValueReport {
                value,
                term,
                expr: self.part(term, &at),
                ranges,
                on_exit,
                predicated: None,
            });
        };
        if let Some(of) =
            self.evolution.prover.terms.recurs_in(term).map(|of| self.evolution.cfg.loop_at(of.index()))
        {
            let is_counter = matches!(self.evolution.function[value].op, Op::Parameter(_))
                && self.evolution.cfg[of].header == block;
            let is_pointer = self.evolution.function[value].ty.is_pointer();
            let flags =
                *shared.flags.entry(term).or_insert_with(|| self.flags(of, term, is_counter, is_pointer));
            expr = if flags.is_empty() { expr } else { expr.with_flags(flags) };
            if is_counter && !is_pointer {
                ranges = self.narrowed(block, term, ranges);
            }
            on_exit = self.on_exit(shared, of, block, term).and_then(|(last, term)| {
                let left = Reached::End(last);
                self.outright(
                    term,
                    &Use { evaluated: left, premise: Premise { reached: left, ..at.premise } },
                )
            });
        }
        Some(ValueReport { value, term, expr, ranges, on_exit, predicated: None })
    }

    /// A counter's bounds, from the facts at its header.
    fn narrowed(&mut self, header: Block, term: Term, ranges: Ranges) -> Ranges {
        let terms = &self.evolution.prover.terms;
        if terms.args(term).iter().all(|&operand| terms.value(operand).is_some()) {
            return ranges;
        }
        let (width, context) = (terms.width(term), self.evolution.context(Scope::WHOLE, header));
        let signed = self.evolution.prover.range(context, Signed, term);
        let unsigned = match signed.lo.is_negative() {
            true => self.evolution.prover.range(context, Unsigned, term),
            false => signed.clone(),
        };
        Ranges::modulo(width, &unsigned).meet(&Ranges::modulo(width, &signed)).meet(&ranges)
    }

    /// An address may lie anywhere, unless it is a counter and so is compared with an end. No proof is tried on others.
    fn flags(&mut self, of: LoopId, term: Term, is_counter: bool, is_pointer: bool) -> WrapFlags {
        let (evolution, mut flags) = (&mut self.evolution, WrapFlags::NONE);
        let (Head::AddRec(_), &[start, step]) =
            (evolution.prover.terms.head(term), evolution.prover.terms.args(term))
        else {
            return flags;
        };
        let header = evolution.context(Scope::WHOLE, evolution.cfg[of].header);
        for (sign, flag) in [(Unsigned, WrapFlags::NUW), (Signed, WrapFlags::NSW)] {
            let terms = &evolution.prover.terms;
            let line = &Poly::read(terms, sign, start)
                + &Poly::read(terms, sign, step).times(&Poly::iteration(of.into()));
            let fits = Cond::fits(&line, terms.width(term), sign);
            let is_hopeless = is_pointer && (!is_counter || sign == Signed);
            let holds = fits.by_ranges(terms).or(is_hopeless.then_some(false)).unwrap_or_else(|| {
                evolution.prover.proves(header, &fits)
                    || is_counter
                        && evolution.summary(Scope::WHOLE, of).is_some_and(|summary| summary.exact.is_none())
                        && {
                            let (entry, latch) = (
                                evolution.entry_context(Scope::WHOLE, of),
                                evolution.latch_context(Scope::WHOLE, of),
                            );
                            evolution.prover.is_inductive(of.into(), entry, latch, &fits.clone().conjuncts())
                        }
            });
            flags |= if holds { flag } else { WrapFlags::NONE };
        }
        flags
    }

    fn on_exit(
        &mut self,
        shared: &mut Shared,
        of: LoopId,
        block: Block,
        term: Term,
    ) -> Option<(Block, Term)> {
        let (evolution, cfg) = (&mut self.evolution, self.exporter.names.cfg);
        let (last, count) = (*shared.ends.entry(of).or_insert_with(|| {
            let summary = evolution.summary(Scope::WHOLE, of)?;
            cfg.common_dominator(summary.exits.iter().filter(|exit| !exit.is_dead).map(|exit| exit.edge.from))
                .zip(summary.exact)
        }))?;
        if cfg.loop_of(block) != Some(of) || !cfg.dominates(block, last) {
            return None;
        }
        let on_exit = *shared.on_exit.entry(term).or_insert_with(|| {
            let (terms, mut is_known) = (&evolution.prover.terms, true);
            terms.leaves(term, |leaf| {
                is_known &= !matches!(leaf, Leaf::Variable(part) if !terms.is_invariant(part, of.into()))
            });
            is_known.then(|| evolution.at_iteration(Scope::WHOLE, term, of, count))?
        });
        Some((last, on_exit?))
    }

    /// Lets the provers use counts that hold only under assumptions. After it, ask only [`Reporter::assuming`].
    pub(in crate::analysis) fn suppose_predicated_counts(&mut self) {
        for of in self.evolution.cfg.loops() {
            if let Some((count, _)) =
                self.evolution.summary(Scope::WHOLE, of).and_then(|summary| summary.predicated.clone())
            {
                let prover = &mut self.evolution.prover;
                prover.facts.suppose_count(of.into(), Poly::read(&prover.terms, Unsigned, count));
            }
        }
    }

    /// This comes last, because it supposes counts.
    pub(super) fn predicated_addresses(&mut self, values: &mut [ValueReport]) {
        let function = self.evolution.function;
        self.suppose_predicated_counts();
        for report in values.iter_mut().filter(|report| matches!(function[report.value].op, Op::Address(_))) {
            let Some(block) = function[report.value].block else { continue };
            let Some((of, term, conds)) = self.as_recurrence_assuming(block, report.term) else { continue };
            let at = self.before(of, Use::of(report.value, report.value).premise);
            report.predicated = self.conditional(term, &conds, &at).map(Box::new);
        }
    }

    fn as_recurrence_assuming(&mut self, block: Block, term: Term) -> Option<(LoopId, Term, Vec<Cond>)> {
        let terms = &self.evolution.prover.terms;
        let key = terms.recurs_in(term)?;
        let mut is_closed = terms.as_recurrence(term, key).is_none();
        terms.leaves(term, |leaf| {
            is_closed &= !matches!(leaf, Leaf::Variable(part) if !terms.is_invariant(part, key))
        });
        let is_recurrence = |terms: &Terms, result| terms.as_recurrence(result, key).is_some();
        self.assuming(block, term, is_closed.then_some(key)?, is_recurrence)
            .filter(|found| !found.1.is_empty())
            .map(|(term, conds)| (self.evolution.cfg.loop_at(key.index()), term, conds))
    }

    /// What `term` comes to under assumptions on values that are known before `outermost`, if that form is wanted.
    pub(in crate::analysis) fn assuming(
        &mut self,
        block: Block,
        term: Term,
        outermost: LoopKey,
        is_wanted: impl FnOnce(&Terms, Term) -> bool,
    ) -> Option<(Term, Vec<Cond>)> {
        let (evolution, cfg) = (&mut self.evolution, self.exporter.names.cfg);
        let of = cfg.loop_at(evolution.prover.terms.recurs_in(term)?.index());
        let context = evolution.context(Scope::WHOLE, block);
        let mut rewriter = Rewriter::new(&mut evolution.prover, context);
        let result =
            rewriter.simplify_assuming(term, Policy { outermost: Some(outermost), only_recurrences: true });
        let mut conds = rewriter.assumptions();
        is_wanted(&evolution.prover.terms, result).then_some(())?;
        for used in std::iter::successors(Some(of), |&id| cfg[id].parent) {
            conds.extend(
                evolution.summary(Scope::WHOLE, used)?.predicated.iter().flat_map(|found| found.1.clone()),
            );
        }
        let entry = evolution.entry_context(Scope::WHOLE, of);
        let conds = evolution.presentable(entry, conds)?;
        Some((evolution.prover.shielded(entry, result), conds))
    }
}
