//! Running a function on chosen inputs, to the end.
//!
//! A run counts only if it really can happen and is defined throughout. Memory keeps what was read or stored, even
//! across a call: a callee may always leave it alone, but may not be able to change it. A run that passes anything which
//! is not known to be harmless is in doubt. It refutes nothing, and the claims that it breaks are told why.

use super::judge::{Docket, Judge};
use super::leap::Leaper;
use super::names::Names;
use super::storage::{Byte, Checked, Storage, demand};
use super::verdict::Counterexample;
use super::vetting::{Pending, intrinsic, lifetime, not_modelled};
use crate::ir::interpret::{Event, Host, Interpreter, Leap, Outcome, Reply, Request, State};
use crate::ir::{Access, Block, Call, Function, Op, Value};
use crate::limits::fixed::audit::MOST_CASTS;
use crate::num::{Int, Width};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Values for arguments, loads and calls; `None` is poison. The others get something harmless.
pub(super) type Inputs = BTreeMap<Value, Option<Int>>;

/// The callee and the arguments of a call.
type Invocation = (Option<Box<str>>, Vec<Option<Int>>);

struct World<'a> {
    function: &'a Function,
    inputs: &'a Inputs,
    judge: Judge<'a>,
    leaper: Leaper<'a>,
    storage: Storage<'a>,
    has_undef: bool,
    /// The first reason why the run may be undefined or impossible.
    doubt: Option<String>,
    /// The latest instruction is in doubt, so what the interpreter makes of it means nothing.
    is_lost: bool,
    /// The latest instruction may end a defined run.
    may_end: bool,
    /// What the calls that write nothing have given.
    results: FxHashMap<Invocation, Option<Int>>,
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

/// The bytes of a value, the lowest first.
fn bytes(value: Option<&Int>, width: Option<Width>, count: usize) -> Vec<Byte> {
    let byte = |index: usize| match (value, width) {
        (Some(value), Some(_)) => {
            Byte::Known(Width::I8.wrap(&(value.clone() >> (8 * index as u32))).to_u64().unwrap_or(0) as u8)
        }
        (None, Some(_)) => Byte::Poison,
        (Some(_), None) => Byte::Opaque,
        (None, None) => Byte::Unknown,
    };
    (0..count).map(byte).collect()
}

/// Runs at most `steps` steps, and gives the breaches if the run ended and was defined.
/// If it is in doubt, each claim that it breaks gets the reason in `doubts` instead.
pub(super) fn replay<'a>(
    interpreter: &Interpreter<'_>,
    names: &'a Names<'a>,
    docket: &'a Docket<'a>,
    inputs: &'a Inputs,
    steps: u64,
    leaper: Leaper<'a>,
    doubts: &mut BTreeMap<usize, String>,
) -> BTreeMap<usize, Counterexample> {
    let (function, judge) = (names.function, Judge::new(names, docket));
    let (results, given, asked) = Default::default();
    let mut world = World {
        function,
        inputs,
        judge,
        leaper,
        storage: Storage::new(function),
        has_undef: names.has_undef,
        doubt: function.caveats.unknown.as_deref().map(not_modelled),
        is_lost: false,
        may_end: false,
        results,
        given,
        asked,
    };
    // A stack slot whose lifetime is started somewhere is dead until then.
    for (slot, _) in function.values().filter_map(|value| lifetime(&function[value].op)).filter(|it| it.1) {
        let copied = |&pointer: &Value| function[pointer].op.operands().first().copied();
        let chain = std::iter::successors(Some(slot), copied).take(MOST_CASTS);
        chain.last().inspect(|&slot| world.storage.set_lifetime(slot, false));
    }
    let arguments: Vec<_> = function.arguments.iter().map(|&argument| world.give(argument)).collect();
    function
        .arguments
        .iter()
        .zip(&arguments)
        .for_each(|(&argument, bits)| world.admit(argument, bits.as_ref()));
    let endless = match interpreter.run(arguments, steps, &mut world) {
        Ok(Outcome::Returned(_)) => None,
        Ok(Outcome::Stopped) if world.may_end && !function.will_return => None,
        Ok(Outcome::Stopped | Outcome::Undefined(_)) if world.is_lost => None,
        Ok(Outcome::Diverges(header)) => Some(header),
        _ => return BTreeMap::new(),
    };
    world.judge.finish(endless);
    if world.judge.breaches.is_empty() {
        return BTreeMap::new();
    }
    if let Some(doubt) = world.doubt.or_else(|| world.storage.finish().err()) {
        world
            .judge
            .breaches
            .keys()
            .for_each(|&index| _ = doubts.entry(index).or_insert_with(|| doubt.clone()));
        return BTreeMap::new();
    }
    let named = world.given.into_iter().map(|(value, given)| (function.value_name(value).to_string(), given));
    let values: Vec<_> = named.filter(|pair| !pair.0.is_empty()).collect();
    for breach in world.judge.breaches.values_mut() {
        (breach.values, breach.skipped) = (values.clone(), world.leaper.skipped);
    }
    world.judge.breaches
}

impl World<'_> {
    /// `None` if the check failed, which puts the run in doubt.
    fn passed<T>(&mut self, checked: Checked<T>) -> Option<T> {
        self.is_lost |= checked.is_err();
        checked.map_err(|doubt| self.doubt.get_or_insert(doubt)).ok()
    }

    fn give(&mut self, value: Value) -> Option<Int> {
        let Some(width) = self.function.width(value) else { return Some(Int::ZERO) };
        let given = self.inputs.get(&value).cloned().unwrap_or_else(|| Some(harmless(self.function, value)));
        let given = given.map(|given| width.wrap(&given));
        if self.asked.insert(value) {
            self.given.push((value, given.clone()));
        }
        given
    }

    /// Checks a value that comes from outside.
    fn admit(&mut self, value: Value, bits: Option<&Int>) {
        if self.function[value].ty.is_pointer() {
            let checked = self.storage.admit(value, bits);
            self.passed(checked);
        }
    }

    fn reply(&mut self, value: Value, bits: Option<Int>) -> Reply {
        self.admit(value, bits.as_ref());
        bits.map_or(Reply::Poison, Reply::Value)
    }

    fn load(&mut self, value: Value, access: Access, origin: Value, address: &Int) -> Reply {
        let (width, count) = (self.function.width(value), Storage::length(access));
        let held = self.storage.read(origin, address, count);
        let fresh = if held.contains(&None) { self.give(value) } else { None };
        let fresh = bytes(fresh.as_ref(), width, count);
        let held: Vec<Byte> =
            held.into_iter().zip(fresh).map(|(held, fresh)| held.unwrap_or(fresh)).collect();
        self.storage.write(origin, address, &held);
        let mut loaded = Some(Int::ZERO);
        for byte in held.into_iter().rev() {
            loaded = match (byte, width) {
                (Byte::Known(byte), Some(_)) => loaded.map(|high| (high << 8) + Int::from(byte)),
                (Byte::Known(_) | Byte::Opaque, None) => loaded,
                (Byte::Poison, _) | (Byte::Unknown, None) => None,
                (Byte::Opaque | Byte::Unknown, Some(_)) => {
                    self.passed::<()>(Err("it loads memory whose contents are not modelled".into()));
                    return Reply::Stop;
                }
            };
        }
        self.reply(value, loaded)
    }

    fn call(&mut self, value: Value, call: &Call, arguments: &[Option<Int>]) -> Reply {
        if intrinsic(call).is_some() {
            return if self.function.width(value).is_some() { Reply::Stop } else { Reply::Any };
        }
        // The callee may end the program, which spares the rest of the run.
        if self.may_end && !self.function.will_return && !self.judge.breaches.is_empty() {
            return Reply::Stop;
        }
        if call.returned.is_some() {
            return Reply::Any;
        }
        let result = self.give(value);
        if !call.effects.writes {
            let earlier =
                self.results.entry((call.callee.clone(), arguments.into())).or_insert(result.clone());
            let checked = demand(*earlier == result, "two calls of a pure function disagree");
            self.passed(checked);
        }
        self.reply(value, result)
    }
}

impl Host for World<'_> {
    fn trusts(&mut self, value: Value, state: &State<'_>) -> bool {
        let function = self.function;
        let (op, pending) = (&function[value].op, Pending { function, value, state });
        // A callee that makes no progress could only run for ever, which its caller may rule out.
        self.may_end = match op {
            Op::Call(call) => call.effects.may_not_return && call.effects.progress,
            _ => matches!(op, Op::Guard(_)),
        };
        self.is_lost = false;
        let checked = pending.check(&mut self.storage, self.has_undef);
        self.passed(checked);
        if let Op::Store(access, [pointer, stored]) = *op
            && let Some((origin, address)) = state.origin(pointer).zip(state.value(pointer))
        {
            let bytes = bytes(state.value(stored), function.width(stored), Storage::length(access));
            self.storage.write(origin, address, &bytes);
        }
        pending.is_trusted()
    }

    fn supply(&mut self, value: Value, request: Request<'_>, state: &State<'_>) -> Reply {
        let function = self.function;
        match (request, &function[value].op) {
            (Request::Address, _) => {
                let placed = self.storage.place(value);
                self.passed(placed).map_or(Reply::Any, Reply::Value)
            }
            (Request::Load(address), &Op::Load(access, pointer)) => {
                self.load(value, access, state.origin(pointer).unwrap_or(pointer), address)
            }
            (Request::Call(_, arguments), Op::Call(call)) => self.call(value, call, arguments),
            (_, Op::Freeze(_)) => self.give(value).map_or(Reply::Any, Reply::Value),
            // The rest of the run would rest on a guess.
            (_, Op::Opaque(_)) if function.width(value).is_some() => Reply::Stop,
            _ => Reply::Any,
        }
    }

    fn choose(&mut self, _: Block, _: usize) -> usize {
        self.passed::<()>(Err(not_modelled("a branch that no integer decides")));
        0
    }

    fn observe(&mut self, event: Event<'_>, state: &State<'_>) {
        match event {
            Event::Define(value) => {
                let checked =
                    Pending { function: self.function, value, state }.check_result(&mut self.storage);
                self.passed(checked);
            }
            Event::Edge { .. } => (self.may_end, self.is_lost) = (false, false),
            _ => {}
        }
        self.leaper.observe(event);
        self.judge.observe(event, state);
    }

    fn leap(&mut self, header: Block, state: &State<'_>) -> Leap {
        self.leaper.leap(header, state)
    }
}
