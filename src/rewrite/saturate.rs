//! The second tier: equality saturation of one term that will be an answer.
//!
//! The e-graph starts with the term, the greedy tier's forms of its parts, and the equations among the facts. A round
//! spreads the unions by congruence, applies the rules, and unites the classes whose polynomials are equal. Rules may
//! grow a term here, because the extractor chooses.
//!
//! To keep that small, the rules are rooted only at the *live* terms: the parts of the best answer so far. Below the
//! root they see the other members of each operand's class too. A term that a rule has made waits until it is the best
//! of its class, or is found equal to another.

use super::extract::{Extractor, Origin, Rank};
use super::greedy::{Reason, Rewriter, Union, folded};
use super::rule::{Tier, rooted_at};
use super::scratch::Scratch;
use crate::expr::Op;
use crate::limits::fixed::algebra::{
    LARGEST_SATURATED_IN_PROGRAM, MOST_CONJECTURES, MOST_DIVISIONS, MOST_DIVISIONS_AT_LIMITS,
    MOST_SATURATED_TERMS, MOST_VARIANTS, SATURATION_ROUNDS,
};
use crate::limits::{Limit, cost};
use crate::logic::{Cond, Context, Prover};
use crate::num::Int;
use crate::term::{Args, Head, Term, Terms};
use rustc_hash::FxHashSet;

pub(super) struct Saturation<'a> {
    /// Applies the greedy tier's rules, and keeps the log.
    pub rewriter: Rewriter<'a>,
    pub graph: Scratch,
    extractor: Extractor,
    origin: Origin,
    /// Every term in the e-graph, each after its operands.
    pub members: Vec<Term>,
    rewritten: FxHashSet<Term>,
    refolded: FxHashSet<(Term, Args)>,
    has_changed: bool,
    /// The greedy tier has left a product of recurrences unfolded.
    is_at_limits: bool,
    /// What is left of these budgets.
    pub divisions: usize,
    pub conjectures: usize,
}

impl Rewriter<'_> {
    /// The best term that both tiers find equal to `term`, without assumptions.
    pub(crate) fn best(&mut self, term: Term, origin: Origin) -> Term {
        let simple = self.simplify(term);
        self.saturate(term, simple, origin)
    }

    /// `simple` is what the greedy tier made of `input`.
    fn saturate(&mut self, input: Term, simple: Term, origin: Origin) -> Term {
        let Prover { terms, meter, .. } = &*self.prover;
        let largest =
            if origin == Origin::Query { meter.get(Limit::TermSize) } else { LARGEST_SATURATED_IN_PROGRAM };
        if terms.value(simple).is_some() || terms.size(simple) > largest {
            return simple;
        }
        let equations = self.prover.equations(self.context, simple);
        if equations.is_empty() && !has_algebra(terms, simple, origin) {
            return simple;
        }
        let input = if terms.size(input) > meter.get(Limit::TermSize) { simple } else { input };
        let mut forms = Vec::new();
        terms.walk(input, |part| forms.extend(self.members(part).map(|member| [part, member])));
        let is_at_limits = multiplies_recurrences(terms, simple);
        let mut saturation = Saturation {
            extractor: Extractor::new(terms, [input, simple], origin),
            rewriter: Rewriter::new(self.prover, self.context),
            graph: Scratch::new(false),
            origin,
            members: Vec::new(),
            rewritten: FxHashSet::default(),
            refolded: FxHashSet::default(),
            has_changed: false,
            is_at_limits,
            divisions: if is_at_limits { MOST_DIVISIONS_AT_LIMITS } else { MOST_DIVISIONS },
            conjectures: if origin == Origin::Query { MOST_CONJECTURES } else { 0 },
        };
        let best = saturation.run(simple, &forms, &equations);
        let log = saturation.rewriter.log.into_iter();
        self.log.extend(log.map(|union| Union { is_idle: union.is_idle || best == simple, ..union }));
        best
    }
}

impl Prover {
    /// What saturation makes of a program's term that the greedy tier has finished with.
    pub(crate) fn best(&mut self, context: Context, term: Term) -> Term {
        Rewriter::new(self, context).saturate(term, term, Origin::Program)
    }
}

/// Whether saturation could do anything for `term` without equations. A canonical sum of multiples is as small as it
/// gets. A program has many answers, so there a term must also have two parts that might cancel or combine.
fn has_algebra(terms: &Terms, term: Term, origin: Origin) -> bool {
    let (mut others, mut extrema, mut meets) = (0, 0, false);
    terms.walk(term, |part| {
        let unknown = terms.args(part).iter().filter(|&&arg| terms.value(arg).is_none());
        let is_extremum = |&part: &Term| matches!(terms.op(part), Some(Op::Min(_) | Op::Max(_)));
        extrema += usize::from(is_extremum(&part));
        match terms.op(part) {
            None | Some(Op::Extend(_)) => {}
            Some(Op::Mul) if unknown.clone().count() == 1 => {}
            Some(Op::Add) => meets |= unknown.filter(|&&arg| terms.size(arg) > 3).count() > 1,
            Some(op) => {
                others += 1;
                meets |= matches!(op, Op::Compare(_)) && terms.args(part).iter().any(is_extremum);
            }
        }
    });
    others > 0 && (origin == Origin::Query || extrema > 1 || meets)
}

/// Whether `term` has a product of recurrences. The greedy tier leaves one only if its limits forbid the fold.
fn multiplies_recurrences(terms: &Terms, term: Term) -> bool {
    let mut found = false;
    terms.walk(term, |part| {
        let recurrences = terms.args(part).iter().filter(|&&arg| matches!(terms.head(arg), Head::AddRec(_)));
        found |= terms.op(part) == Some(Op::Mul) && recurrences.count() > 1;
    });
    found
}

impl Saturation<'_> {
    fn run(&mut self, root: Term, forms: &[[Term; 2]], equations: &[Cond]) -> Term {
        self.add(root);
        // The polynomials solve equations in the order of arrival, and a later one may be left with no odd factor.
        equations.iter().for_each(|equation| self.take_equation(equation));
        forms.iter().for_each(|&[left, right]| _ = self.merge(left, right));
        self.spread(root);
        for _ in 0..SATURATION_ROUNDS {
            let live = self.live(root);
            self.rewrite_all(&live);
            self.spread(root);
            self.unite_polynomials(root);
            self.spread(root);
            // The same answer may have new members below it, which the rules have yet to see.
            let is_settled = self.live(root) == live && !self.rewrite_all(&live);
            if self.is_full() || is_settled && !self.conjecture(root) {
                break;
            }
            self.spread(root);
        }
        self.best(root)
    }

    pub(super) fn terms(&self) -> &Terms {
        &self.rewriter.prover.terms
    }

    pub(super) fn is_full(&self) -> bool {
        self.members.len() > MOST_SATURATED_TERMS || self.rewriter.prover.meter.work.is_spent()
    }

    pub(super) fn best(&mut self, term: Term) -> Term {
        self.extractor.best(self.rewriter.prover, &self.graph, term)
    }

    pub(super) fn rank(&mut self, term: Term) -> Option<Rank> {
        Some(self.extractor.rank(self.rewriter.prover, &self.graph, term)?.0)
    }

    pub(super) fn is_better(&mut self, new: Term, old: Term) -> bool {
        self.rank(new).is_some_and(|new| self.rank(old).is_none_or(|old| new < old))
    }

    pub(super) fn add(&mut self, term: Term) {
        if self.graph.class(term).is_none() {
            Args::from_slice(self.terms().args(term)).into_iter().for_each(|arg| self.add(arg));
            self.graph.add(&self.rewriter.prover.terms, term, &|_| true);
            self.rank(term);
            self.members.push(term);
            self.rewriter.prover.meter.work.charge(4 * cost::REWRITE);
        }
    }

    /// Unites two terms whose equality is in a log already. Says whether that is new here.
    fn merge(&mut self, left: Term, right: Term) -> bool {
        [left, right].into_iter().for_each(|term| self.add(term));
        let classes = self.graph.class(left).zip(self.graph.class(right));
        let is_new = classes.is_some_and(|(left, right)| self.graph.graph.union(left, right));
        self.has_changed |= is_new;
        is_new
    }

    pub(super) fn unite(&mut self, left: Term, args: Option<Args>, right: Term, reason: Reason) {
        if self.merge(left, right) {
            let is_idle = !self.is_better(right, left);
            self.rewriter.log.push(Union { left, args, right, reason, is_idle });
        }
    }

    /// The parts of the best answer so far, each after its operands. What is inside a `umin_seq` is left to `refold`.
    pub(super) fn live(&mut self, root: Term) -> Vec<Term> {
        fn collect(terms: &Terms, term: Term, found: &mut Vec<Term>) {
            if !terms.args(term).is_empty() && !found.contains(&term) {
                let args = terms.args(term).iter().filter(|_| terms.op(term) != Some(Op::UMinSeq));
                args.for_each(|&arg| collect(terms, arg, found));
                found.push(term);
            }
        }
        let (best, mut found) = (self.best(root), Vec::new());
        collect(self.terms(), best, &mut found);
        found
    }

    /// Congruence. egg unites the nodes whose operands are in the same classes, but does not sort or fold operands. So
    /// terms are also built again over the best members of those classes.
    fn spread(&mut self, root: Term) {
        self.graph.rebuild();
        let (live, mut next) = (self.live(root), 0);
        while let Some(&term) = self.members.get(next).filter(|_| !self.is_full()) {
            self.refold(term, live.contains(&term));
            next += 1;
        }
        self.graph.rebuild();
    }

    fn refold(&mut self, term: Term, is_live: bool) {
        let (old, op) = (Args::from_slice(self.terms().args(term)), self.terms().op(term));
        let args: Args = match op {
            // A later operand may read what the whole may not, so each is an answer of its own.
            Some(Op::UMinSeq) if is_live && self.refolded.insert((term, Args::new())) => {
                old.iter().map(|&arg| self.rewriter.best(arg, self.origin)).collect()
            }
            Some(Op::UMinSeq) => return,
            _ => old.iter().map(|&arg| self.best(arg)).collect(),
        };
        let is_sorted = op.is_some_and(|op| op.arity().is_none());
        if args != old
            && (is_live || is_sorted || args.iter().zip(&old).any(|(&new, &old)| self.is_better(new, old)))
        {
            self.fold_over(term, args);
        }
    }

    fn fold_over(&mut self, term: Term, args: Args) -> Option<Term> {
        let is_new = self.refolded.insert((term, args.clone()));
        let folded = is_new.then(|| folded(self.rewriter.prover, term, &args))??;
        self.unite(term, Some(args), folded, Reason::default());
        self.fold_recurrences(folded);
        Some(folded)
    }

    /// A sum or a product of recurrences ranks far below the one recurrence that the greedy tier makes of it.
    pub(super) fn fold_recurrences(&mut self, term: Term) {
        if self.terms().recurs_in(term).is_some() {
            self.simplify(term);
        }
    }

    fn simplify(&mut self, term: Term) {
        // It would multiply out each pair of factors again for each new spelling of them, and meet the same limits.
        if self.is_at_limits && multiplies_recurrences(self.terms(), term) {
            return;
        }
        self.rewriter.simplify(term);
        self.rewriter
            .members(term)
            .collect::<Args>()
            .into_iter()
            .for_each(|member| _ = self.merge(term, member));
    }

    /// Says whether that made a union.
    fn rewrite_all(&mut self, live: &[Term]) -> bool {
        self.has_changed = false;
        live.iter().for_each(|&term| self.rewrite(term));
        self.has_changed
    }

    /// Applies the rules to a live term, and to its variants with another member of one operand's class.
    fn rewrite(&mut self, term: Term) {
        self.apply_rules(term);
        let args = Args::from_slice(self.terms().args(term));
        match self.terms().op(term) {
            // Their identities are those of the polynomials.
            None | Some(Op::Add | Op::Mul | Op::UMinSeq) => return,
            Some(Op::UDiv) => self.add_remainder(args[0], args[1]),
            _ => {}
        }
        for (index, &arg) in args.iter().enumerate() {
            let terms = self.terms();
            // A form that is much larger was made by a rule, which has seen what there is to see in it.
            let is_other = |&other: &Term| other != arg && terms.size(other) <= terms.size(arg) + 4;
            for other in self.graph.members(arg).filter(is_other).take(MOST_VARIANTS).collect::<Args>() {
                let mut args = args.clone();
                args[index] = other;
                self.fold_over(term, args).into_iter().for_each(|variant| self.apply_rules(variant));
            }
        }
    }

    /// No rule can make the low bits from a quotient, since their width comes from the value of a constant.
    fn add_remainder(&mut self, dividend: Term, divisor: Term) {
        if self.terms().value(divisor).and_then(Int::exact_log2).is_some() {
            let low = self.rewriter.prover.terms.remainder(dividend, divisor);
            self.add(low);
            self.apply_rules(low);
        }
    }

    fn apply_rules(&mut self, term: Term) {
        if self.is_full() || !self.rewritten.insert(term) {
            return;
        }
        self.simplify(term);
        let mut results = Vec::new();
        for rule in rooted_at(Tier::Saturation, self.terms().head(term)) {
            self.rewriter.apply(rule, term, |result, reason| {
                results.push((result, reason));
                false
            });
        }
        for (result, reason) in results {
            let had_conditions = !reason.conditions.is_empty();
            self.unite(term, None, result, reason);
            // What a condition has let out of an operator may leave it something that the greedy tier settles.
            if had_conditions { self.simplify(result) } else { self.fold_recurrences(result) }
        }
    }
}
