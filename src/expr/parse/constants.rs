//! The pieces of IR that LLVM prints inside an expression: pointer types and constant expressions.
//!
//! Neither is understood. A type is skipped, and a constant expression is an unknown value named by its text.

use super::lex::{Cursor, Parse, Token};
use crate::limits::fixed::input::MAX_MODIFIERS;

/// Constant expressions whose first operand is an integer. That tells them from `add(a, b)`, which is a mistake.
const ARITHMETIC: [&str; 15] = [
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor", "select",
    "inttoptr",
];
const OTHERS: [&str; 14] = [
    "getelementptr",
    "bitcast",
    "addrspacecast",
    "blockaddress",
    "ptrauth",
    "extractelement",
    "extractvalue",
    "fptoui",
    "fptosi",
    "icmp",
    "fcmp",
    "sizeof",
    "alignof",
    "offsetof",
];

impl Cursor<'_> {
    /// How far ahead the token after the bracket that opens at `ahead` is.
    fn past_group(&self, ahead: usize) -> Option<usize> {
        let mut depth = 0_usize;
        for ahead in (ahead..).take_while(|&ahead| self.token(ahead) != Token::End) {
            match self.text(ahead) {
                "(" | "[" | "{" | "<" => depth += 1,
                ")" | "]" | "}" | ">" => depth = depth.checked_sub(1)?,
                _ => {}
            }
            if depth == 0 {
                return Some(ahead + 1);
            }
        }
        None
    }

    /// Whether a cast's operand and type come next in one pair of parentheses: `(i8 %x to i32)`.
    pub(super) fn encloses_cast(&self, ahead: usize) -> bool {
        self.text(ahead) == "("
            && !matches!(self.text(ahead + 1), "zext" | "sext" | "trunc" | "ptrtoint" | "ptrtoaddr")
            && self.past_group(ahead).is_some_and(|past| self.text(past.saturating_sub(3)) == "to")
    }

    /// Whether the parenthesis at `ahead` has a comma of its own.
    pub(super) fn encloses_list(&self, ahead: usize) -> bool {
        let mut depth = 0;
        for ahead in (ahead..).take_while(|&ahead| self.token(ahead) != Token::End) {
            match self.text(ahead) {
                "(" | "{" => depth += 1,
                ")" | "}" => depth -= 1,
                "," if depth == 1 => return true,
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
        false
    }

    /// Skips `ptr`, `ptr addrspace(1)` or a typed pointer such as `void (i8*)*`, if one is next.
    pub(super) fn skip_pointer_type(&mut self) {
        let mut is_pointer = self.text(0) == "ptr";
        let mut ahead = if self.text(0) == "(" { None } else { self.past_group(0) };
        let mut end = 0;
        while let Some(at) = ahead {
            end = if is_pointer { at } else { end };
            is_pointer = self.text(at) == "*" || (is_pointer && self.text(at) == "addrspace");
            ahead = match self.text(at) {
                "*" => Some(at + 1),
                "addrspace" => self.past_group(at + 1),
                "(" => self.past_group(at),
                _ => None,
            };
        }
        self.skip(end);
    }

    /// The text of the constant expression that is next, if one is.
    pub(super) fn constant_expression(&mut self) -> Parse<Option<String>> {
        let (start, word) = (self.span(0).start, self.text(0));
        let open = (1..=MAX_MODIFIERS).take_while(|&ahead| self.token(ahead) == Token::Word).count() + 1;
        let length = match word {
            "dso_local_equivalent" | "no_cfi" if self.text(1).starts_with('@') => Some(2),
            "ptrtoint" | "ptrtoaddr" if self.encloses_cast(1) && self.names_no_local(1) => self.past_group(1),
            _ if self.text(open) != "(" => return Ok(None),
            "getelementptr" if self.text(open - 1) == "inrange" => {
                self.past_group(open).and_then(|operands| self.past_group(operands))
            }
            "select" if self.text(open + 1) != "i1" || !self.encloses_list(open) => return Ok(None),
            _ if OTHERS.contains(&word) => self.past_group(open),
            _ if ARITHMETIC.contains(&word) && self.token(open + 1) == Token::IntType => {
                self.past_group(open)
            }
            _ => return Ok(None),
        };
        let length = length.ok_or_else(|| self.refuse(self.span(open), "this `(` is not closed"))?;
        self.skip(length);
        Ok(Some(self.slice(self.since(start)).into()))
    }

    /// Whether the operand of the enclosed cast at `ahead` ends in something other than a local value.
    fn names_no_local(&self, ahead: usize) -> bool {
        self.past_group(ahead).is_some_and(|past| !self.text(past.saturating_sub(4)).starts_with('%'))
    }
}
