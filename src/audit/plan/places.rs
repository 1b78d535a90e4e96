//! The places that a plan loads, as values, and the claims that make that true.

use super::entry::Entry;
use crate::audit::Claim;
use crate::expr::Expr;
use crate::ir::{
    About, Aliasing, BinaryOp, Block, Cast, Footprint, Interference, Op, Size, Type, Value, ValueData,
};
use crate::limits::fixed::audit::{DEEPEST_ADDRESS, STEPS_TO_KNOWN};
use crate::num::Sign::Unsigned;
use crate::num::{Predicate, Width};
use crate::plan::Load;
use rustc_hash::{FxHashMap, FxHashSet};

struct Place<'a> {
    load: &'a Load,
    /// What it holds on entry.
    held: Value,
    /// The addresses of its loads and stores, worked out before the loop. Each is poison if its access is never made.
    pointers: Vec<Value>,
}

impl<'a> Entry<'a> {
    pub(super) fn model_places(&mut self) -> Result<Vec<Claim>, String> {
        let (real, cfg, aliasing) = (self.real, self.real.cfg(), Aliasing::new(self.real));
        let (mut places, mut goals) = (Vec::new(), Vec::new());
        for load in self.plan.loads() {
            places.push(self.place(load, &aliasing, &mut goals)?);
        }
        // What each place holds at the end of each block.
        let mut ends: FxHashMap<Block, Vec<Value>> = FxHashMap::default();
        ends.insert(self.preheader, places.iter().map(|place| place.held).collect());
        let counters: Vec<usize> =
            (0..places.len()).filter(|&it| !places[it].load.stores().is_empty()).collect();
        let blocks: Vec<Block> =
            cfg.order().iter().copied().filter(|&it| cfg.contains(self.of, it)).collect();
        for &block in &blocks {
            let mut held = ends[&self.preheader].clone();
            match cfg.predecessors(block) {
                [only] => held.clone_from(&ends[&only.from]),
                _ => counters.iter().for_each(|&index| {
                    held[index] =
                        self.function.add_value(ValueData::new(Op::Poison, self.function[held[index]].ty));
                    self.function.append_parameter(block, held[index]);
                }),
            }
            let is_bypassed = self.is_bypassed(block);
            for instruction in std::mem::take(&mut self.function[block].instructions) {
                self.function.append(block, instruction);
                for (place, held) in places.iter().zip(&mut held) {
                    match real[instruction].op {
                        Op::Store(_, [_, stored]) if place.load.stores().contains(&instruction) => {
                            *held = self.replaced.get(&stored).copied().unwrap_or(stored);
                        }
                        _ if place.load.loads().contains(&instruction) => {
                            self.replaced.insert(instruction, *held);
                            self.append(block, Entry::stop());
                        }
                        _ if is_bypassed => {}
                        _ => self.test_apart(place, block, instruction, &aliasing, &mut goals)?,
                    }
                }
            }
            ends.insert(block, held);
        }
        for from in blocks.into_iter().chain([self.preheader]) {
            for edge in self.function[from].terminator.edges_mut() {
                if cfg.contains(self.of, edge.target) && cfg.predecessors(edge.target).len() > 1 {
                    edge.arguments.extend(counters.iter().map(|&index| ends[&from][index]));
                }
            }
        }
        Ok(goals)
    }

    /// Claims that an `i1` is true unless it is poison.
    pub(super) fn claim(&mut self, test: Value, text: String, goals: &mut Vec<Claim>) {
        let name = format!("%plan test {}", goals.len());
        self.function[test].name = self.function.add_name(&[&name]);
        goals.push(Claim::equals(&name, &Expr::constant(Width::I1, 1), text));
    }

    fn place(
        &mut self,
        load: &'a Load,
        aliasing: &Aliasing<'_>,
        goals: &mut Vec<Claim>,
    ) -> Result<Place<'a>, String> {
        let (real, plan, name) = (self.real, self.plan, self.real.value_name(load.value()));
        let stated =
            plan.emit(load.address(), self).ok_or(format!("the address of {name} is not known on entry"))?;
        let mut addresses = vec![stated];
        addresses.extend(self.addresses.get(&load.value()));
        let held = load.known().or_else(|| self.frozen.get(&load.value()).copied());
        let mut place =
            Place { load, held: held.ok_or(format!("{name} is never loaded"))?, pointers: Vec::new() };
        let mut sources = Vec::new();
        let outside = self.inflow(load).ok_or(format!("a copy of {name} may hold something else"))?;
        // A known value need only be what the loads see, unless a copy that starts from another value must equal it.
        let seen_by = if outside.iter().all(|&it| Some(it) == load.known()) { load.loads() } else { &[] };
        for value in load.known().into_iter().chain(outside) {
            let found = self.sources(value, seen_by, aliasing);
            sources.extend(found.ok_or(format!("{name} may have changed before the loop"))?);
        }
        for &access in load.loads().iter().chain(load.stores()).chain(&sources) {
            let (pointer, _) = real
                .plain_access(access)
                .filter(|it| it.1 == real[load.value()].ty)
                .ok_or(format!("an access to {name} is of another kind"))?;
            let hoisted = self.hoist(pointer, 0).ok_or(format!("the address of {name} may change"))?;
            if place.pointers.contains(&hoisted) {
                continue;
            }
            place.pointers.push(hoisted);
            let bits = self.before(Op::Cast(Cast::Copy, hoisted), self.function[stated].ty);
            for &address in &addresses {
                let same = self.before(Op::Compare(Predicate::Eq, [bits, address]), Type::BOOL);
                self.claim(same, format!("{name} is at {}", load.address()), goals);
            }
        }
        if load.stores().is_empty() {
            self.replaced.extend(load.loads().iter().chain(load.copies()).map(|&it| (it, place.held)));
        }
        Ok(place)
    }

    /// The values from before the loop that come into a load's copies, if all else that does is one of its loads or copies.
    fn inflow(&self, load: &Load) -> Option<Vec<Value>> {
        let (real, mut outside) = (self.real, Vec::new());
        for &copy in load.copies() {
            let (Op::Parameter(index), []) = (&real[copy].op, load.stores()) else { return None };
            for &way in real.cfg().predecessors(real[copy].block?) {
                match real.edge(way).arguments[*index] {
                    value if !self.is_inside(value) => outside.push(value),
                    value if load.loads().contains(&value) || load.copies().contains(&value) => {}
                    _ => return None,
                }
            }
        }
        Some(outside)
    }

    /// The accesses before the loop that left a value in memory, if each way in has one, and nothing may write there since.
    /// If there are any loads `seen_by`, a write that none of them can see does not count.
    fn sources(&self, value: Value, seen_by: &[Value], aliasing: &Aliasing<'_>) -> Option<Vec<Value>> {
        let (real, cfg) = (self.real, self.real.cfg());
        let (mut work, mut seen) = (vec![(cfg[self.of].entries[0].from, value)], FxHashSet::default());
        let (mut sources, mut passed) = (Vec::new(), Vec::<Value>::new());
        while let Some((block, value)) = work.pop() {
            let instructions = &real[block].instructions;
            let source = instructions.iter().rposition(|&it| match real[it].op {
                Op::Store(_, [_, stored]) => stored == value,
                _ => it == value,
            });
            passed.extend(&instructions[source.map_or(0, |at| at + 1)..]);
            match source {
                Some(at) => sources.push(instructions[at]),
                None => passed.extend(&real[block].parameters),
            }
            if passed.len() + seen.len() > STEPS_TO_KNOWN || source.is_none() && block == real.entry() {
                return None;
            }
            let ways = cfg.predecessors(block).iter().filter(|_| source.is_none()).map(|&way| {
                match real[value].op {
                    Op::Parameter(index) if real[value].block == Some(block) => {
                        (way.from, real.edge(way).arguments[index])
                    }
                    _ => (way.from, value),
                }
            });
            work.extend(ways.filter(|&next| seen.insert(next)));
        }
        let is_apart =
            |about, writer, access| aliasing.interference(about, writer, access, None) == Interference::None;
        let is_unseen = |writer| {
            !seen_by.is_empty() && seen_by.iter().all(|&load| is_apart(About::WhatIsLoaded, writer, load))
        };
        let is_kept = |&source: &Value| {
            let attributes = real.attributes(source);
            (attributes.noundef || !attributes.restrict())
                && passed.iter().all(|&it| is_apart(About::Bytes, it, source) || is_unseen(it))
                // The pointer must still be the one that was used then.
                && real.plain_access(source).and_then(|it| aliasing.split(it.0))
                    .is_some_and(|(root, ..)| self.is_available(root) && !passed.contains(&root))
        };
        sources.iter().all(is_kept).then_some(sources)
    }

    fn is_available(&self, value: Value) -> bool {
        let header = self.plan.header();
        self.real[value].block.is_none_or(|home| home != header && self.real.cfg().dominates(home, header))
    }

    /// A value that the loop computes from what does not change in it, computed before it.
    fn hoist(&mut self, value: Value, depth: usize) -> Option<Value> {
        let real = self.real;
        if let Some(same) = self.replaced.get(&value).copied().or(self.is_available(value).then_some(value)) {
            return Some(same);
        }
        let mut data = ValueData { name: Default::default(), attributes: None, ..real[value].clone() };
        match data.op {
            _ if depth > DEEPEST_ADDRESS => return None,
            Op::Binary(op, _) if op.is_division() => return None,
            Op::Binary(..) | Op::Cast(..) | Op::Address(_) => {}
            _ => return None,
        }
        let operands: Option<FxHashMap<Value, Value>> =
            data.op.operands().iter().map(|&it| Some((it, self.hoist(it, depth + 1)?))).collect();
        let operands = operands?;
        data.op.replace_uses(|it| operands[&it]);
        Some(self.append(self.preheader, data))
    }

    /// Claims that an instruction has kept off a place: by writing, and off a counter by reading too.
    fn test_apart(
        &mut self,
        place: &Place<'_>,
        block: Block,
        instruction: Value,
        aliasing: &Aliasing<'_>,
        goals: &mut Vec<Claim>,
    ) -> Result<(), String> {
        let (real, load, of) = (self.real, place.load, Some(self.of));
        let writes =
            load.loads().iter().map(|&it| aliasing.interference(About::WhatIsLoaded, instruction, it, of));
        let reads =
            load.stores().iter().map(|&it| aliasing.interference(About::WhatIsLoaded, it, instruction, of));
        let text = || format!("{} keeps off {}", real.describe(instruction), real.value_name(load.value()));
        match writes.chain(reads).max() {
            Some(Interference::Possible) => return Err(format!("nothing shows that {}", text())),
            Some(Interference::None) if !load.apart().contains(&instruction) => return Ok(()),
            _ => {}
        }
        let bytes = real.width(load.value()).map_or(0, |it| it.bits().div_ceil(8).into()).max(load.size());
        let read = if load.stores().is_empty() { Footprint::Nothing } else { real.reads(instruction) };
        for footprint in [real.writes(instruction), read].into_iter().filter(|it| *it != Footprint::Nothing) {
            let Footprint::Bytes { address, size } = footprint else {
                return Err(format!("nothing shows that {}", text()));
            };
            for &pointer in &place.pointers {
                let ([own, own_end], [other, end]) =
                    (self.span(block, pointer, Size::Constant(bytes)), self.span(block, address, size));
                let mut test = |op| self.append(block, ValueData::new(op, Type::BOOL));
                let [above, below, empty] = [[own_end, other], [end, own], [end, other]]
                    .map(|pair| test(Op::Compare(Predicate::Le(Unsigned), pair)));
                let aside = test(Op::Binary(BinaryOp::Or, [above, below]));
                let apart = test(Op::Binary(BinaryOp::Or, [aside, empty]));
                self.claim(apart, text(), goals);
            }
        }
        Ok(())
    }

    /// The first address and one past the last, in a type that is too wide to wrap.
    fn span(&mut self, block: Block, address: Value, size: Size) -> [Value; 2] {
        let wide = Type::Int(Width::of(256));
        let mut add = |op| self.append(block, ValueData::new(op, wide));
        let start = add(Op::Cast(Cast::Extend(Unsigned), address));
        let size = add(match size {
            Size::Value(size) => Op::Cast(Cast::Extend(Unsigned), size),
            Size::Constant(size) | Size::AtMost(size) => Op::Constant(size.into()),
        });
        [start, add(Op::Binary(BinaryOp::Add, [start, size]))]
    }
}
