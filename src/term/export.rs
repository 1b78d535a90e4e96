//! From terms to the public expressions. Shared parts stay shared.

use super::{Head, LoopKey, Term, Terms, VariableKey};
use crate::expr::{Expr, Loop, Op};
use crate::num::Sign::Signed;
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

    /// The same, but with `k*x + k*y` written as `k*(x + y)`, and `k*x - k*y` as `k*(x - y)`, which no term can be.
    pub(crate) fn factored(&mut self, terms: &mut Terms, term: Term) -> Expr {
        if terms.args(term).is_empty() {
            return self.expr(terms, term);
        }
        if let Some(expr) = self.factored.get(&term) {
            return expr.clone();
        }
        let operands = match terms.op(term) {
            Some(Op::Add) => self.factored_summands(terms, term),
            _ => terms.args(term).to_vec().into_iter().map(|arg| self.factored(terms, arg)).collect(),
        };
        let expr = self.assemble(terms.head(term), terms.width(term), operands);
        let expr = if expr.validate().is_ok() { expr } else { self.expr(terms, term) };
        self.factored.insert(term, expr.clone());
        expr
    }

    fn factored_summands(&mut self, terms: &mut Terms, sum: Term) -> Vec<Expr> {
        let width = terms.width(sum);
        let args = terms.args(sum).to_vec();
        let factors: Vec<Int> =
            args.iter().map(|&arg| width.read(Signed, &terms.split_factor(arg).0)).collect();
        // A lone minus is a subtraction, unless there is nothing to subtract from.
        let is_negated = factors.iter().all(|factor| *factor == Int::from(-1));
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut places = FxHashMap::default();
        for (index, factor) in factors.iter().enumerate() {
            let stands_alone = factor.abs().is_one() && !is_negated;
            let place =
                if stands_alone { groups.len() } else { *places.entry(factor.abs()).or_insert(groups.len()) };
            match groups.get_mut(place) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        let mut summands = Vec::new();
        for group in groups {
            if let [only] = group[..] {
                summands.push(self.factored(terms, args[only]));
                continue;
            }
            let common = group.iter().map(|&index| &factors[index]).max().cloned().unwrap_or_default();
            let mut parts = Vec::new();
            for index in group {
                let base = terms.split_factor(args[index]).1;
                let part = if factors[index] == common { base } else { terms.scale(-1, base) };
                parts.push(self.factored(terms, part));
            }
            let inner = Expr::apply(Op::Add, width, parts);
            summands.push(Expr::apply(Op::Mul, width, [Expr::constant(width, common), inner]));
        }
        summands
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
