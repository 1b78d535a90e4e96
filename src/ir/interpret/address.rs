//! Addresses, and the objects whose bounds are known: stack slots, globals, and those of a [`Memory`].

use super::{Cell, Memory, Outcome, State, Step};
use crate::ir::{Access, Address, ConstantData, Flags, Type};
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Int, Width};

struct Object<'f> {
    start: Int,
    size: u64,
    data: Option<&'f ConstantData>,
}

impl Object<'_> {
    /// The offset of `size` bytes at `address`, if they are all inside.
    fn offset(&self, address: &Int, size: u64) -> Option<u64> {
        (address - &self.start)
            .to_u64()
            .filter(|offset| offset.checked_add(size).is_some_and(|end| end <= self.size))
    }
}

pub(super) struct Addresses<'f> {
    objects: Vec<Object<'f>>,
    /// The end of the addresses handed out so far.
    top: Int,
    pub vscale: Option<Int>,
}

impl<'f> Addresses<'f> {
    /// Starts with the objects of a memory, under the same numbers.
    pub(super) fn new(memory: &Memory) -> Addresses<'f> {
        let bounds = |it: &super::memory::Object| Object {
            start: it.start.into(),
            size: it.bytes.len() as u64,
            data: None,
        };
        let top = memory.objects.iter().map(|object| object.end()).max().unwrap_or(0).into();
        Addresses { objects: memory.objects.iter().map(bounds).collect(), top, vscale: None }
    }

    /// An aligned address, above 0 and every earlier one.
    pub(super) fn free_address(&mut self, size: Option<u64>, align_log2: u32) -> Int {
        let start = ((self.top.clone() >> align_log2) + 1) << align_log2;
        self.top = &start + Int::from(size.unwrap_or(0));
        start
    }

    pub(super) fn allocate(&mut self, start: Int, size: Option<u64>, data: Option<&'f ConstantData>) -> Cell {
        let object = size.map(|size| {
            self.objects.push(Object { start: start.clone(), size, data });
            self.objects.len() as u32 - 1
        });
        Cell { object, ..start.into() }
    }

    fn object(&self, pointer: &Cell) -> Option<&Object<'f>> {
        pointer.object.map(|index| &self.objects[index as usize])
    }

    /// The address of an access that is defined.
    pub(super) fn check(&self, pointer: Option<Cell>, access: Access, null_is_valid: bool) -> Step<Cell> {
        let pointer = pointer.ok_or(Outcome::Undefined("an access through poison"))?;
        let outside = |object: &Object<'_>| object.offset(&pointer.bits, access.size.unwrap_or(0)).is_none();
        if pointer.bits.is_zero() && !null_is_valid && !access.volatile {
            Err(Outcome::Undefined("an access through null"))
        } else if self.object(&pointer).is_some_and(outside) {
            Err(Outcome::Undefined("an access outside its object"))
        } else {
            Ok(pointer)
        }
    }

    pub(super) fn constant(&self, pointer: &Cell, width: Width) -> Option<Int> {
        let object = self.object(pointer)?;
        object.data?.read(object.offset(&pointer.bits, 0)?, width)
    }

    /// Whether constant data holds an address there that is not null.
    pub(super) fn holds_address(&self, pointer: &Cell, width: Width) -> bool {
        let place = self.object(pointer).and_then(|object| object.data.zip(object.offset(&pointer.bits, 0)));
        place.is_some_and(|(data, offset)| data.is_nonnull(offset, width))
    }

    /// The rules of `getelementptr`. `vscale` is known if an index needs it.
    pub(super) fn address(
        &self,
        state: &State<'_>,
        address: &Address,
        flags: Flags,
        ty: Type,
    ) -> Option<Cell> {
        let (base, width) = (state.cell(address.base())?, ty.width()?);
        let null_is_valid = state.function.may_access_null(ty);
        let in_bounds = |at: &Int| match self.object(&base) {
            Some(object) => object.offset(at, 0).is_some(),
            None => null_is_valid || at.is_zero() == base.bits.is_zero(),
        };
        let (mut current, mut total) = (base.bits.clone(), Int::ZERO);
        for (index, scale) in address.indices() {
            let written = state.function.width(index)?;
            let index = written.read(Signed, state.bits(index)?);
            let bytes = if scale.scalable {
                self.vscale.as_ref()? * Int::from(scale.bytes)
            } else {
                scale.bytes.into()
            };
            let offset = &index * width.read(Signed, &bytes);
            let next = &current + &offset;
            total = total + &offset;
            let fits_signed = [&index, &offset, &total].iter().all(|part| width.holds(Signed, part));
            let unsigned = written.max(width).wrap(&index);
            let fits_unsigned = [&unsigned, &(&current + &unsigned * width.wrap(&bytes))]
                .iter()
                .all(|part| width.holds(Unsigned, part));
            if (flags.has(Flags::NUSW) && !(fits_signed && width.holds(Unsigned, &next)))
                || (flags.has(Flags::NUW) && !fits_unsigned)
                || (flags.has(Flags::INBOUNDS)
                    && !index.is_zero()
                    && !(in_bounds(&current) && in_bounds(&next)))
            {
                return None;
            }
            current = width.wrap(&next);
        }
        Some(Cell { bits: current, ..base })
    }
}
