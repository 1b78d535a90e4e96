//! Values from before a loop that a place in memory still holds on entry.

use super::Planner;
use super::cells::{Body, Location, Root};
use crate::ir::{About, Block, Footprint, Interference, Op, Value};
use crate::limits::fixed::plan::MOST_INSTRUCTIONS_BACK;
use rustc_hash::FxHashSet;

impl Planner<'_> {
    /// The nearest load of the place before the loop, or a parameter that merges such loads, if the loop's loads can
    /// see no change since.
    pub(super) fn known_on_entry(&self, body: &Body, location: &Location) -> Option<Value> {
        let (function, entry) = (self.function, self.cfg[body.of].entries[0]);
        let dominators = std::iter::successors(Some(entry.from), |&block| self.cfg.dominator(block));
        let earlier = dominators
            .take(MOST_INSTRUCTIONS_BACK)
            .flat_map(|block| function[block].instructions.iter().rev());
        let load = earlier
            .take(MOST_INSTRUCTIONS_BACK)
            .find(|&&it| matches!(function[it].op, Op::Load(..)) && self.accesses(it, location));
        let merged = function
            .edge(entry)
            .arguments
            .iter()
            .filter(|&&it| matches!(function[it].op, Op::Parameter(_)) && function[it].ty == location.ty);
        merged
            .chain(load)
            .copied()
            .find(|&value| self.holds_on_entry(About::WhatIsLoaded, body, location, value))
    }

    fn accesses(&self, instruction: Value, location: &Location) -> bool {
        let Some((address, ty)) = self.function.plain_access(instruction) else { return false };
        self.aliasing().split(address).zip(self.function.width(address)).is_some_and(
            |((base, offset, _), width)| {
                Location { root: Root::Value(base), offset: width.wrap(&offset), ty } == *location
            },
        )
    }

    /// Whether every way to the loop has loaded the value from the place or stored it there, with no write to it since.
    /// If that is `about` what is loaded, a write that no load of the loop can see does not count.
    pub(super) fn holds_on_entry(
        &self,
        about: About,
        body: &Body,
        location: &Location,
        value: Value,
    ) -> bool {
        let (function, cfg) = (self.function, self.cfg);
        let Root::Value(root) = location.root else { return false };
        let mut work: Vec<(Block, Value)> = vec![(cfg[body.of].entries[0].from, value)];
        let (mut seen, mut sources, mut writers, mut steps) =
            (FxHashSet::default(), Vec::new(), Vec::new(), 0);
        'ways: while let Some((block, held)) = work.pop() {
            if !seen.insert((block, held)) {
                continue;
            }
            for &instruction in function[block].instructions.iter().rev() {
                steps += 1;
                let is_source = match function[instruction].op {
                    Op::Store(_, [_, stored]) => stored == held,
                    // A load that breaks its own promises is poison, though memory is not.
                    _ => {
                        instruction == held
                            && (function.attributes(held).noundef || !function.attributes(held).restrict())
                    }
                };
                if is_source && self.accesses(instruction, location) {
                    sources.push(instruction);
                    continue 'ways;
                }
                if instruction == held || instruction == root || steps > MOST_INSTRUCTIONS_BACK {
                    return false;
                }
                writers.extend((function.writes(instruction) != Footprint::Nothing).then_some(instruction));
            }
            steps += cfg.predecessors(block).len();
            if block == function.entry()
                || function[root].block == Some(block)
                || steps > MOST_INSTRUCTIONS_BACK
            {
                return false;
            }
            work.extend(cfg.predecessors(block).iter().map(|&edge| match function[held].op {
                Op::Parameter(index) if function[held].block == Some(block) => {
                    (edge.from, function.edge(edge).arguments[index])
                }
                _ => (edge.from, held),
            }));
        }
        let is_apart = |about, writer, access| {
            self.aliasing().interference(about, writer, access, None) == Interference::None
        };
        let loads = || {
            body.instructions
                .iter()
                .filter(|&&it| matches!(function[it].op, Op::Load(..)) && function[it].ty == location.ty)
        };
        let keeps = |writer, source| {
            is_apart(About::Bytes, writer, source)
                || about == About::WhatIsLoaded && loads().all(|&load| is_apart(about, writer, load))
        };
        !self.is_inside(body, root)
            && writers.iter().all(|&writer| sources.iter().all(|&source| keeps(writer, source)))
    }
}
