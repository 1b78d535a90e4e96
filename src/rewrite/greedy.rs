//! The greedy tier: rewrites innermost first, and follows only what gets cheaper. It is fast enough for every value.
//!
//! The rules see each member of a class once, with the cheapest member of each operand's class below it, so cycles end
//! by themselves. Its e-graph only keeps the classes: a term over cheaper operands is built again, not found by congruence.
//! Once a member has led to a cheaper one, the rules that remain are spent on that instead.

use super::assume::Policy;
use super::instantiate::Instance;
use super::rule::{Rule, Tier, rooted_at};
use super::scratch::Scratch;
use crate::expr::Op;
use crate::limits::fixed::algebra::{LARGEST_SCREENED_TERM, MOST_PICKED_OPERANDS};
use crate::limits::{Limit, cost};
use crate::logic::{Cond, Context, Method, Prover};
use crate::term::{Args, Head, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// Why two terms are equal.
#[derive(Debug, Default)]
pub(super) struct Reason {
    pub kind: Kind,
    /// Each with its prover, or none if it was assumed.
    pub conditions: Vec<(Cond, Option<Method>)>,
    /// Earlier unions that a ring identity rests on.
    pub equalities: Vec<[Term; 2]>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Kind {
    /// The constructors' own.
    #[default]
    Fold,
    Rule(&'static Rule),
    /// An equation among the facts.
    Fact,
    /// Equal polynomials.
    Ring,
    /// The witnesses suggested it, and a prover showed it.
    Conjecture,
    /// The integer tier's.
    Integers,
}

/// One entry of the log from which explanations are made.
#[derive(Debug)]
pub(super) struct Union {
    pub left: Term,
    /// The step starts from `left` over these operands, which congruence makes equal to `left`.
    pub args: Option<Args>,
    pub right: Term,
    pub reason: Reason,
    /// It led to nothing cheaper, so its conditions are of no interest.
    pub is_idle: bool,
}

/// Simplifies terms at one place.
pub(crate) struct Rewriter<'a> {
    pub prover: &'a mut Prover,
    pub(super) context: Context,
    scratch: Option<Scratch>,
    /// Terms that the rules have seen, and whether they could assume.
    seen: FxHashSet<(Term, bool)>,
    settled: FxHashSet<Term>,
    proofs: FxHashMap<Cond, Option<Method>>,
    pub(super) log: Vec<Union>,
    pub(super) policy: Policy,
    pub(super) assumed: Vec<Cond>,
    /// The facts and all that is assumed.
    pub(super) assuming: Context,
    /// How many terms the rules may have added, which grows with the input.
    allowance: usize,
}

impl<'a> Rewriter<'a> {
    pub(crate) fn new(prover: &'a mut Prover, context: Context) -> Rewriter<'a> {
        let (scratch, seen, settled, proofs, log, policy, assumed, allowance) = Default::default();
        Rewriter {
            prover,
            context,
            scratch,
            seen,
            settled,
            proofs,
            log,
            policy,
            assumed,
            assuming: context,
            allowance,
        }
    }

    /// States that `term` and its parts are as simple as they will get.
    fn settle(&mut self, term: Term) {
        let terms = &self.prover.terms;
        if !terms.args(term).is_empty() && self.settled.insert(term) {
            Args::from_slice(terms.args(term)).into_iter().for_each(|arg| self.settle(arg));
        }
    }

    /// The cheapest term that the rules and the facts make equal to `term`.
    pub(crate) fn simplify(&mut self, term: Term) -> Term {
        self.descend(term, false)
    }

    pub(super) fn descend(&mut self, term: Term, assumes: bool) -> Term {
        let mut input = 0;
        self.prover.terms.walk(term, |_| input += 1);
        let start = self.log.len();
        self.allowance = start.saturating_add(self.prover.meter.get(Limit::EGraphNodes).max(4 * input));
        let result = self.visit(term, assumes);
        if self.scratch.is_some() {
            self.prover.meter.note(Limit::EGraphNodes, self.log.len() - start);
        }
        result
    }

    /// The conditions that were proved, in order and without repeats.
    pub(crate) fn discharged(&mut self) -> Vec<(Cond, Method)> {
        let conditions =
            self.log.iter().filter(|union| !union.is_idle).flat_map(|union| &union.reason.conditions);
        let proved: Vec<_> =
            conditions.filter_map(|(cond, method)| Some((cond.clone(), (*method)?))).collect();
        let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
        for (cond, method) in proved {
            let parts = self.for_people(&cond).into_iter().filter(|part| seen.insert(part.clone()));
            all.extend(parts.map(|part| (part, method)));
        }
        all
    }

    /// A proved condition in terms of counts if those are proved too, and nothing if it is trivial.
    pub(super) fn for_people(&mut self, cond: &Cond) -> Vec<Cond> {
        if cond.atoms().is_empty() {
            return Vec::new();
        }
        let parts =
            self.prover.in_counts(self.context, cond).filter(|_| !cond.loops(&self.prover.terms).is_empty());
        match parts {
            Some(parts)
                if !parts.is_empty() && parts.iter().all(|part| self.prover.proves(self.context, part)) =>
            {
                parts
            }
            _ => vec![cond.clone()],
        }
    }

    /// The terms that were found to equal `term`, cheapest first.
    pub(super) fn members(&self, term: Term) -> impl Iterator<Item = Term> + '_ {
        self.scratch.iter().flat_map(move |scratch| scratch.members(term))
    }

    fn cheapest(&self, term: Term) -> Term {
        self.members(term).next().unwrap_or(term)
    }

    fn visit(&mut self, term: Term, assumes: bool) -> Term {
        // Members of the class, each with the number of rules that it has been through.
        let mut work: SmallVec<[(Term, usize); 4]> = SmallVec::from_slice(&[(term, 0)]);
        while let Some((member, tried)) = work.pop() {
            let is_spent = self.log.len() > self.allowance || self.prover.meter.work.is_spent();
            if self.prover.terms.args(member).is_empty() || is_spent {
                continue;
            }
            if tried == 0 {
                if self.settled.contains(&member) || !self.seen.insert((member, assumes)) {
                    continue;
                }
                // What a recurrence starts from is better left extended than paid for with an assumption.
                let below = assumes && !matches!(self.prover.terms.head(member), Head::AddRec(_));
                let mut args = Args::from_slice(self.prover.terms.args(member));
                for arg in &mut args {
                    *arg = self.visit(*arg, below);
                }
                if let Some(folded) = self.refold(member, &args).or_else(|| self.by_halves(member)) {
                    work.extend([(member, 1), (folded, 0)]);
                    continue;
                }
            } else if !self.is_worth_more(member, tried) {
                continue;
            }
            if let Some((result, tried)) = self.rewrite(member, tried.saturating_sub(1), assumes) {
                work.extend([(member, tried + 1), (result, 0)]);
            }
        }
        self.cheapest(term)
    }

    /// A member whose operands have cheaper forms still meets the rules if its cast survived in all of them:
    /// `zext (trunc (a + b))` is undone only before the truncation is pushed into the sum.
    fn is_worth_more(&self, member: Term, tried: usize) -> bool {
        let (terms, cheapest) = (&self.prover.terms, self.cheapest(member));
        match tried {
            1 => terms.op(member).is_some_and(Op::is_cast) && terms.op(cheapest).is_some_and(Op::is_cast),
            _ => cheapest == member,
        }
    }

    /// Unites `member` with the canonical term that has these equal operands, if that is another one.
    #[inline(never)]
    fn refold(&mut self, member: Term, args: &[Term]) -> Option<Term> {
        folded(self.prover, member, args)
            .inspect(|&folded| self.unite(member, Some(args), folded, Reason::default()))
    }

    /// To fold a long sum's recurrences two at a time would build it again for each pair.
    #[inline(never)]
    fn by_halves(&mut self, member: Term) -> Option<Term> {
        let terms = &mut self.prover.terms;
        let recurrences =
            terms.args(member).iter().filter(|&&arg| matches!(terms.head(arg), Head::AddRec(_))).count();
        if terms.op(member) != Some(Op::Add) || recurrences <= MOST_PICKED_OPERANDS {
            return None;
        }
        let args = Args::from_slice(terms.args(member));
        let halves =
            <[_; 2]>::from(args.split_at(args.len() / 2)).map(|half| terms.sum(terms.width(member), half));
        let [first, second] = halves.map(|half| self.visit(half, false));
        let sum = Some(self.prover.terms.add(first, second)).filter(|&sum| sum != member)?;
        self.unite(member, None, sum, Reason { kind: Kind::Ring, ..Reason::default() });
        Some(sum)
    }

    /// Gives `take` each result of a rule on `member` whose conditions are proved, until it has had enough.
    pub(super) fn apply(
        &mut self,
        rule: &'static Rule,
        member: Term,
        mut take: impl FnMut(Term, Reason) -> bool,
    ) -> bool {
        rule.search(self.prover, member, &mut |prover, bound, left_over| {
            let (instance, mut conditions) = (Instance { rule, bound }, Vec::new());
            let proves = rule.conditions.iter().all(|side| {
                let Some(cond) = instance.condition(&prover.terms, side) else { return false };
                let method = discharge(prover, self.context, &mut self.proofs, &cond);
                conditions.extend(method.map(|method| (cond, Some(method))));
                method.is_some()
            });
            let result = proves.then(|| instance.result(prover, member, left_over)).flatten();
            let result = result.filter(|&result| result != member && within_limits(prover, member, result));
            result.is_some_and(|result| {
                take(result, Reason { kind: Kind::Rule(rule), conditions, ..Reason::default() })
            })
        })
    }

    /// Applies the first rule that fires, after skipping some. Returns the result and how many rules that makes.
    #[inline(never)]
    fn rewrite(&mut self, member: Term, skipped: usize, assumes: bool) -> Option<(Term, usize)> {
        self.prover.meter.work.charge(cost::REWRITE);
        let rules = rooted_at(Tier::Greedy, self.prover.terms.head(member));
        // The first round has tried the proofs already.
        let is_new = !assumes || !self.seen.contains(&(member, false));
        let proved = rules.iter().enumerate().skip(skipped).filter(|_| is_new).find_map(|(index, rule)| {
            let mut fired = None;
            self.apply(rule, member, |result, reason| {
                fired = Some((result, reason, index + 1));
                true
            });
            fired
        });
        let (result, reason, tried) = match proved {
            Some(proved) => proved,
            None if assumes && skipped <= rules.len() => {
                self.assume(member, rules).map(|(result, reason)| (result, reason, rules.len() + 1))?
            }
            None => return None,
        };
        self.unite(member, None, result, reason);
        Some((result, tried))
    }

    fn unite(&mut self, left: Term, args: Option<&[Term]>, right: Term, reason: Reason) {
        let (terms, scratch) = (&self.prover.terms, self.scratch.get_or_insert_with(|| Scratch::new(false)));
        let [from, to] = [left, right].map(|term| scratch.add(terms, term, &|_| false));
        scratch.graph.union(from, to);
        self.log.push(Union { left, args: args.map(Args::from_slice), right, reason, is_idle: false });
    }
}

/// The canonical term that `member` is over these equal operands, if that is another one and is allowed.
pub(super) fn folded(prover: &mut Prover, member: Term, args: &[Term]) -> Option<Term> {
    if let &Head::AddRec(of) = prover.terms.head(member)
        && !args.iter().all(|&arg| prover.terms.is_invariant(arg, of))
    {
        return None;
    }
    let folded = prover.terms.with_args(member, args);
    (folded != member && within_limits(prover, member, folded)).then_some(folded)
}

/// A result may be as large as the limits, or as what it replaces.
pub(super) fn within_limits(prover: &Prover, old: Term, new: Term) -> bool {
    let Prover { terms, meter, .. } = prover;
    (meter.allows(Limit::TermSize, terms.size(new)) || terms.size(new) <= terms.size(old))
        && (meter.allows(Limit::TermDepth, terms.depth(new)) || terms.depth(new) <= terms.depth(old))
}

fn discharge(
    prover: &mut Prover,
    context: Context,
    proofs: &mut FxHashMap<Cond, Option<Method>>,
    cond: &Cond,
) -> Option<Method> {
    if let Some(truth) = cond.by_ranges(&prover.terms) {
        return truth.then(|| Method::without_facts(cond));
    }
    if let Some(&known) = proofs.get(cond) {
        return known;
    }
    let method = prover.prove_from_ends(context, cond);
    proofs.insert(cond.clone(), method);
    method
}

impl Prover {
    /// One term, simplified on its own and without assumptions.
    pub(crate) fn simplify(&mut self, context: Context, term: Term) -> Term {
        self.simplify_over(context, term, &[])
    }

    /// Whether no facts could simplify a term that is made of `settled` ones, since no rule matches a new part of it.
    pub(crate) fn is_final(&mut self, term: Term, settled: &[Term]) -> bool {
        if self.terms.args(term).is_empty() || settled.contains(&term) {
            return true;
        }
        if self.terms.size(term) > LARGEST_SCREENED_TERM {
            return false;
        }
        let rules = rooted_at(Tier::Greedy, self.terms.head(term));
        !rules.iter().any(|rule| rule.search(self, term, &mut |_, _, _| true))
            && (0..self.terms.args(term).len())
                .all(|index| self.is_final(self.terms.args(term)[index], settled))
    }

    /// Like [`Prover::simplify`], for a term made of others that are as simple as they will get.
    pub(crate) fn simplify_over(&mut self, context: Context, term: Term, settled: &[Term]) -> Term {
        if self.is_final(term, settled) {
            return term;
        }
        let mut rewriter = Rewriter::new(self, context);
        settled.iter().for_each(|&part| rewriter.settle(part));
        rewriter.simplify(term)
    }
}
