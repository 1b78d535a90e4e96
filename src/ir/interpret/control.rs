//! Running blocks and edges, and counting the iterations of loops.
//!
//! A loop's state is its header's parameters. If they repeat with nothing asked of the host and
//! no change to memory in between, it never ends. Brent's method finds that with one saved state.

use super::{Cell, Event, Leap, Machine, Outcome, Step};
use crate::ir::{Block, EdgeId, LoopId, Terminator};
use smallvec::SmallVec;
use std::convert::Infallible;

type Parameters = SmallVec<[Option<Cell>; 4]>;

/// One entry into a loop.
#[derive(Debug)]
pub(super) struct Activation {
    pub id: LoopId,
    pub backedges: u64,
    /// The interactions and the parameters at the last iteration that was a power of two.
    saved: Option<(u64, Parameters)>,
}

impl Machine<'_, '_> {
    pub(super) fn run(&mut self) -> Step<Infallible> {
        let function = self.state.function;
        // A constant expression comes after its operands.
        for value in function.values().filter(|&value| function[value].block.is_none()) {
            self.execute(value)?;
        }
        let mut block = function.entry();
        self.emit(Event::Enter(block));
        function.arguments.iter().for_each(|&argument| self.emit(Event::Define(argument)));
        loop {
            let mut returned = true;
            for &value in &function[block].instructions {
                self.step()?;
                returned = self.execute(value)?;
                if returned && function.width(value).is_some() {
                    self.emit(Event::Define(value));
                }
            }
            self.step()?;
            let index = self.branch(block, returned)?;
            block = self.follow(EdgeId { from: block, index })?;
        }
    }

    fn emit(&mut self, event: Event<'_>) {
        self.host.observe(event, &self.state);
    }

    fn step(&mut self) -> Step<()> {
        self.steps = self.steps.checked_sub(1).ok_or(Outcome::OutOfSteps)?;
        Ok(())
    }

    /// The index of the edge that a block takes. `returned` is false if its `invoke` unwound.
    fn branch(&mut self, block: Block, returned: bool) -> Step<usize> {
        let function = self.state.function;
        let tested = |value| self.state.bits(value).ok_or(Outcome::Undefined("a branch on poison"));
        match &function[block].terminator {
            Terminator::Jump(_) => Ok(0),
            Terminator::Branch { condition, .. } => Ok(tested(*condition)?.is_zero().into()),
            Terminator::Switch { value, cases, .. } => {
                let value = tested(*value)?;
                Ok(cases.iter().position(|case| case == value).map_or(0, |case| case + 1))
            }
            Terminator::Return(_) if function.no_return => {
                Err(Outcome::Undefined("a `noreturn` function returns"))
            }
            Terminator::Return(Some(value))
                if function.returns_noundef
                    && !self.state.bits(*value).is_some_and(|it| function.result.admit(it)) =>
            {
                Err(Outcome::Undefined("a `noundef` result is poison"))
            }
            Terminator::Return(value) => {
                let result = value.filter(|&value| function.width(value).is_some());
                Err(Outcome::Returned(result.and_then(|value| self.state.bits(value).cloned())))
            }
            Terminator::Unreachable => Err(Outcome::Undefined("`unreachable` is reached")),
            Terminator::Opaque { call: Some(_), unwind: Some(unwind), .. } => {
                Ok(if returned { 0 } else { *unwind })
            }
            Terminator::Opaque { edges, .. } if edges.is_empty() => Err(Outcome::Stopped),
            Terminator::Opaque { edges, .. } => {
                self.interactions += 1;
                Some(self.host.choose(block, edges.len()))
                    .filter(|&index| index < edges.len())
                    .ok_or(Outcome::Stopped)
            }
        }
    }

    fn follow(&mut self, id: EdgeId) -> Step<Block> {
        let (function, cfg, EdgeId { from, index }) = (self.state.function, self.state.cfg, id);
        let (to, arguments) = (function.edge(id).target, &function.edge(id).arguments);
        self.emit(Event::Edge { from, index, to });
        while let Some(left) = self.state.loops.last().filter(|active| !cfg.contains(active.id, to)) {
            self.emit(Event::Exit { header: cfg[left.id].header, from, backedges: left.backedges });
            self.state.loops.pop();
        }
        // A leap can take the count to its end.
        if self.state.loops.last().is_some_and(|it| it.backedges == u64::MAX && cfg[it.id].header == to) {
            return Err(Outcome::OutOfSteps);
        }
        let arguments: Parameters = arguments.iter().map(|&argument| self.state.cell(argument)).collect();
        let mut repeats = cfg.loop_headed_by(to).is_some_and(|id| self.iterate(id, &arguments));
        for (parameter, argument) in function[to].parameters.iter().zip(arguments) {
            self.state.cells[parameter.index()] = argument;
        }
        if cfg.loop_headed_by(to).is_some() && !repeats {
            repeats = self.leap(to);
        }
        self.emit(Event::Enter(to));
        for &parameter in function[to].parameters.iter().filter(|&&value| function.width(value).is_some()) {
            self.emit(Event::Define(parameter));
        }
        let must_end =
            || function.will_return || self.state.loops.iter().any(|active| cfg[active.id].must_progress);
        match repeats {
            false => Ok(to),
            true if must_end() => Err(Outcome::Undefined("a loop that must make progress never ends")),
            true => Err(Outcome::Diverges(to)),
        }
    }

    /// Lets the host skip iterations of the innermost loop, and tells whether it never ends.
    fn leap(&mut self, header: Block) -> bool {
        let leap = self.host.leap(header, &self.state);
        if let (Leap::Ahead(iterations, distances), Some(active)) = (&leap, self.state.loops.last_mut()) {
            (active.backedges, active.saved) = (active.backedges + iterations, None);
            let function = self.state.function;
            for (&parameter, distance) in function[header].parameters.iter().zip(distances) {
                if let Some((cell, width)) =
                    self.state.cells[parameter.index()].as_mut().zip(function.width(parameter))
                {
                    cell.bits = width.wrap(&(&cell.bits + distance));
                }
            }
        }
        matches!(leap, Leap::Endless)
    }

    /// Begins an iteration, and tells whether it repeats an earlier one.
    fn iterate(&mut self, id: LoopId, parameters: &Parameters) -> bool {
        let Some(active) = self.state.loops.last_mut().filter(|active| active.id == id) else {
            self.state.loops.push(Activation { id, backedges: 0, saved: None });
            return false;
        };
        active.backedges += 1;
        let repeats =
            active.saved.as_ref().is_some_and(|saved| saved.0 == self.interactions && saved.1 == *parameters);
        if active.backedges.is_power_of_two() {
            active.saved = Some((self.interactions, parameters.clone()));
        }
        repeats
    }
}
