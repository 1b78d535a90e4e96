//! Names, spelled as `opt` prints them. Two spellings of one name have the same canonical form.

use super::scan::set_of;
use std::borrow::Cow;

fn is_plain(byte: u8) -> bool {
    static PLAIN: [bool; 256] = set_of(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._");
    PLAIN[usize::from(byte)]
}

/// The canonical form of a name without its sigil, which may be quoted.
#[inline]
pub(super) fn canonical(written: &str) -> Cow<'_, str> {
    let is_canonical = match written.as_bytes() {
        // Most of Rust's symbols.
        [b'"', inside @ .., b'"'] => {
            inside.iter().fold(true, |all, byte| all & (b' '..=b'~').contains(byte) & (*byte != b'\\'))
                && !inside.iter().copied().all(is_plain)
        }
        [b'0'..=b'9', ..] => is_number(written),
        bytes => bytes.iter().copied().all(is_plain),
    };
    if is_canonical {
        written.into()
    } else {
        crate::expr::canonical(&format!("%{written}")).split_off(1).into()
    }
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
