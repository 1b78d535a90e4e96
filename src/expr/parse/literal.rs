//! The smallest parts of the grammar: numbers, types, names and flags.

use super::lex::{Cursor, Parse, Token};
use crate::error::Error;
use crate::expr::WrapFlags;
use crate::expr::names::canonical;
use crate::limits::fixed::input::MAX_LITERAL_BITS;
use crate::num::{Int, Width};

const TOO_LONG: Error = Error::TooLarge { what: "the number of bits in a number", limit: MAX_LITERAL_BITS };

impl Cursor<'_> {
    /// `12`, `0xff` or `2^32`.
    pub(super) fn number(&mut self) -> Parse<Int> {
        let start = self.span(0).start;
        let base = self.digits()?;
        if !self.eat("^") {
            return Ok(base);
        }
        let exponent = self.digits()?.to_u64().filter(|&exponent| {
            exponent.saturating_mul(base.bit_len().saturating_sub(1).max(1).into()) < MAX_LITERAL_BITS
        });
        let exponent = exponent.ok_or_else(|| self.locate(self.since(start), TOO_LONG))?;
        let square_and_multiply = |power: Int, bit: u32| {
            if exponent >> bit & 1 == 1 { &power * &power * &base } else { &power * &power }
        };
        Ok((0..MAX_LITERAL_BITS.ilog2()).rev().fold(Int::ONE, square_and_multiply))
    }

    fn digits(&mut self) -> Parse<Int> {
        if self.text(0).len() as u64 > MAX_LITERAL_BITS / 3 {
            return Err(self.locate(self.span(0), TOO_LONG));
        }
        let value = match self.text(0).strip_prefix("0x").filter(|digits| !digits.is_empty()) {
            Some(digits) => {
                digits.chars().try_fold(Int::ZERO, |value, c| Some((value << 4) + Int::from(c.to_digit(16)?)))
            }
            None => Int::from_decimal(self.text(0)),
        };
        let value = value.ok_or_else(|| self.expected("a number"))?;
        self.skip(1);
        Ok(value)
    }

    /// `i32`.
    pub(super) fn width(&mut self) -> Parse<Width> {
        if self.token(0) != Token::IntType {
            return Err(self.expected("a type such as `i32`"));
        }
        let span = self.span(0);
        let bits = self.take()[1..].parse().unwrap_or(u32::MAX);
        Width::new(bits).ok_or_else(|| match bits {
            0 => self.refuse(span, "an integer has at least one bit"),
            _ => self
                .locate(span, Error::TooLarge { what: "the integer width", limit: Width::MAX.bits().into() }),
        })
    }

    /// A name with or without its sigil, in its one spelling.
    pub(super) fn name(&mut self, wanted: &str) -> Parse<String> {
        match self.token(0) {
            Token::Quoted if self.text(0).starts_with('"') => Ok(canonical(&format!("%{}", self.take()))),
            Token::Name | Token::Quoted | Token::Word | Token::IntType | Token::Number => {
                Ok(canonical(self.take()))
            }
            _ => Err(self.expected(wanted)),
        }
    }

    /// Any number of `<nuw>` and the like.
    pub(super) fn flags(&mut self) -> WrapFlags {
        let mut flags = WrapFlags::NONE;
        while (self.text(0), self.text(2)) == ("<", ">")
            && let Some((_, flag)) =
                WrapFlags::NAMES.iter().find(|entry| entry.0.trim_matches(['<', '>']) == self.text(1))
        {
            flags |= *flag;
            self.skip(3);
        }
        flags
    }
}
