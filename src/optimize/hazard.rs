//! Loops that LLVM 22 may vectorise wrongly. They are not made any easier for it.
//!
//! To take `i & 63` for `i`, LLVM tests that the counter does not wrap in 6 bits. It takes such a test on a wider counter
//! to cover a narrower one, and then reads past the end of what that indexes. Call an index a *cut* if LLVM could read it
//! as a counter in fewer bits. A rewritten loop may not have a cut that wraps beside one that is wider.
//!
//! A cut does not wrap if its term is a recurrence, by itself or behind the guard, in *every* iteration. A term speaks only
//! of those in which its value is computed and is not poison, but LLVM's narrow counter starts with the loop:
//! `if (i >= 61) a[(i - 61) & 255]` is `{-61,+,1}` to us, and wraps in 8 bits at `i = 61`.
//!
//! LLVM makes the same kind of test to count a loop such as `i <= n`, so the counter of such an exit is a cut too.
//!
//! The original loop may become easier as well: where only a later test of the guard has failed, LLVM knows that the
//! earlier ones have passed, and may drop checks by that. So an original that has any cut is kept scalar.
//!
//! What LLVM makes of an instruction is not ours to know: after inlining, `i % m` may be a mask too. So any operation on
//! a counter is a cut unless it is listed here as harmless, and may have any width that its term does not rule out.

use super::legality::Rewrite;
use crate::expr::{Expr, Kind, Op as Operator};
use crate::ir::{
    BinaryOp, Block, Cast, Flags, Footprint, Function, LoopId, Op, Reached, Terminator, UnaryOp, Value,
};
use crate::limits::fixed::optimize::HAZARD_WORK;
use crate::num::{Int, Predicate, Sign, Width};
use crate::plan::Plan;
use crate::{Limits, ScalarEvolution};
use rustc_hash::{FxHashMap, FxHashSet};

/// How often the loop's values are gone through.
const ROUNDS: usize = 3;
/// A loop that takes at most so many backedges may be unrolled away.
const UNROLLED: u32 = 256;

/// What a value may be to LLVM. Of two operands, the later kind mostly decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nature {
    Fixed,
    /// Data that has been scaled or masked, so that some of its bits are known. It may drop out of a sum under a mask.
    PartlyData,
    /// It comes from a place that may be fixed. So it may be fixed too, or a counter in memory.
    Reloaded,
    /// It may follow a counter.
    Counter,
    /// It is read from an address that moves, and no recurrence describes it.
    Data,
}

struct Survey<'a> {
    function: &'a Function,
    rewrite: &'a Rewrite,
    natures: FxHashMap<Value, Nature>,
    /// What the loop may store in fixed places, and the calls that may do so once they are inlined.
    stored: Vec<Value>,
}

/// The analysis for [`may_mislead_llvm`]. It gets little work, since what it leaves unknown can only refuse a rewrite.
pub(super) fn analysis(function: &Function) -> ScalarEvolution<'_> {
    let limits = Limits { analysis_work: HAZARD_WORK, ..Limits::default() };
    ScalarEvolution::with_limits(function, &limits)
}

pub(super) fn may_mislead_llvm(
    function: &Function,
    evolution: &mut ScalarEvolution<'_>,
    rewrite: &Rewrite,
) -> bool {
    let cfg = function.cfg();
    // A loop with a constant count may be unrolled into the one around it, which is then vectorised.
    let is_short =
        rewrite.plan.counts().iter().any(|it| it.0 == rewrite.plan.header() && it.1.as_constant().is_some());
    let of = cfg[rewrite.of].parent.filter(|_| is_short).unwrap_or(rewrite.of);
    let survey = Survey::new(function, rewrite, of);
    let indices = survey.cuts(of);
    if indices.is_empty() {
        return false;
    }
    let tests = survey.wrapping_tests(of);
    if indices.len() + tests.len() < 2 {
        return false;
    }
    let mut cuts: Vec<Cut> =
        indices.into_iter().map(|value| Cut::new(function, evolution, &rewrite.plan, value)).collect();
    for (counter, is_strict) in tests {
        cuts.extend(Cut::of_test(function, evolution, counter, is_strict));
    }
    cuts.iter().enumerate().any(|(index, cut)| {
        let mut others = cuts.iter().enumerate().filter(|other| other.0 != index);
        cut.may_wrap && others.any(|(_, other)| other.most_bits > cut.fewest_bits)
    })
}

/// Whether a loop has a cut as it stands.
pub(super) fn has_cut(function: &Function, of: LoopId) -> bool {
    let plan = Plan::empty(function.cfg()[of].header);
    let unchanged = Rewrite {
        plan,
        of,
        widened: Vec::new(),
        exits: Vec::new(),
        keeps_original_scalar: false,
        lone_stores: Vec::new(),
    };
    !Survey::new(function, &unchanged, of).cuts(of).is_empty()
}

/// Bounds on the width of the counter that LLVM may see in an index.
struct Cut {
    fewest_bits: u32,
    most_bits: u32,
    may_wrap: bool,
}

impl Cut {
    fn new(function: &Function, evolution: &mut ScalarEvolution<'_>, plan: &Plan, value: Value) -> Cut {
        let bits = |value: Value| function.width(value).map_or(0, Width::bits);
        let (fewest_bits, most_bits) = match function[value].op {
            Op::Cast(Cast::Extend(Sign::Signed), narrow) => (bits(narrow), bits(narrow)),
            Op::Cast(Cast::Extend(Sign::Unsigned), narrow) => (0, bits(narrow)),
            _ => (0, bits(value)),
        };
        let is_steady = is_defined_throughout(function, evolution, value);
        let is_guarded = is_steady && plan.recurrences().iter().any(|it| it.0 == value);
        let term = evolution.expr(value);
        match term.as_ref().map(Expr::kind) {
            Some(Kind::AddRec(..)) => {
                let may_wrap = !is_steady && !stays_within_cut(function, evolution, value);
                Cut { fewest_bits, most_bits, may_wrap }
            }
            Some(Kind::Apply(Operator::Extend(_), [narrow])) if has_odd_step(narrow) => {
                let bits = narrow.width().bits();
                Cut { fewest_bits: bits, most_bits: bits, may_wrap: !is_guarded }
            }
            _ => Cut { fewest_bits, most_bits, may_wrap: !is_guarded },
        }
    }

    /// A counter that steps by one cannot jump over a limit that ends the loop when it is reached.
    fn of_test(
        function: &Function,
        evolution: &mut ScalarEvolution<'_>,
        counter: Value,
        is_strict: bool,
    ) -> Option<Cut> {
        let width = function.width(counter)?;
        if let Some(Kind::AddRec(_, [_, step])) = evolution.expr(counter).as_ref().map(Expr::kind)
            && step.as_constant().is_some_and(|step| width.read(Sign::Signed, step).abs().is_one())
            && is_strict
        {
            return None;
        }
        Some(Cut { fewest_bits: width.bits(), most_bits: width.bits(), may_wrap: true })
    }
}

/// Whether each iteration that takes a backedge has computed the value, and it was not poison. A short loop may be unrolled,
/// so then the same is asked of the loop around it.
fn is_defined_throughout(function: &Function, evolution: &mut ScalarEvolution<'_>, value: Value) -> bool {
    let cfg = function.cfg();
    let Some(mut block) = function[value].block else { return true };
    for (depth, of) in cfg.loops_around(block).enumerate() {
        for &backedge in &cfg[of].backedges {
            let is_defined = depth > 0 || evolution.is_defined_at(value, Reached::Edge(backedge));
            if !cfg.dominates(block, backedge.from) || !is_defined {
                return false;
            }
        }
        block = cfg[of].header;
        if cfg[of].parent.is_none() || !may_be_unrolled(evolution, block) {
            break;
        }
    }
    true
}

/// A loop whose analysis has run out of work may have a maximum that LLVM finds.
fn may_be_unrolled(evolution: &mut ScalarEvolution<'_>, header: Block) -> bool {
    evolution.constant_max(header).is_some_and(|most| most <= UNROLLED.into())
        || evolution.is_cut_short(header)
}

/// Whether the range of a value's recurrence, which is over all iterations, is within what its instruction can give.
fn stays_within_cut(function: &Function, evolution: &mut ScalarEvolution<'_>, value: Value) -> bool {
    let (sign, room) = match function[value].op {
        Op::Cast(Cast::Extend(sign), narrow) => {
            let Some(width) = function.width(narrow) else { return false };
            (sign, width.least(sign)..=width.greatest(sign))
        }
        Op::Binary(op @ (BinaryOp::And | BinaryOp::Rem(Sign::Unsigned)), [_, by]) => {
            let Some(constant) = function.constant(by) else { return false };
            (Sign::Unsigned, Int::ZERO..=constant - i32::from(op != BinaryOp::And))
        }
        _ => return false,
    };
    evolution
        .range(value, sign)
        .is_some_and(|range| room.contains(range.start()) && room.contains(range.end()))
}

/// With an even step, LLVM may drop the low bits of a counter under a mask, and see a narrower one.
fn has_odd_step(counter: &Expr) -> bool {
    let Kind::AddRec(_, [_, step]) = counter.kind() else { return false };
    step.as_constant().is_some_and(|step| step.trailing_zeros() == Some(0))
}

impl<'a> Survey<'a> {
    /// A header's parameter is a counter until a later round sees what its next value is.
    fn new(function: &'a Function, rewrite: &'a Rewrite, of: LoopId) -> Survey<'a> {
        let cfg = function.cfg();
        let mut blocks = cfg.blocks(of).to_vec();
        blocks.sort_by_key(|&block| cfg.rank(block));
        let values =
            || blocks.iter().flat_map(|&it| function[it].parameters.iter().chain(&function[it].instructions));
        let natures = values().map(|&value| (value, Nature::Counter)).collect();
        let mut survey = Survey { function, rewrite, natures, stored: Vec::new() };
        for _ in 0..ROUNDS {
            for &value in values() {
                survey.natures.insert(value, survey.work_out(value));
            }
        }
        for &value in values() {
            match &function[value].op {
                &Op::Store(_, [address, stored]) if survey.may_be_fixed(address) => {
                    survey.stored.push(stored)
                }
                Op::Call(call) if call.effects.writes && call.memory.intrinsic.is_none() => {
                    survey.stored.push(value)
                }
                _ => {}
            }
        }
        survey
    }

    fn may_be_fixed(&self, address: Value) -> bool {
        matches!(self.nature(address), Nature::Fixed | Nature::Reloaded)
    }

    fn nature(&self, value: Value) -> Nature {
        self.natures.get(&value).copied().unwrap_or(Nature::Fixed)
    }

    fn work_out(&self, value: Value) -> Nature {
        let (function, cfg) = (self.function, self.function.cfg());
        let op = &function[value].op;
        let most = op.operands().iter().map(|&operand| self.nature(operand)).max().unwrap_or(Nature::Fixed);
        let mut hoisted = self.rewrite.plan.loads().filter(|load| load.stores().is_empty());
        if hoisted.any(|load| load.loads().contains(&value) || load.copies().contains(&value)) {
            return Nature::Fixed;
        }
        match (op, function[value].block) {
            (&Op::Parameter(index), Some(block)) => {
                let of = cfg.loop_headed_by(block);
                let edges = of.map_or(cfg.predecessors(block), |of| &cfg[of].backedges);
                self.one_of(edges.iter().map(|&edge| function.edge(edge).arguments[index]))
            }
            (&Op::Select([condition, yes, no]), _) => match self.nature(condition) {
                Nature::Data | Nature::PartlyData => Nature::Data,
                _ => self.one_of([yes, no].into_iter()),
            },
            (&Op::Load(_, address), _) if self.may_be_fixed(address) => Nature::Reloaded,
            (Op::Load(..), _) => Nature::Data,
            // It may be inlined.
            (Op::Call(_), _) => Nature::Reloaded,
            (Op::Binary(BinaryOp::Mul | BinaryOp::Shl, operands), _) if most == Nature::Data => {
                let is_scaled = operands.iter().any(|&operand| self.nature(operand) == Nature::Fixed);
                if is_scaled { Nature::PartlyData } else { Nature::Data }
            }
            _ => most,
        }
    }

    /// LLVM may find that only one of them is ever chosen.
    fn one_of(&self, values: impl Iterator<Item = Value>) -> Nature {
        let natures: Vec<Nature> = values.map(|value| self.nature(value)).collect();
        if natures.contains(&Nature::Counter) {
            Nature::Counter
        } else if natures.iter().all(|&nature| nature == Nature::Data) {
            Nature::Data
        } else {
            Nature::Reloaded
        }
    }

    /// Those that an address, an exit or a counter depends on. LLVM asks about no others.
    fn cuts(&self, of: LoopId) -> Vec<Value> {
        let (function, cfg) = (self.function, self.function.cfg());
        // What is stored in a fixed place comes back from it, like a parameter's next value.
        let mut roots = self.stored.clone();
        for &block in cfg.blocks(of) {
            for &instruction in &function[block].instructions {
                for footprint in [function.reads(instruction), function.writes(instruction)] {
                    if let Footprint::Bytes { address, .. } = footprint {
                        roots.push(address);
                    }
                }
            }
            if cfg.loop_headed_by(block).is_some() {
                roots
                    .extend(function[block].parameters.iter().filter(|&&it| self.nature(it) != Nature::Data));
            }
            if !self.is_rewritten(block)
                && function.successors(block).any(|way| cfg.outermost_left(block, way.1).is_some())
            {
                roots.extend(function[block].terminator.operand());
            }
        }
        let mut cuts = Vec::new();
        let mut seen = FxHashSet::default();
        while let Some(value) = roots.pop() {
            let is_widened = self.rewrite.widened.iter().any(|it| it.0 == value);
            if self.nature(value) == Nature::Fixed || is_widened || !seen.insert(value) {
                continue;
            }
            if self.is_cut(value) {
                cuts.push(value);
            }
            match (&function[value].op, function[value].block) {
                (&Op::Parameter(index), Some(block)) => {
                    roots.extend(
                        cfg.predecessors(block).iter().map(|&edge| function.edge(edge).arguments[index]),
                    );
                }
                (op, _) => roots.extend(op.operands()),
            }
        }
        cuts
    }

    fn is_rewritten(&self, block: Block) -> bool {
        let plan = &self.rewrite.plan;
        let late_exit = plan.run().and_then(|run| run.late_exit());
        plan.dead_exits().iter().chain(&late_exit).any(|exit| exit.0 == block)
            || self.rewrite.exits.iter().any(|exit| exit.from() == block)
    }

    /// The counters without a flag that the remaining exits put in an order, each with whether staying needs a strict one.
    fn wrapping_tests(&self, of: LoopId) -> Vec<(Value, bool)> {
        let (function, cfg) = (self.function, self.function.cfg());
        let mut tests = Vec::new();
        for &block in cfg.blocks(of).iter().filter(|&&block| !self.is_rewritten(block)) {
            let Terminator::Branch { condition, edges } = &function[block].terminator else { continue };
            let Some(leaving) = edges.iter().position(|it| cfg.outermost_left(block, it.target).is_some())
            else {
                continue;
            };
            // LLVM counts each part of a condition by itself, and takes a test for overflow for a comparison.
            function.trace([*condition], |part, home| {
                let (sign, sides, is_strict) = match function[part].op {
                    Op::Compare(predicate, sides) => {
                        let is_strict =
                            matches!(predicate, Predicate::Lt(_) | Predicate::Gt(_)) == (leaving == 1);
                        (predicate.sign(), sides, is_strict && part == *condition)
                    }
                    Op::Overflows(_, sign, sides) => (Some(sign), sides, false),
                    _ => return cfg.contains(of, home) && function.width(part) == Some(Width::I1),
                };
                for side in sides {
                    if self.nature(side) == Nature::Counter
                        && sign.is_some_and(|sign| !self.is_flagged(side, sign))
                    {
                        tests.push((side, is_strict));
                    }
                }
                false
            });
        }
        tests
    }

    fn is_flagged(&self, value: Value, sign: Sign) -> bool {
        let (function, cfg) = (self.function, self.function.cfg());
        let own = function[value].block.and_then(|header| cfg.loop_headed_by(header));
        let next = own.filter(|_| matches!(function[value].op, Op::Parameter(_)));
        let next = next.and_then(|own| function.common_argument(value, &cfg[own].backedges));
        function[next.unwrap_or(value)].flags.has(Flags::no_wrap(sign))
    }

    fn is_cut(&self, value: Value) -> bool {
        let function = self.function;
        let follows_counter = |operand: Value| match self.nature(operand) {
            Nature::Reloaded => !self.stored.is_empty(),
            nature => nature == Nature::Counter,
        };
        match &function[value].op {
            // An index that is narrower than its pointer is extended.
            Op::Address(address) => address
                .indices()
                .any(|(index, _)| follows_counter(index) && function.width(index) < function.width(value)),
            _ if !follows_counter(value) || function.width(value).is_none_or(|it| it == Width::I1) => false,
            Op::Parameter(_) | Op::Select(_) | Op::Load(..) | Op::Freeze(_) => false,
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl, _) => false,
            Op::Binary(BinaryOp::Or, _) if function[value].flags.has(Flags::DISJOINT) => false,
            Op::Binary(BinaryOp::Min(_) | BinaryOp::Max(_) | BinaryOp::Xor, _)
            | Op::Unary(UnaryOp::Abs, _) => false,
            Op::Cast(Cast::Copy | Cast::Truncate, _) => false,
            // To extend a cut that has cleared the top bit adds no second one.
            &Op::Cast(Cast::Extend(_), narrow) => !self.is_low_part(narrow),
            _ => true,
        }
    }

    fn is_low_part(&self, value: Value) -> bool {
        let function = self.function;
        let (Op::Binary(BinaryOp::And | BinaryOp::Rem(Sign::Unsigned), [_, by]), Some(width)) =
            (&function[value].op, function.width(value))
        else {
            return false;
        };
        function.constant(*by).is_some_and(|constant| constant.bit_len() < width.bits())
    }
}
