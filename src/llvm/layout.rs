//! The data layout: the sizes and ABI alignments of scalars, in bytes.

use crate::ir::Type;
use crate::num::Width;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug)]
pub(super) struct PointerLayout {
    pub width: Width,
    /// The low bits that hold the address. A pointer is modelled as these alone.
    pub index: Width,
    pub align: u64,
}

#[derive(Debug)]
pub(super) struct Layout {
    /// If not, nothing below may be relied on. Pointers are then opaque, and so no size or byte order is ever seen.
    pub is_known: bool,
    pub big_endian: bool,
    pub aggregate_align: u64,
    /// The alignment of function pointers, and whether a function's own alignment adds to it.
    function_align: (u64, bool),
    /// Alignments by the letter of the specification (`i`, `f` or `v`) and the size in bits.
    aligns: BTreeMap<(char, u64), u64>,
    pointers: BTreeMap<u32, PointerLayout>,
    /// The address spaces that have names. Those of code (`P`), globals (`G`) and the stack (`A`) always do.
    spaces: BTreeMap<String, u32>,
    non_integral: BTreeSet<u32>,
}

const DEFAULT_POINTER: PointerLayout = PointerLayout { width: Width::I64, index: Width::I64, align: 8 };

impl Default for Layout {
    fn default() -> Layout {
        Layout {
            is_known: true,
            big_endian: false,
            aggregate_align: 1,
            function_align: (1, false),
            aligns: [(('i', 8), 1), (('i', 16), 2), (('i', 32), 4), (('i', 64), 4)].into(),
            pointers: BTreeMap::new(),
            spaces: ["A", "G", "P"].map(|name| (name.into(), 0)).into(),
            non_integral: BTreeSet::new(),
        }
    }
}

impl Layout {
    /// LLVM's defaults, changed by a specification. `Err` holds the part that is malformed.
    pub(super) fn new(specification: &str) -> Result<Layout, &str> {
        let mut layout = Layout::default();
        specification.split('-').try_for_each(|part| layout.apply(part).ok_or(part))?;
        Ok(layout)
    }

    pub(super) fn unknown() -> Layout {
        Layout { is_known: false, ..Layout::default() }
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (head, tail) = part.split_at(part.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(part.len()));
        // An address space may carry a name, as in `p1(global)`.
        let fields: Vec<_> =
            tail.split(':').map(|field| field.split_once('(').unwrap_or((field, ""))).collect();
        let field = |index: usize| match fields.get(index)?.0 {
            "" => Some(0),
            digits => digits.parse::<u32>().ok(),
        };
        let align = |index| Some(u64::from(field(index)? / 8).max(1)).filter(|bytes| bytes.is_power_of_two());
        match head.chars().next() {
            Some(letter @ ('E' | 'e')) => self.big_endian = letter == 'E',
            Some('F') => self.function_align = (align(0)?, head == "Fn"),
            Some('a') => self.aggregate_align = align(1)?,
            Some(letter @ ('i' | 'f' | 'v')) => _ = self.aligns.insert((letter, field(0)?.into()), align(1)?),
            Some(letter @ ('P' | 'G' | 'A')) => _ = self.spaces.insert(letter.into(), field(0)?),
            Some('n') if head == "ni" => self.non_integral.extend((1..).map_while(field)),
            Some('p') => {
                let width = Width::new(field(1)?)?;
                let index = field(4).map_or(Some(width), Width::new).filter(|&index| index <= width)?;
                self.pointers.insert(field(0)?, PointerLayout { width, index, align: align(2)? });
                self.non_integral.extend(field(0).filter(|_| head.contains('u')));
                if let Some(name) = fields[0].1.strip_suffix(')') {
                    self.spaces.insert(name.into(), field(0)?).is_none().then_some(())?;
                }
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn pointer(&self, space: u32) -> PointerLayout {
        self.pointers.get(&space).or_else(|| self.pointers.get(&0)).copied().unwrap_or(DEFAULT_POINTER)
    }

    pub(super) fn pointer_type(&self, space: u32) -> Type {
        if self.is_known { Type::Pointer { width: self.pointer(space).index, space } } else { Type::Other }
    }

    /// Whether a value of this type may be a pointer.
    pub(super) fn may_be_pointer(&self, ty: Type) -> bool {
        ty.is_pointer() || !self.is_known && ty == Type::Other
    }

    /// Whether its pointers have more bits than their index.
    pub(super) fn is_wide(&self, space: u32) -> bool {
        self.pointer(space).width > self.pointer(space).index
    }

    pub(super) fn has_wide_pointers(&self) -> bool {
        self.pointers.values().any(|pointer| pointer.width > pointer.index)
    }

    /// The address spaces that are wide or non-integral, in order.
    pub(super) fn opaque_spaces(&self) -> Vec<u32> {
        let spaces = self.pointers.keys().chain(&self.non_integral).copied();
        let opaque = spaces.filter(|&space| self.is_wide(space) || !self.is_integral(space));
        opaque.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The alignment of the address of a function that states the alignment `own`.
    pub(super) fn function_align(&self, own: u64) -> u64 {
        let (least, counts_own) = self.function_align;
        if counts_own { least.max(own) } else { least }
    }

    /// Whether converting a pointer to an integer always gives the same bits.
    pub(super) fn is_integral(&self, space: u32) -> bool {
        !self.non_integral.contains(&space)
    }

    pub(super) fn named_space(&self, name: &str) -> Option<u32> {
        self.spaces.get(name).copied()
    }

    pub(super) fn code_space(&self) -> u32 {
        self.spaces["P"]
    }

    /// That of the next listed width, or else of the widest.
    pub(super) fn integer_align(&self, bits: u64) -> u64 {
        self.aligns.get(&('i', bits)).copied().unwrap_or_else(|| {
            let mut wider = self.aligns.range(('i', bits)..=('i', u64::MAX));
            wider
                .next()
                .or_else(|| self.aligns.range(..('i', bits)).next_back())
                .map_or(1, |(_, &align)| align)
        })
    }

    /// For a float (`f`) or a vector (`v`): as listed, or else natural.
    pub(super) fn align(&self, letter: char, bits: u64) -> u64 {
        self.aligns
            .get(&(letter, bits))
            .copied()
            .unwrap_or_else(|| bits.div_ceil(8).max(1).next_power_of_two())
    }
}
