//! Byte-addressed memory: the objects that are alive, and what they hold.

use super::Cell;
use crate::ir::Value;
use crate::{Error, Int, Width};
use std::collections::BTreeMap;
use std::ops::Range;

/// A byte that is not poison. A stored pointer leaves its provenance in each of its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Byte {
    pub bits: u8,
    pub provenance: (Option<u32>, Option<Value>),
}

impl From<u8> for Byte {
    fn from(bits: u8) -> Byte {
        Byte { bits, provenance: (None, None) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The caller made it, and a call may free it.
    Given,
    Global,
    Constant,
    /// A stack slot or an allocation. Only a pointer that is derived from its own reaches it.
    Private,
    /// A stack slot after the end of its lifetime. It holds poison.
    Ended,
    Freed,
}

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub start: u64,
    pub bytes: Vec<Option<Byte>>,
    pub kind: Kind,
}

impl Object {
    pub(super) fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// Where `size` bytes at `address` lie in it, if they do and it has not been freed.
    pub(super) fn span(&self, address: &Int, size: u64) -> Option<Range<usize>> {
        let offset = address.to_u64()?.checked_sub(self.start)?;
        let end = offset.checked_add(size).filter(|&end| end <= self.bytes.len() as u64)?;
        (self.kind != Kind::Freed).then_some(offset as usize..end as usize)
    }
}

/// The memory that [`Interpreter::run_in`](super::Interpreter::run_in) runs a function in.
///
/// A pointer argument, or a pointer in these bytes, belongs to the object that it points into or just past. Buffers that
/// overlap are parts of one object. Globals and stack slots are placed above the last object.
///
/// ```
/// use scev::ir::interpret::{Event, Interpreter, Memory, Outcome, State};
/// use scev::{Int, Width, llvm::Module};
///
/// let module = Module::parse("
///     define void @copy(ptr %to, ptr %from) {
///       %x = load i16, ptr %from
///       store i16 %x, ptr %to
///       ret void
///     }")?;
/// let function = module.functions().next().unwrap().read()?;
/// let (interpreter, mut memory) = (Interpreter::new(&function), Memory::new(0));
/// memory.add_object(16, &[1, 2, 0, 0])?;
///
/// let mut run = |to: i64| interpreter.run_in(&mut memory, [to, 16].map(Int::from), 99, &mut |_: Event, _: &State| {});
/// assert_eq!(run(18)?, Outcome::Returned(None));
/// assert_eq!(run(20)?, Outcome::Undefined("an access outside its object"));
/// assert_eq!(memory.load(&Int::from(18), Width::I16), Some(Int::from(0x201)));
/// # Ok::<(), scev::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Memory {
    /// By the number that a pointer holds.
    pub(super) objects: Vec<Object>,
    /// The number of the object at each start. None overlap.
    starts: BTreeMap<u64, u32>,
    pub(super) seed: u64,
    pub(super) big_endian: bool,
}

impl Memory {
    /// A memory with no objects. `seed` decides what calls do to it, and what globals hold.
    pub fn new(seed: u64) -> Memory {
        Memory { objects: Vec::new(), starts: BTreeMap::new(), seed, big_endian: false }
    }

    /// Adds an object that holds these bytes.
    ///
    /// # Errors
    ///
    /// If it overlaps another, or does not end below 2^64.
    pub fn add_object(&mut self, start: u64, bytes: &[u8]) -> Result<(), Error> {
        let bytes = bytes.iter().map(|&byte| Some(byte.into())).collect();
        let refusal = || Error::InvalidFunction(format!("memory has no room for an object at {start}"));
        self.insert(Object { start, bytes, kind: Kind::Given }).ok_or_else(refusal)
    }

    /// Whether so many bytes at `address` lie in one object that has not been freed.
    pub fn is_accessible(&self, address: &Int, bytes: u64) -> bool {
        self.bytes(address, bytes).is_some()
    }

    /// The integer at `address`, in the byte order of the last run, or little-endian before any. `None` if it is poison
    /// or not [accessible](Self::is_accessible).
    pub fn load(&self, address: &Int, width: Width) -> Option<Int> {
        let cell = self.decode(self.bytes(address, width.bits().div_ceil(8).into())?)?;
        Some(width.wrap(&cell.bits))
    }

    fn bytes(&self, address: &Int, size: u64) -> Option<&[Option<Byte>]> {
        let object = &self.objects[self.object_at(address)? as usize];
        Some(&object.bytes[object.span(address, size)?])
    }

    /// The object that `address` points into, or else just past.
    pub(super) fn object_at(&self, address: &Int) -> Option<u32> {
        let address = address.to_u64()?;
        let (_, &number) = self.starts.range(..=address).next_back()?;
        (address <= self.objects[number as usize].end()).then_some(number)
    }

    pub(super) fn insert(&mut self, object: Object) -> Option<()> {
        let end = object.start.checked_add(object.bytes.len().max(1) as u64)?;
        let below = self.starts.range(..end).next_back().map(|(_, &number)| &self.objects[number as usize]);
        if below.is_some_and(|below| below.start == object.start || below.end() > object.start) {
            return None;
        }
        self.starts.insert(object.start, self.objects.len() as u32);
        self.objects.push(object);
        Some(())
    }

    /// Forgets all but the first objects, and the provenance that a run left in those.
    pub(super) fn end_run(&mut self, given: usize) {
        self.objects.truncate(given);
        self.starts.retain(|_, number| (*number as usize) < given);
        let bytes = self.objects.iter_mut().flat_map(|object| &mut object.bytes);
        bytes.flatten().for_each(|byte| *byte = byte.bits.into());
    }

    /// It has a provenance if all its bytes have the same one.
    pub(super) fn decode(&self, bytes: &[Option<Byte>]) -> Option<Cell> {
        let bits = (0..bytes.len()).try_fold(Int::ZERO, |high, index| {
            let byte = bytes[if self.big_endian { index } else { bytes.len() - 1 - index }]?;
            Some((high << 8) | Int::from(byte.bits))
        })?;
        let mut provenances = bytes.iter().flatten().map(|byte| byte.provenance);
        let shared = provenances.next().filter(|&first| provenances.all(|other| other == first));
        let (object, origin) = shared.unwrap_or_default();
        Some(Cell { bits, object, origin })
    }

    pub(super) fn encode(&self, cell: Option<&Cell>, size: u64) -> Vec<Option<Byte>> {
        let byte = |index| {
            let (cell, place) = (cell?, if self.big_endian { size - 1 - index } else { index });
            let bits = Width::I8.wrap(&(cell.bits.clone() >> (8 * place as u32))).to_u64()? as u8;
            Some(Byte { bits, provenance: (cell.object, cell.origin) })
        };
        (0..size).map(byte).collect()
    }
}
