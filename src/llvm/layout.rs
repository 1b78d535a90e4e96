//! The data layout: the sizes and ABI alignments of scalars, in bytes.

use crate::ir::Type;
use crate::num::Width;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug)]
pub(super) struct PointerLayout {
    pub width: Width,
    /// The low bits that hold the address. A pointer is modelled as these alone.
    pub index: Width,
    pub align: u64,
}

#[derive(Debug)]
pub(super) struct Layout {
    pub big_endian: bool,
    pub aggregate_align: u64,
    /// Alignments by the letter of the specification (`i`, `f` or `v`) and the size in bits.
    aligns: BTreeMap<(char, u64), u64>,
    pointers: BTreeMap<u32, PointerLayout>,
    /// The address spaces of code (`P`), globals (`G`) and the stack (`A`).
    spaces: BTreeMap<char, u32>,
    non_integral: Vec<u32>,
}

const DEFAULT_POINTER: PointerLayout = PointerLayout { width: Width::I64, index: Width::I64, align: 8 };

impl Default for Layout {
    fn default() -> Layout {
        Layout {
            big_endian: false,
            aggregate_align: 1,
            aligns: [(('i', 8), 1), (('i', 16), 2), (('i', 32), 4), (('i', 64), 4)].into(),
            pointers: BTreeMap::new(),
            spaces: BTreeMap::new(),
            non_integral: Vec::new(),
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

    /// What matters here of the layout that `opt` infers for a module with only a target triple.
    pub(super) fn implied_by(triple: &str) -> &'static str {
        match triple.split('-').next().unwrap_or_default() {
            "x86_64" | "aarch64" | "arm64" | "riscv64" | "powerpc64le" | "nvptx64" | "wasm64" => {
                "i64:64-i128:128"
            }
            "powerpc64" | "s390x" | "mips64" => "E-i64:64",
            "i386" | "i486" | "i586" | "i686" => "p:32:32-i128:128-f64:32-f80:32",
            "riscv32" | "wasm32" | "mipsel" => "p:32:32-i64:64",
            arch if arch.starts_with("arm") || arch.starts_with("thumb") => "p:32:32-i64:64-v128:64",
            _ => "",
        }
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (head, tail) = part.split_at(part.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(part.len()));
        let field = |index| match tail.split(':').nth(index)? {
            "" => Some(0),
            // An address space may carry a name, as in `p1(global)`.
            digits => digits.split('(').next()?.parse::<u32>().ok(),
        };
        let align = |index| Some(u64::from(field(index)? / 8).max(1)).filter(|bytes| bytes.is_power_of_two());
        match head.chars().next() {
            Some('E') => self.big_endian = true,
            Some('a') => self.aggregate_align = align(1)?,
            Some(letter @ ('i' | 'f' | 'v')) => _ = self.aligns.insert((letter, field(0)?.into()), align(1)?),
            Some(letter @ ('P' | 'G' | 'A')) => _ = self.spaces.insert(letter, field(0)?),
            Some('n') if head == "ni" => self.non_integral.extend((1..).map_while(field).take(64)),
            Some('p') => {
                let width = Width::new(field(1)?)?;
                let index = field(4).map_or(Some(width), Width::new).filter(|&index| index <= width)?;
                self.pointers.insert(field(0)?, PointerLayout { width, index, align: align(2)? });
                self.non_integral.extend(field(0).filter(|_| head.contains('u')));
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn pointer(&self, space: u32) -> PointerLayout {
        self.pointers.get(&space).or_else(|| self.pointers.get(&0)).copied().unwrap_or(DEFAULT_POINTER)
    }

    pub(super) fn pointer_type(&self, space: u32) -> Type {
        Type::Pointer { width: self.pointer(space).index, space }
    }

    /// Whether converting a pointer to an integer always gives the same bits.
    pub(super) fn is_integral(&self, space: u32) -> bool {
        !self.non_integral.contains(&space)
    }

    pub(super) fn space(&self, letter: char) -> u32 {
        self.spaces.get(&letter).copied().unwrap_or(0)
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
