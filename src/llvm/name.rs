//! Names, spelled as `opt` prints them. Two spellings of one name have the same canonical form.

use std::{borrow::Cow, fmt::Write};

fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
}

/// The canonical form of a name without its sigil, which may be quoted.
pub(super) fn canonical(written: &str) -> Cow<'_, str> {
    if written.bytes().all(is_plain)
        && (is_number(written) || !written.starts_with(|c: char| c.is_ascii_digit()))
    {
        return Cow::Borrowed(written);
    }
    let bytes = unescape(written);
    let mut name = String::with_capacity(bytes.len() + 2);
    for &byte in &bytes {
        match byte {
            b'\\' => name.push_str(r"\\"),
            b' '..=b'~' if byte != b'"' => name.push(byte.into()),
            _ => _ = write!(name, "\\{byte:02X}"),
        }
    }
    let bare =
        bytes.iter().copied().all(is_plain) && bytes.first().is_some_and(|first| !first.is_ascii_digit());
    Cow::Owned(if bare { name } else { format!("\"{name}\"") })
}

/// The word or quoted name that a text begins with, as written.
pub(super) fn leading(text: &str) -> &str {
    let length = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => text.bytes().position(|byte| !is_plain(byte) && byte != b'$'),
    };
    &text[..length.unwrap_or(text.len())]
}

/// Whether a name without its sigil is the number of an unnamed value.
pub(super) fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

/// The bytes that a string stands for, with or without its quotes.
pub(super) fn unescape(written: &str) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let (mut rest, mut bytes) = (written.trim_matches('"').as_bytes(), Vec::new());
    loop {
        let (byte, length) = match rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(high, low)| ((high * 16 + low) as u8, 3))
            }
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
