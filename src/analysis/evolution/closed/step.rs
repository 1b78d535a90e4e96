//! One iteration of a loop as terms over the iteration number, the header's parameters and what is invariant.
//!
//! Every instruction is given its total meaning, which is one of those that it has if it is poison. So these terms use
//! the bitwise operators, shifts and `select` as they are, and take nothing from the flags or the facts inside the loop.

use crate::analysis::values::{Place, Site, Values, View, operator};
use crate::expr::Op as TermOp;
use crate::ir::{BinaryOp, Block, Cast, Flags, LoopId, Op, Value};
use crate::limits::fixed::analysis::{LARGEST_CLOSED_FORM, MOST_STEP_VALUES};
use crate::logic::{Cond, Context, Poly};
use crate::num::Width;
use crate::term::{Args, Term, Terms, VariableInfo, VariableKey};
use rustc_hash::FxHashMap;

/// The key of the iteration number. Those of the parameters are below it. No value has such an index.
const NUMBER: u32 = u32::MAX - 8;

pub(super) struct Step<'v, 'f> {
    pub values: &'v mut Values<'f>,
    of: LoopId,
    /// The number of backedges so far.
    pub number: Term,
    /// The parameters that are no functions of that number, each with the variable that stands for it.
    parameters: Vec<(Value, Term)>,
    done: FxHashMap<Value, Option<Term>>,
}

/// How one parameter starts, and what it becomes.
pub(super) struct Motion {
    pub variable: Term,
    pub start: Term,
    pub next: Term,
}

impl<'v, 'f> Step<'v, 'f> {
    pub(super) fn new(values: &'v mut Values<'f>, of: LoopId, width: Width) -> Step<'v, 'f> {
        let number = values.prover.terms.variable(VariableKey::new(NUMBER), width, VariableInfo::default);
        Step { values, of, number, parameters: Vec::new(), done: FxHashMap::default() }
    }

    pub(super) fn terms(&mut self) -> &mut Terms {
        &mut self.values.prover.terms
    }

    pub(super) fn entry(&mut self) -> Context {
        self.values.facts(View::WHOLE, Place::Entry(self.of))
    }

    pub(super) fn motion(&mut self, parameter: Value) -> Option<Motion> {
        let edges = &self.values.cfg[self.of];
        let next = self.term(self.values.function.common_argument(parameter, &edges.backedges)?)?;
        let variable = self.term(parameter)?;
        let start = self.values.incoming(View::WHOLE, parameter, &edges.entries)?;
        let is_open = self.parameters.contains(&(parameter, variable));
        let of = self.of.into();
        (is_open && self.terms().is_invariant(start, of)).then_some(Motion { variable, start, next })
    }

    pub(super) fn mentions(&self, term: Term, part: Term) -> bool {
        let mut found = false;
        self.values.prover.terms.walk(term, |other| found |= other == part);
        found
    }

    pub(super) fn parameters_in(&self, term: Term) -> Vec<(Value, Term)> {
        self.parameters.iter().copied().filter(|entry| self.mentions(term, entry.1)).collect()
    }

    /// Whether `term` is the same in every iteration.
    pub(super) fn is_fixed(&self, term: Term) -> bool {
        !self.mentions(term, self.number) && self.parameters_in(term).is_empty()
    }

    /// `term` with the second of each pair in the place of the first, all at once.
    pub(super) fn put(&mut self, term: Term, pairs: &[(Term, Term)]) -> Term {
        self.terms().substitute(term, &mut |_, part| Some(pairs.iter().find(|pair| pair.0 == part)?.1))
    }

    pub(super) fn term(&mut self, value: Value) -> Option<Term> {
        if let Some(&known) = self.done.get(&value) {
            return known;
        }
        if self.done.len() >= MOST_STEP_VALUES {
            return None;
        }
        self.done.insert(value, None);
        let term = self.work_out(value).filter(|&term| self.terms().size(term) <= LARGEST_CLOSED_FORM);
        self.done.insert(value, term);
        term
    }

    fn work_out(&mut self, value: Value) -> Option<Term> {
        let (function, cfg, of) = (self.values.function, self.values.cfg, self.of);
        let (data, width) = (&function[value], function.width(value)?);
        let Some(block) = data.block.filter(|&block| cfg.contains(of, block)) else {
            let term = self.values.operand(View::WHOLE, value, Site::at(cfg[of].header))?;
            return self.terms().is_invariant(term, of.into()).then_some(term);
        };
        if cfg.loop_of(block) != Some(of) || cfg.is_irreducible(block) {
            return None;
        }
        let op = match &data.op {
            Op::Parameter(_) if block == cfg[of].header => return self.header_parameter(value, width),
            Op::Parameter(index) => return self.merge(block, *index),
            Op::Cast(Cast::Extend(sign), _) => TermOp::Extend(*sign),
            Op::Cast(Cast::Truncate, _) => TermOp::Trunc,
            Op::Compare(predicate, _) => TermOp::Compare(*predicate),
            Op::Select(_) => TermOp::Select,
            Op::Binary(op, operands) => return self.binary(*op, data.flags, *operands),
            _ => return None,
        };
        let args: Args = data.op.operands().iter().map(|&input| self.term(input)).collect::<Option<_>>()?;
        Some(self.terms().apply(op, width, &args))
    }

    fn header_parameter(&mut self, value: Value, width: Width) -> Option<Term> {
        let (term, of, number) = (self.values.term(View::WHOLE, value)?, self.of.into(), self.number);
        let terms = &mut self.values.prover.terms;
        if terms.is_computable(term, of) {
            return Some(terms.at_iteration(term, of, number));
        }
        let key = VariableKey::new(NUMBER - 1 - self.parameters.len() as u32);
        let variable = terms.variable(key, width, VariableInfo::default);
        self.parameters.push((value, variable));
        Some(variable)
    }

    fn merge(&mut self, block: Block, index: usize) -> Option<Term> {
        let (function, cfg) = (self.values.function, self.values.cfg);
        let argument = |edge| function.edge(edge).arguments[index];
        if let [only] = cfg.predecessors(block) {
            return self.term(argument(*only));
        }
        let merge = cfg.merge(function, block)?;
        let inputs = [merge.condition, argument(merge.edges[0]), argument(merge.edges[1])];
        let args: Args = inputs.into_iter().map(|input| self.term(input)).collect::<Option<_>>()?;
        let width = self.terms().width(args[1]);
        Some(self.terms().apply(TermOp::Select, width, &args))
    }

    fn binary(&mut self, op: BinaryOp, flags: Flags, operands: [Value; 2]) -> Option<Term> {
        let (left, right) = (self.term(operands[0])?, self.term(operands[1])?);
        if self.terms().width(left) != self.terms().width(right) {
            return None;
        }
        let op = match op {
            BinaryOp::Sub => return Some(self.terms().sub(left, right)),
            BinaryOp::Or if flags.has(Flags::DISJOINT) => TermOp::Add,
            _ => operator(op)?,
        };
        // A form is worked out even where the division was not reached, and no claim may divide by zero.
        if op.is_division() {
            let is_positive = Cond::positive(&Poly::read(self.terms(), op.reading(), right));
            let entry = self.entry();
            if !self.is_fixed(right) || !self.values.prover.proves(entry, &is_positive) {
                return None;
            }
        }
        Some(self.terms().binary(op, left, right))
    }
}
