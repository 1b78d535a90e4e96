//! Finds the definition that each use of a variable means, and adds the phis that merge the versions of a loop.
//!
//! The definitions of one variable lie in different versions of its loop, and each version can be reached without the
//! others. So if one of them dominates a use, no other can come between the two: the way round the first would lead to
//! the use as well. For the same reason, a block has the value that its dominator has, unless that dominator is above some
//! definition. A phi is needed only where it is.

use super::PREFIX;
use super::body::{Body, Code, Kind, Label, Line, Piece, Variable};
use crate::ir::dominators::Tree;
use crate::ir::{Function, Value};
use crate::llvm::{Listing, Local};
use rustc_hash::FxHashMap;

pub(super) struct Renaming<'a, 'm> {
    body: &'a Body<'m>,
    function: &'a Function,
    listing: &'a Listing<'m>,
    tree: Tree,
    definitions: FxHashMap<Variable, Vec<(Label, &'a Line<'m>)>>,
    /// What a variable is at the end of a block.
    known: FxHashMap<(Variable, Label), String>,
    /// The phis that have been named, and are still to be written.
    unwritten: Vec<(Value, Label)>,
}

impl<'a, 'm> Renaming<'a, 'm> {
    pub(super) fn new(body: &'a Body<'m>, function: &'a Function, listing: &'a Listing<'m>) -> Self {
        let successors: Vec<Vec<usize>> =
            body.labels().map(|block| body[block].successors().iter().map(|it| it.0).collect()).collect();
        let mut definitions = FxHashMap::<_, Vec<_>>::default();
        for block in body.labels() {
            for line in &body[block].lines {
                if let Some(variable) = line.defines {
                    definitions.entry(variable).or_default().push((block, line));
                }
            }
        }
        Renaming {
            body,
            function,
            listing,
            tree: Tree::new(function.entry().index(), &successors),
            definitions,
            known: FxHashMap::default(),
            unwritten: Vec::new(),
        }
    }

    /// The text of some code that runs in `block`.
    pub(super) fn spell(&mut self, code: &Code<'m>, block: Label) -> String {
        let mut text = String::new();
        for piece in code {
            match piece {
                Piece::Text(plain) => text += plain,
                Piece::Use(variable) => text += &self.operand(*variable, block),
                Piece::Target(label) => text += &self.body[*label].name,
            }
        }
        text
    }

    /// Whether the text's own name for a variable is right everywhere.
    pub(super) fn is_unchanged(&self, variable: Variable) -> bool {
        match self.definitions.get(&variable).map(Vec::as_slice) {
            Some([(_, line)]) => line.written.is_some(),
            Some(_) => false,
            None => true,
        }
    }

    fn operand(&mut self, variable: Variable, block: Label) -> String {
        let definitions = self.definitions.get(&variable).cloned().unwrap_or_default();
        let value = match (variable, &definitions[..]) {
            (Variable::Given(value), _) if definitions.is_empty() || !self.tree.is_reachable(block.0) => {
                return self.listing.name(Local::Value(value)).unwrap_or("undef".into());
            }
            (_, &[(home, line)]) => return self.defined_by(line, home),
            (Variable::Given(value), _) => Some(value),
            // What is new is used only where its own definition dominates.
            (Variable::New(_), _) => None,
        };
        let mut passed = Vec::new();
        let mut at = block;
        let found = loop {
            if let Some(known) = self.known.get(&(variable, at)) {
                break known.clone();
            }
            passed.push(at);
            if let Some(&(home, line)) = definitions.iter().find(|it| self.tree.dominates(it.0.0, at.0)) {
                break self.defined_by(line, home);
            }
            let (Some(above), Some(value)) = (self.tree.dominator(at.0), value) else { break "undef".into() };
            if definitions.iter().any(|it| self.tree.dominates(above, it.0.0)) {
                self.unwritten.push((value, at));
                break phi_name(value, at);
            }
            at = Label(above);
        };
        self.known.extend(passed.into_iter().map(|at| ((variable, at), found.clone())));
        found
    }

    fn defined_by(&mut self, line: &Line<'m>, home: Label) -> String {
        match &line.kind {
            Kind::Alias(code) => self.spell(code, home),
            _ => line.name.clone().unwrap_or_default(),
        }
    }

    /// The phis that the uses so far have needed, each with its block.
    pub(super) fn phis(&mut self) -> Vec<(Label, String)> {
        let mut phis = Vec::new();
        while let Some((value, block)) = self.unwritten.pop() {
            let mut entries = Vec::new();
            for &from in &self.body[block].predecessors {
                let operand = match self.tree.is_reachable(from.0) {
                    true => self.operand(Variable::Given(value), from),
                    false => "undef".into(),
                };
                entries.push(format!("[ {operand}, {} ]", self.body[from].name));
            }
            let ty = self.listing.type_of(self.function, value).unwrap_or_default();
            phis.push((block, format!("{} = phi {ty} {}", phi_name(value, block), entries.join(", "))));
        }
        phis
    }
}

fn phi_name(value: Value, block: Label) -> String {
    format!("%{PREFIX}v{}.b{}", value.index(), block.0)
}
