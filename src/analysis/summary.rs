//! What counting finds of one loop.

use crate::ir::EdgeId;
use crate::logic::Cond;
use crate::num::Int;
use crate::term::Term;

/// The two maxima are found after the rest, and only for the whole function's view.
#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    pub exits: Vec<Exit>,
    pub exact: Option<Term>,
    /// The count under assumptions, if there is no exact one.
    pub predicated: Option<(Term, Vec<Cond>)>,
    pub symbolic_max: Option<Term>,
    pub constant_max: Option<Int>,
    /// What holds at the start of every iteration.
    pub invariants: Vec<Cond>,
    /// Its share of work was spent before all the methods had been tried.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Exit {
    pub edge: EdgeId,
    /// Every iteration that takes a backedge has passed its test, which comes out the same each time that it runs it.
    pub dominates_latch: bool,
    /// It stands for all the exits from very deep inside, so nothing may be claimed of it.
    pub is_far: bool,
    /// No defined run takes it.
    pub is_dead: bool,
    /// With what it assumes.
    pub count: Option<(Count, Vec<Cond>)>,
}

/// When a test ends its loop. Both terms are known on entry, and matter only if the test runs at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    /// Whenever the test runs, the iteration number is at most this, and the test ends the loop just if they are equal.
    At(Term),
    /// The test never ends the loop if this `i1` is true, and else does so at once.
    Unless(Term),
}

impl Count {
    pub(crate) fn term(self) -> Option<Term> {
        match self {
            Count::At(term) => Some(term),
            Count::Unless(_) => None,
        }
    }
}

impl Summary {
    /// The exact count, or else the predicated one, with what it assumes.
    pub(crate) fn count(&self) -> Option<(Term, Vec<Cond>)> {
        match self.exact {
            Some(count) => Some((count, Vec::new())),
            None => self.predicated.clone(),
        }
    }

    pub(crate) fn live_exits(&self) -> impl Iterator<Item = &Exit> {
        self.exits.iter().filter(|exit| !exit.is_dead)
    }
}

impl Exit {
    pub(crate) fn exact(&self) -> Option<Term> {
        self.count.as_ref().filter(|(_, assumed)| assumed.is_empty())?.0.term()
    }
}
