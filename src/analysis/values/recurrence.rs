//! A header's parameters as functions of the iteration number.
//!
//! The value on the backedge is written in the parameters as variables. If it is the parameter plus a recurrence, the
//! parameter is a recurrence of the next degree. If it is a function of the iteration alone, the parameter lags it by one.

use super::instruction::Form;
use super::shares::Task;
use super::{Parameters, Place, Site, Values, View};
use crate::expr::Op as TermOp;
use crate::ir::{BinaryOp, Cast, EdgeId, LoopId, Op, Value};
use crate::limits::Limit;
use crate::limits::fixed::analysis::{MOST_RECURRENCE_LEVELS, MOST_SUMMANDS_TRACED};
use crate::logic::{Cond, Context, Poly};
use crate::num::Sign;
use crate::num::Sign::Unsigned;
use crate::term::{Args, Head, Leaf, LoopKey, Term, Terms};
use smallvec::SmallVec;
use std::rc::Rc;

pub(super) struct Recurrence {
    term: Term,
    /// The unsigned and the signed reading, where the step's flags rule out wrapping.
    unwrapped: [Option<Poly>; 2],
}

/// One parameter, in the view where it is a variable.
#[derive(Clone, Copy)]
struct Cycle {
    parent: View,
    of: LoopId,
    entry: Context,
    variable: Term,
    start: Term,
}

impl Values<'_> {
    pub(super) fn header_parameter(&mut self, view: View, value: Value, of: LoopId) -> Option<Form> {
        let (cfg, parent) = (self.cfg, self[view].parent);
        if self[view].of != Some(of) {
            if view == View::WHOLE {
                self.summary(view, of);
            }
            return Some(Form::Other(self.recurrence(view, value, of)?.term));
        }
        let term = match &self[view].parameters {
            Parameters::Recurrences => self.recurrence(parent, value, of)?.term,
            Parameters::Symbolic => return None,
            Parameters::First => self.incoming(parent, value, &cfg[of].entries)?,
            &Parameters::After(before) => {
                return self.incoming(before, value, &cfg[of].backedges).map(Form::Other);
            }
            Parameters::Given(terms, _) => terms.iter().find(|entry| entry.0 == value)?.1,
        };
        Some(Form::Settled(term))
    }

    /// The term that all these edges pass to the parameter.
    pub(crate) fn incoming(&mut self, view: View, parameter: Value, edges: &[EdgeId]) -> Option<Term> {
        let (function, &Op::Parameter(index)) = (self.function, &self.function[parameter].op) else {
            return None;
        };
        let mut terms = edges
            .iter()
            .map(|&edge| self.operand(view, function.edge(edge).arguments[index], Site::on(function, edge)));
        terms.next()?.filter(|&first| terms.all(|other| other == Some(first)))
    }

    pub(super) fn unwrapped_parameter(
        &mut self,
        view: View,
        value: Value,
        sign: Sign,
        site: Site,
    ) -> Option<Poly> {
        let header = self.function[value].block?;
        let of = self.cfg.loop_headed_by(header).filter(|&of| self.cfg.contains(of, site.block))?;
        let view = self.owner(view, Some(header));
        let view = match self[view].parameters {
            _ if self[view].of != Some(of) => view,
            Parameters::Recurrences => self[view].parent,
            _ => return None,
        };
        self.recurrence(view, value, of)?.unwrapped[sign as usize].clone()
    }

    /// There is none while it is being sought.
    pub(super) fn recurrence(&mut self, parent: View, value: Value, of: LoopId) -> Option<Rc<Recurrence>> {
        if let Some(known) = self[parent].recurrences.get(&value) {
            return known.clone();
        }
        let header = self.sees_inner_loops(parent).then_some(self.cfg[of].header)?;
        self.demand(parent, Some(header), |values| {
            if let Some(known) = values[parent].recurrences.get(&value) {
                return known.clone();
            }
            values[parent].recurrences.insert(value, None);
            let find = |values: &mut Self| values.find_recurrence(parent, value, of);
            let found = values.on_loop_share(parent, of, Task::Recurrences, find).map(Rc::new);
            values[parent].recurrences.insert(value, found.clone());
            found
        })?
    }

    fn find_recurrence(&mut self, parent: View, value: Value, of: LoopId) -> Option<Recurrence> {
        if self.is_fed_from_outside(value, of) {
            return None;
        }
        let (edges, view) = (&self.cfg[of], self.symbolic(parent, of));
        let (start, first) = (
            self.incoming(parent, value, &edges.entries)?,
            self.function.common_argument(value, &edges.entries),
        );
        let is_named = self.prover.terms.levels(start) >= MOST_RECURRENCE_LEVELS;
        let start = if is_named { self.name(parent, first?)? } else { start };
        let (variable, next) = (self.term(view, value)?, self.incoming(view, value, &edges.backedges)?);
        let cycle = Cycle { parent, of, entry: self.facts(parent, Place::Entry(of)), variable, start };
        let term = self.closed_form(cycle, next).or_else(|| {
            // Only what is true when the backedge is taken matters, and that may settle a minimum or a test.
            let is_piecewise = |op| !matches!(op, TermOp::Add | TermOp::Mul | TermOp::UDiv);
            let (terms, mut has_cases) = (&self.prover.terms, false);
            terms.walk(next, |part| {
                has_cases |= terms.op(part).is_some_and(is_piecewise) && !terms.is_invariant(part, of.into())
            });
            let latch = has_cases.then(|| self.facts(view, Place::Latch(of)))?;
            let simpler = self.prover.simplify(latch, next);
            self.closed_form(cycle, simpler).or_else(|| self.low_bits(cycle, next))
        })?;
        let unwrapped = Sign::BOTH.map(|sign| {
            let (first, next) = (first?, self.function.common_argument(value, &edges.backedges)?);
            let next = self.unwrapped(view, next, sign, Site::at(edges.header))?;
            let step = &next - &Poly::read(&self.prover.terms, sign, variable);
            if !step.is_invariant(&self.prover.terms, of.into()) {
                return None;
            }
            let step =
                step.map_terms(&mut self.prover, |prover, term| prover.with_safe_divisors(cycle.entry, term));
            let first =
                (!is_named).then(|| self.unwrapped(parent, first, sign, Site::at(edges.header))).flatten();
            let first = first.unwrap_or_else(|| Poly::read(&self.prover.terms, sign, start));
            Some(&first + &step.times(&Poly::iteration(of.into())))
        });
        Some(Recurrence { term, unwrapped })
    }

    /// Whether the parameter's next value is one that the loop reads from memory or gets from a call, or a sum that has such
    /// a value in it once. Then it is no recurrence, and its term need not be worked out to see that.
    fn is_fed_from_outside(&self, parameter: Value, of: LoopId) -> bool {
        let function = self.function;
        let mut parts =
            SmallVec::<[Value; 16]>::from_iter(function.common_argument(parameter, &self.cfg[of].backedges));
        let mut inputs = SmallVec::<[Value; 4]>::new();
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            next += 1;
            if next > MOST_SUMMANDS_TRACED {
                return false;
            }
            if function[part].block.is_none_or(|block| !self.cfg.contains(of, block)) {
                continue;
            }
            match &function[part].op {
                op @ (Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor, _)
                | Op::Cast(Cast::Extend(_), _)) => {
                    parts.extend_from_slice(op.operands());
                }
                Op::Address(address) => {
                    parts.push(address.base());
                    parts.extend(address.indices().filter(|index| index.1.bytes > 0).map(|index| index.0));
                }
                _ if function.is_input(part) => inputs.push(part),
                _ if function.is_parameter_of(part, self.cfg[of].header) => {}
                // It might cancel an input.
                _ => return false,
            }
        }
        inputs.iter().any(|input| inputs.iter().filter(|&other| other == input).count() == 1)
    }

    fn closed_form(&mut self, cycle: Cycle, next: Term) -> Option<Term> {
        let step = self.prover.terms.sub(next, cycle.variable);
        match self.by_iteration(cycle, step) {
            Some(step) => self.accumulated(cycle, cycle.start, step),
            None => self.by_iteration(cycle, next).and_then(|next| self.lagging(cycle, next)),
        }
    }

    fn accumulated(&mut self, cycle: Cycle, start: Term, step: Term) -> Option<Term> {
        let step = self.prover.with_safe_divisors(cycle.entry, step);
        let (terms, of) = (&mut self.prover.terms, cycle.of.into());
        let mut args = terms.as_recurrence(step, of)?;
        args.insert(0, start);
        let is_allowed = args.len() == 2 || self.prover.meter.allows(Limit::AddRecSize, args.len());
        (is_allowed && terms.is_invariant(start, of)).then(|| terms.addrec(of, &args))
    }

    /// `next` one iteration earlier, if that makes the parameter's start come out right.
    fn lagging(&mut self, cycle: Cycle, next: Term) -> Option<Term> {
        let (terms, of) = (&mut self.prover.terms, cycle.of.into());
        let earlier = one_earlier(terms, next, of);
        let zero = terms.constant(terms.width(next), 0);
        let first = terms.at_iteration(earlier, of, zero);
        let same =
            Cond::equal(&Poly::read(terms, Unsigned, first), &Poly::read(terms, Unsigned, cycle.start));
        self.prover.proves(cycle.entry, &same).then(|| self.prover.with_safe_divisors(cycle.entry, earlier))
    }

    /// A counter that is masked or narrowed in each iteration: its low bits are a recurrence, and fix the next value.
    fn low_bits(&mut self, cycle: Cycle, next: Term) -> Option<Term> {
        let (terms, mut low) = (&self.prover.terms, None);
        terms.walk(next, |part| {
            if terms.op(part) == Some(TermOp::Trunc) && terms.last_loop(part) >= Some(cycle.of.into()) {
                low = low.max(Some(terms.width(part)));
            }
        });
        let narrow = low.filter(|&narrow| narrow < terms.width(next))?;
        let [before, after, start] =
            [cycle.variable, next, cycle.start].map(|term| self.prover.terms.cast(Unsigned, term, narrow));
        let step = self.prover.terms.sub(after, before);
        let step = self.prover.simplify(cycle.entry, step);
        let step = self.by_iteration(cycle, step)?;
        let low = self.accumulated(cycle, start, step)?;
        let next = self.prover.terms.substitute(next, &mut |_, part| (part == before).then_some(low));
        self.by_iteration(cycle, next).and_then(|next| self.lagging(cycle, next))
    }

    /// `term` with the other parameters' recurrences put in, if that leaves nothing else that changes in the loop.
    fn by_iteration(&mut self, cycle: Cycle, term: Term) -> Option<Term> {
        let (of, view) = (LoopKey::from(cycle.of), self.symbolic(cycle.parent, cycle.of));
        if self.prover.terms.is_invariant(term, of) {
            return Some(term);
        }
        let (terms, mut changing) = (&self.prover.terms, Args::new());
        terms.leaves(term, |leaf| match leaf {
            Leaf::Variable(part) if !terms.is_invariant(part, of) && !changing.contains(&part) => {
                changing.push(part)
            }
            _ => {}
        });
        let parameters = changing
            .iter()
            .map(|&part| self.parameter_named(view, cycle.of, part).filter(|_| part != cycle.variable));
        let parameters: Vec<Value> = parameters.collect::<Option<_>>()?;
        let found =
            parameters.into_iter().map(|other| Some(self.recurrence(cycle.parent, other, cycle.of)?.term));
        let found: Args = found.collect::<Option<_>>()?;
        let put_in =
            &mut |_: &mut Terms, part| changing.iter().position(|&other| other == part).map(|at| found[at]);
        let term = self.prover.terms.substitute(term, put_in);
        Some(self.prover.simplify(cycle.entry, term))
    }

    /// The header's parameter that a variable stands for in this view.
    fn parameter_named(&self, view: View, of: LoopId, variable: Term) -> Option<Value> {
        let Head::Variable(key) = self.prover.terms.head(variable) else { return None };
        let value = self.function.value_at(key.index as usize)?;
        let is_it = key.copy == 0 || self[view].terms.get(&value) == Some(&Some(variable));
        (is_it && self.function.is_parameter_of(value, self.cfg[of].header)).then_some(value)
    }
}

/// The term whose value at each iteration is that of `term` at the one before.
fn one_earlier(terms: &mut Terms, term: Term, of: LoopKey) -> Term {
    terms.substitute(term, &mut |terms, part| {
        let mut args = (*terms.head(part) == Head::AddRec(of)).then(|| Args::from_slice(terms.args(part)))?;
        for index in (1..args.len()).rev() {
            args[index - 1] = terms.sub(args[index - 1], args[index]);
        }
        Some(terms.addrec(of, &args))
    })
}
