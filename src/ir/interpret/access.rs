//! Loads, stores and the memory intrinsics, in a run that has a [`Memory`].

use super::history::{Accessor, History};
use super::memory::{Byte, Kind, Object};
use super::{Cell, Event, Machine, Memory, Outcome, Step};
use crate::ir::{Access, Call, MemoryIntrinsic, Op, Value};
use crate::limits::fixed::input::MAX_INTERPRETED_BYTES;
use crate::num::Int;
use std::ops::Range;

/// What such a run keeps besides the memory.
pub(super) struct Traffic {
    pub history: History,
    pub random: fastrand::Rng,
    /// The pointers that the rest of the program may hold.
    pub escaped: Vec<Cell>,
    /// How many more bytes the run may allocate.
    room: u64,
}

impl Traffic {
    pub(super) fn new(memory: &Memory) -> Traffic {
        let pointer = |(number, object): (u32, &Object)| Cell {
            object: Some(number),
            ..Int::from(object.start).into()
        };
        Traffic {
            history: History::default(),
            random: fastrand::Rng::with_seed(memory.seed),
            escaped: (0..).zip(&memory.objects).map(pointer).collect(),
            room: MAX_INTERPRETED_BYTES,
        }
    }
}

/// An access that is defined, and has not been made yet.
pub(super) struct Place {
    pub object: usize,
    pub span: Range<usize>,
    addresses: Range<u64>,
    accessor: Accessor,
}

impl Machine<'_, '_> {
    /// Gives bytes to the object that `value` has just been given an address for.
    pub(super) fn back(&mut self, value: Value, pointer: &Cell, size: u64) -> Step<()> {
        let traffic = &mut self.traffic;
        traffic.room = traffic.room.checked_sub(size.max(1)).ok_or(Outcome::OutOfSteps)?;
        let (mut bytes, mut kind) = (vec![None; size as usize], Kind::Private);
        if let Op::Global(global) = &self.state.function[value].op {
            for (index, byte) in bytes.iter_mut().enumerate() {
                let known = global.data.as_ref().and_then(|data| *data.bytes.get(index)?);
                *byte = Some(known.unwrap_or_else(|| traffic.random.u8(..8)).into());
            }
            for &(offset, _) in global.data.iter().filter_map(|data| data.nonnull.get()).flatten() {
                bytes
                    .iter_mut()
                    .skip(offset as usize)
                    .take(1)
                    .flatten()
                    .for_each(|byte: &mut Byte| byte.bits |= 8);
            }
            kind = if global.is_constant { Kind::Constant } else { Kind::Global };
            traffic.escaped.push(pointer.clone());
        }
        let start = pointer.bits.to_u64().ok_or(Outcome::OutOfSteps)?;
        self.state
            .memory
            .insert(Object { start, bytes, kind })
            .ok_or(Outcome::Undefined("two objects overlap"))
    }

    /// Finds the object of a pointer that comes from outside, and checks what an argument promises of it.
    pub(super) fn adopt(&mut self, value: Value, pointer: &mut Cell) -> Step<()> {
        let (function, memory) = (self.state.function, &self.state.memory);
        let is_shared =
            |&number: &u32| !matches!(memory.objects[number as usize].kind, Kind::Private | Kind::Ended);
        pointer.object = pointer.object.or_else(|| memory.object_at(&pointer.bits).filter(is_shared));
        let attributes = function.attributes(value);
        if matches!(function[value].op, Op::Argument(_)) && attributes.dereferenceable > 0 {
            // They may be read at any time, so they count as read.
            let place = self.locate(pointer, attributes.dereferenceable, None, false)?;
            if attributes.noalias {
                self.traffic.history.record(place.accessor, place.addresses);
            }
        }
        Ok(())
    }

    pub(super) fn locate(
        &self,
        pointer: &Cell,
        size: u64,
        class: Option<u32>,
        is_write: bool,
    ) -> Step<Place> {
        const OUTSIDE: Outcome = Outcome::Undefined("an access outside its object");
        let (function, number) = (self.state.function, pointer.object.ok_or(OUTSIDE)? as usize);
        let object = &self.state.memory.objects[number];
        let span = object.span(&pointer.bits, size).ok_or(OUTSIDE)?;
        let argument = pointer.origin.filter(|&origin| matches!(function[origin].op, Op::Argument(_)));
        let is_read_only = argument.is_some_and(|argument| function.attributes(argument).readonly);
        if is_write && (is_read_only || matches!(object.kind, Kind::Constant | Kind::Ended)) {
            return Err(Outcome::Undefined("a write to what may not be written"));
        }
        let owner = argument.filter(|&it| function.attributes(it).noalias || function.caveats(it).is_copy);
        let accessor = Accessor { owner, class, is_write };
        let addresses = object.start + span.start as u64..object.start + span.end as u64;
        match self.traffic.history.objection(function, accessor, addresses.clone()) {
            Some(broken) => Err(Outcome::Undefined(broken)),
            None => Ok(Place { object: number, span, addresses, accessor }),
        }
    }

    pub(super) fn announce(&mut self, instruction: Value, place: &Place) {
        let (Range { start, end }, is_write) = (place.addresses.clone(), place.accessor.is_write);
        self.traffic.history.record(place.accessor, start..end);
        self.host.observe(Event::Access { instruction, start, end, is_write }, &self.state);
    }

    pub(super) fn held(&self, place: &Place) -> &[Option<Byte>] {
        &self.state.memory.objects[place.object].bytes[place.span.clone()]
    }

    pub(super) fn write(&mut self, instruction: Value, place: &Place, bytes: &[Option<Byte>]) {
        // The memory is a part of a loop's state.
        self.interactions += u64::from(self.held(place) != bytes);
        self.state.memory.objects[place.object].bytes[place.span.clone()].copy_from_slice(bytes);
        self.announce(instruction, place);
    }

    fn locate_access(&mut self, value: Value, access: Access, pointer: &Cell, is_write: bool) -> Step<Place> {
        if pointer.bits.trailing_zeros().is_some_and(|zeros| zeros < u32::from(access.align_log2)) {
            return Err(Outcome::Undefined("a misaligned access"));
        }
        if access.ordered {
            self.interactions += 1;
            self.meddle(value, &[], true, None);
        }
        // The size of a scalable vector is not kept, so the run cannot go on.
        let size = access.size.ok_or(Outcome::OutOfSteps)?;
        self.locate(pointer, size, Some(access.alias_class), is_write)
    }

    pub(super) fn load(&mut self, value: Value, access: Access, pointer: &Cell) -> Step<Option<Cell>> {
        let place = self.locate_access(value, access, pointer, false)?;
        self.announce(value, &place);
        let (ty, held) = (self.state.function[value].ty, self.held(&place));
        let Some(width) = ty.width() else { return Ok((!held.contains(&None)).then(|| Int::ZERO.into())) };
        Ok(self.state.memory.decode(held).map(|cell| {
            let bits = width.wrap(&cell.bits);
            if ty.is_pointer() { Cell { bits, ..cell } } else { bits.into() }
        }))
    }

    pub(super) fn store(&mut self, value: Value, access: Access, pointer: &Cell, stored: Value) -> Step<()> {
        let place = self.locate_access(value, access, pointer, true)?;
        let (cell, size) = (self.state.cell(stored), place.span.len());
        let bytes = match self.state.function.width(stored) {
            None if cell.is_some() => (0..size).map(|_| Some(self.traffic.random.u8(..).into())).collect(),
            _ => self.state.memory.encode(cell.as_ref(), size as u64),
        };
        self.write(value, &place, &bytes);
        self.escape(stored);
        Ok(())
    }

    pub(super) fn intrinsic(&mut self, value: Value, call: &Call, intrinsic: MemoryIntrinsic) -> Step<()> {
        const POISON: Outcome = Outcome::Undefined("an access through poison, or of a length that is poison");
        let class = call.memory.alias_class;
        match (intrinsic, &call.operands[..]) {
            (MemoryIntrinsic::Fill | MemoryIntrinsic::Copy { .. }, &[to, from, length, ..]) => {
                let size = self.state.bits(length).ok_or(POISON)?.to_u64().unwrap_or(u64::MAX);
                if size == 0 {
                    return Ok(());
                }
                let target = self.locate(&self.state.cell(to).ok_or(POISON)?, size, class, true)?;
                self.steps = self.steps.checked_sub(size / 8).ok_or(Outcome::OutOfSteps)?;
                let bytes = if let MemoryIntrinsic::Copy { may_overlap } = intrinsic {
                    let source = self.locate(&self.state.cell(from).ok_or(POISON)?, size, class, false)?;
                    if !may_overlap
                        && (1..size).contains(&source.addresses.start.abs_diff(target.addresses.start))
                    {
                        return Err(Outcome::Undefined("the ranges of a `memcpy` overlap"));
                    }
                    self.announce(value, &source);
                    self.held(&source).to_vec()
                } else {
                    self.state.memory.encode(self.state.cell(from).as_ref(), 1).repeat(target.span.len())
                };
                // The read may have made it break a promise.
                self.locate(&self.state.cell(to).ok_or(POISON)?, size, class, true)?;
                self.write(value, &target, &bytes);
            }
            (MemoryIntrinsic::Lifetime { starts }, &[.., slot]) => {
                let Some(number) = self.state.cell(slot).and_then(|slot| slot.object) else { return Ok(()) };
                let object = &mut self.state.memory.objects[number as usize];
                if matches!(object.kind, Kind::Private | Kind::Ended) {
                    object.kind = if starts { Kind::Private } else { Kind::Ended };
                    object.bytes.fill(None);
                    let (start, end) = (object.start, object.end());
                    self.traffic.history.forget(start..end);
                    self.steps = self.steps.checked_sub((end - start) / 8).ok_or(Outcome::OutOfSteps)?;
                    self.host.observe(
                        Event::Access { instruction: value, start, end, is_write: true },
                        &self.state,
                    );
                }
            }
            (MemoryIntrinsic::DeclareScope(Some(scope)), _) => self.traffic.history.declare(scope),
            // The bits of a vector are not kept, so a mask may as well be empty.
            _ => {}
        }
        Ok(())
    }
}
