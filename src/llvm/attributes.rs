//! Attributes of functions, calls, parameters and results. Those that are not modelled are passed over.

use super::Module;
use super::constant::integer;
use super::fault::Parsed;
use super::token::{Cursor, Kind};
use super::types::integer_width;
use crate::ir::{Attributes, Type};
use crate::num::{Int, Width};

/// A set of attributes that take no operand.
pub(super) type Marks = u16;
pub(super) const WILL_RETURN: Marks = 1;
pub(super) const NO_UNWIND: Marks = 1 << 1;
pub(super) const NO_RETURN: Marks = 1 << 2;
pub(super) const NO_WRITE: Marks = 1 << 3;
/// Whatever it writes, it is no input, output or synchronisation. Only intrinsics have this.
pub(super) const NO_PROGRESS: Marks = 1 << 4;
pub(super) const SPECULATABLE: Marks = 1 << 5;
pub(super) const MUST_PROGRESS: Marks = 1 << 6;
pub(super) const NULL_IS_VALID: Marks = 1 << 7;
pub(super) const RETURNED: Marks = 1 << 8;
pub(super) const NOUNDEF: Marks = 1 << 9;
pub(super) const NONNULL: Marks = 1 << 10;
pub(super) const EXTERN_WEAK: Marks = 1 << 11;
pub(super) const RETURNS_TWICE: Marks = 1 << 12;

/// What a run of attributes or of metadata attachments says.
#[derive(Clone, Debug, Default)]
pub(super) struct Stated {
    pub marks: Marks,
    pub align: u64,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    pub ranges: Vec<(Width, Vec<(Int, Int)>)>,
    pub address_space: Option<u32>,
    pub vscale_range: Option<(u64, Option<u64>)>,
}

impl Stated {
    pub(super) fn has(&self, marks: Marks) -> bool {
        self.marks & marks == marks
    }

    pub(super) fn add(&mut self, other: &Stated) {
        self.marks |= other.marks;
        self.align = self.align.max(other.align);
        self.dereferenceable = self.dereferenceable.max(other.dereferenceable);
        self.dereferenceable_or_null = self.dereferenceable_or_null.max(other.dereferenceable_or_null);
        self.ranges.extend_from_slice(&other.ranges);
        self.vscale_range = self.vscale_range.or(other.vscale_range);
    }

    pub(super) fn add_dereferenceable(&mut self, bytes: u64) {
        self.dereferenceable = self.dereferenceable.max(bytes);
        self.marks |= NOUNDEF;
    }
}

impl<'a> Module<'a> {
    /// Reads attributes for as long as they come.
    pub(super) fn attributes(&self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Stated> {
        let mut stated = Stated::default();
        loop {
            self.plain_attributes(cursor, &mut stated)?;
            if cursor.peek() != Kind::AttributeGroup {
                return Ok(stated);
            }
            // Like LLVM, take a group that is never defined as empty.
            if let Some(group) = cursor.take()[1..].parse().ok().and_then(|number| self.groups.get(&number)) {
                stated.add(group.get(self.source, |mut cursor| {
                    let mut inside = Stated::default();
                    self.plain_attributes(&mut cursor.group(Kind::Brace)?, &mut inside)?;
                    Ok(inside)
                })?);
            }
        }
    }

    fn plain_attributes(&self, cursor: &mut Cursor<'_, 'a>, stated: &mut Stated) -> Parsed<()> {
        while matches!(cursor.peek(), Kind::Word | Kind::String) {
            if let Some(space) = self.address_space(cursor)? {
                stated.address_space = Some(space);
                continue;
            }
            let word = cursor.take();
            if cursor.eat(Kind::Equals) {
                cursor.skip();
                continue;
            }
            match (word, cursor.eat_group(Kind::Paren)) {
                ("noundef", _) => stated.marks |= NOUNDEF,
                ("nonnull", _) => stated.marks |= NONNULL,
                ("returned", _) => stated.marks |= RETURNED,
                ("willreturn", _) => stated.marks |= WILL_RETURN,
                ("nounwind", _) => stated.marks |= NO_UNWIND,
                ("returns_twice", _) => stated.marks |= RETURNS_TWICE,
                ("noreturn", _) => stated.marks |= NO_RETURN,
                ("readnone" | "readonly", _) => stated.marks |= NO_WRITE,
                ("speculatable", _) => stated.marks |= SPECULATABLE,
                ("mustprogress", _) => stated.marks |= MUST_PROGRESS,
                ("null_pointer_is_valid", _) => stated.marks |= NULL_IS_VALID,
                ("extern_weak", _) => stated.marks |= EXTERN_WEAK,
                ("cc", None) => cursor.skip(),
                ("align", None) => stated.align = cursor.number()?,
                ("align", Some(mut inside)) => stated.align = inside.number()?,
                ("dereferenceable", Some(mut inside)) => stated.add_dereferenceable(inside.number()?),
                ("dereferenceable_or_null", Some(mut inside)) => {
                    stated.dereferenceable_or_null = inside.number()?
                }
                ("sret" | "byval" | "byref" | "inalloca" | "preallocated", Some(mut inside)) => {
                    // Only the size is taken from it, so a type that is not understood is passed over.
                    let size = self.ty(&mut inside).ok().and_then(|ty| ty.fixed_size());
                    stated.dereferenceable_or_null = stated.dereferenceable_or_null.max(size.unwrap_or(0));
                }
                ("memory", Some(inside)) if !inside.places().any(|at| at.text().ends_with("write")) => {
                    stated.marks |= NO_WRITE;
                }
                ("range", Some(mut inside)) => {
                    let width = integer_width(&mut inside)?;
                    let low = integer(&mut inside, width)?;
                    inside.comma()?;
                    stated.ranges.push((width, vec![(low, integer(&mut inside, width)?)]));
                }
                ("vscale_range", Some(mut inside)) => {
                    let least = inside.number()?;
                    let greatest = if inside.eat(Kind::Comma) { inside.number()? } else { least };
                    stated.vscale_range = Some((least, Some(greatest).filter(|&greatest| greatest != 0)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What is promised of a value of this type, in a function where null is or is not valid.
    pub(super) fn promises(&self, stated: Stated, ty: Type, null_is_valid: bool) -> Option<Box<Attributes>> {
        let mut attributes = Attributes { noundef: stated.has(NOUNDEF), ..Attributes::NONE };
        match ty {
            Type::Int(width) => {
                let fitting = stated.ranges.into_iter().filter(|range| range.0 == width);
                attributes.ranges = fitting.map(|range| range.1).collect();
            }
            Type::Pointer { width, space } => {
                let readable = stated.dereferenceable > 0 && space == 0 && !null_is_valid;
                // A pointer with more bits than its address may be non-null at address 0.
                attributes.nonnull = (stated.has(NONNULL) || readable) && !self.layout.is_wide(space);
                attributes.align_log2 = stated.align.max(1).trailing_zeros().min(width.bits() - 1);
                attributes.dereferenceable = stated.dereferenceable;
                // No object reaches the last address.
                let end = width.modulus() - Int::from(stated.dereferenceable_or_null);
                if stated.dereferenceable_or_null > 0 && end.is_positive() {
                    attributes.ranges.push(vec![(Int::ZERO, end)]);
                }
            }
            Type::Other => {}
        }
        (attributes != Attributes::NONE).then(|| Box::new(attributes))
    }
}
