//! The check of each extension inside a function's loops.

use super::{ScalarEvolution, Use};
use crate::analysis::values::{Place, Site, View};
use crate::engine::{self, Decider, Dependence, Extension};
use crate::ir::{BinaryOp, Block, Cast, Function, LoopId, Op, Value};
use crate::limits::fixed::analysis::{MOST_OPEN_COUNTS, MOST_STEPS_BEHIND_EXTENSION};
use crate::logic::{Atom, Cond, Context, Poly};
use crate::num::{Int, Sign};
use rustc_hash::FxHashMap;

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
                    let extension =
                        self.on_share(|this| this.extension(value, sign, operand, demanded[&value]));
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
fn demanded_bits(function: &Function) -> FxHashMap<Value, u32> {
    let blocks = || function.cfg().order().iter().rev().map(|&block| &function[block]);
    let dependence = |value: Value| match function[value].op {
        // Any bit can decide whether the result is poison.
        _ if function[value].flags.promises() => None,
        Op::Binary(BinaryOp::And, sides) => {
            let masks = sides.iter().filter_map(|&side| function.constant(side)).map(Int::bit_len);
            Some(Dependence::Low { shift: 0, mask: masks.fold(u32::MAX, u32::min) })
        }
        Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Or | BinaryOp::Xor, _)
        | Op::Cast(..) => Some(Dependence::LOW),
        Op::Binary(BinaryOp::Shl, [_, amount]) => function.constant(amount).map(|_| Dependence::LOW),
        _ => None,
    };
    let instructions = || blocks().flat_map(|block| block.instructions.iter().rev().copied());
    let passed =
        blocks().flat_map(|block| block.terminator.edges()).flat_map(|edge| edge.arguments.iter().copied());
    let roots = passed.chain(blocks().filter_map(|block| block.terminator.operand()));
    let nodes = instructions().map(|value| {
        let bits = function.width(value).map_or(0, |width| width.bits());
        (
            value,
            bits,
            dependence(value).unwrap_or(Dependence::Whole),
            function[value].op.operands().iter().copied(),
        )
    });
    engine::demanded_bits(roots.chain(instructions().filter(|&value| dependence(value).is_none())), nodes)
}
