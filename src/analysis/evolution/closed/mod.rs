//! Exit values of parameters that are no recurrences: doubling, halving, flip-flops, ring indices, conditional counts.
//!
//! [`Step`] writes what one iteration does as a term. Each method in `forms.rs` then proposes the parameter's value after
//! `k` backedges, and proves it by induction on `k`. These forms are not the values' terms, because `k` is a machine
//! integer, and is known not to wrap only once the loop has its count.

mod forms;
mod step;

use super::ScalarEvolution;
use crate::analysis::values::{Values, View};
use crate::ir::{BinaryOp, LoopId, Op, Value};
use crate::limits::fixed::analysis::LARGEST_CLOSED_FORM;
use crate::num::Sign::Unsigned;
use crate::num::{Interval, Width};
use crate::rewrite::Rewriter;
use crate::term::Term;
use step::Step;

impl ScalarEvolution<'_> {
    /// What a parameter of the header, or the value that it gets next, is in the iteration `count`.
    pub(super) fn closed_exit_value(&mut self, value: Value, of: LoopId, count: Term) -> Option<Term> {
        self.values.on_share_in(View::WHOLE, 1, |values| exit_value(values, value, of, count))
    }

    /// Whether `value` is a number that is carried round the loop, or some bits of one.
    pub(super) fn is_carried(&self, value: Value, of: LoopId) -> bool {
        let (function, data) = (self.values.function, &self.values.cfg[of]);
        let is_passed = data.backedges.iter().any(|&edge| function.edge(edge).arguments.contains(&value));
        let whole = match function[value].op {
            Op::Binary(BinaryOp::And, [whole, mask]) if function.constant(mask).is_some() => whole,
            _ => value,
        };
        !function[value].ty.is_pointer() && (is_passed || function.is_parameter_of(whole, data.header))
    }

    /// The unsigned bounds of a parameter that is a ring index. They need no count.
    pub(super) fn ring_range(&mut self, parameter: Value, of: LoopId) -> Option<Interval> {
        self.values.on_share_in(View::WHOLE, 1, |values| {
            let mut step = Step::new(values, of, Width::I64);
            let motion = step.motion(parameter)?;
            let size = step.ring(&motion)?.size;
            Some(Interval::new(0, step.values.prover.terms.range(Unsigned, size).hi - 1))
        })
    }
}

fn exit_value(values: &mut Values<'_>, value: Value, of: LoopId, count: Term) -> Option<Term> {
    let width = values.prover.terms.width(count);
    let mut step = Step::new(values, of, width);
    let term = step.term(value)?;
    let mut found = Vec::new();
    for (parameter, variable) in step.parameters_in(term) {
        let motion = step.motion(parameter)?;
        let form = step.closed_form(&motion, count).or_else(|| step.masked(&motion, term, count))?;
        found.push((variable, form));
    }
    if found.is_empty() {
        return None;
    }
    found.push((step.number, count));
    let term = step.put(term, &found);
    let entry = step.entry();
    let term = Rewriter::new(&mut values.prover, entry).as_integers(term, true);
    let term = values.prover.with_safe_divisors(entry, term);
    (values.prover.terms.size(term) <= LARGEST_CLOSED_FORM).then_some(term)
}
