//! Guesses at how a loop runs behind a plan's guard: for how long, and whether on vectors. Only profit rests on them.

use super::Plan;
use crate::ir::{BinaryOp, Block, EdgeId, Function, LoopId, Op, Value};
use crate::limits::fixed::plan::{INNER_ITERATIONS, ROW_ITERATIONS, SEARCH_ITERATIONS, USUAL_ITERATIONS};
use crate::num::Width;
use rustc_hash::FxHashSet;

pub(super) struct Shape<'a> {
    function: &'a Function,
    plan: &'a Plan,
    /// The loads that the guard makes, and the accesses to counters in memory.
    held: FxHashSet<Value>,
}

impl<'a> Shape<'a> {
    pub(super) fn new(function: &'a Function, plan: &'a Plan) -> Shape<'a> {
        let held = plan.loads().flat_map(|it| it.loads().iter().chain(it.stores()).chain(it.copies()));
        Shape { function, plan, held: held.copied().collect() }
    }

    /// Whether only a dead edge leads to it.
    pub(super) fn is_bypassed(&self, block: Block) -> bool {
        let cfg = self.function.cfg();
        self.plan
            .dead_exits
            .iter()
            .any(|dead| cfg.sole_entry(dead.1).is_some() && cfg.dominates(dead.1, block))
    }

    fn blocks(&self, of: LoopId) -> Vec<Block> {
        let cfg = self.function.cfg();
        let mut blocks = cfg.blocks(of).to_vec();
        blocks.retain(|&block| !self.is_bypassed(block));
        blocks.sort_by_key(|&block| cfg.rank(block));
        blocks
    }

    /// The exits that the copy still tests in each iteration.
    fn live_exits(&self, of: LoopId) -> Vec<EdgeId> {
        let late_exit = self.plan.run.as_ref().and_then(|run| run.late_exit);
        let mut exits = self.function.cfg().exits(of);
        exits.retain(|&exit| {
            let ends = (exit.from, self.function.edge(exit).target);
            !self.plan.dead_exits.contains(&ends) && late_exit != Some(ends) && !self.is_bypassed(exit.from)
        });
        exits
    }

    fn is_inside(&self, of: LoopId, value: Value) -> bool {
        self.function[value].block.is_some_and(|block| self.function.cfg().contains(of, block))
    }

    /// Whether a value depends on something that the loop loads anew.
    fn reads_data(&self, of: LoopId, value: Value) -> bool {
        let mut reads = false;
        self.function.trace([value], |value, _| {
            if reads || !self.is_inside(of, value) || self.held.contains(&value) {
                return false;
            }
            reads = matches!(self.function[value].op, Op::Load(..));
            !reads
        });
        reads
    }

    fn leaves_on_data(&self, of: LoopId, exit: EdgeId) -> bool {
        self.function[exit.from].terminator.operand().is_some_and(|test| self.reads_data(of, test))
    }

    /// Of one entry.
    pub(super) fn iterations(&self, of: LoopId) -> u64 {
        let (function, data) = (self.function, &self.function.cfg()[of]);
        let count = self.plan.counts.iter().find(|count| count.0 == data.header);
        if let Some(known) = count.and_then(|count| count.1.as_constant()?.to_u64()) {
            return known.saturating_add(1);
        }
        let is_search = || {
            let exits = self.live_exits(of);
            exits.into_iter().any(|exit| !function.is_check(exit) && self.leaves_on_data(of, exit))
        };
        let usual = match data.parent {
            _ if !data.children.is_empty() => USUAL_ITERATIONS,
            // A loop that searches again and again mostly finds at once.
            Some(_) if is_search() => SEARCH_ITERATIONS,
            Some(outer) if self.is_sparse_row(of, outer) => ROW_ITERATIONS,
            _ => INNER_ITERATIONS,
        };
        let most = self.plan.most_iterations.iter().filter(|it| it.0 == data.header).map(|it| it.1);
        most.chain(self.shifts(of)).fold(usual, u64::min).max(1)
    }

    /// Whether the counter of its last test starts at an element of an array, as in `for (p = start[j]; ...)`.
    fn is_sparse_row(&self, of: LoopId, outer: LoopId) -> bool {
        let (function, data) = (self.function, &self.function.cfg()[of]);
        let mut counters = Vec::new();
        function.trace(function[data.backedges[0].from].terminator.operand(), |value, block| {
            let is_parameter = function.is_parameter_of(value, data.header);
            if is_parameter && !function[value].ty.is_pointer() {
                counters.push(value);
            }
            !is_parameter && function.cfg().contains(of, block)
        });
        let mut starts = counters.into_iter().filter_map(|it| function.common_argument(it, &data.entries));
        starts.any(|mut start| {
            while let Op::Cast(_, narrow) = function[start].op {
                start = narrow;
            }
            matches!(function[start].op, Op::Load(_, address) if self.is_inside(outer, address))
        })
    }

    /// A word that is only shifted along is soon empty, and it is half full on average.
    fn shifts(&self, of: LoopId) -> Option<u64> {
        let (function, data) = (self.function, &self.function.cfg()[of]);
        let instructions = || function.cfg().own_blocks(of).iter().flat_map(|&it| &function[it].instructions);
        let rounds = instructions().filter_map(|&value| {
            let Op::Binary(BinaryOp::Shl | BinaryOp::Shr(_), [word, by]) = function[value].op else {
                return None;
            };
            let comes_back = match function[word].op {
                Op::Load(_, place) if !self.is_inside(of, place) => instructions().any(
                    |&it| matches!(function[it].op, Op::Store(_, operands) if operands == [place, value]),
                ),
                _ => {
                    function.is_parameter_of(word, data.header)
                        && function.common_argument(word, &data.backedges) == Some(value)
                }
            };
            if !comes_back {
                return None;
            }
            u64::from(function.width(value)?.bits() / 2).checked_div(function.constant(by)?.to_u64()?)
        });
        rounds.min()
    }

    /// Whether it updates elements that its data chooses, as a histogram does. Each load may then have to wait for the
    /// last store, and a check beside that is free.
    pub(super) fn waits_for_memory(&self, of: LoopId) -> bool {
        let function = self.function;
        let ops = || function.cfg().own_blocks(of).iter().flat_map(|&it| &function[it].instructions);
        ops().any(|&store| {
            let Op::Store(_, [address, _]) = function[store].op else { return false };
            self.is_in_each_iteration(of, function[store].block)
                && ops().any(|&load| matches!(function[load].op, Op::Load(_, from) if from == address))
                && self.reads_data(of, address)
        })
    }

    pub(super) fn is_in_each_iteration(&self, of: LoopId, block: Option<Block>) -> bool {
        let cfg = self.function.cfg();
        block.is_some_and(|block| cfg.dominates(block, cfg.latch_dominator(of)))
    }

    pub(super) fn may_vectorise(&self, of: LoopId) -> bool {
        let (function, cfg) = (self.function, self.function.cfg());
        let is_counted = match self.live_exits(of)[..] {
            [] => true,
            [exit] => self.plan.run.is_none() && !function.is_check(exit) && !self.leaves_on_data(of, exit),
            _ => false,
        };
        if !is_counted || !cfg[of].children.is_empty() {
            return false;
        }
        let blocks = self.blocks(of);
        let values: Vec<Value> = blocks
            .iter()
            .flat_map(|&block| function[block].parameters.iter().chain(&function[block].instructions))
            .copied()
            .collect();
        values.iter().all(|&value| self.has_vector_form(of, value))
            && !self.updates_part_of_group(&values)
            && function[cfg[of].header].parameters.iter().all(|&it| self.is_carried_simply(of, it, &values))
    }

    /// Whether it reads pairs and writes one half back. A vector's store cannot leave gaps.
    fn updates_part_of_group(&self, values: &[Value]) -> bool {
        let function = self.function;
        let is_written_back = |&&load: &&Value| {
            let Op::Load(_, from) = function[load].op else { return false };
            values.iter().any(|&it| matches!(function[it].op, Op::Store(_, [to, _]) if to == from))
        };
        self.plan
            .scans()
            .any(|scan| (1..scan.group).contains(&scan.loads.iter().filter(is_written_back).count()))
    }

    fn has_vector_form(&self, of: LoopId, value: Value) -> bool {
        let function = self.function;
        if self.held.contains(&value) || self.plan.recurrences.iter().any(|it| it.0 == value) {
            return true;
        }
        match function[value].op {
            Op::Load(_, address) | Op::Store(_, [address, _]) => !self.reads_data(of, address),
            Op::Binary(BinaryOp::Div(_) | BinaryOp::Rem(_), [whole, by]) => {
                function.constant(by).is_some() || !self.is_inside(of, whole) && !self.is_inside(of, by)
            }
            Op::Binary(BinaryOp::Mul, _) => {
                function.width(value) < Some(Width::I64) || !self.reads_data(of, value)
            }
            _ => true,
        }
    }

    /// Whether a header's parameter is a counter, a reduction, or a value of the last iteration.
    fn is_carried_simply(&self, of: LoopId, parameter: Value, values: &[Value]) -> bool {
        let (function, cfg) = (self.function, self.function.cfg());
        if self.held.contains(&parameter) || self.plan.recurrences.iter().any(|it| it.0 == parameter) {
            return true;
        }
        let Some(next) = function.common_argument(parameter, &cfg[of].backedges) else { return false };
        let mut later = FxHashSet::from_iter([parameter]);
        for &value in values {
            let follows = match (&function[value].op, function[value].block) {
                (&Op::Parameter(index), Some(block)) if block != cfg[of].header => {
                    let mut edges = cfg.predecessors(block).iter();
                    edges.any(|&edge| later.contains(&function.edge(edge).arguments[index]))
                }
                (op, _) => op.operands().iter().any(|operand| later.contains(operand)),
            };
            if follows {
                later.insert(value);
            }
        }
        let mut is_associative = true;
        function.trace([next], |value, _| {
            let is_on_cycle = value != parameter && later.contains(&value);
            if is_on_cycle {
                is_associative &= match function[value].op {
                    Op::Binary(op, _) => {
                        !matches!(op, BinaryOp::Shl | BinaryOp::Shr(_) | BinaryOp::Div(_) | BinaryOp::Rem(_))
                    }
                    Op::Load(..) | Op::Call(_) | Op::Opaque(_) | Op::FunnelShift { .. } => false,
                    _ => true,
                };
            }
            is_on_cycle
        });
        // A sum of data may only be read after the loop.
        let is_stored = |value: &Value| {
            matches!(function[*value].op, Op::Store(..))
                && later.contains(value)
                && !self.held.contains(value)
        };
        is_associative
            && !(later.contains(&next) && self.reads_data(of, next) && values.iter().any(is_stored))
    }
}
