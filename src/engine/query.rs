//! One query's terms, and what the engine's declarations and the input's flags say of them.
//!
//! A premise holds on every iteration of its innermost loop. The provers see it at the present iteration, and at both ends.

use super::Engine;
use super::flags::{flagged_in, flagged_in_condition, flagged_in_quantity};
use super::import::Importer;
use super::survey::{Keys, Survey};
use crate::error::Error;
use crate::expr::{Assumption, Condition, Expr, Loop, Quantity, Variable};
use crate::limits::Meter;
use crate::limits::fixed::engine::{LARGEST_INLINED_COUNT, ROUTINE_DIVISOR};
use crate::logic::{Atom, Cond, Context, Poly, Prover};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Ranges, Width};
use crate::term::{Exporter, Leaf, LoopKey, Term, Terms};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::PoisonError;

#[derive(Clone)]
pub(super) enum Source {
    Fact(Condition),
    /// The flags on the top of one expression.
    Flags(Expr),
    /// What a function says of the present iteration. Another may skip the place, or never be reached.
    Program(Condition),
}

pub(super) struct Premise {
    pub source: Source,
    pub cond: Cond,
    /// Whether `cond` says all that its source does.
    pub is_exact: bool,
}

pub(super) struct Query<'a> {
    pub engine: &'a Engine,
    pub prover: Prover,
    pub importer: Importer<'a>,
    pub exporter: Exporter<Rc<Keys>>,
    /// The engine's facts in their order, then the loops' maxima, then flags.
    pub premises: Vec<Premise>,
    /// Whether anything surveyed has a wrap flag.
    pub has_flags: bool,
    pub has_sequential_min: bool,
    /// The loops in which the subjects change, apart from those that only a recurrence's operands name.
    pub subject_loops: BTreeSet<Loop>,
    /// The values whose evolutions were surveyed.
    pub evolutions: BTreeMap<Variable, Expr>,
    /// Where the counts hold, and no premise yet.
    pub base: Context,
    /// Where the premises hold, once they are stated.
    pub context: Context,
}

impl Drop for Query<'_> {
    fn drop(&mut self) {
        if let Some((all, own)) = self.engine.statistics.as_ref().zip(self.prover.meter.statistics()) {
            all.lock().unwrap_or_else(PoisonError::into_inner).merge(&own);
        }
    }
}

impl<'a> Query<'a> {
    /// A query on what `subjects` shows to the survey. The counts are in force, and the premises not yet.
    pub(super) fn open(
        engine: &'a Engine,
        subjects: impl FnOnce(&mut Survey<'a>) -> Result<(), Error>,
    ) -> Result<Query<'a>, Error> {
        let mut survey = Survey::new(engine);
        subjects(&mut survey)?;
        let subject_loops = survey.end_subjects()?;
        engine.facts.iter().try_for_each(|fact| survey.condition(fact))?;
        let (keys, nest) = survey.finish()?;
        let (keys, meter) = (Rc::new(keys), Meter::new(&engine.limits, engine.statistics.is_some()));
        let mut query = Query {
            engine,
            prover: Prover::new(Terms::new(nest), meter.into(), true),
            importer: Importer::new(engine, keys.clone()),
            exporter: Exporter::new(keys.clone()),
            premises: Vec::new(),
            has_flags: survey.has_flags,
            has_sequential_min: survey.has_sequential_min,
            subject_loops,
            evolutions: survey.evolutions,
            base: Context::default(),
            context: Context::default(),
        };
        query.set_counts(&keys)?;
        query.base = query.context;
        let open = keys.loops.iter().filter(|of| !engine.counts.contains_key(of));
        let maxima = open.flat_map(|of| engine.maxima(of).map(|most| Quantity::count(of).le(most)));
        let maxima: Vec<Condition> = maxima.collect();
        for fact in engine.facts.iter().chain(&maxima) {
            let cond = query.condition(fact)?;
            query.premises.push(Premise { source: Source::Fact(fact.clone()), cond, is_exact: true });
        }
        query.take_flags(|found| {
            engine.facts.iter().for_each(|fact| flagged_in_condition(fact, found));
            let counts = keys.loops.iter().filter_map(|of| engine.counts.get(of));
            counts.for_each(|count| flagged_in_quantity(count, found));
        });
        Ok(query)
    }

    /// A query on `exprs`, under the facts and their own flags.
    pub(super) fn on(engine: &'a Engine, exprs: &[Expr]) -> Result<Query<'a>, Error> {
        let mut query = Query::open(engine, |survey| exprs.iter().try_for_each(|expr| survey.expr(expr)))?;
        query.take_flags(|found| exprs.iter().for_each(|expr| flagged_in(expr, found)));
        query.state()?;
        Ok(query)
    }

    /// A query on `conditions`, under the facts and their own flags.
    pub(super) fn about(engine: &'a Engine, conditions: &[Condition]) -> Result<Query<'a>, Error> {
        let mut query =
            Query::open(engine, |survey| conditions.iter().try_for_each(|each| survey.condition(each)))?;
        query.take_flags(|found| conditions.iter().for_each(|each| flagged_in_condition(each, found)));
        query.state()?;
        Ok(query)
    }

    fn set_counts(&mut self, keys: &Keys) -> Result<(), Error> {
        let mut names: BTreeMap<&Loop, Vec<&Variable>> = BTreeMap::new();
        for (of, variable) in keys.variables.iter().filter_map(|each| Some((each.counted_loop()?, each))) {
            names.entry(of).or_default().push(variable);
        }
        for &key in &keys.count_order {
            let of = &keys.loops[key.index()];
            let count = match self.engine.counts.get(of) {
                Some(count) => self.importer.quantity(&mut self.prover, count)?,
                None => Poly::atom(Atom::Count(key)),
            };
            if let [_, Some(last)] = count.extent(&self.prover.terms) {
                if last.is_negative() {
                    let stated = self.engine.counts.get(of).map(Quantity::to_string).unwrap_or_default();
                    let fact = format!("{} == {stated}", of.count_name());
                    return Err(Error::Contradiction { fact, others: Vec::new() });
                }
                self.prover.terms.nest.bound(key, last);
            }
            self.prover.set_count(key, count.clone());
            names
                .get(of)
                .into_iter()
                .flatten()
                .try_for_each(|name| self.equate_with_count(name, of, &count))?;
        }
        Ok(())
    }

    /// In an expression, `%L.count` is a variable that equals the count. One that could not would be a false premise.
    /// As in a guard, a count with no bound is taken to fit 64 bits.
    fn equate_with_count(&mut self, variable: &Variable, of: &Loop, count: &Poly) -> Result<(), Error> {
        let term = self.importer.variable(&mut self.prover.terms, variable);
        let (terms, width) = (&self.prover.terms, variable.width());
        let same = Cond::equal(&Poly::read(terms, Unsigned, term), count);
        let [_, most] = count.extent(terms);
        let fault = if most.map_or(Width::I64.bits(), |most| most.bit_len()) > width.bits() {
            format!("may not fit in {width}")
        } else if !same.loops(terms).is_empty() {
            "changes with an outer loop".into()
        } else {
            self.context = self.prover.facts.add(self.context, same);
            let terms = &mut self.prover.terms;
            let value =
                count.to_term(terms, width).filter(|&value| terms.size(value) <= LARGEST_INLINED_COUNT);
            value.inspect(|&value| self.importer.replace(variable.into(), value));
            return Ok(());
        };
        Err(Error::Syntax(format!("{} {fault}; compare it as a true integer, as with `<=`", of.count_name())))
    }

    /// Makes premises of the flags on what `find` lists.
    pub(super) fn take_flags(&mut self, find: impl FnOnce(&mut Vec<Expr>)) {
        let mut found = Vec::new();
        if self.has_flags {
            find(&mut found);
        }
        for expr in found {
            let claims = self.importer.flags(&mut self.prover.terms, &expr);
            let is_exact = claims.iter().all(Option::is_some);
            let mut parts = Cond::All(claims.into_iter().flatten().collect()).conjuncts();
            parts.retain(|part| part.by_ranges(&self.prover.terms) != Some(true));
            self.premises.push(Premise { source: Source::Flags(expr), cond: Cond::All(parts), is_exact });
        }
    }

    /// Puts the premises in force. The engine has checked its own facts, so only the others can still contradict.
    pub(super) fn state(&mut self) -> Result<(), Error> {
        if self.premises.is_empty() {
            return Ok(());
        }
        // With nothing else to bind it, a flag that its operands' ranges allow is not worth a proof of its own.
        let is_fact = |premise: &Premise| matches!(premise.source, Source::Fact(_));
        let is_bound = !self.engine.counts.is_empty() || self.premises.iter().any(is_fact);
        let is_false = |premise: &Premise| premise.cond.by_ranges(&self.prover.terms) == Some(false);
        let checks = is_bound || self.premises.iter().any(is_false);
        self.prover.uses_z3 = false;
        self.add_premises(if checks { self.engine.facts.len() } else { usize::MAX })?;
        self.prover.uses_z3 = true;
        self.check_solvable(self.engine.facts.len(), ROUTINE_DIVISOR)?;
        for key in (0..self.importer.keys.loops.len() as u32).map(LoopKey).filter(|_| is_bound) {
            let Some(count) = self.prover.facts.count(key).cloned() else { continue };
            if let Some(last) = self.prover.upper_bound(self.context, &count, Int::ZERO) {
                self.prover.terms.nest.bound(key, last.max(Int::ZERO));
            }
        }
        Ok(())
    }

    /// Adds each premise to the context. From `first` on, it is an error if those before it exclude it.
    pub(super) fn add_premises(&mut self, first: usize) -> Result<(), Error> {
        for index in 0..self.premises.len() {
            if !matches!(self.premises[index].source, Source::Program(_)) {
                self.premises[index].cond = self.with_ends(self.premises[index].cond.clone());
            }
            if index >= first {
                self.check_premise(index)?;
            }
            self.context = self.prover.facts.add(self.context, self.premises[index].cond.clone());
        }
        Ok(())
    }

    /// `cond`, and what it says of the first and the last iteration of its innermost loop. An inner loop may not be
    /// entered on every iteration of an outer one, so nothing follows for those.
    fn with_ends(&mut self, cond: Cond) -> Cond {
        let (mut all, Prover { terms, facts, .. }) = (cond.conjuncts(), &mut self.prover);
        for part in all.clone() {
            let Some(&of) = part.loops(terms).last() else { continue };
            for end in [&Poly::number(0)].into_iter().chain(facts.count(of)) {
                let instance = at_iteration(terms, &part, of, end);
                all.extend(instance.filter(|new| new.by_ranges(terms) != Some(true) && !all.contains(new)));
            }
        }
        Cond::All(all)
    }

    /// Makes the constant bounds among the premises part of their variables' ranges, where every prover sees them at no
    /// cost. The premises are in force, and every later question is asked under them.
    pub(super) fn declare_bounds(&mut self) {
        let Prover { terms, facts, .. } = &mut self.prover;
        for fact in facts.since(self.base, self.context) {
            let Cond::AtLeastZero(gap) = fact else { continue };
            let [(atoms, factor)] = &gap.terms[..] else { continue };
            let [Atom::Read(sign, variable)] = atoms[..] else { continue };
            if terms.args(variable).is_empty() {
                let mut range = terms.range(sign, variable);
                if factor.is_positive() {
                    range.lo = range.lo.max((-&gap.constant).div_ceil(factor));
                } else {
                    range.hi = range.hi.min(gap.constant.div_floor(&-factor));
                }
                if range.lo <= range.hi {
                    terms.restrict(variable, &Ranges::modulo(terms.width(variable), &range), 0);
                }
            }
        }
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Term {
        self.importer.expr(&mut self.prover.terms, expr)
    }

    pub(super) fn condition(&mut self, condition: &Condition) -> Result<Cond, Error> {
        self.importer.condition(&mut self.prover, condition)
    }

    pub(super) fn assumptions(&mut self, conds: &[Cond]) -> Vec<Assumption> {
        let Query { prover, exporter, context, .. } = self;
        conds.iter().map(|cond| Assumption::new(prover.assumption(*context, cond, exporter))).collect()
    }
}

/// `cond` at iteration `number` of its innermost loop, unless it has a variable that changes there, or the unstated
/// count of a loop inside, which may be another on each iteration.
fn at_iteration(terms: &mut Terms, cond: &Cond, of: LoopKey, number: &Poly) -> Option<Cond> {
    let width = number.extent(terms)[1].as_ref().map(|most| Width::of(most.bit_len()));
    let mut is_known = true;
    let instance = cond.map(&mut |poly| {
        poly.substitute(|atom| match atom {
            Atom::Read(sign, term) if terms.last_loop(term) >= Some(of) => {
                terms.leaves(term, |leaf| {
                    is_known &= !matches!(leaf, Leaf::Variable(variable) if terms.last_loop(variable) >= Some(of));
                });
                let number = width.and_then(|width| number.to_term(terms, width));
                is_known &= number.is_some();
                let value = terms.at_iteration(term, of, number?);
                Some(Poly::read(terms, sign, value))
            }
            Atom::Count(inner) => {
                is_known &= inner == of || !terms.nest.contains(of, inner);
                None
            }
            _ => (atom == Atom::Iteration(of)).then(|| number.clone()),
        })
    });
    is_known.then_some(instance)
}
