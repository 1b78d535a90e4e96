//! What `opt` prints around an expression. Only text that cannot be part of an expression is dropped.

use crate::error::{Error, Place};
use std::ops::Range;

const ARROW: &str = "-->";
const EXIT: &str = "exit count for ";
const BEFORE: [&str; 4] = [" count is ", EXIT, "Exits:", "Equal predicate:"];
const AFTER: [&str; 7] =
    ["U:", "S:", "Exits:", "LoopDispositions:", "Added Flags:", ", actual taken count", ARROW];
const NO_EXPRESSION: [&str; 3] = ["<<Unknown>>", "***COULDNOTCOMPUTE***", "Unpredictable "];

/// The part of `text[from..]` that holds the expression.
pub(super) fn trim(input: usize, text: &str, from: usize) -> Result<Range<usize>, Error> {
    let refuse = |at: usize, what: &str, message: &str| {
        Err(Error::Syntax(message.into()).at(Place::new(input, text, at..at + what.len())))
    };
    let start = match find(text, from..text.len(), &[ARROW]).or_else(|| find(text, from..text.len(), &BEFORE))
    {
        // After an expression, `Exits:` is a trimming and not a label.
        Some((at, "Exits:")) if text[from..at].contains(|c: char| c.is_ascii_graphic()) => from,
        // The exiting block's name comes next.
        Some((at, EXIT)) => find(text, at..text.len(), &[":"]).map_or(from, |colon| colon.0 + 1),
        Some((at, label)) => at + label.len(),
        None => from,
    };
    let end = find(text, start..text.len(), &AFTER).map_or(text.len(), |found| found.0);
    if let Some((at, word)) = find(text, start..end, &NO_EXPRESSION) {
        return refuse(at, word, "LLVM found no expression here");
    }
    let next_line = text[end..].find('\n').map_or(text.len(), |at| end + at);
    let later = if text[end..].starts_with(ARROW) { end } else { next_line };
    match find(text, later..text.len(), &[ARROW]) {
        Some((at, _)) => refuse(at, ARROW, "a second pasted line starts here; give each line on its own"),
        None => Ok(start..end),
    }
}

/// The first of `words` in `text[part]` that is outside quotes and does not end a name.
fn find(text: &str, part: Range<usize>, words: &[&'static str]) -> Option<(usize, &'static str)> {
    let bytes = &text.as_bytes()[..part.end];
    let mut quoted = false;
    for at in part {
        quoted = (quoted ^ (bytes[at] == b'"')) && bytes[at] != b'\n';
        let in_name =
            || at > 0 && (bytes[at - 1].is_ascii_alphanumeric() || b"%@._".contains(&bytes[at - 1]));
        if !quoted
            && let Some(word) = words.iter().find(|word| bytes[at..].starts_with(word.as_bytes()))
            && !(bytes[at].is_ascii_alphabetic() && in_name())
        {
            return Some((at, word));
        }
    }
    None
}
