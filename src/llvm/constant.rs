//! Integer literals, and the bytes of constant initialisers.

use super::Module;
use super::fault::{Fault, Parsed};
use super::name::canonical;
use super::token::{Cursor, Kind};
use super::types::{Shape, Ty};
use crate::expr::unescape;
use crate::ir::Type;
use crate::limits::fixed::input::MAX_DIGITS;
use crate::num::{Int, Sign, Width};

/// The address of a symbol, as a part of a constant.
pub(super) struct HeldAddress {
    /// Its offset and size.
    pub part: (u64, u64),
    pub symbol: Box<str>,
}

/// A literal, wrapped to its type as LLVM does.
pub(super) fn integer(cursor: &mut Cursor<'_, '_>, width: Width) -> Parsed<Int> {
    let text = cursor.text();
    if text.len() > MAX_DIGITS {
        return Err(Fault::limit(cursor.offset(), "the length of a number", MAX_DIGITS as u64));
    }
    let value = match text.as_bytes() {
        b"true" => Some(Int::ONE),
        b"false" | b"zeroinitializer" => Some(Int::ZERO),
        [sign @ (b'u' | b's'), b'0', b'x', digits @ ..] => {
            let append = |high: Int, &digit| Some((high << 4) | Int::from(char::from(digit).to_digit(16)?));
            // The highest set bit of `s0x…` is its sign.
            let sign = if *sign == b's' { Sign::Signed } else { Sign::Unsigned };
            digits.iter().try_fold(Int::ZERO, append).map(|bits| Width::of(bits.bit_len()).read(sign, &bits))
        }
        _ => Int::from_decimal(text),
    };
    let value = value.ok_or_else(|| cursor.expected(&format!("a constant of type {width}")))?;
    cursor.skip();
    Ok(width.wrap(&value))
}

impl<'a> Module<'a> {
    /// Writes the known bytes of a constant that lies at offset `at`, and lists the symbols whose addresses it holds. `None`
    /// if it is malformed or does not fit `bytes`.
    pub(super) fn fill(
        &self,
        mut cursor: Cursor<'_, 'a>,
        ty: &Ty,
        (at, bytes): (u64, &mut [Option<u8>]),
        addresses: &mut Vec<HeldAddress>,
    ) -> Option<()> {
        let bytes = bytes.get_mut(..usize::try_from(ty.fixed_size()?).ok()?)?;
        match (&ty.shape, cursor.peek()) {
            _ if cursor.text() == "zeroinitializer" => bytes.fill(Some(0)),
            (Shape::Scalar(Type::Int(width)), Kind::Integer) if width.bits().is_multiple_of(8) => {
                let mut value = integer(&mut cursor, *width).ok()?;
                for byte in bytes.iter_mut() {
                    *byte = Width::I8.wrap(&value).to_u64().map(|low| low as u8);
                    value = value >> 8;
                }
                if self.layout.big_endian {
                    bytes.reverse();
                }
            }
            (Shape::Scalar(Type::Pointer { space: 0, .. }), _) if cursor.text() == "null" => {
                bytes.fill(Some(0))
            }
            (Shape::Scalar(Type::Pointer { space: 0, .. }), Kind::Global) => {
                let end = cursor.skipped();
                let symbol = canonical(cursor.globals_until(&end).next()?).into();
                addresses.push(HeldAddress { part: (at, bytes.len() as u64), symbol });
            }
            (Shape::Array(..), _) if cursor.eat_word("c") => {
                // U+FFFD may stand for bytes that a lossy decoding has lost.
                let string = Some(cursor.text()).filter(|text| !text.contains(char::REPLACEMENT_CHARACTER));
                let string = string.map(unescape).filter(|string| string.len() == bytes.len())?;
                bytes.iter_mut().zip(string).for_each(|(byte, known)| *byte = Some(known));
            }
            (Shape::Array(..) | Shape::Struct(_), opener @ (Kind::Bracket | Kind::Brace | Kind::Angle)) => {
                let mut inside = cursor.eat_group(opener)?;
                if opener == Kind::Angle {
                    inside = inside.eat_group(Kind::Brace)?;
                }
                for (index, mut item) in inside.items().enumerate() {
                    let member = ty.member(index)?;
                    let offset = match &ty.shape {
                        Shape::Struct(fields) => fields[index].0,
                        _ => member.stride()?.checked_mul(index as u64)?,
                    };
                    self.ty(&mut item).ok()?;
                    let rest = bytes.get_mut(usize::try_from(offset).ok()?..)?;
                    self.fill(item, member, (at + offset, rest), addresses)?;
                }
            }
            _ => {}
        }
        Some(())
    }
}
