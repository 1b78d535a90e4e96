//! The rest of the program, in a run that has a [`Memory`](super::Memory): callees and other threads.
//!
//! At random, it does a little of what it is allowed to. It leaves out an access that would be undefined at once, though
//! one may still break a promise that the function relies on later. Most of its writes change a byte by one, so that
//! lengths and pointers stay usable.

use super::memory::Kind;
use super::{Cell, Machine, Step};
use crate::ir::{Call, Value};
use crate::num::Int;

/// One in so many of the calls that may free an object does.
const CALLS_PER_FREE: u32 = 48;

impl Machine<'_, '_> {
    pub(super) fn escape(&mut self, pointer: Value) {
        let held = self.state.cell(pointer).filter(|cell| cell.object.is_some());
        self.traffic.escaped.extend(held);
    }

    /// What a call does to memory before it returns or unwinds.
    pub(super) fn run_callee(&mut self, value: Value, call: &Call) -> Step<()> {
        let memory = &call.memory;
        if let Some(intrinsic) = memory.intrinsic {
            return self.intrinsic(value, call, intrinsic);
        }
        let (mut readable, mut writable) = (Vec::new(), Vec::new());
        for (operand, permission) in call.permissions() {
            let pointer = self.state.cell(operand).filter(|cell| cell.object.is_some());
            readable.extend(pointer.clone().filter(|_| permission.read));
            writable.extend(pointer.filter(|_| permission.write));
            if permission.capture {
                self.escape(operand);
            }
        }
        if let Some(pointer) = self.pick(&readable, memory.elsewhere.read)
            && let Ok(place) = self.locate(&pointer, 1, memory.alias_class, false)
        {
            self.announce(value, &place);
        }
        self.meddle(value, &writable, memory.elsewhere.write || memory.synchronises, memory.alias_class);
        if memory.frees && !self.state.function.never_frees && self.traffic.random.u32(..CALLS_PER_FREE) == 0
        {
            self.free(value, &writable, call);
        }
        Ok(())
    }

    /// Perhaps writes a byte, through one of `pointers` or, if `elsewhere`, one that has escaped.
    pub(super) fn meddle(&mut self, value: Value, pointers: &[Cell], elsewhere: bool, class: Option<u32>) {
        let Some(pointer) = self.pick(pointers, elsewhere) else { return };
        let Ok(place) = self.locate(&pointer, 1, class, true) else { return };
        let old = self.held(&place)[0].map_or(0, |byte| byte.bits);
        let new = match self.traffic.random.u8(..8) {
            0 => self.traffic.random.u8(..),
            1 | 2 => old.wrapping_add(1),
            _ => old.abs_diff(1),
        };
        self.write(value, &place, &[Some(new.into())]);
    }

    fn free(&mut self, value: Value, pointers: &[Cell], call: &Call) {
        let Some(pointer) = self.pick(pointers, call.memory.elsewhere.write) else { return };
        let Some(object) = pointer.object.map(|number| &self.state.memory.objects[number as usize]) else {
            return;
        };
        let (whole, size) = (Cell { bits: object.start.into(), ..pointer }, object.bytes.len() as u64);
        if object.kind == Kind::Given
            && let Ok(place) = self.locate(&whole, size, call.memory.alias_class, true)
        {
            self.state.memory.objects[place.object].kind = Kind::Freed;
            self.announce(value, &place);
        }
    }

    /// Half of the time, one of those pointers, moved a little or to anywhere in its object.
    fn pick(&mut self, pointers: &[Cell], elsewhere: bool) -> Option<Cell> {
        let (random, escaped) = (&mut self.traffic.random, &self.traffic.escaped);
        let pool = if elsewhere && (pointers.is_empty() || random.bool()) { escaped } else { pointers };
        let pointer = random.choice(pool).filter(|_| random.bool())?;
        let object = &self.state.memory.objects[pointer.object? as usize];
        let bits = match random.u8(..4) {
            0 => Int::from(random.u64(object.start..=object.end())),
            offset => &pointer.bits + Int::from(offset - 1),
        };
        Some(Cell { bits, ..pointer.clone() })
    }

    /// A pointer for a call to return: one that has escaped, or a new object if the result is `noalias`.
    pub(super) fn some_pointer(&mut self, value: Value) -> Step<Option<Cell>> {
        let attributes = self.state.function.attributes(value);
        if attributes.noalias {
            return self.allocate(value, Some(attributes.dereferenceable.max(8)), None);
        }
        let found = self.traffic.random.choice(&self.traffic.escaped).cloned();
        Ok(found
            .filter(|cell| self.width(value).wrap(&cell.bits) == cell.bits && attributes.admit(&cell.bits)))
    }
}
