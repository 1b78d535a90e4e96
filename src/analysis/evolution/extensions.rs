//! The check of each extension inside a function's loops.

use super::{ScalarEvolution, Use};
use crate::analysis::values::{Place, Site, View};
use crate::engine::{self, Decider, Extension};
use crate::ir::{BinaryOp, Block, Cast, Function, LoopId, Op, Value};
use crate::limits::fixed::analysis::{MOST_OPEN_COUNTS, MOST_STEPS_BEHIND_EXTENSION};
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::{Int, Sign};

impl ScalarEvolution<'_> {
    pub(in crate::analysis) fn check_extensions(&mut self) -> Vec<(Value, Extension)> {
        let (function, cfg) = (self.values.function, self.values.cfg);
        let (demanded, mut checked) = (demanded_bits(function), Vec::new());
        for &block in function.layout.iter().filter(|&&block| cfg.loop_of(block).is_some()) {
            for &value in &function[block].instructions {
                let operands: Vec<(Sign, Value)> = match &function[value].op {
                    &Op::Cast(Cast::Extend(sign), narrow) => vec![(sign, narrow)],
                    Op::Address(address) => {
                        address.indices().map(|(index, _)| (Sign::Signed, index)).collect()
                    }
                    _ => continue,
                };
                for (sign, operand) in operands.into_iter().filter(|it| function.constant(it.1).is_none()) {
                    let extension = self.extension(value, sign, operand, demanded[value.index()]);
                    checked.extend(extension.map(|extension| (value, extension)));
                }
            }
        }
        checked
    }

    /// Checks how `value`, of whose result `demanded` low bits are used, extends `operand`.
    fn extension(&mut self, value: Value, sign: Sign, operand: Value, demanded: u32) -> Option<Extension> {
        let (function, block) = (self.values.function, self.values.function[value].block?);
        let (own, width) =
            function.width(operand).zip(function.width(value)).filter(|(own, wide)| own < wide)?;
        let narrow = self.values.operand(View::WHOLE, operand, Site::at(block));
        let narrow = narrow.filter(|&narrow| self.is_trusted(narrow, &Use::of(operand, value).premise));
        let (narrow, values) = (narrow.or_else(|| self.values.name(View::WHOLE, operand))?, &mut self.values);
        let (mut context, mut may_be_poison) = (values.facts(View::WHOLE, Place::Start(block)), false);
        // The operand is poison if any step of its arithmetic is.
        let mut steps = vec![operand];
        for at in 0..MOST_STEPS_BEHIND_EXTENSION {
            if let Some(&Op::Binary(_, sides)) = steps.get(at).map(|&step| &function[step].op) {
                steps.extend(sides.into_iter().filter(|&side| matches!(function[side].op, Op::Binary(..))));
            }
        }
        for (step, reading) in steps.into_iter().flat_map(|step| Sign::BOTH.map(|sign| (step, sign))) {
            let Some(unwrapped) = values.unwrapped(View::WHOLE, step, reading, Site::at(block)) else {
                continue;
            };
            let fits = Cond::fits(&unwrapped, own, reading);
            may_be_poison |= !values.prover.proves(context, &fits);
            context = values.prover.facts.add(context, fits);
        }
        let is_always_reached = !may_be_poison
            && self.recurs_in(narrow).is_some_and(|of| self.is_always_reached(of, block, context));
        let site =
            engine::Site { sign, narrow, width, high_bits_matter: demanded > own.bits(), is_always_reached };
        let around = self.values.cfg.loops_around(block).take(MOST_OPEN_COUNTS);
        let (context, exporter) =
            (around.fold(context, |it, of| self.with_open_count(it, of)), &mut self.exporter);
        Some(self.values.prover.with_full_limits(|prover| {
            Decider { prover, context, exporter, also: &[], accepts: &|_, _| true }
                .extension(site, &mut |_, wide| wide)
        }))
    }

    /// `context`, in which a loop that has no exact count has an unstated one, within its maxima.
    fn with_open_count(&mut self, context: Context, of: LoopId) -> Context {
        let summary = self.values.summary(View::WHOLE, of).unwrap_or_default();
        if summary.exact.is_some_and(|count| self.is_trusted(count, &self.counted(of, &summary).premise)) {
            return context;
        }
        let (facts, count) = (&mut self.values.prover.facts, Poly::atom(Atom::Count(of.into())));
        let maxima =
            facts.count(of.into()).cloned().into_iter().chain(summary.constant_max.clone().map(Poly::number));
        let bounds = maxima.map(|most| Cond::at_most(&count, &most));
        let bounds = bounds.chain([Cond::at_most(&Poly::iteration(of.into()), &count)]).collect();
        let context = facts.add(context, Cond::All(bounds));
        facts.assume_count(context, of.into(), count)
    }

    /// Whether each iteration that takes a backedge passes the block, and it is known whether the last one does.
    fn is_always_reached(&mut self, of: LoopId, block: Block, context: Context) -> bool {
        let (cfg, summary) = (self.values.cfg, self.values.summary(View::WHOLE, of).unwrap_or_default());
        let (prover, Some(count)) = (&mut self.values.prover, summary.exact) else { return false };
        let stops_short =
            Cond::below(&Poly::iteration(of.into()), &Poly::read(&prover.terms, Sign::Unsigned, count));
        cfg.dominates(block, cfg.latch_dominator(of))
            && (summary.live_exits().all(|exit| cfg.dominates(block, exit.edge.from))
                || prover.proves(context, &stops_short))
    }
}

/// For each value, how many of its low bits anything may depend on.
fn demanded_bits(function: &Function) -> Vec<u32> {
    let (cfg, mut demanded) = (function.cfg(), vec![0; function.value_count()]);
    for terminator in cfg.order().iter().map(|&block| &function[block].terminator) {
        let passed = terminator.edges().iter().flat_map(|edge| edge.arguments.iter().copied());
        passed.chain(terminator.operand()).for_each(|value| demanded[value.index()] = u32::MAX);
    }
    // Users come before their operands, except through the edges above.
    for &value in cfg.order().iter().rev().flat_map(|&block| function[block].instructions.iter().rev()) {
        let (data, own) = (
            &function[value],
            demanded[value.index()].min(function.width(value).map_or(0, |width| width.bits())),
        );
        let wanted = match data.op {
            // Any bit can decide whether the result is poison.
            _ if data.flags.promises() => u32::MAX,
            Op::Binary(BinaryOp::And, sides) => {
                sides.iter().filter_map(|&side| function.constant(side)).map(Int::bit_len).fold(own, u32::min)
            }
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Or | BinaryOp::Xor, _)
            | Op::Cast(..) => own,
            Op::Binary(BinaryOp::Shl, [_, amount]) if function.constant(amount).is_some() => own,
            _ => u32::MAX,
        };
        for operand in data.op.operands() {
            demanded[operand.index()] = demanded[operand.index()].max(wanted);
        }
    }
    demanded
}
