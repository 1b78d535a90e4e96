//! The term of each value, worked out on demand.
//!
//! In a run free of undefined behaviour, a value that is not poison equals its term, whatever bits are taken for the
//! variables that are poison, among those that are declared of them. `evolution/publish.rs` lifts that proviso. A term
//! has recurrences only of the loops around the place where it is used.

mod bitwise;
mod choice;
mod demand;
mod escape;
mod flags;
mod instruction;
mod operator;
mod recurrence;
mod select;
mod shares;
mod variable;
mod view;
mod widen;

pub(crate) use choice::Choice;
pub(crate) use demand::{Oracle, Place, Unbounded};
pub(crate) use escape::Site;
pub(crate) use operator::operator;
pub(crate) use variable::VSCALE;
pub(crate) use view::{Parameters, View};

use crate::ir::{Cfg, Function, LoopId, Op, Poison, Value};
use crate::limits::fixed::analysis::MOST_INCOMING;
use crate::limits::{Limit, Meter};
use crate::logic::{Context, Prover};
use crate::rewrite::Widenings;
use crate::term::{LoopKey, Nest, Term, Terms};
use demand::Schedule;
use instruction::Form;
use rustc_hash::FxHashSet;
use shares::Shares;
use smallvec::SmallVec;
use std::rc::Rc;
use view::ViewData;

/// An estimate, to size tables with.
const USUAL_TERMS: usize = 224;

/// All that has been worked out about one function.
pub(crate) struct Values<'f> {
    pub function: &'f Function,
    pub cfg: &'f Cfg,
    pub prover: Prover,
    pub poison: Poison<'f>,
    oracle: &'static dyn Oracle,
    views: Vec<ViewData>,
    widenings: Widenings,
    schedule: Schedule,
    shares: Shares,
    /// How many variables stand for a value in another iteration.
    copies: u32,
    /// The variables that a loop's invariants name.
    related: FxHashSet<Term>,
}

impl From<LoopId> for LoopKey {
    fn from(id: LoopId) -> LoopKey {
        LoopKey(id.index() as u32)
    }
}

impl<'f> Values<'f> {
    pub(crate) fn new(function: &'f Function, meter: Rc<Meter>, oracle: &'static dyn Oracle) -> Values<'f> {
        let (cfg, poison, views) = (function.cfg(), Poison::new(function), vec![ViewData::default()]);
        let parents: Vec<_> = cfg.loops().map(|id| cfg[id].parent.map(LoopKey::from)).collect();
        let mut prover = Prover::new(Terms::new(Nest::new(&parents)), meter, false);
        prover.is_brief = true;
        prover.terms.reserve(function.value_count().min(USUAL_TERMS));
        Values {
            function,
            cfg,
            prover,
            poison,
            oracle,
            views,
            widenings: Widenings::default(),
            schedule: Schedule::new(cfg),
            shares: Shares::default(),
            copies: 0,
            related: FxHashSet::default(),
        }
    }

    /// The term of a value in a reachable block, where it is defined. There is none for a value that is no integer,
    /// for `undef`, and for an unnamed constant that is not modelled.
    pub(crate) fn term(&mut self, view: View, value: Value) -> Option<Term> {
        let width = self.function.width(value)?;
        if let Some(constant) = self.function.constant(value) {
            return Some(self.prover.terms.constant(width, constant.clone()));
        }
        let view = self.owner(view, self.function[value].block);
        if let Some(&known) = self[view].terms.get(&value) {
            return known;
        }
        let mut work: SmallVec<[_; 8]> = SmallVec::from_slice(&[(view, value, false)]);
        let root = (view, value);
        while let Some((view, value, is_ready)) = work.pop() {
            if self[view].terms.contains_key(&value) {
                continue;
            }
            if is_ready {
                let found = self.demand(view, self.function[value].block, |values| {
                    let known = values[view].terms.get(&value).copied();
                    known
                        .unwrap_or_else(|| values.on_share_in(view, 1, |values| values.evaluate(view, value)))
                });
                let Some(term) = found else { return self.variable(root.0, root.1) };
                self[view].terms.insert(value, term);
                continue;
            }
            work.push((view, value, true));
            let is_open = |&input: &Value| {
                self.function.width(input).is_some() && self.function.constant(input).is_none()
            };
            let chosen = self.chosen(view, value).map(|arm| SmallVec::from_slice(&[arm.0]));
            let inputs = chosen.unwrap_or_else(|| self.inputs(value)).into_iter().filter(is_open);
            work.extend(inputs.map(|input| (self.owner(view, self.function[input].block), input, false)));
        }
        self[view].terms[&value]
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
            (Op::Load(..), _) if function.is_input(value) => SmallVec::new(),
            (Op::Opaque(_) | Op::FunnelShift { .. }, _) => SmallVec::new(),
            (op, _) => SmallVec::from_slice(op.operands()),
        }
    }

    fn evaluate(&mut self, view: View, value: Value) -> Option<Term> {
        let block = self.function[value].block;
        let mut form = self.form(view, value);
        if matches!(form, None | Some(Form::Named(..)))
            && let Some(term) = self.as_operator(view, value)
        {
            form = Some(Form::Other(term));
        }
        let (term, needs_facts) = match form {
            None => return self.described(view, value, None),
            Some(Form::Settled(term)) => return self.within_limits(view, value, term),
            Some(Form::Sum(term)) if self.prover.terms.recurs_in(term).is_none() => {
                return self.within_limits(view, value, term);
            }
            Some(Form::Sum(term)) => (term, false),
            Some(Form::Other(term)) => (term, true),
            Some(Form::Named(term, cases)) => {
                let of = block.and_then(|block| self.cfg.loop_of(block));
                let could_be_hoisted = of.is_some_and(|of| self.prover.terms.is_invariant(term, of.into()));
                if view == View::WHOLE
                    && block.is_some()
                    && !could_be_hoisted
                    && self.prover.terms.size(term) > 1
                {
                    return self.described(view, value, Some((term, cases)));
                }
                (term, true)
            }
        };
        if self.prover.terms.args(term).is_empty() {
            return Some(term);
        }
        let known = |&input: &Value| *self[self.owner(view, self.function[input].block)].terms.get(&input)?;
        let settled: SmallVec<[Term; 4]> = self.inputs(value).iter().filter_map(known).collect();
        let context = match block {
            // A view's facts cost more than its terms, and many views need none.
            Some(_) if needs_facts && view != View::WHOLE && self.prover.is_final(term, &settled) => {
                return self.within_limits(view, value, term);
            }
            Some(block) if needs_facts => self.facts(view, Place::Start(block)),
            _ => Context::default(),
        };
        let term = self.prover.simplify_over(context, term, &settled);
        self.within_limits(view, value, term)
    }

    /// `term`, or the value's name if the term is too large.
    fn within_limits(&mut self, view: View, value: Value, term: Term) -> Option<Term> {
        match self.is_too_large(term) {
            true => self.described(view, value, Some((term, None))),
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
