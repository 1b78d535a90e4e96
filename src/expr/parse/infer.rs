//! Widths, by unification over all the texts of a query.
//!
//! What the texts require comes first, then what they suggest, then the default. Only a requirement can fail.

use super::Declarations;
use super::tree::{Form, Id, Role, Tree};
use crate::error::Error;
use crate::expr::{Loop, Op};
use crate::num::Width;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

/// Classes of nodes that have one width.
pub(super) struct Widths {
    classes: UnionFind<Id>,
    /// By each class's representative.
    known: Vec<Option<Width>>,
    /// The bits of each class's longest number, by its representative.
    longest: Vec<u32>,
}

impl Widths {
    /// `stated` gives the widths of some roots, and `counts` the names that stand for a loop's count.
    pub(super) fn infer(
        tree: &Tree,
        declarations: &Declarations,
        counts: &FxHashMap<&str, Loop>,
        stated: &[(Id, Width)],
    ) -> Result<Widths, Error> {
        let size = tree.nodes.len();
        let mut widths =
            Widths { classes: UnionFind::new(size), known: vec![None; size], longest: vec![0; size] };
        let mut first_uses: FxHashMap<&str, Id> = FxHashMap::default();
        for (id, node) in tree.nodes.iter().enumerate() {
            match &node.form {
                Form::Name(name) if counts.contains_key(&**name) => {}
                Form::Name(name) => match declarations.find_variable(name) {
                    Some(variable) => widths.known[id] = Some(variable.width()),
                    None => widths.require(tree, *first_uses.entry(name).or_insert(id), id)?,
                },
                _ if node.inner_role() == Role::Wrapped => widths.constrain(tree, id)?,
                _ => {}
            }
            if matches!(node.role, Role::Fact | Role::Goal) && node.inner_role() == Role::Wrapped {
                widths.fix(id, Width::I1).map_err(|_| {
                    tree.refuse(id, "expected a comparison or an i1 expression, found a wider value")
                })?;
            }
        }
        for &(id, width) in stated {
            widths.fix(id, width).map_err(|error| tree.locate(id, error))?;
        }
        for (id, node) in tree.nodes.iter().enumerate() {
            match &node.form {
                Form::Address(width) => _ = widths.fix(node.operands[0], *width),
                Form::Name(name) if counts.contains_key(&**name) => _ = widths.fix(id, Width::I64),
                _ => {}
            }
        }
        for (id, node) in tree.nodes.iter().enumerate() {
            if let Form::Opaque(text) = &node.form {
                _ = widths.unify(*first_uses.entry(text).or_insert(id), id);
                if let Some(variable) = declarations.opaque_variables(text).first() {
                    _ = widths.fix(id, variable.width());
                }
            }
        }
        for (id, node) in tree.nodes.iter().enumerate() {
            if let Form::Number(value) = &node.form {
                let longest = &mut widths.longest[widths.classes.find(id)];
                *longest = value.bit_len().max(*longest);
            }
        }
        Ok(widths)
    }

    /// `None` where nothing fixes the width.
    pub(super) fn of(&self, id: Id) -> Option<Width> {
        self.known[self.classes.find(id)]
    }

    /// The width where nothing fixes it. LLVM prints an `i128` expression with no type, so 64 bits grow to hold a number.
    pub(super) fn assumed(&self, id: Id, default: Width) -> Width {
        let needed = Width::new(self.longest[self.classes.find(id)].next_power_of_two());
        needed.filter(|_| default == Width::I64).map_or(default, |needed| needed.max(default))
    }

    /// Relates a new node to its operands.
    fn constrain(&mut self, tree: &Tree, id: Id) -> Result<(), Error> {
        let node = &tree.nodes[id];
        let (own, like) = match node.form {
            Form::Read(_) => return Ok(()),
            Form::Apply(Op::Select) => {
                let test = node.operands[0];
                self.fix(test, Width::I1).map_err(|error| tree.locate(test, error))?;
                return node.operands[1..].iter().try_for_each(|&arm| self.require(tree, id, arm));
            }
            Form::Cast(_, width) | Form::Address(width) => (Some(width), node.operands[0]),
            Form::Apply(Op::Compare(_)) | Form::Relate(_) => (Some(Width::I1), node.operands[0]),
            Form::Apply(Op::And | Op::Or) | Form::Not => (Some(Width::I1), id),
            Form::Typed(width) => (Some(width), id),
            _ => (None, id),
        };
        self.known[id] = own;
        node.operands.iter().try_for_each(|&operand| self.require(tree, like, operand))
    }

    fn require(&mut self, tree: &Tree, like: Id, id: Id) -> Result<(), Error> {
        self.unify(like, id).map_err(|error| tree.locate(id, error))
    }

    fn unify(&mut self, like: Id, id: Id) -> Result<(), Error> {
        if let Some(width) = self.of(like) {
            self.fix(id, width)?;
        }
        let width = self.of(id);
        self.classes.union(like, id);
        self.known[self.classes.find(id)] = width;
        Ok(())
    }

    fn fix(&mut self, id: Id, expected: Width) -> Result<(), Error> {
        match *self.known[self.classes.find(id)].get_or_insert(expected) {
            found if found == expected => Ok(()),
            found => Err(Error::WidthMismatch { expected, found }),
        }
    }
}
