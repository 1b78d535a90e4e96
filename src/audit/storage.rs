//! The memory of a replay, and whether real memory could have been like it.
//!
//! Each pointer is based on an *origin*: an argument, a global, a stack slot, or the result of a load or a call. A run
//! counts only if each byte is reached through one origin and under one set of aliasing metadata. That keeps `noalias`,
//! scopes and type-based aliasing without reading them, and lets each origin have a memory of its own.

use crate::ir::{Access, Function, Op, Value};
use crate::limits::fixed::audit::MOST_ACCESS_BYTES;
use crate::num::{Int, Width};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// `Err` says why the run may be undefined or impossible.
pub(super) type Checked<T = ()> = Result<T, String>;

/// What a byte of memory holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Byte {
    Known(u8),
    Poison,
    /// Part of a float, a vector or an aggregate that has no poison in it.
    Opaque,
    /// It may be anything, poison included, and the run is not free to choose.
    Unknown,
}

/// What lies behind one origin.
#[derive(Default)]
struct Region {
    bytes: FxHashMap<Int, Byte>,
    /// The start and the end of its object, if the run has fixed both.
    bounds: Option<(Int, Int)>,
    /// The least and the greatest address that its object must reach.
    hull: Option<(Int, Int)>,
    /// It is null, or a stack slot outside its lifetime.
    is_dead: bool,
}

pub(super) struct Storage<'f> {
    function: &'f Function,
    regions: FxHashMap<Value, Region>,
    /// The start, the end and the origin of what each origin is known to point to.
    extents: BTreeSet<(Int, Int, Value)>,
    /// The same of each access, with its alias class.
    accesses: BTreeSet<(Int, Int, (Value, u32))>,
    /// The end of the objects placed so far, for each width of pointers.
    tops: FxHashMap<Width, Int>,
}

/// Whether spans that overlap have the same owner. They come by their starts.
fn are_apart<'a, T: PartialEq>(spans: impl IntoIterator<Item = (&'a Int, &'a Int, T)>) -> bool {
    let mut furthest: Option<(&Int, T)> = None;
    for (start, end, owner) in spans {
        match &furthest {
            Some((reach, other)) if start < *reach && owner != *other => return false,
            Some((reach, _)) if end <= *reach => {}
            _ => furthest = Some((end, owner)),
        }
    }
    true
}

pub(super) fn demand(holds: bool, otherwise: &str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

impl<'f> Storage<'f> {
    pub(super) fn new(function: &'f Function) -> Storage<'f> {
        let (regions, extents, accesses, tops) = Default::default();
        Storage { function, regions, extents, accesses, tops }
    }

    fn region(&mut self, origin: Value) -> &mut Region {
        self.regions.entry(origin).or_default()
    }

    fn width(&self, origin: Value) -> Width {
        self.function.width(origin).unwrap_or(Width::I1)
    }

    /// An address for a global or a stack slot, far from small inputs. It is aligned generously, since a compiler may
    /// rely on more than the text states.
    pub(super) fn place(&mut self, object: Value) -> Checked<Int> {
        let (size, extent) = match &self.function[object].op {
            Op::Global(global) => (global.size, global.extent),
            Op::Alloca { size: Some(size) } => (Some(*size), *size),
            _ => return Err("it makes a stack slot whose size is no constant".into()),
        };
        let width = self.width(object);
        let align_log2 = self.function.attributes(object).align_log2.max(width.bits() / 4);
        let top = self.tops.entry(width).or_insert_with(|| width.modulus() >> 2);
        let start: Int = ((top.clone() >> align_log2) + 1) << align_log2;
        *top = &start + Int::from(extent.max(1));
        demand(*top < width.modulus(), "its objects do not fit in memory")?;
        self.extents.insert((start.clone(), top.clone(), object));
        self.region(object).bounds = size.map(|size| (start.clone(), &start + Int::from(size)));
        Ok(start)
    }

    /// Notes a pointer that came from outside. `None` is poison.
    pub(super) fn admit(&mut self, origin: Value, address: Option<&Int>) -> Checked {
        let (function, attributes) = (self.function, self.function.attributes(origin));
        let Some(address) = address.filter(|address| attributes.admit(address)) else {
            return demand(!attributes.restrict(), "a pointer breaks its attributes");
        };
        let size = Int::from(attributes.dereferenceable);
        let region = self.region(origin);
        region.is_dead |= address.is_zero() && !function.may_access_null(function[origin].ty);
        region.bounds = function.caveats(origin).is_copy.then(|| (address.clone(), address + &size));
        self.extents.insert((address.clone(), address + size.clone().max(Int::ONE), origin));
        // A call may be known to allocate an object of any size.
        let width = self.width(origin);
        let room = if matches!(function[origin].op, Op::Call(_)) { width.modulus() >> 1 } else { size };
        demand(address + room < width.modulus(), "an object reaches the last address")
    }

    /// Starts or ends the lifetime of a stack slot. Either way it forgets what it held.
    pub(super) fn set_lifetime(&mut self, slot: Value, is_alive: bool) {
        let region = self.region(slot);
        region.bytes.clear();
        region.is_dead = !is_alive;
    }

    /// Demands that `size` bytes at `start` are in the origin's object.
    pub(super) fn reach(&mut self, origin: Value, start: &Int, size: u64) -> Checked {
        let (end, modulus) = (start + Int::from(size), self.width(origin).modulus());
        let region = self.region(origin);
        let (low, high) = region.hull.take().unwrap_or_else(|| (start.clone(), end.clone()));
        let (low, high) = region.hull.insert((low.min(start.clone()), high.max(end.clone())));
        let is_inside = match &region.bounds {
            Some((first, last)) => first <= start && end <= *last,
            // No object takes half the addresses, or the last one.
            None => end < modulus && &*high - &*low < modulus >> 1,
        };
        demand(is_inside, "a pointer leaves its object")?;
        demand(size == 0 || !region.is_dead, "it accesses memory where no object is alive")
    }

    /// Checks a load or a store.
    pub(super) fn access(&mut self, origin: Value, start: &Int, access: Access, is_store: bool) -> Checked {
        let function = self.function;
        let size =
            access.size.filter(|&size| size <= MOST_ACCESS_BYTES).ok_or("it makes a very large access")?;
        let is_aligned = start.trailing_zeros().is_none_or(|zeros| zeros >= u32::from(access.align_log2));
        demand(is_aligned, "it makes a misaligned access")?;
        let forbidden = match &function[origin].op {
            Op::Alloca { .. } => Default::default(),
            Op::Argument(_) => function.caveats(origin).forbidden,
            Op::Global(global) if global.is_constant => {
                demand(!is_store, "it stores to a constant")?;
                Default::default()
            }
            Op::Global(_) | Op::Load(..) | Op::Call(_) => function.caveats.forbidden,
            _ => return Err("it accesses memory through a pointer that is based on no object".into()),
        };
        let is_forbidden = if is_store { forbidden.store } else { forbidden.load };
        demand(!is_forbidden, "it makes an access that an attribute may forbid")?;
        self.accesses.insert((start.clone(), start + Int::from(size), (origin, access.alias_class)));
        self.reach(origin, start, size)
    }

    /// Where `count` bytes at `start` lie, the lowest byte of their integer first.
    fn addresses(&self, start: &Int, count: usize) -> impl Iterator<Item = Int> + use<> {
        let (start, is_reversed) = (start.clone(), self.function.big_endian);
        (0..count).map(move |index| &start + Int::from(if is_reversed { count - 1 - index } else { index }))
    }

    /// How many bytes of an access are followed.
    pub(super) fn length(access: Access) -> usize {
        access.size.unwrap_or(0).min(MOST_ACCESS_BYTES) as usize
    }

    /// The bytes at `start`, the lowest first. `None` for one that the caller of the function is still free to choose.
    pub(super) fn read(&mut self, origin: Value, start: &Int, count: usize) -> Vec<Option<Byte>> {
        let untouched = match &self.function[origin].op {
            Op::Alloca { .. } => Some(Byte::Unknown),
            Op::Global(global) if global.is_constant => Some(Byte::Unknown),
            _ => None,
        };
        let addresses = self.addresses(start, count);
        let bytes = &self.region(origin).bytes;
        addresses.map(|address| bytes.get(&address).copied().or(untouched)).collect()
    }

    pub(super) fn write(&mut self, origin: Value, start: &Int, bytes: &[Byte]) {
        let addresses = self.addresses(start, bytes.len());
        self.region(origin).bytes.extend(addresses.zip(bytes.iter().copied()));
    }

    /// Checks, once the run is over, that origins kept to themselves.
    pub(super) fn finish(&self) -> Checked {
        let accesses = self.accesses.iter().map(|(start, end, owner)| (start, end, *owner));
        demand(are_apart(accesses.clone()), "two of its accesses alias, which the function may rule out")?;
        // Pointers from outside may point to the same place, but not into an object that has a name here.
        let object = |origin: Value| {
            let is_named = matches!(self.function[origin].op, Op::Alloca { .. } | Op::Global(_));
            (is_named || self.function.caveats(origin).is_copy).then_some(origin)
        };
        let extents = self.extents.iter().map(|(start, end, origin)| (start, end, object(*origin)));
        let mut spans: Vec<_> =
            accesses.map(|(start, end, it)| (start, end, object(it.0))).chain(extents).collect();
        spans.sort_unstable();
        demand(are_apart(spans), "a pointer points into an object that it is not based on")
    }
}
