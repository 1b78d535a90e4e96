//! A test for loops that needs no parsing: every cycle has an edge that does not lead down the text.

use super::name::leading;
use super::text::line_ends;
use rustc_hash::FxHashSet;

/// Whether each `label %x` in a body is followed by a line that begins `x:`.
pub(super) fn only_branches_forward(body: &str) -> bool {
    // Such a comment may hide a label, or hold what looks like one.
    if memchr::memmem::find(body.as_bytes(), b"/*").is_some() {
        return false;
    }
    let mut awaited = FxHashSet::default();
    let mut uses = memchr::memmem::find_iter(body.as_bytes(), "label").peekable();
    for newline in line_ends(body).chain([body.len()]) {
        while let Some(at) = uses.next_if(|&at| at < newline) {
            let rest = body[at + "label".len()..].trim_ascii_start();
            match rest.strip_prefix('%') {
                Some(name) => _ = awaited.insert(leading(name)),
                None if rest.starts_with(';') => return false,
                None => {}
            }
        }
        let line = body.get(newline + 1..).unwrap_or_default().trim_start_matches([' ', '\t']);
        let name = leading(line);
        if line[name.len()..].starts_with(':') {
            awaited.remove(name);
        }
    }
    awaited.is_empty()
}
