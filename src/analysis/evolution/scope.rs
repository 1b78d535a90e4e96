//! Questions at one block, under assumptions that end with the scope.
//!
//! A scope's assumptions are in its own context of facts. Terms of values, counts and the facts at places are kept
//! between questions, and none of them is ever worked out in that context. So nothing that is kept rests on them.

use super::{ScalarEvolution, Use};
use crate::analysis::facts::with_last_tests;
use crate::analysis::values::{Place, Site, VSCALE, View};
use crate::error::Error;
use crate::expr::{Condition, Expr, Kind};
use crate::ir::{Block, LoopId, Premise, Reached, Value};
use crate::logic::{Cond, Context, Poly, Prover};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Sign};
use crate::term::{Args, Term, Terms};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// What holds whenever a run is in one block, and whatever else is assumed until the scope is dropped.
///
/// Its expressions come from its own [`ScalarEvolution`], and may name the values that are available in the block and
/// the loops around it. Anything else is an error. An answer holds whenever none of the values named is poison.
#[derive(Debug)]
pub struct Scope<'a, 'f> {
    evolution: &'a mut ScalarEvolution<'f>,
    block: Block,
    context: Context,
}

impl<'f> ScalarEvolution<'f> {
    /// Opens a scope at a reachable block.
    pub fn at(&mut self, block: Block) -> Option<Scope<'_, 'f>> {
        let is_ours = self.values.function.owns_block(block) && self.values.cfg.is_reachable(block);
        let context = is_ours.then(|| self.values.facts(View::WHOLE, Place::Start(block)))?;
        Some(Scope { evolution: self, block, context })
    }
}

impl Scope<'_, '_> {
    /// A value that is available here. After its loop, that is what it was on leaving.
    pub fn expr(&mut self, value: Value) -> Option<Expr> {
        let (term, evaluated) = (self.term(value)?, Reached::Start(self.block));
        let at = Use { evaluated, premise: Premise { defined: Some(value), ..evaluated.into() } };
        self.evolution.outright(term, &at).or_else(|| self.evolution.own_name(value))
    }

    /// Takes a condition for granted, here and in this iteration. It is an error if the facts are seen to rule it out.
    pub fn assume(&mut self, condition: &Condition) -> Result<(), Error> {
        let ((test, context), prover) = (self.import(&condition.check())?, &mut self.evolution.values.prover);
        let cond = Cond::of_test(&prover.terms, test, true);
        if prover.excludes(context, &cond) {
            return Err(Error::Contradiction { fact: condition.to_string(), others: Vec::new() });
        }
        self.context = prover.facts.add(context, cond);
        Ok(())
    }

    /// Whether a condition is proved. If not, it may still be true.
    pub fn holds(&mut self, condition: &Condition) -> Result<bool, Error> {
        let ((test, context), prover) = (self.import(&condition.check())?, &mut self.evolution.values.prover);
        let goal = Cond::of_test(&prover.terms, test, true);
        let proves = |prover: &mut Prover| prover.prove_from_ends(context, &goal).is_some();
        Ok(prover.with_full_limits(proves) || self.evolution.uses_z3 && prover.with_z3(proves))
    }

    /// Bounds on an expression, read by `sign`.
    pub fn range(&mut self, expr: &Expr, sign: Sign) -> Result<RangeInclusive<Int>, Error> {
        let ((term, context), prover) = (self.import(expr)?, &mut self.evolution.values.prover);
        let range = prover.with_full_limits(|prover| prover.range(context, sign, term));
        Ok(range.lo..=range.hi)
    }

    /// What `term` comes to under assumptions that are known before `outermost`, if that form is wanted. The loops up to
    /// there are taken to have their predicated counts. The scope ends, and all that it assumed comes with the result.
    pub(in crate::analysis) fn widen(
        self,
        term: Term,
        outermost: LoopId,
        is_wanted: impl FnOnce(&Terms, Term) -> bool,
    ) -> Option<(Term, Vec<Cond>)> {
        let (of, values) = (self.evolution.recurs_in(term)?, &mut self.evolution.values);
        let (cfg, mut context, mut assumed) = (values.cfg, self.context, Vec::new());
        for used in cfg.loops_around(cfg[of].header).take_while(|&used| used >= outermost) {
            if let Some((count, conds)) = &values.summary(View::WHOLE, used)?.predicated {
                let Prover { terms, facts, .. } = &mut values.prover;
                context = facts.assume_count(context, used.into(), Poly::read(terms, Unsigned, *count));
                assumed.extend_from_slice(conds);
            }
        }
        let (result, conds) = values.prover.widened(context, term, outermost.into());
        let conds = [conds, assumed].concat();
        let entry =
            is_wanted(&values.prover.terms, result).then(|| values.facts(View::WHOLE, Place::Entry(of)))?;
        let conds = values.prover.checkable(entry, conds)?;
        Some((values.prover.with_safe_divisors(entry, result), conds))
    }

    fn term(&mut self, value: Value) -> Option<Term> {
        self.evolution.term(value)?;
        let values = &mut self.evolution.values;
        let is_available = values.cfg.is_available(values.function, value, self.block, u32::MAX);
        is_available.then(|| values.operand(View::WHOLE, value, Site::at(self.block)))?
    }

    /// The term, and the facts that bear on it.
    fn import(&mut self, expr: &Expr) -> Result<(Term, Context), Error> {
        expr.validate()?;
        let term = self.import_part(expr, &mut FxHashMap::default())?;
        let named: Vec<Value> =
            expr.variables().iter().filter_map(|each| self.evolution.source(each)).collect();
        Ok((term, with_last_tests(&mut self.evolution.values, self.context, self.block, named)))
    }

    fn import_part(&mut self, expr: &Expr, done: &mut FxHashMap<Expr, Term>) -> Result<Term, Error> {
        if let Some(&term) = done.get(expr) {
            return Ok(term);
        }
        let args: Args =
            expr.operands().iter().map(|part| self.import_part(part, done)).collect::<Result<_, _>>()?;
        let (owner, values) = (self.evolution.owner(), &mut self.evolution.values);
        let (cfg, terms) = (values.cfg, &mut values.prover.terms);
        let term = match expr.kind() {
            Kind::Constant(value) => Some(terms.constant(expr.width(), value.clone())),
            Kind::Apply(op, _) => Some(terms.apply(op, expr.width(), &args)),
            Kind::Variable(it) if it.owner() == owner && it.index() == VSCALE.index => {
                Some(values.vscale(expr.width()))
            }
            Kind::Variable(variable) => self.evolution.source(variable).and_then(|value| self.term(value)),
            Kind::AddRec(of, _) if of.owner() == owner => Some(cfg.loop_at(of.index() as usize))
                .filter(|&of| {
                    cfg.contains(of, self.block) && args.iter().all(|&arg| terms.is_invariant(arg, of.into()))
                })
                .map(|of| terms.addrec(of.into(), &args)),
            _ => None,
        };
        let block = || self.evolution.values.function.block_name(self.block).into();
        let term = term.ok_or_else(|| Error::Unavailable { expr: expr.to_string(), block: block() })?;
        done.insert(expr.clone(), term);
        Ok(term)
    }
}
