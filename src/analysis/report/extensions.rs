//! The check of each extension inside a function's loops.

use super::{Analyzer, Reporter, Use};
use crate::analysis::evolution::{Evolution, Scope, Site};
use crate::engine::{self, Decider, Extension};
use crate::ir::{BinaryOp, Block, Cast, Cfg, Function, LoopId, Op, Value};
use crate::limits::{Limits, Meter};
use crate::logic::{Atom, Cond, Context, Poly, Prover};
use crate::num::{Int, Sign};
use crate::term::Leaf;

/// How many instructions behind an extension are looked into for their flags.
const MOST_STEPS: usize = 4;

/// An extension, with all that is known where it stands.
struct Found {
    value: Value,
    site: engine::Site,
    context: Context,
}

impl Analyzer {
    /// Does what [`Engine::check_extensions`](crate::Engine::check_extensions) does, for each extension inside a loop
    /// and each narrow index of an address there. Each comes with its instruction.
    ///
    /// ```
    /// let text = std::fs::read_to_string("examples/basics.ll").unwrap();
    /// let module = scev::llvm::Module::parse(&text)?;
    /// let function = module.functions().find(|each| each.name() == "@backwards").unwrap().read()?;
    /// let (index, extension) = &scev::Analyzer::new().check_extensions(&function)[0];
    /// assert_eq!(function.value_name(*index), "%idxprom");
    /// assert_eq!(extension.choices()[0].verdict(), scev::Soundness::Sound);
    /// # Ok::<(), scev::Error>(())
    /// ```
    pub fn check_extensions(&self, function: &Function) -> Vec<(Value, Extension)> {
        // A function has many extensions, so each gets no more of Z3 than any other condition does.
        let (cfg, limits) =
            (Cfg::new(function), Limits { z3_goal_work: self.limits.z3_work, ..self.limits.clone() });
        let mut reporter = Reporter::new(function, &cfg, Meter::new(&limits, false));
        let demanded = demanded_bits(function, &cfg);
        let blocks =
            function.layout.iter().filter(|&&block| cfg.is_reachable(block) && cfg.loop_of(block).is_some());
        let instructions =
            blocks.flat_map(|&block| function[block].instructions.iter().map(move |&value| (block, value)));
        let found: Vec<Found> = instructions
            .flat_map(|(block, value)| reporter.extensions(block, value, demanded[value.index()]))
            .collect();
        reporter.evolution.prover.is_brief = false;
        // This comes after all terms and facts are worked out, because they must not rest on an unstated count.
        for of in cfg.loops() {
            let summary = reporter.evolution.summary(Scope::WHOLE, of).unwrap_or_default();
            let counted = reporter.counted(of, &summary).premise;
            if summary.exact.is_none_or(|count| !reporter.is_trusted(count, &counted)) {
                reporter.evolution.prover.leave_count_open(of);
            }
        }
        let Reporter { mut evolution, mut exporter } = reporter;
        let checked = found.into_iter().map(|Found { value, site, context }| {
            let (prover, exporter) = (&mut evolution.prover, &mut exporter);
            let mut decider = Decider { prover, context, exporter, also: &[], accepts: &|_, _| true };
            (value, decider.extension(site, &mut |_, wide| wide))
        });
        checked.collect()
    }
}

impl Prover {
    /// Gives the loop an unstated count, which is at most the count that it had.
    fn leave_count_open(&mut self, of: LoopId) {
        let (key, count) = (of.into(), Poly::atom(Atom::Count(of.into())));
        let constant = self.terms.nest.last_iteration(key).cloned().map(Poly::number);
        for most in self.facts.count(key).cloned().into_iter().chain(constant) {
            self.facts.attach(Leaf::Loop(key), Cond::at_most(&count, &most));
        }
        self.facts.set_count(key, count);
    }
}

impl Reporter<'_> {
    /// The extensions that one instruction makes, of whose result `demanded` low bits are used.
    fn extensions(&mut self, block: Block, value: Value, demanded: u32) -> Vec<Found> {
        let (function, mut found) = (self.evolution.function, Vec::new());
        let operands: Vec<(Sign, Value)> = match &function[value].op {
            &Op::Cast(Cast::Extend(sign), narrow) => vec![(sign, narrow)],
            Op::Address(address) => address.indices().map(|(index, _)| (Sign::Signed, index)).collect(),
            _ => Vec::new(),
        };
        for (sign, operand) in
            operands.into_iter().filter(|&(_, operand)| function.constant(operand).is_none())
        {
            let Some((own, width)) =
                function.width(operand).zip(function.width(value)).filter(|(own, wide)| own < wide)
            else {
                continue;
            };
            let narrow = self.evolution.operand(Scope::WHOLE, operand, Site::at(block));
            let narrow = narrow.filter(|&narrow| self.is_trusted(narrow, &Use::of(operand, value).premise));
            let evolution = &mut self.evolution;
            let Some(narrow) = narrow.or_else(|| evolution.variable(Scope::WHOLE, operand)) else { continue };
            let (mut context, mut may_be_poison) = (evolution.context(Scope::WHOLE, block), false);
            // The operand is poison if any step of its arithmetic is.
            let mut steps = vec![operand];
            for at in 0..MOST_STEPS {
                if let Some(&Op::Binary(_, sides)) = steps.get(at).map(|&step| &function[step].op) {
                    steps.extend(
                        sides.into_iter().filter(|&side| matches!(function[side].op, Op::Binary(..))),
                    );
                }
            }
            for (step, reading) in steps.into_iter().flat_map(|step| Sign::BOTH.map(|sign| (step, sign))) {
                let Some(ideal) = evolution.ideal(Scope::WHOLE, step, reading, Site::at(block)) else {
                    continue;
                };
                let fits = Cond::fits(&ideal, own, reading);
                may_be_poison |= !evolution.prover.proves(context, &fits);
                context = evolution.prover.facts.add(context, fits);
            }
            let of = evolution.prover.terms.recurs_in(narrow).map(|of| evolution.cfg.loop_at(of.index()));
            let is_always_reached =
                !may_be_poison && of.is_some_and(|of| evolution.is_always_reached(of, block, context));
            let site = engine::Site {
                sign,
                narrow,
                width,
                high_bits_matter: demanded > own.bits(),
                is_always_reached,
            };
            found.push(Found { value, site, context });
        }
        found
    }
}

impl Evolution<'_> {
    /// Whether each iteration that takes a backedge passes the block, and it is known whether the last one does.
    fn is_always_reached(&mut self, of: LoopId, block: Block, context: Context) -> bool {
        let Some(summary) = self.summary(Scope::WHOLE, of) else { return false };
        let Some(count) = summary.exact.map(|count| Poly::read(&self.prover.terms, Sign::Unsigned, count))
        else {
            return false;
        };
        let mut exits = summary.exits.iter().filter(|exit| !exit.is_dead);
        self.cfg.dominates(block, self.last_common_block(of))
            && (exits.all(|exit| self.cfg.dominates(block, exit.edge.from))
                || self.prover.proves(context, &Cond::below(&Poly::iteration(of.into()), &count)))
    }
}

/// For each value, how many of its low bits anything may depend on.
fn demanded_bits(function: &Function, cfg: &Cfg) -> Vec<u32> {
    let mut demanded = vec![0; function.value_count()];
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
