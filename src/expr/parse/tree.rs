//! Parsed text, before widths are known.
//!
//! A node's operands come before it, so every later pass is a loop and none recurses.

use crate::error::{Error, Place};
use crate::expr::{Op, Relation, WrapFlags};
use crate::num::{Int, Sign, Width};
use smallvec::SmallVec;
use std::ops::Range;

pub(super) type Id = usize;

pub(super) enum Form {
    Number(Int),
    /// A name in its one spelling.
    Name(String),
    /// `vscale`, `undef` or a constant expression: one text, which may stand at several widths.
    Opaque(String),
    /// `iN x`.
    Typed(Width),
    /// A `let`, or a use of one of its bindings.
    Same,
    Negate,
    /// `!x`.
    Not,
    Apply(Op),
    Cast(Op, Width),
    /// `ptrtoint` or `ptrtoaddr`. A pointer is its address.
    Address(Width),
    AddRec(String),
    /// A comparison that is written with a symbol.
    Relate(Relation),
    /// `signed(x)` or `unsigned(x)`.
    Read(Sign),
}

/// What a node stands for. The same `a + b` wraps in an expression and does not in a fact.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Wrapped,
    Integer,
    Fact,
    /// Like a fact, but `==` and `!=` compare wrapped values.
    Goal,
}

pub(super) struct Node {
    pub(super) form: Form,
    pub(super) operands: SmallVec<[Id; 2]>,
    pub(super) flags: WrapFlags,
    pub(super) role: Role,
    pub(super) input: usize,
    pub(super) span: Range<usize>,
}

impl Node {
    /// The role of the operands. If that is `Wrapped` and the node's is not, the node is still an expression.
    pub(super) fn inner_role(&self) -> Role {
        match (self.role, &self.form) {
            (Role::Integer, Form::Number(_) | Form::Negate) => Role::Integer,
            (Role::Integer, Form::Apply(Op::Add | Op::Mul)) if self.flags.is_empty() => Role::Integer,
            (Role::Fact | Role::Goal, Form::Apply(Op::And | Op::Or) | Form::Not) => self.role,
            (Role::Goal, Form::Relate(Relation::Eq | Relation::Ne)) => Role::Wrapped,
            (Role::Fact | Role::Goal, Form::Relate(_)) => Role::Integer,
            _ => Role::Wrapped,
        }
    }
}

/// The nodes of all the texts of one query.
pub(super) struct Tree<'a> {
    pub(super) sources: Vec<&'a str>,
    pub(super) nodes: Vec<Node>,
}

impl Tree<'_> {
    /// Gives `role` to `root`, and what follows from it to the nodes from `first` on.
    pub(super) fn assign(&mut self, first: Id, root: Id, role: Role) {
        self.nodes[root].role = role;
        for id in (first..=root).rev() {
            let role = self.nodes[id].inner_role();
            let (earlier, rest) = self.nodes.split_at_mut(id);
            rest[0].operands.iter().for_each(|&operand| earlier[operand].role = role);
        }
    }

    pub(super) fn locate(&self, id: Id, error: Error) -> Error {
        let node = &self.nodes[id];
        error.at(Place::new(node.input, self.sources[node.input], node.span.clone()))
    }

    pub(super) fn refuse(&self, id: Id, message: impl Into<String>) -> Error {
        self.locate(id, Error::Syntax(message.into()))
    }
}
