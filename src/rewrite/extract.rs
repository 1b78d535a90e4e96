//! The extractor: which member of a class may be the answer, and which of those is best.
//!
//! Equal in value is not equal in poison, nor in what can be worked out at a place. So a member may read only what the
//! original does, or what a fact makes safe, and may divide only by what the original does, or by what is never zero.

use super::scratch::Scratch;
use crate::expr::Op;
use crate::logic::{Atom, Prover};
use crate::num::Sign::Unsigned;
use crate::term::{Args, Head, LoopKey, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// Where a term comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A query. Its answer may name the values that the facts name, and is worth some search.
    Query,
    /// A function, or a check that will stand in one. Its answer names no value that it does not.
    Program,
}

/// What extraction minimises, most important first. The extensions and `size` count a shared part once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// Operators above recurrences.
    unfolded: u64,
    /// Extensions of sums and products, which hide them from what is around.
    hiding: usize,
    /// Other extensions. One of a truncation is a mask, and does not count.
    extensions: usize,
    /// Operands, over all operators.
    size: usize,
    tree_size: usize,
    /// So that a constant replaces a variable that equals it.
    variable_uses: usize,
}

pub(super) struct Extractor {
    origin: Origin,
    /// The original's variables, and whether it reads each outside the later operands of every `umin_seq`.
    variables: FxHashMap<Term, bool>,
    loops: FxHashSet<LoopKey>,
    divisors: Args,
    /// With the order of arrival: a member must gain something to replace an older one.
    ranks: FxHashMap<Term, Option<(Rank, usize)>>,
}

/// Calls `visitor` on each distinct part, and says whether its poison would reach the result.
fn walk_exposed(terms: &Terms, term: Term, mut visitor: impl FnMut(Term, bool)) {
    let (mut work, mut seen) = (SmallVec::<[_; 16]>::from_slice(&[(term, true)]), FxHashSet::default());
    while let Some((part, is_exposed)) = work.pop() {
        if terms.args(part).is_empty() || seen.insert((part, is_exposed)) {
            visitor(part, is_exposed);
            let shields = terms.op(part) == Some(Op::UMinSeq);
            let args = terms.args(part).iter().enumerate();
            work.extend(args.map(|(index, &arg)| (arg, is_exposed && !(shields && index > 0))));
        }
    }
}

impl Extractor {
    /// For terms that will stand in the place of `originals`, which are equal.
    pub(super) fn new(terms: &Terms, originals: [Term; 2], origin: Origin) -> Extractor {
        let (variables, loops, divisors, ranks) = Default::default();
        let mut extractor = Extractor { origin, variables, loops, divisors, ranks };
        for original in originals {
            walk_exposed(terms, original, |part, is_exposed| match *terms.head(part) {
                Head::Variable(_) => *extractor.variables.entry(part).or_default() |= is_exposed,
                Head::AddRec(of) => _ = extractor.loops.insert(of),
                Head::Apply(op) if op.is_division() => extractor.divisors.push(terms.args(part)[1]),
                _ => {}
            });
        }
        extractor
    }

    /// There is none for a term that may not be an answer.
    pub(super) fn rank(&mut self, prover: &Prover, graph: &Scratch, term: Term) -> Option<(Rank, usize)> {
        if let Some(&known) = self.ranks.get(&term) {
            return known;
        }
        let (terms, mut is_allowed) = (&prover.terms, true);
        let mut rank =
            Rank { unfolded: terms.cost(term).unfolded, tree_size: terms.size(term), ..Rank::default() };
        walk_exposed(terms, term, |part, is_exposed| {
            is_allowed &= self.allows(prover, graph, part, is_exposed);
            rank.size += terms.args(part).len();
            rank.variable_uses += usize::from(matches!(terms.head(part), Head::Variable(_)));
            if let Some(Op::Extend(_)) = terms.op(part) {
                match terms.op(terms.args(part)[0]) {
                    Some(Op::Add | Op::Mul) => rank.hiding += 1,
                    Some(Op::Trunc) => {}
                    _ => rank.extensions += 1,
                }
            }
        });
        let rank = is_allowed.then_some((rank, self.ranks.len()));
        self.ranks.insert(term, rank);
        rank
    }

    fn allows(&self, prover: &Prover, graph: &Scratch, part: Term, is_exposed: bool) -> bool {
        let terms = &prover.terms;
        match *terms.head(part) {
            Head::Variable(_) => match self.variables.get(&part) {
                Some(&was_exposed) => was_exposed || !is_exposed || !terms.may_be_poison(part),
                None => {
                    self.origin == Origin::Query
                        && terms.last_loop(part).is_none()
                        && !prover.late.contains(&Atom::Read(Unsigned, part))
                }
            },
            Head::AddRec(of) => self.loops.contains(&of),
            Head::Apply(op) if op.is_division() => {
                let divisor = terms.args(part)[1];
                let is_same = |&old: &Term| {
                    old == divisor || graph.class(old).is_some_and(|old| Some(old) == graph.class(divisor))
                };
                self.divisors.iter().any(is_same) || terms.range(Unsigned, divisor).lo.is_positive()
            }
            _ => true,
        }
    }

    /// The best member of the class of `term`, or `term` itself if none may be an answer.
    pub(super) fn best(&mut self, prover: &Prover, graph: &Scratch, term: Term) -> Term {
        let ranked =
            graph.members(term).filter_map(|member| Some((self.rank(prover, graph, member)?, member)));
        ranked.min().map_or(term, |best| best.1)
    }
}
