//! What is known where, and which of it matters to a goal.
//!
//! A fact holds, of the latest values, in every defined run that has passed its spot. So it holds at every spot that
//! its own dominates. Leaving facts out can only lose proofs.

use super::formula::{Node, Term, Terms};
use crate::ir::{Block, Cfg};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// Why a fact holds, which tells how likely it is to matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A condition that was tested or assumed, or a claim that was proved.
    Condition,
    /// An instruction was not undefined behaviour.
    Safety,
    /// It says what this variable is, and matters only where the variable does.
    Defines(Term),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fact {
    pub term: Term,
    pub role: Role,
}

impl Fact {
    pub(super) fn condition(term: Term) -> Fact {
        Fact { term, role: Role::Condition }
    }

    /// One fact for each conjunct.
    pub(super) fn split(terms: &Terms, term: Term, role: Role) -> impl Iterator<Item = Fact> + use<> {
        terms.conjuncts(term).into_iter().map(move |term| Fact { term, role })
    }
}

/// Just after the instruction at `position`; 0 is the block's entry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub block: Block,
    pub position: u32,
}

impl Spot {
    pub(super) fn entry(block: Block) -> Spot {
        Spot { block, position: 0 }
    }

    pub(super) fn end(block: Block) -> Spot {
        Spot { block, position: u32::MAX }
    }
}

/// What a goal may assume: the facts of spots that are passed with no backedge between them, and some more.
#[derive(Clone, Debug, Default)]
pub(super) struct Context {
    pub spots: SmallVec<[Spot; 2]>,
    pub extra: Vec<Fact>,
}

/// How far a slice reaches from the goal's own variables.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    /// How often it takes in the facts that bring new integers.
    pub rounds: usize,
    /// The most new integers in a round.
    pub integers: usize,
    pub facts: usize,
}

pub(super) struct Facts<'f> {
    cfg: &'f Cfg,
    stored: Vec<(Fact, Spot)>,
    /// Without those about other iterations.
    by_block: FxHashMap<Block, Vec<Fact>>,
    by_variable: FxHashMap<Term, Vec<usize>>,
    by_term: FxHashMap<Term, SmallVec<[usize; 2]>>,
}

impl<'f> Facts<'f> {
    pub(super) fn new(cfg: &'f Cfg) -> Facts<'f> {
        let (by_block, by_variable, by_term) = Default::default();
        Facts { cfg, stored: Vec::new(), by_block, by_variable, by_term }
    }

    pub(super) fn add(&mut self, terms: &Terms, spot: Spot, term: Term, role: Role) {
        for fact in Fact::split(terms, term, role) {
            if self.index(terms, spot, fact) {
                self.by_block.entry(spot.block).or_default().push(fact);
            }
        }
    }

    /// Adds a fact that [`Facts::of`] does not list. False if it was known.
    pub(super) fn index(&mut self, terms: &Terms, spot: Spot, fact: Fact) -> bool {
        let id = self.stored.len();
        let is_known = self.by_term.get(&fact.term).into_iter().flatten().any(|&known| {
            let role = self.stored[known].0.role;
            self.holds(known, &[spot]) && (role == fact.role || role == Role::Condition)
        });
        if is_known || fact.term == Term::TRUE {
            return false;
        }
        self.stored.push((fact, spot));
        self.by_term.entry(fact.term).or_default().push(id);
        let owner =
            if let Role::Defines(owner) = &fact.role { Some(std::slice::from_ref(owner)) } else { None };
        for &variable in owner.unwrap_or(terms.variables(fact.term)) {
            self.by_variable.entry(variable).or_default().push(id);
        }
        true
    }

    /// The facts that a block establishes about its own iteration.
    pub(super) fn of(&self, block: Block) -> &[Fact] {
        self.by_block.get(&block).map_or(&[], Vec::as_slice)
    }

    fn holds(&self, id: usize, spots: &[Spot]) -> bool {
        let own = self.stored[id].1;
        spots.iter().any(|spot| match own.block == spot.block {
            true => own.position <= spot.position,
            false => self.cfg.dominates(own.block, spot.block),
        })
    }

    /// Whether each conjunct is itself a fact.
    pub(super) fn knows(&self, terms: &Terms, context: &Context, term: Term) -> bool {
        terms.conjuncts(term).into_iter().all(|part| {
            context.extra.iter().any(|fact| fact.term == part)
                || self.by_term.get(&part).into_iter().flatten().any(|&id| self.holds(id, &context.spots))
        })
    }

    /// The facts nearest to `seeds`, in ascending order.
    pub(super) fn slice(&self, terms: &Terms, context: &Context, seeds: &[Term], reach: Reach) -> Vec<Term> {
        let mut slice = Slice::new(terms);
        seeds.iter().for_each(|&seed| slice.mention(seed));
        let (mut waiting, mut listed) = (context.extra.clone(), FxHashSet::default());
        for round in 0..=reach.rounds {
            // First whatever brings no new integer. It may bring truth values, and they more facts.
            loop {
                for variable in std::mem::take(&mut slice.unexplored) {
                    let ids = self.by_variable.get(&variable).into_iter().flatten().rev();
                    let ids = ids.filter(|&&id| self.holds(id, &context.spots) && listed.insert(id));
                    waiting.extend(ids.take(8 * reach.facts).map(|&id| self.stored[id].0));
                }
                for safety in [false, true] {
                    waiting.retain(|fact| {
                        let is_due = (fact.role == Role::Safety) == safety && slice.taken.len() < reach.facts;
                        !(is_due && slice.cost(fact) == Some(0) && slice.take(fact.term))
                    });
                }
                if slice.unexplored.is_empty() {
                    break;
                }
            }
            if round == reach.rounds {
                break;
            }
            let weight = |fact: &Fact| if fact.role == Role::Safety { 6 } else { 1 };
            let mut offers: Vec<_> =
                waiting.iter().filter_map(|fact| Some((slice.cost(fact)? * weight(fact), *fact))).collect();
            offers.sort_by_key(|offer| offer.0);
            let mut left = reach.integers;
            for (_, fact) in offers {
                let cost = slice.cost(&fact).unwrap_or(0) * weight(&fact).min(3);
                if cost <= left && slice.taken.len() < reach.facts * (round + 1) / (reach.rounds + 1) + 8 {
                    left -= cost;
                    slice.take(fact.term);
                }
            }
        }
        let mut taken: Vec<Term> = slice.taken.into_iter().collect();
        taken.sort_unstable();
        taken
    }
}

struct Slice<'a> {
    terms: &'a Terms,
    variables: FxHashSet<Term>,
    unexplored: Vec<Term>,
    taken: FxHashSet<Term>,
}

impl<'a> Slice<'a> {
    fn new(terms: &'a Terms) -> Slice<'a> {
        Slice { terms, variables: FxHashSet::default(), unexplored: Vec::new(), taken: FxHashSet::default() }
    }

    fn mention(&mut self, term: Term) {
        let new = self.terms.variables(term).iter().filter(|&&variable| self.variables.insert(variable));
        self.unexplored.extend(new);
    }

    fn take(&mut self, term: Term) -> bool {
        self.taken.insert(term);
        self.mention(term);
        true
    }

    /// How many integers a fact would bring, if it touches the slice.
    fn cost(&self, fact: &Fact) -> Option<usize> {
        let (variables, is_in) =
            (self.terms.variables(fact.term), |variable| self.variables.contains(variable));
        let touches =
            if let Role::Defines(owner) = &fact.role { is_in(owner) } else { variables.iter().any(is_in) };
        let is_integer = |variable: &&Term| matches!(self.terms.node(**variable), Node::Integer(_));
        touches.then(|| variables.iter().filter(is_integer).filter(|variable| !is_in(variable)).count())
    }
}
