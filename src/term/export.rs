//! From terms to the public expressions. Shared parts stay shared.

use super::{Head, LoopKey, Term, Terms, VariableKey};
use crate::expr::{Expr, Loop};
use crate::num::Width;
use rustc_hash::FxHashMap;

/// The client's own handles for its keys.
pub(crate) trait Names {
    fn variable(&mut self, key: VariableKey, width: Width) -> Expr;
    fn of_loop(&mut self, key: LoopKey) -> Loop;
}

/// Exports the terms of one [`Terms`].
pub(crate) struct Exporter<N> {
    pub names: N,
    done: FxHashMap<Term, Expr>,
}

impl<N: Names> Exporter<N> {
    pub(crate) fn new(names: N) -> Exporter<N> {
        Exporter { names, done: FxHashMap::default() }
    }

    pub(crate) fn expr(&mut self, terms: &Terms, term: Term) -> Expr {
        if let Some(expr) = self.done.get(&term) {
            return expr.clone();
        }
        let operands: Vec<Expr> = terms.args(term).iter().map(|&arg| self.expr(terms, arg)).collect();
        let expr = self.assemble(terms.head(term), terms.width(term), operands);
        self.done.insert(term, expr.clone());
        expr
    }

    /// One node over operands that are exported already.
    pub(crate) fn assemble(&mut self, head: &Head, width: Width, operands: Vec<Expr>) -> Expr {
        match head {
            Head::Constant(value) => Expr::constant(width, value.clone()),
            Head::Variable(key) => self.names.variable(*key, width),
            Head::Apply(op) => Expr::apply(*op, width, operands),
            Head::AddRec(of) => Expr::addrec(&self.names.of_loop(*of), operands),
        }
    }
}
