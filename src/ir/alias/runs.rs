//! The answers of [`Aliasing`], against runs of generated loops. `SCEV_LOOPS` sets how many there are.

#[expect(dead_code, reason = "other tests use the rest")]
#[path = "../../../tests/generator/memory/mod.rs"]
mod generator;

use super::{About, Aliasing, Footprint, Interference, Size};
use crate::Int;
use crate::ir::interpret::{Event, Host, Interpreter, Outcome, State};
use crate::ir::{Block, Function, LoopId, Op, Value};
use generator::MemoryGenerator;
use std::collections::{BTreeMap, BTreeSet};

/// An instruction, whether it wrote, and the loops that were running, each with the number of its entry.
type Touch = (Value, bool, Vec<(LoopId, u32)>);

struct Watcher<'a> {
    function: &'a Function,
    aliasing: &'a Aliasing<'a>,
    entries: BTreeMap<Block, u32>,
    touches: BTreeMap<u64, BTreeSet<Touch>>,
    /// How often an address was claimed to be dereferenceable.
    early_loads: u64,
    fault: Option<String>,
}

impl Host for Watcher<'_> {
    fn observe(&mut self, event: Event<'_>, state: &State<'_>) {
        match event {
            Event::Enter(block) => self.enter(block, state),
            Event::Access { instruction, start, end, is_write } => {
                let (function, cfg) = (self.function, self.function.cfg());
                let footprint =
                    if is_write { function.writes(instruction) } else { function.reads(instruction) };
                let is_covered = match footprint {
                    Footprint::Bytes { address, size } => {
                        let size = match size {
                            Size::Constant(size) | Size::AtMost(size) => Some(size),
                            Size::Value(size) => state.value(size).and_then(Int::to_u64),
                        };
                        state.value(address) == Some(&Int::from(start)) && size == Some(end - start)
                    }
                    other => other != Footprint::Nothing,
                };
                if !is_covered {
                    self.fault = Some(format!("{instruction:?} leaves its footprint"));
                }
                let entry = |(header, _)| (cfg.loop_headed_by(header).unwrap(), self.entries[&header]);
                let touch = (instruction, is_write, state.iterations().map(entry).collect());
                (start..end)
                    .for_each(|at| _ = self.touches.entry(at).or_default().insert(Touch::clone(&touch)));
            }
            _ => {}
        }
    }
}

impl Watcher<'_> {
    fn enter(&mut self, block: Block, state: &State<'_>) {
        if state.iteration(block) != Some(0) {
            return;
        }
        *self.entries.entry(block).or_default() += 1;
        let function = self.function;
        for value in function.definitions() {
            if let Op::Load(access, address) = function[value].op
                && function.cfg().is_available(function, address, block, 0)
                && let Some(size) = access.size
                && self.aliasing.is_dereferenceable(address, size, 0, block)
            {
                self.early_loads += 1;
                if !state.value(address).is_some_and(|at| state.memory().unwrap().is_accessible(at, size)) {
                    self.fault = Some(format!("{} is not dereferenceable", function.value_name(address)));
                }
            }
        }
    }

    /// Each writer with an access that it met, in a whole run and in one entry of each loop.
    fn meetings(&self) -> BTreeSet<(Value, Value, Option<LoopId>)> {
        let mut met = BTreeSet::new();
        for touches in self.touches.values() {
            for (writer, _, loops) in touches.iter().filter(|touch| touch.1) {
                for (access, _, others) in touches {
                    let shared =
                        loops.iter().filter(|entry| others.contains(entry)).map(|entry| Some(entry.0));
                    met.extend(shared.chain([None]).map(|within| (*writer, *access, within)));
                }
            }
        }
        met
    }
}

#[test]
fn no_run_contradicts_an_answer() {
    let cases = std::env::var("SCEV_LOOPS").map_or(600, |text| text.parse().unwrap());
    let (mut defined, mut meetings, mut apart, mut early_loads) = (0, 0, 0, 0);
    for seed in 0..cases {
        let case = MemoryGenerator::new([8, 7, 8, 6][seed as usize % 4]).case(seed);
        let function = &case.function();
        let (aliasing, interpreter) = (&Aliasing::new(function), Interpreter::new(function));
        for (number, mut input) in case.inputs().take(24).enumerate() {
            let (entries, touches) = Default::default();
            let mut watcher = Watcher { function, aliasing, entries, touches, early_loads: 0, fault: None };
            let outcome =
                interpreter.run_in(&mut input.memory, input.arguments, 20_000, &mut watcher).unwrap();
            if matches!(outcome, Outcome::Undefined(_) | Outcome::OutOfSteps) {
                continue;
            }
            (defined, early_loads) = (defined + 1, early_loads + watcher.early_loads);
            for (writer, access, within) in watcher.meetings() {
                meetings += 1;
                if aliasing.interference(About::WhatIsLoaded, writer, access, within) == Interference::None {
                    let line = |it: Value| case.text[function[it].origin as usize..].lines().next().unwrap();
                    watcher.fault =
                        Some(format!("`{}` meets `{}` in {within:?}", line(writer), line(access)));
                }
            }
            if let Some(fault) = watcher.fault {
                panic!("seed {seed}, input {number}: {fault}\n{}", case.text);
            }
        }
        let having = |footprint: fn(&Function, Value) -> Footprint| {
            function.definitions().filter(move |&value| footprint(function, value) != Footprint::Nothing)
        };
        for writer in having(Function::writes) {
            let is_apart = |&access: &Value| {
                aliasing.interference(About::WhatIsLoaded, writer, access, None) == Interference::None
            };
            apart += having(Function::reads).filter(is_apart).count() as u64;
        }
    }
    println!("{defined} defined runs, {meetings} meetings, {apart} pairs apart, {early_loads} early loads");
    assert!(defined > 16 * cases && meetings > 24 * cases && apart > cases && early_loads > cases);
}
