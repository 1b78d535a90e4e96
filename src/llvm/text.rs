//! The text under the grammar: its bytes, its line ends and its comments.

use std::fmt::Write;

/// The bytes of a `.ll` file, as text for [`Module::parse`](super::Module::parse) that means the same to LLVM.
///
/// LLVM's strings and names are bytes. Each byte that is not UTF-8 is written as the escape that stands for it.
///
/// ```
/// assert_eq!(scev::llvm::decode(b"c\"caf\xE9\"".to_vec()), r#"c"caf\E9""#);
/// ```
pub fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut text = String::with_capacity(error.as_bytes().len());
        for chunk in error.as_bytes().utf8_chunks() {
            text += chunk.valid();
            // A lone backslash stands for itself, and must not pair with that of the escape.
            let backslashes = chunk.valid().bytes().rev().take_while(|&byte| byte == b'\\').count();
            if backslashes % 2 == 1 && !chunk.invalid().is_empty() {
                text.push('\\');
            }
            chunk.invalid().iter().for_each(|byte| _ = write!(text, "\\{byte:02X}"));
        }
        text
    })
}

/// As in LLVM, either of these ends a line, and so a comment.
pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The offset of each LF and each CR.
pub(super) fn line_ends(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'\n', b'\r', text.as_bytes())
}

/// The length of the comment that a text begins with. `None` if it begins with none, or with one that is never closed.
pub(super) fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b';', ..] => Some(line_ends(text).next().unwrap_or(text.len())),
        [b'/', b'*', rest @ ..] => memchr::memmem::find(rest, b"*/").map(|end| end + "/**/".len()),
        _ => None,
    }
}

/// What follows the white space and comments that a text begins with.
pub(super) fn after_trivia(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        let Some(length) = comment_length(text) else { return text };
        text = &text[length..];
    }
}

pub(super) const UNCLOSED_COMMENT: &str = "this comment is never closed";
