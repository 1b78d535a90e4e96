//! Running a function on chosen inputs, to the end.
//!
//! A run counts only if it really can happen and is defined throughout. Memory keeps what was read or stored, even
//! across a call: a callee may always leave it alone, but may not be able to change it. A run that needs a result which
//! is neither modelled nor up to the caller is dropped.

use super::judge::{Docket, Judge};
use super::leap::Leaper;
use super::names::Names;
use super::verdict::Counterexample;
use crate::ir::interpret::{Event, Host, Interpreter, Leap, Outcome, Reply, Request, State};
use crate::ir::{Block, Function, Op, Value};
use crate::num::{Int, Width};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Values for arguments, loads and calls; `None` is poison. The others get something harmless.
pub(super) type Inputs = BTreeMap<Value, Option<Int>>;

/// How many bytes a store of what is not modelled is taken to cover: any scalar or common vector.
const OPAQUE_BYTES: u32 = 64;

/// What a byte of memory holds.
#[derive(Clone, Copy)]
enum Byte {
    Known(u8),
    Poison,
    /// Part of something that is not modelled.
    Opaque,
}

struct World<'a> {
    function: &'a Function,
    names: &'a Names<'a>,
    inputs: &'a Inputs,
    judge: Judge<'a>,
    leaper: Leaper<'a>,
    memory: FxHashMap<Int, Byte>,
    /// The values whose stores write more bytes than are modelled.
    oversized: FxHashSet<Value>,
    /// Something that is not modelled has written to memory.
    is_murky: bool,
    is_dropped: bool,
    /// The values that were given out, in order.
    given: Vec<(Value, Option<Int>)>,
    asked: FxHashSet<Value>,
}

/// A value that keeps the attributes if one is easy to find. Each pointer gets a region of its own.
fn harmless(function: &Function, value: Value) -> Int {
    let bits = function.width(value).map_or(1, Width::bits);
    match function.attributes(value).ranges.iter().flatten().next() {
        _ if function[value].ty.is_pointer() => Int::from(value.index() + 1) << (bits / 2),
        Some((start, _)) => start.clone(),
        None => Int::ZERO,
    }
}

fn oversized(function: &Function) -> FxHashSet<Value> {
    let stored = |value: Value| {
        let Op::Store(access, [_, stored]) = function[value].op else { return None };
        let modelled = function.width(stored).map_or(OPAQUE_BYTES, |width| width.bits().div_ceil(8));
        access.size.is_none_or(|size| size > u64::from(modelled)).then_some(stored)
    };
    function.definitions().filter_map(stored).collect()
}

/// Runs at most `steps` steps, and gives the breaches if the run ended and was defined.
pub(super) fn replay<'a>(
    interpreter: &Interpreter<'_>,
    names: &'a Names<'a>,
    docket: &'a Docket<'a>,
    inputs: &'a Inputs,
    steps: u64,
    leaper: Leaper<'a>,
) -> BTreeMap<usize, Counterexample> {
    let (function, judge) = (names.function, Judge::new(names, docket));
    let (memory, given, asked) = Default::default();
    let mut world = World {
        function,
        names,
        inputs,
        judge,
        leaper,
        memory,
        oversized: oversized(function),
        is_murky: false,
        is_dropped: false,
        given,
        asked,
    };
    let arguments: Vec<_> = function.arguments.iter().map(|&argument| world.give(argument)).collect();
    let endless = match interpreter.run(arguments, steps, &mut world) {
        _ if world.is_dropped => return BTreeMap::new(),
        Ok(Outcome::Returned(_)) => None,
        Ok(Outcome::Stopped) if !function.will_return => None,
        Ok(Outcome::Diverges(header)) => Some(header),
        _ => return BTreeMap::new(),
    };
    world.judge.finish(endless);
    let named = world.given.into_iter().map(|(value, given)| (function.value_name(value).to_string(), given));
    let values: Vec<_> = named.filter(|pair| !pair.0.is_empty()).collect();
    for breach in world.judge.breaches.values_mut() {
        (breach.values, breach.skipped) = (values.clone(), world.leaper.skipped);
    }
    world.judge.breaches
}

impl World<'_> {
    fn give(&mut self, value: Value) -> Option<Int> {
        let Some(width) = self.function.width(value) else { return Some(Int::ZERO) };
        let given = self.inputs.get(&value).cloned().unwrap_or_else(|| Some(harmless(self.function, value)));
        let given = given.map(|given| width.wrap(&given));
        if let (Some(address), true) = (&given, self.function[value].ty.is_pointer()) {
            // No object reaches the last address, and a call may be known to allocate one of any size.
            let is_call = matches!(self.function[value].op, Op::Call(_));
            let size = if is_call {
                Int::pow2(width.bits() - 1)
            } else {
                self.function.attributes(value).dereferenceable.into()
            };
            self.is_dropped |= address + size >= width.modulus();
        }
        if self.asked.insert(value) {
            self.given.push((value, given.clone()));
        }
        given
    }

    fn drop_run(&mut self) -> Reply {
        self.is_dropped = true;
        Reply::Stop
    }

    /// The bytes of a value, the lowest first.
    fn bytes(value: Option<&Int>, width: Width) -> impl Iterator<Item = Byte> {
        (0..width.bits().div_ceil(8)).map(move |index| {
            let byte = value.and_then(|value| Width::I8.wrap(&(value.clone() >> (8 * index))).to_u64());
            byte.map_or(Byte::Poison, |byte| Byte::Known(byte as u8))
        })
    }

    /// Where `count` bytes at `start` lie, the lowest byte of their integer first.
    fn addresses(&self, start: &Int, count: u32) -> Vec<Int> {
        let offset = |index: u32| if self.function.big_endian { count - 1 - index } else { index };
        (0..count).map(|index| start + Int::from(offset(index))).collect()
    }

    /// Whether the address is in a constant global. The interpreter asks only for the parts that it could not read.
    fn is_constant(&self, address: &Int, state: &State<'_>) -> bool {
        self.names.constants.iter().any(|&(global, size)| {
            state.value(global).is_some_and(|start| start <= address && *address < start + Int::from(size))
        })
    }

    fn load(&mut self, value: Value, address: &Int, width: Width) -> Reply {
        let addresses = self.addresses(address, width.bits().div_ceil(8));
        if addresses.iter().any(|address| !self.memory.contains_key(address)) {
            if self.is_murky {
                return self.drop_run();
            }
            let fresh = self.give(value);
            for (address, byte) in addresses.iter().zip(World::bytes(fresh.as_ref(), width)) {
                self.memory.entry(address.clone()).or_insert(byte);
            }
        }
        let mut loaded = Int::ZERO;
        for address in addresses.iter().rev() {
            match self.memory[address] {
                Byte::Known(byte) => loaded = (loaded << 8) + Int::from(byte),
                Byte::Poison => return Reply::Poison,
                Byte::Opaque => return self.drop_run(),
            }
        }
        Reply::Value(loaded)
    }

    fn store(&mut self, address: &Int, stored: Value, state: &State<'_>) {
        if self.oversized.contains(&stored) {
            return self.obscure_memory();
        }
        let bytes: Vec<Byte> = match self.function.width(stored) {
            Some(width) => World::bytes(state.value(stored), width).collect(),
            None => vec![Byte::Opaque; OPAQUE_BYTES as usize],
        };
        let addresses = self.addresses(address, bytes.len() as u32);
        self.memory.extend(addresses.into_iter().zip(bytes));
    }

    fn obscure_memory(&mut self) {
        self.memory.clear();
        self.is_murky = true;
    }

    /// The result of an instruction whose meaning is fixed, but not modelled.
    fn unmodelled(&mut self, value: Value) -> Reply {
        if self.function[value].op.effects().writes {
            self.obscure_memory();
        }
        if self.function.width(value).is_some() { self.drop_run() } else { Reply::Any }
    }
}

impl Host for World<'_> {
    fn supply(&mut self, value: Value, request: Request<'_>, state: &State<'_>) -> Reply {
        let (op, width) = (&self.function[value].op, self.function.width(value));
        match (request, width) {
            (Request::Address, _) | (Request::Load(_), None) => Reply::Any,
            (Request::Load(address), _) if self.is_constant(address, state) => self.drop_run(),
            (Request::Load(address), Some(width)) => self.load(value, address, width),
            (Request::Call(Some(name), _), None) if name.starts_with("@llvm.lifetime.") => Reply::Any,
            (Request::Call(Some(name), _), _) if name.starts_with("@llvm.") => self.unmodelled(value),
            // The callee may end the program, which spares the rest of the run.
            (Request::Call(..), _)
                if op.effects().may_not_return
                    && !self.function.will_return
                    && !self.judge.breaches.is_empty() =>
            {
                Reply::Stop
            }
            (Request::Call(..), _) => self.give(value).map_or(Reply::Poison, Reply::Value),
            _ if matches!(op, Op::Freeze(_)) => self.give(value).map_or(Reply::Any, Reply::Value),
            _ if matches!(op, Op::Opaque(_)) => self.unmodelled(value),
            _ => Reply::Any,
        }
    }

    fn observe(&mut self, event: Event<'_>, state: &State<'_>) {
        if let Event::Store(address, stored) = event {
            self.store(address, stored, state);
        }
        self.leaper.observe(event);
        self.judge.observe(event, state);
    }

    fn leap(&mut self, header: Block, state: &State<'_>) -> Leap {
        self.leaper.leap(header, state)
    }
}
