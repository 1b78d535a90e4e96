//! The e-graph's language.

use super::LoopKey;
use crate::expr::Op;
use crate::num::{Int, Width};
use smallvec::SmallVec;

/// A term of one [`Terms`](super::Terms).
pub(crate) type Term = egg::Id;
pub(crate) type Args = SmallVec<[Term; 4]>;

/// Names a variable, and orders it among the others. The client picks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VariableKey(pub u32);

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
    pub args: Args,
}

impl egg::Language for Node {
    type Discriminant = u8;

    fn discriminant(&self) -> u8 {
        self.head.rank()
    }

    fn matches(&self, other: &Node) -> bool {
        self.head == other.head && self.width == other.width && self.args.len() == other.args.len()
    }

    fn children(&self) -> &[Term] {
        &self.args
    }

    fn children_mut(&mut self) -> &mut [Term] {
        &mut self.args
    }
}
