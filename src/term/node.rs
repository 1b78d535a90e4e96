//! Terms and their heads, and the language of the e-graphs that are made of them.

use super::LoopKey;
use crate::expr::Op;
use crate::num::{Int, Width};
use egg::Id;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

/// A term of one [`Terms`](super::Terms).
///
/// Terms are ordered by a digest of their structure. So whatever is sorted by them, such as the parts of a polynomial,
/// comes out the same whichever questions were asked before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Term {
    pub(super) digest: u32,
    pub(super) id: u32,
}

pub(crate) type Args = SmallVec<[Term; 4]>;

impl Term {
    /// Dense, from 0, in the order of making.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.id as usize
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Names a variable, and orders it among the others. The client picks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VariableKey {
    pub index: u32,
    /// Tells apart the variables for one value in different iterations. Nothing but their order may depend on it.
    pub copy: u32,
}

impl VariableKey {
    pub(crate) const fn new(index: u32) -> VariableKey {
        VariableKey { index, copy: 0 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Head {
    /// Unsigned, below 2^w.
    Constant(Int),
    Variable(VariableKey),
    /// A comparison is `eq`, `ne`, `lt` or `le`.
    Apply(Op),
    AddRec(LoopKey),
}

impl Head {
    /// Operands are sorted by this first, which gives LLVM's order: `(-1 + (2 * %a) + %n)`.
    pub(super) fn rank(&self) -> u8 {
        match self {
            Head::Constant(_) => 0,
            Head::Apply(Op::Trunc | Op::Extend(_)) => 1,
            Head::Apply(Op::Add | Op::Mul | Op::UDiv) => 2,
            Head::AddRec(_) => 3,
            Head::Apply(_) => 4,
            Head::Variable(_) => 5,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Node {
    pub head: Head,
    pub width: Width,
    pub args: SmallVec<[Id; 4]>,
}

impl egg::Language for Node {
    type Discriminant = u8;

    fn discriminant(&self) -> u8 {
        self.head.rank()
    }

    fn matches(&self, other: &Node) -> bool {
        self.head == other.head && self.width == other.width && self.args.len() == other.args.len()
    }

    fn children(&self) -> &[Id] {
        &self.args
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.args
    }
}
