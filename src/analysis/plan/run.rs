//! A plan for a run of iterations of an innermost loop. `affine/run.rs` has the arithmetic.
//!
//! A scan is safe because its elements share a page with one that the first iteration is certain to load. It stays true
//! because each store of the loop lies above all the elements that are still to be loaded, or below them all.

use super::Planner;
use super::cells::{Body, Cells};
use super::draft::{Draft, Gain};
use super::guard::{Read, Subject};
use super::quick::{Drafter, Setback};
use crate::analysis::affine::{Form, Needs, Site, Stream};
use crate::ir::{About, BinaryOp, EdgeId, Footprint, Interference, LoopId, Op, Terminator, Value};
use crate::limits::fixed::affine::SHORTEST_RUN;
use crate::limits::fixed::plan::MOST_ATTEMPTS;
use crate::num::Int;
use crate::num::Sign::Unsigned;
use crate::plan::{ObstacleKind, Profit, makes_call, weigh_blocks};
use rustc_hash::FxHashSet;

impl Planner<'_> {
    /// Whether a remainder in a loop may be a ring's index.
    pub(super) fn is_remainder(&self, value: Value) -> bool {
        matches!(self.function[value].op, Op::Binary(BinaryOp::Rem(Unsigned), _))
    }

    /// The edges to the blocks of a loop that make a call, and that an iteration can go round.
    pub(super) fn slow_paths(&self, of: LoopId) -> Vec<EdgeId> {
        let (function, cfg) = (self.function, self.cfg);
        let latch = cfg.latch_dominator(of);
        let mut edges = Vec::new();
        for &block in cfg.blocks(of) {
            if let Some(edge) = cfg.sole_entry(block).filter(|_| !cfg.dominates(block, latch))
                && matches!(function[edge.from].terminator, Terminator::Branch { .. })
                && function.successors(edge.from).all(|way| cfg.contains(of, way.1))
                && makes_call(function, block)
            {
                edges.push(edge);
            }
        }
        let all = edges.clone();
        edges.retain(|inner| all.iter().all(|&outer| !cfg.edge_dominates(function, outer, inner.from)));
        edges
    }

    /// The loop without its slow paths.
    fn resumed(&self, body: &Body) -> Body {
        let slow_paths = self.slow_paths(body.of);
        let mut blocks = body.blocks.clone();
        blocks.retain(|&block| {
            slow_paths.iter().all(|&edge| !self.cfg.edge_dominates(self.function, edge, block))
        });
        let instructions =
            blocks.iter().flat_map(|&block| self.function[block].instructions.iter().copied()).collect();
        Body { of: body.of, blocks, instructions, slow_paths, is_resumed: true }
    }

    /// Each attempt gives up the cells and the streams that the last one could not guard.
    pub(super) fn run_draft(&self, body: &Body) -> Option<Draft> {
        let (function, data) = (self.function, &self.cfg[body.of]);
        let [backedge] = data.backedges[..] else { return None };
        let body = &self.resumed(body);
        let has_plain_latch =
            matches!(function[backedge.from].terminator, Terminator::Jump(_) | Terminator::Branch { .. });
        if !data.children.is_empty()
            || !has_plain_latch
            || body.instructions.iter().any(|&it| function.may_free(it))
        {
            return None;
        }
        let mut exits = self.two_way_exits(body.of);
        exits.retain(|exit| body.blocks.contains(&exit.from));
        let at_best = weigh_blocks(function, &body.blocks, exits.len());
        if self.options.only_what_pays && at_best != Profit::Pays {
            return None;
        }
        exits.extend(&body.slow_paths);
        exits.sort_by_key(|exit| self.cfg.rank(exit.from));
        let mut refused = FxHashSet::default();
        for _ in 0..MOST_ATTEMPTS {
            let cells = self.affine_cells(body, &mut refused, &mut Vec::new())?;
            match self.run_attempt(body, &exits, &cells, &refused) {
                Ok(draft) => return draft,
                Err(setbacks) => refused.extend(setbacks.into_iter().flat_map(|setback| setback.loads)),
            }
        }
        None
    }

    fn run_attempt(
        &self,
        body: &Body,
        exits: &[EdgeId],
        cells: &Cells,
        refused: &FxHashSet<Value>,
    ) -> Result<Option<Draft>, Vec<Setback>> {
        let function = self.function;
        let latch = self.cfg[body.of].backedges[0].from;
        let mut drafter = self.drafter(body, exits, self.held(body, cells));
        let may_scan = self.options.scans && !function.is_sanitized();
        drafter
            .nest
            .begin_run(&body.instructions, &body.slow_paths, |load| may_scan && !refused.contains(&load));
        let mut late_exit = None;
        for &exit in exits {
            let site = Site::at(exit.from);
            if body.slow_paths.contains(&exit) {
                // A handler of overflow is as rare as a trap, so it is worth a scan too.
                let test = function[exit.from].terminator.operand();
                if test.is_some_and(|test| matches!(function[test].op, Op::Overflows(..))) {
                    drafter.remove(exit, site);
                } else if drafter.stop_short_of(exit, site) {
                    drafter.gains.push(Gain::Check(exit.from));
                }
                if !drafter.gains.contains(&Gain::Check(exit.from)) {
                    return Ok(None);
                }
            } else if function.is_check(exit) {
                drafter.remove(exit, site);
            } else if exit.from != latch {
                drafter.stop_short_of(exit, site);
            } else if let Some(needs) = drafter.stays_by_counting(exit, site.before_last()) {
                drafter.needs |= needs;
                late_exit = Some((latch, function.edge(exit).target));
            }
        }
        let recurrences = if self.options.claims { drafter.recurrences() } else { Vec::new() };
        if drafter.gains.is_empty() {
            return Ok(None);
        }
        let mut reads = drafter.guard_cells(cells)?;
        // A stream's premises may call for another.
        let mut scanned = Vec::new();
        while let Some(index) = drafter.unscanned_stream(&scanned) {
            scanned.push(index);
            let stream = drafter.nest.streams()[index].clone();
            let loads = stream.loads.iter().map(|load| load.0).collect();
            let setback = Setback { loads, kind: ObstacleKind::UnsafeLoad, blamed: None };
            reads.push(drafter.guard_stream(cells, stream).ok_or(vec![setback])?);
        }
        // A load that joined its stream after that was guarded is not covered.
        for (read, &index) in reads[cells.list.len()..].iter().zip(&scanned) {
            if !matches!(&read.what, Subject::Stream(own, _) if own.loads == drafter.nest.streams()[index].loads)
            {
                return Ok(None);
            }
        }
        drafter.nest.solve_for_length(drafter.needs);
        drafter.late_exit = late_exit;
        drafter.finish(reads, Vec::new(), recurrences)
    }
}

impl Drafter<'_, '_> {
    /// What keeps the run from taking an ordinary exit, if that depends on no data.
    fn stays_by_counting(&mut self, exit: EdgeId, site: Site) -> Option<Needs> {
        let needs = self.nest.takes(EdgeId { from: exit.from, index: 1 - exit.index }, site)?;
        let is_scanned = |value: Value| self.nest.streams().iter().any(|stream| stream.loads[0].0 == value);
        let reads_data = needs.positions().any(|it| self.nest.requirement_reads(it, &is_scanned));
        (!reads_data).then_some(needs)
    }

    fn stop_short_of(&mut self, edge: EdgeId, site: Site) -> bool {
        let Some(needs) = self.stays_by_counting(edge, site) else { return false };
        self.needs |= needs;
        self.plan.dead_exits.push((edge.from, self.planner.function.edge(edge).target));
        true
    }

    /// A stream whose scan the guard reads. If none does, what was shown holds for the greatest result of a scan too.
    fn unscanned_stream(&self, scanned: &[usize]) -> Option<usize> {
        (0..self.nest.streams().len()).find(|index| {
            let name = self.nest.streams()[*index].loads[0].0;
            !scanned.contains(index)
                && self.needs.positions().any(|it| self.nest.requirement_reads(it, &|value| value == name))
        })
    }

    fn guard_stream<'c>(&mut self, cells: &Cells, stream: Stream) -> Option<Read<'c>> {
        if !stream.is_dense() {
            return None;
        }
        let (planner, function) = (self.planner, self.planner.function);
        let place =
            |load: Value| (function[load].block.and_then(|it| planner.cfg.rank(it)), function[load].position);
        let &(anchor, distance) = stream.loads.iter().min_by_key(|load| place(load.0))?;
        let approach = planner.approach(self.body, cells, anchor)?;
        let mut premises = stream.start.needs | self.premises(cells, &approach)?;
        premises |= self.nest.within_page(&stream, distance)?;

        let size = stream.size();
        let [lowest, end] = stream.extent(&self.nest.run_length()?);
        let origin = self.nest.certain_address(&stream, anchor, distance)?.offset(-distance);
        let travelled = self.nest.run_iteration().scaled(&stream.pace.into());
        for &instruction in &self.body.instructions {
            let meets = |load: &(Value, i64)| {
                planner.aliasing().interference(About::WhatIsLoaded, instruction, load.0, Some(self.body.of))
            };
            match stream.loads.iter().map(meets).max()? {
                Interference::None => continue,
                Interference::Possible => return None,
                Interference::UnlessDisjoint => {}
            }
            // Still to come are the later loads of this iteration, and all those of the next ones.
            let unread = stream.loads.iter().map(|&(load, distance)| {
                if place(load) > place(instruction) { distance } else { distance + stream.pace }
            });
            let nearest = if stream.pace > 0 { unread.min()? } else { unread.max()? };
            if self.feeds(instruction, &stream, nearest) {
                return None;
            }
            let [from, to] = match stream.pace > 0 {
                true => [travelled.clone().offset(nearest), end.clone()],
                false => [lowest.clone(), travelled.clone().offset(nearest + size)],
            };
            premises |= self.keep_outside(instruction, &(&origin + &from), &(&origin + &to))?;
        }
        self.needs |= premises;
        let base = self.nest.provenance(anchor)?;
        let start = self.nest.on_entry(base)?;
        let address = &stream.start.form + &lowest;
        let count = (&end - &lowest).divided(&size.into());
        Some(Read { what: Subject::Stream(stream, count), base, start: start.form, address, premises })
    }

    /// Whether a store writes what a stream is about to read, as in a recursive filter. No test can pass then.
    /// `nearest` is the distance of the first element that is still to be loaded.
    fn feeds(&mut self, writer: Value, stream: &Stream, nearest: i64) -> bool {
        let Footprint::Bytes { address, .. } = self.planner.function.writes(writer) else { return false };
        let Some(written) = self.nest.reading(address, Unsigned) else { return false };
        let read = &stream.start.form + &self.nest.run_iteration().scaled(&stream.pace.into());
        let (least, most) = stream.span();
        let shortest = (SHORTEST_RUN - 1) * stream.pace;
        let soon = if stream.pace > 0 { nearest..=most + shortest } else { least + shortest..=nearest };
        let distance = (&written.form - &read).as_number().and_then(Int::to_i64);
        distance.is_some_and(|bytes| soon.contains(&bytes))
    }

    fn keep_outside(&mut self, writer: Value, floor: &Form, end: &Form) -> Option<Needs> {
        let function = self.planner.function;
        let Footprint::Bytes { address, size } = function.writes(writer) else { return None };
        self.keep_clear(address, size, [floor, end], Site::at(function[writer].block?))
    }
}
