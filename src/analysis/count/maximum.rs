//! The maximum: the least of several bounds on the iteration number.

use super::ranking::Ranking;
use super::relate::Related;
use super::{Counter, ExitTest, is_small, methods};
use crate::analysis::facts::Test;
use crate::analysis::summary::Summary;
use crate::analysis::values::{Choice, Site, Unbounded, Values, View};
use crate::expr::Op as TermOp;
use crate::ir::{Block, Flags, LoopId, Op, Value};
use crate::limits::fixed::analysis::MOST_BOUNDED_COUNTS;
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Width};
use crate::term::Term;
use std::ops::Range;

/// What counting a loop leaves for whoever asks for its maxima.
pub(super) struct Counted {
    pub of: LoopId,
    pub view: View,
    pub entry: Context,
    pub latch: Context,
    /// What counting has added to the facts at the latch.
    pub at_latch: Vec<Cond>,
    /// For each exit.
    pub tests: Vec<Vec<ExitTest>>,
    /// There is one if no test bounds the loop, and a measure may.
    pub related: Option<Related>,
    pub path_views: Vec<(Vec<Choice>, View)>,
    /// The indices of the terms that it has made.
    pub terms: Range<usize>,
}

impl Unbounded for Counted {
    fn bound(self: Box<Self>, values: &mut Values<'_>, summary: &mut Summary) {
        let Counted { of, view, entry, latch, at_latch, tests, related, path_views, terms } = *self;
        let older = values.prover.terms.count();
        let checkpoint = values.prover.checkpoint();
        let mut counter = Counter { values, parent: View::WHOLE, of, entry, path_views };
        let seeks_measure = related.is_some();
        let ranking = related.and_then(|related| counter.rank(view, related, &at_latch));
        let symbolic_max = summary.symbolic_max;
        let lacks_measure = seeks_measure && ranking.as_ref().is_none_or(Ranking::is_empty);
        let known =
            Bounding { view, latch, symbolic_max, tests: &tests, ranking: ranking.as_ref(), lacks_measure };
        if let Some(bound) = counter.maximum(&known) {
            summary.symbolic_max = symbolic_max.or(bound.symbolic);
            summary.constant_max = Some(bound.constant);
        }
        counter.forget_path_ranges(terms);
        counter.forget_path_ranges(older..counter.values.prover.terms.count());

        let prover = &mut values.prover;
        summary.is_cut_short |= prover.meter.work.is_spent();
        if let Some(max) = &summary.constant_max {
            prover.terms.nest.bound(of.into(), max.clone());
        }
        let symbolic = summary.symbolic_max.map(|max| Poly::read(&prover.terms, Unsigned, max));
        if let Some(count) = symbolic.or_else(|| summary.constant_max.clone().map(Poly::number)) {
            prover.set_count(of.into(), count);
        }
        prover.redraw_since(checkpoint);
    }
}

/// What a bound may be drawn from.
pub(super) struct Bounding<'a> {
    pub view: View,
    pub latch: Context,
    pub symbolic_max: Option<Term>,
    /// For each exit.
    pub tests: &'a [Vec<ExitTest>],
    pub ranking: Option<&'a Ranking>,
    /// A measure was sought, and none was found.
    pub lacks_measure: bool,
}

/// No run takes more backedges than either of these.
pub(super) struct Bound {
    pub constant: Int,
    pub symbolic: Option<Term>,
}

impl From<Int> for Bound {
    fn from(constant: Int) -> Bound {
        Bound { constant, symbolic: None }
    }
}

impl Bound {
    /// The lesser constant, with its own term if it has one.
    pub(super) fn least(self, other: Bound) -> Bound {
        let (low, high) = if other.constant < self.constant { (other, self) } else { (self, other) };
        Bound { constant: low.constant, symbolic: low.symbolic.or(high.symbolic) }
    }
}

impl Counter<'_, '_> {
    fn maximum(&mut self, known: &Bounding<'_>) -> Option<Bound> {
        let by_type = known.symbolic_max.map(|max| self.values.prover.terms.range(Unsigned, max));
        if let Some(number) = by_type.as_ref().and_then(|range| range.as_point()) {
            return Some(number.clone().into());
        }
        methods::each(methods::BOUNDS)
            .filter_map(|bound| bound(self, known))
            .chain(by_type.map(|it| it.hi.into()))
            .reduce(Bound::least)
    }

    /// It keeps the term only if that says more than a number, and can be worked out on entry.
    pub(super) fn bound(&mut self, constant: Int, symbolic: Option<Term>) -> Bound {
        let prover = &mut self.values.prover;
        let symbolic = symbolic.map(|term| prover.simplify(self.entry, term)).filter(|&term| {
            prover.terms.value(term).is_none()
                && prover.terms.is_invariant(term, self.of.into())
                && prover.with_safe_divisors(self.entry, term) == term
                && is_small(prover, term)
        });
        Bound { constant, symbolic }
    }

    /// The most that the symbolic maximum can be, by the facts on entry.
    pub(super) fn bound_on_count(&mut self, known: &Bounding<'_>) -> Option<Int> {
        let (max, entry) = (known.symbolic_max?, self.with_same_signs(known));
        let prover = &mut self.values.prover;
        let is_least = matches!(prover.terms.op(max), Some(TermOp::UMinSeq | TermOp::Min(Unsigned)));
        let counts = if is_least { prover.terms.args(max) } else { std::slice::from_ref(&max) };
        let read = |&count: &Term| Poly::read(&prover.terms, Unsigned, count);
        let counts: Vec<Poly> = counts.iter().take(MOST_BOUNDED_COUNTS).map(read).collect();
        counts.iter().filter_map(|count| prover.upper_bound(entry, count, Int::ZERO)).min()
    }

    /// The facts on entry to a run that takes a backedge. Its first iteration has passed the tests that have a count, so
    /// the sides of a `samesign` one agreed there, and both of their readings bound the count.
    fn with_same_signs(&mut self, known: &Bounding<'_>) -> Context {
        let (function, prover, of) = (self.values.function, &mut self.values.prover, self.of.into());
        let (zero, mut context) = (prover.terms.constant(Width::I1, 0), self.entry);
        let counted =
            known.tests.iter().flatten().filter(|test| test.is_always_passed && test.count.is_some());
        for test in counted.take(MOST_BOUNDED_COUNTS) {
            let Test::One(one) = &test.stay else { continue };
            for fact in one.defined.iter().filter(|_| function[one.source].flags.has(Flags::SAME_SIGN)) {
                let first = fact.with_iteration(of, &Poly::number(0));
                let first = first.map_terms(prover, |prover, term| prover.terms.at_iteration(term, of, zero));
                if first.is_invariant(&prover.terms, of) {
                    context = prover.facts.add(context, first);
                }
            }
        }
        context
    }

    /// One more than the greatest iteration number that the facts at the latch allow.
    pub(super) fn bound_at_latch(&mut self, known: &Bounding<'_>) -> Option<Int> {
        let ahead = known.tests.iter().flatten().next().map_or(Vec::new(), |test| self.next_iteration(test));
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

    /// Any iteration that a test cannot pass is a bound, and with a number put in, `i * i <= n` is linear. The search doubles
    /// the number and then bisects, so it finds the first such iteration if the test cannot pass in later ones either.
    pub(super) fn failing_iteration(&mut self, known: &Bounding<'_>) -> Option<Int> {
        let (of, entry, prover) = (self.of.into(), self.entry, &mut self.values.prover);
        let unsolved =
            known.tests.iter().flatten().filter(|test| test.is_always_passed && test.count.is_none());
        let bounds =
            unsolved.filter(|_| known.symbolic_max.is_none()).take(MOST_BOUNDED_COUNTS).filter_map(|test| {
                let stay = test.stay.when(true);
                if !stay.terms().all(|term| prover.terms.is_computable(term, of)) {
                    return None;
                }
                let bits = stay.exact_width(&prover.terms, Width::I8)?.bits().min(u64::BITS);
                let mut fails = |number: u64| {
                    let at = prover.terms.constant(Width::I64, number);
                    let stay = stay.with_iteration(of, &Poly::number(number));
                    let stay = stay.map_terms(prover, |prover, term| prover.terms.at_iteration(term, of, at));
                    prover.excludes(entry, &stay)
                };
                let mut high = (0..bits).map(|bit| 1 << bit).find(|&number| fails(number))?;
                let mut low = high / 2;
                while high - low > 1 {
                    let middle = low + (high - low) / 2;
                    *(if fails(middle) { &mut high } else { &mut low }) = middle;
                }
                Some(high)
            });
        bounds.min().map(Int::from)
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
