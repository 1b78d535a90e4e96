//! From the public expressions and conditions to terms. All that is imported was surveyed first.

use super::Engine;
use super::survey::Keys;
use crate::error::Error;
use crate::expr::{Condition, ConditionKind, Expr, Kind, Loop, Quantity, QuantityKind, Variable};
use crate::limits::fixed::engine::MOST_EXPANDED_TERMS;
use crate::logic::{Atom, Cond, Poly, Prover};
use crate::term::{Args, LoopKey, Term, Terms, VariableInfo, VariableKey};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub(super) struct Importer<'a> {
    engine: &'a Engine,
    pub keys: Rc<Keys>,
    loops: FxHashMap<Loop, LoopKey>,
    done: FxHashMap<Expr, Term>,
}

impl<'a> Importer<'a> {
    pub(super) fn new(engine: &'a Engine, keys: Rc<Keys>) -> Importer<'a> {
        let loops = keys.loops.iter().cloned().zip((0..).map(LoopKey)).collect();
        Importer { engine, keys, loops, done: FxHashMap::default() }
    }

    /// An importer that takes each term wherever it meets its expression.
    pub(super) fn replacing(&self, parts: impl IntoIterator<Item = (Expr, Term)>) -> Importer<'a> {
        Importer { done: parts.into_iter().collect(), ..Importer::new(self.engine, self.keys.clone()) }
    }

    /// From here on, takes `term` for `part`, which equals it.
    pub(super) fn replace(&mut self, part: Expr, term: Term) {
        self.done.insert(part, term);
    }

    pub(super) fn of_loop(&self, of: &Loop) -> LoopKey {
        self.loops[of]
    }

    /// Text may come from LLVM, where any value can be poison.
    pub(super) fn variable(&self, terms: &mut Terms, variable: &Variable) -> Term {
        let key = VariableKey::new(self.keys.variables.partition_point(|other| other < variable) as u32);
        terms.variable(key, variable.width(), || VariableInfo {
            home: self.engine.program.home(variable).map(|home| self.of_loop(home)),
            may_be_poison: true,
            zeros: 0,
        })
    }

    pub(super) fn expr(&mut self, terms: &mut Terms, expr: &Expr) -> Term {
        if let Some(&term) = self.done.get(expr) {
            return term;
        }
        let args: Args = expr.operands().iter().map(|operand| self.expr(terms, operand)).collect();
        let term = match expr.kind() {
            Kind::Constant(value) => return terms.constant(expr.width(), value.clone()),
            Kind::Variable(variable) => return self.variable(terms, variable),
            Kind::Apply(op, _) => terms.apply(op, expr.width(), &args),
            Kind::AddRec(of, _) => terms.addrec(self.of_loop(of), &args),
            Kind::Invalid => unreachable!("the survey refuses an invalid expression"),
        };
        self.done.insert(expr.clone(), term);
        term
    }

    pub(super) fn quantity(&mut self, prover: &mut Prover, quantity: &Quantity) -> Result<Poly, Error> {
        Ok(match quantity.kind() {
            QuantityKind::Number(value) => Poly::number(value.clone()),
            QuantityKind::Read(sign, expr) => {
                let term = self.expr(&mut prover.terms, expr);
                Poly::read(&prover.terms, sign, term)
            }
            QuantityKind::Count(of) => {
                let of = self.of_loop(of);
                prover.facts.count(of).cloned().unwrap_or_else(|| Poly::atom(Atom::Count(of)))
            }
            QuantityKind::Iteration(of) => Poly::iteration(self.of_loop(of)),
            QuantityKind::Sum(parts) => parts
                .iter()
                .try_fold(Poly::number(0), |sum, part| Ok(&sum + &self.quantity(prover, part)?))?,
            QuantityKind::Product(parts) => parts.iter().try_fold(Poly::number(1), |product, part| {
                let factor = self.quantity(prover, part)?;
                let what = "the number of terms in a product of sums";
                (product.terms.len() * factor.terms.len() <= MOST_EXPANDED_TERMS)
                    .then(|| product.times(&factor))
                    .ok_or(Error::TooLarge { what, limit: MOST_EXPANDED_TERMS as u64 })
            })?,
        })
    }

    pub(super) fn condition(&mut self, prover: &mut Prover, condition: &Condition) -> Result<Cond, Error> {
        let mut each = |parts: &[Condition]| {
            parts.iter().map(|part| self.condition(prover, part)).collect::<Result<Vec<Cond>, _>>()
        };
        Ok(match condition.kind() {
            ConditionKind::All(parts) => Cond::All(each(parts)?),
            ConditionKind::Any(parts) => Cond::Any(each(parts)?),
            ConditionKind::Compare(relation, left, right) => {
                Cond::compare(relation, &self.quantity(prover, left)?, &self.quantity(prover, right)?)
            }
            ConditionKind::Holds(test) => {
                let test = self.expr(&mut prover.terms, test);
                Cond::of_test(&prover.terms, test, true)
            }
        })
    }
}
