//! LLVM's types, each with its size and alignment.
//!
//! A pointer's pointee is never looked at, so a valid type is finite. A function type stands for its result.

use super::fault::{Fault, Parsed};
use super::layout::Layout;
use super::name::canonical;
use super::token::{Cursor, Kind};
use super::{Module, decode};
use crate::expr::unescape;
use crate::ir::Type;
use crate::limits::fixed::input::MAX_IR_NESTING;
use crate::num::Width;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Void,
    /// Metadata and labels, which are no values.
    Meta,
    Scalar(Type),
    Array(Arc<Ty>),
    Vector(Arc<Ty>),
    /// Each field with its offset.
    Struct(Arc<[(u64, Ty)]>),
}

#[derive(Clone, Debug)]
pub(super) struct Ty {
    pub shape: Shape,
    /// The bytes that a store writes; `None` if unsized or absurdly large.
    size: Option<u64>,
    pub align: u64,
    /// The size is multiplied by `vscale`.
    pub scalable: bool,
    depth: u16,
}

impl Ty {
    fn new(shape: Shape, size: Option<u64>, align: u64) -> Ty {
        Ty { shape, size, align, scalable: false, depth: 0 }
    }

    fn without_size(shape: Shape) -> Ty {
        Ty::new(shape, None, 1)
    }

    /// What the SSA form keeps of it.
    pub(super) fn model(&self) -> Type {
        match self.shape {
            Shape::Scalar(ty) => ty,
            _ => Type::Other,
        }
    }

    /// `None` for `void`.
    pub(super) fn result(&self) -> Option<Type> {
        (!matches!(self.shape, Shape::Void)).then(|| self.model())
    }

    /// The distance between elements of an array of it, before any `vscale`.
    pub(super) fn stride(&self) -> Option<u64> {
        self.size?.checked_next_multiple_of(self.align)
    }

    pub(super) fn fixed_stride(&self) -> Option<u64> {
        self.stride().filter(|_| !self.scalable)
    }

    pub(super) fn fixed_size(&self) -> Option<u64> {
        self.size.filter(|_| !self.scalable)
    }

    pub(super) fn member(&self, index: usize) -> Option<&Ty> {
        match &self.shape {
            Shape::Array(element) | Shape::Vector(element) => Some(element),
            Shape::Struct(fields) => fields.get(index).map(|(_, field)| field),
            _ => None,
        }
    }

    /// The bits that it takes as an element of a vector.
    pub(super) fn bits(&self, layout: &Layout) -> Option<u64> {
        match self.model() {
            Type::Pointer { space, .. } => Some(layout.pointer(space).width.bits().into()),
            Type::Int(width) => Some(width.bits().into()),
            _ => self.size?.checked_mul(8),
        }
    }
}

pub(super) fn integer_width(cursor: &mut Cursor<'_, '_>) -> Parsed<Width> {
    let at = cursor.offset();
    match cursor.expect(Kind::IntType, "an integer type")?[1..].parse() {
        Ok(0) => Err(Fault::new(at, "an integer type has at least one bit")),
        bits => {
            let too_wide = || Fault::limit(at, "the width of an integer type", Width::MAX.bits().into());
            bits.ok().and_then(Width::new).ok_or_else(too_wide)
        }
    }
}

impl<'a> Module<'a> {
    #[inline]
    pub(super) fn ty(&self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Ty> {
        let at = cursor.offset();
        // Where the limit is met depends on which named types are cached, so the use is blamed.
        self.nested_type(cursor, 0)
            .map_err(|fault| if fault.is_too_deep() { Fault::too_deep(at) } else { fault })
    }

    /// The number in `addrspace(…)`, if that comes next.
    pub(super) fn address_space(&self, cursor: &mut Cursor<'_, 'a>) -> Parsed<Option<u32>> {
        if !cursor.eat_word("addrspace") {
            return Ok(None);
        }
        let mut inside = cursor.group(Kind::Paren)?;
        if inside.peek() != Kind::String {
            return inside.number().map(Some);
        }
        let unnamed = || {
            Fault::new(inside.offset(), format!("the data layout names no address space {}", inside.text()))
        };
        self.layout.named_space(&decode(unescape(inside.text()))).ok_or_else(unnamed).map(Some)
    }

    fn pointer(&self, space: u32) -> Ty {
        let layout = self.layout.pointer(space);
        let size = u64::from(layout.width.bits().div_ceil(8));
        Ty::new(Shape::Scalar(self.layout.pointer_type(space)), Some(size), layout.align)
    }

    fn nested_type(&self, cursor: &mut Cursor<'_, 'a>, depth: u16) -> Parsed<Ty> {
        let mut base = *cursor;
        cursor.skip();
        let mut pointer = match base.peek() {
            Kind::TypeWord if base.text() == "ptr" => Some(self.address_space(cursor)?.unwrap_or(0)),
            Kind::TypeWord | Kind::IntType | Kind::Local | Kind::Bracket | Kind::Brace | Kind::Angle => None,
            _ => return Err(base.expected("a type")),
        };
        loop {
            match cursor.peek() {
                Kind::Paren => {}
                Kind::Star => pointer = Some(0),
                Kind::Word
                    if cursor.text() == "addrspace" && cursor.skipped().skipped().peek() == Kind::Star =>
                {
                    pointer = self.address_space(cursor)?;
                }
                _ => break,
            }
            cursor.skip();
        }
        if let Some(space) = pointer {
            return Ok(self.pointer(space));
        }
        let at = base.offset();
        let mut ty = match base.peek() {
            Kind::IntType => {
                let width = integer_width(&mut base)?;
                let bits = u64::from(width.bits());
                let align = self.layout.integer_align(bits);
                return Ok(Ty::new(Shape::Scalar(Type::Int(width)), Some(bits.div_ceil(8)), align));
            }
            Kind::TypeWord => return Ok(self.primitive(base.text())),
            _ if depth >= MAX_IR_NESTING => return Err(Fault::too_deep(at)),
            Kind::Local => self.named_type(base, depth + 1)?,
            Kind::Brace => self.structure(base.group(Kind::Brace)?, false, depth + 1)?,
            Kind::Bracket => self.sequence(base.group(Kind::Bracket)?, false, depth + 1)?,
            _ => {
                let mut inside = base.group(Kind::Angle)?;
                match inside.eat_group(Kind::Brace) {
                    Some(fields) => self.structure(fields, true, depth + 1)?,
                    None => self.sequence(inside, true, depth + 1)?,
                }
            }
        };
        ty.depth += 1;
        if ty.depth > MAX_IR_NESTING { Err(Fault::too_deep(at)) } else { Ok(ty) }
    }

    fn primitive(&self, word: &str) -> Ty {
        let bits = match word {
            "x86_mmx" => return Ty::new(Shape::Scalar(Type::Other), Some(8), self.layout.align('v', 64)),
            "half" | "bfloat" => 16,
            "float" => 32,
            "double" => 64,
            "x86_fp80" => 80,
            "fp128" | "ppc_fp128" => 128,
            "void" => return Ty::without_size(Shape::Void),
            "metadata" | "label" => return Ty::without_size(Shape::Meta),
            _ => return Ty::without_size(Shape::Scalar(Type::Other)),
        };
        Ty::new(Shape::Scalar(Type::Other), Some(bits / 8), self.layout.align('f', bits))
    }

    fn named_type(&self, name: Cursor<'_, 'a>, depth: u16) -> Parsed<Ty> {
        let undefined = || Fault::new(name.offset(), format!("the type {} is never defined", name.text()));
        let entry = self.types.get(&canonical(&name.text()[1..])).ok_or_else(undefined)?;
        let parse = |mut cursor: Cursor<'_, 'a>| {
            cursor.expect_word("type")?;
            self.nested_type(&mut cursor, depth)
        };
        entry.get(self.source, parse).cloned()
    }

    fn sequence(&self, mut inside: Cursor<'_, 'a>, vector: bool, depth: u16) -> Parsed<Ty> {
        let scalable = vector && inside.eat_word("vscale") && inside.eat_word("x");
        let length: u64 = inside.number()?;
        inside.expect_word("x")?;
        let element = Arc::new(self.nested_type(&mut inside, depth)?);
        inside.finish()?;
        let (scalable, depth) = (scalable || element.scalable, element.depth);
        let (size, align, shape) = if vector {
            let bits = element.bits(&self.layout).and_then(|bits| bits.checked_mul(length));
            let align = bits.map_or(1, |bits| self.layout.align('v', bits));
            (bits.map(|bits| bits.div_ceil(8)), align, Shape::Vector(element))
        } else {
            let size = element.stride().and_then(|stride| stride.checked_mul(length));
            (size, element.align, Shape::Array(element))
        };
        Ok(Ty { shape, size, align, scalable, depth })
    }

    fn structure(&self, inside: Cursor<'_, 'a>, packed: bool, depth: u16) -> Parsed<Ty> {
        let (mut fields, mut end, mut widest) = (Vec::new(), Some(0u64), 1);
        for mut item in inside.items() {
            let field = self.nested_type(&mut item, depth)?;
            item.finish()?;
            let align = if packed { 1 } else { field.align };
            let offset = end.and_then(|end| end.checked_next_multiple_of(align));
            end = offset.zip(field.stride()).and_then(|(offset, size)| offset.checked_add(size));
            widest = widest.max(align);
            fields.push((offset.unwrap_or(0), field));
        }
        Ok(Ty {
            size: end.and_then(|end| end.checked_next_multiple_of(widest)),
            align: if packed { 1 } else { widest.max(self.layout.aggregate_align) },
            scalable: fields.iter().any(|(_, field)| field.scalable),
            depth: fields.iter().map(|(_, field)| field.depth).max().unwrap_or(0),
            shape: Shape::Struct(fields.into()),
        })
    }
}
