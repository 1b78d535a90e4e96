//! A scratch e-graph over terms.
//!
//! Every member of a class is a finished, canonical term within the size limits. So to extract is to choose one: that
//! cannot enter a cycle, even one of no cost.

use crate::term::{Cost, Node, Term, Terms};
use egg::{Analysis, DidMerge, EGraph, Id, Language};
use quanta::Clock;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum ENode {
    /// A term whose inside is of no interest.
    Whole(Term),
    /// Its operands are classes of the scratch e-graph.
    Open(Node),
}

impl Language for ENode {
    type Discriminant = Option<u8>;

    fn discriminant(&self) -> Option<u8> {
        match self {
            ENode::Whole(_) => None,
            ENode::Open(node) => Some(node.discriminant()),
        }
    }

    fn matches(&self, other: &ENode) -> bool {
        match (self, other) {
            (ENode::Open(ours), ENode::Open(theirs)) => ours.matches(theirs),
            _ => self == other,
        }
    }

    fn children(&self) -> &[Id] {
        match self {
            ENode::Whole(_) => &[],
            ENode::Open(node) => &node.args,
        }
    }

    fn children_mut(&mut self) -> &mut [Id] {
        match self {
            ENode::Whole(_) => &mut [],
            ENode::Open(node) => &mut node.args,
        }
    }
}

/// Ordered by cost, then by age: a rewrite must gain something to be extracted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Member {
    cost: Cost,
    age: usize,
    term: Term,
}

/// Keeps each class's members, cheapest first.
#[derive(Debug)]
pub(super) struct Members;

impl Analysis<ENode> for Members {
    type Data = SmallVec<[Member; 2]>;

    fn make(_: &mut EGraph<ENode, Members>, _: &ENode, _: Id) -> Self::Data {
        SmallVec::new()
    }

    fn merge(&mut self, into: &mut Self::Data, from: Self::Data) -> DidMerge {
        into.extend(from);
        into.sort_unstable();
        // A parent's data does not depend on its operands'.
        DidMerge(false, false)
    }
}

pub(super) struct Scratch {
    pub graph: EGraph<ENode, Members>,
    ids: FxHashMap<Term, Id>,
}

impl Scratch {
    pub(super) fn new(explains: bool) -> Scratch {
        let graph = EGraph::new(Members);
        let graph = if explains {
            graph.with_explanations_enabled().without_explanation_length_optimization()
        } else {
            graph
        };
        Scratch { graph, ids: FxHashMap::default() }
    }

    /// Restores congruence. egg times that for its log, and a process's first look at its clock would spend a millisecond
    /// or more on calibrating it, so it gets one that stands still.
    pub(super) fn rebuild(&mut self) {
        thread_local!(static STOPPED: Clock = Clock::mock().0);
        STOPPED.with(|clock| quanta::with_clock(clock, || self.graph.rebuild()));
    }

    /// Adds a term. Only the parts that `is_open` accepts take part in congruence.
    pub(super) fn add(&mut self, terms: &Terms, term: Term, is_open: &impl Fn(Term) -> bool) -> Id {
        if let Some(&id) = self.ids.get(&term) {
            return id;
        }
        let id = match is_open(term) {
            true => self.add_over(terms, term, terms.args(term), is_open),
            false => self.graph.add_uncanonical(ENode::Whole(term)),
        };
        let member = Member { cost: terms.cost(term), age: self.ids.len(), term };
        let members = &mut self.graph[id].data;
        members.insert(members.partition_point(|other| *other < member), member);
        self.ids.insert(term, id);
        id
    }

    /// Adds the top of `term` over other operands, without folding it.
    pub(super) fn add_over(
        &mut self,
        terms: &Terms,
        term: Term,
        args: &[Term],
        is_open: &impl Fn(Term) -> bool,
    ) -> Id {
        let args = args.iter().map(|&arg| self.add(terms, arg, is_open)).collect();
        self.graph.add_uncanonical(ENode::Open(Node {
            head: terms.head(term).clone(),
            width: terms.width(term),
            args,
        }))
    }

    /// The class of a term that was added.
    pub(super) fn class(&self, term: Term) -> Option<Id> {
        Some(self.graph.find(*self.ids.get(&term)?))
    }

    /// The terms known to equal `term`, cheapest first.
    pub(super) fn members(&self, term: Term) -> impl Iterator<Item = Term> + '_ {
        self.ids.get(&term).into_iter().flat_map(|&id| &self.graph[id].data).map(|member| member.term)
    }
}
