//! The cost and the hazards of arms.
//!
//! An arm is a run: blocks joined by jumps, and whole merges whose arms are runs. The run from each
//! block is summed once, from the runs after it.

use super::Obstacle;
use super::safety::{Before, Hazard};
use crate::analysis::evolution::ScalarEvolution;
use crate::ir::{BinaryOp, Block, Cast, Cfg, EdgeId, Flags, Function, Merge, Op, Terminator, Value};
use crate::num::Sign::Signed;

const DIVISION_COST: u64 = 4;

/// What it takes to run some instructions early.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub cost: u64,
    pub instructions: u64,
    /// The hazard that is ruled out last, with the rank of the block that rules it out, or `usize::MAX`.
    hazard: Option<(usize, Obstacle)>,
}

impl Sum {
    fn then(self, later: Sum) -> Sum {
        let rank = |sum: &Sum| sum.hazard.map(|hazard| hazard.0);
        let hazard = if rank(&later) > rank(&self) { later.hazard } else { self.hazard };
        Sum { cost: self.cost + later.cost, instructions: self.instructions + later.instructions, hazard }
    }

    /// A block that dominates an instruction in an arm either dominates `head`, or comes after it.
    pub(super) fn hazard_at(&self, cfg: &Cfg, head: Block) -> Option<Obstacle> {
        self.hazard.filter(|hazard| Some(hazard.0) > cfg.rank(head)).map(|hazard| hazard.1)
    }
}

#[derive(Clone, Copy)]
struct Run {
    sum: Sum,
    /// The edge by which it meets other paths, or the block whose terminator it cannot pass.
    end: Result<EdgeId, Block>,
}

pub(super) struct Arms<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    runs: Vec<Run>,
}

impl<'f> Arms<'f> {
    pub(super) fn new(function: &'f Function, cfg: &'f Cfg) -> Arms<'f> {
        let mut runs = vec![Run { sum: Sum::default(), end: Err(function.entry()) }; function.block_count()];
        let (mut evolution, mut work, mut dominators) =
            (ScalarEvolution::new(function), vec![function.entry()], Vec::new());
        while let Some(block) = work.pop() {
            while dominators.pop_if(|above| !cfg.dominates(*above, block)).is_some() {}
            let own = function[block].instructions.iter().fold(Sum::default(), |sum, &value| {
                let hazard = hazard(&mut evolution, &dominators, value);
                sum.then(Sum { cost: cost(function, value), instructions: 1, hazard })
            });
            runs[block.index()] = Run { sum: own, end: Err(block) };
            dominators.push(block);
            work.extend(cfg.children(block));
        }
        let mut arms = Arms { function, cfg, runs };
        for &block in cfg.order().iter().rev() {
            if let Some(rest) = arms.after(block) {
                let run = &mut arms.runs[block.index()];
                *run = Run { sum: run.sum.then(rest.sum), end: rest.end };
            }
        }
        arms
    }

    /// Both arms of a merge.
    pub(super) fn of(&self, merge: Merge) -> Result<Sum, Obstacle> {
        let arm = |index| {
            let run = self.along(EdgeId { from: merge.head, index });
            match run.end {
                Ok(edge) if edge == merge.edges[index] => Ok(run.sum),
                Ok(edge) => {
                    let target = self.function.edge(edge).target;
                    let heads_loop = self.cfg.loop_headed_by(target).is_some();
                    Err(if heads_loop { Obstacle::Loop(target) } else { Obstacle::ControlFlow(target) })
                }
                Err(block) => Err(Obstacle::ControlFlow(block)),
            }
        };
        Ok(arm(0)?.then(arm(1)?))
    }

    fn along(&self, edge: EdgeId) -> Run {
        let target = self.function.edge(edge).target;
        match self.cfg.predecessors(target) {
            [_] => self.runs[target.index()],
            _ => Run { sum: Sum::default(), end: Ok(edge) },
        }
    }

    /// The run from a block's terminator on.
    fn after(&self, block: Block) -> Option<Run> {
        let first = EdgeId { from: block, index: 0 };
        match self.function[block].terminator {
            Terminator::Jump(_) => Some(self.along(first)),
            Terminator::Branch { .. } => {
                let join = self.function.edge(self.along(first).end.ok()?).target;
                let merge = self.cfg.merge(self.function, join).filter(|merge| merge.head == block)?;
                let [yes, no] = merge.edges.map(|edge| &self.function.edge(edge).arguments);
                let selects = yes.iter().zip(no).filter(|(yes, no)| yes != no).count() as u64;
                let selects = Sum { cost: selects, instructions: selects, hazard: None };
                let rest = self.runs[join.index()];
                Some(Run { sum: self.of(merge).ok()?.then(selects).then(rest.sum), end: rest.end })
            }
            _ => None,
        }
    }
}

fn cost(function: &Function, value: Value) -> u64 {
    match &function[value].op {
        Op::Cast(Cast::Copy, _) => 0,
        Op::Address(address) => address
            .indices()
            .any(|(index, scale)| scale.scalable || function.constant(index).is_none())
            .into(),
        Op::Binary(op, _) if op.is_division() => DIVISION_COST,
        Op::Opaque(opaque) => match opaque.opcode {
            "bitcast" => 0,
            "fdiv" | "frem" | "udiv" | "sdiv" | "urem" | "srem" => DIVISION_COST,
            _ => 1,
        },
        _ => 1,
    }
}

/// `dominators` are those of the instruction's block, from the entry down.
fn hazard(
    evolution: &mut ScalarEvolution<'_>,
    dominators: &[Block],
    value: Value,
) -> Option<(usize, Obstacle)> {
    let (function, cfg) = (evolution.values.function, evolution.values.cfg);
    // What is safe at one dominator is safe at the later ones, so any that the search finds will do.
    let mut since = |is_safe: &dyn Fn(&mut Before<'_, '_>) -> bool| {
        let mut is_safe = |&head: &Block| is_safe(&mut Before::new(evolution, head));
        let Some(last) = dominators.last().filter(|last| is_safe(last)) else { return usize::MAX };
        let earliest = dominators.get(dominators.partition_point(|head| !is_safe(head)));
        cfg.rank(*earliest.filter(|head| is_safe(head)).unwrap_or(last)).unwrap_or(usize::MAX)
    };
    let is_safe = match &function[value].op {
        &Op::Binary(BinaryOp::Div(sign) | BinaryOp::Rem(sign), [a, b])
            if !function[value].flags.has(Flags::TOTAL) =>
        {
            let nonzero = since(&|at| at.surely_avoids(b, Hazard::Zero));
            let fits = since(&|at| {
                sign != Signed || at.surely_avoids(b, Hazard::MinusOne) || at.surely_avoids(a, Hazard::Least)
            });
            let (zero, overflow) = (Obstacle::DivisionByZero(value), Obstacle::DivisionOverflow(value));
            return Some(if fits > nonzero { (fits, overflow) } else { (nonzero, zero) });
        }
        // The callee may be speculatable, and a poison argument still be undefined behaviour.
        Op::Call(call) if call.speculatable => {
            let ranks = call.noundef.iter().map(|&argument| since(&|at| at.is_defined(argument)));
            return ranks.max().map(|rank| (rank, Obstacle::Effect(value)));
        }
        Op::Opaque(opaque) => opaque.speculatable,
        Op::Call(_) | Op::Load(..) | Op::Store(..) | Op::Alloca { .. } | Op::Assume(_) | Op::Guard(_) => {
            false
        }
        _ => true,
    };
    (!is_safe).then_some((usize::MAX, Obstacle::Effect(value)))
}
