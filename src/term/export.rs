//! From terms to the public expressions. Shared parts stay shared.

use super::{Head, LoopKey, Term, Terms, VariableKey};
use crate::expr::{Expr, Loop, Op};
use crate::num::{Int, Width};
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
    factored: FxHashMap<Term, Expr>,
}

impl<N: Names> Exporter<N> {
    pub(crate) fn new(names: N) -> Exporter<N> {
        Exporter { names, done: FxHashMap::default(), factored: FxHashMap::default() }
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

    /// The same, but with `k*x + k*y` written as `k*(x + y)`, which is smaller and which no term can be.
    pub(crate) fn factored(&mut self, terms: &mut Terms, term: Term) -> Expr {
        if terms.args(term).is_empty() {
            return self.expr(terms, term);
        }
        if let Some(expr) = self.factored.get(&term) {
            return expr.clone();
        }
        let (width, mut groups) = (terms.width(term), Vec::<(Int, Vec<Term>, Term)>::new());
        let mut places = FxHashMap::default();
        for arg in terms.args(term).to_vec() {
            let (factor, base) =
                if terms.op(term) == Some(Op::Add) { terms.split_factor(arg) } else { (Int::ONE, arg) };
            let place = if factor.is_one() {
                groups.len()
            } else {
                *places.entry(factor.clone()).or_insert(groups.len())
            };
            match groups.get_mut(place) {
                Some(group) => group.1.push(base),
                None => groups.push((factor, vec![base], arg)),
            }
        }
        let operands = groups.into_iter().map(|(factor, bases, first)| {
            if bases.len() == 1 {
                return vec![self.factored(terms, first)];
            }
            // A factor costs a product only one node, so two of those gain nothing.
            let saved: usize =
                bases.iter().map(|&base| if terms.op(base) == Some(Op::Mul) { 1 } else { 2 }).sum();
            if saved <= 2 + usize::from(bases.len() < terms.args(term).len()) {
                let each: Vec<Term> = bases.iter().map(|&base| terms.scale(factor.clone(), base)).collect();
                return each.into_iter().map(|part| self.factored(terms, part)).collect();
            }
            let sum = Expr::apply(Op::Add, width, bases.into_iter().map(|base| self.factored(terms, base)));
            vec![Expr::apply(Op::Mul, width, [Expr::constant(width, factor), sum])]
        });
        let operands = operands.flatten().collect();
        let expr = self.assemble(terms.head(term), width, operands);
        let expr = if expr.validate().is_ok() && expr.size() < terms.size(term) as u64 {
            expr
        } else {
            self.expr(terms, term)
        };
        self.factored.insert(term, expr.clone());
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
