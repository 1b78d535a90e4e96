//! The one way from a term to a public claim. It makes the claim hold for any bits of a variable that is poison.
//!
//! Inside the analysis a variable always keeps to what is declared of it: its range, its alignment and its definition.
//! For a poison variable that is a choice of bits, which can always be made. A client has no such choice: it freezes the
//! variable and gets any bits. Take
//!
//! ```c
//! for (x = 6; more(); x = c) ...    // c is 6, or else poison
//! ```
//!
//! With `c` in its range, `x` equals `c`. With `c` poison and frozen to 0, the first iteration has `x != c`.
//!
//! Only the variables that a claim *names* matter, since the others can still be chosen. So a claim is right for all
//! frozen bits if each variable that it names has nothing declared, or is not poison where the claim applies. For any
//! other variable, what is declared of it becomes an assumption of the claim. Frozen bits that meet that assumption are
//! one of the analysis's own choices.

use super::ScalarEvolution;
use crate::analysis::report::Conditional;
use crate::analysis::values::{Place, View};
use crate::expr::{Assumption, Expr, Loop, Op, Owner, Variable};
use crate::ir::{Function, LoopId, Premise, Reached, Value};
use crate::logic::{Atom, Cond, Poly};
use crate::num::Sign::Unsigned;
use crate::num::{Int, Interval, Sign, Width};
use crate::term::{Args, Head, LoopKey, Names, Term, VariableKey};
use rustc_hash::FxHashMap;

/// When a claim is read.
pub(in crate::analysis) struct Use {
    /// Where a client works it out. It may not divide by zero there, even in runs that it says nothing of.
    pub evaluated: Reached,
    /// What holds in the runs that it is about.
    pub premise: Premise,
}

impl Use {
    /// For a claim about a value that is not poison, at the end of `instruction`.
    pub(in crate::analysis) fn of(value: Value, instruction: Value) -> Use {
        let evaluated = Reached::After(instruction);
        Use { evaluated, premise: Premise { defined: Some(value), ..evaluated.into() } }
    }
}

impl ScalarEvolution<'_> {
    /// A part of a term that [is trusted](ScalarEvolution::is_trusted).
    pub(in crate::analysis) fn part(&mut self, term: Term, at: &Use) -> Expr {
        let term = self.without_frozen_zeros(term, at);
        self.exporter.expr(&self.values.prover.terms, term)
    }

    /// For a claim that is worked out before a loop, about runs that meet a premise.
    pub(in crate::analysis) fn before(&self, of: LoopId, premise: impl Into<Premise>) -> Use {
        Use { evaluated: Reached::Start(self.values.cfg[of].header), premise: premise.into() }
    }

    /// The best form of an answer that is worked out on entry to a loop.
    pub(in crate::analysis) fn best(&mut self, of: LoopId, term: Term) -> Term {
        if let Some(&known) = self.shared.best.get(&(of, term)) {
            return known;
        }
        let entry = self.values.facts(View::WHOLE, Place::Entry(of));
        let best = self.on_share(|this| this.values.prover.best(entry, term));
        *self.shared.best.entry((of, term)).or_insert(best)
    }

    /// The conditions on entry to a loop that Z3 does not prove, if it is to be asked.
    pub(in crate::analysis) fn unproved(&mut self, of: LoopId, mut conds: Vec<Cond>) -> Vec<Cond> {
        if self.uses_z3 && !conds.is_empty() {
            let entry = self.values.facts(View::WHOLE, Place::Entry(of));
            self.values.prover.with_z3(|prover| conds.retain(|cond| !prover.proves(entry, cond)));
        }
        conds
    }

    /// What is left to say of a value whose term cannot be given out.
    pub(super) fn own_name(&mut self, value: Value) -> Option<Expr> {
        let name = self.values.name(View::WHOLE, value)?;
        Some(self.exporter.expr(&self.values.prover.terms, name))
    }

    /// The term, if it needs no assumption.
    pub(in crate::analysis) fn outright(&mut self, term: Term, at: &Use) -> Option<Expr> {
        self.is_trusted(term, &at.premise).then(|| self.part(term, at))
    }

    pub(in crate::analysis) fn is_trusted(&self, term: Term, premise: &Premise) -> bool {
        let mut doubtful = Args::new();
        self.doubtful(term, premise, &mut doubtful);
        doubtful.is_empty()
    }

    /// The term under `conds`, and under what else it needs. There may be no assumption at all.
    pub(super) fn conditional(&mut self, term: Term, conds: &[Cond], at: &Use) -> Option<Conditional> {
        let assumptions = self.assumptions_with(&[term], conds, at)?;
        Some(Conditional { expr: self.part(term, at), assumptions })
    }

    /// `conds`, and what else they and the terms need.
    pub(in crate::analysis) fn assumptions_with(
        &mut self,
        terms: &[Term],
        conds: &[Cond],
        at: &Use,
    ) -> Option<Vec<Assumption>> {
        let mut doubtful = Args::new();
        for term in conds.iter().flat_map(Cond::terms).chain(terms.to_vec()) {
            self.doubtful(term, &at.premise, &mut doubtful);
        }
        let Reached::Start(header) = at.evaluated else { return None };
        let entry = self.values.facts(View::WHOLE, Place::Entry(self.values.cfg.loop_headed_by(header)?));
        let mut all = Vec::new();
        for cond in conds {
            let cond = cond.map(&mut |poly| {
                poly.substitute(|atom| {
                    let Atom::Read(sign, term) = atom else { return None };
                    let term = self.without_frozen_zeros(term, at);
                    Some(Poly::read(&self.values.prover.terms, sign, term))
                })
            });
            // A narrow check may lean on what is declared of a variable, which frozen bits need not keep to.
            let is_trusted = cond.terms().all(|term| self.is_trusted(term, &at.evaluated.into()));
            let (prover, exporter) = (&mut self.values.prover, &mut self.exporter);
            all.push(if is_trusted {
                prover.assumption(entry, &cond, exporter)
            } else {
                cond.export(&prover.terms, exporter)
            });
        }
        // The provers take these for granted, so they have no say in how these are checked.
        for variable in doubtful {
            let declared = self.declared(variable, at)?;
            all.extend(
                declared.iter().map(|cond| cond.export(&self.values.prover.terms, &mut self.exporter)),
            );
        }
        Some(all.into_iter().map(Assumption::new).collect())
    }

    /// Adds the variables of `term` that have something declared and may be poison.
    fn doubtful(&self, term: Term, premise: &Premise, found: &mut Args) {
        let (values, terms) = (&self.values, &self.values.prover.terms);
        match *terms.head(term) {
            _ if !terms.may_be_poison(term) => {}
            Head::Variable(_) => {
                let is_declared = terms.is_restricted(term) || values.is_constrained(term);
                let is_defined = |value| values.poison.is_excluded(value, premise);
                if is_declared && !found.contains(&term) && !values.value_of(term).is_some_and(is_defined) {
                    found.push(term);
                }
            }
            // The k-th step has the weight 0 before iteration k.
            Head::AddRec(of) => {
                let mut later = premise.clone();
                for &operand in terms.args(term) {
                    self.doubtful(operand, &later, found);
                    later.repeated.push(values.cfg.loop_at(of.index()));
                }
            }
            _ => terms.args(term).iter().for_each(|&operand| self.doubtful(operand, premise, found)),
        }
    }

    /// The variable's range and alignment as conditions. A definition is too much to ask a client to check.
    fn declared(&mut self, variable: Term, at: &Use) -> Option<Vec<Cond>> {
        let (values, Reached::Start(header)) = (&mut self.values, at.evaluated) else { return None };
        let (of, is_constrained) = (values.cfg.loop_headed_by(header)?, values.is_constrained(variable));
        let terms = &mut values.prover.terms;
        if is_constrained || !terms.is_invariant(variable, of.into()) {
            return None;
        }
        let (width, mut conds) = (terms.width(variable), Vec::new());
        let unit = Int::pow2(terms.zeros(variable));
        let is_same = terms.range(Unsigned, variable) == terms.range(Sign::Signed, variable);
        for sign in Sign::BOTH.into_iter().take(if is_same { 1 } else { 2 }) {
            let (range, value) = (terms.range(sign, variable), Poly::read(terms, sign, variable));
            let full = Interval::full(width, sign).aligned(terms.zeros(variable));
            if let Some(only) = range.as_point() {
                return Some(vec![Cond::equal(&value, &Poly::number(only.clone()))]);
            }
            conds.extend((range.lo > full.lo).then(|| Cond::at_most(&Poly::number(range.lo), &value)));
            conds.extend((range.hi < full.hi).then(|| Cond::at_most(&value, &Poly::number(range.hi))));
        }
        if !unit.is_one() {
            let units = terms.divide(variable, unit.clone());
            let [value, units] = [variable, units].map(|term| Poly::read(terms, Unsigned, term));
            conds.push(Cond::equal(&value, &units.scaled(&unit)));
        }
        Some(conds)
    }

    /// `term` with each divisor raised to 1 that frozen bits might make zero. Other bits leave it as it is.
    fn without_frozen_zeros(&mut self, term: Term, at: &Use) -> Term {
        let (terms, mut quotients) = (&self.values.prover.terms, Args::new());
        if terms.may_be_poison(term) {
            terms.walk(term, |part| {
                if terms.op(part).is_some_and(Op::is_division)
                    && !self.is_trusted(terms.args(part)[1], &at.evaluated.into())
                {
                    quotients.push(part);
                }
            });
        }
        self.values.prover.terms.with_divisors_raised(term, &quotients)
    }
}

/// The public handles for a function's values and loops.
pub(super) struct Spelling<'f> {
    function: &'f Function,
    pub owner: Owner,
    loops: FxHashMap<LoopKey, Loop>,
}

impl<'f> Spelling<'f> {
    pub(super) fn new(function: &'f Function) -> Spelling<'f> {
        Spelling { function, owner: Owner::fresh(), loops: FxHashMap::default() }
    }
}

impl Names for Spelling<'_> {
    fn variable(&mut self, key: VariableKey, width: Width) -> Expr {
        let name = self
            .function
            .value_at(key.index as usize)
            .map_or("vscale", |value| self.function.value_name(value));
        Variable::new(self.owner, key.index, name, width).into()
    }

    fn of_loop(&mut self, key: LoopKey) -> Loop {
        let cfg = self.function.cfg();
        let name = self.function.block_name(cfg[cfg.loop_at(key.index())].header);
        self.loops.entry(key).or_insert_with(|| Loop::new(self.owner, key.0, name)).clone()
    }
}
