//! The term of each value and the facts at each place, worked out on demand.
//!
//! In a run free of undefined behaviour, a value that is not poison equals its term, whatever bits are taken for the
//! variables that are poison, among those that are declared of them. `report/publish.rs` lifts that proviso. A term has
//! recurrences only of the loops around the place where it is used.

mod bitwise;
mod context;
mod escape;
mod ideal;
mod instruction;
mod merge;
mod recurrence;
mod scope;
mod select;
mod test;
mod variable;

pub(crate) use escape::Site;
pub(crate) use scope::{Parameters, Scope};
pub(crate) use test::{Comparison, Test};
pub(crate) use variable::{Spelling, VSCALE};

use super::poison::Poison;
use crate::ir::{Cfg, Effects, Function, LoopId, Op, Value};
use crate::limits::{Limit, Meter};
use crate::logic::{Context, Prover};
use crate::term::{LoopKey, Nest, Term, Terms};
use instruction::Form;
use rustc_hash::FxHashSet;
use scope::ScopeData;
use smallvec::SmallVec;
use std::cell::OnceCell;

/// Chains of operands are followed without recursion. Other demands nest, and past this depth get a mere name.
const MOST_NESTED_DEMANDS: u32 = 24;
/// A parameter with more incoming edges is known by its name alone.
const MOST_INCOMING: usize = 4;

/// All that has been worked out about one function.
pub(crate) struct Evolution<'f> {
    pub function: &'f Function,
    pub cfg: &'f Cfg,
    pub prover: Prover,
    scopes: Vec<ScopeData>,
    demands: u32,
    /// Variables that stand for no value of the function.
    fresh: u32,
    pub poison: Poison<'f>,
    /// What the instructions of each loop may do.
    pub(super) effects: OnceCell<Vec<Effects>>,
    /// The loops around one whose count the provers have been told.
    pub(super) around_published: FxHashSet<LoopId>,
}

impl From<LoopId> for LoopKey {
    fn from(id: LoopId) -> LoopKey {
        LoopKey(id.index() as u32)
    }
}

impl<'f> Evolution<'f> {
    pub(crate) fn new(function: &'f Function, cfg: &'f Cfg, meter: Meter) -> Evolution<'f> {
        let parents: Vec<_> = cfg.loops().map(|id| cfg[id].parent.map(LoopKey::from)).collect();
        let mut prover = Prover::new(Terms::new(Nest::new(&parents)), meter, false);
        prover.is_brief = true;
        let (effects, around_published) = Default::default();
        Evolution {
            function,
            cfg,
            prover,
            scopes: vec![ScopeData::whole()],
            demands: 0,
            fresh: 0,
            poison: Poison::new(function, cfg),
            effects,
            around_published,
        }
    }

    /// The term of a value in a reachable block, where it is defined. There is none for a value that is no integer,
    /// for `undef`, and for an unnamed constant that is not modelled.
    pub(crate) fn term(&mut self, scope: Scope, value: Value) -> Option<Term> {
        let width = self.function.width(value)?;
        if let Some(constant) = self.function.constant(value) {
            return Some(self.prover.terms.constant(width, constant.clone()));
        }
        let scope = self.owner(scope, self.function[value].block);
        if let Some(&known) = self[scope].terms.get(&value) {
            return known;
        }
        if self.demands >= MOST_NESTED_DEMANDS {
            return self.variable(scope, value);
        }
        self.demands += 1;
        let mut work: SmallVec<[_; 8]> = SmallVec::from_slice(&[(scope, value, false)]);
        while let Some((scope, value, is_ready)) = work.pop() {
            if self[scope].terms.contains_key(&value) {
                continue;
            }
            if is_ready {
                let term = self.evaluate(scope, value);
                self[scope].terms.insert(value, term);
                continue;
            }
            work.push((scope, value, true));
            let is_open = |&input: &Value| {
                self.function.width(input).is_some() && self.function.constant(input).is_none()
            };
            let inputs = self.inputs(value).into_iter().filter(is_open);
            work.extend(inputs.map(|input| (self.owner(scope, self.function[input].block), input, false)));
        }
        self.demands -= 1;
        self[scope].terms[&value]
    }

    /// The values whose terms that of `value` is made from, within one iteration.
    fn inputs(&self, value: Value) -> SmallVec<[Value; 4]> {
        let (function, cfg) = (self.function, self.cfg);
        match (&function[value].op, function[value].block) {
            (&Op::Parameter(index), Some(block)) => {
                let edges = cfg.predecessors(block);
                if cfg.loop_headed_by(block).is_some()
                    || cfg.is_irreducible(block)
                    || edges.len() > MOST_INCOMING
                {
                    return SmallVec::new();
                }
                let condition = cfg.merge(function, block).map(|merge| merge.condition);
                edges.iter().map(|&edge| function.edge(edge).arguments[index]).chain(condition).collect()
            }
            (Op::Call(call), _) => call.returned.into_iter().collect(),
            (Op::Load(..) | Op::Opaque(_) | Op::FunnelShift { .. }, _) => SmallVec::new(),
            (op, _) => op.operands().into(),
        }
    }

    fn evaluate(&mut self, scope: Scope, value: Value) -> Option<Term> {
        let block = self.function[value].block;
        let (term, needs_facts) = match self.form(scope, value) {
            None => return self.described(scope, value, None),
            Some(Form::Settled(term)) => return self.within_limits(scope, value, term),
            Some(Form::Sum(term)) if self.prover.terms.recurs_in(term).is_none() => {
                return self.within_limits(scope, value, term);
            }
            Some(Form::Sum(term)) => (term, false),
            Some(Form::Other(term)) => (term, true),
            Some(Form::Clumsy(term, cases)) => {
                let of = block.and_then(|block| self.cfg.loop_of(block));
                let could_be_hoisted = of.is_some_and(|of| self.prover.terms.is_invariant(term, of.into()));
                if scope == Scope::WHOLE
                    && block.is_some()
                    && !could_be_hoisted
                    && self.prover.terms.size(term) > 1
                {
                    return self.described(scope, value, Some((term, cases)));
                }
                (term, true)
            }
        };
        if self.prover.terms.args(term).is_empty() {
            return Some(term);
        }
        let context =
            block.filter(|_| needs_facts).map_or(Context::default(), |block| self.context(scope, block));
        let known =
            |&input: &Value| *self[self.owner(scope, self.function[input].block)].terms.get(&input)?;
        let settled: SmallVec<[Term; 4]> = self.inputs(value).iter().filter_map(known).collect();
        let term = self.prover.simplify_over(context, term, &settled);
        self.within_limits(scope, value, term)
    }

    /// `term`, or the value's name if the term is too large.
    fn within_limits(&mut self, scope: Scope, value: Value, term: Term) -> Option<Term> {
        match self.is_too_large(term) {
            true => self.described(scope, value, Some((term, None))),
            false => Some(term),
        }
    }

    fn is_too_large(&self, term: Term) -> bool {
        let Prover { terms, meter, .. } = &self.prover;
        let is_recurrence = terms.recurs_in(term).is_some_and(|of| terms.as_recurrence(term, of).is_some());
        let limit = if is_recurrence { Limit::TermSize } else { Limit::UnnamedSize };
        !(meter.allows(limit, terms.size(term)) && meter.allows(Limit::TermDepth, terms.depth(term)))
    }
}
