//! The facts in force at each place, as a tree: a context is a path to its root.
//!
//! Adding a fact costs the same however many there are, and so does finding those that bear on a question.

use super::witness::{Trials, Witnesses};
use super::{Atom, Cond, Poly};
use crate::limits::fixed::algebra::MOST_EQUATIONS;
use crate::limits::{Limit, Meter};
use crate::num::Sign;
use crate::term::{Leaf, LoopKey, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cell::OnceCell;

/// A place, known by what holds there. The default has only the facts that hold everywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    newest: Option<u32>,
    /// The newest count that is taken for a loop's own here.
    assumed_count: Option<u32>,
}

/// The variables and loops that a condition depends on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leaves {
    list: SmallVec<[Leaf; 4]>,
    /// One bit for each leaf, to rule out most overlaps at once.
    mask: u64,
    /// A copy of the list, once that is longer than the mask.
    set: FxHashSet<Leaf>,
}

/// A hash of one bit.
fn bit(leaf: Leaf) -> u64 {
    1 << match leaf {
        Leaf::Variable(term) => term.index() % 53,
        Leaf::Loop(of) => 53 + of.index() % 11,
    }
}

impl Leaves {
    pub(crate) fn of(terms: &Terms, cond: &Cond) -> Leaves {
        let mut leaves = Leaves::default();
        cond.for_each_sum(&mut |poly| {
            poly.atoms().for_each(|atom| atom.leaves(terms, |leaf| leaves.insert(leaf)))
        });
        leaves
    }

    pub(super) fn of_atoms(terms: &Terms, atoms: impl Iterator<Item = Atom>) -> Leaves {
        let mut leaves = Leaves::default();
        atoms.for_each(|atom| atom.leaves(terms, |leaf| leaves.insert(leaf)));
        leaves
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = Term> + '_ {
        self.list.iter().filter_map(|leaf| match *leaf {
            Leaf::Variable(variable) => Some(variable),
            Leaf::Loop(_) => None,
        })
    }

    /// The trials in which its loops are within their bounds.
    pub(super) fn trials(&self, terms: &Terms, witnesses: &mut Witnesses) -> Trials {
        self.loops().fold(Trials::MAX, |trials, of| trials & witnesses.within_bound(terms, of))
    }

    pub(super) fn loops(&self) -> impl Iterator<Item = LoopKey> + '_ {
        self.list.iter().filter_map(|leaf| match *leaf {
            Leaf::Loop(of) => Some(of),
            Leaf::Variable(_) => None,
        })
    }

    fn contains(&self, leaf: Leaf) -> bool {
        self.mask & bit(leaf) != 0
            && if self.set.is_empty() { self.list.contains(&leaf) } else { self.set.contains(&leaf) }
    }

    fn outside(&self, other: &Leaves) -> usize {
        self.list.iter().filter(|&&leaf| !other.contains(leaf)).count()
    }

    fn insert(&mut self, leaf: Leaf) {
        if !self.contains(leaf) {
            self.list.push(leaf);
            self.mask |= bit(leaf);
            if self.list.len() > u64::BITS as usize {
                self.set.extend(&self.list[self.set.len()..]);
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Fact {
    pub cond: Cond,
    leaves: OnceCell<Leaves>,
    trials: OnceCell<Trials>,
}

impl Fact {
    fn new(cond: Cond) -> Fact {
        Fact { cond, leaves: OnceCell::new(), trials: OnceCell::new() }
    }

    pub(super) fn trials(&self, terms: &Terms, witnesses: &mut Witnesses) -> Trials {
        *self.trials.get_or_init(|| witnesses.meeting(terms, &self.cond))
            & self.leaves(terms).trials(terms, witnesses)
    }

    fn leaves(&self, terms: &Terms) -> &Leaves {
        self.leaves.get_or_init(|| Leaves::of(terms, &self.cond))
    }

    fn bears_on(&self, terms: &Terms, wanted: &Leaves) -> bool {
        let own = self.leaves(terms);
        own.mask & wanted.mask != 0 && own.list.iter().any(|&leaf| wanted.contains(leaf))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Facts {
    facts: Vec<Fact>,
    /// For each fact, the one before it on its path.
    older: Vec<Option<u32>>,
    /// For each fact, the newest equation on its path.
    equation: Vec<Option<u32>>,
    /// What holds wherever the leaf has a meaning.
    attached: FxHashMap<Leaf, SmallVec<[u32; 2]>>,
    counts: FxHashMap<LoopKey, Poly>,
    /// Each with the one before it in its context.
    assumed_counts: Vec<(LoopKey, Poly, Option<u32>)>,
}

impl Facts {
    /// `context`, and `cond` as well.
    pub(crate) fn add(&mut self, context: Context, cond: Cond) -> Context {
        if let Cond::All(parts) = cond {
            return parts.into_iter().fold(context, |context, part| self.add(context, part));
        }
        let own = matches!(cond, Cond::Zero(_)).then_some(self.facts.len() as u32);
        self.equation.push(own.or_else(|| self.equation[context.newest? as usize]));
        self.facts.push(Fact::new(cond));
        self.older.push(context.newest);
        Context { newest: Some(self.facts.len() as u32 - 1), ..context }
    }

    pub(crate) fn add_all<'a>(
        &mut self,
        context: Context,
        conds: impl IntoIterator<Item = &'a Cond>,
    ) -> Context {
        conds.into_iter().fold(context, |context, cond| self.add(context, cond.clone()))
    }

    /// States what holds at every place where `leaf` has a meaning.
    pub(super) fn attach(&mut self, leaf: Leaf, cond: Cond) {
        self.attached.entry(leaf).or_default().push(self.facts.len() as u32);
        self.facts.push(Fact::new(cond));
        self.older.push(None);
        self.equation.push(None);
    }

    /// The facts that were added to `older` to make `context`, newest first.
    pub(crate) fn since(&self, older: Context, context: Context) -> impl Iterator<Item = &Cond> {
        let path = std::iter::successors(context.newest, |&at| self.older[at as usize]);
        path.take_while(move |&at| Some(at) > older.newest).map(|at| &self.facts[at as usize].cond)
    }

    pub(crate) fn has_attached(&self, leaf: Leaf) -> bool {
        self.attached.contains_key(&leaf)
    }

    /// States that the loop's iterations are 0 to at most `count`, which is known before it.
    pub(super) fn set_count(&mut self, of: LoopKey, count: Poly) {
        self.attach(Leaf::Loop(of), Cond::at_most(&Poly::iteration(of), &count));
        self.counts.insert(of, count);
    }

    /// `context`, in which conditions on the loop's last iteration are stated in terms of `count`. That is no fact, and
    /// proves nothing.
    pub(crate) fn assume_count(&mut self, context: Context, of: LoopKey, count: Poly) -> Context {
        self.assumed_counts.push((of, count, context.assumed_count));
        Context { assumed_count: Some(self.assumed_counts.len() as u32 - 1), ..context }
    }

    pub(crate) fn count(&self, of: LoopKey) -> Option<&Poly> {
        self.counts.get(&of)
    }

    pub(crate) fn count_in(&self, context: Context, of: LoopKey) -> Option<&Poly> {
        let entry = |at: Option<u32>| Some(&self.assumed_counts[at? as usize]);
        let mut assumed = std::iter::successors(entry(context.assumed_count), |newer| entry(newer.2));
        assumed.find(|entry| entry.0 == of).map(|entry| &entry.1).or(self.count(of))
    }

    pub(super) fn len(&self) -> usize {
        self.facts.len()
    }

    /// Drops the newest facts. None of them is attached, and no context that has one is used again.
    pub(super) fn truncate(&mut self, len: usize) {
        self.facts.truncate(len);
        self.older.truncate(len);
        self.equation.truncate(len);
    }

    pub(super) fn forget_trials(&mut self, first: usize) {
        self.facts[first..].iter_mut().for_each(|fact| _ = fact.trials.take());
    }

    fn path(&self, meter: &Meter, context: Context) -> SmallVec<[u32; 64]> {
        let path = std::iter::successors(context.newest, |&at| self.older[at as usize]);
        let mut path: SmallVec<_> = path.take(meter.get(Limit::FactsScanned).saturating_add(1)).collect();
        if !meter.allows(Limit::FactsScanned, path.len()) {
            path.pop();
        }
        path
    }

    /// The nearest equations that share a leaf with `term`, or with each other, oldest first.
    pub(super) fn equations(&self, terms: &Terms, context: Context, term: Term) -> Vec<Cond> {
        let before = |at: Option<u32>| self.equation[at? as usize];
        let path = std::iter::successors(before(context.newest), |&at| before(self.older[at as usize]));
        let (mut waiting, mut found): (SmallVec<[u32; 8]>, _) =
            (path.take(MOST_EQUATIONS).collect(), Vec::new());
        if waiting.is_empty() {
            return Vec::new();
        }
        let mut wanted = Leaves::of_atoms(terms, [Atom::Read(Sign::Unsigned, term)].into_iter());
        while let Some(index) =
            waiting.iter().position(|&at| self.facts[at as usize].bears_on(terms, &wanted))
        {
            let at = waiting.remove(index) as usize;
            self.facts[at].leaves(terms).list.iter().for_each(|&leaf| wanted.insert(leaf));
            found.push(at);
        }
        found.sort_unstable();
        found.into_iter().map(|at| self.facts[at].cond.clone()).collect()
    }

    /// At most `most` facts, for a brief proof: those on `wanted` alone, its leaves' definitions, a few comparisons with
    /// other leaves, and the bounds on these.
    pub(super) fn closest(
        &self,
        terms: &Terms,
        meter: &Meter,
        context: Context,
        wanted: &Leaves,
        most: usize,
    ) -> Vec<&Fact> {
        let path = self.path(meter, context);
        let on_path = || path.iter().map(|&at| &self.facts[at as usize]);
        let attached = |leaves: &[Leaf]| -> SmallVec<[&Fact; 4]> {
            leaves
                .iter()
                .filter_map(|leaf| self.attached.get(leaf))
                .flatten()
                .map(|&at| &self.facts[at as usize])
                .collect()
        };
        let is_new = |found: &[&Fact], fact: &Fact| found.iter().all(|other| other.cond != fact.cond);
        let is_comparison = |fact: &&Fact| matches!(fact.cond, Cond::AtLeastZero(_) | Cond::Zero(_));
        let (mut found, mut bridges, mut reached) =
            (Vec::new(), SmallVec::<[&Fact; 4]>::new(), Leaves::default());
        for fact in on_path().filter(|fact| fact.bears_on(terms, wanted)) {
            match fact.leaves(terms).outside(wanted) {
                0 if found.len() < most && is_new(&found, fact) => found.push(fact),
                1 | 2 if bridges.len() < most / 2 && is_comparison(&fact) => bridges.push(fact),
                _ => {}
            }
        }
        for fact in attached(&wanted.list).into_iter().chain(bridges) {
            found.push(fact);
            fact.leaves(terms)
                .list
                .iter()
                .filter(|&&leaf| !wanted.contains(leaf))
                .for_each(|&leaf| reached.insert(leaf));
        }
        if !reached.list.is_empty() {
            let is_within = |fact: &&Fact| {
                fact.leaves(terms).list.iter().all(|&leaf| wanted.contains(leaf) || reached.contains(leaf))
            };
            let beyond = on_path()
                .filter(|fact| fact.bears_on(terms, &reached))
                .chain(attached(&reached.list))
                .filter(is_within);
            for fact in beyond.filter(|fact| !matches!(fact.cond, Cond::Any(_))).take(most) {
                if is_new(&found, fact) {
                    found.push(fact);
                }
            }
        }
        meter.note(Limit::FactsUsed, found.len());
        found.truncate(most + most / 2);
        found
    }

    /// The facts that share a leaf with `wanted`, then those that share one with these, and so on: the nearest first.
    pub(super) fn relevant(
        &self,
        terms: &Terms,
        meter: &Meter,
        context: Context,
        wanted: &Leaves,
    ) -> Vec<&Fact> {
        let mut wanted = wanted.clone();
        let (most, mut waiting) = (meter.get(Limit::FactsUsed), self.path(meter, context));
        let (mut found, mut expanded): (Vec<&Fact>, usize) = (Vec::new(), 0);
        while expanded < wanted.list.len() && found.len() <= most {
            let before = found.len();
            let attached =
                wanted.list[expanded..].iter().filter_map(|leaf| self.attached.get(leaf)).flatten();
            found.extend(attached.map(|&at| &self.facts[at as usize]));
            expanded = wanted.list.len();
            waiting.retain(|at| {
                let fact = &self.facts[*at as usize];
                let takes = found.len() <= most && fact.bears_on(terms, &wanted);
                found.extend(takes.then_some(fact));
                !takes
            });
            for fact in &found[before..] {
                fact.leaves(terms).list.iter().for_each(|&leaf| wanted.insert(leaf));
            }
        }
        meter.note(Limit::FactsUsed, found.len());
        found.truncate(most);
        found
    }
}
