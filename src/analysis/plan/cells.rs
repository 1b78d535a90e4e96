//! The fixed places in memory that a loop reads, and what else may touch them.
//!
//! A place is a root and a constant offset. The root comes from before the loop, is computed from such values, or is
//! what another place holds. Finding them takes for granted that they keep their values, which the guard then ensures.

use super::Planner;
use crate::ir::{About, Block, EdgeId, Footprint, Interference, LoopId, Op, Size, Type, Value};
use crate::limits::fixed::plan::{LONGEST_LOAD_CHAIN, MOST_ATTEMPTS, MOST_CELLS, MOST_RIVALS};
use crate::num::Int;
use crate::plan::{Obstacle, ObstacleKind};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Root {
    Value(Value),
    /// What an earlier cell holds.
    Cell(usize),
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Location {
    pub root: Root,
    pub offset: Int,
    pub ty: Type,
}

pub(super) struct Cell {
    pub location: Location,
    /// In the order of the loop's blocks.
    pub loads: Vec<Value>,
    /// The block parameters that only pass on what it holds.
    pub copies: Vec<Value>,
    pub stores: Vec<Value>,
    /// A value from before the loop that it holds on entry.
    pub known: Option<Value>,
    pub rivals: Vec<Rival>,
}

/// An access that the guard must keep away from a cell.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub instruction: Value,
    pub address: Value,
    pub size: Size,
    pub writes: bool,
}

#[derive(Default)]
pub(super) struct Cells {
    /// Each after those that its address reads.
    pub list: Vec<Cell>,
    /// For each load, copy and store.
    index: FxHashMap<Value, usize>,
    /// The loop's instructions that give the same result each time, if the cells do.
    fixed: FxHashSet<Value>,
    /// A counter in memory was left out.
    pub lacks_counter: bool,
}

impl Cells {
    pub(super) fn index_of(&self, value: Value) -> Option<usize> {
        self.index.get(&value).copied()
    }

    /// The cell whose one value this is.
    pub(super) fn holding(&self, value: Value) -> Option<usize> {
        self.index_of(value).filter(|&index| self.list[index].stores.is_empty())
    }
}

/// One loop, with its blocks in reverse postorder.
pub(super) struct Body {
    pub of: LoopId,
    pub blocks: Vec<Block>,
    pub instructions: Vec<Value>,
    /// The edges to the parts of the loop that are left out, since the guard shows that they are not taken.
    pub slow_paths: Vec<EdgeId>,
    /// The guard is also asked between iterations, where what memory held before the loop says nothing.
    pub is_resumed: bool,
}

impl Planner<'_> {
    pub(super) fn is_inside(&self, body: &Body, value: Value) -> bool {
        self.function[value].block.is_some_and(|block| self.cfg.contains(body.of, block))
    }

    /// The cells that an exit's test or an address depends on, without those of the `refused` loads.
    pub(super) fn cells(&self, body: &Body, refused: &FxHashSet<Value>) -> Cells {
        let function = self.function;
        let mut cells = Cells::default();
        let wanted = self.wanted_loads(body);
        for _ in 0..LONGEST_LOAD_CHAIN.min(2 * wanted.len()) {
            let before = cells.index.len();
            for &value in &body.instructions {
                match function[value].op {
                    Op::Load(..) if !refused.contains(&value) && cells.index_of(value).is_none() => {
                        self.add_load(body, &mut cells, value, wanted.contains(&value));
                    }
                    ref op @ (Op::Binary(..) | Op::Cast(..) | Op::Address(_))
                        if op.operands().iter().all(|&it| self.is_fixed(body, &cells, it)) =>
                    {
                        cells.fixed.insert(value);
                    }
                    _ => {}
                }
            }
            if !body.is_resumed {
                for &parameter in body.blocks.iter().flat_map(|&block| &function[block].parameters) {
                    self.add_copies(body, &mut cells, parameter);
                }
            }
            if cells.index.len() == before {
                break;
            }
        }
        let place =
            |&load: &Value| (function[load].block.map(|it| self.cfg.rank(it)), function[load].position);
        cells.list.iter_mut().for_each(|cell| cell.loads.sort_by_key(place));
        cells
    }

    fn wanted_loads(&self, body: &Body) -> FxHashSet<Value> {
        let function = self.function;
        let cfg = self.cfg;
        let mut wanted = FxHashSet::default();
        let exits = body.blocks.iter().filter(|&&block| {
            function.successors(block).any(|(edge, target)| {
                cfg.outermost_left(block, target).is_some() || body.slow_paths.contains(&edge)
            })
        });
        let addresses = body.instructions.iter().flat_map(|&it| [function.reads(it), function.writes(it)]);
        let addresses = addresses.filter_map(|footprint| match footprint {
            Footprint::Bytes { address, .. } => Some(address),
            _ => None,
        });
        let tests = exits.filter_map(|&block| function[block].terminator.operand());
        function.trace(tests.chain(addresses), |value, block| {
            if !cfg.contains(body.of, block) {
                return false;
            }
            let op = &function[value].op;
            if matches!(op, Op::Load(..)) {
                wanted.insert(value);
            }
            !matches!(op, Op::Call(_) | Op::Opaque(_))
        });
        wanted
    }

    fn is_fixed(&self, body: &Body, cells: &Cells, value: Value) -> bool {
        !self.is_inside(body, value) || cells.fixed.contains(&value) || cells.holding(value).is_some()
    }

    /// The place of a plain load or store.
    pub(super) fn location(&self, body: &Body, cells: &Cells, access: Value) -> Option<Location> {
        let (address, ty) = self.function.plain_access(access)?;
        let (base, mut offset, _) = self.aliasing().split(address)?;
        let root = match cells.holding(base) {
            Some(index) => match cells.list[index].known {
                Some(known) => {
                    let (base, further, _) = self.aliasing().split(known)?;
                    offset = offset + further;
                    Root::Value(base)
                }
                None => Root::Cell(index),
            },
            None => self.is_fixed(body, cells, base).then_some(Root::Value(base))?,
        };
        Some(Location { root, offset: self.function.width(address)?.wrap(&offset), ty })
    }

    /// The pointer that gives a root its provenance, if it comes from before the loop or from a cell.
    pub(super) fn base(&self, body: &Body, cells: &Cells, root: Root) -> Option<Value> {
        let held = |index: usize| cells.list[index].known.unwrap_or(cells.list[index].loads[0]);
        let mut pointer = match root {
            Root::Value(pointer) => pointer,
            Root::Cell(index) => return Some(held(index)),
        };
        while self.is_inside(body, pointer) {
            let Op::Address(address) = &self.function[pointer].op else {
                return cells.holding(pointer).map(held);
            };
            pointer = address.base();
        }
        Some(pointer)
    }

    fn add_load(&self, body: &Body, cells: &mut Cells, load: Value, is_wanted: bool) -> Option<()> {
        let function = self.function;
        let location = self.location(body, cells, load)?;
        if let Some(index) = cells.list.iter().position(|cell| cell.location == location) {
            cells.list[index].loads.push(load);
            cells.index.insert(load, index);
            return Some(());
        }
        if !is_wanted
            || !function.is_input(load)
            || function.value_name(load).is_empty()
            || cells.list.len() == MOST_CELLS
        {
            return None;
        }
        self.base(body, cells, location.root)?;
        let is_own = |&it: &Value| {
            matches!(function[it].op, Op::Store(..))
                && self.location(body, cells, it).as_ref() == Some(&location)
        };
        let stores: Vec<Value> = body.instructions.iter().copied().filter(is_own).collect();
        let index = cells.list.len();
        let known = if body.is_resumed { None } else { self.known_on_entry(body, &location) };
        cells.index.extend(stores.iter().chain([&load]).map(|&access| (access, index)));
        cells.list.push(Cell {
            location,
            loads: vec![load],
            copies: Vec::new(),
            stores,
            known,
            rivals: Vec::new(),
        });
        Some(())
    }

    /// Joins a parameter to a cell, with those that feed it, if each value that comes into them is what the cell holds.
    fn add_copies(&self, body: &Body, cells: &mut Cells, parameter: Value) -> Option<()> {
        let function = self.function;
        let mut web = vec![parameter];
        // The values from before the loop that come into the web, and the cell that all others are loaded from.
        let mut earlier = Vec::new();
        let mut found = None;
        let mut next = 0;
        while let Some(&member) = web.get(next) {
            next += 1;
            let Op::Parameter(position) = function[member].op else { return None };
            let block = function[member].block?;
            if cells.index_of(member).is_some() {
                return None;
            }
            for &edge in self.cfg.predecessors(block) {
                let argument = function.edge(edge).arguments[position];
                match cells.holding(argument) {
                    Some(index) if *found.get_or_insert(index) != index => return None,
                    Some(_) => {}
                    None if !self.is_inside(body, argument) => earlier.push(argument),
                    None if web.contains(&argument) => {}
                    None if matches!(function[argument].op, Op::Parameter(_)) && web.len() < MOST_CELLS => {
                        web.push(argument)
                    }
                    None => return None,
                }
            }
        }
        let index = found?;
        let cell = &mut cells.list[index];
        // A copy stands for what the guard loads, or else for the known value. If it starts from any other, no load of
        // the loop need ever run to show that the two are equal.
        let is_in_memory = |value| self.holds_on_entry(About::Bytes, body, &cell.location, value);
        let is_held =
            |value| cell.known == Some(value) || is_in_memory(value) && cell.known.is_none_or(is_in_memory);
        if !earlier.into_iter().all(is_held) {
            return None;
        }
        cells.index.extend(web.iter().map(|&copy| (copy, index)));
        cell.copies.extend(web);
        Some(())
    }

    /// The cells with their rivals, without those that no test can protect and those that depend on these.
    pub(super) fn guardable_cells(
        &self,
        body: &Body,
        refused: &mut FxHashSet<Value>,
        obstacles: &mut Vec<Obstacle>,
    ) -> Option<Cells> {
        for _ in 0..MOST_ATTEMPTS {
            let mut cells = self.cells(body, refused);
            let before = refused.len();
            for cell in &mut cells.list {
                match self.rivals(body, cell) {
                    Ok(rivals) => cell.rivals = rivals,
                    Err((kind, blamed)) => {
                        refused.extend(&cell.loads);
                        obstacles.extend(self.of_load(cell.loads[0], kind, Some(blamed)));
                    }
                }
            }
            if refused.len() == before {
                return Some(cells);
            }
        }
        None
    }

    /// The accesses that only a test of addresses keeps from a cell, or else the first that none does.
    pub(super) fn rivals(&self, body: &Body, cell: &Cell) -> Result<Vec<Rival>, (ObstacleKind, Value)> {
        let function = self.function;
        let aliasing = self.aliasing();
        let mut rivals = Vec::new();
        let others =
            body.instructions.iter().filter(|it| !cell.stores.contains(it) && !cell.loads.contains(it));
        for &instruction in others {
            // A counter's stores may be moved past another store, so no type keeps that away.
            let meets =
                |writer, access| aliasing.interference(About::WhatIsLoaded, writer, access, Some(body.of));
            let by_writing = cell.loads.iter().map(|&load| meets(instruction, load));
            let by_access = cell.stores.iter().map(|&store| meets(store, instruction));
            match by_writing.chain(by_access).max() {
                Some(Interference::Possible) => return Err((ObstacleKind::Clobbered, instruction)),
                Some(Interference::UnlessDisjoint) => {}
                _ => continue,
            }
            // Only a counter in memory can be disturbed by a read.
            let reads = if cell.stores.is_empty() { Footprint::Nothing } else { function.reads(instruction) };
            for (footprint, writes) in [(function.writes(instruction), true), (reads, false)] {
                match footprint {
                    Footprint::Nothing => {}
                    Footprint::Bytes { address, size }
                        if rivals.len() < MOST_RIVALS && !matches!(size, Size::AtMost(_)) =>
                    {
                        rivals.push(Rival { instruction, address, size, writes });
                    }
                    _ => return Err((ObstacleKind::UnboundedAccess, instruction)),
                }
            }
        }
        Ok(rivals)
    }
}
