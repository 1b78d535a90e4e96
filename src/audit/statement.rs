//! What a claim says. `B` and `V` are blocks and values, or their names until those are found.

use crate::expr::{Expr, WrapFlags};
use crate::ir::{Block, Value};
use crate::num::Int;

/// The assertion holds in every defined run in which the premises do. No expression of either divides by zero, whether
/// the premises hold or not.
#[derive(Clone, Debug)]
pub(super) struct Statement<B = Block, V = Value> {
    pub premises: Vec<Premise<B>>,
    pub assertion: Assertion<B, V>,
    /// Whoever evaluates its expressions freezes each variable first, so no `umin` passes poison on.
    pub freezes_variables: bool,
}

/// An `i1` that is true on entry to a loop, or a recurrence that keeps a flag throughout it.
#[derive(Clone, Debug)]
pub(super) struct Premise<B = Block> {
    pub header: B,
    pub expr: Expr,
    pub flag: Option<WrapFlags>,
}

#[derive(Clone, Debug)]
pub(super) enum Assertion<B = Block, V = Value> {
    /// About each entry into the loop with this header.
    Loop(B, Course<B>),
    At(Site<B, V>, Property),
}

/// How a loop runs and ends.
#[derive(Clone, Debug)]
pub(super) enum Course<B = Block> {
    Count(Count<B>),
    /// It is not left by an edge from the one block to the other.
    Avoids(B, B),
    /// When it is left, this divides the number of backedges plus one.
    Multiple(Int),
}

/// No run takes more backedges than `expr`. If it is exact, none takes fewer and leaves: from `exit`, if one is named.
#[derive(Clone, Debug)]
pub(super) struct Count<B = Block> {
    pub expr: Expr,
    pub is_exact: bool,
    pub exit: Option<B>,
}

/// The moments of a run at which a property is claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Site<B = Block, V = Value> {
    /// The value has just been computed, and is not poison.
    Value(V),
    /// The value's innermost loop is being left. The value was computed in this iteration, and is not poison.
    Exit(V),
    /// An iteration begins.
    Header(B),
    /// An edge is taken from this block.
    Test(B),
}

#[derive(Clone, Debug)]
pub(super) enum Property {
    /// The site's value equals the expression.
    Equals(Expr),
    /// The site's value is in a wrapping, half-open interval. Equal ends make it empty.
    Within(Int, Int),
    /// A node keeps a flag if evaluating `whole` gets to it; a recurrence, in every iteration so far.
    /// Unless `covers_poison`, that says nothing where the node is made of poison.
    Keeps { whole: Expr, node: Expr, flag: WrapFlags, covers_poison: bool },
}

impl<B> Premise<B> {
    /// What is evaluated on entry to the loop.
    pub(super) fn evaluated(&self) -> &[Expr] {
        if self.flag.is_some() { self.expr.operands() } else { std::slice::from_ref(&self.expr) }
    }
}

impl<B: Clone, V: Clone> Assertion<B, V> {
    /// The expression that a client would expand, and where. One exit's count is of use only to a run that tests it.
    pub(super) fn evaluated(&self) -> Option<(Site<B, V>, &Expr)> {
        match self {
            Assertion::Loop(header, Course::Count(Count { expr, exit, .. })) => {
                Some((exit.clone().map_or_else(|| Site::Header(header.clone()), Site::Test), expr))
            }
            Assertion::Loop(..) => None,
            Assertion::At(site, property) => Some((site.clone(), property.claimed_value()?)),
        }
    }
}

impl Statement {
    pub(super) fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let own = match &self.assertion {
            Assertion::At(_, property) => property.expr(),
            assertion => assertion.evaluated().map(|it| it.1),
        };
        self.premises.iter().map(|premise| &premise.expr).chain(own)
    }
}

impl Site {
    pub(super) fn value(self) -> Option<Value> {
        if let Site::Value(value) | Site::Exit(value) = self { Some(value) } else { None }
    }
}

impl Property {
    pub(super) fn claimed_value(&self) -> Option<&Expr> {
        if let Property::Equals(expr) = self { Some(expr) } else { None }
    }

    pub(super) fn expr(&self) -> Option<&Expr> {
        if let Property::Keeps { whole, .. } = self { Some(whole) } else { self.claimed_value() }
    }
}
