//! Variables and loops: handles that belong to one owner.
//!
//! The owner decides equality, but never a hash or any text, so output does not depend on what else the process did.

use crate::num::Width;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The engine or function that numbered a handle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Owner(u64);

impl Owner {
    pub(crate) fn fresh() -> Owner {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Owner(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl fmt::Debug for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Owner")
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Identity {
    name: Box<str>,
    index: u32,
    owner: Owner,
}

/// An unknown integer of a fixed width. Variables are ordered by name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable(Arc<(Identity, Width, Option<Loop>)>);

impl Variable {
    /// `name` is as printed, with its sigil.
    pub(crate) fn new(owner: Owner, index: u32, name: &str, width: Width) -> Variable {
        Variable(Arc::new((Identity { name: name.into(), index, owner }, width, None)))
    }

    /// The name as printed, with its sigil: `%n`.
    pub fn name(&self) -> &str {
        &self.0.0.name
    }

    /// The width.
    pub fn width(&self) -> Width {
        self.0.1
    }

    /// The loop whose backedge count this stands for in a [check](crate::Condition::check), if it is a `%L.count`.
    pub fn counted_loop(&self) -> Option<&Loop> {
        self.0.2.as_ref()
    }

    /// `u32::MAX` for a loop's count, which nobody declared.
    pub(crate) fn index(&self) -> u32 {
        self.0.0.index
    }

    pub(crate) fn owner(&self) -> Owner {
        self.0.0.owner
    }
}

/// A loop, whose iterations are numbered from 0. Loops are ordered by name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Loop(Arc<Identity>);

impl Loop {
    /// `name` is as printed, with its sigil.
    pub(crate) fn new(owner: Owner, index: u32, name: &str) -> Loop {
        Loop(Arc::new(Identity { name: name.into(), index, owner }))
    }

    /// The name as printed, with its sigil: `%loop`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn index(&self) -> u32 {
        self.0.index
    }

    pub(crate) fn owner(&self) -> Owner {
        self.0.owner
    }

    /// `%L.count`.
    pub(crate) fn count_name(&self) -> String {
        match self.name().strip_suffix('"') {
            Some(open) => format!("{open}.count\""),
            None => format!("{}.count", self.name()),
        }
    }

    /// The variable that stands for the loop's count in a check.
    pub(crate) fn count_variable(&self, width: Width) -> Variable {
        let identity = Identity { name: self.count_name().into(), index: u32::MAX, owner: self.owner() };
        Variable(Arc::new((identity, width, Some(self.clone()))))
    }
}

macro_rules! known_by_name {
    ($($handle:ty)*) => {$(
        impl Hash for $handle {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.name().hash(state);
            }
        }

        impl fmt::Display for $handle {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl fmt::Debug for $handle {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    )*};
}
known_by_name!(Variable Loop);

/// A bare name as LLVM prints a local: `%n`, `%7`, or `%"caf\C3\A9"`.
pub(crate) fn spell(name: &str) -> String {
    spell_bytes('%', name.as_bytes())
}

pub(crate) fn spell_bytes(sigil: char, name: &[u8]) -> String {
    let plain = name.iter().all(|b| b.is_ascii_alphanumeric() || b"-._".contains(b));
    let misread = name.first().is_some_and(u8::is_ascii_digit) && !name.iter().all(u8::is_ascii_digit);
    let quote = if plain && !misread && !name.is_empty() { "" } else { "\"" };
    let mut text = format!("{sigil}{quote}");
    for &byte in name {
        match byte {
            b'\\' => text.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + quote
}

/// The one spelling of a name that is bare, or has a sigil and perhaps quotes.
pub(crate) fn canonical(name: &str) -> String {
    let Some(sigil @ ('%' | '@')) = name.chars().next() else { return spell(name) };
    let Some(quoted) = name[1..].strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return spell_bytes(sigil, &name.as_bytes()[1..]);
    };
    let bytes = unescape(quoted);
    // `%"7"` is a name, and `%7` is the unnamed value number 7.
    if bytes.iter().all(u8::is_ascii_digit) {
        return format!("{sigil}\"{}\"", String::from_utf8_lossy(&bytes));
    }
    spell_bytes(sigil, &bytes)
}

/// The bytes that one of LLVM's strings stands for, with or without its quotes.
pub(crate) fn unescape(written: &str) -> Vec<u8> {
    let digit = |b: &u8| char::from(*b).to_digit(16);
    let (mut bytes, mut rest) = (vec![], written.trim_matches('"').as_bytes());
    loop {
        let (byte, length) = match rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(h, l)| ((h * 16 + l) as u8, 3))
            }
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// `%L` for `%L.count`, both in their one spelling.
pub(super) fn counted_name(name: &str) -> Option<String> {
    match name.strip_suffix(".count\"") {
        // The count of the loop `%7` has quotes that the loop has not.
        Some(open) if open[2..].bytes().all(|b| b.is_ascii_digit()) => Some(format!("%{}", &open[2..])),
        Some(open) => Some(format!("{open}\"")),
        None => name.strip_suffix(".count").map(String::from),
    }
}
